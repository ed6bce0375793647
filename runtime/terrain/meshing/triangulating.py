"""Cuts a square of samples into the triangles of its binary triangle tree."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Whole = NDArray[np.intp]


def triangulated(splits: NDArray[np.bool_], *, is_falling: bool) -> tuple[Whole, Whole, Whole]:
    """The rows and columns of the vertices, and the triangles, with some diamonds split.

    `is_falling` says that the square's diagonal starts at its first sample. A cell that is there
    whole gets the diagonal of the full grid.
    """
    width = len(splits)
    last, flags = width - 1, splits.ravel()
    a, b, c, d = 0, last * width, last * width + last, last  # anticlockwise from above
    roots = [[b, c, a], [d, a, c]] if is_falling else [[a, b, d], [c, d, b]]
    apex, left, right = np.array(roots).T
    done = []
    for _ in range(2 * (last.bit_length() - 1)):
        middle = (left + right) >> 1
        goes_on = flags[middle]
        stays = ~goes_on
        done.append((apex[stays], left[stays], right[stays]))
        apex, left, right, middle = apex[goes_on], left[goes_on], right[goes_on], middle[goes_on]
        apex, left, right = map(np.concatenate, ((middle, middle), (apex, right), (left, apex)))
        if not len(apex):
            break
    done.append((apex, left, _as_the_grid(apex, left, right, width)))
    corners = np.stack([np.concatenate(each) for each in zip(*done, strict=True)], axis=1)
    samples, triangles = np.unique(corners, return_inverse=True)
    return samples // width, samples % width, triangles.reshape(-1, 3)


def _as_the_grid(apex: Whole, left: Whole, right: Whole, width: int) -> Any:
    """The last corners of half cells. Where two share a falling diagonal, it is turned."""
    _, cells, halves = np.unique(
        np.minimum(left, right) * 2 + (np.abs(left - right) > width),
        return_inverse=True,
        return_counts=True,
    )
    turns = (halves[cells] == 2) & (np.abs(left - right) > width)
    return np.where(turns, left + right - apex, right)
