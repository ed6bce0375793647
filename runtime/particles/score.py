"""When one particle graph emits. This is all of it that belongs to the game."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ..actor import NEVER


class Span(NamedTuple):
    """It emits in the ticks after `start`, up to and including `end`."""

    start: int
    end: int = NEVER


class Burst(NamedTuple):
    """Ordered in one tick, and emitted in the next."""

    tick: int
    emitter: str = ""  # empty means each
    size: int = 0  # 0 means the emitter's own `burst`


@dataclass(frozen=True)
class Score:
    """The orders that may still have particles in the air, oldest first."""

    spans: tuple[Span, ...] = ()
    bursts: tuple[Burst, ...] = ()

    def is_playing(self, tick: int) -> bool:
        """Whether it will emit in the next tick."""
        return bool(self.spans) and self.spans[-1].end > tick

    def started(self, tick: int) -> "Score":
        """From the beginning, also if it is playing."""
        return replace(self, spans=(*self.stopped(tick).spans, Span(tick)))

    def stopped(self, tick: int) -> "Score":
        """With nothing more to come from its rates."""
        spans = (Span(start, min(end, tick)) for start, end in self.spans if start < tick)
        return replace(self, spans=tuple(spans))

    def with_burst(self, burst: Burst) -> "Score":
        """With one more."""
        return replace(self, bursts=(*self.bursts, burst))

    def since(self, tick: int) -> "Score":
        """Less what has emitted nothing after a tick."""
        spans = tuple(each for each in self.spans if each.end > tick)
        return Score(spans, tuple(each for each in self.bursts if each.tick >= tick))

    @property
    def first(self) -> int:
        """The last tick before it emits anything."""
        return min((each[0] for each in (*self.spans[:1], *self.bursts[:1])), default=NEVER)

    @property
    def last(self) -> int:
        """The last tick in which it emits."""
        ends = *(each.end for each in self.spans[-1:]), *(e.tick + 1 for e in self.bursts[-1:])
        return max(ends, default=-NEVER)

    def span_at(self, tick: int) -> Span | None:
        """The last that began before a tick."""
        return next((each for each in reversed(self.spans) if each.start < tick), None)
