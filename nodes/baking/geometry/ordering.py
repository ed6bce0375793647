"""Orders triangles for the GPU's cache of vertices, and lays them in strips."""

import importlib
from types import ModuleType
from typing import Any

import numpy as np

from ....runtime.assets.geometry import distinct
from ....runtime.assets.model import Indices, Model
from ..work import BakeError
from .joining import welded
from .parts import Remade, at_every_level, drawn_parts, is_solid, own_parts, remade

CACHE = 16  # vertices, first in and first out

_LOOKAHEAD = 16  # triangles. A strip that strayed further would undo the order


def meshopt() -> ModuleType:
    """The library, which has no build for Windows on ARM."""
    try:
        return importlib.import_module("meshopt")
    except ImportError:
        raise BakeError("this needs meshopt. Install it with `pip install meshopt`") from None


def miss_ratio(model: Model) -> float:
    """How many vertices are shaded for each triangle: 3 at worst, and 0.5 for an endless grid."""
    misses = triangles = 0
    for part in drawn_parts(model):
        entered = [-CACHE - 1] * len(part.mesh.positions)
        for vertex in part.mesh.indices.ravel().tolist():
            if misses - entered[vertex] > CACHE:
                entered[vertex] = misses
                misses += 1
        triangles += len(part.mesh.indices)
    return misses / max(triangles, 1)


def in_cache_order(model: Model, *, for_strips: bool = False) -> Model:
    """Equal vertices become one, and come as they are first used.

    Blended triangles keep their order, since it shows.
    """

    def ordered(level: Model) -> Model:
        changes = []
        for part in filter(is_solid, own_parts(level)):
            firsts, kinds = welded(*_all_that_a_vertex_has(part))
            indices = kinds[part.mesh.indices].astype(np.uint32).ravel()
            if part.material.alpha_mode != "BLEND":
                indices, places, count = meshopt().reorder_mesh(indices, True, for_strips)
                used = np.flatnonzero(places < count)
                firsts = firsts[used[places[used].argsort()]]
            else:
                used, starts, indices = np.unique(indices, return_index=True, return_inverse=True)
                firsts, indices = (
                    firsts[used[starts.argsort()]],
                    starts.argsort().argsort()[indices],
                )
            changes.append(Remade(firsts, indices.reshape(-1, 3)))
        return remade(level, changes)

    return at_every_level(model, ordered)


def _all_that_a_vertex_has(part: Any) -> list[np.ndarray]:
    mesh, skin = part.mesh, getattr(part, "skin", None)
    columns = [mesh.positions, mesh.normals, mesh.colors, mesh.tangents, *mesh.uvs.values()]
    columns += [skin.joints, skin.weights] if skin else []
    kinds = np.zeros(len(mesh.positions), np.intp)
    for target in getattr(part, "targets", ()):
        changes = [e for e in (target.positions, target.normals, target.tangents) if e is not None]
        own = np.zeros_like(kinds)
        own[target.vertices] = 1 + welded(*changes)[1]
        kinds = distinct(kinds, own)[1]
    columns += [kinds[:, None] >> 16, kinds[:, None] & 0xFFFF]
    return [each for each in columns if each is not None]


def strip_of(indices: Indices) -> Indices:
    """One strip, whose runs are joined by triangles with no area, since glTF has no restart."""
    triangles = [each for each in indices.tolist() if len(set(each)) == 3]
    beyond: dict[tuple[int, int], tuple[int, int]] = {}  # by a side: the triangle, its third corner
    for number, (a, b, c) in enumerate(triangles):
        beyond[a, b], beyond[b, c], beyond[c, a] = (number, c), (number, a), (number, b)
    is_laid, strip = [False] * len(triangles), list[int]()

    def across(a: int, b: int, start: int) -> tuple[int, int] | None:
        found = beyond.get((a, b))
        return found if found and not is_laid[found[0]] and found[0] < start + _LOOKAHEAD else None

    for start, corners in enumerate(triangles):
        if is_laid[start]:
            continue
        is_laid[start] = True
        turns = [corners[n:] + corners[:n] for n in range(3)]
        a, b, c = min(turns, key=lambda e: across(e[2], e[1], start) or (len(triangles), 0))
        # Every other triangle of a strip is turned over.
        strip += [strip[-1], a] if strip else []
        strip += [a, c, b] if len(strip) % 2 else [a, b, c]
        reach = start
        while True:
            a, b, c = strip[-3:]
            is_odd = len(strip) % 2
            if not (found := across(*((c, b) if is_odd else (b, c)), reach)):
                if not (found := across(*((a, c) if is_odd else (c, a)), reach)):
                    break
                strip[-1:] = a, c  # it leaves by its other side, for one more index
            is_laid[found[0]] = True
            strip.append(found[1])
            reach += 1
    return np.array(strip, np.uint32)
