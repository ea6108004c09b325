"""`doomclock define`: a tracker from a TOML file."""

from typing import Any, BinaryIO

import click
from click import style

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import print_json, print_reply, safe, say
from doomclock.adapters.inbound.language.words import as_word
from doomclock.adapters.outbound.files import text, tracker_file
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.mechanics.trackers.definition import MAX_BYTES
from doomclock.domain.mechanics.trackers.keys import Mistakes, too_long
from doomclock.domain.mechanics.trackers.library import Define
from doomclock.domain.mechanics.trackers.reader import read
from doomclock.projections.mechanics.trackers.catalogue import Offer, offer, offers

_MOST_SAVED = 4 * MAX_BYTES + 4  # UTF-32 takes four bytes for what UTF-8 holds in one.


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@click.option("--dry-run", is_flag=True, help="Check the file, and record nothing.")
@subcommand
async def define(common: Common, file: BinaryIO | None, dry_run: bool) -> int:
    """Teach the table a tracker from a TOML file, or list the trackers that it has.

    \b
    doomclock define luck.toml        check the file and define it
    doomclock do track Fortune Luck   then start one
    """
    if file is None:
        return await _list(common)
    try:
        document = _document(file)
        defined = offer(read(document))
    except Mistakes as refusal:
        if common.as_json:
            raise
        for key, message, code in refusal.mistakes:
            say(f"{style(code, fg='red', bold=True)}: {style(safe(key), bold=True)}: {safe(message)}", err=True)
        say("Nothing was defined.", err=True)
        return 1
    if dry_run:
        said = f"{safe(defined.name)} has no mistakes. Nothing was recorded."
        print_json({"ok": True, "tracker": document}) if common.as_json else say(said)
        return 0
    async with common.service(create=True) as service:
        reply = await service.commands.submit(common.table, Request(Define(document)), GM)
    if common.as_json:
        print_json(reply)
    else:
        print_reply(reply)
        say(f"      Start one with: {_usage(defined)}")
    return 0


def _document(file: BinaryIO) -> dict[str, Any]:
    if len(content := file.read(_MOST_SAVED + 1)) > _MOST_SAVED:
        raise too_long()
    try:
        toml = text.decode(content)
    except UnicodeDecodeError:
        raise Refused("bad_command", "This file is not plain text. Save the definition as text, in UTF-8.") from None
    return tracker_file.document(toml)


async def _list(common: Common) -> int:
    async with common.service() as service:
        history = await service.queries.history(common.table)
        found = offers(await history.state(history.log.seq))
    if common.as_json:
        print_json({"trackers": found})
        return 0
    for each in found:
        say(style(_usage(each), bold=True) + style(f"  {each.game or 'Your own'}", dim=True))
        say(f"  {safe(each.about)}")
    return 0


def _usage(tracker: Offer) -> str:
    values = (question.label.upper().replace(" ", "_") for question in tracker.asks)
    return safe(" ".join(["track NAME", as_word(tracker.name), *values]))
