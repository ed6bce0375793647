"""The world's arrays. Row `i` of each belongs to object `i`, and none is empty."""

import math
import struct
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..materials import MaterialGraph
from ..materials.inputs import Key
from .components import Camera, Light, Volume
from .indexing import Index, Marks, as_slice
from .looks import SHADOW, Look, Overrides
from .objects import GameObject
from .searching import TaggedRows
from .transforms import (
    POSE_SIZE,
    POSITION,
    REST_POSE,
    ROTATION,
    SCALE,
    Floats,
    grown_poses,
    pose_part,
)

if TYPE_CHECKING:
    from ..systems import Part
    from .batching import Batches

NONE = -1
_LARGEST = float(np.finfo(np.float32).max)
_NO_LOOK = Look()
_WRITERS = [struct.Struct(f"{count}f").pack_into for count in range(11)]
_ARRAYS = (
    *("poses", "visible", "models", "looks", "_parents", "_depths"),
    *("_has_children", "_matrices", "_before", "_reshaped", "_bounds"),
    *("_shown", "_own_tints", "_tints", "_overridden", "_finishes", "_input_values", "_serials"),
)


class ObjectRows:
    """The part of `World` that stores objects, adds them and removes them."""

    def __init__(self) -> None:
        self.objects: list[GameObject] = []
        self.poses: Floats = np.empty((0, 10), np.float32)
        self._pose_bytes = bytearray()  # the same memory
        self.visible = np.empty(0, np.bool_)  # written only through an object
        self.models = np.empty(0, np.int32)  # the value from `model_ids`, or NONE
        self.model_ids: dict[str, int] = {}
        self.looks = np.empty(0, np.int32)  # the value from `look_ids`
        self.look_ids = {Look(): 0}
        self.cameras: dict[int, Camera] = {}
        self.lights: dict[int, Light] = {}
        self.volumes: dict[int, Volume] = {}
        self.fixtures: dict[int, Any] = {}  # frozen data for render passes
        self._components: tuple[dict[int, Any], ...] = (
            *(self.cameras, self.lights),
            *(self.volumes, self.fixtures),
        )
        self._model_paths: list[str] = []
        self._era = object()  # see `View.era`
        self._tagged = TaggedRows()
        self._by_path: dict[str, GameObject] = {}
        self._roster = 0  # changes when an object comes or goes, and so whenever a row may have
        self._parents = np.empty(0, np.int32)
        self._depths = np.empty(0, np.int32)
        self._matrices: Floats = np.empty((0, 4, 4), np.float32)
        self._before: Floats = np.empty((0, 10), np.float32)  # the poses when the tick began
        self._reshaped = np.empty(0, np.bool_)  # stale in more than its position
        self._reshaped_view: Any = self._reshaped.data  # which is quicker for one row
        self._has_children = np.empty(0, np.bool_)  # or has had
        self._own_tints: Floats = np.empty((0, 4), np.float32)
        self._overridden = np.empty(0, np.bool_)  # it has `materials` of its own
        self._serials = np.empty(0, np.int64)  # which, unlike a row, is one object's for good
        self._input_values: Floats = np.empty((0, 0, 4), np.float32)  # see `MaterialInputs`
        self._input_keys: dict[Key, int] = {}  # its columns
        self._named_inputs: dict[str, list[int]] = {}  # those that logic sets for one material
        self._shown_inputs: tuple[Batches, Any] | None = None  # until one is set
        self._material_graphs: dict[str, type[MaterialGraph]] = {}  # by their paths
        self._model_overrides: dict[str, Overrides] = {}  # from models' import settings
        # What each is with its ancestors. `Inheriting` and `Queries` keep these.
        self._shown = np.empty(0, np.bool_)
        self._tints: Floats = np.empty((0, 4), np.float32)
        self._finishes = np.empty(0, np.int32)
        self._bounds: Floats = np.empty((0, 2, 3), np.float32)
        self._batches: Batches | None = None  # what a view shows, until that changes
        self._last_batches: Batches | None = None  # which still hold for the other models
        self._stale_models: set[int] = set()
        self._shown_fixtures: Any = None  # see `fixtures_of`
        self._moved_rows = Marks()  # since the tick began
        self._stale_rows = Marks()  # since the matrices were computed
        self._restyled = Marks()  # since visibility, tints and overrides were passed down
        self._unblended = Marks()  # its matrix in the last picture is not its present one
        self._unbounded = Marks()  # its matrix is newer than its bounds
        self._unviewed = Marks()  # its matrix may differ from that in the last view
        self._marks = (
            *(self._moved_rows, self._stale_rows, self._restyled),
            *(self._unblended, self._unbounded, self._unviewed),
        )

    def add(
        self,
        name: str,
        parent: GameObject | None = None,
        *,
        model: str | None = None,
        camera: Camera | None = None,
        light: Light | None = None,
        volume: Volume | None = None,
        fixture: object = None,
        tags: Iterable[str] = (),
        squad: str = "",
        effects: Iterable[str] = (SHADOW,),
        part: "Part | None" = None,
    ) -> GameObject:
        """Makes an object at its parent's origin."""
        thing = GameObject(self, name, parent)
        thing.tags, thing.effects, thing.part = tuple(tags), tuple(effects), part
        thing.squad = squad or (parent.squad if parent else "")
        index = self._insert(thing, model)
        components = camera, light, volume, fixture
        for table, component in zip(self._components, components, strict=True):
            if component is not None:
                table[index] = component
        return thing

    def _stand_in(self, original: GameObject, name: str, parent: GameObject | None) -> GameObject:
        """The handle for a copy of another world's object, which `_copy` then brings in."""
        thing = GameObject(self, name, parent)
        thing.tags, thing.effects, thing.part = original.tags, original.effects, original.part
        thing.squad = original.squad or (parent.squad if parent else "")
        return thing

    def _copy(self, original: GameObject, thing: GameObject) -> None:
        source, row = original._world, original.index
        model = source.models[row]
        index = self._insert(thing, source._model_paths[model] if model != NONE else None)
        self.poses[index] = self._before[index] = source.poses[row]
        self.visible[index], self._own_tints[index] = source.visible[row], source._own_tints[row]
        if original.materials:
            thing.materials = original.materials
            columns = [self._input_column(key) for key in source._input_keys]
            self._input_values[index, columns] = source._input_values[row]
        for table, theirs in zip(self._components, source._components, strict=True):
            if row in theirs:
                table[index] = theirs[row]

    def _input_column(self, key: Key) -> int:
        if key not in self._input_keys:
            column = self._input_keys[key] = len(self._input_keys)
            blank = np.full((len(self._input_values), 1, 4), np.nan, np.float32)
            self._input_values = np.concatenate([self._input_values, blank], axis=1)
            if key.material and not key.graph:
                self._named_inputs.setdefault(key.name, []).append(column)
        return self._input_keys[key]

    def _insert(self, thing: GameObject, model: str | None) -> int:
        index, parent = len(self.objects), thing.parent
        if not thing.name or "/" in thing.name or thing.path in self._by_path:
            raise ValueError(f"an object needs a name of its own, with no '/': {thing.path!r}")
        parent_row = parent.index if parent else NONE
        if index == len(self.poses):
            self._grow()
        thing._row = index
        self._roster += 1
        self.objects.append(thing)
        self._by_path[thing.path] = thing
        self.poses[index] = self._before[index] = REST_POSE
        self.visible[index], self._own_tints[index] = True, 1
        self._has_children[index] = self._overridden[index] = False
        self._serials[index] = self._roster
        if self._input_keys:
            self._input_values[index] = np.nan
        self.models[index] = self._model_id(model)
        look = Look(thing.tags, thing.effects) if model else _NO_LOOK
        self.looks[index] = self.look_ids.setdefault(look, len(self.look_ids))
        self._parents[index] = parent_row
        self._depths[index] = self._depths[parent_row] + 1 if parent else 0
        if parent:
            parent.children.append(thing)
            parent._child_rows, self._has_children[parent_row] = None, True
        self._tagged.add(index, thing.tags)
        self._reshaped[index] = True
        self._stale_rows.add(index)
        self._restyled.add(index)
        return index

    def _model_id(self, model: str | None) -> int:
        if model and model not in self.model_ids:
            self.model_ids[model] = len(self._model_paths)
            self._model_paths.append(model)
        return self.model_ids[model] if model else NONE

    def _grow(self) -> None:
        rows = max(16, 2 * len(self.poses))
        self._pose_bytes, self.poses = grown_poses(self.poses, rows)
        for name in _ARRAYS[1:]:
            array = getattr(self, name)
            grown = np.zeros((rows, *array.shape[1:]), array.dtype)
            grown[: len(array)] = array
            setattr(self, name, grown)
        self._reshaped_view = self._reshaped.data
        for marks in self._marks:
            marks.grow(rows)

    def _remove(self, thing: GameObject) -> None:
        """Takes an object and its descendants out. The last row fills each gap."""
        self._roster += 1
        if thing.parent:
            thing.parent.children.remove(thing)
            thing.parent._child_rows = None
        for each in reversed(thing.family()):
            gap, last = each.index, self.objects.pop()
            self._rebatch([gap, last.index])
            del self._by_path[each.path]
            each._row = None
            each.children.clear()
            self._tagged.discard(gap, each.tags)
            for table in self._components:
                table.pop(gap, None)
            for marks in self._marks:
                marks.discard(gap)
            if last is not each:
                self._shift(last, gap)

    def _rebatch(self, rows: Index | list[int]) -> None:
        """Views must list the models of some rows again."""
        self._last_batches, self._batches = self._batches or self._last_batches, None
        if self._last_batches and self._last_batches.lasting:
            self._stale_models.update(np.unique(self.models[rows]).tolist())

    def _shift(self, thing: GameObject, row: int) -> None:
        old, thing._row = thing.index, row
        self.objects[row] = thing
        for name in _ARRAYS:
            array = getattr(self, name)
            array[row] = array[old]
        for marks in self._marks:
            if marks.discard(old):
                marks.add(row)
        self._unblended.add(row)
        self._unviewed.add(row)
        if thing.parent:
            thing.parent._child_rows = None
        self._parents[[child.index for child in thing.children if child.exists]] = row
        if self._tagged.discard(old, thing.tags):
            self._tagged.add(row, thing.tags)
        for table in self._components:
            if old in table:  # its place in the table is kept, since the first camera is used
                entries = [(row if key == old else key, each) for key, each in table.items()]
                table.clear()
                table.update(entries)

    def _reorder(self, paths: Iterable[str]) -> None:
        """Lists objects, children and components as if they had been added in this order."""
        ranked = {path: self._by_path[path] for path in paths if path in self._by_path}
        self._by_path = ranked | self._by_path
        for thing in self.objects:
            thing.children.clear()
        for thing in self._by_path.values():
            if thing.parent:
                thing.parent.children.append(thing)
            for table in self._components:
                if thing.index in table:
                    table[thing.index] = table.pop(thing.index)

    def set_pose(self, index: int, part: slice, values: Sequence[float]) -> None:
        """Writes an object's position, rotation or scale."""
        if not math.hypot(*values) < _LARGEST:
            raise ValueError(f"{self.objects[index].path!r} can't be given the pose {values}")
        start = part.start or 0
        _WRITERS[(part.stop or 10) - start](
            self._pose_bytes, index * POSE_SIZE + 4 * start, *values
        )
        self._moved_rows.add(index)
        self._stale_rows.add(index)
        if part is not POSITION:
            self._reshaped_view[index] = True

    def set_poses(
        self,
        rows: ArrayLike,
        *,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> None:
        """Moves many objects at once, each relative to its parent. On an error, none moves.

        Args:
            rows: Each object's `index`.
            position: An (n, 3) array, or one value for all.
            rotation: Likewise, of (x, y, z, w) quaternions.
            scale: Likewise.
        """
        chosen = np.asarray(rows)
        if not chosen.size:
            return
        if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= len(self.objects):
            raise ValueError(f"rows are whole numbers from 0 to {len(self.objects) - 1}")
        parts = (POSITION, position), (ROTATION, rotation), (SCALE, scale)
        given = [
            (part, pose_part(part, each, len(chosen))) for part, each in parts if each is not None
        ]
        index = as_slice(chosen)
        for part, values in given:
            self._write_poses(index, part, values.T)

    def _write_poses(self, index: Index, part: slice, columns: Iterable[ArrayLike]) -> None:
        # A column at a time, since numpy's loops are slow to start and a row is short.
        for column, each in enumerate(columns, part.start):
            self.poses[index, column] = each
        if part != POSITION:
            self._reshaped[index] = True
        self._moved_rows.add_all(index)
        self._stale_rows.add_all(index)
