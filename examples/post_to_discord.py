"""Turning points in a Discord channel: python examples/post_to_discord.py FILE [NATS_URL] [TABLE]

The webhook's address is a secret, so it is read from DISCORD_WEBHOOK_URL. FILE remembers what has been posted. The
first run posts nothing of the past, and a turning point that is undone or amended away is deleted from the channel.
"""

import asyncio
import contextlib
import json
import os
import re
import sys
import time
from collections import Counter
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from catch_up import pages

TURNING_POINTS = {"session_started", "session_ended", "hand_of_doom_played", "stage_reached", "countdown_looped"}
HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (doomclock/examples/post_to_discord.py, 1)"}
LONGEST_MESSAGE = 2000
NO_LINK_PREVIEWS = 4
MAY_HAVE_LANDED = {500, 502, 504}


class Webhook:
    """Discord's limits are not fixed. Each answer says how many requests are left, and when there will be more."""

    def __init__(self, url: str) -> None:
        self._url, _, self._query = url.partition("?")
        self._not_before = 0.0

    def post(self, text: str) -> str | None:
        """The message's id. None if Discord gave no answer: it may have landed, so it is not posted again."""
        plain = re.sub(r"[\\*_~`|<>#\[\]-]", r"\\\g<0>", text)[:LONGEST_MESSAGE]  # A name is not Markdown.
        message = {"content": plain, "allowed_mentions": {"parse": []}, "flags": NO_LINK_PREVIEWS}
        answer = self._send("POST", "?wait=true&", json.dumps(message).encode())
        return str(json.loads(answer)["id"]) if answer else None

    def delete(self, id: str) -> None:
        self._send("DELETE", f"/messages/{id}?", None)

    def _send(self, method: str, path: str, body: bytes | None) -> bytes:
        request = Request(f"{self._url}{path}{self._query}".rstrip("?&"), body, HEADERS, method=method)
        while True:
            time.sleep(max(0, self._not_before - time.monotonic()))
            try:
                status, answer = self._exchange(request)
            except (OSError, HTTPException) as error:
                print(f"Discord did not answer: {error}", file=sys.stderr)
                self._wait(1)
                if method == "POST" and not isinstance(error, URLError):  # A URLError comes before it is sent.
                    return b""
                continue
            if status < 300 or (method, status) == ("DELETE", 404):
                return answer
            if method == "POST" and status in MAY_HAVE_LANDED:
                return b""
            if status < 500 and status != 429:  # Discord bans an address that keeps trying a dead webhook.
                sys.exit(f"Discord answered {status}. Check DISCORD_WEBHOOK_URL.")

    def _exchange(self, request: Request) -> tuple[int, bytes]:
        try:
            answer = urlopen(request, timeout=30)
        except HTTPError as refusal:
            answer = refusal
        with answer:
            if answer.headers.get("X-RateLimit-Remaining") == "0":
                self._wait(float(answer.headers.get("X-RateLimit-Reset-After", 1)))
            if answer.status == 429 or answer.status >= 500:
                self._wait(float(answer.headers.get("Retry-After", 5)))
            return answer.status, answer.read()

    def _wait(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)


def bring_up_to_date(webhook: Webhook, state: dict[str, Any], file: Path) -> None:
    """Make what is `posted` match the `story`. Comparing sentences keeps a restated event from being posted twice."""
    story = [text for _, text in state["story"]]
    posted = state.setdefault("posted", [[text, None] for text in story])
    owed = Counter(story)
    for text, id in list(posted):
        owed[text] -= 1
        if owed[text] < 0:
            if id:
                webhook.delete(id)
            posted.remove([text, id])
    fresh = []
    for text in reversed(story):
        owed[text] -= 1
        if owed[text] >= 0:
            fresh.append(text)
    for text in reversed(fresh):
        posted.append([text, webhook.post(text)])
        save(state, file)
    save(state, file)


def save(state: dict[str, Any], file: Path) -> None:
    draft = file.with_name(f"{file.name}.new")
    draft.write_text(json.dumps(state))
    draft.replace(file)


async def announce(file: Path, url: str = "nats://127.0.0.1:4222", table: str = "main") -> None:
    webhook = Webhook(os.environ["DISCORD_WEBHOOK_URL"])
    state = load(file)
    async for page in pages(url, table, state["version"]):
        for event in page["events"]:
            if "keep" in event:
                state["story"] = [each for each in state["story"] if each[0] <= event["keep"]]
            elif event["text"] and (event.get("ended") or event["type"] in TURNING_POINTS):
                state["story"].append([event["version"], event["text"]])
        state["version"] = page["version"]
        if not page["more"]:  # A correction's restated events may be on a later page.
            await asyncio.to_thread(bring_up_to_date, webhook, state, file)


def load(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_text())) if file.exists() else {"version": 0, "story": []}


if __name__ == "__main__":
    if not (2 <= len(sys.argv) <= 4 and os.environ.get("DISCORD_WEBHOOK_URL")):
        sys.exit(__doc__)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(announce(Path(sys.argv[1]), *sys.argv[2:]))
