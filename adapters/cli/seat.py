"""`doomclock seat`: seats' links, from the terminal."""

import sys

import click
import segno

from doomclock.adapters.application.seats import ROLES, Seat, SeatRole, Seats, seat_link
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.share_address import ShareAddress
from doomclock.adapters.cli.hosting import checked_address
from doomclock.adapters.cli.options import Common, subcommand
from doomclock.adapters.cli.serve import store_name
from doomclock.adapters.cli.terminal import print_json, safe, say
from doomclock.adapters.inbound.seating import give_seat
from doomclock.adapters.inbound.serve_options import USUAL_PORT
from doomclock.adapters.outbound.files import discovery


@click.command()
@click.argument("name", required=False)
@click.option(
    "--role",
    type=click.Choice(ROLES, case_sensitive=False),
    help="A player plays their own part, the crew moves all that is public, a gm does everything at this table but "
    "give seats, and a viewer only watches. [default: player]",
)
@click.option("--button", "lines", multiple=True, metavar="LINE", help="Let the seat play this line, and no others.")
@click.option("--cooldown", type=float, default=0, metavar="SECONDS", help="The least time between two presses.")
@click.option("--revoke", is_flag=True, help="Take this seat away, and close its open pages.")
@click.option(
    "--share-url", metavar="URL", callback=checked_address, help="The address in the link. [default: the service's]"
)
@subcommand
async def seat(
    common: Common,
    name: str | None,
    role: SeatRole | None,
    lines: tuple[str, ...],
    cooldown: float,
    revoke: bool,
    share_url: str | None,
) -> None:
    """Give someone a seat, as a link and a QR code, or list the seats.

    A new link for the same name replaces the old one.
    """
    if revoke and name is None:
        raise click.UsageError("Say whose seat to revoke.")
    if (role or lines or cooldown) and (revoke or name is None):
        example = "doomclock seat Brin --role crew"
        raise click.UsageError(f"--role, --button and --cooldown go with the name of a new seat, as in: {example}")
    async with common.service(create=name is not None) as service:
        if name is not None and not revoke:
            given, token = await give_seat(service, common.table, name, role, lines, cooldown)
            link = seat_link(share_url or await _address(common, service), common.table, token)
            return _print_new(given, token, link, common.as_json)
        seats = Seats(service.store, common.table)
        if name is not None:
            await seats.revoke(name)
        held = await seats.all()
    if common.as_json:
        roles = {each.name: each.role for each in held}
        return print_json({"ok": True, "seats": list(roles), "roles": roles})
    return say("\n".join(map(_described, held)) or "Nobody has a seat. Give one with: doomclock seat NAME")


async def _address(common: Common, service: Service) -> str:
    running = discovery.service_of(store_name(common.location))
    address = ShareAddress(service.store, running.share if running else f"http://127.0.0.1:{USUAL_PORT}")
    await address.refresh()
    return address.current


def _described(seat: Seat) -> str:
    lines = "".join(f"\n  {safe(button.line)}" for button in seat.buttons)
    cooldown = f", one press in {seat.cooldown:g} s" if seat.cooldown else ""
    return safe(seat.name) if seat.role == "player" else f"{safe(seat.name)} ({seat.role}{cooldown}){lines}"


def _print_new(seat: Seat, token: str, link: str, as_json: bool) -> None:
    if as_json:
        return print_json({"ok": True, "name": seat.name, "role": seat.role, "token": token, "link": link})
    if sys.stdout.isatty():
        segno.make(link, error="l").terminal(compact=True)
    if "//127.0.0.1" in link:
        say("Only this computer can open that link. For a phone, run `doomclock serve --host 0.0.0.0` first.", err=True)
    if seat.role == "gm":
        say("That link shows every secret at this table: keep it off the stream.", err=True)
    return say(f"{safe(seat.name)}'s {'' if seat.role == 'player' else f'{seat.role} '}seat: {link}")
