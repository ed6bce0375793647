"""Picks points on glowing surfaces, and directions in a panorama, by their brightness."""

from typing import NamedTuple

import numpy as np

from ..stage import Environment
from .sampling import Choices, Floats, Random, brightness, squares
from .tracer import Tracer
from .triangles import Hits

_RUN = 16  # even points that share a random shift. One shift for all would show as stripes
_STEPS = np.array([[0.5497004779], [0.6710436067], [0.8191725134]])


class Glowing(NamedTuple):
    """Points on glowing triangles. `density` is the chance of each, for a unit of area."""

    triangle: np.ndarray
    position: Floats
    face: Floats
    emission: Floats
    density: Floats


class Emitters:
    """A stage's glowing triangles. It is false if there are none.

    Attributes:
        densities: For each triangle, with a last row for misses.
    """

    def __init__(self, tracer: Tracer) -> None:
        self._tracer, areas = tracer, tracer.triangles.areas
        strengths = brightness(tracer.materials.glows[:-1])
        self._rows = rows = np.flatnonzero((strengths > 0) & (areas > 0))
        self.densities: Floats = np.zeros(len(areas) + 1, np.float32)
        if len(rows):
            # A map may be black on most triangles. None is ruled out: these points may miss.
            random, seen = np.random.default_rng(0), 0.1 * strengths[rows]
            for _ in range(8):
                hits = _on(rows, squares(random, len(rows)))
                seen = seen + brightness(tracer.materials.emission(hits))
            self._choices = Choices(seen * areas[rows].astype(np.float64))
            self.densities[rows] = self._choices.chances / areas[rows]

    def __bool__(self) -> bool:
        return bool(len(self._rows))

    def sample(self, random: Random, count: int, even: bool = False) -> Glowing:
        """Some points. If `even`, each run of them is well spread, as a pixel's should be."""
        triangles, materials = self._tracer.triangles, self._tracer.materials
        if even:
            shifts = random.random((3, count // _RUN + 1)).repeat(_RUN, axis=1)[:, :count]
            dice = (shifts + _STEPS * np.arange(count)) % 1
            rows = self._rows[self._choices.at(dice[0])]
            hits = _on(rows, dice[1:].T.astype(np.float32))
        else:
            rows = self._rows[self._choices.pick(random, count)]
            hits = _on(rows, squares(random, count))
        emission = materials.emission(hits)
        if len(cut := np.flatnonzero(materials.is_cut[rows])):
            emission[cut[materials.is_hole(hits.picked(cut))]] = 0
        position, face = hits.blend(triangles.corners), triangles.faces.take(rows, axis=0)
        return Glowing(rows, position, face, emission, self.densities[rows])


def _on(triangles: np.ndarray, points: Floats) -> Hits:
    a, b = points.T
    root = np.sqrt(a)
    return Hits(triangles, root * (1 - b), root * b, a)


class Panorama:
    """The bright parts of an environment that has a panorama."""

    def __init__(self, environment: Environment) -> None:
        assert environment.panorama is not None
        self._environment, (height, self._width) = environment, environment.panorama.shape[:2]
        self._heights = np.cos(np.linspace(0, np.pi, height + 1))
        angles = (-np.diff(self._heights) * 2 * np.pi / self._width)[:, None]
        weights = (np.maximum(brightness(environment.panorama), 0) + 1e-12) * angles
        self._choices = Choices(weights.ravel())
        self._densities = (weights / weights.sum() / angles).astype(np.float32).ravel()

    def sample(self, random: Random, count: int) -> Floats:
        """Some directions."""
        rows, columns = np.divmod(self._choices.pick(random, count), self._width)
        a, b = 0.001 + 0.998 * squares(random, count).T  # so rounding keeps each in its texel
        y = self._heights[rows] * a + self._heights[rows + 1] * (1 - a)
        angle = 2 * np.pi * ((columns + b) / self._width - 0.5 - self._environment.turn)
        level = np.sqrt(1 - y * y)
        return np.stack([level * np.sin(angle), y, -level * np.cos(angle)], 1).astype(np.float32)

    def density(self, directions: Floats) -> Floats:
        """The chance of each, for a unit of solid angle."""
        return self._densities[self._environment.texels(directions)]
