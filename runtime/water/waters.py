"""Waters where they lie in the world, and what their surfaces are like at arrays of points."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from pyglm import glm

from ..vegetation.wind import Wind, air_of
from ..world import Fixture, GameObject
from .courses import Course, course_of
from .kinds import Lake, River
from .waves import BREEZE, Doubles, Waves, waves_of

ENDLESS = 1e5  # metres, from a sea's middle to its edge

_found: WeakKeyDictionary[Any, tuple[int, list[int]]] = WeakKeyDictionary()


class Level(NamedTuple):
    """The water at each of some points. Where there is none, `heights` is NaN."""

    heights: Doubles
    normals: Doubles
    flows: Doubles
    densities: Doubles


class LyingLake(NamedTuple):
    """A lake or a sea, in the scene's wind."""

    data: Lake
    middle: tuple[float, float, float]
    axis: tuple[float, float]  # its own X, as seen from above
    halves: tuple[float, float]
    waves: Waves

    @property
    def boxes(self) -> Doubles:
        """(1, 2, 3): round its surface."""
        (cos, sin), (x, z) = map(abs, self.axis), self.halves
        room = np.array([cos * x + sin * z, 0, sin * x + cos * z]) + self.waves.reach
        return np.array([[self.middle - room, self.middle + room]])

    def local(self, points: Doubles) -> Doubles:
        """(n, 2) points of the world, along its own sides from its middle."""
        (cos, sin), (x, z) = self.axis, (points - self.middle[::2]).T
        return np.stack([x * cos + z * sin, z * cos - x * sin], axis=1)

    def still(self, points: Doubles) -> Doubles:
        """The heights with no waves."""
        is_within = (np.abs(self.local(points)) <= self.halves).all(axis=1)
        return np.where(is_within, self.middle[1], np.nan)

    def over(self, points: Doubles, time: float) -> tuple[Doubles, Doubles, Doubles]:
        """Heights, normals and flows."""
        rises, normals, flows = self.waves.over(points, time)
        return self.still(points) + rises, normals, flows


class LyingRiver(NamedTuple):
    """A river."""

    data: River
    course: Course

    @property
    def boxes(self) -> Doubles:
        """(k, 2, 3): round its stretches."""
        return self.course.boxes

    def still(self, points: Doubles) -> Doubles:
        """The heights."""
        return self.course.over(points)[0]

    def over(self, points: Doubles, time: float) -> tuple[Doubles, Doubles, Doubles]:
        """Heights, normals and flows."""
        return self.course.over(points)


Water = LyingLake | LyingRiver


def waters_among(fixtures: Iterable[Fixture[Any]]) -> list[Water]:
    """Lakes and then rivers, each in the order of their paths."""
    given = list(fixtures)
    lakes, rivers = (
        sorted((e for e in given if type(e.data) is kind), key=lambda e: e.path)
        for kind in (Lake, River)
    )
    flowing = [LyingRiver(e.data, course_of(e.data, e.pose.to_bytes())) for e in rivers]
    return [*(_lying(each, given) for each in lakes), *flowing]


def _lying(fixture: Fixture[Lake], others: Sequence[Fixture[Any]]) -> LyingLake:
    lake, pose = fixture.data, fixture.pose
    height, heading = lake.wave_height, math.radians(lake.heading)
    if wind := next((each.data for each in others if type(each.data) is Wind), None):
        height *= math.sqrt(math.hypot(*air_of(others).velocity) / BREEZE)
        heading = math.atan2(*wind.drift)
    x, z = (glm.length(glm.vec3(pose[axis])) / 2 for axis in (0, 2))
    halves = (lake.size[0] * x, lake.size[1] * z) if any(lake.size) else (ENDLESS, ENDLESS)
    turn, middle = math.atan2(pose[0].z, pose[0].x), (pose[3].x, pose[3].y, pose[3].z)
    waves = waves_of(height, lake.wavelength, heading)
    return LyingLake(lake, middle, (math.cos(turn), math.sin(turn)), halves, waves)


def fixtures_in(world: Any) -> list[Fixture[Any]]:
    """A world's waters and winds, as a view would have them. A host's own world has none."""
    if not getattr(world, "fixtures", None):
        return []
    if _found.get(world, (None,))[0] != world._roster:
        rows = [row for row, e in world.fixtures.items() if type(e) in (Lake, River, Wind)]
        _found[world] = world._roster, rows
    things = (world.objects[row] for row in _found[world][1])
    return [Fixture(e.fixture, e.matrix(), e.path) for e in things if _shows(e)]


def _shows(thing: GameObject | None) -> bool:
    return thing is None or (thing.visible and _shows(thing.parent))


def level_at(waters: Iterable[Water], points: Doubles, time: float) -> Level:
    """Of the highest water above or below each of (n, 3) points, unless that ends above it."""
    count = len(points)
    normals, flows = np.zeros((2, count, 3))
    level = Level(np.full(count, np.nan), normals, flows, np.zeros(count))
    for water in waters:
        boxes = water.boxes
        low, high = boxes[:, 0, ::2].min(axis=0), boxes[:, 1, ::2].max(axis=0)
        near = ((points[:, ::2] >= low) & (points[:, ::2] <= high)).all(axis=1).nonzero()[0]
        if not len(near):
            continue
        heights, normals, flows = water.over(points[near, ::2], time)
        wins = (heights - points[near, 1] <= water.data.depth) & ~(level.heights[near] >= heights)
        rows = near[wins]
        level.heights[rows], level.normals[rows] = heights[wins], normals[wins]
        level.flows[rows], level.densities[rows] = flows[wins], water.data.liquid.density
    return level


def too_deep(waters: Iterable[Water], points: Doubles, floors: Doubles) -> Any:
    """Which floors, at (n, 2) points, lie under more water than can be waded."""
    closed = np.zeros(len(floors), np.bool_)
    for water in waters:
        depths = water.still(points) - floors
        closed |= (depths > water.data.liquid.wade) & (depths <= water.data.depth)
    return closed
