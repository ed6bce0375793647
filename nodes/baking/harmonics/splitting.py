"""Splits a mesh's long edges, so that it has vertices wherever its light may change."""

import numpy as np

from ....runtime.assets.model import Floats, Indices
from ....runtime.baked.transfer import Splits
from ..work import BakeError

MOST_VERTICES = 400_000  # of a model, whose table then fits in 4096 rows of a texture


def split(positions: Floats, indices: Indices, spacing: float, room: int = MOST_VERTICES) -> Splits:
    """Halves each triangle's longest edge until none is longer than `spacing`.

    An edge is halved by its length alone, and so on both of its sides: no crack opens.
    """
    points, open_, done = positions.astype(np.float64), indices.astype(np.int64), []
    keys, counts = np.zeros(0, np.int64), []  # the two ends of each halved edge, as one number
    while True:
        if len(points) > room:
            raise BakeError(
                f"it would have over {MOST_VERTICES:,} vertices, which is the most. "
                "Raise `spacing`, or use a simpler model"
            )
        lengths = np.linalg.norm(points[open_] - points[np.roll(open_, -1, axis=1)], axis=2)
        is_long = lengths.max(axis=1, initial=0) > spacing
        done.append(open_[~is_long])
        if not is_long.any():
            break
        turned = (lengths[is_long].argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(open_[is_long], turned, axis=1).T
        edges = np.minimum(a, b) << 32 | np.maximum(a, b)
        new = np.setdiff1d(edges, keys)
        keys = np.concatenate([keys, new])
        counts.append(len(new))
        points = np.concatenate([points, (points[new >> 32] + points[new & 0xFFFFFFFF]) / 2])
        order = keys.argsort()
        middle = len(positions) + order[np.searchsorted(keys, edges, sorter=order)]
        open_ = np.concatenate([np.stack([a, middle, c], 1), np.stack([middle, b, c], 1)])
    ends = np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1).astype(np.uint32)
    return Splits(np.concatenate(done).astype(np.uint32), ends, np.array(counts, np.uint32))
