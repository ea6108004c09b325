"""What must hold of a record's own values. The service checks it before it appends, and the audit checks it again.

Since both ask the same function, whatever the service accepts, its audit passes.
"""

import re
from collections.abc import Iterator

from msgspec import Raw, structs

from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import CONTROLS, MAX_NAME, name_key
from doomclock.domain.log.record import Record, encode, read_command

_CONTROL = re.compile(f"[{CONTROLS}]")
_LONGEST_ID = len("seat::") + 2 * MAX_NAME


def as_stored(request: Request) -> Request:
    """With its command as it will be read back from the log, so that deciding it again cannot come out otherwise."""
    try:
        return structs.replace(request, command=read_command(Raw(encode(request.command))))
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise Refused("bad_command", f"The command holds a value that JSON cannot ({error}).") from None


def require_valid(record: Record) -> None:
    for fault in faults(record):
        raise Refused("bad_command", f"The command cannot be recorded, since it {fault}.")


def faults(record: Record) -> Iterator[str]:
    """Each as the end of a sentence about the record. Decoding has checked its types, numbers and lengths."""
    for field, text in (("by", record.by), ("seat", record.seat)):
        if text is not None and not _is_a_name(text, MAX_NAME):
            yield f"has a `{field}` that is empty, too long, or holds a control character"
    if not _is_a_name(record.id, _LONGEST_ID):
        yield "has an `id` that is empty, too long, or holds a control character"
    if _holds_a_control(record.command):
        yield "has a control character in its command"
    if record.role not in (None, "crew", "gm") or (record.role is None) != (record.seat is None):
        yield "names a seat without its role, or a role that no such seat has"
    if record.revisions and not record.amendment:
        yield "revises earlier records, which only an amendment does"


def _is_a_name(text: str, longest: int) -> bool:
    return len(text) <= longest and (text.isalnum() or bool(name_key(text) and not _CONTROL.search(text)))


def _holds_a_control(value: object) -> bool:
    """In a text of a command. A document, such as a tracker's definition, is tidied and checked by its own reader."""
    if isinstance(value, Raw):
        json = bytes(value).decode(errors="replace")
        if "\\" not in json and json.isprintable():
            return False
        try:
            value = structs.astuple(read_command(value))
        except Refused:
            return False  # Whatever needs the command will say that it cannot be read.
    if isinstance(value, tuple):
        return any(map(_holds_a_control, value))
    return isinstance(value, str) and bool(_CONTROL.search(value))
