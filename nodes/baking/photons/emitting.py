"""Where photons start. A photon's power is light times area, in the renderer's units."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..tracing import Hits, Lighting, sphere_directions
from ..tracing.lamps import Lamp
from ..tracing.sampling import Floats, Random, around, brightness, dot, squares

_MOST_TARGETS, _TRIAL = 12, 512


class Flight(NamedTuple):
    """Photons on their first way. Each has the power of its whole source."""

    direction: Floats
    power: Floats
    hits: Hits


class Targets:
    """Spheres round what photons are wanted on. Rays are aimed at them, and weighted to suit."""

    def __init__(self, groups: Sequence[Floats]) -> None:
        boxes = np.array([(each.min(axis=(0, 1)), each.max(axis=(0, 1))) for each in groups])
        if len(boxes) > _MOST_TARGETS:
            boxes = np.array([(boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0))])
        self._centers: Floats = boxes.mean(axis=1)
        self._radii: Floats = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1) * 0.501 + 1e-12

    def directions(self, origins: Floats, random: Random) -> tuple[Floats, Floats]:
        """A direction from each origin, and the solid angle that it stands for."""
        offsets = self._centers[:, None] - origins
        distances = np.sqrt(dot(offsets, offsets))
        is_outside = distances > self._radii[:, None]
        axes = np.where(is_outside[..., None], offsets / distances.clip(1e-30)[..., None], _UP)
        sines = np.minimum(self._radii[:, None] / distances.clip(1e-12), 1) ** 2
        depths = np.where(is_outside, sines / (1 + np.sqrt(1 - sines)), 2)  # 1 less the cosine
        chosen = random.integers(len(axes), size=len(origins)), np.arange(len(origins))
        a, b = squares(random, len(origins)).T
        found = around(axes[chosen], 1 - a.astype(float) * depths[chosen], b)
        within = dot(axes - found, axes - found) <= 2 * depths
        within[chosen] = True
        return found, 1 / (within / (2 * np.pi * depths)).mean(axis=0)

    def points(self, directions: Floats, random: Random) -> tuple[Floats, Floats]:
        """A point on a line along each direction, and the area that it stands for."""
        chosen = random.integers(len(self._radii), size=len(directions))
        a, b = squares(random, len(directions)).T
        aside = around(directions, np.zeros_like(a), b)
        found = self._centers[chosen] + aside * (np.sqrt(a) * self._radii[chosen])[:, None]
        offsets, square = self._centers[:, None] - found, self._radii[:, None] ** 2
        within = dot(offsets, offsets) - dot(offsets, directions) ** 2 <= square
        within[chosen, np.arange(len(chosen))] = True
        return found, 1 / (within / (np.pi * square)).mean(axis=0)


_UP = np.array([0, 1, 0], np.float32)


class Sources:
    """Shares photons among a stage's sources, by the power that each sends to the targets."""

    def __init__(self, lighting: Lighting, targets: Targets, with_sky: bool) -> None:
        self._lighting, self._tracer, self._targets = lighting, lighting.tracer, targets
        self._sources: list[Callable[[Random, int], Flight]] = [
            partial(self._sun if lamp.light.kind == "sun" else self._lamp, lamp)
            for lamp in lighting.all_lamps
        ]
        self._sources += [self._glow] * bool(lighting.emitters)
        self._sources += [self._sky] * (with_sky and not lighting.environment.is_black)
        trials = (source(np.random.default_rng(0), _TRIAL) for source in self._sources)
        powers = np.array([brightness(each.power).sum() for each in trials], float).clip(1e-30)
        self._shares = 0.8 * powers / powers.sum() + 0.2 / max(len(powers), 1)

    def __bool__(self) -> bool:
        return bool(self._sources)

    def emit(self, random: Random, count: int) -> Flight:
        """About so many photons, which together have the power of all sources."""
        counts = np.ceil(self._shares * count).astype(int).tolist()
        flights = [source(random, n) for source, n in zip(self._sources, counts, strict=True)]
        powers = [each.power / len(each.power) for each in flights]
        hits = Hits(*map(np.concatenate, zip(*(each.hits for each in flights), strict=True)))
        directions = np.concatenate([each.direction for each in flights])
        return Flight(directions, np.concatenate(powers, dtype=np.float32), hits)

    def _lamp(self, lamp: Lamp, random: Random, count: int) -> Flight:
        origins = np.tile(lamp.position, (count, 1))
        ways, angles = self._targets.directions(origins, random)
        hits = self._tracer.hits(origins, ways, shadows=True)
        shares = angles * lamp.cone(ways) * lamp.window(np.minimum(hits.distance, 1e18) ** 2)
        return Flight(ways, shares[:, None] * lamp.color, hits)

    def _sun(self, lamp: Lamp, random: Random, count: int) -> Flight:
        return self._from_afar(np.tile(lamp.direction, (count, 1)), lamp.color, random, True)

    def _sky(self, random: Random, count: int) -> Flight:
        panorama, ways = self._lighting.panorama, sphere_directions(squares(random, count))
        density = np.full(count, 1 / (4 * np.pi), np.float32)
        if panorama:
            aimed = np.flatnonzero(random.random(count) < 0.5)
            ways[aimed] = panorama.sample(random, len(aimed))
            density = (density + panorama.density(ways)) / 2
        colors = self._lighting.environment.radiance(ways) / (np.pi * density[:, None])
        return self._from_afar(-ways, colors, random, False)

    def _from_afar(self, ways: Floats, colors: Floats, random: Random, shadows: bool) -> Flight:
        points, areas = self._targets.points(ways, random)
        hits = self._tracer.hits(points - ways * (2 * self._tracer.size), ways, shadows=shadows)
        return Flight(ways, colors * areas[:, None], hits)

    def _glow(self, random: Random, count: int) -> Flight:
        glowing = self._lighting.emitters.sample(random, count)
        ways, angles = self._targets.directions(glowing.position, random)
        cosines = dot(ways, glowing.face)
        faces = glowing.face * np.sign(cosines)[:, None]
        two_sided = self._tracer.materials.glows_behind[glowing.triangle]
        cosines = np.where(two_sided, abs(cosines), np.maximum(cosines, 0))
        origins = self._tracer.lifted(glowing.position, faces, glowing.triangle)
        shares = cosines * angles / (np.pi * glowing.density)
        return Flight(ways, glowing.emission * shares[:, None], self._tracer.hits(origins, ways))
