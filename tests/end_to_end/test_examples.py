"""The example consumers as processes, against a real service and a local stand-in for Discord."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support.processes import until
from tests.support.serving import Serving

EXAMPLES = Path(__file__).parents[2] / "examples"
WINDOW = 0.3  # Seconds.


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("examples") / "game.db") as running:
        yield running


@contextmanager
def running(example, *arguments, **env):
    command = [sys.executable, EXAMPLES / example, *arguments]
    with subprocess.Popen(command, env=os.environ | env | {"no_proxy": "127.0.0.1"}) as process:
        try:
            yield process
        finally:
            process.kill()


def rows(file, query):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(file)) as db:
        return db.execute(query).fetchall()


def test_the_statistics_stay_right_through_a_kill_an_undo_and_an_amendment(service, tmp_path):
    file = tmp_path / "stats.db"

    def totals():
        version = service.board("stats", None)["version"]
        with running("campaign_stats.py", file, service.nats, "stats"):
            until(lambda: rows(file, "SELECT version FROM checkpoints") == [(version,)])
        return rows(file, "SELECT night, player, rolls, endings FROM totals WHERE player != 'The table'")

    service.do("session start", "fudge Dying 9", "roll Dying by=Ash", "roll Dying +1 by=Ash", table="stats")
    service.do("halt Dying by=Ash", table="stats")
    assert totals() == [(1, "Ash", 2, 1)]
    service.do("undo", "amend 3 roll Dying by=Brin", "session start", "roll Dying by=Brin", table="stats")
    assert totals() == [(1, "Ash", 1, 0), (1, "Brin", 1, 0), (2, "Brin", 1, 0)]


class Discord(BaseHTTPRequestHandler):
    """Allows one request in each window, and turns the very first away as a limit that others share would."""

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.admits():
            self.server.posts.append(message)
            self.server.channel[id := str(len(self.server.posts))] = message["content"]
            if "Unanswered" not in message["content"]:
                self.answer(200, {"id": id} if self.path.endswith("?wait=true") else None)

    def do_DELETE(self):
        if self.admits():
            del self.server.channel[self.path.removeprefix("/api/webhooks/1/secret/messages/")]
            self.answer(204)

    def admits(self):
        assert re.fullmatch(r"DiscordBot \(\S+, \S+\)", self.headers["User-Agent"])
        server, now = self.server, time.monotonic()
        first, early = not server.opens, now < server.opens
        server.too_early += early
        server.opens = now + (1 if first else WINDOW)
        if first or early:
            self.answer(429, {"retry_after": 1, "global": False}, **{"Retry-After": "1"})
        return not (first or early)

    def answer(self, status, body=None, **headers):
        self.send_response(status)
        for name, value in {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": str(WINDOW), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def discord():
    with HTTPServer(("127.0.0.1", 0), Discord) as server:
        server.posts, server.channel, server.opens, server.too_early = [], {}, 0, 0
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield server
        server.shutdown()


def test_turning_points_reach_discord_once_without_mentions_and_within_its_limit(service, discord, tmp_path):
    file, hook = tmp_path / "posted.json", f"http://127.0.0.1:{discord.server_port}/api/webhooks/1/secret"

    def bot():
        return running("post_to_discord.py", file, service.nats, "bot", DISCORD_WEBHOOK_URL=hook)

    def channel_is(*names):
        expected = [f"The clock is full: {name} comes to pass." for name in names]
        until(
            lambda: (
                list(discord.channel.values()) == expected and file.read_text().count("is full") == 2 + 2 * len(names)
            )
        )

    service.do('note "First" public', "clock Past 1", "tick Past", table="bot")
    with bot():
        until(file.exists)
        service.do(
            "clock Plot 1 hidden", "tick Plot", 'clock "@everyone *now*" 1', 'tick "@everyone *now*"', table="bot"
        )
        service.do("clock Slip 1", "tick Slip", table="bot")
        channel_is(r"@everyone \*now\*", "Slip")
        service.do("undo", table="bot")
        channel_is(r"@everyone \*now\*")
    service.do("clock Unanswered 1", "tick Unanswered", "clock Away 1", "tick Away", table="bot")
    service.do('amend 1 note "Mended" public', table="bot")
    until(lambda: time.monotonic() > discord.opens)
    with bot():
        channel_is(r"@everyone \*now\*", "Unanswered", "Away")
    assert [post["allowed_mentions"] for post in discord.posts] == [{"parse": []}] * 4
    assert discord.too_early == 0
