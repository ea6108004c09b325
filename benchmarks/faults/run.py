"""One cluster's share of the run: commands, faults, and the verdict."""

import asyncio
import json
import logging
import os
import random
import subprocess
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.faults import consumers, history
from benchmarks.faults.clients import QUIET_TABLE, TABLES, Crowd
from benchmarks.faults.consumers import Consumer
from benchmarks.faults.listeners import Audience
from benchmarks.faults.rig import DOOMCLOCK, FAULTS, Rig, Worker, assembled
from doomclock.adapters.application.service import Service
from doomclock.adapters.outbound.files.location import Location, NatsAccess
from doomclock.adapters.outbound.nats_client.connection import connect, disconnect
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.refusal import Refused

TIMEOUT = 60
LAST_ENDINGS = 8  # Seconds, after the last command, in which the shared tables' timers run out.


@dataclass
class Result:
    faults: Counter[str] = field(default_factory=Counter)
    acknowledged: int = 0
    refused: int = 0
    unanswered: int = 0
    corrections: Counter[str] = field(default_factory=Counter)
    timers_through_a_fault: int = 0
    timer_endings: int = 0
    servers_restarted: int = 0
    consumers_killed: int = 0
    events_consumed: int = 0
    events_restated: int = 0
    unavailable_timed: int = 0
    slowest_unavailable: float = 0.0
    slowest_cli_unavailable: float = 0.0
    slowest_listener: float = 0.0
    late: list[str] = field(default_factory=list)  # Apart from the problems, since a busy machine can cause these.
    problems: list[str] = field(default_factory=list)

    def add(self, other: "Result") -> None:
        for name, theirs in vars(other).items():
            ours = getattr(self, name)
            setattr(self, name, max(ours, theirs) if name.startswith("slowest") else ours + theirs)


class Run:
    def __init__(
        self, rig: Rig, readers: list[Consumer], seed: int, longest: float, say: Callable[[str], None]
    ) -> None:
        self.result = Result()
        self._rig = rig
        self._consumers = readers
        self._chance = random.Random(seed)
        self._longest = longest
        self._say = say
        self._crowd = Crowd(rig, seed)
        self._audience = Audience(rig)

    async def play(self, commands: int, faults: int) -> None:
        async with open_store(Location(self._rig.cluster.url)) as store, asyncio.TaskGroup() as group:
            self._truth = Service(store)
            tasks = [group.create_task(self._crowd.run()), group.create_task(self._audience.run())]
            kinds: list[str] = []
            for number in range(1, faults + 1):
                kinds = kinds or self._chance.sample(list(FAULTS), len(FAULTS))
                await self._load(max(30, commands * number // faults - len(self._crowd.commands)))
                away = self._kill_a_consumer()
                await self._suffer(kind := kinds.pop())
                away.start()
                self.result.faults[kind] += 1
                self._say(f"{number:>3}  {kind:<20}{len(self._crowd.commands):>7,} commands so far")
            for task in tasks:
                task.cancel()
            await asyncio.sleep(LAST_ENDINGS)
            for consumer in self._consumers:
                await self._judge_consumer(consumer)
        await self._judge()

    def _kill_a_consumer(self) -> Consumer:
        """In the thick of play. It stays away for a whole fault, which the others must live through."""
        (consumer := self._chance.choice(self._consumers)).kill()
        self.result.consumers_killed += 1
        return consumer

    async def _suffer(self, kind: str) -> None:
        """Half of the faults strike at the last commands, so that no later record can cover for a lost message."""
        rig, chance = self._rig, self._chance
        last_words, seconds = chance.random() < 0.5, chance.uniform(0.5, self._longest)
        fault = await asyncio.to_thread(FAULTS[kind], rig, chance)
        await self._crowd.start_a_timer(chance.randint(1, 3))  # It falls due while the fault lasts, or just after.
        if last_words:
            self._crowd.playing.clear()
        rig.inject(fault)
        if len(fault.victims) > 1:  # No quorum is left.
            await self._try_the_cli()
        elif last_words and isinstance(fault.victims[0], Worker):
            await self._settle(kind)  # Before the worker returns, since it then sends every board again.
        else:
            await asyncio.sleep(seconds)
        await asyncio.to_thread(rig.heal)
        if not last_words:
            await self._load(30)
        await self._settle(kind)
        await self._await_the_ending(kind)
        self.result.timers_through_a_fault += 1

    async def _await_the_ending(self, kind: str) -> None:
        """Reading a board records nothing, so it is the workers that must end the timer."""
        give_up = time.monotonic() + TIMEOUT
        while await self._timer_is_running():
            if time.monotonic() > give_up:
                return self.result.problems.append(f"after `{kind}`, no worker ended the timer")
            await asyncio.sleep(0.1)
        return None

    async def _timer_is_running(self) -> bool:
        try:
            board = await self._truth.queries.board(QUIET_TABLE)
        except Refused:
            return True
        return any(each.get("until") for each in board["countdowns"])

    async def _load(self, commands: int) -> None:
        goal = len(self._crowd.commands) + commands
        self._crowd.playing.set()
        await _until(lambda: len(self._crowd.commands) >= goal)

    async def _settle(self, kind: str) -> None:
        """Stop playing, and see every listener that can be reached arrive at the final boards."""
        self._crowd.playing.clear()
        await _until(lambda: not self._crowd.busy)
        started = time.monotonic()
        while (behind := await self._behind()) and time.monotonic() < started + TIMEOUT:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        self.result.problems += [f"after `{kind}`, {complaint}" for complaint in behind]
        self.result.slowest_listener = max(self.result.slowest_listener, time.monotonic() - started)

    async def _behind(self) -> list[str]:
        try:
            truth = {
                (audience, table): msgspec.json.decode(
                    msgspec.json.encode(await self._truth.queries.board(table, in_public=audience == "public"))
                )
                for audience in ("gm", "public")
                for table in TABLES
            }
        except Refused as refusal:
            return [refusal.message]
        return self._audience.behind(truth, self._rig.fault.victims if self._rig.fault else [])

    async def _try_the_cli(self) -> None:
        """With no quorum, a whole `doomclock do` process has the same five seconds as a worker."""
        id = f"cli-{len(self._crowd.commands)}"
        self._crowd.commands.append(command := history.Command(TABLES[0], id, f"note alone id={id}"))
        started = time.monotonic()
        reply = await self._cli("do", command.table, command.line)
        seconds = time.monotonic() - started
        self.result.slowest_cli_unavailable = max(self.result.slowest_cli_unavailable, seconds)
        self._say(f"     `doomclock do` gave up after {seconds:.2f} s, at a load average of {os.getloadavg()[0]:.1f}")
        if reply.get("error", {}).get("code") != "unavailable":
            self.result.problems.append(f"with no quorum, `doomclock do` said {reply}")

    async def _cli(self, subcommand: str, table: str, *words: str) -> dict[str, Any]:
        command = [*DOOMCLOCK, subcommand, "--json", "--store", self._rig.cluster.url, "--table", table, *words]
        done = await asyncio.to_thread(subprocess.run, command, capture_output=True, check=False)
        return dict(json.loads(done.stdout or "{}")) or {"stderr": done.stderr.decode()}

    async def _judge_consumer(self, consumer: Consumer) -> None:
        result, history = self.result, await self._truth.queries.history(consumer.table)
        last, give_up = (await history.log.record(history.log.seq)).version, time.monotonic() + TIMEOUT
        while consumer.version() != last and time.monotonic() < give_up:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        held = consumer.events()
        complaints = list(consumers.check(held, await consumers.in_force(history)))
        if consumer.version() != last:
            complaints.append(f"is at version {consumer.version()} of {last}: see {consumer.log.name}")
        result.problems += [f"the consumer of {consumer.table} {complaint}" for complaint in complaints]
        result.events_consumed += len(held)
        result.events_restated += sum("restated" in event for event in held)

    async def _judge(self) -> None:
        result, crowd = self.result, self._crowd
        logs = await _raw_logs(self._rig.cluster.url)
        result.problems += [
            *crowd.problems,
            *history.check(crowd.commands, logs),
            *history.check_timers(logs[QUIET_TABLE]),
        ]
        result.timer_endings = sum(
            b'"timer_expired"' in line and b'"clock":true' in line for log in logs.values() for line in log
        )
        for table in logs:
            audit = await self._cli("audit", table)
            if not audit.get("ok") or audit["records"] != json.loads(logs[table][-1])["seq"]:
                result.problems.append(f"the audit of {table} says {audit.get('faults') or audit}")
        for worker in self._rig.workers:
            lines = worker.log.read_text().splitlines()
            result.problems += [f"{worker.name}: {line}" for line in lines if '"level": "error"' in line]
        result.late = crowd.late
        result.servers_restarted = self._rig.servers_restarted
        result.acknowledged = sum(bool(command.seqs) for command in crowd.commands)
        verbs = (command.line.split()[0] for command in crowd.commands if command.seqs)
        result.corrections = Counter(verb for verb in verbs if verb in ("undo", "redo", "amend", "strike"))
        result.refused = sum(command.refused for command in crowd.commands)
        result.unanswered = sum(command.unanswered for command in crowd.commands)
        result.unavailable_timed, result.slowest_unavailable = len(crowd.unavailable), max(crowd.unavailable, default=0)


async def _raw_logs(url: str) -> dict[str, list[bytes]]:
    """Every message in the stream, read with nats-py and none of the store's code."""
    client = await connect(url, NatsAccess(), name="judge")
    try:
        jetstream, logs = client.jetstream(), {table: list[bytes]() for table in (*TABLES, QUIET_TABLE)}
        positions = range(1, (await jetstream.stream_info("DOOMCLOCK")).state.last_seq + 1)
        for start in range(0, len(positions), 64):
            for message in await asyncio.gather(
                *(jetstream.get_msg("DOOMCLOCK", n) for n in positions[start : start + 64])
            ):
                logs[str(message.subject).rpartition(".")[2]].append(message.data or b"")
        return logs
    finally:
        await disconnect(client)


async def _until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(2 * TIMEOUT):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def run(
    folder: Path, *, commands: int, faults: int, seed: int, longest: float, say: Callable[[str], None] = print
) -> Result:
    """The seed fixes the faults and each client's commands. How they interleave is up to the machine."""
    with assembled(folder) as rig, ExitStack() as stack:
        readers = [Consumer(folder, rig.cluster.url, table) for table in TABLES]
        for consumer in readers:
            stack.callback(consumer.kill)
            consumer.start()
        under_way = Run(rig, readers, seed, longest, say)
        asyncio.run(under_way.play(commands, faults))
    return under_way.result


def run_numbered(number: int, folder: Path, seed: int, **options: Any) -> Result:
    logging.getLogger("doomclock").setLevel(logging.ERROR)  # This process's own connections break all the time.
    say = partial(print, number, file=sys.stderr)
    try:
        result = run(folder / str(number), seed=seed + number, **options, say=say)
    except Exception:  # The other clusters' verdicts still count.
        result = Result(problems=[f"broke off: {traceback.format_exc()}"])
        say(*result.problems)
    result.problems = [f"cluster {number}: {problem}" for problem in result.problems]
    return result
