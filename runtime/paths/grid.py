"""One state of a map's pixels, and what has been worked out about it."""

import functools
import math
import sys
import threading
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import lines, search
from .running import RUNNER
from .search import WALL, Greys, Ints

if TYPE_CHECKING:
    from .lookup import Singles

Pixel = tuple[int, int]
Spot = tuple[float, float]  # in pixels, whose centres are at whole numbers

MAX_FIELDS, MAX_FIELD_PIXELS = 64, 1 << 25  # that are kept
_MOST_BOXED = 4096  # pixels. Beyond that, following a line is quicker than reading its box


class _Scratch:
    """The memory of a search. Each one's costs lie below all earlier ones, so none clears it."""

    def __init__(self, cells: int) -> None:
        self.costs = np.zeros(cells, np.int64)  # the system lends its pages as they are touched
        self.base = 0
        self._heads = np.empty(search.BUCKETS, np.int64)
        self._entries = np.empty((1024, 3), np.int64)

    def spread(self, grey: Greys, start: int, goal: int, least: int, patience: int) -> int:
        span = grey.size * search.DEAREST_STEP
        run = RUNNER.compiled if goal == search.EVERYWHERE else RUNNER.run
        while True:
            if self.base - span < -(1 << 62):
                self.costs[:] = self.base = 0
            self.base -= span
            memory = self.costs, self.base, self._heads, self._entries
            given = grey.ravel(), grey.shape[1], start, goal, least
            if (outcome := run(search.spread, *given, *memory, patience)) != search.OUT_OF_ROOM:
                return outcome
            self._entries = np.empty((8 * len(self._entries), 3), np.int64)


class Grid:
    """It never changes, so any thread may search it while another paints the next."""

    def __init__(self, bordered: Greys, spare: list[_Scratch] | None = None) -> None:
        bordered.flags.writeable = False
        self._grey, self._flat, self._stride = bordered, bordered.ravel(), bordered.shape[1]
        self.pixels = bordered[1:-1, 1:-1]
        self._spare = [] if spare is None else spare  # not in use by any thread
        self._labels: Ints | None = None
        self._fields: dict[Pixel, tuple[Greys, Singles]] = {}  # the latest to be used is last
        self._fields_lock = threading.Lock()

    @classmethod
    def of(cls, pixels: Greys) -> "Grid":
        """A copy of some pixels."""
        bordered = np.full((pixels.shape[0] + 2, pixels.shape[1] + 2), WALL, np.uint8)
        bordered[1:-1, 1:-1] = pixels
        return cls(bordered)

    def with_patch(self, window: tuple[slice, slice], patch: Greys) -> "Grid":
        """The grid with other pixels in a window. It is this one if they are the same."""
        if np.array_equal(old := self.pixels[window], patch):
            return self
        bordered = self._grey.copy()
        bordered[1:-1, 1:-1][window] = patch
        new = Grid(bordered, self._spare)
        if np.array_equal(old == WALL, patch == WALL):
            new._labels = self._labels
        return new

    @functools.cached_property
    def checksum(self) -> int:
        """It is the same for the same pixels, in any run."""
        return zlib.crc32(self._flat.data)

    @functools.cached_property
    def least(self) -> int:
        """The darkest grey."""
        return int(self._flat.min())

    def grey_at(self, spot: Spot) -> int:
        """All that is off the map is wall."""
        (x, y), (height, width) = pixel_at(spot), self.pixels.shape
        return int(self.pixels[y, x]) if 0 <= x < width and 0 <= y < height else WALL

    def find(self, start: Pixel, goal: Pixel) -> tuple[search.Longs, float] | None:
        """The (n, 2) pixels of a cheapest way, and its cost."""
        first, last = self._cell(start), self._cell(goal)
        if WALL in (self._flat[first], self._flat[last]):
            return None
        if self._labels is not None and not self.reaches(start, goal):
            return None
        try:
            scratch = self._spare.pop()
        except IndexError:
            scratch = _Scratch(self._flat.size)
        try:
            return self._find(scratch, first, last)
        finally:
            self._spare.append(scratch)

    def _find(self, scratch: _Scratch, first: int, last: int) -> tuple[search.Longs, float] | None:
        size, least = self._flat.size, search.BLACK + 2 * self.least
        # Labelling the regions takes a pass over the map, so it waits until a search is as dear.
        patience = size // 16 if self._labels is None else sys.maxsize
        outcome = scratch.spread(self._grey, first, last, least, patience)
        if outcome == search.OUT_OF_TIME and self._regions()[first] == self._regions()[last]:
            outcome = scratch.spread(self._grey, first, last, least, sys.maxsize)
        if outcome != search.FOUND:
            return None
        cost = int(scratch.costs[last]) - scratch.base
        cells = np.empty(min(size, cost // search.UNIT + 1), np.int64)
        count = RUNNER.run(
            search.trace, self._flat, self._stride, scratch.costs, first, last, cells
        )
        y, x = np.divmod(cells[count - 1 :: -1], self._stride)
        return np.column_stack([x, y]) - 1, cost / search.UNIT

    def reaches(self, start: Pixel, goal: Pixel) -> bool:
        """Whether there is a way."""
        labels = self._regions()
        return bool(labels[self._cell(start)] == labels[self._cell(goal)] != 0)

    def nearest(self, spot: Spot, radius: float, reached_from: Pixel | None = None) -> Pixel | None:
        """The closest open pixel within a radius, or the closest that another one reaches."""
        labels, (x, y) = self._regions(), spot
        label = int(labels[self._cell(reached_from)]) if reached_from else 0
        cell = RUNNER.run(
            search.nearest, labels, self._stride, x + 1.0, y + 1.0, label, float(radius)
        )
        return (cell % self._stride - 1, cell // self._stride - 1) if cell else None

    def open_pixel(self, spot: Spot) -> Pixel | None:
        """The pixel at a spot, or from within a wall the closest open one."""
        return self.nearest(spot, math.inf) if self.grey_at(spot) == WALL else pixel_at(spot)

    def line_cost(self, start: Spot, end: Spot) -> float:
        """Infinite through a wall."""
        return RUNNER.line_cost(self._grey, *map(float, (*start, *end)))

    def is_clear(self, start: Spot, end: Spot) -> bool:
        """Whether a line touches no wall. Most have none in or beside the box round them."""
        box = self._box(start, end)
        return bool(box and WALL not in box) or self.line_cost(start, end) < math.inf

    def is_darkest(self, start: Spot, end: Spot) -> bool:
        """Whether it is quick to tell that a line is all on the cheapest ground that there is."""
        box = self._box(start, end)
        return bool(box) and self.least != WALL and box.count(self.least) == len(box)

    def _box(self, start: Spot, end: Spot) -> bytes:
        """The greys in and beside the box round a line, unless that is large or at the edge."""
        (left, top), (right, bottom), (rows, columns) = start, end, self._grey.shape
        if left > right:
            left, right = right, left
        if top > bottom:
            top, bottom = bottom, top
        is_short = (right - left) * (bottom - top) < _MOST_BOXED
        if is_short and left >= 0 and top >= 0 and right < columns - 3 and bottom < rows - 3:
            # A spot's cell is 1.5 on, as in `line_cost`, and 0.1 more each way covers its berth.
            box = self._grey[int(top + 1.4) : int(bottom + 2.6), int(left + 1.4) : int(right + 2.6)]
            return box.tobytes()
        return b""

    def straightened(self, spots: Sequence[Spot] | np.ndarray) -> tuple[lines.Floats, float]:
        """The spots of a way that are needed, and its cost through just those."""
        points = np.empty((len(spots), 3))
        points[:, :2] = spots
        before, count = 0, len(points)
        while count != before:
            before, count = count, RUNNER.run(lines.straighten, self._grey, points, count)
        return points[:count, :2], float(points[count - 1, 2])

    def field(self, goal: Pixel | None) -> tuple[Greys, "Singles"]:
        """Each pixel's step towards an open one, and the cost from there."""
        if goal is None:
            shape = self.pixels.shape
            return _frozen(np.full(shape, search.CUT_OFF, np.uint8), np.full(shape, np.inf, "f4"))
        with self._fields_lock:
            self._fields[goal] = found = self._fields.pop(goal, None) or self._new_field(goal)
            if len(self._fields) > min(MAX_FIELDS, MAX_FIELD_PIXELS // self.pixels.size):
                del self._fields[next(iter(self._fields))]
            return found

    def _new_field(self, goal: Pixel) -> tuple[Greys, "Singles"]:
        size, cell = self._flat.size, self._cell(goal)
        scratch = _Scratch(size)  # a new one, in which what isn't reached stays 0
        scratch.spread(self._grey, cell, search.EVERYWHERE, 0, sys.maxsize)
        steps, queue = np.full(size, search.CUT_OFF, np.uint8), np.empty(size, np.int32)
        given = self._flat, self._stride, scratch.costs, cell
        RUNNER.compiled(search.point_downhill, *given, steps, queue)
        costs = ((scratch.costs - scratch.base) / search.UNIT).astype(np.float32)
        costs[scratch.costs == 0] = np.inf
        return _frozen(*(a.reshape(self._grey.shape)[1:-1, 1:-1].copy() for a in (steps, costs)))

    def _regions(self) -> Ints:
        if (labels := self._labels) is None:
            labels = np.zeros(self._flat.size, np.int32)
            RUNNER.run(search.label_regions, self._flat, self._stride, labels)
            self._labels = labels
        return labels

    def _cell(self, pixel: Pixel) -> int:
        return (pixel[1] + 1) * self._stride + pixel[0] + 1


def pixel_at(spot: Spot) -> Pixel:
    """The pixel that a spot is in. The sums are those of `line_cost`, so the two round alike."""
    return math.floor(spot[0] + 1.5) - 1, math.floor(spot[1] + 1.5) - 1


def _frozen(*arrays: Any) -> Any:
    for array in arrays:
        array.flags.writeable = False
    return arrays
