"""Modifiers: children of an object that tie it to others, outside the tree."""

import math
from typing import Annotated, Any

from ...runtime.blueprints import Place
from ...runtime.modifiers.parts import Anchor, Ends, Follow, LookAt, Modifier, Orbit, Point, Ride
from ...runtime.world import GameObject
from .. import Range, Refers, Unit, Vec2, Vec3, node

ZERO, PITCHES, RADII = Vec3(0), Vec2(-85, 85), Vec2(0, 1000)
NO_POINTS: list[Vec3] = []
NO_OBJECTS: list[str] = []
ANY_LAYER: list[str] = []

Target = Annotated[
    str,
    Refers("object"),
    "An object's path. `..` is the parent of the object that is modified. With none, it rests.",
]
Smoothing = Annotated[
    float, Range(0), Unit("s"), "How far it lags. In this time it closes 63% of a gap."
]
Joint = Annotated[
    str, Refers("joint"), "A joint of the target's model, which takes the place of its origin."
]
On = Annotated[bool, "Whether it acts from the start. `modifier.switch` changes that."]


def _point(vector: Vec3) -> Point:
    if not all(map(math.isfinite, vector)):
        raise ValueError(f"{tuple(vector)} isn't finite")
    return vector.x, vector.y, vector.z


def _add(place: Place, kind: type[Modifier], offset: Vec3, **fields: Any) -> GameObject:
    if place.parent is None:
        raise ValueError("it modifies nothing. List it in an object's `children`")
    return place.add(part=kind(rank=len(place.parent.children), offset=_point(offset), **fields))


@node("scene.follow")
def place_follow(
    place: Place,
    target: Target = "",
    offset: Annotated[Vec3, Unit("m"), "From the target to where it should be."] = ZERO,
    turns: Annotated[bool, "Whether the offset turns with the target's heading."] = False,
    smoothing: Smoothing = 0.0,
    on: On = True,
    joint: Joint = "",
) -> GameObject:
    """Keeps its parent at an offset from a target."""
    ways = {"turns": turns, "smoothing": smoothing, "on": on}
    return _add(place, Follow, offset, targets=(target,), joint=joint, **ways)


@node("scene.look_at")
def place_look_at(
    place: Place,
    target: Target = "",
    offset: Annotated[Vec3, Unit("m"), "From the target to the point that it looks at."] = ZERO,
    tilts: Annotated[bool, "Whether it looks up and down. If not, it only turns about Y."] = True,
    smoothing: Smoothing = 0.0,
    on: On = True,
    joint: Joint = "",
) -> GameObject:
    """Turns its parent to a target: the lens of a camera or a light, or else a model's front."""
    ways = {"tilts": tilts, "smoothing": smoothing, "on": on}
    return _add(place, LookAt, offset, targets=(target,), joint=joint, **ways)


@node("scene.orbit")
def place_orbit(
    place: Place,
    target: Target = "",
    offset: Annotated[Vec3, Unit("m"), "From the target to the orbit's centre."] = ZERO,
    radius: Annotated[float, Range(0), Unit("m")] = 5.0,
    angle: Annotated[float, Unit("°"), "At 0 it is on the centre's +Z side, and at 90, +X."] = 0.0,
    pitch: Annotated[float, Range(-90, 90), Unit("°"), "How far above the centre it is."] = 0.0,
    speed: Annotated[float, Unit("°/s"), "How fast the angle grows."] = 0.0,
    faces: Annotated[bool, "Whether it also looks at the centre."] = False,
    smoothing: Smoothing = 0.0,
    clearance: Annotated[
        float | None, Range(0), Unit("m"), "It comes in, to stay this far in front of a collider."
    ] = None,
    pitch_limits: Annotated[Vec2, Range(-90, 90), Unit("°"), "Lowest and highest."] = PITCHES,
    radius_limits: Annotated[Vec2, Range(0), Unit("m"), "Nearest and farthest."] = RADII,
    on: On = True,
    joint: Joint = "",
    layers: Annotated[
        list[str], "The layers of the colliders that `clearance` heeds. With none, it heeds all."
    ] = ANY_LAYER,
) -> GameObject:
    """Takes its parent round a target, by itself or as `modifier.steer` says."""
    limits = {"pitch_limits": tuple(pitch_limits), "radius_limits": tuple(radius_limits)}
    for name, (low, high) in limits.items():
        if not low <= high:
            raise ValueError(f"`{name}` must have the lower one first, and is {[low, high]}")
    dials = {"radius": radius, "angle": angle, "pitch": pitch, "speed": speed}
    ways = {"faces": faces, "smoothing": smoothing, "joint": joint, "on": on}
    ways |= {"clearance": clearance, "layers": tuple(layers)}
    return _add(place, Orbit, offset, targets=(target,), **dials, **ways, **limits)


@node("scene.ride")
def place_ride(
    place: Place,
    points: Annotated[list[Vec3], Unit("m"), "In the space of its parent's position."] = NO_POINTS,
    targets: Annotated[
        list[str], Refers("object"), "Objects to pass through, in place of points. They may move."
    ] = NO_OBJECTS,
    speed: Annotated[float, Unit("m/s"), "Below 0, it goes backwards."] = 1.0,
    ends: Annotated[Ends, "A loop goes on from the last point to the first."] = "loop",
    smooth: Annotated[bool, "Whether it curves through the points, or goes straight."] = True,
    progress: Annotated[float, Range(0, 1), "The share of the way at which it starts."] = 0.0,
    faces: Annotated[bool, "Whether it turns the way that it goes."] = True,
    offset: Annotated[Vec3, Unit("m"), "From the path to where it should be."] = ZERO,
    on: On = True,
) -> GameObject:
    """Takes its parent along a path at a constant speed, and tells it `modifier.arrived`."""
    if points and targets:
        raise ValueError("it has both `points` and `targets`. Remove one")
    path = {"points": tuple(map(_point, points)), "targets": tuple(targets), "smooth": smooth}
    ways = {"speed": speed, "ends": ends, "progress": progress, "faces": faces, "on": on}
    return _add(place, Ride, offset, **path, **ways)


@node("scene.anchor")
def place_anchor(
    place: Place,
    target: Target = "",
    offset: Annotated[Vec3, Unit("m"), "Along the axes of the target, or its joint."] = ZERO,
    rotation: Annotated[Vec3, Unit("°"), "Relative to the target, or its joint."] = ZERO,
    turns: Annotated[bool, "Whether it turns with the target, or keeps its own rotation."] = True,
    on: On = True,
    joint: Joint = "",
    drawn: Annotated[bool, "Pictures show it on its joint even while it is off."] = False,
) -> GameObject:
    """Carries its parent as if that were the target's child, without sharing its scale or end."""
    if drawn and not joint:
        raise ValueError("`drawn` needs a `joint`")
    ways = {"rotation": _point(rotation), "turns": turns, "on": on, "drawn": drawn}
    return _add(place, Anchor, offset, targets=(target,), joint=joint, **ways)
