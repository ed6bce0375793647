"""Smooth randomness over one, two or three dimensions.

It uses only integers and the float operations that IEEE 754 defines exactly, in a fixed order, so
a seed gives the same pattern on every platform. That rules out `sum`, which Python 3.12 changed.
Particles' kernels compile it with numba, so it has no lists, and no product overflows 64 bits.
"""

import math
from typing import Annotated, NamedTuple, TypeVar

from ...runtime.axes import Axes, axes_of
from .. import Range, Vec2, Vec3, node
from ._noise_glsl import CELLULAR, FRACTAL, PERLIN, STRIDES, VALUE

Point = TypeVar("Point", float, Vec2, Vec3)
Frequency = Annotated[float, "How many features there are in one unit of distance."]
Seed = Annotated[int, "Each seed gives another pattern."]

MAX_OCTAVES = 16
_SIDES = 0, -1, 1, -2, 2  # a point's own cell has a centre less than 2 away
_WRAP = 1 << 32
_MASK = _WRAP - 1


class Cell(NamedTuple):
    distance: Annotated[float, "To the nearest cell's centre, in cell widths."]
    shade: Annotated[float, "From 0 to 1, and the same all over one cell."]


def _mix(key: int) -> int:
    """A hash of 32 bits, which is all that a shader has. The constants are MurmurHash3's."""
    key &= _MASK
    key = (key ^ key >> 16) * (0x85EBCA6B - _WRAP) & _MASK
    key = (key ^ key >> 13) * (0xC2B2AE35 - _WRAP) & _MASK
    return key ^ key >> 16


def _share(key: int) -> float:
    """From 0 up to 1."""
    return (key >> 8) / 0x1000000


def _spot(key: int, axis: int) -> float:
    """One of three numbers between 0 and 1 that a hash holds. None is a half."""
    return ((key >> 10 * axis & 1023) + 0.5) / 1024


def _scaled(axes: Axes, frequency: float, shift: float) -> Axes:
    x, y, z, count = axes
    return x * frequency + shift, y * frequency + shift, z * frequency + shift, count


def _cell(coordinate: float) -> tuple[int, float, float]:
    """The grid cell that holds it, the way into that, and the weight of its far side."""
    cell = math.floor(coordinate)
    t = coordinate - cell
    return cell & _MASK, t, t * t * t * (t * (t * 6 - 15) + 10)


def _key(root: int, x: int, y: int, z: int) -> int:
    """The hash of a corner of the grid."""
    across, up = x * (STRIDES[0] - _WRAP) & _MASK, y * (STRIDES[1] - _WRAP) & _MASK
    return _mix(root + across + up + (z * (STRIDES[2] - _WRAP) & _MASK))


def _blend(point: Axes, root: int, has_slopes: bool) -> float:
    """Over the corners of the grid cell round a point, of each one's value, or of its slope."""
    count, total = point[3], 0.0
    x, tx, far_x = _cell(point[0])
    y, ty, far_y = _cell(point[1] if count > 1 else 0.0)
    z, tz, far_z = _cell(point[2] if count > 2 else 0.0)
    for i in range(2):
        for j in range(2 if count > 1 else 1):
            area = (far_x if i else 1 - far_x) * (far_y if j else 1 - far_y)
            for k in range(2 if count > 2 else 1):
                key, weight = _key(root, x + i, y + j, z + k), area * (far_z if k else 1 - far_z)
                if has_slopes:
                    total += _risen(key, weight, (tx - i, ty - j, tz - k, count))
                else:
                    total += weight * (2 * _share(key) - 1)
    return total


def _risen(key: int, weight: float, way: Axes) -> float:
    """Slopes are just so steep that the sum can reach 1: a cell's centre is sqrt(n) / 2 away."""
    rise = squared = 0.0
    steps, count = (way[0], way[1], way[2]), way[3]
    for axis in range(count):
        slope = _spot(key, axis) - 0.5
        rise += slope * steps[axis]
        squared += slope * slope
    return weight * rise * (2 / math.sqrt(squared * count) if count > 1 else 4.0)


def _gap(coordinate: float, side: int) -> float:
    """The square of the way to the cell that is so many along."""
    cell = math.floor(coordinate) + side
    gap = max(cell - coordinate, coordinate - cell - 1, 0.0)
    return gap * gap


@node("noise.perlin", glsl=PERLIN)
def perlin(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> float:
    """Rolling gradient noise from -1 to 1. It is 0 at every whole position."""
    return _blend(_scaled(axes_of(position), frequency, 0.0), _mix(seed), True)


@node("noise.value", glsl=VALUE)
def value(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> float:
    """Blobby noise from -1 to 1: a random value at every whole position, blended between."""
    return _blend(_scaled(axes_of(position), frequency, 0.0), _mix(seed), False)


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
        point = _scaled(axes_of(position), frequency, octave * 0.382)
        total += strength * _blend(point, _mix(_mix(seed) + octave), True)
        strengths += abs(strength)
        strength *= roughness
        frequency *= lacunarity
    return total / strengths


@node("noise.cellular", glsl=CELLULAR)
def cellular(position: Point = 0.0, frequency: Frequency = 1.0, seed: Seed = 0) -> Cell:
    """Worley noise: cells round scattered centres, for scales, cracks and paving."""
    x, y, z, count = _scaled(axes_of(position), frequency, 0.0)
    root, nearest, nearest_key = _mix(seed), math.inf, 0
    for i in _SIDES:
        gap_x = _gap(x, i)
        if gap_x >= nearest:
            continue
        for j in _SIDES:
            gap_y = gap_x + _gap(y, j)
            if (j != 0 and count < 2) or gap_y >= nearest:
                continue
            for k in _SIDES:
                if (k != 0 and count < 3) or gap_y + _gap(z, k) >= nearest:
                    continue
                cell = math.floor(x) + i, math.floor(y) + j, math.floor(z) + k
                key, squared = _key(root, cell[0] & _MASK, cell[1] & _MASK, cell[2] & _MASK), 0.0
                for axis in range(count):
                    step = cell[axis] - (x, y, z)[axis] + _spot(key, axis)
                    squared += step * step
                if squared < nearest:
                    nearest, nearest_key = squared, key
    return Cell(math.sqrt(nearest), _share(_mix(nearest_key)))
