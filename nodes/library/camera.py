"""The camera that the game is seen through. Each change of it sends `camera.changed`."""

from typing import Annotated

from ...runtime.protocols import Viewpoints
from .. import Context, Refers, Vec2, Vec3, action, length, node, normalize
from ..reaching import locate, world_with

_NO_LEAN = Vec2()


def _viewpoints(context: Context) -> Viewpoints | None:
    """A graph that runs alone has no cameras."""
    return world_with(context, Viewpoints) if hasattr(context.world, "camera") else None


@node("camera.current")
def current(context: Context) -> str:
    """The path of the camera that the game is seen through. Empty if there is none."""
    world = _viewpoints(context)
    thing = world.camera() if world else None
    return "" if thing is None else context.world.path(thing)


@action("camera.switch")
def switch(
    context: Context, camera: Annotated[str, Refers("object"), "A scene.camera's path."] = "."
) -> None:
    """Cuts to a camera. While that is hidden or gone, the first visible one takes its place."""
    if (world := _viewpoints(context)) and (thing := locate(context, camera)) is not None:
        world.use_camera(thing)


@node("camera.ground_direction")
def ground_direction(context: Context, lean: Vec2 = _NO_LEAN) -> Vec3:
    """Lays a stick's lean on the ground, with up leading away from the camera. Its length stays."""
    world = _viewpoints(context)
    if not world or lean == _NO_LEAN or (thing := world.camera()) is None:
        return Vec3(lean.x, 0, -lean.y)
    _, up, ahead = world.camera_axes(thing)
    away = Vec3(ahead.x, 0, ahead.z)
    away = normalize(away if length(away) > 1e-3 else Vec3(up.x, 0, up.z) * -ahead.y)
    return Vec3(-away.z, 0, away.x) * lean.x + away * lean.y
