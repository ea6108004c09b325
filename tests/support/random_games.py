"""Seeded random games for property tests: every mechanic, with secrets, undos, rewinds, amendments and set pieces.

Every kind of countdown takes its name from the same few, so names are reused and renamed into each other.
"""

import json
import random
from collections import defaultdict
from functools import cache

from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.kernel.countdown import AboutCountdown, Rename, Start
from doomclock.domain.log.record import written
from tests.conformance.examples import KINDS, WITH_EVENTS, games_of
from tests.support.games import HandClock
from tests.support.table import PlayedTable

NAMES = ("Alarm", "Bridge", "Plot", "Venom", "Ward")
PIECES = ("Ambush", "Storm")
OPENING = ("cohort Ash Brin", "scenario start", "event start", "fear start 3")
WEIGHTS = {"start": 14, "move": 22, "table": 10, "detail": 5, "clear": 4, "rename": 4, "show": 10, "piece": 9}
WEIGHTS |= {"night": 2, "undo": 6, "redo": 2, "rewind": 4, "amend": 10}
STRAIGHT = {"undo": 0, "redo": 0, "rewind": 0, "amend": 0}


@cache
def _vocabulary():
    """From the mechanics' own examples: the starts, each kind's moves, and the commands that name no countdown."""
    starts, moves, others = [], defaultdict(list), []
    for mechanic in WITH_EVENTS:
        for line in (line for game in games_of(mechanic) for line in game):
            command = parse(line.text).command
            if isinstance(command, Start):
                starts.append(written(command))
            elif isinstance(command, AboutCountdown) and mechanic in KINDS and not isinstance(command, Rename):
                moves[mechanic.name].append(written(command))
            elif not isinstance(command, AboutCountdown) and mechanic.name not in ("set_pieces", "night"):
                others.append(written(command))
    starts += [written(parse(line).command) for line in ("timer T 2m", "timer T 1m loop", "pool F 9", "clock C 2")]
    return starts, moves, [*others, *[{"do": "advance"}] * 6]


class RandomPlayer:
    """Makes up commands for a `PlayedTable`, looking at its board. `weights` replace some of `WEIGHTS`."""

    def __init__(self, table, seed, **weights):
        self.table, self.chance, self.weights = table, random.Random(seed), WEIGHTS | weights

    def next_command(self):
        """As JSON values. About two in three are accepted."""
        (sort,) = self.chance.choices(list(self.weights), list(self.weights.values()))
        return getattr(self, f"_{sort}")()

    def next_line(self):
        return json.dumps(self.next_command())

    def step(self):
        """Let some seconds pass, if the table has a `HandClock`, and play one command. Gives it with its reply."""
        if self.table.clock:
            self.table.wait(self.chance.choice((1, 3, 20, 45)))
        command = self.next_command()
        return command, self.table.answer(command)

    def _name(self):
        on_the_board = list(self.table.state().countdowns)
        return self.chance.choice(on_the_board if on_the_board and self.chance.random() < 0.9 else NAMES)

    def _start(self):
        start = {**self.chance.choice(_vocabulary()[0]), "name": self.chance.choice(NAMES)}
        return {**start, "visibility": self.chance.choice(("public", "public", "veiled", "hidden"))}

    def _move(self):
        countdown = self.table.state().look_for(name := self._name())
        own = _vocabulary()[1][countdown.kind()] if countdown else []
        moves = [move for move in own if move["do"] != "halt" or self.chance.random() < 0.3]
        shared = [{"do": "tick"}, {"do": "tick", "reason": f"reason {self.table.seq + 1}"}, {"do": "roll"}]
        return {**self.chance.choice(moves + shared), "name": name}

    def _table(self):
        return self.chance.choice(_vocabulary()[2])

    def _detail(self):
        text = self.table.seq + 1
        details = {"group": f"group {text % 3}", "memo": f"memo {text}", "colour": "red", "before": self._name()}
        key, value = self.chance.choice([*details.items(), ("pinned", False)])
        return {"do": "edit", "name": self._name(), key: value}

    def _clear(self):
        return {"do": "clear", "name": self._name()}

    def _rename(self):
        return {"do": "rename", "name": self._name(), "new": self.chance.choice(NAMES)}

    def _show(self):
        return {"do": self.chance.choice(("hide", "hide", "veil", "reveal")), "name": self._name()}

    def _piece(self):
        piece, sort = self.chance.choice(PIECES), self.chance.random()
        if sort < 0.4:
            inner = self.chance.choice((self._start, self._start, self._move, self._show, self._rename, self._clear))
            return {"do": "prepare", "piece": piece, "command": inner()}
        if sort < 0.65:
            return {"do": "when", "name": self._name(), "what": "ends", "piece": piece}
        return {"do": "begin" if sort < 0.9 else "discard", "piece": piece}

    def _night(self):
        note = {"do": "note", "text": f"note {self.table.seq + 1}", "public": self.chance.random() < 0.5}
        return self.chance.choice(({"do": "session_start"}, {"do": "session_end"}, note, note))

    def _undo(self):
        return {"do": "undo", "steps": 3} if self.chance.random() < 0.15 else {"do": "undo"}

    def _redo(self):
        return {"do": "redo"}

    def _rewind(self):
        seq = max(self.table.seq - self.chance.randrange(1, 15), len(OPENING))
        return {"do": "rewind", "seq": seq, "reveal": self.chance.random() < 0.25}

    def _amend(self):
        story = self.table.story()[len(OPENING) :][-15:]
        if not story:
            return self._start()
        record, drop = self.chance.choice(story).record, self.chance.random() < 0.75
        if self.chance.random() < 0.35:
            return {"do": "strike", "seq": record.seq, "drop": drop}
        if "visibility" in (was := written(record.command)) or "visibility" in was.get("command", ()):
            to = self._start()
            to["name"] = self.chance.choice((was.get("command", was)["name"], to["name"]))
            if self.chance.random() < 0.6:
                del to["visibility"]
            to = {**was, "command": to} if "command" in was else to
        else:
            to = self.chance.choice((self._move, self._move, self._clear, self._rename, self._show, self._table))()
        return {"do": "amend", "seq": record.seq, "drop": drop, "to": to}


def new_game(seed, **weights):
    """A player at a new table with a `HandClock`. Close `player.table` afterwards."""
    return RandomPlayer(PlayedTable(*OPENING, seed=seed, clock=HandClock()), seed, **weights)


def random_game(seed, length, **weights):
    """The `PlayedTable` after so many tries. Close it afterwards."""
    player = new_game(seed, **weights)
    for _ in range(length):
        player.step()
    return player.table
