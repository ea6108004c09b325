"""What holds for any game, made of any mechanics' examples, with any undoing and mending. A failing game shrinks."""

import json
from collections import defaultdict
from operator import eq

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from doomclock import Refused
from doomclock.adapters.application import catching_up
from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.aggregate.table import fold
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import Rename, Start
from doomclock.domain.kernel.dice import AT_THE_START, Dice
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import play
from doomclock.domain.log.record import written
from doomclock.domain.shared.night import EndSession, StartSession
from doomclock.projections.boards import gm, public
from tests.conformance.examples import KINDS, WITH_EVENTS, games_of, opening_of
from tests.support.games import EVENING, HandClock
from tests.support.table import Consumer, PlayedTable, plain

place = st.integers(0, 200)
PLACES = ("seq", "version", "n", "restated", "restates")


def words_of(mechanics):
    """The lines of their examples, and the shared verbs on each countdown that those start."""
    lines = [line.text for mechanic in mechanics for game in games_of(mechanic) for line in game]
    starts = [line for line in lines if isinstance(parse(line).command, Start)]
    names = dict.fromkeys(parse(line).command.name for line in starts)
    shared = [f'{verb} "{name}"' for name in names for verb in ("clear", "roll", "tick")]
    showings = [f'{verb} "{name}"' for name in names for verb in ("reveal", "veil", "hide")]
    secret = [f"{line} visibility={visibility}" for line in starts for visibility in ("veiled", "hidden")]
    linked = [
        line for name in list(names)[:2] for line in (f'when "{name}" ends Ambush', f'prepare Ambush roll "{name}"')
    ]
    return list(dict.fromkeys([*lines, *shared, *secret, *linked, "advance", 'note "Act two" public'])), showings


class SameDice(Dice, frozen=True):
    """Gives a fresh table the dice that the mended story holds, which are in `kept` in order."""

    def throw(self, countdown, handful, typed=None):
        return super().throw(countdown, handful, typed) if typed is not None else self.kept["throws"].pop(0)

    def at_the_start(self, handful):
        return self.kept["throws"].pop(0).faces


def throws_in(transition):
    """The service's rolls, each with the origin that says whose dice they are."""
    table = transition.before
    for event in transition.record.events:
        table = fold(table, [event])
        if (rolled := event.shown_roll()) and not rolled.physical:
            yield table.countdowns[event.name].origin, rolled.raw


def rolls_of(table):
    rolls = defaultdict(list)
    for transition in table.story():
        for origin, throw in throws_in(transition):
            rolls[transition.record.seq, origin, throw.nth == AT_THE_START].append(throw)
    return rolls


class Game(RuleBasedStateMachine):
    """The model is only a list of lines. `stories` has the list as it stood after each record."""

    mechanics = ()

    def __init__(self):
        super().__init__()
        self.table, self.stories = PlayedTable(clock=HandClock()), [()]
        self.consumers = [Consumer(public=True), Consumer(public=False)]

    @initialize(data=st.data(), hides=st.booleans())
    def open_with_some_examples(self, data, hides):
        self.words, showings = words_of(self.mechanics)
        self.hides, self.words = hides, self.words + showings * hides
        games = [game for mechanic in self.mechanics for game in games_of(mechanic)]
        for game in data.draw(st.lists(st.sampled_from(games), min_size=1, max_size=4)):
            for line in game[: data.draw(st.integers(1, len(game)))]:
                self.play(line.text)

    def legal(self, first):
        """The first line from that place on that the table would take."""
        state = self.table.run(self.table.history.state(self.table.seq))
        for line in self.words[first % len(self.words) :] + self.words:
            try:
                play(state, parse(line).command, Context(Dice("ab", 0), EVENING), GM)
            except Refused:
                continue
            return line
        return "note nothing is legal"

    def play(self, line):
        if (reply := self.table.answer(line))["ok"]:
            self.stories.append((*self.stories[-1], (reply["seq"], line)))

    @rule(which=place)
    def play_a_line(self, which):
        self.play(self.legal(which))

    @rule(line=st.sampled_from(["undo", "undo", "redo", "rewind"]), which=place)
    def travel(self, line, which):
        before = self.table.seq
        if self.table.answer(f"rewind {max(before - which % 12, 0)}" if line == "rewind" else line)["ok"]:
            self.stories.append(self.stories[self.table.history.log.latest.record.base])

    @precondition(lambda self: self.stories[-1])
    @rule(which=place, to=st.none() | place, drop=st.booleans())
    def amend(self, which, to, drop):
        story = self.stories[-1]
        seq, was = story[which % len(story)]
        old = parse(was).command
        if isinstance(old, Rename | StartSession | EndSession):
            return
        fitting = [line for line in self.words if not isinstance(parse(line).command, Start | Rename)]
        if isinstance(old, Start):
            fitting = [line for line in self.words if getattr(parse(line).command, "name", None) == old.name]
            fitting = [line for line in fitting if not isinstance(parse(line).command, Rename)]
        now = None if to is None else fitting[to % len(fitting)]
        rolled = rolls_of(self.table)
        reply = self.table.answer(f"{'amend' if now else 'strike'} {seq} {'drop ' * drop}{now or ''}")
        if not reply["ok"]:
            return
        if now and isinstance(parse(now).command, Start) and "visibility" not in now:
            now += f" visibility={old.visibility}"
        if now and not parse(now).by and parse(was).by:
            now += f" by={parse(was).by}"
        gone = {each["seq"] for each in reply["events"][0]["dropped"]}
        assert drop or not gone
        mended = ((n, now if n == seq else line) for n, line in story if n not in gone)
        records = {transition.record.seq: transition.record for transition in self.table.story()}
        self.stories.append(tuple((n, self.followed(records[n], line)) for n, line in mended if line))
        for whose, throws in rolls_of(self.table).items():
            for new, old in zip(throws, rolled[whose], strict=False):
                assert new.nth == old.nth
                assert new.sides != old.sides or all(map(eq, new.faces, old.faces))

    def followed(self, record, line):
        """Only a countdown's name may change, where a command has followed it. A list of lines cannot know that."""
        request = parse(line)
        typed, now = written(request.command), written(record.command)
        if typed == now:
            return line
        assert {**typed.get("command", typed), "name": None} == {**now.get("command", now), "name": None}
        return json.dumps({**now, "by": request.by} if request.by else now)

    @rule(who=st.integers(0, 1))
    def read_a_page(self, who):
        self.consumers[who].read_a_page(self.table)

    @invariant()
    def the_board_is_that_of_a_fresh_table_that_played_the_mended_story(self):
        story, fresh = self.table.story(), TableState()
        assert [transition.record.seq for transition in story] == [seq for seq, _ in self.stories[-1]]
        for transition, (_, line) in zip(story, self.stories[-1], strict=True):
            dice, request = (
                Context(SameDice(None, 0, {"throws": [each for _, each in throws_in(transition)]}), EVENING),
                parse(line),
            )
            fresh = fold(fresh, play(fresh, request.command, dice, GM, request.by))
        assert self.table.board() == plain(gm.board("main", self.table.seq, fresh))

    @invariant()
    def the_audience_is_told_of_every_change_and_of_nothing_else(self):
        if seq := self.table.seq:
            before, now = (self.table.board(at=at, public=True) for at in (seq - 1, seq))
            assert now["version"] - before["version"] == bool(self.table.aired())
            assert self.table.aired() or now == before

    def teardown(self):
        try:
            assert self.table.audit().faults == []
            assert self.table.board(cold=True) == self.table.board()
            for key in self.table.run(self.table.store.keys("snapshot.")):
                self.table.run(self.table.store.delete(key))
            assert self.table.board(cold=True) == self.table.board()
            for consumer, audience in zip(self.consumers, (public, gm), strict=True):
                if not (consumer.public and getattr(self, "hides", False)):
                    in_force = [
                        event for transition in self.table.story() for event in plain(audience.events(transition))
                    ]
                    assert placeless(consumer.catch_up(self.table)) == placeless(in_force)
        finally:
            self.table.close()


def placeless(events):
    """Without the cues, which are never restated."""
    return [{k: v for k, v in event.items() if k not in PLACES} for event in events if event["type"] != "cued"]


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    monkeypatch.setattr(catching_up, "PAGE_BYTES", 1_500)


@pytest.mark.parametrize("mechanic", WITH_EVENTS, ids=lambda mechanic: mechanic.name)
def test_any_game_of_one_mechanic(mechanic):
    run(type("Game", (Game,), {"mechanics": [mechanic]}), settings=settings(max_examples=6, stateful_step_count=25))


def test_any_game_of_every_mechanic_at_once():
    run(type("Game", (Game,), {"mechanics": WITH_EVENTS}), settings=settings(max_examples=20, stateful_step_count=40))


SECRET_LINES = [
    *("note the duke lies", "prepare Plot clock Knife 4", "discard Plot", "cue Lights"),
    *("fudge Secret 3 every=moon hidden", "countdown Secret 4 hidden", "clock Secret 2 hidden", "advance moon"),
    *("tick Secret", "roll Secret", "stage Secret 1 Hush", "pause Secret", "hide Secret", "clear Secret"),
    *(
        "clock Secret 9 group=Traitors memo=Knife hidden",
        "edit Secret group=Tonight colour=red",
        'edit Secret before=""',
    ),
    *('tick Secret "The duke lies"', "edit Secret memo=Poison", "resize Secret 7"),
]


class Twins(RuleBasedStateMachine):
    """Two tables play one open game, and the second has secret play, undone and mended too, all through it."""

    def __init__(self):
        super().__init__()
        self.open, self.twin = PlayedTable(clock=HandClock()), PlayedTable(clock=HandClock())
        self.words = [line for lines in words_of(WITH_EVENTS) for line in lines]
        self.twins_seq, self.secrets = {0: 0}, set()

    @initialize(kinds=st.lists(st.sampled_from(KINDS), max_size=4))
    def start_some(self, kinds):
        for line in (line for kind in kinds for line in opening_of(kind, games_of(kind)[0])[0]):
            self.both(line.text)

    def both(self, line, in_twin=None):
        if accepted := self.open.answer(line)["ok"]:
            self.twins_seq[self.open.seq] = self.twin.do(in_twin or line)["seq"]
            assert self.twin.aired() == self.open.aired()
        return accepted

    def in_secret(self, line):
        if (reply := self.twin.answer(line))["ok"]:
            self.secrets.add(reply["seq"])
            assert self.twin.aired() == []

    @rule(which=st.integers(0, 999))
    def play_in_the_open(self, which):
        any(self.both(line) for line in self.words[which % len(self.words) :][:12])

    @rule(lines=st.lists(st.sampled_from(SECRET_LINES), min_size=1, max_size=4))
    def play_in_secret(self, lines):
        for line in lines:
            self.in_secret(line)

    @rule(which=place)
    def write_a_memo(self, which):
        if names := list(self.open.state().countdowns):
            self.in_secret({"do": "edit", "name": names[which % len(names)], "memo": "The duke lies"})

    @precondition(lambda self: self.secrets)
    @rule(which=place, to=st.sampled_from(SECRET_LINES))
    def amend_in_secret(self, which, to):
        self.in_secret(f"amend {sorted(self.secrets)[which % len(self.secrets)]} drop {to}")

    @precondition(lambda self: self.open.seq)
    @rule(redo=st.booleans())
    def undo(self, redo):
        while self.twin.history.log.latest.record.tip in self.secrets:
            self.in_secret("undo")
        if self.both("undo") and redo:
            self.both("redo")

    @rule(which=place)
    def rewind(self, which):
        seq = max(self.open.seq - which % 8, 0)
        self.both(f"rewind {seq}", f"rewind {self.twins_seq[seq]}")

    @precondition(lambda self: self.open.seq)
    @rule(which=place, to=st.none() | st.integers(0, 999))
    def amend_in_the_open(self, which, to):
        seq = 1 + which % self.open.seq
        verb, now = ("strike", "") if to is None else ("amend", self.words[to % len(self.words)])
        self.both(f"{verb} {seq} drop {now}", f"{verb} {self.twins_seq[seq]} drop {now}")

    @rule(after=st.integers(0, 12))
    def catch_up(self, after):
        assert self.twin.page(after) == self.open.page(after)

    @invariant()
    def the_public_boards_are_the_same(self):
        assert self.twin.board(public=True) == self.open.board(public=True)

    def teardown(self):
        self.open.close()
        self.twin.close()


def test_secret_play_changes_no_public_byte(monkeypatch):
    # A countdown's dice depend on the record that it started on, and secret records move that.
    roll = Dice.roll
    monkeypatch.setattr(Dice, "roll", lambda _, __, *which: roll(Dice("ab", 0), 0, *which))
    run(Twins, settings=settings(max_examples=30, stateful_step_count=40))
