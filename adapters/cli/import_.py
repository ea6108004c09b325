"""`doomclock import`: an exported log, into a store."""

import click

from doomclock.adapters.cli.logs import File
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.terminal import print_json, say
from doomclock.adapters.outbound.archive import source
from doomclock.adapters.outbound.archive.auditor import audited
from doomclock.adapters.outbound.archive.importer import bring_in
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.projections.presentation.phrases import count


@click.command("import")
@click.argument("file", type=click.File("rb"))
@subcommand
async def import_(common: Common, file: File) -> None:
    """Add an exported log to an empty table, or to an earlier copy of itself.

    The file is audited first, and either all of it is added or none. FILE may be - for standard input.
    """
    with Bar() as bar:
        async with (
            audited(source.saved(file, bar), common.table, progress=bar) as audit,
            open_store(common.location, create=audit.records > 0 and not audit.faults) as store,
        ):
            imported = await bring_in(audit, store, common.table, bar)
    if common.as_json:
        return print_json({"ok": True, "table": common.table, **imported._asdict()})
    if not imported.added:
        return say(
            f'"{common.table}" already holds this log, with {count(imported.records, "record")}. Nothing was added.'
        )
    say(f'Added {count(imported.added, "record")} to "{common.table}", which now has {imported.records:,}.')
    return say(f"Head: {imported.head}")
