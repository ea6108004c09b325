"""The work that is done on one connection to OBS, in the order in which it came up."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from doomclock.adapters.application.service import Service
from doomclock.adapters.outbound.obs import recordings, scenes
from doomclock.adapters.outbound.obs.client import Client, Data, Declined, connected
from doomclock.adapters.outbound.obs.outputs import Delay, Found, Outputs
from doomclock.adapters.outbound.obs.target import Target
from doomclock.adapters.outbound.obs.texts import Texts
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.obs")
Job = Callable[[Client], Awaitable[object]]
_TRUE = ("true", "1")
_SAMPLE_SECONDS = 2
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
        self._counting: asyncio.Task[None] | None = None

    def later(self, job: Job) -> None:
        self._jobs.put_nowait(job)

    async def run(self, target: Target, ready: Callable[[], None]) -> None:
        """Returns when OBS goes away."""
        try:
            async with connected(
                target.url, target.password, self._on_event, lambda: self._jobs.put_nowait(None)
            ) as obs:
                await self._join(obs)
                self.obs = obs
                ready()
                self.later(self._refresh)
                await self._work(obs)
        finally:
            if self.obs:
                self._outputs.alive(_now())
            self.obs = None
            self.texts.close()
            if self._counting:
                self._counting.cancel()
            await self._save(None)

    async def draw_in_text(self, table: str) -> None:
        self.texts.air(await self._service.queries.on_air(table))

    async def _work(self, obs: Client) -> None:
        loop, interval = asyncio.get_running_loop(), recordings.HEARTBEAT.total_seconds()
        job: Job | None = self._save
        due = loop.time() + interval
        while job:
            with contextlib.suppress(Declined):
                await job(obs)
            try:
                async with asyncio.timeout_at(due):
                    job = await self._jobs.get()
            except TimeoutError:
                job, due = self._heartbeat, loop.time() + interval

    def _on_event(self, event: str, data: Data) -> None:
        """Timed and noted on arrival, whatever work is waiting."""
        if event == "CurrentSceneCollectionChanged":  # Every source is another one.
            self.later(self._refresh)
        elif event == "StreamStateChanged" and data["outputState"].endswith("_STARTING"):
            self.later(self._note_the_delay)
        elif event == "StreamStateChanged" and data["outputState"].endswith("_STARTED") and self._outputs.delay.length:
            self.later(self._start_counting)
        kind: recordings.Kind = "stream" if event.startswith("Stream") else "recording"
        if kind not in self._joined:  # The answer that is on its way is newer.
            return
        if event in ("RecordStateChanged", "StreamStateChanged"):
            self._outputs.change(kind, data["outputState"], data.get("outputPath"), _now())
        elif event == "RecordFileChanged":
            self._outputs.split(data["newOutputPath"], _now())
        self.later(self._save)

    async def _join(self, obs: Client) -> None:
        await self._note_the_frame_rate(obs)
        await self._note_the_delay(obs)
        file = await _file(obs)
        asks: dict[recordings.Kind, str] = {"recording": "GetRecordStatus", "stream": "GetStreamStatus"}
        for kind, request in asks.items():
            status, speed = await obs.ask(request), 1
            if kind == "stream" and status["outputActive"]:
                status, speed = await _with_speed(obs, status)
            paused = bool(status.get("outputPaused") or status.get("outputReconnecting"))
            found = Found(status["outputDuration"] / 1000 / speed, paused, file if kind == "recording" else None)
            self._outputs.join(kind, found if status["outputActive"] else None, _now())
            self._joined.add(kind)

    async def _refresh(self, obs: Client) -> None:
        in_text = await scenes.refresh(obs)
        self.texts.tables &= in_text
        for table in in_text:
            await self.draw_in_text(table)

    async def _heartbeat(self, obs: Client) -> None:
        await self._note_the_frame_rate(obs)  # Also finds out an OBS that has hung.
        self._outputs.alive(_now())
        await self._save(obs)

    async def _note_the_frame_rate(self, obs: Client) -> None:
        video = await obs.ask("GetVideoSettings")
        self._outputs.fps = video["fpsNumerator"] / video["fpsDenominator"]
        for recording in self._outputs.running.values() if self.obs else ():
            recording.fps = self._outputs.fps  # It cannot change while an output runs, but may have just before.

    async def _note_the_delay(self, obs: Client) -> None:
        enabled, seconds, preserved = [
            (await obs.ask("GetProfileParameter", parameterCategory="Output", parameterName=name))["parameterValue"]
            for name in ("DelayEnable", "DelaySec", "DelayPreserve")
        ]
        on = enabled in _TRUE and str(seconds).isdecimal()
        self._outputs.delay = Delay(timedelta(seconds=int(seconds)), preserved in _TRUE) if on else Delay()

    async def _start_counting(self, obs: Client) -> None:
        """Beside the other work, since it takes seconds and a cue must not wait."""
        self._counting = asyncio.create_task(self._count(obs))

    async def _count(self, obs: Client) -> None:
        with contextlib.suppress(Refused):
            while (status := await obs.ask("GetStreamStatus"))["outputActive"] and not status["outputDuration"]:  # noqa: ASYNC110
                await asyncio.sleep(1)
            status, speed = await _with_speed(obs, status)
            if status["outputActive"]:
                self._outputs.first_count(status["outputDuration"] / 1000 / speed, _now())
                self.later(self._save)

    async def _save(self, _: Client | None) -> None:
        changed = self._outputs.changed
        while changed:
            recording = changed.pop(min(changed))
            try:
                await recordings.save_recording(self._service.store, recording)
            except BaseException as error:  # The next heartbeat, or the next connection, tries again.
                changed[recording.number] = recording
                if not isinstance(error, Refused):
                    raise
                return log.warning("a recording cannot be noted", extra={"cause": error.message})
        return None


async def _with_speed(obs: Client, first: Data) -> tuple[Data, int]:
    """A stream's newer status, and how many times too fast its count runs: OBS adds up the frames of every encoder."""
    began = asyncio.get_running_loop().time()
    await asyncio.sleep(_SAMPLE_SECONDS)
    status = await obs.ask("GetStreamStatus")
    counted = (status["outputDuration"] - first["outputDuration"]) / 1000
    return status, max(round(counted / (asyncio.get_running_loop().time() - began)), 1)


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
