"""What a scene says of each sequence, its playhead, and where those put it among its frames."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from ..world import GameObject

Mode = Literal["loop", "once", "ping_pong"]

SLACK = 1e-6  # of a frame: a time that is worked out from ticks may fall so far short


@dataclass(frozen=True)
class Sequence:
    """Plays on its parent."""

    SYSTEM: ClassVar[str] = "sequences"

    length: int
    rate: float
    mode: Mode
    cross_fade: float
    start: float  # in frames
    playing: bool
    material: str = ""  # that shows its pictures
    models: tuple[str, ...] = ()  # in place of pictures
    own_model: str = ""  # that the scene gave its parent

    @property
    def lap(self) -> int:
        """How many frames' time it takes to end, or to come round."""
        return max(2 * self.length - 2, 1) if self.mode == "ping_pong" else self.length

    @property
    def opening_model(self) -> str:
        """The one that it starts with."""
        return self.models[int(self.shown(self.start)) % self.length]

    def shown(self, passed: Any) -> Any:
        """Where it is after some frames' time, or an array of them.

        2.25 is a quarter of the way from frame 2 into frame 3, which in a loop may be frame 0.
        """
        whole = np.floor(passed + SLACK)
        late = passed - whole - (1 - self.cross_fade)
        share = np.clip(late / self.cross_fade, 0, 1) if self.cross_fade else 0.0
        last = self.length - 1
        if self.mode == "once":
            return np.minimum(whole + share, last)
        place = whole % self.lap + share
        return place if self.mode == "loop" else np.maximum(last - abs(place - last), 0)


@dataclass(frozen=True)
class Head:
    """One sequence's state."""

    seconds: float = 0.0  # that it had played, at its own rate
    tick: int = 0  # by then
    speed: float = 1.0  # 0 once it is stopped
    orders: int = 0  # how many times logic has stopped or rewound it as it played
    playing: bool = True  # as its scene had it, by which a reload knows of an edit


def part_of(thing: GameObject) -> Sequence:
    """What its scene says of a sequence."""
    assert isinstance(thing.part, Sequence)
    return thing.part
