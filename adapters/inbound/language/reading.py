"""Reads a line as its writer meant it, or refuses it before anything unmeant can go on air."""

import re
from typing import Any, NamedTuple

from doomclock.adapters.inbound.language import slips
from doomclock.adapters.inbound.language.line import Filling, is_keyword
from doomclock.adapters.inbound.language.second import refuse_a_second
from doomclock.adapters.inbound.language.slips import Slip
from doomclock.adapters.inbound.language.slots import Slot, brief, slots_of
from doomclock.adapters.inbound.language.verbs import find_verb
from doomclock.adapters.inbound.language.words import Word, quote, scan
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import bare

Given = tuple[type[Command], dict[str, Any]]
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]")
_NUMBERED = re.compile(r"#\d")


class Inner(NamedTuple):
    """A command within a line, and what stands `before` it."""

    before: str
    line: str


def read_line(line: str) -> Given:
    if _LINE_BREAK.search(line):
        first = _LINE_BREAK.split(line, maxsplit=1)[0]
        raise Slip("This has several lines. Send one command at a time, starting with", first[:200].strip())
    try:
        reading = _Reading(line, other_quotes=True)
    except Refused as refusal:
        try:  # `'Run' he said` and `«Non» dit-il` are texts that only begin with a quotation.
            reading = _Reading(line, other_quotes=False)
        except Refused:
            raise refusal from None
    return reading.checked()


class _Reading:
    def __init__(self, line: str, other_quotes: bool) -> None:
        self.line = line
        self.words, self.comment = scan(line, other_quotes=other_quotes)
        command, given = find_verb(self.words)
        self.slots = slots_of(command)
        title = next((slot.name for slot in self.slots.values() if slot.title), None)
        if title and not any(word.key == title for word in given):
            opening = next((word for word in given if not word.key), None)
            if not (opening and opening.quoted):
                self.words, self.comment = scan(line, other_quotes=other_quotes, numbered=True)
                _, given = find_verb(self.words)
        self.filling = Filling(command, given)
        self.values = self.filling.values

    def checked(self) -> Given:
        for name in self.filling.loose:  # What is past a limit is refused before it is searched.
            self.slots[name].accept(self.values[name])
        if inner := next((slot for slot in self.slots.values() if slot.command), None):
            self._hand_on(inner)
        elif self.values.get("public") or not any(slot.private for slot in self.slots.values()):
            self._guard()
        return self.filling.command, self.values

    def _hand_on(self, slot: Slot) -> None:
        words = self.values[slot.name]
        if isinstance(words, str):
            return
        before, last = self.line[: words[0].at], words[-1]
        if any(is_keyword(last, each) for each in self.slots.values() if each.name not in self.values):
            line = f"{before}{last.plain} {self.line[words[0].at : last.at].strip()}"
            raise Slip(f"`{last.plain}` goes before the command, or in quotes if it is part of it. Type", line)
        whole = len(words) == 1 and last.quoted
        self.values[slot.name] = Inner(before, last.text if whole else self.line[words[0].at :])

    def _guard(self) -> None:
        loose = self.filling.loose
        title = any(self.slots[name].title for name in loose)
        refuse_a_second(self.line, self.words, [word for words in loose.values() for word in words], title)
        for name, words in loose.items():
            self._guard_amount(self.slots[name], words)
            self._guard_secrecy(self.slots[name], words)
        if self.comment:
            self._guard_comment()

    def _guard_amount(self, slot: Slot, words: list[Word]) -> None:
        counter = next((each for each in self.slots.values() if each.number), None)
        if not counter or not slot.rest or slot.required:
            return
        text, given = self.values[slot.name], counter.name in self.values
        if not (found := slips.amount(bare(text), given)):
            return
        cause = f"{brief(found[0].strip(' ,:'))} looks like an amount, and would go on air as the {slot.name}."
        cause += " If it is text, put the text in quotes. If not,"
        rest = re.sub(re.escape(found[0]), "", text, count=1, flags=re.IGNORECASE).strip(" ,;:.")
        if given:
            raise Slip(f"{cause} give the whole amount as one number, as in", self._with(words, rest))
        if (number := slips.number_in(found[0])) is None:
            raise Slip(f"{cause} roll any dice yourself, and type one number for N in", self._with(words, f"N {rest}"))
        raise Slip(f"{cause} type", self._with(words, f"{number} {rest}"))

    def _guard_secrecy(self, slot: Slot, words: list[Word]) -> None:
        typed = " ".join('"…"' if word.quoted else word.typed for word in words)
        if "visibility" in self.slots:
            for word in words:
                if not word.quoted and slips.SECRECY.fullmatch(word.plain.partition("=")[0]):
                    cause = f"{brief(word.typed)} hides nothing, and needs quotes if it is a value."
                    raise Slip(f"{cause} Type", f"{self._with([word], '')} {slips.visibility_in(word.plain)}")
        if not (wish := slips.wish(bare(typed), slot.title)):
            return
        quoted = " ".join(map(quote, self.values[slot.name])) if slot.many else quote(self.values[slot.name])
        raise Slip(
            f"`{slot.name}` goes on air, and {brief(wish)} cannot change that. "
            "Leave a secret out, or keep it in a private note. To air it all, type",
            self._with(words, quoted),
        )

    def _guard_comment(self) -> None:
        text = next((slot for slot in self.slots.values() if slot.rest), None)
        words = self.filling.loose.get(text.name, []) if text else []
        if text and _NUMBERED.match(self.comment) and (words or text.name not in self.values):
            numbered = [word.typed for word in scan(self.comment, numbered=True)[0]]
            whole = quote(" ".join([*(word.typed for word in words), *numbered]))
            cause = f"{brief(numbered[0])} would start a comment and cut the {text.name} short."
            line = self._with(words, whole) if words else f"{self._with([], '')} {whole}"
            raise Slip(f"{cause} For a comment, put a space after the #. To air it all, type", line)
        if slips.wishes_in(bare(self.comment)):
            cause = f"{brief(self.comment)} is a comment, which hides nothing."
            if "visibility" in self.slots and "visibility" not in self.values:
                raise Slip(f"{cause} Type", f"{self._with([], '')} {slips.visibility_in(bare(self.comment))}")
            if text and text.name in self.values:
                raise Slip(f"{cause} `{text.name}` goes on air. To air it, type", self._with([], ""))

    def _with(self, words: list[Word], instead: str) -> str:
        """The line, without its comment, and with something else in the place of these words."""
        gone = {word.at for word in words}
        typed = (instead if words and w.at == words[0].at else "" if w.at in gone else w.typed for w in self.words)
        return " ".join(filter(None, map(str.strip, typed)))
