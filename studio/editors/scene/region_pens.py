"""Drawing regions over floors, and portals on their sides, with the mouse."""

import itertools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ....graphs import EditError
from ....runtime.visibility.regions import Portal
from ...diagram.offers import offer_of
from . import picking, shapes
from .arrangement import Arrangement
from .edits import SceneChanges
from .eye import Pixel
from .gestures import Gesture, Keys
from .marks import Lines
from .poses import Pose
from .region_plan import OPEN, PART, PORTAL, REGION, ROOM
from .space import AXES, Array, Ray, angles_of, is_flat, placed, snapped, turn_of, unit, vector

if TYPE_CHECKING:
    from .view import SceneView

_FINEST = 0.05  # metres, the step with snapping off
_HEADROOM, _STOREY = 1.8, 3.0  # the least from a floor to its ceiling, and the usual
_DOOR_HEIGHT, _DOOR_DEPTH = 2.2, 1.0
_WALL = 0.6  # how far a wall's surface may be from the side of its region
_SPOTS = vector([(0, 0), (-0.3, -0.3), (-0.3, 0.3), (0.3, -0.3), (0.3, 0.3)])


class Sketch(NamedTuple):
    """A box in the world."""

    middle: Array
    turn: Array
    size: Array


class Side(NamedTuple):
    """One face of a region's box."""

    middle: Array
    turn: Array  # its Z points out of the face, and its Y as far up as it can
    halves: Array  # of its width and height

    def own(self, point: Array) -> Array:
        """A point of the world, in its axes."""
        return (point - self.middle) @ self.turn

    def distance(self, point: Array) -> float:
        """To its nearest point."""
        return float(np.linalg.norm(np.maximum(np.abs(self.own(point)) - (*self.halves, 0), 0)))


class Storeys:
    """Finds floors and ceilings among a scene's models."""

    def __init__(self, scene: Arrangement) -> None:
        self._scene, pieces = scene, list(scene.pieces(scene.shown))
        self._names = np.array([name for name, _, _ in pieces], object)
        corners = vector([placed(at, solid.corners) for _, solid, at in pieces]).reshape(-1, 8, 3)
        self._lows, self._highs = corners.min(axis=1)[:, ::2], corners.max(axis=1)[:, ::2]

    def at(self, spots: Array, height: float) -> tuple[float, float]:
        """The floor and ceiling at some spots, past any furniture. `height` is of one of them."""
        ceiling, level = self._farthest(spots, height + _HEADROOM, 1), round(height, 2)
        if ceiling is None and (floor := self._farthest(spots, height - _HEADROOM, -1)) is not None:
            return floor, level  # it was begun on a roof
        floor = self._farthest(spots, height + _FINEST, -1)
        floor = floor if floor is not None and floor > height - _HEADROOM else level
        return floor, floor + _STOREY if ceiling is None else ceiling

    def _farthest(self, spots: Array, start: float, way: int) -> float | None:
        reached = []
        for x, _, z in spots:
            is_near = ((self._lows <= (x, z)) & (self._highs >= (x, z))).all(axis=1)
            others = self._scene.shown.difference(self._names[is_near])
            hits = picking.hits_on(self._scene, Ray(vector([x, start, z]), way * AXES[1]), others)
            reached += [each.distance for each in hits[:1]]
        return round(start + way * max(reached), 2) if reached else None


class Sketching(Gesture):
    """Draws a box, which becomes a node as the drag ends. A click still selects."""

    sketch: Sketch | None = None

    def _show(self, sketch: Sketch, color: str, text: str) -> None:
        self.sketch, self.text = sketch if sketch.size.min() > 1e-6 else None, text
        self.lines = [Lines(shapes.box(sketch.size, sketch.middle, sketch.turn), color, True)]

    def _step(self, keys: Keys) -> float:
        return self.view.steps_with(keys).metres or _FINEST

    def _add(self, label: str, node_type: str, parent: str | None = None) -> None:
        scene, sketch = self.view.scene, self.sketch
        offer = offer_of(scene.editor.project.workspace.catalog.types[node_type])

        def change(changes: SceneChanges) -> str:
            if sketch is None:
                raise EditError("It has no size. Drag from one corner to the opposite one.")
            if is_flat(space := changes.scene.matrix(parent)):
                raise EditError(f"{parent!r} is scaled to nothing.")
            whole = np.linalg.inv(space) @ Pose(*sketch).matrix
            position, turn, size = Pose.of(whole)
            ports = {"position": position, "rotation": angles_of(turn, np.zeros(3))}
            keys = {port: _typed(each) for port, each in (ports | {"size": np.abs(size)}).items()}
            keys = {port: each for port, each in keys.items() if any(each)}
            return changes.add(offer, parent, keys=keys)

        scene.apply(label, change)


class RegionPen(Sketching):
    """A rectangle on a floor, which rises to the ceiling. With Shift it adds to a region."""

    def __init__(self, view: "SceneView", start: Pixel) -> None:
        super().__init__(view, start)
        self._corner = picking.landing(view.arrangement, view.eye, start)
        self._storeys = Storeys(view.arrangement)

    def follow(self, at: Pixel, keys: Keys) -> None:
        scene, owner = self.view.arrangement, self._owner(keys)
        if (other := self.view.eye.ray(at).on_plane(self._corner, AXES[1])) is None:
            raise EditError("A region is drawn over its floor. Look at that from above.")
        turn = turn_of(scene.matrix(owner))
        turn = turn if turn[1, 1] > 0.999 else AXES
        ends = snapped(vector([self._corner, other]) @ turn, self._step(keys))
        middle, size = ends.mean(axis=0), np.ptp(ends, axis=0)
        spots = (middle + np.insert(_SPOTS, 1, 0, axis=1) * size) @ turn.T
        floor, ceiling = self._storeys.at(spots, float(self._corner[1]))
        middle[1], size[1] = (floor + ceiling) / 2, ceiling - floor
        text = f"{size[0]:.2f} by {size[2]:.2f} m, {size[1]:.2f} m high"
        self._show(Sketch(turn @ middle, turn, size), ROOM, text + f", of {owner}" * bool(owner))

    def drop(self, keys: Keys) -> None:
        self._add("Draw Region", PART if (owner := self._owner(keys)) else REGION, owner)

    def _owner(self, keys: Keys) -> str | None:
        scene, chosen = self.view.arrangement, self.view.scene.objects[-1:]
        line = [*chosen, *scene.ancestors(chosen[0])] if chosen else []
        regions = (name for name in line if scene.boxes[name].subtitle == REGION)
        return next(regions, None) if keys & Keys.ShiftModifier else None


class PortalPen(Sketching):
    """A rectangle on a wall, which is put in the region's side. From the top, a line along one."""

    def __init__(self, view: "SceneView", start: Pixel) -> None:
        super().__init__(view, start)
        rooms = (each for each in view.overlay.plan.zones if not isinstance(each.data, Portal))
        self._sides = [side for each in rooms for side in _sides_of(each.cube)]

    def follow(self, at: Pixel, keys: Keys) -> None:
        if not self._sides:
            raise EditError("A portal goes in the side of a region. Draw that first.")
        side, ends = self._from_top(at) if self.view.eye.side == "Top" else self._on_wall(at)
        # The steps are the world's, so that they suit a side of any size.
        ends = snapped(ends @ side.turn, self._step(keys))
        middle, size = ends.mean(axis=0), np.ptp(ends, axis=0)
        middle[2], size[2] = side.middle @ side.turn[:, 2], _DOOR_DEPTH
        sketch = Sketch(side.turn @ middle, side.turn, size)
        self._show(sketch, OPEN, f"{size[0]:.2f} by {size[1]:.2f} m")

    def drop(self, keys: Keys) -> None:
        self._add("Draw Portal", PORTAL)

    def _on_wall(self, at: Pixel) -> tuple[Side, Array]:
        eye = self.view.eye
        ray = eye.ray(self.start)
        side, first = self._behind_wall(ray) or self._first_met(ray)
        if (last := eye.ray(at).on_plane(first, side.turn[:, 2])) is None:
            raise EditError("That side is seen edge on. Turn to face it.")
        return side, vector([first, last])

    def _behind_wall(self, ray: Ray) -> tuple[Side, Array] | None:
        if not (hits := picking.hits_on(self.view.arrangement, ray)):
            return None
        point = ray.at(hits[0].distance)
        near = [each for each in self._sides if each.distance(point) <= _WALL]
        # At the foot of a doorway the floor is as near as the wall, and is seldom meant.
        near = [each for each in near if abs(each.turn[1, 2]) < 0.5] or near
        return (min(near, key=lambda each: each.distance(point)), point) if near else None

    def _first_met(self, ray: Ray) -> tuple[Side, Array]:
        met = ((side, ray.on_plane(side.middle, side.turn[:, 2])) for side in self._sides)
        hits = [(side, at) for side, at in met if at is not None and side.distance(at) < _FINEST]
        if not hits:
            raise EditError("Start on the side of a region, at a corner of the opening.")
        return min(hits, key=lambda hit: float((hit[1] - ray.origin) @ ray.direction))

    def _from_top(self, at: Pixel) -> tuple[Side, Array]:
        """The door stands on the highest floor that has a wall there."""
        ends = vector([self.view.eye.on_floor(each) for each in (self.start, at)])

        def on_floor(side: Side) -> Array:
            return ends * (1, 0, 1) + AXES[1] * (side.middle[1] - side.halves[1])

        def gap(side: Side) -> float:
            return sum(map(side.distance, on_floor(side)))

        walls = [side for side in self._sides if side.turn[1, 1] > 0.999]
        side = min(walls, key=lambda each: (round(gap(each), 3), -each.middle[1]), default=None)
        if side is None or gap(side) > 4 * _WALL:
            raise EditError("From the top, drag along the side of a region.")
        return side, on_floor(side) + np.outer((0, min(_DOOR_HEIGHT, 2 * side.halves[1])), AXES[1])


PENS: dict[str, type[Sketching]] = {"region": RegionPen, "portal": PortalPen}


def _sides_of(cube: Array) -> list[Side]:
    found = []
    for axis, way in itertools.product(range(3), (1, -1)) if not is_flat(cube) else ():
        edges = sorted(np.delete(cube[:3, :3].T, axis, axis=0), key=lambda e: abs(unit(e)[1]))
        out, up = unit(np.cross(*edges)), unit(edges[1]) * (np.sign(edges[1][1]) or 1)
        out *= np.sign(out[np.abs(out).argmax()])  # either way does, and this gives plain angles
        turn = np.column_stack([np.cross(up, out), up, out])
        found.append(Side(placed(cube, way * AXES[axis]), turn, np.linalg.norm(edges, axis=1)))
    return found


def _typed(numbers: Array) -> list[float]:
    return [int(each) if each.is_integer() else each for each in numbers.round(3).tolist()]
