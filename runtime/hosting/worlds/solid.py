"""The world of a 3D host."""

from typing import Any

from ...maths import Vec3
from .host_world import HostWorld


class World3D(HostWorld[tuple[float, float, float]]):
    """A host's objects, at points `(x, y, z)` with Y up."""

    _AHEAD = Vec3(0, 0, 1)
    _POINT = "three numbers (x, y, z)"

    def _outward(self, vector: Vec3) -> tuple[float, float, float]:
        return vector.x, vector.y, vector.z

    def to_space(self, point: Any) -> Vec3:
        """A point `(x, y, z)`, as nodes have it."""
        x, y, z = point
        return Vec3(x, y, z)
