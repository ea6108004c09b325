"""Brings back what a store lacks.

A sound store is added to where it is, so a service may be running. Any other is built again beside the old one, which
is then set aside. Either way the change is one commit, and nothing is touched before it. JetStream has no
transactions, so there a restore that fails is finished by running it again.
"""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from doomclock.adapters.application.ports import Conflict, Store
from doomclock.adapters.outbound.archive.auditor import audited
from doomclock.adapters.outbound.archive.source import PAGE, Page
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.backups import contents, writing
from doomclock.adapters.outbound.stores.backups.contents import Contents
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder
from doomclock.adapters.outbound.stores.backups.plan import Plan, TablePlan, plan
from doomclock.adapters.outbound.stores.sqlite import SqliteStore, schema, swap, wal
from doomclock.adapters.outbound.stores.sqlite.bulk import Extension
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged, Foreign, TooNew, Unavailable
from doomclock.domain.kernel.context import timestamp
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import Entry, UnreadableRecord, decode, encode
from doomclock.domain.log.restoration import restored_record

_UNCHANGED = "Nothing was changed."


@dataclass
class Restored:
    """`trouble` is what was wrong with the store, and `passed_over` with each backup newer than the one used."""

    plan: Plan = field(default_factory=Plan)
    changed: bool = False
    backup: Path | None = None
    trouble: str | None = None
    passed_over: list[str] = field(default_factory=list)
    set_aside: Path | None = None


async def restore_file(path: Path, backup: Path | None) -> Restored:
    """Restore a SQLite store, which this process must not have open."""
    folder, done = BackupFolder.beside(path), Restored()
    try:
        swap.finish(path)
        in_use = swap.is_in_use(path)
        present = _present(path, folder, done, in_use)
        _choose(done, present, backup, folder, contents.revocations_in(path))
        if not (done.trouble or _only_adds(present, done.plan)):
            done.trouble = f"The store {path} has a last record that is not as it was written."
        if done.trouble and in_use:
            raise Refused("conflict", f"{done.trouble} Stop doomclock first, and then restore it. {_UNCHANGED}")
        if done.trouble:
            for name, table in done.plan.tables.items():
                await _drop_an_altered_end(name, table)
            _rebuild(path, done)
        elif done.changed:
            store = await SqliteStore.open(path)
            try:
                await _add_to(store, present, folder, done)
            finally:
                await store.close()
    except OSError as error:
        raise Refused("unavailable", f"{error.filename or path} cannot be used: {error.strerror}.") from None
    if done.changed:
        with contextlib.suppress(Refused, OSError):  # The restore stands, and the next command tries again.
            await asyncio.to_thread(writing.copy_file, path, folder.next_path())
    return done


async def restore_stream(store: Store, location: Location, backup: Path | None) -> Restored:
    """Restore a store on JetStream."""
    folder, done = BackupFolder.of(location), Restored()
    with tempfile.TemporaryDirectory() as scratch:
        await writing.back_up(store, copy := Path(scratch, "present.db"))
        present = contents.read(copy)
    _choose(done, present, backup, folder, set())
    if not _only_adds(present, done.plan):
        raise Refused("conflict", f"JetStream cannot replace a record: restore into another account. {_UNCHANGED}")
    if done.changed:
        await _add_to(store, present, folder, done)
    return done


def _present(path: Path, folder: BackupFolder, done: Restored, in_use: bool) -> Contents:
    try:
        if not path.exists():
            raise Damaged(path, "was not there")
        if not in_use and wal.has_lost_commits(path, or_torn=True):
            raise Damaged(path, wal.DAMAGED)
        present = contents.read(path)
    except TooNew:
        raise
    except Unavailable as trouble:
        done.trouble, present = trouble.what, contents.salvage(path)
        may_be_ours = present.logs or folder.backups() or not path.exists() or not path.stat().st_size
        if not (may_be_ours and (present.logs or not isinstance(trouble, Foreign))):
            raise Refused("bad_command", f"{trouble.what} Choose another path for the store. {_UNCHANGED}") from None
        if not (present.logs or isinstance(trouble, Damaged)):  # It may be sound, and only out of reach.
            raise
        return present
    _require_readable(path, present)
    return present


def _choose(done: Restored, present: Contents, given: Path | None, folder: BackupFolder, revoked: set[str]) -> None:
    """Plan from the `given` backup or else the newest sound one, or an older one if only that has records to add."""
    others = [backup.path for backup in folder.backups()]
    revoked = revoked.union(*map(contents.revocations_in, others))
    plans = _plans(done, present, given, others, revoked)
    done.backup, done.plan = next(plans)
    if present.sound and not done.plan.adds_records:
        older = ((path, each) for path, each in plans if each.adds_records)
        done.backup, done.plan = next(older, (done.backup, done.plan))
    salvaged = any(table.lines for table in done.plan.tables.values()) and not _is_unchanged(present, done.plan)
    if not (done.backup or salvaged):
        causes = filter(None, [done.trouble, *done.passed_over, f"There is no sound backup in {folder.path}."])
        raise Refused("bad_command", f"{' '.join(causes)} Name one: doomclock restore FILE")
    done.changed = not _is_unchanged(present, done.plan)


def _plans(
    done: Restored, present: Contents, given: Path | None, others: list[Path], revoked: set[str]
) -> Iterator[tuple[Path | None, Plan]]:
    """One for each sound backup. What is left of the damaged ones that are newer goes into the first."""
    remains: list[Contents] = []
    first = True
    for path in [given] if given else others:
        try:
            backup = contents.read(path)
        except Unavailable as trouble:
            cause = trouble.what.replace("The store", "The file", 1)
            if given or isinstance(trouble, TooNew):
                way = "Upgrade doomclock to read it" if isinstance(trouble, TooNew) else "Choose another backup"
                raise Refused("bad_command", f"{cause} {way}. {_UNCHANGED}") from None
            if first:
                done.passed_over.append(cause)
                remains.append(contents.salvage(path))
            continue
        _require_readable(path, backup)
        yield path, plan(present, [*remains, backup], revoked)
        remains, first = [], False
    if first:
        yield None, plan(present, remains, revoked)


def _require_readable(path: Path, sound: Contents) -> None:
    """A record that the chain or the seal proves, and that still cannot be read, is from a later release."""
    for lines in sound.logs.values():
        for line in lines:
            try:
                decode(line)
            except UnreadableRecord as error:
                if sound.sealed or line is not lines[-1] or "newer doomclock" in error.message:
                    raise Refused("bad_command", f"{path}: {error} {_UNCHANGED}") from None


def _is_unchanged(present: Contents, wanted: Plan) -> bool:
    same_logs = present.sound and _only_adds(present, wanted) and not wanted.adds_records
    return same_logs and _lasting(wanted.values) == _lasting(present.values)


def _lasting(values: dict[str, bytes]) -> set[str]:
    return {key for key in values if not key.startswith((keys.SNAPSHOT, keys.REVOKED))}


def _only_adds(present: Contents, wanted: Plan) -> bool:
    return all(wanted.tables[table].held == len(lines) for table, lines in present.logs.items())


async def _drop_an_altered_end(name: str, table: TablePlan) -> None:
    """No hash vouches for a last record that was salvaged, so it must pass the audit."""

    async def pages() -> AsyncIterator[Page]:
        for start in range(0, len(table.lines), PAGE):
            yield [(None, line) for line in table.lines[start : start + PAGE]]

    if table.lines and not table.end_is_proved:
        last = len(table.lines) - 1
        async with audited(pages(), name) as audit:
            if audit.faults and all(fault.seq == last for fault in audit.faults):
                table.lines, table.lost = (
                    table.lines[:last] if last > 1 else [],
                    range(last, max(table.lost.stop, last + 1)),
                )


def _marked(lines: list[bytes]) -> list[bytes]:
    """The log, and a record that tells its consumers to drop whatever they hold beyond it."""
    last = Entry(decode(lines[-1]), lines[-1])
    return [*lines, encode(restored_record(last, os.urandom(8).hex(), timestamp(datetime.now(UTC))))]


def _rebuild(path: Path, done: Restored) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with writing.new_database(swap.replacement_of(path)) as database:
            database.execute("BEGIN")
            for statement in schema.CREATE:
                database.execute(statement)
            for name, table in done.plan.tables.items():
                lines = _marked(table.lines) if table.lines else []
                database.executemany(schema.INSERT, ((name, seq, line) for seq, line in enumerate(lines)))
            database.executemany(schema.PUT, done.plan.values.items())
            database.execute("COMMIT")
    except Refused as refusal:
        raise Refused(refusal.code, f"{refusal} {_UNCHANGED}") from None
    done.set_aside, done.changed = swap.finish(path), True


async def _add_to(store: Store, present: Contents, folder: BackupFolder, done: Restored) -> None:
    extensions = [
        Extension(name, table.lines[table.held - 1] if table.held else None, table.held, lines[table.held :])
        for name, table in done.plan.tables.items()
        if table.held < len(table.lines) and (lines := _marked(table.lines))
    ]
    values: dict[str, bytes | None] = {key: None for key in present.values if key not in done.plan.values}
    values |= {key: value for key, value in done.plan.values.items() if key not in present.values}
    if present.logs:
        await writing.back_up(store, aside := folder.next_path("before-restore"))
        done.set_aside = aside
    try:
        if isinstance(store, SqliteStore):
            return await store.bulk.extend_all(extensions, values)
        for key, value in values.items():
            await (store.delete(key) if value is None else store.put(key, value))
        for extension in extensions:
            await store.extend(extension.table, extension.seq, extension.lines)
    except Conflict:
        raise Refused("conflict", "Someone played during the restore. Run it again.") from None
