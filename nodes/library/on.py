"""Triggers: actions that start with their graph, and fire whenever their moment comes."""

from typing import Annotated, Generic, Literal, TypeVar

from ...runtime.maths import copied
from .. import Context, Range, Refers, Unit, action
from ..ports import Seconds

T = TypeVar("T")
Interval = Annotated[float, Range(0), Unit("s"), "Between tests. The longer interval counts."]
Frames = Annotated[int, Range(1), "Ticks between tests. The longer interval counts."]
Fired = Literal["then"] | None


def rest(context: Context, seconds: float, frames: int) -> None:
    """Sleeps for the interval between two tests of a polled trigger."""
    context.sleep(until=context.tick + max(frames, context.ticks(seconds)))


def _alarm(context: Context, tick: int) -> Fired:
    """Fires if a tick is now, and sleeps until it if it is still to come."""
    context.sleep(until=tick if tick > context.tick else None)
    return "then" if tick == context.tick else None


@action("on.start", trigger=True)
def on_start() -> None:
    """Fires once, as the graph starts."""


@action("on.event", trigger=True)
class OnEvent:
    """Fires on each event for which the condition holds."""

    def start(self, context: Context, event: Annotated[str, Refers("event")]) -> None:
        context.sleep(event=event)

    def tick(
        self, context: Context, event: Annotated[str, Refers("event")], condition: bool = True
    ) -> Fired:
        context.sleep(event=event)
        return "then" if condition else None


@action("on.at", trigger=True)
class OnAt:
    """Fires once, at a time since the game began, unless that had passed when the graph started."""

    def start(self, context: Context, time: Seconds = 1.0) -> Fired:
        return _alarm(context, context.ticks(time))

    def tick(self, context: Context) -> Fired:
        return _alarm(context, context.tick)


@action("on.frame", trigger=True)
class OnFrame:
    """Fires at a tick of the game, by its number, and then after each `every` ticks, if not 0."""

    def start(
        self,
        context: Context,
        frame: Annotated[int, Range(0)] = 1,
        every: Annotated[int, Range(0)] = 0,
    ) -> Fired:
        if every > 0 and frame < context.tick:
            frame = context.tick + (frame - context.tick) % every
        return self.tick(context, every) if frame == context.tick else _alarm(context, frame)

    def tick(self, context: Context, every: Annotated[int, Range(0)] = 0) -> Fired:
        context.sleep(until=context.tick + every if every > 0 else None)
        return "then"


@action("on.after", trigger=True)
class OnAfter:
    """Fires once, some time after the graph started."""

    def start(self, context: Context, seconds: Seconds = 1.0) -> Fired:
        return _alarm(context, context.tick + context.ticks(seconds))

    def tick(self, context: Context) -> Fired:
        return _alarm(context, context.tick)


@action("on.every", trigger=True)
class OnEvery:
    """Fires after each interval, at most once a tick. Rounding to ticks doesn't add up."""

    due: float = 0.0

    def start(self, context: Context, seconds: Seconds = 1.0) -> None:
        self.due = context.time
        self.tick(context, seconds)

    def tick(self, context: Context, seconds: Seconds = 1.0) -> Fired:
        self.due = max(self.due + seconds, context.time)
        context.sleep(until=context.ticks(self.due))
        return "then"


@action("on.condition", trigger=True)
class OnCondition:
    """Fires each time that a condition comes true, and at the start if it is true then."""

    held: bool = False

    def start(
        self, context: Context, condition: bool, seconds: Interval = 0.0, frames: Frames = 1
    ) -> Fired:
        self.held = False
        return self.tick(context, condition, seconds, frames)

    def tick(
        self, context: Context, condition: bool, seconds: Interval = 0.0, frames: Frames = 1
    ) -> Fired:
        rest(context, seconds, frames)
        held, self.held = self.held, condition
        return "then" if condition and not held else None


@action("on.change", trigger=True, outputs=["before", "now"])
class OnChange(Generic[T]):
    """Fires when a value has changed, such as a variable or an object's position."""

    seen: list[T] = []  # noqa: RUF012

    @property
    def before(self) -> T:
        return self.seen[0]

    @property
    def now(self) -> T:
        return self.seen[-1]

    def start(
        self, context: Context, value: T, seconds: Interval = 0.0, frames: Frames = 1
    ) -> None:
        self.seen = [copied(value)]
        rest(context, seconds, frames)

    def tick(
        self, context: Context, value: T, seconds: Interval = 0.0, frames: Frames = 1
    ) -> Fired:
        rest(context, seconds, frames)
        if value == self.now or repr(value) == repr(self.now):  # NaN equals nothing
            return None
        self.seen = [self.now, copied(value)]
        return "then"
