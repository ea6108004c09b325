"""What the GM sees: the whole board, and every event with its sentence."""

from functools import lru_cache
from itertools import chain

from doomclock.domain.kernel.countdown import Ended, Started
from doomclock.domain.kernel.fields import marked
from doomclock.domain.kernel.messages import Event, Events
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.secrecy.audience import Happening, happenings
from doomclock.domain.shared.corrections import Amended, Undone
from doomclock.projections.boards.board import VIEWS_KEPT, shown, with_parts
from doomclock.projections.boards.board import Board as Board
from doomclock.projections.boards.event_json import EventJson as EventJson
from doomclock.projections.boards.event_json import as_json, sentence
from doomclock.projections.boards.event_json import joined as joined
from doomclock.projections.mechanics import PART_VIEWS, VOICES
from doomclock.projections.presentation.phrases import count
from doomclock.projections.presentation.view import Shown
from doomclock.projections.transition import Transition

_DROPPED_LISTED = 10


def board(name: str, seq: int, table: TableState) -> Board:
    countdowns = [show(each) for each in table.countdowns.values()]
    parts = {view.key: view.of(table) for view in PART_VIEWS}
    return with_parts({"table": name, "seq": seq, "countdowns": countdowns}, parts)


def fields_shown(state: type[Countdown]) -> tuple[str, ...]:
    return (*marked(state, "public"), *marked(state, "gm"))


@lru_cache(maxsize=VIEWS_KEPT)
def show(countdown: Countdown) -> Shown:
    return shown(countdown, fields_shown(type(countdown)))


def events(transition: Transition) -> list[EventJson]:
    record, all_told = transition.record, []
    for n, happening in enumerate(happenings(transition.before, record.events, record.by)):
        event, physical = happening.event, _physical(happening.event)
        each = as_json(event, _sentence(happening, physical, transition), isinstance(event, Ended), physical)
        each.update(seq=record.seq, n=n, id=record.id, at=record.at, by=happening.by)
        if record.seat:
            each["seat"] = record.seat
        all_told.append(each)
    return all_told


def text(transition: Transition) -> str:
    return joined(events(transition))


def retold(events: Events, by: str | None) -> str:
    """The sentences of events that an amendment gave a record, for a reader with no mended table at hand."""
    said = ((sentence(event, by, _physical(event), events), _concealment(event)) for event in events)
    return " ".join(filter(None, chain.from_iterable(said)))


def _concealment(event: Event) -> str:
    return f"It is {event.visibility}." if isinstance(event, Started) and event.visibility != "public" else ""


def _sentence(happening: Happening, physical: bool | None, transition: Transition) -> str:
    event, by, before = happening.event, happening.by, happening.before
    if transition.subject:
        return f"{'Undone' if isinstance(event, Undone) else 'Redone'}: {text(transition.subject)}"
    said, aside = sentence(event, by, physical, transition.record.events), VOICES[type(event)].aside(event, before)
    aside = _mending(event, transition) if isinstance(event, Amended) else _concealment(event) or aside
    return f"{said} {aside}" if aside else said


def _mending(amended: Amended, transition: Transition) -> str:
    first, *later = transition.record.revisions
    said = [retold(tuple(event for event in first.events if isinstance(event, Event)), first.by or None)]
    if changed := len(later) - len(amended.dropped):
        said.append(f"That changes the outcome of {count(changed, 'later command')}.")
    if dropped := [str(each.seq) for each in amended.dropped]:
        more = [f"{len(dropped) - _DROPPED_LISTED:,} more"] if len(dropped) > _DROPPED_LISTED else []
        said.append(f"Left out: record{'s' * (len(dropped) > 1)} {listed([*dropped[:_DROPPED_LISTED], *more])}.")
    return " ".join(filter(None, said))


def _physical(event: Event) -> bool | None:
    return cast.physical if (cast := event.cast()) else None
