"""Mending the past: one command is replaced or struck, and every later one in force is decided again.

Events hold absolute values, so skipping a record would change nothing. The story is retold instead, and only the
outcomes that differ are written down.
"""

from msgspec import Struct
from msgspec.structs import replace

from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.dice import Rolling
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.rebase import Branch, Rebase
from doomclock.domain.log.record import Record, Revision, command_of, read_command, written
from doomclock.domain.secrecy import audience
from doomclock.domain.shared.corrections import Amend, Amended, Amendment, Travel
from doomclock.domain.shared.night import EndSession, StartSession

REACH = 5_000  # Records, from the one that is amended to the latest.


class Mending(Struct, frozen=True):
    """`reasons` says why each dropped command is no longer legal."""

    event: Amended
    revisions: tuple[Revision, ...]
    table: TableState
    reasons: dict[int, str]


def require_in_reach(last: Record, command: Amendment) -> None:
    if command.seq > last.seq:
        raise Refused("bad_command", f"There is no record {command.seq}: the latest is {last.seq}.")
    if last.seq - command.seq > REACH:
        raise Refused("too_large", f"An amendment reaches back at most {REACH:,} records.")


def require_a_move(target: Record) -> None:
    if target.corrects:
        cause = f"Record {target.seq} is an undo, a redo, a rewind or an amendment, which cannot be amended."
        raise Refused("bad_command", f"{cause} Amend the command that it was about.")


def mend(story: Branch, command: Amendment, by: str | None, version: int, rolling: Rolling) -> Mending:
    """`story` starts at the amended record, and `version` is the latest public one."""
    if not story.commands or story.commands[0].stored.seq != command.seq:
        raise Refused("conflict", f"Record {command.seq} is not a command in force: it was undone or taken out.")
    target = story.commands[0].mended
    was = command_of(target)
    now = replacement(was, command)
    rebase = Rebase(story, rolling)
    rebase.replace_command(target, now, by or target.by)
    for told in story.commands[1:]:
        rebase.decide_again(told, command.drop)
    heard_until = rebase.heard_until
    if heard_until is None and audience.in_view(rebase.old) != audience.in_view(rebase.new):
        heard_until = version
    event = Amended(command.seq, written(was), written(now) if now else None, tuple(rebase.dropped), heard_until)
    return Mending(event, tuple(rebase.revisions), rebase.new, rebase.reasons)


def replacement(was: Command, command: Amendment) -> Command | None:
    """What would stand in the place of `was`. Raises `Refused` if it may not."""
    now = read_command(command.to) if isinstance(command, Amend) else None
    if isinstance(was, StartSession) and isinstance(now, StartSession):
        return now
    if isinstance(was, StartSession | EndSession):
        raise Refused("bad_command", "A game night cannot be struck or amended, but for its title.")
    if now and isinstance(now, StartSession | EndSession | Travel | Amendment):
        raise Refused("bad_command", f"`{now.verb()}` cannot take the place of another command.")
    if isinstance(now, Start) and isinstance(command, Amend):
        if not isinstance(was, Start):
            raise Refused("bad_command", f"Only a start can be amended into a start, and record {command.seq} is not.")
        return now if "visibility" in written(command.to) else replace(now, visibility=was.visibility)
    return now
