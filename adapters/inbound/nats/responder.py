"""Answers requests as a `nats.micro` service, whose queue group shares them among the workers."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from importlib.metadata import version
from typing import Annotated, Any, cast

import msgspec
from nats import micro
from nats.aio.client import Client
from nats.errors import Error, MaxPayloadError
from nats.micro.request import Request, ServiceError

from doomclock.adapters.application.deadlines import DEADLINE, Deadlines
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.token_bucket import TokenBucket
from doomclock.adapters.inbound import service_log
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.nats import subjects
from doomclock.adapters.inbound.nats.dispatch import ConcurrentClient
from doomclock.adapters.inbound.nats.time_header import time_header
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards import replies
from doomclock.projections.boards.board import Board
from doomclock.projections.boards.sizes import MAX_BOARD_BYTES
from doomclock.projections.boards.values import has_running_timer

log = logging.getLogger("doomclock.nats")
PUBLIC_A_SECOND, PUBLIC_AT_ONCE = 500, 2000
PAGE_RECORDS = 500
PAGE_BYTES = 512 * 1024

Answer = Callable[[str, Request], Awaitable[Mapping[str, Any]]]


class LogRequest(msgspec.Struct, forbid_unknown_fields=True):
    """Asks for the records after `after`. Left out, the page begins with record 0."""

    after: Annotated[int, msgspec.Meta(ge=-1)] = -1


class EventsRequest(msgspec.Struct):
    """Asks for the events after a public `version` or, on the GM's subject, a `seq`."""

    after: Annotated[int, msgspec.Meta(ge=0)]


class Answers:
    def __init__(self, service: Service, deadlines: Deadlines, client: Client) -> None:
        self._service = service
        self._deadlines = deadlines
        self._client = client
        self._public = TokenBucket(PUBLIC_A_SECOND, PUBLIC_AT_ONCE)

    async def command(self, table: str, request: Request) -> Mapping[str, Any]:
        waited = self._deadlines.waited((request.headers or {}).get(DEADLINE))
        reply = await reply_to(self._service, table, request.data, GM, waited=waited)
        service_log.answered("nats", table, reply)
        return reply

    async def gm_board(self, table: str, request: Request) -> Mapping[str, Any]:
        return await self._events(table, request, in_public=False) or await self._service.queries.board(table)

    async def public_board(self, table: str, request: Request) -> Mapping[str, Any]:
        if not self._public.allows():
            raise Refused("too_many", f"A worker gives {PUBLIC_A_SECOND} public answers a second. Subscribe.")
        return await self._events(table, request, in_public=True) or (await self._service.queries.on_air(table)).board

    async def headers(self, reply: Mapping[str, Any], payload: bytes) -> dict[str, str] | None:
        """A board with a running timer comes with the time, which for the audience is the time that is on air."""
        if "countdowns" not in reply or not has_running_timer(cast(Board, reply)):
            return None
        clock = self._service.clock if "seq" in reply else (await self._service.queries.on_air(reply["table"])).clock
        return time_header(self._client, payload, clock())

    async def _events(self, table: str, request: Request, *, in_public: bool) -> Mapping[str, Any] | None:
        """None for a body that has no `after`, whatever else it is."""
        try:
            asked = msgspec.json.decode(request.data, type=dict[str, msgspec.Raw])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return None
        if "after" not in asked:
            return None
        try:
            after = msgspec.json.decode(request.data, type=EventsRequest).after
        except msgspec.DecodeError:
            raise Refused("bad_command", "`after` takes a whole number from 0 up.") from None
        whole = self._client.max_payload
        room = max(whole - MAX_BOARD_BYTES - 1024, whole // 2)  # The last page has the board too.
        return await self._service.queries.events(table, after, in_public=in_public, held=in_public, most_bytes=room)

    async def log_page(self, table: str, request: Request) -> Mapping[str, Any]:
        try:
            after = msgspec.json.decode(request.data.strip() or b"{}", type=LogRequest).after
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Refused("bad_command", 'Ask for a page of the log with {"after": n}, where n is a seq.') from None
        history = await self._service.queries.history(table)
        records: list[msgspec.Raw] = []
        room = min(PAGE_BYTES, self._client.max_payload // 2)
        for line in await anext(history.log.lines(after + 1, after + PAGE_RECORDS), []):
            if (room := room - len(line)) >= 0 or not records:
                records.append(msgspec.Raw(line))
        more = bool(records) and after + len(records) < history.log.seq
        return {"table": history.log.table, "seq": history.log.seq, "records": records, "more": more}


@contextlib.asynccontextmanager
async def responding(
    client: Client, public: Client, answers: Answers, only_table: str | None = None
) -> AsyncIterator[None]:
    """On leaving, takes no new request and answers those that it has.

    Anyone may ask for a public board, so those requests come by `public`, where a flood delays no command.
    With `only_table` it keeps out of the workers' queue group, so that a scratch store takes none of their commands.
    """
    concurrent = ConcurrentClient(client, public)
    found = await micro.add_service(
        cast(Client, concurrent),
        name="doomclock",
        version=version("doomclock"),
        description="Countdowns and pools for tabletop role-playing games",
        queue_group=f"doomclock-{only_table}" if only_table else "doomclock",
    )
    endpoints = {
        "command": (subjects.command(""), answers.command),
        "get-gm": (subjects.get("gm", ""), answers.gm_board),
        "get-public": (subjects.get("public", ""), answers.public_board),
        "get-log": (subjects.get("log", ""), answers.log_page),
    }
    for name, (prefix, answer) in endpoints.items():
        # `>` rather than `*`, so that a table name with a dot gets a refusal and not silence.
        subject = prefix + (only_table or ">")
        await found.add_endpoint(name=name, subject=subject, handler=_handler(prefix, answer, answers))
    await asyncio.gather(client.flush(), public.flush())
    try:
        yield
    finally:
        await concurrent.drain()


def _handler(prefix: str, answer: Answer, answers: Answers) -> Callable[[Request], Awaitable[None]]:
    async def handle(request: Request) -> None:
        try:
            reply = await answer(request.subject.removeprefix(prefix), request)
        except Refused as refusal:
            reply = replies.refused(refusal)
        except Exception:  # `nats.micro` would send its text to the caller, who may be anyone.
            log.exception("a request failed")
            reply = replies.refused(Refused("unavailable", "The service met a fault of its own: see its log."))
        with contextlib.suppress(ValueError, Error, Refused):  # Nobody asked for a reply, or a connection has gone.
            try:
                await request.respond(payload := msgspec.json.encode(reply), await answers.headers(reply, payload))
            except MaxPayloadError:
                log.warning("a reply is larger than the NATS server's max_payload", extra={"subject": request.subject})
                await request.respond(msgspec.json.encode(reply := _in_brief(reply)))
        if error := reply.get("error"):
            # `nats.micro` counts an error only if it is raised, and would then send a second, empty reply.
            request.respond_error = _say_nothing  # type: ignore[method-assign]
            raise ServiceError(error["code"], "refused")

    return handle


def _in_brief(reply: Mapping[str, Any]) -> Mapping[str, Any]:
    """In place of a reply that does not fit. A command that was played must never look refused."""
    if reply.get("ok"):
        return {key: value for key, value in reply.items() if key != "board"} | {"events": []}
    return replies.refused(Refused("too_large", "The answer is larger than the NATS server's max_payload: raise that."))


async def _say_nothing(*_: object, **__: object) -> None:
    pass
