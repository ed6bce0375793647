"""What each brush does to the ground under it. No Qt, and all in a terrain's own space."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from ....runtime.terrain.filters import blurred
from ....runtime.terrain.grids import Floats, Grid, blended
from ....runtime.terrain.layers import eased
from ....runtime.terrain.noise import chances
from ....runtime.terrain.retouching import Window, widened, within

Tool = Literal["raise", "lower", "smooth", "flatten", "roughen", "paint", "erase"]
Spot = tuple[float, float]  # X and Z

OPPOSITES: dict[Tool, Tool] = {
    "raise": "lower",
    "lower": "raise",
    "paint": "erase",
    "erase": "paint",
    "roughen": "smooth",
}
PAINTS = "paint", "erase"

_SPACING = 0.2  # of the radius, between one dab and the next
_RISE = 0.08  # of the radius, for a dab at full strength
_BLUR = 0.12  # of the radius
_GRAINS = (0.5, 0.5), (0.2, 0.22), (0.08, 0.1)  # the size of bumps, in radii, and their height


class Brush(NamedTuple):
    """Strength and softness go from 0 to 1."""

    tool: Tool = "raise"
    radius: float = 12.0
    strength: float = 0.5
    softness: float = 0.8  # the share of the radius over which it fades


def least_radius(grid: Grid) -> float:
    """A smaller brush could fall between the samples."""
    return 1.2 * max(grid.spacing)


class Stroke:
    """One drag. It changes `heights`, or else `paints`, in place, and only inside `window`."""

    def __init__(
        self,
        brush: Brush,
        grid: Grid,
        start: Spot,
        heights: Floats,
        paints: Mapping[str, Floats] | None = None,
        layer: str = "",
        limits: tuple[Floats, float] | None = None,
    ) -> None:
        """`limits` are the heights with no sculpting, and how far it may stray from those."""
        self.brush = brush._replace(radius=max(brush.radius, least_radius(grid)))
        self.grid, self.heights, self.paints, self.layer = grid, heights, paints or {}, layer
        self.window: Window | None = None
        self.dabs = 0
        self._at, self._limits, self._x, self._z = start, limits, grid.x, grid.z
        self._level = float(blended(heights, *np.array(self._sample_at(start))))
        self.dab()

    def to(self, spot: Spot) -> None:
        """Dabs along the way at even steps, so that the pointer's speed makes no difference."""
        step = _SPACING * self.brush.radius
        while (gap := math.dist(self._at, spot)) >= step:
            (x, z), share = self._at, step / gap
            self._at = x + (spot[0] - x) * share, z + (spot[1] - z) * share
            self.dab()

    def jump(self, spot: Spot) -> None:
        """Goes on from elsewhere."""
        self._at = spot

    def dab(self, share: float = 1.0) -> None:
        """Once more where it is, with a share of its strength."""
        (tool, radius, strength, softness), (x, z) = self.brush, self._at
        (column, row), (wide, deep) = self._sample_at(self._at), self.grid.spacing
        window = _span(row, radius / deep), _span(column, radius / wide)
        rows, columns = window = widened(window, 0, self.grid.shape)
        if rows.start >= rows.stop or columns.start >= columns.stop:
            return
        away = np.hypot(self._x[:, columns] - x, self._z[rows] - z) / radius
        weights = eased((1 - away) / max(softness, 1e-3)) * np.float32(strength * share)
        if tool in PAINTS:
            self._paint(window, weights * weights.max() ** 0.5)
        else:
            self._sculpt(window, weights)
        self.window, self.dabs = _joined(self.window or window, window), self.dabs + 1

    def _sample_at(self, spot: Spot) -> tuple[float, float]:
        (wide, deep), grid = self.grid.spacing, self.grid
        return (spot[0] + grid.width / 2) / wide, (spot[1] + grid.depth / 2) / deep

    def _sculpt(self, window: Window, weights: Floats) -> None:
        (tool, radius, *_), heights = self.brush, self.heights[window]
        if tool == "smooth":
            heights += (self._smoothed(window) - heights) * weights
        elif tool == "flatten":
            heights += (self._level - heights) * weights
        else:
            way = self._bumps(window) if tool == "roughen" else 1 if tool == "raise" else -1
            heights += way * weights * (_RISE * radius)
        if self._limits:
            bare, reach = self._limits[0][window], self._limits[1]
            heights.clip(bare - reach, bare + reach, heights)

    def _paint(self, window: Window, weights: Floats) -> None:
        """Paint goes over other paint. The eraser takes off its own layer's alone."""
        is_painting = self.brush.tool == "paint"
        for name, paint in self.paints.items():
            if is_painting or name == self.layer:
                goal = is_painting and name == self.layer
                paint[window] += (goal - paint[window]) * weights

    def _smoothed(self, window: Window) -> Floats:
        across, down = (max(_BLUR * self.brush.radius / each, 0.8) for each in self.grid.spacing)
        around = widened(window, math.ceil(3 * max(across, down)), self.grid.shape)
        return blurred(self.heights[around], down, across)[within(window, around)]

    def _bumps(self, window: Window) -> Floats:
        """They are fixed to the ground, so that dabs add up, and don't average out."""
        total, (rows, columns) = np.zeros(self.heights[window].shape), window
        for seed, (size, height) in enumerate(_GRAINS):
            cell = max(size * self.brush.radius, 1.5 * max(self.grid.spacing))
            x, z = ((e - e.flat[0]) / cell for e in (self._x, self._z))
            x, z = x[:, columns], z[rows]
            left, top = x.astype(np.int64), z.astype(np.int64)
            lattice = chances(
                seed,
                np.arange(top.min(), top.max() + 2)[:, None],
                np.arange(left.min(), left.max() + 2),
            )
            spots = left - left.min() + eased(x - left), top - top.min() + eased(z - top)
            total = total + blended(lattice, *spots) * height
        return total


def _span(middle: float, reach: float) -> slice:
    return slice(math.ceil(middle - reach), math.floor(middle + reach) + 1)


def _joined(one: Window, other: Window) -> Window:
    rows, columns = (
        slice(min(a.start, b.start), max(a.stop, b.stop)) for a, b in zip(one, other, strict=True)
    )
    return rows, columns
