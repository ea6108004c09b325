"""Eight clients on shared tables, half on NATS and half on HTTP, that retry by id until they get a verdict."""

import asyncio
import json
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from itertools import count
from typing import Any

import httpx
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.errors import Error

from benchmarks.faults.history import Command
from benchmarks.faults.rig import TOKEN, Rig
from doomclock.adapters.application.deadlines import DEADLINE
from doomclock.adapters.outbound.cancellation import cancellable
from doomclock.adapters.outbound.files.location import NatsAccess
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect

CLIENTS = 8
TABLES = ("ash", "brin", "cato")
QUIET_TABLE = "dusk"  # Has one timer at a time and no other play, so only a scheduler can end it.
BOUND = 5.0  # Seconds within which `unavailable` is promised.
TIMEOUT = 6.0  # Longer than `unavailable` may take, so that a late one is seen.
Reply = dict[str, Any]
Send = Callable[[Command], Awaitable[Reply | None]]

# Whether most of these are legal depends on what the other clients have just done.
LINES = (
    *("scene Bridge d6", "goal Vault d8 hidden", "fudge Dying Fair veiled", "sequence Ward d6", "clear Vault"),
    *("test Bridge success", "test Bridge failure", "test Vault success", "roll Dying", "use Ward", "reveal Dying"),
    *("timer Fuse 2s", "timer Torch 1s", "extend Fuse 1s"),
    *("note the duke lies", 'note "Act two" public', "undo", "undo", "redo"),
    *("amend {} drop test Bridge failure", 'amend {} drop note "Act three" public', "strike {} drop"),
)
AMENDS_WITHIN = 12  # Records.


class Crowd:
    def __init__(self, rig: Rig, seed: int) -> None:
        self.commands: list[Command] = []
        self.problems: list[str] = []
        self.unavailable: list[float] = []  # The seconds that each took, where nothing held it up on its way.
        self.late: list[str] = []
        self.playing = asyncio.Event()
        self.busy = 0
        self._rig = rig
        self._seed = seed
        self._latest = dict.fromkeys(TABLES, 0)

    async def run(self) -> None:
        async with AsyncExitStack() as stack, asyncio.TaskGroup() as group:
            for number in range(CLIENTS):
                chance = random.Random(f"{self._seed} {number}")
                send: Send
                if number % 2:
                    http = httpx.AsyncClient(timeout=TIMEOUT, trust_env=False, verify=False)
                    send = partial(self._by_http, await stack.enter_async_context(http), random.Random(chance.random()))
                else:
                    client = await connect(self._rig.cluster.url, NatsAccess(), name=f"client {number}")
                    stack.push_async_callback(disconnect, client)
                    send = partial(self._by_nats, client)
                group.create_task(self._play(number, chance, send))

    async def start_a_timer(self, seconds: int) -> None:
        id = f"timer-{len(self.commands)}"
        self.commands.append(command := Command(QUIET_TABLE, id, f"timer Watch {seconds}s id={id}"))
        async with httpx.AsyncClient(timeout=TIMEOUT, trust_env=False, verify=False) as http:
            await self._settle(command, partial(self._by_http, http, random.Random(id)))

    def _note_unavailable(self, command: Command, reply: Reply, seconds: float | None, transport: str) -> None:
        error = reply["error"]
        if error.get("id") != command.id or "retry with the same id is safe" not in error["message"]:
            self.problems.append(f"{command.id}: `unavailable` does not say how to retry: {error}")
        if seconds is not None:
            self._note_time(command, seconds, f"{transport} said: {error['message']}")

    def _note_time(self, command: Command, seconds: float, outcome: str) -> None:
        self.unavailable.append(seconds)
        if seconds > BOUND:
            fault = self._rig.fault
            during = f"a {fault.how} of {', '.join(each.name for each in fault.victims)}" if fault else "no fault"
            self.late.append(f"`{command.line}` took {seconds:.2f} s, during {during}, and {outcome}")

    async def _play(self, number: int, chance: random.Random, send: Send) -> None:
        for n in count():
            await asyncio.sleep(chance.uniform(0, 0.04))
            await self.playing.wait()
            table, id = chance.choice(TABLES), f"c{number}-{n}"
            expect = f" expect={self._latest[table]}" if chance.random() < 0.1 else ""
            line = chance.choice(LINES).format(max(1, self._latest[table] - chance.randrange(AMENDS_WITHIN)))
            self.commands.append(command := Command(table, id, f"{line}{expect} id={id}"))
            twice = chance.random() < 0.05  # As a client would whose acknowledgement was lost.
            self.busy += 1
            await self._settle(command, send)
            if twice and command.seqs:
                await self._settle(command, send)
            self._latest[table] = max([self._latest[table], *command.seqs])
            self.busy -= 1

    async def _settle(self, command: Command, send: Send) -> None:
        while not (reply := await send(command)) or _is_unavailable(reply):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        command.answers.append({"ok": reply["ok"], "seq": reply.get("seq")})

    async def _by_nats(self, client: Client, command: Command) -> Reply | None:
        if not client.is_connected:
            return None
        started = time.monotonic()
        try:
            message = await request(
                client, f"doomclock.command.{command.table}", command.line.encode(), TIMEOUT, _deadline()
            )
        except Error as error:
            command.unanswered += isinstance(error, TimeoutError)
            return None
        reply: Reply = json.loads(message.data)
        if _is_unavailable(reply):
            seconds = None if self._rig.held_anything_up(started) else time.monotonic() - started
            self._note_unavailable(command, reply, seconds, "NATS")
        return reply

    async def _by_http(self, http: httpx.AsyncClient, chance: random.Random, command: Command) -> Reply | None:
        worker, started = chance.choice(self._rig.workers), time.monotonic()
        url = f"http://{worker.address}/api/tables/{command.table}/commands"
        try:
            response = await http.post(
                url, content=command.line, headers={"Authorization": f"Bearer {TOKEN}", **_deadline()}
            )
        except httpx.TransportError as error:
            if isinstance(error, httpx.TimeoutException):
                command.unanswered += 1
                if self._rig.was_spared(worker, started):  # Silence from a running worker is slower than any answer.
                    self._note_time(command, time.monotonic() - started, "HTTP said nothing")
            return None
        reply: Reply = response.json()
        if _is_unavailable(reply):
            seconds = time.monotonic() - started if self._rig.was_spared(worker, started) else None
            self._note_unavailable(command, reply, seconds, "HTTP")
        return reply


async def request(client: Client, subject: str, data: bytes, seconds: float, headers: dict[str, str] | None) -> Msg:
    with cancellable():
        return await client.request(subject, data, seconds, headers=headers)


def _deadline() -> dict[str, str]:
    return {DEADLINE: f"{time.time() + TIMEOUT:.3f}"}


def _is_unavailable(reply: Reply) -> bool:
    return not reply["ok"] and reply["error"]["code"] == "unavailable"
