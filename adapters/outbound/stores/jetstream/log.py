"""One table's log on its subject: appending to it, and finding a record in it.

JetStream numbers the messages of all tables together, so a record's `seq` travels in a header and its position
has to be searched for. Two things on a subject are not part of the log: a record 0 that another has superseded,
and a message without that header, which someone published by hand.
"""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from functools import partial
from itertools import chain, count, pairwise
from typing import NamedTuple

from doomclock.adapters.outbound.stores.jetstream import consumers
from doomclock.adapters.outbound.stores.jetstream.api import Api, Message, Transient
from doomclock.adapters.outbound.stores.jetstream.bucket import Bucket
from doomclock.adapters.outbound.stores.jetstream.continuity import BEHIND, Continuity
from doomclock.adapters.outbound.stores.jetstream.streams import LOGS

SEQ = "Doomclock-Seq"
IMPORT = "Doomclock-Import"  # "more" on the records of an import, and "end" on its last.
FEW = 16  # Up to this many records are quicker to get one by one than through a consumer.


class Offset(NamedTuple):
    seq: int
    position: int


_START = Offset(-1, 0)


def seq_of(message: Message) -> int | None:
    seq = message.headers.get(SEQ, "")
    return int(seq) if seq.isdecimal() else None


class Log:
    """Remembers two offsets, both only to save requests: the log's end, and where the last read stopped."""

    def __init__(self, api: Api, stream: str, continuity: Continuity, table: str) -> None:
        self._continuity = continuity
        self._api = api
        self._stream = stream
        self._subject = LOGS + table
        self._end = _START
        self._cursor = _START

    def observe(self, seq: int, position: int) -> None:
        self._end = max(self._end, Offset(seq, position))

    async def last(self) -> bytes | None:
        message = await self._refresh()
        if message and (seq := seq_of(message)) is not None:
            return message.data if seq else None
        return (await self.read(self._end.seq, 1))[0] if self._end.seq > 0 else None

    async def extend(self, seq: int, lines: Iterable[bytes], *, imported: bool = False) -> bool:
        await self._continuity.confirm_if_reconnected()
        if seq == 0 or self._end.seq < seq - 1:
            await self._refresh()
        if self._end.seq >= max(seq, 1):  # A lone record 0 is from a writer that failed, or is about to lose.
            return False
        if self._end.seq < seq - 1:
            raise self._api.unavailable(f"has no record {seq - 1} on {self._subject} for record {seq} to follow")
        position = self._end.position
        for n, (line, following) in enumerate(pairwise(chain(lines, [b""])), seq):
            headers = {SEQ: str(n)} | ({IMPORT: "more" if following else "end"} if imported else {})
            stored = await self._api.retry(partial(self._store, headers, line, position))
            if stored is None and n > max(seq, 1):
                raise self._api.unavailable(f"took records up to {n - 1}, and then another writer added record {n}")
            if stored is None:
                return False
            self.observe(n, position := stored)
        return True

    async def read(self, start: int, limit: int) -> list[bytes]:
        if start + limit - 1 > self._end.seq or self._end.seq < 1:
            await self._refresh()
        end, lines = self._end, dict[int, bytes]()
        wanted = min(limit, end.seq + 1 - start)
        if wanted < 1 or end.seq < 1:
            return []
        async with aclosing(self._scan(await self._seek(start, end), end.position, wanted)) as records:
            async for offset, line in records:
                if offset.seq >= start:
                    lines[offset.seq] = line  # The last record 0 is the one that record 1 follows.
                    self._cursor = offset
                if len(lines) >= wanted and offset.seq > 0:
                    break
        return list(lines.values())[:wanted]

    async def _store(self, headers: dict[str, str], line: bytes, after: int) -> int | None:
        """One attempt to put a line right after a position. Gives its own, or None if it can never go there.

        Only a clean acknowledgement is believed: a timeout or a conflict can come back for a line that was stored.
        Sending it again is safe, because only one message can ever follow `after`.
        """
        failure, known = Transient(BEHIND), self._continuity.position
        try:
            if position := await self._api.publish(self._subject, line, headers, after=after):
                self._continuity.observe_write(position, line, known)
                return position
        except Transient as unanswered:
            failure = unanswered
        if not (winner := await self._api.next(self._stream, self._subject, after)):
            raise failure
        if (taken := seq_of(winner)) is None:
            return await self._store(headers, line, winner.position)
        self.observe(taken, winner.position)
        return winner.position if (taken, winner.data) == (int(headers[SEQ]), line) else None

    async def _refresh(self) -> Message | None:
        """Ask the leader for the subject's last message, and bring the end up to date."""
        await self._continuity.confirm_if_reconnected()
        known = self._end

        async def attempt() -> Message | None:
            message = await self._api.last(self._stream, self._subject)
            if (message.position if message else 0) < known.position:  # A leader that does not know it is deposed.
                raise Transient(BEHIND)
            return message

        if message := await self._api.retry(attempt):
            self._continuity.observe(message.position, message.data)
            await self._continuity.confirm_if_reconnected()
            if (seq := seq_of(message)) is None:
                seq = known.seq
                async for offset, _ in self._scan(known.position, message.position, message.position - known.position):
                    seq = offset.seq
            self.observe(seq, message.position)
        return message

    async def _seek(self, seq: int, end: Offset) -> int:
        """A position after which record `seq` is the next.

        Interpolation finds it in a few steps where play was steady. Every third step halves the range instead,
        so that no history needs more than a logarithmic number.
        """
        if seq == 0:
            return 0
        low, high = _START, end
        if self._cursor.seq < seq:
            low = self._cursor
        elif self._cursor.seq > seq:
            high = min(high, self._cursor)
        for step in count(1):
            if low.seq == seq - 1 or high.position - low.position <= 1:
                break
            share = (seq - low.seq) / max(high.seq - low.seq, 1) if step % 3 else 0.5
            guess = low.position + round(share * (high.position - low.position))
            guess = min(max(guess, low.position + 1), high.position - 1)
            async with aclosing(self._scan(guess - 1, end.position, 1)) as records:
                found, _ = await anext(records, (high, b""))
            if found.seq == seq:
                return found.position - 1
            low, high = (found, high) if found.seq < seq else (low, Offset(found.seq, guess))
        return low.position

    async def _scan(self, after: int, until: int, expected: int) -> AsyncGenerator[tuple[Offset, bytes], None]:
        """The records after one position and up to another. About `expected` of them will be wanted."""
        async with aclosing(consumers.in_order(self._api, self._stream, self._subject, after, expected)) as batched:
            batching = expected > FEW
            while after < until:
                message = await anext(batched, None) if batching else None
                if batching and not message:
                    # A leader with no quorum makes no consumer, yet answers gets: a long read would crawl, not fail.
                    await Bucket(self._api).touch()
                    batching = False
                message = message or await self._api.retry(partial(self._next, after))
                after = message.position
                if (seq := seq_of(message)) is not None:
                    yield Offset(seq, after), message.data

    async def _next(self, after: int) -> Message:
        if message := await self._api.next(self._stream, self._subject, after):
            return message
        raise Transient(BEHIND)
