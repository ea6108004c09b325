"""`doomclock audit`: check a log, and report what a table argues about."""

import sys
from dataclasses import asdict

import click

from doomclock.adapters.cli import logs
from doomclock.adapters.cli.audit_text import as_text
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.progress import Bar
from doomclock.adapters.cli.terminal import say
from doomclock.adapters.outbound.archive.auditor import Audit, audited
from doomclock.adapters.outbound.archive.span import Wanted
from doomclock.domain.log.record import encode


@click.command()
@logs.file_argument
@click.option("--head", metavar="HASH", help="A head that was posted earlier, which some record must have.")
@logs.night_option
@subcommand
async def audit(common: Common, file: logs.File | None, head: str | None, night: Wanted) -> int:
    """Check a log against its chain, the rules and the dice.

    Reads the stored table, or an exported FILE. The whole log is always checked: --session narrows the report,
    which gives each pool's ledger, every override, undo and undone roll, and how the dice fell.
    """
    with Bar() as bar:
        async with (
            logs.pages(common, file, bar) as pages,
            audited(pages, common.table, head=head, report=True, night=night, progress=bar) as done,
        ):
            bar.clear()
            if common.as_json:
                _print_json(done)
            else:
                for line in as_text(done, file.name if file else f'the table "{common.table}"'):
                    say(line)
            return int(bool(done.faults))


def _print_json(audit: Audit) -> None:
    night, records, report = audit.span.night, audit.span.records, audit.report
    assert report
    summary = {
        "ok": not audit.faults,
        "records": audit.records,
        "head": audit.chain.head,
        "head_seq": audit.chain.vouched,
        "faults": audit.faults,
        "fault_count": audit.fault_count,
        "replayed": audit.replayed,
        "not_decided_again": [asdict(run) for run in audit.undecided],
        "session": night and {"number": night.number, "title": night.title, "first": records[0], "last": records[-1]},
        "ledger": report.ledger.lines(),
        "dice": report.tally.spreads(),
    }
    write = sys.stdout.buffer.write
    write(encode(summary).removesuffix(b"}"))
    for section, entries in audit.findings.items():  # One at a time, for they grow with the log.
        write(b",%s:[" % encode(section))
        for place, entry in enumerate(entries):
            write(b"," * bool(place) + encode(entry))
        write(b"]")
    write(b"}\n")
    sys.stdout.buffer.flush()
