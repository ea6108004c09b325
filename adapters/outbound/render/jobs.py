"""Renders that the console starts. Each is `doomclock render` in a process of its own, at the lowest priority."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from doomclock.adapters.outbound.files.location import Location, home
from doomclock.adapters.outbound.render.spec import SUFFIXES, Format
from doomclock.domain.kernel.refusal import Refused

_LOWEST_PRIORITY = 19


class RenderStatus(Struct):
    """`progress` runs from 0 to 1. `output` is where the render is, once it is done, on the service's computer."""

    state: Literal["idle", "running", "done", "failed", "cancelled"] = "idle"
    progress: float = 0
    output: str | None = None
    error: str | None = None
    warnings: list[str] = []


class Renders:
    """One at a time, and the latest of each table is remembered."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._jobs: dict[str, _Job] = {}

    def status(self, table: str) -> RenderStatus:
        return self._jobs[table].status if table in self._jobs else RenderStatus()

    def start(self, table: str, chosen: Format, arguments: Sequence[str]) -> RenderStatus:
        """`arguments` are more of `doomclock render`'s, each in the form `--name=value`."""
        if any(job.status.state == "running" for job in self._jobs.values()):
            raise Refused("too_many", "A render is already running. Wait for it, or cancel it.")
        output = home().resolve() / "renders" / f"{table}-{datetime.now():%Y-%m-%d-%H%M%S}{SUFFIXES[chosen]}"
        access = msgspec.structs.asdict(self._location.access)
        # In the environment, since a store's address may hold a password and anyone can list a process's arguments.
        environment = {f"DOOMCLOCK_{name.upper()}": str(value) for name, value in access.items() if value}
        environment["DOOMCLOCK_STORE"] = str(self._location)
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            self._jobs[table] = _Job([f"--table={table}", f"--output={output}", *arguments], environment)
        except OSError as error:
            raise Refused("unavailable", f"The render could not be started: {error.strerror}.") from None
        return self.status(table)

    def cancel(self, table: str) -> RenderStatus:
        """It goes on `running` for a moment, while it clears its files away."""
        if table in self._jobs:
            self._jobs[table].cancel()
        return self.status(table)


class _Job:
    """The process stops when its standard input is closed, so it does not outlive the service."""

    def __init__(self, arguments: Sequence[str], environment: dict[str, str]) -> None:
        self.status = RenderStatus("running")
        self._cancelled = False
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-m", "doomclock", "render", "--json", "--supervised", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | environment,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
        )
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, self._process.pid, _LOWEST_PRIORITY)
        threading.Thread(target=self._follow, daemon=True).start()

    def cancel(self) -> None:
        assert self._process.stdin
        self._cancelled = True
        self._process.stdin.close()

    def _follow(self) -> None:
        reply = {}
        with self._errors, self._process:
            for line in self._process.stdout or ():
                with contextlib.suppress(msgspec.DecodeError):
                    reply = msgspec.json.decode(line)
                    self.status.progress = reply.get("progress", self.status.progress)
            self._process.wait()
            self._errors.seek(0)
            last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        if reply.get("ok"):
            self.status = RenderStatus("done", 1, reply["file"], warnings=reply["warnings"])
        elif self._cancelled:
            self.status = RenderStatus("cancelled")
        else:
            error = reply["error"]["message"] if "error" in reply else last_words or "The render was stopped."
            self.status = RenderStatus("failed", error=error)
