"""Runs a compiled formula over a whole grid."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..errors import WireworkError
from .grids import Floats, Grid

_BAND = 1 << 15  # samples at a time, so that what lies between two operations stays in the cache


class Formula(NamedTuple):
    """Generated code, which takes `x`, `z` and then each port, all as arrays of one length."""

    function: Callable[..., Any]

    def __repr__(self) -> str:
        """Results are kept by this, so no other edit of its graph has the land eroded again."""
        code, known = self.function.__code__, self.function.__globals__
        vectors = [e.tolist() for e in map(known.get, code.co_names) if isinstance(e, np.ndarray)]
        return repr((code.co_code, code.co_consts, code.co_names, vectors))


def computed(grid: Grid, formula: Formula, *values: Any) -> Floats:
    """With a value for each of its ports. Raises `WireworkError` where it has no answer."""
    given = [np.broadcast_to(np.float32(e), grid.shape) for e in (grid.x, grid.z, *values)]
    result, rows = np.empty(grid.shape, np.float32), max(_BAND // grid.columns, 1)
    for top in range(0, grid.rows, rows):
        band = slice(top, top + rows)
        result[band].reshape(-1)[:] = formula.function(*(each[band].ravel() for each in given))
    if not (is_sound := np.isfinite(result)).all():
        row, column = np.argwhere(~is_sound)[0]
        place = f"x = {grid.x[0, column]:g}, z = {grid.z[row, 0]:g}"
        node = formula.function.__name__.rpartition("_formula")[0]
        raise WireworkError(f"the formula of {node!r} gives no number at {place}")
    return result
