"""Tests of the rules, in the game's words: given these commands, when this one, then these events or that refusal."""

from datetime import timedelta
from functools import reduce

import pytest

from doomclock import Refused
from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.aggregate.table import decide, evolve, next_due
from doomclock.domain.kernel.context import EPOCH, Context
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.kernel.fields import same_outcome
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import TableState
from doomclock.projections.boards import gm

SECRET = "ab" * 32


class Given:
    def __init__(self, table, base, now=EPOCH):
        self.table, self.base, self.now = table, base, now

    def decide(self, line):
        command = line if isinstance(line, Command) else parse(line).command
        return decide(self.table, command, Context(Dice(SECRET, self.base), self.now))

    def later(self, seconds):
        """The same table, so much later, with nothing recorded meanwhile."""
        return Given(self.table, self.base, self.now + timedelta(seconds=seconds))

    def due_in(self):
        """The seconds until something next falls due, or None."""
        due = next_due(self.table, self.now)
        return due and (due[0] - self.now).total_seconds()

    def after(self, *lines):
        played = self
        for line in lines:
            played = Given(reduce(evolve, played.decide(line), played.table), played.base + 1, self.now)
        return played

    def when(self, line):
        return When(self, line)

    def shows(self, name=None, /, **expected):
        """Check fields of a countdown or a part on the GM's board, or with no name, of the board itself."""
        board = gm.board("main", self.base, self.table)
        shown = {None: board, **board, **{countdown["name"]: countdown for countdown in board["countdowns"]}}[name]
        assert {field: shown[field] for field in expected} == expected
        return self


class When:
    def __init__(self, before, line):
        self.before, self.line = before, line

    def then(self, *events):
        decided = self.before.decide(self.line)
        assert decided == events or (len(decided) == len(events) and all(map(same_outcome, events, decided)))

    def shows(self, name=None, /, **expected):
        return self.before.after(self.line).shows(name, **expected)

    def is_refused(self, code, saying=""):
        with pytest.raises(Refused) as refusal:
            self.before.decide(self.line)
        assert refusal.value.code == code
        assert saying in refusal.value.message


def given(*lines):
    return Given(TableState(), 0).after(*lines)
