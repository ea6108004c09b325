"""Saved states, about one to a block of records, so that a load need not fold the whole log. Any may be lost."""

import contextlib
from functools import cache, reduce
from hashlib import sha256
from operator import or_
from typing import Any

import msgspec

from doomclock.adapters.application.ports import KeyValueStore
from doomclock.domain.aggregate.rulebook import COUNTDOWN_MECHANICS
from doomclock.domain.aggregate.table import TABLE_MECHANICS
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.record import Entry, Record

BLOCK = 64
VERSION = 4  # Raise it when a state struct or an `evolve` changes, and the old snapshots are built again.
_CHECKSUM = 64


def is_due(record: Record) -> bool:
    """True where a chain of bases enters a block, so that every chain, on any branch, has a snapshot in each.

    An amendment has one too, or every reader would fold the amended story again.
    """
    return bool(record.revisions) or (record.seq // BLOCK > record.base // BLOCK and not record.is_undo_redo_or_rewind)


async def save(store: KeyValueStore, table: str, entry: Entry, state: TableState) -> None:
    body = msgspec.json.encode((list(state.countdowns.values()), list(state.parts.values()), state.secret))
    with contextlib.suppress(Refused):  # A read-only store can still be read.
        await store.put(_key(table, entry), _checksum(entry, body) + body)


async def load(store: KeyValueStore, table: str, entry: Entry) -> TableState | None:
    """The state after a record, if it is whole and this version of doomclock saved it for these very bytes."""
    saved = await store.get(_key(table, entry)) or b""
    if saved[:_CHECKSUM] != _checksum(entry, body := saved[_CHECKSUM:]):
        return None
    try:
        countdowns, parts, secret = _decoder().decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return TableState({each.name: each for each in countdowns}, {type(part): part for part in parts}, secret)


def _checksum(entry: Entry, body: bytes) -> bytes:
    """A state that was wrong by one bit would be decided on, and would spoil the log for good."""
    return sha256(f"{VERSION}:{entry.hash}:".encode() + body).hexdigest().encode()


def _key(table: str, entry: Entry) -> str:
    return f"snapshot.{table}.{entry.record.seq}"


@cache
def _decoder() -> "msgspec.json.Decoder[Any]":
    countdown: Any = reduce(or_, COUNTDOWN_MECHANICS)
    part: Any = reduce(or_, (each.part for each in TABLE_MECHANICS if each.evolve))
    return msgspec.json.Decoder(tuple[list[countdown], list[part], str])
