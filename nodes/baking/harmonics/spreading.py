"""Evenly spread samples, and values that spread between neighbours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....runtime.assets.model import Floats
from ..tracing.sampling import Flags, Random, Rows

RAYS_AT_ONCE = 32_768
_GOLDEN = (5**0.5 - 1) / 2


def lattices(random: Random, sets: int, count: int) -> Floats:
    """(sets * count, 2): for each set an even lattice on the unit square, shifted at random."""
    steps = np.arange(count)
    even = np.stack([steps / count, steps * _GOLDEN], axis=1)
    return ((even + random.random((sets, 1, 2))) % 1).reshape(-1, 2).astype(np.float32)


def rounds_of(samples: int, most: int = 256) -> tuple[int, int]:
    """How many rounds make at least so many samples, and how many each has."""
    rounds = -(-samples // most)
    return rounds, -(-samples // rounds)


def summed(rows: Rows, values: NDArray[Any], count: int) -> Floats:
    """(count, …): the sum of the values that each row has."""
    total = np.zeros((count, *values.shape[1:]), np.float32)
    if len(rows):
        order = rows.argsort(kind="stable")
        present, firsts = np.unique(rows[order], return_index=True)
        total[present] = np.add.reduceat(values[order], firsts)
    return total


def filled(values: Floats, is_good: Flags, links: Rows) -> Floats:
    """With each bad row made the mean of its good neighbours, ring by ring.

    `links` is (n, 2), and has each pair of neighbours both ways round. Rows with no way to a good
    one stay as they are.
    """
    values, is_good = values.copy(), is_good.copy()
    while len(links := links[~is_good[links[:, 0]]]):
        takers, givers = links[is_good[links[:, 1]]].T
        if not len(takers):
            break
        rows, own, counts = np.unique(takers, return_inverse=True, return_counts=True)
        values[rows] = (summed(own, values[givers], len(rows)).T / counts).T
        is_good[rows] = True
    return values
