"""What falls due is recorded exactly once, by whichever worker or command comes to it first."""

import asyncio
import json
from contextlib import asynccontextmanager, nullcontext

import pytest

from doomclock import Refused
from doomclock.adapters.application import scheduler
from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.scheduler import Scheduler
from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.files.location import Location
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.adapters.outbound.stores.opening import open_store
from doomclock.domain.kernel.countdown import Elapse
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import GM, Principal
from tests.support import nats
from tests.support.games import HandClock
from tests.support.logs import audit, forged
from tests.support.table import PlayedTable


@pytest.fixture
def table():
    yield (table := PlayedTable(clock=HandClock()))
    table.close()


def clocks(lines):
    """Each of the clock's records, as its countdown's name and its last event."""
    records = (json.loads(line) for line in lines)
    return [(each["command"]["name"], each["events"][-1]["type"]) for each in records if each.get("clock")]


def test_nothing_is_written_until_something_is_due(table):
    table.do("timer Bomb 90s", "stage Bomb 10s Beeping")
    for seconds, records in ((79.999, 2), (0.001, 3), (9, 3), (1, 4), (999, 4)):
        table.wait(seconds)
        assert table.seq == records
    assert clocks(table.lines()) == [("Bomb", "stage_reached"), ("Bomb", "timer_expired")]


def test_the_next_command_first_records_what_fell_due_in_order_and_a_loop_once(table):
    table.do("timer Late 3m", "timer Twin 2m", "timer Twain 2m", "timer Lap 10s loop")
    table.clock.wait(3600)
    assert table.do("note back")["seq"] == 9
    assert [name for name, _ in clocks(table.lines())] == ["Lap", "Twin", "Twain", "Late"]
    assert table.audit().faults == []


def test_a_command_is_decided_after_an_overdue_ending_even_if_that_refuses_it(table):
    table.do("timer Bomb 1m hidden", "timer Fuse 1m")
    table.clock.wait(60)
    assert table.refusal("extend Fuse 1m", Principal("crew", "Booth")).code == "wrong_state"
    assert (table.seq, table.refusal("note x expect=2").code) == (4, "conflict")


def test_an_ending_empties_the_redo_stack_and_once_undone_waits_for_the_gm(table):
    table.do("timer Bomb 1m", "note a", "undo")
    table.wait(61)
    assert table.refusal("redo").code == "nothing_to_redo"
    table.do("undo", "timer Egg 5s")
    table.wait(600)
    assert (table.shown("Bomb")["status"], table.shown("Egg")["status"]) == ("running", "expired")
    table.do("extend Bomb 5s")
    table.wait(5)
    assert (table.shown("Bomb")["status"], table.audit().faults) == ("expired", [])


def test_an_ending_sets_off_its_piece(table):
    table.do("timer Torch 1m", "prepare Dark timer Ambush 5s", "when Torch ends Dark")
    table.wait(600)
    assert table.shown("Ambush")["status"] == "running"
    table.wait(5)
    assert (table.shown("Ambush")["status"], table.audit().faults) == ("expired", [])


@pytest.mark.parametrize("jump", [-3600, 3600])
def test_a_clock_that_jumps_there_and_back_ends_a_timer_once(table, jump):
    table.do("timer Bomb 1m")
    for seconds in (jump, -jump, 60, -60, 60):
        table.wait(seconds)
        table.do("note x")
    assert (clocks(table.lines()), table.audit().faults) == ([("Bomb", "timer_expired")], [])


def test_an_amendment_drops_an_ending_that_no_longer_fits_unasked_and_it_comes_in_its_time(table):
    table.do("timer Bomb 1m")
    table.wait(60)
    assert [each["seq"] for each in table.do("amend 1 timer Bomb 2m")["events"][0]["dropped"]] == [2]
    table.wait(59)
    assert table.shown("Bomb")["status"] == "running"
    table.wait(1)
    assert (table.shown("Bomb")["status"], table.audit().faults) == ("expired", [])


def test_an_ending_that_an_amendment_moves_into_the_past_is_recorded_and_a_struck_one_is_not(table):
    table.do("timer Bomb 1h")
    table.wait(300)
    table.do("note x", "amend 1 timer Bomb 1m")
    table.wait(0)
    assert table.shown("Bomb")["status"] == "expired"
    table.do("strike 4", "amend 2 note y")
    table.wait(60)
    assert (table.shown("Bomb")["status"], table.audit().faults) == ("running", [])


def test_only_the_clock_may_send_its_command(table):
    table.do("timer Bomb 1m")
    with pytest.raises(Refused, match="Only the clock"):
        table.run(table.service.commands.submit("main", Request(Elapse("Bomb")), GM))
    assert table.refusal({"do": "elapse", "name": "Bomb"}).code == "bad_command"


def _skipped(records):
    del records[2]
    records[2].update(seq=2, base=1, version=1)


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        (lambda records: records[2].update(at="2026-12-25T20:00:59.000Z"), "not the next thing that was due"),
        (_skipped, 'comes after "Bomb" fell due'),
        (lambda records: records[2].pop("clock"), "fell due"),
        (lambda records: records[2].pop("due_after"), "as its `due_after`"),
        (lambda records: records[1].update(due_after="2030-01-01T00:00:00.000Z"), "as its `due_after`"),
    ],
)
def test_the_audit_finds_an_ending_that_came_early_or_was_skipped(table, forgery, cause):
    table.do("timer Bomb 1m")
    table.wait(60)
    table.do("note x")
    assert cause in audit(forged(table.lines(), forgery)).faults[0].message


# The scheduler


@asynccontextmanager
async def scheduling(*services):
    schedulers, tasks = [Scheduler(service) for service in services], []
    for service, each in zip(services, schedulers, strict=True):
        (broadcast := Broadcast(service)).at_the_table.append(each.on_change)
        tasks += [asyncio.create_task(await broadcast.start()), asyncio.create_task(each.run())]
    try:
        async with asyncio.timeout(60):
            yield schedulers
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def until(condition):
    while not await condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


async def ended(service, table):
    return all(each["ended"] for each in (await service.queries.board(table))["countdowns"])


@pytest.fixture(autouse=True)
def _short_sleeps(monkeypatch):
    monkeypatch.setattr(scheduler, "LONGEST_SLEEP", 0.01)


@pytest.fixture(params=["sqlite", "jetstream"])
def location(request, store_path, tmp_path):
    with nats.server(tmp_path) if request.param == "jetstream" else nullcontext() as server:
        yield Location(server.url if server else str(store_path))


def test_two_workers_on_one_store_record_each_ending_once_whenever_it_was_started(location):
    async def run():
        async with open_store(location) as one, open_store(location) as other:
            return await play(HandClock(), [one, other])

    async def play(clock, stores):
        one, other = (Service(store, clock=clock) for store in stores)
        for n in range(5):
            await reply_to(one, "before", f"timer T{n} {1 + n % 2}m", GM)
        async with scheduling(one, other) as schedulers:
            await reply_to(other, "after", "timer Egg 3m", GM)
            await until(lambda: asyncio.sleep(0, all(len(each.due) == 2 for each in schedulers)))
            clock.wait(3600)  # As a laptop does, with no word to the loop.
            for table in ("before", "after"):
                await until(lambda table=table: ended(one, table))
            await until(lambda: asyncio.sleep(0, not any(each.due for each in schedulers)))
        return [await stores[0].read(table, 0, 99) for table in ("before", "after")]

    before, after = asyncio.run(run())
    assert [name for name, _ in clocks(before + after)] == ["T0", "T2", "T4", "T1", "T3", "Egg"]
    assert audit(before).faults == []


@pytest.mark.parametrize("landed", [False, True])
def test_an_append_whose_outcome_is_unknown_is_tried_again_and_lands_once(landed):
    class Flaky(MemoryStore):
        faults = 0

        async def append(self, *arguments, **options):
            if landed or not self.faults:
                await super().append(*arguments, **options)
            if self.faults:
                self.faults -= 1
                raise Refused("unavailable", "The disk is away.")

    async def run():
        service = Service(store := Flaky(), clock=(clock := HandClock()))
        await reply_to(service, "main", "timer Bomb 1m", GM)
        store.faults = 1

        async def a_while_later():
            clock.wait(30)
            return await ended(service, "main")

        async with scheduling(service):
            await until(a_while_later)
        return store.faults, clocks(await store.read("main", 0, 99))

    assert asyncio.run(run()) == (0, [("Bomb", "timer_expired")])
