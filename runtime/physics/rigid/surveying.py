"""Makes a path map's pixels from a scene's fixed colliders.

It spreads out over the ground from the map's own level, a pixel at a time, as a walker would. So it
goes up ramps and stairs and under arches, and never onto a roof.
"""

import functools
import math
from collections import deque
from pathlib import Path

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray

from ...maths import Vec3
from ...paths.placement import Placement
from ...paths.search import WALL, Greys
from ...paths.surveys import Survey
from ...world import GameObject
from ...world.rows import ObjectRows
from ..frames import frame_of
from .assembly import trigger_above
from .forms import Form, form_of
from .parts import BodyPart, CharacterPart, ColliderPart
from .records import lineage

_FRINGE = 24  # the grey beside walls, which keeps ways off the corners
_HAIR = 1e-3

_Placed = tuple[Form, tuple[float, ...], tuple[float, ...]]  # with its pose and its scale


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
            placed.append((form, (*position, turn.x, turn.y, turn.z, turn.w), (*frame.scale,)))
    return _pixels((*placed,), survey, Placement.of((side, side), centre, width, yaw), side)


def _moves(thing: GameObject) -> bool | None:
    """Whether it makes its parent a body that moves. None if it is no body."""
    if isinstance(thing.part, BodyPart):
        return thing.part.motion != "fixed"
    return True if isinstance(thing.part, CharacterPart) else None


@functools.lru_cache(maxsize=4)  # a hot reload, and each test, starts the same scene again
def _pixels(placed: tuple[_Placed, ...], survey: Survey, place: Placement, side: int) -> Greys:
    simulation = rapier.PhysicsWorld()
    for form, pose, scale in placed:
        at = rapier.Isometry3(list(pose[:3]), list(pose[3:]))
        simulation.add_collider(rapier.Collider.new(form.shaped(Vec3(*scale))).position(at))
    simulation.update_query_pipeline()
    surveyor = _Surveyor(simulation.query_pipeline, survey, place, side)
    is_wall = _walls(surveyor.floors(), surveyor.reach)
    closed = _widened(is_wall, survey.radius / place.scale)
    return np.where(closed, WALL, np.where(_widened(closed, 1.5), _FRINGE, 0)).astype(np.uint8)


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
        pending, tried = deque(found), set[tuple[tuple[int, int], float]]()
        while pending:
            x, y = here = pending.popleft()
            for each in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if each in under and each not in found and (each, found[here]) not in tried:
                    tried.add((each, found[here]))
                    floor = self._floor(each, found[here])
                    if floor is not None and self._has_room(each, floor):
                        found[each] = floor
                        pending.append(each)
        return np.array([found.get(each, math.nan) for each in pixels]).reshape(side, side)

    def _floor(self, pixel: tuple[int, int], beside: float) -> float | None:
        x, z = self._place.ground(*pixel)
        ray = rapier.Ray((x, beside + self.reach, z), (0, -1, 0))
        found = self._queries.cast_ray_and_get_normal(ray, 2 * self.reach, True)
        if found is None or found[1].toi <= 0 or abs(found[1].normal.y) < self._flattest_wall:
            return None
        return beside + self.reach - found[1].toi

    def _has_room(self, pixel: tuple[int, int], floor: float) -> bool:
        x, z = self._place.ground(*pixel)
        pose, met = rapier.Isometry3((x, floor + self._middle, z), self._turn), list[object]()
        self._queries.intersect_shape(pose, self._column, met.append)
        return not met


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
