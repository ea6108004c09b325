"""What each release wrote, every later one reads. What a later version wrote is refused by name."""

import json
import re
import shutil
from pathlib import Path

import pytest

import doomclock
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.log.record import EVENTS, digest
from tests.support.logs import audit, forged, played, saved
from tests.support.processes import cli

FIXTURES = Path(__file__).parent.parent / "fixtures"
MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "log-format.md"
HEADS = {
    "v1": "d7acc2e1c9234ee3d5f3d264ff29afd32e85fd9522e02328257a8f87ff5532ed",
    "v1.1": "d7693452e34660674a1a8323c81684a6bfff7743a6e69420c0e82505ad038ee0",
    "v2": "17922fb74c585400baacee5a6ad67080dc8470ef442d2e14872bd838a7af681e",
}
every_release = pytest.mark.parametrize("release", [FIXTURES / name for name in HEADS], ids=HEADS)


def lines(path):
    return path.read_bytes().splitlines()


def within(promised, found):
    """A later release may add fields to a board, but not change or drop one."""
    if isinstance(promised, dict):
        return {key: within(value, found[key]) for key, value in promised.items()}
    if isinstance(promised, list):
        return [within(*pair) for pair in zip(promised, found, strict=True)]
    return found


def assert_the_promised_boards(release, store):
    with doomclock.Table(store) as table:
        for seq, promised in enumerate(map(json.loads, lines(release / "boards.jsonl")), 1):
            found = {"gm": table.board(at=seq), "public": table.board(at=seq, public=True)}
            assert within(promised, found) == promised
        assert table.do("tick Dawn").seq == len(lines(release / "log.jsonl"))


@every_release
def test_the_log_is_the_one_that_was_promised_and_every_record_is_decided_again(release):
    assert digest(lines(release / "log.jsonl")[-1]) == HEADS[release.name]
    found = audit(lines(release / "log.jsonl"), HEADS[release.name])
    assert (found.faults, found.undecided) == ([], [])


def test_each_countdown_of_the_first_release_has_an_origin_of_its_own(table_after):
    table = table_after()
    table.run(table.store.append("main", 0, lines(FIXTURES / "v1" / "log.jsonl")))
    boards = [each.after.countdowns.values() for each in table.story()]
    assert max(map(len, boards)) > 3
    assert all(len({each.origin for each in board}) == len(board) for board in boards)


def test_every_type_of_event_is_in_a_fixture():
    """A new type goes in a new folder's log.jsonl, beside v1."""
    records = [json.loads(line) for log in FIXTURES.glob("*/log.jsonl") for line in lines(log)]
    assert {event["type"] for record in records for event in record["events"]} == {event.tag() for event in EVENTS}


@every_release
def test_a_released_log_opens_to_the_same_boards(release, store_path):
    cli("import", release / "log.jsonl", "--store", store_path)
    assert_the_promised_boards(release, store_path)


@every_release
def test_a_released_store_opens_to_the_same_boards(release, store_path):
    shutil.copyfile(release / f"{release.name}.sqlite", store_path)
    assert cli("export", "--store", store_path, encoding=None).stdout == (release / "log.jsonl").read_bytes()
    assert_the_promised_boards(release, store_path)


def test_a_released_store_keeps_its_seats_and_settings(store_path):
    shutil.copyfile(FIXTURES / "v2" / "v2.sqlite", store_path)
    assert cli("seat", "--store", store_path).stdout == "Ash\nChat (button, one press in 30 s)\n  gain doom 1\n"
    assert json.loads(cli("settings", "--json", "--store", store_path).stdout)["grace"] == 5


@pytest.mark.parametrize(
    ("newer", "name"),
    [({"v": 2}, "format version 2"), ({"events": [{"type": "moon_rose"}]}, "unknown type 'moon_rose'")],
)
def test_a_record_from_a_newer_version_is_refused_by_name(newer, name, tmp_path, store_path):
    log = forged(played(["note a", "note b", "note c"]), lambda records: records[2].update(newer))
    for subcommand in ("audit", "import", "replay", "export"):
        done = cli(subcommand, saved(tmp_path / "newer.jsonl", log), "--store", store_path)
        assert done.returncode == 1
        assert re.search(f"Line 3: Record 2 has .*{name}.*upgrade", done.stdout + done.stderr)


def test_a_field_that_a_later_version_adds_is_carried_along():
    assert audit(forged(played(["note a", "note b"]), lambda records: records[1].update(mood="grim"))).faults == []


def test_the_manuals_dice_are_the_services():
    manual = MANUAL.read_text(encoding="utf-8")
    recipe = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], recipe)
    vectors = re.findall(r"^\| (\d+) \| (\d+) \| (\d+) \| (\d+) \| `\w+…` \| ([\d ]+) \|$", manual, re.MULTILINE)
    assert len(vectors) == 5
    secret = bytes(range(32)).hex()
    for *asked, faces in vectors:
        asked = [int(number) for number in asked]
        assert recipe["roll"](secret, *asked) == list(Dice(secret, 0).roll(*asked)) == list(map(int, faces.split()))
