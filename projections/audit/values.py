"""What must hold of a record before it is decided again: its values, its id, and the rules that it was made under."""

import re
from collections import deque
from collections.abc import Iterator

from doomclock.domain.aggregate.table import MECHANICS
from doomclock.domain.kernel.countdown import CountdownEvent
from doomclock.domain.kernel.mechanic import members
from doomclock.domain.kernel.values import CONTROLS, MAX_NAME, name_key
from doomclock.domain.log.record import REVISED, RULES_VERSION, Record
from doomclock.domain.shared.corrections import REMEMBERED_IDS
from doomclock.projections.transition import Transition

_CONTROL = re.compile(f"[{CONTROLS}]")
# As JSON writes them. An even run of backslashes is only backslashes.
_CONTROL_IN_JSON = re.compile(rf"[{CONTROLS}]|(?<!\\)(\\\\)*\\([bfnrt]|u(00[0189]|007f|202[89a-e]|206[6-9]))", re.I)
_LONGEST_ID = len("seat::") + 2 * MAX_NAME
_MAKERS = {event: mechanic.name for mechanic in MECHANICS for event in members(mechanic.events)}


def bad_values(record: Record) -> Iterator[str]:
    """Decoding a command checks its numbers and lengths. These are the checks that the language adds."""
    for field, text, longest in (("by", record.by, MAX_NAME), ("seat", record.seat, MAX_NAME)):
        if text is not None and not _is_a_name(text, longest):
            yield f"has a `{field}` that is empty, too long, or holds a control character"
    if not _is_a_name(record.id, _LONGEST_ID):
        yield "has an `id` that is empty, too long, or holds a control character"
    text = bytes(record.command).decode(errors="replace")
    if ("\\" in text or not text.isprintable()) and _CONTROL_IN_JSON.search(text):
        yield "has a control character in its command"
    if record.role not in (None, "crew", "gm") or (record.role is None) != (record.seat is None):
        yield "names a seat without its role, or a role that no such seat has"
    if record.revisions and not record.amendment:
        yield "revises earlier records, which only an amendment does"


def _is_a_name(text: str, longest: int) -> bool:
    return len(text) <= longest and (text.isalnum() or bool(name_key(text) and not _CONTROL.search(text)))


def bad_rules(record: Record, previous: Record) -> Iterator[str]:
    """Each version of the rules must have existed, and a table never goes back to an older one."""
    if record.rules == previous.rules == RULES_VERSION and not (record.revised or previous.revised):
        return
    made, before = record.revised or {}, previous.revised or {}
    versions = [("rules", record.rules, previous.rules, RULES_VERSION)]
    versions += [
        (f"{name[:40]!r} rules", made.get(name, 1), before.get(name, 1), REVISED.get(name, 1)) for name in made | before
    ]
    for what, version, earlier, known in versions:
        if version > known:
            upgrade = "It was written by a newer doomclock: upgrade to audit it"
            yield f"was made under {what} {version}, and this doomclock knows {what} {known}. {upgrade}"
        elif version < 1:
            yield f"claims {what} {version}, which never existed"
        elif version < earlier <= known:
            yield f"goes back from {what} {earlier} to {version}"


def older_rules(transition: Transition) -> dict[str, int]:
    """The mechanics that took part in a record and have been corrected since, with the version that each had."""
    record = transition.record
    older = {name: was for name, now in REVISED.items() if (was := (record.revised or {}).get(name, 1)) < now}
    if not older or record.amendment:  # An amendment may have decided any mechanic's commands again.
        return older
    named = (
        transition.before.countdowns.get(event.name) for event in record.events if isinstance(event, CountdownEvent)
    )
    took_part = {_MAKERS.get(type(event)) for event in record.events} | {each.kind() for each in named if each}
    return {name: version for name, version in older.items() if name in took_part}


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
