"""Which camera a game is seen through, and how its picture lies in the world. It needs no GPU."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from pyglm import glm

from .errors import SnapshotError
from .graph import Change
from .maths import Vec2, Vec3, normalize
from .systems import System

if TYPE_CHECKING:
    from .scene_world import SceneWorld
    from .world import Camera, GameObject, View


class Cameras(System):
    """Holds the choice of `camera.switch`. A game that never switches doesn't load it."""

    chosen = ""

    def add_to(self, view: "View", share: float) -> "View":
        """The view through the chosen camera."""
        if (thing := camera_of(self.world)) is None:
            return view
        pose = self.world.matrices(share)[thing.index].copy()
        return replace(view, camera=(self.world.cameras[thing.index], pose))

    def snapshot(self) -> dict[str, Any]:
        """The choice."""
        return {"chosen": self.chosen} if self.chosen else {}

    def plan_restore(self, saved: Mapping[str, Any]) -> Change:
        """Checks a choice."""
        if not isinstance(chosen := saved.get("chosen", ""), str):
            raise SnapshotError("the saved camera is not a path")
        return lambda: setattr(self, "chosen", chosen)


def camera_of(world: "SceneWorld") -> "GameObject | None":
    """The chosen camera while it is there and shows, and otherwise the first that shows."""
    if system := world._systems.loaded.get("cameras"):
        assert isinstance(system, Cameras)
        thing = world._by_path.get(system.chosen)
        if thing and thing.index in world.cameras and _shows(thing):
            return thing
    for row in world.cameras:
        if _shows(thing := world.objects[row]):
            return thing
    return None


def _shows(thing: "GameObject") -> bool:
    return thing.visible and (thing.parent is None or _shows(thing.parent))


class CameraAbilities:
    """Gives a game's world `Viewpoints`."""

    def camera(self: Any) -> "GameObject | None":
        """The camera that the game is seen through, if there is one."""
        return camera_of(self)

    def use_camera(self: Any, thing: "GameObject") -> None:
        """Chooses a camera. A world with none may be a trial's, where anything stands in."""
        if self.cameras and thing.index not in self.cameras:
            raise LookupError(f"{thing.path!r} is no camera. Make it a scene.camera")
        self._systems["cameras"].chosen = thing.path

    def camera_axes(self, thing: "GameObject") -> tuple[Vec3, Vec3, Vec3]:
        """The unit directions of a camera's right, its up and its line of sight."""
        return _axes(thing.matrix())


def _axes(pose: glm.mat4) -> tuple[Vec3, Vec3, Vec3]:
    """As the renderer has them: a pose neither scales nor mirrors a picture."""
    ahead = normalize(-Vec3(pose[2]))
    right = normalize(glm.cross(ahead, Vec3(pose[1])))
    return right, glm.cross(right, ahead), ahead


class Ray(NamedTuple):
    """What one point of a picture shows, from the camera's near plane to its far one."""

    origin: Vec3
    direction: Vec3
    reach: float


class Picture:
    """A camera's picture of some shape. Its points go from (0, 0) at top left to (1, 1)."""

    def __init__(self, thing: "GameObject", lens: "Camera", aspect: float) -> None:
        pose, self._lens = thing.matrix(), lens
        self._eye, self._is_flat = Vec3(pose[3]), lens.projection == "orthographic"
        self._right, self._up, self.ahead = _axes(pose)
        height = lens.height if self._is_flat else 2 * math.tan(math.radians(lens.fov / 2))
        height *= max((lens.aspect or 0) / aspect, 1)
        self._span = height * aspect, height  # in perspective, at a depth of one metre

    def ray(self, x: float, y: float) -> Ray:
        """The ray through a point."""
        near, far = self._lens.near, self._lens.far
        aside = self._right * ((x - 0.5) * self._span[0]) + self._up * ((0.5 - y) * self._span[1])
        if self._is_flat:
            return Ray(self._eye + aside + self.ahead * near, self.ahead, far - near)
        way = self.ahead + aside
        return Ray(self._eye + way * near, normalize(way), (far - near) * glm.length(way))

    def place_of(self, point: Vec3) -> Vec2 | None:
        """Where a point of the world shows, which may be past the edge. None if it is behind."""
        offset = point - self._eye
        if (depth := glm.dot(offset, self.ahead)) <= 0:
            return None
        wide, high = (side * (1 if self._is_flat else depth) for side in self._span)
        return Vec2(
            0.5 + glm.dot(offset, self._right) / wide, 0.5 - glm.dot(offset, self._up) / high
        )
