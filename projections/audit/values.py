"""What must hold between records, before one is decided again: of their ids, and of the rules that made them."""

from collections import deque
from collections.abc import Iterator

from doomclock.domain.aggregate.table import MECHANICS
from doomclock.domain.kernel.countdown import CountdownEvent
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.log.record import EDITIONS, RULES_VERSION, Record
from doomclock.domain.shared.corrections import REMEMBERED_IDS
from doomclock.projections.transition import Transition

_TABLE = ""  # Stands for the table's own rules, among the mechanics' names.
_MAKERS = {event: mechanic.name for mechanic in MECHANICS for event in members(mechanic.events)}


class Editions:
    """Follows which edition of the rules each record was made under."""

    def __init__(self) -> None:
        self._newest: dict[str, int] = {}
        self._sound: tuple[int, dict[str, int] | None] | None = None

    def faults(self, record: Record) -> Iterator[str]:
        """Each edition that it names must have existed."""
        if self._sound == (record.rules, record.editions):
            return
        self._sound = record.rules, record.editions
        for name, edition in _editions(record).items():
            what = f"{name[:40]!r} rules" if name else "rules"
            known = EDITIONS.get(name, 1) if name else RULES_VERSION
            if 1 <= edition <= known:
                self._newest[name] = max(edition, self._newest.get(name, 1))
                continue
            self._sound = None
            if edition < 1:
                yield f"claims {what} {edition}, which never existed"
            else:
                upgrade = "It was written by a newer doomclock: upgrade to audit it"
                yield f"was made under {what} {edition}, and this doomclock knows {what} {known}. {upgrade}"

    def excuse(self, transition: Transition) -> int | None:
        """The older edition that may explain why a record is decided otherwise today, if one took part in it.

        A log that has reached a newer edition cannot plead an older one again.
        """
        record, made = transition.record, _editions(transition.record)
        known = {_TABLE: RULES_VERSION, **EDITIONS}
        older = {
            name: was for name, now in known.items() if self._newest.get(name, 1) <= (was := made.get(name, 1)) < now
        }
        if not record.amendment:  # Which may have decided any mechanic's commands again.
            countdowns = transition.before.countdowns
            named = (countdowns.get(event.name) for event in record.events if isinstance(event, CountdownEvent))
            took_part = {_MAKERS.get(type(event)) for event in record.events} | {each.kind() for each in named if each}
            older = {name: edition for name, edition in older.items() if name in took_part}
        return min(older.values(), default=None)


def _editions(record: Record) -> dict[str, int]:
    return {**(record.editions or {}), _TABLE: record.rules}


class Ids:
    """An id is not used twice while the service would still remember it."""

    def __init__(self) -> None:
        self._order: deque[tuple[bool, str]] = deque()
        self._seqs: dict[tuple[bool, str], int] = {}

    def repeated(self, record: Record) -> Iterator[str]:
        key = record.from_a_seat, record.id
        if key in self._seqs:
            yield f"has the id of record {self._seqs[key]}"
        self._seqs[key] = record.seq
        self._order.append(key)
        if len(self._order) > REMEMBERED_IDS:
            self._seqs.pop(self._order.popleft(), None)
