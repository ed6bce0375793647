"""Measures how far apart two surfaces are at worst: their Hausdorff distance, over samples."""

from collections.abc import Sequence

import numpy as np

from ..geometry import Numbers
from ..model import Part
from ..transforms import Doubles
from .vectors import cross, dot, gaps

_MOST_PROBES = 50_000  # of corners. Half as many middles of triangles are tried too
_SPREAD = 1000  # sites that go by area, so that a large triangle is found from all over it
_NEIGHBOURS, _AT_ONCE, _MOST_SEARCHES = 12, 256, 64
_SUSPECTS = 16  # of the worst probes, whose triangles are then tried all over
_LATTICE = np.array([(a, b, 6 - a - b) for a in range(7) for b in range(7 - a)]) / 6


class Shell:
    """Some triangles, ready to be measured from and to."""

    def __init__(self, places: Doubles, triangles: Numbers) -> None:
        from scipy.spatial import KDTree

        self._corners = a, b, c = places[triangles.T]
        self._middles = (a + b + c) / 3
        self._radii = np.linalg.norm(self._corners - self._middles, axis=2).max(axis=0)
        areas = np.linalg.norm(cross(b - a, c - a), axis=1).cumsum()
        count = min(_SPREAD, 16 * len(triangles))
        owners = areas.searchsorted((np.arange(count) + 0.5) / count * areas[-1])
        shares = np.random.RandomState(0).dirichlet((1, 1, 1), count)
        spread = np.einsum("nk,kni->ni", shares, self._corners[:, owners])
        self._owners = np.concatenate([np.arange(len(triangles)), owners])
        self._sites = KDTree(np.concatenate([self._middles, spread]), 32, False, False, False)
        used = places[np.flatnonzero(np.bincount(triangles.ravel()))]
        self._probes = np.concatenate(
            [_thinned(used, _MOST_PROBES), _thinned(self._middles, _MOST_PROBES // 2), spread]
        )

    def distance_to(self, other: "Shell") -> float:
        """The farthest that either strays from the other."""
        return self._strays_from(other, other._strays_from(self, 0.0))

    def _strays_from(self, other: "Shell", known: float) -> float:
        """The worst place is seldom at a probe, but near one that is bad."""
        known, worst = other._farthest(self._probes, known)
        suspects = np.unique(self._owners[self._sites.query(worst, 2)[1]])
        points = np.einsum("pk,kni->pni", _LATTICE, self._corners[:, suspects]).reshape(-1, 3)
        points = points[other.bounds(points, 1) > known]
        bounds = other.bounds(points, _NEIGHBOURS)
        for row in np.argsort(-bounds)[:_MOST_SEARCHES]:
            if bounds[row] > known:
                known = max(known, other._exact(points[row], float(bounds[row])))
        return known

    def _farthest(self, points: Doubles, known: float) -> tuple[float, Doubles]:
        """Near triangles give each point a bound. Only the few worst need a whole search."""
        bounds, searches = self.bounds(points, 1), 0
        order = np.argsort(-bounds)
        first = points[order[:_AT_ONCE]]
        worst = first[np.argsort(-self.bounds(first, 4))[:_SUSPECTS]]
        for start in range(0, len(order), _AT_ONCE):
            some = order[start : start + _AT_ONCE]
            if not len(some := some[bounds[some] > known + 1e-7 * self._radii[0]]):
                break
            closer = self.bounds(points[some], _NEIGHBOURS)
            for row in np.argsort(-closer):
                if (bound := float(closer[row])) <= known:
                    break
                if (searches := searches + 1) <= _MOST_SEARCHES:
                    bound = self._exact(points[some[row]], bound)
                known = max(known, bound)
        return known, worst

    def bounds(self, points: Doubles, count: int = 3) -> Doubles:
        """How far each point is at most, by trying a few triangles that are near it."""
        count = min(count, len(self._owners))
        near = self._owners[np.ravel(self._sites.query(points, count, eps=0.5)[1])]
        found = gaps(points.repeat(count, axis=0), *self._corners.take(near, axis=1))
        return found.reshape(-1, count).min(axis=1)

    def _exact(self, point: Doubles, bound: float) -> float:
        away = self._middles - point
        near = self._corners[:, dot(away, away) <= np.square(self._radii + bound)]
        return float(gaps(np.broadcast_to(point, near.shape[1:]), *near).min(initial=bound))


def _thinned(rows: Doubles, most: int) -> Doubles:
    return rows[:: -(-len(rows) // most)]


def shell_of(parts: Sequence[Part]) -> Shell | None:
    """Of every copy of some parts. None if they have no triangles."""
    places, triangles, count = [], [], 0
    for part in parts:
        if part.mesh.indices.shape[1] == 3 and len(part.mesh.indices):
            own, matrices = part.mesh.positions.astype(np.float64), part.matrices
            turned = own @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
            starts = count + len(own) * np.arange(len(matrices))
            places.append(turned.reshape(-1, 3))
            triangles.append((part.mesh.indices + starts[:, None, None]).reshape(-1, 3))
            count += len(places[-1])
    return Shell(np.concatenate(places), np.concatenate(triangles)) if count else None


def distance_between(parts: Sequence[Part], others: Sequence[Part]) -> float:
    """In metres. Beside nothing, some parts are as far off as they are large."""
    if (one := shell_of(parts)) and (other := shell_of(others)):
        return one.distance_to(other)
    corners = [np.zeros((0, 3)), *(part.corners() for part in (*parts, *others))]
    return float(np.linalg.norm(np.ptp(np.concatenate(corners), axis=0))) if corners[1:] else 0.0
