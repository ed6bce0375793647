"""Smooth randomness over one, two or three dimensions.

It uses only integers and the float operations that IEEE 754 defines exactly, in a fixed order, so
a seed gives the same pattern on every platform. That rules out `sum`, which Python 3.12 changed.
"""

import itertools
import math
from typing import Annotated, NamedTuple, TypeVar

from .. import Range, Vec2, Vec3, node
from ._noise_glsl import CELLULAR, FRACTAL, PERLIN, VALUE

Point = TypeVar("Point", float, Vec2, Vec3)
Frequency = Annotated[float, "How many features there are in one unit of distance."]
Seed = Annotated[int, "Each seed gives another pattern."]

MAX_OCTAVES = 16
_MASK = (1 << 64) - 1


class Cell(NamedTuple):
    distance: Annotated[float, "To the nearest cell's centre, in cell widths."]
    shade: Annotated[float, "From 0 to 1, and the same all over one cell."]


def _mix(key: int, number: int) -> int:
    """Folds a number into a 64-bit hash, with the constants of SplitMix64."""
    key = (key + number + 0x9E3779B97F4A7C15) & _MASK
    key = ((key ^ (key >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    key = ((key ^ (key >> 27)) * 0x94D049BB133111EB) & _MASK
    return key ^ (key >> 31)


def _share(key: int, part: int = 0) -> float:
    """One of four numbers from 0 up to 1 that a hash holds."""
    return (key >> 16 * part & 0xFFFF) / 0x10000


def _slopes(dimensions: int) -> list[tuple[float, ...]]:
    """Gradients, just so long that the noise can reach 1: a cell's centre is sqrt(n) / 2 away."""
    if dimensions == 1:
        return [(step / 4,) for step in range(-8, 9) if step]
    slopes = []
    for steps in itertools.product(range(-2, 3), repeat=dimensions):
        if squared := math.fsum(step * step for step in steps):
            slopes.append(tuple(2 * step / math.sqrt(squared * dimensions) for step in steps))
    return slopes


_SLOPES = {dimensions: _slopes(dimensions) for dimensions in (1, 2, 3)}


def _scaled(position: float | Vec2 | Vec3, frequency: float) -> list[float]:
    point = [position] if isinstance(position, int | float) else position.to_list()
    return [each * frequency for each in point]


def _corners(point: list[float], seed: int) -> list[tuple[int, float, tuple[float, ...]]]:
    """For each corner of the grid cell round a point: its hash, its weight and the way from it."""
    corners: list[tuple[int, float, tuple[float, ...]]] = [(_mix(0, seed), 1.0, ())]
    for coordinate in point:
        cell = math.floor(coordinate)
        t = coordinate - cell
        fade = t * t * t * (t * (t * 6 - 15) + 10)
        corners = [
            (_mix(key, cell + side), weight * share, (*offset, t - side))
            for key, weight, offset in corners
            for side, share in ((0, 1 - fade), (1, fade))
        ]
    return corners


def _gradient_noise(point: list[float], seed: int) -> float:
    slopes, total = _SLOPES[len(point)], 0.0
    for key, weight, offset in _corners(point, seed):
        for slope, step in zip(slopes[key % len(slopes)], offset, strict=True):
            total += weight * slope * step
    return total


@node("noise.perlin", glsl=PERLIN)
def perlin(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> float:
    """Rolling gradient noise from -1 to 1. It is 0 at every whole position."""
    return _gradient_noise(_scaled(position, frequency), seed)


@node("noise.value", glsl=VALUE)
def value(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> float:
    """Blobby noise from -1 to 1: a random value at every whole position, blended between."""
    corners = _corners(_scaled(position, frequency), seed)
    return math.fsum(weight * (2 * _share(key) - 1) for key, weight, _ in corners)


@node("noise.fractal", glsl=FRACTAL)
def fractal(
    position: Point = 0.0,
    frequency: Frequency = 1.0,
    octaves: Annotated[int, Range(1, MAX_OCTAVES), "How many layers there are."] = 4,
    roughness: Annotated[float, Range(0, 1), "Each layer's strength, against the last."] = 0.5,
    lacunarity: Annotated[float, Range(1), "Each layer's frequency, against the last."] = 2.0,
    seed: Seed = 0,
) -> float:
    """Layers of ever finer noise, from -1 to 1, for terrain, clouds and camera shake."""
    total, strengths, strength = 0.0, 0.0, 1.0
    for octave in range(min(max(octaves, 1), MAX_OCTAVES)):
        # Each layer is shifted, or all of them would be 0 in the same places.
        point = [each + octave * 0.382 for each in _scaled(position, frequency)]
        total += strength * _gradient_noise(point, seed + (octave << 32))
        strengths += abs(strength)
        strength *= roughness
        frequency *= lacunarity
    return total / strengths


@node("noise.cellular", glsl=CELLULAR)
def cellular(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> Cell:
    """Worley noise: cells round scattered centres, for scales, cracks and paving."""
    point = _scaled(position, frequency)
    nearest, nearest_key = math.inf, 0

    def search(key: int, corner: tuple[float, ...], least: float) -> None:
        nonlocal nearest, nearest_key
        if len(corner) == len(point):
            squared = 0.0
            for axis, start in enumerate(corner):
                step = start + _share(key, axis + 1)
                squared += step * step
            if squared < nearest:
                nearest, nearest_key = squared, key
            return
        coordinate = point[len(corner)]
        for side in (0, -1, 1, -2, 2):  # the point's own cell has a centre less than 2 away
            cell = math.floor(coordinate) + side
            gap = max(cell - coordinate, coordinate - cell - 1, 0.0)
            if least + gap * gap < nearest:
                search(_mix(key, cell), (*corner, cell - coordinate), least + gap * gap)

    search(_mix(0, seed), (), 0.0)
    return Cell(math.sqrt(nearest), _share(nearest_key))
