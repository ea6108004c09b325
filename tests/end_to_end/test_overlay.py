"""The overlay in a real Chromium, following a real service."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.overlay import SPILLS, Feed, tracker

pytest_plugins = ["tests.support.overlay"]

TIDES = ("cohort Ash Brin", "scenario start", "event start")
CORNERS = ("top-left", "top-right", "bottom-left", "bottom-right")

# The games


def test_every_kind_follows_its_moves_and_their_undoing(stream):
    stream.open()
    for start, move, before, after in [
        ("scene It d8", "test It success", {"hope": 8, "dread": 8}, {"hope": 7, "dread": 8}),
        ("goal It d12", "test It success", {"value": 12}, {"value": 11}),
        ("sequence It d6", "use It", {"value": 1}, {"value": 2}),
        ("fudge It Fair", "roll It +2", {"ticks": 0}, {"ticks": 1}),
        ("pool It 3", "roll It 6 1 6", {"dice": 3}, {"dice": 1}),
        ("clock It 8", "tick It great", {"ticks": 0}, {"ticks": 3}),
        ("countdown It 5", "action success hope", {"value": 5}, {"value": 4}),
    ]:
        stream.do(start, move)
        assert stream.numerals("It") == after
        stream.do("undo")
        assert stream.numerals("It") == before
        stream.do("halt It")
        expect(stream.plate("It").get_by_text("halted")).to_be_visible()
    stream.do("clear It")
    assert stream.each("data-status") == []


def test_each_die_is_its_own_solid(stream):
    corners_of_a_face = {4: 3, 6: 4, 8: 3, 10: 4, 12: 5}
    stream.do(*(f"goal d{sides} d{sides}" for sides in corners_of_a_face))
    stream.open()
    for sides, corners in corners_of_a_face.items():
        faces = stream.plate(f"d{sides}").locator(".die .body").evaluate_all("all => all.map(a => a.points.length)")
        assert faces == [corners] * sides


def test_the_faces_that_fell_are_shown(stream):
    stream.open()
    stream.do("fudge Dying Fair", "roll Dying +-0+")
    assert stream.each("data-face") == ["1", "-1", "0", "1"]
    stream.do("clear Dying", "pool Fuse 4 medium", "roll Fuse 5 1 6 4")
    assert stream.each("data-face") == ["1", "4", "5", "6"]
    assert stream.page.locator(".lost").evaluate_all("all => all.map(die => die.dataset.face)") == ["5", "6"]


def test_only_the_pools_in_use_are_shown_and_doom_turns_ominous(stream):
    stream.open()
    assert stream.each("data-pool") == []
    stream.do("fear start 3")
    assert stream.numerals() == {"fear": 3}
    stream.do(*TIDES, 'trait "Keen Eye"', "result 7", "set doom 4")
    assert stream.numerals() == {"destiny": 1, "doom": 4, "fear": 3}
    expect(stream.page.locator("[data-pool=destiny]")).to_contain_text("+1 pending")
    expect(stream.page.locator("[data-pool=destiny]")).to_contain_text("of 6")
    assert not stream.each("data-ominous")
    stream.do("gain doom")
    assert stream.each("data-ominous")
    stream.do("hand of doom")
    assert stream.each("data-moment") == ["hand_of_doom_played"]
    assert stream.page.locator("[data-chip]").all_text_contents() == ["Keen Eye", "Ash2", "Brin2"]
    stream.do("scenario end")
    assert stream.each("data-pool") == ["fear"]


def test_an_ending_has_its_moment_and_an_undo_rewinds_it(stream):
    stream.open()
    for start, end, title in [
        ("scene It d4", "tick It 3 hope", "Victory"),
        ("scene It d4", "tick It 3 dread", "Catastrophe"),
        ("fudge It 1", "roll It +4", "The last tick"),
        ("fudge It 1 veiled", "roll It +4", "Time runs out"),  # The skull would tell its kind.
        ("pool It 1", "roll It 6", "Time runs out"),
        ("goal It d4", "tick It 3", "Complete"),
        ("clock It 4", "tick It 4", "It comes to pass"),  # It may be the villain's.
    ]:
        stream.do(start, end)
        expect(stream.card).to_have_text(f"{title}It")
        stream.do("undo")
        assert (stream.each("data-moment"), stream.each("data-status")) == ([], ["running"])
        assert stream.each("data-motion") == ["backward"]
        expect(stream.caption).to_have_class("rewinding")
        stream.do("clear It")


def test_each_ending_gets_a_card_and_only_its_own_countdown_cuts_it_short(stream):
    stream.stop_the_clock()
    stream.do("fudge Venom 1 -4", "countdown Other 9", "clock Alarm 1", "clock Bell 1", "clock Vault 3")
    stream.open()
    stream.do("advance", "tick Alarm", "tick Bell", "tick Vault 3", "clear Other", "hide Bell")
    assert stream.card.text_content() == "The last tickVenom"
    stream.page.clock.run_for(5000)
    assert stream.card.text_content() == "It comes to passAlarm · Vault"
    stream.do("veil Alarm")
    assert stream.card.text_content() == "It comes to passVault"
    stream.page.clock.run_for(5000)
    assert stream.each("data-moment") == []


def test_a_kind_with_no_art_is_drawn_from_its_gauges_and_its_ending_has_a_card(stream):
    feed = Feed(stream)
    gauges = [("saves", 2, 3, None), ("hull", 40, 60, None), ("sky", 1, 4, "stormy"), ("oil", 6, 6, "d20")]
    feed.send([tracker("Ship", *gauges)], {"type": "new", "name": "Ship", "faces": [3, 8], "sides": 8})
    ship = stream.plate("Ship")
    assert ship.locator("[data-value]").all_text_contents() == ["2", "40", "stormy", "d20"]
    assert [ship.locator(part).count() for part in (".held", ".socket", ".track", ".figure .body")] == [2, 1, 1, 20]
    assert (stream.each("data-face"), stream.each("data-sides")) == (["3", "8"], ["8", "8", "20"])

    feed.send([tracker("Ship", *gauges, status="paused")], {"type": "paused", "name": "Ship", "status": "paused"})
    assert (stream.each("data-moment"), stream.each("data-face")) == ([], [])
    ending = {"type": "new", "name": "Ship", "status": "constructor", "ended": True}
    feed.send([tracker("Ship", *gauges, status="constructor")], ending)
    assert stream.card.text_content() == "constructorShip"


def test_a_renamed_countdown_keeps_its_plate(stream):
    feed = Feed(stream)
    feed.send([tracker("Old")], {"type": "new", "name": "Old"})
    plate = stream.plate("Old").element_handle()
    feed.send([tracker("New"), tracker("Old")], {"type": "renamed", "name": "New", "was": "Old"})
    assert (plate.get_attribute("data-name"), stream.each("data-name")) == ("New", ["New", "Old"])


# Secrets


def test_a_hidden_name_is_in_no_byte_that_the_page_receives(stream):
    frames, responses = [], []
    stream.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    stream.page.on("response", lambda response: responses.append(response))
    stream.do("fudge Xyzzy 2 hidden", "stage Xyzzy 1 Plugh", "fudge Alarm 9")
    stream.open()
    stream.do("advance", "undo", "redo", "rewind 3", "tick Xyzzy 2", "undo", "note Xyzzy waits", "undo", "tick Alarm")
    received = "".join([*frames, *(response.text() for response in responses), stream.page.content()])
    assert "Alarm" in "".join(frames)
    assert "Xyzzy" not in received
    assert "Plugh" not in received
    stream.do("reveal Xyzzy")
    assert "Xyzzy" in "".join(frames)


def test_a_veiled_countdown_sends_and_shows_no_number(stream):
    frames = []
    stream.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    stream.open()
    stream.do("clock Ritual 977 veiled", "tick Ritual 613", "tick Ritual", "undo", "note Meanwhile public=true")
    latest = json.loads([frame for frame in frames if "board" in frame][-1])
    assert latest["board"]["countdowns"] == [{"name": "Ritual", "visibility": "veiled", "status": "running"}]
    assert not any(secret in frame.replace(stream.table, "") for frame in frames for secret in ("977", "613", "clock"))
    assert stream.plate("Ritual").text_content() == "RitualBehind the veil"
    stream.do("reveal Ritual")
    assert stream.numerals("Ritual") == {"ticks": 613}
    stream.do("veil Ritual")
    assert stream.numerals("Ritual") == {}


def test_markup_stays_text(stream):
    markup = "<img src=x onerror=alert(1)>&amp;"
    stream.open()
    stream.do(f'cohort "{markup}"', f'scenario start "{markup}"', "event start", f'trait "{markup}"')
    stream.do(f'clock "{markup}" 1', f'tick "{markup}"')
    for holder in (".title", "[data-chip]", ".countdown h2", "[data-moment] p", "#caption"):
        expect(stream.page.locator(holder)).to_contain_text(markup)
    assert stream.page.locator("img").count() == 0


# Fit


def test_nothing_is_clipped_however_much_is_on_the_board(stream):
    names = ["W" * 120, "終末の時計" * 24, "🐉🔥" * 60, "طقوس القمر " * 10 + "!", "Long winding name " * 6 + "end"]
    starts = ["scene {} d12", "fudge {} 1000", "pool {} 100", "countdown {} 1000", "clock {} 24"]
    stream.do(*TIDES, "set doom 100", "fear start 12", f"hand of doom hinder {'Deep water. ' * 166}")
    stream.do(*(start.format(f'"{name}"') for start, name in zip(starts, names, strict=True)))
    for count, doom, corner in ((12, 100, "top-left"), (40, 1_000_000, "bottom-right")):
        present = len(stream.service.board(stream.table)["countdowns"])
        stream.do(*(f"clock Clock{index} 1000" for index in range(present, count)), f"set doom {doom}")
        stream.open(f"corner={corner}&scale=1.5&motion=off")
        stream.do(f"note {'鐘が鳴る。' * 400} public=true")
        assert stream.page.locator(".countdown h2").all_text_contents()[:5] == names
        assert (len(stream.each("data-name")), stream.numerals()["doom"]) == (count, doom)
        for width, height in ((1920, 1080), (800, 600)):
            stream.page.set_viewport_size({"width": width, "height": height})
            assert stream.spills() == []
    stream.do(f'tick "{names[2]}" 100')
    assert stream.spills(".band") == []
    stream.page.add_style_tag(content="h2 { white-space: nowrap }")
    assert stream.spills()


def test_a_long_word_is_set_smaller_and_not_broken(stream):
    lines = (
        "name => { const range = new Range(); range.selectNodeContents(name); return range.getClientRects().length }"
    )
    stream.do("scene Assassination d6", "scene Counterrevolution d6", "clock Donaudampfschifffahrt 4")
    stream.page.set_viewport_size({"width": 1920, "height": 1080})
    stream.open()
    assert [name.evaluate(lines) for name in stream.page.locator("h2").all()] == [1, 1, 1]


def test_the_fullest_tracker_fits_its_plate(stream):
    feed = Feed(stream)
    long = "Unpronounceable " * 3
    readings = [(12, 12, None), (10**6, None, None), (999, 1000, None), (1, 9, long), (1, 6, "d4"), (2, 6, "d12")]
    gauges = [(f"{long}{n}", *readings[n % len(readings)]) for n in range(8)]
    alone = [tracker(gauge[0], gauge) for gauge in gauges[:5]]
    ending = {"type": "new", "name": "All", "status": long, "ended": True, "faces": [100] * 100, "sides": 100}
    feed.send([tracker("All", *gauges, status=long), *alone], ending)
    assert stream.spills() + stream.spills(".band") == []


@pytest.mark.parametrize("corner", ["top-left", "bottom-right"])
def test_a_long_caption_is_paged_and_neither_covers_a_card_nor_moves_a_plate(stream, corner):
    places = "all => all.map(slot => slot.style.cssText + slot.parentNode.style.cssText)"
    at_the_end = "words => words.scrollTop + words.clientHeight > words.scrollHeight - 5"
    stream.page.set_viewport_size({"width": 854, "height": 480})
    stream.stop_the_clock()
    stream.do(*TIDES, "gain doom 9", "clock A 4", "clock B 4", "clock C 4")
    stream.open(f"corner={corner}&motion=off")
    stream.do("tick A 4")
    before = stream.page.locator(".slot").evaluate_all(places)
    stream.do(f"note {'The water rises. ' * 30} public=true")
    assert stream.page.locator(".slot").evaluate_all(places) == before
    assert (stream.each("data-moment"), stream.page.evaluate(SPILLS, "#caption, .band, .crest")) == (["filled"], [])
    words = stream.caption.locator("span")
    assert not words.evaluate(at_the_end)
    stream.page.clock.run_for(33_000)
    assert words.evaluate(at_the_end)
    expect(stream.page.locator("#lower-third")).to_have_class("showing")


# Motion


def test_news_moves_and_then_all_is_still_and_a_reload_replays_nothing(stream):
    stream.open()
    stream.do(*TIDES, "gain doom 9", "scene Bridge d4", "tick Bridge 3 hope")
    assert stream.moved()
    assert stream.page.evaluate("document.getAnimations().filter(each => each.playState === 'running').length") == 0
    stream.open()
    assert stream.numerals("Bridge") == {"hope": 1, "dread": 4}
    assert (stream.moved(), stream.each("data-moment"), stream.caption.text_content()) == (0, [], "")


def test_the_link_and_not_the_computer_decides_whether_things_move(stream):
    stream.page.emulate_media(reduced_motion="reduce")
    stream.open()
    stream.do("clock Alarm 1", "tick Alarm")
    assert stream.moved()
    stream.open("hold=600&motion=off")
    stream.do(*TIDES, "gain doom 9", "pool Fuse 2", "roll Fuse 6 1", "undo", "fudge Dying 1", "roll Dying ++++")
    expect(stream.card).to_contain_text("Dying")
    expect(stream.caption).to_have_css("opacity", "1")
    assert stream.moved() == 0


def test_a_caption_fades(stream):
    stream.open("hold=1")
    stream.do("note Run public=true")
    expect(stream.caption).to_have_text("Run.")
    expect(stream.page.locator("#lower-third")).not_to_have_class("showing")
    expect(stream.caption).to_have_css("opacity", "0")


# Sound


def test_sounds_play_only_when_asked_for_and_only_for_news(stream):
    stream.page.add_init_script("""
      window.pitches = [];
      const start = OscillatorNode.prototype.start;
      OscillatorNode.prototype.start = function (at) { pitches.push(this.frequency.value); start.call(this, at); };
    """)
    stream.do(*TIDES, "gain doom 9", "clock Alarm 4", "fudge Venom 9")
    stream.open()
    stream.do("roll Venom")
    assert stream.page.evaluate("pitches") == []
    stream.open("sound=on")
    stream.page.mouse.click(700, 300)
    heard = set()
    for line in ("roll Venom", "hand of doom", "tick Alarm 4"):
        stream.do(line)
        stream.page.wait_for_function("() => pitches.length")
        heard.add(tuple(stream.page.evaluate("pitches.splice(0)")))
    assert len(heard) == 3
    stream.do("undo", "redo", "note Hush public=true", "clock Other 4")
    assert stream.page.evaluate("pitches") == []

    feed = Feed(stream, "sound=on")
    stream.page.mouse.click(700, 300)
    for oil in (3, 2):
        feed.send([tracker("Torch", ("oil", oil, 3, None))], {"type": "new", "name": "Torch"})
    stream.page.wait_for_function("() => pitches.length")
    assert tuple(stream.page.evaluate("pitches")) not in heard


def test_each_sound_is_short_and_neither_faint_nor_loud(stream):
    render = """async (name) => {
      const context = new OfflineAudioContext(1, 5 * 22050, 22050);
      (await import("/static/overlay/sound.js")).strike(context, name);
      const levels = (await context.startRendering()).getChannelData(0).map(Math.abs);
      return [levels.reduce((a, b) => Math.max(a, b)), levels.findLastIndex((level) => level > 0.001) / 22050];
    }"""
    stream.open()
    for name in ("roll", "tick", "triumph", "ending", "hand"):
        peak, seconds = stream.page.evaluate(render, name)
        assert (0.1 < peak < 0.55, seconds < 3) == (True, True), (name, peak, seconds)


# The address


def test_the_page_is_transparent(stream):
    stream.do("clock Alarm 4")
    stream.open()
    plate, *clear = (stream.picture().getpixel(point)[3] for point in ((60, 50), (600, 300), (400, 560)))
    assert plate > 230
    assert clear == [0, 0]


@pytest.mark.parametrize(
    ("query", "pools", "names", "captioned", "moments"),
    [
        ("show=pools", ["fear"], [], False, []),
        ("show=countdowns", [], ["Straße Café", "Alarm"], False, ["filled"]),
        ("show=captions", [], [], True, []),
        ("countdown=STRASSE+cafe%CC%81", [], ["Straße Café"], False, []),
        ("moments=off", ["fear"], ["Straße Café", "Alarm"], True, []),
        ("show=x&corner=x&scale=-1&theme=x&countdown=", ["fear"], ["Straße Café", "Alarm"], True, ["filled"]),
    ],
)
def test_the_address_picks_what_is_shown(stream, query, pools, names, captioned, moments):
    stream.open(query)
    stream.do("fear start 2", 'goal "Straße Café" d6', "clock Alarm 4", "tick Alarm 4")
    assert [stream.each(f"data-{what}") for what in ("pool", "name", "moment")] == [pools, names, moments]
    assert stream.caption.is_visible() == captioned
    assert stream.each("data-theme") + stream.each("data-corner") == ["obsidian", "top-left"]


def test_the_address_picks_a_corner_a_scale_and_a_theme_and_custom_css_wins(stream):
    stream.do("clock Alarm 4")
    widths, inks = [], set()
    for corner, scale, theme in zip(CORNERS, (1, 1, 1, 1.25), ("obsidian", "parchment", "neon", "neon"), strict=True):
        stream.open(f"corner={corner}&scale={scale}&theme={theme}")
        box = stream.plate("Alarm").bounding_box()
        assert f"{'top' if box['y'] < 300 else 'bottom'}-{'left' if box['x'] < 100 else 'right'}" == corner
        widths.append(box["width"])
        inks.add(stream.plate("Alarm").evaluate("plate => getComputedStyle(plate).color"))
    assert widths[-1] / widths[0] == pytest.approx(1.25, abs=0.01)
    assert len(inks) == 3
    stream.page.add_style_tag(content=":root { --ink: rgb(1, 2, 3) }")
    expect(stream.plate("Alarm")).to_have_css("color", "rgb(1, 2, 3)")
