"""A scene's regions and portals as the view shows them: what each joins, and what is amiss."""

import functools
from collections.abc import Collection, Iterator

import numpy as np

from ....runtime.visibility.region_layout import Layout, Placed
from ....runtime.visibility.regions import Portal, Region, RegionPart, Zone
from ... import theme
from . import shapes
from .arrangement import Arrangement
from .marks import FaceHandle, Lines, Mark, Subject, marks
from .space import Array, placed, vector

REGION, PART, PORTAL = "scene.region", "scene.region_part", "scene.portal"
ROOM, OPEN, CLOSED = "#6fd3a0", "#5cc8ff", "#9aa3b2"
PANE = vector([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])

_KINDS = {REGION: Region, PART: RegionPart, PORTAL: Portal}
_CROSS = np.stack([PANE[:2], PANE[2:]], axis=1)


@marks(*_KINDS)
def _handles(node: Subject) -> Iterator[Mark]:
    yield FaceHandle("size")


class Plan:
    """Those of its prefabs are as the last build had them. Each counts as its prefab's node."""

    def __init__(self, scene: Arrangement) -> None:
        self._scene = scene
        self.zones: list[Placed] = []
        self.nodes: dict[str, str] = {}  # by path
        for name in (name for name in scene.names if name in scene.shown):
            for zone in self._zones_of(name):
                self.zones.append(zone)
                self.nodes[zone.path] = name

    @functools.cached_property
    def layout(self) -> Layout:
        """As the game would find it."""
        return Layout(self.zones)

    @functools.cached_property
    def faults(self) -> dict[str, str]:
        """By path."""
        return dict(self.layout.faults()) if self.zones else {}

    def color_of(self, zone: Placed) -> str:
        """By its kind, unless it is at fault."""
        if zone.path in self.faults:
            return theme.ERROR
        return (OPEN if zone.data.open else CLOSED) if isinstance(zone.data, Portal) else ROOM

    def lit(self, chosen: Collection[str]) -> set[str]:
        """The paths of some nodes' zones, of what those are joined to, and of those at fault."""
        if not self.zones:
            return set()
        layout, own = self.layout, {path for path, name in self.nodes.items() if name in chosen}
        found = own | self.faults.keys()
        for portal, pairs in zip(layout.portals, layout.joins, strict=True):
            ends = {layout.name_of(end) for pair in pairs for end in pair}
            found |= ends if portal.path in own else {portal.path} if ends & own else set()
        parts = (zone.path for zone in self.zones if isinstance(zone.data, RegionPart))
        return found | {path for path in parts if path.rpartition("/")[0] in found}

    def lines(self, zone: Placed, *, is_selected: bool) -> Lines:
        """A portal is its rim, crossed while it is closed. Selected, it shows its depth too."""
        segments = [shapes.box(2)] if is_selected or not isinstance(zone.data, Portal) else []
        if isinstance(zone.data, Portal):
            segments += [shapes.line(*PANE, PANE[0]), *([] if zone.data.open else [_CROSS])]
        return Lines(placed(zone.cube, np.concatenate(segments)), self.color_of(zone), True)

    def caption(self, name: str) -> str:
        """What a node's portal joins, or where its region leads."""
        if not self.zones:
            return ""
        layout, path = self.layout, self._scene.path(name)
        for portal, pairs in zip(layout.portals, layout.joins, strict=True):
            if portal.path == path and pairs:
                joined = (" and ".join(map(layout.name_of, pair)) for pair in pairs)
                return f"{name} joins {', and '.join(joined)}."
        for number, region in enumerate(layout.regions, 1):
            if region.path == path and (beyond := {each.beyond for each in layout.links[number]}):
                return f"{name} leads to {', '.join(map(layout.name_of, sorted(beyond)))}."
        return ""

    def _zones_of(self, name: str) -> Iterator[Placed]:
        scene = self._scene
        kind, built = _KINDS.get(scene.boxes[name].subtitle), scene.survey.zones.get(name, ())
        if kind and (size := scene.ports(name).vector("size")) is not None:
            zone: Zone = kind(tuple(size.tolist()))
            if scene.ports(name).value("open") is False:
                zone = Portal(zone.size, open=False)
            yield Placed(zone, scene.matrix(name), scene.path(name))
        else:
            for zone, matrix, below in built:
                yield Placed(zone, scene.matrix(name) @ matrix, scene.path(name) + below)


def pane_of(portal: Placed) -> Array:
    """Its (4, 3) corners."""
    return placed(portal.cube, PANE)
