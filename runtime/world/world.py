"""The world's arrays. Row `i` of each belongs to object `i`, and parents come before children."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..errors import SnapshotError
from ..maths import Vec3, facing, normalize
from .components import Camera, Light
from .objects import GameObject
from .transforms import POSITION, REST_POSE, ROTATION, SCALE, Floats, blend, matrices_of

NONE = -1
Rows = NDArray[np.intp]


@dataclass
class _Saved:
    position: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    visible: bool = True


class World:
    """Every object of a running game."""

    def __init__(self) -> None:
        self.objects: list[GameObject] = []
        self.poses: Floats = np.empty((0, 10), np.float32)
        self.visible = np.empty(0, np.bool_)
        self.models = np.empty(0, np.int32)  # the value from `model_ids`, or NONE
        self.model_ids: dict[str, int] = {}
        self.cameras: dict[int, Camera] = {}
        self.lights: dict[int, Light] = {}
        self._by_path: dict[str, GameObject] = {}
        self._parents = np.empty(0, np.int32)
        self._depths = np.empty(0, np.int32)
        self._matrices: Floats = np.empty((0, 4, 4), np.float32)
        self._before: Floats = np.empty((0, 10), np.float32)  # the poses when the tick began
        self._moved: set[int] = set()  # since the tick began
        self._stale: set[int] = set()  # since the matrices were computed
        self._levels: list[Rows] | None = None

    def add(
        self,
        name: str,
        parent: GameObject | None = None,
        *,
        model: str | None = None,
        camera: Camera | None = None,
        light: Light | None = None,
    ) -> GameObject:
        """Makes an object at its parent's origin."""
        index = len(self.objects)
        thing = GameObject(self, index, name, parent)
        if not name or "/" in name or thing.path in self._by_path:
            raise ValueError(f"an object needs a name of its own, with no '/': {thing.path!r}")
        if index == len(self.poses):
            self._grow()
        self.objects.append(thing)
        self._by_path[thing.path] = thing
        self.poses[index] = self._before[index] = REST_POSE
        self.visible[index] = True
        ids = self.model_ids
        self.models[index] = ids.setdefault(model, len(ids)) if model else NONE
        self._parents[index] = parent.index if parent else NONE
        self._depths[index] = self._depths[parent.index] + 1 if parent else 0
        if parent:
            parent.children.append(thing)
        if camera:
            self.cameras[index] = camera
        if light:
            self.lights[index] = light
        self._stale.add(index)
        self._levels = None
        return thing

    def _grow(self) -> None:
        rows = max(16, 2 * len(self.poses))
        for name in ("poses", "visible", "models", "_parents", "_depths", "_matrices", "_before"):
            array = getattr(self, name)
            setattr(self, name, np.resize(array, (rows, *array.shape[1:])))

    def set_pose(self, index: int, part: slice, values: Sequence[float]) -> None:
        """Writes an object's position, rotation or scale."""
        if not math.isfinite(sum(values)):
            raise ValueError(f"{self.objects[index].path!r} can't be given the pose {values}")
        self.poses[index, part] = values
        self._moved.add(index)
        self._stale.add(index)

    def find(self, path: str) -> GameObject | None:
        """The object at a path such as `tower/lamp`, if there is one."""
        return self._by_path.get(path)

    def position(self, thing: GameObject) -> Vec3:
        """Where an object is, in world space."""
        return thing.parent.matrix() * thing.position if thing.parent else thing.position

    def forward(self, thing: GameObject) -> Vec3:
        """The unit direction of an object's +Z, in world space."""
        return normalize(glm.mat3(thing.matrix()) * Vec3(0, 0, 1))

    def move(self, thing: GameObject, position: Vec3) -> None:
        """Puts an object at a point in world space."""
        if thing.parent is None:
            thing.position = position
        elif glm.determinant(space := thing.parent.matrix()):  # a scale of 0 has no way back
            thing.position = glm.inverse(space) * position

    def face(self, thing: GameObject, direction: Vec3) -> None:
        """Turns an object's +Z to a direction in world space. Zero leaves it as it is."""
        space = glm.mat3(thing.parent.matrix()) if thing.parent else glm.mat3()
        if direction != Vec3() and glm.determinant(space):
            thing.rotation = facing(glm.inverse(space) * direction)

    def begin_tick(self) -> None:
        """Makes the present poses the ones that pictures interpolate from."""
        if self._moved:
            rows = list(self._moved)
            self._before[rows] = self.poses[rows]
            self._moved.clear()

    def matrices(self, share: float = 1.0) -> Floats:
        """Every object's world matrix, a share of the way through the last tick. Read-only."""
        count = len(self.objects)
        if self._stale:
            rows = self._with_descendants(self._stale)
            self._compose(self._matrices, rows, self.poses[rows])
            self._stale.clear()
        if share >= 1 or not self._moved:
            return self._matrices[:count]
        between = self._matrices[:count].copy()
        rows = self._with_descendants(self._moved)
        self._compose(between, rows, blend(self._before[rows], self.poses[rows], share))
        return between

    def shown(self) -> NDArray[np.bool_]:
        """Which objects are visible, and have only visible ancestors."""
        shown = self.visible[: len(self.objects)].copy()
        for level in self._child_levels():
            shown[level] &= shown[self._parents[level]]
        return shown

    def _child_levels(self) -> list[Rows]:
        """The rows at each depth below the roots."""
        if self._levels is None:
            depths = self._depths[: len(self.objects)]
            deepest = int(depths.max(initial=0))
            self._levels = [np.flatnonzero(depths == depth + 1) for depth in range(deepest)]
        return self._levels

    def _with_descendants(self, rows: set[int]) -> Rows:
        chosen = np.zeros(len(self.objects), np.bool_)
        chosen[list(rows)] = True
        for level in self._child_levels():
            chosen[level] |= chosen[self._parents[level]]
        return np.flatnonzero(chosen)

    def _compose(self, matrices: Floats, rows: Rows, poses: Floats) -> None:
        matrices[rows] = matrices_of(poses)
        depths = self._depths[rows]
        for depth in range(1, int(depths.max()) + 1):
            level = rows[depths == depth]
            matrices[level] = matrices[self._parents[level]] @ matrices[level]

    def snapshot(self) -> dict[str, Any]:
        """Every object's pose and visibility, by path."""
        rows = zip(self._by_path, self.poses.tolist(), self.visible.tolist(), strict=False)
        return {
            path: {
                "position": pose[POSITION],
                "rotation": pose[ROTATION],
                "scale": pose[SCALE],
                "visible": visible,
            }
            for path, pose, visible in rows
        }

    def _plan_restore(self, data: object) -> Callable[[], None]:
        from ..plain_data import from_plain

        saved: dict[str, _Saved] = from_plain(data, dict[str, _Saved], "the world")
        if missing := [path for path in saved if path not in self._by_path]:
            raise SnapshotError(f"the scene lacks the saved objects {missing}")

        def restore() -> None:
            for path, state in saved.items():
                index = self._by_path[path].index
                self.set_pose(index, slice(None), (*state.position, *state.rotation, *state.scale))
                self.visible[index] = state.visible
            self.begin_tick()

        return restore
