"""The two small images that clouds are made of, and where the first lies over the scene."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ....runtime.render import MadeTexture

Numbers = NDArray[Any]

PERIOD = 18_000.0  # metres, after which the clouds repeat
HEIGHT = 1_500.0  # at which their shadows are taken
EARTH = 6_360_000.0
_SIDE, _BILLOW_SIDE = 256, 128


@functools.cache
def shapes() -> MadeTexture:
    """Red is spread evenly from 0 to 1, so that a threshold is a share of the sky.

    Green and blue are its slopes, blurred, for each period. Alpha is wisps.
    """
    random = np.random.default_rng(7)
    heaps = _waves(random, 8, 3.0) + 0.45 * _waves(random, 2, 3.0)
    even = heaps.argsort(axis=None).argsort().reshape(heaps.shape) / (heaps.size - 1)
    soft = np.fft.ifft2(np.fft.fft2(even) * np.exp(-((_frequencies() / 24) ** 2))).real
    slopes = [(np.roll(soft, -1, axis) - np.roll(soft, 1, axis)) * _SIDE / 2 for axis in (1, 0)]
    wisps = 0.5 + 0.2 * _waves(random, 3, 1.35)
    return MadeTexture(np.dstack([even, *slopes, wisps]).astype(np.float32), "repeat")


@functools.cache
def billows() -> MadeTexture:
    """Four levels of a noise of round lumps, about 0, from the clouds' base to their top."""
    random, total = np.random.default_rng(3), np.zeros((_BILLOW_SIDE, _BILLOW_SIDE, 4))
    for cells, weight in (7, 1.0), (16, 0.7), (35, 0.45):
        total -= weight * _distances(random, cells)
    return MadeTexture(((total - total.mean()) / total.std()).astype(np.float32), "repeat")


def start_for(way: glm.vec3, seed: int) -> tuple[float, float]:
    """An offset, in metres, that has the light from some way reach the origin through a gap."""
    even = shapes().pixels[..., 0]
    heights = np.linspace(HEIGHT - 200, HEIGHT + 300, 8)
    reaches = 2 * heights / (np.sqrt(way.y**2 + 2 * heights / EARTH) + way.y)
    shifts = np.outer(reaches, (way.z, way.x)) * -_SIDE / PERIOD
    thickest = np.max([np.roll(even, each, (0, 1)) for each in shifts.round().astype(int)], axis=0)
    gaps = np.argwhere(thickest <= np.quantile(thickest, 0.01))
    row, column = (gaps[seed * 7919 % len(gaps)] + 0.5) * PERIOD / _SIDE
    return -float(column), -float(row)


def _frequencies() -> Numbers:
    along = np.fft.fftfreq(_SIDE, 1 / _SIDE)
    return np.hypot(along, along[:, None])


def _waves(random: np.random.Generator, longest: float, steepness: float) -> Numbers:
    """Noise that tiles, with a deviation of 1, and little below so many waves across."""
    frequencies = _frequencies()
    strengths = frequencies / (frequencies**2 + longest**2) ** ((steepness + 1) / 2)
    noise = np.fft.ifft2(strengths * np.exp(2j * np.pi * random.random(strengths.shape))).real
    return noise / noise.std()


def _distances(random: np.random.Generator, cells: int) -> Numbers:
    """The squared distance to the nearest of a point in each cell, for four sets of points."""
    points = random.random((2, cells, cells, 4), np.float32)
    cell, within = np.divmod(np.arange(_BILLOW_SIDE, dtype=np.float32) * cells / _BILLOW_SIDE, 1)
    cell, least = cell.astype(int), np.full((_BILLOW_SIDE, _BILLOW_SIDE, 4), 9, np.float32)
    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            y, x = points[:, (cell + down) % cells][:, :, (cell + across) % cells]
            y, x = y + down - within[:, None, None], x + across - within[:, None]
            least = np.minimum(least, x * x + y * y)
    return least
