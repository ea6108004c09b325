"""Checks a document, and gives its definition or every mistake in it."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

from msgspec import json
from msgspec.structs import replace

from doomclock.domain.kernel.countdown import ENDS
from doomclock.domain.kernel.dice import MAX_SIDES
from doomclock.domain.kernel.refusal import did_you_mean
from doomclock.domain.kernel.values import MAX_DICE, MAX_POINTS, MAX_TEXT, clamp, listed, name_key
from doomclock.domain.mechanics.trackers.definition import (
    ASK,
    MAX_BYTES,
    MAX_METERS,
    MAX_MOVES,
    MAX_ROWS,
    MAX_RUNGS,
    Amount,
    Changes,
    DiceAmount,
    TrackerDefinition,
    TrackerEffect,
    TrackerMeter,
    TrackerMove,
    TrackerRoll,
    TrackerRow,
    sides_of,
)
from doomclock.domain.mechanics.trackers.keys import Key, Mistakes, too_long, whole

FILE_KEYS = ("name", "meters", "moves", "roll")
METER_KEYS = ("start", "min", "max", "ladder", "wrap", "at")
EFFECT_KEYS = ("spend", "add", "roll", "set", "say", "end")
MOVE_KEYS = (*EFFECT_KEYS, "every", "players")
ROLL_KEYS = ("die", "count", "at_least", "at_most", "total", "rows", "every")
CONDITIONS = ("on", "over", "under")

# Statuses, the words of `when` and of the odds, and the wildcards of the state machine.
_RESERVED = ("running", "paused", "halted", ENDS, "never", "*", "=")
_RANGE = re.compile(r"([0-9]{1,6}) ?(?:-+|to|\.\.) ?([0-9]{1,6})")


def read(document: Mapping[str, object]) -> TrackerDefinition:
    """Raises `Mistakes`."""
    root = Key("", "", document, [])
    definition = _Reader(root).definition()
    if root.found:
        raise Mistakes(root.found)
    if len(json.encode(document)) > MAX_BYTES:
        raise too_long()
    return definition


def misfit(meter: TrackerMeter) -> tuple[str, str] | None:
    """A key whose value the meter's bounds rule out, and why. An answer to `ask` is held to this too."""
    if meter.top <= meter.min:
        return "max", f"It must be above the meter's `min`, which is {meter.min:,}."
    highest = meter.min + meter.lap - 1 if meter.wrap else meter.top
    if not meter.min <= meter.start <= highest:
        return "start", f"It must be from {meter.min:,} to {highest:,}."
    return None


class _Reader:
    def __init__(self, root: Key) -> None:
        self._root = root
        self._file = root.fields(*FILE_KEYS)
        self._meters: dict[str, TrackerMeter] = {}
        self._endings: dict[str, str] = {}

    def definition(self) -> TrackerDefinition:
        file = self._file
        if file["name"].value is None:
            file["name"].note('It is missing. Begin the file with a line such as name = "Luck".')
        elif not (self._root.found or any(file[key].value for key in ("meters", "moves", "roll"))):
            self._root.note("It has nothing to track: give it `meters`, `moves` or a `roll`.")
        name = file["name"].read(Key.text, "")
        # An effect may name any meter, so all are known before the first `at` is read.
        entries = file["meters"].read(lambda key: key.entries("meters", MAX_METERS, "luck = { max = 3 }"), ())
        if file["meters"].value and not entries:  # Every mention of a meter would be reported as a mistake too.
            raise Mistakes(self._root.found)
        for meter, at in [self._meter(entry) for entry in entries]:
            self._meters[meter.name] = at.read(partial(self._with_at, meter), meter)
        roll = file["roll"].read(self._roll, None)
        entries = file["moves"].read(lambda key: key.entries("moves", MAX_MOVES, "rest = { add.luck = 1 }"), ())
        moves = [entry.read(self._move, None) for entry in entries]
        return TrackerDefinition(name, tuple(self._meters.values()), tuple(filter(None, moves)), roll)

    def _meter(self, key: Key) -> tuple[TrackerMeter, Key]:
        name = key.itself().read(Key.text, key.name)
        if name_key(name) == ASK or whole(name) is not None:
            key.note('A meter cannot be called "ask" or a number, because those are amounts.')
        keys = key.read(lambda key: key.fields(*METER_KEYS), None) or key._replace(value={}).fields(*METER_KEYS)
        mistakes_before = len(key.found)
        meter = self._meters[name] = _bounded(TrackerMeter(name, wrap=keys["wrap"].read(Key.flag, False)), keys)
        if len(key.found) == mistakes_before:
            if meter.wrap and meter.max is None and "max" not in meter.asks:
                keys["wrap"].note("Only a meter with a `max` or a `ladder` can wrap.")
            elif wrong := misfit(meter):
                keys[wrong[0]].note(wrong[1])
        return meter, keys["at"]

    def _with_at(self, meter: TrackerMeter, key: Key) -> TrackerMeter:
        def trigger(entry: Key) -> tuple[int | Literal["min", "max"], TrackerEffect]:
            return _place(meter, entry.itself()), self._effect(entry.fields(*EFFECT_KEYS))

        entries = key.entries("values", MAX_RUNGS, 'at.max = { end = "caught" }')
        return replace(meter, at=tuple(filter(None, (entry.read(trigger, None) for entry in entries))))

    def _move(self, key: Key) -> TrackerMove:
        keys = key.fields(*MOVE_KEYS)
        effect, every = self._effect(keys, may_ask=True), keys["every"].read(_interval, None)
        if every and effect.asks:
            keys["every"].note('`advance` has no amount to give, so a move cannot have both `every` and an "ask".')
        return TrackerMove(key.itself().text(), effect, every, keys["players"].read(Key.flag, False))

    def _roll(self, key: Key) -> TrackerRoll:
        keys = key.fields(*ROLL_KEYS)
        if keys["die"].value is None:
            keys["die"].note('It is missing. Give a die, such as "d20", or the name of a ladder of dice.')
        roll = TrackerRoll(
            die=keys["die"].read(self._die, MAX_SIDES),
            count=keys["count"].read(lambda key: self._amount(key, least=1, most=MAX_DICE), 1),
            at_least=keys["at_least"].read(lambda key: key.number(0, MAX_DICE), 0),
            at_most=keys["at_most"].read(lambda key: key.number(1, MAX_DICE), MAX_DICE),
            total=keys["total"].read(Key.flag, False),
            every=keys["every"].read(_interval, None),
        )
        if roll.at_least > roll.at_most:
            keys["at_least"].note(f"It cannot be above `at_most`, which is {roll.at_most}.")
        sides = roll.die if isinstance(roll.die, int) else max(sides_of(x) or 0 for x in self._meters[roll.die].ladder)
        dice = clamp(roll.count, roll.at_least, roll.at_most) if isinstance(roll.count, int) else roll.at_most
        highest = sides * dice if roll.total else sides
        items = keys["rows"].read(lambda key: key.items("rows", MAX_ROWS), ())
        return replace(roll, rows=tuple(filter(None, (i.read(lambda k: self._row(k, highest), None) for i in items))))

    def _die(self, key: Key) -> int | str:
        ladders = [name for name, meter in self._meters.items() if any(map(sides_of, meter.ladder))]
        label = key.value if isinstance(key.value, str) else ""
        if die := key.among(ladders) or sides_of(label):
            return die
        if whole(key.value) is not None:
            return key.number(1, MAX_SIDES)
        if several := re.fullmatch(r"([0-9]{1,3})(d[0-9]{1,3})", name_key(label)):
            raise key.wrong(f'It takes one die. Write die = "{several[2]}" and count = {several[1]}.')
        past_the_limit = re.fullmatch(r"d[1-9][0-9]+", name_key(label))
        what = f'a die from "d1" to "d{MAX_SIDES}", or the name of a meter whose ladder has dice on it'
        raise key.takes(what, ladders, "too_large" if past_the_limit else "bad_command")

    def _row(self, key: Key, highest: int) -> TrackerRow:
        keys = key.fields(*CONDITIONS, *EFFECT_KEYS)
        if sum(keys[condition].value is not None for condition in CONDITIONS) > 1:
            key.note("A row takes only one of `on`, `over` and `under`.")
        effect = self._effect(keys)
        if effect.roll:
            keys["roll"].note("A command rolls only once, so a row cannot roll again.")
        on = keys["on"].read(lambda key: _ranges(key, highest), ())
        return TrackerRow(effect, on, keys["over"].read(self._amount, None), keys["under"].read(self._amount, None))

    def _effect(self, keys: dict[str, Key], may_ask: bool = False) -> TrackerEffect:
        def changes(verb: str) -> Changes:
            entries = keys[verb].read(lambda key: key.entries("meters", MAX_METERS, f"{verb}.luck = 1"), ())
            return tuple(filter(None, (e.read(lambda key: self._change(key, verb, may_ask), None) for e in entries)))

        if (roll := keys["roll"].read(Key.flag, False)) and self._file["roll"].value is None:
            keys["roll"].note("There is nothing to roll: the file has no [roll].")
        say, end = keys["say"].read(lambda key: key.text(MAX_TEXT), None), keys["end"].read(self._ending, None)
        return TrackerEffect(changes("spend"), changes("add"), roll, changes("set"), say, end)

    def _change(self, key: Key, verb: str, may_ask: bool) -> tuple[str, Amount]:
        if not (name := key.itself().among(self._meters)):
            known = listed(self._meters) or "none"
            raise key.wrong(f"There is no such meter.{did_you_mean(key.name[:40], self._meters)} The file has {known}.")
        meter = self._meters[name]
        if verb == "set" and (label := key.among(meter.ladder)):
            return name, meter.ladder.index(label)
        if key.among([ASK]) and not may_ask:
            raise key.wrong('Only a move can "ask". Here, give a whole number or the name of a meter.')
        if not key.among(self._meters):
            if key.among(["max"]) and meter.max is None and "max" not in meter.asks:
                raise key.wrong(f"{name} has no `max`. Give it one, or use a number.")
            if isinstance(key.value, str) and (dice := DiceAmount.of(key.value)):
                return name, _within_limits(key, dice)
        words = [*([ASK] if may_ask else []), "min", "max", "1d6+1"]
        return name, self._amount(key, words, least=0 if verb == "spend" else -MAX_POINTS)

    def _amount(self, key: Key, also: Sequence[str] = (), least: int = -MAX_POINTS, most: int = MAX_POINTS) -> Amount:
        words = [*self._meters, *also]
        return key.among(words) or key.number(least, most, words)

    def _ending(self, key: Key) -> str:
        if key.among(_RESERVED):
            raise key.wrong(
                f'"{key.text()}" has a meaning of its own, so it cannot name an ending. Choose another word.'
            )
        return self._endings.setdefault(name_key(key.text()), key.text())


def _bounded(meter: TrackerMeter, keys: dict[str, Key]) -> TrackerMeter:
    """The meter with its ladder or its bounds, and its start."""
    fields: dict[str, Literal["start", "max"]] = {"start": "start", "max": "max"}
    asks = tuple(fields[name] for name, key in keys.items() if name in fields and key.among([ASK]))
    given = {name: key._replace(value=None) if name in asks else key for name, key in keys.items()}
    if keys["ladder"].value is None:
        least, most = given["min"].read(Key.number, 0), given["max"].read(lambda key: key.number(also=[ASK]), None)
        meter = replace(meter, min=least, max=most, asks=asks)
        usual = meter.min if "start" in asks or meter.wrap else clamp(0, meter.min, meter.top)
        return replace(meter, start=given["start"].read(lambda key: key.number(also=[ASK]), usual))
    for bound in ("min", "max"):
        if keys[bound].value is not None:
            keys[bound].note("A ladder's first and last labels are its bounds, so leave this out.")
    ladder = keys["ladder"].read(_ladder, ())
    meter = replace(meter, ladder=ladder, max=len(ladder) - 1 if ladder else None, asks=asks)
    return replace(meter, start=given["start"].read(lambda key: _rung(meter, key, [ASK]), 0) if ladder else 0)


def _within_limits(key: Key, dice: DiceAmount) -> str:
    if not (
        1 <= dice.handful.dice <= MAX_DICE and 1 <= dice.handful.sides <= MAX_SIDES and abs(dice.bonus) <= MAX_POINTS
    ):
        raise key.takes(f"1 to {MAX_DICE} dice of 1 to {MAX_SIDES} sides")
    return str(dice)


def _interval(key: Key) -> str:
    return key.text().rstrip(". ") or key.text()


def _ladder(key: Key) -> tuple[str, ...]:
    items = key.items("labels", MAX_RUNGS)
    labels = tuple(str(item.number()) if type(item.value) is int else item.text() for item in items)
    if len(labels) < 2:
        raise key.wrong('It needs at least two labels, lowest first, as in ["calm", "wary", "hostile"].')
    return labels


def _rung(meter: TrackerMeter, key: Key, also: list[str]) -> int:
    rung = meter.rung(str(key.value)) if isinstance(key.value, str) or whole(key.value) else None
    if rung is None and (rung := whole(key.value)) not in range(len(meter.ladder)):
        words = [*meter.ladder[:12], *also]
        raise key.takes(listed((f'"{word}"' for word in words), "or"), meter.ladder)
    return rung or 0


def _place(meter: TrackerMeter, key: Key) -> int | Literal["min", "max"]:
    if key.among(["min"]):
        return "min"
    if key.among(["max"]):
        if meter.max is None and "max" not in meter.asks:
            raise key.wrong("The meter has no `max` to reach. Give it one, or use a number, as in at.6.")
        return "max"
    if meter.ladder:
        return _rung(meter, key, ["min", "max"])
    place = key.number(meter.min, meter.top, ["min", "max"])
    return "max" if meter.wrap and place == meter.max else place


def _ranges(key: Key, highest: int) -> tuple[tuple[int, int], ...]:
    def span(key: Key) -> tuple[int, int]:
        found = _RANGE.fullmatch(name_key(key.value)) if isinstance(key.value, str) else None
        first, last = (int(found[1]), int(found[2])) if found else (whole(key.value) or 0,) * 2
        if not 1 <= first <= last <= highest:
            raise key.takes(f'a face from 1 to {highest:,}, a rising range such as "2-9", or a list of those')
        return first, last

    several = isinstance(key.value, list | tuple) and key.value
    return tuple(map(span, key.items("faces", MAX_SIDES) if several else [key]))
