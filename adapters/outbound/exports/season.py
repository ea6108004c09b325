"""The countdowns' courses, laid out for a recap of several nights."""

from typing import Any

from doomclock.adapters.outbound.exports.text import day
from doomclock.projections.presentation.elements import Meter
from doomclock.projections.recap.cards import grouped, reading
from doomclock.projections.recap.courses import Course, Courses, Leg, Period


def season(courses: Courses) -> dict[str | None, list[dict[str, Any]]]:
    """By group. Each has a row for each period in which it moved, and the bars of a small chart."""
    shown = (
        {
            "card": course.card,
            "reason": course.reason,
            "legs": [_leg(leg, courses.periods) for leg in course.legs],
            "bars": _bars(course),
        }
        for course in courses.all()
    )
    return grouped(shown, lambda each: each["card"]["group"])


def _leg(leg: Leg, periods: list[Period]) -> dict[str, Any]:
    before = {meter.label: meter for meter in leg.before}
    changes = (_change(before.get(meter.label, meter), meter, len(leg.after) > 1) for meter in leg.after)
    return {"when": _name(periods[leg.period]), "change": ", ".join(changes), "notes": leg.notes}


def _change(before: Meter, after: Meter, labelled: bool) -> str:
    was = "" if before.value == after.value else f"{before.text or f'{before.value:,}'} → "
    return f"{after.label + ' ' if labelled else ''}{was}{reading(after)}"


def _name(period: Period) -> str:
    night = period.night
    if night.phase == "open":
        return f"Night {night.number}" + (f": {night.title}" if night.title else "")
    return f"After night {night.number}" if night.number else day(period.began)


def _bars(course: Course) -> list[dict[str, float]]:
    """One for each leg, as wide as the periods until the next, and as high as its first meter's share of the whole."""
    meters = [leg.after[0] if leg.after else None for leg in course.legs]
    least = min((min(meter.least, meter.value, 0) for meter in meters if meter), default=0)
    highest = max((meter.value for meter in meters if meter), default=0)
    ends = [*(leg.period for leg in course.legs[1:]), course.until + 1]
    return [
        {"x": leg.period, "width": end - leg.period, "share": _share(meter, least, meter.most or highest)}
        for leg, meter, end in zip(course.legs, meters, ends, strict=True)
        if meter
    ]


def _share(meter: Meter, least: int, most: int) -> float:
    return round(min((meter.value - least) / max(most - least, 1), 1), 3)
