"""The work that is done on one connection to OBS, in the order in which it came up."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

from doomclock.adapters.application.service import Service
from doomclock.adapters.outbound.obs import recordings, scenes
from doomclock.adapters.outbound.obs.client import Client, Data, Declined, connected
from doomclock.adapters.outbound.obs.outputs import Found, Outputs
from doomclock.adapters.outbound.obs.target import Target
from doomclock.adapters.outbound.obs.texts import Texts
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.obs")
Job = Callable[[Client], Awaitable[object]]
_FILE_OUTPUTS = ("simple_file_output", "adv_file_output")


class Session:
    """`obs` is set while the connection is ready for work."""

    def __init__(self, service: Service, outputs: Outputs) -> None:
        self.obs: Client | None = None
        self.texts: Texts = Texts(lambda: self.later(self.texts.send))
        self._service = service
        self._outputs = outputs
        self._jobs: asyncio.Queue[Job | None] = asyncio.Queue()
        self._joined: set[str] = set()

    def later(self, job: Job) -> None:
        self._jobs.put_nowait(job)

    async def run(self, target: Target, ready: Callable[[], None]) -> None:
        """Returns when OBS goes away."""
        try:
            async with connected(target.url, target.password, self._hear, lambda: self._jobs.put_nowait(None)) as obs:
                await self._join(obs)
                self.obs = obs
                ready()
                self.later(self._revive)
                await self._work(obs)
        finally:
            if self.obs:
                self._outputs.alive(_now())
            self.obs = None
            await self._save(None)

    async def draw_in_text(self, table: str) -> None:
        self.texts.show(table, await self._service.queries.public_board(table))

    async def _work(self, obs: Client) -> None:
        loop, beat = asyncio.get_running_loop(), recordings.HEARTBEAT.total_seconds()
        job: Job | None = self._save
        due = loop.time() + beat
        while job:
            with contextlib.suppress(Declined):
                await job(obs)
            try:
                async with asyncio.timeout_at(due):
                    job = await self._jobs.get()
            except TimeoutError:
                job, due = self._beat, loop.time() + beat

    def _hear(self, event: str, data: Data) -> None:
        """Timed and noted on arrival, whatever work is waiting."""
        kind: recordings.Kind = "stream" if event.startswith("Stream") else "recording"
        if kind not in self._joined:  # The answer that is on its way is newer.
            return
        if event in ("RecordStateChanged", "StreamStateChanged"):
            self._outputs.hear(kind, data["outputState"], data.get("outputPath"), _now())
        elif event == "RecordFileChanged":
            self._outputs.split(data["newOutputPath"], _now())
        self.later(self._save)

    async def _join(self, obs: Client) -> None:
        await self._note_the_frame_rate(obs)
        file = await _file(obs)
        asks: dict[recordings.Kind, str] = {"recording": "GetRecordStatus", "stream": "GetStreamStatus"}
        for kind, request in asks.items():
            status = await obs.ask(request)
            paused = bool(status.get("outputPaused") or status.get("outputReconnecting"))
            found = Found(status["outputDuration"] / 1000, paused, file if kind == "recording" else None)
            self._outputs.join(kind, found if status["outputActive"] else None, _now())
            self._joined.add(kind)

    async def _revive(self, obs: Client) -> None:
        for table in await scenes.revive(obs):
            await self.draw_in_text(table)

    async def _beat(self, obs: Client) -> None:
        await self._note_the_frame_rate(obs)  # Also finds out an OBS that has hung.
        self._outputs.alive(_now())
        await self._save(obs)

    async def _note_the_frame_rate(self, obs: Client) -> None:
        video = await obs.ask("GetVideoSettings")
        self._outputs.fps = video["fpsNumerator"] / video["fpsDenominator"]
        for recording in self._outputs.running.values() if self.obs else ():
            recording.fps = self._outputs.fps  # It cannot change while an output runs, but may have just before.

    async def _save(self, _: Client | None) -> None:
        changed = self._outputs.changed
        while changed:
            recording = changed.pop(min(changed))
            try:
                await recordings.save_recording(self._service.store, recording)
            except BaseException as error:  # The next beat, or the next connection, tries again.
                changed[recording.number] = recording
                if not isinstance(error, Refused):
                    raise
                return log.warning("a recording cannot be noted", extra={"cause": error.message})
        return None


async def _file(obs: Client) -> str | None:
    """Of a recording that is under way, which OBS names only when it starts and stops."""
    for name in _FILE_OUTPUTS:
        with contextlib.suppress(Declined):  # It has only the one for its output mode.
            settings = (await obs.ask("GetOutputSettings", outputName=name))["outputSettings"]
            return str(settings.get("path", "")) or None
    return None


def _now() -> datetime:
    now = datetime.now(UTC)
    return now.replace(microsecond=now.microsecond // 1000 * 1000)
