"""Reads colour lookup tables: `.cube` files, and strips and Hald squares in images."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .files import Fault, naming, read_bytes
from .images import load_image
from .model import Floats
from .pixels import as_numbers

LOOKUP_SUFFIXES = (".cube", ".png", ".tga", ".bmp")
MAX_SIDE, MAX_CURVE, MAX_BYTES = 65, 65_536, 32 << 20
STEPS = 1024

_RAMP = np.linspace(0, 1, STEPS)[:, None].repeat(3, axis=1)
_UNCHANGED = np.moveaxis(np.indices((2, 2, 2))[::-1], 0, -1)
_NUMBERS = {  # how many each keyword takes
    "LUT_1D_SIZE": 1,
    "LUT_3D_SIZE": 1,
    "DOMAIN_MIN": 3,
    "DOMAIN_MAX": 3,
    "LUT_1D_INPUT_RANGE": 2,
    "LUT_3D_INPUT_RANGE": 2,
}


class LookupTable(NamedTuple):
    """Each channel goes through its curve, which gives its place in the cube, from 0 to 1."""

    curves: Floats  # (STEPS, 3)
    cube: Floats  # (blue, green, red, 3)


def load_lookup_table(path: Path) -> LookupTable:
    """Raises `AssetError`."""
    with naming(path):
        if path.suffix.lower() == ".cube":
            curves, cube = _read_cube(read_bytes(path, "the file"))
        else:
            curves, cube = _RAMP, _unfolded(as_numbers(load_image(path))[..., :3])
    return LookupTable(curves.astype(np.float32), cube.astype(np.float32))


def _unfolded(pixels: Floats) -> np.ndarray:
    height, width, _ = pixels.shape
    side = round((width * height) ** (1 / 3))
    is_strip, is_hald = (width, height) == (side**2, side), width == height and width**2 == side**3
    if not (is_strip or is_hald) or not 2 <= side <= MAX_SIDE:
        raise Fault(
            f"it is {width}x{height}, but a lookup table is a strip such as 1024x32, "
            f"or a Hald square such as 512x512, with up to {MAX_SIDE} steps a colour"
        )
    if is_strip:
        cube = pixels.reshape(side, side, side, 3).transpose(1, 0, 2, 3)
        # Engines differ in which way green runs. In any sane grade it rises as red does.
        red, green = np.diff(cube[..., 0], axis=2).sum(), np.diff(cube[..., 1], axis=1).sum()
        return cube[:, ::-1] if red * green < 0 else cube
    # A square of tiles has the same size. Read the wrong way, a table is rough.
    count = math.isqrt(side)
    tiled = pixels.reshape(count, side, count, side, 3).transpose(0, 2, 1, 3, 4)
    return min((each.reshape(side, side, side, 3) for each in (pixels, tiled)), key=_roughness)


def _roughness(cube: np.ndarray) -> float:
    return sum(float(np.square(np.diff(cube, axis=axis)).sum()) for axis in range(3))


def _read_cube(content: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Adobe's form, and Resolve's, which may have both tables."""
    if len(content) > MAX_BYTES:
        raise Fault(f"it is larger than the limit of {MAX_BYTES >> 20} MiB")
    keys, rows = _statements(content.decode("utf-8-sig", "replace"))
    length, side = _size(keys, "LUT_1D_SIZE", MAX_CURVE), _size(keys, "LUT_3D_SIZE", MAX_SIDE)
    if not length and not side:
        raise Fault("it has no LUT_3D_SIZE or LUT_1D_SIZE")
    if len(rows) != length + side**3:
        raise Fault(f"its size calls for {length + side**3:,} rows, and it has {len(rows):,}")
    table, curves = np.array(rows), _RAMP
    domain = keys.get("DOMAIN_MIN", [0.0] * 3), keys.get("DOMAIN_MAX", [1.0] * 3)
    if length:
        places = _within(curves, *keys.get("LUT_1D_INPUT_RANGE", domain))
        steps, domain = np.linspace(0, 1, length), (0.0, 1.0)
        curves = np.stack([np.interp(places[:, c], steps, table[:length, c]) for c in range(3)], 1)
    cube = table[length:].reshape(side, side, side, 3) if side else _UNCHANGED
    return _within(curves, *keys.get("LUT_3D_INPUT_RANGE", domain)), cube


def _statements(text: str) -> tuple[dict[str, list[float]], list[list[float]]]:
    keys, rows = {}, []
    for number, line in enumerate(text.splitlines(), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        key = words[0].upper()
        if key.startswith(("TITLE", "LUT_")) and key not in _NUMBERS:  # such as Resolve's flags
            continue
        given, wanted = (words[1:], _NUMBERS[key]) if key in _NUMBERS else (words, 3)
        try:
            values = [float(word) for word in given]
        except ValueError:
            values = []
        if len(values) != wanted or not all(abs(value) < 1e30 for value in values):
            raise Fault(f"line {number} should have {wanted} numbers such as 0.5: {line[:60]!r}")
        if key in _NUMBERS:
            keys[key] = values
        else:
            rows.append(values)
    return keys, rows


def _size(keys: dict[str, list[float]], key: str, most: int) -> int:
    if key not in keys:
        return 0
    if not (size := keys[key][0]).is_integer() or not 2 <= size <= most:
        raise Fault(f"its {key} is {size:g}, but must be a whole number from 2 to {most:,}")
    return int(size)


def _within(values: np.ndarray, low: object, high: object) -> np.ndarray:
    start, end = np.asarray(low), np.asarray(high)
    if (start >= end).any():
        raise Fault("its domain must end above where it starts")
    return np.clip((values - start) / (end - start), 0, 1)
