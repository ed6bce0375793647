"""The light that matt surfaces send back along rays, after any number of bounces."""

import numpy as np

from ....runtime.assets.model import Floats
from ..tracing import Hits, Lighting, cosine_directions
from ..tracing.sampling import Random, squares


def reflected(
    lighting: Lighting, hits: Hits, directions: Floats, bounces: int, random: Random
) -> Floats:
    """(n, 3): what the surfaces that rays have met reflect, less their own glow. A miss gives 0."""
    tracer, total = lighting.tracer, np.zeros((len(directions), 3), np.float32)
    rows, left = np.arange(len(directions)), np.ones_like(total)
    for _ in range(bounces):
        met = np.flatnonzero(hits.triangle >= 0)
        if not len(met):
            break
        surface = tracer.surface(hits.picked(met), directions[met])
        rows, left = rows[met], left[met] * surface.albedo * ~surface.is_inside[:, None]
        points, normals = surface.start, surface.normal
        directions = cosine_directions(normals, squares(random, len(rows)))
        hits = tracer.hits(points, directions)
        light = lighting.lamps(points, normals) + lighting.glow(points, normals, random, rivals=1)
        shares = lighting.glow_share(hits, directions, normals, rivals=1)
        light += tracer.materials.emission(hits) * shares[:, None]
        if lighting.panorama:  # whose sun few of those rays would find
            light += lighting.sky(points, normals, random)
        else:
            light += lighting.environment.radiance(directions) * (hits.triangle < 0)[:, None]
        total[rows] += left * light
    return total
