"""Hands the words of a line to a command's fields, matching names against the board."""

import re
from collections import deque
from itertools import islice
from typing import Any, NamedTuple

from doomclock.adapters.inbound.language import lists
from doomclock.adapters.inbound.language.board import Board, Match, matches
from doomclock.adapters.inbound.language.slots import Slot, brief, keys_of, slots_of
from doomclock.adapters.inbound.language.usage import usage
from doomclock.adapters.inbound.language.verbs import find_verb
from doomclock.adapters.inbound.language.words import DOUBLE_QUOTES, Word, joined
from doomclock.domain.kernel.messages import Envelope
from doomclock.domain.kernel.refusal import Refused, did_you_mean

_BRACKETS = str.maketrans("", "", "()[]")
_PAUSE = re.compile(r"[,;:.]|[-–—]{1,2}")
_NUMBERED = re.compile(r"#\d")
_JOINERS = ("with", "and", "&")


class Inner(NamedTuple):
    """A command within a line, and the words `before` it."""

    before: str
    line: str


class Fields:
    """Fills the fields given as key=value first, then the required ones in order, then the rest.

    `unquoted` has the words of each text and new name that came without quotes, for the rules in `on_air`.
    `matched` has, for each name that was found on the board, every way to match it, the longest first.
    """

    def __init__(self, words: list[Word], board: Board) -> None:
        self.command, given = find_verb(words)
        self.slots = slots_of(self.command)
        self.values: dict[str, Any] = {}
        self.unquoted: dict[str, list[Word]] = {}
        self.matched: list[list[Match]] = []
        self.left = deque(given)
        self._line, self._board = words, board
        self._keys = keys_of(Envelope) | keys_of(self.command)
        self._nests = any(slot.command for slot in self.slots.values())
        self._has_text = any(slot.rest and not (slot.keyed or slot.quoted) for slot in self.slots.values())
        self._new_name: Slot | None = None  # Set if the last word was an unquoted name that is not on the board.
        self._named = False  # Whether an optional name or text has been taken.

    def fill(self) -> None:
        self._board.allow(self.command)
        self._take_keys()
        while (due := next((slot for slot in self.open() if slot.required), None)) or self.left:
            self._fill_required(due) if due else self._fill_optional()
            if self._nests:
                self._take_keys()

    def open(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.name not in self.values]

    def _take_keys(self) -> None:
        """Takes each key=value. In a command that holds another, only those before the next word are its own."""
        others = []
        while self.left and (self.left[0].key in self._keys or not self._nests):
            if not (slot := self._keys.get(self.left[0].key or "")):
                others.append(self.left.popleft().unkeyed())
            elif slot.name in self.values:
                raise self._refusal(f"`{slot.name}` is given twice.")
            elif not self._take_name(slot):
                word = self.left.popleft()
                if not (values := self._read(slot, word)):
                    raise slot.misfit(word.text)
                self._keep(slot, lists.names([word]) if slot.free and slot.many else values, [word])
        self.left.extendleft(reversed(others))
        self._new_name = None

    def _fill_required(self, slot: Slot) -> None:
        if not self.left:
            raise self._refusal(f"`{slot.name}` is missing: give {slot.takes()}.")
        word = self.left[0] = self.left[0].unkeyed()
        if slot.command:
            return None if self._take_keyword() else self._take_command(slot)
        if slot.rest and not slot.private and self._skip_pause():
            return None
        if self._take_name(slot) or (self._name_comes_next(slot) and self._take_value(free=False)) or self._take(slot):
            return None
        # `Time Loop 8` is likelier a name that lacks its quotes than a flag that comes early.
        in_a_name = self._new_name and word.text.istitle() and word.text.isalpha()
        if in_a_name or not (self._take_keyword() or self._take_value(free=False) or self._skip_pause()):
            raise self._refusal(slot.misfit(word.text).message + self._quote_it(word))
        return None

    def _fill_optional(self) -> None:
        if not (
            self._take_keyword()
            or self._take_value(free=False)
            or self._take_credit()
            or self._skip_pause()
            or self._skip_filler()
            or self._take_value(free=True)
        ):
            word = self.left[0]
            raise self._refusal(f"{brief(word.text)} fits nothing in `{self.command.verb()}`.{self.hint(word)}")

    def _take_command(self, slot: Slot) -> None:
        words, last = list(self.left), self.left[-1]
        before = joined(self._line[: words[0].at])
        if any(_is_keyword(last, each) for each in self.open()):
            cause = f"`{last.plain}` goes before the command, or in quotes if it is part of it."
            raise Refused("bad_command", cause, suggestions=(f"{before} {last.plain} {joined(words[:-1])}",))
        self.values[slot.name] = Inner(before, last.text if len(words) == 1 and last.quoted else joined(words))
        self.left.clear()

    def _take_keyword(self) -> bool:
        word = self._unbracketed(self.left[0])
        slot = next((slot for slot in self.open() if _is_keyword(word, slot)), None)
        if slot and slot.flag:
            self._keep(slot, [True], [self.left.popleft()])
            return True
        return slot is not None and self._take(slot)

    def _take_value(self, free: bool) -> bool:
        """An amount cannot follow a name or a text, since `advance round 3` does not mean three rounds."""
        quoted = self.left[0].quoted
        for slot in self.open():
            barred = slot.flag or slot.keyed or slot.command or (slot.quoted and not quoted)
            late = not free and (quoted or (slot.number and self._named))
            if slot.free == free and not (barred or late) and self._take(slot):
                self._named |= free
                return True
        return False

    def _take_credit(self) -> bool:
        """A closing `by NAME`."""
        if self.left[0].typed.lower() != "by" or "by" in self.values:
            return False
        _, *name = self.left
        found = matches(name, self._board.people())
        if found and len(found[0].words) == len(name):
            self.values["by"] = found[0].name
            self.left.clear()
        elif len(name) == 1 and name[0].text[:1].isalpha():
            raise self._refusal(f"This table knows nobody called {brief(name[0].text)}. Use by= for a new name.")
        return not self.left

    def _skip_pause(self) -> bool:
        """Drops a lone comma, colon or dash, unless it could be a minus."""
        word, after = self.left[0].typed, self.left[1].typed if len(self.left) > 1 else "0"
        pause = bool(_PAUSE.fullmatch(word)) and (word in ",;:." or not after[0].isdigit())
        if self._has_text and len(self.left) > 2 and self.left[1].quoted:  # The text only begins with a quotation.
            return False
        return pause and bool(self.left.popleft())

    def _skip_filler(self) -> bool:
        """Drops the `with` of `success with fear`, the `term` of `long term`, and the `segments` of `6 segments`."""
        word, last = self.left[0], len(self.left) == 1
        given = {name: slot for name, slot in self.slots.items() if name in self.values}
        counted = [name.removesuffix("s") for name, slot in given.items() if slot.number]
        unit = word.plain.removesuffix("s") in counted and (last or not self._has_text)
        tail = any(self.values[n] in s.keywords and self.values[n].endswith(f"_{word.plain}") for n, s in given.items())
        joins = word.plain in _JOINERS and not last and any(_is_keyword(self.left[1], slot) for slot in self.open())
        return not word.quoted and (unit or tail or joins) and bool(self.left.popleft())

    def _name_comes_next(self, slot: Slot) -> bool:
        """As in `tick 2 alarm`."""
        return bool(matches(list(islice(self.left, 1, 16)), self._board.names(slot, self.values)))

    def _take_name(self, slot: Slot) -> bool:
        if not (found := matches(self.left, self._board.names(slot, self.values), slot.plural)):
            return False
        self.matched.append(found)
        typed = " ".join(self.left.popleft().text for _ in found[0].words).rstrip(",;:")
        self.values[slot.name], self._new_name = typed if slot.as_typed else found[0].name, None
        return True

    def _take(self, slot: Slot) -> bool:
        """Gives the slot as many of the next words as are its own. False if the first does not fit."""
        if self._take_name(slot):
            return True
        word, count = self.left[0], 1
        values = self._read(slot, word)
        if slot.rest and not word.quoted:
            count, values = len(self.left), [joined(list(self.left))]
        elif slot.free and slot.many:
            count, values = self._list(slot)
        elif slot.free and not word.quoted:
            count += len(self.left) > 1 and bool(_NUMBERED.match(self.left[1].typed))
            name = joined(list(islice(self.left, count)))
            values = [name.rstrip(",;:") or name]
        elif slot.many and values and values != [None]:
            for each in islice(self.left, 1, None):
                if not (more := self._read(slot, each)) and each.typed not in (",", "and", "&"):
                    break
                count, values = count + 1, values + more
        elif slot.pattern and not slot.number:  # `1 hour 30 minutes` is one value.
            for length in range(2, min(len(self.left), 6) + 1):
                if whole := slot.read("".join(each.plain for each in islice(self.left, length))):
                    count, values = length, whole
        if values:
            self._keep(slot, values, [self.left.popleft() for _ in range(count)])
        return bool(values)

    def _list(self, slot: Slot) -> tuple[int, list[str]]:
        words, others = [self.left[0]], [other for other in self.open() if other is not slot]
        for word in islice(self.left, 1, None):
            if word.typed == "by" or any(_is_keyword(word, other) for other in others):
                break
            self._read(slot, word)
            words.append(word)
        if slot.required and (stray := lists.stray(self.command.verb(), words)):
            raise stray
        return len(words), lists.names(words)

    def _keep(self, slot: Slot, values: list[Any], words: list[Word]) -> None:
        is_list = slot.many and (len(values) > 1 or words[0].text in ("+", "-") or not slot.single)
        self.values[slot.name] = values if is_list else values[0]
        self._new_name = slot if slot.free and not words[-1].quoted else None
        if slot.free and slot.name in self.slots and (slot.many or not words[0].quoted):
            self.unquoted[slot.name] = words

    def _read(self, slot: Slot, word: Word) -> list[Any]:
        if word.broken and (not slot.rest or word.text[0] in DOUBLE_QUOTES) and (slot.free or not self._has_text):
            problem = f'The quotes around {brief(word.text)} do not pair up. Write "" for a quote inside quotes.'
            raise self._refusal(problem)
        if slot.free or slot.command or word.quoted:
            return slot.read(word.text)
        plain = self._unbracketed(word).plain
        pieces = filter(None, lists.COMMAS.split(plain)) if slot.many else [plain]
        read = [self._board.dice(slot, piece, self.values) or slot.read(piece) for piece in pieces]
        return [value for values in read for value in values] if all(read) else []

    def _unbracketed(self, word: Word) -> Word:
        return word if self._has_text else word._replace(text=word.text.translate(_BRACKETS))

    def hint(self, word: Word) -> str:
        slots = [slot for slot in self.open() if not slot.keyed]
        if "=" in word.text:
            return did_you_mean(word.text[:40].partition("=")[0] + "=", [f"{key}=" for key in self._keys])
        if close := did_you_mean(word.text[:40], [keyword for slot in slots for keyword in slot.keywords]):
            return close
        if (numeric := next((slot for slot in slots if slot.number), None)) and re.search(r"[-+\d]", word.text):
            return f" `{numeric.name}` {'comes first' if self._named else f'takes {numeric.takes()}'}."
        text = next((slot for slot in slots if slot.quoted), None)
        return self._quote_it(word) or (f" A {text.name} needs quotes." if text else "")

    def _quote_it(self, word: Word) -> str:
        if not (self._new_name and word.text[:1].isalpha()):
            return ""
        self._board.require(self._new_name, f"{self.values[self._new_name.name]} {word.text}")
        return " Put quotes around a new name of several words."

    def _refusal(self, problem: str) -> Refused:
        return Refused("bad_command", f"{problem} Usage: {usage(self.command)}")


def _is_keyword(word: Word, slot: Slot) -> bool:
    """Whether a word is a slot's flag or one of its choices."""
    if word.quoted or word.key or slot.keyed:
        return False
    if slot.flag:
        return word.plain == slot.name
    return bool(slot.choices) and any(value in slot.keywords for value in slot.read(word.plain))
