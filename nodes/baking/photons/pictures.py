"""Runs the two passes. Memory goes by the pixels and the kept photons, never by the samples."""

import numpy as np

from ....runtime.assets.model import Viewpoint
from ..stage import Stage
from ..tracing import Lighting, Tracer
from ..tracing.sampling import Floats
from ..work import Chunk, Work
from .cameras import rays
from .emitting import Sources, Targets
from .flying import Landed, fly
from .maps import NEIGHBOURS, LightCache, PhotonMap
from .scattering import Optics
from .seeing import Eye
from .smoothing import smoothed

_CHUNK = 32_768  # rays or photons at a time
_MOST_BOUNCED, _MOST_FOCUSED = 250_000, 1_000_000  # photons that are kept
_RUN = 16  # samples of a pixel that are traced together
_CAUSTIC_SAMPLES = 4  # of each pixel look for photons, which is slow and not noisy
# Steps that spread any run of samples evenly: in the pixel, over the hemisphere, and among fates.
_STEPS = np.array([0.4142135624, 0.7320508076, 0.7548776662, 0.5698402910, 0.6180339887])


def picture(
    stage: Stage,
    view: Viewpoint,
    size: tuple[int, int],
    samples: int,
    photons: int,
    smooth: bool,
    work: Work,
) -> Floats:
    """(height, width, 3) linear light."""
    eye, (width, height) = eye_for(stage, photons, work.part(0, 0.15, "photons")), size
    pixels, run = width * height, min(samples, _RUN)
    tile = _CHUNK // run
    tiles, runs = -(-pixels // tile), -(-samples // run)

    def trace(job: int) -> tuple[slice, Floats]:
        turn, place = divmod(job, tiles)
        rows = slice(place * tile, min((place + 1) * tile, pixels))
        numbers = np.arange(turn * run, min((turn + 1) * run, samples))
        y, x = np.divmod(np.arange(rows.start, rows.stop).repeat(len(numbers)), width)
        shifts = np.random.default_rng((0, place)).random((rows.stop - rows.start, 1, len(_STEPS)))
        dice = ((shifts + numbers[:, None] * _STEPS) % 1).reshape(-1, len(_STEPS))
        right, down = _tent(dice[:, :2]).T + 0.5
        starts, ways = rays(
            view, 2 * (x + right) / width - 1, 1 - 2 * (y + down) / height, width / height
        )
        looks = np.tile(numbers < _CAUSTIC_SAMPLES, len(shifts))
        gains = looks * np.float32(samples / min(samples, _CAUSTIC_SAMPLES))
        random = np.random.default_rng((1, job))
        seen = eye.see(starts, ways, dice[:, 2:].astype(np.float32), gains, random)
        return rows, seen.reshape(5, -1, len(numbers), 3).sum(axis=2)

    total = np.zeros((5, pixels, 3), np.float32)
    for rows, seen in work.part(0.15, 1, "rays").map(trace, range(tiles * runs)):
        total[:, rows] += seen / samples
    sharp, soft, *guides = total.reshape(5, height, width, 3)
    return sharp + (smoothed(soft, *guides) if smooth else soft)


def eye_for(stage: Stage, photons: int, work: Work) -> Eye:
    """The first pass. So many photons are aimed at mirrors and glass, and an eighth at it all."""
    tracer = Tracer(stage, solid_glass=True)
    optics, lighting = Optics(tracer), Lighting(tracer, even=True)
    corners = tracer.triangles.corners
    bounced = focused = Landed.joined([])
    if len(corners):
        sources = Sources(lighting, Targets([corners]), with_sky=True)
        bounced = _landed(optics, sources, photons // 8, False, work.part(0, 0.3))
    if optics.shiny:
        targets = Targets([corners[piece.rows] for piece in optics.shiny])
        sources = Sources(lighting, targets, with_sky=bool(lighting.panorama))
        focused = _landed(optics, sources, photons, True, work.part(0.3, 0.8))
    reach, random = tracer.size / 4, np.random.default_rng(0)
    sites = bounced.thinned(max(len(bounced.power) * 8 // NEIGHBOURS, 1), random)
    photon_map = PhotonMap(bounced, reach)
    light = work.part(0.8, 1).spread(
        lambda chunk: photon_map.light(sites.position[chunk.rows], sites.face[chunk.rows]),
        len(sites.power),
        4096,
    )
    cache = LightCache(sites, np.vstack([np.zeros((0, 3), np.float32), *light]), reach)
    return Eye(optics, lighting, cache, PhotonMap(focused, tracer.size / 25))


def _landed(optics: Optics, sources: Sources, count: int, caustic: bool, work: Work) -> Landed:
    most = _MOST_FOCUSED if caustic else _MOST_BOUNCED

    def some(chunk: Chunk) -> Landed:
        own = chunk.rows.stop - chunk.rows.start
        landed = fly(optics, sources, chunk.random, own, caustic)
        landed = landed.thinned(most * own // count + 1, chunk.random)
        return landed._replace(power=landed.power * (own / count))

    return Landed.joined(list(work.spread(some, count if sources else 0, _CHUNK, seed=2 + caustic)))


def _tent(even: np.ndarray) -> np.ndarray:
    """Offsets of up to a pixel, dense in the middle, which leave smoother edges than a box does."""
    signed = 2 * even - 1
    return np.copysign(1 - np.sqrt(1 - abs(signed)), signed)
