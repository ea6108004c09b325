"""`doomclock do`: one command."""

import re

import click

from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import draw, print_json, print_reply, say
from doomclock.adapters.language.parse import parse
from doomclock.adapters.language.words import needs_quotes, quote
from doomclock.adapters.service import unknown_outcome
from doomclock.domain.refusal import Refused

_NEGATIVE = re.compile(r"-[0-9]+|-[-+0]{3}|-")
_KEYED = re.compile(r"([A-Za-z_]+=)(.*)", re.DOTALL)
_ESCAPE = "\0"  # No real argument can hold it.


class WithNegatives(click.Command):
    """Lets `-1` and `--0+` through as words, while a mistyped option is still an error."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [_ESCAPE + arg if _NEGATIVE.fullmatch(arg) else arg for arg in args])


def as_line(arguments: tuple[str, ...]) -> str:
    """One argument is a whole line. Of several, each is one word, so the quotes that the shell took are put back."""
    words = [argument.removeprefix(_ESCAPE) for argument in arguments]
    return words[0] if len(words) == 1 else " ".join(map(_requoted, words))


def _requoted(word: str) -> str:
    key, value = found.groups() if (found := _KEYED.fullmatch(word)) else ("", word)
    return key + quote(value) if needs_quotes(value) else word


@click.command(cls=WithNegatives)
@click.argument("words", nargs=-1, required=True)
@subcommand
async def do(common: Common, words: tuple[str, ...]) -> None:
    """Play one command, such as: do scene Bridge d6

    `doomclock help` lists the commands.
    """
    request = parse(as_line(words))
    try:
        async with common.service(create=True) as service:
            reply = await service.submit(common.table, request)
    except Refused as refusal:
        if common.location.on_nats and refusal.code == "unavailable" and not refusal.id:  # It failed while opening.
            raise unknown_outcome(refusal.message, request.id) from None
        raise
    if common.as_json:
        print_json(reply)
    else:
        print_reply(reply)
        say("\n" + draw(reply["board"]))
