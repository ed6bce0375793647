"""What `scene.point_mass` and `scene.point_masses` ask for."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from ...maths import Vec3
from ...world.looks import Look

MAX_COUNT = 100_000

Collides = Literal["everything", "colliders", "nothing"]


@dataclass(frozen=True)
class PointMass:
    """Makes its object's parent a point mass."""

    SYSTEM: ClassVar[str] = "masses"

    mass: float
    radius: float
    velocity: Vec3
    bounce: float
    friction: float
    collides: Collides
    layer: str


@dataclass(frozen=True)
class Swarm(PointMass):
    """Many point masses that are no objects, round its own object."""

    count: int
    shape: Literal["box", "sphere"]
    size: Vec3
    velocity_spread: Vec3
    radius_spread: float
    model: str
    look: Look
