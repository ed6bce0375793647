"""The trace file, which only ever grows, and so is whole up to wherever it stops.

    MAGIC, the format (2 bytes), and then frames: a header, reels and notes, and an end
    a frame:  kind (1 byte), size (4), the CRC-32 of these (its low 2), the CRC-32 of all contents
              so far (4), and the contents

Numbers are little-endian. A note is a move as it begins. It counts only if no reel follows it,
which is how a game that died in a tick leaves that tick's input behind.
"""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .entries import Header, Move, Reel, TraceError, decoded, encoded, packed

MAGIC = b"\x89Wirework trace\r\n\x1a\n"  # as PNG's, it shows a copy that changed line ends
FORMAT = 1
MAX_FRAME = 1 << 28

_HEADER, _REEL, _NOTE, _AMENDED_NOTE, _END = range(1, 6)
_VERSION, _LEAD, _HEAD = struct.Struct("<H"), struct.Struct("<BI"), struct.Struct("<BIHI")
_MAX_NOTES = 1000


def check_replaceable(path: Path) -> None:
    """A slip of the tab key must not replace a graph."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise TraceError(f"{path}: this file is no trace, so it won't be replaced by one")


class Writer:
    """Each frame is with the operating system by the time that its call returns."""

    def __init__(self, file: BinaryIO, header: Header) -> None:
        self._file, self._crc = file, 0
        file.write(MAGIC + _VERSION.pack(FORMAT))
        self._write(_HEADER, encoded(header))

    def reel(self, reel: Reel) -> None:
        """It takes the place of the notes since the last."""
        self._write(_REEL, encoded(reel))

    def note(self, move: Move, *, amends: bool = False) -> None:
        """With `amends`, it takes the place of the last note."""
        self._write(_AMENDED_NOTE if amends else _NOTE, encoded(move))

    def end(self) -> None:
        """Says that nothing is missing."""
        self._write(_END, b"")

    def _write(self, kind: int, contents: bytes) -> None:
        if (size := len(contents)) > MAX_FRAME:
            raise TraceError(f"a snapshot of over {MAX_FRAME >> 20} MiB can't go into a trace")
        self._crc = zlib.crc32(contents, self._crc)
        self._file.write(_HEAD.pack(kind, size, _check(kind, size), self._crc) + contents)
        self._file.flush()


def _check(kind: int, size: int) -> int:
    """It tells an altered size from a file that was cut."""
    return zlib.crc32(_LEAD.pack(kind, size)) & 0xFFFF


class _Place(NamedTuple):
    first: int
    has_still: bool
    offset: int
    size: int


class Trace:
    """A file that has been checked from end to end, and is read a reel at a time.

    Raises `TraceError` if none of it can be used.
    """

    header: Header

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.last = 0  # the last tick that it holds
        self.is_ended = False  # if not, its game was killed or is still going, or it was cut
        self.damage = ""  # why the rest of it can't be read
        self._places: list[_Place] = []
        self._notes: list[bytes] = []
        self._tail: Reel | None = None
        with self.path.open("rb") as file:
            try:
                self._read(file)
            except TraceError as error:
                self.damage = str(error)
        if not self._places:
            raise TraceError(f"{path}: {self.damage or 'the trace ends before its first snapshot'}")

    @property
    def first(self) -> int:
        """The tick of its first snapshot."""
        return self._places[0].first

    @property
    def snapshots(self) -> list[int]:
        """The tick of each."""
        return [each.first for each in self._places if each.has_still]

    def reels(self, start: int | None = None) -> Iterator[Reel]:
        """All of them, or those from the last snapshot that is no later than a tick."""
        begin = 0
        for index, place in enumerate(self._places if start is not None else ()):
            begin = index if place.has_still and place.first <= (start or 0) else begin
        with self.path.open("rb") as file:
            for place in self._places[begin:]:
                file.seek(place.offset)
                yield decoded(file.read(place.size), Reel)
        if self._tail:
            yield self._tail

    def _read(self, file: BinaryIO) -> None:
        if (magic := file.read(len(MAGIC))) != MAGIC:
            if magic[:15] == MAGIC[:15] and not MAGIC.startswith(magic):
                raise TraceError("the trace was copied as text, which has changed its line ends")
            if not (magic and MAGIC.startswith(magic)):
                raise TraceError("this is not a trace. `wirework run --record FILE` writes one")
        if len(version := file.read(_VERSION.size)) < _VERSION.size:
            return
        if (number := _VERSION.unpack(version)[0]) > FORMAT:
            raise TraceError(f"the trace has format {number}. Upgrade Wirework to replay it")
        if number < 1:
            raise _altered(len(MAGIC))
        for index, (kind, offset, contents) in enumerate(_frames(file)):
            if self.is_ended or (kind == _HEADER) != (index == 0):
                raise _altered(offset)
            self._take(kind, offset, contents)
        if self._notes and self._places:
            moves: list[Move] = [decoded(each, Move) for each in self._notes]  # pyright: ignore[reportArgumentType]
            self._tail = Reel(self.last, moves[-1].tick, moves=packed(moves))
            self.last = self._tail.last

    def _take(self, kind: int, offset: int, contents: bytes) -> None:
        if kind == _HEADER:
            self.header = decoded(contents, Header)
        elif kind == _REEL:
            reel = decoded(contents, Reel)
            follows = reel.first == self.last if self._places else reel.still
            if not follows or reel.last < reel.first:
                raise _altered(offset)
            self._places.append(_Place(reel.first, bool(reel.still), offset, len(contents)))
            self.last, self._notes = reel.last, []
        elif kind == _AMENDED_NOTE:
            self._notes[-1:] = [contents]
        elif kind == _NOTE and len(self._notes) < _MAX_NOTES:
            self._notes.append(contents)
        elif kind == _END:
            self.is_ended = True
        else:
            raise _altered(offset)


def _frames(file: BinaryIO) -> Iterator[tuple[int, int, bytes]]:
    """Each whole frame's kind, the offset of its contents, and those."""
    offset, crc = file.tell(), 0
    while len(head := file.read(_HEAD.size)) == _HEAD.size:
        kind, size, check, wanted = _HEAD.unpack(head)
        if check != _check(kind, size) or size > MAX_FRAME:
            raise _altered(offset)
        if len(contents := file.read(size)) < size:
            if contents[-_HEAD.size : -4] == _HEAD.pack(_END, 0, _check(_END, 0), 0)[:-4]:
                raise _altered(offset)  # it has its end, so the loss is in the middle
            return
        if (crc := zlib.crc32(contents, crc)) != wanted:
            raise _altered(offset)
        yield kind, offset + _HEAD.size, contents
        offset += _HEAD.size + size


def _altered(offset: int) -> TraceError:
    return TraceError(f"the trace has been altered or damaged, near byte {offset:,}")
