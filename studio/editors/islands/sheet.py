"""Where a list of moves leaves the islands, and what a gesture does to that list. No Qt."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....nodes import Vec2
from ....nodes.baking.geometry.islands import IslandMove, matched
from ....runtime.assets.transforms import Doubles
from .coverage import Crossings, crossings
from .survey import Survey

Mask = NDArray[np.bool_]  # of islands

SAMPLES = 1024  # along a side of the square, at which overlapping islands are counted
_SLACK = 1e-5  # past the square's edge, for rounding
_AXES = np.array([[0.0, 0], [1, 0], [0, 1]])


class Gesture(NamedTuple):
    """Islands are scaled and turned about `centre`, and then moved.

    The two scales differ only in sign, so that an island's entry can take it with no shear.
    """

    centre: Doubles
    move: tuple[float, float] = (0.0, 0.0)
    turn: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)

    def applied(self, points: Doubles) -> Doubles:
        """Where it takes some points."""
        about = IslandMove("", turn=self.turn, scale=Vec2(*self.scale))
        return about.applied(points, self.centre) + self.move


class Sheet:
    """The islands of a survey, after some moves. Only those that are `shown` count."""

    def __init__(self, survey: Survey, moves: Sequence[IslandMove], material: str | None) -> None:
        self.survey, self.moves, self.count = survey, moves, len(survey.islands)
        self.shown = np.array([material in (None, each.material) for each in survey.islands])
        numbers = {each.name: number for number, each in enumerate(survey.islands)}
        found = matched(survey.islands, [each.island for each in moves])
        self.lost = list(dict.fromkeys(e.island for e in moves if e.island not in found))
        self.entries: dict[int, list[int]] = {}  # the places in `moves`, by island
        self.pivots = np.array([each.pivot for each in survey.islands])
        frames = np.tile(_AXES, (self.count, 1, 1))
        for place, move in enumerate(moves):
            if move.island in found:
                number = numbers[found[move.island].name]
                self.entries.setdefault(number, []).append(place)
                frames[number] = move.applied(frames[number], self.pivots[number])
                self.pivots[number] += tuple(move.move)
        axes, owners = frames[:, 1:] - frames[:, :1], survey.owners
        self.points = np.einsum("na,nab->nb", survey.points, axes[owners]) + frames[owners, 0]
        homes = owners[survey.edges[:, 0]]
        is_inner, is_shown = survey.windings == 0, self.shown[homes]
        self.wires = survey.edges[is_shown & is_inner]
        self.borders = survey.edges[kept := is_shown & ~is_inner]
        self.border_owners = homes[kept]
        sides = np.sign(np.linalg.det(axes)).astype(np.intp)
        self._windings = survey.windings[kept] * sides[self.border_owners]

    def points_after(self, gesture: Gesture, chosen: Mask) -> Doubles:
        """For showing a drag that hasn't ended."""
        points, moving = self.points.copy(), chosen[self.survey.owners]
        points[moving] = gesture.applied(points[moving])
        return points

    def bounds(self, chosen: Mask) -> Doubles:
        """The low and the high corner of some islands, of which there must be one."""
        points = self.points[chosen[self.survey.owners]]
        return np.array([points.min(axis=0), points.max(axis=0)])

    def crossings(self, pixels: Doubles, width: int, height: int) -> Crossings:
        """Of the borders, when the points are at these places in an image."""
        return crossings(pixels[self.borders], self._windings, width, height)

    def under(self, point: Doubles, reach: float) -> Mask:
        """The islands over a point, or else the one with the nearest border within reach."""
        found = self.crossings(self.points - point + 0.5, 1, 1)
        over = found.covered(np.ones((1, 1), np.bool_), self.border_owners, self.count) > 0
        if len(self.borders) and not over.any():
            start, end = (self.points - point)[self.borders.T]
            way = end - start
            along = -(start * way).sum(axis=1) / np.maximum((way * way).sum(axis=1), 1e-30)
            gaps = np.linalg.norm(start + way * along.clip(0, 1)[:, None], axis=1)
            over[self.border_owners[gaps.argmin()]] = gaps.min() <= reach
        return over

    def within(self, a: Doubles, b: Doubles) -> Mask:
        """The islands that have a corner in a box."""
        return self._having((self.points >= np.minimum(a, b)) & (self.points <= np.maximum(a, b)))

    def outside(self, points: Doubles) -> Mask:
        """The islands that leave the square, when the points are at these places."""
        return self._having(np.abs(points - 0.5).max(axis=1, keepdims=True) > 0.5 + _SLACK)

    @functools.cached_property
    def overlapping(self) -> Mask:
        """The islands that share some of the square with another, or with themselves."""
        found = self.crossings(self.points * SAMPLES, SAMPLES, SAMPLES)
        return found.covered(found.counts() > 1, self.border_owners, self.count) > 0

    def revised(self, gesture: Gesture, chosen: Mask) -> dict[int, IslandMove]:
        """Each chosen island's last entry with the gesture folded in, by its place in the list.

        Those that are new have places past the end.
        """
        revised, fresh = dict[int, IslandMove](), len(self.moves)
        shifts = gesture.applied(self.pivots) - self.pivots
        hand = math.copysign(1, gesture.scale[0] * gesture.scale[1])  # a mirror reverses a turn
        for number in map(int, np.flatnonzero(chosen)):
            if number in self.entries:
                old = self.moves[place := self.entries[number][-1]]
            else:
                old, place, fresh = IslandMove(self.survey.islands[number].name), fresh, fresh + 1
            turn = 180 - (180 - hand * old.turn - gesture.turn) % 360
            move, scale = old.move + Vec2(*shifts[number]), old.scale * Vec2(*gesture.scale)
            revised[place] = IslandMove(old.island, move, turn, scale)
        return revised

    def _having(self, tests: Mask) -> Mask:
        owners = self.survey.owners[tests.all(axis=1)]
        return self.shown & (np.bincount(owners, minlength=self.count) > 0)
