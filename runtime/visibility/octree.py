"""An octree over boxes that stand still, held as arrays.

Each box belongs to the cell that holds its middle, and a cell's own box is drawn round what it
holds. A cell is split in eight until it holds few. Since numpy tests hundreds of cells in the time
that it takes to start, only every second or third level is kept.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..world.searching import Rows
from .frustum import Boxes, Frustum

Codes = NDArray[np.int64]

_DEPTH = 20
_CROWDED = 64  # boxes in a leaf, or cells in a cell of the next level that is kept
_TOP = 512  # cells, at most
_SPREADS = (
    (32, 0x1F00000000FFFF),
    (16, 0x1F0000FF0000FF),
    (8, 0x100F00F00F00F00F),
    (4, 0x10C30C30C30C30C3),
    (2, 0x1249249249249249),
)


class _Level(NamedTuple):
    boxes: Boxes
    starts: Rows  # of each cell's contents, in the level below
    counts: Rows


class Octree:
    """There must be at least one box."""

    def __init__(self, boxes: Boxes) -> None:
        codes = _codes_of(boxes)
        self._order = codes.argsort()
        codes, boxes = codes[self._order], boxes.take(self._order, axis=1)
        self._levels: list[_Level] = []  # the coarsest first
        while not self._levels or len(codes) > _TOP:
            starts = _cells_of(codes)
            lows = np.minimum.reduceat(boxes[:3], starts, axis=1)
            boxes = np.concatenate([lows, np.maximum.reduceat(boxes[3:], starts, axis=1)])
            self._levels.insert(0, _Level(boxes, starts, np.diff(starts, append=len(codes))))
            codes = codes[starts]

    def near(self, frustum: Frustum, most: int) -> Rows | None:
        """The boxes in the leaves that touch a frustum, in no order. None if more than `most`."""
        cells = None
        for boxes, starts, counts in self._levels:
            if cells is None:
                cells = frustum.touches(boxes).nonzero()[0]
            else:
                cells = cells[frustum.touches(boxes.take(cells, axis=1))]
            if not len(cells):
                return cells
            counts = counts[cells]
            if (ends := counts.cumsum())[-1] > most:
                return None
            cells = (starts[cells] - ends + counts).repeat(counts) + np.arange(ends[-1])
        return self._order[cells]


def _codes_of(boxes: Boxes) -> Codes:
    """Each three bits say which eighth of a cell a box is in, so a cell's boxes sort together."""
    middles = np.nan_to_num(boxes[:3].astype(float) + boxes[3:], posinf=0, neginf=0)
    middles -= middles.min(axis=1, keepdims=True)
    steps = (middles * (((1 << _DEPTH) - 1) / (middles.max() or 1))).astype(np.int64)
    for shift, mask in _SPREADS:
        steps |= steps << shift
        steps &= mask
    return steps[0] << 2 | steps[1] << 1 | steps[2]


def _cells_of(codes: Codes) -> Rows:
    """Where each of the largest cells that aren't crowded starts, among some sorted codes."""
    starts, crowded = [np.zeros(1, np.intp)], np.zeros(1, np.int64)
    for shift in range(3 * _DEPTH - 3, -1, -3):
        edges = crowded[:, None] + (np.arange(9) << shift)
        places = codes.searchsorted(edges)
        starts.append(places.ravel())
        if not len(crowded := edges[:, :8][np.diff(places) > _CROWDED]):
            break
    found = np.unique(np.concatenate(starts))
    return found[found < len(codes)]
