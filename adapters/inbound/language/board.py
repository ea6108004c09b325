"""What a line is read against: the table as its sender may see it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from doomclock.adapters.inbound.language.slots import Slot
from doomclock.adapters.inbound.language.words import Word
from doomclock.domain.aggregate.rulebook import mechanic_of
from doomclock.domain.aggregate.table import decide, fold
from doomclock.domain.kernel.context import PREVIEW, Context
from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.kernel.dice import NO_DICE, WouldRoll
from doomclock.domain.kernel.messages import Command, Request
from doomclock.domain.kernel.names import countdowns
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import visible_name_key
from doomclock.domain.log.play import play
from doomclock.domain.secrecy import roles
from doomclock.domain.shared.corrections import Amendment, Travel
from doomclock.projections.mechanics import KIND_VIEWS, PART_VIEWS

_EMPTY = TableState()
_ZEROS = {("0", 10), ("00", 100), ("000", 100)}  # How the highest face is printed on these dice.


class Match(NamedTuple):
    """A value, and the words that spell it."""

    value: Any
    words: list[Word]


def matches(words: list[Word], names: Iterable[str], plural: bool = False) -> list[Match]:
    """The names that the first words spell, in any case, the longest first. `Guard` does not match in `Guard #3`."""
    spellings, longest = _spellings(tuple(names), plural)
    ahead = words[: longest + 1] if spellings and words and not words[0].quoted else []
    found, spelt = [], ""
    for count, word in enumerate(ahead, 1):
        spelt = f"{spelt} {visible_name_key(word.typed)}" if spelt else visible_name_key(word.text)
        numbered = count < len(ahead) and ahead[count].typed.startswith("#")
        if (name := spellings.get(spelt) or spellings.get(spelt.rstrip(",;:.!"))) and not numbered:
            found.append(Match(name, ahead[:count]))
    return found[::-1]


@lru_cache(maxsize=64)
def _spellings(names: tuple[str, ...], plural: bool) -> tuple[dict[str, str], int]:
    """Each name by the ways to type it, which include `guard 2` for `Guard #2`, and the most words in one."""
    exact = {visible_name_key(name) + ending: name for ending in (("s", "") if plural else ("",)) for name in names}
    spellings = {spelling.replace(" #", " "): name for spelling, name in exact.items()} | exact
    return spellings, max((len(spelling.split()) for spelling in spellings), default=0)


class NeedsTable(Exception):
    """The line depends on more of the table than a board of `only_names` knows."""


class Board(NamedTuple):
    """Without a `table`, whatever can be read is taken to play, and the countdowns are `only_names` or none."""

    table: TableState | None = None
    sender: Principal = GM
    only_names: tuple[str, ...] | None = None

    @property
    def seen(self) -> TableState:
        if self.only_names is not None:
            raise NeedsTable
        return self.table or _EMPTY

    def allow(self, command: type[Command]) -> None:
        """Asked before any field is read, because the names that a GM's command takes can be secret."""
        if not roles.may(self.sender.role, command):
            raise roles.forbidden(self.sender.role)

    def countdown_names(self) -> list[str]:
        return list(self.seen.names() if self.only_names is None else self.only_names)

    def names(self, slot: Slot, given: Mapping[str, Any]) -> list[str]:
        """A player is matched only to countdowns, because some of a tracker's moves are the GM's secret."""
        if slot.among is countdowns:
            return self.countdown_names()
        if slot.name in ("by", "owner"):
            return self.people()
        if not slot.among or self.sender.role == "player":
            return []
        return [*filter(None, [slot.default]), *slot.among(self.seen, given)]

    def people(self) -> list[str]:
        return [*filter(None, (countdown.owner for countdown in self.seen.countdowns.values())), *self.players()]

    def players(self) -> list[str]:
        return [name for view in PART_VIEWS for name in view.players(self.seen)]

    def begins_with_countdown(self, words: list[Word]) -> bool:
        if words and words[0].quoted:
            return self.seen.look_for(words[0].text) is not None
        return bool(matches(words, self.seen.countdowns))

    def hidden_in(self, text: str) -> str | None:
        """A hidden countdown that a text names. Chinese and Japanese put no spaces around a name."""
        for name in (name for name, countdown in self.seen.countdowns.items() if countdown.visibility == "hidden"):
            anywhere = re.escape(visible_name_key(name))
            pattern = anywhere if east_asian_width(name[0]) == "W" else rf"(?<!\w){anywhere}(?!\w)"
            if re.search(pattern, visible_name_key(text)):
                return name
        return None

    def require(self, slot: Slot, name: str) -> None:
        """Raises `unknown_name` if the slot is for a countdown, and there is none of this name."""
        if self.table and slot.among is countdowns:
            self.table.find(name[:120])

    def dice(self, slot: Slot, word: str, given: Mapping[str, Any]) -> list[int | None]:
        """What a word means for the countdown's own dice. None leaves it to the service to roll them."""
        countdown = self.seen.look_for(given["name"]) if slot.name == "dice" and "name" in given and slot.many else None
        if not (countdown and (handful := mechanic_of(countdown).handful(countdown))):
            return []
        if slot.faces and ("1" + word if word[0] in "dw" else word).replace("w", "d") == "{}d{}".format(*handful):
            return [None]
        return [handful.sides] if (word, handful.sides) in _ZEROS else []

    def counts_down(self, name: str, steps: int, die: Any) -> bool:
        """Whether the numbers that the countdown shows would move against the sign of this tick, or of its opposite."""
        for way in (steps, -steps):
            with suppress(Refused, WouldRoll):
                after = fold(self.seen, decide(self.seen, Tick(name, way, die), PREVIEW))
                if (_shown(after.find(name)) - _shown(self.seen.find(name))) * way < 0:
                    return True
        return False

    def plays(self, request: Request) -> bool:
        """Whether the rules would accept it. A command about the log cannot be tried on the board alone."""
        try:
            if self.table and not isinstance(request.command, Travel | Amendment):
                play(self.table, request.command, Context(NO_DICE, datetime.now(UTC)), self.sender)
        except WouldRoll:
            return True
        except Refused:
            return False
        return True


def _shown(countdown: Countdown) -> int:
    return sum(meter.value for meter in KIND_VIEWS[countdown.kind()].meters(countdown))
