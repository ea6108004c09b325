"""`doomclock seat`: seats' links, from the terminal."""

import sys

import click
import segno

from doomclock.adapters.application.seats import ROLES, SeatRole, Seats, seat_link
from doomclock.adapters.bootstrap import USUAL_PORT
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.serve import store_name
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.inbound.language.names import seat_name
from doomclock.adapters.outbound.files import discovery
from doomclock.projections.controls.seat import known_names


@click.command()
@click.argument("name", required=False)
@click.option(
    "--role",
    type=click.Choice(ROLES, case_sensitive=False),
    help="A player plays their own part, the crew moves all that is public, and a gm sees and does everything at "
    "this table but give seats. [default: player]",
)
@click.option("--revoke", is_flag=True, help="Take this seat away, and close its open pages.")
@click.option("--share-url", metavar="URL", help="The address in the link. [default: the running service's]")
@subcommand
async def seat(common: Common, name: str | None, role: SeatRole | None, revoke: bool, share_url: str | None) -> None:
    """Give someone a seat, as a link and a QR code, or list the seats.

    A new link for the same name replaces the old one.
    """
    if revoke and name is None:
        raise click.UsageError("Say whose seat to revoke.")
    if role and (revoke or name is None):
        raise click.UsageError("--role goes with the name of a new seat, as in: doomclock seat Brin --role crew")
    async with common.service(create=name is not None) as service:
        seats = Seats(service.store, common.table)
        if name is not None and not revoke:
            history, role = await service.queries.history(common.table), role or "player"
            known = known_names(await history.state(history.log.seq))
            return _hand_over(common, share_url, role, *await seats.grant(seat_name(name), role, known))
        if name is not None:
            await seats.revoke(name)
        roles = await seats.roles()
    if common.as_json:
        return print_json({"ok": True, "seats": list(roles), "roles": roles})
    lines = (safe(name) if role == "player" else f"{safe(name)} ({role})" for name, role in roles.items())
    return say("\n".join(lines) or "Nobody has a seat. Give one with: doomclock seat NAME")


def _hand_over(common: Common, address: str | None, role: SeatRole, name: str, token: str) -> None:
    running = (card.share for card in discovery.services() if card.store == store_name(common.location))
    link = seat_link((address or next(running, f"http://127.0.0.1:{USUAL_PORT}")).rstrip("/"), common.table, token)
    if common.as_json:
        return print_json({"ok": True, "name": name, "role": role, "token": token, "link": link})
    if sys.stdout.isatty():
        segno.make(link, error="l").terminal(compact=True)
    if "//127.0.0.1" in link:
        say("Only this computer can open that link. For a phone, run `doomclock serve --host 0.0.0.0` first.", err=True)
    if role == "gm":
        say("That link shows every secret at this table: keep it off the stream.", err=True)
    return say(f"{safe(name)}'s {'' if role == 'player' else f'{role} '}seat: {link}")
