"""Every way to read a line: as typed, with a shorter match of a name, or as a signed number's command."""

import re
from collections.abc import Iterator
from typing import Any

from doomclock.adapters.inbound.language import on_air
from doomclock.adapters.inbound.language.board import Board, Match, matches
from doomclock.adapters.inbound.language.json_form import Given
from doomclock.adapters.inbound.language.line import Fields
from doomclock.adapters.inbound.language.slots import slots_of
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb, unlisted
from doomclock.adapters.inbound.language.words import Word, joined, quote, replaced, scan, split
from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.kernel.refusal import Refused

_SIGNED = re.compile(r"[-+]\d[\w:.,]*")


def readings(line: str, board: Board) -> dict[str, Given]:
    """Each reading by the line that spells it out, the likeliest first. With none, raises the likeliest's refusal."""
    words, comment = scan(line)
    outcomes: dict[str, Given | Refused] = {}
    for signed in _signed(unlisted(words), board):
        outcomes |= _outcomes(f"{signed} {comment}".strip(), board)
    for exact, outcome in outcomes.items():
        if isinstance(outcome, Given) and outcome.command is Tick:
            _check_direction(exact, outcome.values, board)
    if not outcomes or look_for_verb(words):
        outcomes |= _outcomes(line, board)
    if found := {exact: outcome for exact, outcome in outcomes.items() if isinstance(outcome, Given)}:
        return found
    raise next(outcome for outcome in outcomes.values() if isinstance(outcome, Refused))


def _outcomes(line: str, board: Board, other_quotes: bool = True) -> dict[str, Given | Refused]:
    """Where several names match, the line is read again with each of them in quotes."""
    words, comment = scan(line, other_quotes=other_quotes)
    fields = Fields(words, board)
    outcome: Given | Refused = Given(fields.command, fields.values)
    try:
        fields.fill()
        on_air.check(fields, comment)
    except Refused as refusal:
        outcome = refusal
        if fields.left and other_quotes and words != scan(line, other_quotes=False)[0]:
            # `'Run' he said` is a text that only begins with a quotation.
            again = _outcomes(line, board, other_quotes=False)
            return {exact: each for exact, each in again.items() if isinstance(each, Given)} or {line: refusal}
    outcomes: dict[str, Given | Refused] = {}
    for name, spelt in next((each for each in fields.matched if len(each) > 1), ()):
        outcomes |= _outcomes(f"{replaced(words, spelt, spelt[0].prefix + quote(name))} {comment}".strip(), board)
    return outcomes or {line: outcome}


def _check_direction(line: str, tick: dict[str, Any], board: Board) -> None:
    """A tick makes some countdowns fall, so there a sign could mean the tick or the number."""
    name, steps, words = tick["name"], tick.get("steps"), split(line)
    if steps and board.counts_down(name, steps, tick.get("die")):
        cause = f'"{name}" counts down, so a sign could mean either way. A `tick` of 1 lowers it, and of -1 raises it.'
        raise Refused("bad_command", cause, suggestions=(replaced(words, words[2:3], str(-steps)),))


def _signed(words: list[Word], board: Board) -> Iterator[str]:
    """`alarm +2` and `+2 alarm` are a tick, `torch +5m` is an `extend`, and `doom -1` is a `spend`."""
    place = next((at for at, word in enumerate(words) if not word.quoted and _SIGNED.fullmatch(word.plain)), None)
    if place is None or words[place].key or len(words) == 1:
        return
    number, others = words[place].plain, words[:place] + words[place + 1 :]
    first, subject = others[0], words[:place] or others
    for name, spelt in [Match(first.text, [first])] if first.quoted else matches(subject, board.countdown_names()):
        if place in (0, len(spelt)):  # The number is just before the name or just after it.
            countdown = board.seen.look_for(name)
            timed = countdown.kind() == "timer" if countdown else not number[1:].isdigit()
            yield f"{'extend' if timed else 'tick'} {quote(name)} {number} {joined(others[len(spelt) :])}".strip()
    if place <= 1 and not first.quoted:
        pool, verb = first.plain, "gain" if number[0] == "+" else "spend"
        rest = f"{number[1:]} {joined(others[1:])}".strip()
        if f"{pool} {verb}" in VERBS:
            yield f"{pool} {verb} {rest}"
        elif verb in VERBS and any(pool in slot.keywords for slot in slots_of(VERBS[verb]).values()):
            yield f"{verb} {pool} {rest}"
