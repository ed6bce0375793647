"""Picks rows of the world's arrays. Objects made together are neighbours, and slices are fast."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .searching import Rows

Mask = NDArray[np.bool_]
Index = Rows | slice

# Listing one row in Python takes about as long as numpy's scan of this many flags.
_SCANNED_PER_ROW = 256


def as_slice(rows: Rows) -> Index:
    """Some rows, as a slice if they can be."""
    if len(rows) and rows[-1] == int(rows[0]) + len(rows) - 1 and (rows[1:] > rows[:-1]).all():
        return slice(int(rows[0]), int(rows[-1]) + 1)
    return rows


def spanning(index: Index) -> Index:
    """Some rows that are in order, with those between them if a slice is then quicker."""
    if isinstance(index, slice) or not len(index) or index[-1] - index[0] > 4 * len(index):
        return index
    return slice(int(index[0]), int(index[-1]) + 1)


def as_index(mask: Mask) -> Index:
    """The rows that a mask picks, as a slice if they can be."""
    if not (count := int(np.count_nonzero(mask))):
        return slice(0, 0)
    first = int(mask.argmax())
    run = slice(first, first + count)
    return run if mask[run].all() else mask.nonzero()[0]


def picked(index: Index, mask: Mask) -> Rows:
    """Those of some rows that a mask of their own length picks."""
    return mask.nonzero()[0] + index.start if isinstance(index, slice) else index[mask]


class Marks:
    """A flag for each row. Finding the marked ones takes time for those, and not for the rest."""

    def __init__(self) -> None:
        self._flags: Mask = np.zeros(0, np.bool_)  # they may lack those that are listed
        self._listed: set[int] = set()
        self._is_many = False  # and so they are not all listed
        self.add: Callable[[int], None] = self._listed.add  # marks one row

    def __bool__(self) -> bool:
        return self._is_many or bool(self._listed)

    @property
    def flags(self) -> Mask:
        """Whether each row is marked."""
        if self._listed:
            self._flags[list(self._listed)] = True
            if self._is_many:
                self._listed.clear()
        return self._flags

    def add_all(self, index: Index) -> None:
        """Marks some rows."""
        self._flags[index] = True
        rows = range(index.start, index.stop) if isinstance(index, slice) else index
        if len(rows) * _SCANNED_PER_ROW > len(self._flags):
            self._is_many = True
        else:
            self._listed.update(map(int, rows))

    def discard(self, row: int) -> bool:
        """Unmarks a row, and says whether it was marked."""
        was_marked, self._flags[row] = row in self._listed or self._flags[row], False
        self._listed.discard(row)
        return bool(was_marked)

    def rows(self) -> Index:
        """The marked rows, in order."""
        if self._is_many or len(self._listed) * _SCANNED_PER_ROW > len(self._flags):
            return as_index(self.flags)
        return np.array(sorted(self._listed), np.intp)

    def take(self) -> Index:
        """The same, which are then marked no longer."""
        rows = self.rows()
        self._flags[rows] = self._is_many = False
        self._listed.clear()
        return rows

    def clear(self) -> None:
        """Unmarks all, in one pass over the flags."""
        self._flags.fill(False)
        self._is_many = False
        self._listed.clear()

    def grow(self, length: int) -> None:
        """Makes room for more rows."""
        self._flags = np.concatenate([self._flags, np.zeros(length - len(self._flags), np.bool_)])
