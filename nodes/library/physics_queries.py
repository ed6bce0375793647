"""Questions about motion, sight and touch. All answers are in world space."""

import math
from typing import Annotated, Any, Literal, NamedTuple

from ...runtime.errors import WireworkError
from ...runtime.protocols import Characters, Dynamics, Hit, Overlaps, Rays
from ...runtime.world_faults import wrong_result
from .. import Context, Range, Refers, Unit, Vec3, distance, dot, node, normalize
from ..port_types import Spot
from ..reaching import Path, locate, require, world_with

ZERO, TWO = Vec3(0), Vec3(2)
ANY_LAYER: list[str] = []
DEGREES = 180 / math.pi

Target = Annotated[str, Refers("object"), "An object's path."]
Layers = Annotated[list[str], "The layers of the colliders that count. With none, all do."]
Reach = Annotated[float, Range(0), Unit("m")]
EyeHeight = Annotated[
    float | None, Unit("m"), "Above the object. By default it looks from its colliders' middle."
]
TargetHeight = Annotated[
    float | None, Unit("m"), "Above the target. By default it looks at its colliders' middle."
]


@node("physics.velocity")
def velocity_of(context: Context, object: Path = ".") -> Annotated[Vec3, Unit("m/s")]:
    """How fast an object moves, and which way."""
    return world_with(context, Dynamics).velocity(require(context, object))


@node("physics.angular_velocity")
def angular_velocity_of(context: Context, object: Path = ".") -> Annotated[Vec3, Unit("°/s")]:
    """The axis that an object spins about, times how fast."""
    return world_with(context, Dynamics).angular_velocity(require(context, object)) * DEGREES


@node("physics.acceleration")
def acceleration_of(context: Context, object: Path = ".") -> Annotated[Vec3, Unit("m/s²")]:
    """How an object's velocity changed in the last tick."""
    return world_with(context, Dynamics).acceleration(require(context, object))


@node("physics.force")
def force_on(context: Context, object: Path = ".") -> Annotated[Vec3, Unit("N")]:
    """The net force on an object in the last tick. At rest on the ground it is zero."""
    return world_with(context, Dynamics).force(require(context, object))


@node("physics.mass")
def mass_of(context: Context, object: Path = ".") -> Annotated[float, Unit("kg")]:
    """An object's mass. It is 0 for what forces don't move."""
    return world_with(context, Dynamics).mass(require(context, object))


@node("physics.momentum")
def momentum_of(context: Context, object: Path = ".") -> Annotated[Vec3, Unit("kg·m/s")]:
    """An object's mass times its velocity."""
    world, thing = world_with(context, Dynamics), require(context, object)
    return world.velocity(thing) * world.mass(thing)


@node("physics.kinetic_energy")
def kinetic_energy_of(context: Context, object: Path = ".") -> Annotated[float, Unit("J")]:
    """The energy of an object's travel and spin."""
    return world_with(context, Dynamics).kinetic_energy(require(context, object))


@node("physics.grounded")
def grounded(context: Context, object: Path = ".") -> bool:
    """Whether a character or a body stands on something."""
    return world_with(context, Characters).grounded(require(context, object))


class RayResult(NamedTuple):
    """With no hit, the point and the distance are those of the ray's end."""

    hit: bool
    object: Annotated[str, "Its path, or empty."]
    point: Annotated[Vec3, Unit("m")]
    normal: Vec3
    distance: Annotated[float, Unit("m")]


@node("physics.ray")
def ray(
    context: Context,
    origin: Annotated[Spot | None, Unit("m"), "By default, the object's colliders' middle."] = None,
    direction: Annotated[Spot | None, "By default, the way that the object faces."] = None,
    reach: Reach = 100.0,
    layers: Layers = ANY_LAYER,
    object: Annotated[Path, "The ray passes through it. Empty means none."] = ".",
) -> RayResult:
    """The first collider along a line."""
    world, own = world_with(context, Rays), locate(context, object)
    if origin is None:
        origin = world.middle(require(context, object))
    if direction is None:
        direction = context.world.forward(require(context, object))
    direction = normalize(direction)
    hit = world.cast_ray(origin, direction, reach, () if own is None else (own,), layers)
    if hit is None:
        return RayResult(False, "", origin + direction * min(reach, 1e30), ZERO, reach)
    _check(world, hit)
    return RayResult(True, context.world.path(hit.object), hit.point, hit.normal, hit.distance)


def _check(world: Rays, hit: object) -> None:
    """A host that answers False for "nothing" would make everyone blind, with no error."""
    if not isinstance(hit, Hit):
        raise WireworkError(wrong_result(world, Rays.cast_ray, hit, "a Hit or None"))


def _point_on(context: Context, thing: Any, height: float | None) -> Vec3:
    if height is None:
        return world_with(context, Rays).middle(thing)
    return context.world.position(thing) + Vec3(0, height, 0)


def _is_clear(context: Context, start: Vec3, end: Vec3, ends: list[Any], layers: list[str]) -> bool:
    way, gap = normalize(end - start), distance(start, end)
    world = world_with(context, Rays)
    if (hit := world.cast_ray(start, way, gap, ends, layers)) is not None:
        _check(world, hit)
    return hit is None


@node("physics.line_of_sight")
def line_of_sight(
    context: Context,
    target: Target = "",
    eye_height: EyeHeight = None,
    target_height: TargetHeight = None,
    layers: Layers = ANY_LAYER,
    object: Path = ".",
) -> bool:
    """Whether no collider is between an object and a target. It is false if either is gone."""
    own, other = locate(context, object), locate(context, target)
    if own is None or other is None:
        return False
    eye, seen = _point_on(context, own, eye_height), _point_on(context, other, target_height)
    return _is_clear(context, eye, seen, [own, other], layers)


@node("physics.can_see")
def can_see(
    context: Context,
    target: Target = "",
    reach: Reach = 15.0,
    angle: Annotated[float, Range(0, 360), Unit("°"), "The whole width of its view."] = 120.0,
    eye_height: EyeHeight = None,
    target_height: TargetHeight = None,
    layers: Layers = ANY_LAYER,
    object: Path = ".",
) -> bool:
    """Whether a target is in the cone before an object, with no collider between them."""
    own, other = locate(context, object), locate(context, target)
    if own is None or other is None:
        return False
    eye, seen = _point_on(context, own, eye_height), _point_on(context, other, target_height)
    if (gap := distance(eye, seen)) > reach:
        return False
    ahead = dot(context.world.forward(own), seen - eye)
    if angle < 360 and ahead < gap * math.cos(math.radians(angle / 2)):
        return False
    return _is_clear(context, eye, seen, [own, other], layers)


class OverlapResult(NamedTuple):
    """The object itself and its descendants are left out."""

    found: bool
    nearest: Annotated[str, "Its path, or empty."]
    objects: Annotated[list[str], "Their paths, nearest first."]


@node("physics.overlap")
def overlap(
    context: Context,
    shape: Literal["sphere", "box"] = "sphere",
    radius: Annotated[float, Range(0), Unit("m"), "Of a sphere."] = 1.0,
    size: Annotated[Vec3, Unit("m"), "Of a box, from side to side."] = TWO,
    offset: Annotated[Vec3, Unit("m"), "From the object, along its axes: +Z is ahead."] = ZERO,
    tag: Annotated[str, "Only the objects that have it count. Empty means all."] = "",
    layers: Layers = ANY_LAYER,
    object: Path = ".",
) -> OverlapResult:
    """The objects whose colliders reach into a volume that moves and turns with an object."""
    world, own = world_with(context, Overlaps), require(context, object)
    position, rotation = world.frame(own)
    centre, span = position + rotation * offset, size if shape == "box" else Vec3(2 * radius)
    ranked = sorted(
        (distance(context.world.position(each), centre), context.world.path(each))
        for each in world.overlapping(shape, span, centre, rotation, tag, layers)
    )
    family = f"{context.world.path(own)}/"
    paths = [path for _, path in ranked if not f"{path}/".startswith(family)]
    return OverlapResult(bool(paths), paths[0] if paths else "", paths)
