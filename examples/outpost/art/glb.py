"""Writes a shape as binary glTF. It has no normals, which tells a viewer to shade it flat."""

import io
import json
import struct
from typing import Any

import numpy as np
from PIL import Image
from shapes import Finish, Shape

FLOAT, BYTE, SHORT = 5126, 5121, 5123


def glb_of(shape: Shape) -> bytes:
    """One mesh, with a primitive for each finish."""
    file = _File()
    primitives = [file.primitive(finish, np.array(rows)) for finish, rows in shape.corners.items()]
    file.add("buffers", {"byteLength": len(file.binary)})
    node = file.add("nodes", {"mesh": file.add("meshes", {"primitives": primitives})})
    file.tree["scene"] = file.add("scenes", {"nodes": [node]})
    text = json.dumps(file.tree, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(file.binary), b"BIN\0") + file.binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class _File:
    def __init__(self) -> None:
        self.tree: dict[str, Any] = {"asset": {"version": "2.0", "generator": "art/make.py"}}
        self.binary = b""

    def add(self, table: str, entry: dict[str, Any]) -> int:
        self.tree.setdefault(table, []).append(entry)
        return len(self.tree[table]) - 1

    def view(self, data: bytes) -> int:
        entry = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", entry)

    def accessor(self, values: np.ndarray, component: int, **more: Any) -> int:
        data = values.astype({FLOAT: "<f4", BYTE: "u1", SHORT: "<u2"}[component]).tobytes()
        kind = f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR"
        entry = {"componentType": component, "count": len(values), "type": kind, **more}
        return self.add("accessors", {"bufferView": self.view(data), **entry})

    def primitive(self, finish: Finish, corners: np.ndarray) -> dict[str, Any]:
        vertices, indices = np.unique(corners.round(4) + 0.0, axis=0, return_inverse=True)
        positions = vertices[:, :3].astype(np.float32)
        bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
        colors = np.pad(vertices[:, 3:6].clip(0, 1), ((0, 0), (0, 1)), constant_values=1)
        attributes = {
            "POSITION": self.accessor(positions, FLOAT, **bounds),
            "COLOR_0": self.accessor((colors * 255).round(), BYTE, normalized=True),
        }
        if finish.paint:
            attributes["TEXCOORD_0"] = self.accessor(vertices[:, 6:], FLOAT)
        order = self.accessor(indices.ravel(), SHORT)
        return {"attributes": attributes, "indices": order, "material": self.material(finish)}

    def material(self, finish: Finish) -> int:
        pbr: dict[str, Any] = {"metallicFactor": finish.metal, "roughnessFactor": finish.rough}
        entry = {"name": finish.name, "pbrMetallicRoughness": pbr, "doubleSided": finish.is_thin}
        if finish.paint:
            jpeg = io.BytesIO()
            pixels = (finish.paint().clip(0, 1) * 255).round().astype(np.uint8)
            Image.fromarray(pixels).save(jpeg, "JPEG", quality=82, optimize=True)
            image = {"bufferView": self.view(jpeg.getvalue()), "mimeType": "image/jpeg"}
            texture = self.add("textures", {"source": self.add("images", image)})
            pbr["baseColorTexture"] = {"index": texture}
        if strength := max(finish.glow):
            extension = "KHR_materials_emissive_strength"
            self.tree["extensionsUsed"] = [extension]
            entry["emissiveFactor"] = [channel / strength for channel in finish.glow]
            entry["extensions"] = {extension: {"emissiveStrength": strength}}
        return self.add("materials", entry)
