"""An audit, laid out for a terminal."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from click import style

from doomclock.adapters.cli.terminal import safe
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.outbound.archive.auditor import Audit
from doomclock.domain.log.record import read_command
from doomclock.projections.audit.ledger import SIGNS
from doomclock.projections.audit.report import Section
from doomclock.projections.audit.spread import FUDGE_DICE, Spread, enough
from doomclock.projections.presentation.phrases import because, count, signed

_HEADINGS: dict[Section, str] = {
    "overrides": "Overrides",
    "undos": "Undos, redos and rewinds",
    "undone": "Commands no longer in force",
    "undone_rolls": "Undone rolls",
    "amendments": "Amendments",
}
_ROLLERS = {"service": "by the service", "hand": "by hand"}


def as_text(audit: Audit, what: str) -> Iterator[str]:
    yield from _verdict(audit, safe(what))
    if not (audit.report and audit.replayed):
        return
    if night := audit.span.night:
        yield "\n" + safe(because(f"The report is of game night {night.number}", night.title))
    if audit.replayed < audit.records:
        yield f"\nThe report stops at record {audit.replayed}, the last that could be replayed."
    yield from _section("Ledger", _ledger(audit.report.ledger.lines()))
    for section, entries in audit.findings.items():
        row: Callable[[Any], str] = {"undone_rolls": _reroll, "amendments": _amendment}.get(section, _entry)
        yield from _section(_HEADINGS[section], map(row, entries))
    yield from _section("How the dice fell", (line for each in audit.report.tally.spreads() for line in _spread(each)))
    yield "\n" + _verdict_line(audit, safe(what))  # Again, since the first has scrolled away.


def _verdict_line(audit: Audit, what: str) -> str:
    if audit.faults:
        return f"{style('Failed', fg='red', bold=True)}: {count(audit.fault_count, 'fault')} in {what}."
    found = f"no fault in the {count(audit.records, 'record')} of {what}" if audit.records else f"{what} is empty"
    return f"{style('Passed', fg='green', bold=True)}: {found}."


def _verdict(audit: Audit, what: str) -> Iterator[str]:
    yield _verdict_line(audit, what)
    yield from (f"  {safe(fault.message)}" for fault in audit.faults)
    if unlisted := audit.fault_count - len(audit.faults):
        yield f"  And {unlisted:,} more."
    for run in audit.undecided:
        which = f"records {run.first} to {run.last}" if run.last > run.first else f"record {run.first}"
        yield f"{style('Not decided again', fg='yellow', bold=True)}: {which}, made under the older rules {run.rules}."
    if audit.records and not audit.faults:
        yield f"Head: {audit.chain.head}"
    if (vouched := audit.chain.vouched) is not None:
        later = audit.records - vouched
        rest = f" It says nothing of the {count(later, 'record')} after that." if later > 0 else ""
        yield f"The head that was given is that of record {vouched}.{rest}"
    elif audit.records and not audit.faults:
        yield "No --head was given, so a log that was cut short or written anew would pass too."


def _section(heading: str, rows: Iterable[str]) -> Iterator[str]:
    yield "\n" + style(heading, bold=True)
    row = None
    for row in rows:
        yield f"  {row}"
    if row is None:
        yield style("  None.", dim=True)


def _ledger(lines: dict[str, dict[str, int]]) -> Iterator[str]:
    headings = ["start", *(f"{'+' if sign > 0 else '−'} {column}" for column, sign in list(SIGNS.items())[1:]), "= end"]
    rows = [(pool, *(f"{points:,}" for points in line.values())) for pool, line in lines.items()]
    yield from _columns([("", *headings), *rows]) if rows else ()


def _entry(entry: dict[str, Any]) -> str:
    marks = [_who(entry), *["since undone"] * entry.get("undone", False)]
    return f"{entry['seq']:>5}  {safe(entry['text'])}  {style('[' + ', '.join(marks) + ']', dim=True)}"


def _amendment(entry: dict[str, Any]) -> str:
    def line(command: dict[str, Any]) -> str:
        return f"`{safe(spell(read_command(command)))}`"

    change = f"is now {line(entry['now'])}" if entry["now"] else "is struck"
    details = [f"Record {each['seq']}, {line(each['command'])}, is dropped." for each in entry["dropped"]]
    details += (f"Record {r['seq']} loses its roll: {safe(r['name'])} rolled {_fell(r)}." for r in entry["rolls"])
    since = style("  [since undone]", dim=True) if entry["undone"] else ""
    opening = f"{entry['seq']:>5}  Record {entry['record']}, {line(entry['was'])}, {change}.{since}"
    return "\n".join([opening, *(f"{'':9}{detail}" for detail in details)])


def _who(entry: dict[str, Any]) -> str:
    return "by the clock" if entry.get("clock") else f"by {safe(entry['by'] or 'the GM')}"


def _reroll(roll: dict[str, Any]) -> str:
    opening = f"{roll['seq']:>5}  {safe(roll['name'])} rolled {_fell(roll)}"
    if not (instead := roll["instead"]):
        return f"{opening}. Nothing was rolled in its place."
    if all(roll[key] == instead[key] for key in ("faces", "total", "rolled_by")):
        return f"{opening}. Record {instead['seq']} rolled the same."
    return f"{opening}. {style('In its place', bold=True)}, record {instead['seq']} rolled {_fell(instead)}."


def _fell(roll: dict[str, Any]) -> str:
    faces = roll["faces"] or ()
    if roll["dice"] == FUDGE_DICE:
        shown = " ".join({-1: "−", 1: "+"}.get(face, str(face)) for face in faces)
        fell = signed(roll["total"]) + (f" ({shown})" if shown else "")
    else:
        fell = " ".join(map(str, faces)) + " for its start" * (roll["dice"] == "start")
    return f"{fell} {_ROLLERS[roll['rolled_by']]}"


def _spread(spread: Spread) -> Iterator[str]:
    verdict = f"too few to judge, which takes {enough(spread.dice)}"
    if spread.chance is not None:
        often = f"{spread.chance:.0%}" if spread.verdict == "ordinary" else "less than 1%"
        verdict = f"{spread.verdict}: fair dice stray this far {often} of the time"
    yield f"{spread.dice} {_ROLLERS[spread.rolled_by]}, {count(spread.rolls, 'roll')}, {verdict}."
    outcomes = map(signed if spread.dice == FUDGE_DICE else str, spread.observed)
    rows = [
        ("", *outcomes),
        ("  fell", *(f"{times:,}" for times in spread.observed.values())),
        ("  expected", *(f"{times:,.1f}" for times in spread.expected.values())),
    ]
    yield from _columns(rows)


def _columns(rows: list[tuple[str, ...]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join([label.ljust(first), *(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))])
