"""`doomclock export` from a SQLite store that is damaged or cannot be opened."""

from collections.abc import Iterator
from pathlib import Path

from doomclock.adapters.cli.export_file import destination
from doomclock.adapters.cli.options import Common
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.outbound.archive.salvage import Salvage, salvaged, trouble_with
from doomclock.adapters.outbound.exports.formats import Export
from doomclock.adapters.outbound.stores.sqlite.refusals import Damaged, restore_command
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.presentation.phrases import count

_LISTED = 20


async def rescue(common: Common, output: Path | None, order: Export) -> int | None:
    """Save what can be read of the log, and give the exit code. None if the store needs no rescue."""
    path = common.location.path
    if common.location.on_nats or not (trouble := await trouble_with(path)):
        return None
    with salvaged(path, common.table) as salvage:
        if not salvage.rows:
            raise Refused("unavailable", f'{trouble.what} No record of the table "{common.table}" was found in it.')
        whole = salvage.read_whole and salvage.flawless and not (salvage.borrowed or isinstance(trouble, Damaged))
        if not whole and output and output.is_file():  # noqa: ASYNC240
            raise Refused("bad_command", f"{trouble.what} {output} may hold more than it does. Choose another name.")
        with destination(output, order) as out:
            out.writelines(line + b"\n" for line in salvage.lines())
    warnings = [
        trouble.what,
        *_account(salvage, whole, path),
        "This export holds the GM's secrets: keep it from the players.",
    ]
    for warning in warnings:
        say(f"Warning: {safe(warning)}", err=True)
    if output and common.as_json:
        lost = [[gap[0], gap[-1]] for gap in salvage.gaps]
        print_json({"ok": whole, "file": safe(output), "format": order.format, "warnings": warnings, "lost": lost})
    return int(not whole)


def _account(salvage: Salvage, whole: bool, path: Path) -> Iterator[str]:
    saved = count(len(salvage.rows.keys() - {0}), "record")
    borrowed = f", {salvage.borrowed:,} of them from its backups" if salvage.borrowed else ""
    yield f"Its files were read directly, and gave {saved} up to record {salvage.last}{borrowed}."
    if gaps := salvage.gaps:
        yield f"These records are lost: {_listed([f'{g[0]} to {g[-1]}' if len(g) > 1 else str(g[0]) for g in gaps])}."
    if salvage.altered:
        yield f"These records are saved, but fail the next one's hash: {_listed([*map(str, sorted(salvage.altered))])}."
    if not whole:
        yield f"If there were records after {salvage.last}, they are lost. To play on, run `{restore_command(path)}`."


def _listed(items: list[str]) -> str:
    return ", ".join(items[:_LISTED]) + (f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else "")
