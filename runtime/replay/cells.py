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
from ..world.transforms import POSE_SIZE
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


class _Sheet:
    """Some columns of the cells, which are looked at together."""

    def __init__(self, columns: slice) -> None:
        self._columns = _COLUMNS[columns]
        self.now = self.before = self._ids = np.empty(0, WORD)  # flat, and the first two of bits

    def look(self, now: Words) -> tuple[bytes, bytes]:
        """The ids of the cells that have changed, and their bits."""
        changed = (now != self.now).nonzero()[0]
        self.before, self.now = self.now, now
        return self._ids[changed].tobytes(), now[changed].tobytes()

    def follow(self, rows: NDArray[np.intp], ids: Words) -> None:
        """Takes on new rows, given the old row of each, or -1, and its first id."""
        width = len(self._columns)
        known = np.vstack([self.now.reshape(-1, width), np.full(width, _UNSEEN, WORD)])
        self.now, self._ids = known[rows].ravel(), (ids[:, None] + self._columns).ravel()


class Cells:
    """Remembers a world's cells as they were at the last look."""

    def __init__(self, world: World) -> None:
        self.objects: list[GameObject] = []
        self._first_ids: Words = np.empty(0, WORD)
        self._poses, self._styles = _Sheet(slice(0, 10)), _Sheet(slice(10, 15))
        self._roster: object = None
        self._style_bytes: object = None
        self.look(world, Seen())

    def look(self, world: World, seen: Seen) -> None:
        """Fills in what has changed since the last look."""
        if (world, world._roster) != self._roster:
            self._roster, self._style_bytes = (world, world._roster), None
            self._follow(world.objects, seen)
        count = len(self.objects)
        ids, bits = self._poses.look(np.frombuffer(world._pose_bytes[: count * POSE_SIZE], WORD))
        self._styles.before = self._styles.now
        if (data := (world._own_tints.tobytes(), world.visible.tobytes())) != self._style_bytes:
            styles = np.column_stack([world._own_tints[:count], world.visible[:count]])
            more_ids, more_bits = self._styles.look(styles.view(WORD).ravel())
            ids, bits, self._style_bytes = ids + more_ids, bits + more_bits, data
        if len(ids) <= WORD.itemsize * (MAX_CELLS + 16 * len(seen.came)):
            seen.cells, seen.numbers = ids, bits
        else:
            each, value = (np.frombuffer(part, WORD).astype(np.uint64) for part in (ids, bits))
            seen.checksum = int(np.dot(each * 2 + 1, value + 1))

    def of(self, thing: GameObject) -> tuple[Words, Words]:
        """The bits of an object's cells, before the last look and at it."""
        poses, styles, row = self._poses, self._styles, thing.index
        pose, style = slice(10 * row, 10 * row + 10), slice(5 * row, 5 * row + 5)
        before = np.concatenate([poses.before[pose], styles.before[style]])
        return before, np.concatenate([poses.now[pose], styles.now[style]])

    def _follow(self, objects: list[GameObject], seen: Seen) -> None:
        """Moves what it remembers to the rows that the objects have now."""
        known, count = self.objects, len(objects)
        common = min(len(known), count)
        altered = list(itertools.compress(range(common), map(operator.is_not, objects, known)))
        left = {known[row].path: row for row in (*altered, *range(common, len(known)))}
        rows, ids = np.arange(count), np.resize(self._first_ids, count)
        for row in (*altered, *range(common, count)):
            path = objects[row].path
            rows[row], ids[row] = left.get(path, -1), id_of(path)
            if left.pop(path, None) is None:
                seen.came.append(path)
        seen.came.sort()
        seen.gone = sorted(left)
        self.objects, self._first_ids = list(objects), ids
        self._poses.follow(rows, ids)
        self._styles.follow(rows, ids)


def part_of(row: Words, part: str) -> Any:
    """A part of one object's cells, as plain data."""
    numbers = row[PARTS[part]].view(np.float32).tolist()
    return bool(numbers[0]) if part == "visible" else numbers
