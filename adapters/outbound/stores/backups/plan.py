"""Works out what a store should hold after a restore, from what it holds and what its backups do."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from doomclock.adapters.application.seats import Seat, seat_of
from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.backups.chain import Fragments
from doomclock.adapters.outbound.stores.backups.contents import Contents
from doomclock.domain.kernel.values import name_key

_HASH = 64  # A seat's key and its revocation's both end in the token's hash.
_LONGEST_NAME = 64


@dataclass
class TablePlan:
    """`held` is how many of the `lines` the store has. `displaced` is the table's own name, if another now has it."""

    lines: list[bytes]
    held: int
    lost: range
    end_is_proved: bool
    displaced: str | None


@dataclass
class Plan:
    """`values` are all that the store is to hold, and `seats` the keys among them that a backup gave back."""

    tables: dict[str, TablePlan] = field(default_factory=dict)
    values: dict[str, bytes] = field(default_factory=dict)
    seats: dict[str, Seat] = field(default_factory=dict)

    @property
    def adds_records(self) -> bool:
        return any(table.held < len(table.lines) for table in self.tables.values())


def plan(present: Contents, backups: Sequence[Contents], revocations: Collection[str]) -> Plan:
    """The backups are given newest first. What the store still holds wins over any of them."""
    found = {table: Fragments(lines) for table, lines in present.logs.items()}
    result, displaced = Plan(values=dict.fromkeys(revocations, b"") | present.values), dict[str, str]()
    for backup in backups:
        homes = {}
        for table, lines in backup.logs.items():
            fragments = Fragments(lines, trusted=backup.sound)
            homes[table] = home = _home(table, fragments, found, backup)
            if home != table and home not in found:
                displaced[home] = table
            found.setdefault(home, Fragments()).add(fragments)
        _add_values(result, present, backup, homes)
    _drop_revoked_seats(result)

    for table, fragments in sorted(found.items()):
        lines, own = fragments.log(), set(present.logs.get(table, ()))
        lost = range(max(len(lines), 1), fragments.highest + 1)
        held, proved = sum(line in own for line in lines), bool(lines) and fragments.is_trusted(lines[-1])
        result.tables[table] = TablePlan(lines, held, lost, proved, displaced.get(table))
    return result


def _home(table: str, fragments: Fragments, found: dict[str, Fragments], backup: Contents) -> str:
    """The name under which a backup's table goes on: its own, the one that it has been given since, or a new one."""
    if table in found and not found[table].contradicts(fragments):
        return table
    for other, theirs in found.items():
        if other not in backup.logs and theirs.overlaps(fragments) and not theirs.contradicts(fragments):
            return other
    if table not in found:
        return table
    return next(name for name in _other_names(table) if name not in found and name not in backup.logs)


def _other_names(table: str) -> Iterator[str]:
    for n in count(1):
        suffix = "-restored" if n == 1 else f"-restored-{n}"
        yield table[: _LONGEST_NAME - len(suffix)] + suffix


def _add_values(result: Plan, present: Contents, backup: Contents, homes: dict[str, str]) -> None:
    seated = {(keys.table_of(key), name_key(seat.name)) for key, seat in _seats(result.values).items()}
    seats = _seats(backup.values)
    for old_key, value in backup.values.items():
        table = keys.table_of(old_key)
        key = keys.moved(old_key, table := homes.get(table, table)) if table else old_key
        if key in result.values or (key.startswith(keys.RENAMED) and present.all_values):
            continue
        if key.startswith(keys.SEAT):
            # Before revocations were recorded, a seat's absence from its table was the only sign of one.
            revoked = not backup.sealed and present.all_values and table in present.logs
            seat = seats.get(old_key)
            if revoked or not seat or (table, name_key(seat.name)) in seated:
                continue
            result.seats[key] = seat
        result.values[key] = value


def _drop_revoked_seats(result: Plan) -> None:
    revoked = {key[-_HASH:] for key in result.values if key.startswith(keys.REVOKED)}
    legible = _seats(result.values)
    for key in [key for key in result.values if key.startswith(keys.SEAT)]:
        if key[-_HASH:] in revoked or key not in legible:
            del result.values[key]
            result.seats.pop(key, None)


def _seats(values: dict[str, bytes]) -> dict[str, Seat]:
    seats = {}
    for key, value in values.items():
        with contextlib.suppress(ValueError):
            if key.startswith(keys.SEAT):
                seats[key] = seat_of(key, value)
    return seats
