"""Where a line may start or end."""

import math
from collections.abc import Iterator, Sequence

from .geometry import STEP, Point, Rect, snapped
from .obstacles import legs_of
from .pathfinding import Door

_CORNER = 9  # no arrow meets a box nearer to a corner than this
_ROUND = 40  # a box smaller than this is a mark, and is met only in the middle of a side
_MOST_DOORS = 40


def doors_round(rect: Rect, wanted: Point, facing: Point) -> list[Door]:
    """Those on a box's four sides. They cost more as they are further from level with `wanted`.

    A long side has only some, but always the one that is `facing` a point.
    """
    doors = []
    for axis in (0, 1):
        low, high, middle = rect[1 - axis], rect[3 - axis], wanted[1 - axis]
        places = [rect.centre[1 - axis]]
        if max(rect.size) >= _ROUND and high - low >= 3 * STEP:
            first, last = math.ceil((low + _CORNER) / STEP), math.floor((high - _CORNER) / STEP)
            every = (last - first) // _MOST_DOORS + 1
            level = snapped(facing[1 - axis]) / STEP
            steps = [*range(first, last + 1, every), *([level] if first <= level <= last else [])]
            places = [float(n * STEP) for n in steps] or places
        for place in places:
            off = abs(place - middle)
            for sign, edge in ((-1, rect[axis]), (1, rect[axis + 2])):
                at = (place, edge) if axis else (edge, place)
                doors.append(Door(at, axis, sign, 1.1 * min(off, 30) + 0.15 * off))
    return doors


def loop_doors(rect: Rect, number: int) -> tuple[list[Door], list[Door]]:
    """Loops stand above and below their state in turn, each round the one before."""
    x, spread = snapped(rect.centre[0]), 2 * STEP + number // 2 * STEP
    side = 1 if number % 2 else -1
    doors = [
        door
        for door in doors_round(rect, rect.centre, rect.centre)
        if door.axis and door.sign == side
    ]
    starts, ends = (
        [
            d._replace(cost=2 * abs(d.at[0] - x - way * spread))
            for d in doors
            if way * (d.at[0] - x) > 0
        ]
        for way in (-1, 1)
    )
    return starts or doors[:1], ends or doors[-1:]


def branchings(lines: Sequence[Sequence[Point]]) -> Iterator[Door]:
    """Where a fork's next branch may leave those before it: past the label, short of the head."""
    for line in lines:
        for leg in legs_of(line):
            axis = int(leg.left == leg.right)
            first, last = math.ceil(leg[axis] / STEP) + 1, math.floor(leg[axis + 2] / STEP)
            for n in range(first, last, (last - first) // _MOST_DOORS + 1 if last > first else 1):
                at = (leg.left, float(n * STEP)) if axis else (float(n * STEP), leg.top)
                gone, left = (abs(at[0] - x) + abs(at[1] - y) for x, y in (line[0], line[-1]))
                yield Door(at, 1 - axis, 0, 3 * max(0, 70 - gone) + 20 * max(0, 25 - left))
