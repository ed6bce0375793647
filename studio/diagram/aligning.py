"""New places for some boxes, from their rectangles."""

from collections.abc import Mapping
from typing import NamedTuple

from .model import Point

LEAST_GAP = 20


class Area(NamedTuple):
    """A rectangle."""

    at: Point
    size: Point

    def end(self, axis: int) -> float:
        """Its right edge, or its bottom."""
        return self.at[axis] + self.size[axis]

    def holds(self, other: "Area") -> bool:
        """Whether another lies wholly inside it."""
        return all(self.at[i] <= other.at[i] and other.end(i) <= self.end(i) for i in (0, 1))

    def placed(self, axis: int, start: float) -> Point:
        """Its corner, moved along one axis."""
        return (self.at[0], start) if axis else (start, self.at[1])


def around(areas: Mapping[str, Area]) -> Area:
    """The smallest rectangle that holds some."""
    left, top = (min(each.at[axis] for each in areas.values()) for axis in (0, 1))
    right, bottom = (max(each.end(axis) for each in areas.values()) for axis in (0, 1))
    return Area((left, top), (right - left, bottom - top))


def aligned(areas: Mapping[str, Area], axis: int, share: float) -> dict[str, Point]:
    """Lines up their near edges (a share of 0), their middles (0.5) or their far edges (1)."""
    whole = around(areas)
    line = whole.at[axis] + share * whole.size[axis]
    return {name: each.placed(axis, line - share * each.size[axis]) for name, each in areas.items()}


def distributed(areas: Mapping[str, Area], axis: int) -> dict[str, Point]:
    """Makes the gaps between them equal. The outer two stay, if there is room."""
    whole = around(areas)
    room = whole.size[axis] - sum(each.size[axis] for each in areas.values())
    gap, start, places = max(LEAST_GAP, room / (len(areas) - 1)), whole.at[axis], {}
    for name in sorted(areas, key=lambda name: areas[name].at[axis]):
        places[name] = areas[name].placed(axis, start)
        start += areas[name].size[axis] + gap
    return places
