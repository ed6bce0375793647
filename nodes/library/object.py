"""Reading, finding and moving the objects of the world."""

import math
from typing import Annotated, Literal

from ...runtime.maths import from_euler
from ...runtime.protocols import Poses, Tags
from .. import Context, Range, Refers, Unit, Vec3, action, distance, node
from ..port_types import Spot
from ..reaching import Path, full_path, locate, require, world_with


@node("object.path")
def path_of(context: Context, object: Path = ".") -> str:
    """An object's whole path, by which other objects can find it. By default, this graph's."""
    path = full_path(context, object)
    return "" if path == "." else path  # the parent of an outermost object


@node("object.exists")
def exists(context: Context, object: Path = ".") -> bool:
    """Whether there is an object at a path. An empty path leads to none."""
    path = full_path(context, object)
    is_gone = getattr(context.world, "is_gone", None)
    return bool(path) and context.world.find(path) is not None and not (is_gone and is_gone(path))


@node("object.position")
def position_of(context: Context, object: Path = ".") -> Vec3:
    """Where an object is, in world space."""
    return context.world.position(require(context, object))


@node("object.forward")
def forward_of(context: Context, object: Path = ".") -> Vec3:
    """The direction that an object faces, in world space."""
    return context.world.forward(require(context, object))


@node("object.distance")
def distance_to(
    context: Context,
    target: Annotated[str, Refers("object"), "An object's path."] = "",
    object: Path = ".",
) -> Annotated[float, Unit("m")]:
    """How far an object is from a target. It is infinite if either is gone, or there is none."""
    first, second = locate(context, object), locate(context, target)
    if first is None or second is None:
        return math.inf
    return distance(context.world.position(first), context.world.position(second))


@action("object.set_position")
def set_position(context: Context, position: Spot, object: Path = ".") -> None:
    """Puts an object at a point in world space."""
    context.world.move(require(context, object), position)


@action("object.set_forward")
def set_forward(context: Context, direction: Spot, object: Path = ".") -> None:
    """Turns an object's front to a direction in world space, at once."""
    context.world.face(require(context, object), direction)


@action("object.set_rotation")
def set_rotation(
    context: Context,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."],
    object: Path = ".",
) -> None:
    """Turns an object in its parent's space, at once. It does nothing to one that is gone."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Poses).set_local(thing, "rotation", from_euler(rotation))


@action("object.set_scale")
def set_scale(context: Context, scale: Vec3, object: Path = ".") -> None:
    """Sizes an object in its parent's space, at once. It does nothing to one that is gone."""
    if (thing := locate(context, object)) is not None:
        world_with(context, Poses).set_local(thing, "scale", scale)


@action("object.find_nearest", outputs=["object", "position", "distance"], failures=["none"])
class FindNearest:
    """Looks for the closest other object that has a tag. It sees through walls, and behind it."""

    object: Annotated[str, "Its path. It is empty if there was none."] = ""
    position: Annotated[Vec3, Unit("m"), "Where the last one to be found was then."] = Vec3()
    distance: Annotated[float, Unit("m"), "How far off that was."] = 0.0

    def start(
        self,
        context: Context,
        tag: Annotated[str, "Empty means any tag."] = "",
        radius: Annotated[float, Range(0), Unit("m")] = math.inf,
    ) -> Literal["found", "none"]:
        world = context.world
        thing = world_with(context, Tags).nearest(context.object, tag, radius)
        if thing is None:
            self.object = ""
            return "none"
        self.object, self.position = world.path(thing), world.position(thing)
        self.distance = distance(world.position(context.object), self.position)
        return "found"
