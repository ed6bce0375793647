"""Finding objects by their tags and their models' bounds. These need no colliders."""

import math
from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

from ...runtime.protocols import Searches
from .. import Context, Range, Refers, Unit, Vec3, node
from ..reaching import Path, locate, require, world_with
from .camera import current

TWO = Vec3(2)

Tag = Annotated[str, "Only the objects that have it. Empty means all."]
Hidden = Annotated[bool, "Whether objects that don't show count too."]
Paths = Annotated[list[str], "In alphabetical order."]


class Bounds(NamedTuple):
    """A box that is square to the world."""

    center: Annotated[Vec3, Unit("m")]
    size: Annotated[Vec3, Unit("m"), "From side to side."]


class Pick(NamedTuple):
    """What a ray meets first."""

    hit: bool
    object: Annotated[str, "Its path. It is empty if there is none."]
    point: Annotated[Vec3, Unit("m")]
    normal: Vec3
    distance: Annotated[float, Unit("m"), "It is infinite if there is none."]


@node("object.tagged")
def tagged(context: Context, tag: Annotated[str, "Empty means any tag."] = "") -> Paths:
    """The paths of all the objects that have a tag, whether or not they show."""
    return _paths(context, world_with(context, Searches).tagged(tag))


@node("object.bounds")
def bounds(context: Context, object: Path = ".") -> Bounds:
    """The box round the models of an object and its descendants, in world space."""
    low, high = world_with(context, Searches).bounds(require(context, object))
    return Bounds((low + high) / 2, high - low)


@node("object.in_region")
def in_region(
    context: Context,
    center: Annotated[Vec3 | None, Unit("m"), "By default, this object's position."] = None,
    shape: Literal["sphere", "box"] = "sphere",
    radius: Annotated[float, Range(0), Unit("m"), "Of a sphere."] = 1.0,
    size: Annotated[Vec3, Unit("m"), "Of a box, which is square to the world."] = TWO,
    tag: Tag = "",
    hidden: Hidden = False,
) -> Paths:
    """The paths of the other objects whose bounds reach into a sphere or a box."""
    middle = context.world.position(context.object) if center is None else center
    reach, sides = (radius, None) if shape == "sphere" else (None, size)
    world = world_with(context, Searches)
    found = world.in_region(middle, reach, size=sides, tag=tag, hidden=hidden)
    return _paths(context, (each for each in found if each is not context.object))


@node("object.in_view")
def in_view(
    context: Context,
    camera: Annotated[str, Refers("object"), "A camera's path. Empty means the game's."] = "",
    aspect: Annotated[float, Range(0.01), "The view's width over its height."] = 16 / 9,
    tag: Tag = "",
    hidden: Hidden = False,
) -> Paths:
    """The paths of the objects whose bounds are in a camera's frustum, also behind walls."""
    if (eye := locate(context, camera or current(context))) is None:
        return []
    world = world_with(context, Searches)
    return _paths(context, world.in_frustum(eye, aspect, tag=tag, hidden=hidden))


@node("object.on_ray")
def on_ray(
    context: Context,
    origin: Annotated[Vec3 | None, Unit("m"), "By default, this object's position."] = None,
    direction: Annotated[Vec3 | None, "By default, the way that this object faces."] = None,
    reach: Annotated[float, Range(0), Unit("m")] = math.inf,
    tag: Tag = "",
    hidden: Hidden = False,
    ignore: Path = ".",
) -> Pick:
    """The first model on a ray, by its triangles. It passes through `ignore` and all below that."""
    start = context.world.position(context.object) if origin is None else origin
    way = context.world.forward(context.object) if direction is None else direction
    skipped = [] if (thing := locate(context, ignore)) is None else [thing]
    world = world_with(context, Searches)
    for hit in world.on_ray(start, way, reach, tag=tag, hidden=hidden, ignore=skipped, limit=1):
        return Pick(True, context.world.path(hit.object), hit.point, hit.normal, hit.distance)
    return Pick(False, "", Vec3(), Vec3(), math.inf)


def _paths(context: Context, things: Iterable[Any]) -> list[str]:
    return [context.world.path(each) for each in things]
