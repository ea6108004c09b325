"""The service on a real nats-server, as its consumers meet it."""

import asyncio
import contextlib
import json
import socket
import subprocess
import sys
from pathlib import Path

import nats
import psutil
import pytest
from jsonschema import Draft202012Validator

from doomclock.adapters.inbound.nats.local_server import find_binary
from tests.support.games import EVERY_EVENT
from tests.support.processes import DOOMCLOCK, cli, free_port, listening, needs_posix, until
from tests.support.serving import TOKEN, Serving, bearer

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("nats") / "game.db") as running:
        yield running


class Listener:
    def __init__(self):
        self.messages, self.errors = [], []

    @contextlib.asynccontextmanager
    async def on(self, url, subject=">", **options):
        async def hear(message):
            self.messages.append((message.subject, json.loads(message.data or "null")))

        async def on_error(error):
            self.errors.append(str(error))

        self.client = await nats.connect(
            url, error_cb=on_error, reconnect_time_wait=0.1, max_reconnect_attempts=-1, **options
        )
        await self.client.subscribe(subject, cb=hear)
        await self.client.flush()
        try:
            yield self
        finally:
            await self.client.close()

    async def ask(self, subject, body=""):
        return json.loads(
            (await self.client.request(subject, body if isinstance(body, bytes) else body.encode(), timeout=20)).data
        )

    def on_subject(self, subject):
        return [body for heard, body in self.messages if heard.startswith(subject)]


async def eventually(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def test_an_anonymous_client_on_every_subject_sees_nothing_hidden_and_cannot_command(service):
    async def run():
        async with Listener().on(service.nats) as anyone, Listener().on(service.gm_nats, "doomclock.gm.>") as gm:
            for line in ("goal Conspiracy d4 hidden", "tick Conspiracy", "undo", "note Conspiracy", "goal Vault d8"):
                assert (await gm.ask("doomclock.command.secrets", line))["ok"]
            await gm.ask("doomclock.get.gm.secrets")
            await gm.ask("doomclock.get.log.secrets")
            forbidden = ("command.secrets", "get.gm.secrets", "get.log.secrets", "public.secrets.board")
            for subject in forbidden:
                await anyone.client.publish(f"doomclock.{subject}", b"clear Vault", reply="_INBOX.mine")
            await eventually(lambda: len(anyone.errors) == len(forbidden))
            late = await anyone.ask("doomclock.get.public.secrets")
            await eventually(lambda: len(gm.on_subject("doomclock.gm.secrets.board")) == 5)

            assert [subject for subject, _ in anyone.messages if subject.startswith("doomclock.public")] == [
                "doomclock.public.secrets.event.goal_started",
                "doomclock.public.secrets.board",
            ]
            assert (late["version"], [countdown["name"] for countdown in late["countdowns"]]) == (1, ["Vault"])
            assert not any(secret in json.dumps(anyone.messages) for secret in ("Conspiracy", '"seq"', '"id"'))
            assert (await gm.ask("doomclock.get.gm.secrets"))["seq"] == 5

    asyncio.run(run())


def test_two_spends_of_the_last_point_give_one_success_and_two_gains_both_land(service):
    async def run():
        async with Listener().on(service.gm_nats, "none") as ash, Listener().on(service.gm_nats, "none") as brin:
            service.do("cohort Ash", "scenario start", "event start", table="race")
            spends = await asyncio.gather(*(each.ask("doomclock.command.race", "add dice") for each in (ash, brin)))
            await asyncio.gather(*(each.ask("doomclock.command.race", "gain doom") for each in (ash, brin)))
            return sorted(reply.get("error", {}).get("code", "accepted") for reply in spends)

    assert asyncio.run(run()) == ["accepted", "not_enough"]
    assert service.board("race")["tides"]["doom"] == 3


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("command.bad", b"\xff\xfe"),
        ("command.bad", b""),
        ("command.bad", b"[" * 9000),
        ("command.a.b", b"note x"),
        ("get.gm.a.b", b""),
        ("get.log.bad", b'{"after": "x"}'),
    ],
    ids=range(6),
)
def test_bad_input_gets_a_refusal_and_not_silence(service, subject, body):
    async def run():
        async with Listener().on(service.gm_nats, "none") as gm:
            return await gm.ask(f"doomclock.{subject}", body)

    assert asyncio.run(run())["error"]["code"] == "bad_command"
    assert service.board("bad")["seq"] == 0


def test_the_log_comes_in_pages_that_fit_a_message(service):
    cli("play", "-", "--store", service.store, "--table", "paged", input=f"note {'x' * 2000}\n" * 300)

    async def run():
        async with Listener().on(service.gm_nats, "none") as gm:
            pages = [await gm.ask("doomclock.get.log.paged", '{"after": 0}')]
            while pages[-1]["more"]:
                pages.append(
                    await gm.ask("doomclock.get.log.paged", json.dumps({"after": pages[-1]["records"][-1]["seq"]}))
                )
            return pages

    pages = asyncio.run(run())
    assert len(pages) > 1
    assert [record["seq"] for page in pages for record in page["records"]] == list(range(1, 301))


def closed(schema):
    """A published schema allows new fields. Here, an object that lists its fields may have no other."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    shut = (
        {"additionalProperties": False}
        if "countdowns" in schema.get("properties", ()) or "visibility" in schema.get("required", ())
        else {}
    )
    return {**{key: closed(value) for key, value in schema.items()}, **shut}


def test_real_traffic_matches_the_schemas(service):
    async def run():
        async with Listener().on(service.gm_nats, "doomclock.*.traffic.>") as gm:
            replies = [await gm.ask("doomclock.command.traffic", line) for line in (*EVERY_EVENT, "dance", "tick Nope")]
            await eventually(lambda: len(gm.on_subject("doomclock.gm.traffic.board")) == len(EVERY_EVENT))
            return gm, replies, await gm.ask("doomclock.get.log.traffic")

    gm, replies, page = asyncio.run(run())
    seat_reply = service.post("card Aegis focus", "traffic", service.seat("Ash", "traffic")["token"]).json()
    traffic = {
        "reply": [*replies[::3], *replies[-3:], seat_reply],
        "log-page": [{**page, "records": page["records"][:2]}],
        "record": page["records"],
        "command": [
            *(record["command"] for record in page["records"][1:]),
            {"do": "scene", "name": "X", "die": "d6", "by": "Ash"},
        ],
        "board": gm.on_subject("doomclock.gm.traffic.board"),
        "event": gm.on_subject("doomclock.gm.traffic.event."),
        "public-board": gm.on_subject("doomclock.public.traffic.board"),
        "public-event": gm.on_subject("doomclock.public.traffic.event."),
    }
    for name, messages in traffic.items():
        schema = json.loads((ROOT / "schemas" / f"{name}.json").read_text("utf-8"))
        validator = Draft202012Validator(closed(schema) if "board" in name else schema)
        assert messages
        assert [message for message in messages if not validator.is_valid(message)] == [], name
        assert not validator.is_valid({**messages[-1], **dict.fromkeys(("seq", "version", "do", "ok"), "nonsense")})


def test_nats_own_tools_find_the_service_and_its_statistics(service):
    async def run():
        async with Listener().on(service.gm_nats, "none") as gm:
            before = await gm.ask("$SRV.STATS.doomclock")
            await gm.ask("doomclock.command.counted", "note x")
            return [
                {each["name"]: each["num_requests"] for each in stats["endpoints"]}
                for stats in (before, await gm.ask("$SRV.STATS.doomclock"))
            ]

    before, after = asyncio.run(run())
    assert after == {**before, "command": before["command"] + 1}


def read_until(process, wanted):
    lines = []
    while wanted not in "".join(lines):
        lines.append(process.stdout.readline())
        assert lines[-1], lines
    return "".join(lines)


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.terminate()


def test_watch_and_the_example_follow_a_do_in_another_terminal(service):
    service.do("goal Conspiracy d4 hidden", "goal Vault d8", table="watched")
    with (
        running(*DOOMCLOCK, "watch", "--table", "watched") as watch,
        running(*DOOMCLOCK, "watch", "--table", "watched", "--gm", "--nats", service.gm_nats) as gm,
        running(sys.executable, ROOT / "examples" / "listen.py", service.nats, "watched") as example,
    ):
        first = [read_until(each, "Vault") for each in (watch, gm, example)]
        cli("do", "tick Vault", "--store", service.store, "--table", "watched")
        later = [read_until(each, "Vault spins down to 7.") for each in (watch, gm, example)]
        assert ["Conspiracy" in a + b for a, b in zip(first, later, strict=True)] == [False, True, False]


def nats_servers(service):
    return [
        child
        for child in psutil.Process(service.process.pid).children(recursive=True)
        if child.name().startswith("nats-server")
    ]


@pytest.mark.parametrize("kill", [False, True])
def test_the_server_that_it_starts_goes_with_it_and_the_next_start_works(tmp_path, kill):
    with Serving(tmp_path / "game.db") as service:
        service.do("goal Vault d8")
        port = service.nats_port
        assert service.stop(kill) == (-9 if kill else 0)
        until(lambda: not listening(port))
        assert (service.start().nats_port, service.board()["seq"]) == (port, 1)


def test_it_takes_another_port_when_the_one_asked_for_is_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = squatter.getsockname()[1]
        with Serving(tmp_path / "game.db", nats_port=taken) as service:
            assert f"Port {taken} is taken, so NATS is on {service.nats_port}" in service.log
            assert service.get("/healthz").json()["nats"] == "ok"


def test_its_own_server_is_started_again_if_it_dies(tmp_path):
    async def run():
        async with Listener().on(service.nats) as viewer:
            (server,) = nats_servers(service)
            server.kill()
            await eventually(lambda: viewer.client.stats["reconnects"])
            viewer.messages.clear()
            await eventually(lambda: viewer.on_subject("doomclock.public.main.board"))

    with Serving(tmp_path / "game.db") as service:
        service.do("goal Vault d8")
        asyncio.run(run())


def test_it_outlives_a_restart_of_another_server_and_publishes_the_boards_again(tmp_path):
    port = free_port()
    url, command = f"nats://127.0.0.1:{port}", (find_binary(), "--addr", "127.0.0.1", "--port", str(port))

    async def run(first):
        async with Listener().on(url, "doomclock.public.>") as viewer:
            first.kill()
            await eventually(lambda: service.get("/healthz").status_code == 503)
            service.do("goal Vault d8")
            service.do("goal Conspiracy d4 hidden", table="unseen")
            with running(*command):
                await eventually(lambda: len(viewer.messages) >= 2)
                assert (await viewer.ask("doomclock.command.main", "tick Vault"))["ok"]
                return viewer.messages

    with running(*command) as first:
        until(lambda: listening(port))
        with Serving(tmp_path / "game.db", "--nats", url) as service:
            assert "Anyone on this NATS account is a GM" in service.log
            messages = asyncio.run(run(first))
    assert messages[0][1]["countdowns"][0]["name"] == "Vault"
    assert not any("unseen" in subject for subject, _ in messages)


@pytest.mark.parametrize("token", ['a"b\\c/d#e@f:g%41,$h', "12345"])
def test_any_token_works_as_the_gms_password(tmp_path, token):
    async def run():
        async with Listener().on(service.nats, "none", user="gm", password=token) as gm:
            return await gm.ask("doomclock.command.main", "note x")

    with Serving(tmp_path / "game.db", env={"DOOMCLOCK_TOKEN": token}) as service:
        assert asyncio.run(run())["ok"]


def test_a_demo_on_a_shared_server_takes_no_real_tables_name_and_none_of_its_commands(service):
    service.do("goal Vault d8", table="real")
    clash = cli("demo", "--nats", service.gm_nats, "--table", "real", "--port", 0, "--exit", "--speed", 1000)
    assert (clash.returncode, "choose another name" in clash.stderr) == (1, True)

    async def run():
        async with Listener().on(service.gm_nats, "none") as gm:
            return [(await gm.ask("doomclock.command.real", "note x"))["seq"] for _ in range(20)]

    with running(*DOOMCLOCK, "demo", "--nats", service.gm_nats, "--table", "scratch", "--port", "0", "--json") as demo:
        read_until(demo, "overlay")
        assert asyncio.run(run()) == list(range(2, 22))


@needs_posix
def test_a_worker_that_wakes_from_a_freeze_does_not_play_what_its_sender_gave_up_on(tmp_path):
    async def run():
        async with Listener().on(service.gm_nats, "late") as gm:
            worker.suspend()
            try:
                await eventually(lambda: worker.status() == psutil.STATUS_STOPPED)
                await gm.client.publish("doomclock.command.main", b"note stale id=a", reply="late")
                with pytest.raises(TimeoutError):
                    await gm.client.request("doomclock.get.gm.main", timeout=5)
            finally:
                worker.resume()
            await eventually(lambda: gm.messages)
            return gm.messages[0][1]["error"]

    with Serving(tmp_path / "game.db") as service:
        worker = psutil.Process(service.process.pid)
        error = asyncio.run(run())
        assert (error["code"], error["id"], service.board()["seq"]) == ("unavailable", "a", 0)
        assert until(lambda: service.post("note stale id=a").json().get("seq")) == 1


@pytest.mark.parametrize(
    ("deadline", "outcome"), [("1000", "unavailable"), ("soon", "bad_command"), ("99999999999.5", None)]
)
def test_a_command_is_not_played_past_its_senders_deadline(service, deadline, outcome):
    table, headers = f"deadline-{outcome}".lower(), {"Doomclock-Deadline": deadline}

    async def run():
        async with Listener().on(service.gm_nats, "none") as gm:
            return json.loads(
                (await gm.client.request(f"doomclock.command.{table}", b"note x", 20, headers=headers)).data
            )

    by_http = service.http.post(f"/api/tables/{table}/commands", content="note x", headers={**bearer(TOKEN), **headers})
    assert [reply.get("error", {}).get("code") for reply in (asyncio.run(run()), by_http.json())] == [outcome] * 2
    assert service.board(table)["seq"] == (0 if outcome else 2)
