"""Moves an upright capsule through the colliders: along walls, up slopes and steps, and down.

rapier's own controller stalls on a step at a slow walk, and takes any slope for ground. This one
uses only its casts. They sweep a capsule that is thinner by a skin, and stop a skin short, so that
the floor that it stands on is never in its way.
"""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

import rapier3d as rapier
from pyglm import glm

from ...maths import Vec3, triple
from .conversions import vector

UP, LEVEL = Vec3(0, 1, 0), Vec3(1, 0, 1)
_DOWN = 0.0, -1.0, 0.0
_UPRIGHT = 0.0, 0.0, 0.0, 1.0
SKIN = 0.05  # as a share of the radius
GRAZING = 0.1  # the least cosine at which a whole skin is kept
TINY = 1e-5
HAIR = 1e-4  # it turns so much more than it must, or rounding would have it meet a wall again
_NOISE = 2e-4  # of a cast against a large shape, in metres
MOST_TURNS = 4
_MOST_SHOVES = 8

Excepting = Callable[[Collection[rapier.ColliderHandle]], rapier.QueryFilter]


@dataclass(slots=True)
class Bump:
    """Where a sweep was stopped."""

    handle: rapier.ColliderHandle
    free: float  # how far it could go
    normal: Vec3
    hit: rapier.ShapeCastHit
    is_inside: bool  # from the start
    is_climbable: bool = True

    @property
    def point(self) -> Vec3:
        """On what is in the way."""
        return vector(self.hit.witness1)


class Footing(NamedTuple):
    """What is under the capsule."""

    handle: rapier.ColliderHandle
    level: float  # of the feet, when it rests on that
    point: Vec3
    holds: bool  # or it is too steep


class Sweeper:
    """It keeps no state. Positions are those of the capsule's feet."""

    def __init__(
        self,
        queries: rapier.QueryPipeline,
        among: rapier.QueryFilter,
        rigid_but: Excepting,
        radius: float,
        height: float,
        step: float,
        slope: float,
    ) -> None:
        """`among` are the colliders in its way. `rigid_but` leaves out characters and more."""
        self._queries, self._among, self._rigid_but = queries, among, rigid_but
        self._cast = queries.cast_shape
        self.radius, self.height, self._step, self._skin = radius, height, step, radius * SKIN
        self._centre = Vec3(0, height / 2, 0)
        self._shape = rapier.SharedShape.capsule_y(
            max(height / 2 - radius, TINY), radius - self._skin
        )
        self._flattest_wall = math.cos(math.radians(slope)) - 1e-3
        self._sweeping = rapier.ShapeCastOptions(1.0, 0.0, False, True)
        self._probing = rapier.ShapeCastOptions(1.0, 0.0, True, True)

    def sweep(
        self, feet: Vec3, way: Vec3, reach: float, among: rapier.QueryFilter | None = None
    ) -> Bump | None:
        """What stops it within some reach, along a unit direction."""
        ahead = reach + self._skin / GRAZING
        (x, y, z), (east, up, south) = feet + self._centre, way * ahead
        pose, among = ((x, y, z), _UPRIGHT), among or self._among
        found = self._cast(pose, (east, up, south), self._shape, self._sweeping, among)
        if found is None:
            return None
        handle, hit = found
        normal, share = Vec3(*hit.normal1.to_tuple()), hit.time_of_impact
        facing = -glm.dot(normal, way)
        free = share * ahead - self._skin / (max(GRAZING, facing))
        return Bump(handle, free, normal, hit, share == 0)

    def floor_at(self, feet: Vec3) -> rapier.ColliderHandle | None:
        """What is right under the feet, at their very height."""
        ray = rapier.Ray((feet.x, feet.y + self._skin, feet.z), _DOWN)
        found = self._queries.cast_ray(ray, self._skin + _NOISE, True, self._among)
        return found[0] if found and found[1] > self._skin - _NOISE else None

    def slide(
        self,
        feet: Vec3,
        motion: Vec3,
        meet: Callable[[Bump, Vec3, float], None],
        floor: float | None = None,
        *,
        is_level: bool = False,
        bump: Bump | None = None,
    ) -> tuple[Vec3, float]:
        """Where a motion ends, and how far a step has lifted it.

        `meet` hears of each thing ahead, with the way and the reach, and may amend the bump. A
        level motion keeps its speed up a slope, and takes a steep one for an upright wall. It
        climbs steps only from a `floor`, which is the height of the point that it stands on.
        `bump` is the first thing ahead, if that is known.
        """
        wish, lift, walls = motion, 0.0, ()
        for turn in range(MOST_TURNS):
            if (reach := glm.length(motion)) < TINY:
                break
            way = motion / reach
            if turn or bump is None:
                bump = self.sweep(feet, way, reach)
            if bump:
                meet(bump, way, reach)
            if bump is None or (free := bump.free) >= reach:
                return feet + motion, lift
            if free > 0:
                feet, motion = feet + way * free, way * (reach - free)
            normal = bump.normal
            if is_level:
                motion = motion * LEVEL
                if normal.y >= self._flattest_wall:
                    motion = motion + UP * max(-glm.dot(motion, normal) / normal.y, 0.0)
                    feet = feet + normal * _NOISE
                    continue
                may_climb = bump.is_climbable and not lift
                if may_climb and floor is not None and (lift := self._lift(feet, bump, floor)):
                    feet = feet + UP * lift
                    continue
                if (across := glm.length(normal := normal * LEVEL)) < TINY:
                    break
                normal = normal / across
            into = min(glm.dot(motion, normal), 0.0) - HAIR * glm.length(motion)
            motion = motion - normal * into
            if glm.dot(motion, wish) <= 0:
                break
            for wall in walls:
                if glm.dot(motion, wall) < -TINY:
                    return feet, lift
            walls += (normal,)
        return feet, lift

    def _lift(self, feet: Vec3, bump: Bump, floor: float) -> float:
        """How far up it must go to clear a step, or 0 if that is no step, or has no headroom."""
        highest = floor + self._step + 10 * _NOISE
        edge = bump.point
        if edge.y > highest or (top := self._ledge(edge, bump.normal, highest)) is None:
            return 0.0
        if (lift := top - feet.y) <= _NOISE:
            return 0.0
        above = self.sweep(feet, UP, lift)
        return 0.0 if above and above.free < lift else lift

    def _ledge(self, edge: Vec3, normal: Vec3, highest: float) -> float | None:
        """The height of what is just behind an edge, if that can be stood on."""
        if (across := math.hypot(normal.x, normal.z)) < TINY:
            return None
        inwards = self._skin / across
        ray = rapier.Ray((edge.x - normal.x * inwards, highest, edge.z - normal.z * inwards), _DOWN)
        reach = highest - edge.y + 2 * self._skin
        found = self._queries.cast_ray_and_get_normal(ray, reach, True, self._among)
        if found is None or found[1].toi <= 0 or found[1].normal.y < self._flattest_wall:
            return None
        return highest - found[1].toi

    def probe(
        self, feet: Vec3, drop: float, way_out: Callable[[rapier.ColliderHandle], Vec3 | None]
    ) -> tuple[Vec3, Footing | None]:
        """It comes out of whatever it is inside, and then looks so far down.

        It only edges out of a character, which does the same. `way_out` gives the direction.
        What would squeeze it into something else passes through it, unless it stands on that.
        """
        feet, footing = self._drop(feet, drop, way_out)
        # A cast against a large shape may be centimetres out, or miss. A ray is exact.
        top = feet + UP * self.radius
        ray = rapier.Ray(triple(top), _DOWN)
        found = self._queries.cast_ray_and_get_normal(ray, self.radius + drop, True, self._among)
        if found and found[1].toi > 0 and found[1].normal.y >= self._flattest_wall:
            point = top - UP * found[1].toi
            if footing is None or footing.level < point.y - _NOISE:
                return feet, Footing(found[0], point.y, point, True)
        return feet, footing

    def _drop(
        self, feet: Vec3, drop: float, way_out: Callable[[rapier.ColliderHandle], Vec3 | None]
    ) -> tuple[Vec3, Footing | None]:
        # The thin capsule meets an edge or a slope later than the true one does.
        motion, among = (0.0, -drop - self.radius / 3, 0.0), self._among
        passed: list[rapier.ColliderHandle] = []
        shoves = 0
        while True:
            pose = triple(feet + self._centre), _UPRIGHT
            if (found := self._cast(pose, motion, self._shape, self._probing, among)) is None:
                return feet, None
            handle, hit = found
            point, normal = vector(hit.witness1), vector(hit.normal1)
            if hit.time_of_impact > 0:
                break
            if (shoves := shoves + 1) > _MOST_SHOVES:
                return feet, Footing(handle, feet.y, feet, True)  # it is wedged, and mustn't sink
            if (way := way_out(handle)) is not None:
                among = self._rigid_but(passed)
                bump = self.sweep(feet, way, self._skin, among)
                feet = feet + way * (min(max(bump.free, 0.0), self._skin) if bump else self._skin)
                continue
            depth = glm.dot(point - feet - self._centre - vector(hit.witness2), normal)
            if not math.isfinite(depth):
                return feet, None
            reach = max(depth, 0.0) + self._skin
            if normal.y < self._flattest_wall:
                others = self._rigid_but([*passed, handle])
                if (bump := self.sweep(feet, normal, reach, others)) and bump.free < reach:
                    reach, among = max(bump.free, 0.0), others
                    passed.append(handle)
            feet = feet + normal * reach
        radius = self.radius
        aside = min(math.hypot(point.x - feet.x, point.z - feet.z), radius)
        under = radius - math.sqrt(radius * radius - aside * aside)
        if feet.y - (level := point.y - under) > drop:
            return feet, None
        holds = normal.y >= self._flattest_wall or (
            under <= self._step and self._ledge(point, normal, point.y + 2 * self._skin) is not None
        )
        is_same = abs(level - feet.y) < _NOISE
        return feet, Footing(handle, feet.y if is_same else level, point, holds)
