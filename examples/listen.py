"""Follow a table with nothing but nats-py: python examples/listen.py [NATS_URL] [TABLE]"""

import asyncio
import contextlib
import json
import sys

import nats
from nats.aio.msg import Msg


async def listen(url: str = "nats://127.0.0.1:4222", table: str = "main") -> None:
    shown = -1

    async def hear(message: Msg) -> None:
        nonlocal shown
        heard = json.loads(message.data)
        if heard.get("table", table) != table or heard.get("version", -1) <= shown:  # Stray, or repeated.
            return
        if "text" in heard:
            print(heard["text"], flush=True)
        else:
            shown = heard["version"]
            names = ", ".join(countdown["name"] for countdown in heard["countdowns"]) or "no countdowns"
            print(
                f"  [{shown}] Destiny {heard['tides']['destiny']}, Doom {heard['tides']['doom']}; {names}", flush=True
            )

    client = await nats.connect(url, max_reconnect_attempts=-1)
    # Subscribe first and then ask, so that no change falls between the two.
    await client.subscribe(f"doomclock.public.{table}.>", cb=hear)
    await hear(await client.request(f"doomclock.get.public.{table}", timeout=5))
    await asyncio.Event().wait()


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(listen(*sys.argv[1:3]))
