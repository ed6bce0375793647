"""A 2D host's walls: rectangles that stop a line exactly, and a map of them to find ways on."""

import functools
import itertools
import math
from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...maths import Vec3
from .host_world import RayHit

if TYPE_CHECKING:
    from ...paths import PathMap

_CELLS = 4_000  # which Python searches within a frame or so, before numba is there
_MOST_ACROSS = 2_048
_MARGIN_GREY = 254  # the dearest ground that is no wall, so that a goal beside one is reached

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
        self._clearance, self._tile = clearance, tile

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

    @functools.cached_property
    def path_map(self) -> "PathMap":
        """A cell whose centre is in a wall is shut, and one that is too near a wall is dear."""
        import numpy as np

        from ...paths import PathMap
        from ...paths.running import RUNNER

        area, cell, clearance = self._area, self._cell(), self._clearance

        def cells(low: float, high: float, origin: float) -> slice:
            """Those that a span reaches into, and at least one, so that no wall is too thin."""
            first, last = (low - origin) / cell + 1e-6, (high - origin) / cell + 1e-6
            if first > last:
                first = last = (first + last) / 2
            start = math.floor(first)
            return slice(max(0, start), max(0, start + 1, math.ceil(last - 2e-6)))

        rows = cells(area.top, area.bottom, area.top).stop
        columns = cells(area.left, area.right, area.left).stop
        pixels = np.zeros((rows, columns), np.uint8)
        for margin, grey in ((max(0.0, clearance - cell / 2), _MARGIN_GREY), (-cell / 2, 255)):
            for left, top, right, bottom, _ in self._boxes:
                across = cells(left - margin, right + margin, area.left)
                pixels[cells(top - margin, bottom + margin, area.top), across] = grey
        RUNNER.never_waits = True  # a host's frame can't stand still while numba loads
        centre = Vec3(area.left + columns * cell / 2, 0, area.top + rows * cell / 2)
        return PathMap(pixels, center=centre, width=columns * cell)

    def _cell(self) -> float:
        """The side of a cell: fine enough for a walker's width, and a whole part of a tile."""
        width, height = self._area.right - self._area.left, self._area.bottom - self._area.top
        widest = self._clearance * 0.75 or math.inf
        least = max(width, height) / _MOST_ACROSS
        cell = max(min(math.sqrt(width * height / _CELLS), widest), least)
        if not self._tile:
            return cell
        parts = self._tile / cell
        return self._tile / max(1, math.ceil(parts) if cell == widest else int(parts))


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
