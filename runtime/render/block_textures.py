"""Gives the GPU a texture that is compressed already, with its own mip levels."""

from collections.abc import Collection, Iterator
from typing import Any

from ..assets.blocks import BlockFormat, Blocks, level_size
from .gl_device import GlDevice
from .raw import TEXTURE_2D

# OpenGL's numbers for data, and for colours. It has no sRGB of one channel or two.
_ENCODINGS: dict[BlockFormat, tuple[int, int]] = {
    "bc1": (0x83F1, 0x8C4D),
    "bc2": (0x83F2, 0x8C4E),
    "bc3": (0x83F3, 0x8C4F),
    "bc4": (0x8DBB, 0),
    "bc5": (0x8DBD, 0),
    "bc7": (0x8E8C, 0x8E8D),
    "rgba8": (0x8058, 0x8C43),
}
_MAX_LEVEL, _SWIZZLE_G, _SWIZZLE_B, _RED = 0x813D, 0x8E43, 0x8E44, 0x1903


def as_uploaded(blocks: Blocks, formats: Collection[str], *, is_color: bool) -> Blocks:
    """Decoded, level by level, unless a device with those formats can read it."""
    if blocks.format == "rgba8" or (
        blocks.format in formats and _ENCODINGS[blocks.format][is_color]
    ):
        return blocks
    levels = (blocks.decoded(level).ravel() for level in range(len(blocks.levels)))
    return Blocks("rgba8", blocks.size, tuple(levels))


def fill(
    device: GlDevice, texture: Any, blocks: Blocks, first: int, piece: float, *, is_color: bool
) -> Iterator[int]:
    """Replaces a texture's levels with those from `first` on. It yields each piece's bytes."""
    raw, unit, is_plain = device.raw, device.gl.default_texture_unit, blocks.format == "rgba8"
    encoding, levels = _ENCODINGS[blocks.format][is_color], blocks.levels[first:]
    texture.use(unit)
    raw.texture_parameter(TEXTURE_2D, _MAX_LEVEL, len(levels) - 1)
    for channel in (_SWIZZLE_G, _SWIZZLE_B) if blocks.format == "bc4" else ():
        raw.texture_parameter(TEXTURE_2D, channel, _RED)
    for level, data in enumerate(levels):
        size = level_size(blocks.size, first + level)
        raw.reserve_level(level, encoding, size, 0 if is_plain else len(data))
    tall, sent = 1 if is_plain else 4, 0
    for level, data in enumerate(levels):
        width, height = level_size(blocks.size, first + level)
        rows = data.reshape(-(-height // tall), -1)
        count = max(1, int(min(piece, len(data)) // rows.shape[1]))
        for row in range(0, len(rows), count):
            if sent + (strip := rows[row : row + count]).nbytes > piece and sent:
                yield sent
                sent = 0
                texture.use(unit)
            box = 0, row * tall, width, min(count * tall, height - row * tall)
            raw.write_level(level, box, 0 if is_plain else encoding, strip.tobytes())
            sent += strip.nbytes
