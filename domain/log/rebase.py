"""Rebasing: a branch is played twice, a record at a time, as it stands (`old`) and as it is amended (`new`)."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import dropwhile

from msgspec import UNSET
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces import PieceBegun
from doomclock.domain.aggregate.set_pieces.commands import Prepare
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.countdown import (
    Cleared,
    CountdownEvent,
    Edited,
    Move,
    Renamed,
    Start,
    Started,
    VisibilityChanged,
)
from doomclock.domain.kernel.dice import DiceSource
from doomclock.domain.kernel.fields import same_outcome
from doomclock.domain.kernel.messages import Command, Event, Events
from doomclock.domain.kernel.principal import GM, Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.branch import Branch, RecordInForce
from doomclock.domain.log.kept_dice import KeptDice, numbered_rolls
from doomclock.domain.log.origins import counterparts
from doomclock.domain.log.play import play
from doomclock.domain.log.record import Record, Revision, apply, command_of, read_command, written
from doomclock.domain.log.secrecy_check import SecrecyCheck
from doomclock.domain.secrecy import audience
from doomclock.domain.shared.corrections import Correction, Dropped

_CHANGES_WHO_IS_WHO = (Started, Renamed, Cleared, VisibilityChanged, Edited)


class Rebase:
    """Puts a `replacement`, or nothing, in the place of a branch's first command, and decides the rest again.

    The results are complete once `steps` is exhausted. `why` says why each `dropped` command is no longer legal, and
    `heard_until` is the last public version whose events are unchanged, if any later one's are not.
    """

    def __init__(
        self,
        branch: Branch,
        present: TableState,
        replacement: Command | None,
        by: str | None,
        *,
        drop: bool,
        dice_source: DiceSource,
    ) -> None:
        self.target = branch.commands[0].amended
        self.replacement = replacement
        self.old = self.new = branch.table
        self.revisions: list[Revision] = []
        self.dropped: list[Dropped] = []
        self.why: dict[int, str] = {}
        self.heard_until: int | None = None
        self._to_do, self._present, self._by, self._drop = branch.commands, present, by, drop
        self._finished = self._has_rolled = False
        self._dice = KeptDice(dice_source)
        self._secrets = SecrecyCheck(branch.table)
        self._counterparts = {name: name for name in branch.table.countdowns}
        self._prepared_names: dict[str, str] = {}

    def steps(self) -> Iterator[None]:
        """Does the work, and yields after each record so that the caller can do something else meanwhile."""
        yield from self._dice.survey(Branch(self.old, self._to_do))
        for command in self._to_do:
            if command.amended is self.target:
                self._replace(command)
            elif self._has_converged():  # The same commands on the same table would give the same events.
                self.old = self.new = self._present
                break
            else:
                self._decide_again(command)
            yield
        self._secrets.require_none_shown_at_the_end()
        self._to_do, self._finished = (), True

    def catch_up(self, records: Sequence[Record], present: TableState) -> bool:
        """Add to the work the records that were appended meanwhile. False if they could change what is done already."""
        events = [event for record in records for event in record.events]
        if not self._finished or any(isinstance(event, Correction | Started | Renamed | Cleared) for event in events):
            return False
        if self._has_rolled and any(event.shown_roll() for event in events):  # They may have taken that roll's number.
            return False
        self._to_do, self._present, self._finished = [RecordInForce(each, each) for each in records], present, False
        return True

    def _has_converged(self) -> bool:
        return self.old == self.new and list(self.old.countdowns) == list(self.new.countdowns)

    def _replace(self, first: RecordInForce) -> None:
        command, by = self.replacement, self._by
        events = play(self.new, command, self._context(first), GM, by) if command else ()
        self.revisions.append(Revision(self.target.seq, events, written(command) if command else None, by))
        if (was := prepared_start(command_of(self.target))) and (now := prepared_start(command)):
            self._prepared_names[was.name] = now.name
            self._secrets.require_as_secret(was.name, was.visibility, now.visibility)
        self._step(self.target, events, by)

    def _decide_again(self, in_force: RecordInForce) -> None:
        record = in_force.amended
        typed = command_of(record)
        command = with_names_replaced(typed, self._new_names())
        try:
            events = play(self.new, command, self._context(in_force), self._principal(record, command), record.by)
            self._require_no_namesake(typed, events)
        except Refused as refusal:
            events = ()
            self._leave_out(record, typed, refusal)
        if command == typed and len(events) == len(record.events) and all(map(same_outcome, record.events, events)):
            events = record.events
        else:
            self.revisions.append(_revision(in_force, command, events))
        self._step(record, events, record.by)

    def _leave_out(self, record: Record, command: Command, refusal: Refused) -> None:
        if not (self._drop or record.clock):  # Nobody chose to play what the clock recorded, so nobody is asked.
            cause = f"Record {record.seq}, `{command.verb()}`, would no longer be legal: {refusal}"
            raise Refused("conflict", f"{cause} Add `drop` after the number to leave such commands out.") from None
        self.dropped.append(Dropped(record.seq, written(command)))
        self.why[record.seq] = refusal.message

    def _new_names(self) -> dict[str, str]:
        """A later command follows the countdown that it was played on, whatever that is called now."""
        prepared = {was: now for was, now in self._prepared_names.items() if was not in self.old.countdowns}
        return {was: now for was, now in (prepared | self._counterparts).items() if was != now}

    def _require_no_namesake(self, typed: Command, events: Events) -> None:
        """If that countdown is gone, neither the command nor its set pieces may land on another of the same name."""
        for name in self.old.countdowns.keys() - self._counterparts.keys():
            if namesake := self.new.look_for(name):
                in_pieces = dropwhile(lambda event: not isinstance(event, PieceBegun), events)
                if refers_to(typed, name) or any(_is_about(event, namesake.name) for event in in_pieces):
                    raise Refused("unknown_name", f'The "{name}" that it was played on is not there.')

    def _principal(self, record: Record, command: Command) -> Principal:
        """A seat's move stands on a countdown that the amendment has hidden from it."""
        countdown = self.new.look_for(command.name) if record.from_a_seat and isinstance(command, Move) else None
        return GM if countdown and countdown.visibility != "public" else record.principal

    def _context(self, command: RecordInForce) -> Context:
        dice = self._dice.for_record(command, self.old, self.new, self._counterparts)
        return Context(dice, datetime.fromisoformat(command.stored.at))

    def _step(self, record: Record, events: Events, by: str | None) -> None:
        """Move both tables past a record, whose `events` and `by` are those of the new story."""
        old, new = self.old, self.new
        if events is not record.events and not self._has_rolled:
            made = {(self._counterparts.get(name), nth) for name, nth in numbered_rolls(record.events)}
            self._has_rolled = not numbered_rolls(events) <= made
        if self.heard_until is None:
            aired = list(audience.disclosures(old, record.events, record.by))
            if aired != list(audience.disclosures(new, events, by)):
                self.heard_until = max(record.version - bool(aired), 0)
        self.old, self.new = apply(old, record), apply(new, replace(record, events=events))
        if any(isinstance(event, _CHANGES_WHO_IS_WHO) for event in (*record.events, *events)):
            self._counterparts = counterparts(self.old, self.new)
            self._secrets.track_old(old, record.events, self.old)
            self._secrets.track_new(new, events, self.new)
            self._secrets.require_none_shown(self.new)


def prepared_start(command: Command | None) -> Start | None:
    prepared = read_command(command.command) if isinstance(command, Prepare) else None
    return prepared if isinstance(prepared, Start) else None


def refers_to(command: Command, countdown: str) -> bool:
    """True if the command refers to a countdown by that name."""
    return command.following(countdown, "\0") != command


def with_names_replaced(command: Command, new_names: Mapping[str, str]) -> Command:
    """The command with its countdowns under their new names. It goes by way of placeholders, since two may swap."""
    used = [(was, f"\0{place}") for place, was in enumerate(new_names) if refers_to(command, was)]
    for was, placeholder in used:
        command = command.following(was, placeholder)
    for was, placeholder in used:
        command = command.following(placeholder, new_names[was])
    return command


def _is_about(event: Event, name: str) -> bool:
    if isinstance(event, Renamed):
        return event.was == name
    return isinstance(event, CountdownEvent) and event.name == name


def _revision(in_force: RecordInForce, command: Command, events: Events) -> Revision:
    """Whole in itself, so that the latest revision of a record is all that a reader needs."""
    stored, amended = in_force.stored, in_force.amended
    own: list[Event | int] = [stored.events.index(event) if event in stored.events else event for event in events]
    replaced = (amended.by, amended.principal) != (stored.by, stored.principal)
    retyped = events and command != command_of(stored)
    return Revision(stored.seq, tuple(own), written(command) if retyped else None, amended.by if replaced else UNSET)
