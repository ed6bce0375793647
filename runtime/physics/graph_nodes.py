"""What the nodes of a physics graph are given: a field its `Body`, and a probe its `Probe`."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ..context import Context
from ..maths import Quat, Vec3

Segment = tuple[Vec3, Vec3]


class Body(NamedTuple):
    """A rigid body or a point mass, in the space of the object that the graph is attached to."""

    position: Vec3
    velocity: Vec3
    mass: float
    radius: float  # of the sphere that has its volume
    gravity: Vec3  # where it is
    time: float  # since the game began


class Region:
    """A sphere or a box in the space of a graph's object. `size` is from side to side."""

    __slots__ = ("center", "rotation", "shape", "size", "soft")

    def __init__(
        self, shape: Literal["sphere", "box"], center: Vec3, size: Vec3, rotation: Quat, soft: float
    ) -> None:
        self.shape: Literal["sphere", "box"] = shape
        self.center, self.size, self.rotation, self.soft = center, size, rotation, soft

    def __repr__(self) -> str:
        return self.shape


class Probe(Context):
    """The context of a node that a physics graph samples, after the bodies have moved."""

    __slots__ = ("_gauge", "_outline")

    def __init__(self, context: Context) -> None:
        for slot in Context.__slots__:
            setattr(self, slot, getattr(context, slot))
        # Gives the lines that show where it looks, in world space. Only a debug view calls it.
        self._outline: Callable[[], list[Segment]] | None = None
        # For a scope: a threshold's last reading, its limit, and where it turns off.
        self._gauge: tuple[float, float, float] | None = None
