"""Making and ending objects while the game runs."""

from typing import Annotated, Any, Literal

from ...runtime.maths import from_euler
from ...runtime.protocols import Lifetimes
from .. import Asset, Context, Refers, Unit, Vec3, action
from ..reaching import Path, locate, world_with

SCENE_SUFFIX = ".scene.toml"
ZERO = Vec3(0)


@action("object.spawn", outputs=["object"], failures=["failed"])
class Spawn:
    """Puts a copy of a scene into the game, and starts its graphs at once.

    It has a port for each of that scene's inputs. It has `failed` if the parent is gone,
    or if the graph runs with no game.
    """

    object: Annotated[str, "The path of the last one that it made, such as `slime.3`."] = ""

    def start(
        self,
        context: Context,
        prefab: Annotated[str, Asset(SCENE_SUFFIX)],
        position: Annotated[Vec3, Unit("m"), "Relative to the parent."] = ZERO,
        rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ZERO,
        parent: Annotated[
            str, Refers("object"), "An object's path, or `.` for this graph's. Empty means none."
        ] = "",
        **inputs: Any,
    ) -> Literal["then", "failed"]:
        above = locate(context, parent)
        if parent and above is None:
            return "failed"
        world = world_with(context, Lifetimes)
        thing = world.spawn(prefab, position, from_euler(rotation), above, **inputs)
        if thing is None:
            return "failed"
        self.object = context.world.path(thing)
        return "then"


@action("object.destroy")
def destroy(context: Context, object: Path = ".") -> None:
    """Ends an object, its descendants and their graphs, when this graph's step is over.

    It does nothing if the path is empty, or the object is gone already.
    """
    if (thing := locate(context, object)) is not None:
        world_with(context, Lifetimes).destroy(thing)
