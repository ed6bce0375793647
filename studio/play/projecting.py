"""From the world to the game's picture, by the matrix that it was drawn with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# A point of clip space is in view if its product with each of these is at least 0.
_PLANES = np.hstack([np.vstack([np.eye(3), -np.eye(3)]), np.ones((6, 1))])


def projected(segments: Array, matrix: Array, most: int) -> tuple[Array, bool]:
    """What is in view of (n, 2, 3) segments, as in `Outlines`, and whether only the nearest."""
    points = segments.reshape(-1, 3).astype(np.float64)
    with np.errstate(all="ignore"):  # what isn't finite fails every comparison, and is left out
        ends = (points @ matrix[:, :3].T + matrix[:, 3]).reshape(-1, 2, 4)
        start, end = _PLANES @ ends[:, 0].T, _PLANES @ ends[:, 1].T
        crossing = start / (start - end)
        enters = np.where(start >= 0, 0, np.where(end >= 0, crossing, np.inf)).max(axis=0)
        leaves = np.where(end >= 0, 1, crossing).min(axis=0)
        is_seen = enters < leaves
    ends, shares = ends[is_seen], np.stack([enters, leaves], axis=1)[is_seen, :, None]
    ends = ends[:, :1] + shares * (ends[:, 1:] - ends[:, :1])
    ends = ends[..., :3] / ends[..., 3:]
    if is_cut := len(ends) > most:
        ends = ends[ends[:, :, 2].min(axis=1).argpartition(most)[:most]]
    return ends[..., :2] * (0.5, -0.5) + 0.5, is_cut


def nearest(points: Array, matrix: Array, most: int) -> list[int]:
    """The indices of the nearest of (n, 3) points, those in view before the others."""
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    is_out = (np.abs(clip[:, :2]) > 1.2 * clip[:, 3:]).any(axis=1)
    middle = np.linalg.solve(matrix, [0, 0, -1, 1])  # of the near plane
    gaps = np.linalg.norm(points - middle[:3] / middle[3], axis=1)
    return np.lexsort((gaps, is_out))[:most].tolist()
