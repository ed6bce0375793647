"""Turns Bézier patches into triangles that keep to a tolerance, with no cracks between patches."""

import math
from collections.abc import Sequence

import numpy as np

from ....runtime.assets.geometry import Numbers, unit
from ....runtime.assets.model import Mesh
from ....runtime.assets.transforms import Doubles
from ..work import BakeError
from .joining import island_numbers

MAX_TRIANGLES = 5_000_000

_WELD = 1e-5  # of the size: edges that are nearer are one, since a file has few digits
_INWARD = 1e-5  # the step towards a patch's middle from a point where it has no normal
_PROBES = np.linspace(0, 1, 5)


def tessellated(patches: Sequence[Doubles], tolerance: float) -> Mesh:
    """A patch is (rows, columns, 3). UVs are its parameters: U along a row, and V down the rows.

    Its front is the side from which, with rows going down, each row runs to the right.
    """
    size = float(np.ptp(np.concatenate([each.reshape(-1, 3) for each in patches]), axis=0).max())
    counts = _agreed(patches, np.array([_steps(each, tolerance) for each in patches]), size)
    if (total := 2 * counts.prod(axis=1).sum()) > MAX_TRIANGLES:
        raise BakeError(
            f"a tolerance of {tolerance:g} m takes {total:,.0f} triangles, over the limit of "
            f"{MAX_TRIANGLES:,}. Raise the tolerance"
        )
    grids = [_grid(each, *own) for each, own in zip(patches, counts.astype(int), strict=True)]
    starts = np.cumsum([0, *(len(each[0]) for each in grids)])
    positions, normals, uvs, indices = (np.concatenate(each) for each in zip(*grids, strict=True))
    indices += starts[:-1].repeat([len(each[3]) for each in grids])[:, None]
    rim = np.flatnonzero(((uvs == 0) | (uvs == 1)).any(axis=1))
    groups = _near(positions[rim], 2 * _WELD * size)
    positions[rim] = positions[rim[np.unique(groups, return_index=True)[1]]][groups]
    corners = positions[indices]
    indices = indices[(corners != np.roll(corners, 1, axis=1)).any(axis=2).all(axis=1)]
    if not len(indices):
        raise BakeError("the patches have no area")
    used, indices = np.unique(indices, return_inverse=True)
    positions, normals, uvs = (each[used].astype(np.float32) for each in (positions, normals, uvs))
    return Mesh(indices.reshape(-1, 3).astype(np.uint32), positions, normals, uvs={0: uvs})


def _basis(degree: int, at: Doubles) -> Doubles:
    powers = np.arange(degree + 1)
    ways = [math.comb(degree, each) for each in range(degree + 1)]
    return ways * at[:, None] ** powers * (1 - at[:, None]) ** powers[::-1]


def _points(patch: Doubles, v: Doubles, u: Doubles) -> Doubles:
    rows = np.tensordot(_basis(patch.shape[0] - 1, v), patch, 1)
    return (_basis(patch.shape[1] - 1, u) @ rows).reshape(-1, 3)


def _derived(patch: Doubles, axis: int) -> Doubles:
    return np.diff(patch, axis=axis) * (patch.shape[axis] - 1)


def _steps(patch: Doubles, tolerance: float) -> Doubles:
    """Down and across, by the bound of Filip, Magedson and Markot on second derivatives."""
    down, twist, across = (
        np.linalg.norm(_derived(_derived(patch, a), b), axis=2).max(initial=0)
        for a, b in ((0, 0), (0, 1), (1, 1))
    )
    return np.maximum(np.ceil(np.sqrt(np.array([down + twist, across + twist]) / 4 / tolerance)), 1)


def _agreed(patches: Sequence[Doubles], steps: Doubles, size: float) -> Doubles:
    """Patches that share an edge, either way round, take as many steps along it."""
    edges = [edge for each in patches for edge in (each[:, 0], each[:, -1], each[0], each[-1])]
    curves = np.array([_basis(len(each) - 1, _PROBES) @ each for each in edges])
    real = np.flatnonzero(np.ptp(curves, axis=1).max(axis=1) > _WELD * size)
    both_ways = np.concatenate([curves[real], curves[real, ::-1]]).reshape(-1, 3 * len(_PROBES))
    links = np.column_stack([np.tile(real // 2, 2), steps.size + _near(both_ways, _WELD * size)])
    count, groups = island_numbers(links[:, [0, 1, 1]], steps.size + len(both_ways))
    most = np.zeros(count)
    np.maximum.at(most, groups[: steps.size], steps.ravel())
    return most[groups[: steps.size]].reshape(-1, 2)


def _near(rows: Doubles, reach: float) -> Numbers:
    """A number for each group of rows that are within reach of each other."""
    from scipy.spatial import KDTree

    if not len(rows):
        return np.zeros(0, np.intp)
    kinds, kind_of = np.unique(rows, axis=0, return_inverse=True)
    pairs = KDTree(kinds).query_pairs(reach, p=np.inf, output_type="ndarray")
    return island_numbers(pairs[:, [0, 1, 1]], len(kinds))[1][kind_of.ravel()]


def _grid(patch: Doubles, down: int, across: int) -> tuple[Doubles, Doubles, Doubles, Numbers]:
    v, u = np.linspace(0, 1, down + 1), np.linspace(0, 1, across + 1)

    def normals_at(v: Doubles, u: Doubles) -> Doubles:
        return np.cross(_points(_derived(patch, 0), v, u), _points(_derived(patch, 1), v, u))

    normals = normals_at(v, u)
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    beside = normals_at(v + (0.5 - v) * _INWARD, u + (0.5 - u) * _INWARD)
    normals = unit(np.where(lengths > 1e-9 * lengths.max(), normals, beside))
    numbers = np.arange(len(normals)).reshape(down + 1, across + 1)
    a, b, c, d = numbers[:-1, :-1], numbers[1:, :-1], numbers[1:, 1:], numbers[:-1, 1:]
    indices = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return _points(patch, v, u), normals, np.stack(np.meshgrid(u, v), -1).reshape(-1, 2), indices
