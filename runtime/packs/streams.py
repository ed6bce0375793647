"""Objects that can be read from any place: zlib streams whose blocks are merely stored.

To all else they are objects like any other, so patches and checks know nothing of them.
"""

import io
import os
import struct
import zlib
from typing import IO, Any

BLOCK = 0xFFFF  # the most that deflate stores in one
_OPENING = b"\x78\x01"
_BLOCK_HEAD = struct.Struct("<?HH")  # whether it is the last, its size, and that inverted
_CHECKSUM = struct.Struct(">I")


def laid_flat(content: bytes) -> bytes:
    """Made here, since each zlib cuts its blocks in its own way."""
    parts: list[bytes | memoryview] = [_OPENING]
    for start in range(0, len(content) or 1, BLOCK):
        block = memoryview(content)[start : start + BLOCK]
        is_last = start + BLOCK >= len(content)
        parts += _BLOCK_HEAD.pack(is_last, len(block), len(block) ^ 0xFFFF), block
    return b"".join([*parts, _CHECKSUM.pack(zlib.adler32(content))])


def flat_size(size: int) -> int:
    """How long `laid_flat` makes so many bytes."""
    return len(_OPENING) + max(-(-size // BLOCK), 1) * _BLOCK_HEAD.size + size + _CHECKSUM.size


class FlatReader(io.RawIOBase):
    """The content of one such object. It owns the pack's file that it is given."""

    def __init__(self, file: IO[bytes], start: int, size: int) -> None:
        self._file, self._start, self._size, self._at = file, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if (place := offset + (0, self._at, self._size)[whence]) < 0:
            raise OSError("a file has nothing before its start")
        self._at = place
        return place

    def readinto(self, buffer: Any, /) -> int:
        block, inside = divmod(self._at, BLOCK)
        if (count := min(len(buffer), BLOCK - inside, self._size - self._at)) <= 0:
            return 0
        self._file.seek(self._start + len(_OPENING) + (block + 1) * _BLOCK_HEAD.size + self._at)
        content = self._file.read(count)
        buffer[: len(content)] = content
        self._at += len(content)
        return len(content)

    def close(self) -> None:
        self._file.close()
        super().close()
