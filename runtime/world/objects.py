"""The handle through which people and nodes use one row of the world's arrays."""

import math
import struct
from typing import TYPE_CHECKING

import numpy as np
from pyglm import glm

from ..maths import Color, Quat, Vec3
from .looks import Overrides
from .searching import Rows
from .transforms import AT_REST, POSE, POSE_SIZE, POSITION, ROTATION, SCALE

if TYPE_CHECKING:
    from ..systems import Part
    from .rows import ObjectRows

_VECTOR = struct.Struct("3f").unpack_from
_QUATERNION = struct.Struct("4f").unpack_from
_ROTATION_AT, _SCALE_AT = 4 * ROTATION.start, 4 * SCALE.start
_IDENTITY = glm.mat4()


class GameObject:
    """One named object. Its position, rotation and scale are relative to its parent.

    Once it has left the world, using those raises `LookupError`.
    """

    __slots__ = (
        "__weakref__",
        "_child_rows",
        "_kept",
        "_laid",
        "_materials",
        "_row",
        "_world",
        "children",
        "effects",
        "name",
        "parent",
        "part",
        "path",
        "squad",
        "tags",
    )

    def __init__(self, world: "ObjectRows", name: str, parent: "GameObject | None") -> None:
        self._world = world
        self._row: int | None = None
        self._child_rows: Rows | None = None  # until one of them comes, goes or shifts
        self._kept: tuple[bytes | bytearray, glm.mat4] = AT_REST, _IDENTITY  # a pose, its matrix
        self._materials: Overrides = ()
        self._laid: Overrides = ()  # over those, by `World.override_material`
        self.name = name
        self.parent = parent
        self.path = f"{parent.path}/{name}" if parent else name
        self.children: list[GameObject] = []
        self.tags: tuple[str, ...] = ()  # fixed when it is added
        self.effects: tuple[str, ...] = ()  # likewise
        self.part: Part | None = None  # likewise
        self.squad = ""  # its own, or else its nearest ancestor's

    def __repr__(self) -> str:
        return f"<GameObject {self.path!r}>"

    @property
    def exists(self) -> bool:
        """Whether it is in the world."""
        return self._row is not None

    @property
    def index(self) -> int:
        """Its row of the world's arrays, which can change when another object is removed."""
        if self._row is None:
            raise LookupError(f"the object {self.path!r} has been destroyed")
        return self._row

    def family(self) -> list["GameObject"]:
        """It and its descendants, parents before children."""
        found: list[GameObject] = [self]
        for each in found:
            found += each.children
        return found

    def _rows_below(self) -> Rows:
        if self._child_rows is None:
            self._child_rows = np.array([child._row for child in self.children], np.intp)
        return self._child_rows

    @property
    def position(self) -> Vec3:
        """Where it is."""
        return Vec3(*_VECTOR(self._world._pose_bytes, (self._row or self.index) * POSE_SIZE))

    @position.setter
    def position(self, value: Vec3) -> None:
        self._world.set_pose(self._row or self.index, POSITION, _three(value))

    @property
    def rotation(self) -> Quat:
        """How it is turned."""
        x, y, z, w = _QUATERNION(self._world._pose_bytes, self.index * POSE_SIZE + _ROTATION_AT)
        return Quat(w, x, y, z)

    @rotation.setter
    def rotation(self, value: Quat) -> None:
        unit = glm.normalize(value)
        self._world.set_pose(self.index, ROTATION, (unit.x, unit.y, unit.z, unit.w))

    @property
    def scale(self) -> Vec3:
        """How it is stretched, along its own axes."""
        return Vec3(*_VECTOR(self._world._pose_bytes, self.index * POSE_SIZE + _SCALE_AT))

    @scale.setter
    def scale(self, value: Vec3) -> None:
        self._world.set_pose(self.index, SCALE, _three(value))

    @property
    def visible(self) -> bool:
        """Whether it shows, if its parent does."""
        return bool(self._world.visible[self.index])

    @visible.setter
    def visible(self, value: bool) -> None:
        if self._world.visible[index := self.index] != value:
            self._world.visible[index] = value
            self._world._restyled.add(index)

    @property
    def tint(self) -> Color:
        """What multiplies the base colour of its model, and of its descendants'."""
        return Color(*self._world._own_tints[self.index].tolist())

    @tint.setter
    def tint(self, value: Color) -> None:
        if not math.isfinite(sum(parts := Color(value).to_list())):
            raise ValueError(f"{self.path!r} can't be given the tint {parts}")
        self._world._own_tints[index := self.index] = parts
        self._world._restyled.add(index)

    @property
    def model(self) -> str | None:
        """The path of its model, if it has one."""
        number = self._world.models[self.index]
        return self._world._model_paths[number] if number >= 0 else None

    @property
    def fixture(self) -> object:
        """The frozen data that it holds for render passes, or None. Saves don't have it."""
        return self._world.fixtures.get(self.index)

    @fixture.setter
    def fixture(self, value: object) -> None:
        if self.fixture is None or value is None:
            raise ValueError(f"{self.path!r} can't gain or lose a fixture, only change one")
        self._world.fixtures[self.index] = value

    @property
    def materials(self) -> Overrides:
        """The material overrides that its scene gives it, which lie over its ancestors'."""
        return self._materials

    @materials.setter
    def materials(self, value: Overrides) -> None:
        self._world._overridden[index := self.index] = bool(value or self._laid)
        self._materials = tuple(value)
        self._world._restyled.add(index)

    def _lay(self, overrides: Overrides) -> None:
        self._world._overridden[index := self.index] = bool(overrides or self._materials)
        self._laid = overrides
        self._world._restyled.add(index)

    def matrix(self) -> glm.mat4:
        """From its own space to the world's, as it stands now."""
        matrix = self._own_matrix() * _IDENTITY
        above = self
        while above := above._placer():
            matrix = above._own_matrix() * matrix
        return matrix

    def _placer(self) -> "GameObject | None":
        """Its nearest ancestor that is moved, turned or scaled. Most only group their children."""
        above, data = self.parent, self._world._pose_bytes
        while above and data.startswith(AT_REST, (above._row or above.index) * POSE_SIZE):
            above = above.parent
        return above

    def _poses_above(self) -> list[int]:
        """Where its ancestors' poses begin in the world's bytes, the nearest first."""
        above = self.parent
        return [above.index * POSE_SIZE, *above._poses_above()] if above else []

    def _space(self) -> glm.mat4:
        """Its parent's `matrix`, which must not be changed."""
        if (above := self._placer()) is None:
            return _IDENTITY
        return above.matrix() if above.parent else above._own_matrix()

    def _own_matrix(self) -> glm.mat4:
        """It is kept while the pose is the same, since a parent is asked for it by each child."""
        if (row := self._row) is None:
            return _matrix_of(self.position, self.rotation, self.scale)
        data, start = self._world._pose_bytes, row * POSE_SIZE
        if not data.startswith(self._kept[0], start):
            x, y, z, i, j, k, w, a, b, c = POSE.unpack_from(data, start)
            matrix = _matrix_of(Vec3(x, y, z), Quat(w, i, j, k), Vec3(a, b, c))
            self._kept = data[start : start + POSE_SIZE], matrix
        return self._kept[1]


def _matrix_of(position: Vec3, rotation: Quat, scale: Vec3) -> glm.mat4:
    return glm.translate(position) * glm.mat4_cast(rotation) * glm.scale(scale)


def _three(vector: Vec3) -> tuple[float, float, float]:
    x, y, z = vector
    return x, y, z
