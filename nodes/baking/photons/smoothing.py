"""Takes the grain out of bounced light, which changes slowly, and leaves all else sharp."""

import itertools

import numpy as np

from ..tracing.sampling import Floats, dot, unit


def smoothed(shown: Floats, albedo: Floats, normals: Floats, positions: Floats) -> Floats:
    """Blurs the light behind a (height, width, 3) picture, but not across creases or gaps."""
    height, width, _ = shown.shape
    normals, total, weights = unit(normals), shown, albedo
    for step in 1, 2, 3:
        last, last_weights = total, weights
        total, weights = last.copy(), last_weights.copy()
        for down, right in itertools.product((-step, 0, step), repeat=2):
            if not (down or right) or abs(down) >= height or abs(right) >= width:
                continue
            here = _span(-down, height), _span(-right, width)
            there = _span(down, height), _span(right, width)
            rise = dot(unit(positions[there] - positions[here]), normals[here])
            likeness = dot(normals[here], normals[there]).clip(0, 1) ** 32 * np.exp(-50 * rise**2)
            share = likeness[..., None] * (0.25 if down and right else 0.5)
            total[here] += last[there] * share
            weights[here] += last_weights[there] * share
    return np.where(albedo > 1e-4, albedo * total / np.maximum(weights, 1e-4), shown)


def _span(shift: int, size: int) -> slice:
    return slice(max(shift, 0), size + min(shift, 0))
