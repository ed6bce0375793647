"""Finds objects by their bounds: in a region, on a ray, or in a camera's view.

An object's bounds are its model's, or its terrain's. One with tags and neither is a point, and any
other is never found. Results are in an order that owes nothing to the rows, which differ after a
restore.
"""

import bisect
import math
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pyglm import glm

from ..maths import Vec3
from ..node_packs import asset_path
from ..protocols import Hit
from .indexing import Index, Mask, picked
from .intersections import Boxes, Doubles, planes_of_lens, planes_of_matrix, ray_meets_boxes
from .objects import GameObject
from .rows import NONE
from .saving import Saving
from .searching import Rows

if TYPE_CHECKING:
    from ..terrain import Land
    from .shapes import Shape


class Queries(Saving):
    """The part of `World` that searches by bounds. A model is read when it is first needed."""

    def __init__(self, folder: Path = Path()) -> None:
        """`folder` is what the paths of models are relative to."""
        super().__init__()
        self._folder = folder
        self._shapes: list[Shape] = []  # by the values of `models`
        self._model_boxes = np.zeros((1, 2, 3))  # likewise, and the last stands for NONE
        self._terrains: tuple[int, list[GameObject]] = -1, []  # by the roster

    def lands(self) -> list["Land"]:
        """Its terrains where they lie, hidden ones too, in the order of their paths."""
        if self._terrains[0] != self._roster:
            rows = [row for row, each in self.fixtures.items() if hasattr(each, "_lying_at")]
            self._terrains = self._roster, self._by_their_paths(np.array(rows, np.intp))
        return [self.fixtures[each.index]._lying_at(each) for each in self._terrains[1]]  # type: ignore[attr-defined]

    def bounds(self, thing: GameObject) -> tuple[Vec3, Vec3]:
        """The lowest and highest corner, in world space, round its model and its descendants'.

        If none of them has a model, both are its position.
        """
        self._update_bounds()
        rows = np.array([each.index for each in thing.family()])
        drawn = rows[self.models[rows] != NONE]
        lands = [e.corners() for e in self.lands() if f"{e.path}/".startswith(f"{thing.path}/")]
        centres, axes = self._boxes(drawn if len(drawn) or lands else rows[:1])
        reach = np.abs(axes).sum(axis=1)
        corners = np.concatenate([centres - reach, centres + reach, *lands])
        return Vec3(corners.min(axis=0).tolist()), Vec3(corners.max(axis=0).tolist())

    def in_region(
        self,
        center: Vec3,
        radius: float | None = None,
        *,
        size: Vec3 | None = None,
        tag: str = "",
        hidden: bool = False,
    ) -> list[GameObject]:
        """The objects that reach into a sphere, or a box that is square to the world, by path.

        Args:
            center: Of the region, in world space.
            radius: Of a sphere.
            size: Of a box, from side to side.
            tag: Only those that have it. Empty means all.
            hidden: Whether those that don't show count too.
        """
        if (radius is None) == (size is None):
            raise TypeError("a region has either a `radius` or a `size`")
        middle = _doubles(center)
        half = np.full(3, radius, np.float64) if size is None else _doubles(size).clip(max=1e30) / 2
        rows = self._near(middle - half, middle + half, tag, hidden)
        boxes = self._boxes(rows)
        is_met = (
            boxes.meet_box(middle, half) if radius is None else boxes.meet_sphere(middle, radius)
        )
        found = self._with_lands(
            rows[is_met], tag, hidden, lambda land: land._reaches(middle, half, radius is not None)
        )
        return self._by_their_paths(found)

    def in_frustum(
        self,
        camera: GameObject | glm.mat4,
        aspect: float = 16 / 9,
        *,
        tag: str = "",
        hidden: bool = False,
    ) -> list[GameObject]:
        """The objects in a camera's view, whatever stands in front of them, by path.

        One that is just outside a corner of the view may count.

        Args:
            camera: An object with a lens, or a matrix from the world to clip space.
            aspect: The picture's width over its height, for a lens.
            tag: Only those that have it. Empty means all.
            hidden: Whether those that don't show count too.
        """
        if not isinstance(camera, GameObject):
            planes = planes_of_matrix(np.array(camera.to_list()).T)
        elif lens := self.cameras.get(camera.index):
            # A camera's pose neither scales nor mirrors its view.
            _, up, back, eye = (glm.dvec3(*axis[:3]) for axis in camera.matrix().to_list())
            view = np.array(glm.lookAt(eye, eye - back, up).to_list()).T
            planes = planes_of_lens(lens, aspect) @ view
        else:
            raise LookupError(f"{camera.path!r} has no lens. Give the path of a scene.camera")
        rows = self._candidates(tag)
        for plane in planes:  # by the corner of its square bounds that is farthest in
            corner = (self._bounds[rows, int(plane[axis] > 0), axis] for axis in range(3))
            heights = sum(each * slope for each, slope in zip(corner, plane[:3], strict=True))
            rows = picked(rows, np.asarray(heights + plane[3] >= 0))
        rows = self._findable(rows, tag, hidden)
        rows = rows[self._boxes(rows).meet_planes(planes)]
        found = self._with_lands(rows, tag, hidden, lambda land: land._is_within(planes))
        return self._by_their_paths(found)

    def _with_lands(
        self, rows: Rows, tag: str, hidden: bool, is_met: "Callable[[Land], bool]"
    ) -> Rows:
        """Each tagged terrain is among them by its ground, and not by its object's position."""
        for land in self.lands():
            thing = self._by_path[land.path]
            if thing.tags and tag in ("", *thing.tags):
                own = self._findable(np.array([thing.index]), tag, hidden)
                rows = np.append(rows[rows != thing.index], own if is_met(land) else own[:0])
        return rows

    def on_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float = math.inf,
        *,
        tag: str = "",
        hidden: bool = False,
        ignore: Collection[GameObject] = (),
        limit: int | None = None,
    ) -> list[Hit]:
        """Where a ray first meets each model or terrain, nearest first and then by path.

        Args:
            origin: In world space.
            direction: Of any length. Zero meets nothing.
            reach: How far it goes, in metres.
            tag: Only the objects that have it. Empty means all.
            hidden: Whether those that don't show count too.
            ignore: Objects that it passes through, with their descendants.
            limit: How many hits are wanted. For picking it is 1, which saves testing the rest.
        """
        start, way = _doubles(origin), _doubles(direction)
        if not (length := np.linalg.norm(way)) or not np.isfinite([*start, length]).all():
            return []
        way /= length
        end = start + way * min(reach, 1e30)
        rows = self._near(np.minimum(start, end), np.maximum(start, end), tag, hidden)
        enters = ray_meets_boxes(start, way, *self._bounds[rows].transpose(1, 0, 2))
        met = np.flatnonzero(np.isfinite(enters) & (enters <= reach) & (self.models[rows] != NONE))
        skipped = tuple(f"{each.path}/" for each in ignore)
        hits = self._hits_on_lands(start, way, reach, tag, hidden, skipped)
        for enter, row in sorted(zip(enters[met].tolist(), rows[met].tolist(), strict=True)):
            if limit and len(hits) >= limit and hits[limit - 1].distance < enter:
                break
            is_wanted = not f"{self.objects[row].path}/".startswith(skipped)
            if is_wanted and (hit := self._hit(row, start, way)) and hit.distance <= reach:
                bisect.insort(hits, hit, key=lambda each: (each.distance, each.object.path))
        return hits[:limit]

    def _hits_on_lands(
        self,
        start: Doubles,
        way: Doubles,
        reach: float,
        tag: str,
        hidden: bool,
        skipped: tuple[str, ...],
    ) -> list[Hit]:
        hits: list[Hit] = []
        for land in self.lands():
            thing = self._by_path[land.path]
            counts = self._present(np.array([thing.index]))[0] and tag in ("", *thing.tags)
            if not (counts and (hidden or self.shown()[thing.index])):
                continue
            is_wanted = not f"{land.path}/".startswith(skipped)
            if is_wanted and (distance := land.ray(start, way, reach)) is not None:
                normal = land.normals(point := start + way * distance)
                normal *= math.copysign(1, -(normal @ way))
                hits.append(Hit(thing, Vec3(point.tolist()), Vec3(normal.tolist()), distance))
        return sorted(hits, key=lambda each: each.distance)

    def _hit(self, row: int, start: Doubles, way: Doubles) -> Hit | None:
        matrix = self._matrices[row].astype(np.float64)
        if not np.linalg.det(matrix):
            return None
        inverse = np.linalg.inv(matrix[:3, :3])
        found = self._shapes[self.models[row]].ray(inverse @ (start - matrix[:3, 3]), inverse @ way)
        if found is None:
            return None
        distance, normal = found[0], found[1] @ inverse
        normal /= math.copysign(np.linalg.norm(normal), -(normal @ way))  # it faces the ray
        point = start + way * distance
        return Hit(self.objects[row], Vec3(point.tolist()), Vec3(normal.tolist()), distance)

    def _near(self, low: Doubles, high: Doubles, tag: str, hidden: bool) -> Rows:
        """The rows that a search can find, of those whose square bounds reach into a box."""
        rows = self._candidates(tag)
        for axis in (0, 2, 1):  # a level is flat, so its height parts the fewest
            lows, highs = self._bounds[rows, 0, axis], self._bounds[rows, 1, axis]
            rows = picked(rows, (lows <= high[axis]) & (highs >= low[axis]))
        return self._findable(rows, tag, hidden)

    def _candidates(self, tag: str) -> Index:
        self._update_bounds()
        return self._tagged.rows(tag) if tag else slice(0, len(self.objects))

    def _findable(self, index: Index, tag: str, hidden: bool) -> Rows:
        rows = np.arange(index.start, index.stop) if isinstance(index, slice) else index
        counts = self._present(rows) if hidden else self._present(rows) & self.shown()[rows]
        if not tag and (bare := self.models[rows] == NONE).any():
            counts[bare] &= [bool(self.objects[row].tags) for row in rows[bare].tolist()]
        return rows[counts]

    def _present(self, rows: Rows) -> Mask:
        """Which haven't been destroyed."""
        return np.ones(len(rows), np.bool_)

    def _by_their_paths(self, rows: Rows) -> list[GameObject]:
        return sorted((self.objects[row] for row in rows.tolist()), key=lambda each: each.path)

    def _boxes(self, rows: Rows) -> Boxes:
        matrices = self._matrices[rows].astype(np.float64)
        boxes = self._model_boxes[self.models[rows]]
        centres = np.einsum("nij,nj->ni", matrices[:, :3, :3], boxes[:, 0]) + matrices[:, :3, 3]
        return Boxes(centres, matrices[:, :3, :3].transpose(0, 2, 1) * boxes[:, 1, :, None])

    def _update_bounds(self) -> None:
        if unread := self._model_paths[len(self._shapes) :]:
            from .shapes import shape_of

            self._shapes += [shape_of(asset_path(self._folder, path)) for path in unread]
            corners = np.array([*(each.box for each in self._shapes), np.zeros((2, 3))])
            self._model_boxes = np.stack([corners.mean(axis=1), np.ptp(corners, axis=1) / 2], 1)
        self.matrices()
        if self._unbounded:
            rows = np.r_[self._unbounded.take()]
            centres, axes = self._boxes(rows)
            # A little more, so that rounding to single precision never makes one smaller.
            reach = np.abs(axes).sum(axis=1)
            reach += (reach + np.abs(centres)) * 2e-7 * (self.models[rows] != NONE)[:, None]
            self._bounds[rows] = np.stack([centres - reach, centres + reach], axis=1)


def _doubles(vector: Vec3) -> Doubles:
    return np.array(Vec3(vector).to_list())
