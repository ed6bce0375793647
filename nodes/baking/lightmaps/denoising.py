"""Smooths away as much as noise can explain, and no more."""

import numpy as np

from ....runtime.assets.model import Floats
from ..tracing.sampling import Array, Rows, brightness
from .sampling import Estimate

_LEVELS = 3  # each reaches twice as far as the last
_SPARK_LEVELS = 5
_DOUBT = 2.5  # standard deviations: a sharper bend in the light is taken for an edge
_LEFT = 0.6  # of the variance, after one pass


def denoised(estimate: Estimate, neighbours: Rows) -> Floats:
    """It goes only from neighbour to neighbour, so never through a wall or to another island.

    It judges how the light bends, not how it slopes, so an even gradient stays as it is.
    """
    sparks = _sparks(estimate, neighbours)
    light = calm = estimate.light - sparks
    variance = _blurred((np.sqrt(estimate.variance) - brightness(sparks)) ** 2, neighbours, 2)
    passes, sparks = [], _blurred(sparks, neighbours, _SPARK_LEVELS)
    for _ in range(_LEVELS):
        for sides in neighbours:
            bend = _bend(light, sides)
            surprise = brightness(abs(bend)) / (_DOUBT * np.sqrt(variance) + 1e-12)
            shares = (0.55 / (1 + np.minimum(surprise, 1e3) ** 4))[:, None]
            light, variance = light + bend * shares, variance * _LEFT
            passes.append((sides, shares))
        neighbours = np.take_along_axis(neighbours, neighbours, axis=2)
    # Whatever of the removed part is smooth was light, not noise, and goes back: Tukey's twicing.
    removed = calm - light
    for sides, shares in passes:
        removed += _bend(removed, sides) * shares
    return np.maximum(light + removed, light / 2) + sparks


def _sparks(estimate: Estimate, neighbours: Rows) -> Floats:
    """What rare rays have added, by hitting something small and bright. It is spread, not lost."""
    light, deviation = estimate.light, np.sqrt(estimate.variance)
    unusual = np.maximum(deviation - _blurred(deviation, neighbours, _LEVELS), 0)
    above = np.maximum(light - light[neighbours].mean(axis=(0, 1)), 0)
    return above * np.minimum(2 * unusual / (brightness(above) + 1e-20), 1)[:, None]


def _blurred(values: Array, neighbours: Rows, levels: int) -> Array:
    for _ in range(levels):
        for sides in neighbours:
            values = values + _bend(values, sides) * 0.55
        neighbours = np.take_along_axis(neighbours, neighbours, axis=2)
    return values


def _bend(values: Array, sides: Rows) -> Array:
    before, after = values.take(sides, axis=0)
    return (before + after) / 2 - values
