"""Finds what a sight sees of a scene's regions, from frame to frame."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from pyglm import glm

from ..world import Fixture
from ..world.editions import merged
from ..world.indexing import Mask
from ..world.searching import Rows
from .frustum import Boxes, Frustum
from .index import Structure
from .index_boxes import InstanceBoxes
from .portal_walk import Walker, Windows
from .region_boxes import Doubles
from .region_contents import Contents
from .region_layout import Layout, Placed
from .regions import Portal, Region, Zone


class Outlook:
    """What one sight saw last. It is worked out again only once something has changed."""

    def __init__(self) -> None:
        self.frustums: dict[int, list[Frustum]] = {}  # by region
        self.windows: Windows = {}
        self.matrix: Doubles = np.eye(4)
        self.rows: dict[str, Rows] = {}  # by model
        self.walked: object = None
        self.gathered: object = None


class Rooms:
    """A scene's regions and portals, and what is in them.

    Args:
        margin: The metres by which a region's side may miss its wall.
        outdoors: The index of what is in no region.
    """

    def __init__(self, margin: float, outdoors: Structure) -> None:
        self._margin = margin
        self._outdoors: Structure = outdoors
        self._fixtures: Sequence[Fixture[Any]] = ()
        self._shapes: list[object] = []
        self._is_open: tuple[bool, ...] = ()
        self._indexes: list[Structure] = []
        self._lay_out([])

    def follow(
        self, fixtures: Sequence[Fixture[Any]], models: dict[str, InstanceBoxes], frame: int
    ) -> None:
        """Takes in a view's fixtures, and the boxes of some of its models."""
        if fixtures is not self._fixtures:
            self._fixtures, zones = fixtures, [e for e in fixtures if isinstance(e.data, Zone)]
            if (shapes := list(map(_shape_of, zones))) != self._shapes:
                self._shapes = shapes
                self._lay_out(zones)
            closed = {e.path for e in zones if isinstance(e.data, Portal) and not e.data.open}
            self._is_open = tuple(each.path not in closed for each in self.layout.portals)
        self._contents.follow(models, frame)

    def walk(self, view_projection: glm.mat4, outlook: Outlook) -> None:
        """Brings an outlook's windows and frustums up to date."""
        if (walked := (self.layout, self._is_open, view_projection.to_bytes())) != outlook.walked:
            matrix = outlook.matrix = np.array(view_projection.to_list()).T
            outlook.windows = self._walker.windows(matrix, self._is_open)
            outlook.frustums = {
                region: [Frustum(each.planes(matrix)) for each in windows]
                for region, windows in outlook.windows.items()
            }
            outlook.walked, outlook.gathered = walked, None

    def meet(self, one: Outlook, other: Outlook) -> bool:
        """Whether two sights may see some place in common."""
        for region in one.windows.keys() & other.windows.keys():
            for own, others in itertools.product(one.windows[region], other.windows[region]):
                if not (
                    own.misses(one.matrix, others.planes(other.matrix), self._margin)
                    or others.misses(other.matrix, own.planes(one.matrix), self._margin)
                ):
                    return True
        return False

    def gather(self, outlook: Outlook) -> None:
        """Brings its rows up to date, after `walk`."""
        if (edition := self._contents.edition) != outlook.gathered:
            found = (
                self._contents.touching(region, frustum)
                for region, frustums in outlook.frustums.items()
                for frustum in frustums
            )
            outlook.rows, outlook.gathered = self._contents.rows_of(merged(*found)), edition

    def sees(self, frustums: dict[int, list[Frustum]], boxes: Boxes) -> Mask:
        """False for each of any boxes that is hidden, as an object with those bounds would be."""
        places, regions = self.layout.members(boxes[:3].T, boxes[3:].T, (boxes[3:] - boxes[:3]).T)
        seen = np.zeros(boxes.shape[1], np.bool_)
        for region in frustums.keys() & set(regions.tolist()):
            own = places[regions == region]
            for frustum in frustums[region]:
                seen[own] |= frustum.touches(boxes[:, own])
        return seen

    def _lay_out(self, zones: list[Fixture[Zone]]) -> None:
        placed = (Placed(each.data, np.array(each.pose.to_list()).T, each.path) for each in zones)
        self.layout = layout = Layout(placed, self._margin)
        own: list[Structure] = [e.data.index for e in layout.regions if isinstance(e.data, Region)]
        indexes: list[Structure] = [self._outdoors, *own]
        self._walker = Walker(layout)
        if indexes == self._indexes:
            self._contents.move_to(layout)
        else:
            self._indexes, self._contents = indexes, Contents(layout, indexes)


def _shape_of(zone: Fixture[Zone]) -> object:
    """All of it but whether it is open."""
    return zone.path, zone.pose, zone.data.size if isinstance(zone.data, Portal) else zone.data
