"""Which edges of a surface may collapse, and which way."""

from typing import NamedTuple

import numpy as np

from ..geometry import Numbers


class Moves(NamedTuple):
    """Edges that may close, by the point that would go."""

    going: Numbers
    staying: Numbers
    wedges: Numbers  # (2, 2, n): going and staying, on either side of the edge
    shared: Numbers  # how many triangles have the edge


class Edges:
    """An edge is *outline* if it is a border, a seam, a crease, or in over two triangles.

    A point off the outline may go anywhere, and one in mid outline only along it. Others stay.
    """

    def __init__(self, corners: Numbers, point_of: Numbers, points: int) -> None:
        """`corners` are wedges."""
        self._point_of, self._points, self._corners = point_of, points, corners
        starts, ends = corners.ravel(), corners[:, [1, 2, 0]].ravel()
        is_rising = point_of[starts] < point_of[ends]
        lows, highs = np.where(is_rising, starts, ends), np.where(is_rising, ends, starts)
        keys = point_of[lows] * points + point_of[highs]
        self._order = order = keys.argsort(kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self._shared = np.diff(firsts, append=len(order))
        sides = order[np.stack([firsts, firsts + self._shared - 1])]
        self._keys, self._wedges = keys[sides[0]], np.stack([lows[sides], highs[sides]])
        is_seam = (self._wedges[:, 0] != self._wedges[:, 1]).any(axis=0)
        self._is_outline = is_seam | (self._shared != 2)
        ends = point_of[self._wedges[:, 0]]
        self._by_point = ends.ravel().argsort(kind="stable")
        self.starts, self.ends = ends.ravel()[self._by_point], ends[::-1].ravel()[self._by_point]

    def on_outline(self) -> np.ndarray:
        """For each corner, of the edge that starts there."""
        found = np.empty(len(self._order), bool)
        found[self._order] = self._is_outline.repeat(self._shared)
        return found.reshape(-1, 3)

    def moves(self) -> Moves:
        """Each wedge of the point that goes must have one heir, on its own side of any seam."""
        edge = self._by_point % len(self._keys)
        wedges = np.concatenate([self._wedges, self._wedges[::-1]], axis=2).take(self._by_point, 2)
        is_outline, shared, going = self._is_outline[edge], self._shared[edge], self.starts
        lines = np.bincount(going[is_outline], minlength=self._points)[going]
        live = np.flatnonzero(np.bincount(self._corners.ravel()))
        count = np.bincount(self._point_of[live], minlength=self._points)[going]
        is_split = wedges[:, 0] != wedges[:, 1]
        may = (shared <= 2) & ((lines == 0) | ((lines == 2) & is_outline))
        may &= (count == 1 + is_split[0]) & (is_split[0] | ~is_split[1])
        return Moves(going[may], self.ends[may], wedges.compress(may, axis=2), shared[may])

    def key(self, a: Numbers, b: Numbers) -> Numbers:
        """One number for each pair of points, in either order."""
        return np.minimum(a, b) * self._points + np.maximum(a, b)

    def has(self, keys: Numbers) -> np.ndarray:
        """Whether each is an edge's."""
        return self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys


def spans(owners: Numbers, wanted: Numbers) -> tuple[Numbers, Numbers]:
    """The rows of a sorted array that hold each wanted number, and which of those each is for."""
    starts = owners.searchsorted(wanted)
    counts = owners.searchsorted(wanted, "right") - starts
    whose = np.arange(len(wanted)).repeat(counts)
    return np.arange(len(whose)) + (starts - counts.cumsum() + counts)[whose], whose
