"""What the audience sees. It is made only from what `domain/secrecy` lets through."""

from functools import lru_cache

from doomclock.domain.kernel.fields import marked, redacted
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.secrecy import audience
from doomclock.domain.secrecy.audience import PUBLIC_PARTS, Disclosure, Veiled
from doomclock.domain.shared.corrections import Amended, Redone, Rewound, Undone
from doomclock.projections.boards.board import VIEWS_KEPT, Board, shown, with_parts
from doomclock.projections.boards.event_json import EventJson, as_json, joined, sentence
from doomclock.projections.mechanics import PART_VIEWS
from doomclock.projections.presentation.view import Shown
from doomclock.projections.transition import Transition

PUBLIC_PART_VIEWS = tuple(view for view in PART_VIEWS if view.mechanic.part in PUBLIC_PARTS)

# A correction is often mending a slip, so it quotes nothing. Nor does it name a record: those count secret commands.
CORRECTIONS = {
    Undone: ("undone", "The last move is taken back."),
    Redone: ("redone", "The table goes forward again."),
    Rewound: ("rewound", "The table rewinds."),
    Amended: ("corrected", "An earlier move is corrected."),
}


def board(name: str, version: int, table: TableState) -> Board:
    countdowns = [_show(each) for each in table.countdowns.values() if each.visibility != "hidden"]
    parts = {view.key: view.show(redacted(table.part(view.mechanic.part))) for view in PUBLIC_PART_VIEWS}
    return with_parts({"table": name, "version": version, "countdowns": countdowns}, parts)


@lru_cache(maxsize=VIEWS_KEPT)
def _show(countdown: Countdown) -> Shown:
    seen = audience.in_public(countdown)
    if isinstance(seen, Veiled):
        unpinned = {} if seen.pinned else {"pinned": False}
        return {"name": seen.name, "visibility": "veiled", "status": seen.status, **unpinned}
    return shown(seen, marked(type(seen), "public"))


def renamed(table: TableState) -> dict[str, str]:
    """The present name for each earlier one that the audience knew, unless another countdown in view has taken it."""
    visible = [each for each in table.countdowns.values() if each.visibility != "hidden"]
    if not any(each.former_names for each in visible):
        return {}
    taken = {name_key(each.name) for each in visible}
    return {was: each.name for each in visible for was in each.former_names if name_key(was) not in taken}


def events(transition: Transition) -> list[EventJson]:
    """The public events of a record. Empty exactly when the record has nothing public in it."""
    record = transition.record
    if not record.is_correction:
        disclosures = audience.disclosures(transition.before, record.events, record.by)
        return [event_json(each, record.version, n, record.events) for n, each in enumerate(disclosures)]
    tag, text = next(words for correction, words in CORRECTIONS.items() if isinstance(record.events[0], correction))
    return (
        [{"type": tag, "text": text, "version": record.version, "n": 0, "by": record.by}]
        if transition.announced
        else []
    )


def event_json(disclosure: Disclosure, version: int, n: int = 0, among: Events = ()) -> EventJson:
    event, by, physical = disclosure.event, disclosure.by, disclosure.physical
    fields = as_json(event, sentence(event, by, physical, among), disclosure.ended, physical)
    fields.update(version=version, n=n, by=by)
    return fields


def text(transition: Transition) -> str:
    return joined(events(transition))
