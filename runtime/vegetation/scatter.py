"""Puts plants on the ground by rules. A rule only takes plants away, and never moves one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..maths import Vec2
from .sowing import Corner, Names, Reals, chance, sown

Floats = NDArray[np.float32]
Span = tuple[float, float]
Rgb = tuple[float, float, float]
Weight = Callable[[Reals], Reals]  # the share that stays, at (n, 2) X and Z
Ground = Callable[[Reals], tuple[Reals, Reals]]  # heights, normals

# Each has a random number of its own, so that changing one rule leaves the others' choices alone.
_STAYS, _SIZE, _TURN, _LEAN, _LEAN_WAY, _TINT, _STRETCH, KIND = range(3, 11)


@dataclass(frozen=True)
class Clearing:
    """A disc where nothing grows, or with `to` a lane."""

    at: Annotated[Vec2, "X and Z."]
    radius: Annotated[float, "In metres."] = 5.0
    to: Annotated[Vec2 | None, "The other end of a lane."] = None
    fade: Annotated[float, "Over these further metres, plants come back."] = 0.0

    def __call__(self, points: Reals) -> Reals:
        """The share that stays."""
        offsets = points - tuple(self.at)
        if self.to is not None and (way := np.array(tuple(self.to - self.at), float)).any():
            offsets -= np.outer(np.clip(offsets @ way / (way @ way), 0, 1), way)
        return _ramp(np.hypot(*offsets.T) - self.radius, self.fade)


@dataclass(frozen=True)
class Rules:
    """Where plants grow, and how they differ. Lengths are metres, and angles degrees."""

    seed: int = 0
    density: float = 0.02  # for each square metre
    spacing: float = 0.0  # the least between two
    heights: Span = (-math.inf, math.inf)
    slopes: Span = (0.0, 90.0)
    height_fade: float = 0.0  # they thin out this far inside those limits
    slope_fade: float = 0.0
    sizes: Span = (1.0, 1.0)
    stretch: float = 0.0  # the share by which height varies apart from width
    turn: float = 360.0
    lean: float = 0.0
    align: float = 0.0  # 0 is upright, and 1 square to the ground
    sink: float = 0.0  # at size 1
    tints: tuple[Rgb, Rgb] = ((1.0, 1.0, 1.0), (1.0, 1.0, 1.0))


class Plants(NamedTuple):
    """What a scatter has placed, in the ground's space. Any first few are spread evenly."""

    matrices: Floats  # (n, 4, 4)
    tints: Floats  # (n, 4)
    names: Names  # each plant's own for good, to draw further numbers from with `chance`

    def picked(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Plants":
        """Some of them."""
        return Plants(self.matrices[rows], self.tints[rows], self.names[rows])

    def joined(self, other: "Plants") -> "Plants":
        """These, and then some others."""
        return Plants._make(map(np.concatenate, zip(self, other, strict=True)))


def flat(points: Reals) -> tuple[Reals, Reals]:
    """Level ground, at a height of 0."""
    return np.zeros(len(points)), np.tile([0.0, 1.0, 0.0], (len(points), 1))


def scatter(
    rules: Rules, low: Corner, high: Corner, ground: Ground = flat, weights: Sequence[Weight] = ()
) -> Plants:
    """Those in a rectangle of X and Z. Neighbouring rectangles join with no seam."""
    points, names = sown(rules.seed, rules.density, rules.spacing, low, high)
    heights, normals = ground(points)
    slopes = np.degrees(np.arccos(np.clip(normals[:, 1], -1, 1)))
    least, most = rules.slopes  # level ground is no edge to thin out towards
    share = _within(slopes, (least if least > 0 else -math.inf, most), rules.slope_fade)
    share *= _within(heights, rules.heights, rules.height_fade)
    for weight in weights:
        share *= weight(points)
    stays = chance(names, _STAYS) < share
    return _plants(rules, names[stays], points[stays], heights[stays], normals[stays])


def planted(rules: Rules, points: Reals, ground: Ground = flat) -> Plants:
    """At some chosen X and Z. Of the rules, only those that make plants differ count."""
    names = (points * 1000).round().astype(np.int64) @ (1 << 32, 1) + rules.seed
    return _plants(rules, names.view(np.uint64), points, *ground(points))


def _plants(rules: Rules, names: Names, points: Reals, heights: Reals, normals: Reals) -> Plants:
    places = np.insert(points, 1, heights, axis=1)
    tints = np.ones((len(names), 4), np.float32)
    tints[:, :3] = _between(np.array(rules.tints), chance(names, _TINT)[:, None])
    return Plants(_matrices(rules, names, places, normals), tints, names)


def _matrices(rules: Rules, names: Names, places: Reals, normals: Reals) -> Floats:
    way = 2 * np.pi * chance(names, _LEAN_WAY)
    lean = math.tan(math.radians(rules.lean)) * np.sqrt(chance(names, _LEAN))
    up = np.array([0, 1 - rules.align, 0]) + normals * rules.align
    up = _unit(_unit(up) + np.stack([np.cos(way), 0 * way, np.sin(way)], axis=1) * lean[:, None])
    yaw = math.radians(rules.turn) * (chance(names, _TURN) - 0.5)
    side = _unit(np.cross(up, np.stack([np.sin(yaw), 0 * yaw, np.cos(yaw)], axis=1)))
    sizes = _between(np.array(rules.sizes), chance(names, _SIZE))[:, None]
    taller = 1 + rules.stretch * (2 * chance(names, _STRETCH)[:, None] - 1)
    columns = side * sizes, up * sizes * taller, np.cross(side, up) * sizes
    matrices = np.zeros((len(names), 4, 4), np.float32)
    matrices[:, :3] = np.stack([*columns, places - up * sizes * rules.sink], axis=2)
    matrices[:, 3, 3] = 1
    return matrices


def _between(ends: Reals, shares: Reals) -> Reals:
    return ends[0] + (ends[1] - ends[0]) * shares


def _unit(vectors: Reals) -> Reals:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _within(values: Reals, span: Span, fade: float) -> Reals:
    return _ramp(np.minimum(values - span[0], span[1] - values), fade)


def _ramp(inside: Reals, width: float) -> Reals:
    return np.clip(inside / width, 0, 1, dtype=float) if width else (inside >= 0).astype(float)
