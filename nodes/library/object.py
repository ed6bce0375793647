"""Reading and moving the objects of the world."""

from typing import Annotated, Any

from .. import Context, Refers, Vec3, action, node

Path = Annotated[
    str,
    Refers("object"),
    "An object's path, such as `tower/lamp`. Empty means this graph's object.",
]


def _find(context: Context, path: str) -> Any:
    thing = context.world.find(path) if path else context.object
    if thing is None:
        raise LookupError(f"there is no object {path!r} in the world")
    return thing


@node("object.position")
def position_of(context: Context, object: Path = "") -> Vec3:
    """Where an object is, in world space."""
    return context.world.position(_find(context, object))


@node("object.forward")
def forward_of(context: Context, object: Path = "") -> Vec3:
    """The direction that an object faces, in world space."""
    return context.world.forward(_find(context, object))


@action("object.set_position")
def set_position(context: Context, position: Vec3, object: Path = "") -> None:
    """Puts an object at a point in world space."""
    context.world.move(_find(context, object), position)


@action("object.set_forward")
def set_forward(context: Context, direction: Vec3, object: Path = "") -> None:
    """Turns an object's front to a direction in world space, at once."""
    context.world.face(_find(context, object), direction)
