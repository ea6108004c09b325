"""What scripts/test-windows runs under Wine. It runs on Windows itself too, given the folder of an unpacked zip:

python scripts\\windows_checks.py FOLDER [CHECK…]
"""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNPACKED = Path(sys.argv[1]).resolve()
PYTHON = str(UNPACKED / "python/python.exe")
DOOMCLOCK = [PYTHON, "-m", "doomclock"]
TOKEN = "windows-check-token"
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def run(*arguments, program=DOOMCLOCK, code=0, **options):
    stdin = {} if "input" in options else {"stdin": subprocess.DEVNULL}
    done = subprocess.run([*program, *arguments], capture_output=True, timeout=900, **stdin, **options)
    assert done.returncode == code, f"{arguments} exited with {done.returncode}: {done.stderr.decode(errors='replace')}"
    return done.stdout.decode()


def until(condition, what, seconds=20):
    give_up = time.monotonic() + seconds
    while True:
        with contextlib.suppress(OSError):
            if condition():
                return
        assert time.monotonic() < give_up, f"It never came about that {what}."
        time.sleep(0.1)


@contextlib.contextmanager
def serving(*arguments):
    """Gives a function that makes a request. The service ends as it does when its window is closed."""
    command = [*DOOMCLOCK, "serve", "--json", "--port", "0", "--nats-port", "0", "--log-level", "warning", *arguments]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as service:
        try:
            url = json.loads(service.stdout.readline())["http"]

            def request(path, line=None):
                headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "text/plain"}
                return HTTP.open(urllib.request.Request(url + path, line and line.encode(), headers), timeout=20)

            yield request
        finally:
            service.kill()


def double_click():
    """The first starts the service and opens its console. The second opens the same console, and ends."""
    Path("browser.cmd").write_text('@echo %1>>"%~dp0opened.txt"\n')
    os.environ["BROWSER"] = f"cmd /c {Path('browser.cmd').resolve().as_posix()} %s"
    start = f'cmd /s /c ""{UNPACKED / "Start doomclock.cmd"}" --port 0 --nats-port 0"'

    def opened():
        return Path("opened.txt").read_text().splitlines()

    with open("said.txt", "wb") as said:  # noqa: PTH123
        first = subprocess.Popen(start, stdin=subprocess.DEVNULL, stdout=said, stderr=said)
    try:
        until(opened, "the console was opened", 90)
        assert HTTP.open(opened()[0].partition("#")[0]).headers.get_content_type() == "text/html"
        second = subprocess.run(start, stdin=subprocess.DEVNULL, capture_output=True, timeout=90)
        assert (second.returncode, first.poll()) == (0, None)
        until(lambda: opened() == [opened()[0]] * 2, "the same console was opened again")
        assert not re.search("apt|brew|Traceback", text := Path("said.txt").read_text("utf-8")), text
    finally:
        for card in Path("home/services").glob("*.json"):
            os.kill(int(card.stem), signal.SIGTERM)
        first.wait(30)
        del os.environ["BROWSER"]


def typed():
    """In the window that "Type commands" opens, `doomclock` is a command, and passes back its exit code."""
    window = f'cmd /s /c ""{UNPACKED / "Type commands.cmd"}""'
    subprocess.run(window, input=b'doomclock do clock "Old Mill" 4\r\n', capture_output=True, timeout=120)
    refused = f'cmd /s /c ""{UNPACKED / "bin/doomclock.cmd"}" do tick Nowhere"'
    assert subprocess.run(refused, stdin=subprocess.DEVNULL, capture_output=True, timeout=120).returncode == 1
    assert "Old Mill" in run("board")


def from_a_clone():
    """scripts\\run installs without symbolic links, passes on its arguments, and passes back the exit code."""
    script = ["cmd", "/c", r"scripts\run"]
    assert "Burning Bridge" in run("do", "scene", "Burning Bridge", "d6", program=script, cwd=ROOT)
    run("do", "tick Nowhere", program=script, cwd=ROOT, code=1)


def cli():
    """A script from Notepad plays, and a log that PowerShell saved imports."""
    Path("night.doom").write_text('session start\nclock "Zoë’s Café" 4\ntick "Zoë’s Café"\n', encoding="utf-16")
    assert "Zoë" in run("play", "night.doom")
    run("export", "-o", "log.jsonl")
    log = Path("log.jsonl").read_bytes()
    Path("saved.jsonl").write_text(log.decode(), encoding="utf-16")
    run("import", "saved.jsonl", "--table", "copy")
    assert run("export", "--table", "copy").encode() == log
    assert json.loads(run("audit", "--json"))["ok"]


def no_input():
    """`play < NUL` plays nothing, and opens no prompt."""
    assert "Nothing is on the board" in run("play")


def closed_pipe():
    """A command that was played succeeds, though nobody reads its answer."""
    with subprocess.Popen([*DOOMCLOCK, "do", "note x"], stdout=subprocess.PIPE) as player:
        player.stdout.close()
    assert player.returncode == 0


def restore():
    """A game night's end leaves a backup, which mends a store that is cut short, but not under a running service."""
    run("play", "-", input=b"session start\n" + b"note x\n" * 60 + b"session end\n")
    with serving():
        run("tables", "rename", "main", "friday")
        is_in_use = "import sys, pathlib; from doomclock.adapters.outbound.stores.sqlite import swap;"
        run("-c", is_in_use + "sys.exit(swap.is_in_use(pathlib.Path('home/doomclock.db')))", program=[PYTHON], code=1)
    run("board")
    os.truncate("home/doomclock.db", 5 * 4096)
    assert [(each["table"], each["seq"]) for each in json.loads(run("restore", "--json"))["tables"]] == [("friday", 62)]
    assert json.loads(run("audit", "--table", "friday", "--json"))["ok"]


def demo():
    """The episode plays to its end."""
    assert "That is the episode" in run("demo", "--speed", "100", "--exit", "--port", "0", "--nats-port", "0")


def serve():
    """The service is healthy on a store named without a folder, serves its pages, and loses nothing when killed."""
    with serving("--store", "campaign.db") as request:
        assert request("/healthz").status == 200
        assert request("/overlay/main").headers.get_content_type() == "text/html"
        assert json.load(request("/api/tables/main/commands", "clock Alarm 4"))["ok"]
        assert json.load(request("/api/tables/main/commands", "pool Fuse 4"))["ok"]
        assert request("/api/tables/main/odds").status == 200
        assert request("/api/backup").read().startswith(b"SQLite")
    assert "Alarm" in run("board", "--store", "campaign.db")


def text_files():
    """The files follow another process's command, and one that a reader held open catches up by itself."""
    board = Path("text/board.txt")
    with serving("--text-dir", "text") as request:
        run("do", "clock Alarm 4")
        until(lambda: "Alarm" in board.read_text("utf-8"), "board.txt showed the countdown")
        with board.open():
            request("/api/tables/main/commands", "hide Alarm")
            until(lambda: not Path("text/countdown-alarm.txt").read_text("utf-8"), "the countdown's file was emptied")
            time.sleep(0.3)
        until(lambda: "Alarm" not in board.read_text("utf-8"), "board.txt lost the hidden countdown")


def idle():
    """Two followers of a quiet store, as a service with NATS has, do not keep waking each other."""
    program = """
import asyncio, pathlib
from doomclock.adapters.outbound.stores.sqlite import SqliteStore
async def main():
    store, polls = await SqliteStore.open(pathlib.Path("idle.db")), []
    followers = [asyncio.ensure_future(anext(await store.follow())) for _ in range(2)]
    store._db.set_trace_callback(polls.append)
    for _ in range(20):
        await asyncio.sleep(0.05)
    print(len(polls))
asyncio.run(main())"""
    polls = int(run("-c", program, program=[PYTHON]))
    assert 0 < polls < 200, f"The store was polled {polls} times in a second."


CHECKS = (double_click, typed, cli, no_input, closed_pipe, restore, demo, serve, text_files, idle, from_a_clone)


def passes(check):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        os.environ.update(DOOMCLOCK_HOME=str(Path(folder, "home")), DOOMCLOCK_TOKEN=TOKEN)
        try:
            check()
        except Exception:
            print(f"FAILED {check.__name__}: {check.__doc__}\n{traceback.format_exc()}", flush=True)
            return False
    print(f"passed {check.__name__}: {check.__doc__}", flush=True)
    return True


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    for name in [name for name in os.environ if name.startswith("DOOMCLOCK_")]:
        del os.environ[name]  # They may name the user's own store.
    by_name = {check.__name__: check for check in CHECKS}
    if unknown := {*sys.argv[2:]} - {*by_name}:
        sys.exit(f"There is no check {min(unknown)}. The checks are {', '.join(by_name)}.")
    sys.exit(sum(not passes(by_name[name]) for name in sys.argv[2:] or by_name))
