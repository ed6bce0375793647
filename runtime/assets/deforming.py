"""Makes skins and morph targets, and keeps them in step with a mesh whose vertices are split."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .geometry import distinct
from .model import Floats
from .rigs import MorphTarget, MovingPart, Skin
from .tangents import Fans, uvs_for_tangents


def skin_of(joints: NDArray[Any], weights: NDArray[Any]) -> Skin:
    """Sorted, summing to 1, in as few fours as need be. A vertex with no weight takes its first."""
    order = np.argsort(-weights, axis=1, kind="stable")
    joints, weights = (np.take_along_axis(each, order, axis=1) for each in (joints, weights))
    weights = np.maximum(weights, 0).astype(np.float64)
    weights[weights[:, 0] == 0, 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    used = int(weights.any(axis=0).sum())
    padding = (0, 0), (0, -used % 4)
    return Skin(
        np.pad((joints * (weights > 0))[:, :used], padding).astype(np.uint16, order="C"),
        np.pad(weights[:, :used], padding).astype(np.float32, order="C"),
    )


def target_of(
    slot: int, positions: Floats, normals: Floats | None, tangents: Floats | None
) -> MorphTarget:
    """From a row for every vertex."""
    others = [each if each is not None and each.any() else None for each in (normals, tangents)]
    changed = np.hstack([positions, *(each for each in others if each is not None)]).any(axis=1)
    vertices = np.flatnonzero(changed).astype(np.uint32)
    kept = (None if each is None else each[vertices] for each in others)
    return MorphTarget(slot, vertices, positions[vertices], *kept)


def with_made_tangents(part: MovingPart) -> MovingPart:
    """If its normal map needs them. As glTF asks, each target gets those of its own shape."""
    if (uvs := uvs_for_tangents(part.mesh, part.material.maps.get("normal"))) is None:
        return part
    kinds = np.zeros(len(uvs), np.intp)  # vertices that meet at rest, as lips do, may morph apart
    for target in part.targets:
        changes = np.hstack(
            [each for each in (target.positions, target.normals) if each is not None]
        )
        bits = (changes + np.float32(0)).view(np.uint32).astype(np.intp)
        kinds[target.vertices] = kinds.max() + 1 + distinct(kinds[target.vertices], *bits.T)[1]
    fans, targets = Fans(part.mesh, uvs, kinds), []
    for target in part.targets:
        moves, turns = np.zeros((2, len(uvs), 3), np.float32)
        moves[target.vertices] = target.positions
        turns[target.vertices] = 0 if target.normals is None else target.normals
        leans = fans.change(moves, turns)
        targets.append(target_of(target.slot, moves[fans.sources], turns[fans.sources], leans))
    skin = part.skin and part.skin.picked(fans.sources)
    return replace(part, mesh=fans.mesh, skin=skin, targets=tuple(targets))
