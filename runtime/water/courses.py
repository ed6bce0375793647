"""A river's course: its points rounded into a ribbon, with the speed and the foam along it."""

import functools
import math
from dataclasses import dataclass

import numpy as np
from pyglm import glm

from .kinds import River
from .waves import GRAVITY, Doubles

FALL = 0.7  # the sine of the slope from which water falls, and has no surface to float on
_SPACING, _MOST_ROWS, _RUN = 0.3, 8192, 32
_CALMING = 0.9  # seconds, over which foam and extra speed die away


@dataclass(frozen=True, eq=False)
class Course:
    """Cross-sections from source to mouth, evenly spaced, in the world's space."""

    middles: Doubles  # (n, 3)
    ways: Doubles  # (n, 2): downstream, as seen from above
    drops: Doubles  # the sine of the slope
    speeds: Doubles
    froth: Doubles  # from 0 to 1
    seconds: Doubles  # that the water has taken from the source
    half_width: float
    spacing: float

    @functools.cached_property
    def boxes(self) -> Doubles:
        """(k, 2, 3): round each of some stretches."""
        room = np.array([self.half_width + 0.5, 0.5, self.half_width + 0.5])
        size = max(_RUN, len(self.middles) // 16)
        runs = (self.middles[at : at + size + 1] for at in range(0, len(self.middles), size))
        return np.array([(each.min(axis=0) - room, each.max(axis=0) + room) for each in runs])

    @functools.cached_property
    def plunges(self) -> list[tuple[float, float, float, float]]:
        """The foot of each fall, and how far round it the water is churned."""
        ends = np.diff(np.r_[0, self.drops > FALL, 0])
        tops, feet = self.middles[(ends > 0)[:-1]], self.middles[(ends < 0)[1:]]
        reaches = self.half_width + np.sqrt(np.maximum(tops[:, 1] - feet[:, 1], 0))
        return [(x, y, z, reach) for x, y, z, reach in np.c_[feet, reaches].tolist()]

    def over(self, points: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        """The height, or NaN off it, the normal and the flow, above (n, 2) points."""
        rows = self._nearest(points)
        offsets, ways = points - self.middles[rows, ::2], self.ways[rows]
        along = (offsets * ways).sum(axis=1)
        aside = np.abs(offsets[:, 0] * ways[:, 1] - offsets[:, 1] * ways[:, 0]) / self.half_width
        drops = self.drops[rows]
        runs = np.sqrt(1 - drops**2)
        heights = self.middles[rows, 1] - along * drops.clip(-FALL, FALL) / runs.clip(min=FALL)
        is_past = ((rows == 0) & (along < 0)) | ((rows == len(self.ways) - 1) & (along > 0))
        heights[(aside > 1) | is_past | (np.abs(along) > 2 * self.spacing + self.half_width)] = (
            np.nan
        )
        downhill = np.stack([ways[:, 0] * runs, -drops, ways[:, 1] * runs], axis=1)
        normals = np.stack([ways[:, 0] * drops, runs, ways[:, 1] * drops], axis=1)
        speeds = self.speeds[rows] * (1 - 0.5 * aside.clip(max=1) ** 2)  # as the shader has it
        return heights, normals, downhill * speeds[:, None]

    def _nearest(self, points: Doubles) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
        rows, least = np.zeros(len(points), np.intp), np.full(len(points), np.inf)
        size = max(_RUN, len(self.middles) // 16)
        for number, (low, high) in enumerate(self.boxes[:, :, ::2]):
            near = ((points >= low) & (points <= high)).all(axis=1).nonzero()[0]
            own = self.middles[number * size :][:size, ::2]
            for first in range(0, len(near), 4096):
                some = near[first : first + 4096]
                gaps = ((points[some, None] - own) ** 2).sum(axis=2)
                is_nearer = gaps.min(axis=1) < least[some]
                rows[some[is_nearer]] = number * size + gaps.argmin(axis=1)[is_nearer]
                least[some[is_nearer]] = gaps.min(axis=1)[is_nearer]
        return rows


@functools.lru_cache(maxsize=64)
def course_of(river: River, pose: bytes) -> Course:
    """Bends are rounded to suit its width, and brinks only a little."""
    matrix = np.array(glm.mat4.from_bytes(pose).to_list())
    points = np.array(river.points) @ matrix[:3, :3] + matrix[3, :3]
    half = max(river.width * float(np.linalg.norm(matrix[0, :3])) / 2, 1e-3)
    runs, lengths = _travelled(points[:, ::2]), _travelled(points)
    count = min(max(math.ceil(lengths[-1] / _SPACING), 8), _MOST_ROWS)
    stations, spacing = np.linspace(0, lengths[-1], count, retstep=True)
    spacing = max(float(spacing), 1e-9)
    run, y = (
        _rounded(np.interp(stations, lengths, e), 0.4 / spacing) for e in (runs, points[:, 1])
    )
    even, step = np.linspace(0, runs[-1], count, retstep=True)
    blur = 1.2 * half / max(float(step), 1e-9)
    plan = [_rounded(np.interp(even, runs, each), blur) for each in points[:, ::2].T]
    x, z = (np.interp(run, even, each) for each in plan)
    ways = np.stack([np.interp(run, even, np.gradient(each)) for each in plan], axis=1)
    ways /= np.linalg.norm(ways, axis=1, keepdims=True).clip(min=1e-12)
    drops = np.sin(np.arctan2(-np.gradient(y), np.gradient(run)))
    speeds, froth = _running(drops, spacing, river.speed)
    seconds = np.cumsum(spacing / speeds.clip(min=0.1))
    return Course(np.stack([x, y, z], axis=1), ways, drops, speeds, froth, seconds, half, spacing)


def _travelled(points: Doubles) -> Doubles:
    return np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]


def _rounded(values: Doubles, blur: float) -> Doubles:
    """By a Gaussian of so many samples. The ends stay where they are."""
    reach = min(math.ceil(3 * blur), len(values) - 1)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / blur) ** 2)
    padded = np.pad(values, reach, "reflect", reflect_type="odd")
    return np.convolve(padded, weights / weights.sum(), "valid").astype(np.float64)


def _running(drops: Doubles, spacing: float, calm: float) -> tuple[Doubles, Doubles]:
    """Water gains speed and foam on a slope, and carries both some way past it."""
    speed, white, found = calm, 0.0, list[tuple[float, float]]()
    for drop in drops.tolist():
        kept = math.exp(-spacing / (max(speed, 1.0) * _CALMING))
        slowed = calm + (speed - calm) * kept ** (1 + 5 * (1 - max(drop, 0)))
        speed = math.sqrt(slowed**2 + 2 * GRAVITY * max(drop - 0.03, 0) * spacing)
        white = max(white * kept, min(max(drop - 0.04, 0) * 2.6, 1))
        found.append((speed, white))
    speeds, froth = np.array(found).T
    return speeds, froth
