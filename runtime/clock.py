"""Game time, which is whole ticks."""

import math
from dataclasses import dataclass, field

# Absorbs float error, so that 0.1 s at 60 Hz is 6 ticks, and neither 5 nor 7.
_SLACK = 1e-6
# A longer stall is dropped rather than made up for, or a slow machine would never draw again.
MAX_CATCH_UP = 0.25


@dataclass(slots=True)
class Clock:
    """The tick count, and the conversions between ticks and seconds."""

    rate: int = 60
    tick: int = 0
    remainder: float = 0.0
    # Of a game's world, whose clock stops for a pause: whether it stands in this tick, and how many
    # ticks it is behind the game's.
    _is_stopped: bool = field(default=False, init=False, repr=False, compare=False)
    _behind: int = field(default=0, init=False, repr=False, compare=False)

    def ticks(self, seconds: float) -> int:
        """How many ticks it takes for at least this long to pass."""
        return max(0, math.ceil(seconds * self.rate - _SLACK))

    def whole_ticks(self, seconds: float) -> int:
        """How many ticks fit in this much more time. What is left over counts next time."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"time can't advance by {seconds} seconds")
        exact = seconds * self.rate + self.remainder
        whole = math.floor(exact + _SLACK)
        self.remainder = exact - whole
        return whole
