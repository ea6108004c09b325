"""Catching up as a consumer meets it: with no credentials, on either store, through any worker."""

import asyncio
import json
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from jsonschema import Draft202012Validator

from doomclock.adapters.inbound.nats.local_server import ACCOUNTS
from tests.support import nats
from tests.support.serving import TOKEN, Serving

SCHEMAS = Path(__file__).parents[2] / "schemas"
# As version 1.0 told its users to set up their own server, with JetStream for the service's account.
RELEASED = (
    "\n".join(line for line in ACCOUNTS.splitlines() if "limits:" not in line).replace("GM {", "GM { jetstream: on")
    % TOKEN
)


@pytest.fixture(scope="module", params=["sqlite", "jetstream"])
def rig(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("catching-up")
    with ExitStack() as stack:
        if request.param == "sqlite":
            workers = [stack.enter_context(Serving(folder / "game.db"))] * 2
            viewer = workers[0].nats
        else:
            viewer = stack.enter_context(nats.server(folder, RELEASED)).url
            workers = [stack.enter_context(Serving(viewer.replace("://", f"://gm:{TOKEN}@"))) for _ in range(2)]
        yield SimpleNamespace(workers=workers, viewer=viewer, gm=viewer.replace("://", f"://gm:{TOKEN}@"))


def ask(url, subject, *bodies):
    async def run():
        async with nats.client(url) as client:
            sent = (body if isinstance(body, bytes) else json.dumps(body).encode() for body in bodies)
            return [json.loads((await client.request(f"doomclock.get.{subject}", body, 30)).data) for body in sent]

    return asyncio.run(run())


def valid(page, schema):
    Draft202012Validator(json.loads((SCHEMAS / schema).read_text("utf-8"))).validate(page)
    return page


def test_every_worker_and_transport_tells_a_viewer_the_same_mended_story(rig):
    lines = ("clock Alarm 6", "clock Plot 4 hidden", "tick Alarm", "tick Alarm", "clock Slip 4", "hide Slip")
    for turn, line in enumerate((*lines, 'note "Oops" public', "undo", "amend 3 tick Alarm 3")):
        rig.workers[turn % 2].do(line, table="mended")
    page, *others = ask(rig.viewer, "public.mended", *[{"after": 3}] * 8)
    others += [worker.get("/api/tables/mended/events?after=3", None).json() for worker in rig.workers]
    others.append(rig.workers[0].get("/api/tables/mended/events?after=3&public=true").json())
    assert others == [valid(page, "public-event-page.json")] * 10
    assert [(each["type"], each["version"], each.get("keep"), each.get("ticks")) for each in page["events"]] == [
        ("undone", 7, 5, None),
        ("corrected", 8, 1, None),
        ("clock_ticked", 8, None, 3),
        ("clock_ticked", 8, None, 4),
    ]
    assert (page["version"], page["more"], page["gap"]) == (8, False, False)
    assert page["board"] == rig.workers[1].board("mended", None)
    whole = json.dumps(ask(rig.viewer, "public.mended", {"after": 0}))
    assert [word for word in ("Alarm", "Plot", "Slip", "Oops", '"seq"') if word in whole] == ["Alarm"]


def test_the_gm_catches_up_by_seq(rig):
    rig.workers[0].do("clock Alarm 6", "clock Plot 4 hidden", table="gms")
    (page,) = ask(rig.gm, "gm.gms", {"after": 1})
    assert valid(page, "event-page.json") == rig.workers[1].get("/api/tables/gms/events?after=1").json()
    assert (page["seq"], [each["name"] for each in page["events"]]) == (2, ["Plot"])


def test_any_body_without_after_gives_the_board_and_a_bad_after_is_refused(rig):
    rig.workers[0].do("clock Alarm 6", table="bodies")
    bodies = (b"", b"board please", b"\xff", b"[1]", b"[" * 900, {}, {"since": 0}, b"x" * 16_000)
    assert ask(rig.viewer, "public.bodies", *bodies) == [rig.workers[0].board("bodies", None)] * len(bodies)
    assert ask(rig.gm, "gm.bodies", *bodies) == [rig.workers[0].board("bodies")] * len(bodies)
    refusals = ask(rig.viewer, "public.bodies", *({"after": after} for after in (-1, "0", 1.5, None, True)))
    refusals.append(rig.workers[0].get("/api/tables/bodies/events?after=-1", None).json())
    assert {each["error"]["code"] for each in refusals} == {"bad_command"}
    (ahead,) = ask(rig.viewer, "public.bodies", {"after": 10**18, "other": 1})
    assert (ahead["events"], ahead["version"], ahead["gap"]) == ([], 1, True)


@pytest.mark.slow
def test_pages_fit_a_small_server_and_miss_nothing(tmp_path):
    config, notes = "max_payload: 16KB", 60
    with nats.server(tmp_path, config) as server, Serving(tmp_path / "game.db", "--nats", server.url) as service:
        service.do(*(f'note "{number}{"x" * 190}" public' for number in range(notes)))
        pages = ask(server.url, "public.main", {"after": 0})
        while pages[-1]["more"]:
            pages += ask(server.url, "public.main", {"after": pages[-1]["version"]})
    assert len(pages) > 1
    assert [event["version"] for page in pages for event in page["events"]] == list(range(1, notes + 1))
    assert [("board" in page, page["gap"]) for page in pages] == [(False, False)] * (len(pages) - 1) + [(True, False)]
