"""A picture of a sound from its start to its end, which is bright on dark."""

import numpy as np
from numpy.typing import NDArray

COLUMNS, ROWS = 8192, 126


def narrowed(band: NDArray[np.uint8], columns: int) -> NDArray[np.uint8]:
    """Each column has the brightest of those that it stands for, so that no click is lost."""
    firsts = np.arange(columns) * band.shape[1] // columns
    return np.ascontiguousarray(np.maximum.reduceat(band, firsts, axis=1))
