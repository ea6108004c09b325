"""Users' text, times and dates as the exported files write them."""

import re
from datetime import datetime

from doomclock.domain.kernel.values import CONTROLS

# Commands cannot carry these, but a log from elsewhere might.
_CONTROLS = re.compile(f"[{CONTROLS}\ufffe\uffff]")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def elapsed(seconds: float) -> str:
    """`m:ss`, or `h:mm:ss`."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def day(at: datetime) -> str:
    """The date in this computer's time zone, which is likeliest to be where the game was played."""
    local = at.astimezone()
    return f"{local:%A} {local.day} {local:%B %Y}"
