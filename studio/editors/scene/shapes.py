"""Wireframes, each an (n, 2, 3) array of line segments."""

import itertools
import math

import numpy as np

from .space import AXES, Array, Numbers, across, size_of, unit, vector

_ORIGIN = (0.0, 0.0, 0.0)
_ROUND = np.linspace(0, 2 * math.pi, 49)
_EDGES = vector(
    [
        pair
        for pair in itertools.combinations(itertools.product((-0.5, 0.5), repeat=3), 2)
        if np.count_nonzero(np.subtract(*pair)) == 1
    ]
)


def line(*points: Numbers) -> Array:
    """Through some points."""
    path = vector(points)
    return np.stack([path[:-1], path[1:]], axis=1)


def circle(radius: float, normal: Numbers = (0, 1, 0), centre: Numbers = _ORIGIN) -> Array:
    """Level, unless it is given another normal."""
    first, second = across(unit(vector(normal)))
    spokes = np.outer(np.cos(_ROUND), first) + np.outer(np.sin(_ROUND), second)
    return line(*(radius * spokes + centre))


def sphere(radius: float, centre: Numbers = _ORIGIN) -> Array:
    """Three circles."""
    return np.concatenate([circle(radius, axis, centre) for axis in AXES])


def capsule(radius: float, height: float) -> Array:
    """Along Y. `height` is from tip to tip."""
    reach = AXES[1] * max(0.0, height / 2 - radius)
    loops = np.concatenate([circle(radius, AXES[0]), circle(radius, AXES[2])])
    loops += np.sign(loops[:, :, 1:2].mean(axis=1, keepdims=True)) * reach
    sides = [line(way - reach, way + reach) for way in radius * np.vstack([AXES[::2], -AXES[::2]])]
    rings = circle(radius, centre=reach), circle(radius, centre=-reach)
    return np.concatenate([loops, *sides, *rings])


def box(size: Numbers, centre: Numbers = _ORIGIN, turn: Array = AXES) -> Array:
    """`size` is from side to side."""
    return _EDGES * vector(size) @ turn.T + centre


def cone(direction: Numbers, length: float, degrees: float, tip: Numbers = _ORIGIN) -> Array:
    """`length` is along its side, and `degrees` from its axis to its side."""
    way, angle = unit(vector(direction)), math.radians(degrees)
    rim = circle(length * math.sin(angle), way, way * length * math.cos(angle) + tip)
    return np.concatenate([rim, *(line(tip, point) for point in rim[::12, 0])])


def arrow(start: Numbers, end: Numbers) -> Array:
    """With a head at its end."""
    back = vector(start) - vector(end)
    return np.concatenate([line(start, end), cone(back, 0.15 * size_of(back), 20, end)[-4:]])
