"""A table with a grace, a clock that the test moves, and a record of all that its public feed has sent."""

from doomclock.adapters.application import settings
from doomclock.adapters.application.broadcast import Broadcast
from doomclock.adapters.application.subscription import Change
from doomclock.domain.kernel.principal import GM
from tests.support.games import HandClock, seeded_service
from tests.support.table import PlayedTable, plain


class TableOnAir(PlayedTable):
    """`aired` has each airing of the feed, and `page` and `on_air` are what an anonymous viewer is answered."""

    def __init__(self, grace, at_least=0, seed=0):
        super().__init__(seed=seed, clock=HandClock())
        self.airings, self.feed, self._at_least, self._seed, self._taken = [], None, at_least, seed, 0
        self.set_grace(grace)
        self.restart()

    def restart(self):
        """Start a new service on the same store."""
        self.service = seeded_service(self.store, self._seed, clock=self.clock)
        self.broadcast = Broadcast(self.service)

        async def watch():
            self._watching = self.broadcast.watching("main", self.airings.append, self._at_least)
            self.feed = self._watching.__enter__()
            (await self.broadcast.start()).close()
            await self.feed.wait_for_position()

        if self.feed:
            self.feed.restart()
        self.run(watch())

    def set_grace(self, grace):
        self.run(settings.update(self.store, "main", settings.SettingsChange(grace=grace), self.clock()))

    def answer(self, line, principal=GM):
        reply = super().answer(line, principal)
        self.run(self._deliver())
        return reply

    def wait(self, seconds):
        """Let time pass, a second at a time."""
        while seconds > 0:
            super().wait(min(seconds, 1))
            seconds -= 1
            self.run(self._deliver())

    def play(self, *steps):
        """Each step is a line, or some seconds to wait. Gives the airings that they bring."""
        before = len(self.airings)
        for step in steps:
            self.do(step) if isinstance(step, str) else self.wait(step)
        return self.airings[before:]

    def on_air(self):
        return plain(self.run(self.service.queries.on_air("main", self._at_least)).board)

    def page(self, after, public=True, **options):
        return super().page(after, public, held=True, **options)

    async def _deliver(self):
        for line in await self.store.read("main", self._taken + 1, 100):
            await self.broadcast.take(Change("main", *await self.service.queries.transition_of("main", line)))
            self._taken += 1
        if self.feed.holds:
            await self.feed.advance()
