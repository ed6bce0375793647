"""What a scene says of each sequence, and where that puts it among its frames."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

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
