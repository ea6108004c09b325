"""The four rules for unquoted text that goes on air. Each refusal carries the lines that it could offer.

No offer airs what looks like a secret: for that the GM types the quotes.
"""

import re
from unicodedata import east_asian_width

from doomclock.adapters.inbound.language.board import Board, matches
from doomclock.adapters.inbound.language.line import Fields, Inner
from doomclock.adapters.inbound.language.slots import Slot, brief
from doomclock.adapters.inbound.language.verbs import look_for_verb
from doomclock.adapters.inbound.language.words import Word, joined, number_in, quote, replaced
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import visible_name_key

SECRECY = ("hidden", "veiled", "secret", "secretly", "private", "privately")
_LETTERS = re.compile(r"[^\W_]+")
_LINKING = ("and", "then", "+", "&", "&&")


def secrecy_in(text: str) -> str | None:
    """The visibility that a text's words of secrecy ask for."""
    words = set(_LETTERS.findall(visible_name_key(text)))
    return "veiled" if "veiled" in words else "hidden" if words.intersection(SECRECY) else None


def hidden_in(text: str, board: Board) -> str | None:
    """A hidden countdown that a text names. Chinese and Japanese put no spaces around a name."""
    for name in (name for name, countdown in board.seen.countdowns.items() if countdown.visibility == "hidden"):
        edge = "" if east_asian_width(name[0]) == "W" else r"\w"
        if re.search(rf"(?<![{edge}\0]){re.escape(visible_name_key(name))}(?![{edge}\0])", visible_name_key(text)):
            return name
    return None


def check(fields: Fields, line: list[Word], comment: str, board: Board) -> None:
    for name, value in fields.values.items():
        if isinstance(value, Inner):  # It is checked when it is read, with the comment.
            fields.values[name] = value._replace(line=f"{value.line} {comment}")
            return
    private: set[int] = set()
    for name, words in fields.unquoted.items():
        fields.slots[name].accept(fields.values[name])  # What is past a limit is refused before it is searched.
        if fields.slots[name].private and not fields.values.get("public"):
            private.update(word.at for word in words)
    for word in line[:-1]:
        if word.typed.endswith(";") and word.at not in private:
            first = joined(line[: word.at + 1]).rstrip("; ")
            raise _refusal("A line holds one command, so `;` needs quotes.", first)
    for name, words in fields.unquoted.items():
        if words[0].at not in private:
            (_text if fields.slots[name].rest else _name)(fields, fields.slots[name], words, line, board)
    if not comment:
        return
    wish = next(iter(_LETTERS.findall(visible_name_key(comment[1:80]).partition(" ")[0])), "")
    airs = fields.values.get("public") or not any(slot.private and not slot.keyed for slot in fields.slots.values())
    if wish in SECRECY and airs and fields.values.get("visibility", "public") == "public":
        cause = f"{brief(comment)} is a comment, which hides nothing."
        raise _refusal(
            cause, *([f"{joined(line)} {secrecy_in(wish)}"] if "visibility" in fields.slots else []), joined(line)
        )


def _name(fields: Fields, slot: Slot, words: list[Word], line: list[Word], board: Board) -> None:
    for word in words:
        if not word.quoted and (mark := re.search(r"[=()\[\]{}]|;(?!$)", word.text)):
            cause = f"{brief(word.text)} needs quotes to be a name, because of its `{mark[0]}`."
            if wish := secrecy_in(word.text):
                raise _refusal(cause, f"{replaced(line, [word], word.text[: mark.start()])} {wish}")
            if mark[0] == "=" and (key := fields.hint(word)):
                raise _refusal(cause + key)
            raise _refusal(cause, replaced(line, [word], quote(word.text)))


def _text(fields: Fields, slot: Slot, words: list[Word], line: list[Word], board: Board) -> None:
    text, is_reason = fields.values[slot.name], not (slot.title or slot.required)
    left_out = replaced(line, words)
    secret = secrecy_in(text) or hidden_in(text, board)
    quoted = left_out if secret or words[0].plain in _LINKING else replaced(line, words, quote(text))
    airs = f"The {slot.name} goes on air, so it needs quotes to"

    if (last := _LETTERS.findall(visible_name_key(text))[-1:]) and last[0] in SECRECY:
        raise _refusal(f'{airs} end in "{last[0]}", which hides nothing.', left_out, replaced(line, words[-1:]))
    if (hidden := hidden_in(text, board)) and hidden != fields.values.get("name"):
        raise _refusal(f'{airs} name the hidden "{hidden}".', left_out)
    for place in range(len(words)):
        if (found := look_for_verb(words[place : place + 16])) and _names_a_countdown(found[1], board):
            linked = place and words[place - 1].plain in _LINKING
            cause = f"{airs} hold {brief(joined(words[place:]))}, which looks like a second command."
            raise _refusal(cause, replaced(line, words[place - bool(linked) :]))
    amount = next((each for each in fields.open() if each.number and not each.keyed), None)
    if is_reason and amount and not words[0].key:
        numbers = [(word, number) for word in words if (number := number_in(word.plain)) is not None]
        spelt, number = numbers[0] if numbers else (None, amount.default)
        rest = joined([word for word in words if word is not spelt])
        cause = f"Give `{amount.name}` in digits before the {slot.name}, or put the {slot.name} in quotes."
        unclear = not numbers and re.search(r"\d", text)  # Dice, or a fraction.
        raise _refusal(cause, *(() if unclear else (replaced(line, words, f"{number} {rest}".strip()), quoted)))
    if mark := re.search(r"[;=()\[\]{}]|(?<!\S)[-+]?\d+[,.:!]?(?!\S)" if is_reason else "[;=]", visible_name_key(text)):
        raise _refusal(f"{airs} hold {brief(mark[0])}.", quoted if any(map(str.isalpha, text)) else left_out)


def _names_a_countdown(words: list[Word], board: Board) -> bool:
    if words and words[0].quoted:
        return board.seen.look_for(words[0].text) is not None
    return bool(matches(words, board.seen.countdowns))


def _refusal(cause: str, *offers: str) -> Refused:
    return Refused("bad_command", cause, suggestions=offers)
