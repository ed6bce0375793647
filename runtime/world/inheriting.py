"""What passes down the tree: transforms, visibility, tints and material overrides.

Each is brought up to date when it is asked for, in the rows that have changed and those below them.
"""

from collections.abc import Iterator

import numpy as np

from .editions import MANY, Editions, editions_of
from .indexing import Index, Marks, Mask, as_slice, picked, spanning
from .looks import Overrides
from .rows import NONE, ObjectRows
from .searching import Rows
from .transforms import Floats, blend, matrices_of

# Gathering one parent's children takes about as long as numpy's pass over this many rows.
_SCANNED_PER_PARENT = 64
_SPARE_FINISHES = 256
_FEW_ROWS = 2048  # copying all their poses is quicker than finding those that have moved


class Inheriting(ObjectRows):
    """The part of `World` that works out what each object is, with its ancestors."""

    def __init__(self) -> None:
        super().__init__()
        self._between: Floats = np.empty((0, 4, 4), np.float32)  # what a picture last showed
        self._finish_ids: dict[Overrides, int] = {(): 0}  # the values of `_finishes`
        self._finish_list: list[Overrides] = [()]
        self._finish_limit = _SPARE_FINISHES
        self._editions: dict[str, Editions] = {}  # of the models that have many instances
        self._unheard: Marks | None = None  # its matrix is newer than the last soundscape

    def begin_tick(self) -> None:
        """Makes the present poses the ones that pictures interpolate from."""
        if not self._moved_rows:
            return
        # The rest are the same in both already.
        if len(self.poses) <= _FEW_ROWS:
            count = len(self.objects)
            self._before[:count] = self.poses[:count]
            self._moved_rows.clear()
        else:
            rows = spanning(self._moved_rows.take())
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

    def _matrices_by_model(self, runs: dict[str, Rows], matrices: Floats) -> dict[str, Floats]:
        """Some rows of what `matrices` has just given. No later call changes them."""
        if not self._editions and len(matrices) < MANY:
            return {path: matrices.take(run, axis=0) for path, run in runs.items()}
        is_blended = matrices.base is self._between
        if is_blended:
            self._unviewed.add_all(self._unblended.rows())
        changed, before, self._editions = self._unviewed.take(), self._editions, {}
        if is_blended:  # and so they will differ in the next view too
            self._unviewed.add_all(self._unblended.rows())
        found = {}
        for path, run in runs.items():
            if len(run) >= MANY and (editions := editions_of(run, before.get(path))):
                self._editions[path], found[path] = editions, editions.next(matrices, changed)
            else:
                found[path] = matrices.take(run, axis=0)
        return found

    def shown(self) -> Mask:
        """Which objects are visible, and have only visible ancestors. It is as `matrices` is."""
        if self._restyled:
            self._update_styles()
        return self._shown[: len(self.objects)]

    def _moved_since_heard(self) -> Marks:
        """From now on, the rows whose matrices `matrices` has changed. The caller clears them."""
        if self._unheard is None:
            self._unheard = Marks()
            self._unheard.grow(len(self.poses))
            self._marks = (*self._marks, self._unheard)
        return self._unheard

    def _update_matrices(self) -> None:
        rows = self._with_descendants(self._stale_rows).take()
        levels = [as_slice(level) for level in self._by_depth(rows, first=1) if len(level)]
        for level in levels:
            self._reshaped[level] |= self._reshaped.take(self._parents[level])
        # One that has only been moved, as have its ancestors, keeps the rest of its matrix.
        if len(reshaped := picked(rows, self._reshaped[rows])):
            self._compose(self._matrices, index := as_slice(reshaped), self.poses[index])
        # Every origin is found in this one way, so that its rounding owes nothing to the past.
        if not self._depths[rows].all():
            for axis in range(3):
                self._matrices[rows, axis, 3] = self.poses[rows, axis]
        for level in levels:
            self._place_origins(level)
        self._reshaped[rows] = False
        self._unblended.add_all(rows)
        self._unbounded.add_all(rows)
        if self._unheard is not None:
            self._unheard.add_all(rows)
        if self._editions:
            self._unviewed.add_all(rows)

    def _place_origins(self, level: Index) -> None:
        parents = self._parents[level]
        parents = parents[:1] if (parents == parents[0]).all() else parents
        # With the objects along the last axis, each of numpy's loops is one long run.
        above = np.ascontiguousarray(self._matrices.take(parents, axis=0)[:, :3].T)
        x, y, z = (np.ascontiguousarray(self.poses[level, axis]) for axis in range(3))
        for axis, origins in enumerate(above[0] * x + above[1] * y + above[2] * z + above[3]):
            self._matrices[level, axis, 3] = origins

    def _compose(self, matrices: Floats, rows: Index, poses: Floats) -> None:
        matrices[rows] = matrices_of(poses)
        for level in self._by_depth(rows, first=1):
            index = as_slice(level)
            matrices[index] = matrices.take(self._parents[index], axis=0) @ matrices[index]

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
        self._rebatch(rows)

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
