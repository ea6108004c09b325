"""The broadcast delay, or grace: the audience sees each record late, so that the GM can undo a slip before it airs.

This works out which record is on air, as a function of the log and the time, so a restart or a second worker finds
the same one. It is the latest whose grace is over, short of any that was taken back in time. What the records after it
hide is left out at once.
"""

from datetime import UTC, datetime
from math import inf
from typing import NamedTuple

from msgspec import Struct

from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.retraction import retraction_point
from doomclock.adapters.application.settings import DEFAULT, Settings
from doomclock.domain.kernel.countdown import VisibilityChanged
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Visibility
from doomclock.domain.log.record import Entry
from doomclock.domain.secrecy.audience import SECRECY
from doomclock.projections.story.concealment import Limits, concealed
from doomclock.projections.story.withdrawals import Withdrawals, may_withdraw, withdrawals


class Delay(Struct, frozen=True):
    """How far one feed runs behind: the table's grace, or the longer one that its listener asked for."""

    settings: Settings = DEFAULT
    at_least: float = 0

    def __bool__(self) -> bool:
        return bool(self.settings.grace or self.at_least)

    def time_on_air(self, time: float) -> float:
        return time - max(self.settings.delay(time), self.at_least)

    def on_air(self, now: datetime) -> datetime:
        return datetime.fromtimestamp(self.time_on_air(now.timestamp()), UTC) if self else now


class Position(NamedTuple):
    """The audience sees `state`: the table just after the record `seq`, less the `limits` that later records set.

    Each of those records changes the board before its turn, so each is already counted in `version`.
    """

    seq: int
    version: int
    state: TableState
    limits: Limits


class Summary(NamedTuple):
    """What the grace needs of a record. A public correction leaves the versions up to `retract_after` standing."""

    seq: int
    version: int
    at: float
    tip: int
    retract_after: int | None
    withdrawals: Withdrawals

    @property
    def is_amendment(self) -> bool:
        return self.retract_after is not None and self.tip == self.seq


class DelayedView:
    """Finds the position that is on air in one table's log. It caches a summary of each recent record."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._summaries: dict[int, Summary] = {}
        self._take_backs: dict[tuple[int, int], bool] = {}
        self._latest: Entry | None = None

    async def position(self, delay: Delay, now: float) -> Position:
        seq, pending = await self.aired_and_pending(delay, now)
        return await self.position_at(seq, pending)

    async def aired_and_pending(self, delay: Delay, now: float) -> tuple[int, list[Summary]]:
        """The last record that is on air, and those that follow it."""
        if not delay:
            return self.history.log.seq, []
        await self._drop_stale_summaries()
        due, pending = delay.time_on_air(now), list[Summary]()
        corrections: list[tuple[int, float]] = []  # What each keeps, and the time that was on air when it was made.
        seq, pacer = self.history.log.seq, Pacer()
        while seq:
            await pacer.pause()
            record = await self._summary(seq)
            corrections = [(keep, on_air) for keep, on_air in corrections if keep < record.version]
            if record.at <= due and all(record.at <= on_air for _, on_air in corrections):
                break
            pending.append(record)
            if record.retract_after is not None:
                corrections.append((record.retract_after, delay.time_on_air(record.at)))
            seq -= 1
        pending.reverse()
        for record in pending:
            if await self._skips_the_delay(record, seq):
                seq = record.seq
        return seq, [record for record in pending if record.seq > seq]

    async def summaries(self, after: int, until: int) -> list[Summary]:
        await self._drop_stale_summaries()
        return [await self._summary(seq) for seq in range(after + 1, until + 1)]

    async def position_at(self, seq: int, pending: list[Summary]) -> Position:
        state = await self.history.state(seq)
        version = (await self.history.log.record(seq)).version if seq else 0
        limits: dict[str, Visibility] = {}
        for record in pending:
            if not record.withdrawals:
                continue
            tighter = {
                countdown.name: limit
                for countdown in state.countdowns.values()
                if SECRECY[limit := record.withdrawals.get(countdown.origin, "public")] > SECRECY[countdown.visibility]
            }
            state, version = concealed(state, tighter), version + bool(tighter)
            limits |= tighter
        return Position(seq, version, state, limits)

    async def _skips_the_delay(self, record: Summary, on_air: int) -> bool:
        """True of an undo or a rewind that takes back something that has aired, and can show nothing new."""
        if record.retract_after is None or record.is_amendment or not on_air:
            return False
        aired = await self._summary(on_air)
        if record.retract_after >= aired.version or record.tip >= aired.tip:
            return False
        if (key := (aired.tip, record.tip)) not in self._take_backs:
            self._take_backs[key] = await self._only_takes_back(*key)
        return self._take_backs[key]

    async def _only_takes_back(self, tip: int, earlier_tip: int) -> bool:
        """Undoing a hide or an amendment may itself be a slip that shows a secret, so it waits like any move."""
        async for record in self.history.log.between(tip, earlier_tip):
            hides = any(isinstance(each, VisibilityChanged) and each.visibility != "public" for each in record.events)
            if record.seq <= earlier_tip or hides or record.amendment:
                return False
        return True

    async def _summary(self, seq: int) -> Summary:
        if found := self._summaries.get(seq):
            return found
        log = self.history.log
        record, previous = await log.record(seq), await log.record(seq - 1)
        added = record.version - previous.version
        point = await retraction_point(self.history, record) if added else None
        withdrawn = withdrawals(await self.history.transition(seq)) if added and may_withdraw(record) else {}
        # Only a restore raises the version by more than one, and listeners must learn of it at once.
        at = -inf if added > 1 else datetime.fromisoformat(record.at).timestamp()
        found = self._summaries[seq] = Summary(seq, record.version, at, record.tip, point and point.version, withdrawn)
        return found

    async def _drop_stale_summaries(self) -> None:
        """All of them if the log has been replaced, and now and then so that the cache stays small."""
        log, known = self.history.log, self._latest
        if known is log.latest:
            return
        self._latest = log.latest
        replaced = known and (known.record.seq > log.seq or (await log.entry(known.record.seq)).line != known.line)
        if replaced or (known and known.record.seq // 1024 != log.seq // 1024):
            self._summaries, self._take_backs = {}, {}
