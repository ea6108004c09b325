"""The service's link to OBS. It keeps trying, says how it stands, and is never in the way of a command."""

import asyncio
import logging
from functools import partial
from typing import Literal

from doomclock.adapters.application.airing import Airing
from doomclock.adapters.application.service import Service
from doomclock.adapters.outbound.cancellation import cancellable
from doomclock.adapters.outbound.obs import recordings, scenes
from doomclock.adapters.outbound.obs.client import Client, Declined, Kicked, WrongPassword
from doomclock.adapters.outbound.obs.outputs import Outputs
from doomclock.adapters.outbound.obs.session import Session
from doomclock.adapters.outbound.obs.target import SavedTarget, Target, password_from_the_environment
from doomclock.domain.kernel.refusal import Refused

log = logging.getLogger("doomclock.obs")
State = Literal["off", "connecting", "connected", "absent", "wrong_password"]
RETRY = 1.0
RETRY_PASSWORD = 30.0  # OBS tells its user of every failed attempt.


class Link:
    """Links to `url`, or else to the OBS that was last chosen in the console of the service called `identity`."""

    def __init__(self, service: Service, url: str | None = None, identity: str | None = None) -> None:
        self._service = service
        self._saved = SavedTarget(identity)
        self._target = Target(url, password_from_the_environment()) if url else self._saved.load()
        self._retargeted = asyncio.Event()
        self._adding = asyncio.Lock()
        self._outputs: Outputs | None = None
        self._session: Session | None = None
        self._state: State = "connecting" if self._target else "off"
        self._trouble = ""
        self._cues: dict[str, str] = {}

    def status(self, table: str) -> dict[str, object]:
        running = self._outputs.running.values() if self._outputs and self._state == "connected" else ()
        return {
            "state": self._state,
            "url": self._target and self._target.url,
            "trouble": self._trouble or None,
            "running": [{"number": each.number, "kind": each.kind, "paused": each.paused} for each in running],
            "cue": self._cues.get(table),
        }

    def choose(self, url: str | None, password: str = "") -> None:
        """No `url` ends the link. With no `password`, the one that this OBS was last given is used."""
        if not password and self._target:
            password = self._target.password if self._target.url == url else ""
        elif not password:
            password = password_from_the_environment()
        target = Target(url, password) if url else None
        if target != self._target or self._state != "connected":
            self._target = target
            self._set_state("connecting" if target else "off")
            self._retargeted.set()
        self._saved.save(target)

    async def add(self, table: str, overlay: str) -> str:
        async with self._adding:  # A double tap finds what the first tap made.
            if not (self._session and self._session.obs):
                raise Refused("wrong_state", f"OBS is not connected. {self._trouble or 'Connect to it first.'}")
            session = self._session
            said, in_text = await scenes.add(self._session.obs, table, overlay)
            if in_text:
                await session.draw_in_text(table)
        return said

    def air(self, airing: Airing) -> None:
        """Cues and text sources are public feeds, so they come here once the grace has passed."""
        if not self._target:
            return
        session = self._session if self._session and self._session.obs else None
        for label in airing.cues:
            # A cue that is played late is worse than none, so none waits for OBS to come back.
            self._cues[airing.table] = f'The last cue, "{label}", did not reach OBS.'
            if session:
                session.later(partial(self._cue, airing.table, label))
        if session and airing.table in session.texts.tables:
            session.texts.air(airing)

    async def run(self) -> None:
        while True:
            self._retargeted.clear()
            trying = asyncio.create_task(self._keep_trying(self._target)) if self._target else None
            try:
                await self._retargeted.wait()
            finally:
                if trying:
                    trying.cancel()
                    await asyncio.wait([trying])

    async def _keep_trying(self, target: Target) -> None:
        while True:
            try:
                self._outputs = self._outputs or Outputs(await recordings.load_recordings(self._service.store))
                self._session = Session(self._service, self._outputs)
                with cancellable():  # A fault while the session closes must not start it again.
                    await self._session.run(target, lambda: self._set_state("connected"))
                self._set_state("absent", "OBS has closed the connection.")
            except Kicked as kicked:
                return self._set_state("off", kicked.message)
            except Refused as refusal:
                self._set_state("wrong_password" if isinstance(refusal, WrongPassword) else "absent", refusal.message)
            except Exception as error:  # Whatever OBS sends, the link must outlive it.
                self._set_state("absent", f"OBS gave an answer that doomclock cannot read ({type(error).__name__}).")
            await asyncio.sleep(RETRY_PASSWORD if self._state == "wrong_password" else RETRY)

    async def _cue(self, table: str, label: str, obs: Client) -> None:
        try:
            self._cues[table] = await scenes.cue(obs, label)
        except Declined as refusal:
            self._cues[table] = f'The last cue, "{label}", failed. {refusal}'

    def _set_state(self, state: State, trouble: str = "") -> None:
        if state != self._state:
            log.log(
                logging.WARNING if trouble else logging.INFO,
                f"OBS: {state}",
                extra={"cause": trouble} if trouble else {},
            )
        self._state, self._trouble = state, trouble
