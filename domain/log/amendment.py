"""Amendments: one earlier command is replaced or struck, and every later one in force is decided again.

Events hold absolute values, so skipping a record would change nothing. The later commands are rebased instead, and
only the outcomes that differ are written down.
"""

from msgspec import Raw
from msgspec.structs import replace

from doomclock.domain.aggregate.set_pieces.commands import Prepare
from doomclock.domain.kernel.countdown import Start
from doomclock.domain.kernel.dice import DiceSource
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.branch import Branch
from doomclock.domain.log.origins import counterparts
from doomclock.domain.log.rebase import Rebase, prepared_start, refers_to, with_names_replaced
from doomclock.domain.log.record import Record, command_of, encode, read_command, written
from doomclock.domain.secrecy import audience
from doomclock.domain.shared.corrections import Amend, Amended, Amendment, Travel
from doomclock.domain.shared.night import EndSession, StartSession

REACH = 5_000  # Records, from the one that is amended to the latest.


def require_in_reach(last: Record, command: Amendment) -> None:
    if command.seq > last.seq:
        raise Refused("bad_command", f"There is no record {command.seq}: the latest is {last.seq}.")
    if last.seq - command.seq > REACH:
        raise Refused("too_large", f"An amendment reaches back at most {REACH:,} records.")


def require_amendable(target: Record) -> None:
    if target.is_correction:
        cause = f"Record {target.seq} is an undo, a redo, a rewind or an amendment, which cannot be amended."
        raise Refused("bad_command", f"{cause} Amend the command that it was about.")


def rebase_for(
    branch: Branch, present: TableState, command: Amendment, by: str | None, dice_source: DiceSource
) -> Rebase:
    """The work that an amendment asks for, not yet begun. `branch` starts at the amended record."""
    if not branch.commands or branch.commands[0].stored.seq != command.seq:
        raise Refused("conflict", f"Record {command.seq} is not a command in force: it was undone or taken out.")
    target = branch.commands[0].amended
    now = replacement(was := command_of(target), command)
    if now:
        # The GM is looking at today's board, so a countdown may be given by the name that it has since taken.
        then = counterparts(present, branch.table)
        now = with_names_replaced(
            now, {name: old for name, old in then.items() if name != old and not refers_to(was, name)}
        )
    return Rebase(branch, present, now, by or target.by, drop=command.drop, dice_source=dice_source)


def event_of(rebase: Rebase, version: int) -> Amended:
    """The event of a finished rebase. `version` is the latest public one."""
    heard_until = rebase.heard_until
    if heard_until is None and audience.public_state(rebase.old) != audience.public_state(rebase.new):
        heard_until = version
    was, now = written(command_of(rebase.target)), written(rebase.replacement) if rebase.replacement else None
    return Amended(rebase.target.seq, was, now, tuple(rebase.dropped), heard_until)


def replacement(was: Command, command: Amendment) -> Command | None:
    """What would stand in the place of `was`. Raises `Refused` if it may not."""
    now = read_command(command.to) if isinstance(command, Amend) else None
    if isinstance(was, StartSession) and isinstance(now, StartSession):
        return now
    if isinstance(was, StartSession | EndSession):
        raise Refused("bad_command", "A game night cannot be struck or amended, but for its title.")
    if now and isinstance(now, StartSession | EndSession | Travel | Amendment):
        raise Refused("bad_command", f"`{now.verb()}` cannot take the place of another command.")
    started = was if isinstance(was, Start) else prepared_start(was)
    if isinstance(now, Start) and isinstance(command, Amend):
        if not (started and started is was):
            raise Refused("bad_command", f"Only a start can be amended into a start, and record {command.seq} is not.")
        return now if "visibility" in written(command.to) else replace(now, visibility=started.visibility)
    # A prepared command has its defaults filled in, so there `public` is taken for a visibility that was left out.
    if started and isinstance(now, Prepare) and (start := prepared_start(now)) and start.visibility == "public":
        return replace(now, command=Raw(encode(replace(start, visibility=started.visibility))))
    return now
