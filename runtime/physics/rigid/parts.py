"""What a scene says of its colliders, bodies, characters and joints. All is in metres and kg."""

import functools
import zlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from ...terrain import Terrain
    from ...world import GameObject
    from .fitting import Surface

Point = tuple[float, float, float]
Shape = Literal["box", "sphere", "capsule", "hull", "mesh", "height_field"]
Motion = Literal["dynamic", "kinematic", "fixed"]
Axis = Literal["x", "y", "z"]
JointKind = Literal["fixed", "hinge", "slider", "ball", "rope", "spring"]

DEFAULT_LAYER = "default"
MAX_LAYERS = 32
MAX_SPEED = 10_000.0  # m/s. rapier's own limit is slower than a rifle's bullet
HEIGHT_SUFFIXES = (".png", ".bmp", ".tga", ".exr")


@dataclass(frozen=True)
class Layering:
    """Two things collide only if each admits the other's layer."""

    layer: str = DEFAULT_LAYER
    collides_with: tuple[str, ...] = ()  # empty means all
    ignores: tuple[str, ...] = ()


@dataclass(frozen=True)
class Geometry:
    """A shape. What it leaves out is taken from a model."""

    shape: Shape = "box"
    size: Point | None = None
    radius: float | None = None
    height: float | None = None
    points: tuple[Point, ...] = ()
    model: str = ""
    image: str = ""
    terrain: "Terrain | None" = field(default=None, repr=False)  # in place of an image
    # In place of a model: it is given the collider and the project's folder.
    made: "Callable[[GameObject, Path], Surface] | None" = field(default=None, repr=False)

    @property
    def needs_model(self) -> bool:
        """Whether it lacks the measures of its shape."""
        given = {"box": self.size, "hull": self.points, "height_field": True, "mesh": False}
        return not (self.made or given.get(self.shape, self.radius or self.height))


class _Part:
    SYSTEM: ClassVar[str] = "bodies"

    @functools.cached_property
    def checksum(self) -> int:
        """Changes with what the scene says."""
        return zlib.crc32(repr(self).encode())


@dataclass(frozen=True)
class ColliderPart(_Part):
    """A solid shape."""

    geometry: Geometry
    layering: Layering
    friction: float = 0.5
    bounce: float = 0.0
    density: float = 100.0


@dataclass(frozen=True)
class BodyPart(_Part):
    """Makes one rigid thing of its parent and the colliders under that."""

    motion: Motion
    mass: float | None
    velocity: Point
    spin: Point  # in radians a second
    damping: float
    spin_damping: float
    gravity_scale: float
    lock_position: tuple[Axis, ...]
    lock_rotation: tuple[Axis, ...]
    continuous: bool
    can_sleep: bool


@dataclass(frozen=True)
class CharacterPart(_Part):
    """An upright capsule that stands on its parent's origin."""

    radius: float
    height: float
    step: float
    slope: float  # in degrees
    snap: float
    mass: float
    strength: float
    gravity_scale: float
    layering: Layering


@dataclass(frozen=True)
class JointPart(_Part):
    """Ties its parent's body to another. Angles are in degrees."""

    kind: JointKind
    other: str
    position: Point
    axis: Point
    limits: tuple[float, float] | None
    other_point: Point | None
    length: float | None
    stiffness: float
    damping: float
    speed: float | None
    target: float | None
    strength: float
    collide: bool
