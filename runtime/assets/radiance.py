"""Reads Radiance pictures (.hdr): three mantissas and a shared exponent for each pixel."""

import re

import numpy as np

from .files import MAX_IMAGE_SIDE, Fault
from .model import Floats

SIGNATURE = b"#?"

_MAX_HEADER_BYTES = 1 << 16
# A blank line ends the header. The next gives the scanlines' axis, and then that within each.
_SIZE = re.compile(rb"\n\r?\n *([-+])([XY]) +(\d{1,9}) +([-+])(?!\2)[XY] +(\d{1,9}) *\r?\n")
_FORMAT = re.compile(rb"^FORMAT= *(\S+)", re.MULTILINE)
_SCALES = np.append(0, 2.0 ** (np.arange(1, 256) - 136)).astype(np.float32)
_CUT_SHORT = "it ends before its last row. It may not have been copied whole"


def decode_radiance(data: bytes) -> Floats:
    """A picture as opaque linear RGBA, top row first. Raises `Fault`."""
    if not data.startswith(SIGNATURE):
        raise Fault("it is not a Radiance picture, which starts with #?RADIANCE. Save it as one")
    size = _SIZE.search(data, 0, _MAX_HEADER_BYTES)
    if not size:
        raise Fault("its header doesn't end in a blank line and a size, such as -Y 512 +X 1024")
    named = _FORMAT.search(data, 0, size.start())
    if named and named[1] != b"32-bit_rle_rgbe":
        raise Fault(f"its format is {named[1].decode('latin-1')!r}. Save it as RGBE")
    rows, columns = int(size[3]), int(size[5])
    if not 1 <= min(rows, columns) <= max(rows, columns) <= MAX_IMAGE_SIDE:
        raise Fault(f"it is {columns}x{rows}, but a side may have 1 to {MAX_IMAGE_SIDE} pixels")
    pixels, at = np.empty((rows, columns, 4), np.uint8), size.end()
    for row in range(rows):
        pixels[row], at = _scanline(data, at, columns, row)
    y_sign, x_sign = size[1], size[4]
    if size[2] == b"X":
        pixels, y_sign, x_sign = pixels.transpose(1, 0, 2), x_sign, y_sign
    pixels = pixels[:: 1 if y_sign == b"-" else -1, :: 1 if x_sign == b"+" else -1]
    colors = pixels * _SCALES[pixels[..., 3:]]
    colors[..., 3] = 1
    return colors


def _scanline(data: bytes, at: int, width: int, row: int) -> tuple[np.ndarray, int]:
    """One row's (width, 4) bytes, and where the next row starts."""
    if at + 4 > len(data):
        raise Fault(_CUT_SHORT)
    if width < 8 or data[at : at + 2] != b"\2\2" or data[at + 2] >= 128:
        flat = data[at : at + 4 * width]
        pixels = np.frombuffer(flat, np.uint8, len(flat) // 4 * 4).reshape(-1, 4)
        if (pixels[:, :3] == 1).all(axis=1).any():
            raise Fault(f"row {row + 1} is damaged, or has the obsolete runs of Radiance 1")
        if len(pixels) < width:
            raise Fault(_CUT_SHORT)
        return pixels, at + 4 * width
    damaged = Fault(f"row {row + 1} is damaged: its runs don't add up to {width} pixels")
    if int.from_bytes(data[at + 2 : at + 4]) != width:
        raise damaged
    planes, at = bytearray(), at + 4
    for end in range(width, 5 * width, width):
        while len(planes) < end:
            if at >= len(data):
                raise Fault(_CUT_SHORT)
            count = data[at]
            if count > 128:
                planes += data[at + 1 : at + 2] * (count - 128)
                at += 2
            elif count:
                planes += data[at + 1 : at + 1 + count]
                at += 1 + count
            else:
                raise damaged
        if len(planes) > end:
            raise damaged
    return np.frombuffer(planes, np.uint8).reshape(4, width).T, at
