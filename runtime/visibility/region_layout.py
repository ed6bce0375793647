"""How a scene's regions lie: which holds which, what each portal joins, and what is in each.

Regions have numbers, and the outdoors is 0. A region that lies wholly in another is cut out of that
one, as all are out of the outdoors. Where two only overlap, a place is in both.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .region_boxes import BoxSet, Doubles, Ints, Slabs, Span, spans_in, without
from .regions import MARGIN, Portal, Region, RegionPart, Zone

Row = tuple[float, ...]

OUTDOORS = 0
_HAIR, _FARTHEST = 0.01, 1e9  # metres
_WIDEST_STANDING = 3.0  # metres. What is wider both ways may be a storey, with its floor
_PROBES = np.array([(x, y, z) for z in (1, -1) for x in (0, -0.6, 0.6) for y in (0, -0.6, 0.6)])


class Placed(NamedTuple):
    """A region, a part of one or a portal, in the world."""

    data: Zone
    matrix: Doubles  # (4, 4), from its object's space
    path: str

    @property
    def cube(self) -> Doubles:
        """What makes its box of the cube from -1 to 1."""
        return self.matrix * (*(side / 2 for side in self.data.size), 1)


class Link(NamedTuple):
    """A way out of a region."""

    portal: int
    side: int  # 1 if the region is in front of the portal, and -1 if it is behind
    beyond: int


class Fault(NamedTuple):
    """A mistake in how regions and portals are placed."""

    path: str
    message: str


class Layout:
    """Some regions and portals, as they stand. Which portals are open is no part of it.

    Attributes:
        regions: Each by its number, less one.
        portals: Each by its number.
        parents: The region round each.
        joins: For each portal, the pairs of a region in front of it and one behind.
        links: The ways out of each region.
        boxes: Those of the regions, then the bare pieces of their sides, then the portals'.
        labels: For each of `boxes`, a region that what touches it may be in.
        own_boxes: How many of `boxes` are the regions' own.
    """

    def __init__(self, zones: Iterable[Placed], margin: float = MARGIN) -> None:
        self.margin, zones = margin, list(zones)
        cubes = np.array([each.cube for each in zones], np.float64).reshape(-1, 4, 4)
        is_solid = np.abs(np.linalg.det(cubes)) > 1e-12  # and not scaled to nothing
        zones, cubes = list(itertools.compress(zones, is_solid)), cubes[is_solid]
        self.regions = [each for each in zones if isinstance(each.data, Region)]
        self.portals = [each for each in zones if isinstance(each.data, Portal)]
        self.count = len(self.regions) + 1
        self._numbers = {each.path: number for number, each in enumerate(self.regions, 1)}
        owners = np.array([self._owner_of(each) for each in zones], np.intp)
        self._strays = [
            each
            for each, owner in zip(zones, owners, strict=True)
            if isinstance(each.data, RegionPart) and not owner
        ]
        self._rooms, self._owners = BoxSet(Slabs.of(cubes[owners > 0])), owners[owners > 0]
        self.own_boxes = len(self._owners)
        self._volumes = np.bincount(
            self._owners, np.abs(np.linalg.det(cubes[owners > 0])), self.count
        )
        self._neighbours = self._find_neighbours()
        self.parents = self._find_parents()
        self.portal_cubes = cubes[[isinstance(each.data, Portal) for each in zones]]
        self.joins = self._find_joins()
        self.links: list[list[Link]] = [[] for _ in range(self.count)]
        for portal, pairs in enumerate(self.joins):
            for front, back in pairs:
                self.links[front].append(Link(portal, 1, back))
                self.links[back].append(Link(portal, -1, front))

    def name_of(self, region: int) -> str:
        """A region's path, or else "the outdoors"."""
        return self.regions[region - 1].path if region else "the outdoors"

    def faults(self) -> list[Fault]:
        """A lone region isn't sealed: it may be a prefab, or all that there is."""
        found = [
            Fault(each.path, "it is part of nothing. List it in the `children` of a scene.region.")
            for each in self._strays
        ]
        for portal, pairs in zip(self.portals, self.joins, strict=True):
            if self.regions and not pairs:
                message = (
                    "it joins nothing, since both its sides are in one region or outdoors. Move it "
                    "onto a region's side, turn it to face through that, or make it deeper."
                )
                found.append(Fault(portal.path, message))
        if self.portals or len(self.regions) > 1:
            message = "it is sealed, so nothing is seen into or out of it. Give it a scene.portal."
            rooms = zip(self.regions, self.links[1:], strict=True)
            found += [Fault(each.path, message) for each, links in rooms if not links]
        return found

    @property
    def boxes(self) -> BoxSet:
        """See the class."""
        return self._labelled[0]

    @property
    def labels(self) -> Ints:
        """See the class."""
        return self._labelled[1]

    def changes_since(self, other: "Layout") -> tuple[Doubles, Doubles]:
        """The lowest and highest corners of the `boxes` that only one of the two has."""
        own, others = self._by_shape(), other._by_shape()
        both = own | others
        changed = np.reshape([both[each] for each in own.keys() ^ others.keys()], (-1, 2, 3))
        return changed[:, 0], changed[:, 1]

    def _by_shape(self) -> dict[bytes, Doubles]:
        (normals, lows, highs), labels = self.boxes.slabs, self.labels
        is_own = np.arange(len(labels)) < self.own_boxes
        shapes = np.column_stack(
            [normals.reshape(-1, 9), lows, highs, labels, self.parents[labels], is_own]
        )
        bounds = np.stack([self.boxes.lows, self.boxes.highs], axis=1)
        return dict(zip((each.tobytes() for each in shapes), bounds, strict=True))

    def members(self, lows: Doubles, highs: Doubles, sizes: Doubles) -> tuple[Ints, Ints]:
        """The pairs of an upright box and a region that it is in, in the order of the boxes.

        Each box counts as bigger by the margin, so that a wall is in the rooms on both its sides.
        But what stands on a floor isn't also in the room below, or outdoors. That goes by
        `sizes`, which are the things' own.
        """
        lows = np.fmax(lows, -_FARTHEST, dtype=np.float64) - self.margin  # NaN is anywhere
        highs = np.fmin(highs, _FARTHEST, dtype=np.float64) + self.margin
        is_narrow = np.minimum(sizes[:, 0], sizes[:, 2]) < _WIDEST_STANDING
        lows[is_narrow & (sizes[:, 1] > 2 * self.margin), 1] += self.margin + _HAIR
        return self.regions_of(len(lows), *self.boxes.touched(lows, highs))

    def regions_of(self, count: int, things: Ints, boxes: Ints) -> tuple[Ints, Ints]:
        """Likewise for some things, from each pair of a thing and one of `boxes` it touches."""
        starts, labels, is_own = things * self.count, self.labels[boxes], boxes < self.own_boxes
        inside = np.append((starts + labels)[is_own], np.arange(count) * self.count)
        cut_out = (starts + self.parents[labels])[is_own]
        keys = np.union1d(inside[~np.isin(inside, cut_out)], (starts + labels)[~is_own])
        return keys // self.count, keys % self.count

    def _owner_of(self, zone: Placed) -> int:
        path = "" if isinstance(zone.data, Portal) else zone.path
        while path and path not in self._numbers:
            path = path.rpartition("/")[0]
        return self._numbers.get(path, OUTDOORS)

    def _find_neighbours(self) -> list[list[tuple[int, Span, bool]]]:
        """For each box, the others near it: their bounds in its axes, and if those are exact."""
        rooms, gap = self._rooms, 2 * self.margin + _HAIR
        own, other = rooms.near(rooms.lows - gap, rooms.highs + gap)
        lows, highs, is_alike = spans_in(rooms.slabs, own, other)
        found: list[list[tuple[int, Span, bool]]] = [[] for _ in self._owners]
        columns = (each.tolist() for each in (own, other, lows, highs, is_alike))
        for box, neighbour, low, high, is_exact in zip(*columns, strict=True):
            if box != neighbour:
                found[box].append((neighbour, (low, high), is_exact))
        return found

    def _find_parents(self) -> Ints:
        """The smallest of the larger regions that hold every corner of each."""
        corners = self._rooms.slabs.corners().reshape(-1, 3)
        points, boxes = self._rooms.touched(corners - self.margin, corners + self.margin)
        holders: list[set[int]] = [set() for _ in corners]
        for point, owner in zip(points.tolist(), self._owners[boxes].tolist(), strict=True):
            holders[point].add(owner)
        common: dict[int, set[int]] = {}
        for owner, held_by in zip(self._owners.repeat(8).tolist(), holders, strict=True):
            common[owner] = common.get(owner, held_by) & held_by
        parents, volumes = np.zeros(self.count, np.intp), self._volumes.tolist()
        for region, others in common.items():
            larger = (each for each in others if volumes[each] > volumes[region])
            holding = [each for each in larger if self._fills(each, region)]
            parents[region] = min(holding, key=volumes.__getitem__, default=OUTDOORS)
        return parents

    def _fills(self, outer: int, inner: int) -> bool:
        """Whether it has the middles of the boxes too. A ring of halls hasn't its yard's."""
        middles = self._rooms.slabs.take(self._owners == inner).corners().mean(axis=1)
        points, boxes = self._rooms.touched(middles, middles)
        return len(set(points[self._owners[boxes] == outer].tolist())) == len(middles)

    def _find_joins(self) -> list[list[tuple[int, int]]]:
        cubes, across = self.portal_cubes, len(_PROBES) // 2
        points = (_PROBES @ cubes[:, :3, :3].transpose(0, 2, 1) + cubes[:, None, :3, 3]).reshape(
            -1, 3
        )
        found = self.regions_of_points(points)
        joins = []
        for start in range(0, len(found), 2 * across):
            pairs: set[tuple[int, int]] = set()
            for probe in range(start, start + across):
                front, back = found[probe], found[probe + across]
                pairs.update(itertools.product(front - back or front, back - front or back))
            joins.append(sorted(pair for pair in pairs if pair[0] != pair[1]))
        return joins

    def regions_of_points(self, points: Doubles) -> list[set[int]]:
        """The innermost regions at each."""
        found = [{OUTDOORS} for _ in points]
        places, boxes = self._rooms.touched(points - _HAIR, points + _HAIR)
        for place, owner in zip(places.tolist(), self._owners[boxes].tolist(), strict=True):
            found[place].add(owner)
        parents = self.parents.tolist()
        return [each - {parents[region] for region in each if region} for each in found]

    @functools.cached_property
    def _labelled(self) -> tuple[BoxSet, Ints]:
        rooms = self._rooms.slabs
        sides = [(box, *span) for box in range(self.own_boxes) for span in self._bare_sides(box)]
        of = np.array([box for box, _, _ in sides], np.intp)
        lows, highs = (np.array([each[n] for each in sides]).reshape(-1, 3) for n in (1, 2))
        ends = [
            (n, end) for n, pairs in enumerate(self.joins) for end in {*itertools.chain(*pairs)}
        ]
        portals, regions = np.array(ends, np.intp).reshape(-1, 2).T
        # A portal's box is as much smaller as things are bigger, or it would gather half a room.
        doorways = Slabs.of(self.portal_cubes).take(portals)
        inset = np.minimum((doorways.highs - doorways.lows) / 2, self.margin)
        doorways = doorways._replace(lows=doorways.lows + inset, highs=doorways.highs - inset)
        groups = rooms, Slabs(rooms.normals[of], lows, highs), doorways
        labels = self._owners, self.parents[self._owners[of]], regions
        slabs = Slabs(*(np.concatenate(parts) for parts in zip(*groups, strict=True)))
        return BoxSet(slabs), np.concatenate(labels)

    def _bare_sides(self, box: int) -> list[Span]:
        """Where a box meets what is round its region. A gap as thin as a wall is taken for one."""
        low, high = self._rooms.slabs.lows[box].tolist(), self._rooms.slabs.highs[box].tolist()
        around = self.parents[self._owners[box]]
        covers = tuple(
            (*span[0], *span[1])
            for other, span, is_exact in self._neighbours[box]
            if is_exact and self.parents[self._owners[other]] == around
        )
        return _uncovered(tuple(low), tuple(high), covers, self.margin + _HAIR)


@functools.lru_cache(maxsize=2048)  # when one room moves, the others' stay the same
def _uncovered(low: Row, high: Row, covers: tuple[Row, ...], margin: float) -> list[Span]:
    """The pieces of a box's sides that no other box lies against."""
    found: list[Span] = []
    for axis, (face, way) in itertools.product(range(3), ((low, -1), (high, 1))):
        start, end = [*low], [*high]
        start[axis] = end[axis] = at = face[axis]
        pieces: list[Span] = [(start, end)]
        for span in covers:
            nearer, farther = sorted((height - at) * way for height in span[axis::3])
            if nearer < 2 * margin and farther > margin:
                least, most = [n - margin for n in span[:3]], [n + margin for n in span[3:]]
                least[axis], most[axis] = at - 1, at + 1
                pieces = without(pieces, least, most)
        found += pieces
    return found
