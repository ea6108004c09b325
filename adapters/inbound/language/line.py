"""Hands the words of a line to a command's fields, matching names against the board."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

from doomclock.adapters.inbound.language import lists
from doomclock.adapters.inbound.language.board import Board, Match, matches
from doomclock.adapters.inbound.language.slots import Slot, brief, keys_of, slots_of
from doomclock.adapters.inbound.language.usage import misuse
from doomclock.adapters.inbound.language.verbs import find_verb
from doomclock.adapters.inbound.language.words import DOUBLE_QUOTES, Word, joined
from doomclock.domain.kernel.messages import Envelope
from doomclock.domain.kernel.refusal import Refused

_BRACKETS = str.maketrans("", "", "()[]")
_PAUSE = re.compile(r"[,;:.]( |$)|[-–—]{1,2} \D")  # A dash before a digit could be a minus.


class Inner(NamedTuple):
    """A command within a line, and the words `before` it."""

    before: str
    line: str


class Fields:
    """Fills the fields given as key=value first, then the required ones in order, then the rest.

    Each `_take` or `_skip` method uses up some of the words that are `left`, or returns False if they do not fit.
    `unquoted` has the words of each text and new name that came without quotes, for the rules in `on_air`.
    `matched` has, for each name that was found on the board, every way to match it, the longest first.
    """

    def __init__(self, line: list[Word], board: Board) -> None:
        self.line, self.board = line, board
        self.command, given = find_verb(line)
        self.slots = slots_of(self.command)
        self._keys = keys_of(Envelope) | keys_of(self.command)
        self.left = [word if word.key in self._keys else word.unkeyed() for word in given]
        self.values: dict[str, Any] = {}
        self.unquoted: dict[str, list[Word]] = {}
        self.matched: list[list[Match]] = []
        self._nests = any(slot.command for slot in self.slots.values())
        self._has_text = any(slot.rest and not (slot.keyed or slot.quoted) for slot in self.slots.values())
        self._past_amounts = False

    def fill(self) -> None:
        self.board.allow(self.command)
        self._take_keys()
        while (due := self.due()) or self.left:
            if due and not self.left:
                raise misuse(self.command, f"`{due.name}` is missing: give {due.takes()}.")
            if not (self._take_required(due) if due else self._take_optional()):
                raise self._misfit(due)
            if self._nests:
                self._take_keys()

    def open(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.name not in self.values]

    def due(self) -> Slot | None:
        return next((slot for slot in self.open() if slot.required), None)

    def _take_keys(self) -> None:
        """Takes each key=value. In a command that holds another, only those before the next word are its own."""
        others = []
        while self.left and ((key := self.left[0].key) or not self._nests):
            if not key:
                others.append(self.left.pop(0))
            elif self._keys[key].name in self.values:
                raise misuse(self.command, f"`{self._keys[key].name}` is given twice.")
            elif not self._take(self._keys[key]):
                raise self._misfit(self._keys[key])
        self.left = others + self.left

    def _take_required(self, slot: Slot) -> bool:
        word, names = self.left[0], self.board.names(slot, self.values)
        if slot.command:
            return self._take_keyword() or self._take_command(slot)
        if slot.rest and not slot.private and self._skip_pause():
            return True
        if not matches(self.left, names) and matches(self.left[1:], names):  # `tick 2 alarm`
            return self._take_value() or self._take(slot)
        if self._name_before(word) and word.text.istitle() and word.text.isalpha():  # `Time Loop 8` lacks its quotes.
            return self._take(slot)
        return self._take(slot) or self._take_keyword() or self._take_value() or self._skip_pause()

    def _take_optional(self) -> bool:
        """A name or a text would take any word, so it is tried last."""
        if self._take_keyword() or self._take_value() or self._take_credit():
            return True
        if self._skip_pause() or self._skip_filler():
            return True
        self._past_amounts = True  # `advance round 3` does not mean three rounds.
        texts = [slot for slot in self.open() if slot.free and not slot.keyed]
        return self._take(*(slot for slot in texts if self.left[0].quoted or not slot.quoted))

    def _take_keyword(self) -> bool:
        return self._take(*self._keyword_slots(self.left[0]))

    def _take_value(self) -> bool:
        """A number, a die or a choice, for any open slot."""
        slots = [slot for slot in self.open() if not (slot.free or slot.flag or slot.keyed or slot.command)]
        return not self.left[0].quoted and self._take(*(s for s in slots if not (s.number and self._past_amounts)))

    def _take(self, *slots: Slot) -> bool:
        """Gives the next words to the first of the slots that they fit."""
        for slot in slots:
            if found := self._name_on_board(slot) or self._as_written(slot):
                self.values[slot.name], self.left = found.value, self.left[len(found.words) :]
                return True
        return False

    def _name_on_board(self, slot: Slot) -> Match | None:
        if not (found := matches(self.left, self.board.names(slot, self.values), slot.plural)):
            return None
        self.matched.append(found)
        name, words = found[0]
        return Match(" ".join(word.text for word in words).rstrip(",;:") if slot.as_typed else name, words)

    def _as_written(self, slot: Slot) -> Match | None:
        words = self.left[:1] if self.left[0].key else self.left
        found = self._text(slot, words) if slot.free or slot.command else self._value(slot, words)
        if found and slot.free and slot.name in self.slots and not all(word.quoted for word in found.words):
            self.unquoted[slot.name] = found.words
        return found

    def _text(self, slot: Slot, words: list[Word]) -> Match | None:
        """A list of names, something in quotes, the rest of the line, or a name such as `Guard` or `Guard #2`."""
        first, *after = words
        if first.broken and (not slot.rest or first.text[0] in DOUBLE_QUOTES):
            return None
        if slot.many:
            words = [first, *takewhile(lambda w: not (w.broken or w.typed == "by" or self._keyword_slots(w)), after)]
            if slot.required and not first.key:
                lists.check_people(self.command.verb(), words)
            return Match(lists.names(words), words)
        if first.quoted or first.key:
            return Match(first.text, [first])
        if slot.rest:
            return Match(joined(words), words)
        words = words[:2] if re.match(r"#\d", joined(after[:1])) else [first]
        return Match(joined(words).rstrip(",;:") or first.text, words)

    def _value(self, slot: Slot, words: list[Word]) -> Match | None:
        """A duration such as `1 hour 30 minutes`, the faces of some dice, or what one word means."""
        if slot.pattern and not slot.number:
            for count in range(min(len(words), 6), 1, -1):
                if whole := slot.read("".join(word.plain for word in words[:count])):
                    return Match(whole[0], words[:count])
        if not (values := self._read(slot, words[0])):
            return None
        if not slot.many or (slot.single and values == [None]):
            return Match(values[0], words[:1])
        words = list(takewhile(lambda word: self._read(slot, word) or word.typed in (",", "and", "&"), words))
        values = [value for word in words for value in self._read(slot, word)]
        is_total = slot.single and len(values) == 1 and words[0].text not in ("+", "-")
        return Match(values[0] if is_total else values, words)

    def _read(self, slot: Slot, word: Word) -> list[Any]:
        if word.quoted:
            return slot.read(word.text)
        plain = word.plain if self._has_text else word._replace(text=word.text.translate(_BRACKETS)).plain
        if slot.flag and not word.key:
            return [True] if plain == slot.name else []
        pieces = filter(None, lists.COMMAS.split(plain)) if slot.many else [plain]
        read = [self.board.dice(slot, piece, self.values) or slot.read(piece) for piece in pieces]
        return [value for values in read for value in values] if all(read) else []

    def _keyword_slots(self, word: Word) -> list[Slot]:
        """The open slots that have the word as their flag or as one of their choices."""
        slots = [] if word.quoted or word.key else [slot for slot in self.open() if slot.keywords and not slot.keyed]
        return [slot for slot in slots if any(slot.flag or value in slot.keywords for value in self._read(slot, word))]

    def _take_command(self, slot: Slot) -> bool:
        words, last = self.left, self.left[-1]
        before = joined(self.line[: words[0].at])
        if self._keyword_slots(last):
            cause = f"`{last.plain}` goes before the command, or in quotes if it is part of it."
            raise Refused("bad_command", cause, suggestions=(f"{before} {last.plain} {joined(words[:-1])}",))
        self.values[slot.name], self.left = Inner(before, last.text if len(words) == 1 else joined(words)), []
        return True

    def _take_credit(self) -> bool:
        """A closing `by NAME`."""
        by, *name = self.left
        if by.typed.lower() != "by" or "by" in self.values:
            return False
        if (found := matches(name, self.board.people())) and found[0].words == name:
            self.values["by"], self.left = found[0].value, []
        elif len(name) == 1 and name[0].text[:1].isalpha():
            raise misuse(self.command, f"This table knows nobody called {brief(name[0].text)}. Use by= for a new name.")
        return not self.left

    def _skip_pause(self) -> bool:
        """Drops a lone comma, colon or dash."""
        if self._has_text and len(self.left) > 2 and self.left[1].quoted:  # The text only begins with a quotation.
            return False
        return bool(_PAUSE.match(joined(self.left[:2])) and self.left.pop(0))

    def _skip_filler(self) -> bool:
        """Drops the `segments` of `6 segments`, the `term` of `long term`, and the `with` of `success with fear`."""
        word, *after = self.left
        given = [slot for slot in self.slots.values() if slot.name in self.values]
        units = [slot.name.removesuffix("s") for slot in given if slot.number]
        is_unit = word.plain.removesuffix("s") in units and not (after and self._has_text)
        is_tail = any(str(self.values[slot.name]).endswith(f"_{word.plain}") for slot in given if slot.choices)
        joins = word.plain in ("with", "and", "&") and after and self._keyword_slots(after[0])
        return bool(not word.quoted and (is_unit or is_tail or joins) and self.left.pop(0))

    def _name_before(self, word: Word) -> Slot | None:
        """The slot of an unquoted name that is not on the board, if the word comes straight after one."""
        names = (name for name, words in self.unquoted.items() if words[-1].at == word.at - 1 and not words[0].key)
        return next((self.slots[name] for name in names), None)

    def _misfit(self, due: Slot | None) -> Refused:
        """Why no slot takes the next word."""
        word, optional = self.left[0], [] if due else [slot for slot in self.open() if not slot.keyed]
        cause = due.misfit(word.text).message if due else f"{brief(word.text)} fits nothing in `{self.command.verb()}`."
        if word.broken:
            cause = f'The quotes around {brief(word.text)} do not pair up. Write "" for a quote inside quotes.'
        elif (amount := next((slot for slot in optional if slot.number), None)) and re.search(r"[-+\d]", word.text):
            cause += f" `{amount.name}` {'comes first' if self._read(amount, word) else f'takes {amount.takes()}'}."
        elif (name := self._name_before(word)) and word.text[:1].isalpha() and "=" not in word.text:
            self.board.require(name, f"{self.values[name.name]} {word.text}")
            cause += " Put quotes around a new name of several words."
        elif text := next((slot for slot in optional if slot.quoted), None):
            cause += f" A {text.name} needs quotes."
        return misuse(self.command, cause)
