"""How a `scene.light_probes` lights surfaces: with no wire, in every lit pass."""

import functools
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from pyglm import glm

from ....runtime.assets import AssetError
from ....runtime.assets.model import Floats
from ....runtime.assets.versions import version_of
from ....runtime.baked.harmonics import MATT, SCALES
from ....runtime.baked.probes import BRIGHTEST, ProbeGrid
from ....runtime.baked.probes_placed import PlacedGrid
from ....runtime.render import Frame, made_from
from ....runtime.world.made import MadeTexture
from .hooks import LightingHook
from .shader_files import shader_files

Baked = TypeVar("Baked")

MAX_GRIDS = 4  # as in light_probes.glsl
_HOOK = shader_files("light_probes")


def read_baked(frame: Frame, file: str, read: Callable[[Path], Baked]) -> Baked | None:
    """A file as it was last saved. One that was never good gives None, and one warning."""
    path = frame.path(file)
    try:
        return made_from(frame, path, read, lambda: read(path))
    except AssetError as error:
        message = f"{error}. Until then its light is live"
        warn = functools.partial(logging.getLogger("wirework").warning, "%s", message)
        frame.keep(("unread", path, version_of(path)), warn)
        return None


def grid_hook(frame: Frame) -> LightingHook | None:
    """None in a scene with no grid. Of many, those nearest the picture's camera count."""
    if PlacedGrid not in frame.notes:
        frame.notes[PlacedGrid] = _hook(frame)
    return frame.notes[PlacedGrid]


def _hook(frame: Frame) -> LightingHook | None:
    placed = ((each.data, each.data.to_world(each)) for each in frame.stage.fixtures(PlacedGrid))
    found = [(each, matrix) for each, matrix in placed if np.linalg.det(matrix)]
    if not found:
        return None
    eye = np.array([*frame.stage.eye, 1])

    def distance(entry: tuple[PlacedGrid, Floats]) -> float:
        each, matrix = entry
        nearest = np.linalg.solve(matrix, eye)[:3].clip(*each.grid.box)
        return float(np.linalg.norm(matrix @ [*nearest, 1] - eye))

    def volume(entry: tuple[PlacedGrid, Floats]) -> float:
        each, matrix = entry
        return float(np.ptp(each.grid.box, axis=0).prod() * abs(np.linalg.det(matrix)))

    found = sorted(sorted(found, key=distance)[:MAX_GRIDS], key=volume)
    grids = tuple(sorted({each.grid for each, _ in found}, key=id))  # copies share their rows
    heights = np.array([each.openness[0].size for each in grids])
    firsts = dict(zip(grids, (heights.cumsum() - heights).tolist(), strict=True))
    uniforms = {
        "image": frame.sampler(frame.keep(("probe grids", grids), lambda: _image(grids))),
        "count": len(found),
        "spaces": [_from_world(each.grid, matrix) for each, matrix in found],
        "fades": [max(each.fade, 1e-3) for each, _ in found],
        "cells": [(*_cell_of(each.grid).tolist(), each.intensity) for each, _ in found],
        "counts": [(*each.grid.openness.shape, firsts[each.grid]) for each, _ in found],
    }
    return LightingHook(_HOOK, uniforms)


def _cell_of(grid: ProbeGrid) -> Floats:
    return np.ptp(grid.box, axis=0) / grid.openness.shape


def _from_world(grid: ProbeGrid, to_world: Floats) -> glm.mat4:
    inverse = np.linalg.inv(to_world)
    inverse[:3, 3] -= grid.box[0]
    return glm.mat4(*inverse.T.ravel().tolist())


def _image(grids: tuple[ProbeGrid, ...]) -> MadeTexture:
    """Seven blocks side by side. In each, X runs across, and Z runs down each layer of Y."""
    width, bands = max(len(each.openness) for each in grids), []
    for grid in grids:
        terms = (grid.harmonics * (MATT * SCALES)[:, None]).clip(-BRIGHTEST, BRIGHTEST)
        rest = np.concatenate([terms[..., 7, :], terms[..., 8, :], grid.openness[..., None]], -1)
        texels = np.concatenate([terms[..., :7, :], rest[..., None]], axis=-1)
        texels = np.pad(texels, ((0, width - len(texels)), *[(0, 0)] * 4), "edge")
        bands.append(texels.transpose(1, 2, 3, 0, 4).reshape(-1, 7 * width, 4))
    return MadeTexture(np.concatenate(bands).astype(np.float16))
