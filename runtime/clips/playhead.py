"""Where a clip has got to. It is a formula of the tick, so a clip that sleeps still plays."""

import math
from dataclasses import dataclass

from .curves import SLACK


@dataclass(frozen=True)
class Playhead:
    """A place is seconds from the clip's start. In a loop it goes on growing, lap after lap."""

    place: float = 0.0
    tick: int = 0  # at which it was there
    speed: float = 1.0
    start: float = 0.0  # that it was started with

    def at(self, tick: int, rate: int) -> float:
        """The place at a tick."""
        return self.place + (tick - self.tick) * self.speed / rate

    def tick_before(self, place: float, rate: int) -> float:
        """A tick that is no later than the one at which it reaches a place ahead of it."""
        return self.tick + (place - self.place) * rate / self.speed - 1e-3


def time_at(place: float, length: float, loops: bool) -> float:
    """The time in a clip of a place."""
    if loops and length:
        return max(place - math.floor((place + SLACK) / length) * length, 0.0)
    return min(max(place, 0.0), length)


def next_pass(time: float, place: float, way: int, lap: float) -> float:
    """The first place beyond another, going one way, at which a time comes. It may be infinite.

    `lap` is the length of a loop, or 0 for a clip that plays once.
    """
    if lap:
        return time + way * lap * (math.floor((way * (place - time) + SLACK) / lap) + 1)
    return time if way * (time - place) > SLACK else way * math.inf
