"""`doomclock tables`: listing, renaming and deleting a store's tables."""

from datetime import datetime

import click
from click import style

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.stores import tables as changes
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.adapters.outbound.stores.sqlite.refusals import restore_command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import table_name
from doomclock.domain.log.record import decode, digest
from doomclock.projections.presentation.phrases import count

_USAGE = {None: "", "rename": "OLD NEW", "delete": "NAME"}


@click.command()
@click.argument("action", required=False, type=click.Choice(["rename", "delete"]), metavar="[rename OLD NEW |")
@click.argument("names", nargs=-1, metavar="delete NAME]")
@click.option("--yes", "-y", is_flag=True, help="Delete without asking.")
@subcommand
async def tables(common: Common, action: str | None, names: tuple[str, ...], yes: bool) -> None:
    """List the tables in the store, or rename or delete one.

    A table's seats and settings go with it. Deleting makes a backup first. The service may be running.
    """
    if len(names) != len(_USAGE[action].split()):
        raise click.UsageError(f"Say which table, as in: doomclock tables {action} {_USAGE[action]}")
    if action == "rename":
        await _rename(common, *map(table_name, names))
    elif action == "delete":
        await _delete(common, table_name(names[0]), yes)
    else:
        await _list(common)


def local_time(at: str) -> str:
    try:
        return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M:%S}"
    except ValueError:
        return safe(at)


async def _list(common: Common) -> None:
    async with open_store(common.location, create=False) as store:
        lasts = {name: line for name in await store.tables() if (line := await store.last(name))}
    records = {name: decode(line) for name, line in lasts.items()}
    if common.as_json:
        return print_json(
            [
                {"table": name, "seq": last.seq, "at": last.at, "head": digest(lasts[name])}
                for name, last in records.items()
            ]
        )
    width = max(map(len, records), default=0)
    rows = (
        f"{style(safe(name).ljust(width), bold=True)}  {count(last.seq, 'record'):>15}, "
        f"the last at {local_time(last.at)}"
        for name, last in records.items()
    )
    return say("\n".join(rows) or "No table has been played yet. Start one with: doomclock do clock Alarm 4")


async def _rename(common: Common, old: str, new: str) -> None:
    async with open_store(common.location, create=False) as store:
        await changes.rename(store, old, new)
    if common.as_json:
        return print_json({"ok": True, "table": new})
    return say(
        f'"{old}" is now "{new}". Links with the old name have stopped working: put the new name in the '
        "overlay's link, in each seat's and in your buttons."
    )


async def _delete(common: Common, table: str, yes: bool) -> None:
    async with open_store(common.location, create=False) as store:
        last = await changes.require_table(store, table)
        changes.require_deletable(store)
        if not yes:
            _confirm(f'Delete "{table}", with its {count(decode(last).seq if last else 0, "record")} and its seats?')
        backup = await changes.delete(store, table)
    if common.as_json:
        return print_json({"ok": True, "table": table, "backup": safe(backup)})
    return say(f'"{table}" is deleted. To bring it back, run: {safe(restore_command(common.location.path, backup))}')


def _confirm(question: str) -> None:
    try:
        confirmed = click.confirm(question, err=True)
    except click.Abort:
        say(err=True)
        confirmed = False
    if not confirmed:
        raise Refused("bad_command", "Nothing was deleted. Answer y, or give --yes.")
