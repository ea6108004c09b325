"""`doomclock play`: a script, standard input, or a prompt."""

import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext
from typing import BinaryIO

import click

from doomclock.adapters.application.service import Service
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import draw, print_json, print_reply, say
from doomclock.adapters.cli.tty import is_terminal
from doomclock.adapters.inbound.language import script
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.domain.kernel.principal import GM
from doomclock.projections.boards import replies
from doomclock.projections.boards.replies import Reply


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--keep-going", is_flag=True, help="Play every line that can be played, past any refusal.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, with throwaway dice, and record nothing.")
@subcommand
async def play(common: Common, file: BinaryIO | None, keep_going: bool, dry_run: bool) -> int:
    """Play a script, one command a line, or type at a prompt.

    Every line is read before any is played, unless --keep-going.
    FILE may be - for standard input.
    """
    if file is None and is_terminal(sys.stdin):
        from doomclock.adapters.cli.prompt import converse

        async with _service(common, dry_run) as service:
            return await converse(service, common)

    source = file or sys.stdin.buffer
    lines: Iterable[tuple[int, str]]
    if keep_going and not source.seekable():
        lines = script.stream(source)
    else:
        lines = list(script.commands(source.read(script.MAX_SCRIPT_BYTES + 1)))
    if not keep_going and (mistakes := await _mistakes(common, lines)):
        for number, reply in mistakes:
            _print(common, number, reply)
        _remark(common, "Nothing was played.")
        return 1
    async with _service(common, dry_run) as service:
        refused = await _play(service, common, lines, keep_going)
        if not common.as_json:
            say("\n" + draw(await service.queries.board(common.table)))
    if dry_run:
        _remark(common, "This was a dry run: nothing was recorded.")
    return int(refused)


async def _play(service: Service, common: Common, lines: Iterable[tuple[int, str]], keep_going: bool) -> bool:
    refused = False
    for number, line in lines:
        reply = await reply_to(service, common.table, line, GM)
        _print(common, number, reply)
        refused |= not reply["ok"]
        if refused and not keep_going:
            _remark(common, f"Stopped at line {number}. The lines before it were played.")
            break
    return refused


async def _mistakes(common: Common, lines: Iterable[tuple[int, str]]) -> list[tuple[int, Reply]]:
    async with common.service(create=False) as service:
        return [(number, replies.refused(each)) for number, each in await script.mistakes(service, common.table, lines)]


@asynccontextmanager
async def _service(common: Common, dry_run: bool) -> AsyncIterator[Service]:
    async with (
        common.service(create=not dry_run) as service,
        script.rehearsing(service, common.table) if dry_run else nullcontext(service) as playing,
    ):
        yield playing


def _print(common: Common, number: int, reply: Reply) -> None:
    if common.as_json:
        print_json({"line": number, **reply})
    else:
        print_reply(reply, f"line {number}: ")


def _remark(common: Common, text: str) -> None:
    if not common.as_json:
        say(text, err=True)
