"""Game nights and notes, as they are shown and told."""

from collections.abc import Iterator
from typing import TypedDict

from doomclock.domain.kernel.state import TableState
from doomclock.domain.shared.night import (
    NIGHTS,
    EndSession,
    Night,
    NightEvent,
    Noted,
    SessionEnded,
    SessionStarted,
    StartSession,
)
from doomclock.projections.presentation.elements import Button, Mark
from doomclock.projections.presentation.phrases import because, stop
from doomclock.projections.presentation.view import PartView


class ShownSession(TypedDict):
    number: int
    title: str | None


def tell(event: NightEvent, _: str | None) -> str:
    match event:
        case SessionStarted():
            return because(f"Game night {event.number} begins", event.title)
        case SessionEnded():
            return because(f"Game night {event.number} ends", event.title)
        case Noted():
            return stop(f"GM's note: {event.note}" if event.public is False else event.note)


def show(night: Night) -> ShownSession | None:
    return {"number": night.number, "title": night.title} if night.phase == "open" else None


def night_title(number: int, title: str | None) -> str:
    return f"Game night {number}: {title}" if title else f"Game night {number}"


def mark(event: NightEvent) -> Mark | None:
    if isinstance(event, SessionStarted):
        return Mark("night", night_title(event.number, event.title))
    return Mark("turn", event.note) if isinstance(event, Noted) else None


def describe(night: ShownSession | None) -> tuple[str, ...]:
    return (night_title(night["number"], night["title"]),) if night else ()


def buttons(table: TableState) -> Iterator[Button]:
    if table.part(Night).phase == "open":
        yield Button("End game night", EndSession())
    else:
        yield Button("Start game night", StartSession())


VIEW = PartView(
    mechanic=NIGHTS,
    place=200,
    key="session",
    title="Game night",
    shape=ShownSession | None,
    show=show,
    tell=tell,
    mark=mark,
    describe=describe,
    buttons=buttons,
)
