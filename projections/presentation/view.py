"""A mechanic's view: its sentences, meters and buttons. The projections read views, and so name no mechanic.

Each field has a plain default. For the audience, a view is given events and states that hold only their public fields,
so it cannot give a secret away.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct, field, structs, to_builtins

from doomclock.domain.kernel.countdown import Roll
from doomclock.domain.kernel.fields import marked
from doomclock.domain.kernel.mechanic import CountdownMechanic, TableMechanic
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.state import Countdown, TablePart, TableState
from doomclock.projections.presentation import plain
from doomclock.projections.presentation.chance import Chance, every_fall
from doomclock.projections.presentation.elements import Button, Flow, Listing, Mark, Meter, Override, Prompt

C = TypeVar("C", bound=Countdown)
B = TypeVar("B")

Shown = Mapping[str, Any]
"""A countdown as a board shows it."""


class Reshaped(Struct, frozen=True):
    """A field that the boards give in another `shape` than the state's, which has to be hashable."""

    shape: Any
    show: Callable[[Any], object]


def _nothing(*_: object) -> tuple[()]:
    return ()


class Voice(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    """How a set of events is presented.

    `tell` is its sentence, given who it is by. An `aside` follows that for the GM alone, given the table just before.
    `mark` makes it stand out in a recap, `tallies` count toward a night's totals, and `overrides` go to the audit.
    """

    tell: Callable[[Any, str | None], str] = plain.tell
    aside: Callable[[Any, TableState], str] = lambda event, table: ""
    mark: Callable[[Any], Mark | None] = plain.mark
    tallies: Callable[[Any], Iterable[tuple[str, int]]] = _nothing
    overrides: Callable[[Any], Iterable[Override]] = _nothing
    flows: Callable[[Any], Iterable[Flow]] = _nothing


class View(Voice, frozen=True, kw_only=True):
    """`prompts` are panels for a player's seat, shown while it is `in_use`. `colours` are its meters' in a terminal."""

    mechanic: CountdownMechanic[Any] | TableMechanic
    prompts: Callable[[str], Iterable[Prompt]] = _nothing
    in_use: Callable[[TableState], bool] = lambda table: True
    colours: Mapping[str, str] = field(default_factory=dict)


class KindView(View, Generic[C], frozen=True, kw_only=True):
    """Each move that needs only a name gets a button without being among the `buttons`.

    A kind that rolls has odds from its `handful`. `chance` is for one that needs a shorter way, or whose dice are the
    players' own. One with `spoilers` has words and endings that no seat's button may foretell.
    """

    mechanic: CountdownMechanic[C]
    meters: Callable[[C], tuple[Meter, ...]] = plain.meters
    describe: Callable[[C], str] = plain.describe
    buttons: Callable[[C], Iterable[Button]] | None = None
    seat_buttons: Callable[[C], Iterable[Button]] = _nothing
    chance: Chance | None = None
    reshaped: Mapping[str, Reshaped] = field(default_factory=dict)
    spoilers: bool = False

    @cached_property
    def odds(self) -> Chance | None:
        rolls, handful = Roll in self.mechanic.lifecycle.commands, self.mechanic.handful
        return self.chance or (Chance(every_fall(handful), applies=lambda it: bool(handful(it))) if rolls else None)


class PartView(View, Generic[B], frozen=True, kw_only=True):
    """Stands on the boards under `key`, as `show` gives it. `meters` and `describe` give nothing while it is unused.

    `on_table` adds for the GM what takes the rest of the table to know.
    `place` orders the parts. `players` are the characters that it knows of, and `filled` what its forms open with.
    Each of its `odds` is a named question about the players' next roll of so many dice.
    """

    mechanic: TableMechanic
    key: str
    title: str
    shape: Any
    show: Callable[[Any], B]
    on_table: Callable[[B, TableState], B] = lambda shown, table: shown
    place: int = 100
    describe: Callable[[B], tuple[str, ...]] = _nothing
    meters: Callable[[B], tuple[Meter, ...]] = _nothing
    lists: Callable[[B], Iterable[Listing]] = _nothing
    buttons: Callable[[TableState], Iterable[Button]] | None = None
    players: Callable[[TableState], Iterable[str]] = _nothing
    filled: Callable[[TableState], Iterable[Command]] = _nothing
    odds: Mapping[str, Callable[[TableState, int], Shown | None]] = field(default_factory=dict)

    def lines(self, shown: B) -> tuple[str, ...]:
        """What it describes and what it lists, for a reader that has only text."""
        lists = (listing for listing in self.lists(shown) if listing.items)
        return (*self.describe(shown), *(f"{each.title}: {', '.join(i.text for i in each.items)}" for each in lists))

    def of(self, table: TableState) -> B:
        return self.on_table(self.show(table.part(self.mechanic.part)), table)

    @staticmethod
    def plain(rules: TableMechanic) -> "PartView[Shown | None]":
        """Null until it is used, and then its marked fields."""
        fields = (*marked(rules.part, "public"), *marked(rules.part, "gm"))

        def show(part: TablePart) -> Shown | None:
            shown, unused = to_builtins(part), structs.asdict(rules.part())
            used = any(getattr(part, name) != unused[name] for name in fields if name in shown)
            return {name: shown[name] for name in fields if name in shown} if used else None

        def meters(shown: Shown | None) -> tuple[Meter, ...]:
            numbers = ((name, value) for name, value in (shown or {}).items() if type(value) is int)
            return tuple(Meter(plain.words(name).capitalize(), value) for name, value in numbers)

        title = plain.words(rules.name).capitalize()
        return PartView(
            mechanic=rules, key=rules.name, title=title, shape=dict[str, Any] | None, show=show, meters=meters
        )
