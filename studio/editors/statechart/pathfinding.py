"""The cheapest line of level and upright legs across a window.

All that is in the way is a rectangle with a toll, a box as much as another arrow, so there is
always an answer. One pass of array arithmetic finds the best paths that have one more bend.
"""

import bisect
from array import array
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import xxhash

from .geometry import STEP, Array, Point, Rect, within

WALL = 1e5  # the toll, for each unit of length, of what must not be crossed
_MOST_BENDS = 24
_MOST_LINES = 100  # along one axis; beyond it, only the lines near something's edge are tried
_NEAR_EDGES = np.arange(-3, 4) * STEP
# A small chart is routed afresh at each edit and undo, though most of its lines have been seen.
_MOST_KNOWN = 10_000
_known: OrderedDict[int, tuple[list[Point], float]] = OrderedDict()


class Door(NamedTuple):
    """A point where a line may start or end."""

    at: Point
    axis: int  # along which the line runs there
    sign: int  # which way is out, or 0 for either
    cost: float = 0


def cheapest(
    window: Rect,
    zones: Array,
    starts: Sequence[Door],
    ends: Sequence[Door],
    middle: Point,
    bend: float,
) -> tuple[list[Point], float]:
    """The corners of a line, and its cost. A corner costs `bend`, and least near `middle`.

    A row of `zones` is a rectangle, its toll for going across, and its toll for going down.
    """
    zones, doors = within(zones, window), [*starts, *ends]
    numbers = [*window, *middle, bend, len(starts), len(ends)]
    numbers += [each for (x, y), axis, sign, cost in doors for each in (x, y, axis, sign, cost)]
    key = xxhash.xxh3_128_intdigest(array("d", numbers).tobytes() + zones.tobytes())
    if key not in _known:
        _known[key] = _search(window, zones, starts, ends, middle, bend)
        if len(_known) > _MOST_KNOWN:
            _known.popitem(last=False)
    _known.move_to_end(key)
    points, cost = _known[key]
    return list(points), cost


def _search(
    window: Rect,
    zones: Array,
    starts: Sequence[Door],
    ends: Sequence[Door],
    middle: Point,
    bend: float,
) -> tuple[list[Point], float]:
    lines = [_lines(window, zones, [*starts, *ends], axis) for axis in (0, 1)]
    # Each table has a row for each line that runs along its axis.
    spent = [_running_costs(lines, zones, axis) for axis in (0, 1)]
    turns = bend + 0.01 * np.add.outer(abs(lines[1] - middle[1]), abs(lines[0] - middle[0]))
    bends = turns, turns.T
    seeds, opened = _seeds(lines, starts)
    goals, closed = _seeds(lines, ends)
    left = [_distances(lines[axis], [door.at[axis] for door in ends]) for axis in (0, 1)]
    to_go = np.add.outer(left[1], left[0])
    best = [each.copy() for each in seeds]
    for axis in (0, 1):
        rows = sorted({row for along, row, _ in opened if along == axis})
        best[axis][rows] = _spread(seeds[axis][rows], spent[axis][rows])
    exits = [np.nonzero(each < np.inf) for each in goals]
    idle = 0
    for turn in range(_MOST_BENDS):
        axis = turn % 2
        turned = best[1 - axis].T + bends[axis]
        found = min((best[a][exits[a]] + goals[a][exits[a]]).min(initial=np.inf) for a in (0, 1))
        hopeful = (turned < best[axis] - 1e-3) & (turned + (to_go.T if axis else to_go) < found)
        if len(rows := np.flatnonzero(hopeful.any(1))):
            lower = np.minimum(best[axis][rows], turned[rows])
            best[axis][rows], idle = _spread(lower, spent[axis][rows]), 0
        elif (idle := idle + 1) == 2:
            break

    cost, axis, row, place = min((best[a][r, p] + goals[a][r, p], a, r, p) for a, r, p in closed)
    points = [closed[axis, row, place].at]
    while True:
        turned = best[1 - axis][:, row] + bends[axis][row]
        walk = abs(spent[axis][row] - spent[axis][row, place])
        place = int(np.argmin(np.minimum(seeds[axis][row], turned) + walk))
        if seeds[axis][row, place] <= turned[place]:
            return [opened[axis, row, place].at, *reversed(points)], float(cost)
        along, across = float(lines[axis][place]), float(lines[1 - axis][row])
        points.append((across, along) if axis else (along, across))
        axis, row, place = 1 - axis, place, row


def _lines(window: Rect, zones: Array, doors: Sequence[Door], axis: int) -> Array:
    low, high = window[axis], window[axis + 2]
    if high - low <= _MOST_LINES * STEP:
        lines = np.arange(np.ceil(low / STEP), high / STEP) * STEP
    else:
        edges = zones[zones[:, 4] >= WALL][:, [axis, axis + 2]].ravel()
        edges = np.append(edges, [low, high, *(door.at[axis] for door in doors)])
        lines = np.add.outer(np.unique(np.round(edges / STEP)) * STEP, _NEAR_EDGES).ravel()
        lines = lines[(low <= lines) & (lines <= high)]
    own = [door.at[axis] for door in doors if door.axis != axis or not door.sign]
    return np.unique(np.append(lines, [low, high, *own]))


def _running_costs(lines: list[Array], zones: Array, axis: int) -> Array:
    """What it costs to get to each point of each line from that line's start."""
    along, across = lines[axis], lines[1 - axis]
    zones = zones[zones[:, 4 + axis] > 0]
    first = np.maximum(np.searchsorted(along, zones[:, axis], "right"), 1)
    last = np.maximum(np.searchsorted(along, zones[:, axis + 2], "left") + 1, first)
    top = np.searchsorted(across, zones[:, 1 - axis], "left")
    bottom = np.searchsorted(across, zones[:, 3 - axis], "right")
    # Each zone marks its four corners, and two running sums fill it in.
    width, toll = len(along) + 2, zones[:, 4 + axis]
    corners = [
        top * width + first,
        bottom * width + last,
        top * width + last,
        bottom * width + first,
    ]
    marks = np.bincount(
        np.concatenate(corners),
        np.concatenate([toll, toll, -toll, -toll]),
        (len(across) + 1) * width,
    )
    tolls = marks.reshape(-1, width).cumsum(0).cumsum(1)[:-1, :-2]
    return ((1 + tolls) * np.diff(along, prepend=along[0])).cumsum(1)


def _seeds(
    lines: list[Array], doors: Sequence[Door]
) -> tuple[list[Array], dict[tuple[int, int, int], Door]]:
    """The cost of each door, at the first point of the lattice outside it."""
    costs = [np.full((len(lines[1 - axis]), len(lines[axis])), np.inf) for axis in (0, 1)]
    found, plain = {}, [each.tolist() for each in lines]
    for door in doors:
        axis, along = door.axis, plain[door.axis]
        row = bisect.bisect_left(plain[1 - axis], door.at[1 - axis])
        place = bisect.bisect_left(along, door.at[axis] + door.sign / 2) - (door.sign < 0)
        place = min(max(place, 0), len(along) - 1)
        if (cost := door.cost + abs(along[place] - door.at[axis])) < costs[axis][row, place]:
            costs[axis][row, place], found[axis, row, place] = cost, door
    return costs, found


def _distances(line: Array, values: list[float]) -> Array:
    return np.maximum(0, np.maximum(min(values) - line, line - max(values)))


def _spread(costs: Array, spent: Array) -> Array:
    """The least costs after going any way along the rows."""
    forward = np.minimum.accumulate(costs - spent, axis=1) + spent
    backward = np.minimum.accumulate((costs + spent)[:, ::-1], axis=1)[:, ::-1] - spent
    return np.minimum(forward, backward)
