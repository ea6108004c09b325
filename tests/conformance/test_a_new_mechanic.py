"""The guide's one file, dropped into a copy of the package, is a whole mechanic."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy")
    shutil.copytree(ROOT / "src" / "doomclock", copy / "doomclock")
    guide = (ROOT / "docs" / "design" / "adding-a-mechanic.md").read_text("utf-8")
    path, code = re.search(r"Save this as `(.*?)`.*?```python\n(.*?)```", guide, re.DOTALL).groups()
    (copy / "doomclock" / path).write_text(code, "utf-8")

    def run(*arguments, **options):
        environment = {**os.environ, "PYTHONPATH": str(copy), "DOOMCLOCK_STORE": str(copy / "game.db")}
        done = subprocess.run(
            [sys.executable, "-m", *arguments], env=environment, cwd=ROOT, capture_output=True, text=True, **options
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_it_plays_hides_undoes_audits_and_has_odds(python):
    game = ["usage Torch", "roll Torch 2", "roll Torch", "undo", "usage Rations hidden", "roll Rations 1"]
    replies = [
        json.loads(line) for line in python("doomclock", "play", "-", "--json", input="\n".join(game)).splitlines()
    ]
    assert replies[1]["text"] == "Torch: usage rolled (faces 2, sides 20, die 12). Rolled at the table."
    (torch,) = json.loads(python("doomclock", "board", "--public", "--json"))["countdowns"]
    assert (torch["name"], torch["die"], torch["gauges"][0]["value"]) == ("Torch", 12, 12)
    report = json.loads(python("doomclock", "audit", "--json"))
    assert (report["ok"], [roll["dice"] for roll in report["undone_rolls"]]) == (True, ["d12"])
    assert json.loads(python("doomclock", "odds", "usage", "Torch", "--json"))["mean"] == pytest.approx(30)


@pytest.mark.slow
def test_it_passes_the_conformance_suite(python):
    suite = ("tests/conformance/test_mechanics.py", "tests/conformance/test_games.py")
    assert re.search(r"\b1[2-9] passed", python("pytest", "-q", "-p", "no:cacheprovider", *suite, "-k", "usage]"))
