"""Orders the edge collapses of a surface, from the least harmful on.

A collapse puts one end of an edge in the other's place, so what is left always uses the mesh's own
vertices, with their UVs, colours, weights and morphs. Each round closes many edges that don't
touch, which lets numpy do the work, and any first few collapses leave a sound mesh.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..geometry import Numbers, unit
from ..transforms import Doubles
from .edges import Edges, spans
from .quadrics import Quadrics
from .surfaces import Surface
from .vectors import cross, dot, gaps

NEVER = 2**31 - 1

_OFFERED = 0.3  # of the points that could go, the cheapest share that a round picks among
_LEAST_AGREEMENT = 0.25  # the cosine of the most that a triangle may turn
_SHORT_FIRST = 1e-3  # breaks ties on a flat surface, where long edges would make slivers


class Order(NamedTuple):
    """Collapses are counted from 1. A triangle that never had an area goes at 0."""

    into: Numbers  # each wedge's heir
    wedges: Numbers  # the collapse at which each goes, or `NEVER`
    triangles: Numbers  # the same
    estimates: Doubles  # the quadrics' error of each collapse, from 0


Progress = Callable[[float], None]  # is told the share that is done, and may raise to give up


def order_of(surface: Surface, progress: Progress) -> Order:
    """It goes on until no edge can close."""
    work = _Work(surface)
    while len(work.corners) and work.close(*_Round(work).picks()):
        progress(1 - len(work.corners) / len(surface.triangles))
    return Order(work.into, work.wedge_ends, work.triangle_ends, np.concatenate(work.estimates))


class _Work:
    """The surface so far."""

    def __init__(self, surface: Surface) -> None:
        self.surface, wedges = surface, len(surface.point_of)
        corners = surface.wedge_of[surface.triangles]
        self.into, self.wedge_ends = np.arange(wedges), np.full(wedges, NEVER)
        self.triangle_ends = np.where(self._is_open(corners), NEVER, 0)
        self._rows = np.flatnonzero(self.triangle_ends)
        self.corners = corners[self._rows]
        self.estimates, self._done = [np.zeros(1)], 0
        self.drifts = np.zeros(len(surface.places))  # how far off the points merged into each are
        self.spots = np.hstack([surface.places, surface.moves])
        self.random = np.random.RandomState(0)
        a, b, c = surface.places[surface.point_of[self.corners.T]]
        self.facings = np.zeros((wedges, 3))  # a mesh's own normals may point anywhere
        np.add.at(self.facings, self.corners, cross(b - a, c - a)[:, None])
        self.facings = unit(self.facings)
        if len(self.corners):
            self.quadrics = Quadrics(surface, self.corners, self.edges().on_outline())

    def edges(self) -> Edges:
        return Edges(self.corners, self.surface.point_of, len(self.drifts))

    def close(self, wedges: Numbers, estimates: Doubles, drifts: Doubles) -> bool:
        """Makes a round's collapses. False if there are none."""
        going, staying = wedges
        self.into[going] = staying
        self.wedge_ends[going] = self._done + 1 + np.arange(len(estimates))
        is_split = going[0] != going[1]
        self.quadrics.merge(going[0], staying[0])
        self.quadrics.merge(going[1, is_split], staying[1, is_split])
        np.maximum.at(self.drifts, self.surface.point_of[staying[0]], drifts)
        is_open = self._is_open(corners := self.into[self.corners])
        closed = self.corners[~is_open]
        self.triangle_ends[self._rows[~is_open]] = self.wedge_ends[closed].min(axis=1)
        self.corners, self._rows = corners[is_open], self._rows[is_open]
        self.estimates.append(estimates)
        self._done += len(estimates)
        return bool(len(estimates))

    def _is_open(self, corners: Numbers) -> np.ndarray:
        a, b, c = self.surface.point_of[corners.T]
        return (a != b) & (b != c) & (c != a)


class _Round:
    """Quadrics rank every move. The few that rank best are then tried on the triangles."""

    def __init__(self, work: _Work) -> None:
        self._work, self._edges = work, work.edges()
        self._moves = moves = self._edges.moves()
        self._points = work.surface.point_of[work.corners].ravel()
        self._fans = self._points.argsort(kind="stable")
        self._hubs, self._counts = self._points[self._fans], np.bincount(self._points)
        (going, other), (staying, others_heir) = moves.wedges
        costs, areas = work.quadrics.costs(going, staying), work.quadrics.areas(going)
        split = np.flatnonzero(going != other)
        costs[split] += work.quadrics.costs(other[split], others_heir[split])
        areas[split] += work.quadrics.areas(other[split])
        along = work.spots.take(moves.going, 0) - work.spots.take(moves.staying, 0)
        lengths, self._drifts = np.sqrt(dot(along, along)), work.drifts[moves.going]
        # Nothing slips by more than the edge is long, however steep its colours are.
        estimates = np.sqrt(np.maximum(costs, 0) / np.maximum(areas, 1e-300))
        self._estimates, self._lengths = np.minimum(estimates, lengths + self._drifts), lengths
        self._ranks = np.maximum(self._estimates, self._drifts) + _SHORT_FIRST * lengths

    def picks(self) -> tuple[Numbers, Doubles, Doubles]:
        """The wedges, the estimates and the drifts of the moves to make, cheapest first."""
        picks = self._apart(self._offered()) if len(self._ranks) else np.zeros(0, np.intp)
        return self._moves.wedges[:, :, picks], self._estimates[picks], self._drifts[picks]

    def _offered(self) -> Numbers:
        """The best move of each of the cheapest points."""
        going, ranks = self._moves.going, self._ranks
        is_first = np.diff(going, prepend=-1) != 0
        firsts, whose = np.flatnonzero(is_first), is_first.cumsum() - 1
        is_tried = np.zeros(len(ranks), bool)
        while True:
            least = np.minimum.reduceat(ranks, firsts)
            best = np.flatnonzero((ranks == least[whose]) & (ranks < np.inf))
            best = best[np.diff(going[best], prepend=-1) != 0]
            best = best[ranks[best].argsort(kind="stable")[: 1 + int(_OFFERED * len(best))]]
            if len(fresh := best[~is_tried[best]]) <= len(best) // 3:
                return best[is_tried[best]]
            self._try(fresh)
            is_tried[fresh] = True

    def _try(self, some: Numbers) -> None:
        """Ranks some moves by how far they truly leave their points, and rules out the unsound."""
        going, staying, _, shared = (each[..., some] for each in self._moves)
        rows, whose = spans(self._hubs, going)
        corner = self._fans[rows]
        triangles = corner // 3
        b, c = (self._points[3 * triangles + (corner + turn) % 3] for turn in (1, 2))
        is_kept = (b != staying[whose]) & (c != staying[whose])
        whose = whose[is_kept]
        points = going[whose], staying[whose], b[is_kept], c[is_kept]
        old, new, b, c = (self._work.surface.places.take(each, 0) for each in points)
        before, after = cross(b - old, c - old), cross(b - new, c - new)
        squares = dot(before, before), dot(after, after)
        turns = dot(before, after) <= _LEAST_AGREEMENT * np.sqrt(squares[0] * squares[1])
        # Small turns add up, so it must also go on facing as the full surface does at its corners.
        facing = self._work.facings[self._work.corners[triangles[is_kept]]].sum(axis=1)
        was, now = (dot(unit(each), unit(facing)) for each in (before, after))
        turns |= (now < _LEAST_AGREEMENT) & (now < was - 1e-6)
        flips = (turns | (squares[1] < 1e-10 * squares[0])) & (squares[0] > 0)
        is_sound = np.bincount(whose[flips], minlength=len(some)) == 0
        # Two points that have a neighbour in common, and no triangle with it, would pinch.
        keys, owners = self._joins(going, staying)
        is_sound &= np.bincount(owners[self._edges.has(keys)], minlength=len(some)) == shared
        # A lone triangle or a tetrahedron would vanish.
        own, others = self._counts[going], self._counts[staying]
        is_sound &= (own + others > 2 * shared) & ~((shared == 2) & (own == 3) & (others == 3))
        strays = self._lengths[some]
        np.minimum.at(strays, whose, gaps(old, new, b, c))
        self._drifts[some] += strays
        ranks = np.maximum(self._estimates[some], self._drifts[some])
        self._ranks[some] = np.where(is_sound, ranks + _SHORT_FIRST * self._lengths[some], np.inf)

    def _joins(self, going: Numbers, staying: Numbers) -> tuple[Numbers, Numbers]:
        """The edges that each move leaves to the point that stays, and whose each is."""
        rows, whose = spans(self._edges.starts, going)
        return self._edges.key(self._edges.ends[rows], staying[whose]), whose

    def _apart(self, offered: Numbers) -> Numbers:
        """Some of which no two are neighbours, or would make the same edge."""
        going, staying = self._moves.going[offered], self._moves.staying[offered]
        rows, whose = spans(self._edges.starts, going)
        places = np.full(len(self._work.drifts), -1)
        places[going] = np.arange(len(going))
        rivals = places[self._edges.ends[rows]]
        whose, rivals = whose[rivals >= 0], rivals[rivals >= 0]
        # In strict order, a smooth rise in cost would let only one in each valley win.
        turns = np.arange(len(going)) + len(going) * self._work.random.random_sample(len(going))
        is_picked, is_free = np.zeros(len(going), bool), np.ones(len(going), bool)
        for _ in range(3):
            wins = is_free.copy()
            wins[whose[is_free[rivals] & (turns[rivals] <= turns[whose])]] = False
            is_picked |= wins
            is_free &= ~wins
            is_free[whose[wins[rivals]]] = False
        picks = np.flatnonzero(is_picked)
        keys, whose = self._joins(going[picks], staying[picks])
        # A corner that is cut off needs the triangle beside it to stay.
        is_new = ~self._edges.has(keys) | (self._counts[going[picks]] == 1)[whose]
        is_later = is_new.copy()
        is_later[np.flatnonzero(is_new)[np.unique(keys[is_new], return_index=True)[1]]] = False
        return offered[np.delete(picks, whose[is_later])]
