"""Finds the spheres that touch, through hashed grids: one for each class of size.

A cell's slot is a linear function of its three numbers, modulo the table's size. So the grid has no
bounds for an outlier to stretch, a neighbour's slot is a fixed step away, and three cells along X
are one run of the spheres, once they are sorted by slot.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...crowds.kernels import kernel
from ..fields import Doubles

Ints = NDArray[np.int32]
Run = Callable[..., Any]

_CLASS_RATIO = 2.5  # of the largest radius in a class to the smallest
_MOST_CLASSES = 24
# The steps along Y and Z, as shares of the table. These spread rows evenly (the R2 sequence), and
# keep the nine runs round a cell apart in a table of 64 slots or more, so no pair is found twice.
_Y_STEP, _Z_STEP = 0.7548776662, 0.5698402910
_LEAST_SLOTS = 64
_FARTHEST_CELL = 2.0**52
_BATCH, _UNROLLED = 1024, 8
LOW = 2**31 - 1  # a pair's lower half. It also spares numba the test for a negative index


def touching_pairs(
    centres: Doubles,
    radii: Doubles,
    most: int | None = None,
    run: Run = lambda function, *arguments: function(*arguments),
) -> Ints:
    """The rows of each two spheres that touch, once each. One that isn't finite touches nothing.

    `most` bounds the work where all are in one spot: a sphere then tries only so many of the others
    in each run of cells.
    """
    count = len(radii)
    most = count if most is None else most
    rows, sizes = np.arange(count, dtype=np.int32), radii
    if count and not 0 <= sizes.min() <= sizes.max() < math.inf:
        rows = rows[(radii >= 0) & (radii < math.inf)]
        sizes = radii[rows]
    pairs, found = np.empty((4 * count, 2), np.int32), 0
    for classes_left in range(_MOST_CLASSES, 0, -1):
        if len(rows) < 2:
            break
        largest = float(sizes.max())
        own, least = rows, largest / _CLASS_RATIO
        if classes_left == 1 or sizes.min() >= least:
            rows = rows[:0]
        else:
            is_own = sizes >= least
            own, rows, sizes = rows[is_own], rows[~is_own], sizes[~is_own]
        # A cell is a little wider than a sphere, so that rounding can't part two that just touch.
        # Its sizes go in steps, so that the pairs of a heap at rest keep their order.
        density = 0.4999 / 2 ** (math.ceil(8 * math.log2(max(largest, 1e-100))) / 8)
        slots = max(_LEAST_SLOTS, 1 << (3 * len(own)).bit_length())
        starts, keys = np.zeros(slots + 4, np.int32), np.empty(len(own) + len(rows), np.int32)
        order, spheres = np.empty_like(keys), np.empty((len(keys), 4))
        listed = np.concatenate([own, rows]) if len(rows) else own
        run(_sort, centres, radii, listed, len(own), density, starts, keys, order, spheres)
        tries = np.empty(9 * min(most, len(own)) + _BATCH + _UNROLLED, np.int64)
        done, grid = 0, (starts, keys, order, spheres)
        while True:
            done, found = run(_search, *grid, most, tries, pairs, done, found)
            if done == len(keys):
                break
            pairs = np.concatenate([pairs, pairs])
    return pairs[:found]


def _cell(place: float) -> int:
    return math.floor(min(max(place, -_FARTHEST_CELL), _FARTHEST_CELL))


@kernel
def _sort(
    centres: Doubles,
    radii: Doubles,
    listed: Ints,
    own: int,
    density: float,
    starts: Ints,
    keys: Ints,
    order: Ints,
    spheres: Doubles,
) -> None:
    """Sorts the first `own` of the listed spheres by slot. The smaller ones stay behind them."""
    slots = len(starts) - 4
    mask, up, across = slots - 1, int(slots * _Y_STEP), int(slots * _Z_STEP)
    unsorted = np.empty_like(keys)
    for index in range(len(listed)):
        row = listed[index]
        x, y, z = centres[row, 0], centres[row, 1], centres[row, 2]
        key = index
        if math.isfinite(x + y + z):
            key = (_cell(y * density) & mask) * up + (_cell(z * density) & mask) * across
            key += _cell(x * density)
        unsorted[index] = key & mask
        if index < own:
            starts[key & mask] += 1
    total = 0
    for slot in range(slots):
        total += starts[slot]
        starts[slot] = total
    for index in range(len(listed) - 1, -1, -1):
        row, key, place = listed[index], unsorted[index], index
        if index < own:
            place = starts[key] - 1
            starts[key] = place
        keys[place], order[place] = key, row
        for axis in range(3):
            spheres[place, axis] = centres[row, axis]
        spheres[place, 3] = radii[row]
    for slot in range(4):  # a run may wrap round the table's end
        starts[slots + slot] = own + starts[slot]


@kernel
def _search(
    starts: Ints,
    keys: Ints,
    order: Ints,
    spheres: Doubles,
    most: int,
    tries: NDArray[np.int64],
    pairs: Ints,
    done: int,
    found: int,
) -> tuple[int, int]:
    """Goes on from sphere `done` until all are done or `pairs` is full, and says how far.

    Most runs hold a sphere or two, or none, and a branch on that would be mispredicted. So
    neighbours are listed a batch at a time without one, and then tested without one.
    """
    slots = len(starts) - 4
    mask, up, across, own = slots - 1, int(slots * _Y_STEP), int(slots * _Z_STEP), starts[slots]
    steps = (up, across - up, across, across + up, -up, up - across, -across, -across - up, 0)
    while done < len(keys):
        listed, begun = 0, done
        while done < len(keys) and listed < _BATCH:
            key = keys[done]
            # Those of one class look only ahead, since the others look at them.
            first = done + 1 if done < own else starts[(key - 1) & mask]
            end = starts[(key & mask) + 2] if done < own else starts[((key - 1) & mask) + 3]
            for run in range(5 if done < own else 9):
                count, pair = min(end - first, most), (done << 32) + first
                for each in range(_UNROLLED):
                    tries[(listed & LOW) + each] = pair + each
                for each in range(_UNROLLED, count):
                    tries[(listed + each) & LOW] = pair + each
                listed += count
                slot = (key + steps[run] - 1) & mask
                first, end = starts[slot], starts[slot + 3]
            done += 1
        kept = 0
        for each in range(listed):
            pair = tries[each]
            a, b = (pair >> 32) & LOW, pair & LOW
            b = (b - own if b >= own else b) & LOW
            x, y = spheres[a, 0] - spheres[b, 0], spheres[a, 1] - spheres[b, 1]
            z, reach = spheres[a, 2] - spheres[b, 2], spheres[a, 3] + spheres[b, 3]
            tries[kept & LOW] = (a << 32) + b
            kept += 1 if x * x + y * y + z * z <= reach * reach else 0
        if found + kept > len(pairs):
            return begun, found
        for each in range(kept):
            pairs[found, 0], pairs[found, 1] = order[tries[each] >> 32], order[tries[each] & LOW]
            found += 1
    return done, found
