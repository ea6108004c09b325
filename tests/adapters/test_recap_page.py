"""The HTML recap, in Chromium, with no network."""

import pytest
from playwright.sync_api import expect

from tests.support.logs import played
from tests.support.stories import recap

NIGHT = [
    *("session start Tarn", "cohort Ash Brin", "scenario start", "event start", "scene Bridge d4"),
    *("clock Ambush 6 hidden", "fudge Dying 4 veiled", "gain doom 4", "test Bridge success", "hand of doom"),
    *("tick Bridge 2 hope", "clear Bridge", "pool Fuse 30", "countdown Siege 5", "fear start 2", "sequence Ward"),
]


@pytest.fixture
def show(browser, tmp_path):
    context = browser.new_context(offline=True)
    page, trouble, path = context.new_page(), [], tmp_path / "recap.html"
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))

    def show(commands, **order):
        path.write_text(recap(played(commands), "html", **order), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    context.close()
    assert trouble == []


def test_the_scrubber_moves_the_board_through_the_night(show):
    page = show(NIGHT, night=1)
    expect(page.locator("h1")).to_have_text("Tarn")
    expect(page.locator(".card bdi")).to_have_text(["Dying", "Fuse", "Siege", "Ward"])
    page.get_by_role("slider").fill("6")
    expect(page.locator("#caption")).to_have_text("Doom rises to 6.")
    expect(page.locator("#board .meter")).to_have_text(["Destiny2 / 6", "Doom6", "Hope4 / 4", "Dread4 / 4"])
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator("#board [data-meter=Hope] b")).to_have_text("3 / 4")
    page.get_by_role("link", name="Bridge: victory").click()
    expect(page.locator(".card", has_text="Bridge")).to_contain_text("victory")
    expect(page.locator("[aria-current]")).to_contain_text("Victory!")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".card", has_text="Bridge")).to_have_count(0)


def test_there_is_a_chart_of_the_pools_and_of_each_countdown_with_numbers(show):
    page = show(NIGHT)
    expect(page.locator("figcaption bdi")).to_have_text(["Destiny, Doom and Fear", "Bridge", "Fuse", "Siege", "Ward"])
    # On a scale of 12, Doom is 2 from the third moment, 6 from the seventh and 1 from the ninth.
    assert page.locator("g[data-meter=Doom] .trace").get_attribute("d") == "M2 10H6V6H8V11H12V11H14"
    page.locator(".wide svg").click(position={"x": 1, "y": 20})
    expect(page.locator("#caption")).to_contain_text("Game night 1 begins")


def test_the_gms_copy_says_so_and_marks_its_secrets(show):
    page = show(NIGHT, public=False)
    expect(page.locator(".warning")).to_be_visible()
    expect(page.locator(".moment.secret")).to_contain_text(["Ambush", "Dying"])
    expect(page.locator("figure", has_text="Ambush")).to_have_count(1)


def test_any_name_stays_text_and_fits_a_phone(show):
    names = ["</script><img src=x onerror=alert(1)><!--", "__proto__", "W" * 120, "龍" * 120, "{{ 7*7 }} 🐉"]
    starts = [{"do": "clock", "name": name, "segments": 1000} for name in names]
    page = show([{"do": "session_start", "title": names[0]}, *starts, f"halt {names[2]}"], night=1)
    page.set_viewport_size({"width": 340, "height": 700})
    assert sorted(page.locator(".card bdi").all_text_contents()) == sorted(names)
    assert page.locator("h1").text_content() == names[0]
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_night_opens_on_its_outcomes(show):
    endings = ["clock Alarm 1", "tick Alarm", "clock Door 1", "tick Door", "clear Door", "clock Oops 2", "clear Oops"]
    secret = ["clock Ambush 1 hidden", "tick Ambush", "clock Late 1", "tick Late", "hide Late"]
    last_week = ["session start", "clock Old 1", "tick Old", "session start"]
    page = show([*last_week, "clock Siege 4", *endings, *secret, "session end"], night="last")
    expect(page.locator(".card bdi")).to_have_text(["Alarm", "Door", "Siege"])
    expect(page.locator(".card .badge")).to_have_count(2)
    expect(page.locator("#caption")).to_contain_text("Game night 2 ends.")


@pytest.mark.parametrize("size", [(360, 700), (667, 331), (1280, 800)])
def test_a_chosen_line_shows_its_whole_caption_and_its_countdown(show, size):
    name = "The long and very winding retreat across the frozen marsh before the dawn comes up"
    page = show([*NIGHT, *['note "hm" public'] * 20, f'clock "{name}" 1', f'tick "{name}"', *['note "hm" public'] * 20])
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    line = page.locator(".moment", has_text="comes to pass")
    line.evaluate("line => line.scrollIntoView()")
    was = line.bounding_box()["y"]
    line.dispatch_event("click")
    assert line.bounding_box()["y"] == pytest.approx(was, abs=1)
    assert page.locator("#caption").evaluate("caption => caption.scrollHeight <= caption.clientHeight")
    expect(page.locator(".card.moved .meter")).to_be_in_viewport(ratio=0.9)
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(".docked")).to_have_count(0)


def test_a_night_with_nothing_public_is_still_a_page(show):
    expect(show(["note hush"]).locator("#story")).to_contain_text("Nothing has happened yet.")


def test_a_season_shows_each_clocks_course_and_its_reasons_on_a_phone(show):
    page = show(
        [
            *("session start Docks", "clock Crows 6 group=Factions colour=red", "clock Heat 4 colour=#000000"),
            *('tick Crows 2 "They bribe the watch"', "clock Alarm 1", "tick Alarm", "session start Smoke"),
            *("rename Crows Ravens", 'tick Ravens 1 "A <b>fire</b>"', "session end", "edit Heat group=Crew"),
        ]
    )
    page.set_viewport_size({"width": 340, "height": 700})
    expect(page.locator("#season .group")).to_have_text(["Factions", "Crew"])
    expect(page.locator(".course summary bdi")).to_have_text(["Ravens", "Heat"])
    ravens, heat = page.locator(".course").all()
    expect(ravens).to_have_css("border-left-color", "rgb(245, 82, 79)")
    expect(heat).not_to_have_css("border-left-color", "rgb(0, 0, 0)")
    ravens.locator("summary").click()
    expect(ravens.locator("li span, li b, li a")).to_have_text(
        ["Night 1: Docks", "0 → 2 of 6", "They bribe the watch", "Night 2: Smoke", "2 → 3 of 6", "A <b>fire</b>"]
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    ravens.get_by_role("link", name="They bribe the watch").click()
    expect(page.locator(".moment[aria-current]")).to_be_in_viewport()
    expect(page.locator(".docked .card.moved")).to_contain_text("2 / 6")
    expect(page.locator("#cards .group")).to_have_text(["Factions"])


def test_a_usage_die_is_charted_in_its_own_words_and_a_timer_stands_as_it_stood(show):
    page = show(['track Torch "Usage die" d8', "timer Fuse 10m", "roll Torch 1", "roll Torch 1"])
    torch = page.locator("figure", has_text="Torch")
    expect(torch.locator(".scale span")).to_have_text(["d8", "d4"])
    expect(page.locator(".card", has_text="Fuse")).to_contain_text("9:20")
    page.get_by_role("slider").fill("2")
    expect(torch.locator("figcaption span")).to_have_text("Supply d6")
    expect(page.locator(".card", has_text="Fuse")).to_contain_text("9:40")
