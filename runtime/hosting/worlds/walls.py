"""A 2D host's walls: rectangles that stop a line exactly, and a map of them to find ways on."""

import itertools
import math
from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from .host_world import RayHit

Rectangle = tuple[float, float, float, float]


class Box(NamedTuple):
    """A rectangle by its edges, and what the host gave for it."""

    left: float
    top: float
    right: float
    bottom: float
    given: Any

    @classmethod
    def of(cls, given: Any, what: str) -> "Box":
        """Raises `ValueError`."""
        try:
            x, y, width, height = map(float, getattr(given, "rect", given))
        except (TypeError, ValueError):
            x = y = width = height = math.nan
        if not (math.isfinite(x + y + width + height) and width >= 0 and height >= 0):
            raise ValueError(f"{what} is (left, top, width, height), and not {given!r:.60}")
        return cls(x, y, x + width, y + height, given)


class Walls:
    """They never change."""

    def __init__(self, walls: Iterable[Any], area: Any, clearance: float, tile: float = 0) -> None:
        self._boxes = [Box.of(each, "a wall") for each in walls]
        self._area = Box.of((0, 0, *area) if len(area) == 2 else area, "the area")
        if self._area.right == self._area.left or self._area.bottom == self._area.top:
            raise ValueError(f"the area {area!r:.60} is empty")
        if not 0 <= clearance < math.inf:
            raise ValueError(f"the clearance is a distance, and not {clearance!r}")
        from .wall_map import map_of  # it needs numpy, which a world with no walls doesn't

        self.path_map = map_of([each[:4] for each in self._boxes], self._area[:4], clearance, tile)

    def first_hit(
        self, start: Sequence[float], end: Sequence[float], ignore: Sequence[Any]
    ) -> RayHit | None:
        """A line that touches a wall is stopped, or it would slip between two that meet."""
        (x, y), (end_x, end_y) = start, end
        dx, dy = end_x - x, end_y - y
        low_x, high_x, low_y, high_y = min(x, end_x), max(x, end_x), min(y, end_y), max(y, end_y)
        soonest, found = 1.0, None
        for left, top, right, bottom, given in self._boxes:
            if left > high_x or right < low_x or top > high_y or bottom < low_y:
                continue
            in_x, out_x = _crossing(left - x, right - x, dx)
            in_y, out_y = _crossing(top - y, bottom - y, dy)
            share, out = max(in_x, in_y, 0.0), min(out_x, out_y)
            is_met = share < soonest and share <= out and out > 0
            if is_met and not any(given is each for each in ignore):
                normal = (-math.copysign(1, dx), 0) if in_x > in_y else (0, -math.copysign(1, dy))
                soonest, found = share, RayHit((x + dx * share, y + dy * share), given, normal)
        return found


def _crossing(low: float, high: float, step: float) -> tuple[float, float]:
    """The shares of a step at which it enters and leaves a band, which it is known to touch."""
    if not step:
        return -math.inf, math.inf
    return (low / step, high / step) if step > 0 else (high / step, low / step)


def rectangles_of(
    rows: Iterable[Iterable[Any]], tile: float, solid: Container[Any]
) -> tuple[list[Rectangle], tuple[float, float]]:
    """A grid's solid tiles, joined into few rectangles, and its size."""
    if not 0 < tile < math.inf:
        raise ValueError(f"a tile's side is a distance, and not {tile!r}")
    lines = rows.strip("\r\n").splitlines() if isinstance(rows, str) else rows
    grid = [[each in solid for each in row] for row in lines]
    found: list[Rectangle] = []
    above: dict[tuple[int, int], int] = {}  # the row at which each run of tiles began
    for y, row in enumerate([*grid, []]):
        runs, x = set(), 0
        for is_solid, group in itertools.groupby(row):
            count = len(list(group))
            runs |= {(x, count)} if is_solid else set()
            x += count
        for (x, count), top in above.items():
            if (x, count) not in runs:
                found.append((x * tile, top * tile, count * tile, (y - top) * tile))
        above = {run: above.get(run, y) for run in sorted(runs)}
    return found, (max(map(len, grid), default=0) * tile, len(grid) * tile)
