"""Gives each collapse of some parts its error in metres, and cuts the parts down by those."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import xxhash

from .. import cache
from ..levels import Collapses, Detail
from ..model import Floats, Model, Part
from ..rigs import MovingPart, Skeleton
from ..transforms import Doubles
from .collapsing import NEVER, Order, Progress, order_of
from .islands import island_errors
from .measuring import Shell
from .surfaces import Surface, surface_of

Series = tuple[Collapses | None, ...]  # of some parts

TAIL = 1.1  # times the fewest triangles that there can be: below that, little is won at great cost
_LEAST_KEPT = 2000  # triangles. Fewer are simplified about as fast as they are looked up


def unwatched(share: float) -> None:
    """The `Progress` of work that nobody follows."""


def simplified(parts: Sequence[Part], share: float) -> tuple[tuple[Part, ...], float]:
    """With about some share of their triangles, or as few as seams allow, and their error."""
    series = collapses_of(parts, None, share)
    errors = triangle_errors(series)
    error, kept = cut_for(errors, share * len(errors)), []
    for part, own in zip(parts, series, strict=True):
        if own is None:
            kept.append(part)
        elif len(indices := own.indices_at(part.mesh.indices, error)):
            used, indices = np.unique(indices, return_inverse=True)
            kept.append(replace(part, mesh=part.mesh.picked(used, indices.reshape(-1, 3))))
    return tuple(kept), error


def triangle_errors(series: Series) -> Floats:
    """The error at which each triangle goes, rising."""
    each = [own.triangles for own in series if own]
    return np.sort(np.concatenate(each)) if each else np.zeros(0, np.float32)


def cut_for(errors: Floats, triangles: float) -> float:
    """The least error that leaves no more than so many, or as few as there can be."""
    gone = min(math.ceil(len(errors) - triangles), int(np.isfinite(errors).sum()))
    return float(errors[gone - 1]) if gone > 0 else 0.0


def collapses_of(
    parts: Sequence[Part | MovingPart],
    skeleton: Skeleton | None,
    share: float = 0.5,
    *,
    prunes: bool = False,
    progress: Progress = unwatched,
) -> Series:
    """The error is measured at each power of `share` of the triangles, and at least each half.

    If it `prunes`, small pieces go altogether.
    """
    solid = [each for each in parts if each.mesh.indices.shape[1] == 3 and len(each.mesh.indices)]
    if not solid:
        return (None,) * len(parts)
    surface = surface_of(solid, skeleton)
    whole = _remembered(surface, share, prunes, progress)
    found: dict[int, Collapses] = {}
    vertex = triangle = 0
    for part in solid:
        vertices = slice(vertex, vertex := vertex + len(part.mesh.positions))
        triangles = slice(triangle, triangle := triangle + len(part.mesh.indices))
        into = whole.into[vertices] - np.uint32(vertices.start)
        found[id(part)] = Collapses(into, whole.vertices[vertices], whole.triangles[triangles])
    return tuple(found.get(id(part)) for part in parts)


def _remembered(surface: Surface, share: float, prunes: bool, progress: Progress) -> Collapses:
    """By itself, so that a change of a material or a clip doesn't simplify a model again."""

    def make() -> Model:
        found = _collapses(surface, share, progress)
        if prunes:
            lost = (island_errors(surface) * surface.size).astype(np.float32)
            found = replace(found, triangles=np.minimum(found.triangles, lost))
        return Model((), detail=Detail(still=(found,)))

    total = xxhash.xxh3_128(repr((share, prunes, [np.shape(each) for each in surface])).encode())
    for each in surface:
        total.update(np.ascontiguousarray(each).tobytes())
    is_large = len(surface.triangles) >= _LEAST_KEPT
    detail = (cache.remembered(total.hexdigest(), make) if is_large else make()).detail
    assert detail and detail.still[0]
    return detail.still[0]


def _collapses(surface: Surface, share: float, progress: Progress) -> Collapses:
    order = order_of(surface, lambda done: progress(done / 2))
    errors = _errors(surface, order, share, lambda done: progress(0.5 + done / 2))
    errors = np.append(errors * surface.size, np.inf).astype(np.float32)
    return Collapses(
        surface.leaders[order.into[surface.wedge_of]].astype(np.uint32),
        errors.take(order.wedges[surface.wedge_of], mode="clip"),
        errors.take(order.triangles, mode="clip"),
    )


def _errors(surface: Surface, order: Order, share: float, progress: Progress) -> Doubles:
    """After each count of collapses. Between two that are measured, it rises evenly."""
    last, ends = len(order.estimates) - 1, np.sort(order.triangles)
    if not last:
        return np.zeros(1)
    share = min(max(share, 1e-3), 0.9)
    step = share ** (1 / math.ceil(math.log2(1 / share)))
    left = len(ends) * np.append(0.85, step ** np.arange(1, 1 - math.log(len(ends), step)))
    # The last collapses that seams leave do the most harm.
    left = np.append(left, np.count_nonzero(ends == NEVER) * np.array([TAIL, TAIL**3]))
    left = left[left < len(ends)]
    stations = ends[np.ceil(len(ends) - left).astype(int) - 1]
    stations = np.unique(np.append(stations[(stations > 0) & (stations < NEVER)], last))
    wedges, places = surface.wedge_of[surface.triangles], surface.places[surface.point_of]
    counted = Collapses(order.into.astype("u4"), *(e.astype("f8") for e in order[1:3]))
    full, worst, errors = Shell(places, wedges), np.maximum.accumulate(order.estimates), [0.0]
    for station in stations.tolist():
        progress((len(errors) - 1) / len(stations))
        kept = counted.indices_at(wedges.astype(np.uint32), station)
        gap = full.distance_to(Shell(places, kept.astype(np.intp)))
        errors.append(max(gap, float(worst[station]), 1.02 * errors[-1] + 1e-6))
    return np.interp(np.arange(last + 1), [0, *stations], errors)
