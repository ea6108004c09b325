"""A table's public events, none missed, with nothing but nats-py. The examples beside this file build on it."""

import asyncio
import contextlib
import json
import sys
from collections.abc import AsyncIterator
from typing import Any

import nats

Page = dict[str, Any]
ASK_ANYWAY = 5  # Seconds. A live message can be lost.


async def pages(url: str, table: str, after: int) -> AsyncIterator[Page]:
    """Each page past the version `after`, for ever. A live board is only the signal to ask for the next."""
    news = asyncio.Event()

    async def wake(_: object) -> None:
        news.set()

    while True:
        try:
            async with await nats.connect(url.split(","), allow_reconnect=False, error_cb=wake) as client:
                await client.subscribe(f"doomclock.public.{table}.board", cb=wake)
                while True:
                    news.clear()
                    page = await ask(client, table, after)
                    yield page
                    after = page["version"]
                    if not page["more"]:
                        with contextlib.suppress(TimeoutError):
                            await asyncio.wait_for(news.wait(), ASK_ANYWAY)
        except (OSError, nats.errors.Error) as error:
            print(f"Trying again: {error}", file=sys.stderr)
            await asyncio.sleep(1)


async def ask(client: nats.NATS, table: str, after: int) -> Page:
    reply = await client.request(f"doomclock.get.public.{table}", json.dumps({"after": after}).encode(), timeout=10)
    page: Page = json.loads(reply.data)
    if error := page.get("error"):
        raise OSError(error["message"])
    if (page.get("table"), page.get("after")) != (table, after):  # Another viewer can have a reply sent here.
        raise OSError("That was the answer to someone else's request.")
    if page["version"] < after:
        raise SystemExit(f"The table has no version {after}, so it was deleted. Start again with a new file.")
    if page["gap"]:
        print("Some events are too far back to be had, and are left out.", file=sys.stderr)
    return page
