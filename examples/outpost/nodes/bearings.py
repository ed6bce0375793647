"""The outpost's one node of its own."""

from typing import Annotated

from wirework.nodes import Context, Range, Refers, Unit, Vec3, cross, dot, node


@node("outpost.side_of")
def side_of(
    context: Context,
    target: Annotated[str, Refers("object"), "An object's path."] = "",
    margin: Annotated[float, Range(0), Unit("m"), "How far aside still counts as ahead."] = 0.6,
) -> float:
    """1 if a target is to the left of this graph's object, -1 if to the right, and otherwise 0."""
    world = context.world
    if (other := world.find(target)) is None:
        return 0.0
    left = cross(Vec3(0, 1, 0), world.forward(context.object))
    aside = dot(world.position(other) - world.position(context.object), left)
    return 1.0 if aside > margin else -1.0 if aside < -margin else 0.0
