"""A grid of light probes and its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..assets.model import Floats
from .files import baked_bytes, reading_baked

SUFFIX = ".probes"
FORMAT = 1
BRIGHTEST = 60_000.0  # that a 16-bit float holds, give or take


@dataclass(frozen=True, eq=False)
class ProbeGrid:
    """The light at the middle of each cell of a box, less what comes straight from lamps.

    Attributes:
        box: (2, 3): its lowest and highest corner in the baked scene.
        harmonics: (x, y, z, 9, 3).
        openness: (x, y, z): the share of directions in which a probe sees the sky.
        anchors: The matrices of some objects by their paths, to find that scene by in a world.
    """

    box: Floats
    harmonics: Floats
    openness: Floats
    anchors: Mapping[str, Floats] = field(default_factory=dict)


def grid_bytes(grid: ProbeGrid) -> bytes:
    """Its file's content."""
    arrays = {
        "box": grid.box.astype("<f4"),
        "harmonics": grid.harmonics.clip(-BRIGHTEST, BRIGHTEST).astype("<f2"),
        "openness": grid.openness.astype("<f2"),
        "anchors": np.array([*grid.anchors.values()], "<f4").reshape(-1, 4, 4),
    }
    return baked_bytes("probe grid", FORMAT, {"anchors": list(grid.anchors)}, arrays)


def read_grid(path: Path) -> ProbeGrid:
    """Raises `AssetError`."""
    with reading_baked(path, "probe grid", FORMAT) as (header, arrays):
        box, harmonics, openness, matrices = (
            arrays[name].astype(np.float32) for name in ("box", "harmonics", "openness", "anchors")
        )
        is_shaped = openness.ndim == 3 and harmonics.shape == (*openness.shape, 9, 3)
        is_finite = all(np.isfinite(each).all() for each in (box, harmonics, openness, matrices))
        if not (is_shaped and is_finite and openness.size and box.shape == (2, 3)):
            raise ValueError
        if (box[1] <= box[0]).any():
            raise ValueError
        anchors = zip(map(str, header["anchors"]), matrices.reshape(-1, 4, 4), strict=True)
        return ProbeGrid(box, harmonics, openness, dict(anchors))
