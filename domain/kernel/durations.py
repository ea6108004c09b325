"""Lengths of real time, as people type and read them."""

import re
from math import ceil
from typing import Annotated

from msgspec import Meta

_UNITS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_NUMBER = r"[0-9]{1,7}(\.[0-9]{1,3})?"
_IN_UNITS = "".join(
    f"({_NUMBER}({unit}))?" for unit in ("d|days?", "h|hrs?|hours?", "m|mins?|minutes?", "s|secs?|seconds?")
)
_LENGTH = f"(?=[0-9])({_IN_UNITS}|[0-9]{{1,4}}(:[0-5][0-9]){{1,2}})"
_EXAMPLES = "a duration such as 90s, 10m, 1h30m, 1:30 or 1:00:00"

Duration = Annotated[str, Meta(pattern=f"^{_LENGTH}$", description=_EXAMPLES)]
SignedDuration = Annotated[
    str,
    Meta(pattern=f"^[+-]?{_LENGTH}$", description=f"{_EXAMPLES}, with - to take it away"),
]


def seconds_in(typed: str) -> int:
    """The whole seconds in a `SignedDuration`. `1:30` is minutes and seconds."""
    length = typed.lstrip("+-")
    if ":" in length:
        seconds = sum(int(part) * 60.0**place for place, part in enumerate(reversed(length.split(":"))))
    else:
        seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(r"([0-9.]+)([dhms])", length))
    return -round(seconds) if typed.startswith("-") else round(seconds)


def duration(seconds: float) -> str:
    """As a timer shows it: `1:30` or `1:00:00`. It is rounded up, so that `0:00` means that no time is left."""
    minutes, second = divmod(ceil(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
