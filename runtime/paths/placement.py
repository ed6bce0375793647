"""Where a map's image lies in the world."""

import math
from typing import NamedTuple

from pyglm import glm

from ..maths import Vec3
from .grid import Spot

_FARTHEST = 1e15  # in metres. The square of a distance in pixels must stay finite


class Placement(NamedTuple):
    """Seen from above, an image that isn't turned has +X to its right and +Z at its foot."""

    x: float  # of the centre of the top left pixel
    z: float
    right_x: float  # from there to the next pixel's
    right_z: float
    y: float

    @classmethod
    def of(cls, shape: tuple[int, ...], center: Vec3, width: float, yaw: float) -> "Placement":
        """Raises `ValueError`."""
        x, y, z = checked(center, "the map's centre")
        if not (1e-3 <= width < _FARTHEST and math.isfinite(yaw)):
            raise ValueError(f"a map can't be {width} m wide, and turned by {yaw}°")
        scale, turn = width / shape[1], math.radians(yaw)
        middle = cls(x, z, scale * math.cos(turn), -scale * math.sin(turn), y)
        x, z = middle.ground((1 - shape[1]) / 2, (1 - shape[0]) / 2)
        return middle._replace(x=x, z=z)

    @property
    def scale(self) -> float:
        """A pixel's width in metres."""
        return math.hypot(self.right_x, self.right_z)

    def ground(self, column: float, row: float) -> tuple[float, float]:
        """The x and z of a spot."""
        return (
            self.x + column * self.right_x - row * self.right_z,
            self.z + column * self.right_z + row * self.right_x,
        )

    def spot(self, position: Vec3, what: str = "the position") -> Spot:
        """The spot above or below a position."""
        is_sound = type(position) is Vec3 and glm.length(position) < _FARTHEST / 2
        x, _, z = position if is_sound else checked(position, what)
        left, top, right_x, right_z, _ = self
        x, z, area = x - left, z - top, right_x * right_x + right_z * right_z
        return (x * right_x + z * right_z) / area, (z * right_x - x * right_z) / area


def checked(position: Vec3, what: str) -> tuple[float, float, float]:
    """A position's three numbers. Raises `ValueError`."""
    try:
        x, y, z = map(float, position)
    except (TypeError, ValueError):
        raise ValueError(f"{what} must be a place in the world, (x, y, z): {position!r}") from None
    if not abs(x) + abs(y) + abs(z) < _FARTHEST:
        raise ValueError(f"{what} must be a finite place in the world, and is {(x, y, z)}")
    return x, y, z
