"""What holds over long games, played through the real service. tests/conformance has the short, shrinking ones."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from doomclock.adapters.application.history import History
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.subscription import Change
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.domain.kernel.principal import GM
from doomclock.projections.boards import gm
from tests.support.games import play, random_lines, with_service

seeds = st.integers(0, 2**32)


def accepted(lines):
    return [(line, reply) for line, reply in zip(lines, play(lines), strict=True) if reply["ok"]]


@settings(max_examples=10)
@given(seeds)
def test_a_replay_of_the_log_equals_what_was_live(seed):
    async def work(service):
        replies = [
            reply for line in random_lines(seed, 200) if (reply := await reply_to(service, "main", line, GM))["ok"]
        ]
        at = random.Random(seed).randrange(len(replies))
        assert await Service(service.store).queries.board("main", at=at + 1) == replies[at]["board"]
        for key in await service.store.keys("snapshot."):
            await service.store.delete(key)
        history = await History.of(service.store, "main")
        replayed = [
            (Change("main", transition).gm_board, gm.events(transition)) async for transition in history.replay()
        ]
        assert replayed == [(reply["board"], reply["events"]) for reply in replies]

    with_service(work)


@settings(max_examples=10)
@given(seeds)
def test_the_pools_and_dice_stay_within_their_bounds(seed):
    for _, reply in accepted(list(random_lines(seed, 200))):
        tides = reply["board"]["tides"]
        assert 0 <= tides["destiny"] <= tides["destiny_max"] == 3 * len(tides["cohort"])
        assert tides["doom"] >= 0
        assert 0 <= (reply["board"]["fear"] or 0) <= 12
        for shown in reply["board"]["countdowns"]:
            if "die" in shown:
                assert all(1 <= shown[die] <= shown["die"] for die in ("hope", "dread", "value") if die in shown)
            for value, most in (("ticks", "limit"), ("dice", "size"), ("value", "start")):
                assert 0 <= shown.get(value, 0) <= shown.get(most, 12)
