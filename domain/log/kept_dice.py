"""A rule of amendments: no die that has been shown changes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from doomclock.domain.aggregate.table import evolve
from doomclock.domain.kernel.countdown import Cleared, CountdownEvent, Renamed, Started
from doomclock.domain.kernel.dice import AT_THE_START, Dice, DiceSource, RawRoll
from doomclock.domain.kernel.messages import Event, Events
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.log.branch import Branch, RecordInForce
from doomclock.domain.log.record import Record


class KeptDice:
    """Gives each record that is decided again the rolls that it has made, for the same countdowns in the same order."""

    def __init__(self, dice_source: DiceSource) -> None:
        self._dice_source = dice_source
        self._in_force: dict[int, set[int]] = defaultdict(set)  # By origin, the `nth` of each roll in the branch.
        self._highest: dict[int, int] = {}

    def survey(self, branch: Branch) -> Iterator[None]:
        """Find the rolls in force, so that a new one takes none of their numbers. It yields after each record."""
        table = branch.table
        for command in branch.commands:
            for _, origin, throw in _throws(table, command.amended):
                self._in_force[origin].add(throw.nth or 0)
            for event in command.amended.events:
                if isinstance(event, Started | Renamed | Cleared):  # Only which name has which origin matters here.
                    table = evolve(table, event)
            yield
        self._highest = {origin: max(nths) for origin, nths in self._in_force.items()}

    def for_record(
        self, command: RecordInForce, old: TableState, new: TableState, counterparts: Mapping[str, str]
    ) -> Dice:
        """`old` and `new` are the tables just before it."""
        kept: dict[tuple[int, int | None], RawRoll] = {}
        rolls = {each.origin: each.rolls for each in new.countdowns.values()}

        def keep(origin: int, throw: RawRoll) -> None:
            kept[origin, rolls.setdefault(origin, 0)] = throw
            rolls[origin] += 1

        for name, origin, throw in _throws(old, command.amended):
            was, now = old.countdowns.get(name), new.countdowns.get(counterparts.get(name, ""))
            if throw.nth == AT_THE_START:
                kept[origin, None] = throw
            else:  # A set piece that is set off sooner gives its countdown another origin.
                keep(now.origin if was and now and was.origin == origin else origin, throw)
        if command.revisions:
            former, old_names = _former_rolls(command), {now: was for was, now in counterparts.items()}
            for name, countdown in new.countdowns.items():
                for nth in self._to_restore(countdown, old_names.get(name, name), former):
                    keep(countdown.origin, RawRoll((), None, nth))  # The secret gives the same faces again.
        return Dice(self._dice_source.secret(new), command.stored.base, kept, self._highest)

    def _to_restore(self, countdown: Countdown, name: str, former: set[tuple[str, int]]) -> list[int]:
        """The numbers of the rolls that an amendment took out of this record, and that no roll in force has taken.

        Using them again gives the same faces.
        """
        later = self._in_force.get(countdown.origin, set())
        earlier_up_to = countdown.highest_nth if countdown.rolls == countdown.highest_nth else 0  # Unless it has gaps.
        unused = {(rolled_for, nth) for rolled_for, nth in former if nth > earlier_up_to and nth not in later}
        if under_this_name := {nth for rolled_for, nth in unused if rolled_for == name}:
            return sorted(under_this_name)
        # If it has been renamed since, a roll is known by the gap that it left in the countdown's numbers.
        highest = max(countdown.highest_nth, self._highest.get(countdown.origin, 0))
        return sorted({nth for _, nth in unused if nth < highest})


def _throws(table: TableState, record: Record) -> Iterator[tuple[str, int, RawRoll]]:
    """The service's rolls in a record, each with its countdown's name and origin."""
    for event in record.events:
        if isinstance(event, Started | Renamed | Cleared):
            table = evolve(table, event)
        if isinstance(event, CountdownEvent) and (rolled := event.shown_roll()) and not rolled.physical:
            yield event.name, table.countdowns[event.name].origin, rolled.raw


def _former_rolls(command: RecordInForce) -> set[tuple[str, int]]:
    """The name and the `nth` of every roll that the service has made in any version of a record."""
    revised = (event for revision in command.revisions for event in revision.events if isinstance(event, Event))
    return numbered_rolls((*command.stored.events, *revised))


def numbered_rolls(events: Events) -> set[tuple[str, int]]:
    casts = ((each.name, each.shown_roll()) for each in events if isinstance(each, CountdownEvent))
    return {(name, rolled.raw.nth) for name, rolled in casts if rolled and rolled.raw.nth}
