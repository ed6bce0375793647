"""What a terrain is covered with, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .grids import Floats, Grid

MAX_LAYERS = 8


@dataclass(frozen=True, eq=False)
class Layer:
    """One covering. Its rules lay it over the layers before it, and paint goes over all rules."""

    name: str = ""
    color: tuple[float, float, float] = (1.0, 1.0, 1.0)  # linear. It multiplies the texture
    roughness: float = 0.9
    texture: str = ""  # in the project, as is `normal_map`
    normal_map: str = ""
    tile: float = 4.0  # the metres that its images span
    bump: float = 1.0
    variation: float = 0.3  # how far its colour wanders from place to place
    lowest: float = -np.inf  # in metres, in the terrain's own space
    highest: float = np.inf
    height_fade: float = 2.0
    flattest: float = 0.0  # in degrees
    steepest: float = 90.0
    slope_fade: float = 8.0
    mask: Floats | None = None  # on the terrain's grid, from 0 to 1
    paint: Floats | None = None  # likewise

    def cover(self, heights: Floats, slopes: Floats) -> Any:
        """How much of what is below it its rules hide."""
        cover = band(heights, self.lowest, self.highest, self.height_fade)
        low, high = self.flattest or -np.inf, self.steepest if self.steepest < 90 else np.inf
        cover = cover * band(slopes, low, high, self.slope_fade)
        return cover if self.mask is None else cover * self.mask.clip(0, 1)


def band(values: Floats, low: float, high: float, fade: float) -> Any:
    """1 between two bounds, and 0 outside. It passes 0.5 at each, over a span of `fade`."""
    share: Any = np.float32(1)
    for bound, sign in (low, 1), (high, -1):
        if np.isfinite(bound):
            share = share * eased((values - bound) * (sign / max(fade, 1e-6)) + 0.5)
    return share


def eased(shares: Any) -> Any:
    """GLSL's `smoothstep` from 0 to 1."""
    shares = np.clip(shares, 0, 1)
    return shares * shares * (3 - 2 * shares)


def shares_of(layers: Sequence[Layer], grid: Grid, heights: Floats) -> NDArray[np.uint8]:
    """(layers, rows, columns): how much of each shows, out of 255. The first fills what is left."""
    slopes = grid.slopes(heights)
    painted = sum((each.paint for each in layers if each.paint is not None), np.float32(0))
    left, excess = np.maximum(1 - painted, 0), np.maximum(painted, 1)
    shares = np.empty((len(layers), *grid.shape), np.uint8)
    for number, layer in reversed(list(enumerate(layers))):
        share = left * layer.cover(heights, slopes) if number else left
        left = left - share
        shares[number] = (
            share if layer.paint is None else share + layer.paint / excess
        ) * 255 + 0.5
    return shares
