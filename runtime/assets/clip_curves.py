"""A track's value between its keys, as glTF defines it, in numpy. Playing uses a kernel instead."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .transforms import Doubles

Keys = NDArray[np.intp]


def keys_round(times: NDArray[np.float32], wanted: Doubles) -> tuple[Keys, Keys]:
    """The keys before and after each wanted time. Beyond an end, both are that end's."""
    # A time is rounded as the keys' were, so that a step at 0.1 s has been taken at 0.1 s.
    after = np.searchsorted(times, wanted.astype(np.float32), side="right")
    return np.maximum(after - 1, 0), np.minimum(after, len(times) - 1)


def interpolated(
    part: str,
    interpolation: str,
    times: NDArray[Any],
    values: Doubles,
    left: Keys,
    right: Keys,
    wanted: Doubles,
) -> Doubles:
    """A row for each wanted time, on the curve from its left key to its right key."""
    points = values[:, 1] if interpolation == "cubic" else values
    start = points.take(left, axis=0)
    if interpolation == "step":
        return unit(start) if part == "rotation" else start
    end, began = points.take(right, axis=0), times[left].astype(np.float64)
    span = (times[right] - began)[:, None]
    share = ((wanted - began)[:, None] / np.where(span, span, np.inf)).clip(0, 1)
    if interpolation == "linear":
        if part == "rotation":
            return _slerp(unit(start), unit(end), share)
        return start + (end - start) * share
    slopes = (1 - share) * values[left, 2] - share * values[right, 0]
    found = start + (end - start) * share**2 * (3 - 2 * share) + span * share * (1 - share) * slopes
    return unit(found) if part == "rotation" else found


def unit(rows: Doubles) -> Doubles:
    return rows / np.maximum(lengths(rows), 1e-15)[:, None]


def lengths(rows: NDArray[np.floating]) -> Doubles:
    return np.sqrt(np.einsum("...i,...i->...", rows, rows))


def _slerp(start: Doubles, end: Doubles, share: Doubles) -> Doubles:
    cosine = np.einsum("ij,ij->i", start, end)[:, None]
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-9)
    sine = np.sin(angle)
    onward = np.copysign(np.sin(angle * share) / sine, cosine)
    return start * (np.sin(angle * (1 - share)) / sine) + end * onward
