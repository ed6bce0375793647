"""Checks an OGG file's pages (RFC 3533). stb_vorbis doesn't, and a damaged header can crash it."""

import struct
import zlib
from typing import BinaryIO

from .source import SoundError

MAGIC = b"OggS"
_HEAD = struct.Struct("<4sBBqIIIB")
_CHECKED_BYTES = 1 << 19  # as well as the headers, so a clip is checked whole
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def check_pages(file: BinaryIO) -> None:
    """From the start of a file. Raises `SoundError`."""
    file.seek(0)
    has_samples = False
    while not has_samples or file.tell() < _CHECKED_BYTES:
        head = file.read(_HEAD.size)
        if len(head) < _HEAD.size or not head.startswith(MAGIC):
            if has_samples:  # a tag may follow
                return
            raise SoundError("it is damaged: its headers break off")
        _, _, _, granule, _, number, checksum, segments = _HEAD.unpack(head)
        sizes = file.read(segments)
        if _checksum(head[:22] + bytes(4) + head[26:] + sizes + file.read(sum(sizes))) != checksum:
            raise SoundError(f"it is damaged or cut short: page {number} fails its checksum")
        has_samples = has_samples or granule > 0


def _checksum(page: bytes) -> int:
    """zlib's polynomial, with the bits in the other order and nothing inverted."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return int.from_bytes(mirrored.to_bytes(4, "little").translate(_MIRRORED), "big")
