"""Smooths away as much as noise can explain, and no more."""

import numpy as np

from ....runtime.assets.model import Floats
from ..tracing.sampling import Rows, brightness
from .sampling import Estimate

_LEVELS = 3  # each reaches twice as far as the last
_DOUBT = 2.5  # standard deviations: a sharper bend in the light is taken for an edge
_LEFT = 0.6  # of the variance, after one pass


def denoised(estimate: Estimate, neighbours: Rows) -> Floats:
    """It goes only from neighbour to neighbour, so never through a wall or to another island.

    It judges how the light bends, not how it slopes, so an even gradient stays as it is.
    """
    light, variance = estimate
    for before, after in [*neighbours] * 3:
        variance = (variance + variance[before] + variance[after]) / 3
    passes = []
    for _ in range(_LEVELS):
        for sides in neighbours:
            bend = _bend(light, sides)
            surprise = brightness(abs(bend)) / (_DOUBT * np.sqrt(variance) + 1e-12)
            shares = (0.55 / (1 + np.minimum(surprise, 1e3) ** 4))[:, None]
            light, variance = light + bend * shares, variance * _LEFT
            passes.append((sides, shares))
        neighbours = np.take_along_axis(neighbours, neighbours, axis=2)
    # Whatever of the removed part is smooth was light, not noise, and goes back: Tukey's twicing.
    removed = estimate.light - light
    for sides, shares in passes:
        removed += _bend(removed, sides) * shares
    return np.maximum(light + removed, light / 2)


def _bend(values: Floats, sides: Rows) -> Floats:
    before, after = values.take(sides, axis=0)
    return (before + after) / 2 - values
