import json
import socket
from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.processes import cli, cli_json, needs_posix, until
from tests.support.serving import TOKEN, Serving, bearer

_tables = count()


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    arguments = ("--allow-origin", "https://overlays.example", "--allow-host", "table.example", "--log-level", "debug")
    with Serving(tmp_path_factory.mktemp("http") / "game.db", *arguments, nats=False) as running:
        yield running


@pytest.fixture
def table():
    return f"t{next(_tables)}"


def heard(socket):
    frame = json.loads(socket.recv(30))
    return {key: frame[key] for key in frame.keys() - {"now", "values"}}


def test_with_no_nats_server_the_pages_still_run_and_one_line_says_how_to_install_it(service):
    assert service.get("/healthz", None).json() == {"ok": True, "store": "ok", "nats": "off", "feed": "ok"}
    assert len([line for line in service.log.splitlines() if "apt install nats-server" in line]) == 1


@pytest.mark.parametrize("content_type", ["text/plain", "application/json", "application/x-www-form-urlencoded"])
def test_a_button_posts_a_line_whatever_its_content_type(service, table, content_type):
    headers = {**bearer(TOKEN), "Content-Type": content_type}
    assert (
        service.http.post(f"/api/tables/{table.upper()}/commands", content="clock Alarm 4", headers=headers).json()[
            "seq"
        ]
        == 1
    )


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("dance", 400, "bad_command"),
        (b"\xff", 400, "bad_command"),
        ("tick Nope", 404, "unknown_name"),
        ("undo", 409, "nothing_to_undo"),
        ("x" * 20_000, 413, "too_large"),
        (iter([b"x" * 9000] * 3), 413, "too_large"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_refusal_is_a_4xx_with_the_reply_as_its_body(service, table, body, status, code):
    response = service.post(body, table)
    assert (response.status_code, response.json()["error"]["code"]) == (status, code)


@pytest.mark.parametrize("token", [None, "wrong", TOKEN[:-1]])
def test_nothing_changes_without_the_token(service, table, token):
    assert service.post("clock Alarm 4", table, token).status_code == 401
    assert service.http.post(f"/api/tables/{table}/commands?token={TOKEN}", content="clock Alarm 4").status_code == 401
    assert service.get(f"/api/tables/{table}/commands").status_code == 405
    assert service.board(table)["seq"] == 0


def test_the_board_is_public_unless_the_gm_asks(service, table):
    service.do("goal Plot d4 hidden", "goal Vault d8", table=table)
    assert [[c["name"] for c in service.board(table, token)["countdowns"]] for token in (None, TOKEN)] == [
        ["Vault"],
        ["Plot", "Vault"],
    ]
    assert service.get(f"/api/tables/{table}/board?at=1").json()["seq"] == 1
    assert (
        service.get(f"/api/tables/{table}/board?at=1", None).status_code
        == service.get("/api/tables", None).status_code
        == 401
    )


def test_reading_a_table_that_does_not_exist_creates_nothing(service):
    with service.live("nowhere") as viewer:
        assert heard(viewer)["board"] == service.board("nowhere", None)
    assert "nowhere" not in service.get("/api/tables").json()["tables"]
    assert service.get("/api/tables/a.b/board").status_code == service.get("/overlay/a.b").status_code == 400


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"Host": "rebound.example"}, False),
        ({"Host": "localhost"}, True),
        ({"Host": "table.example", "Origin": "https://table.example"}, True),
    ],
)
def test_a_name_that_is_not_the_services_can_neither_command_nor_read(service, table, headers, allowed):
    headers = {**bearer(TOKEN), **headers}
    read = service.http.get(f"/api/tables/{table}/board", headers=headers)
    sent = service.http.post(f"/api/tables/{table}/commands", content="note x", headers=headers)
    assert [read.status_code, sent.status_code, service.board(table)["seq"]] == (
        [200, 200, 1] if allowed else [403, 403, 0]
    )


@pytest.mark.parametrize("origin", ["https://other.example", "null", "file://", "http://127.0.0.1:1"])
def test_a_page_elsewhere_commands_with_the_token_and_only_with_it(service, table, origin):
    def send(**headers):
        return service.http.post(
            f"/api/tables/{table}/commands", content="note x", headers={"Origin": origin, **headers}
        )

    asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    preflight = service.http.options(f"/api/tables/{table}/commands", headers=asking)
    assert (preflight.status_code, preflight.headers["access-control-allow-origin"]) == (204, "*")
    assert "Authorization" in preflight.headers["access-control-allow-headers"]
    answers = [send(), send(Authorization="Basic Z206"), send(**bearer("wrong")), send(**bearer(TOKEN))]
    assert [answer.status_code for answer in answers] == [403, 403, 401, 200]
    assert (answers[-1].headers["access-control-allow-origin"], service.board(table)["seq"]) == ("*", 1)


def test_a_made_up_token_opens_nothing_to_another_site(service, table):
    headers = {"Origin": "https://other.example", **bearer("wrong")}
    paths = ("/healthz", f"/overlay/{table}", f"/api/tables/{table}/board")
    assert [service.http.get(path, headers=headers).status_code for path in paths] == [403, 403, 401]


def test_another_site_may_watch_only_if_allowed_and_as_the_gm_only_with_the_token(service, table):
    with pytest.raises(InvalidStatus):
        service.live(table, origin="https://other.example")
    for origin in ("https://overlays.example", "http://absolute"):
        with service.live(table, origin=origin) as viewer:
            assert "seq" not in heard(viewer)["board"]
            viewer.send(json.dumps({"token": TOKEN}))
            assert "seq" in heard(viewer)["board"]


def test_the_front_door_redirects_as_the_contract_says(service):
    promised = service.get("/openapi.json").json()["paths"]["/"]["get"]["responses"]
    assert (service.get("/").status_code, "307" in promised, "200" in promised) == (307, True, False)


def test_pages_have_a_policy_and_are_never_cached(service):
    overlay, console = (service.get(f"/{page}/main", None).headers for page in ("overlay", "console"))
    assert "default-src 'self'" in overlay["content-security-policy"]
    assert "frame-ancestors 'none'" in console["content-security-policy"]
    assert overlay["cache-control"] == "no-store"


def test_a_socket_is_public_until_it_sends_the_token(service, table):
    service.do("goal Vault d8", table=table)
    with service.live(table) as viewer, service.live(table) as gm:
        assert heard(viewer) == heard(gm) == {"board": service.board(table, None), "events": []}
        gm.send(json.dumps({"token": TOKEN}))
        assert heard(gm) == {"board": service.board(table), "events": []}
        hidden, shown = service.do("goal Plot d4 hidden", table=table), service.do("tick Vault", table=table)
        assert [heard(gm), heard(gm)] == [
            {"board": reply["board"], "events": reply["events"]} for reply in (hidden, shown)
        ]
        news = heard(viewer)
        assert (news["board"]["version"], [event["type"] for event in news["events"]]) == (2, ["goal_ticked"])


@pytest.mark.parametrize(
    ("message", "code"),
    [('{"token": "wrong"}', 1008), ("gain doom", 1008), ("x" * 5000, 1009)],
    ids=["token", "command", "long"],
)
def test_a_socket_that_sends_anything_else_is_closed(service, table, message, code):
    with service.live(table) as viewer:
        heard(viewer)
        viewer.send(message)
        with pytest.raises(ConnectionClosed, match=str(code)):
            heard(viewer)


def test_a_write_by_another_process_reaches_the_viewers(service, table):
    with service.live(table) as viewer:
        heard(viewer)
        cli("do", "clock Alarm 4", "--store", service.store, "--table", table)
        assert heard(viewer)["events"][0]["type"] == "clock_started"


def test_a_stalled_viewer_holds_up_nobody_and_still_ends_on_the_last_board(service, table):
    service.do(
        "cohort Ash",
        "scenario start",
        "event start",
        "gain doom 999",
        *["hand of doom modify " + "x" * 2000] * 50,
        table=table,
    )
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    narrow.connect(("127.0.0.1", service.port))
    with service.live(table, sock=narrow, max_queue=1, ping_interval=None) as stalled, service.live(table) as lively:
        heard(lively)
        for _ in range(300):  # 30 MB, which no buffer on the way holds.
            doom = service.do("gain doom", table=table)["board"]["tides"]["doom"]
            assert heard(lively)["board"]["tides"]["doom"] == doom
        frames = 1
        while heard(stalled)["board"]["tides"]["doom"] != doom:
            frames += 1
        assert frames < 300


def test_a_player_acts_under_their_own_name_and_gets_public_replies(service, table):
    service.do(
        "cohort Ash Brin",
        "scenario start",
        "event start",
        "goal Plot d4 hidden",
        "sequence Ward owner=ash card=Aegis",
        table=table,
    )
    token = service.seat("Ash", table)["token"]
    for line in ("add dice by=Brin", "trait Rage doom", "use ward", "card Aegis focus"):
        reply = service.post(line, table, token).json()
        assert (reply["ok"], reply["events"][0]["by"], reply["board"]) == (True, "Ash", service.board(table, None))
        assert not any(secret in json.dumps(reply) for secret in ('"seq"', '"id"', "Plot"))
    assert service.post("card Aegis flipside", table, token).json()["error"]["code"] == "card_locked"
    assert service.board(table, token) == service.board(table, None)
    assert cli_json("audit", "--store", service.store, "--table", table)["ok"]


def test_anything_else_is_forbidden_in_words_that_betray_nothing(service, table):
    secrets = ("goal Plot d4 hidden", "sequence Curse owner=Ash card=Aegis hidden", "sequence Pact owner=Ash veiled")
    service.do(
        "cohort Ash Brin",
        "scenario start",
        "event start",
        *secrets,
        "sequence Ward owner=Brin",
        "note x id=mine",
        table=table,
    )
    token = service.seat("Ash", table)["token"]
    tries = ("use Plot", "use Plo", "use Nothing", "use Curse", "use Pact", "use Ward", "card Aegis focus owner=Brin")
    tries += ("undo", "gain destiny", "goal Plot d4", "reveal Plot", "add dice expect=8", "add dice expect=1")
    ((status, body),) = {
        (response.status_code, response.text) for response in (service.post(line, table, token) for line in tries)
    }
    assert (status, json.loads(body)["error"]["code"]) == (403, "forbidden")
    # Neither a hidden lock nor one of the GM's ids shows itself by a refusal.
    assert [service.post("card Aegis flipside id=mine", table, token).json()["version"] for _ in range(2)] == [6, 6]
    for path in ("seats", "board?at=1"):
        assert service.get(f"/api/tables/{table}/{path}", token).status_code == 403
    assert service.post("add dice", "elsewhere", token).status_code == 401


def test_a_revoked_or_replaced_seat_stays_so_whatever_is_undone(service, table):
    service.do("cohort Ash", "scenario start", "event start", table=table)
    replaced, revoked = service.seat("Ash", table)["token"], service.seat("ASH", table)["token"]
    assert service.post("trait Rage doom", table, revoked).is_success
    assert cli_json("seat", "ash", "--revoke", "--store", service.store, "--table", table)["seats"] == []
    service.do("undo", "rewind 4", table=table)
    assert [service.post("trait Rage doom", table, token).status_code for token in (replaced, revoked)] == [401, 401]


def test_the_cli_hands_out_a_link_to_the_running_service(service, table):
    seat = cli_json("seat", "Ash", "--store", service.store, "--table", table)
    assert seat["link"] == f"{service.url}/seat/{table}#token={seat['token']}"
    assert service.get(f"/api/tables/{table}/seats").json()["seats"] == ["Ash"]


def test_no_token_and_no_secret_reaches_the_logs(service, table):
    token = service.seat("Ash", table)["token"]
    service.post("card Aegis focus", table, token)
    service.do("goal Conspiracy d4 hidden", table=table)
    until(lambda: f'"table": "{table}", "seq": 2' in service.log)
    exported = cli("export", "--store", service.store, "--table", table).stdout
    assert not any(secret in service.log + json.dumps(service.announced) for secret in (TOKEN, token, "Conspiracy"))
    assert "Aegis" in exported
    assert token not in exported


@needs_posix
def test_a_token_is_made_once_and_kept_for_its_owner(tmp_path):
    running = Serving(tmp_path / "game.db", nats=False, env={"DOOMCLOCK_TOKEN": "", "DOOMCLOCK_HOME": str(tmp_path)})
    links = []
    for _ in range(2):
        links.append(running.start().announced["console"])
        assert running.stop() == 0
    assert links == [f"{running.url}/console/main#token={(tmp_path / 'token').read_text().strip()}"] * 2
    assert (tmp_path / "token").stat().st_mode & 0o777 == 0o600


def test_a_port_that_is_taken_is_named(service, tmp_path):
    done = cli("serve", "--port", service.port, "--store", tmp_path / "game.db")
    assert (done.returncode, f"127.0.0.1:{service.port}" in done.stderr) == (1, True)


@needs_posix
def test_health_tells_the_truth_about_a_store_that_has_gone(tmp_path):
    with Serving(tmp_path / "game.db", nats=False) as running:
        (tmp_path / "game.db").unlink()
        health = running.get("/healthz", None)
        assert (health.status_code, health.json()["store"]) == (503, "unavailable")


def test_text_files_hold_the_public_values_under_safe_names(tmp_path):
    folder = tmp_path / "obs"

    def files():
        return {path.name: path.read_text("utf-8") for path in folder.glob("*.txt")}

    with Serving(tmp_path / "game.db", "--text-dir", folder, nats=False) as running:
        running.do(
            "goal Plot d4 hidden",
            "clock Dread 4 veiled",
            'scene "Old Bridge" d6',
            "clock ../../up 4",
            "cohort Ash",
            "scenario start",
        )
        until(lambda: files()["doom.txt"] == "1" and files()["caption.txt"].startswith("A Scenario"))
        shown = files()
        assert (shown["countdown-old-bridge.hope.txt"], shown["countdown-dread.txt"], shown["fear.txt"]) == (
            "6",
            "Dread",
            "",
        )
        assert "../../up  Ticks 0/4" in shown.values()
        assert "plot" not in json.dumps(shown).lower()
        running.do('hide "Old Bridge"')
        until(lambda: files()["countdown-old-bridge.hope.txt"] == "")
    assert {path.name for path in tmp_path.iterdir()} == {"backups", "game.db", "obs"}
