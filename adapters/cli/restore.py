"""`doomclock restore`: brings back what the store lacks, and accounts for it table by table."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from doomclock.adapters.application import settings
from doomclock.adapters.application.service import Service
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.tables import local_time
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.archive.restore import Restored, restore_file, restore_stream
from doomclock.adapters.outbound.stores import keys
from doomclock.adapters.outbound.stores.backups.plan import TablePlan
from doomclock.adapters.outbound.stores.opening import file_of, open_store
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.log.record import decode
from doomclock.projections.presentation.phrases import count


@click.command()
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@subcommand
async def restore(common: Common, file: Path | None) -> None:
    """Bring back what the store lacks, from a backup FILE or else the newest sound one.

    Use it after damage, after a deletion, or on a new computer. Whatever was played since the backup and can still be
    read is kept, and the store as it was is set aside.
    """
    if common.location.on_nats:
        async with open_store(common.location) as store:
            done = await restore_stream(store, common.location, file)
    else:
        done = await restore_file(file_of(common.location), file)
    if common.as_json:
        return print_json(_as_json(done))
    say("\n".join(map(safe, _account(done))))
    if tables := [name for name, table in done.plan.tables.items() if table.lines and _may_have_lost_more(done, table)]:
        say("A hide or a setting may be among what was lost, so check what is public before you go on air:")
        async with common.service() as service:
            for name in tables:
                say(safe(f'  "{name}": {await _what_is_public(service, name)}'))
    return None


async def _what_is_public(service: Service, table: str) -> str:
    try:
        board, found = await service.queries.board(table), await settings.load(service.store, table)
    except Refused as refusal:  # The restore stands, and the other tables are still to be listed.
        return str(refusal)
    names = [
        each["name"] + " (veiled)" * (each["visibility"] == "veiled")
        for each in board["countdowns"]
        if each["visibility"] != "hidden"
    ]
    grace = f"The grace is {found.grace:g} s" if found.grace else "There is no grace"
    viewers = "anyone may watch" if found.viewers == "anyone" else "visitors need a seat"
    return f"{', '.join(names) or 'no countdown'}. {grace}, and {viewers}."


def _as_json(done: Restored) -> dict[str, Any]:
    return {
        "ok": True,
        "changed": done.changed,
        "backup": done.backup and safe(done.backup),
        "set_aside": done.set_aside and safe(done.set_aside),
        "warnings": [*map(safe, filter(None, [done.trouble, *done.passed_over]))],
        "tables": [
            {
                "table": name,
                "seq": max(len(table.lines) - 1, 0),
                "brought_back": _brought_back(table),
                "lost": [table.lost[0], table.lost[-1]] if table.lost else None,
                "later_may_be_lost": _may_have_lost_more(done, table),
                "in_place_of": table.displaced,
            }
            for name, table in done.plan.tables.items()
        ],
        "seats": [
            {"table": keys.table_of(key), "name": seat.name, "role": seat.role} for key, seat in done.plan.seats.items()
        ],
    }


def _account(done: Restored) -> Iterator[str]:
    yield from filter(None, [done.trouble, *done.passed_over])
    if not done.changed:
        yield f"The store already holds all that is in {done.backup}, so nothing was changed."
    else:
        yield f"Restored from {done.backup or 'what could still be read, since there is no sound backup'}."
    for name, table in done.plan.tables.items():
        yield f'  "{name}": {" ".join(_table_account(done, table))}'
    if done.plan.seats:
        yield "These seats work again. Take one away with: doomclock seat NAME --revoke --table TABLE"
        yield from (f'  {seat.name} ({seat.role}) at "{keys.table_of(key)}"' for key, seat in done.plan.seats.items())
    if done.set_aside:
        yield f"The store as it was is kept as {done.set_aside}"


def _table_account(done: Restored, table: TablePlan) -> Iterator[str]:
    if not table.lines:
        yield "lost, because its first records are in neither the store nor the backup."
    else:
        own = "read out of the damaged store itself" if done.trouble else "already in the store"
        back = f"{count(_brought_back(table), 'record')} brought back" if _brought_back(table) else own
        last = decode(table.lines[-1])
        yield f"{back}, up to record {last.seq}, which was played at {local_time(last.at)}."
    if lost := table.lost:
        yield f"Record {lost[0]} is lost." if len(lost) == 1 else f"Records {lost[0]} to {lost[-1]} are lost."
    if table.lines and _may_have_lost_more(done, table):
        yield "Anything played later is lost." if done.trouble else "That is as far as the backup goes."
    if other := table.displaced:
        yield f'It was called "{other}", but another game has that name now. `doomclock tables` can rename either.'


def _brought_back(table: TablePlan) -> int:
    """Record 0 only opens the table."""
    return max(len(table.lines) - max(table.held, 1), 0)


def _may_have_lost_more(done: Restored, table: TablePlan) -> bool:
    return bool(done.trouble) or table.held < len(table.lines)
