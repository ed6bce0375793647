"""Averages rays over every texel, a bounded number at a time."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ....runtime.assets.model import Floats
from ..tracing.sampling import Array, Random, around, brightness
from ..work import Chunk, Work
from .patches import Patches

_RAYS = 1 << 15  # at once, on each core: enough to hide Python, and few enough for its cache
_FAN = 128  # the most of those that are from one texel
_GOLDEN = (5**0.5 - 1) / 2
_STRIDES = _GOLDEN, *(prime**0.5 % 1 for prime in (2, 3, 7, 11))

# Each takes (fan * texels, 3) starts, directions or normals, in which the texels go round fastest.
Seen = Callable[[Floats, Floats, Floats, Random], Floats]
Lit = Callable[[Floats, Floats, Random], Floats]


class Estimate(NamedTuple):
    """Each texel's light, and the variance of its brightness, going by two halves of the rays."""

    light: Floats
    variance: Floats


def gathered(work: Work, patches: Patches, samples: int, seen: Seen, seed: int = 0) -> Estimate:
    """The mean of `seen(starts, directions, texels' normals, random)` over cosine-spread rays."""

    def fan(chunk: Chunk, count: int, shift: float) -> Floats:
        normals = patches.normals[chunk.rows]
        directions = _spiral(count, shift) @ _frames(normals, chunk.random)
        starts = np.tile(patches.points[chunk.rows], (count, 1))
        return seen(starts, directions.reshape(-1, 3), normals, chunk.random)

    return _averaged(work, len(patches), samples, fan, seed)


def covered(work: Work, patches: Patches, samples: int, lit: Lit, seed: int = 0) -> Estimate:
    """The mean of `lit(starts, normals, random)` over each texel's area, which smooths shadows."""

    def fan(chunk: Chunk, count: int, shift: float) -> Floats:
        own = chunk.rows
        frames = _frames(patches.faces[own], None)[:2] * np.repeat(patches.spreads[own], 3)
        # In opposite pairs, or a slope in the light would set the halves apart and pass for noise.
        spiral = _spiral(count // 2, shift)[:, :2]
        spiral = spiral if shift < 0.5 else spiral[:, ::-1]
        disc = np.concatenate([spiral, -spiral, np.zeros((count % 2, 2), np.float32)])
        starts = disc @ frames + patches.points[own].ravel()
        normals = np.tile(patches.normals[own], (count, 1))
        return lit(starts.reshape(-1, 3), normals, _Lattice(chunk.random, count, len(normals)))

    return _averaged(work, len(patches), samples, fan, seed)


class _Lattice(np.random.Generator):
    """Numbers for a fan of rays. Those of one texel are evenly spread, from a random start."""

    def __init__(self, random: Random, count: int, rays: int) -> None:
        super().__init__(random.bit_generator)
        self._count, self._rays, self._draws = count, rays, 0

    def random(self, size: Any = None, dtype: Any = np.float64) -> Any:  # pyright: ignore
        if size == (2, self._rays):
            return np.stack([self.random(self._rays, dtype) for _ in range(2)])
        if size != self._rays or self._draws > len(_STRIDES):
            return super().random(size, dtype)
        starts = super().random(self._rays // self._count, dtype)
        numbers, self._draws = np.arange(self._count, dtype=dtype)[:, None], self._draws + 1
        if self._draws == 1:  # in order, which is also much quicker to look up
            found = (numbers + starts) / self._count
        else:
            found = numbers * _STRIDES[self._draws - 2] + starts
        return (found - np.floor(found)).ravel()


def _averaged(
    work: Work, texels: int, samples: int, fan: Callable[[Chunk, int, float], Floats], seed: int
) -> Estimate:
    fans = 2 * -(-samples // (2 * _FAN))
    count = -(-samples // fans)
    light, variance = np.empty((texels, 3), np.float32), np.empty(texels, np.float32)

    def job(chunk: Chunk) -> None:
        halves = np.zeros((2, *light[chunk.rows].shape))
        for number in range(fans):
            work.check()
            found = fan(chunk, count, (number + 0.5) / fans)
            halves[number % 2] += found.reshape(count, len(halves[0]), -1).sum(axis=0)[:, :3]
        one, other = halves / (count * fans)
        light[chunk.rows], variance[chunk.rows] = one + other, brightness(one - other) ** 2

    for _ in work.spread(job, texels, _RAYS // count, seed):
        pass
    return Estimate(light, variance)


@functools.lru_cache(64)
def _spiral(count: int, shift: float) -> Floats:
    """Directions round +Z whose shadows fill a disc evenly, as a sunflower's seeds do."""
    numbers = np.arange(count)
    squares, angles = (numbers + shift) / count, 2 * np.pi * _GOLDEN * numbers
    x, y = np.sqrt(squares) * [np.cos(angles), np.sin(angles)]
    return np.stack([x, y, np.sqrt(1 - squares)], axis=1).astype(np.float32)


def _frames(normals: Floats, random: Random | None) -> Array:
    """(3, normals * 3): two tangents of each normal, perhaps turned at random, and itself."""
    flat = np.zeros(len(normals), np.float32)
    turns = random.random(len(normals), np.float32) if random else flat
    tangents = around(normals, flat, turns), around(normals, flat, turns + 0.25)
    return np.stack([*tangents, normals]).reshape(3, -1)
