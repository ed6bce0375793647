"""Averages rays over every texel, a bounded number at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....runtime.assets.model import Floats
from ..tracing.sampling import Array, Random, around, brightness
from ..work import Chunk, Work
from .patches import Patches

_RAYS = 1 << 15  # at once, on each core: enough to hide Python, and few enough for its cache
_FAN = 128  # the most of those that are from one texel
_GOLDEN = (5**0.5 - 1) / 2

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
        disc = _spiral(count, shift)[:, :2] * np.float32(1 if shift < 0.5 else -1)
        starts = disc @ frames + patches.points[own].ravel()
        return lit(starts.reshape(-1, 3), np.tile(patches.normals[own], (count, 1)), chunk.random)

    return _averaged(work, len(patches), samples, fan, seed)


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
            halves[number % 2] += found.reshape(count, halves.shape[1], -1).sum(axis=0)[:, :3]
        one, other = halves / (count * fans)
        light[chunk.rows], variance[chunk.rows] = one + other, brightness(one - other) ** 2

    for _ in work.spread(job, texels, _RAYS // count, seed):
        pass
    return Estimate(light, variance)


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
