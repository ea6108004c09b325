"""The four rules for unquoted text that goes on air, and the one for an offered line."""

import re
from unicodedata import east_asian_width

from msgspec.structs import asdict

from doomclock.adapters.inbound.language.board import Board, matches
from doomclock.adapters.inbound.language.line import Fields, Inner
from doomclock.adapters.inbound.language.slots import Slot, brief, slots_of
from doomclock.adapters.inbound.language.verbs import look_for_verb
from doomclock.adapters.inbound.language.words import Word, joined, number_in, quote, replaced
from doomclock.domain.kernel.countdown import Reveal
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import visible_name_key
from doomclock.domain.log.record import read_command

SECRECY = ("hidden", "veiled", "secret", "secretly", "private", "privately")
_LETTERS = re.compile(r"[^\W_]+")
_LINKING = ("and", "then", "+", "&", "&&")


def secrecy_in(text: str) -> str | None:
    """The visibility that a text seems to ask for, even with a slip. It only decides what is offered."""
    from difflib import get_close_matches  # Only a mistake pays for the import.

    words = _LETTERS.findall(visible_name_key(text))
    if {*words} & {*SECRECY, "hide"} - {"veiled"} or get_close_matches("hidden", words, 1, 0.8):
        return "hidden"
    return "veiled" if "veil" in words or get_close_matches("veiled", words, 1, 0.8) else None


def may_offer(command: Command, by: str | None, typed: str, wish: str | None, board: Board) -> bool:
    """An offer airs only text that was typed, word for word, and none if the line had a `wish` for secrecy."""
    given, texts = asdict(command), [by] if by and by not in board.players() else []
    for name, slot in slots_of(type(command)).items():
        if slot.command:
            return may_offer(read_command(given[name]), by, typed, wish, board)
        if slot.free and given[name] and (given.get("public") or not slot.private):
            known = board.names(slot, given) if slot.among else board.players() if name == "owner" else []
            texts += [text for text in (given[name] if slot.many else [given[name]]) if text not in known]
    if wish and (command == Reveal(given.get("name", "")) or (texts and given.get("visibility", "public") == "public")):
        return False
    secret = any(hidden_in(text, board) or (wish and secrecy_in(text)) for text in texts)
    return not secret and all(_bare(text) in _bare(typed) for text in texts)


def _bare(text: str) -> str:
    return " ".join(["", *_LETTERS.findall(visible_name_key(text)), ""])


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
        raise _refusal(f"{brief(comment)} is a comment, which hides nothing.", joined(line))


def _name(fields: Fields, slot: Slot, words: list[Word], line: list[Word], board: Board) -> None:
    for word in words:
        if not word.quoted and (mark := re.search(r"[=()\[\]{}]|;(?!$)", word.text)):
            cause = f"{brief(word.text)} needs quotes to be a name, because of its `{mark[0]}`."
            if mark[0] == "=" and not secrecy_in(word.text):  # It may be a mistyped key, which `guesses` mends.
                raise _refusal(cause)
            raise _refusal(
                cause, *(replaced(line, [word], each) for each in (quote(word.text), word.text[: mark.start()]))
            )


def _text(fields: Fields, slot: Slot, words: list[Word], line: list[Word], board: Board) -> None:
    text, is_reason = fields.values[slot.name], not (slot.title or slot.required)
    left_out = replaced(line, words)
    quoted = left_out if words[0].plain in _LINKING else replaced(line, words, quote(text))
    airs = f"The {slot.name} goes on air, so it needs quotes to"

    if (last := _LETTERS.findall(visible_name_key(text))[-1:]) and last[0] in SECRECY:
        raise _refusal(f'{airs} end in "{last[0]}", which hides nothing.', left_out)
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
        raise _refusal(f"{airs} hold {brief(mark[0])}.", quoted if any(map(str.isalpha, text)) else left_out, left_out)


def _names_a_countdown(words: list[Word], board: Board) -> bool:
    if words and words[0].quoted:
        return board.seen.look_for(words[0].text) is not None
    return bool(matches(words, board.seen.countdowns))


def _refusal(cause: str, *offers: str) -> Refused:
    return Refused("bad_command", cause, suggestions=offers)
