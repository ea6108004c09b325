"""`doomclock settings`: a table's grace, and who may watch it."""

import math
from typing import get_args

import click
from click import style
from msgspec import UNSET

from doomclock.adapters.application import settings as stored
from doomclock.adapters.application.settings import MAX_GRACE, SettingsChange, Viewers
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.terminal import print_json, say

_VIEWERS = {
    "invited": "From outside your network, only a seat can watch.",
    "anyone": "Anyone who can reach it can watch.",
}


@click.command()
@click.option(
    "--grace",
    type=click.FloatRange(0, MAX_GRACE),
    metavar="SECONDS",
    help="Hold the audience's side back, so that a slip can be undone unseen.",
)
@click.option(
    "--viewers",
    type=click.Choice(get_args(Viewers), case_sensitive=False),
    help="Whether visitors from outside need a seat to watch.",
)
@subcommand
async def settings(common: Common, grace: float | None, viewers: Viewers | None) -> None:
    """List a table's settings, or change them. A running service takes them up at once."""
    if grace is not None and math.isnan(grace):
        raise click.UsageError(f"--grace takes a number of seconds from 0 to {MAX_GRACE}.")
    change = SettingsChange(UNSET if grace is None else grace, viewers or UNSET)
    changing = change != SettingsChange()
    async with common.service(create=changing) as service:
        if changing:
            found = await stored.update(service.store, common.table, change, service.clock())
        else:
            found = await stored.load(service.store, common.table)
    if common.as_json:
        return print_json(found.shown())
    delay = f"The audience sees each move {found.grace:g} s late." if found.grace else "Each move airs at once."
    say(f'The settings of the table "{common.table}":')
    say(f"{style('grace', bold=True)}    {found.grace:<8g} {style(delay, dim=True)}")
    return say(f"{style('viewers', bold=True)}  {found.viewers:<8} {style(_VIEWERS[found.viewers], dim=True)}")
