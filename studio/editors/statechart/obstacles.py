"""What arrows and labels keep clear of."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .geometry import Array, Point, Rect, as_array
from .model import Chart
from .nesting import Measures
from .pathfinding import WALL

Zone = tuple[float, ...]  # a rectangle, its toll for going across, and its toll for going down
_SKIRTS = (8, 3.0), (15, 2.5), (25, 0.3)  # how near a border a line runs, and the toll for that
_ON_A_LINE, _BESIDE_A_LINE, _OVER_A_LINE, _OVER_A_LABEL = 30.0, 0.5, 3.0, 40.0
_OVER_A_HEADER, _ON_A_SOCKET = 1.0, 20.0


class Obstacle(NamedTuple):
    """A box. One with a header is a parent, and is open to the arrows that end inside it."""

    rect: Rect
    header: Point = (0, 0)  # the size of its text
    sockets: tuple[Point, ...] = ()  # on its border, from its corner

    @property
    def body(self) -> Rect:
        """What is below its header."""
        return self.rect._replace(top=self.rect.top + self.header[1])

    def edges(self) -> list[Rect]:
        """What no label may cover, even that of an arrow which it is open to."""
        if not self.header[1]:
            return [self.rect]
        left, top, right, bottom = self.rect
        sides = Rect(left, top, left, bottom), Rect(right, top, right, bottom)
        return [Rect(left, top, right, self.body.top), *sides, Rect(left, bottom, right, bottom)]

    def zones(self) -> Iterator[Zone]:
        """Its tolls, apart from the wall that it is to most arrows."""
        left, top, right, bottom = self.rect
        for reach, toll in _SKIRTS:
            for y in {top, self.body.top, bottom}:
                yield left, y - reach, right, y + reach, toll, 0
            for x in (left, right):
                yield x - reach, top, x + reach, bottom, 0, toll
        for x, y in self.sockets:
            yield *Rect.about((left + x, top + y), (24, 16)), _ON_A_SOCKET, 0
        if self.header[1]:
            yield *Rect.at(self.rect.corner, self.header), WALL / 100, WALL / 100
            yield left, top, right, self.body.top, 4 * _OVER_A_HEADER, _OVER_A_HEADER


def obstacles_of(
    chart: Chart,
    rects: Mapping[str, Rect],
    measures: Measures,
    sockets: Mapping[str, tuple[Point, ...]],
) -> list[Obstacle]:
    """One for each box and initial mark."""
    headers = {name: measures.boxes[name] for name, each in chart.states.items() if each.children}
    return [Obstacle(at, headers.get(n, (0, 0)), sockets.get(n, ())) for n, at in rects.items()]


class Obstacles:
    """All the boxes, as arrays."""

    def __init__(self, obstacles: Iterable[Obstacle]) -> None:
        self.all = list(obstacles)
        self.parents = [(i, each) for i, each in enumerate(self.all) if each.header[1]]
        self.rects = as_array(each.rect for each in self.all)
        self.edges = as_array(edge for _, each in self.parents for edge in each.edges())
        self.zones = np.concatenate([as_array([], 6), *map(_zones_of, self.all)])

    def closed_to(self, ends: Sequence[Rect]) -> Array:
        """The boxes that an arrow with these ends has no business in."""
        is_closed = np.ones(len(self.all), dtype=bool)
        is_closed[[i for i, each in self.parents if any(map(each.rect.holds, ends))]] = False
        return self.rects[is_closed]

    def room_for(self, ends: Sequence[Rect]) -> Rect | None:
        """The body of the innermost parent that an arrow has no need to leave."""
        rooms = [
            each.body
            for _, each in self.parents
            if all(each.body.holds(end) or each.rect == end for end in ends)
            and any(map(each.body.holds, ends))
        ]
        return min(rooms, key=lambda room: room.size, default=None)


@functools.lru_cache(maxsize=4096)
def _zones_of(obstacle: Obstacle) -> Array:
    return as_array(obstacle.zones(), 6)


def legs_of(line: Sequence[Point]) -> list[Rect]:
    """A line's straight pieces."""
    return [Rect.between(a, b) for a, b in pairwise(line)]


def line_zones(line: Sequence[Point]) -> Iterator[Zone]:
    """The tolls that keep other lines off a line, and apart from it."""
    for leg in legs_of(line):
        left, top, right, bottom = leg
        if top == bottom:
            yield left - 1, top - 4, right + 1, top + 4, _ON_A_LINE, _OVER_A_LINE
            yield left, top - 14, right, top + 14, _BESIDE_A_LINE, 0
        else:
            yield left - 4, top - 1, left + 4, bottom + 1, _OVER_A_LINE, _ON_A_LINE
            yield left - 14, top, left + 14, bottom, 0, _BESIDE_A_LINE


def label_zone(label: Rect) -> Zone:
    """The toll for running under a label."""
    return *label.grown(3), _OVER_A_LABEL, _OVER_A_LABEL
