"""Reads and writes DDS files, as Microsoft's "Programming Guide for DDS" lays them out."""

import itertools
import struct

import numpy as np

from .blocks import BlockFormat, Blocks, level_bytes, level_size
from .files import MAX_IMAGE_SIDE, Fault
from .model import Pixels

SIGNATURE = b"DDS "

# The signature; size, flags, height, width, pitch, depth and levels; the pixel format's size,
# flags, code, bits and masks; and two sets of capabilities.
_HEADER = struct.Struct("<4s7I44x2I4s5I2I12x")
_EXTENSION = struct.Struct("<5I")  # DXGI format, dimension, flags, array size, alpha mode
_REQUIRED, _PITCH, _LEVEL_COUNT, _LINEAR_SIZE = 0x1007, 0x8, 0x20000, 0x80000
_HAS_CODE, _TEXTURE, _HAS_LEVELS, _CUBE_OR_VOLUME = 0x4, 0x1000, 0x400008, 0x200200
_FLAT, _CUBE, _STRAIGHT_ALPHA, _PREMULTIPLIED = 3, 0x4, 1, 2
_RGBA_MASKS = 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000
# Each is the UNORM format. The TYPELESS one is just before it, and any sRGB one just after.
_DXGI: dict[BlockFormat, int] = {
    "rgba8": 28,
    "bc1": 71,
    "bc2": 74,
    "bc3": 77,
    "bc4": 80,
    "bc5": 83,
    "bc7": 98,
}
_WITHOUT_SRGB = "bc4", "bc5"
_BY_NUMBER: dict[int, BlockFormat] = {
    number + step: format
    for format, number in _DXGI.items()
    for step in ((-1, 0) if format in _WITHOUT_SRGB else (-1, 0, 1))
}
_BY_CODE: dict[bytes, BlockFormat] = {
    b"DXT1": "bc1",
    b"DXT3": "bc2",
    b"DXT5": "bc3",
    b"ATI1": "bc4",
    b"BC4U": "bc4",
    b"ATI2": "bc5",
    b"BC5U": "bc5",
}
_ADVICE = "Save it as BC1, BC2, BC3, BC4, BC5 or BC7, all unsigned, or as PNG"


def write_dds(blocks: Blocks, *, is_color: bool) -> Pixels:
    """The bytes of its file."""
    (width, height), count = blocks.size, len(blocks.levels)
    is_plain = blocks.format == "rgba8"
    flags = _REQUIRED | (_PITCH if is_plain else _LINEAR_SIZE) | _LEVEL_COUNT * (count > 1)
    pitch = 4 * width if is_plain else len(blocks.levels[0])
    image = 124, flags, height, width, pitch, 0, count
    pixel_format = 32, _HAS_CODE, b"DX10", 0, 0, 0, 0, 0
    head = _HEADER.pack(SIGNATURE, *image, *pixel_format, _TEXTURE | _HAS_LEVELS * (count > 1), 0)
    number = _DXGI[blocks.format] + (is_color and blocks.format not in _WITHOUT_SRGB)
    head += _EXTENSION.pack(number, _FLAT, 0, 1, _STRAIGHT_ALPHA)
    return np.concatenate([np.frombuffer(head, np.uint8), *blocks.levels])


def read_dds(file: Pixels, what: str = "the image", most: int = MAX_IMAGE_SIDE) -> Blocks:
    """The levels are views of the file's bytes. Raises `Fault`."""
    head = file[: _HEADER.size + _EXTENSION.size].tobytes()
    if len(head) < _HEADER.size + _EXTENSION.size * (head[84:88] == b"DX10"):
        raise Fault(f"{what} is cut short, inside its DDS header")
    signature, length, _, height, width, _, _, count, *rest = _HEADER.unpack_from(head)
    _, flags, code, *masks, _, shape = rest
    if signature != SIGNATURE or length != 124 or not (width and height):
        raise Fault(f"{what} is damaged: its DDS header makes no sense")
    if max(width, height) > most:
        raise Fault(f"{what} is larger than the limit of {most} pixels a side")
    start, is_several = _HEADER.size, shape & _CUBE_OR_VOLUME
    if not flags & _HAS_CODE:
        format, name = "rgba8" if tuple(masks) == _RGBA_MASKS else None, "uncompressed, not RGBA"
    elif code == b"DX10":
        number, dimension, kind, layers, alpha = _EXTENSION.unpack_from(head, start)
        format, name = _BY_NUMBER.get(number), f"DXGI format {number}"
        is_several = is_several or dimension != _FLAT or kind & _CUBE or layers > 1
        start += _EXTENSION.size
        if alpha & 7 == _PREMULTIPLIED:
            raise Fault(f"{what} has premultiplied alpha. Save it with straight alpha")
    else:
        format, name = _BY_CODE.get(code), repr(code)[1:]
    if is_several:
        raise Fault(f"{what} is a cube, a volume or an array. Save it as one flat image")
    if format is None:
        raise Fault(f"{what} is a kind of DDS that Wirework doesn't read ({name}). {_ADVICE}")
    if count > max(width, height).bit_length():
        raise Fault(f"{what} is damaged: {width} by {height} pixels can't have {count} mip levels")
    sizes = (level_bytes(format, level_size((width, height), n)) for n in range(count or 1))
    edges = list(itertools.accumulate(sizes, initial=start))
    if len(file) < edges[-1]:
        raise Fault(f"{what} is cut short: it has {len(file)} of its {edges[-1]} bytes")
    return Blocks(format, (width, height), tuple(file[a:b] for a, b in itertools.pairwise(edges)))
