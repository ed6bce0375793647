"""The light from all round at the middle of each cell of a box."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....runtime.assets.model import Floats
from ....runtime.baked.harmonics import basis
from ....runtime.baked.probes import ProbeGrid
from ..tracing import Lighting, Tracer, dot, sphere_directions
from ..tracing.sampling import Flags, Random, Rows
from ..work import BakeError, Chunk, Work
from .paths import reflected
from .spreading import RAYS_AT_ONCE, filled, lattices, rounds_of, summed

MOST_PROBES = 250_000
_LONGEST = 4096  # side of a grid's image, four of which are stacked in a texture
_FEELERS = sphere_directions(lattices(np.random.default_rng(0), 1, 128))
_EVEN = 1 / (4 * np.pi)  # the density of a direction that is picked evenly


def cells_in(box: Floats, spacing: float | None) -> NDArray[Any]:
    """How many there are along each axis. Raises `BakeError`."""
    if (sides := box[1] - box[0]).min() <= 0:
        raise BakeError(
            f"its box, from {box[0].tolist()} to {box[1].tolist()}, has no inside. "
            "Give a `high` that is above `low` on each axis"
        )
    x, y, z = counts = np.ceil(sides / (spacing or sides.max() / 12) - 1e-3).clip(1)
    if x * y * z > MOST_PROBES or max(7 * x, y * z) > _LONGEST:
        raise BakeError(
            f"that makes {x:.0f} by {y:.0f} by {z:.0f} probes. A grid may have {MOST_PROBES:,}, "
            f"with {_LONGEST // 7} along X and {_LONGEST:,} across it. Raise `spacing`"
        )
    return counts.astype(np.intp)


def probe_grid(
    work: Work, tracer: Tracer, box: Floats, counts: NDArray[Any], samples: int, bounces: int
) -> ProbeGrid:
    """A probe in a wall steps out of it if it can, and else takes its neighbours' light."""
    cell, lighting = (box[1] - box[0]) / counts, Lighting(tracer)
    points = (box[0] + (np.indices(tuple(counts)).reshape(3, -1).T + 0.5) * cell).astype(np.float32)
    rounds, each = rounds_of(samples)

    def job(chunk: Chunk) -> tuple[Floats, Flags]:
        places, is_free = _freed(tracer, points[chunk.rows], cell)
        total = np.zeros((len(places), 28), np.float32)
        for _ in range(rounds if is_free.any() else 0):
            work.check()
            total[is_free] += _round(lighting, places[is_free], each, bounces, chunk.random)
        return total / np.float32(rounds), is_free

    size = RAYS_AT_ONCE // max(each, len(_FEELERS))
    values, is_free = map(np.concatenate, zip(*work.spread(job, len(points), size), strict=True))
    if not is_free.any():
        raise BakeError(
            "every probe is inside something. Move the box, or turn the room's faces inwards"
        )
    values = filled(values, is_free, _neighbours(counts)).reshape(*counts, 28)
    return ProbeGrid(box, values[..., :27].reshape(*counts, 9, 3), values[..., 27])


def _freed(tracer: Tracer, points: Floats, cell: Floats) -> tuple[Floats, Flags]:
    """Each buried point goes just through its nearest face. Tells which are then in the open."""
    is_buried, ways, distances = _felt(tracer, points)
    steps = ways * (distances + 0.1 * cell.min())[:, None]
    can_move = is_buried & (abs(steps) <= 0.75 * cell).all(axis=1)
    points = np.where(can_move[:, None], points + steps, points).astype(np.float32)
    if can_move.any():
        is_buried[can_move] = _felt(tracer, points[can_move])[0]
    return points, ~is_buried


def _felt(tracer: Tracer, points: Floats) -> tuple[Flags, Floats, Floats]:
    """Whether each point is buried, and the way and distance to the nearest back of a face."""
    ways, shape = np.tile(_FEELERS, (len(points), 1)), (len(points), len(_FEELERS))
    hits = tracer.hits(points.repeat(len(_FEELERS), axis=0), ways)
    met = np.flatnonzero(hits.triangle >= 0)
    is_back, is_hidden = np.zeros((2, len(ways)), bool)
    is_back[met] = dot(tracer.triangles.faces[hits.triangle[met]], ways[met]) > 0
    is_hidden[met] = is_back[met] & ~tracer.materials.two_sided[hits.triangle[met]]
    # A two-sided sheet or bush shows its back to what is merely near it.
    is_buried = is_hidden.reshape(shape).mean(axis=1) > 0.25
    is_buried |= is_back.reshape(shape).mean(axis=1) > 0.6
    distances = np.where(is_back, hits.distance, 1e30).reshape(shape)
    return is_buried, _FEELERS[distances.argmin(axis=1)], distances.min(axis=1)


def _round(lighting: Lighting, points: Floats, each: int, bounces: int, random: Random) -> Floats:
    """(n, 28): the harmonics, and the share of rays that meet nothing.

    Lamps count only once they have bounced, since they shine on moving things live.
    """
    tracer, count, origins = lighting.tracer, len(points), points.repeat(each, axis=0)
    ways = sphere_directions(lattices(random, count, each))
    hits = tracer.hits(origins, ways)
    is_open, panorama = hits.triangle < 0, lighting.panorama
    light = reflected(lighting, hits, ways, bounces, random)
    light += tracer.materials.emission(hits) * lighting.glow_share(hits, ways, ways, 1 / 4)[:, None]
    shares = is_open * (_EVEN / (_EVEN + panorama.density(ways)) if panorama else 1)
    light += lighting.environment.radiance(ways) * shares[:, None]
    total = basis(ways).reshape(count, each, 9).swapaxes(1, 2) @ light.reshape(count, each, 3)
    total /= _EVEN

    def add(rows: Rows, directions: Floats, colors: NDArray[Any]) -> None:
        total[:] += summed(rows // each, basis(directions)[:, :, None] * colors[:, None], count)

    for rows, directions, colors in lighting.glow_arrivals(origins, None, random, rivals=1 / 4):
        add(rows, directions, colors * np.float32(np.pi))
    if panorama:
        aimed = panorama.sample(random, len(origins))
        rows = np.flatnonzero(~tracer.blocked(origins, aimed))
        densities = _EVEN + panorama.density(aimed[rows])
        add(rows, aimed[rows], lighting.environment.radiance(aimed[rows]) / densities[:, None])
    openness = is_open.reshape(count, each).mean(axis=1, dtype=np.float32)
    return np.column_stack([total.reshape(count, 27) / np.float32(each), openness])


def _neighbours(counts: NDArray[Any]) -> Rows:
    numbers = np.arange(counts.prod()).reshape(counts)
    rows = (np.moveaxis(numbers, axis, 0) for axis in range(3))
    links = np.concatenate([np.stack([e[:-1], e[1:]], axis=-1).reshape(-1, 2) for e in rows])
    return np.concatenate([links, links[:, ::-1]])
