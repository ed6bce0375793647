"""Reads a glTF primitive as it was bound, with its skin and its morph targets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..deforming import skin_of, target_of, with_made_tangents
from ..geometry import face_normals, shaded_flat
from ..model import Floats, Mesh
from ..rigs import MovingPart
from .document import Document
from .meshes import Vertices, mesh_as_given
from .schema import Primitive


def bound(
    document: Document,
    primitive: Primitive,
    still: MovingPart,
    *,
    sets: Sequence[int],
    weights: Sequence[float],
    slots: Sequence[int],
    has_skin: bool,
) -> MovingPart:
    """A part that has its still mesh, with the one that deforms in that one's place.

    Morphs of colours and UVs are held at `weights`. `slots` are those of the targets.
    """
    document.inflate(primitive)
    vertices = Vertices(document, primitive, weights, unmorphed=("POSITION", "NORMAL", "TANGENT"))
    mesh = mesh_as_given(vertices, primitive, still.material, sets)
    assert mesh, "it has been read once already"
    has_normals, sources = "NORMAL" in primitive.attributes, slice(None)
    if is_flat := mesh.indices.shape[1] == 3 and not has_normals:
        mesh, sources = shaded_flat(mesh), mesh.indices.ravel()
    targets, skin = [], None
    for slot, target in zip(slots, primitive.targets, strict=False):
        if is_flat or not target.keys() & {"POSITION"}:
            document.spend(mesh.positions.size * 2, "a morph target")
        moves = vertices.change(target, "POSITION")
        moves = np.zeros_like(mesh.positions) if moves is None else moves[sources]
        turns = vertices.change(target, "NORMAL") if has_normals else None
        leans = None if mesh.tangents is None else vertices.change(target, "TANGENT")
        found = target_of(slot, moves, _flat_change(mesh, moves) if is_flat else turns, leans)
        targets += [found] * bool(len(found.vertices))
    if has_skin:
        joints, shares = zip(*vertices.sets(len(still.joints)), strict=True)
        skin = skin_of(np.hstack(joints), np.hstack(shares)).picked(sources)
    part = with_made_tangents(replace(still, mesh=mesh, skin=skin, targets=tuple(targets)))
    return replace(part, mesh=_sharing(part.mesh, still.mesh))


def _flat_change(mesh: Mesh, moves: Floats) -> Floats:
    """The specification has flat normals made for each target."""
    corners, change = moves.reshape(-1, 9).any(axis=1).repeat(3), np.zeros_like(moves)
    normals = face_normals((mesh.positions[corners] + moves[corners]).reshape(-1, 3, 3))
    change[corners] = normals.repeat(3, axis=0) - mesh.normals[corners]
    return change


def _sharing(mesh: Mesh, still: Mesh) -> Mesh:
    """With a still mesh's arrays in place of equal ones, so that each is stored once."""

    def shared(own: Any, other: Any) -> Any:
        return other if np.array_equal(own, other) else own

    names = "indices", "positions", "normals", "colors", "tangents"
    arrays = {name: shared(getattr(mesh, name), getattr(still, name)) for name in names}
    uvs = {number: shared(own, still.uvs.get(number)) for number, own in mesh.uvs.items()}
    return Mesh(uvs=uvs, **arrays)
