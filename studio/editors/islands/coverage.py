"""How many triangles lie over each pixel, from the islands' borders alone.

Along a row the count changes only where it crosses a border, so the cost is by the borders' length
and not by the triangles. An island that folds over itself counts twice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....runtime.assets.geometry import Numbers
from ....runtime.assets.transforms import Doubles


class Crossings(NamedTuple):
    """Where borders cross the middles of an image's rows."""

    width: int
    height: int
    borders: Numbers
    places: Numbers  # of the first pixel on the right, in an image that is one pixel wider
    steps: Numbers  # by which the count changes there

    def counts(self, chosen: NDArray[np.bool_] | None = None) -> NDArray[np.int16]:
        """Under all the borders, or the chosen ones."""
        kept = slice(None) if chosen is None else chosen[self.borders]
        steps = np.zeros((self.height, self.width + 1), np.int16)
        np.add.at(steps.ravel(), self.places[kept], self.steps[kept].astype(np.int16))
        return steps.cumsum(axis=1, dtype=np.int16)[:, :-1]

    def covered(self, mask: NDArray[np.bool_], owners: Numbers, count: int) -> Doubles:
        """How many pixels of a mask lie under each of `count` islands, given each border's."""
        before = np.zeros((self.height, self.width + 1), np.int32)
        mask.cumsum(axis=1, out=before[:, 1:])
        shares = -self.steps * before.ravel()[self.places]
        return np.bincount(owners[self.borders], shares, count).astype(np.float64)


def crossings(ends: Doubles, windings: Numbers, width: int, height: int) -> Crossings:
    """`ends` is (borders, 2, 2), in pixels."""
    rises = ends[:, 1, 1] < ends[:, 0, 1]
    # Always from the top, so that two islands that share a border agree on where it is.
    top = np.where(rises[:, None], ends[:, 1], ends[:, 0]) - 0.5
    bottom = np.where(rises[:, None], ends[:, 0], ends[:, 1]) - 0.5
    first, last = (np.ceil(each[:, 1].clip(0, height)).astype(np.intp) for each in (top, bottom))
    lengths = last - first
    borders = np.repeat(np.arange(len(ends)), lengths)
    rows = np.arange(len(borders)) + (last - lengths.cumsum())[borders]
    (x, y), (run, drop) = top[borders].T, (bottom - top)[borders].T
    columns = np.ceil((x + (rows - y) * run / drop).clip(0, width)).astype(np.intp)
    steps = np.where(rises, -windings, windings)[borders]
    return Crossings(width, height, borders, rows * (width + 1) + columns, steps)
