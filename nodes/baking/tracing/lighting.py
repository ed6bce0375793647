"""The light that comes straight to points from each kind of source, with shadows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .emitters import Emitters, Panorama
from .lamps import Lamp
from .sampling import Array, Floats, Random, Rows, brightness, cosine_directions, dot, squares
from .tracer import Tracer
from .triangles import Hits


class Arrival(NamedTuple):
    """Light that reaches some `rows` of the points, as a surface that faced it would have it."""

    rows: Rows
    direction: Floats  # towards its source
    light: Floats


class Lighting:
    """The sources of a tracer's stage. Points must have been lifted off their surfaces.

    Each method for a source gives (n, 3) light on surfaces with given normals. Its `_arrivals`
    twin gives the directions too, and takes None for the normals of points in the air.
    """

    def __init__(self, tracer: Tracer, even: bool = False) -> None:
        self._even = even  # see `Emitters.sample`
        self.tracer, self.environment = tracer, tracer.stage.environment
        self.all_lamps = [Lamp(*each) for each in tracer.stage.lights if each[0].kind != "ambient"]
        self.emitters = Emitters(tracer)
        has_panorama = self.environment.panorama is not None
        self.panorama = Panorama(self.environment) if has_panorama else None
        self._has_sky = not self.environment.is_black

    def direct(self, points: Floats, normals: Floats, random: Random) -> Floats:
        """From all three kinds."""
        lit = self.lamps(points, normals) + self.glow(points, normals, random)
        return lit + self.sky(points, normals, random)

    def lamps(self, points: Floats, normals: Floats) -> Floats:
        """From suns, point lights and spot lights. It is exact."""
        return _summed(self.lamp_arrivals(points, normals), normals)

    def glow(self, points: Floats, normals: Floats, random: Random, rivals: float = 0) -> Floats:
        """From glowing surfaces, by one sample each.

        Alone, that is noisy close to them. If you also cast `rivals` cosine rays for each call,
        and weigh the emission that those find by `glow_share`, the sum is good everywhere.
        """
        return _summed(self.glow_arrivals(points, normals, random, rivals), normals)

    def glow_share(self, hits: Hits, directions: Floats, normals: Floats, rivals: float) -> Floats:
        """(n,): how much counts of the emission that cosine rays round `normals` have found."""
        shares = np.zeros(len(directions), np.float32)
        densities = self.emitters.densities[hits.triangle]
        rows = np.flatnonzero(densities)
        ways, triangles = directions[rows], hits.triangle[rows]
        facing = -dot(self.tracer.triangles.faces[triangles], ways)
        facing = np.where(self.tracer.materials.glows_behind[triangles], abs(facing), facing)
        own = rivals * np.maximum(dot(normals[rows], ways), 0) * np.maximum(facing, 0) / np.pi
        shares[rows] = own / (own + densities[rows] * hits.distance[rows] ** 2 + 1e-30)
        return shares

    def sky(self, points: Floats, normals: Floats, random: Random) -> Floats:
        """From the environment, by one sample each. A small sun in a panorama gives no sparks."""
        return _summed(self.sky_arrivals(points, normals, random), normals)

    def lamp_arrivals(self, points: Floats, normals: Floats | None) -> Iterator[Arrival]:
        """One for each lamp."""
        for lamp in self.all_lamps:
            ways, distances, shares = lamp.seen_from(points)
            rows = np.flatnonzero(shares if normals is None else shares * (dot(ways, normals) > 0))
            rows = self._clear(rows, points, ways, distances, shadows=True)
            yield Arrival(rows, ways.take(rows, axis=0), shares[rows, None] * lamp.color)

    def glow_arrivals(
        self, points: Floats, normals: Floats | None, random: Random, rivals: float = 0
    ) -> Iterator[Arrival]:
        """One, if anything glows."""
        if not self.emitters:
            return
        glowing = self.emitters.sample(random, len(points), self._even)
        offsets = glowing.position - points
        square = np.maximum(dot(offsets, offsets), 1e-30)
        distances = np.sqrt(square)
        ways = offsets / distances[:, None]
        facing = -dot(ways, glowing.face)
        facing = np.where(self.tracer.materials.glows_behind[glowing.triangle], abs(facing), facing)
        cosines = 1 if normals is None else dot(ways, normals)
        rows = np.flatnonzero((facing > 0) & (cosines > 0) & (brightness(glowing.emission) > 0))
        short = 2 * self.tracer.triangles.gaps[glowing.triangle] / np.maximum(facing, 1e-6)
        rows = self._clear(rows, points, ways, np.maximum(distances * 0.9999 - short, 0))
        shares = facing[rows] / (np.pi * glowing.density * square + rivals * cosines * facing)[rows]
        light = glowing.emission.take(rows, axis=0) * shares[:, None]
        yield Arrival(rows, ways.take(rows, axis=0), light)

    def sky_arrivals(self, points: Floats, normals: Floats, random: Random) -> Iterator[Arrival]:
        """One, unless the environment is black. It needs normals."""
        if not self._has_sky:
            return
        ways = cosine_directions(normals, squares(random, len(points)))
        if self.panorama:
            aimed = np.flatnonzero(random.random(len(points)) < 0.5)
            ways[aimed] = self.panorama.sample(random, len(aimed))
        cosines = dot(ways, normals)
        rows = self._clear(np.flatnonzero(cosines > 0), points, ways, None)
        ways, chances = ways.take(rows, axis=0), cosines[rows]
        if self.panorama:
            chances = (chances + np.pi * self.panorama.density(ways)) / 2
        yield Arrival(rows, ways, self.environment.radiance(ways) / chances[:, None])

    def _clear(
        self, rows: Rows, points: Floats, ways: Floats, reach: Array | None, shadows: bool = False
    ) -> Rows:
        rays = points.take(rows, axis=0), ways.take(rows, axis=0)
        reach = None if reach is None else reach[rows]
        return rows[~self.tracer.blocked(*rays, reach, shadows=shadows)]


def _summed(arrivals: Iterator[Arrival], normals: Floats) -> Floats:
    total = np.zeros((len(normals), 3), np.float32)
    for rows, direction, light in arrivals:
        total[rows] += light * dot(direction, normals.take(rows, axis=0))[:, None]
    return total
