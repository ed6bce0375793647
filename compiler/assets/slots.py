"""A run of bytes that names files, and changes to such runs that leave every other byte alone."""

import mmap
import shutil
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO, NamedTuple

Data = bytes | mmap.mmap

LINE_START = rb"(?:\A(?:\xef\xbb\xbf)?|(?<=[\r\n]))[ \t]*"
_BLOCK = 1 << 20


class Splice(NamedTuple):
    """One replacement in a file. It is all that undoing needs, however large the file is."""

    start: int
    old: bytes
    new: bytes


class Slot(NamedTuple):
    """`spell` gives its bytes for other names, or raises `ValueError` to say why it can't."""

    line: int  # 0 in a binary file
    label: str  # the key, the statement or the column
    names: tuple[str, ...]
    start: int
    old: bytes
    spell: Callable[[Sequence[str]], bytes]


def text_of(raw: bytes) -> str:
    """Bytes that are no UTF-8 stay as they are, as they do in the names of files."""
    return raw.decode("utf-8", "surrogateescape")


def bytes_of(text: str) -> bytes:
    """Undoes `text_of`."""
    return text.encode("utf-8", "surrogateescape")


def lines_of(data: Data) -> Callable[[int], int]:
    """The line of each offset, which must be asked for in order."""
    line, reached = 1, 0

    def line_of(offset: int) -> int:
        nonlocal line, reached
        while reached < offset:
            block = data[reached : min(offset, reached + _BLOCK)]
            line, reached = line + block.count(b"\n"), reached + len(block)
        return line

    return line_of


def inverted(splices: Iterable[Splice]) -> list[Splice]:
    """The splices that lead back."""
    result, shift = [], 0
    for start, old, new in sorted(splices):
        result.append(Splice(start + shift, new, old))
        shift += len(new) - len(old)
    return result


def copy_spliced(source: BinaryIO, splices: Iterable[Splice], sink: BinaryIO) -> bool:
    """Copies a block at a time. It stops, and says so, where the source isn't as expected."""
    for start, old, new in sorted(splices):
        while block := source.read(max(0, min(_BLOCK, start - source.tell()))):
            sink.write(block)
        if source.tell() != start or source.read(len(old)) != old:
            return False
        sink.write(new)
    shutil.copyfileobj(source, sink, _BLOCK)
    return True
