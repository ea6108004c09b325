"""The trackers that a table can start, for the GM to choose among."""

from msgspec import Struct

from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.mechanics.trackers.definition import TrackerDefinition
from doomclock.domain.mechanics.trackers.library import TrackerLibrary
from doomclock.domain.mechanics.trackers.shipped import SHIPPED


class Question(Struct, frozen=True):
    """One of the values that `track` wants. A ladder's has `options`."""

    label: str
    options: tuple[str, ...]


class Offer(Struct, frozen=True):
    """Only a shipped tracker has a `game`. `toml` is the text that the editor opens."""

    name: str
    asks: tuple[Question, ...]
    about: str
    game: str = ""
    toml: str = ""


def offers(table: TableState) -> list[Offer]:
    shipped = {each.definition: each for each in SHIPPED}
    return [
        Offer(each.name, _questions(each), source.about, source.game, source.toml)
        if (source := shipped.get(each))
        else offer(each)
        for each in table.part(TrackerLibrary).all().values()
    ]


def offer(definition: TrackerDefinition) -> Offer:
    has = [*(meter.name for meter in definition.meters), *(["a roll"] if definition.roll else [])]
    return Offer(definition.name, _questions(definition), f"It has {listed(has) or 'only moves'}.")


def _questions(definition: TrackerDefinition) -> tuple[Question, ...]:
    return tuple(
        Question(f"{'starting' if field == 'start' else 'highest'} {meter.name}", meter.openings())
        for meter in definition.meters
        for field in meter.asks
    )
