"""What could come next on a line that is being typed."""

import re
from contextlib import suppress
from typing import NamedTuple

from doomclock.adapters.inbound.language.board import Board
from doomclock.adapters.inbound.language.line import Fields, Inner
from doomclock.adapters.inbound.language.parse import MAX_NESTING
from doomclock.adapters.inbound.language.slots import Slot
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.verbs import VERBS
from doomclock.adapters.inbound.language.words import as_word, split
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import visible_name_key

_LONGEST_NAME = 4  # Words.


class Offer(NamedTuple):
    """`text` takes the place of the last `replaces` characters."""

    text: str
    replaces: int
    about: str = ""


def complete(typed: str, table: TableState) -> list[Offer]:
    """What is being typed begins at an open quote or at one of the last few words, and the earliest that fits wins."""
    starts = [0, *(space.end() for space in re.finditer(" +", typed))][-_LONGEST_NAME:]
    for start in [typed.rindex('"')] if typed.count('"') % 2 else starts:
        begun = visible_name_key(typed[start:].lstrip('"')) + " " * typed[start:].endswith(" ")
        offers = [
            Offer(text, len(typed) - start, about)
            for text, about, is_name in _options(typed[:start], Board(table))
            if (re.search if is_name else re.match)(rf"(?<!\w){re.escape(begun)}", visible_name_key(text))
        ]
        if offers:
            return offers
    return []


def _options(before: str, board: Board, depth: int = 0) -> list[tuple[str, str, bool]]:
    """Each word that may follow, what it is, and whether it is a name, any of whose words may be typed."""
    verbs = [(verb, help_for(command).summary, False) for verb, command in VERBS.items()]
    if not before.strip():
        return verbs + [(as_word(name), "", True) for name in board.seen.countdowns]
    try:
        fields = Fields(split(before), board)
    except Refused:
        return []
    with suppress(Refused):  # A line that is not finished lacks something.
        fields.fill()
    for inner in (value for value in fields.values.values() if isinstance(value, Inner)):
        return _options(inner.line, board, depth + 1) if depth < MAX_NESTING else []
    if fields.left:
        return []
    due = fields.due()
    options = []
    for slot in [due] if due and not due.command else fields.open():
        options += [
            (as_word(name), "", True) for name in dict.fromkeys(board.names(slot, fields.values)) if not slot.keyed
        ]
        options += [(word, slot.name, False) for word in _words(slot)]
    return options + verbs if due and due.command else options


def _words(slot: Slot) -> list[str]:
    spelt = [] if slot.keyed else slot.keywords or ([] if slot.limit else list(slot.aliases))
    return spelt or ([] if slot.required or slot.rest or slot.many else [f"{slot.name}="])
