"""A box that follows an object of the world."""

from typing import Annotated, Any, NamedTuple

from pyglm import glm

from ....runtime.cameras import Picture, camera_of
from ... import Range, Unit, Vec3, normalize
from ...reaching import Path, locate
from ...widgets import Widget, widget


class _Posed(NamedTuple):
    """A camera's object, where it is in the picture that is being taken."""

    pose: glm.mat4

    def matrix(self) -> glm.mat4:
        return self.pose


@widget("ui.pin", children=True)
class Pin(Widget):
    """Stands its children on an object's place in the picture: a name, a health bar, a marker.

    It hides while the object is hidden, gone or behind the camera. Walls don't hide it.
    """

    FLOATS = True

    object: Path = "."
    above: Annotated[Vec3, Unit("m"), "From the object's origin, along the world's axes."] = Vec3(0)
    range: Annotated[float, Range(0), Unit("m"), "It hides further away, unless this is 0."] = 0.0
    stays: Annotated[bool, "It keeps to the picture's edge, on the side of the object."] = False

    def float_to(
        self, picture: tuple[float, float], size: tuple[float, float]
    ) -> tuple[float, float] | None:
        world: Any = self.screen and self.context._agent.world
        if not hasattr(world, "_systems") or (camera := camera_of(world)) is None:
            return (picture[0] - size[0]) / 2, picture[1] / 2 - size[1]  # as in a preview
        thing = locate(self.context, self.object)
        if thing is None or (thing._row is not None and not world.shown()[thing.index]):
            return None
        poses = world._systems["screens"].poses()
        at = world.position(thing) if thing._row is None else Vec3(*poses[thing.index, :3, 3])
        eye = glm.mat4(*poses[camera.index].T.flat)
        if 0 < self.range < glm.distance(at, Vec3(eye[3])):
            return None
        posed: Any = _Posed(eye)
        seen = Picture(posed, world.cameras[camera.index], picture[0] / picture[1])
        place = seen.place_of(point := at + self.above)
        if place is None and not self.stays:
            return None
        if place is None:  # behind: at the bottom, and further to its side the more it is beside
            way = normalize(point - Vec3(eye[3]))
            place = glm.vec2(0.5 + glm.dot(way, normalize(Vec3(eye[0]))), 1.0)
        x, y = place.x * picture[0] - size[0] / 2, place.y * picture[1] - size[1]
        if not self.stays:
            return x, y
        return max(min(x, picture[0] - size[0]), 0.0), max(min(y, picture[1] - size[1]), 0.0)

    def tick(self) -> None:
        """A misspelt path is an error of the game's, whether or not there is a picture."""
        if hasattr(self.context._agent.world, "_systems"):
            locate(self.context, self.object)
