"""Finds a model's UV islands, names them by where they lie on it, and moves them."""

import collections
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ....runtime.assets.geometry import Numbers
from ....runtime.assets.model import Floats, Model, Part
from ....runtime.assets.transforms import Doubles
from ... import Vec2
from .joining import island_numbers, welded
from .parts import Remade, drawn_parts, placed, remade

_REACH = 0.25  # of its own width: how far an island's middle may drift and still answer to a name
_NUMBER = r"(-?\d+(?:\.\d+)?)"
_NAME = re.compile(
    rf"(.*?) ?([-+][xyz]|round) \({_NUMBER}, {_NUMBER}, {_NUMBER}\)(?: #\d+)?", re.DOTALL
)


@dataclass(frozen=True)
class IslandMove:
    """A UV island is scaled and then turned about its middle, and then moved.

    A turn is in degrees, anticlockwise in the picture, where V runs down.
    """

    island: str
    move: Vec2 = field(default_factory=lambda: Vec2(0, 0))
    turn: float = 0.0
    scale: Vec2 = field(default_factory=lambda: Vec2(1, 1))

    def applied(self, uvs: Floats | Doubles, pivot: Doubles) -> Doubles:
        """Some UVs of an island whose middle is at `pivot`."""
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        turned = ((uvs - pivot) * tuple(self.scale)) @ [[cos, -sin], [sin, cos]]
        return turned + pivot + tuple(self.move)


class Island(NamedTuple):
    """Triangles of one part that hang together both on the model and in UV."""

    name: str  # its material, the way it faces and its middle in metres: `Oak +y (0, 1.25, -0.5)`
    part: int  # among `drawn_parts`
    triangles: Numbers
    vertices: Numbers
    pivot: Doubles  # the middle of its bounds in UV
    material: str
    facing: Doubles  # the mean of its normals, which is short if it is round
    middle: Doubles
    width: float


def islands_of(model: Model, uv_set: int = 0) -> list[Island]:
    """Their names are unique, and depend on neither UVs nor the order of triangles and vertices."""
    found = [
        island
        for number, part in enumerate(drawn_parts(model))
        if uv_set in part.mesh.uvs
        for island in _islands_in(part, number, uv_set)
    ]
    found.sort(key=lambda each: (each.name, -round(each.width, 5)))
    seen = collections.Counter[str]()
    for place, each in enumerate(found):
        seen[each.name] += 1
        if seen[each.name] > 1:
            found[place] = each._replace(name=f"{each.name} #{seen[each.name]}")
    return found


def _islands_in(part: Part, number: int, uv_set: int) -> list[Island]:
    mesh, uvs = part.mesh, part.mesh.uvs[uv_set]
    firsts, points = welded(mesh.positions, uvs)
    owners = island_numbers(points[mesh.indices], len(firsts))[1][points[mesh.indices[:, 0]]]
    corners = placed(mesh.positions, part.matrices[:1])[0][mesh.indices]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    areas = np.linalg.norm(normals, axis=1) + 1e-300
    order, islands = owners.argsort(kind="stable"), []
    for own in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
        area, vertices = areas[own].sum(), np.unique(mesh.indices[own]).astype(np.intp)
        middle, facing = areas[own] / area @ corners[own].mean(axis=1), normals[own].sum(0) / area
        width, material = math.sqrt(area), part.material.name
        digits = min(max(2 - math.floor(math.log10(width)), 0), 9)
        place = (np.format_float_positional(round(e, digits) + 0.0, trim="-") for e in middle)
        name = f"{material} {_side(facing)} ({', '.join(place)})".lstrip()
        pivot = (uvs[vertices].min(axis=0) + uvs[vertices].max(axis=0)).astype(np.float64) / 2
        islands.append(Island(name, number, own, vertices, pivot, material, facing, middle, width))
    return islands


def _side(facing: Doubles) -> str:
    axis = int(np.abs(facing).round(3).argmax())
    return "round" if abs(facing[axis]) < 0.1 else "-+"[int(facing[axis] > 0)] + "xyz"[axis]


def matched(islands: Sequence[Island], names: Sequence[str]) -> dict[str, Island]:
    """The island that each name means, if any. No island answers to two.

    A name that none has goes to the nearest that faces its way, in its material if any has that.
    """
    free = {each.name: each for each in islands}
    found = {name: free.pop(name) for name in dict.fromkeys(names) if name in free}
    left, offers, materials = list(free.values()), [], {each.material for each in islands}
    middles = np.reshape([each.middle for each in left], (-1, 3))
    reaches = _REACH * np.array([each.width for each in left])
    for name in dict.fromkeys(names):
        if name not in found and (said := _NAME.fullmatch(name)):
            gaps = np.linalg.norm(middles - [float(each) for each in said.groups()[2:]], axis=1)
            near = (row for row in np.flatnonzero(gaps <= reaches) if _faces(left[row], said[2]))
            wanted = {said[1]} if said[1] in materials else materials
            offers += [(gaps[row], name, row) for row in near if left[row].material in wanted]
    for _, name, row in sorted(offers):
        if name not in found and free.pop(left[row].name, None):
            found[name] = left[row]
    return found


def _faces(island: Island, side: str) -> bool:
    if side == "round":
        return bool(np.abs(island.facing).max() < 0.3)
    along = island.facing["xyz".index(side[1])] * (1 if side[0] == "+" else -1)
    return bool(along >= max(np.abs(island.facing).max() / 2, 0.07))


def moved(model: Model, moves: Sequence[IslandMove], uv_set: int) -> tuple[Model, list[str]]:
    """With the moves made in order, and the names that no island answers to."""
    found = matched(islands_of(model, uv_set), [each.island for each in moves])
    meshes = [part.mesh for part in drawn_parts(model)]
    uvs = [each.uvs[uv_set].copy() if uv_set in each.uvs else None for each in meshes]
    pivots = {name: island.pivot for name, island in found.items()}
    for move in moves:
        if (island := found.get(move.island)) and (own := uvs[island.part]) is not None:
            own[island.vertices] = move.applied(own[island.vertices], pivots[move.island])
            pivots[move.island] = pivots[move.island] + tuple(move.move)
    changes = [
        Remade(np.arange(len(mesh.positions)), mesh.indices, own)
        for mesh, own in zip(meshes, uvs, strict=True)
    ]
    lost = [each.island for each in moves if each.island not in found]
    return remade(model, changes, uv_set), lost
