"""What could come next on a line that is being typed."""

from collections.abc import Iterable
from typing import NamedTuple

from doomclock.adapters.inbound.language.line import part_at_command
from doomclock.adapters.inbound.language.parse import MAX_NESTING
from doomclock.adapters.inbound.language.slots import Slot, slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.verbs import VERBS, find_verb
from doomclock.adapters.inbound.language.words import as_word, split
from doomclock.domain.kernel.countdown import Move
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import name_key


class Offer(NamedTuple):
    """`text` takes the place of the last `replaces` characters."""

    text: str
    replaces: int
    about: str = ""


def complete(typed: str, names: Iterable[str], depth: int = 0) -> list[Offer]:
    begun = typed.lstrip().lower()
    if verbs := [verb for verb in VERBS if verb.startswith(begun)]:
        return [Offer(verb, len(begun), help_for(VERBS[verb]).summary) for verb in verbs]
    # The word being typed runs from an open quote if there is one, and else from the last space.
    cut = typed.rindex('"') if typed.count('"') % 2 else typed.rfind(" ") + 1
    try:
        command, words = find_verb(split(typed[:cut]))
    except Refused:
        return []
    slots = list(slots_of(command).values())
    required = [slot for slot in slots if slot.required and not slot.command]
    place = sum(word.key is None for word in words)
    inner: list[Offer] = []
    if slots and slots[-1].command and place >= len(required) and depth < MAX_NESTING:
        nested = part_at_command(command, words)[1]
        inner = complete(typed[nested[0].at if nested else cut :], names, depth + 1)
        if nested:
            return inner
    if place == 0 and issubclass(command, Move):
        options = [(as_word(name), "") for name in names]
    else:
        due = [required[place]] if place < len(required) else [slot for slot in slots if not slot.required]
        options = [(word, slot.name) for slot in due for word in _words(slot)]
    begun = name_key(typed[cut:].lstrip('"'))
    fitting = [(text, about) for text, about in options if name_key(text.lstrip('"')).startswith(begun)]
    return [*(Offer(text, len(typed) - cut, about) for text, about in fitting), *inner]


def _words(slot: Slot) -> list[str]:
    spelt = slot.keywords or ([] if slot.limit else list(slot.aliases))
    return spelt or ([] if slot.required or slot.rest or slot.many else [f"{slot.name}="])
