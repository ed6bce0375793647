"""How a `scene.light_probes` lights surfaces: with no wire, in every lit pass."""

import functools
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from ....runtime.assets import AssetError
from ....runtime.assets.versions import version_of
from ....runtime.baked.harmonics import MATT, SCALES
from ....runtime.baked.probes import BRIGHTEST, LightProbes, ProbeGrid, read_grid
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
    if LightProbes not in frame.notes:
        frame.notes[LightProbes] = _hook(frame)
    return frame.notes[LightProbes]


def _hook(frame: Frame) -> LightingHook | None:
    placed = (each.data for each in frame.stage.fixtures(LightProbes))
    found = [(grid, each) for each in placed if (grid := read_baked(frame, each.file, read_grid))]
    if not found:
        return None
    eye = np.array(frame.stage.eye)
    found.sort(key=lambda each: float(np.linalg.norm(eye - eye.clip(*each[0].box))))
    found = sorted(found[:MAX_GRIDS], key=lambda each: np.ptp(each[0].box, axis=0).prod())
    grids = tuple(grid for grid, _ in found)
    counts = np.array([each.openness.shape for each in grids])
    rows = counts[:, 1] * counts[:, 2]
    cells = np.array([each.box[1] - each.box[0] for each in grids]) / counts
    uniforms = {
        "image": frame.sampler(frame.keep(("probe grids", grids), lambda: _image(grids))),
        "count": len(grids),
        "lows": [(*grid.box[0], max(each.fade, 1e-3)) for grid, each in found],
        "cells": np.column_stack([cells, [each.intensity for _, each in found]]).tolist(),
        "counts": np.column_stack([counts, rows.cumsum() - rows]).tolist(),
    }
    return LightingHook(_HOOK, uniforms)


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
