"""What a voice asks of whatever it plays."""

from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ...errors import WireworkError

Samples = NDArray[np.float32]  # (frames, channels), with full scale at 1


class SoundError(WireworkError):
    """A sound can't be played. The message says why, and whoever reports it names the sound."""


class Source(Protocol):
    """Samples from any position, at a rate of the source's own.

    One voice has it, and uses it from one thread at a time, which is never the device's. So
    opening and reading may take their time. Reads mostly go on from where the last one ended.
    Looping, pitch and fades are the voice's business.
    """

    @property
    def rate(self) -> int:
        """Frames a second."""
        ...

    @property
    def channels(self) -> int:
        """1 or 2."""
        ...

    def read(self, start: int, count: int) -> Samples:
        """So many frames, or fewer if it ends sooner. The result is never written to."""
        ...

    def close(self) -> None:
        """Lets go of any file."""


@runtime_checkable
class Looping(Protocol):
    """A source that goes round by itself, so that the end of one lap rings on into the next."""

    def loop(self, again: int, end: int) -> None:
        """From now on it has no end, and goes back from one frame to an earlier one."""


class Clip:
    """A source that is all in memory."""

    def __init__(self, samples: Samples, rate: int) -> None:
        self.samples, self.rate, self.channels = samples, rate, samples.shape[1]

    def read(self, start: int, count: int) -> Samples:
        """See `Source`."""
        return self.samples[start : start + count]

    def close(self) -> None:
        """See `Source`."""
