"""A story played twice, side by side and a record at a time: as it stands (`old`), and as it is mended (`new`)."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET, Struct
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import Prepared
from doomclock.domain.aggregate.table import evolve
from doomclock.domain.kernel import values
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import CountdownEvent, Move, Renamed, Start, Started, VisibilityChanged
from doomclock.domain.kernel.dice import AT_THE_START, Dice, Rolling, Throw
from doomclock.domain.kernel.fields import same_outcome
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.counterparts import Counterparts, origin_of
from doomclock.domain.log.play import play
from doomclock.domain.log.record import Record, Revision, apply, command_of, read_command, written
from doomclock.domain.secrecy import audience
from doomclock.domain.secrecy.audience import SECRECY
from doomclock.domain.shared.corrections import Dropped


class RecordInForce(NamedTuple):
    """A command in force: as it was `stored`, and as earlier amendments have `mended` it."""

    stored: Record
    mended: Record


class Branch(Struct, frozen=True):
    """The commands in force from some record on, and the table just before the first of them."""

    table: TableState
    commands: Sequence[RecordInForce]


class Rebase:
    """`reasons` says why each dropped command is no longer legal."""

    def __init__(self, story: Branch, rolling: Rolling) -> None:
        self.old = self.new = story.table
        self.revisions: list[Revision] = []
        self.dropped: list[Dropped] = []
        self.reasons: dict[int, str] = {}
        self.heard_until: int | None = None
        self._rolling = rolling
        self._highest = _highest_nths(story)
        self._counterparts = Counterparts(story.table)
        self._prepared_names: dict[str, str] = {}
        self._unaired_names: set[str] = set()

    def replace_command(self, record: Record, command: Command | None, by: str | None) -> None:
        events = play(self.new, command, self._context(record), GM, by) if command else ()
        self.revisions.append(Revision(record.seq, events, written(command) if command else None, by))
        if (was := _prepared_start(record.events)) and (now := _prepared_start(events)):
            self._prepared_names[was.name] = now.name
        self._step(record, events, by)

    def decide_again(self, told: RecordInForce, drop: bool) -> None:
        stored, record = told
        typed = command_of(record)
        command = self._following(typed)
        try:
            events = play(self.new, command, self._context(record), self._principal(record, command), record.by)
        except Refused as refusal:
            if not drop:
                cause = f"Record {record.seq}, `{command.verb()}`, would no longer be legal: {refusal}"
                raise Refused("conflict", f"{cause} Add `drop` after the number to leave such commands out.") from None
            events = ()
            self.dropped.append(Dropped(record.seq, written(typed)))
            self.reasons[record.seq] = refusal.message
        if command != typed or len(events) != len(record.events) or not all(map(same_outcome, record.events, events)):
            self.revisions.append(_revision(stored, record, command, events))
        self._step(record, events, record.by)

    def _following(self, command: Command) -> Command:
        """Aimed at the same countdown, whatever that is called now."""
        names = self._prepared_names | self._counterparts.names
        followed = (command.following(was, now) for was, now in names.items() if was != now)
        return next((each for each in followed if each != command), command)

    def _principal(self, record: Record, command: Command) -> Principal:
        """A seat's move stands on a countdown that the amendment has hidden from it."""
        countdown = self.new.look_for(command.name) if record.from_a_seat and isinstance(command, Move) else None
        return GM if countdown and countdown.visibility != "public" else record.principal

    def _context(self, record: Record) -> Context:
        """Each roll that the record made is kept for the same countdown, in the same order."""
        kept: dict[tuple[int, int | None], Throw] = {}
        rolls: dict[int, int] = {}
        for name, origin, throw in _throws(self.old, record):
            if throw.nth == AT_THE_START:
                kept[origin, None] = throw
                continue
            was, now = self.old.countdowns.get(name), self.new.countdowns.get(self._counterparts.names.get(name, ""))
            if was and now and was.origin == origin:  # A set piece that is set off sooner gives it another origin.
                origin = now.origin
            so_far = (each.rolls for each in self.new.countdowns.values() if each.origin == origin)
            kept[origin, rolls.setdefault(origin, max(so_far, default=0))] = throw
            rolls[origin] += 1
        dice = Dice(self._rolling.secret(self.new), record.base, kept, self._highest)
        return Context(dice, datetime.fromisoformat(record.at))

    def _step(self, record: Record, events: Events, by: str | None) -> None:
        if self.heard_until is None:
            heard = list(audience.disclosures(self.old, record.events, record.by))
            if heard != list(audience.disclosures(self.new, events, by)):
                self.heard_until = max(record.version - bool(heard), 0)
        for event in record.events:
            was = self.old.countdowns.get(event.was) if isinstance(event, Renamed) else None
            if was and was.visibility == "hidden":
                self._unaired_names.add(values.name_key(was.name))
        self.old, self.new = apply(self.old, record), apply(self.new, replace(record, events=events))
        self._counterparts.see(record.base, record.events, events)
        if any(isinstance(event, Started | VisibilityChanged | Renamed) for event in (*record.events, *events)):
            self._require_no_more_shown()

    def _require_no_more_shown(self) -> None:
        for name, new_name in self._counterparts.names.items():
            was, now = self.old.countdowns[name].visibility, self.new.countdowns[new_name].visibility
            if SECRECY[now] < SECRECY[was]:
                way = f"Keep it {was}, and use `reveal` when it should be seen."
                raise Refused("conflict", f'That would show more of "{name}", which is {was}. {way}')
            if now != "hidden" and new_name != name and values.name_key(new_name) in self._unaired_names:
                raise Refused("conflict", f'That would put the hidden name "{new_name}" on air. Use `rename` for that.')


def _throws(table: TableState, record: Record) -> Iterator[tuple[str, int, Throw]]:
    """The service's rolls in a record, each with its countdown's name and origin."""
    for event in record.events if any(event.cast() for event in record.events) else ():
        table = evolve(table, event)
        if isinstance(event, CountdownEvent) and (cast := event.cast()) and not cast.physical:
            origin = (
                origin_of(event, record.base) if isinstance(event, Started) else table.countdowns[event.name].origin
            )
            yield event.name, origin, cast.throw


def _highest_nths(story: Branch) -> dict[int, int]:
    highest: dict[int, int] = {}
    table = story.table
    for _, record in story.commands:
        for _name, origin, throw in _throws(table, record):
            highest[origin] = max(highest.get(origin, 0), throw.nth or 0)
        table = apply(table, record)
    return highest


def _prepared_start(events: Events) -> Start | None:
    command = read_command(events[0].command) if events and isinstance(events[0], Prepared) else None
    return command if isinstance(command, Start) else None


def _revision(stored: Record, mended: Record, command: Command, events: Events) -> Revision:
    """Whole in itself, so that the latest revision of a record is all that a reader needs."""
    own: list[Event | int] = [stored.events.index(event) if event in stored.events else event for event in events]
    replaced = (mended.by, mended.principal) != (stored.by, stored.principal)
    retyped = events and command != command_of(stored)
    return Revision(stored.seq, tuple(own), written(command) if retyped else None, mended.by if replaced else UNSET)
