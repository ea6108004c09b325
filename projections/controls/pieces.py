"""Set pieces on the console: a button for each, and a word on every panel and button that would set one off."""

from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import PieceBegun, PieceRefused, SetPieces
from doomclock.domain.aggregate.table import decide
from doomclock.domain.kernel.context import PREVIEW
from doomclock.domain.kernel.countdown import CountdownEvent, Move, Sweep
from doomclock.domain.kernel.dice import WouldRoll
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import name_key
from doomclock.domain.log.play import play
from doomclock.domain.log.record import read_command
from doomclock.projections.controls.panel import Control, Panel, SetOff
from doomclock.projections.mechanics.set_pieces import gets_to
from doomclock.projections.presentation.elements import Item, Listing


def with_links(table: TableState, panel: Panel) -> Panel:
    """Only a countdown's panel has a status. A part's buttons may move any countdown."""
    kept = table.part(SetPieces)
    links = kept.links_of(panel.name) if panel.status else kept.links
    if not links:
        return panel
    panel = replace(panel, controls=tuple(_with_pieces(table, control) for control in panel.controls))
    items = tuple(Item(link.piece, f"when it {gets_to(link.what)}") for link in links)
    return replace(panel, lists=(*panel.lists, Listing("Sets off", items))) if panel.status else panel


def _with_pieces(table: TableState, control: Control) -> Control:
    if control.asks or control.refusal:
        return control
    command = read_command(control.command)
    try:
        events = play(table, command, PREVIEW, GM)
    except WouldRoll:
        return replace(control, sets_off=_before_the_dice(table, command))
    except Refused:
        return control
    pieces = (event for event in events if isinstance(event, PieceBegun | PieceRefused) and event.cause)
    found = (SetOff(each.piece, refusal=each.message if isinstance(each, PieceRefused) else "") for each in pieces)
    return replace(control, sets_off=tuple(found))


def _before_the_dice(table: TableState, command: Command) -> tuple[SetOff, ...]:
    """If only a piece rolls, the press is sure to set it off. If the press itself rolls, any link may serve."""
    kept = table.part(SetPieces)
    try:
        events = [event for event in decide(table, command, PREVIEW) if isinstance(event, CountdownEvent)]
    except WouldRoll:
        swept = [
            each.name for each in table.countdowns.values() if isinstance(command, Sweep) and command.reaches(each)
        ]
        names = [command.name] if isinstance(command, Move) else swept
        return tuple(dict.fromkeys(SetOff(link.piece, sure=False) for name in names for link in kept.links_of(name)))
    reached = {(name_key(event.name), name_key(what)) for event in events for what in event.milestones()}
    links = (link for link in kept.links if (name_key(link.countdown), name_key(link.what)) in reached)
    return tuple(dict.fromkeys(SetOff(link.piece) for link in links))
