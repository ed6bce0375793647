"""Finds which of some instances touch a frustum, from a list or an octree."""

from typing import Literal

import numpy as np

from ..world.editions import merged
from ..world.indexing import Mask
from ..world.searching import Rows
from .frustum import Boxes, Frustum
from .index_boxes import InstanceBoxes
from .octree import Octree

Structure = Literal["octree", "list"]

FEW = 2048  # instances. Testing them all is quicker than going down a tree
# What a tree would have saved, in tests of every instance, before one is built; and built again.
_PATIENCE, _PATIENCE_WITH_A_TREE = 2, 32
_NONE: Rows = np.empty(0, np.intp)


class Index:
    """Some or all of a model's instances. It follows their boxes by itself.

    Both structures give the same answers. An octree holds those that stand still; one that moves
    leaves it for a list, until so many have come to rest there that a new tree pays.

    Args:
        boxes: Of all the model's instances. Several indexes may share them.
        structure: A list tests every member. An octree tests those near the frustum.
        members: Its instances, in order. None is all.
    """

    def __init__(
        self, boxes: InstanceBoxes, structure: Structure = "octree", members: Rows | None = None
    ) -> None:
        self._source, self.structure, self._members = boxes, structure, members
        self._number, self._updates = boxes.history.number, boxes.updates
        self._tree: Octree | None = None
        self._planted: Rows | None = None  # the members when the tree was built
        self._in_tree: Mask = np.empty(0, np.bool_)  # of each instance
        self._loose = _NONE  # the members that are not
        self._listed: Boxes | None = None  # their boxes; or with no tree, all members'
        self._waste, self._busy = 0.0, 0.0
        self.tested = 0  # how many instances' boxes the last call of `touching` looked at

    def __len__(self) -> int:
        return len(self._source if self._members is None else self._members)

    def hold(self, members: Rows) -> None:
        """Changes its instances, which are in order. Call it too when their count has changed."""
        self._follow()
        self._members, self._listed = members, None
        if self._tree:
            stayed = self._in_tree[members]
            self._in_tree.fill(False)
            self._in_tree[members], self._loose = stayed, members[~stayed]

    def touching(self, frustum: Frustum) -> Rows:
        """The members whose boxes may reach into a frustum, in order."""
        self._follow()
        self._consider_a_tree()
        every, members = self._source.boxes, self._members
        near = self._tree.near(frustum, len(self) // 4) if self._tree else None
        if near is None:
            self.tested = len(self)
            if members is None:
                return frustum.touches(every).nonzero()[0]
            boxes = every.take(members, axis=1) if self._tree else self._boxes_of(members)
            return members[frustum.touches(boxes)]
        near = near if self._planted is None else self._planted[near]
        self.tested = len(near) + len(self._loose)
        found = near[frustum.touches(every.take(near, axis=1)) & self._in_tree[near]]
        if len(loose := self._loose):
            found = np.concatenate([found, loose[frustum.touches(self._boxes_of(loose))]])
        found.sort()
        return found

    def _boxes_of(self, listed: Rows) -> Boxes:
        if self._listed is None:
            self._listed = self._source.boxes.take(listed, axis=1)
        return self._listed

    def _follow(self) -> None:
        history = self._source.history
        if self._number == history.number:
            return
        moved = history.between(self._number, history.number)
        self._number, self._listed = history.number, None
        if moved is None:
            self._tree, self._waste, self._updates = None, 0, self._source.updates
            return
        self._busy = max(self._busy, len(moved) * len(self) / len(self._source))
        if self._tree and len(leaving := moved[self._in_tree[moved]]):
            self._in_tree[leaving] = False
            self._loose = merged(self._loose, leaving)

    def _consider_a_tree(self) -> None:
        if self._updates == self._source.updates or self.structure == "list" or len(self) <= FEW:
            return
        self._updates, count = self._source.updates, len(self)
        self._waste += max(0, (len(self._loose) if self._tree else count) - self._busy) / count
        self._busy *= 0.95  # things may rest for a few pictures between ticks
        if self._waste >= (_PATIENCE_WITH_A_TREE if self._tree else _PATIENCE):
            every, members = self._source.boxes, self._members
            self._tree = Octree(every if members is None else every.take(members, axis=1))
            self._in_tree = np.zeros(len(self._source), np.bool_)
            self._in_tree[slice(None) if members is None else members] = True
            self._planted, self._loose, self._listed, self._waste = members, _NONE, None, 0
