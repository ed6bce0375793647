"""Turns what is on ports into what kernels take, whose types no edit of a value changes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..maths import Vec3, dot, normalize
from ..physics.graph_fields import _WORLD, _space
from ..physics.graph_kernels import BOX, EVERYWHERE, SPHERE, Reach
from ..physics.graph_nodes import Region
from .kernels import LINEAR, SMOOTH, STEP, Numbers, Plane, Step, outward

_INTERPOLATIONS = {"linear": LINEAR, "smooth": SMOOTH, "step": STEP}


def curve_table(keys: Sequence[Any]) -> Numbers:
    """Each `CurveKey` as three numbers, in order."""
    if not keys:
        raise ValueError("a keyed curve needs at least one key")
    return _table([(key.at, key.value, _INTERPOLATIONS[key.interpolation]) for key in keys])


def gradient_table(stops: Sequence[Any]) -> Numbers:
    """Each `GradientStop` as five numbers, in order."""
    if not stops:
        raise ValueError("a gradient needs at least one stop")
    return _table([(stop.at, *stop.color) for stop in stops])


def _table(rows: list[tuple[float, ...]]) -> Numbers:
    return np.array(sorted(rows, key=lambda row: row[0]), np.float64).ravel()


def reach_of(region: Region | None) -> Reach:
    """A field's volume."""
    if region is None:
        return Reach((True,), EVERYWHERE, _WORLD, _WORLD.origin, 0.0)
    shape, half = SPHERE if region.shape == "sphere" else BOX, region.size / 2
    return Reach((True,), shape, _space(region.center, region.rotation), half, float(region.soft))


def plane_of(step: Step, point: Vec3, normal: Vec3, radius: float) -> Plane:
    """One that is given in the space of the graph's object."""
    normal, point = normalize(outward(step, normal)), step.origin + outward(step, point)
    return Plane(normal, dot(point, normal) + radius / math.sqrt(step.shrink))
