"""Writes binary glTF. A mesh has no normals, which tells a viewer to shade it flat."""

import io
import json
import struct
from typing import Any

import numpy as np
from PIL import Image
from puppet import Clip
from shapes import Finish, Shape
from skeleton import JOINTS, PARENT, REST, Figure, offset

FLOAT, BYTE, SHORT = 5126, 5121, 5123


def glb_of(made: Shape | list[Clip]) -> bytes:
    """A shape is one mesh, with a primitive for each finish. Clips come with only the skeleton."""
    file = _File()
    if isinstance(made, Shape):
        nodes = file.model(made)
    else:
        nodes = [file.skeleton()]
        for clip in made:
            file.animation(clip)
    file.add("buffers", {"byteLength": len(file.binary)})
    file.tree["scene"] = file.add("scenes", {"nodes": nodes})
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

    def model(self, shape: Shape) -> list[int]:
        parts = [self.primitive(finish, np.array(rows)) for finish, rows in shape.corners.items()]
        node = {"mesh": self.add("meshes", {"primitives": parts})}
        if not isinstance(shape, Figure):
            return [self.add("nodes", node)]
        root, unbind = self.skeleton(), np.tile(np.eye(4), (len(JOINTS), 1, 1))
        unbind[:, 3, :3] = -np.array([REST[name] for name in JOINTS])
        matrices = self.accessor(unbind.reshape(-1, 16), FLOAT, type="MAT4")
        skin = {"joints": list(range(len(JOINTS))), "inverseBindMatrices": matrices}
        return [root, self.add("nodes", node | {"skin": self.add("skins", skin)})]

    def skeleton(self) -> int:
        """The joints are the file's first nodes."""
        for name in JOINTS:
            node = {"name": name, "translation": [round(each, 4) for each in offset(name)]}
            children = [JOINTS.index(each) for each in JOINTS if PARENT[each] == name]
            self.add("nodes", node | ({"children": children} if children else {}))
        return 0

    def animation(self, clip: Clip) -> None:
        times = self.accessor(clip.times, FLOAT, min=[0], max=[float(np.float32(clip.times[-1]))])
        samplers, channels = [], []
        for (joint, path), values in clip.tracks.items():
            target = {"node": JOINTS.index(joint), "path": path}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": self.accessor(values, FLOAT)})
        self.add("animations", {"name": clip.name, "samplers": samplers, "channels": channels})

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
            attributes["TEXCOORD_0"] = self.accessor(vertices[:, 6:8], FLOAT)
        if (shares := vertices[:, 8:]).size:
            joints = np.argsort(-shares, axis=1, kind="stable")[:, :4]
            weights = np.take_along_axis(shares, joints, axis=1)
            attributes["JOINTS_0"] = self.accessor(joints * (weights > 0), BYTE)
            attributes["WEIGHTS_0"] = self.accessor(weights / weights.sum(axis=1)[:, None], FLOAT)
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
