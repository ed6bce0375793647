"""Changes a model's meshes and keeps its rig, its morphs and its levels of detail in step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ....runtime.assets.geometry import Numbers
from ....runtime.assets.gltf.meshes import skinned
from ....runtime.assets.levels import Detail, Level
from ....runtime.assets.model import Floats, Mesh, Model, Part
from ....runtime.assets.rigs import MorphTarget, MovingPart
from ....runtime.assets.tangents import Fans
from ....runtime.assets.transforms import Doubles


class Remade(NamedTuple):
    """A mesh's new triangles and UVs, and for each new vertex the old one that it is from."""

    sources: Numbers
    indices: Any
    uvs: Floats | None = None


def is_solid(part: Part | MovingPart) -> bool:
    """Whether it has triangles, and not points or lines."""
    return part.mesh.indices.shape[1] == 3 and len(part.mesh.indices) > 0


def placed(points: Floats, matrices: Floats) -> Doubles:
    """Points under each of some matrices: (matrices, points, 3)."""
    turns = matrices[:, :3, :3].transpose(0, 2, 1).astype(np.float64)
    return points @ turns + matrices[:, None, :3, 3]


def remade_part(part: Any, change: Remade, uv_set: int = 0) -> Any:
    """A still or a moving part. New UVs under a normal map give it new tangents."""
    part = _picked(part, change.sources, change.indices)
    if change.uvs is None:
        return part
    # A file's sets have no gaps, so a mesh with none gets the second as its first too.
    uvs = dict.fromkeys(range(uv_set), change.uvs) | {**part.mesh.uvs, uv_set: change.uvs}
    part = replace(part, mesh=replace(part.mesh, uvs=uvs))
    bumps = part.material.maps.get("normal")
    if not bumps or bumps.uv_set != uv_set:
        return part
    fans = Fans(part.mesh, change.uvs @ bumps.transform[:2, :2].T)
    return replace(_picked(part, fans.sources, fans.mesh.indices), mesh=fans.mesh)


def _picked(part: Any, sources: Numbers, indices: Any) -> Any:
    mesh = part.mesh.picked(sources, indices)
    if isinstance(part, Part):
        return replace(part, mesh=mesh)
    targets = (_picked_target(each, sources, len(part.mesh.positions)) for each in part.targets)
    return replace(
        part,
        mesh=mesh,
        skin=part.skin and part.skin.picked(sources),
        targets=tuple(each for each in targets if len(each.vertices)),
    )


def _picked_target(target: MorphTarget, sources: Numbers, count: int) -> MorphTarget:
    rows = np.full(count, -1)
    rows[target.vertices] = np.arange(len(target.vertices))
    moved = np.flatnonzero(rows[sources] >= 0)
    rows = rows[sources[moved]]
    normals, tangents = (e if e is None else e[rows] for e in (target.normals, target.tangents))
    return MorphTarget(
        target.slot, moved.astype(np.uint32), target.positions[rows], normals, tangents
    )


def drawn_parts(model: Model) -> list[Part]:
    """One still part for each mesh with triangles that a saved model has, in the model's space.

    Those of a rig are as they were bound, with every morph at zero.
    """
    return [
        _still(model, each) if isinstance(each, MovingPart) else each
        for each in own_parts(model)
        if is_solid(each)
    ]


def own_parts(model: Model) -> tuple[Any, ...]:
    """Those that a saved model has: its rig's, if it has one."""
    return (*model.rig.parts, *model.rig.fixed) if model.rig else model.parts


def _still(model: Model, part: MovingPart) -> Part:
    assert model.rig
    matrices = model.rig.skeleton.rest_matrices[part.joints] @ part.inverse_binds
    return Part(part.mesh, part.material, matrices[:1] if part.skin else matrices)


def remade(model: Model, changes: Sequence[Remade], uv_set: int = 0) -> Model:
    """With a change for each of its `drawn_parts`, and with no levels of detail."""
    left = iter(changes)
    made = (remade_part(e, next(left), uv_set) if is_solid(e) else e for e in own_parts(model))
    return with_parts(model, list(made))


def with_parts(model: Model, parts: Sequence[Any]) -> Model:
    """With other parts, moving and fixed. Its still ones are those at rest."""
    parts = [each for each in parts if len(each.mesh.indices)]
    if not model.rig:
        return replace(model, parts=tuple(parts), detail=None)
    moving = tuple(each for each in parts if isinstance(each, MovingPart))
    fixed = tuple(each for each in parts if isinstance(each, Part))
    rig = replace(model.rig, parts=moving, fixed=fixed)
    still = (*(_at_rest(model, each) for each in moving), *fixed)
    return replace(model, parts=still, rig=rig, detail=None)


def _at_rest(model: Model, part: MovingPart) -> Part:
    assert model.rig
    positions, normals = part.mesh.positions.copy(), part.mesh.normals.copy()
    for target in part.targets:
        weight = model.rig.morphs.rest[target.slot]
        positions[target.vertices] += weight * target.positions
        if target.normals is not None:
            normals[target.vertices] += weight * target.normals
    mesh: Mesh = replace(part.mesh, positions=positions, normals=normals)
    matrices = model.rig.skeleton.rest_matrices[part.joints] @ part.inverse_binds
    if not part.skin:
        return Part(mesh, part.material, matrices)
    blend = np.einsum("nj,njab->nab", part.skin.weights, matrices[part.skin.joints, :3])
    return Part(skinned(mesh, blend), part.material)


def at_every_level(model: Model, change: Callable[[Model], Model]) -> Model:
    """The change is made to the full model and to each of its levels, which become authored."""
    full = change(replace(model, detail=None))
    levels = [
        replace(
            Level.of(f"LOD{n}", change(each.model(model))),
            error=each.error,
            triangles=each.triangles,
        )
        for n, each in enumerate(model.detail.levels if model.detail else (), 1)
    ]
    return replace(full, detail=Detail(tuple(levels))) if levels else full
