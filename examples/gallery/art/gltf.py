"""Writes a model as binary glTF, with a primitive for each paint."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np
from kit import Model, Paint

_STRENGTH = "KHR_materials_emissive_strength"


def glb_of(model: Model) -> bytes:
    """The whole file."""
    tree: dict[str, Any] = defaultdict(list, asset={"version": "2.0"}, scene=0)
    binary, primitives = bytearray(), []

    def view_of(data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)}
        binary.extend(data + bytes(-len(data) % 4))
        tree["bufferViews"].append(view)
        return len(tree["bufferViews"]) - 1

    def store(values: np.ndarray) -> int:
        entry: dict[str, Any] = {"componentType": 5123, "type": "SCALAR"}
        if values.ndim > 1:
            entry = {"componentType": 5126, "type": f"VEC{values.shape[1]}"}
            entry |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        view = view_of(values.tobytes())
        tree["accessors"].append({"bufferView": view, "count": len(values)} | entry)
        return len(tree["accessors"]) - 1

    for number, (paint, triangles) in enumerate(model.triangles.items()):
        corners = np.concatenate(triangles).reshape(-1, 8).round(4) + 0.0
        vertices, order = np.unique(corners.astype("<f4"), axis=0, return_inverse=True)
        attributes = {"POSITION": store(vertices[:, :3]), "NORMAL": store(vertices[:, 3:6])}
        if model.has_uvs:
            attributes["TEXCOORD_0"] = store(vertices[:, 6:])
        if model.shade:
            attributes["COLOR_0"] = store(model.shade(vertices[:, :3]).round(3).astype("<f4"))
        indices = store(order.ravel().astype("<u2"))
        primitives.append({"attributes": attributes, "indices": indices, "material": number})
        tree["materials"].append(material := _material(paint))
        if paint.picture:
            material["pbrMetallicRoughness"]["baseColorTexture"] = {"index": len(tree["images"])}
            material["alphaMode"] = "MASK"
            tree["textures"].append({"source": len(tree["images"])})
            tree["images"].append({"bufferView": view_of(paint.picture), "mimeType": "image/png"})
    if any(paint.glow for paint in model.triangles):
        tree["extensionsUsed"] = [_STRENGTH]
    tree |= {"meshes": [{"primitives": primitives}], "buffers": [{"byteLength": len(binary)}]}
    tree |= {"nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}
    text = json.dumps(tree, separators=(",", ":")).encode()
    body = b""
    for name, chunk in ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN", binary)):
        body += struct.pack("<I4s", len(chunk), name) + chunk
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _material(paint: Paint) -> dict[str, Any]:
    color = [round((byte / 255) ** 2.2, 4) for byte in bytes.fromhex(paint.color[1:])]
    factors = {"metallicFactor": paint.metal, "roughnessFactor": paint.rough}
    entry = {"name": paint.name, "doubleSided": paint.is_thin}
    if paint.glow:
        entry |= {
            "emissiveFactor": color,
            "extensions": {_STRENGTH: {"emissiveStrength": paint.glow}},
        }
    return entry | {"pbrMetallicRoughness": {"baseColorFactor": [*color, 1], **factors}}
