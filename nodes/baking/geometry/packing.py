"""Rewrites a GLB's meshes in few bytes, by KHR_mesh_quantization and EXT_meshopt_compression."""

import json
import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....runtime.assets.geometry import unit
from ....runtime.assets.gltf.schema import TRIANGLE_STRIP, TRIANGLES
from ....runtime.packs.grids import on_grid
from ..work import Work
from .ordering import meshopt, strip_of

_QUANTIZATION, _COMPRESSION = "KHR_mesh_quantization", "EXT_meshopt_compression"
_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_CODES = {np.dtype(dtype): code for code, dtype in _DTYPES.items()}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
_VERTICES, _INDICES = 34962, 34963

Json = dict[str, Any]


class Packing(NamedTuple):
    """How a file is packed. Positions and UVs have been rounded already, and lose nothing here."""

    normal_bits: int = 8
    strips: bool = False
    compress: bool = True


def packed_glb(work: Work, glb: bytes, packing: Packing, notes: Json) -> bytes:
    """The same scene, with `notes` among its asset's extras."""
    (length,) = struct.unpack_from("<I", glb, 12)
    root = json.loads(glb[20 : 20 + length])
    packer = _Packer(root, glb[28 + length :], packing)
    primitives = [each for mesh in root.get("meshes", ()) for each in mesh["primitives"]]
    for done, primitive in enumerate(primitives):
        work.progress(done / len(primitives))
        packer.pack(primitive)
    binary = packer.finish()
    root["asset"].setdefault("extras", {}).update(notes)
    text = json.dumps(root, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN") + binary if binary else b""
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class _Packer:
    """Gives the accessors of meshes new views, and then copies the views that are still used."""

    def __init__(self, root: Json, binary: bytes, packing: Packing) -> None:
        self._root, self._old, self._packing = root, binary, packing
        self._views: list[Json] = []
        self._binary, self._unpacked = bytearray(), 0
        self._modes: dict[int, int] = {}  # by each accessor that is done: how its indices are drawn
        self._extensions: set[str] = set()

    def pack(self, primitive: Json) -> None:
        for name, number in primitive["attributes"].items():
            self._attribute(number, name.partition("_")[0])
        for target in primitive.get("targets", ()):
            for number in target.values():
                self._attribute(number, "")
        if (number := primitive.get("indices")) is not None:
            if number not in self._modes:
                self._modes[number] = self._indices(number, primitive.get("mode", TRIANGLES))
            if self._modes[number] == TRIANGLE_STRIP:
                primitive["mode"] = TRIANGLE_STRIP

    def finish(self) -> bytes:
        root, copies = self._root, dict[int, int]()
        accessors = root.get("accessors", [])
        users = [each for number, each in enumerate(accessors) if number not in self._modes]
        sparse = [e["sparse"][k] for e in accessors if "sparse" in e for k in ("indices", "values")]
        for user in (*users, *sparse, *root.get("images", ())):
            if (old := user.get("bufferView")) is None:
                continue
            if old not in copies:
                view, copies[old] = root["bufferViews"][old], len(self._views)
                start = view.get("byteOffset", 0)
                self._views.append(view | self._put(self._old[start : start + view["byteLength"]]))
            user["bufferView"] = copies[old]
        buffers: list[Json] = [{"byteLength": len(self._binary)}]
        if self._views:
            root["bufferViews"], root["buffers"] = self._views, buffers
        if self._unpacked:
            fallback = {_COMPRESSION: {"fallback": True}}
            buffers.append({"byteLength": self._unpacked, "extensions": fallback})
        for key in ("extensionsUsed", "extensionsRequired") if self._extensions else ():
            root[key] = sorted({*root.get(key, ()), *self._extensions})
        return bytes(self._binary)

    def _attribute(self, number: int, meaning: str) -> None:
        accessor = self._root["accessors"][number]
        if number in self._modes or "sparse" in accessor or "bufferView" not in accessor:
            return
        self._modes[number], values, extra = 0, self._read(accessor), {}
        if values.dtype.kind == "f" and meaning in ("NORMAL", "TANGENT", "COLOR", "WEIGHTS"):
            values = _as_fractions(values, meaning, self._packing.normal_bits)
            accessor |= {"componentType": _CODES[values.dtype], "normalized": True}
            accessor.pop("min", None)
            accessor.pop("max", None)
            self._extensions |= {_QUANTIZATION} if values.dtype.kind == "i" else set()
        elif values.dtype.kind == "f" and self._packing.compress and (grid := on_grid(values)):
            # The filter's words: a signed exponent in the top byte, over a signed mantissa.
            steps, exponent = grid
            values = (steps & 0xFFFFFF | (exponent & 0xFF) << 24).astype("<u4")
            extra = {"filter": "EXPONENTIAL"}
        rows = np.ascontiguousarray(values).view(np.uint8)
        rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))
        view = {"byteStride": rows.shape[1], "target": _VERTICES}
        self._store(accessor, rows, view, {"mode": "ATTRIBUTES", **extra})

    def _indices(self, number: int, mode: int) -> int:
        accessor = self._root["accessors"][number]
        indices = self._read(accessor).ravel()
        if (
            mode == TRIANGLES
            and self._packing.strips
            and len(s := strip_of(indices.reshape(-1, 3)))
        ):
            indices, mode = s, TRIANGLE_STRIP
        indices = indices.astype("<u2" if indices.max() < 0xFFFF else "<u4")
        accessor |= {"componentType": _CODES[indices.dtype], "count": len(indices)}
        method = {"mode": "TRIANGLES" if mode == TRIANGLES else "INDICES"}
        self._store(accessor, indices, {"target": _INDICES}, method)
        return mode

    def _read(self, accessor: Json) -> NDArray[Any]:
        view = self._root["bufferViews"][accessor["bufferView"]]
        dtype, width = np.dtype(_DTYPES[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.pop("byteOffset", 0)
        strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
        return np.ndarray((accessor["count"], width), dtype, self._old, start, strides)

    def _store(self, accessor: Json, rows: NDArray[Any], view: Json, method: Json) -> None:
        accessor["bufferView"] = len(self._views)
        if not self._packing.compress:
            self._views.append(view | self._put(rows.tobytes()))
            return
        stored = self._put(meshopt().encode_gltf_buffer(rows, method["mode"]))
        stored |= {"byteStride": rows.nbytes // len(rows), "count": len(rows), **method}
        place = {"buffer": 1, "byteOffset": self._unpacked, "byteLength": rows.nbytes}
        self._views.append(view | place | {"extensions": {_COMPRESSION: stored}})
        self._unpacked += rows.nbytes + -rows.nbytes % 4
        self._extensions.add(_COMPRESSION)

    def _put(self, data: bytes) -> Json:
        place = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return place


def _as_fractions(values: NDArray[Any], meaning: str, bits: int) -> NDArray[Any]:
    """Directions in some bits, and colours and weights in 16."""
    if meaning in ("NORMAL", "TANGENT"):
        values = np.hstack([unit(values[:, :3].astype(np.float64)), values[:, 3:]])
        return np.round(values * (2 ** (bits - 1) - 1)).astype(f"<i{bits // 8}")
    if meaning == "WEIGHTS":  # their running sum is rounded, so that they add up as they did
        return np.diff(np.round(values.cumsum(axis=1, dtype=float) * 0xFFFF), prepend=0).astype(
            "<u2"
        )
    return np.round(values.clip(0, 1) * 0xFFFF).astype("<u2")
