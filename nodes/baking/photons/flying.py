"""The first pass: follows photons from their sources, and notes where they land."""

from typing import NamedTuple

import numpy as np

from ..tracing import cosine_directions
from ..tracing.sampling import Floats, Random, brightness, squares
from .emitting import Sources
from .scattering import SMOOTH, Optics, fates

MOST_BOUNCES = 48


class Landed(NamedTuple):
    """Photons on matt surfaces. `face` is the flat normal of the side that they are on."""

    position: Floats
    face: Floats
    power: Floats

    @staticmethod
    def joined(parts: "list[Landed]") -> "Landed":
        """All in one."""
        none = Landed(*np.zeros((3, 0, 3), np.float32))
        return Landed(*map(np.concatenate, zip(none, *parts, strict=True)))

    def thinned(self, most: int, random: Random) -> "Landed":
        """No more than so many, which stand for the rest too."""
        if (count := len(self.power)) <= most:
            return self
        rows = random.permutation(count)[:most]
        return Landed(self.position[rows], self.face[rows], self.power[rows] * (count / most))


def fly(optics: Optics, sources: Sources, random: Random, count: int, caustic: bool) -> Landed:
    """All that land after a bounce, or only the `caustic` ones, which nothing matt has scattered.

    Light that comes straight from its source is left to shadow rays, which find it more exactly.
    """
    (directions, power, hits), landed = sources.emit(random, count), list[Landed]()
    for bounce in range(MOST_BOUNCES):
        rows = np.flatnonzero((hits.triangle >= 0) & (brightness(power) > 0))
        if caustic and not bounce:
            rows = rows[optics.may_shine[hits.triangle[rows]]]
        if not len(rows):
            break
        met, power = optics.meet(hits.picked(rows), directions[rows]), power[rows]
        surface = met.surface
        if bounce:
            is_mirror = (met.metallic >= 1) & (met.roughness < SMOOTH)
            matt = np.flatnonzero((met.ior == 0) & ~is_mirror)
            landed.append(Landed(surface.position[matt], surface.face[matt], power[matt]))
        fate = fates(met, random)
        origins, directions, powers = fate.origin, fate.direction, power[fate.on] * fate.on_weight
        if not caustic:
            albedo = surface.albedo[fate.stay] * fate.stay_weight
            chance = np.minimum(albedo.max(axis=1, initial=0), 0.95)
            lives = np.flatnonzero(random.random(len(chance)) < chance)
            rows = fate.stay[lives]
            ways = cosine_directions(surface.face[rows], squares(random, len(rows)))
            scattered = power[rows] * albedo[lives] / chance[lives, None]
            origins = np.concatenate([origins, surface.start[rows]])
            directions, powers = np.vstack([directions, ways]), np.vstack([powers, scattered])
        power, hits = powers, optics.tracer.hits(origins, directions)
    return Landed.joined(landed)
