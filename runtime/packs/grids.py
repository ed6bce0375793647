"""Keeps quantised meshes small and exact in a pack, as small numbers that zlib packs well."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

Whole = NDArray[np.int64]
Coded = tuple[NDArray[np.uint8], dict[str, Any]]

_FRACTIONS = 127, 255, 32767, 65535  # glTF's normalised integers
_LEAST_ROWS, _SAMPLE = 64, 32
_AHEAD = 3  # how far a triangle's index may be past all before it


def on_grid(values: NDArray[np.float32]) -> tuple[Whole, int] | None:
    """The same as signed 24-bit numbers times one power of two, if they can be."""
    if not 2.0**-60 < (largest := float(np.abs(values).max(initial=0))) < 2.0**60:
        return None
    exponent = int(np.frexp(largest)[1]) - 23
    steps = np.ldexp(values.astype(np.float64), -exponent)
    if not np.array_equal(whole := steps.astype(np.int64), steps):
        return None
    bits = int(np.bitwise_or.reduce(whole, axis=None))
    spare = (bits & -bits).bit_length() - 1
    return whole >> spare, exponent + spare


def coded(array: NDArray[Any]) -> Coded | None:
    """Planes of bytes, and what `restored` needs, if it is of vertices or triangles that gain."""
    if not (found := _coded(array)):
        return None
    # Zlib alone does better where whole rows repeat, as in a mesh that is shaded flat.
    new, old = (len(zlib.compress(each.tobytes(), 1)) for each in (found[0], array))
    return found if new < old else None


def _coded(array: NDArray[Any]) -> Coded | None:
    if array.ndim != 2 or len(array) < _LEAST_ROWS or not array.size:
        return None
    if array.dtype == np.uint32:
        flat = array.ravel().astype(np.int64)
        behind = np.append(0, np.maximum.accumulate(flat)[:-1]) + _AHEAD - flat
        return _planes(behind, None) if behind.min() >= 0 else None
    if array.dtype != np.float32 or not (np.abs(array) < 2.0**60).all():
        return None
    sample = array[:: len(array) // _SAMPLE]
    grid = on_grid(sample) and on_grid(array)
    for divisor in (2.0 ** -grid[1],) if grid else _FRACTIONS:
        if (_steps(sample, divisor) is not None) and (steps := _steps(array, divisor)) is not None:
            changes = np.diff(steps.T, prepend=0).ravel()
            return _planes(changes << 1 ^ changes >> 63, divisor)
    return None


def _steps(values: NDArray[np.float32], divisor: float) -> Whole | None:
    steps = np.round(values.astype(np.float64) * divisor).clip(-(2**24), 2**24).astype(np.int64)
    again = steps.astype(np.float32) / np.float32(divisor)
    return steps if again.tobytes() == values.tobytes() else None


def _planes(numbers: Whole, divisor: float | None) -> Coded:
    count = max(1, -(-int(numbers.max()).bit_length() // 8))
    planes = numbers.astype("<u8").view(np.uint8).reshape(-1, 8).T[:count]
    return planes, {"planes": count, "divisor": divisor}


def restored(planes: NDArray[np.uint8], shape: list[int], divisor: float | None) -> NDArray[Any]:
    """Undoes `coded`."""
    numbers = np.zeros(planes.shape[1], np.int64)
    for place, plane in enumerate(planes):
        numbers |= plane.astype(np.int64) << 8 * place
    if divisor is None:
        highest = np.maximum(_AHEAD - numbers, 0).cumsum()
        return (np.append(0, highest[:-1]) + _AHEAD - numbers).astype(np.uint32).reshape(shape)
    steps = (numbers >> 1 ^ -(numbers & 1)).reshape(shape[::-1]).cumsum(axis=1)
    return steps.T.astype(np.float32, order="C") / np.float32(divisor)
