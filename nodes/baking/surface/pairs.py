"""A coarse mesh as the renderer sees it, and how far from it a detailed one lies."""

from dataclasses import dataclass

import numpy as np

from ....runtime.assets.model import Floats, Model
from ....runtime.assets.tangents import with_tangents
from ..tracing import Tracer, dot, unit
from ..tracing.triangles import Piece, Triangles
from ..work import BakeError

_PROBES = 50_000


@dataclass(frozen=True, eq=False)
class MeshPair:
    """The tables are (triangles, 3, ...): the corners of the coarse triangles that are baked.

    Attributes:
        tangents: With the bitangent's sign.
        aims: The way out, along which the detailed mesh is sought. With a cage, up to it.
        scales: Of each triangle's mesh in its model.
        reach: How far either way it is sought.
        furthest: How far rays go on a second try.
    """

    detailed: Model
    coarse: Model
    uvs: Floats
    positions: Floats
    normals: Floats
    tangents: Floats
    aims: Floats
    scales: Floats
    has_cage: bool
    reach: float
    furthest: float


def paired(
    detailed: Model,
    coarse: Model,
    cage: Model | None,
    *,
    reach: float,
    is_smooth: bool,
    uv_set: int,
    material: str,
) -> MeshPair:
    """A `reach` of 0 is measured. Of a mesh that the model repeats, the first copy is baked."""
    fine, rough = Tracer(detailed), Tracer(coarse)
    for name, tracer in ("detailed", fine), ("coarse", rough):
        if not tracer.pieces:
            raise BakeError(f"the {name} model has no triangles")
    chosen = chosen_materials(coarse, material)
    require_uvs(coarse, chosen, uv_set)
    pieces = [each for each in rough.pieces if not each.instance and each.material.name in chosen]
    if not pieces:
        raise BakeError(f"the material {material!r} has no triangles")
    uvs, tangents, scales = map(
        np.concatenate, zip(*(_tables(each, uv_set) for each in pieces), strict=True)
    )
    rows = np.r_[tuple(each.rows for each in pieces)]
    triangles = rough.triangles
    positions, normals = triangles.corners[rows], triangles.normals[rows]
    if cage:
        aims = _cage_corners(cage, triangles)[rows] - positions
    else:
        aims = _smoothed(triangles)[rows] if is_smooth else normals
    furthest = reach or rough.size / 4
    reach = reach or min(_measured_reach(fine.triangles, rough), furthest)
    tables = uvs, positions, normals, tangents, aims, scales
    return MeshPair(detailed, coarse, *tables, bool(cage), reach, furthest)


def chosen_materials(model: Model, name: str) -> list[str]:
    """That one, or with no name all. Raises `BakeError` if the model lacks it."""
    names = list(model.materials())
    if name and name not in names:
        raise BakeError(f"the model has no material {name!r}. It has {', '.join(map(repr, names))}")
    return [name] if name else names


def require_uvs(model: Model, materials: list[str], uv_set: int) -> list[Floats]:
    """Those of each part with triangles in these materials. Raises `BakeError`."""
    meshes = [e.mesh for e in model.parts if e.material.name in materials]
    meshes = [each for each in meshes if each.indices.shape[1] == 3]
    if any(uv_set not in each.uvs for each in meshes):
        raise BakeError(f"the coarse model has no UV set {uv_set}. Unwrap it first: bake.unwrap")
    return [each.uvs[uv_set] for each in meshes]


def _tables(piece: Piece, uv_set: int) -> tuple[Floats, Floats, Floats]:
    """UVs, tangents as mesh.glsl gives them, and scales."""
    mesh, linear = piece.mesh, piece.matrix[:3, :3]
    if mesh.tangents is None:
        mesh = with_tangents(mesh, mesh.uvs[uv_set])
    assert mesh.tangents is not None
    volume = np.linalg.det(linear)
    signs = mesh.tangents[:, 3:] * (-1 if volume < 0 else 1)
    tangents = np.hstack([unit(mesh.tangents[:, :3] @ linear.T), signs], dtype=np.float32)
    scales = np.full(len(mesh.indices), abs(volume) ** (1 / 3) or 1, np.float32)
    return mesh.uvs[uv_set][mesh.indices], tangents[mesh.indices], scales


def _cage_corners(cage: Model, coarse: Triangles) -> Floats:
    corners = Tracer(cage).triangles.corners
    if len(corners) != coarse.count:
        raise BakeError(
            f"the cage has {len(corners)} triangles and the coarse model {coarse.count}. "
            "Make it of a copy of that model, by moving vertices outwards and nothing else"
        )
    return corners


def _smoothed(triangles: Triangles) -> Floats:
    """Normals that all corners at one place share, so that rays leave no gap at a hard edge."""
    corners = triangles.corners
    edges = unit(corners[:, [1, 2, 0]] - corners)
    angles = np.arccos(-dot(edges, edges[:, [2, 0, 1]]).clip(-1, 1))
    places = np.unique(corners.reshape(-1, 3) + 0, axis=0, return_inverse=True)[1].reshape(-1, 3)
    sums = np.zeros((places.max() + 1, 3), np.float32)
    np.add.at(sums, places, triangles.faces[:, None] * angles[..., None])
    smooth = unit(sums)[places]
    # The two sides of a sheet cancel.
    return np.where(
        dot(smooth, triangles.faces[:, None])[..., None] > 0.1, smooth, triangles.normals
    )


def _measured_reach(fine: Triangles, rough: Tracer) -> float:
    """Half as much again as detailed faces stand off coarse ones that face the same way."""
    some = slice(None, None, fine.count // _PROBES + 1)
    points, faces = fine.corners[some].mean(axis=1), fine.faces[some]
    least, gaps = 0.005 * rough.size, np.full(len(points), np.inf)
    for sign in 1, -1:
        hits = rough.hits(points - sign * least * faces, sign * faces)
        agreement = dot(rough.triangles.faces[hits.triangle], faces)
        is_alike = (hits.triangle >= 0) & (agreement > 0.7)
        gaps = np.minimum(gaps, np.where(is_alike, hits.distance * agreement, np.inf))
    gaps = gaps[gaps < np.inf]
    return least + (1.5 * float(np.quantile(gaps, 0.999)) if len(gaps) else 0)
