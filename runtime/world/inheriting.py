"""What passes down the tree: transforms, visibility, tints and material overrides.

Each is brought up to date when it is asked for, in the rows that have changed and those below them.
"""

from collections.abc import Iterator

import numpy as np

from .indexing import Index, Marks, Mask, as_slice, picked
from .looks import Overrides
from .rows import NONE, ObjectRows
from .searching import Rows
from .transforms import Floats, blend, matrices_of

# Gathering one parent's children takes about as long as numpy's pass over this many rows.
_SCANNED_PER_PARENT = 64
_SPARE_FINISHES = 256


class Inheriting(ObjectRows):
    """The part of `World` that works out what each object is, with its ancestors."""

    def __init__(self) -> None:
        super().__init__()
        self._between: Floats = np.empty((0, 4, 4), np.float32)  # what a picture last showed
        self._finish_ids: dict[Overrides, int] = {(): 0}  # the values of `_finishes`
        self._finish_list: list[Overrides] = [()]
        self._finish_limit = _SPARE_FINISHES

    def begin_tick(self) -> None:
        """Makes the present poses the ones that pictures interpolate from."""
        if self._moved_rows:
            rows = self._moved_rows.take()
            self._before[rows] = self.poses[rows]

    def matrices(self, share: float = 1.0) -> Floats:
        """Every object's world matrix, a share of the way through the last tick.

        It is the world's own array: don't write to it, and copy what must outlast the next call.
        """
        count = len(self.objects)
        if self._stale_rows:
            self._update_matrices()
        if share >= 1 or not self._moved_rows:
            return self._matrices[:count]
        rows = self._unblended.take()
        if len(self._between) != len(self._matrices):
            self._between = self._matrices.copy()
        self._between[rows] = self._matrices[rows]
        self._unblended.add_all(self._moved_rows.rows())
        rows = self._with_descendants(self._unblended).rows()
        self._compose(self._between, rows, blend(self._before[rows], self.poses[rows], share))
        return self._between[:count]

    def shown(self) -> Mask:
        """Which objects are visible, and have only visible ancestors. It is as `matrices` is."""
        if self._restyled:
            self._update_styles()
        return self._shown[: len(self.objects)]

    def _update_matrices(self) -> None:
        rows = self._with_descendants(self._stale_rows).take()
        # A root that has only changed its position keeps the rest of its matrix.
        whole = self._reshaped[rows] | (self._parents[rows] != NONE)
        if whole.all():
            self._compose(self._matrices, rows, self.poses[rows])
        else:
            for axis in range(3):
                self._matrices[rows, axis, 3] = self.poses[rows, axis]
            if len(others := picked(rows, whole)):
                self._compose(self._matrices, index := as_slice(others), self.poses[index])
        self._reshaped[rows] = False
        self._unblended.add_all(rows)
        self._unbounded.add_all(rows)

    def _compose(self, matrices: Floats, rows: Index, poses: Floats) -> None:
        matrices[rows] = matrices_of(poses)
        for level in self._by_depth(rows, first=1):
            matrices[level] = matrices[self._parents[level]] @ matrices[level]

    def _update_styles(self) -> None:
        rows = self._with_descendants(self._restyled).take()
        self._shown[rows], self._tints[rows] = self.visible[rows], self._own_tints[rows]
        self._finishes[rows] = 0
        for level in self._by_depth(rows, first=0):
            if len(level) and (parents := self._parents[level])[0] != NONE:
                self._shown[level] &= self._shown[parents]
                self._tints[level] *= self._tints[parents]
                self._finishes[level] = self._finishes[parents]
            for row in level[self._overridden[level]].tolist():
                thing = self.objects[row]
                chain = self._finish_list[self._finishes[row]] + thing.materials + thing._laid
                self._finishes[row] = self._finish_ids.setdefault(chain, len(self._finish_list))
                if len(self._finish_ids) > len(self._finish_list):
                    self._finish_list.append(chain)
        if len(self._finish_list) > self._finish_limit:
            self._drop_unused_finishes()
        self._batches = None

    def _drop_unused_finishes(self) -> None:
        """An override that is eased would otherwise leave one behind at each tick."""
        finishes = self._finishes[: len(self.objects)]
        used = np.union1d(finishes, [0])
        finishes[:] = used.searchsorted(finishes)
        self._finish_list = [self._finish_list[each] for each in used.tolist()]
        self._finish_ids = {chain: number for number, chain in enumerate(self._finish_list)}
        self._finish_limit = 2 * len(used) + _SPARE_FINISHES

    def _by_depth(self, rows: Index, first: int) -> Iterator[Rows]:
        depths = self._depths[rows]
        for depth in range(first, int(depths.max(initial=-1)) + 1):
            yield picked(rows, depths == depth)

    def _with_descendants(self, marks: Marks) -> Marks:
        fresh = marks.rows()
        while len(parents := picked(fresh, self._has_children[fresh])):
            children = self._children_of(parents)
            marks.add_all(fresh := children[~marks.flags[children]])
        return marks

    def _children_of(self, parents: Rows) -> Rows:
        count = len(self.objects)
        if len(parents) * _SCANNED_PER_PARENT > count:
            is_chosen = np.zeros(count + 1, np.bool_)  # the last stands for NONE
            is_chosen[parents] = True
            return is_chosen[self._parents[:count]].nonzero()[0]
        return np.concatenate([self.objects[row]._rows_below() for row in parents.tolist()])
