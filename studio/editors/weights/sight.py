"""What each pixel of an orbiting view sees of a skin. It needs no GPU and no Qt.

Rays are cast when the view or the pose changes, so a stroke has only to colour the pixels again.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....nodes.baking.skinning.painting import Weights
from ....nodes.baking.tracing import Tracer
from ....runtime.assets.geometry import unit
from ....runtime.assets.model import Material, Mesh, Model, Part
from ....runtime.assets.transforms import Doubles, composed

_STOPS = [(45, 75, 215), (25, 190, 220), (60, 205, 90), (245, 215, 50), (240, 60, 45)]
RAMP = np.column_stack(
    [np.interp(np.arange(256), np.linspace(0, 255, 5), each) for each in np.transpose(_STOPS)]
).astype(np.float32)
RAMP[0] = 120, 126, 140  # no weight at all, so that a faint stray one shows


@dataclass(frozen=True, eq=False)
class Orbit:
    """A camera with no perspective, so that the brush is as large wherever it is."""

    middle: Doubles
    span: float  # the metres across the view's shorter side
    yaw: float = 0.5
    pitch: float = 0.2

    @property
    def axes(self) -> Doubles:
        """Rows: right, down, and away from the eye."""
        away = -np.array([math.sin(self.yaw), 0, math.cos(self.yaw)]) * math.cos(self.pitch)
        away[1] = -math.sin(self.pitch)
        right = np.array([math.cos(self.yaw), 0, -math.sin(self.yaw)])
        return np.array([right, np.cross(away, right), away])

    def turned(self, right: float, down: float) -> "Orbit":
        """By radians."""
        return replace(self, yaw=self.yaw - right, pitch=min(max(self.pitch + down, -1.57), 1.57))


class Bent:
    """A skin with one joint turned about one of its own axes, and all below it."""

    def __init__(self, weights: Weights, joint: int, axis: int, degrees: float) -> None:
        skeleton = weights.skeleton
        below = {joint}
        for number, parent in enumerate(skeleton.parents.tolist()):
            below |= {number} if parent in below else set()
        frame, half = skeleton.rest_matrices[joint].astype(np.float64), math.radians(degrees) / 2
        turn = [*unit(frame[None, :3, axis])[0] * math.sin(half), math.cos(half)]
        change = composed((0, 0, 0), turn, (1, 1, 1))[0, :3, :3].T - np.eye(3)
        shares = weights.of(list(below))[:, None]
        self.points = weights.points + shares * ((weights.points - frame[:3, 3]) @ change)
        self.joints = skeleton.rest_matrices[:, :3, 3].astype(np.float64)
        self.joints[list(below)] += (self.joints[list(below)] - frame[:3, 3]) @ change
        self.triangles = weights.triangles
        a, b, c = self.points[self.triangles.T]
        faces = np.cross(b - a, c - a)
        knots = weights.knots[self.triangles].ravel()
        sums = [np.bincount(knots, each.repeat(3), len(self.points)) for each in faces.T]
        self.normals = unit(np.column_stack(sums))[weights.knots]
        mesh = Mesh(self.triangles.astype("u4"), *np.array([self.points, self.normals], "f4"))
        self.tracer = Tracer(Model((Part(mesh, Material()),)))

    def under(self, orbit: Orbit, offsets: Doubles) -> tuple[Any, Any, Any]:
        """Which of some places, in metres from the view's middle, show it: corners and shares."""
        axes, tracer = orbit.axes, self.tracer
        back = (tracer.center - orbit.middle) @ axes[2] - tracer.size
        origins = (orbit.middle + back * axes[2] + offsets @ axes[:2]).astype(np.float32)
        hits = tracer.hits(origins, np.tile(axes[2].astype(np.float32), (len(origins), 1)))
        hits = hits.picked(rows := np.flatnonzero(hits.triangle >= 0))
        shares = np.column_stack([1 - hits.u - hits.v, hits.u, hits.v])
        return rows, self.triangles[hits.triangle], shares


class Sight:
    """One picture's worth of rays."""

    def __init__(self, bent: Bent, orbit: Orbit, width: int, height: int) -> None:
        self._shape = height, width, 4
        across, down = np.meshgrid(*(np.arange(n) + 0.5 - n / 2 for n in (width, height)))
        offsets = np.column_stack([across.ravel(), down.ravel()]) * orbit.span / min(width, height)
        self._rows, self._corners, self._shares = bent.under(orbit, offsets)
        facing = abs(bent.normals @ (np.array([0.35, 0.45, 0.82]) @ orbit.axes))
        self._light = self._blend(0.3 + 0.7 * facing.clip(0, 1))[:, None]

    def colored(self, weights: Any) -> Any:
        """RGBA bytes, from a weight for each vertex."""
        pixels = np.zeros((self._shape[0] * self._shape[1], 4), np.uint8)
        steps = np.ceil(self._blend(weights) * 255 - 0.01).clip(0, 255).astype(np.intp)
        pixels[self._rows, :3], pixels[self._rows, 3] = RAMP[steps] * self._light, 255
        return pixels.reshape(self._shape)

    def _blend(self, values: Any) -> Any:
        return np.einsum("ni,ni->n", values.astype(np.float32)[self._corners], self._shares)
