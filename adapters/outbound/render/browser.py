"""A Chrome, Edge or Chromium that is already installed, run without a window and driven over its DevTools protocol."""

import asyncio
import contextlib
import itertools
import os
import re
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from doomclock.domain.kernel.refusal import Refused

TIMEOUT = 120.0  # Seconds for an answer. A render runs at low priority, so a busy computer can keep it waiting.
_CLOSING = 10.0
_PLACES = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "msedge"),
    *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in ("Google Chrome", "Microsoft Edge", "Chromium")),
    *(
        rf"%{folder}%\{program}"
        for program in (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
)
_FLAGS = (
    *("--headless", "--remote-debugging-port=0", "--no-first-run", "--mute-audio", "--hide-scrollbars"),
    *("--disable-background-networking", "--disable-component-update", "--disable-extensions", "--disable-sync"),
    *("--password-store=basic", "--use-mock-keychain"),
    # The same pixels whatever was drawn before, and whatever the graphics card and the screen are.
    *("--disable-gpu", "--disable-partial-raster", "--disable-threaded-animation", "--disable-lcd-text"),
    *("--force-color-profile=srgb", "--force-device-scale-factor=1"),
)


def find_browser() -> str:
    if chosen := os.environ.get("DOOMCLOCK_BROWSER"):
        if found := shutil.which(chosen):
            return found
        raise Refused("unavailable", f"DOOMCLOCK_BROWSER is {chosen!r}, but there is no such program.")
    if found := next(filter(None, (shutil.which(os.path.expandvars(place)) for place in _PLACES)), None):
        return found
    raise Refused(
        "unavailable",
        "Rendering needs Chrome, Edge or Chromium, and none was found. "
        "Install one, or set DOOMCLOCK_BROWSER to the path of its program.",
    )


class DevTools:
    """One connection to a browser. A `session` names one of its tabs."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = itertools.count(1)
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self.listeners: dict[tuple[str, str], Callable[[Any], object]] = {}

    async def call(self, method: str, session: str | None = None, **params: object) -> Any:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        answered = self._answers[number] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(TIMEOUT):
                await self._socket.send(msgspec.json.encode(message), text=True)
                answer = await answered
        except (TimeoutError, ConnectionClosed):
            answer = {"error": {"message": "it stopped answering"}}
        finally:
            del self._answers[number]
        if "error" in answer:
            raise Refused("unavailable", f"The browser failed during the render: {answer['error']['message']}.")
        return answer["result"]

    async def listen(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while True:
                message = msgspec.json.decode(await self._socket.recv(decode=False))
                if (answered := self._answers.get(message.get("id"))) and not answered.done():
                    answered.set_result(message)
                elif listener := self.listeners.get((message.get("sessionId"), message.get("method"))):
                    listener(message["params"])
        for answered in self._answers.values():
            if not answered.done():
                answered.set_result({"error": {"message": "it was closed"}})


@contextlib.asynccontextmanager
async def running(program: str) -> AsyncIterator[DevTools]:
    """With a profile of its own, so that it touches none of the user's windows."""
    as_root = sys.platform != "win32" and os.geteuid() == 0  # Chromium's sandbox refuses root, as in a container.
    with tempfile.TemporaryDirectory(prefix="doomclock-browser-", ignore_cleanup_errors=True) as profile:
        flags = [*_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if as_root else [])]
        with (stderr := Path(profile) / "stderr").open("wb") as log:
            process = await asyncio.create_subprocess_exec(program, *flags, stdin=DEVNULL, stdout=PIPE, stderr=log)
        try:
            address = await _address(process, stderr, program)
            async with connect(address, proxy=None, max_size=None, compression=None, ping_interval=None) as socket:
                devtools = DevTools(socket)
                listening = asyncio.create_task(devtools.listen())
                try:
                    yield devtools
                finally:
                    with contextlib.suppress(Refused):
                        await devtools.call("Browser.close")
                    await _ended(process)
                    listening.cancel()
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.terminate()
            await _ended(process)


async def _ended(process: asyncio.subprocess.Process) -> None:
    """Its helpers write to the profile until they end too, which closes the output that they share."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_CLOSING):
            await process.communicate()


async def _address(process: asyncio.subprocess.Process, stderr: Path, program: str) -> str:
    """The browser says it on standard error. Its profile has it too, but a snap keeps that in a /tmp of its own."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(TIMEOUT):
            while process.returncode is None:
                if found := re.search(r"listening on (ws://\S+)\s", _text_of(stderr)):
                    return found[1]
                await asyncio.sleep(0.05)
    said = _text_of(stderr).strip().rpartition("\n")[2][:300]
    raise Refused("unavailable", f"{program} did not start as a Chrome, Edge or Chromium does. {said}".strip())


def _text_of(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")
