"""The pointer: what it is on, and moving things with it. Its clicks and drags are events."""

from typing import Annotated, Literal, NamedTuple

from ...runtime.protocols import InputPointer
from .. import Context, Vec2, Vec3, action, node
from ..reaching import Path, input_with, locate


class Picked(NamedTuple):
    hit: bool
    object: Annotated[str, "Its path, or empty."]
    point: Vec3
    normal: Vec3


@node("input.pointer")
def pointer(context: Context) -> Vec2:
    """Where the pointer is, from (0, 0) at the picture's top left to (1, 1)."""
    return input_with(context, InputPointer).position()


@node("input.pick")
def pick(context: Context) -> Picked:
    """The model that the pointer is on now."""
    if (hit := input_with(context, InputPointer).under()) is None:
        return Picked(False, "", Vec3(), Vec3())
    return Picked(True, context.world.path(hit.object), hit.point, hit.normal)


@action("input.drag")
class Drag:
    """Has an object follow the drag that is under way, until the player lets go."""

    origin: Vec3 = Vec3()

    def start(self, context: Context, object: Path = ".") -> None:
        if (thing := locate(context, object)) is not None:
            self.origin = context.world.position(thing)

    def tick(
        self,
        context: Context,
        object: Path = ".",
        plane: Annotated[
            Literal["ground", "view"], "It stays at its height, or at its depth in the picture."
        ] = "ground",
    ) -> Literal["done"] | None:
        if (thing := locate(context, object)) is None:
            return "done"
        if (drag := input_with(context, InputPointer).dragging(context.world.path(thing))) is None:
            return "done"
        held = drag.ground if plane == "ground" else drag.point
        context.world.move(thing, self.origin + held - drag.start)
        return "done" if drag.has_ended else None


@action("input.capture_pointer")
def capture_pointer(context: Context, captured: bool = True) -> None:
    """Hides the pointer and holds it in the middle, for mouse look. Or frees it, for a menu."""
    input_with(context, InputPointer).capture(captured)
