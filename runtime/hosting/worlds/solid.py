"""The world of a 3D host."""

from typing import Any, ClassVar, Literal

from ...maths import Vec3
from .host_world import HostWorld


class World3D(HostWorld[tuple[float, float, float]]):
    """A host's objects, at points `(x, y, z)`. A class whose Z is up says `up = "z"`."""

    up: ClassVar[Literal["y", "z"]] = "y"
    _AHEAD = Vec3(0, 0, 1)
    _POINT = "three numbers (x, y, z)"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.up not in ("y", "z"):
            raise TypeError(f'{cls.__name__}.up is "y" or "z", and not {cls.up!r}')

    def to_host(self, value: Any) -> Any:
        """A value from a graph, with each `Vec3` in the host's axes."""
        return swapped(value) if self.up == "z" else value

    def _outward(self, vector: Vec3) -> tuple[float, float, float]:
        x, y, z = vector
        return (x, z, y) if self.up == "z" else (x, y, z)

    def to_space(self, point: Any) -> Vec3:
        """A point `(x, y, z)`, as nodes have it."""
        x, y, z = point
        return Vec3(x, z, y) if self.up == "z" else Vec3(x, y, z)


def has_z_up(world: object) -> bool:
    """Whether each `Vec3` is `swapped` on its way into a graph, and on its way out."""
    return isinstance(world, World3D) and world.up == "z"


def swapped(value: Any) -> Any:
    """With Y for Z. A turn would keep the handedness, but this keeps `[x, y]` and sizes right."""
    if isinstance(value, Vec3):
        return Vec3(value.x, value.z, value.y)
    if isinstance(value, list):
        return [swapped(each) for each in value]
    make = getattr(value, "_make", None) if isinstance(value, tuple) else None
    return make(map(swapped, value)) if make else value
