"""Cuts meshes into islands and packs those into one square, with xatlas."""

from collections.abc import Sequence
from subprocess import CalledProcessError
from typing import Any, NamedTuple

import numpy as np

from ....runtime.assets.geometry import Numbers
from ....runtime.assets.model import Floats, Indices, Mesh, Model
from ..work import BakeError, Work, extra
from .charting import charted
from .joining import island_numbers, signed_areas, welded
from .parts import Remade, drawn_parts, placed, remade

_SIZE = 100.0  # xatlas drops triangles under a fixed area, so all models are brought to one size
_SHRINK = 0.85  # of the area, from one try at fitting the square to the next
_GROWTHS = 1.15, 1.11, 1.07, 1.035  # then tried on that which fits. A larger one may fit by luck
_FIRST_FILL, _PROBE_FILL = 0.92, 0.25  # the share of the square that islands cover
_LEAST_FILL = 0.005  # of the first


class Unwrapped(NamedTuple):
    """A mesh's triangles, in their order and with their corners in order, over split vertices."""

    sources: Numbers  # for each new vertex, the old one
    indices: Indices
    uvs: Floats  # from 0 to 1. A triangle with no area has none here either


class _Charts(NamedTuple):
    sources: Numbers
    indices: Indices
    points: Numbers  # each vertex's row of `uvs`. Those on a hard edge inside an island share one
    uvs: Floats


def unwrap_meshes(
    work: Work, meshes: Sequence[Mesh], matrices: Sequence[Floats], resolution: int, padding: int
) -> list[Unwrapped]:
    """Meshes of triangles share one square, at one density of texels, each under its matrix.

    Every island has `padding` texels of its own towards the others, and none is mirrored.
    """
    if not meshes:
        return []
    work.progress(0, "cutting islands")
    charts = charts_of(work, meshes, matrices)
    starts = np.cumsum([0, *(len(each.uvs) for each in charts)])
    joined = [each.points[each.indices] + n for each, n in zip(charts, starts, strict=False)]
    loose, packing = np.concatenate([e.uvs for e in charts]), work.part(0.6, 1, "packing islands")
    uvs = packed(packing, loose, np.concatenate(joined), resolution, padding)
    return [
        Unwrapped(each.sources, each.indices, uvs[each.points + start])
        for each, start in zip(charts, starts, strict=False)
    ]


def unwrap_model(work: Work, model: Model, uv_set: int, resolution: int, padding: int = 2) -> Model:
    """All its parts in one square. The copies of a part share their islands."""
    parts = drawn_parts(model)
    meshes, matrices = [each.mesh for each in parts], [each.matrices[0] for each in parts]
    found = unwrap_meshes(work, meshes, matrices, resolution, padding)
    return remade(model, [Remade(*each) for each in found], uv_set)


def charts_of(work: Work, meshes: Sequence[Mesh], matrices: Sequence[Floats]) -> list[_Charts]:
    """Islands at one scale, in no useful places."""
    extra("xatlas")
    places = [placed(e.positions, m[None])[0] for e, m in zip(meshes, matrices, strict=True)]
    size = max(float(np.ptp(each, axis=0).max()) for each in places) or 1.0
    given = []
    for mesh, own in zip(meshes, places, strict=True):
        scaled = ((own - own.min(axis=0)) * (_SIZE / size)).astype(np.float32)
        given += scaled, mesh.indices, mesh.normals
    try:
        found = charted(given, work.check)
    except CalledProcessError as error:
        raise BakeError(
            f"unwrapping stopped with status {error.returncode}. Simplify or split the model"
        ) from None
    charts = []
    for number, own in enumerate(places):
        sources, indices, uvs = found[3 * number : 3 * number + 3]
        uvs, own = np.nan_to_num(uvs), own[sources] * (_SIZE / size)
        firsts, points = welded(own, uvs)
        uvs = _true_to_size(uvs[firsts], points[indices], own[firsts])
        charts.append(_Charts(sources.astype(np.intp), indices, points, uvs))
    return charts


def _true_to_size(uvs: Floats, indices: Numbers, places: Any) -> Floats:
    """Undoes what packing did to each island: xatlas stretches them to whole texels, and mirrors.

    Each is scaled along U and V so that a step along either covers as much of the surface.
    """
    count, islands = island_numbers(indices, len(uvs))
    owners, corners = islands[indices[:, 0]], uvs.astype(np.float64)[indices]
    (du1, du2), (dv1, dv2) = (corners[:, 1:] - corners[:, :1]).transpose(2, 1, 0)[..., None]
    one, two = (places[indices[:, 1:]] - places[indices[:, :1]]).transpose(1, 0, 2)
    areas = signed_areas(uvs, indices)
    total = np.maximum(np.bincount(owners, 2 * np.abs(areas), count), 1e-30)
    along = one * dv2 - two * dv1, two * du1 - one * du2
    scales = np.column_stack(
        [np.bincount(owners, np.linalg.norm(each, axis=1), count) / total for each in along]
    )
    scales[np.bincount(owners, np.abs(areas), count) == 0] = 0
    scales[np.bincount(owners, areas, count) < 0, 0] *= -1
    middles = np.zeros((count, 2))
    middles[islands] = uvs
    return ((uvs - middles[islands]) * scales[islands]).astype(np.float32)


def packed(work: Work, uvs: Floats, indices: Numbers, resolution: int, padding: int) -> Floats:
    """Islands, which share no vertices, turned, moved and scaled alike to fill a square."""
    xatlas = extra("xatlas")
    count, islands = island_numbers(indices, len(uvs))
    if not (area := float(np.abs(signed_areas(uvs, indices)).sum())):
        return np.zeros_like(uvs)
    owners = islands[indices[:, 0]].astype(np.uint32)  # as materials, which keep islands apart
    unit = (uvs * (1000 / np.sqrt(area))).astype(np.float32)
    options = xatlas.PackOptions()
    options.resolution, options.padding = resolution, padding
    options.rotate_charts = False  # it would mirror them
    options.bruteForce = count * resolution**2 <= 1 << 21

    def laid(fill: float) -> Any:
        atlas = xatlas.Atlas()
        atlas.add_uv_mesh(unit, np.ascontiguousarray(indices, np.uint32), owners[:, None])
        options.texels_per_unit = resolution * np.sqrt(fill) / 1000
        atlas.generate(xatlas.ChartOptions(), options)
        return atlas

    def uvs_in(atlas: Any) -> Floats:
        sources, _, found = atlas[0]
        found[atlas.get_mesh_vertex_assignment(0)[0] >= atlas.atlas_count] = 0
        result = np.zeros_like(uvs)
        result[sources] = found
        return result.clip(0, 1)

    # xatlas shrinks an island that is longer than the square, and leaves the others as they are.
    most = (1000 * (1 - 2 / resolution) / _longest(unit, uvs_in(laid(_PROBE_FILL)), islands)) ** 2
    fill = first = min(_FIRST_FILL, most)
    while fill > _LEAST_FILL * first:
        work.progress(min(1 - fill / first, 0.5))
        if (atlas := laid(fill)).atlas_count <= 1:
            for done, growth in enumerate(_GROWTHS):
                work.progress(0.5 + 0.5 * done / len(_GROWTHS))
                if fill * growth <= most and (fuller := laid(fill * growth)).atlas_count <= 1:
                    atlas = fuller
                    break
            return uvs_in(atlas)
        fill *= min(_SHRINK, 1.7 / atlas.atlas_count)
    raise BakeError(
        f"{count:,} islands with a padding of {padding} don't fit in {resolution} by {resolution} "
        "texels. Raise the resolution, or lower the padding"
    )


def _longest(before: Floats, after: Floats, islands: Numbers) -> float:
    """The longest side of any island's bounds, turned as after packing and sized as before."""
    from scipy import ndimage

    numbers = np.unique(islands)
    old, new = (
        np.sqrt(sum(np.asarray(ndimage.variance(axis, islands, numbers)) for axis in each.T))
        for each in (before, after)
    )
    low, high = np.full((2, islands.max() + 1, 2), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, islands, after)
    np.maximum.at(high, islands, after)
    return float(((high - low)[numbers].max(axis=1) * old / np.maximum(new, 1e-12)).max()) or 1.0
