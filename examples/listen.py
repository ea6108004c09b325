"""Follow a table with nothing but nats-py: python examples/listen.py [NATS_URL] [TABLE]"""

import asyncio
import contextlib
import json
import sys

import nats
from nats.aio.msg import Msg


async def listen(url: str = "nats://127.0.0.1:4222", table: str = "main") -> None:
    shown = {"version": -1}

    async def hear(message: Msg) -> None:
        nonlocal shown
        heard = json.loads(message.data)
        if "events" in heard:  # The answer to another viewer, who wanted to catch up.
            return
        if heard.get("text"):
            print(heard["text"], flush=True)
        # A board may be another table's, an old one, or the same one again.
        elif heard.get("table") == table and heard != shown and heard["version"] >= shown["version"]:
            shown = heard
            names = ", ".join(countdown["name"] for countdown in heard["countdowns"]) or "no countdowns"
            print(
                f"  [{heard['version']}] Destiny {heard['tides']['destiny']}, Doom {heard['tides']['doom']}; {names}",
                flush=True,
            )

    client = await nats.connect(url, max_reconnect_attempts=-1)
    # Subscribe first and then ask, so that no change falls between the two.
    await client.subscribe(f"doomclock.public.{table}.>", cb=hear)
    await hear(await client.request(f"doomclock.get.public.{table}", timeout=5))
    await asyncio.Event().wait()


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(listen(*sys.argv[1:3]))
