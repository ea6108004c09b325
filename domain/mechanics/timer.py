"""A timer: a countdown in real time.

- Time is an input. Each decision reads `context.now`, and each event states when the timer will run out, or how much
  is left while it stands still. Nothing is recorded as the seconds pass.
- A stage, a lap and the ending are recorded by `Elapse`, which the service sends when the timer is `due`.
- A loop fires at zero and runs again. Ruling: its laps stay on schedule, and missed laps fire only once.
- Ruling: `extend` changes only the lap that a loop is on.
"""

from datetime import datetime, timedelta
from typing import ClassVar

from msgspec.structs import replace

from doomclock.domain.kernel.context import Context, timestamp
from doomclock.domain.kernel.countdown import (
    ENDS,
    CountdownEvent,
    Elapse,
    Ended,
    Halt,
    Move,
    Pause,
    Resume,
    Start,
    Started,
)
from doomclock.domain.kernel.durations import Duration, SignedDuration, duration, seconds_in
from doomclock.domain.kernel.fields import Public
from doomclock.domain.kernel.lifecycle import Attempt, Lifecycle, Step
from doomclock.domain.kernel.mechanic import CountdownMechanic
from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.principal import Role
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.stages import SetStage, Stage, Staged
from doomclock.domain.kernel.state import PAUSED, RUNNING, TableState

LONGEST = 7 * 24 * 3600
SHORTEST_LOOP = 5

# Commands


class StartTimer(Start, frozen=True, tag="timer"):
    """Start a timer that runs in real time, for a duration such as `90s`, `10m`, `1h30m` or `1:30`.

    A `loop` fires each time that it runs out, and starts again.

    Example: timer Torch 1h
    """

    duration: Duration
    loop: bool = False

    def __post_init__(self) -> None:
        shortest = SHORTEST_LOOP if self.loop else 1
        if not shortest <= seconds_in(self.duration) <= LONGEST:
            sort = "A loop" if self.loop else "A timer"
            raise Refused("bad_command", f"{sort} runs for {shortest}s to a week, such as 90s, 10m or 1h30m.")


class Extend(Move, frozen=True, tag="extend"):
    """Add time to a timer, or take some away with `-`.

    Example: extend Torch 10m
    """

    least_role: ClassVar[Role] = "player"
    duration: SignedDuration

    def __post_init__(self) -> None:
        if not seconds_in(self.duration):
            raise Refused("bad_command", "That changes nothing: give at least a second, such as 30s or -1m.")


TimerMove = Elapse | Extend | SetStage | Pause | Resume | Halt

# Events


class TimerStarted(Started, frozen=True, tag="timer_started"):
    seconds: Public[int]
    until: Public[str]
    loop: Public[bool]


class TimerMoved(CountdownEvent, frozen=True):
    """`seconds` is its whole length, and `left` what remains at this record. `until` is null unless it runs."""

    seconds: Public[int]
    left: Public[float]
    until: Public[str | None]


class TimerSet(TimerMoved, frozen=True, tag="timer_set"):
    """The time left, recorded on a pause, a resume, a halt or the ending, and when time reaches a stage."""


class TimerExtended(TimerMoved, frozen=True, tag="timer_extended"):
    added: Public[int]


class TimerLooped(TimerMoved, frozen=True, tag="timer_looped"):
    def milestones(self) -> tuple[str, ...]:
        return (ENDS,)


class TimerExpired(Ended, frozen=True, tag="timer_expired"):
    status: str = "expired"


TimerEvent = TimerStarted | TimerSet | TimerExtended | TimerLooped | TimerExpired

# State


class Timer(Staged, frozen=True, tag="timer"):
    """`left` is as of its latest event. A stage's `ticks` are the seconds that are left when it is reached."""

    real_time: ClassVar[bool] = True
    seconds: Public[int]
    left: Public[float]
    until: Public[str | None]
    loop: Public[bool]
    lap: Public[int]  # The length that it was started with, to which a loop returns.
    full: Public[int]  # The longest that it has been on this lap, so that time taken off leaves it emptier.

    def left_at(self, now: datetime) -> float:
        """Never more than at its latest event, so a clock that is set back gives no time back."""
        if not self.until:
            return self.left
        return max(0.0, min(round((datetime.fromisoformat(self.until) - now).total_seconds(), 3), self.left))

    def due(self, after: datetime) -> datetime | None:
        if not self.until:
            return None
        marks = (0, *(stage.ticks for stage in self.stages if stage.ticks < self.left))
        times = (datetime.fromisoformat(self.until) - timedelta(seconds=mark) for mark in marks)
        return min((time for time in times if time > after), default=None)

    def passed(self) -> list[Stage]:
        return [stage for stage in reversed(self.stages) if stage.ticks >= self.left]

    def position(self, ticks: int) -> str:
        return f"with {duration(ticks)} left"


# Transitions


def no_time_is_left(attempt: Attempt[Timer]) -> bool:
    return attempt.after.left == 0


LIFECYCLE = Lifecycle.of_countdown(
    Step((Elapse,), RUNNING, "expired", when=no_time_is_left),
    Step((Elapse,), RUNNING),
    Step((Extend, SetStage), RUNNING + PAUSED),
    Step((Resume,), PAUSED, "expired", when=no_time_is_left),
)

# Decide


def start(_: TableState, command: StartTimer, context: Context) -> TimerStarted:
    seconds = seconds_in(command.duration)
    return TimerStarted(command.name, seconds, _after(context.now, seconds), command.loop)


def decide(timer: Timer, command: TimerMove, context: Context) -> Events:
    now, left = context.now, timer.left_at(context.now)
    match command:
        case Elapse() | Resume() if left == 0 and timer.loop:
            return (_next_lap(timer, now),)
        case Elapse() | Resume() if left == 0:
            return (TimerSet(timer.name, timer.seconds, left, until=None),)
        case Elapse() if any(left <= stage.ticks < timer.left for stage in timer.stages):
            return (TimerSet(timer.name, timer.seconds, left, timer.until),)
        case Elapse():
            raise Refused("wrong_state", f'Nothing is due for "{timer.name}", which has {duration(left)} left.')
        case Pause() | Halt():
            return (TimerSet(timer.name, timer.seconds, left, until=None),)
        case Resume():
            return (TimerSet(timer.name, timer.seconds, left, _after(now, left)),)
        case Extend():
            return (_extended(timer, seconds_in(command.duration), now),)
        case SetStage():
            return _stage(timer, command, left)


def _next_lap(timer: Timer, now: datetime) -> TimerLooped:
    late = (now - datetime.fromisoformat(timer.until)).total_seconds() if timer.until else 0.0
    left = round(timer.lap - max(late, 0.0) % timer.lap, 3)
    return TimerLooped(timer.name, timer.lap, left, _after(now, left))


def _extended(timer: Timer, added: int, now: datetime) -> TimerExtended:
    had = timer.left_at(now)
    left = round(had + added, 3)
    if left <= 0:
        cause = f'"{timer.name}" has only {duration(had)} left, so that would leave it none.'
        raise Refused("wrong_state", f"{cause} Take less, or `halt` it.", plainly=cause)
    if timer.seconds + added > LONGEST:
        raise Refused("too_large", f'A timer runs for at most a week, and "{timer.name}" would be longer.')
    return TimerExtended(timer.name, timer.seconds + added, left, _after(now, left) if timer.until else None, added)


def _stage(timer: Timer, command: SetStage, left: float) -> Events:
    least = 1 if timer.loop else 0  # A loop never rests at zero.
    if isinstance(command.ticks, int) or not least <= seconds_in(command.ticks) <= timer.seconds:
        way = f"give the time left, from {least}s to {duration(timer.seconds)}, such as 30s or 1:30"
        raise Refused("bad_command", f'"{timer.name}" cannot have a stage at {command.ticks}: {way}.')
    staged = timer.stage_set(seconds_in(command.ticks), command.label)
    # Setting a stage is secret, so the time is stated only if that stage is the one that the timer is at already.
    current = min(
        (ticks for ticks in (staged.ticks, *(each.ticks for each in timer.stages)) if ticks >= left), default=None
    )
    if current == staged.ticks < timer.left:
        return staged, TimerSet(timer.name, timer.seconds, left, timer.until)
    return (staged,)


def _after(now: datetime, seconds: float) -> str:
    return timestamp(now + timedelta(seconds=seconds))


# Evolve


def initial_state(event: TimerStarted) -> Timer:
    seconds = event.seconds
    return Timer(seconds, float(seconds), event.until, event.loop, lap=seconds, full=seconds, name=event.name)


def evolve(timer: Timer, event: TimerMoved) -> Timer:
    full = event.seconds if isinstance(event, TimerLooped) else max(timer.full, event.seconds)
    return replace(timer, seconds=event.seconds, left=event.left, until=event.until, full=full)


TIMER = CountdownMechanic(
    rank=65,
    state=Timer,
    start_command=StartTimer,
    moves=TimerMove,
    events=TimerEvent,
    lifecycle=LIFECYCLE,
    start=start,
    decide=decide,
    initial_state=initial_state,
    evolve=evolve,
    examples=(
        """
        timer Torch 6h          -> running
        stage Torch 10m Guttering -> running
        extend Torch 30m        -> running
        """,
        """
        timer Bomb 90s          -> running
        stage Bomb 10s Beeping  -> running
        wait 80s
        elapse Bomb             -> running
        wait 10s
        elapse Bomb             -> expired
        """,
        """
        timer Patrol 10m loop   -> running
        wait 10m
        elapse Patrol           -> running
        """,
        """
        timer Egg 3m            -> running
        wait 3m
        pause Egg               -> paused
        resume Egg              -> expired
        """,
    ),
)
