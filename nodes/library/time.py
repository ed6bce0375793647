"""Game time, waves and timers. They count whole ticks, so they can be saved and replayed."""

import math
from typing import Annotated, Literal, NamedTuple

from .. import Context, Range, Unit, node
from ..ports import Seconds


class CooldownState(NamedTuple):
    fired: bool
    ready: bool
    remaining: Seconds


class TimerState(NamedTuple):
    running: bool
    finished: Annotated[bool, "True for one step."]
    progress: Annotated[float, "From 0 to 1, where it stays."]


@node("time.now")
def now(context: Context) -> Seconds:
    """Seconds since the game began."""
    return context.time


@node("time.delta")
def delta(context: Context) -> Seconds:
    """Seconds in one tick. Multiply a speed by it to get a step."""
    return context.dt


@node("time.tick")
def tick(context: Context) -> int:
    """Ticks since the game began."""
    return context.tick


@node("time.oscillator")
def oscillator(
    context: Context,
    wave: Literal["sine", "triangle", "square", "sawtooth"] = "sine",
    frequency: Annotated[float, Range(0), Unit("Hz")] = 1.0,
    low: float = -1.0,
    high: float = 1.0,
    phase: Annotated[float, "A head start, in whole cycles."] = 0.0,
) -> float:
    """A wave between low and high. Each shape starts by rising through the middle."""
    cycle = (context.time * frequency + phase) % 1.0
    match wave:
        case "sine":
            height = 0.5 + 0.5 * math.sin(math.tau * cycle)
        case "triangle":
            height = 1 - abs((2 * cycle + 0.5) % 2 - 1)
        case "square":
            height = float(cycle < 0.5)
        case "sawtooth":
            height = (cycle + 0.5) % 1
    return low + (high - low) * height


@node("time.cooldown")
class Cooldown:
    """Lets a trigger through, and then no other until some time has passed."""

    ready_at: int = 0

    def __call__(
        self, context: Context, trigger: bool = False, seconds: Seconds = 1.0
    ) -> CooldownState:
        fired = trigger and context.tick >= self.ready_at
        if fired:
            self.ready_at = context.tick + context.ticks(seconds)
        left = max(self.ready_at - context.tick, 0)
        return CooldownState(fired, left == 0, left * context.dt)


@node("time.timer")
class Timer:
    """Runs for a time, from the start again whenever its trigger turns on."""

    started: int | None = None
    done: bool = False
    held: bool = False

    def __call__(
        self, context: Context, trigger: bool = True, seconds: Seconds = 1.0
    ) -> TimerState:
        if trigger and not self.held:
            self.started, self.done = context.tick, False
        self.held = trigger
        if self.started is None:
            return TimerState(False, False, float(self.done))
        gone, whole = context.tick - self.started, context.ticks(seconds)
        if gone < whole:
            return TimerState(True, False, gone / whole)
        self.started, self.done = None, True
        return TimerState(False, True, 1.0)


@node("time.every")
class Every:
    """True for one step each time that an interval has passed."""

    due: float | None = None  # in seconds, so that an interval between two ticks doesn't drift

    def __call__(self, context: Context, seconds: Seconds = 1.0) -> bool:
        if self.due is None:
            self.due = context.time + seconds
        if context.tick < context.ticks(self.due):
            return False
        self.due += seconds
        if context.ticks(self.due) <= context.tick:  # what it missed while unread is dropped
            self.due = context.time + max(seconds, context.dt)
        return True


@node("time.held")
class Held:
    """True once a condition has been read as true on every tick for a time."""

    since: int | None = None
    tick: int = 0

    def __call__(self, context: Context, condition: bool = False, seconds: Seconds = 1.0) -> bool:
        was_unread, self.tick = context.tick > self.tick + 1, context.tick
        if not condition:
            self.since = None
            return False
        if self.since is None or was_unread:
            self.since = context.tick
        return context.tick - self.since >= context.ticks(seconds)


@node("time.stopwatch")
class Stopwatch:
    """Counts the seconds for which it has been running."""

    counted: int = 0
    since: int | None = None

    def __call__(self, context: Context, running: bool = True, reset: bool = False) -> Seconds:
        if self.since is not None:
            self.counted += context.tick - self.since
        if reset:
            self.counted = 0
        self.since = context.tick if running else None
        return self.counted * context.dt
