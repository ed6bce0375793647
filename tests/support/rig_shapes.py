"""Where a rig that has been read puts its triangles, in plain numpy."""

import numpy as np

from support import gltf_formulas as formulas
from wirework.runtime.assets import load_model
from wirework.runtime.assets.clips import COLUMNS


def imported(path, settings="", exact=True):
    """By default with no key lost."""
    text = "compression_error = 0\n" * exact + settings
    path.with_name(path.name + ".import.toml").write_text(text, "utf-8")
    return load_model(path)


def pose_of(rig, tracks, time):
    """Each joint's matrix, and each morph's weight."""
    joints, morphs = rig.skeleton.rest.astype(float), rig.morphs.rest.astype(float)
    for track in tracks:
        [value] = track.at([time])
        if track.part == "weight":
            morphs[rig.morphs.names.index(track.target)] = value[0]
        else:
            joints[rig.skeleton.numbers[track.target], COLUMNS[track.part]] = value
    return formulas.model_matrices(joints, rig.skeleton.parents, rig.skeleton.base), morphs


def morphed(part, name, weights):
    values = getattr(part.mesh, name)[:, :3].astype(float)
    for target in part.targets:
        if (change := getattr(target, name)) is not None:
            values[target.vertices] += weights[target.slot] * change
    return values


def still_corners(parts):
    """The corners of each copy of each part."""
    return [
        (part.mesh.positions @ each[:3, :3].T + each[:3, 3])[part.mesh.indices.ravel()]
        for part in parts
        for each in part.matrices
    ]


def corners(rig, tracks=(), time=0.0):
    """The same for a rig: its moving parts, and then its fixed ones."""
    (matrices, weights), found = pose_of(rig, tracks, time), []
    for part in rig.parts:
        points, palette = (
            morphed(part, "positions", weights),
            matrices[part.joints] @ part.inverse_binds,
        )
        if part.skin:
            copies = [formulas.skinned(points, part.skin.joints, part.skin.weights, palette)]
        else:
            copies = [points @ each[:3, :3].T + each[:3, 3] for each in palette]
        found += [each[part.mesh.indices.ravel()] for each in copies]
    return found + still_corners(rig.fixed)


def assert_same_shapes(found, wanted, within=1e-5):
    """In any order."""
    left = list(wanted)
    assert len(found) == len(left) > 0
    for each in found:
        gaps = [
            np.abs(each - other).max() if each.shape == other.shape else np.inf for other in left
        ]
        assert min(gaps) <= within
        del left[np.argmin(gaps)]
