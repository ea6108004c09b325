"""The subcommands with `--store nats://…`, and the ways into a guarded server."""

import base64
import json
import os
import subprocess

import nkeys
import pytest

from tests.support import nats
from tests.support.games import play, random_lines
from tests.support.processes import cli, cli_json

pytestmark = pytest.mark.slow


@pytest.fixture
def url(tmp_path):
    with nats.server(tmp_path) as server:
        yield server.url


def test_the_subcommands_work_on_jetstream(url):
    store = ("--store", url, "--table", "crypt")
    assert cli_json("do", "fudge Dying Fair hidden", *store)["seq"] == 1
    assert cli("play", "-", *store, input="scene Bridge d6\ntest Bridge success\nundo\n").returncode == 0
    assert cli("play", "-", "--dry-run", *store, input="roll Dying\n").returncode == 0

    board = cli_json("board", *store)
    assert (board["seq"], [each["name"] for each in board["countdowns"]]) == (4, ["Dying", "Bridge"])
    assert cli_json("replay", *store) == board
    assert "Dying" not in cli("board", "--at", 3, "--public", *store).stdout
    assert [json.loads(line)["undone"] for line in cli("log", "--json", *store).stdout.splitlines()] == [0, 0, 1, 0]
    assert [(each["table"], each["seq"]) for each in cli_json("tables", *store)] == [("crypt", 4)]
    assert cli_json("odds", "Dying", *store)["mean"] > 0


def test_a_table_moves_either_way_with_the_same_head(url, store_path, tmp_path):
    play(random_lines(3, 300), store_path)
    exported = cli("export", "--store", store_path, encoding=None).stdout
    head = cli_json("audit", "--store", store_path)["head"]

    prefix = b"".join(exported.splitlines(keepends=True)[:50])  # What an interrupted import leaves.
    for part in (prefix, exported):
        assert cli("import", "-", "--store", url, input=part).returncode == 0
    audit = cli_json("audit", "--store", url)
    assert (audit["ok"], audit["head"]) == (True, head)

    returned = cli("export", "--store", url, encoding=None).stdout
    assert returned == exported
    assert cli("import", "-", "--store", tmp_path / "back.db", input=returned).returncode == 0
    assert cli_json("audit", "--store", tmp_path / "back.db")["head"] == head


def test_a_wrong_password_is_refused_and_not_shown(tmp_path):
    with nats.server(tmp_path, "authorization { user: gm, password: sesame }") as server:
        assert cli_json("do", "note hello", "--store", server.url.replace("//", "//gm:sesame@"))["ok"]
        done = cli("board", "--store", server.url.replace("//", "//gm:barley@"))
    assert done.returncode == 1
    assert "Authorization" in done.stderr
    assert "barley" not in done.stdout + done.stderr


def test_tls_with_a_client_certificate(tmp_path):
    cert, key = certificate(tmp_path / "ours")
    stranger, _ = certificate(tmp_path / "theirs")
    with nats.server(
        tmp_path, f'tls {{ cert_file: "{cert}", key_file: "{key}", ca_file: "{cert}", verify: true }}'
    ) as s:
        store = ("--store", s.url.replace("nats:", "tls:"), "--tls-cert", cert, "--tls-key", key)
        assert cli_json("do", "note hello", *store, "--tls-ca", cert)["ok"]
        assert "certificate" in cli_json("board", *store, "--tls-ca", stranger)["error"]["message"]


def test_a_credentials_file(tmp_path):
    operator, system, account, user = map(keys, (nkeys.PREFIX_BYTE_OPERATOR, 0, 0, nkeys.PREFIX_BYTE_USER))
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    limits = unlimited | dict.fromkeys(("conn", "mem_storage", "disk_storage", "streams", "consumer"), -1)
    config = f"""
        operator: {jwt(operator, operator, type="operator")}
        system_account: {public(system)}
        resolver: MEMORY
        resolver_preload {{
            {public(system)}: {jwt(operator, system, type="account")}
            {public(account)}: {jwt(operator, account, type="account", limits=limits)}
        }}"""
    parts = {"NATS USER JWT": jwt(account, user, type="user", **unlimited), "USER NKEY SEED": user.seed.decode()}
    creds = tmp_path / "gm.creds"
    creds.write_text("".join(f"-----BEGIN {n}-----\n{text}\n------END {n}------\n\n" for n, text in parts.items()))
    (other := tmp_path / "notes.txt").write_text("not credentials\n")

    with nats.server(tmp_path, config) as server:
        assert cli_json("do", "note hello", "--store", server.url, "--creds", creds)["ok"]
        assert "Authorization" in cli_json("board", "--store", server.url)["error"]["message"]
        assert (
            "not a credentials file" in cli_json("board", "--store", server.url, "--creds", other)["error"]["message"]
        )


def certificate(stem):
    cert, key = stem.with_suffix(".crt"), stem.with_suffix(".key")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = ["-subj", f"/CN={stem.name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key


def keys(role):
    return nkeys.from_seed(nkeys.encode_seed(os.urandom(32), role))


def public(pair):
    return pair.public_key.decode()


def jwt(issuer, subject, **claims):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    body = {"iss": public(issuer), "sub": public(subject), "iat": 1, "nats": {**claims, "version": 2}}
    signed = b".".join(encoded(json.dumps(part).encode()) for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body))
    return (signed + b"." + encoded(issuer.sign(signed))).decode()
