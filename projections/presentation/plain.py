"""What a mechanic gets with no view of its own: sentences, meters and marks made from its public fields."""

from collections.abc import Callable, Iterator

from msgspec import UNSET, Struct

from doomclock.domain.kernel.countdown import CountdownEvent, Ended, Started, StatusChanged
from doomclock.domain.kernel.fields import marked
from doomclock.domain.kernel.messages import Event
from doomclock.domain.kernel.state import Countdown
from doomclock.projections.presentation.elements import Mark, Meter
from doomclock.projections.presentation.phrases import stop

# Only these statuses are good or bad news whatever the countdown stands for.
TONES = {"victory": "good", "stabilised": "good", "catastrophe": "bad"}


def tell(event: Event, _: str | None) -> str:
    if isinstance(event, StatusChanged):
        return stop(f"{event.name} is {words(event.status)}")
    values = ", ".join(
        f"{words(name)} {_value(value)}" for name, value in _own_fields(event) if value not in (None, UNSET)
    )
    what = words(event.tag()) + (f" ({values})" if values else "")
    return f"{event.name}: {what}." if isinstance(event, CountdownEvent) else f"{what[0].upper()}{what[1:]}."


def meters(state: Struct) -> tuple[Meter, ...]:
    return tuple(Meter(words(name).capitalize(), value) for name, value in _own_fields(state) if type(value) is int)


def describe(countdown: Countdown) -> str:
    return words(countdown.kind())


def mark(event: Event) -> Mark | None:
    if isinstance(event, StatusChanged):
        return ending(event.name, event.status)
    return Mark("start", event.name) if isinstance(event, Started) else None


def marks_ending_as(tone: str) -> Callable[[Event], Mark | None]:
    """The plain marks, for a kind whose rules say that its ending is `good` or `bad` for the party."""

    def marks(event: Event) -> Mark | None:
        return Mark("turn", f"{event.name}: {event.status}", tone) if isinstance(event, Ended) else mark(event)

    return marks


def ending(name: str, status: str) -> Mark:
    passing = status in ("paused", "running")
    return Mark("minor" if passing else "turn", f"{name}: {status}", TONES.get(status, "plain"))


def words(name: str) -> str:
    return name.replace("_", " ")


def _own_fields(struct: Struct) -> Iterator[tuple[str, object]]:
    own = (name for name in marked(type(struct), "public") if name not in ("name", "phase"))
    return ((name, getattr(struct, name)) for name in own)


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(map(_value, value)) if isinstance(value, tuple) else str(value)
