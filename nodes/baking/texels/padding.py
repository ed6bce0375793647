"""Spreading an image's islands outwards, so that filtering never reads an empty texel."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def padded(
    pixels: NDArray[Any], covered: NDArray[np.bool_], rings: int = 4, *, fill: bool = True
) -> NDArray[np.float32]:
    """A copy in which covered texels are as they were, and the others are like those nearby.

    Args:
        pixels: (height, width), or (height, width, channels).
        covered: (height, width).
        rings: How many texels each island grows by. Each is the mean of its known neighbours.
        fill: Whether the rest takes the mean of what is near it, for the smaller mip levels.
            Otherwise it is zero.
    """
    height, width = covered.shape
    known = np.pad(covered, 1)
    values = np.zeros((*known.shape, pixels.size // covered.size), np.float32)
    values[1:-1, 1:-1][covered] = pixels.reshape(height, width, -1)[covered]
    flat, is_known = values.reshape(known.size, -1), known.reshape(-1)
    steps = [(y * (width + 2) + x, 1 / (x * x + y * y)) for y, x in _AROUND]
    for _ in range(rings):
        beside = known[:, :-2] | known[:, 1:-1] | known[:, 2:]
        y, x = np.nonzero((beside[:-2] | beside[1:-1] | beside[2:]) & ~known[1:-1, 1:-1])
        ring = (y + 1) * (width + 2) + x + 1
        if not len(ring):
            break
        total = np.sum([is_known[ring + step] * weight for step, weight in steps], axis=0)
        flat[ring] = sum(flat[ring + step] * weight for step, weight in steps) / total[:, None]
        is_known[ring] = True
    values, known = values[1:-1, 1:-1], known[1:-1, 1:-1]
    if fill and known.any():
        values = _filled(values, known.astype(np.float32))
    return np.ascontiguousarray(values).reshape(pixels.shape)


_AROUND = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]


def _filled(sums: NDArray[np.float32], counts: NDArray[np.float32]) -> NDArray[np.float32]:
    """Means, with each empty texel taken from the first smaller mip level that has it."""
    means: Any = sums / np.maximum(counts, 1)[..., None]
    y, x = np.nonzero(counts == 0)
    if len(y):
        means[y, x] = _filled(_halved(sums), _halved(counts))[y // 2, x // 2]
    return means


def _halved(values: NDArray[np.float32]) -> NDArray[np.float32]:
    for axis in (0, 1):
        values = np.add.reduceat(values, np.arange(0, values.shape[axis], 2), axis=axis)
    return values
