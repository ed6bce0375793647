"""Gives each chosen object a place of its own in one image, at a density of texels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....runtime.assets.model import Floats
from ....runtime.baked.lightmaps import Layout, Mapped
from ..geometry.joining import island_numbers, signed_areas
from ..geometry.unwrapping import charts_of
from ..tracing import Tracer
from ..tracing.sampling import Array, Rows
from ..tracing.triangles import Piece
from ..work import BakeError, Work
from .joins import joins

LARGEST = 4096  # texels along a side
_MARGIN = 1  # texels round each island, beyond those that filtering reads


class Atlas(NamedTuple):
    """`uvs` is (n, 3, 2), for the tracer's triangles that `rows` lists."""

    size: tuple[int, int]
    rows: Rows
    uvs: Floats
    layouts: tuple[Layout, ...] = ()
    objects: tuple[Mapped, ...] = ()


def atlas_of(work: Work, tracer: Tracer, chosen: Sequence[int], density: float) -> Atlas:
    """For some props, by number. Copies of a model at one scale share a layout, but no texels."""
    props, pieces = tracer.stage.props, {number: list[Piece]() for number in chosen}
    for piece in tracer.pieces:
        if piece.prop in pieces and not piece.material.unlit:
            pieces[piece.prop].append(piece)
    if not (pieces := {number: own for number, own in pieces.items() if own}):
        raise BakeError("there is no lit surface to bake. Choose objects that show a still model")
    rows = {n: np.r_[tuple(each.rows for each in own)] for n, own in pieces.items()}
    every = np.concatenate(list(rows.values()))
    _require_room(float(tracer.triangles.areas[every].sum()) ** 0.5 * density, density)
    kinds: dict[object, list[int]] = {}
    for number, own in pieces.items():
        kinds.setdefault(_kind(own, len(props[number].model.parts)), []).append(number)
    groups = list(kinds.values())
    sheets = list(
        work.map(lambda e: _sheet(work, tracer, pieces[e[0]], rows[e[0]], density), groups)
    )
    kind_of = {number: kind for kind, group in enumerate(groups) for number in group}
    starts, size = _shelved(np.array([sheets[kind_of[number]][1] for number in pieces]))
    _require_room(float(size.max()), density)
    layouts, objects, uvs = [], [], []
    for (first, *_), (texels, extent) in zip(groups, sheets, strict=True):
        model = props[first].model
        parts = np.concatenate([np.full(len(e.mesh.indices), e.part) for e in pieces[first]])
        split: list[Array] = [texels[parts == part] / extent for part in range(len(model.parts))]
        layouts.append(Layout.of(model, [each if len(each) else None for each in split]))
    for number, start in zip(pieces, starts, strict=True):
        prop, (texels, extent) = props[number], sheets[kind_of[number]]
        scale, offset = tuple((extent / size).tolist()), tuple((start / size).tolist())
        objects.append(Mapped(prop.path, prop.matrix, kind_of[number], scale, offset))
        uvs.append(((texels + start) / size).astype(np.float32))
    width, height = size.tolist()
    return Atlas((width, height), every, np.concatenate(uvs), tuple(layouts), tuple(objects))


def _require_room(side: float, density: float) -> None:
    if side > LARGEST:
        raise BakeError(
            f"at {density:g} texels a metre the lightmap would be {side:,.0f} texels across or "
            f"more, and the limit is {LARGEST:,}. Lower the density, or leave large objects out"
        )


def _kind(pieces: list[Piece], parts: int) -> object:
    """Is equal for props that have the same meshes, within a few percent of the same sizes."""
    lengths = np.linalg.norm([each.matrix[:3, :3] for each in pieces], axis=1)
    steps = np.rint(16 * np.log2(lengths + 1e-30))
    return parts, tuple((each.part, each.mesh) for each in pieces), steps.tobytes()


def _sheet(
    work: Work, tracer: Tracer, pieces: list[Piece], rows: Rows, density: float
) -> tuple[Array, Array]:
    """Where one prop's corners lie in a rectangle, in texels, and the rectangle's size."""
    triangles, flats, islands, count = tracer.triangles, [], [], 0
    known: dict[object, tuple[Array, Rows]] = {}
    for piece in pieces:
        if (kind := _kind([piece], 0)) not in known:
            known[kind] = _islands(work, piece, triangles.corners, triangles.normals)
        flat, numbers = known[kind]
        flats.append(flat)
        islands.append(numbers + count)
        count += numbers.max() + 1
    flat, owners = np.concatenate(flats), np.concatenate(islands)
    areas = np.bincount(owners, triangles.areas[rows]), np.bincount(owners, _areas(flat))
    flat = flat * (density * np.sqrt(areas[0] / areas[1]))[owners, None, None]
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, owners, flat.min(axis=1))
    np.maximum.at(high, owners, flat.max(axis=1))
    # Each island's bounds lie on the centres of texels, so a rectangle's rim is sampled exactly.
    spans = np.maximum(np.ceil(high - low - 0.05), 1).astype(np.intp)
    flat = (flat - low[owners, None]) * (spans / np.maximum(high - low, 1e-12))[owners, None]
    is_tall = spans[:, 1] > spans[:, 0]
    flat[is_tall[owners]], spans[is_tall] = flat[is_tall[owners], :, ::-1], spans[is_tall, ::-1]
    starts, size = _shelved(spans + 1 + 2 * _MARGIN)
    return flat + starts[owners, None] + _MARGIN + 0.5, size


def _islands(work: Work, piece: Piece, corners: Floats, normals: Floats) -> tuple[Array, Rows]:
    """Its corners laid flat, and each triangle's island. Islands end at creases, as light does."""
    (charts,) = charts_of(work, [piece.mesh], [piece.matrix])
    flat = charts.uvs[charts.points[charts.indices]].astype(np.float64)
    pairs = joins(corners[piece.rows], normals[piece.rows])
    ends, is_lost = flat.reshape(-1, 2)[pairs], _areas(flat) == 0
    neighbours = pairs[(ends[:, 0] == ends[:, 1]).all(axis=(1, 2)), :, 0] // 3
    neighbours = neighbours[~is_lost[neighbours].any(axis=1)]
    flat[is_lost] = (0, 0), (1, 0), (0, 1)  # xatlas drops slivers
    return flat, island_numbers(neighbours[:, [0, 1, 1]], len(flat))[1]


def _areas(flat: Array) -> Array:
    return abs(signed_areas(flat.reshape(-1, 2), np.arange(flat.size // 2).reshape(-1, 3)))


def _shelved(sizes: Array) -> tuple[Array, Array]:
    """The top left of each rectangle, in rows by height, and the size of the tightest whole."""
    order = np.argsort(-sizes[:, 1], kind="stable")
    widths, heights = sizes[order].T
    ends, side = np.append(0, widths.cumsum()), float(sizes.prod(axis=1).sum()) ** 0.5
    tries = []
    for width in {max(int(side * each), widths.max()) for each in np.linspace(0.8, 1.6, 17)}:
        starts, first, top = np.zeros_like(sizes), 0, 0
        while first < len(order):
            last = ends.searchsorted(ends[first] + width, side="right") - 1
            starts[order[first:last], 0] = ends[first:last] - ends[first]
            starts[order[first:last], 1] = top
            first, top = last, top + heights[first]
        tries.append((starts, (starts + sizes).max(axis=0)))
    return min(tries, key=lambda each: (each[1].prod() + each[1].max() ** 2 / 4, each[1][0]))
