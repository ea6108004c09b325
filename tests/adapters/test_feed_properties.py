"""What must hold of the public feeds in any game, tried on seeded random ones."""

from contextlib import closing

import pytest

from doomclock.domain.secrecy.audience import SECRECY
from doomclock.projections.boards import public
from doomclock.projections.story.withdrawals import visibilities
from tests.support.on_air import TableOnAir
from tests.support.random_games import NAMES, OPENING, STRAIGHT, RandomPlayer
from tests.support.table import Consumer, plain

GRACE = 4
PLACES = ("version", "keep", "n", "restated")
STAND_INS = {"appeared", "status_changed"}  # A veil changes which of these a countdown's story has.


def without(value, *fields):
    if isinstance(value, dict):
        return {key: without(each, *fields) for key, each in value.items() if key not in fields}
    return [without(each, *fields) for each in value] if isinstance(value, list) else value


def sent(table, since, after):
    """Every byte that the audience could get, but for the versions, which count the slips too."""
    airings = [[each.board, each.events, each.values(), each.renamed, each.cues] for each in table.airings[since:]]
    events = table.page(after)["events"]
    return without(plain([airings, table.on_air(), [each for each in events if "keep" not in each]]), *PLACES)


@pytest.mark.parametrize(("seed", "striking"), [(0, False), (1, False), (2, True), (3, True)])
def test_no_byte_of_what_is_taken_back_in_time_reaches_a_feed(seed, striking):
    """The twin plays a secret note for each slip, so that its records and its dice keep in step."""
    with closing(TableOnAir(GRACE, seed=seed)) as table, closing(TableOnAir(GRACE, seed=seed)) as twin:
        player = RandomPlayer(table, seed, redo=0, **({"undo": 0, "rewind": 0} if striking else {}))
        slipper = RandomPlayer(table, -seed, **STRAIGHT, show=0, piece=0, night=0 if striking else 2)
        chance, slipped, slips = player.chance, set(), 0

        def both(*steps):
            since = len(table.airings)
            table.play(*steps), twin.play(*steps)
            assert sent(table, since, 0) == sent(twin, since, 0)

        both(*OPENING)
        for _ in range(45):
            command = player.next_command()
            if command.get("seq") not in slipped and table.answer(command)["ok"]:
                twin.do(command)
            if chance.random() < 0.35:
                before = table.seq
                for slip in (slipper.next_command() for _ in range(chance.randint(1, 3))):
                    if table.answer(slip)["ok"]:
                        twin.do("note nothing")
                        slips += 1
                strikes = [f"strike {seq}" for seq in range(table.seq, before, -1)]
                both(chance.randrange(GRACE), *(strikes if striking else [f"rewind {before} reveal"]))
                slipped |= set(range(before + 1, table.seq + striking))
            both(chance.choice((1, 1, 2, 5)))
        assert slips > 8


def is_subsequence(some, of):
    remaining = iter(of)
    return all(each in remaining for each in some)


def comparable(events):
    return [without(event, *PLACES) for event in events if event["type"] not in STAND_INS]


@pytest.mark.parametrize("grace", [0, GRACE])
@pytest.mark.parametrize(("seed", "hides"), [(0, True), (1, True), (2, True), (3, False)])
def test_a_consumer_holds_what_a_new_one_holds_but_for_what_it_heard_before_a_hide(seed, hides, grace):
    with closing(TableOnAir(grace, seed=seed)) as table:
        table.do(*OPENING, *(f"clock {name} 8" for name in NAMES[:3]))
        player = RandomPlayer(table, seed, redo=4, rewind=2, **({"show": 14} if hides else {"show": 0, "piece": 0}))
        consumers, versions, regrets = [Consumer() for _ in range(3)], [0], False
        for step in range(1, 71):
            command = {"do": "undo"} if regrets else player.next_command()
            regrets = table.answer(command)["ok"] and command["do"] in ("hide", "veil") and player.chance.random() < 0.6
            table.wait(player.chance.choice((0, 1, 3)))
            on_air = table.run(table.service.queries.on_air("main"))
            versions.append(on_air.version)
            shown = visibilities(on_air.state)
            for origin, visibility in visibilities(table.state()).items():
                assert SECRECY[shown.get(origin, "hidden")] >= SECRECY[visibility]
            for eagerness, consumer in zip((1, 0.4, 0.1), consumers, strict=True):
                if player.chance.random() < eagerness:
                    consumer.catch_up(table)
            if step % 5:
                continue
            table.wait(grace)
            if table.on_air() != table.board(public=True):  # A timer has ended meanwhile.
                continue
            new = comparable(Consumer().catch_up(table))
            as_aired = comparable(plain([event for each in table.story() for event in public.events(each)]))
            hid = any(b"visibility_changed" in line for line in table.lines())
            for held in (comparable(consumer.catch_up(table)) for consumer in consumers):
                assert is_subsequence(new, held) and is_subsequence(held, as_aired) if hid else held == new
            live = [airing for airing in table.airings if not airing.cues_only][-1]
            assert without(plain(live.board), "version") == without(table.on_air(), "version")
        assert versions == sorted(versions)
        assert (aired := [airing.version for airing in table.airings]) == sorted(aired)
