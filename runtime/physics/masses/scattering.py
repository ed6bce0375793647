"""Where the point masses of a swarm start, and how they differ.

Each has a cell of a lattice to itself, and lies anywhere in it. So they look random, but none
overlap unless the volume is too small for them.
"""

import numpy as np

from ...context import _nth, _stream
from ..fields import Doubles
from .parts import Swarm

_FINER = 0.97  # each lattice that is tried, over the one before


class Scatter:
    """Draws the numbers of one swarm, in its object's space, from the seed and its path."""

    def __init__(self, swarm: Swarm, seed: int, path: str) -> None:
        self._swarm, self._seed, self._path = swarm, seed, path

    def radii(self) -> Doubles:
        """Each is equally likely within the spread."""
        swarm = self._swarm
        return swarm.radius * (1 + swarm.radius_spread * self._draws("radius", swarm.count))

    def velocities(self) -> Doubles:
        """Likewise, for each component."""
        swarm = self._swarm
        return np.array(swarm.velocity) + np.array(swarm.velocity_spread) * self._vectors(
            "velocity"
        )

    def positions(self) -> tuple[Doubles, bool]:
        """Of their centres, which are all in the volume, and whether that is too small for them."""
        swarm = self._swarm
        size, width = np.array(swarm.size, float), 2 * swarm.radius * (1 + swarm.radius_spread)
        centres, counts = self._lattice(size)
        chosen = self._draws("cell", len(centres)).argsort(kind="stable")[: swarm.count]
        chosen.sort()  # neighbours then lie near each other in memory too
        cell = size / counts
        play = np.where((counts > 1) & (cell >= width), cell - width, cell)
        points = centres[chosen] * size / 2 + self._vectors("position") * play / 2
        if swarm.shape == "sphere":
            is_out = (((2 * points) / np.where(size > 0, size, 1)) ** 2).sum(axis=1) > 1
            points[is_out] = centres[chosen[is_out]] * size / 2
        return points, bool(((counts > 1) & (cell < width)).any() or counts.prod() < swarm.count)

    def _lattice(self, size: Doubles) -> tuple[Doubles, Doubles]:
        """The coarsest that has enough cells: their centres from -1 to 1, and how many a side."""
        swarm = self._swarm
        if not (side := size.max()):
            return np.zeros((swarm.count, 3)), np.ones(3)
        while True:
            counts = np.maximum(np.floor(size / side), 1)
            side *= _FINER
            if counts.prod() < swarm.count:
                continue
            lines = [(2 * np.arange(count) + 1) / count - 1 for count in counts]
            centres = np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1).reshape(-1, 3)
            if swarm.shape == "sphere":
                centres = centres[(centres**2).sum(axis=1) <= 1]
            if len(centres) >= swarm.count:
                return centres, counts

    def _vectors(self, purpose: str) -> Doubles:
        return self._draws(purpose, 3 * self._swarm.count).reshape(-1, 3)

    def _draws(self, purpose: str, count: int) -> Doubles:
        """From -1 up to 1."""
        # No node's name has a dot, so the stream is no node's.
        stream = _stream(self._seed, self._path, f".{purpose}")
        return (_nth(stream, np.arange(count, dtype=np.uint64)) >> 11) / 2.0**52 - 1
