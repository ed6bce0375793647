"""What a step knows of the draw that it runs for."""

import copy
import functools
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..assets.model import Floats
from ..node_packs import asset_path
from ..visibility.frustum import Boxes, Frustum
from ..world import Camera, View
from .device import LINGER, release
from .lights import PlacedLight
from .memory import Size

if TYPE_CHECKING:
    from .shelf import Shelf

Kept = TypeVar("Kept")

LEAVES_OUT = "leaves out"  # in a shelf's notes, if the whole frame goes without some objects


class Viewer:
    """The camera that detail goes by: the picture's, or that of a mirror or a monitor.

    Attributes:
        eye: Where it is.
        forward: The way that it looks.
        lens: Its lens.
        size: Its picture's width and height.
        view_projection: From the world to its clip space.
        nesting: 0 for the picture's own.
        key: Tells it from the others, and is the same in each frame.
    """

    def __init__(
        self,
        eye: glm.vec3,
        forward: glm.vec3,
        lens: Camera,
        size: Size,
        view: glm.mat4,
        projection: glm.mat4,
        nesting: int,
        key: Hashable,
    ) -> None:
        self.eye, self.forward, self.lens, self.size = eye, forward, lens, size
        self.view_projection, self.nesting, self.key = projection * view, nesting, key
        self._scale = abs(projection[1][1]) * size[1] / 2

    @functools.cached_property
    def planes(self) -> Floats:
        """As a `Sight`'s."""
        return planes_of(self.view_projection)

    def pixels_per_metre(self, distance: Any) -> Any:
        """How large things look at a distance from the eye, or at an array of them."""
        if self.lens.projection == "orthographic":
            return np.full(np.shape(distance), self._scale, np.float32)
        return self._scale / np.maximum(distance, max(self.lens.near, 1e-6))


class Sight:
    """One way of seeing the scene in one frame: a camera's, or a viewport of a shadow map.

    Attributes:
        view_projection: From the world to its clip space. Cull by this.
        size: Its viewport's width and height.
        camera: Choose detail by this, so that all passes agree.
        is_cameras: Whether it is that camera's own, and not a light's.
        light: In a shadow map, the `light`, `position` and `direction` whose view it is.
        is_clamped: Whether what is beyond its near and far planes is drawn too.
        is_bounded: False for a geometry stage, which may draw anywhere. No culling step runs then.
        sees_through: Whether walls may hide nothing: it has no depth test, or leaves some out.
        key: Tells it from the others, and is the same in each frame.
    """

    _step = ""  # the name of the one that has it

    def __init__(
        self,
        shelf: "Shelf",
        camera: Viewer,
        view_projection: glm.mat4,
        size: Size,
        *,
        place: Hashable = None,
        light: PlacedLight | None = None,
        is_clamped: bool = False,
        is_bounded: bool = True,
        sees_through: bool = False,
        may_darken: bool = False,
    ) -> None:
        self.view_projection, self.size, self.camera = view_projection, size, camera
        self.is_cameras, self.key = place is None, (camera.key, place)
        self.light = light
        self.is_clamped, self.is_bounded = is_clamped, is_bounded
        sees_through = sees_through or LEAVES_OUT in shelf.notes
        self.sees_through, self._shelf = sees_through, shelf
        self._may_darken = may_darken
        manner = is_clamped, self.is_cameras, sees_through, may_darken
        seen = (view_projection.to_bytes(), *manner) if is_bounded else ()
        self._same: Hashable = camera.key, seen  # sights that agree in this share steps' results

    @functools.cached_property
    def planes(self) -> Floats:
        """(k, 4): a point shows only if `plane[:3] @ point + plane[3] >= 0`, in metres, for all."""
        return planes_of(self.view_projection, self.is_clamped)[: 6 * self.is_bounded]

    def sees(self, boxes: Boxes) -> NDArray[np.bool_]:
        """Which of some (6, n) boxes in the world may show, by its planes and the steps so far."""
        found = (
            Frustum(self.planes).touches(boxes)
            if self.is_bounded
            else np.ones(boxes.shape[1], bool)
        )
        for test in self._tests.values():
            found &= test(boxes)
        return found

    def also(self, test: Callable[[Boxes], NDArray[np.bool_]]) -> None:
        """For a step that culls: leaves its own test for `sees`, in this frame."""
        self._shelf.notes.setdefault(("tests", self._same), {})[self._step] = test

    def darken(self) -> bool:
        """For a step that finds that a lamp's view lights nothing that the camera sees.

        If this gives True, the view is left all in shadow, and the step need give no groups.
        """
        if self._may_darken:
            self._shelf.notes["dark", self._same] = True
        return self._may_darken

    @property
    def _tests(self) -> dict[str, Callable[[Boxes], NDArray[np.bool_]]]:
        return self._shelf.notes.get(("tests", self._same), {})

    @property
    def _is_dark(self) -> bool:
        return ("dark", self._same) in self._shelf.notes

    @property
    def view(self) -> View:
        """All that there is to draw."""
        return self._shelf.view

    @property
    def time(self) -> float:
        """The game's seconds. A frame that reads them is drawn again when they change."""
        return self._shelf.view.time

    @property
    def frame_number(self) -> int:
        """It is one more in each frame that is drawn."""
        return self._shelf.device._frame

    def path(self, asset: str) -> Path:
        """The file that an `Asset` port, or a `Group`'s path, names."""
        return asset_path(self._shelf.folder, asset)

    def memory(
        self,
        make: Callable[[], Kept],
        key: Hashable = None,
        *,
        of: Literal["sight", "camera", "renderer"] = "camera",
    ) -> Kept:
        """The step's own, from frame to frame. Its `release()`, if it has one, is called at last.

        That of a sight or a camera starts afresh after a rewind, a load or a change of level.
        """
        owner = {"sight": self.key, "camera": self.camera.key, "renderer": None}[of]
        held = self._shelf.device.keep(("step", self._step, of, owner, key), _Held, LINGER)
        era = None if of == "renderer" else self.view.era
        if not held.values or held.era is not era:
            held.release()
            held.values, held.era = [make()], era
        return held.values[0]

    def once(self, make: Callable[[], Kept], key: Hashable = None) -> Kept:
        """What `make` gave for the first of this camera's sights in this frame."""
        known, key = self._shelf.notes, (self._step, self.camera.key, key)
        if key not in known:
            known[key] = make()
        return known[key]

    def unsettled(self) -> None:
        """Says that the next frame may differ though nothing else does, so it must be drawn."""
        self._shelf.watch.unsettle()

    def _for(self, step: str) -> "Sight":
        own = copy.copy(self)
        own._step = step
        return own


class _Held:
    def __init__(self) -> None:
        self.values: list[Any] = []
        self.era: object = None

    def release(self) -> None:
        while self.values:
            release(self.values.pop())


def planes_of(view_projection: glm.mat4, is_clamped: bool = False) -> Floats:
    """Left, right, bottom and top, then near and far. One at infinity is left out."""
    x, y, z, w = np.array(view_projection.to_list()).T
    planes = np.array([w + x, w - x, w + y, w - y, w + z, w - z][: 4 if is_clamped else 6])
    lengths = np.sqrt((planes[:, :3] ** 2).sum(axis=1, keepdims=True))
    is_finite = lengths[:, 0] > 1e-12
    return (planes[is_finite] / lengths[is_finite]).astype(np.float32)
