"""`doomclock replay`, in a pipe, at a terminal, and onto the overlay and NATS."""

import asyncio
import json
import os
import subprocess
from contextlib import contextmanager
from datetime import datetime, timedelta

import httpx
import nats
import pytest
from websockets.sync.client import connect

from doomclock.adapters.outbound.exports.playback import Pace
from tests.support import nats as nats_servers
from tests.support.games import EVENING, random_lines
from tests.support.logs import forged, played, saved
from tests.support.processes import DOOMCLOCK, cli, cli_json, needs_posix
from tests.support.serving import TOKEN, Serving, bearer

NIGHTS = [
    *("session start", "clock Alarm 4", "session end"),
    *("session start", "clock Ambush 4 hidden", "tick Alarm", "undo", "tick Alarm 2"),
]


@pytest.fixture
def file(tmp_path):
    return saved(tmp_path / "game.jsonl", played(NIGHTS))


@contextmanager
def staged(*arguments):
    """A replay that is being served, and waits for a line on its standard input."""
    command = [*DOOMCLOCK, "replay", "--json", "--port", "0", *map(str, arguments)]
    env = os.environ | {"NATS_SERVER": "none", "DOOMCLOCK_TOKEN": TOKEN}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=env) as process:
        try:
            yield process.stdin, json.loads(process.stdout.readline())
        finally:
            process.terminate()
    assert process.returncode == 0


def test_json_with_no_speed_is_the_final_board(store_path, tmp_path):
    file = saved(tmp_path / "game.jsonl", played(random_lines(2, 300), path=store_path, strict=False))
    assert cli_json("replay", file) == cli_json("board", "--store", store_path)
    assert cli_json("replay", "--as-aired", "--store", store_path) == cli_json(
        "board", "--public", "--store", store_path
    )


def test_a_night_ends_on_its_own_last_board(file):
    assert cli_json("replay", file, "--night", 1)["seq"] == 3
    told = cli("replay", file, "--session", "last", "--as-aired").stdout
    assert "The last move is taken back." in told
    assert "Ambush" not in told
    assert "Game night 1" not in told


def test_a_replay_as_aired_is_exactly_what_was_public_live(store_path):
    with Serving(store_path, nats=False) as serving, serving.live() as overlay:
        overlay.recv()
        live = []
        for line in random_lines(5, 150):
            serving.post(line)
            if serving.board(token=None)["version"] > len(live):
                live.append(json.loads(overlay.recv(30)))
    replayed = cli("replay", "--store", store_path, "--as-aired", "--json", "--speed", 1e6).stdout.splitlines()
    replayed = [json.loads(line) for line in replayed]
    assert [(each["board"], each["events"]) for each in replayed] == [(each["board"], each["events"]) for each in live]
    assert [each["version"] for each in replayed] == list(range(1, len(live) + 1))
    assert {key for each in replayed for key in each} == {"version", "at", "text", "events", "board"}


def test_a_public_replay_has_no_slip_and_no_gap_where_one_was(tmp_path):
    slips = ['note "A spoiler" public', "undo", "clock Plot 4", "tick Plot", "clock Alarm 4", "hide Plot", "tick Alarm"]
    told = cli("replay", saved(tmp_path / "log", played(slips)), "--public", "--json", "--speed", 1e6).stdout
    assert [(each["version"], each["text"][:5]) for each in map(json.loads, told.splitlines())] == [
        (1, "A clo"),
        (2, "Alarm"),
    ]
    assert "Plot" not in told


def test_long_pauses_are_shortened():
    pace = Pace(speed=2, longest_pause=3)
    assert [pace.due(EVENING + timedelta(seconds=at)) for at in (0, 4, 4000, 3990, 3991)] == [0, 2, 5, 5, 5.5]


@needs_posix
def test_at_a_terminal_enter_steps_and_q_stops(file):
    import pty

    ours, theirs = pty.openpty()
    with subprocess.Popen([*DOOMCLOCK, "replay", file], stdin=theirs, stdout=theirs) as process:
        shown = b""
        for step, key in enumerate((b"\n", b"q\n"), 1):
            while shown.count(b"Enter: stop") < step:
                shown += os.read(ours, 65536)
            os.write(ours, key)
    os.close(ours), os.close(theirs)
    assert process.returncode == 0
    assert "○○○○".encode() in shown
    assert b"night 1 ends" not in shown


def test_a_damaged_file_is_refused_but_one_that_breaks_a_rule_plays_as_recorded(tmp_path):
    lines = played(NIGHTS)
    refused = cli("replay", saved(tmp_path / "log", lines[:3] + lines[4:]))
    assert (refused.returncode, "record 3 is missing" in refused.stderr) == (1, True)
    bent = forged(lines, lambda records: records[-1]["events"][0].update(ticks=3))
    done = cli("replay", saved(tmp_path / "log", bent), "--json")
    assert json.loads(done.stdout)["countdowns"][0]["ticks"] == 3


@pytest.mark.parametrize(("how", "ticks"), [([], [0, 0, 2]), (["--as-aired"], [0, 0, 1, 0, 2])])
def test_it_drives_the_overlay_and_touches_no_stored_log(store_path, how, ticks):
    played(NIGHTS, path=store_path)
    before = store_path.read_bytes()
    with (
        staged("--store", store_path, "--serve", *how, "--night", 2, "--speed", 1000) as (keys, announced),
        connect(f"{announced['http'].replace('http', 'ws')}/api/tables/replay/live", proxy=None) as overlay,
    ):
        frames = [json.loads(overlay.recv(30))]
        commands = f"{announced['http']}/api/tables/replay/commands"
        assert httpx.post(commands, content="tick Alarm", headers=bearer(TOKEN), trust_env=False).status_code == 403
        keys.write(b"\n")
        frames += [json.loads(overlay.recv(30)) for _ in ticks[1:]]
    assert announced["overlay"].endswith("/overlay/replay")
    assert [[each["ticks"] for each in frame["board"]["countdowns"]] for frame in frames] == [[n] for n in ticks]
    assert store_path.read_bytes() == before


def test_on_a_shared_nats_server_it_takes_no_command_from_a_live_table(file, store_path, tmp_path):
    async def listen(url, keys):
        client = await nats.connect(url)
        boards = await client.subscribe("doomclock.public.take-2.board")
        replies = [await client.request("doomclock.command.main", b"note live", 30) for _ in range(20)]
        keys.close()
        while json.loads((await boards.next_msg(30)).data)["version"] < 5:
            pass
        await client.close()
        return [json.loads(reply.data).get("seq") for reply in replies]

    with (
        nats_servers.server(tmp_path) as server,
        Serving(store_path, "--nats", server.url),
        staged(file, "--as", "take-2", "--nats", server.url) as (keys, _),
    ):
        assert asyncio.run(listen(server.url, keys)) == list(range(1, 21))


@pytest.mark.parametrize("asked", [["replay"], ["replay", "--json"], ["replay", "--serve", "--port", "0"], ["export"]])
def test_a_table_that_was_never_played_is_refused_by_name(store_path, asked):
    played(NIGHTS, path=store_path)
    done = cli(*asked, "--store", store_path, "--table", "mian")
    assert done.returncode == 1
    assert "nothing has been played there. Did you mean" in done.stdout + done.stderr


def test_a_replay_does_not_wait_for_a_clock_that_was_wrong(tmp_path):
    lines = forged(played(NIGHTS, seconds_apart=0.01), lambda records: records[3].update(at="2026-12-26T01:00:00.000Z"))
    assert "fills to 2" in cli("replay", saved(tmp_path / "log", lines), "--speed", 1, "--max-pause", "inf").stdout


def test_a_replay_fires_no_cue_again(tmp_path):
    file = saved(tmp_path / "log", played(["prepare Fall cue Dark", "prepare Fall clock Alarm 4", "begin Fall"]))
    assert "cued" not in cli("replay", file, "--json", "--speed", 1e6).stdout
    with (
        staged(file, "--serve", "--speed", 1e6) as (keys, announced),
        connect(f"{announced['http'].replace('http', 'ws')}/api/tables/replay/live", proxy=None) as console,
    ):
        console.send(json.dumps({"token": TOKEN}))
        while "seq" not in json.loads(console.recv(30))["board"]:
            pass
        keys.write(b"\n")
        heard = []
        while "clock_started" not in heard:
            heard += [event["type"] for event in json.loads(console.recv(30))["events"]]
    assert "cued" not in heard


def test_a_replay_shows_a_timer_as_it_stood_and_never_ends_it(tmp_path):
    file = saved(tmp_path / "log", played(["timer Fuse 21s", "clock Alarm 4"]))
    assert "Time 0:01" in cli("replay", file).stdout
    with (
        staged(file, "--serve") as (keys, announced),
        connect(f"{announced['http'].replace('http', 'ws')}/api/tables/replay/live", proxy=None) as overlay,
    ):
        overlay.recv(30)
        keys.write(b"\n")
        frame = json.loads(overlay.recv(30))
        until_then = datetime.fromisoformat(frame["board"]["countdowns"][0]["until"]) - datetime.fromisoformat(
            frame["now"]
        )
        assert 10 < until_then.total_seconds() <= 21
        keys.write(b"\n")
        assert [each["status"] for each in json.loads(overlay.recv(30))["board"]["countdowns"]] == ["running"] * 2
        with pytest.raises(TimeoutError):
            overlay.recv(1.5)  # The replay's clock passes the timer's end.


def test_a_replay_cannot_pose_as_a_real_table(file):
    assert "is a real table" in cli("replay", file, "--as", "main").stderr


def test_the_public_log_has_no_line_without_words(store_path):
    played(["clock Alarm 4", "clock Plot 4", "hide Plot", "clear Alarm"], path=store_path)
    rows = cli("log", "--public", "--store", store_path).stdout.splitlines()
    assert [row.split(maxsplit=3)[3].startswith("A clock is drawn") for row in rows] == [True, True]


def test_a_cleared_countdown_whose_start_is_amended_to_hidden_leaves_the_story(store_path):
    played(["clock Gone 6", "tick Gone", "clear Gone", "amend 1 clock Gone 6 hidden"], path=store_path)
    assert "Gone" not in cli("replay", "--public", "--store", store_path).stdout
    assert "Gone" in cli("replay", "--store", store_path).stdout
