"""What a record takes off the air: the countdowns that it hides or veils, or whose start it takes back."""

from doomclock.domain.kernel.countdown import VisibilityChanged
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Visibility
from doomclock.domain.log.record import Record
from doomclock.domain.secrecy.audience import SECRECY, events_in_context
from doomclock.domain.shared.corrections import Redone
from doomclock.projections.transition import Transition

Withdrawals = dict[int, Visibility]
"""The most that may still be shown of some countdowns, by origin."""


def may_withdraw(record: Record) -> bool:
    """A quick test, which spares most records the loading of their transition."""
    return record.is_correction or any(isinstance(event, VisibilityChanged) for event in record.events)


def withdrawals(transition: Transition) -> Withdrawals:
    """A clear withdraws nothing, since it is a move like any other."""
    record = transition.record
    if transition.subject and isinstance(record.events[0], Redone) and not transition.subject.record.is_correction:
        return withdrawals(transition.subject)
    if record.is_correction:
        after = visibilities(transition.after)
        changes = [(each, after.get(each.origin, "hidden")) for each in transition.before.countdowns.values()]
    else:
        changes = [
            (each.before.countdowns[each.event.name], each.event.visibility)
            for each in events_in_context(transition.before, record.events, record.by)
            if isinstance(each.event, VisibilityChanged)
        ]
    return {was.origin: now for was, now in changes if SECRECY[now] > SECRECY[was.visibility]}


def visibilities(table: TableState) -> dict[int, Visibility]:
    return {countdown.origin: countdown.visibility for countdown in table.countdowns.values()}
