"""`doomclock help`: the game commands, described from their structs."""

import textwrap

import click
from click import style

from doomclock.adapters.cli.terminal import say
from doomclock.adapters.inbound.language.parse import VERBS, find_verb
from doomclock.adapters.inbound.language.slots import slots_of
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.adapters.inbound.language.words import split
from doomclock.domain.kernel.messages import Command

_FOOTER = "Any command also takes by=NAME, id=ID and expect=SEQ. `help VERB` says more about one."


@click.command(name="help")
@click.argument("verb", nargs=-1)
def help_(verb: tuple[str, ...]) -> None:
    """List the game commands, or explain one."""
    say(describe(" ".join(verb)))


def describe(verb: str) -> str:
    if not verb:
        helps = [help_for(command) for command in VERBS.values()]
        rows = [f"{style(each.verb.ljust(19), bold=True)}{_clause(each.summary)}" for each in helps]
        return "\n".join([*rows, "", _FOOTER])
    family = [command for name, command in VERBS.items() if name.split()[0] == verb.lower()]
    return "\n\n".join(map(_explain, family or [find_verb(split(verb))[0]]))


def _clause(summary: str) -> str:
    return summary.split(". ")[0].split(": ")[0].rstrip(".")


def _explain(command: type[Command]) -> str:
    about = help_for(command)
    fields = [
        f"  {slot.name:<12}{slot.takes()}"
        + ("" if slot.default in (None, (), False) else f" (default: {slot.default})")
        for slot in slots_of(command).values()
    ]
    prose = textwrap.wrap(f"{about.summary} {about.details}", 90, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(
        [style(about.usage, bold=True), *prose, *([""] if fields else []), *fields, "", f"  Example: {about.example}"]
    )
