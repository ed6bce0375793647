"""The second pass: the light that comes back along rays from the eye."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..tracing import Hits, Lighting, cosine_directions
from ..tracing.sampling import Floats, Random, Rows, brightness, dot, squares
from .maps import LightCache, PhotonMap
from .scattering import Met, Optics, fates, lamp_response, wide_response

MOST_REFLECTIONS = 16
_FAINT = 0.25  # the least chance of a first reflection


@dataclass(frozen=True)
class Eye:
    """Follows rays through mirrors and glass to matt surfaces, whose light has three parts.

    Shadow rays find what comes straight from a source. The caustic photons give what comes by
    mirrors and glass. One more ray gathers the rest from another matt surface, which has shadow
    rays of its own, and takes all later bounces from the photons.
    """

    optics: Optics
    lighting: Lighting
    bounced: LightCache
    caustics: PhotonMap

    def see(
        self, origins: Floats, directions: Floats, dice: Floats, gains: Floats, random: Random
    ) -> Floats:
        """Five layers of (n, 3): all other light, and then the four that `smoothed` takes.

        `dice` are three even numbers for each ray, and `gains` weigh caustics in plain sight.
        """
        tracer, layers = self.optics.tracer, np.zeros((5, len(origins), 3), np.float32)
        seen, soft, albedos, normals, positions = layers
        rays, weights = np.arange(len(origins)), np.ones_like(seen)
        for depth in range(MOST_REFLECTIONS):
            hits = tracer.hits(origins, directions)
            lost = np.flatnonzero(hits.triangle < 0)
            seen[rays[lost]] += weights[lost] * self.lighting.environment.radiance(directions[lost])
            flat = np.flatnonzero(tracer.materials.is_unlit[hits.triangle])
            seen[rays[flat]] += weights[flat] * tracer.materials.albedo(hits.picked(flat))
            rows = np.flatnonzero((hits.triangle >= 0) & ~tracer.materials.is_unlit[hits.triangle])
            met = self.optics.meet(hits.picked(rows), directions[rows], bumps=True)
            rays, weights, light = rays[rows], weights[rows], met.surface.emission
            for lit, way, color in self.lighting.lamp_arrivals(
                met.surface.start, met.surface.normal
            ):
                light[lit] += color * lamp_response(met.picked(lit), way)
            fate = fates(met, random, *((0, None) if depth else (_FAINT, dice[rays, 2])))
            own = rays[fate.stay]
            gain = np.ones_like(gains[own]) if depth else gains[own]
            matt = met.picked(fate.stay)
            sharp, gathered = self._matt(matt, dice[own, :2], gain, random)
            light[fate.stay] += (sharp + gathered if depth else sharp) * fate.stay_weight
            if not depth:
                soft[own] = gathered * fate.stay_weight
                albedos[own] = matt.surface.albedo * fate.stay_weight
                normals[rays], positions[rays] = met.surface.normal, met.surface.position
            seen[rays] += weights * light
            rays, weights = rays[fate.on], weights[fate.on] * fate.on_weight
            origins, directions = fate.origin, fate.direction
            if not len(rays):
                break
        return layers

    def _matt(self, met: Met, dice: Floats, gains: Floats, random: Random) -> tuple[Floats, Floats]:
        """What matt surfaces show of wide sources and caustics, and what of bounced light."""
        surface = met.surface
        light, ways, hits = self._wide(met, dice, random)
        everywhere = np.arange(len(ways))
        gathered = self._gathered(hits, ways, random) * wide_response(met, everywhere, ways)
        rows = np.flatnonzero(gains)
        focused = self.caustics.light(surface.position[rows], surface.face[rows])
        light[rows] += focused * surface.albedo[rows] * gains[rows, None]
        return light, gathered

    def _wide(self, met: Met, dice: Floats, random: Random) -> tuple[Floats, Floats, Hits]:
        """What they show of glowing surfaces and the environment, with a cosine ray from each."""
        lighting, tracer = self.lighting, self.optics.tracer
        points, normals, faces = met.surface.start, met.surface.normal, met.surface.face
        ways = cosine_directions(normals, dice)
        ways -= 2 * np.minimum(dot(ways, faces), 0)[:, None] * faces
        hits, light = tracer.hits(points, ways), np.zeros_like(points)

        def found() -> Iterator[tuple[Rows, Floats, Floats]]:
            aimed = [*lighting.glow_arrivals(points, normals, random, rivals=1)]
            if lighting.panorama:
                aimed += lighting.sky_arrivals(points, normals, random)
            else:
                lost = np.flatnonzero(hits.triangle < 0)
                yield lost, ways[lost], lighting.environment.radiance(ways[lost])
            for rows, way, color in aimed:
                yield rows, way, color * dot(way, normals.take(rows, axis=0))[:, None]
            shares = lighting.glow_share(hits, ways, normals, rivals=1)
            rows = np.flatnonzero(shares)
            yield (
                rows,
                ways[rows],
                tracer.materials.emission(hits.picked(rows)) * shares[rows, None],
            )

        for rows, way, color in found():
            light[rows] += color * wide_response(met, rows, way)
        return light, ways, hits

    def _gathered(self, hits: Hits, directions: Floats, random: Random) -> Floats:
        """The light along cosine rays that has been scattered before."""
        seen = np.zeros_like(directions)
        rays, weights = np.arange(len(seen)), np.ones_like(seen)
        for _ in range(MOST_REFLECTIONS):
            rows = np.flatnonzero((hits.triangle >= 0) & (brightness(weights) > 0.002))
            if not len(rows):
                break
            met = self.optics.meet(hits.picked(rows), directions.take(rows, axis=0))
            rays, weights, fate = rays[rows], weights.take(rows, axis=0), fates(met, random)
            matt = met.picked(fate.stay) if len(fate.on) else met
            surface = matt.surface
            light = self.lighting.lamps(surface.start, surface.normal)
            light = (light + self.bounced.light(surface.position, surface.face)) * surface.albedo
            light += self._wide(matt, squares(random, len(light)), random)[0]
            seen[rays[fate.stay]] = light * weights.take(fate.stay, axis=0) * fate.stay_weight
            rays, weights = rays[fate.on], weights[fate.on] * fate.on_weight
            hits, directions = self.optics.tracer.hits(fate.origin, fate.direction), fate.direction
            if not self.lighting.panorama:  # an even sky's caustics are too soft to need photons
                lost = np.flatnonzero(hits.triangle < 0)
                sky = self.lighting.environment.radiance(directions[lost])
                seen[rays[lost]] = weights[lost] * sky
        return seen
