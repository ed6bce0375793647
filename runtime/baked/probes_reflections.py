"""The baked pictures of a scene's `scene.probe` nodes, and their file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets.model import Floats
from .files import baked_bytes, reading_baked
from .probes import BRIGHTEST

SUFFIX = ".reflections"
FORMAT = 1
LEVELS = 6  # of roughness, evenly spaced from 0 to 1; as in probes.glsl


@dataclass(frozen=True, eq=False)
class ProbeMaps:
    """What is round a point, as a square octahedral map of linear RGB for each level.

    The maps are in the baked scene's axes, and `matrix` is where the probe stood in it.
    """

    matrix: Floats
    levels: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Reflections:
    """By each probe's path in the baked scene."""

    probes: Mapping[str, ProbeMaps]


def reflections_bytes(reflections: Reflections) -> bytes:
    """Its file's content."""
    arrays: dict[str, NDArray[Any]] = {}
    for number, maps in enumerate(reflections.probes.values()):
        arrays[f"{number}/matrix"] = maps.matrix.astype("<f4")
        for level, pixels in enumerate(maps.levels):
            arrays[f"{number}/{level}"] = pixels.clip(0, BRIGHTEST).astype("<f2")
    return baked_bytes("set of reflections", FORMAT, {"probes": list(reflections.probes)}, arrays)


def read_reflections(path: Path) -> Reflections:
    """Raises `AssetError`."""
    with reading_baked(path, "set of reflections", FORMAT) as (header, arrays):
        probes = {}
        for number, name in enumerate(header["probes"]):
            levels = tuple(arrays[f"{number}/{e}"].astype(np.float32) for e in range(LEVELS))
            for each in levels:
                side = max(len(each), 2)
                if each.shape != (side, side, 3) or not np.isfinite(each).all():
                    raise ValueError
            probes[str(name)] = ProbeMaps(arrays[f"{number}/matrix"].reshape(4, 4), levels)
        return Reflections(probes)
