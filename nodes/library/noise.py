"""Smooth randomness over one, two or three dimensions.

It uses only integers and the float operations that IEEE 754 defines exactly, in a fixed order, so
a seed gives the same pattern on every platform. That rules out `sum`, which Python 3.12 changed.
"""

import math
from typing import Annotated, NamedTuple, TypeVar

from .. import Range, Vec2, Vec3, node
from ._noise_glsl import CELLULAR, FRACTAL, PERLIN, STRIDES, VALUE

Point = TypeVar("Point", float, Vec2, Vec3)
Frequency = Annotated[float, "How many features there are in one unit of distance."]
Seed = Annotated[int, "Each seed gives another pattern."]

MAX_OCTAVES = 16
_MASK = (1 << 32) - 1


class Cell(NamedTuple):
    distance: Annotated[float, "To the nearest cell's centre, in cell widths."]
    shade: Annotated[float, "From 0 to 1, and the same all over one cell."]


def _mix(key: int) -> int:
    """A hash of 32 bits, which is all that a shader has. The constants are MurmurHash3's."""
    key &= _MASK
    key = (key ^ key >> 16) * 0x85EBCA6B & _MASK
    key = (key ^ key >> 13) * 0xC2B2AE35 & _MASK
    return key ^ key >> 16


def _share(key: int) -> float:
    """From 0 up to 1."""
    return (key >> 8) / 0x1000000


def _spot(key: int, axis: int) -> float:
    """One of three numbers between 0 and 1 that a hash holds. None is a half."""
    return ((key >> 10 * axis & 1023) + 0.5) / 1024


def _scaled(position: float | Vec2 | Vec3, frequency: float) -> list[float]:
    point = [position] if isinstance(position, int | float) else position.to_list()
    return [each * frequency for each in point]


def _corners(point: list[float], root: int) -> list[tuple[int, float, tuple[float, ...]]]:
    """For each corner of the grid cell round a point: its hash, its weight and the way from it."""
    corners: list[tuple[int, float, tuple[float, ...]]] = [(root, 1.0, ())]
    for coordinate, stride in zip(point, STRIDES, strict=False):
        cell = math.floor(coordinate)
        t = coordinate - cell
        fade = t * t * t * (t * (t * 6 - 15) + 10)
        corners = [
            (key + (cell + side) * stride, weight * share, (*offset, t - side))
            for key, weight, offset in corners
            for side, share in ((0, 1 - fade), (1, fade))
        ]
    return [(_mix(key), weight, offset) for key, weight, offset in corners]


def _gradient_noise(point: list[float], root: int) -> float:
    """Slopes are just so steep that it can reach 1: a cell's centre is sqrt(n) / 2 away."""
    total = 0.0
    for key, weight, offset in _corners(point, root):
        rise = squared = 0.0
        for axis, step in enumerate(offset):
            slope = _spot(key, axis) - 0.5
            rise += slope * step
            squared += slope * slope
        total += weight * rise * (2 / math.sqrt(squared * len(point)) if len(point) > 1 else 4)
    return total


@node("noise.perlin", glsl=PERLIN)
def perlin(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> float:
    """Rolling gradient noise from -1 to 1. It is 0 at every whole position."""
    return _gradient_noise(_scaled(position, frequency), _mix(seed))


@node("noise.value", glsl=VALUE)
def value(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> float:
    """Blobby noise from -1 to 1: a random value at every whole position, blended between."""
    corners = _corners(_scaled(position, frequency), _mix(seed))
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
        total += strength * _gradient_noise(point, _mix(_mix(seed) + octave))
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
            key, squared = _mix(key), 0.0
            for axis, start in enumerate(corner):
                step = start + _spot(key, axis)
                squared += step * step
            if squared < nearest:
                nearest, nearest_key = squared, key
            return
        coordinate, stride = point[len(corner)], STRIDES[len(corner)]
        for side in (0, -1, 1, -2, 2):  # the point's own cell has a centre less than 2 away
            cell = math.floor(coordinate) + side
            gap = max(cell - coordinate, coordinate - cell - 1, 0.0)
            if least + gap * gap < nearest:
                search(key + cell * stride, (*corner, cell - coordinate), least + gap * gap)

    search(_mix(seed), (), 0.0)
    return Cell(math.sqrt(nearest), _share(_mix(nearest_key)))
