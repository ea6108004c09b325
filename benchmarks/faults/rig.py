"""Three servers and two workers, and the things that go wrong with them."""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.cluster import Cluster, Process, fetch, running, spare_port, wait_for

DOOMCLOCK = [sys.executable, "-m", "doomclock"]
TOKEN = "the-fault-runs-gm-token"


class Worker(Process):
    def __init__(self, folder: Path, name: str, store: str) -> None:
        port = spare_port()
        self.name, self.address = name, f"127.0.0.1:{port}"
        command = [*DOOMCLOCK, "serve", "--store", store, "--replicas", "3", "--port", str(port)]
        env = os.environ | {"DOOMCLOCK_TOKEN": TOKEN, "DOOMCLOCK_HOME": str(folder / "home")}
        super().__init__(command, folder / f"{name}.log", env)
        self.starting = False

    def start(self) -> None:
        self.starting = True
        super().start()

    def is_ready(self) -> bool:
        """A worker that cannot reach its store at the start gives up, and is started again as a supervisor would."""
        if self.starting and self.has_exited():
            self.start()
        ready = bool(fetch(f"http://{self.address}/healthz"))
        self.starting &= not ready
        return ready


class Fault(NamedTuple):
    victims: list[Process]
    pauses: bool = False

    def inject(self) -> None:
        for victim in self.victims:
            victim.pause() if self.pauses else victim.kill()

    def heal(self) -> None:
        for victim in self.victims:
            victim.resume() if self.pauses else victim.start()


class Rig:
    def __init__(self, cluster: Cluster, workers: list[Worker]) -> None:
        self.cluster = cluster
        self.workers = workers
        self.fault: Fault | None = None
        self._troubled: dict[Process, float] = {}  # Until when.
        self._paused = 0.0

    def inject(self, fault: Fault) -> None:
        self.fault = fault
        self._troubled |= dict.fromkeys(fault.victims, float("inf"))
        self._paused = float("inf") if fault.pauses else self._paused
        fault.inject()

    def heal(self) -> None:
        if fault := self.fault:
            fault.heal()
            self._paused = min(self._paused, time.monotonic())
            wait_for(self.cluster.is_ready, "the cluster to recover")
            self.await_workers()
            self._troubled |= dict.fromkeys(fault.victims, time.monotonic())
            self.fault = None

    def await_workers(self) -> None:
        for worker in self.workers:
            wait_for(worker.is_ready, f"{worker.name} to be healthy")

    def was_spared(self, process: Process, since: float) -> bool:
        return self._troubled.get(process, 0) < since

    def paused_anything(self, since: float) -> bool:
        return self._paused >= since


FAULTS: dict[str, Callable[[Rig, random.Random], Fault]] = {
    "kill a worker": lambda rig, chance: Fault([chance.choice(rig.workers)]),
    "pause a worker": lambda rig, chance: Fault([chance.choice(rig.workers)], pauses=True),
    "kill the leader": lambda rig, _: Fault([rig.cluster.leader()]),
    "pause the leader": lambda rig, _: Fault([rig.cluster.leader()], pauses=True),
    "kill two servers": lambda rig, chance: Fault([*chance.sample(rig.cluster.servers, 2)]),
    "kill the cluster": lambda rig, _: Fault([*rig.cluster.servers]),
}


@contextmanager
def assembled(folder: Path) -> Iterator[Rig]:
    with running(Cluster(folder)) as cluster, ExitStack() as stack:
        rig = Rig(cluster, [Worker(folder, name, cluster.url) for name in ("w1", "w2")])
        for worker in rig.workers:
            stack.callback(worker.kill)
            worker.start()
        rig.await_workers()
        yield rig
