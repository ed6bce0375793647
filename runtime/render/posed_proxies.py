"""Proxies that follow a model's pose."""

from collections.abc import Callable

import numpy as np

from ..assets import Material, Mesh
from ..assets.model import Floats
from ..assets.rigs import MovingPart, Rig, Skin
from ..world.view import Posed
from .deformers import morphed
from .models import is_mirrored


def jointed_parts(rig: Rig, shape_round: Callable[[Floats], Mesh]) -> tuple[MovingPart, ...]:
    """A closed shape on each joint, round the triangles that it has most say in."""
    points: dict[int, list[Floats]] = {}
    for part in rig.parts:
        if part.mesh.indices.shape[1] == 3 and part.material.alpha_mode != "BLEND":
            for place, own in _points_by_joint(part, rig.morphs.rest).items():
                bind = part.inverse_binds[place]
                local = own @ bind[:3, :3].T + bind[:3, 3]
                points.setdefault(int(part.joints[place]), []).append(local)
    shapes = {joint: shape_round(np.concatenate(each)) for joint, each in points.items()}
    mirrored = is_mirrored(rig.skeleton.rest_matrices)  # those wind the other way, in another draw
    sides = ({j: each for j, each in shapes.items() if mirrored[j] == side} for side in (0, 1))
    return tuple(_joined(each) for each in sides if each)


def _points_by_joint(part: MovingPart, morphs: Floats) -> dict[int, Floats]:
    positions, triangles = morphed(part, morphs), part.mesh.indices
    if part.skin is None:
        return dict.fromkeys(range(len(part.joints)), positions[np.unique(triangles)])
    # A triangle between two joints goes to both, so that no light gets between their shapes.
    chiefs = part.skin.joints[triangles, 0]
    return {
        place: positions[np.unique(triangles[(chiefs == place).any(axis=1)])]
        for place in np.unique(chiefs).tolist()
    }


def _joined(shapes: dict[int, Mesh]) -> MovingPart:
    counts = np.array([len(each.positions) for each in shapes.values()])
    starts = counts.cumsum() - counts
    indices = [each.indices + start for each, start in zip(shapes.values(), starts, strict=True)]
    positions = np.concatenate([each.positions for each in shapes.values()], dtype=np.float32)
    mesh = Mesh(np.concatenate(indices).astype(np.uint32), positions, np.zeros_like(positions))
    owners = np.arange(len(shapes), dtype=np.uint16).repeat(counts)[:, None]
    skin = Skin(owners, np.ones(owners.shape, np.float32))
    binds = np.tile(np.eye(4, dtype=np.float32), (len(shapes), 1, 1))
    return MovingPart(mesh, Material(), np.array(list(shapes), np.int32), binds, skin)


def by_names(posed: Posed, source: Rig, rig: Rig) -> Posed:
    """Poses for another rig. A joint with no namesake keeps its place under its parent."""
    count, skeleton, rest = len(posed.instances), rig.skeleton, rig.skeleton.rest_matrices
    joints = np.tile(rest, (count, 1, 1, 1))
    for joint, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        if name in source.skeleton.numbers:
            joints[:, joint] = posed.joints[:, source.skeleton.numbers[name]]
        elif parent >= 0:
            joints[:, joint] = joints[:, parent] @ (np.linalg.pinv(rest[parent]) @ rest[joint])
    morphs = np.tile(rig.morphs.rest, (count, 1))
    for slot, name in enumerate(rig.morphs.names):
        if name in source.morphs.names:
            morphs[:, slot] = posed.morphs[:, source.morphs.names.index(name)]
    return Posed(posed.instances, joints, morphs)
