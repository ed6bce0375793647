"""Rounds a model's vertices to steps that take few bits, within stated errors."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ....runtime.assets.model import Floats, Model, Part
from ..work import BakeError
from .parts import at_every_level, own_parts, with_parts

# The most that rounding each part of a direction turns it, in degrees, by the bits of a part.
NORMAL_ERRORS = {bits: math.degrees(math.asin(3**0.5 / (2**bits - 2))) for bits in (8, 16)}


def step_for(error: float, axes: int) -> float:
    """The largest power of two that moves no point further. Floats hold its multiples exactly."""
    return 2.0 ** math.floor(math.log2(2 * error / math.sqrt(axes)))


def snapped(values: Floats, step: float) -> Floats:
    """To the nearest multiples."""
    return (np.round(values.astype(np.float64) / step) * step + 0.0).astype(np.float32)


def quantized(model: Model, position_error: float, uv_error: float) -> Model:
    """Its positions and UVs. All meshes of one scale share a grid, so no crack opens between them.

    A vertex that morphs move is within the error with any one of them at full weight.
    """
    if min(position_error, uv_error) <= 0:
        raise BakeError("the errors must be more than zero")
    is_morphed = bool(model.rig and any(each.targets for each in model.rig.parts))
    uv_step = step_for(uv_error, 2)

    def rounded(part: Any) -> Any:
        if isinstance(part, Part):
            matrices = part.matrices
        else:
            assert model.rig
            matrices = model.rig.skeleton.rest_matrices[part.joints] @ part.inverse_binds
        stretch = float(np.linalg.norm(matrices[:, :3, :3], 2, axis=(1, 2)).max()) or 1.0
        step = step_for(position_error / stretch / (1 + is_morphed), 3)
        uvs = {number: snapped(each, uv_step) for number, each in part.mesh.uvs.items()}
        mesh = replace(part.mesh, positions=snapped(part.mesh.positions, step), uvs=uvs)
        if isinstance(part, Part):
            return replace(part, mesh=mesh)
        targets = (replace(e, positions=snapped(e.positions, step)) for e in part.targets)
        return replace(part, mesh=mesh, targets=tuple(targets))

    return at_every_level(model, lambda each: with_parts(each, [*map(rounded, own_parts(each))]))
