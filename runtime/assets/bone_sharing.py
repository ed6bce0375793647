"""Gives added bones a share of the vertices that one of a file's own joints moves."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from .bone_weights import require_few, skin_along
from .deforming import skin_of
from .rigs import MovingPart, Rig


def shared_out(rig: Rig, joint: int, lengths: Mapping[int, float]) -> Rig:
    """Splits each vertex's weight on a joint between that and some bones that hang from it."""
    parts = [each for part in rig.parts for each in _skinned_at(part, joint)]
    held = {n: weights for n, part in enumerate(parts) if (weights := _held(part, joint)).any()}
    if not held:
        return rig
    frames = rig.skeleton.rest_matrices.astype(np.float64)
    places = {
        n: frames[joint] @ parts[n].inverse_binds[list(parts[n].joints).index(joint)] for n in held
    }
    copies = [(parts[n].mesh, places[n], weights.sum(axis=1) > 0) for n, weights in held.items()]
    require_few(sum(int(rows.sum()) for *_, rows in copies), len(lengths) + 1)
    # The file doesn't say how long its joint is, so that runs to the middle of what it moves.
    middle = np.vstack(
        [mesh.positions[rows] @ at[:3, :3].T + at[:3, 3] for mesh, at, rows in copies]
    ).mean(axis=0)
    bones = np.array(list(lengths), np.int32)
    heads = frames[[joint, *bones], :3, 3]
    tails = heads[1:] + frames[bones, :3, 1] * np.array(list(lengths.values()))[:, None]
    skins = skin_along(copies, heads, np.vstack([middle, tails]))
    inverses = np.linalg.pinv(frames[bones])
    for (n, weights), (_, _, rows), new in zip(held.items(), copies, skins, strict=True):
        part = parts[n]
        assert part.skin
        own = np.append(list(part.joints).index(joint), len(part.joints) + np.arange(len(bones)))
        joints, shares = (
            np.zeros((len(rows), new.joints.shape[1]), int),
            part.skin.weights - weights,
        )
        taken = np.zeros(joints.shape)
        joints[rows], taken[rows] = own[new.joints], new.weights * weights[rows].sum(1)[:, None]
        parts[n] = replace(
            part,
            joints=np.append(part.joints, bones),
            inverse_binds=np.vstack([part.inverse_binds, inverses @ places[n]], dtype=np.float32),
            skin=skin_of(np.hstack([part.skin.joints, joints]), np.hstack([shares, taken])),
        )
    return replace(rig, parts=tuple(parts))


def _held(part: MovingPart, joint: int) -> np.ndarray:
    """Its skin's weights, with all but the joint's at zero."""
    skin = part.skin
    return skin.weights * (part.joints[skin.joints] == joint) if skin else np.zeros(0)


def _skinned_at(part: MovingPart, joint: int) -> Iterator[MovingPart]:
    """A part, but each of its rigid copies on a joint is a part with a skin of that one joint."""
    is_on = (part.joints == joint) & (part.skin is None)
    if not is_on.any():
        yield part
        return
    if not is_on.all():
        yield replace(part, joints=part.joints[~is_on], inverse_binds=part.inverse_binds[~is_on])
    shape = len(part.mesh.positions), 1
    skin = skin_of(np.zeros(shape, int), np.ones(shape))
    for bind in part.inverse_binds[is_on]:
        yield replace(part, joints=part.joints[is_on][:1], inverse_binds=bind[None], skin=skin)
