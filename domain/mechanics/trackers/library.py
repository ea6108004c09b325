"""The definitions that a table has been given. Nothing about them is public, since a label can be a spoiler."""

from typing import Annotated, Any

from msgspec import Meta, field
from msgspec.structs import replace

from doomclock.domain.kernel.mechanic import TableMechanic
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TablePart, TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.mechanics.trackers.definition import TrackerDefinition
from doomclock.domain.mechanics.trackers.reader import read
from doomclock.domain.mechanics.trackers.shipped import SHIPPED

MAX_DEFINITIONS = 100

# Commands


class Define(Command, frozen=True, tag="define"):
    """Teach the table a tracker of your own. From a TOML file, use `doomclock define FILE`.

    It replaces any definition of that name. A tracker that is running keeps the one that it started with.

    Example: {"do": "define", "tracker": {"name": "Luck", "meters": {"luck": {"start": 3}}}}
    """

    tracker: Annotated[dict[str, Any], Meta(description="a definition as JSON (for a file: `doomclock define FILE`)")]

    def __post_init__(self) -> None:
        read(self.tracker)  # A set piece must not keep a definition that will be refused on the night.


# Events


class TrackerDefined(Event, frozen=True, tag="tracker_defined"):
    definition: TrackerDefinition


# State


class TrackerLibrary(TablePart, frozen=True, tag="trackers"):
    """The table's own definitions, by the `name_key` of each."""

    own: dict[str, TrackerDefinition] = field(default_factory=dict)

    def all(self) -> dict[str, TrackerDefinition]:
        """The table's own come first, and win over the shipped ones."""
        shipped = {name_key(each.definition.name): each.definition for each in SHIPPED}
        return self.own | {name: definition for name, definition in shipped.items() if name not in self.own}


# Decide


def decide(table: TableState, command: Define) -> Events:
    definition, own = read(command.tracker), table.part(TrackerLibrary).own
    if len(own) >= MAX_DEFINITIONS and name_key(definition.name) not in own:
        raise Refused("too_large", f"A table keeps at most {MAX_DEFINITIONS} definitions. Reuse the name of one.")
    return (TrackerDefined(definition),)


# Evolve


def evolve(library: TrackerLibrary, event: TrackerDefined) -> TrackerLibrary:
    return replace(library, own={**library.own, name_key(event.definition.name): event.definition})


LIBRARY = TableMechanic(
    name="trackers",
    rank=96,
    edition=1,  # Also of how a definition is read.
    commands=Define,
    events=TrackerDefined,
    part=TrackerLibrary,
    decide=decide,
    evolve=evolve,
    examples=(
        """
        {"do": "define", "tracker": {"name": "Luck", "meters": {"luck": {}}, "moves": {"pray": {"add": {"luck": 1}}}}}
        track Fortune Luck
        move Fortune pray
        """,
    ),
)
