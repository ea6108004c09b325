"""The values of a document, each with the key that leads to it, so that every mistake can say where it is."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from doomclock.domain.kernel.refusal import Code, Refused, did_you_mean
from doomclock.domain.kernel.values import CONTROLS, MAX_NAME, MAX_POINTS, listed, name_key, visible_name_key
from doomclock.domain.mechanics.trackers.definition import MAX_BYTES

T = TypeVar("T")
U = TypeVar("U")
_MOST_SHOWN = 10
_UNPRINTABLE = re.compile(f"[{CONTROLS}\ud800-\udfff]")


class Mistake(NamedTuple):
    key: str
    message: str
    code: Code = "bad_command"


class Mistakes(Refused):
    """All that is wrong with a definition."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        shown = [f"`{key}`: {message}" for key, message, _ in mistakes[:_MOST_SHOWN]]
        more = [f"There are {len(mistakes) - _MOST_SHOWN:,} more."] if len(mistakes) > _MOST_SHOWN else []
        super().__init__(mistakes[0].code, " ".join([*shown, *more]))
        self.mistakes = mistakes


def too_long() -> Mistakes:
    return Mistakes([Mistake("the file", f"A definition is at most {MAX_BYTES // 1024} KiB.", "too_large")])


class Key(NamedTuple):
    """A value and its `path`. `found` gathers the mistakes of the whole document."""

    path: str
    name: str
    value: object
    found: list[Mistake]

    def read(self, reader: Callable[["Key"], T], otherwise: U) -> T | U:
        """A mistake is noted and reading goes on, so that all of them are reported at once. A missing key is none."""
        try:
            return otherwise if self.value is None else reader(self)
        except Mistakes as mistakes:
            self.found.extend(mistakes.mistakes)
            return otherwise

    def note(self, message: str, code: Code = "bad_command") -> None:
        self.found.append(Mistake(self.path or "the file", message, code))

    def wrong(self, message: str, code: Code = "bad_command") -> Mistakes:
        return Mistakes([Mistake(self.path or "the file", message, code)])

    def takes(self, what: str, known: Iterable[str] = (), code: Code = "bad_command") -> Mistakes:
        hint = did_you_mean(self.value[:40], known) if isinstance(self.value, str) and self.value else ""
        return self.wrong(f"It takes {what}, not {brief(self.value)}.{hint}", code)

    def entries(self, what: str, most: int, example: str) -> list["Key"]:
        """A table whose keys are the GM's own words."""
        if not isinstance(self.value, Mapping):
            raise self.takes(f"a table of {what}, as in {example}")
        if len(self.value) > most:
            raise self.wrong(f"It has {len(self.value):,} {what}, and the limit is {most}.", "too_large")
        entries: dict[str, Key] = {}
        for name, value in self.value.items():
            entry = self._within(str(name), value)
            if entries.setdefault(name_key(entry.name), entry) is not entry:
                entry.note("It is given twice. Capitals make no difference to a key.")
        return list(entries.values())

    def fields(self, *allowed: str) -> dict[str, "Key"]:
        """A table whose keys are ours: those given, in their order, and then the missing ones."""
        fields: dict[str, Key] = {}
        for entry in self.entries("keys", MAX_NAME, f"{{ {allowed[0]} = … }}"):
            if (name := re.sub("[ -]", "_", name_key(entry.name))) not in allowed:
                keys = listed((f"`{each}`" for each in allowed), "or")
                entry.note(f"There is no such key here.{did_you_mean(name[:40], allowed)} Use {keys}.")
            elif fields.setdefault(name, entry) is not entry:
                entry.note("It is given twice.")
        return fields | {name: self._within(name, None) for name in allowed if name not in fields}

    def items(self, what: str, most: int) -> list["Key"]:
        """Counted from 1, as people count."""
        if not isinstance(self.value, list | tuple):
            raise self.takes(f"a list of {what}")
        if len(self.value) > most:
            raise self.wrong(f"It has {len(self.value):,} {what}, and the limit is {most}.", "too_large")
        return [self._replace(path=f"{self.path}[{n}]", value=value) for n, value in enumerate(self.value, 1)]

    def text(self, most: int = MAX_NAME) -> str:
        if not isinstance(self.value, str) or not visible_name_key(self.value):
            raise self.takes("some text in quotes")
        if len(text := " ".join(self.value.split())) > most:
            raise self.wrong(f"It has {len(text):,} characters, and the limit is {most:,}.", "too_large")
        if control := _UNPRINTABLE.search(text):
            raise self.wrong(f"It holds the control character U+{ord(control[0]):04X}: remove it.")
        return text

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self.takes("true or false, without quotes")
        return self.value

    def number(self, least: int = -MAX_POINTS, most: int = MAX_POINTS, also: Sequence[str] = ()) -> int:
        """`also` are the words that could have stood in its place."""
        number = whole(self.value)
        if number is None or not least <= number <= most:
            span = "" if number is None else f" from {least:,} to {most:,}"
            what = listed([f"a whole number{span}", *(f'"{word}"' for word in also)], "or")
            raise self.takes(what, also, "too_large" if number is not None and number > most else "bad_command")
        return number

    def among(self, words: Iterable[str]) -> str | None:
        """The word that this value spells, in whatever case."""
        return next(
            (word for word in words if isinstance(self.value, str) and name_key(word) == name_key(self.value)), None
        )

    def itself(self) -> "Key":
        """The key's own name, to be read as a value."""
        return self._replace(value=self.name)

    def _within(self, name: str, value: object) -> "Key":
        step = name if re.fullmatch(r"[\w-]{1,40}", name) else brief(name)
        return Key(f"{self.path}.{step}" if self.path else step, name, value, self.found)


def whole(value: object) -> int | None:
    """A whole number, even if it was written as 3.0 or in quotes."""
    if isinstance(value, str) and re.fullmatch(r"[+-]?[0-9]{1,18}", name_key(value)):
        return int(name_key(value))
    return int(value) if type(value) is int or (type(value) is float and value.is_integer()) else None


def brief(value: object) -> str:
    if isinstance(value, str):
        return '"' + _UNPRINTABLE.sub("?", value if len(value) <= 40 else f"{value[:40]}…") + '"'
    if isinstance(value, Mapping | list | tuple):
        return "a table" if isinstance(value, Mapping) else "a list" if value else "an empty list"
    return "a huge number" if isinstance(value, int) and abs(value) > 10**20 else str(value).lower()[:40]
