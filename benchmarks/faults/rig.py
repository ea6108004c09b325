"""Three servers and two workers, and the things that go wrong with them."""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.cluster import Cluster, Process, Server, fetch, running, spare_port, wait_for
from benchmarks.faults.network import Network, Wire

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
    """A server that is cut off loses its peers and keeps its clients. A worker loses the servers, and keeps HTTP."""

    victims: list[Server | Worker]
    how: Literal["kill", "pause", "cut"] = "kill"


class Rig:
    def __init__(self, cluster: Cluster, workers: list[Worker], network: Network) -> None:
        self.cluster = cluster
        self.workers = workers
        self.fault: Fault | None = None
        self.servers_restarted = 0
        self._network = network
        self._troubled: dict[Process, float] = {}  # Until when.
        self._held_up = 0.0

    def inject(self, fault: Fault) -> None:
        self.fault = fault
        if fault.how != "kill" or fault.victims == self.cluster.servers:  # With no server, no NATS answer can travel.
            self._held_up = float("inf")
        if fault.how == "cut":  # Its victims run on, and must still answer in time.
            self._network.cut([wire for victim in fault.victims for wire in self._wires_of(victim)])
            return
        self._troubled |= dict.fromkeys(fault.victims, float("inf"))
        for victim in fault.victims:
            victim.pause() if fault.how == "pause" else victim.kill()

    def heal(self) -> None:
        if fault := self.fault:
            self._network.cut(())
            stopped = [] if fault.how == "cut" else fault.victims
            for victim in stopped:
                victim.resume() if fault.how == "pause" else victim.start()
            self._held_up = min(self._held_up, time.monotonic())
            self.await_workers()  # First, so that no restart below can be what brings them back.
            for server in self.cluster.servers:
                self._await_server(server)
            self.await_workers()
            self._troubled |= dict.fromkeys(stopped, time.monotonic())
            self.fault = None

    def _await_server(self, server: Server) -> None:
        """One can come back behind on the cluster's metadata and stay so. A supervisor would restart it."""
        try:
            wait_for(server.has_caught_up, f"{server.name} to recover", seconds=30)
        except TimeoutError:
            self.servers_restarted += 1
            server.kill()
            server.start()
            wait_for(server.has_caught_up, f"{server.name} to recover after a restart")

    def _wires_of(self, victim: Server | Worker) -> list[Wire]:
        port = self.cluster.route_ports.get(victim.name)
        return [wire for wire in self._network.wires if wire.source == victim.name or wire.exit == port]

    def await_workers(self) -> None:
        for worker in self.workers:
            wait_for(worker.is_ready, f"{worker.name} to be healthy")

    def was_spared(self, process: Process, since: float) -> bool:
        return self._troubled.get(process, 0) < since

    def held_anything_up(self, since: float) -> bool:
        return self._held_up >= since


FAULTS: dict[str, Callable[[Rig, random.Random], Fault]] = {
    "kill a worker": lambda rig, chance: Fault([chance.choice(rig.workers)]),
    "pause a worker": lambda rig, chance: Fault([chance.choice(rig.workers)], "pause"),
    "kill the leader": lambda rig, _: Fault([rig.cluster.leader()]),
    "pause the leader": lambda rig, _: Fault([rig.cluster.leader()], "pause"),
    "kill two servers": lambda rig, chance: Fault([*chance.sample(rig.cluster.servers, 2)]),
    "kill the cluster": lambda rig, _: Fault([*rig.cluster.servers]),
    "cut off a worker": lambda rig, chance: Fault([chance.choice(rig.workers)], "cut"),
    "cut off the leader": lambda rig, _: Fault([rig.cluster.leader()], "cut"),
    "split the cluster": lambda rig, _: Fault([*rig.cluster.servers], "cut"),
}


@contextmanager
def assembled(folder: Path) -> Iterator[Rig]:
    network = Network()
    cluster = Cluster(folder, route=network.wire)
    workers = [
        Worker(folder, name, ",".join(f"nats://127.0.0.1:{network.wire(name, each.port)}" for each in cluster.servers))
        for name in ("w1", "w2")
    ]
    with network.running(), running(cluster), ExitStack() as stack:
        rig = Rig(cluster, workers, network)
        for worker in rig.workers:
            stack.callback(worker.kill)
            worker.start()
        rig.await_workers()
        yield rig
