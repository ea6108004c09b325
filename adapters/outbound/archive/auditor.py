"""Runs the audit. The log is copied to a scratch store first, so that no snapshot of its own store is believed."""

from collections.abc import AsyncIterator, Iterable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from doomclock.adapters.application.deciding import decide
from doomclock.adapters.application.history import History
from doomclock.adapters.application.pacing import Pacer
from doomclock.adapters.application.repository import Repository
from doomclock.adapters.application.table_log import TableLog
from doomclock.adapters.outbound.archive.logfile import NotALog
from doomclock.adapters.outbound.archive.scratch import Scratch, Spool
from doomclock.adapters.outbound.archive.source import PAGE, Page, Progress, quietly
from doomclock.adapters.outbound.archive.span import Span, Wanted, survey
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.values import MAX_DICE
from doomclock.domain.log import validation
from doomclock.domain.log.decider import Loaded
from doomclock.domain.log.record import Entry, Record, UnreadableRecord, command_of
from doomclock.domain.log.restoration import restored_record
from doomclock.domain.shared.corrections import Restore
from doomclock.projections.audit import rulings, values
from doomclock.projections.audit.chain import Chain, Fault
from doomclock.projections.audit.report import SECTIONS, Finding, Report, Section
from doomclock.projections.boards import gm, public
from doomclock.projections.transition import Transition

MAX_FAULTS = 100


@dataclass
class Undecided:
    """A run of records that today's rules would decide otherwise, and that were made under older ones."""

    first: int
    last: int
    rules: int


class Audit:
    """`history` is the copy, as far as it can be read in order; it was replayed up to record `replayed`."""

    def __init__(self, scratch: Scratch, table: str, head: str | None) -> None:
        self.scratch = scratch
        self.history = History(TableLog(scratch, table, checked=False))
        self.chain = Chain(head)
        self.faults: list[Fault] = []
        self.fault_count = 0
        self.replayed = 0
        self._amended = False
        self._ids = values.Ids()
        self._editions = values.Editions()
        self._repository = Repository(self.history)
        self.undecided: list[Undecided] = []
        self.span = Span(range(0), bytearray())
        self.report: Report | None = None
        self.findings: dict[Section, Spool] = {section: Spool() for section in SECTIONS}

    @property
    def records(self) -> int:
        """Record 0 only opens the table, and is not counted."""
        return max(self.chain.lines - 1, 0)

    async def copy(self, pages: AsyncIterator[Page]) -> None:
        chain, pacer = self.chain, Pacer()
        try:
            async for page in pages:
                copied = chain.sound
                for number, line in page:
                    if fault := chain.add(line, number):
                        self._find(fault)
                sound = [line for _, line in page[: chain.sound - copied]]
                if sound:
                    await self.scratch.append(self.history.log.table, copied, sound)
                await pacer.pause()
        except NotALog as refusal:
            self._find(Fault(chain.lines, "unreadable", refusal.message))
        for fault in chain.close():
            self._find(fault)
        await self.history.log.refresh()

    async def open_report(self, night: Wanted, progress: Progress) -> None:
        self.span = whole = Span(range(1, self.history.log.seq + 1), bytearray())
        try:
            self.span = whole = await survey(self.history, None, progress)
            self.span = await survey(self.history, night) if night else whole
        except UnreadableRecord:
            pass  # Deciding again will come to the same damage, and name it.
        except Refused:
            if not self.faults:  # Else the night may lie past the damage, which is the greater news.
                raise
        self.report = Report(self.span.records, whole.undone)

    async def decide_again(self, progress: Progress) -> None:
        history = self.history
        if not history.log.latest:
            return
        previous = await history.log.record(0)
        self._object(previous, [*validation.faults(previous), *self._editions.faults(previous)])
        if not rulings.opens_a_table(previous):
            self._find(Fault(0, "ruling", "Record 0 should hold a secret for the dice, and no command or event."))
        try:
            async for transition in history.replay():
                await self._judge(transition, previous)
                previous = transition.record
                self.replayed = previous.seq
                if not previous.seq % PAGE:
                    progress("Auditing", previous.seq, history.log.seq)
        except (Refused, ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
            if type(error) is Refused and error.code == "unavailable":  # The disk's fault, not the log's.
                raise
            cause = "its events do not fit the table as it stood, so no later record was decided again"
            self._find(Fault(previous.seq + 1, "unreadable", f"Record {previous.seq + 1} cannot be replayed: {cause}."))
        if self.report:
            self._keep(self.report.close())
        if self.report and self._amended:
            self.report.forget_what_is_in_force()
            with suppress(UnreadableRecord):  # That fault has been found already.
                async for transition in history.story(self.span.records.start, at=self.replayed):
                    self.report.see_in_force(transition)

    async def _judge(self, transition: Transition, previous: Record) -> None:
        record = transition.record
        objections = [*validation.faults(record), *self._editions.faults(record), *self._ids.repeated(record)]
        self._amended |= bool(record.revisions)
        vouched = False
        try:
            command = command_of(record)
            objections += rulings.out_of_time(transition, command, previous)
            if not objections:
                objections = await self._decide(transition, command, previous)
                vouched = not objections
                if objections and (edition := self._editions.excuse(transition)):
                    objections = [*rulings.misplaced(record, previous.tip), *rulings.wrong_secret(record, command)]
                    self._not_decided_again(record, edition)
        except UnreadableRecord as unknown:
            objections.append(unknown.message.removeprefix(f"Record {record.seq} ").removesuffix("."))
        self._object(record, objections)
        if not vouched:
            _try_out(transition)
        if self.report:
            self._keep(self.report.see(transition))
        if self.report and record.amendment and not objections:
            amended = await self.history.states.branch(previous.tip, record.amendment.record)
            self._keep(self.report.see_amendment(transition, amended))

    async def _decide(self, transition: Transition, command: Command, previous: Record) -> list[str]:
        """Take the command through the service's own write path, and say how the record differs."""
        record = transition.record
        loaded = Loaded(Entry(previous, b""), transition.before)  # Its bytes make only the link, which is checked.
        request, metadata = rulings.request_of(record, command)
        try:
            if isinstance(command, Restore):
                due = restored_record(loaded.last, record.id, record.at)
            else:
                loaded = await self._repository.with_history(loaded, request)
                due, _ = await decide(loaded, request, record.principal, metadata)
        except Refused as refusal:
            if refusal.code == "unavailable":  # The disk's fault, or damage.
                raise
            return [f"holds a command that would have been refused: {refusal.message.removesuffix('.')}"]
        return list(rulings.objections(transition, command, previous, due))

    def _not_decided_again(self, record: Record, rules: int) -> None:
        run = self.undecided[-1] if self.undecided else None
        if run and (run.last, run.rules) == (record.seq - 1, rules):
            run.last = record.seq
        else:
            self.undecided.append(Undecided(record.seq, record.seq, rules))

    def _object(self, record: Record, objections: list[str]) -> None:
        for objection in objections:
            self._find(Fault(record.seq, "ruling", f"Record {record.seq} {objection}."))

    def _find(self, fault: Fault) -> None:
        self.fault_count += 1
        if len(self.faults) < MAX_FAULTS:
            self.faults.append(fault)

    def _keep(self, findings: Iterable[Finding]) -> None:
        for section, entry in findings:
            self.findings[section].append(entry)


def _try_out(transition: Transition) -> None:
    """Events that no ruling vouches for must still be fit to tell, to show and to roll on. Raises if they are not."""
    gm.text(transition)
    public.events(transition)
    gm.board("", 0, transition.after)
    if any(
        isinstance(dice := getattr(event, "dice", 0), int) and dice > MAX_DICE for event in transition.record.events
    ):
        raise ValueError("more dice than can be rolled")


@asynccontextmanager
async def audited(
    pages: AsyncIterator[Page],
    table: str,
    *,
    head: str | None = None,
    report: bool = False,
    night: Wanted = None,
    progress: Progress = quietly,
) -> AsyncIterator[Audit]:
    """The whole log is always checked. `night` narrows only the report."""
    async with Scratch.made() as scratch:
        audit = Audit(scratch, table, head)
        with ExitStack() as spools:
            for spool in audit.findings.values():
                spools.enter_context(spool)
            await audit.copy(pages)
            if report:
                await audit.open_report(night, progress)
            await audit.decide_again(progress)
            audit.faults.sort(key=lambda fault: fault.kind == "head")  # Any other fault explains it.
            yield audit
