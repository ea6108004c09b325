"""Seats with roles: giving them, what each is shown, and taking them back."""

import asyncio
import hashlib
import json
import re

import pytest
from websockets.exceptions import ConnectionClosed

from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.opening import open_store
from tests.support.processes import cli, cli_json
from tests.support.serving import TOKEN, Serving, bearer

SECRETS = (
    *("clock Conspiracy 4 hidden", "pool Fuse 3 every=eon hidden", "countdown Siege 3 hidden", "note the duke lies"),
    *("stage Alarm 1 Betrayal", "prepare Ambush clock Guards 4", "when Alarm ends Ambush"),
)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("seats") / "game.db", nats=False) as serving:
        yield serving


@pytest.fixture
def table(request):
    return hashlib.sha256(request.node.name.encode()).hexdigest()[:12]


def in_the_store(service, action):
    async def run():
        async with open_store(Location(str(service.store))) as store:
            return await action(store)

    return asyncio.run(run())


def test_a_role_is_given_listed_and_changed(service, table):
    where = ("--store", service.store, "--table", table)
    crew = cli_json("seat", "Booth", "--role", "CREW", *where)
    assert (crew["role"], crew["link"]) == ("crew", f"{service.url}/crew/{table}#token={crew['token']}")
    assert service.seat("Ash", table)["role"] == "player"
    assert cli("seat", *where).stdout == "Ash\nBooth (crew)\n"
    assert "/console/" in service.seat("booth", table, role="gm")["link"]
    assert service.post("gain doom", table, crew["token"]).status_code == 401
    listed = service.get(f"/api/tables/{table}/seats").json()
    assert (listed["seats"], listed["roles"]) == (["Ash", "booth"], {"Ash": "player", "booth": "gm"})
    assert "player, crew, gm, viewer and button" in service.seat("Ash", table, role="host")["error"]["message"]


def test_a_seat_takes_the_spelling_of_the_table_but_not_of_its_secrets(service, table):
    service.do("cohort Cato", "clock Oath 4 owner=Brin", "clock Plot 4 owner=McDuff hidden", table=table)
    assert [service.seat(name, table)["name"] for name in ("cato", "BRIN", "mcduff")] == ["Cato", "Brin", "mcduff"]


def test_only_a_players_seat_is_kept_under_the_bare_hash_of_its_token(service, table):
    """That key is all that version 1.0 looks under, and it takes whatever it finds there for a player."""

    def bare(token):
        return f"seat.{table}.{hashlib.sha256(token.encode()).hexdigest()}"

    in_the_store(service, lambda store: store.put(bare("0" * 32), b"Old"))
    assert service.get(f"/api/tables/{table}/seat/controls", "0" * 32).json()["player"] == "Old"
    for role in ("player", "crew", "gm"):
        token = service.seat(role, table, role=role)["token"]
        assert in_the_store(service, lambda store, token=token: store.get(bare(token))) == (
            b"player" if role == "player" else None
        )
        assert service.post("undo", table, f"gm-{token.rpartition('-')[2]}").status_code == (
            409 if role == "gm" else 401
        )


def test_the_log_names_the_seat_apart_from_the_credit(service, table):
    service.do("clock Alarm 4", table=table)
    for name, role in (("Booth", "crew"), ("Brin", "gm")):
        token = service.seat(name, table, role=role)["token"]
        assert service.post("tick Alarm by=Ash id=press", table, token).is_success
        assert service.get(f"/api/tables/{table}/landed?id=press", token).json()["landed"]
    events = service.get(f"/api/tables/{table}/events?after=1").json()["events"]
    assert [(event["seat"], event["by"]) for event in events] == [("Booth", "Ash"), ("Brin", "Ash")]


@pytest.mark.parametrize("role", ["player", "crew", "gm"])
def test_revoking_from_the_terminal_closes_the_seats_socket_and_no_other(service, table, role):
    with service.live(table) as revoked, service.live(table) as kept:
        for name, socket in (("Ash", revoked), ("Brin", kept)):
            socket.send(json.dumps({"token": service.seat(name, table, role=role)["token"]}))
            assert all("board" in socket.recv(30) for _ in range(2))
        cli("seat", "Ash", "--revoke", "--store", service.store, "--table", table)
        with pytest.raises(ConnectionClosed, match=r"1008.*revoked"):
            revoked.recv(30)
        service.do("clock Alarm 4", table=table)
        assert "Alarm" in kept.recv(30)


def test_no_secret_that_follows_its_revocation_reaches_a_gm_seat(service, table):
    with service.live(table) as socket:
        socket.send(json.dumps({"token": service.seat("Brin", table, role="gm")["token"]}))
        assert ['"seq"' in socket.recv(30) for _ in range(2)] == [False, True]
        service.http.post(f"/api/tables/{table}/seats/revoke", json={"name": "Brin"}, headers=bearer(TOKEN))
        service.do("clock Conspiracy 4 hidden", table=table)
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(30)


@pytest.mark.parametrize(("role", "route"), [("player", "seat/controls"), ("crew", "crew/controls")])
def test_no_secret_changes_a_byte_of_what_a_seat_is_shown_or_refused(service, table, role, route):
    service.do(
        "cohort Ash", "scenario start", "fear start 2", "clock Alarm 1 owner=Ash", "countdown Storm 4", table=table
    )
    token = service.seat("Ash", table, role=role)["token"]
    tries = (
        "tick Conspiracy",
        "tick Conspirac",
        "clear Fuse",
        "begin Ambush",
        "roll Alarm",
        "note hush",
    )

    def shown():
        refusals = [service.post(line, table, token) for line in tries]
        assert not any(refusal.is_success for refusal in refusals)
        pages = [service.get(f"/api/tables/{table}/{path}", token) for path in (route, "events", "board")]
        return [re.sub('"now":"[^"]*"', "", response.text) for response in (*refusals, *pages)]

    before = shown()
    service.do(*SECRETS, table=table)
    assert shown() == before


@pytest.mark.parametrize(("role", "route"), [("player", "seat/controls"), ("crew", "crew/controls")])
def test_no_button_foretells_a_trackers_next_label_or_words(service, table, role, route):
    meters = {"mood": {"ladder": ["Calm", "Furious"]}}
    moves = {
        "provoke": {"add": {"mood": 1}, "players": True, "every": "round"},
        "wait": {"say": "Thunder", "players": True},
    }
    define = json.dumps({"do": "define", "tracker": {"name": "Temper", "meters": meters, "moves": moves}})
    service.do(define, "track Duke Temper", table=table)
    token, address = service.seat("Ash", table, role=role)["token"], f"/api/tables/{table}/"
    words, shown = ("Provoke", "Calm", "Furious", "Thunder"), service.get(address + route, token).text
    assert [word in service.get(address + "controls").text for word in words] == [True] * 4
    assert [word in shown for word in words] == [True, True, False, False]


def test_every_button_of_the_crew_is_one_that_it_may_press(service, table):
    service.do("cohort Ash", "scenario start", "fudge Dying Fair", "clock Watch 987 veiled", table=table)
    token = service.seat("Booth", table, role="crew")["token"]
    controls = service.get(f"/api/tables/{table}/crew/controls", token).json()
    assert controls["countdowns"][1] == {"name": "Watch", "status": "running", "visibility": "veiled"}
    panels = (*controls["parts"], *controls["countdowns"])
    commands = [each["command"] for panel in panels for each in panel.get("controls", ()) if not each.get("asks")]
    assert {"roll", "tick", "advance", "gain", "clear"} <= {command["do"] for command in commands}
    assert 403 not in [service.post(json.dumps(command), table, token).status_code for command in commands]


@pytest.mark.parametrize(
    "start", ["clock It 4", "fudge It Fair", "pool It 5", "countdown It 4", "goal It d8", "scene It d6"]
)
def test_a_player_has_a_button_to_tick_what_they_own_and_to_roll_it_if_it_rolls(service, table, start):
    service.do(f"{start} owner=Ash", f"{start.replace('It', 'Theirs')} owner=Brin", table=table)
    token = service.seat("ash", table)["token"]
    yours = service.get(f"/api/tables/{table}/seat/controls", token).json()["yours"]
    (panel,) = [panel for panel in yours if "status" in panel]
    commands = {each["command"]["do"]: each["command"] for each in reversed(panel["controls"])}
    assert set(commands) == {"tick", *(["roll"] if start.split()[0] in ("fudge", "pool") else [])}
    assert service.post(json.dumps(commands.get("roll", commands["tick"])), table, token).is_success


def test_the_crews_recap_tells_nothing_of_a_secret_even_one_that_was_hidden_late(service, table):
    token, address = service.seat("Booth", table, role="crew")["token"], f"/api/tables/{table}/export?format=srt"
    empty = service.get(address, token)
    service.do("clock Conspiracy 4 hidden", table=table)
    assert (empty.status_code, service.get(address, token).text) == (404, empty.text)
    service.do("clock Alarm 4", "clock Slip 4", "hide Slip", table=table)
    recap = service.get(address, token)
    assert ("Alarm" in recap.text, "Slip" in f"{recap.headers}{recap.text}") == (True, False)


def test_a_gm_seat_is_told_no_other_tables_name(service):
    service.do("clock Alarm 4", table="friday-game")
    token = service.seat("Brin", "friday", role="gm")["token"]
    told = [service.get("/api/tables/friday/export", each).text for each in (TOKEN, token)]
    assert ["friday-game" in text for text in told] == [True, False]
