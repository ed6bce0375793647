"""Makes a path map's pixels from a scene's fixed colliders.

It spreads out over the ground from the map's own level, a pixel at a time, as a walker would. So it
goes up ramps and stairs and under arches, and never onto a roof. Bare terrain is known from its
heights, all at once, and the walker only goes where there are other colliders.
"""

import functools
import itertools
import math
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray
from pyglm import glm

from ...maths import Vec3
from ...paths.grid import Pixel
from ...paths.placement import Placement
from ...paths.search import WALL, Greys
from ...paths.surveys import Survey
from ...terrain import Land, ground_heights
from ...terrain.grids import Doubles
from ...water.kinds import Lake, River
from ...water.waters import fixtures_in, too_deep, waters_among
from ...world import Fixture, GameObject
from ...world.rows import ObjectRows
from ..frames import frame_of
from .assembly import trigger_above
from .forms import Form, form_of
from .parts import BodyPart, CharacterPart, ColliderPart
from .records import lineage

_FRINGE = 24  # the grey beside walls, which keeps ways off the corners
_HAIR = 1e-3


@dataclass(frozen=True)
class _Placed:
    """A collider. Each load makes terrains and woods afresh, so it compares by its shape."""

    form: Form = field(compare=False)
    key: tuple[int, bool]  # its checksum, and whether it is a terrain
    pose: tuple[float, ...]
    scale: tuple[float, ...]
    land: Land | None = field(compare=False)


def survey_of(
    world: ObjectRows, folder: Path, survey: Survey, centre: Vec3, width: float, yaw: float
) -> Greys:
    """A square image. Raises `AssetError` or `ValueError`."""
    side = survey.side(width)
    movers = {each.parent: _moves(each) for each in world.objects if _moves(each) is not None}
    placed: list[_Placed] = []
    for thing in sorted(world.objects, key=lambda each: each.path):
        if not isinstance(part := thing.part, ColliderPart) or trigger_above(thing):
            continue
        moves = next((movers[each] for each in lineage(thing) if each in movers), False)
        if not moves and part.layering.layer in (survey.layers or (part.layering.layer,)):
            form, frame = form_of(part.geometry, thing, folder), frame_of(thing)
            position, turn = form.pose_in(frame)
            pose = *position, turn.x, turn.y, turn.z, turn.w
            land = Land(terrain, thing.matrix()) if (terrain := part.geometry.terrain) else None
            placed.append(_Placed(form, (form.checksum, bool(land)), pose, (*frame.scale,), land))
    place = Placement.of((side, side), centre, width, yaw)
    wet = [(e.data, e.pose.to_bytes()) for e in fixtures_in(world) if type(e.data) in (Lake, River)]
    return _pixels((*placed,), (*wet,), survey, place, side)


def _moves(thing: GameObject) -> bool | None:
    """Whether it makes its parent a body that moves. None if it is no body."""
    if isinstance(thing.part, BodyPart):
        return thing.part.motion != "fixed"
    return True if isinstance(thing.part, CharacterPart) else None


@functools.lru_cache(maxsize=4)  # a hot reload, and each test, starts the same scene again
def _pixels(
    placed: tuple[_Placed, ...],
    wet: tuple[tuple[Lake | River, bytes], ...],
    survey: Survey,
    place: Placement,
    side: int,
) -> Greys:
    simulation, is_built_on = rapier.PhysicsWorld(), np.zeros((side, side), np.bool_)
    lands = [each.land for each in placed if each.land]
    for each in placed:
        form, pose, scale = each.form, each.pose, Vec3(*each.scale)
        at, shape = rapier.Isometry3(list(pose[:3]), list(pose[3:])), form.shaped(scale)
        simulation.add_collider(rapier.Collider.new(shape).position(at))
        if lands and not each.land:
            _mark(is_built_on, place, form, pose, scale)
    simulation.update_query_pipeline()
    surveyor = _Surveyor(simulation.query_pipeline, survey, place, side)
    if lands:
        hills, steepness = _hills(lands, place, side, survey.slope)
        floors = surveyor.floors_among(hills, steepness <= 1, is_built_on)
        steepness = np.where(abs(floors - hills) < 10 * _HAIR, steepness.clip(max=1), 0)
        greys = steepness**2 * (32 * (survey.climb - 1))
    else:
        floors, greys = surveyor.floors(), 0
    if survey.lowest is not None:
        floors[floors < survey.lowest] = math.nan
    if wet:
        waters = waters_among(Fixture(data, glm.mat4.from_bytes(pose)) for data, pose in wet)
        points = _centres(place, side).reshape(-1, 2)
        floors[too_deep(waters, points, floors.ravel()).reshape(side, side)] = math.nan
    closed = _widened(_walls(floors, surveyor.reach), survey.radius / place.scale)
    greys = np.minimum(np.rint(greys) + _FRINGE * _widened(closed, 1.5), WALL - 1)
    return np.where(closed, WALL, greys).astype(np.uint8)


def _centres(place: Placement, side: int) -> Doubles:
    steps: Any = np.arange(side)
    return np.stack(place.ground(steps, steps[:, None]), axis=-1)


def _hills(lands: list[Land], place: Placement, side: int, slope: float) -> tuple[Doubles, Doubles]:
    """The terrain's height in each pixel, or NaN, and its slope as a share of the steepest."""
    points = _centres(place, side)
    heights, slopes = ground_heights(lands, points), np.full((side, side), np.inf)
    for land in lands:
        np.copyto(slopes, land.slopes(points), where=land.heights(points) == heights)
    return heights, slopes / (slope + _HAIR)


def _mark(
    mask: NDArray[np.bool_], place: Placement, form: Form, pose: tuple[float, ...], scale: Vec3
) -> None:
    """Sets the pixels that a collider may reach over."""
    turn = glm.quat(pose[6], *pose[3:6])
    if form.surface:  # by each triangle, since a wood's trunks are one mesh
        points = (form.surface.points * scale.to_list()) @ np.array(glm.mat3_cast(turn).to_list())
        groups = form.surface.triangles if form.shape == "mesh" else np.arange(len(points))[None]
    else:
        signs = np.array(list(itertools.product((-0.5, 0.5), (-1, 1), (-0.5, 0.5))))
        points = (signs * (form.size * scale).to_list()) @ np.array(glm.mat3_cast(turn).to_list())
        groups = np.arange(8)[None]
    x, z = points[:, 0] + pose[0] - place.x, points[:, 2] + pose[2] - place.z
    spots = np.stack([z * place.right_x - x * place.right_z, x * place.right_x + z * place.right_z])
    spots = (spots / place.scale**2)[:, groups]
    boxes = np.concatenate([np.floor(spots.min(axis=2)), np.ceil(spots.max(axis=2)) + 1])
    for top, left, bottom, right in np.unique(boxes.clip(0, len(mask)).astype(int).T, axis=0):
        mask[top:bottom, left:right] = True


class _Surveyor:
    def __init__(
        self, queries: rapier.QueryPipeline, survey: Survey, place: Placement, side: int
    ) -> None:
        self._queries, self._survey, self._place, self._side = queries, survey, place, side
        slope = math.radians(survey.slope)
        self._flattest_wall = math.cos(slope) - _HAIR
        rise = place.scale * math.tan(slope)
        # How much the ground may differ between two pixels: by a step, or along a slope.
        self.reach = max(survey.step, rise) + _HAIR
        # A column over a pixel, which must be empty. The ground may reach so high at its corners.
        low = max(survey.step, rise * math.sqrt(0.5)) + _HAIR
        high = max(survey.height, low + _HAIR)
        self._middle, half = (low + high) / 2, place.scale / 2 - _HAIR / 10
        self._column = rapier.SharedShape.cuboid(half, (high - low) / 2, half)
        self._turn = rapier.Rotation3.from_scaled_axis(
            (0, math.atan2(-place.right_z, place.right_x), 0)
        )

    def floors(self) -> NDArray[np.float64]:
        """The height of the ground in each pixel, or NaN where there is no standing."""
        side, level = self._side, self._place.y
        pixels = [(x, y) for y in range(side) for x in range(side)]
        under = {each: self._floor(each, level) for each in pixels}
        if all(each is None for each in under.values()):  # a scene of walls, with no floor
            under = dict.fromkeys(pixels, level)
        found = {
            each: floor
            for each, floor in under.items()
            if floor is not None and self._has_room(each, floor)
        }
        self._spread(found, list(found), under)
        return np.array([found.get(each, math.nan) for each in pixels]).reshape(side, side)

    def floors_among(
        self, hills: Doubles, is_gentle: NDArray[np.bool_], is_built_on: NDArray[np.bool_]
    ) -> Doubles:
        """Likewise, with terrain. It comes to what is built from outside, by the doors."""
        floors = np.where(is_gentle & ~is_built_on, hills, math.nan)
        unknown = dict.fromkeys(_pixels_of(is_built_on))
        rim = _pixels_of(_widened(is_built_on, 1) & np.isfinite(floors))
        found = {(x, y): float(floors[y, x]) for x, y in rim}
        self._spread(found, rim, unknown)
        for x, y in unknown:  # a yard that is walled all round, or what lies off the terrain
            if (x, y) not in found:
                level = self._place.y if math.isnan(hills[y, x]) else float(hills[y, x])
                floor = self._floor((x, y), level)
                if floor is not None and self._has_room((x, y), floor):
                    found[x, y] = floor
                    self._spread(found, [(x, y)], unknown)
        for (x, y), floor in found.items():
            floors[y, x] = floor
        return floors

    def _spread(
        self, found: dict[Pixel, float], starts: list[Pixel], among: Container[Pixel]
    ) -> None:
        pending, tried = deque(starts), set[tuple[Pixel, float]]()
        while pending:
            x, y = here = pending.popleft()
            for each in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if each in among and each not in found and (each, found[here]) not in tried:
                    tried.add((each, found[here]))
                    floor = self._floor(each, found[here])
                    if floor is not None and self._has_room(each, floor):
                        found[each] = floor
                        pending.append(each)

    def _floor(self, pixel: Pixel, beside: float) -> float | None:
        x, z = self._place.ground(*pixel)
        ray = rapier.Ray((x, beside + self.reach, z), (0, -1, 0))
        found = self._queries.cast_ray_and_get_normal(ray, 2 * self.reach, True)
        if found is None or found[1].toi <= 0 or abs(found[1].normal.y) < self._flattest_wall:
            return None
        return beside + self.reach - found[1].toi

    def _has_room(self, pixel: Pixel, floor: float) -> bool:
        x, z = self._place.ground(*pixel)
        pose, met = rapier.Isometry3((x, floor + self._middle, z), self._turn), list[object]()
        self._queries.intersect_shape(pose, self._column, met.append)
        return not met


def _pixels_of(mask: NDArray[np.bool_]) -> list[Pixel]:
    return [(x, y) for y, x in np.argwhere(mask).tolist()]


def _walls(floors: NDArray[np.float64], reach: float) -> NDArray[np.bool_]:
    """Where there is no standing, and the brink of each drop, such as a ramp's side."""
    is_wall = np.isnan(floors)
    for heights, walls in (floors, is_wall), (floors.T, is_wall.T):
        rises = np.diff(heights, axis=0)
        walls[1:] |= rises > reach
        walls[:-1] |= rises < -reach
    return is_wall


def _widened(mask: NDArray[np.bool_], radius: float) -> NDArray[np.bool_]:
    """With each pixel whose centre is within a radius of a marked pixel's square."""
    side = len(mask)
    most = min(math.ceil(radius + 0.5), side)
    padded, wide = np.pad(mask, most), mask.copy()
    # Summed along the rows, so that each row of the disc is one subtraction.
    sums = np.pad(padded.cumsum(axis=1), ((0, 0), (1, 0)))
    for down in range(-most, most + 1):
        if (gap := max(abs(down) - 0.5, 0)) < radius:
            across = min(math.ceil(math.sqrt(radius**2 - gap**2) + 0.5) - 1, most)
            rows = sums[most + down :][:side]
            wide |= rows[:, most + across + 1 :][:, :side] > rows[:, most - across :][:, :side]
    return wide
