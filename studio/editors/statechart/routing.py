"""Leads arrows from border to border, round boxes and apart from each other, and labels them."""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from .doors import branchings, doors_round, loop_doors
from .geometry import STEP, Array, Point, Rect, around, as_array, meeting, midway
from .label_placing import place_label
from .model import Chart
from .nesting import LOOP, Measures
from .obstacles import Obstacle, Obstacles, label_zone, legs_of, line_zones
from .pathfinding import WALL, Door, cheapest

_MARGINS = 70, 300, 1500  # round its ends: how far an arrow looks for a way, at each try
_BEND, _WIRE_BEND = 60, 150  # the length that a corner is worth
Line = tuple[Point, ...]


class Request(NamedTuple):
    """An end that is only a point is a socket: a line leaves it rightward, or enters likewise."""

    source: Rect
    targets: tuple[Rect, ...]
    label: Point | None = None  # its size

    @property
    def ends(self) -> tuple[Rect, ...]:
        """The source, and then the targets."""
        return self.source, *self.targets


class Course(NamedTuple):
    """A line for each target. The first starts at the source, and each other on an earlier one."""

    lines: tuple[Line, ...]
    label: Rect | None = None

    def legs(self) -> list[Rect]:
        """The straight pieces of all its lines."""
        return [leg for line in self.lines for leg in legs_of(line)]

    def whole(self, index: int) -> Line:
        """The line to one target, all the way from the source."""
        line = self.lines[index]
        for earlier in range(index):
            way = self.whole(earlier)
            for number, leg in enumerate(legs_of(way)):
                if leg.nearest(line[0]) == line[0]:
                    return *way[: number + 1], *line
        return line

    def shifted(self, dx: float, dy: float) -> "Course":
        """Somewhere else."""
        lines = tuple(tuple((x + dx, y + dy) for x, y in line) for line in self.lines)
        return Course(lines, self.label and self.label.shifted(dx, dy))


class _Laid(NamedTuple):
    request: Request
    course: Course
    legs: Array
    zones: Array
    bounds: Rect


def requests_of(
    chart: Chart, rects: Mapping[str, Rect], measures: Measures
) -> dict[Hashable, Request]:
    """One for each arrow that leads anywhere, by its id."""
    return {
        key: Request(rects[a.source], tuple(rects[t] for t in a.targets), measures.labels.get(key))
        for key, a in chart.arrows.items()
        if a.targets
    }


class Router:
    """Lays arrows among some boxes. Given the router before it, it redoes only what it must.

    `effort` bounds the work, in short arrows. Those that are left over are only sketched.
    """

    def __init__(
        self,
        obstacles: Iterable[Obstacle],
        before: "Router | None" = None,
        effort: float = math.inf,
    ) -> None:
        self._effort = effort
        self._obstacles = Obstacles(obstacles)
        self._former = before._laid if before else {}
        known = set(before._obstacles.all) if before else set()
        moved = (each for each in self._obstacles.all if each not in known)
        self._new_edges = as_array(edge for each in moved for edge in each.edges())
        self._laid: dict[Hashable, _Laid] = {}
        self._zones, self._legs, self._labels = self._obstacles.zones, as_array([]), as_array([])

    def lay(self, requests: Mapping[Hashable, Request]) -> dict[Hashable, Course]:
        """The course of each. Those of an earlier call have right of way."""
        self._keep(requests)
        bundles: dict[frozenset[Rect], list[Hashable]] = {}
        for key, request in requests.items():
            bundles.setdefault(frozenset(request.ends), []).append(key)
        bundles = {ends: keys for ends, keys in bundles.items() if set(keys) - self._laid.keys()}
        # Short arrows first, since they have the least choice.
        for ends in sorted(bundles, key=_span):
            fresh = [key for key in bundles[ends] if key not in self._laid]
            self._effort -= len(fresh) * (1 + _span(ends) / 300)
            if self._effort >= 0:
                self._lay_bundle({key: requests[key] for key in fresh}, bundles[ends])
        laid = self._laid
        return {key: laid[key].course if key in laid else _sketch(r) for key, r in requests.items()}

    def _keep(self, requests: Mapping[Hashable, Request]) -> None:
        """Takes over the courses that still fit, where they were or carried along by their ends."""
        former = {key: self._former[key] for key in requests if key in self._former}
        bounds = as_array(each.bounds for each in former.values())
        touched = {
            key
            for key, row in zip(former, meeting(bounds, self._new_edges), strict=True)
            if row.any()
        }
        same = {key: each for key, each in former.items() if each.request == requests[key]}
        self._add({k: each for k, each in same.items() if k not in touched or self._fits(each)})
        carried = {}
        for key in (key for key in former if key not in same):
            request, course, *_ = former[key]
            dx, dy = (requests[key].source[i] - request.source[i] for i in (0, 1))
            ends = tuple(end.shifted(dx, dy) for end in request.ends)
            if (ends, request.label) == (
                requests[key].ends,
                requests[key].label,
            ):
                laid = _laid(requests[key], course.shifted(dx, dy))
                if self._fits(laid, as_array(_labels_of(carried.values()))):
                    carried[key] = laid
        self._add(carried)

    def _fits(self, laid: _Laid, more_labels: Array | None = None) -> bool:
        closed = self._obstacles.closed_to(laid.request.ends)
        if meeting(laid.legs, closed).any():
            return False
        taken = [closed, self._obstacles.edges, self._labels]
        taken += [] if more_labels is None else [more_labels]
        return not meeting(as_array(_labels_of([laid])), np.concatenate(taken)).any()

    def _add(self, laid: Mapping[Hashable, _Laid]) -> None:
        self._laid.update(laid)
        self._zones = np.concatenate([self._zones, *(each.zones for each in laid.values())])
        self._legs = np.concatenate([self._legs, *(each.legs for each in laid.values())])
        self._labels = np.concatenate([self._labels, as_array(_labels_of(laid.values()))])

    def _lay_bundle(self, requests: Mapping[Hashable, Request], bundle: list[Hashable]) -> None:
        """Arrows between the same boxes run side by side, and are labelled once all are there."""
        closed = self._obstacles.closed_to(next(iter(requests.values())).ends)
        walls = np.hstack([closed, np.full((len(closed), 2), WALL)])
        zones, courses = np.concatenate([walls, self._zones]), {}
        for key, request in requests.items():
            lines: list[Line] = []
            for target in request.targets:
                doors = self._doors(request, target, lines, bundle.index(key), len(bundle))
                lines.append(self._line(request, target, zones, *doors))
                zones = np.concatenate([zones, as_array(line_zones(lines[-1]), 6)])
            courses[key] = Course(tuple(lines))
        for key, course in courses.items():
            if size := requests[key].label:
                taken = np.concatenate([closed, self._obstacles.edges, self._labels])
                near = [
                    leg.grown(STEP)
                    for other in courses
                    if other != key
                    for leg in courses[other].legs()
                ]
                near += Course(course.lines[1:]).legs()
                others = np.concatenate([self._legs, as_array(near)])
                course = course._replace(label=place_label(_trunk(course), size, taken, others))
            self._add({key: _laid(requests[key], course)})

    def _doors(
        self, request: Request, target: Rect, lines: list[Line], lane: int, lanes: int
    ) -> tuple[list[Door], list[Door]]:
        source = request.source
        if source == target and not lines:
            return loop_doors(source, lane)
        aside = (lane - (lanes - 1) / 2) * 2 * STEP
        starts = list(branchings(lines)) or self._border(request, source, target, aside)
        return starts, self._border(request, target, source, aside)

    def _border(self, request: Request, rect: Rect, other: Rect, aside: float) -> list[Door]:
        if rect.size == (0, 0):
            return [Door(rect.corner, 0, 1 if rect == request.source else -1)]
        if rect.holds(other):  # a parent meets its own children from the inside
            body = self._obstacles.room_for([rect, other]) or rect
            doors = doors_round(
                body, (other.centre[0] + aside, other.centre[1] + aside), other.centre
            )
            inward = []
            for at, axis, sign, cost in doors:
                room = abs(at[axis] - other[axis + sign + 1]) - (request.label or (0, 0))[axis]
                inward.append(Door(at, axis, -sign, cost + 8 * max(0, 4 * STEP - room)))
            return inward
        return doors_round(rect, (rect.centre[0] + aside, rect.centre[1] + aside), other.centre)

    def _line(
        self, request: Request, target: Rect, zones: Array, starts: list[Door], ends: list[Door]
    ) -> Line:
        doors = around(Rect.at(door.at) for door in (*starts, *ends))
        room = self._obstacles.room_for(request.ends)
        if request.source == target:
            rim = target.grown(LOOP - 4)
            zones = np.concatenate([zones, [(*rim, 8, 0)]])
        middle = midway(request.source, target)
        bend = _WIRE_BEND if (0, 0) in (request.source.size, target.size) else _BEND
        line: list[Point] = []
        for margin in _MARGINS if self._effort == math.inf else _MARGINS[:1]:
            window = doors.grown(margin)
            if room and room.grown(1).holds(doors) and margin != _MARGINS[-1]:
                window = Rect(*map(max, window[:2], room[:2]), *map(min, window[2:], room[2:]))
            line, cost = cheapest(window, zones, starts, ends, middle, bend)
            if cost < (2 * sum(doors.size) + 800 if margin == _MARGINS[0] else WALL):
                break
        return tuple(line)


def _laid(request: Request, course: Course) -> _Laid:
    zones = [zone for line in course.lines for zone in line_zones(line)]
    labels = [course.label] if course.label else []
    zones += map(label_zone, labels)
    legs = course.legs()
    return _Laid(request, course, as_array(legs), as_array(zones, 6), around(legs + labels))


def _sketch(request: Request) -> Course:
    source = request.source
    lines = tuple((source.nearest(t.centre), t.nearest(source.centre)) for t in request.targets)
    return Course(
        lines, request.label and Rect.about(Rect.between(*lines[0]).centre, request.label)
    )


def _labels_of(laid: Iterable[_Laid]) -> Iterator[Rect]:
    return (each.course.label for each in laid if each.course.label)


def _span(ends: Collection[Rect]) -> float:
    gaps = (max(e[i] for e in ends) - min(e[i + 2] for e in ends) for i in (0, 1))
    return sum(max(0, gap) for gap in gaps)


def _trunk(course: Course) -> Line:
    """The part of a fork that all its targets share, if that is long enough for a label."""
    line = course.lines[0]
    for index, leg in enumerate(legs_of(line)):
        forks = [each[0] for each in course.lines[1:] if leg.grown(1).holds(Rect.at(each[0]))]
        if forks:
            trunk = (*line[: index + 1], min(forks, key=lambda at: math.dist(at, line[index])))
            return trunk if math.dist(trunk[0], trunk[-1]) >= 4 * STEP else line
    return line
