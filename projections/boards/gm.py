"""What the GM sees: the whole board, and every event with its sentence."""

from functools import lru_cache
from itertools import chain

from doomclock.domain.aggregate.rulebook import mechanic_of
from doomclock.domain.aggregate.set_pieces import Cued
from doomclock.domain.kernel.countdown import Ended, Started, Sweep
from doomclock.domain.kernel.fields import marked
from doomclock.domain.kernel.messages import Event, Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import PAUSED, Countdown, TableState
from doomclock.domain.kernel.values import listed
from doomclock.domain.log.record import command_of
from doomclock.domain.secrecy.audience import EventInContext, events_in_context, shown_more
from doomclock.domain.shared.corrections import Amended, Undone
from doomclock.projections.boards.board import VIEWS_KEPT, shown, with_parts
from doomclock.projections.boards.board import Board as Board
from doomclock.projections.boards.event_json import EventJson as EventJson
from doomclock.projections.boards.event_json import as_json, sentence
from doomclock.projections.boards.event_json import joined as joined
from doomclock.projections.mechanics import PART_VIEWS, VOICES
from doomclock.projections.presentation.phrases import count, stop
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
    record, sent = transition.record, []
    for n, in_context in enumerate(events_in_context(transition.before, record.events, record.by)):
        event, physical = in_context.event, _physical(in_context.event)
        each = as_json(event, _sentence(in_context, physical, transition), isinstance(event, Ended), physical)
        each.update(seq=record.seq, n=n, id=record.id, at=record.at, by=in_context.by)
        if record.seat:
            each["seat"] = record.seat
        sent.append(each)
    if sent and (remark := _shown_again(transition) if record.is_undo_redo_or_rewind else _passed_by(transition)):
        sent[-1]["text"] = f"{sent[-1]['text']} {remark}".strip()
    return sent


def text(transition: Transition) -> str:
    return joined(events(transition))


def amended_text(events: Events, by: str | None) -> str:
    """The sentences of events that an amendment gave a record, for a reader with no mended table at hand."""
    said = ((_amended_sentence(event, by, events), _concealment(event)) for event in events)
    return " ".join(filter(None, chain.from_iterable(said)))


def _amended_sentence(event: Event, by: str | None, among: Events) -> str:
    if isinstance(event, Cued):
        return f'The cue "{event.label}" is not sent.'
    return sentence(event, by, _physical(event), among) or VOICES[type(event)].aside(event, TableState())


def _concealment(event: Event) -> str:
    return f"It is {event.visibility}." if isinstance(event, Started) and event.visibility != "public" else ""


def _sentence(in_context: EventInContext, physical: bool | None, transition: Transition) -> str:
    event, by, before = in_context.event, in_context.by, in_context.before
    if transition.record.is_a_restore:
        return "The table is restored from a backup."
    if transition.subject:
        return f"{'Undone' if isinstance(event, Undone) else 'Redone'}: {text(transition.subject)}"
    said, aside = sentence(event, by, physical, transition.record.events), VOICES[type(event)].aside(event, before)
    aside = _mending(event, transition) if isinstance(event, Amended) else aside
    return " ".join(filter(None, (said, aside, _concealment(event))))


def _shown_again(transition: Transition) -> str:
    """The secrets that an undo, a redo or a rewind has put back on air."""
    return " ".join(
        f"{each.name} is {each.visibility} again." for each in shown_more(transition.before, transition.after)
    )


def _passed_by(transition: Transition) -> str:
    """The paused countdowns that a command such as `advance` would otherwise have moved."""
    paused = [each for each in transition.before.countdowns.values() if each.status in PAUSED]
    try:
        if not paused or not isinstance(command := command_of(transition.record), Sweep):
            return ""
    except Refused:  # Events can be shown even if a later release wrote their command.
        return ""
    movable = (each for each in paused if type(command) in mechanic_of(each).lifecycle_of(each).commands)
    names = [each.name for each in movable if command.reaches(each)]
    return stop(f"Paused, and passed by: {listed(names)}") if names else ""


def _mending(amended: Amended, transition: Transition) -> str:
    first, *later = transition.record.revisions
    said = [amended_text(tuple(event for event in first.events if isinstance(event, Event)), first.by or None)]
    if changed := len(later) - len(amended.dropped):
        said.append(f"That changes the outcome of {count(changed, 'later command')}.")
    cues = (event for revision in later for event in revision.events if isinstance(event, Cued))
    said += dict.fromkeys(amended_text((cue,), None) for cue in cues)
    if dropped := [str(each.seq) for each in amended.dropped]:
        more = [f"{len(dropped) - _DROPPED_LISTED:,} more"] if len(dropped) > _DROPPED_LISTED else []
        said.append(f"Left out: record{'s' * (len(dropped) > 1)} {listed([*dropped[:_DROPPED_LISTED], *more])}.")
    return " ".join(filter(None, said))


def _physical(event: Event) -> bool | None:
    return rolled.physical if (rolled := event.shown_roll()) else None
