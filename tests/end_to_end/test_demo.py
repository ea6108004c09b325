import json
import os
import pty
import select
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.processes import DOOMCLOCK, cli_json

ROOT = Path(__file__).parents[2]
LAYERS = ("domain", "projections", "adapters", "schemas")


def test_a_wheel_holds_every_file_and_plays_the_demo_elsewhere_while_watch_shows_it(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "docs")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
        shipped = {name.removeprefix("doomclock/") for name in wheel.namelist()}
    files = [
        path.relative_to(source).as_posix()
        for layer in LAYERS
        for path in (source / layer).rglob("*")
        if path.is_file()
    ]
    assert [name for name in files if name not in shipped] == []

    # Without `site`, the checkout's own editable install is out of reach, and only its dependencies are in.
    path = os.pathsep.join([str(site), *(entry for entry in sys.path if entry.endswith("site-packages"))])
    elsewhere = {
        "cwd": tmp_path,
        "env": {**os.environ, "PYTHONPATH": path, "DOOMCLOCK_HOME": str(tmp_path)},
        "stdout": subprocess.PIPE,
    }
    installed = [sys.executable, "-S", "-m", "doomclock"]
    with (
        subprocess.Popen([*installed, "watch", "--json"], **elsewhere) as watch,
        subprocess.Popen(
            [*installed, "demo", "--json", "--speed", "30", "--port", "0", "--nats-port", "0"], **elsewhere
        ) as demo,
    ):
        try:
            assert "overlay" in json.loads(demo.stdout.readline())
            replies = [json.loads(demo.stdout.readline())]
            while replies[-1]["ok"] and "The bell is silent" not in replies[-1]["text"]:
                replies.append(json.loads(demo.stdout.readline()))
            assert replies[-1]["ok"], replies[-1]
            final = [(each["name"], each["status"]) for each in replies[-1]["board"]["countdowns"]]
            assert any(
                [(each["name"], each["status"]) for each in json.loads(line).get("countdowns", ())] == final
                for line in watch.stdout
            )
        finally:
            watch.terminate()
            demo.terminate()
    assert (demo.returncode, (tmp_path / "token").exists()) == (0, False)  # Its token was a throwaway.
    assert {
        "scene_won",
        "sequence_used",
        "fudge_rolled",
        "hand_of_doom_played",
        "undone",
        "amended",
        "piece_begun",
        "timer_started",
    } <= {e["type"] for r in replies for e in r["events"]}


def test_the_prompt_completes_remembers_and_draws_in_colour(store_path):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": ""}
    player = subprocess.Popen(
        [*DOOMCLOCK, "play", "--store", store_path], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )

    def type_and_see(keys, *wanted):
        os.write(ours, keys)
        screen = b""
        for text in wanted:
            while text not in screen:
                assert select.select([ours], [], [], 30)[0], screen
                screen += os.read(ours, 65536)
            screen = screen.partition(text)[2]

    try:
        type_and_see(b"", b"main>")
        type_and_see(b'goal "Iron Vault" d8\r', b"\x1b[1mIron Vault", b"main>")
        type_and_see(b"tick ir\t", b'"Iron Vault"')
        type_and_see(b"\x03", b"main>")
        type_and_see(b"\x1b[A", b"d8")
        type_and_see(b"\r", b"name_taken", b"main>")
        os.write(ours, b"quit\r")
        assert player.wait(30) == 0
    finally:
        player.kill()
        os.close(ours)
        os.close(theirs)
    assert cli_json("board", "--store", store_path)["seq"] == 1
