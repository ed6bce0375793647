"""Children of an object that make it solid, let it fall, walk, or hang from another."""

import math
from typing import Annotated

from ...runtime.assets import MODEL_SUFFIXES
from ...runtime.blueprints import Place
from ...runtime.maths import from_euler
from ...runtime.physics.masses.parts import PointMass
from ...runtime.physics.rigid.parts import (
    DEFAULT_LAYER,
    HEIGHT_SUFFIXES,
    Axis,
    BodyPart,
    CharacterPart,
    ColliderPart,
    Geometry,
    JointKind,
    JointPart,
    Layering,
    Motion,
    Point,
    Shape,
)
from ...runtime.world import GameObject
from .. import Asset, Range, Refers, Unit, Vec2, Vec3, node

ZERO, UP = Vec3(0), Vec3(0, 1, 0)
NO_POINTS: list[Vec3] = []
NO_LAYERS: list[str] = []
NO_AXES: list[Axis] = []
LARGEST = 1e9

Layer = Annotated[str, "Any name. Other colliders and rays pick it out by that."]
CollidesWith = Annotated[list[str], "The only layers that it collides with. Empty means all."]
Ignores = Annotated[list[str], "The layers that it passes through."]
Measure = Annotated[float | None, Range(0.001, LARGEST), Unit("m")]

# The ports that mean nothing for some choice, and the choices that they are for.
_MEASURES = {
    "size": ("box", "height_field"),
    "radius": ("sphere", "capsule"),
    "height": ("capsule",),
    "points": ("hull",),
    "image": ("height_field",),
    "model": ("box", "sphere", "capsule", "hull", "mesh"),
}
_FITTINGS = {
    "limits": ("hinge", "slider", "ball"),
    "speed": ("hinge", "slider"),
    "target": ("hinge", "slider"),
    "length": ("rope", "spring"),
    "other_point": ("rope", "spring"),
}


def _point(vector: Vec3) -> Point:
    if not all(abs(each) <= LARGEST for each in vector):
        raise ValueError(f"{tuple(vector)} is too large, or isn't finite")
    return vector.x, vector.y, vector.z


def _layering(layer: str, collides_with: list[str], ignores: list[str]) -> Layering:
    return Layering(layer or DEFAULT_LAYER, tuple(collides_with), tuple(ignores))


def _refuse_unused(choice: str, uses: dict[str, tuple[str, ...]], **given: object) -> None:
    for port, value in given.items():
        if value is not None and choice not in uses[port]:
            raise ValueError(f"a {choice} has no `{port}`. That is for a {' or '.join(uses[port])}")


def _require_parent(place: Place) -> GameObject:
    if place.parent is None:
        raise ValueError("it belongs to no object. List it in one's `children`")
    return place.parent


def _check_capsule(radius: float, height: float) -> None:
    if height < 2 * radius:
        raise ValueError(f"`height` ({height}) must be at least twice `radius` ({radius})")


def _add_body(place: Place, part: BodyPart | CharacterPart) -> GameObject:
    siblings = _require_parent(place).children
    if rivals := [each.name for each in siblings if type(each.part) in (BodyPart, CharacterPart)]:
        raise ValueError(f"an object has one body or character, and {rivals[0]!r} is that")
    if rivals := [each.name for each in siblings if type(each.part) is PointMass]:
        raise ValueError(f"only one thing can move an object, and {rivals[0]!r} does")
    return place.add(part=part)


@node("scene.collider")
def place_collider(
    place: Place,
    shape: Shape = "box",
    size: Annotated[Vec3 | None, Unit("m"), "Of a box or a height field, side to side."] = None,
    radius: Annotated[Measure, "Of a sphere or a capsule."] = None,
    height: Annotated[Measure, "Of a capsule, from tip to tip along Y."] = None,
    points: Annotated[list[Vec3], Unit("m"), "What a hull is wrapped round."] = NO_POINTS,
    model: Annotated[
        str, Asset(*MODEL_SUFFIXES, form="model"), "To be fitted to, in place of its parent's."
    ] = "",
    image: Annotated[
        str, Asset(*HEIGHT_SUFFIXES, form="heights"), "A height field's. White is highest."
    ] = "",
    position: Annotated[Vec3, Unit("m")] = ZERO,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ZERO,
    friction: Annotated[float, Range(0, 100), "Two colliders have their geometric mean."] = 0.5,
    bounce: Annotated[float, Range(0, 1), "Two colliders have the larger."] = 0.0,
    density: Annotated[float, Range(0.001, LARGEST), Unit("kg/m³"), "Water's is 1,000."] = 100.0,
    layer: Layer = DEFAULT_LAYER,
    collides_with: CollidesWith = NO_LAYERS,
    ignores: Ignores = NO_LAYERS,
) -> GameObject:
    """A solid shape: part of the nearest body above it, or else scenery.

    With no measures it is fitted to its parent's model. Under a trigger it isn't solid, and adds to
    that one's volume.
    """
    files = {"image": image or None, "model": model or None, "points": points or None}
    _refuse_unused(shape, _MEASURES, size=size, radius=radius, height=height, **files)
    if shape == "height_field" and not image:
        raise ValueError("a height field needs an `image`")
    if size is not None and min(size) <= 0:
        raise ValueError(f"`size` must be above 0 each way, and is {list(size)}")
    if radius and height:
        _check_capsule(radius, height)
    span, corners = None if size is None else _point(size), tuple(map(_point, points))
    geometry = Geometry(shape, span, radius, height, corners, model, image)
    layering = _layering(layer, collides_with, ignores)
    thing = place.add(part=ColliderPart(geometry, layering, friction, bounce, density))
    thing.position, thing.rotation = position, from_euler(rotation)
    return thing


@node("scene.body")
def place_body(
    place: Place,
    motion: Annotated[
        Motion, "Forces move a dynamic one. Graphs move a kinematic one, which shoves the rest."
    ] = "dynamic",
    mass: Annotated[
        float | None, Range(1e-6, 1e12), Unit("kg"), "By default, from its colliders' densities."
    ] = None,
    velocity: Annotated[Vec3, Unit("m/s"), "At the start, along its object's own axes."] = ZERO,
    angular_velocity: Annotated[Vec3, Unit("°/s"), "Likewise: an axis, times a speed."] = ZERO,
    damping: Annotated[float, Range(0, LARGEST), Unit("1/s"), "How fast it loses speed."] = 0.0,
    angular_damping: Annotated[float, Range(0, LARGEST), Unit("1/s")] = 0.05,
    gravity_scale: Annotated[float, Range(-1000, 1000)] = 1.0,
    lock_position: Annotated[list[Axis], "The world's axes that it can't move along."] = NO_AXES,
    lock_rotation: Annotated[list[Axis], "The world's axes that it can't turn about."] = NO_AXES,
    continuous: Annotated[
        bool, "Whether it can't pass through other bodies at speed. None passes through scenery."
    ] = False,
    can_sleep: Annotated[bool, "Whether it stops, and costs nothing, once nearly still."] = True,
) -> GameObject:
    """Makes one rigid thing of its parent and the colliders under that."""
    speeds = _point(velocity), _point(angular_velocity * math.radians(1))
    if motion == "fixed" and any(map(any, speeds)):
        raise ValueError("a fixed body has no velocity. Make it kinematic")
    locks = tuple(lock_position), tuple(lock_rotation)
    losses = damping, angular_damping
    part = BodyPart(motion, mass, *speeds, *losses, gravity_scale, *locks, continuous, can_sleep)
    return _add_body(place, part)


@node("scene.character")
def place_character(
    place: Place,
    radius: Annotated[float, Range(0.01, 1000), Unit("m")] = 0.4,
    height: Annotated[float, Range(0.02, 1000), Unit("m"), "From its parent's origin up."] = 1.8,
    step: Annotated[float, Range(0, 1000), Unit("m"), "The highest that it walks up."] = 0.35,
    slope: Annotated[float, Range(0, 80), Unit("°"), "The steepest that it stands on."] = 45.0,
    snap: Annotated[float, Range(0, 1000), Unit("m"), "How far down it keeps its footing."] = 0.35,
    mass: Annotated[float, Range(0.001, LARGEST), Unit("kg"), "For pushes and fields."] = 70.0,
    strength: Annotated[float, Range(0, LARGEST), Unit("N"), "How hard it shoves bodies."] = 800.0,
    gravity_scale: Annotated[float, Range(0, 1000), "At 0 it flies."] = 1.0,
    layer: Layer = DEFAULT_LAYER,
    collides_with: CollidesWith = NO_LAYERS,
    ignores: Ignores = NO_LAYERS,
) -> GameObject:
    """Makes its parent an upright capsule that walks: a move of it slides, climbs and falls."""
    _check_capsule(radius, height)
    layering = _layering(layer, collides_with, ignores)
    part = CharacterPart(radius, height, step, slope, snap, mass, strength, gravity_scale, layering)
    return _add_body(place, part)


@node("scene.joint")
def place_joint(
    place: Place,
    kind: JointKind = "fixed",
    other: Annotated[
        str, Refers("object"), "An object's path, such as `../frame`. Empty means the world."
    ] = "",
    position: Annotated[Vec3, Unit("m"), "Where it holds its parent."] = ZERO,
    axis: Annotated[Vec3, "What a hinge turns about, or a slider moves along."] = UP,
    limits: Annotated[
        Vec2 | None, "The least and the most from where it starts: degrees, or a slider's metres."
    ] = None,
    speed: Annotated[float | None, Range(-1e6, 1e6), "What a motor keeps up, per second."] = None,
    target: Annotated[float | None, Range(-1e6, 1e6), "What a motor goes to and holds."] = None,
    strength: Annotated[float, Range(0, 1e12), "A motor's most, in N·m or N."] = 1000.0,
    other_point: Annotated[
        Vec3 | None, Unit("m"), "Where a rope or a spring ends, in the other's space."
    ] = None,
    length: Annotated[
        float | None, Range(0, LARGEST), Unit("m"), "Of a rope or a spring. By default, as placed."
    ] = None,
    stiffness: Annotated[float, Range(0, 1e12), Unit("N/m"), "Of a spring."] = 100.0,
    damping: Annotated[float, Range(0, 1e12), Unit("N·s/m"), "Of a spring."] = 1.0,
    collide: Annotated[bool, "Whether the two bodies still collide with each other."] = False,
) -> GameObject:
    """Ties its parent's body to another, or to the world, as they stand when it is made."""
    _require_parent(place)
    motor = {"speed": speed, "target": target}
    _refuse_unused(kind, _FITTINGS, limits=limits, length=length, other_point=other_point, **motor)
    if speed is not None and target is not None:
        raise ValueError("a motor has a `speed` or a `target`, and not both")
    if axis == ZERO:
        raise ValueError("`axis` can't be zero")
    if limits is not None and not limits.x <= limits.y:
        raise ValueError(f"`limits` must have the lower one first, and is {list(limits)}")
    if limits is not None and kind != "slider" and not -180 <= limits.x <= limits.y <= 180:
        raise ValueError(f"`limits` must be from -180° to 180°, and is {list(limits)}")
    bounds = None if limits is None else (limits.x, limits.y)
    far = None if other_point is None else _point(other_point)
    ways = length, stiffness, damping, speed, target, strength, collide
    thing = place.add(
        part=JointPart(kind, other, _point(position), _point(axis), bounds, far, *ways)
    )
    thing.position = position
    return thing
