"""The parts of the manual that the code can write: each command's reference, who may do what, and each lifecycle."""

import re
from collections.abc import Iterator

from doomclock.adapters.inbound.http import permissions
from doomclock.adapters.inbound.language.parse import VERBS
from doomclock.adapters.inbound.language.usage import help_for
from doomclock.domain.aggregate.table import MECHANICS
from doomclock.domain.kernel.countdown import Move
from doomclock.domain.kernel.lifecycle import Lifecycle, Step
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.principal import Role
from doomclock.domain.secrecy import roles

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def filled(page: str) -> str:
    """A page with each of its generated blocks written afresh."""
    lifecycles = {mechanic.name: mechanic.lifecycle for mechanic in MECHANICS if mechanic.lifecycle}
    tables = {"commands": _commands(), "who_may_play": _who_may_play(), "who_may_ask": _who_may_ask()}
    blocks = {name: "\n".join(rows) for name, rows in tables.items()}
    blocks |= {name: _diagram(each) for name, each in lifecycles.items()}
    return _BLOCK.sub(lambda found: f"{found[1]}{blocks[found[2]]}\n{found[3]}", page)


def _commands() -> Iterator[str]:
    yield from ("| Command | What it does | Example |", "|---|---|---|")
    for about in map(help_for, VERBS.values()):
        cells = (f"`{about.usage}`", f"{about.summary} {about.details}".strip(), f"`{about.example}`")
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _who_may_play() -> Iterator[str]:
    roles: tuple[Role, ...] = ("player", "crew", "gm")
    alike: dict[tuple[str, ...], list[str]] = {}
    for verb, command in sorted(VERBS.items()):
        alike.setdefault(tuple(_leave(role, command) for role in roles), []).append(f"`{verb}`")
    yield from ("| Commands | Player | Crew | GM seat or host |", "|---|---|---|---|")
    for cells, verbs in sorted(alike.items(), reverse=True):
        yield f"| {', '.join(verbs)} | {' | '.join(cell or 'No' for cell in cells)} |"


def _leave(role: Role, command: type[Command]) -> str:
    if not roles.may(role, command):
        return ""
    if role == "player" and command.from_player is not Command.from_player:
        return "Their own"
    if role == "crew" and (issubclass(command, Move) or command.from_crew is not Command.from_crew):
        return "If public"
    return "Yes"


def _who_may_ask() -> Iterator[str]:
    yield from (
        "| Route | Does | No token, or a viewer | Button seat | Player | Crew | GM seat | Host |",
        "|---|---|---|---|---|---|---|---|",
    )
    for name, (callers, does) in permissions.ROUTES.items():
        cells = ("Yes" if caller in callers else "No" for caller in permissions.CALLERS)
        yield f"| `{name}` | {does} | {' | '.join(cells)} |"


def _diagram(lifecycle: Lifecycle) -> str:
    labels: dict[tuple[str, str], list[str]] = {}
    for step in lifecycle.steps:
        for source in step.sources:
            labels.setdefault((source, step.to or source), []).append(_label(step))
    arrows = [f"    {source} --> {to}: {', '.join(words)}" for (source, to), words in labels.items()]
    return "\n".join(
        ["```mermaid", "stateDiagram-v2", "    direction LR", f"    [*] --> {lifecycle.states[0]}", *arrows, "```"]
    )


def _label(step: Step) -> str:
    verbs = ", ".join(command.verb() for command in step.commands)
    guard = step.when or step.only_if
    return f"{verbs} (if {guard.__name__.replace('_', ' ')})" if guard else verbs
