"""`doomclock stats`: a campaign in numbers."""

import click
from click import style
from msgspec import to_builtins

from doomclock.adapters.cli import logs
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.archive.span import Wanted
from doomclock.adapters.outbound.exports.grids import Grid, grids
from doomclock.adapters.outbound.exports.recap import open_recap
from doomclock.projections.presentation.phrases import count
from doomclock.projections.recap.totals import Totals


@click.command()
@logs.file_argument
@logs.public_option
@logs.night_option
@subcommand
async def stats(common: Common, file: logs.File | None, in_public: bool, night: Wanted) -> None:
    """Count results, spends and dice, by night and by player.

    Reads the stored table, or an exported FILE. What was undone is not counted.
    """
    totals = Totals()
    with Bar() as bar:
        async with logs.history(common, file, bar) as history:
            recap = await open_recap(history, in_public=in_public, night=night, progress=bar)
            async for moment in recap.moments():
                totals.see(moment)
    shown = totals.shown()
    if common.as_json:
        return print_json(to_builtins({"table": common.table, "public": in_public, **shown}))
    whose = "as the audience saw them" if in_public else "secret ones included"
    say(f"{style(safe(recap.title), bold=True)}: {count(shown['moments'], 'moment')}, {whose}.")
    return say("\n".join(map(_drawn, grids(shown))) or "There are no results, spends or dice to count yet.")


def _drawn(grid: Grid) -> str:
    rows = [[safe(cell) for cell in row] for row in (grid.headings, *grid.rows)]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join(["", label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in rows)
    return "\n".join(["", style(grid.title, bold=True), *lines])
