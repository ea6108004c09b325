"""The odds, for the GM's console alone: they would spoil the suspense."""

import time

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from doomclock.adapters.application.odds import recent_events
from doomclock.adapters.inbound.http import access
from doomclock.adapters.inbound.http.access import site, table_of
from doomclock.adapters.inbound.http.odds_worker import OddsWorker
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import MAX_DICE
from doomclock.projections.odds.chances import Estimates
from doomclock.projections.odds.countdown import running_by_chance

TIMEOUT = 4.0  # After this no further countdown is begun. The rest are `pending`, and asking again carries on.


async def odds(request: Request) -> Response:
    """The odds of each running countdown, and with `dice` those of the Hand of Doom. For the GM."""
    dice = access.number(request, "dice")
    if dice is not None and dice > MAX_DICE:
        raise Refused("too_large", f"`dice` is at most {MAX_DICE}.")
    with _worker(request).asked():
        return access.json(await _work_out(request, dice))


async def _work_out(request: Request, dice: int | None) -> dict[str, object]:
    worker, give_up = _worker(request), time.monotonic() + TIMEOUT
    history = await site(request).service.queries.history(table_of(request))
    seq = history.log.seq  # Play goes on while the odds are worked out.
    table, estimates = await history.state(seq), Estimates(await recent_events(history, seq))
    countdowns, pending = {}, []
    for countdown, chance in running_by_chance(table):
        if await request.is_disconnected():  # A full board takes a while, and nobody is left to read it.
            raise ClientDisconnect
        chances = estimates.of(chance)
        if time.monotonic() < give_up:
            countdowns[countdown.name] = await worker.odds(countdown, chances)
        elif known := worker.known(countdown, chances):
            countdowns[countdown.name] = known
        else:
            pending.append(countdown.name)
    parts = await worker.of_parts(table, dice)
    return {"seq": seq, "countdowns": countdowns, **parts} | ({"pending": pending} if pending else {})


def _worker(request: Request) -> OddsWorker:
    if not hasattr(request.app.state, "odds_worker"):
        request.app.state.odds_worker = OddsWorker()
    worker: OddsWorker = request.app.state.odds_worker
    return worker


ROUTES = [Route("/api/tables/{table}/odds", odds)]
