"""The process that works out a `heights` node's picture. It talks as `play/child.py` does.

Command `draw`: `folder`, `stamp`, `root`, `size` (in metres), of a function with one output.
Message `drawn`: `failure`, or else `png` (in base 64), `low` and `high`.
"""

import base64
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ....compiler.loading import import_build
from ....compiler.stamps import Stamp
from ....runtime.terrain.grids import Floats, Grid
from ...play.child import connect
from ...play.faults import report_error

_SAMPLES = 257
_TINTS = np.array([(62, 104, 62), (150, 160, 92), (156, 124, 88), (240, 238, 232)])  # low to high


def relief_picture(heights: Floats, grid: Grid) -> Image.Image:
    """From above, and lit from the top left. A mask is in greys, from 0 to 1."""
    low, high = heights.min(), heights.max()
    if low >= 0 and high <= 1.001:
        return Image.fromarray((heights.clip(0, 1) * 255 + 0.5).astype(np.uint8))
    along_z, along_x = np.gradient(heights, *grid.spacing[::-1])
    light = (0.7 + 0.5 * (along_x + along_z)) / np.sqrt(1 + along_x**2 + along_z**2)
    levels = (heights - low) * ((len(_TINTS) - 1) / max(high - low, 1e-9))
    colors = np.dstack([np.interp(levels, range(len(_TINTS)), each) for each in _TINTS.T])
    return Image.fromarray((colors * (0.3 + light.clip(0)[..., None])).clip(0, 255).astype("u1"))


def drawn(order: Mapping[str, Any]) -> dict[str, Any]:
    """The answer to a command."""
    root, grid = Path(order["root"]), Grid.fitting(*order["size"][:2], resolution=_SAMPLES)
    (recipe,) = import_build(Path(order["folder"]), Stamp(*order["stamp"]), root)()()
    heights = np.nan_to_num(recipe.on(grid, root))
    relief_picture(heights, grid).save(content := io.BytesIO(), "PNG", compress_level=1)
    png = base64.b64encode(content.getvalue()).decode()
    return {"png": png, "low": float(heights.min()), "high": float(heights.max())}


def main() -> None:
    """Runs until the studio closes the pipe."""
    commands, tell = connect()
    while True:
        order = commands.get()
        try:
            tell("drawn", failure="", **drawn(order))
        except Exception as error:  # noqa: BLE001
            tell("drawn", failure=report_error(error, Path(order["root"]), lambda *_, **__: None))


if __name__ == "__main__":
    main()
