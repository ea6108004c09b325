"""The overlay in one tab of the browser, fed from a script. Its time is in milliseconds, and only goes forward."""

import asyncio
import base64
import contextlib
import math
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec

from doomclock.adapters import web
from doomclock.adapters.outbound.render.browser import TIMEOUT, DevTools
from doomclock.adapters.outbound.render.script import Script, Update
from doomclock.adapters.outbound.render.spec import Size, Spec
from doomclock.domain.kernel.refusal import Refused

_STATIC = Path(web.__file__).parent / "static"
_CLOCK = Path(__file__).with_name("stepped-clock.js")
_ADDRESS = "http://doomclock.invalid/overlay/render"  # Never looked up: each request is answered from the files.
_MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}
_ALIGNMENT = 16  # Of a patch, so that gradients are dithered in it as they are on the whole screen.


class Patch(NamedTuple):
    """A part of the screen as a PNG, and where its top left corner is."""

    x: int
    y: int
    png: bytes


class Page:
    def __init__(self, devtools: DevTools, session: str, size: Size, updates: Iterator[Update]) -> None:
        self._devtools, self._session, self._size = devtools, session, size
        self._updates = updates
        self._next = next(updates, None)

    async def changes(self, end: int) -> list[tuple[int, int]]:
        """Plays to the `end` unseen, and gives the spans of time in which the picture changes."""
        found = await self._play("survey", end)
        if not found["drewAnything"]:
            raise Refused(
                "unknown_name", "The overlay would be blank: nothing public is there, or the options hide it."
            )
        return [(start, stop) for start, stop in found["changes"]]

    async def whole(self, time: int) -> Patch:
        await self._play("picture", time)
        return await self._capture(0, 0, *self._size)

    async def patches(self, time: int) -> list[Patch]:
        """What must be laid over the last picture to bring it up to `time`."""
        patches = []
        for box in await self._play("picture", time):
            left, top = (max(0, math.floor(box[side] / _ALIGNMENT) * _ALIGNMENT) for side in ("left", "top"))
            right, bottom = (
                min(self._size.width, math.ceil(box["right"])),
                min(self._size.height, math.ceil(box["bottom"])),
            )
            if left < right and top < bottom:
                patches.append(await self._capture(left, top, right - left, bottom - top))
        return patches

    async def _play(self, function: str, time: int) -> Any:
        while self._next and self._next.time <= time:
            message = msgspec.json.encode(self._next.message).decode()
            await self._evaluate(f"steppedClock.queue({self._next.time}, {message})")
            self._next = next(self._updates, None)
        return await self._evaluate(f"steppedClock.{function}({time})")

    async def _capture(self, x: int, y: int, width: int, height: int) -> Patch:
        clip = {"x": x, "y": y, "width": width, "height": height, "scale": 1}
        part = {} if (width, height) == self._size else {"clip": clip}
        shot = await self._call("Page.captureScreenshot", optimizeForSpeed=True, **part)
        return Patch(x, y, base64.b64decode(shot["data"]))

    async def load(self, options: str) -> None:
        requests: asyncio.Queue[Any] = asyncio.Queue()
        self._devtools.listeners[self._session, "Fetch.requestPaused"] = requests.put_nowait
        await self._call("Fetch.enable")
        await self._call("Page.enable")
        await self._call(
            "Emulation.setDeviceMetricsOverride", **self._size._asdict(), deviceScaleFactor=1, mobile=False
        )
        await self._call("Emulation.setDefaultBackgroundColorOverride", color=dict.fromkeys("rgba", 0))
        await self._call("Page.addScriptToEvaluateOnNewDocument", source=_CLOCK.read_text("utf-8"))
        serving = asyncio.create_task(self._serve(requests))
        try:
            await self._call("Page.navigate", url=f"{_ADDRESS}?{options}")
            async with asyncio.timeout(TIMEOUT):
                while not await self._evaluate("window.steppedClock?.connected()"):  # noqa: ASYNC110
                    await asyncio.sleep(0.02)
        except TimeoutError:
            raise Refused("unavailable", "The browser did not load the overlay. It may be too old.") from None
        finally:
            serving.cancel()
        faults = await self._evaluate("import('/static/overlay/options.js').then((m) => m.faultsIn(location.search))")
        if faults:
            raise Refused("bad_command", " ".join(faults))

    async def _serve(self, requests: asyncio.Queue[Any]) -> None:
        files = {f"/static/{file.relative_to(_STATIC).as_posix()}": file for file in _STATIC.rglob("*.*")}
        with contextlib.suppress(Refused):  # `load` hears of a failed browser too.
            while request := await requests.get():
                file = files.get(urlsplit(request["request"]["url"]).path, _STATIC / "overlay" / "index.html")
                await self._call(
                    "Fetch.fulfillRequest",
                    requestId=request["requestId"],
                    responseCode=200,
                    responseHeaders=[{"name": "Content-Type", "value": f"{_MEDIA_TYPES[file.suffix]}; charset=utf-8"}],
                    body=base64.b64encode(file.read_bytes()).decode(),
                )

    async def _evaluate(self, expression: str) -> Any:
        answer = await self._call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"The overlay failed: {answer['result'].get('description')}")
        return answer["result"].get("value")

    async def _call(self, method: str, **params: object) -> Any:
        return await self._devtools.call(method, self._session, **params)


@contextlib.asynccontextmanager
async def opened(devtools: DevTools, spec: Spec, script: Script) -> AsyncIterator[Page]:
    """In a window of its own, because a browser draws no tab that is behind another."""
    target = await devtools.call("Target.createTarget", url="about:blank", newWindow=True)
    session = (await devtools.call("Target.attachToTarget", **target, flatten=True))["sessionId"]
    with contextlib.closing(script.updates()) as updates:
        page = Page(devtools, session, spec.size, updates)
        await page.load(spec.options)
        yield page
    await devtools.call("Target.closeTarget", **target)
