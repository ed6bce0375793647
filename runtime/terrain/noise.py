"""Fractal noise on a grid. It is a function of the place in metres, whatever the grid."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .grids import Floats, Grid

_FINER = 2.07  # from one octave to the next. It isn't 2, so that their lattices never line up


def chances(seed: int, *places: Any) -> Any:
    """From -1 to 1, for whole numbers that broadcast. It is the same on every machine."""
    mixed = np.array([seed & 0xFFFFFFFF], np.uint32) * np.uint32(0x9E3779B1)
    for place in places:
        mixed = (mixed ^ np.asarray(place).astype(np.uint32)) * np.uint32(0x85EBCA6B) + np.uint32(1)
        mixed = (mixed ^ (mixed >> 15)) * np.uint32(0xC2B2AE35)
        mixed ^= mixed >> 13
    return (mixed >> 8).astype(np.float32) * np.float32(2.0**-23) - 1


def octave(grid: Grid, size: float, seed: int) -> Floats:
    """Mostly from -1 to 1, with a slope and a height drawn for each point of a lattice.

    It is worked out along the lattice's rows and then between them, so a sample costs little.
    """
    shifts = chances(seed, [1, 2])
    (left, across), (top, down) = (
        np.divmod(places.ravel().astype(np.float64) / size + shift, 1)
        for places, shift in zip((grid.x, grid.z), shifts, strict=True)
    )
    left, top = left.astype(np.int64), top.astype(np.int64)
    columns, rows = np.arange(left[0], left[-1] + 2), np.arange(top[0], top[-1] + 2)[:, None]
    level, by_x, by_z = (chances(seed, each, columns, rows) for each in range(3))
    left, top = left - left[0], top - top[0]
    across, down = across.astype(np.float32), down.astype(np.float32)[:, None]
    share = _quintic(across)
    near, far = (level[:, left + n] * 0.45 + by_x[:, left + n] * (across - n) for n in range(2))
    heights = near + (far - near) * share
    rises = by_z[:, left] * (1 - share) + by_z[:, left + 1] * share
    total, share = np.zeros(grid.shape, np.float32), _quintic(down)
    for n, weight in enumerate((1.4 * (1 - share), 1.4 * share)):
        total += heights[top + n] * weight
        total += rises[top + n] * (weight * (down - n))
    return total


def _quintic(t: Any) -> Any:
    return t * t * t * (t * (t * 6 - 15) + 10)


def _octaves(
    grid: Grid, size: float, count: int, roughness: float, seed: int
) -> Iterator[tuple[Floats, float]]:
    """Each with its share of the whole. Those that the grid is too coarse for are left out."""
    total = sum(roughness**each for each in range(count))
    for each in range(count):
        if (own := size / _FINER**each) >= min(grid.spacing):
            yield octave(grid, own, seed * 64 + each), roughness**each / total


def hills(
    grid: Grid, size: float, height: float, octaves: int, roughness: float, seed: int
) -> Floats:
    """From about 0 to `height`."""
    total = np.full(grid.shape, height / 2, np.float32)
    for values, share in _octaves(grid, size, octaves, roughness, seed):
        total += values * (share * height * 0.7)
    return total


def ridges(
    grid: Grid, size: float, height: float, octaves: int, roughness: float, seed: int
) -> Floats:
    """Likewise, with crests where the noise passes 0. Fine ones grow only on coarse ones."""
    total, room = np.zeros(grid.shape, np.float32), np.float32(1)
    for values, share in _octaves(grid, size, octaves, roughness, seed + 7919):
        crests = np.maximum(1.03 - np.sqrt(values * values + 0.001), 0)
        crests *= crests * room
        total += crests * (share * height)
        room = np.minimum(crests * 1.6, 1)
    return total
