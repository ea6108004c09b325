"""The four rules for unquoted text that goes on air, numbered as in docs/guide/typing.md."""

import re

from doomclock.adapters.inbound.language.line import Fields, Inner
from doomclock.adapters.inbound.language.slots import Slot, brief
from doomclock.adapters.inbound.language.verbs import look_for_verb
from doomclock.adapters.inbound.language.words import Word, joined, letters, number_in, quote, replaced
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import visible_name_key

SECRECY = ("hidden", "veiled", "secret", "secretly", "private", "privately")
_LINKING = ("and", "then", "+", "&", "&&")
_NOT_IN_A_NAME = re.compile(r"[=()\[\]{}]|;(?!$)")
_NOT_IN_A_TITLE = re.compile("[;=]")
_NOT_IN_A_REASON = re.compile(r"[;=()\[\]{}]|(?<!\S)[-+]?\d+[,.:!]?(?!\S)")


def check(fields: Fields, comment: str) -> None:
    for name, value in fields.values.items():
        if isinstance(value, Inner):  # It is checked when it is read, with the comment.
            fields.values[name] = value._replace(line=f"{value.line} {comment}")
            return
    private = [slot for slot in fields.slots.values() if slot.private and not fields.values.get("public")]
    off_air = {word.at for slot in private for word in fields.unquoted.get(slot.name, ())}
    for word in fields.line[:-1]:  # Rule 2.
        if word.typed.endswith(";") and word.at not in off_air:
            first = joined(fields.line[: word.at + 1]).rstrip("; ")
            raise _refusal("A line holds one command, so `;` needs quotes.", first)
    for name, words in fields.unquoted.items():
        slot = fields.slots[name]
        slot.accept(fields.values[name])  # What is past a limit is refused before it is searched.
        if slot not in private:
            _check_text(fields, slot, words) if slot.rest else _check_name(fields.line, words)
    airs = all(slot.keyed for slot in private) and fields.values.get("visibility", "public") == "public"
    opening = letters(visible_name_key(comment[1:80]).partition(" ")[0]) if comment else []
    if airs and opening and opening[0] in SECRECY:  # Rule 3.
        raise _refusal(f"{brief(comment)} is a comment, which hides nothing.", joined(fields.line))


def _check_name(line: list[Word], words: list[Word]) -> None:
    for word in words:  # Rule 2.
        if not word.quoted and (mark := _NOT_IN_A_NAME.search(word.text)):
            cause = f"{brief(word.text)} needs quotes to be a name, because of its `{mark[0]}`."
            if mark[0] == "=":  # It is probably a mistyped key, which `guesses` corrects.
                raise _refusal(cause)
            quoted, cut_off = quote(word.text), word.text[: mark.start()]
            raise _refusal(cause, replaced(line, [word], quoted), replaced(line, [word], cut_off))


def _check_text(fields: Fields, slot: Slot, words: list[Word]) -> None:
    """The rules on secrets come first, so that their offer, which leaves the text out, is the one that is made."""
    line, text, is_reason = fields.line, fields.values[slot.name], not (slot.title or slot.required)
    needs_quotes, left_out = f"The {slot.name} goes on air, so it needs quotes to", replaced(line, words)
    quoted = left_out if words[0].plain in _LINKING else replaced(line, words, quote(text))
    # Rule 3.
    if (last := letters(text)[-1:]) and last[0] in SECRECY:
        raise _refusal(f'{needs_quotes} end in "{last[0]}", which hides nothing.', left_out)
    # Rule 4.
    if (hidden := fields.board.hidden_in(text)) and hidden != fields.values.get("name"):
        raise _refusal(f'{needs_quotes} name the hidden "{hidden}".', left_out)
    for place in range(len(words)):
        if (found := look_for_verb(words[place : place + 16])) and fields.board.begins_with_countdown(found[1]):
            second = words[place - 1 :] if place and words[place - 1].plain in _LINKING else words[place:]
            cause = f"{needs_quotes} hold {brief(joined(words[place:]))}, which looks like a second command."
            raise _refusal(cause, replaced(line, second))
    # Rule 1.
    amount = next((each for each in fields.open() if each.number and not each.keyed), None)
    if is_reason and amount and not words[0].key:
        cause = f"Give `{amount.name}` in digits before the {slot.name}, or put the {slot.name} in quotes."
        if better := _amount_first(words, amount.default):
            raise _refusal(cause, replaced(line, words, better), quoted)
        raise _refusal(cause)
    # Rule 2.
    if mark := (_NOT_IN_A_REASON if is_reason else _NOT_IN_A_TITLE).search(visible_name_key(text)):
        is_prose = any(map(str.isalpha, text))
        raise _refusal(f"{needs_quotes} hold {brief(mark[0])}.", quoted if is_prose else left_out, left_out)


def _amount_first(reason: list[Word], default: int) -> str | None:
    """The reason after the number that it holds, or after the default. None if it holds dice or a fraction."""
    for word in reason:
        if (number := number_in(word.plain)) is not None:
            return f"{number} {replaced(reason, [word])}".strip()
    return None if re.search(r"\d", joined(reason)) else f"{default} {joined(reason)}"


def _refusal(cause: str, *offers: str) -> Refused:
    return Refused("bad_command", cause, suggestions=offers)
