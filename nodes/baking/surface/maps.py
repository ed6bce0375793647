"""Normal, height, colour and finish maps, from one pass of rays."""

from typing import Annotated, NamedTuple

import numpy as np

from ....runtime.assets.model import Floats
from ..texels import padded
from ..tracing import dot, unit
from ..values import Image
from ..work import Work
from .heights import height_image
from .pairs import MeshPair
from .projecting import Projector, Samples, bands, require_hits

# The channels that are summed for each texel.
_NORMAL, _HEIGHT, _COLOR, _FINISH, _ALL = slice(0, 3), 3, slice(4, 7), slice(7, 9), 9
_MENDED = 2  # a miss so many texels from a hit is like its neighbours; any further is flat


class SurfaceMaps(NamedTuple):
    normal: Annotated[Image, "In tangent space, with green up, as glTF has it."]
    height: Annotated[Image, 'For `material.parallax` with `scale = "baked"`.']
    color: Annotated[Image, "The detailed model's base colour."]
    metallic_roughness: Annotated[Image, "Roughness in green and metal in blue, as glTF has it."]
    misses: Annotated[Image, "White where no ray found the detailed model."]


def surface_maps(work: Work, pair: MeshPair, size: int, samples: int, padding: int) -> SurfaceMaps:
    """With `samples` rays along each side of a texel."""
    projector, jobs = Projector(pair), bands(size, samples)
    means = np.zeros((size, size, _ALL), np.float32)
    is_hit, is_missed = np.zeros((2, size, size), np.bool_)

    def fill(rows: range) -> tuple[int, int]:
        fine = size * samples
        got = projector.samples(fine, fine, range(rows.start * samples, rows.stop * samples))
        y, x = np.divmod(got.texels.places, fine)
        places, count = (y // samples - rows.start) * size + x // samples, len(rows) * size
        # A sample beside its triangle counts only where a texel has no other.
        weights, found = np.where(got.texels.inside[got.found], 1, 1e-4), places[got.found]
        totals = np.bincount(found, weights, count)
        band = slice(rows.start, rows.stop)
        for channel, values in enumerate(_values(projector, got).T):
            sums = np.bincount(found, weights * values, count)
            means[band, :, channel] = (sums / np.maximum(totals, 1e-9)).reshape(-1, size)
        is_hit[band] = (totals > 0).reshape(-1, size)
        is_inside = np.bincount(places[got.texels.inside], minlength=count) > 0
        is_missed[band] = is_inside.reshape(-1, size) & ~is_hit[band]
        return len(got.texels), got.texels.overlaps

    covered, overlaps = np.sum(list(work.part(0, 0.9).map(fill, jobs)), axis=0)
    require_hits(pair, covered, int(is_hit.sum()))
    _report(work, pair, int(is_missed.sum()), int((is_hit | is_missed).sum()), overlaps / covered)
    means = padded(means, is_hit, padding)
    if is_missed.any():
        is_far = is_missed & (padded(is_hit, is_hit, _MENDED, fill=False) == 0)
        means[is_far, : _HEIGHT + 1] = 0, 0, 1, 0
    metallic, roughness = means[..., _FINISH].transpose(2, 0, 1)
    return SurfaceMaps(
        Image(0.5 + 0.5 * unit(means[..., _NORMAL]), is_color=False),
        height_image(means[..., _HEIGHT]),
        Image(means[..., _COLOR].copy()),
        Image(np.dstack([np.ones_like(metallic), roughness, metallic]), is_color=False),
        Image(is_missed.astype(np.float32), is_color=False),
    )


def _values(projector: Projector, got: Samples) -> Floats:
    if not len(got.found):
        return np.zeros((0, _ALL), np.float32)
    surface = projector.fine.surface(got.hits, got.ways, bumps=True)
    # The shader sums axes that are neither square nor of length 1, so this is their true inverse.
    duals = np.cross(got.axes[:, [1, 2, 0]], got.axes[:, [2, 0, 1]])
    volumes = dot(duals[:, 0], got.axes[:, 0])[:, None]
    bends = unit(dot(duals, surface.normal[:, None]) * np.sign(volumes))
    bends = np.where(abs(volumes) > 1e-6, bends, np.array([0, 0, 1], np.float32))
    heights = dot(surface.position - got.points, unit(got.axes[:, 2]))
    heights /= projector.pair.scales[got.texels.triangles[got.found]]
    finish = projector.fine.materials.finish(got.hits)
    return np.column_stack([bends, heights, surface.albedo, finish])


def _report(work: Work, pair: MeshPair, missed: int, covered: int, shared: float) -> None:
    if missed:
        within = "inside the cage" if pair.has_cage else f"within {pair.furthest:.3g} m"
        work.warn(
            f"{missed:,} of {covered:,} texels found no detailed surface {within}. "
            "The output `misses` shows where"
        )
    if shared > 0.01:
        work.warn(
            f"triangles overlap on {shared:.0%} of the UVs, and the first has each texel. Unwrap "
            "the model, bake one `material` at a time, or move mirrored copies a whole unit aside"
        )
