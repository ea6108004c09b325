"""Finds the amendment that makes a countdown secret after it has left the board."""

from msgspec import Raw
from msgspec.structs import replace

from doomclock.adapters.application.history import History
from doomclock.adapters.application.preview import Spell
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.unparsed_line import UnparsedLine, read
from doomclock.domain.kernel.countdown import Hide, SetVisibility, Start, Started, Veil, VisibilityChanged
from doomclock.domain.kernel.messages import Command, Request
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import command_of, encode
from doomclock.domain.secrecy.audience import SECRECY
from doomclock.domain.shared.corrections import Amend
from doomclock.projections.recap.countdown_history import Entry, Index, called, subjects


async def refuse_with_amendment(service: Service, table: str, sent: Request | UnparsedLine, spell: Spell) -> None:
    """Raises `Refused`, with the way to do it, for a `hide` or a `veil` of a countdown that has left the board."""
    history, index = await service.queries.history(table), Index()
    async for transition in history.story():
        index.see(transition)
    departed = [entry for entry in index.entries.values() if not entry.on_board]
    try:
        wish = read(sent, TableState({entry.state.name: entry.state for entry in departed}), GM).command
    except Refused:
        return
    if not isinstance(wish, Hide | Veil) or not (namesakes := called(departed, wish.name)):
        return
    if not (shown := [each for each in namesakes if SECRECY[each.state.visibility] < SECRECY[wish.visibility]]):
        state = namesakes[0].state
        raise Refused("unknown_name", f'"{state.name}" has left the board, and was already {state.visibility}.')
    seq, instead = await _last_shown(history, shown[0], wish)
    way = f'"{shown[0].state.name}" has left the board. To have it {wish.visibility} in the recaps, amend record {seq}.'
    if not instead:
        raise Refused("unknown_name", way)
    try:
        await service.queries.preview(table, Request(Amend(seq=seq, to=Raw(encode(instead)))), spell)
    except Refused as refusal:
        raise Refused("unknown_name", f"{way} {refusal}") from None
    line = f"amend {seq} {spell(instead)}"
    raise Refused("unknown_name", f"{way} Type `{line}`", suggestions=(line,))


async def _last_shown(history: History, entry: Entry, wish: SetVisibility) -> tuple[int, Command | None]:
    """The last record that set the countdown's visibility, and what to put in its place, unless it is a set piece."""
    seq, instead = entry.started, None
    async for transition in history.story(entry.started):
        if transition.record.seq > entry.last:
            break
        for each, countdown in subjects(transition):
            if (
                countdown
                and countdown.origin == entry.state.origin
                and isinstance(each.event, Started | VisibilityChanged)
            ):
                seq, instead = transition.record.seq, _as_wished(command_of(transition.record), countdown.name, wish)
    return seq, instead


def _as_wished(command: Command, name: str, wish: SetVisibility) -> Command | None:
    if isinstance(command, Start):
        return replace(command, visibility=wish.visibility)
    return replace(wish, name=name) if isinstance(command, SetVisibility) else None
