"""Joins a model's parts into one surface, with all that a collapse could spoil as numbers.

A *point* is a place where vertices meet, in every pose. A *wedge* is those of a point's vertices
that look alike, so a point on a seam, a hard edge or a border of materials has several.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..geometry import Numbers, distinct, unit
from ..model import Mesh, Part
from ..rigs import MovingPart, Skeleton
from ..transforms import Doubles

# Normals that are nearer than this are one wedge, or a faceted scan could lose no vertex.
_CREASE = np.cos(np.radians(30))
# As shares of the model's size: how far a vertex would move to be as wrong as a change of 1.
_NORMAL_WEIGHT, _COLOR_WEIGHT = 0.02, 0.1
_WELD = 1e-6
_PROBES, _PROBE_TURN = 2, 0.15  # poses that try a rig, and the spread of their quaternions' parts
_MOST_FACETS = 16


class Surface(NamedTuple):
    """Lengths are shares of `size`."""

    size: float
    triangles: Numbers  # (n, 3) vertices: those of all the parts, end to end
    wedge_of: Numbers  # each vertex's
    leaders: Numbers  # a vertex of each wedge
    point_of: Numbers  # each wedge's
    places: Doubles  # (points, 3)
    values: Doubles  # (wedges, k): looks, and moves under the probes
    moves: Doubles  # (points, 0 or more): the second alone


def surface_of(parts: Sequence[Part | MovingPart], skeleton: Skeleton | None = None) -> Surface:
    """Of parts with triangles. One that has several copies counts as the largest."""
    poses = _probes(skeleton) if skeleton else []
    placed = [_placed(part, poses) for part in parts]
    positions, normals, moves = (np.concatenate(each) for each in zip(*placed, strict=True))
    low, size = positions.min(axis=0), float(np.linalg.norm(np.ptp(positions, axis=0))) or 1.0
    positions, moves = (positions - low) / size, moves[:, moves.any(axis=0)] / size
    firsts, points = _alike(np.hstack([positions, moves / 100]), _WELD)

    counts = [len(part.mesh.positions) for part in parts]
    starts = np.cumsum(counts) - counts
    sets = sorted({number for part in parts for number in part.mesh.uvs})
    looks = np.concatenate(
        [
            _looks(part.mesh, positions[start : start + count], sets)
            for part, start, count in zip(parts, starts, counts, strict=True)
        ]
    )
    owners = np.arange(len(parts)).repeat(counts)
    sides = np.concatenate([_sides(part.mesh) for part in parts])
    kinds = distinct(points, owners, sides, _alike(looks, _WELD)[1])[1]
    leaders, wedge_of = np.unique(_by_normals(kinds, normals), return_inverse=True)
    values = np.hstack([looks, _NORMAL_WEIGHT * normals, moves])[leaders]
    pairs = zip(parts, starts, strict=True)
    return Surface(
        size,
        np.concatenate([part.mesh.indices.astype(np.intp) + start for part, start in pairs]),
        wedge_of,
        leaders,
        points[leaders],
        positions[firsts],
        np.ascontiguousarray(values[:, np.ptp(values, axis=0) > 0]),
        moves[firsts],
    )


def _probes(skeleton: Skeleton) -> list[Doubles]:
    """The joints' matrices at rest, and then with every joint bent at random."""
    random, poses = np.random.RandomState(0), [skeleton.rest_matrices]
    for _ in range(_PROBES):
        rest = skeleton.rest.copy()
        rest[:, 3:7] += random.normal(0, _PROBE_TURN, (len(rest), 4))
        poses.append(replace(skeleton, rest=rest).rest_matrices)
    return [each.astype(np.float64) for each in poses]


def _placed(part: Part | MovingPart, poses: list[Doubles]) -> tuple[Doubles, Doubles, Doubles]:
    """Its positions at rest, its normals, and how far each probe bends it."""
    mesh = part.mesh
    own, normals = mesh.positions.astype(np.float64), unit(mesh.normals.astype(np.float64))
    moves = np.zeros((len(own), _PROBES if poses else 0, 3))
    if isinstance(part, Part):
        return _moved(own, _largest(part.matrices)), normals, moves.reshape(len(own), -1)

    def posed(positions: Doubles, pose: Doubles) -> Doubles:
        if not (skin := part.skin):  # it turns whole, which spoils nothing
            return _moved(positions, _largest(poses[0][part.joints] @ part.inverse_binds))
        matrices = (pose[part.joints] @ part.inverse_binds)[:, :3]
        pairs = zip(skin.joints.T, skin.weights.T, strict=True)
        blended: Any = sum(matrices[joints] * shares[:, None, None] for joints, shares in pairs)
        return np.einsum("nij,nj->ni", blended[:, :, :3], positions) + blended[:, :, 3]

    rest = posed(own, poses[0])
    for number, pose in enumerate(poses[1:]):
        morphed = own.copy()
        for target in part.targets:  # with signs that keep two from hiding each other in both
            morphed[target.vertices] += target.positions * (-1) ** (number * target.slot)
        moves[:, number] = (posed(morphed, pose) - rest) / np.sqrt(_PROBES)
    return rest, normals, moves.reshape(len(own), -1)


def _largest(matrices: Any) -> Doubles:
    return matrices[np.square(matrices[:, :3, :3]).sum(axis=(1, 2)).argmax()].astype(np.float64)


def _moved(positions: Doubles, matrix: Doubles) -> Doubles:
    return positions @ matrix[:3, :3].T + matrix[:3, 3]


def _looks(mesh: Mesh, positions: Doubles, sets: list[int]) -> Doubles:
    """Its colours, and its UVs as the distances that its textures would slip by."""
    looks = np.zeros((len(positions), 4 + 2 * len(sets)))
    looks[:, :4] = _COLOR_WEIGHT * (1 if mesh.colors is None else np.nan_to_num(mesh.colors))
    for number, uvs in mesh.uvs.items():
        uvs, at = np.nan_to_num(uvs, posinf=0, neginf=0).astype("f8"), 4 + 2 * sets.index(number)
        lengths = [
            np.linalg.norm(each[mesh.indices[:, 0]] - each[mesh.indices[:, 1]], axis=1).sum()
            for each in (positions, uvs)
        ]
        # A palette's UVs barely spread, and would outweigh all else.
        looks[:, at : at + 2] = uvs * min(lengths[0] / max(lengths[1], 1e-30), 4)
    return looks


def _sides(mesh: Mesh) -> Numbers:
    """A mirrored normal map meets itself with the same UVs."""
    if mesh.tangents is None:
        return np.zeros(len(mesh.positions), np.intp)
    return (mesh.tangents[:, 3] < 0).astype(np.intp)


def _alike(rows: Doubles, grain: float) -> tuple[Numbers, Numbers]:
    """See `distinct`. The odd offset keeps round numbers off the borders of the cells."""
    cells = np.clip((rows - rows.min(axis=0)) / grain + 0.3719, 0, 2**30).astype(np.intp)
    return distinct(*cells.T)


def _by_normals(kinds: Numbers, normals: Doubles) -> Numbers:
    """Each vertex's leader: the first of its kind that faces its way."""
    leaders, waiting = np.arange(len(kinds)), np.argsort(kinds, kind="stable")
    for _ in range(_MOST_FACETS):
        is_first = np.diff(kinds[waiting], prepend=-1) != 0
        firsts = waiting[is_first][is_first.cumsum() - 1]
        apart = np.square(normals[waiting] - normals[firsts]).sum(axis=1)
        joins = is_first | (apart <= 2 - 2 * _CREASE)
        leaders[waiting[joins]] = firsts[joins]
        if not len(waiting := waiting[~joins]):
            break
    return leaders
