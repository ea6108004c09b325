"""Every way to read a line: as typed, with a shorter match of a name, or as a signed number's command."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from doomclock.adapters.inbound.language import on_air
from doomclock.adapters.inbound.language.board import Board, Match, matches
from doomclock.adapters.inbound.language.json_form import Given
from doomclock.adapters.inbound.language.line import Fields
from doomclock.adapters.inbound.language.slots import slots_of
from doomclock.adapters.inbound.language.verbs import VERBS, look_for_verb, unlisted
from doomclock.adapters.inbound.language.words import Word, joined, quote, replaced, scan, split
from doomclock.domain.kernel.countdown import Tick
from doomclock.domain.kernel.refusal import Refused

_SIGN = re.compile("[-+−–＋－]")
_SIGNED = re.compile(r"([-+])(\d[\w:.,]*)")


class Reading(NamedTuple):
    """`line` is the reading spelt out in full, and `signed` whether it comes of a signed number."""

    line: str
    given: Given
    signed: bool


def readings(line: str, board: Board) -> list[Reading]:
    """The likeliest first. If there is none, raises the likeliest's refusal."""
    words, comment = scan(line)
    lines = [f"{each} {comment}".strip() for each in _signed(words, board)] if _SIGN.search(line) else []
    lines += [line] if not lines or look_for_verb(words) else []
    outcomes = [(each != line, *outcome) for each in lines for outcome in _outcomes(each, board)]
    found = [Reading(exact, given, signed) for signed, exact, given in outcomes if isinstance(given, tuple)]
    for reading in found:
        if reading.signed and reading.given[0] is Tick:
            _check_direction(reading, board)
    if not found:
        raise next(refusal for _, _, refusal in outcomes if isinstance(refusal, Refused))
    return found


def _outcomes(line: str, board: Board, other_quotes: bool = True) -> list[tuple[str, Given | Refused]]:
    words, comment = scan(line, other_quotes=other_quotes)
    fields = Fields(words, board)
    outcome: Given | Refused = fields.command, fields.values
    try:
        fields.fill()
        on_air.check(fields, words, comment, board)
    except Refused as refusal:
        outcome = refusal
        if fields.left and other_quotes and words != scan(line, other_quotes=False)[0]:
            # `'Run' he said` is a text that only begins with a quotation.
            return [(line, refusal), *_outcomes(line, board, other_quotes=False)]
    if not (several := next((each for each in fields.matched if len(each) > 1), None)):
        return [(line, outcome)]
    key = f"{several[0].words[0].key}=" if several[0].words[0].key else ""
    lines = (f"{replaced(words, spelt, key + quote(name))} {comment}".strip() for name, spelt in several)
    return [outcome for each in lines for outcome in _outcomes(each, board)]


def _check_direction(tick: Reading, board: Board) -> None:
    """A tick makes some countdowns fall, so there a sign could mean the tick or the number."""
    name, steps, die = (tick.given[1].get(field) for field in ("name", "steps", "die"))
    if steps and any(board.change(Tick(str(name), way, die)) * way < 0 for way in (steps, -steps)):
        cause = f'"{name}" counts down, so a sign could mean either way. A `tick` of 1 lowers it, and of -1 raises it.'
        words = split(tick.line)
        raise Refused("bad_command", cause, suggestions=(replaced(words, words[2:3], str(-steps)),))


def _signed(line: list[Word], board: Board) -> Iterator[str]:
    """`alarm +2` and `+2 alarm` are a tick, `torch +5m` is an `extend`, and `doom -1` is a `spend`."""
    words = unlisted(line)
    found = next(((word, form) for word in words if not word.quoted and (form := _SIGNED.fullmatch(word.plain))), None)
    if not found or found[0].key:
        return
    number, (sign, amount) = found[0], found[1].groups()
    before, after = [w for w in words if w.at < number.at], [w for w in words if w.at > number.at]
    subject = before or after
    named = matches(subject, board.countdown_names())
    if subject and subject[0].quoted:
        named = [Match(subject[0].text, subject[:1])]
    for name, spelt in named:
        if spelt == before or not before:
            rest = after if before else after[len(spelt) :]
            countdown = board.seen.look_for(name)
            timed = countdown.kind() == "timer" if countdown else not amount.isdigit()
            yield f"{'extend' if timed else 'tick'} {quote(name)} {sign}{amount} {joined(rest)}".strip()
    if subject and len(before) <= 1 and not subject[0].quoted:
        pool, verb = subject[0].plain, "gain" if sign == "+" else "spend"
        rest = after if before else after[1:]
        if f"{pool} {verb}" in VERBS:
            yield f"{pool} {verb} {amount} {joined(rest)}".strip()
        elif verb in VERBS and any(pool in slot.keywords for slot in slots_of(VERBS[verb]).values()):
            yield f"{verb} {pool} {amount} {joined(rest)}".strip()
