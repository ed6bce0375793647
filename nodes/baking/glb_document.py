"""A glTF document as it is put together, and its bytes as GLB."""

import json
import struct
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

Entry = dict[str, Any]

VERTICES, INDICES = 34962, 34963  # what a view is bound as
_COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
_SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Document:
    """Equal arrays are written once."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Entry]] = {}
        self.lights: list[Entry] = []
        self._extensions: set[str] = set()
        self._buffer = bytearray()
        self._accessors: dict[object, int] = {}

    def add(self, kind: str, entry: Entry) -> int:
        """Gives its number among the `nodes`, the `meshes` or the like."""
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1

    def extension(self, name: str, content: Entry) -> Entry:
        """The key that an entry needs, to use one."""
        self._extensions.add(name)
        return {"extensions": {name: content}}

    def view(self, content: bytes, target: int | None = None) -> int:
        """Of some bytes."""
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(content)}
        self._buffer += content + bytes(-len(content) % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def accessor(self, rows: NDArray[Any], target: int | None = None, bounded: bool = False) -> int:
        """Of an array with a row for each element."""
        content = rows.tobytes()
        key = xxhash.xxh3_128_digest(content), rows.shape, rows.dtype, target, bounded
        if key not in self._accessors:
            entry: Entry = {
                "bufferView": self.view(content, target),
                "componentType": _COMPONENTS[rows.dtype.name],
                "count": len(rows),
                "type": _SHAPES[rows.shape[1]],
            }
            if bounded:
                entry |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            self._accessors[key] = self.add("accessors", entry)
        return self._accessors[key]

    def encoded(self) -> bytes:
        """The whole file."""
        root: Entry = {"asset": {"version": "2.0", "generator": "Wirework"}, "scene": 0}
        for kind, entries in self.lists.items():  # glTF allows no empty list
            root[kind] = [{key: v for key, v in each.items() if v != []} for each in entries]
        if self._buffer:
            root["buffers"] = [{"byteLength": len(self._buffer)}]
        if self.lights:
            root |= self.extension("KHR_lights_punctual", {"lights": self.lights})
        if self._extensions:
            root["extensionsUsed"] = sorted(self._extensions)
        text = json.dumps(root, separators=(",", ":"), allow_nan=False, default=np.generic.item)
        chunks = [(b"JSON", (text + " " * (-len(text) % 4)).encode()), (b"BIN\0", self._buffer)]
        body = b"".join(struct.pack("<I", len(each)) + tag + each for tag, each in chunks if each)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
