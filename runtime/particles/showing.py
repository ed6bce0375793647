"""What a view holds of particles. Nothing is stepped until something that sees them asks."""

import copy
import functools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pyglm import glm

from ..maths import Vec3, distance
from ..physics.masses.showing import BALL
from ..world import Fixture, MaterialOverride, View, World
from ..world.looks import SHADOW, Look
from ..world.made import with_instances
from ..world.transforms import Floats
from .compiling import is_busy
from .flight import Cue, scale_of
from .graph import ParticleGraph
from .tables import Meshes, Sprites

_WIDEST = 4.0  # of pictures' shapes
_LONGEST_SHADOW = 20.0  # metres


class Emission:
    """One instance of a particle graph at one moment."""

    def __init__(
        self,
        graph: ParticleGraph,
        cue: Cue,
        share: float,
        company: tuple[Counter[str], Counter[str]],
        tint: Floats | None = None,
        matrix: Floats | None = None,
    ) -> None:
        """`company` counts the instances that the last picture stepped, and that this one does."""
        self.graph, self._cue, self._share, self._company = graph, cue, share, company
        self._tint, self._matrix, self._is_counted = tint, matrix, False
        self._shift = Vec3()
        self._earliest = cue.tick - graph._horizon()
        self._is_compiling = is_busy()  # so what is held back comes, also in a paused game

    def __eq__(self, other: object) -> bool:
        """So that a paused game's frame isn't drawn again."""
        return isinstance(other, Emission) and self._moment() == other._moment()

    def __hash__(self) -> int:
        return hash(self.graph)

    def _moment(self) -> tuple[object, ...]:
        tint = self._tint is None or self._tint.tobytes()
        return self.graph, *self._cue[:3], self._share, tint, self._shift, self._is_compiling

    def moved_to(self, position: Vec3) -> "Emission":
        """The same particles, about an object that stands somewhere else."""
        other = copy.copy(self)
        other._shift = position - self._cue.frame.position
        return other

    @property
    def is_idle(self) -> bool:
        """Whether it can have no particles."""
        return self._cue.score.last <= self._earliest

    @property
    def sphere(self) -> tuple[Vec3, float]:
        """A centre and a radius that hold them all, as far as is known with no stepping."""
        frame, flight = self._cue.frame, self.graph._flight
        radius = self.graph.REACH * scale_of(frame)
        if flight.pools and flight.tick >= self._earliest:
            radius = max(radius, flight.farthest + distance(flight.frame.position, frame.position))
        return frame.position + self._shift, radius

    @property
    def box(self) -> tuple[Vec3, Vec3]:
        """The lowest and the highest corner of one round that sphere."""
        centre, radius = self.sphere
        return centre - radius, centre + radius

    @functools.cached_property
    def sprites(self) -> list[tuple[Sprites, Floats]]:
        """A row for each, as `put_shown` writes it, in the world's space."""
        return list(self._placed(Sprites))

    def all_rows(self) -> list[Floats]:
        """Those of its sprites and of its meshes."""
        return [rows for _, rows in (*self.sprites, *self._placed(Meshes))]

    def _placed(self, kind: type) -> Iterator[tuple[Any, Floats]]:
        flight, frame = self.graph._flight, self._cue.frame
        for look in (each for each in self.graph.LOOKS.values() if isinstance(each, kind)):
            self._catch_up()
            if not len(rows := flight.shown(look)):
                continue
            positions, velocities = rows[:, :3], rows[:, 8:11]
            if self._share < 1:
                for axis in range(3):  # numpy is slow over rows of three
                    positions[:, axis] -= velocities[:, axis] * ((1 - self._share) * flight.dt)
            if self.graph.EMITTERS[look.emitter].is_local:
                turn, origin = self._pose()
                positions[:], velocities[:] = positions @ turn + origin, velocities @ turn
            if (scale := scale_of(frame)) != 1:
                rows[:, 3] *= scale
            if self._tint is not None and (self._tint != 1).any():
                rows[:, 4:8] *= self._tint
            if not np.isfinite(rows).all():
                rows = rows[np.isfinite(rows).all(axis=1)]
            x, y, z = (rows[:, axis] - frame.position[axis] for axis in range(3))
            offsets = np.sqrt(x * x + y * y + z * z) + rows[:, 3]
            flight.farthest = max(flight.farthest, float(offsets.max(initial=0)))
            if any(self._shift):
                rows[:, :3] += self._shift.to_list()
            yield look, rows

    def _catch_up(self) -> None:
        (before, now), flight = self._company, self.graph._flight
        if not self._is_counted:
            self._is_counted, flight.farthest = True, 0.0
            now[flight.source] += 1
            flight.lacks_some = False
        flight.catch_up(
            self._cue,
            max(before[flight.source], now[flight.source]),
            is_live=self._cue.outside.is_live,
        )

    def _pose(self) -> tuple[Floats, Floats]:
        """The object's axes as rows, and its origin."""
        frame = self._cue.frame
        axes = np.array(glm.mat3_cast(frame.rotation).to_list(), np.float32)
        origin = np.array(frame.position.to_list(), np.float32)
        if self._matrix is not None:  # between ticks
            axes, origin = self._matrix[:3, :3].T, self._matrix[:3, 3]
            axes = axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-12)
        return axes * np.float32(scale_of(frame)), origin


def with_emissions(view: View, world: World, emissions: Sequence[Emission]) -> View:
    """Sprites are fixtures, for their pass. Meshes are instances of models, for every pass."""
    fixtures, meshes = list(view.fixtures), dict[tuple[str, Look], list[tuple[Floats, Floats]]]()
    for each in emissions:
        kinds = {type(look) for look in each.graph.LOOKS.values()}
        if Sprites in kinds:
            pose = glm.translate(each._cue.frame.position + each._shift)
            fixtures.append(Fixture(each, pose, each.graph.context._agent.name))
        for look, rows in each._placed(Meshes) if Meshes in kinds and _may_show(view, each) else ():
            key = look.model or BALL, _look_of(world, look, each.graph)
            meshes.setdefault(key, []).append((_matrices(look, rows), rows[:, 4:8]))
    for (model, look), parts in meshes.items():
        matrices, colors = map(np.concatenate, zip(*parts, strict=True))
        view = with_instances(view, model, look, matrices, colors)
    return replace(view, fixtures=fixtures)


def _may_show(view: View, emission: Emission) -> bool:
    """Whether it, or a shadow of it, may be in the camera's picture, whatever the shape of that."""
    if view.camera is None or view.camera[0].projection != "perspective":
        return True
    (lens, pose), (centre, radius) = view.camera, emission.sphere
    offset, ahead = centre - Vec3(pose[:3, 3].tolist()), -Vec3(pose[:3, 2].tolist())
    radius, gap = radius + _LONGEST_SHADOW, glm.length(offset)
    if gap <= radius:
        return True
    corner = math.atan(math.tan(math.radians(lens.fov / 2)) * math.hypot(1, _WIDEST))
    away = math.acos(min(max(glm.dot(offset / gap, glm.normalize(ahead)), -1), 1))
    return away <= corner + math.asin(radius / gap) and gap - radius < lens.far / math.cos(corner)


def _look_of(world: World, look: Meshes, graph: ParticleGraph) -> Look:
    worn = (MaterialOverride(graph=world.material_graph(look.material)),) if look.material else ()
    tags = tuple(graph.EMITTERS[look.emitter].tags)
    return Look(tags, (SHADOW,) if look.casts_shadow else (), worn)


def _matrices(look: Meshes, rows: Floats) -> Floats:
    """Each is turned by its angle about an axis, which is its +Z if it goes ahead."""
    count, angles, variation = len(rows), np.radians(rows[:, 11, None, None]), rows[:, 13]
    axes = np.tile(
        np.array([0, look.turn == "upright", look.turn == "ahead"], np.float32), (count, 1)
    )
    if look.turn == "tumble":
        height, turn = 2 * variation - 1, variation * np.float32(977 * math.tau)
        level = np.sqrt(1 - height**2)
        axes = np.stack([level * np.cos(turn), height, level * np.sin(turn)], axis=1)
        angles = angles + 31 * turn[:, None, None]
    identity = np.eye(3, dtype=np.float32)
    crossing = np.cross(identity, axes[:, None])
    turns = identity + np.sin(angles) * crossing + (1 - np.cos(angles)) * crossing @ crossing
    if look.turn == "ahead":
        ahead = _unit(rows[:, 8:11], (0, 0, 1))
        side = _unit(np.cross(identity[1], ahead), (1, 0, 0))
        turns = np.stack([side, np.cross(ahead, side), ahead], axis=2) @ turns
    matrices = np.zeros((count, 4, 4), np.float32)
    matrices[:, :3, :3] = turns * rows[:, 3, None, None]
    matrices[:, :3, 3], matrices[:, 3, 3] = rows[:, :3], 1
    return matrices


def _unit(vectors: Floats, otherwise: tuple[int, int, int]) -> Floats:
    sizes = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(
        sizes > 1e-6, vectors / np.maximum(sizes, 1e-6), np.array(otherwise, np.float32)
    )
