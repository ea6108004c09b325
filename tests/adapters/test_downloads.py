"""The console's downloads."""

import asyncio
import io

import pytest

from doomclock.adapters.application.history import History
from doomclock.adapters.inbound.language.reply import reply_to
from doomclock.adapters.outbound.exports.formats import Export, write_recap
from doomclock.adapters.outbound.stores.memory import MemoryStore
from doomclock.domain.kernel.principal import GM
from doomclock.domain.log.record import digest
from tests.support.games import seeded_service
from tests.support.logs import played
from tests.support.serving import Serving
from tests.support.stories import recap

EXPORT = "/api/tables/main/export"


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    store = tmp_path_factory.mktemp("downloads") / "game.db"
    lines = played(["session start", "clock Alarm 4", "clock Ambush 4 hidden", "tick Alarm 4"], path=store)
    with Serving(store, nats=False) as serving:
        serving.lines = lines
        yield serving


def test_the_log_is_the_default(serving):
    response = serving.get(f"{EXPORT}?session=&start=&public=false")
    assert response.content.splitlines() == serving.lines
    assert response.headers["content-disposition"] == 'attachment; filename="main-gm.jsonl"'


@pytest.mark.parametrize(
    ("format", "name"),
    [("html", ".html"), ("markdown", ".md"), ("csv", ".csv"), ("chapters", "-chapters.txt"), ("vtt", ".vtt")],
)
def test_each_recap_is_an_attachment(serving, format, name):
    response = serving.get(f"{EXPORT}?format={format}&public=true&session=last")
    assert response.content.decode() == recap(serving.lines, format, night="last")
    assert response.headers["content-disposition"] == f'attachment; filename="main-night-1{name}"'


def test_a_video_is_aligned_and_a_warning_rides_in_a_header(serving):
    response = serving.get(f"{EXPORT}?format=chapters&start=2026-12-25T20:59:00+01:00&offset=-2")
    assert response.text.splitlines()[1] == "0:58 Game night 1"
    assert "before the video" in serving.get(f"{EXPORT}?format=vtt&offset=-999").headers["doomclock-warning"]


def test_a_recap_holds_secrets_only_if_they_are_asked_for(serving):
    answers = [serving.get(f"{EXPORT}?format=csv{more}") for more in ("", "&public=", "&public=true", "&public=false")]
    assert ["Ambush" in answer.text for answer in answers] == [False, False, False, True]
    assert ["-gm" in answer.headers["content-disposition"] for answer in answers] == [False, False, False, True]


def test_only_the_gm_may_download(serving):
    assert serving.get(f"{EXPORT}?format=vtt", token=None).status_code == 401
    assert serving.get(f"{EXPORT}?format=vtt", token=serving.seat("Ash")["token"]).status_code == 403


@pytest.mark.parametrize(
    ("query", "status"),
    [
        *((bad, 400) for bad in ("format=pdf", "public=true", "session=x", "format=vtt&start=soon", "offset=nan")),
        ("format=csv&session=2", 404),
    ],
)
def test_a_refusal_is_the_usual_reply(serving, query, status):
    response = serving.get(f"{EXPORT}?{query}")
    assert (response.status_code, response.json()["ok"]) == (status, False)


def test_commands_are_answered_all_through_a_long_export():
    lines = played(["note hm"] * 800)

    async def run():
        store = MemoryStore()
        await store.append("main", 0, lines)
        history = await History.of(store, "main")
        service, out = seeded_service(store), io.BytesIO()
        export, answered = asyncio.create_task(write_recap(Export("csv", public=False), history, out)), 0
        while not export.done():
            answered += (await reply_to(service, "main", "note meanwhile", GM))["ok"]
            await asyncio.sleep(0)
        await store.close()
        return answered, out.getvalue()

    answered, written = asyncio.run(run())
    assert answered >= 5
    assert len(written.splitlines()) == 801


def test_the_preparation_is_for_the_gm_and_the_nights_are_for_the_crew_too(serving):
    crew = serving.seat("Cato", role="crew")["token"]
    script = serving.get(f"{EXPORT}?format=prep")
    assert ("clock Ambush 4 hidden" in script.text, "-prep-gm.doom" in script.headers["content-disposition"]) == (
        True,
        True,
    )
    assert serving.get(f"{EXPORT}?format=prep", token=crew).status_code == 403
    assert [night["number"] for night in serving.get("/api/tables/main/nights", token=crew).json()["nights"]] == [1]


def test_each_night_that_has_ended_is_listed_with_the_logs_head_for_it(serving):
    def nights():
        found = serving.get("/api/tables/nights/nights").json()["nights"]
        return [(night["number"], night["title"], night["head"]) for night in found]

    head = serving.do("session start Tarn", "clock A 4", "session end", table="nights")["head"]
    serving.do("session start Oops", "undo", "session start", table="nights")
    assert nights() == [(2, None, None), (1, "Tarn", head)]
    serving.do("amend 2 clock A 6", table="nights")
    assert nights()[1][2] == digest(serving.get("/api/tables/nights/export").content.splitlines()[-1])
