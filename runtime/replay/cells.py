"""Finds which of the numbers of a world's objects have changed: poses, tints and visibility.

Each number is a cell, whose id comes from its object's path. So it owes nothing to the order of
the world's rows, which differs after a restore.
"""

import itertools
import operator
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..world import GameObject, World
from .entries import Seen

# Past this many in one move, only their checksum is kept.
MAX_CELLS = 4096
# The columns of each part. A cell's id holds its column in its last four bits.
PARTS: Mapping[str, slice] = {
    "position": slice(0, 3),
    "rotation": slice(3, 7),
    "scale": slice(7, 10),
    "tint": slice(10, 14),
    "visible": slice(14, 15),
}
WORD = np.dtype("<u4")

_COLUMNS = np.arange(16, dtype=WORD)
_UNSEEN = 0xFFFFFFFF  # the bits of a NaN, which no cell holds

Words = NDArray[np.uint32]


def id_of(path: str) -> int:
    """That of an object's first cell."""
    return zlib.crc32(path.encode(errors="surrogatepass")) & ~15


class Cells:
    """Remembers a world's cells as they were at the last look."""

    def __init__(self, world: World) -> None:
        self.objects: list[GameObject] = []
        self.now: Words = np.empty((0, 16), WORD)  # the bits of each cell, by row
        self.before = self.now
        self._ids: Words = np.empty(0, WORD)
        self._styles = b""
        self.look(world, Seen())

    def look(self, world: World, seen: Seen) -> None:
        """Fills in what has changed since the last look."""
        if world.objects != self.objects:
            self._follow(world.objects, seen)
        count, self.before = len(self.objects), self.now
        self.now = now = self.before.copy()
        numbers = now.view(np.float32)
        numbers[:, :10] = world.poses[:count]
        tints, visible = world._own_tints[:count], world.visible[:count]
        if (styles := tints.tobytes() + visible.tobytes()) != self._styles:
            numbers[:, 10:14], numbers[:, 14], self._styles = tints, visible, styles
        flat = now.ravel()
        if not len(changed := (flat != self.before.ravel()).nonzero()[0]):
            return
        ids, bits = self._ids[changed], flat[changed]
        if len(changed) <= MAX_CELLS + 16 * len(seen.came):
            seen.cells, seen.numbers = ids.tobytes(), bits.tobytes()
        else:
            seen.checksum = int(np.dot(ids.astype(np.uint64) * 2 + 1, bits.astype(np.uint64) + 1))

    def _follow(self, objects: list[GameObject], seen: Seen) -> None:
        """Moves what it remembers to the rows that the objects have now."""
        known, count = self.objects, len(objects)
        common = min(len(known), count)
        altered = list(itertools.compress(range(common), map(operator.is_not, objects, known)))
        left = {known[row].path: row for row in (*altered, *range(common, len(known)))}
        now, ids = np.zeros((count, 16), WORD), np.empty((count, 16), WORD)
        now[:common], ids[:common] = self.now[:common], self._ids.reshape(-1, 16)[:common]
        for row in (*altered, *range(common, count)):
            path = objects[row].path
            ids[row] = _COLUMNS + id_of(path)
            if path in left:
                now[row] = self.now[left.pop(path)]
            else:
                now[row, :15] = _UNSEEN
                seen.came.append(path)
        seen.came.sort()
        seen.gone = sorted(left)
        self.objects, self.now, self._ids, self._styles = list(objects), now, ids.ravel(), b""


def part_of(row: Words, part: str) -> Any:
    """A part of one object's cells, as plain data."""
    numbers = row[PARTS[part]].view(np.float32).tolist()
    return bool(numbers[0]) if part == "visible" else numbers
