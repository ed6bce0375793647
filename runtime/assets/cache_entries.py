"""The bytes of one entry in the cache: a checksum, a MessagePack head, and then the arrays.

A model may have thousands of meshes, so those are rows of a table, and arrays of one kind lie end
to end. Every array that is read is a view of the file, or of one copy of it if that is small.
"""

import math
import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

import msgspec
import numpy as np
import xxhash

from .model import Mesh, Model, Part
from .records import Entry, entries_of, rebuilt

_START = struct.Struct("<16sQ")  # the checksum of all that follows it, and the head's length
_ALIGNMENT = 64
_LEAST_MAPPED = 16 << 20  # a mapping holds its file open, and a process may have only 256
_NONE = -1  # in place of an array's number

_Kind = tuple[str, tuple[int, ...]]  # an array's type, and the shape of one of its rows


class _Head(msgspec.Struct, array_like=True):
    pools: list[tuple[_Kind, int]]  # with the number of rows
    spans: list[int]  # of each array: its pool, and its first and last row
    meshes: list[int]  # of each: its indices, positions, normals, colors and tangents
    uvs: list[int]  # of each set: its mesh, its number, and its array
    parts: list[int]  # of each: its mesh, material and matrices
    rest: list[Entry]
    forms: list[
        Entry
    ]  # its rig and its detail, which may refer to the materials, the meshes and the parts


def write_entry(file: BinaryIO, key: str, asset: Model | np.ndarray) -> None:
    """Writes an asset to an empty file. Under any other key it will count as damaged."""
    arrays = _Arrays()
    head = _head_of(asset, arrays)
    text, checksum = msgspec.msgpack.encode(head), xxhash.xxh3_128(key.encode())
    file.write(bytes(checksum.digest_size))
    start = struct.pack("<Q", len(text)) + text + bytes(-(_START.size + len(text)) % _ALIGNMENT)
    for piece in (start, *arrays.pieces()):
        checksum.update(piece)
        file.write(piece)
    file.seek(0)
    file.write(checksum.digest())


def read_entry(file: BinaryIO, key: str) -> Any:
    """The asset, or None if the file is not just as it was written."""
    if len(content := _content_of(file)) < _START.size:
        return None
    written, length = _START.unpack_from(content.data)
    checksum = xxhash.xxh3_128(key.encode())
    checksum.update(content.data[len(written) :])
    if checksum.digest() != written:
        return None
    at = _START.size + length
    head, pools = msgspec.msgpack.decode(content.data[_START.size : at], type=_Head), []
    for (dtype, row), rows in head.pools:
        at += -at % _ALIGNMENT
        pools.append(np.ndarray((rows, *row), dtype, content, at))
        at += pools[-1].nbytes
    return _asset_of(head, [pools[pool][start:end] for pool, start, end in _rows(head.spans, 3)])


def _content_of(file: BinaryIO) -> np.ndarray:
    """Writable, as the readers' own arrays are. That never changes the file."""
    if os.fstat(file.fileno()).st_size < _LEAST_MAPPED:
        return np.fromfile(file, np.uint8)
    return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY), np.uint8)


class _Arrays:
    """Numbers each array, and gives it some rows of the pool of its kind."""

    def __init__(self) -> None:
        self.spans: list[int] = []
        self._numbers: dict[int, int] = {id(None): _NONE}
        self._kinds: dict[tuple[np.dtype[Any], tuple[int, ...]], int] = {}
        self._members: list[list[np.ndarray]] = []
        self._rows: list[int] = []

    def number(self, array: Any) -> int:
        if (number := self._numbers.get(id(array))) is None:
            pool = self._kinds.setdefault((array.dtype, array.shape[1:]), len(self._kinds))
            if pool == len(self._rows):
                self._members.append([])
                self._rows.append(0)
            number = self._numbers[id(array)] = len(self.spans) // 3
            self._members[pool].append(array)
            self.spans += pool, self._rows[pool], self._rows[pool] + len(array)
            self._rows[pool] += len(array)
        return number

    def pools(self) -> list[tuple[_Kind, int]]:
        return [((dtype.str, row), self._rows[n]) for (dtype, row), n in self._kinds.items()]

    def pieces(self) -> Iterator[Any]:
        for (dtype, row), pool in self._kinds.items():
            yield from (np.ascontiguousarray(each).data for each in self._members[pool])
            yield bytes(-self._rows[pool] * math.prod(row) * dtype.itemsize % _ALIGNMENT)


def _head_of(asset: Model | np.ndarray, arrays: _Arrays) -> _Head:
    head, number, rest = _Head([], arrays.spans, [], [], [], [], []), arrays.number, asset

    def store(array: np.ndarray, _is_image: bool) -> Entry:
        return {"array": number(array)}

    if isinstance(asset, Model):
        meshes, materials = dict[Mesh, int](), dict[Any, int]()
        for part in asset.parts:
            material = materials.setdefault(part.material, len(materials))
            head.parts += meshes.setdefault(part.mesh, len(meshes)), material, number(part.matrices)
        for mesh, place in meshes.items():
            own = mesh.indices, mesh.positions, mesh.normals, mesh.colors, mesh.tangents
            head.meshes += map(number, own)
            for uv_set, uvs in mesh.uvs.items():
                head.uvs += place, uv_set, number(uvs)
        boxes = np.array([mesh.box for mesh in meshes], np.float32)
        rest = tuple(materials), boxes, asset.cameras, asset.lights
        if asset.rig or asset.detail:
            known = *materials, *meshes, *asset.parts
            head.forms = entries_of((asset.rig, asset.detail), store, known)
    head.rest = entries_of(rest, store)
    head.pools = arrays.pools()
    return head


def _asset_of(head: _Head, arrays: list[Any]) -> Model | np.ndarray:
    def fetch(entry: Entry) -> np.ndarray:
        return arrays[entry["array"]]

    rest = rebuilt(head.rest, fetch)
    if isinstance(rest, np.ndarray):
        return rest
    materials, boxes, cameras, lights = rest
    arrays.append(None)  # which `_NONE` picks
    uvs: list[dict[int, Any]] = [{} for _ in range(len(boxes))]
    for place, uv_set, number in _rows(head.uvs, 3):
        uvs[place][uv_set] = arrays[number]
    columns = _rows([arrays[number] for number in head.meshes], 5)
    meshes = [
        _made(Mesh, indices=i, positions=p, normals=n, colors=c, uvs=sets, tangents=t, box=box)
        for (i, p, n, c, t), sets, box in zip(columns, uvs, boxes, strict=True)
    ]
    parts = [
        _made(Part, mesh=meshes[mesh], material=materials[material], matrices=arrays[matrices])
        for mesh, material, matrices in _rows(head.parts, 3)
    ]
    forms = rebuilt(head.forms, fetch, known=(*materials, *meshes, *parts)) if head.forms else ()
    return Model(tuple(parts), cameras, lights, *forms)


def _made(record: Any, **fields: Any) -> Any:
    """Three times as fast as a frozen class's own `__init__`, and it can fill a cached property."""
    made = object.__new__(record)
    object.__setattr__(made, "__dict__", fields)
    return made


def _rows(values: list[Any], width: int) -> Iterator[tuple[Any, ...]]:
    return zip(*[iter(values)] * width, strict=True)
