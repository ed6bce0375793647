"""A delay line, whose reading and writing are apart so that a loop of wires can lie between."""

from typing import Any

import numpy as np

from .blocks import FAINT, LONGEST_BLOCK, Block, Samples, is_silent, left_of, silence
from .ramps import COUNTS

PREVIOUS_FRAMES = 128  # how late a Previous node is: 2.7 ms
SHORTEST_LOOP = 32  # frames
_AROUND = np.arange(-1, 3)[:, None]


def _interpolated(taps: Any, part: Any) -> Any:
    """The Catmull-Rom curve through four samples, so far from the second to the third."""
    before, start, end, after = taps
    cubic = 3 * (start - end) + after - before
    square = 2 * before - 5 * start + 4 * end - after
    return start + 0.5 * part * (end - before + part * (square + part * cubic))


class Line:
    """Remembers so many frames."""

    def __init__(self, longest: int) -> None:
        self._ring = np.zeros((longest + LONGEST_BLOCK + 4, 2), np.float32)
        self._written = 0
        self._quiet = len(self._ring)  # frames since anything but silence went in

    def write(self, audio: Samples) -> None:
        """Adds a block."""
        self._quiet = self._quiet + len(audio) if is_silent(audio) else 0
        start, self._written = self._written % len(self._ring), self._written + len(audio)
        if self._quiet < len(self._ring) + len(audio):
            if not self._quiet:
                audio = np.where(np.abs(audio) < FAINT, 0, audio)  # or a loop would never die
            fits = min(len(audio), len(self._ring) - start)
            self._ring[start : start + fits] = audio[:fits]
            self._ring[: len(audio) - fits] = audio[fits:]

    def read(self, frames: int, back: Any, is_written: bool) -> Samples:
        """The block that is `back` frames older than the one just written, or than the next."""
        is_steady, first = not isinstance(back, np.ndarray), self._written - frames * is_written
        if not is_written and (back if is_steady else back.min()) < frames - 1e-6:
            raise ValueError("a block can't be longer than its graph's LONGEST_BLOCK")
        if self._quiet > (back if is_steady else back.max()) + frames + 2:
            return silence(frames)
        if is_steady and abs(back - round(back)) < 1e-6:
            start = (first - round(back)) % len(self._ring)
            return self._ring.take(np.arange(start, start + frames), 0, mode="wrap")
        places = COUNTS[:frames] - 1 - np.maximum(left_of(back), 2)  # the curve looks two ahead
        whole = np.floor(places)
        indices = (whole[:, 0].astype(int) + _AROUND + first) % len(self._ring)
        return _interpolated(self._ring[indices], (places - whole).astype(np.float32))


class Previous:
    """What a Previous node is in an audio graph."""

    def __init__(self) -> None:
        self._line = Line(PREVIOUS_FRAMES)

    def read(self, block: Block) -> Samples:
        """It comes before the other nodes, and `write` after them."""
        return block.signal(self._line.read(block.frames, PREVIOUS_FRAMES, is_written=False))

    def write(self, audio: Samples) -> None:
        """See `read`."""
        self._line.write(audio)
