"""The overlay of a long campaign: colours, groups, the slim layout, and countdowns that come and go."""

import math

import pytest

from doomclock.domain.kernel.details import COLOURS

pytestmark = pytest.mark.slow
pytest_plugins = ["tests.support.overlay"]

FROM_THE_TOP = """all => all
  .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
  .map(plate => plate.dataset.name ?? `# ${plate.dataset.group}`)"""
COVERED = """all => all
  .map(plate => plate.getBoundingClientRect())
  .reduce((sum, { width, height }) => sum + width * height, 0) / (innerWidth * innerHeight)"""
# The height in pixels of each text that is drawn, after any scaling of the board.
TYPE_SIZES = """all => all.filter(each => each.offsetWidth && each.textContent).map(each =>
  parseFloat(getComputedStyle(each).fontSize) * new DOMMatrix(getComputedStyle(board).transform).a)"""
FILLS = "all => all.map(each => getComputedStyle(each).fill)"


def from_the_top(stream):
    assert stream.spills() == []
    return stream.page.locator(".plate").evaluate_all(FROM_THE_TOP)


def test_each_colour_is_its_own_in_every_theme_and_a_dark_one_still_shows(stream):
    stream.do(*(f"clock {colour} 4 colour={colour}" for colour in COLOURS))
    stream.do("clock Brand 4 colour=#3a7bd5", "clock Night 4 colour=#000000", "clock Plain 4")
    for theme in ("parchment", "obsidian"):
        stream.open(f"theme={theme}")
        *named, brand, night, plain = stream.page.locator(".dial .filled").evaluate_all(FILLS)
        assert len({*named, plain} - {"rgb(0, 0, 0)"}) == len(COLOURS) + 1
        assert brand == "rgb(58, 123, 213)"
    assert night == "rgb(115, 115, 115)"
    stream.do('edit Brand colour=""')
    assert stream.plate("Brand").locator(".filled").evaluate_all(FILLS) == [plain]


def test_groups_stand_under_their_headings_and_a_link_can_pick_one(stream):
    stream.do("clock Crows 4 group=Factions", "clock Alarm 4", "clock Oil 4 group=Gear", "clock Hive 4 group=factions")
    stream.do("clock Plot 4 hidden group=Treason")
    stream.open()
    assert from_the_top(stream) == ["Alarm", "# Factions", "Crows", "Hive", "# Gear", "Oil"]
    stream.open("corner=bottom-right")
    assert from_the_top(stream) == ["# Gear", "Oil", "# Factions", "Hive", "Crows", "Alarm"]
    stream.open("group=FACTIONS")
    stream.do("edit Hive before=Crows", "fear start 2", "tick Alarm 4")
    assert (from_the_top(stream), stream.each("data-moment")) == (["# Factions", "Hive", "Crows"], [])


def test_ten_slim_lines_cover_under_a_tenth_of_the_frame_and_read_at_480p(stream):
    names = ("Red Sashes", "The Lampblacks", "The Hive", "Spirit Wardens", "Bluecoats close in")
    stream.do(*(f'clock "{name}" 8 filled=3 group=Factions' for name in names))
    stream.do("scene Bridge d6", "timer Torch 1h", "pool Fuse 12", "fudge Venom Fair", "goal Plot d8 veiled")
    stream.page.set_viewport_size({"width": 1920, "height": 1080})
    stream.open("layout=slim")
    assert (len(stream.each("data-name")), stream.spills()) == (10, [])
    assert stream.page.locator(".plate").evaluate_all(COVERED) < 0.1
    assert stream.numerals("Bridge") == {"hope": 6, "dread": 6}
    stream.page.set_viewport_size({"width": 854, "height": 480})
    assert stream.spills() == []
    assert min(stream.page.locator(".plate :is(h2, b)").evaluate_all(TYPE_SIZES)) >= 12
    assert min(stream.page.locator(".plate :is(small, span)").evaluate_all(TYPE_SIZES)) >= 11
    stream.do(f"clock {'W' * 120} 1000 group={'G' * 40}", "halt Torch", "cohort Ash", "scenario start", "event start")
    assert stream.spills() == []


def test_an_unpinned_countdown_comes_when_it_moves_and_then_leaves(stream):
    stream.stop_the_clock()
    stream.do("clock Alarm 4", "clock Crows 6 pinned=no group=Factions")
    stream.open()
    stream.do("edit Crows colour=red")
    assert from_the_top(stream) == ["Alarm"]
    stream.do("tick Crows")
    stream.page.clock.run_for(7000)
    stream.do("rename Crows Rooks")
    stream.page.clock.run_for(7000)
    assert (from_the_top(stream), stream.numerals("Rooks")) == (["Alarm", "# Factions", "Rooks"], {"ticks": 1})
    stream.page.clock.run_for(1200)
    assert stream.page.locator(".leaving").count() == 2
    stream.page.clock.run_for(400)
    assert from_the_top(stream) == ["Alarm"]
    stream.do("tick Rooks", "hide Rooks")
    assert from_the_top(stream) == ["Alarm"]
    stream.do("reveal Rooks")
    for query in ("unpinned=always", "countdown=Rooks"):
        stream.open(query)
        assert "Rooks" in stream.each("data-name")


def test_a_link_follows_its_countdown_through_a_renaming(stream):
    stream.do("clock Alarm 4", "clock Other 4")
    stream.open("countdown=alarm")
    for line, name in [("rename Alarm Sirens", "Sirens"), ("rename Sirens Bells", "Bells"), ("undo", "Sirens")]:
        stream.do(line)
        assert stream.each("data-name") == [name]
    stream.open("countdown=alarm")
    assert stream.each("data-name") == ["Sirens"]


def test_a_clock_is_filled_exactly_as_far_as_it_has_ticked(stream):
    stream.do("clock Alarm 4 filled=3 colour=#00ff00")
    stream.page.set_viewport_size({"width": 1920, "height": 1080})
    stream.open()
    box, picture = stream.page.locator(".dial .well").bounding_box(), stream.picture()

    def filled(degrees, reach):
        radius, angle = box["width"] / 2, math.radians(degrees)
        x, y = box["x"] + radius * (1 + reach * math.sin(angle)), box["y"] + radius * (1 - reach * math.cos(angle))
        red, green, *_ = picture.getpixel((round(x), round(y)))
        return green - red > 120

    for reach in (0.4, 0.9):
        assert [filled(degrees, reach) for degrees in (12, 135, 258, 282, 348)] == [True, True, True, False, False]
