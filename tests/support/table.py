"""A table to play at, one line at a time, through the real service and a store in memory."""

import asyncio
import json

from doomclock import Refused
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.inbound.language.parse import parse
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM
from doomclock.domain.log.record import encode
from tests.support.games import seeded_service
from tests.support.logs import audit

CORRECTIONS = {"undone", "redone", "rewound", "corrected", "amended"}


def plain(value):
    return json.loads(encode(value))


class PlayedTable:
    def __init__(self, *lines, seed=0, clock=None):
        self.clock = clock
        self._runner = asyncio.Runner()
        self.run = self._runner.run
        self.store = MemoryStore()
        self.service = seeded_service(self.store, seed, clock=clock)
        self.do(*lines)

    def close(self):
        self.run(self.store.close())
        self._runner.close()

    def answer(self, line, principal=GM):
        return plain(self.run(reply_to(self.service, "main", line, principal)))

    def do(self, *lines, principal=GM):
        """The reply to the last of `lines`, which must all be accepted."""
        reply = None
        for line in lines:
            reply = self.answer(line, principal)
            assert reply["ok"], (line, reply)
        return reply

    def wait(self, seconds):
        """On a `HandClock`: let time pass, and record what falls due, as a running service would."""
        self.clock.wait(seconds)
        self.run(self.service.commands.record_overdue("main"))

    def state(self):
        history = self.history
        return self.run(history.state(history.log.seq))

    def refusal(self, line, principal=GM):
        error = self.answer(line, principal)["error"]
        return Refused(error["code"], error["message"])

    def preview(self, line, **options):
        return plain(self.run(self.service.queries.preview("main", parse(line), spell, **options)))

    def board(self, at=None, public=False, cold=False):
        queries = (Service(self.store) if cold else self.service).queries
        return plain(self.run(queries.board("main", at=at, in_public=public)))

    def shown(self, name, **options):
        return next((each for each in self.board(**options)["countdowns"] if each["name"] == name), None)

    @property
    def seq(self):
        return self.history.log.seq

    @property
    def history(self):
        return self.run(self.service.queries.history("main"))

    def lines(self):
        return self.run(self.store.read("main", 0, 10**9))

    def audit(self):
        return audit(self.lines())

    def story(self):
        async def gather(history):
            return [transition async for transition in history.story()]

        return self.run(gather(self.history))

    def change(self, seq=None):
        """What a subscription makes of a record, or of the latest."""
        (line,) = self.run(self.store.read("main", seq or self.seq, 1))
        return Change("main", *self.run(self.service.queries.transition_of("main", line)))

    def aired(self, seq=None):
        return plain(self.change(seq).public_events)

    def page(self, after, public=True, **options):
        return plain(self.run(self.service.queries.events("main", after, in_public=public, **options)))


class Consumer:
    """Catches up as the manual says, and remembers nothing else."""

    def __init__(self, public=True):
        self.public, self.place = public, "version" if public else "seq"
        self.position, self.held = 0, []

    def read_a_page(self, table):
        page = table.page(self.position, self.public)
        assert not page["gap"]
        for event in page["events"]:
            assert self.position < event[self.place] <= page[self.place]
            if event["type"] in CORRECTIONS:
                self.held = [each for each in self.held if each[self.place] <= event["keep"]]
            else:
                self.held.append(event)
        self.position = page[self.place]
        return page

    def catch_up(self, table):
        while self.read_a_page(table)["more"]:
            pass
        return self.held
