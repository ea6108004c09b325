"""What the console reads to edit set pieces, and to warn of one that was refused."""

from contextlib import suppress
from typing import Any

from doomclock.adapters.application.history import History
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.aggregate.set_pieces import Begin, PieceRefused, SetPieces, milestones_of, why_dead
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import read_command
from doomclock.projections.controls.trial import tried
from doomclock.projections.mechanics import set_pieces
from doomclock.projections.presentation.elements import Button
from doomclock.projections.story.timeline import InForce

WARNED_FOR = 40  # Records.


def pieces(table: TableState) -> dict[str, Any]:
    """Each piece with its commands spelt out, and all that each countdown could set one off by."""
    prepared = table.part(SetPieces)
    named = (each.command.get("name") for piece in prepared.pieces.values() for each in piece)
    milestones = {}
    for name in dict.fromkeys([*table.countdowns, *filter(None, named)]):
        with suppress(Refused):  # A piece may name what is neither on the board nor started by a piece.
            own, found = milestones_of(table, name)
            milestones[own] = list(dict.fromkeys(found))
    return {
        "pieces": [_piece(table, prepared, name) for name in prepared.pieces],
        "countdowns": [{"name": name, "milestones": found} for name, found in milestones.items()],
    }


def _piece(table: TableState, prepared: SetPieces, name: str) -> dict[str, Any]:
    (begun,) = tried(table, [Button(name, Begin(name))])
    outcome = begun.refusal or ", ".join(filter(None, (begun.does, begun.ending)))
    return {
        "name": name,
        "commands": [
            {"command": each.command, "by": each.credit, "line": spell(read_command(each.command))}
            for each in prepared.pieces[name]
        ],
        "links": [
            {
                "name": link.countdown,
                "what": link.what,
                "text": f"{link.countdown} {set_pieces.gets_to(link.what)}",
                "dead": why_dead(table, link),
            }
            for link in prepared.links
            if link.piece == name
        ],
        "outcome": f"Begun now, it would be refused. {outcome}" if begun.refusal else f"Begun now: {outcome}",
    }


async def refused_pieces(history: History, seq: int, table: TableState) -> list[dict[str, Any]]:
    """The linked pieces that could not be played lately, newest first. Their causes may have been anyone's press."""
    if not table.part(SetPieces).links:
        return []
    found, in_force = [], InForce((await history.log.record(seq)).tip)
    async for record in history.log.backward(max(1, seq - WARNED_FOR + 1), seq):
        if not in_force.undone(record):
            revision = in_force.revisions.get(record.seq)
            events = (record.as_revised(revision) if revision else record).events
            found += [
                {"seq": record.seq, "id": record.id, "piece": each.piece, "text": set_pieces.tell(each, None)}
                for each in events
                if isinstance(each, PieceRefused)
            ]
    return found
