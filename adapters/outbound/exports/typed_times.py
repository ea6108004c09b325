"""Times in and around a video, read as people give them."""

import contextlib
import re
from datetime import UTC, datetime
from fractions import Fraction

from doomclock.adapters.outbound.obs.recordings import file_name
from doomclock.domain.kernel.refusal import Refused

_OBS_NAME = re.compile(r"(\d{4}-\d\d-\d\d)[ _](\d\d)-(\d\d)-(\d\d)(?!\d)", re.ASCII)
_LOST_PLUS = re.compile(r"(?<=:\d\d) (?=\d\d:?\d\d$)|(?<=\.\d{3}) (?=\d\d:?\d\d$)")  # In a URL, + reads as a space.
_OFFSET = re.compile(r"([-+]?)(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7}(?:\.\d+)?)s?", re.ASCII)
_RATE = re.compile(r"\d{1,6}(\.\d{1,9}|/[1-9]\d{0,5})?", re.ASCII)
_TIMECODE = re.compile(r"([01]?\d|2[0-3]):([0-5]\d):([0-5]\d)(?::00)?", re.ASCII)
_LONGEST = 2_000


def instant(typed: str) -> datetime:
    """An ISO time, or the name or path that OBS gives a recording. With no zone, it is this computer's.

    A local time that came twice, as the clocks went back, is left with no zone, for the log to settle.
    """
    text = _LOST_PLUS.sub("+", typed.strip().strip("\"'"))
    if named := _OBS_NAME.search(file_name(text)):
        text = named.expand(r"\1T\2:\3:\4")
    try:
        at = datetime.fromisoformat(text if ":" in text else "")
        return at if len(readings(at)) > 1 else at.astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        example = "such as 2026-12-25T20:00:00Z, or 2026-12-25 20:00 in local time"
        raise Refused("bad_command", f"That takes a date and a time, {example}, not {typed[:60]!r}.") from None


def readings(at: datetime) -> list[datetime]:
    return sorted({at.replace(fold=fold).astimezone(UTC) for fold in (0, 1)})


def pause(typed: str) -> tuple[datetime, datetime]:
    """FROM/TO, of which either may be a path with slashes of its own."""
    for slash in re.finditer("/", typed[:_LONGEST]):
        with contextlib.suppress(Refused):
            return instant(typed[: slash.start()]), instant(typed[slash.end() :])
    example = "2026-12-25T21:00/2026-12-25T21:10"
    raise Refused("bad_command", f"A pause is two times and a slash, such as {example}, not {typed[:60]!r}.")


def offset(typed: str) -> float:
    if not (found := _OFFSET.fullmatch(typed.strip().replace("−", "-").replace(",", "."))):
        raise Refused("bad_command", f"An offset is seconds, such as 12.5 or -90, or m:ss, not {typed[:60]!r}.")
    sign, hours, minutes, seconds = found.groups("0")
    return (int(hours) * 3600 + int(minutes) * 60 + float(seconds)) * (-1 if sign == "-" else 1)


def timecode(typed: str) -> int:
    """A timeline's first timecode, in seconds."""
    if not (found := _TIMECODE.fullmatch(typed.strip())):
        raise Refused("bad_command", f"A timeline starts on a whole second, such as 01:00:00:00, not {typed[:60]!r}.")
    hours, minutes, seconds = map(int, found.groups())
    return hours * 3600 + minutes * 60 + seconds


def frame_rate(typed: str) -> float:
    text = typed.strip().replace(",", ".")
    if not (_RATE.fullmatch(text) and 1 <= (rate := float(Fraction(text))) <= 240):
        raise Refused("bad_command", f"A frame rate is from 1 to 240, such as 30 or 29.97, not {typed[:60]!r}.")
    ntsc = round(rate) * 1000 / 1001  # 29.97 and its kin are short for these.
    return ntsc if rate != round(rate) and abs(rate - ntsc) < 0.005 else rate
