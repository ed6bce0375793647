"""The two models that a model's fur is drawn as: one shell, and a fin on each edge."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats, Mesh, Model, Part
from ..assets.rigs import MorphTarget, MovingPart, Rig

COLUMN = 7  # of `uvs`: metres to a unit of the mesh, and 1 at a fin's tip

Places = NDArray[Any]
# From triangles, and a number for each vertex that coincident ones share, to the vertices to copy,
# which of those are tips, and new triangles.
Cut = Callable[[Places, Places], tuple[Places, Places, Places]]


def furred(model: Model, materials: tuple[str, ...]) -> list[Part]:
    """The parts that grow fur. Unless it is named, a blended material has none."""
    return [each for each in model.parts if _grows(each, materials)]


def shell_of(model: Model, materials: tuple[str, ...]) -> Model:
    """Its skin, with smooth normals, so that shells don't part at hard edges."""
    return _coat(model, materials, _whole)


def fins_of(model: Model, materials: tuple[str, ...]) -> Model:
    """Each follows its edge's joints and morphs."""
    return _coat(model, materials, _finned)


def _whole(triangles: Places, welds: Places) -> tuple[Places, Places, Places]:
    return np.arange(len(welds)), np.zeros(len(welds)), triangles


def _finned(triangles: Places, welds: Places) -> tuple[Places, Places, Places]:
    edges = np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 2)
    _, first = np.unique(np.sort(welds[edges], axis=1) @ (len(welds), 1), return_index=True)
    quads = np.arange(len(first))[:, None, None] * 4 + [(0, 1, 2), (2, 1, 3)]
    return np.tile(edges[first], 2).ravel(), np.tile([0, 0, 1, 1], len(first)), quads.reshape(-1, 3)


def _grows(part: Part | MovingPart, materials: tuple[str, ...]) -> bool:
    material = part.material
    is_chosen = material.name in materials if materials else material.alpha_mode != "BLEND"
    return is_chosen and part.mesh.indices.shape[1] == 3 and len(part.mesh.indices) > 0


def _coat(model: Model, materials: tuple[str, ...], cut: Cut) -> Model:
    def still(parts: tuple[Part, ...]) -> tuple[Part, ...]:
        return tuple(_part(e, e.matrices[0], cut) for e in parts if _grows(e, materials))

    def moving(rig: Rig) -> tuple[MovingPart, ...]:
        rest = rig.skeleton.rest_matrices
        chosen = (each for each in rig.parts if _grows(each, materials))
        return tuple(_part(e, rest[e.joints[0]] @ e.inverse_binds[0], cut) for e in chosen)

    if rig := model.rig:
        rig = dataclasses.replace(rig, parts=moving(rig), fixed=still(rig.fixed))
    return Model(still(model.parts), rig=rig)


def _part(part: Any, matrix: Floats, cut: Cut) -> Any:
    mesh: Mesh = part.mesh
    grain = max(float(np.ptp(mesh.box, axis=0).max()), 1e-20) * 1e-5
    welds = np.unique((mesh.positions / grain).round() + 0.0, axis=0, return_inverse=True)[
        1
    ].ravel()
    normals = _summed(mesh.normals, welds)
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    # The two faces of a sheet cancel, and keep their own.
    normals = np.where(lengths > 0.1, normals / lengths.clip(0.1), mesh.normals)
    vertices, tips, triangles = cut(mesh.indices, welds)
    scale = abs(np.linalg.det(matrix[:3, :3])) ** (1 / 3)
    own = np.stack([np.full(len(tips), scale), tips], axis=1).astype(np.float32)
    mesh = dataclasses.replace(mesh, normals=normals, tangents=None).picked(vertices, triangles)
    material = dataclasses.replace(
        part.material,
        alpha_mode="MASK",
        # Less than any alpha, if the skin has no holes, since a gap between hairs has -1.
        alpha_cutoff=part.material.alpha_cutoff if part.material.alpha_mode == "MASK" else 0.0,
        double_sided=cut is _finned or part.material.double_sided,
        maps={slot: each for slot, each in part.material.maps.items() if slot != "normal"},
    )
    changes = {"mesh": dataclasses.replace(mesh, uvs={**mesh.uvs, COLUMN: own})}
    part = dataclasses.replace(part, material=material, **changes)
    if isinstance(part, MovingPart):
        targets = tuple(_target(each, vertices, len(welds)) for each in part.targets)
        return dataclasses.replace(
            part, skin=part.skin and part.skin.picked(vertices), targets=targets
        )
    return part


def _summed(values: Floats, welds: Places) -> Floats:
    sums = np.zeros_like(values)
    np.add.at(sums, welds, values)
    return sums[welds]


def _target(target: MorphTarget, vertices: Places, count: int) -> MorphTarget:
    rows = np.full(count, -1)
    rows[target.vertices] = np.arange(len(target.vertices))
    moved = np.flatnonzero(rows[vertices] >= 0)
    rows = rows[vertices[moved]]
    normals = None if target.normals is None else target.normals[rows]
    return MorphTarget(target.slot, moved.astype(np.uint32), target.positions[rows], normals)
