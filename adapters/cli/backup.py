"""`doomclock backup`: the whole store in one file."""

from datetime import datetime
from pathlib import Path

import click

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.stores.backups import writing
from doomclock.adapters.outbound.stores.backups.folder import BackupFolder, dated
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.presentation.phrases import count


@click.command()
@click.option(
    "--output", "-o", type=click.Path(path_type=Path), help="Write this file, or into this folder. [default: backups]"
)
@click.option("--list", "listing", is_flag=True, help="List the store's backups, the newest first.")
@subcommand
async def backup(common: Common, output: Path | None, listing: bool) -> None:
    """Save every table, seat, setting and recording in one checked file.

    The service may be running. A SQLite store is also backed up by itself, into the folder `backups` beside it.
    """
    folder = BackupFolder.of(common.location)
    if listing and output:
        raise click.UsageError("--list makes no backup, so it takes no --output.")
    if listing:
        return _list(folder, common.as_json)
    async with open_store(common.location, create=False) as store:
        if not (tables := await store.tables()):
            raise Refused("wrong_state", "Nothing has been played in this store, so there is nothing to back up.")
        await writing.back_up(store, path := _destination(folder, output))
    if common.as_json:
        return print_json({"ok": True, "file": safe(path), "tables": tables})
    return say(
        f"Saved {count(len(tables), 'table')} in {safe(path)}\nIt holds the GM's secrets: keep it from the players."
    )


def _destination(folder: BackupFolder, output: Path | None) -> Path:
    if output is None:
        return folder.next_path("saved")
    if output == Path("-"):
        raise Refused("bad_command", "A backup is a file, and cannot go to standard output. Name one: -o campaign.db")
    if output.is_dir():
        return output / f"{dated(folder.store)}.db"
    if output.exists() and not (output.is_file() and (not output.stat().st_size or writing.is_replaceable(output))):
        raise Refused("bad_command", f"{output} is not an earlier backup, and would be destroyed. Choose another name.")
    return output.resolve()


def _list(folder: BackupFolder, as_json: bool) -> None:
    found = [
        (each.path, datetime.strptime(each.time, "%Y-%m-%d-%H%M%S").astimezone(), each.path.stat().st_size)
        for each in folder.backups()
    ]
    if as_json:
        return print_json([{"file": safe(path), "at": at.isoformat(), "bytes": size} for path, at, size in found])
    rows = (f"{at:%Y-%m-%d %H:%M:%S}  {size // 1000:>7,} kB  {safe(path)}" for path, at, size in found)
    return say("\n".join(rows) or f"There is no backup in {safe(folder.path)} yet. Make one with: doomclock backup")
