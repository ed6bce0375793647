"""Parts a model's instances into clusters of neighbours, which can be drawn one by one.

Where two surfaces meet, some pixels have the same depth in both, and show the one drawn later.
So two instances whose boxes touch are never put in clusters that would change their order.
"""

import math

import numpy as np

from ..world.searching import Rows
from .frustum import Boxes

_ROUNDS = 6  # of moving instances on to the clusters of those that they touch
_PAIRS_EACH = 32  # that may touch. With more, the instances are a tangle


def clusters_of(boxes: Boxes, count: int) -> list[Rows]:
    """About so many lists of places, each ascending."""
    total = boxes.shape[1]
    numbers = np.arange(total) * count // total  # runs keep every order, but may lie far apart
    if 1 < count < total and np.isfinite(boxes).all():
        middles = (boxes[:3].astype(float) + boxes[3:]) / 2
        spread = np.ptp(middles, axis=1)
        _, across, along = spread.argsort().tolist()
        if pairs := _touching(boxes, middles, along, across):
            slabs = math.sqrt(count * (spread[along] + 1e-9) / (spread[across] + 1e-9))
            tiles = _tiles(middles[along], middles[across], round(min(slabs, count)), count)
            numbers = tiles if _put_in_order(tiles, *pairs) else numbers
    order = numbers.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


def _tiles(along: np.ndarray, across: np.ndarray, slabs: int, count: int) -> Rows:
    """Slabs of equal numbers one way, each cut the other way."""
    total, each = len(along), max(1, count // slabs)
    numbers = np.empty(total, np.intp)
    numbers[along.argsort()] = np.arange(total) * slabs // total
    numbers[np.lexsort((across, numbers))] = np.arange(total) * (slabs * each) // total
    return numbers


def _touching(
    boxes: Boxes, middles: np.ndarray, along: int, across: int
) -> tuple[Rows, Rows] | None:
    """The earlier and the later of each pair that touch, unless there may be too many."""
    # In bands as wide as the widest box, one can touch only those near it in its own and the next.
    sizes = (boxes[3:] - boxes[:3]).max(axis=1).astype(float) * 1.001 + 1e-9
    x, bands = middles[along] / sizes[along], np.floor(middles[across] / sizes[across])
    length = np.ptp(x) + 3
    keys = (bands - bands.min()) * length + x
    order = keys.argsort()
    keys, places = keys[order], np.arange(len(keys))
    starts = np.concatenate([places + 1, keys.searchsorted(keys + length - 1)])
    counts = keys.searchsorted(np.concatenate([keys + 1, keys + length + 1]), "right") - starts
    if (ends := counts.cumsum())[-1] > _PAIRS_EACH * len(keys):
        return None
    one = np.tile(order, 2).repeat(counts)
    other = order[(starts - ends + counts).repeat(counts) + np.arange(ends[-1])]
    a, b = boxes.take(one, axis=1), boxes.take(other, axis=1)
    touch = ((a[:3] <= b[3:]) & (b[:3] <= a[3:])).all(axis=0)
    return np.minimum(one, other)[touch], np.maximum(one, other)[touch]


def _put_in_order(numbers: Rows, earlier: Rows, later: Rows) -> bool:
    for _ in range(_ROUNDS):
        if not (is_wrong := numbers[earlier] > numbers[later]).any():
            return True
        np.maximum.at(numbers, later[is_wrong], numbers[earlier[is_wrong]])
    return False
