"""Brush strokes on a skin. They name places and joints, and never vertices."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from ....runtime.assets.deforming import skin_of
from ....runtime.assets.geometry import Numbers, distinct, unit
from ....runtime.assets.model import Floats, Model
from ....runtime.assets.rigs import MovingPart, Skin
from ....runtime.assets.transforms import Doubles
from ....runtime.spelling import nearest
from ... import Vec3
from ..geometry.parts import own_parts, with_parts
from ..work import BakeError

Mode = Literal["add", "subtract", "smooth"]

_WELD = 1e-5  # of the model's size
_BLUR = 0.5  # of the radius: about how far smoothing carries a weight
_LAYERS = 0.2  # of the radius: surfaces so close, such as a shirt and the skin, are painted as one
_MOST_ROUNDS = 64
_FAINTEST = 1e-4


@dataclass(frozen=True)
class WeightStroke:
    """A brush's dabs, in metres on the model at rest. Where they overlap, the nearest counts."""

    joint: str
    at: list[Vec3]
    radius: float = 0.1
    strength: float = 0.5
    mode: Mode = "add"


class Misfit(BakeError):
    """A stroke finds no joint, or no surface."""


class Weights:
    """A model's skinned meshes as one surface at rest, and four of its joints for each vertex."""

    def __init__(self, model: Model) -> None:
        from scipy import sparse
        from scipy.sparse.csgraph import connected_components

        own = [each for each in own_parts(model) if len(each.mesh.indices)]
        pairs = zip(own, with_parts(model, own).parts, strict=True)
        self._parts = [each for each in own if getattr(each, "skin", None)]
        self._others = [each for each in own if not getattr(each, "skin", None)]
        if not (model.rig and self._parts):
            raise BakeError("the model has no skin to paint. Put bake.skin before this")
        self._model, self.skeleton = model, model.rig.skeleton
        meshes = [still.mesh for part, still in pairs if getattr(part, "skin", None)]
        self._starts = np.cumsum([0, *(len(each.positions) for each in meshes)])
        self.points: Doubles = np.vstack([each.positions for each in meshes], dtype=np.float64)
        shapes = (e.indices + start for e, start in zip(meshes, self._starts, strict=False))
        self.triangles: Numbers = np.vstack(
            [np.zeros((0, 3), np.intp), *(each for each in shapes if each.shape[1] == 3)]
        )
        skins = [_four(each.joints[each.skin.joints], each.skin.weights) for each in self._parts]
        self.joints: Numbers = np.vstack([each.joints for each in skins], dtype=np.intp)
        self.weights: Floats = np.vstack([each.weights for each in skins])
        self._deforming = {*np.unique(self.joints[self.weights > 0]).tolist()}
        # Vertices in one place are one knot, so that no stroke opens a seam.
        self.size = float(np.ptp(self.points, axis=0).max()) or 1.0
        cells = np.rint((self.points - self.points.min(axis=0)) / (self.size * _WELD))
        firsts, self.knots = distinct(*cells.astype(np.intp).T)
        self._firsts, self._places = firsts, self.points[firsts]
        corners = self.knots[self.triangles]
        ends = corners.ravel(), np.roll(corners, 1, axis=1).ravel()
        links: Any = sparse.csr_array((np.ones(corners.size, bool), ends), (len(firsts),) * 2)
        self._links = (links + links.T + sparse.eye_array(len(firsts), dtype=bool)).tocsr()
        self._pieces = connected_components(self._links, directed=False)[1]

    def of(self, joints: Any) -> Floats:
        """The share that a joint, or some together, have of each vertex."""
        return (self.weights * np.isin(self.joints, joints)).sum(axis=1)

    def painted(self, stroke: WeightStroke) -> "Weights":
        """A copy, after a stroke. Raises `Misfit`, or `BakeError` if it makes no sense."""
        if not (0 < stroke.radius < math.inf and 0 <= stroke.strength <= 1):
            raise BakeError("its radius must be over 0, and its strength from 0 to 1")
        dabs = np.array([tuple(each) for each in stroke.at], np.float64)
        if not (len(dabs) and np.isfinite(dabs).all()):
            raise BakeError("`at` needs one place or more, as in [[0, 1.5, 0.1]]")
        numbers = self.skeleton.numbers
        if (joint := numbers.get(stroke.joint)) is None and stroke.mode != "smooth":
            raise Misfit(no_joint(stroke.joint, numbers))
        knots, fades = self._reach(dabs, stroke.radius)
        amounts = np.zeros(len(self._places))
        amounts[knots] = fades * stroke.strength
        rows = np.flatnonzero(amounts[self.knots])
        if joint is None or stroke.mode == "smooth":
            joints, goal = self._smoothed(knots, rows, stroke.radius)
        elif stroke.mode == "add":
            joints, goal = np.array([joint]), np.ones((len(rows), 1))
        else:
            joints, goal = self._without(joint, rows)
        columns = np.union1d(self.joints[rows], joints)
        amount = amounts[self.knots[rows], None]
        table = self._table(rows, columns) * (1 - amount)
        table[:, columns.searchsorted(joints)] += goal * amount
        result = copy.copy(self)
        result.joints, result.weights = self.joints.copy(), self.weights.copy()
        if len(rows):
            skin = _four(np.broadcast_to(columns, table.shape), table * (table > _FAINTEST))
            result.joints[rows], result.weights[rows] = skin.joints, skin.weights
        return result

    def model(self) -> Model:
        """The model that they are from, with these weights."""
        spans = zip(self._parts, pairwise(self._starts), strict=True)
        parts = [self._skinned(part, slice(*span)) for part, span in spans]
        return with_parts(self._model, [*parts, *self._others])

    def _reach(self, dabs: Doubles, radius: float) -> tuple[Numbers, Doubles]:
        """The knots under a brush, and how much of it each gets."""
        from scipy.sparse.csgraph import connected_components
        from scipy.spatial import KDTree

        low, high = dabs.min(axis=0) - radius, dabs.max(axis=0) + radius
        knots = np.flatnonzero(((self._places > low) & (self._places < high)).all(axis=1))
        far: Any = KDTree(dabs).query(self._places[knots])[0]
        knots, far = knots[far < radius], far[far < radius]
        if not len(knots):
            raise Misfit("no vertex is within its radius.")
        count, patches = connected_components(self._links[knots][:, knots], directed=False)
        if count > 1:  # it doesn't jump a gap, as to the other leg, but takes a whole button along
            pieces = self._pieces[knots]
            is_whole = np.bincount(pieces)[pieces] == np.bincount(self._pieces)[pieces]
            is_touched = np.isin(knots, self._touched(knots, dabs, radius))
            kept = is_whole | np.isin(patches, patches[is_touched])
            knots, far = knots[kept], far[kept]
        return knots, (1 - (far / radius) ** 2) ** 2

    def _touched(self, knots: Numbers, dabs: Doubles, radius: float) -> Numbers:
        """The corners of those triangles round some knots that lie closest under the dabs."""
        from scipy.spatial import KDTree

        corners = self.knots[self.triangles]
        corners = corners[np.isin(corners, knots).any(axis=1)]
        places = self._places[corners]
        gaps = _gaps(dabs[KDTree(dabs).query(places.mean(axis=1))[1]], places)
        return corners[gaps <= gaps.min(initial=np.inf) + _LAYERS * radius]

    def _table(self, rows: Numbers, columns: Numbers) -> Doubles:
        """A column for each of some joints, which are in order and all that the rows have."""
        table = np.zeros((len(rows), len(columns)))
        places = np.arange(len(rows))[:, None], columns.searchsorted(self.joints[rows])
        np.add.at(table, places, self.weights[rows])
        return table

    def _without(self, joint: int, rows: Numbers) -> tuple[Numbers, Doubles]:
        """A joint's share goes to a vertex's other joints, or else to the next in the skeleton."""
        heir = self._heir_of(joint)
        columns = np.union1d(self.joints[rows], [heir])
        table = self._table(rows, columns) * (columns != joint)
        table[~table.any(axis=1)] = columns == heir
        return columns, table / table.sum(axis=1, keepdims=True)

    def _heir_of(self, joint: int) -> int:
        """The nearest above it that deforms, or else the first that does."""
        above = int(self.skeleton.parents[joint])
        while above >= 0 and above not in self._deforming:
            above = int(self.skeleton.parents[above])
        return above if above >= 0 else min(self._deforming - {joint}, default=joint)

    def _smoothed(self, knots: Numbers, rows: Numbers, radius: float) -> tuple[Numbers, Doubles]:
        """Neighbours are averaged more often in a finer mesh, to carry weights about as far."""
        starts, ends = self._links[knots].nonzero()
        around = np.unique(ends)
        edges = np.linalg.norm(self._places[knots[starts]] - self._places[ends], axis=1)
        rounds = min(math.ceil((_BLUR * radius / (edges.mean() or radius)) ** 2), _MOST_ROUNDS)
        links = self._links[knots][:, around].astype(np.float64)
        counts, inner = links.sum(axis=1)[:, None], around.searchsorted(knots)
        columns = np.union1d(self.joints[self._firsts[around]], self.joints[rows])
        table = self._table(self._firsts[around], columns)
        for _ in range(rounds):
            table[inner] = links @ table / counts
        return columns, table[around.searchsorted(self.knots[rows])]

    def _skinned(self, part: MovingPart, rows: slice) -> MovingPart:
        """A joint that is new to a part is bound where it rests."""
        joints, weights, rest = self.joints[rows], self.weights[rows], self.skeleton.rest_matrices
        new = np.setdiff1d(joints[weights > 0], part.joints)
        place = rest[part.joints[0]] @ part.inverse_binds[0]
        binds = np.concatenate([part.inverse_binds, np.linalg.pinv(rest[new], 1e-12) @ place])
        own, ranks = np.append(part.joints, new).astype(np.int32), np.zeros(len(rest), np.intp)
        ranks[own] = np.arange(len(own))
        return replace(part, joints=own, inverse_binds=binds, skin=skin_of(ranks[joints], weights))


def no_joint(name: str, names: Iterable[str]) -> str:
    """Says that a skeleton lacks one."""
    meant = nearest(name, names)
    return f"the skeleton has no joint {name!r}." + (f" Did you mean {meant!r}?" if meant else "")


def _gaps(points: Doubles, corners: Doubles) -> Doubles:
    """From each point to its own triangle."""
    from ....runtime.assets.bone_weights import way_out

    edges = [(corners[:, n - 1], corners[:, n]) for n in range(3)]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    is_over = np.all([(np.cross(b - a, points - a) * normals).sum(1) > 0 for a, b in edges], axis=0)
    to_edges = np.min([np.linalg.norm(way_out(points, *each), axis=1) for each in edges], axis=0)
    return np.where(is_over, abs(((points - corners[:, 0]) * normals).sum(axis=1)), to_edges)


def _four(joints: Any, weights: Any) -> Skin:
    """The greatest, adding up to 1."""
    order = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    return skin_of(*(np.take_along_axis(each, order, axis=1) for each in (joints, weights)))
