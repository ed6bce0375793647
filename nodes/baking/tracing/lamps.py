"""Suns, point lights and spot lights, by the formulas of the renderer's lamps.glsl."""

import math

import numpy as np

from ....runtime.world.components import Light
from .sampling import Array, Floats, dot
from .tracer import FAR


class Lamp:
    """A light, where it stands."""

    def __init__(self, light: Light, matrix: Floats) -> None:
        self.light = light
        self.color: Floats = np.array(light.color, np.float32) * light.intensity
        self.position: Floats = matrix[:3, 3].astype(np.float32)
        back = matrix[:3, 2] if matrix[:3, 2].any() else np.array([0, 0, 1])
        self.direction: Floats = (-back / np.linalg.norm(back)).astype(np.float32)
        inner = 0.8 * light.angle if light.inner_angle is None else light.inner_angle
        self.cos_edge = math.cos(math.radians(light.angle)) if light.kind == "spot" else -1.0
        self._cos_core = math.cos(math.radians(min(inner, light.angle)))

    def seen_from(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """The way to it, how far that is, and the share of its colour that would arrive."""
        if self.light.kind == "sun":
            ones = np.ones(len(points), np.float32)
            return np.broadcast_to(-self.direction, points.shape), ones * FAR, ones
        offsets = self.position - points
        square = dot(offsets, offsets)
        distances = np.sqrt(np.maximum(square, 1e-30))
        ways = offsets / distances[:, None]
        return ways, distances, self.window(square) * self.cone(-ways) / np.maximum(square, 1e-4)

    def window(self, square: Array) -> Floats:
        """What its range leaves of it, at squares of distances."""
        reach = np.minimum(square / max(min(self.light.range, 1e18) ** 2, 1e-8), 1)
        return 1 - reach * reach

    def cone(self, directions: Floats) -> Floats | float:
        """What a spot light's cone leaves of it, along directions out of it."""
        if self.light.kind != "spot":
            return 1.0
        inside = dot(directions, self.direction) - self.cos_edge
        return np.clip(inside / max(self._cos_core - self.cos_edge, 1e-3), 0, 1) ** 2
