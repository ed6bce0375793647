"""What is round a point, as ever rougher metal mirrors it, in the layout of live probes."""

import numpy as np

from ....runtime.assets.model import Floats
from ....runtime.baked.probes_reflections import LEVELS
from ...library.render.prefiltering import WIDTH, blurred, resized
from ..tracing import Lighting, unit
from ..work import Chunk, Work
from .paths import reflected
from .spreading import RAYS_AT_ONCE, lattices, rounds_of


def traced_panorama(
    work: Work,
    lighting: Lighting,
    position: Floats,
    near: float,
    width: int,
    samples: int,
    bounces: int,
) -> Floats:
    """(width / 2, width, 3), whose middle lies along -Z."""
    tracer, (rounds, each) = lighting.tracer, rounds_of(samples)

    def job(chunk: Chunk) -> Floats:
        rows, columns = np.divmod(np.arange(chunk.rows.start, chunk.rows.stop).repeat(each), width)
        total = np.zeros((len(rows), 3), np.float32)
        for _ in range(rounds):
            work.check()
            x, y = lattices(chunk.random, len(rows) // each, each).T
            down, round_ = np.pi * 2 * (rows + y) / width, np.pi * (2 * (columns + x) / width - 1)
            axes = np.sin(down) * np.sin(round_), np.cos(down), -np.sin(down) * np.cos(round_)
            ways = np.stack(axes, axis=1).astype(np.float32)
            hits = tracer.hits(position + ways * np.float32(near), ways)
            total += reflected(lighting, hits, ways, bounces, chunk.random)
            total += lighting.environment.radiance(ways) * (hits.triangle < 0)[:, None]
            met = np.flatnonzero(hits.triangle >= 0)
            total[met] += tracer.surface(hits.picked(met), ways[met]).emission
        return total.reshape(-1, each, 3).mean(axis=1) / rounds

    pixels = work.spread(job, width * width // 2, RAYS_AT_ONCE // each)
    return np.concatenate(list(pixels)).reshape(-1, width, 3)


def prefiltered(panorama: Floats) -> tuple[Floats, ...]:
    """An octahedral map for each level of roughness from 0 to 1, bottom row first."""
    width = panorama.shape[1]
    fine, coarse = (resized(panorama, min(width, most)) for most in (WIDTH, WIDTH // 2))
    # The outermost pixels of a blurred level lie on the poles and the seam. These lie beyond.
    padded = np.pad(
        np.pad(panorama, ((0, 0), (1, 1), (0, 0)), "wrap"), ((1, 1), (0, 0), (0, 0)), "edge"
    )
    levels = [_folded(padded, width // 2, margin=0.5)]
    for level in range(1, LEVELS):
        source, side = (fine, width // 4) if level == 1 else (coarse, max(width // 8, 16))
        levels.append(_folded(blurred(source, level / (LEVELS - 1)), side, margin=0))
    return tuple(levels)


def octahedral_directions(side: int) -> Floats:
    """(side, side, 3): of each texel, as `$direction` in probe_maps.glsl has them."""
    x, z = np.meshgrid(*[np.linspace(-1, 1, side, dtype=np.float32)] * 2)
    y = 1 - abs(x) - abs(z)
    folded = np.copysign(1 - abs(z), x), np.copysign(1 - abs(x), z)
    x, z = np.where(y < 0, folded, (x, z))
    return unit(np.stack([x, y, z], axis=-1).reshape(-1, 3)).reshape(side, side, 3)


def _folded(panorama: Floats, side: int, margin: float) -> Floats:
    """Its outermost pixels' middles lie `margin` pixels beyond the poles and the seam."""
    x, y, z = np.moveaxis(octahedral_directions(side), -1, 0)
    shares = np.stack([np.arccos(y.clip(-1, 1)) / np.pi, 0.5 + np.arctan2(x, -z) / (2 * np.pi)], -1)
    last = np.array(panorama.shape[:2]) - 1
    at = margin + shares * (last - 2 * margin)
    first = np.minimum(at.astype(np.intp), last - 1)
    (row, column), (down, across) = (
        np.moveaxis(first, -1, 0),
        np.moveaxis(at - first, -1, 0)[..., None],
    )
    top = panorama[row, column] * (1 - across) + panorama[row, column + 1] * across
    foot = panorama[row + 1, column] * (1 - across) + panorama[row + 1, column + 1] * across
    return (top + (foot - top) * down).astype(np.float32)
