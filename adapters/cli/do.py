"""`doomclock do`: one command."""

import os
import re
import sys
from itertools import pairwise

import click

from doomclock.adapters.application.handler import unknown_outcome
from doomclock.adapters.application.preview import Preview
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import draw, print_json, print_reply, safe, say
from doomclock.adapters.inbound.language.parse import VERBS, unparsed
from doomclock.adapters.inbound.language.reply import submit
from doomclock.adapters.inbound.language.slots import keys_of, slots_of
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.inbound.language.verbs import look_for_verb
from doomclock.adapters.inbound.language.words import needs_quotes, quote, split
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.messages import Envelope
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards.replies import Accepted

_NEGATIVE = re.compile(r"-[0-9][0-9a-z:.]*|-[-+0]{3}|-")
_ESCAPE = "\0"  # No real argument can hold it.


class WithNegatives(click.Command):
    """Lets `-1`, `-15m` and `--0+` through as words, while a mistyped option is still an error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        take_a_value = {name for each in self.params if not getattr(each, "is_flag", True) for name in each.opts}
        escaped = [
            _ESCAPE + arg if _NEGATIVE.fullmatch(arg) and before not in take_a_value else arg
            for before, arg in pairwise(["", *args])
        ]
        return super().parse_args(ctx, escaped)


def as_line(arguments: tuple[str, ...]) -> str:
    """One argument is a whole line. Of several, each is one word, so the quotes that the shell took are put back."""
    words = [argument.removeprefix(_ESCAPE) for argument in arguments]
    if len(words) == 1:
        return words[0]
    found = look_for_verb(split(" ".join(words)))
    plain = found and not any(slot.command for slot in slots_of(found[0]).values())
    keys = {
        key for struct in (*([found[0]] if found and plain else VERBS.values()), Envelope) for key in keys_of(struct)
    }
    return " ".join(_requoted(word, keys) for word in words)


def _requoted(word: str, keys: set[str]) -> str:
    key, equals, value = word.partition("=")
    if equals and key.lower() in keys:
        return f"{key}={quote(value)}" if needs_quotes(value) else word
    return quote(word) if needs_quotes(word) else word


@click.command(cls=WithNegatives)
@click.argument("words", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Show what would change, and record nothing. No die is rolled.")
@subcommand
async def do(common: Common, words: tuple[str, ...], dry_run: bool) -> None:
    """Play one command, such as: do scene Bridge d6

    `doomclock help` lists the commands.
    """
    request = unparsed(line := as_line(words))
    try:
        async with common.service() as service:
            if dry_run:
                return _print_preview(await service.queries.preview(common.table, request, spell), common.as_json)
            reply = await submit(service, common.table, line, GM)
            if not isinstance(service.store, MemoryStore):
                return _print(reply, common.as_json)
        # There is no store yet, so that was only a trial. A store is made for a command that plays.
        async with common.service(create=True) as service:
            return _print(await submit(service, common.table, line, GM), common.as_json)
    except Refused as refusal:
        if common.location.on_nats and refusal.code == "unavailable" and not refusal.id:  # It failed while opening.
            raise unknown_outcome(refusal.message, request.id) from None
        raise _for_the_shell(refusal) if len(words) > 1 and not common.as_json else refusal from None


def _for_the_shell(refusal: Refused) -> Refused:
    """A shell drops the quotes around one word, so an offer that needs them must be given as one argument."""
    if not any(word.quoted and not needs_quotes(word.text) for line in refusal.suggestions for word in split(line)):
        return refusal
    return Refused(refusal.code, f"{refusal}, with the whole line in single quotes to get it past the shell.")


def _print(reply: Accepted, as_json: bool) -> None:
    try:
        if as_json:
            print_json(reply)
        else:
            print_reply(reply)
            say("\n" + draw(reply["board"]))
    except OSError:  # A closed pipe. The command is played, and a failing exit code would invite a second.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_preview(preview: Preview, as_json: bool) -> None:
    if as_json:
        return print_json(preview)
    say(f"{click.style('Nothing was recorded.', bold=True)} {safe(preview['text'])}")
    sections = {
        "On the board": preview["changes"] or ["No change."],
        "On air": [*preview["on_air"], *filter(None, [preview["caption"]])] or ["Nothing."],
        "Dropped": [f"{each['seq']}  {each['line']}  ({each['why']})" for each in preview["dropped"]],
    }
    for heading, lines in () if preview["rolls"] else sections.items():
        if lines:
            say("\n".join([f"\n{click.style(heading, bold=True)}", *(f"  {safe(line)}" for line in lines)]))
    return None
