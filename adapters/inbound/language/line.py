"""Hands the words of a line to a command's fields."""

import re
from collections import deque
from typing import Any

from doomclock.adapters.inbound.language import lists
from doomclock.adapters.inbound.language.slips import SECRECY, visibility_in
from doomclock.adapters.inbound.language.slots import Slot, brief, slots_of
from doomclock.adapters.inbound.language.usage import usage
from doomclock.adapters.inbound.language.words import DOUBLE_QUOTES, Word
from doomclock.domain.kernel.messages import Command, Envelope
from doomclock.domain.kernel.refusal import Refused, did_you_mean

_QUOTE_IT = " Put quotes around a name of several words."
_BRACKETS = str.maketrans("", "", "()[]")
_PAUSE = re.compile(r"[,;:.]|[-–—]{1,2}")
_JOINERS = ("with", "and", "&")


def part_at_command(command: type[Command], words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words that are a command's own, and those of the command that it holds."""
    own = slots_of(command)
    due = [slot.name for slot in own.values() if slot.required and not slot.command]
    for place, word in enumerate(words):
        if word.key in own or word.key in slots_of(Envelope):
            due = [name for name in due if name != word.key]
        elif due:
            due.pop(0)
        elif not any(is_keyword(word, slot) for slot in own.values() if not slot.required):
            return words[:place], words[place:]
    return words, []


def is_keyword(word: Word, slot: Slot) -> bool:
    """Whether a word is a slot's flag or one of its choices."""
    if word.quoted or word.key or slot.keyed:
        return False
    if slot.flag:
        return word.plain == slot.name
    return bool(slot.choices) and any(isinstance(value, str) for value in slot.read(word.plain))


class Filling:
    """Fills the fields given as key=value first, then the required ones in order, then the rest.

    A field that holds a command is given that command's words. `loose` has the words that became a text, a list
    or an optional name without quotes around them, which is where a word meant otherwise can end up.
    """

    def __init__(self, command: type[Command], words: list[Word]) -> None:
        self.command = command
        self.values: dict[str, Any] = {}
        self.loose: dict[str, list[Word]] = {}
        self._own = slots_of(command)
        self._has_text = any(slot.rest for slot in self._own.values())
        self._after_bare_name = False
        known = {**slots_of(Envelope), **self._own}
        if inner := next((slot for slot in self._own.values() if slot.command), None):
            words, nested = part_at_command(command, words)
            if nested:
                self.values[inner.name] = nested
        for word in words:
            if word.key in known:
                self._fill_keyed(known[word.key], word)
        self._words = deque(word.unkeyed() for word in words if word.key not in known)
        while due := next((slot for slot in self._open() if slot.required), None):
            self._fill_required(due)
        while self._words:
            self._fill_optional()

    def _open(self) -> list[Slot]:
        return [slot for slot in self._own.values() if slot.name not in self.values]

    def _fill_keyed(self, slot: Slot, word: Word) -> None:
        if slot.name in self.values:
            raise self._refusal(f"`{slot.name}` is given twice.")
        if not (values := self._read(slot, word)):
            raise slot.misfit(word.text)
        self._keep(slot, lists.names([word]) if slot.free and slot.many else values)

    def _fill_required(self, slot: Slot) -> None:
        if not self._words:
            raise self._refusal(f"`{slot.name}` is missing: give {slot.takes()}.")
        word = self._words[0]
        if self._read(slot, word):
            return None if slot.rest and not slot.private and self._skip_pause() else self._take(slot)
        # `Time Loop 8` is likelier a name that lacks its quotes than a flag that comes early.
        in_a_name = self._after_bare_name and word.text.istitle() and word.text.isalpha()
        if not in_a_name and (self._take_keyword() or self._take_value(free=False) or self._skip_pause()):
            return None
        stray = "name" in self.values and word.text.isalpha() and len(self._words) > 1
        raise self._refusal(slot.misfit(word.text).message + (_QUOTE_IT if stray else ""))

    def _fill_optional(self) -> None:
        if not (
            self._take_keyword()
            or self._take_value(free=False)
            or self._skip_pause()
            or self._skip_filler()
            or self._take_value(free=True)
        ):
            word = self._words[0]
            raise self._refusal(f"{brief(word.text)} fits nothing in `{self.command.verb()}`.{self._hint(word)}")

    def _take_keyword(self) -> bool:
        word = self._words[0]
        word = word if self._has_text else word._replace(text=word.text.translate(_BRACKETS))
        slot = next((slot for slot in self._open() if is_keyword(word, slot)), None)
        if slot and slot.flag:
            self.values[slot.name] = bool(self._words.popleft())
        elif slot:
            self._take(slot)
        return slot is not None

    def _take_value(self, free: bool) -> bool:
        word = self._words[0]
        for slot in self._open():
            if slot.free != free or slot.flag or slot.keyed or slot.command:
                continue
            mistyped_key = free and not slot.rest and not word.quoted and "=" in word.text
            if not mistyped_key and (free or not word.quoted) and self._read(slot, word):
                self._take(slot)
                return True
        return False

    def _skip_pause(self) -> bool:
        """Drops a lone comma, colon or dash, unless it could be a minus."""
        word, after = self._words[0].typed, self._words[1].typed if len(self._words) > 1 else "0"
        pause = bool(_PAUSE.fullmatch(word)) and (word in ",;:." or not after[0].isdigit())
        if self._has_text and len(self._words) > 2 and self._words[1].quoted:  # The text only begins with a quotation.
            return False
        return pause and bool(self._words.popleft())

    def _skip_filler(self) -> bool:
        """Drops the `with` of `success with fear`, the `term` of `long term`, and the `segments` of `6 segments`."""
        word, last = self._words[0], len(self._words) == 1
        counted = [name.removesuffix("s") for name in self.values if name in self._own and self._own[name].number]
        unit = word.plain.removesuffix("s") in counted and (last or not self._has_text)
        chosen = [self.values[name] for name, slot in self._own.items() if self.values.get(name) in slot.keywords]
        tail = any(choice.endswith(f"_{word.plain}") for choice in chosen)
        joins = word.plain in _JOINERS and not last and not any(slot.free and not slot.keyed for slot in self._open())
        return not word.quoted and (unit or tail or joins) and bool(self._words.popleft())

    def _take(self, slot: Slot) -> None:
        taken = [word := self._words.popleft()]
        values = self._read(slot, word)
        others = [other for other in self._open() if other is not slot]
        if slot.rest and not word.quoted:
            taken += self._words
            self._words.clear()
            values = [" ".join(each.typed for each in taken)]
        elif slot.free and slot.many:
            while self._words and not any(is_keyword(self._words[0], other) for other in others):
                self._read(slot, self._words[0])
                taken.append(self._words.popleft())
            values = lists.names(taken)
        elif slot.free and not word.quoted:
            values = [word.text.rstrip(",;:") or word.text]
        while slot.many and not slot.free and self._words and values != [None]:
            if not (more := self._read(slot, self._words[0])) and self._words[0].typed not in (",", "and", "&"):
                break
            values += more
            self._words.popleft()
        if slot.free and (slot.many or (not word.quoted and (slot.rest or not slot.required))):
            self.loose[slot.name] = taken
        self._after_bare_name = slot.free and not word.quoted
        self._keep(slot, values, listed=word.text in ("+", "-"))

    def _keep(self, slot: Slot, values: list[Any], listed: bool = False) -> None:
        self.values[slot.name] = values if slot.many and (len(values) > 1 or listed or not slot.single) else values[0]

    def _read(self, slot: Slot, word: Word) -> list[Any]:
        if word.broken and (not slot.rest or word.text[0] in DOUBLE_QUOTES) and (slot.free or not self._has_text):
            raise self._refusal(
                f'The quotes around {brief(word.text)} do not pair up. Write "" for a quote inside quotes.'
            )
        if slot.free or slot.command or word.quoted:
            return slot.read(word.text)
        plain = word.plain if self._has_text else word._replace(text=word.text.translate(_BRACKETS)).plain
        read = [slot.read(piece) for piece in (filter(None, lists.COMMAS.split(plain)) if slot.many else [plain])]
        return [value for values in read for value in values] if all(read) else []

    def _hint(self, word: Word) -> str:
        slots = [slot for slot in self._open() if not slot.keyed]
        if SECRECY.fullmatch(word.plain.partition("=")[0]):
            if any(slot.private for slot in self._own.values()):
                return " Leave it out: the text is private unless you add `public`."
            hides = "visibility" in self._own
            return f' Did you mean "{visibility_in(word.plain)}"?' if hides else " It takes no visibility."
        keys = [f"{name}=" for name in (*self._own, *slots_of(Envelope))]
        if (
            close := did_you_mean(word.text[:40].partition("=")[0] + "=", keys)
            if "=" in word.text
            else did_you_mean(word.text[:40], [keyword for slot in slots for keyword in slot.keywords])
        ):
            return close
        if numeric := next(
            (slot for slot in slots if slot.number and any(c.isdigit() or c in "+-" for c in word.text)), None
        ):
            return f" `{numeric.name}` takes {numeric.takes()}."
        return _QUOTE_IT

    def _refusal(self, problem: str) -> Refused:
        return Refused("bad_command", f"{problem} Usage: {usage(self.command)}")
