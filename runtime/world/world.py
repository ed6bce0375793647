"""Where objects are, and what is near them."""

import math
from typing import TYPE_CHECKING, Any

from pyglm import glm

from ..maths import Quat, Vec3, facing, normalize
from ..protocols import PosePart, StylePart
from .looks import MaterialOverride, laid_over
from .objects import GameObject
from .queries import Queries
from .rows import NONE
from .searching import Rows, holder, nearest_of, within
from .transforms import AT_REST, POSITION, Floats, transformed

if TYPE_CHECKING:
    from ..paths import PathMap

_ZERO, _UP = Vec3(0), Vec3(0, 1, 0)
_FEW = 8  # objects, which are quicker to test one by one than as arrays


class World(Queries):
    """The objects of a game, or of a graph that runs alone."""

    _path_map: "PathMap | None" = None

    def find(self, path: str) -> GameObject | None:
        """The object at a path such as `tower/lamp`, if there is one."""
        return self._by_path.get(path)

    def path(self, thing: GameObject) -> str:
        """The path at which `find` gives an object."""
        return thing.path

    def position(self, thing: GameObject) -> Vec3:
        """Where an object is, in world space."""
        if thing.parent is None or thing._placer() is None:
            return thing.position
        return thing._space() * thing.position

    def forward(self, thing: GameObject) -> Vec3:
        """The unit direction of an object's +Z, in world space."""
        own = thing.rotation * Vec3(0, 0, thing.scale.z)
        return normalize(glm.mat3(thing._space()) * own if thing._placer() else own)

    def move(self, thing: GameObject, position: Vec3) -> None:
        """Puts an object at a point in world space."""
        if thing.parent is None or thing._placer() is None:
            thing.position = position
        elif glm.determinant(space := thing._space()):  # a scale of 0 has no way back
            thing.position = glm.inverse(space) * position

    def face(self, thing: GameObject, direction: Vec3) -> None:
        """Turns an object's +Z to a direction in world space. Zero leaves it as it is."""
        if direction == _ZERO:
            return
        if thing._placer():
            if not glm.determinant(space := glm.mat3(thing._space())):
                return
            direction = glm.inverse(space) * direction
        x, y, z = direction
        thing.rotation = facing(direction) if y else glm.angleAxis(math.atan2(x, z), _UP)

    def local(self, thing: GameObject, part: PosePart) -> Any:
        """An object's position, rotation or scale, relative to its parent."""
        return getattr(thing, part)

    def set_local(self, thing: GameObject, part: PosePart, value: Any) -> None:
        """Changes what `local` gives."""
        setattr(thing, part, value)

    def style(self, thing: GameObject, part: StylePart) -> Any:
        """Whether an object is `visible` itself, or `shown` with its ancestors; or its `tint`."""
        return bool(self.shown()[thing.index]) if part == "shown" else getattr(thing, part)

    def set_style(self, thing: GameObject, part: StylePart, value: Any) -> None:
        """Changes its `visible` or its `tint`."""
        setattr(thing, part, value)

    def override_material(self, thing: GameObject, override: MaterialOverride | None) -> None:
        """Lays an override over an object's others. None takes away all that this has laid."""
        thing._lay(laid_over(thing._laid, override) if override else ())
        if override is None:
            self._unset_inputs(thing.index)

    def path_map(self, thing: GameObject | None = None) -> "PathMap | None":
        """The map that objects walk on, if there is one. It is the same for all."""
        return self._path_map

    def use_path_map(self, path_map: "PathMap | None") -> None:
        """Gives the world a map, or takes it away."""
        self._path_map = path_map

    def tagged(self, tag: str) -> list[GameObject]:
        """The objects that have a tag, in the order of their paths."""
        return sorted((self.objects[row] for row in self._tagged.rows(tag)), key=self.path)

    def nearest(self, thing: GameObject, tag: str, radius: float) -> GameObject | None:
        """The closest other object that has a tag and is within a radius, if there is one."""
        rows = self._others(thing, tag)
        tied = rows[nearest_of(self._positions(rows), self.position(thing), radius)]
        # Rows differ after a restore, and paths don't.
        return min((self.objects[row] for row in tied), key=self.path, default=None)

    def inside(self, trigger: GameObject) -> list[GameObject]:
        """The objects whose origins are in a trigger's volume, and that have its tag."""
        if (volume := self.volumes.get(trigger.index)) is None:
            return self._inside_no_volume(trigger)
        if len(rows := self._tagged.rows(volume.tag)) <= _FEW:
            things = [self.objects[row] for row in rows.tolist() if row != trigger._row]
            holds = holder(volume, trigger.matrix())
            return [thing for thing in things if holds(self.position(thing))]
        rows = self._others(trigger, volume.tag)
        held = rows[within(self._positions(rows), volume, trigger.matrix())]
        return [self.objects[row] for row in held]

    def _inside_no_volume(self, thing: GameObject) -> list[GameObject]:
        return []  # so that a trigger's activity can be tried alone

    def _others(self, thing: GameObject, tag: str) -> Rows:
        rows = self._tagged.rows(tag)
        return rows[rows != thing._row] if thing.tags else rows

    def _positions(self, rows: Rows) -> Floats:
        """In world space. Only these rows and their ancestors are read."""
        points, above = self.poses[rows, POSITION], self._parents[rows]
        while (nested := (above != NONE).nonzero()[0]).size:
            poses = self.poses.take(above[nested], axis=0)
            if poses.tobytes() != AT_REST * len(poses):  # most parents only group their children
                points[nested] = transformed(points[nested], poses)
            above[nested] = self._parents[above[nested]]
        return points

    def spawn(
        self,
        prefab: str,
        position: Vec3,
        rotation: Quat,
        parent: GameObject | None,
        /,
        **inputs: Any,
    ) -> GameObject | None:
        """Makes nothing: only a game has prefabs."""
        return None

    def destroy(self, thing: GameObject) -> None:
        """Hides an object. With no game to stop its graph, that may still use it."""
        thing.visible = False

    def is_gone(self, path: str) -> bool:
        """Whether there is no such object. With no scene, no path can be known to be misspelt."""
        return path not in self._by_path
