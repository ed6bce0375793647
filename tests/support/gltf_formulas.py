"""Animation, morphing and skinning as the glTF 2.0 specification words them, slow and plain.

It shares no code with the product, not even to read the file.
"""

import base64
import json
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_SIZES = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def slerp(start, end, t):
    dot = float(np.dot(start, end))
    angle, sign = np.arccos(min(abs(dot), 1)), -1 if dot < 0 else 1
    if angle < 1e-6:
        return (1 - t) * start + sign * t * end
    return (np.sin(angle * (1 - t)) * start + sign * np.sin(angle * t) * end) / np.sin(angle)


def sample(times, values, interpolation, time, is_rotation=False):
    """Appendix C. `values` has a row for each key, or three for "CUBICSPLINE"."""
    times, values = np.asarray(times, float), np.asarray(values, float)
    is_cubic = interpolation == "CUBICSPLINE"
    values = values.reshape(len(times), 3 if is_cubic else 1, -1)
    points = values[:, 1 if is_cubic else 0]
    k = int(np.sum(times <= np.float32(time))) - 1
    if k < 0 or k == len(times) - 1 or interpolation == "STEP":
        found = points[max(k, 0)]
    else:
        duration = times[k + 1] - times[k]
        t = (time - times[k]) / duration
        if is_cubic:
            found = (
                (2 * t**3 - 3 * t**2 + 1) * points[k]
                + duration * (t**3 - 2 * t**2 + t) * values[k, 2]
                + (-2 * t**3 + 3 * t**2) * points[k + 1]
                + duration * (t**3 - t**2) * values[k + 1, 0]
            )
        elif is_rotation:
            found = slerp(*(each / np.linalg.norm(each) for each in points[k : k + 2]), t)
        else:
            found = (1 - t) * points[k] + t * points[k + 1]
    return found / np.linalg.norm(found) if is_rotation else found


def matrix(translation, rotation, scale):
    """T * R * S."""
    x, y, z, w = np.asarray(rotation, float) / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    found = np.eye(4)
    found[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) @ np.diag(scale)
    found[:3, 3] = translation
    return found


def model_matrices(joints, parents, base):
    """Of one character's (joints, 10), each after its parent."""
    found = []
    for each, parent in zip(joints, parents, strict=True):
        above = base if parent < 0 else found[parent]
        found.append(above @ matrix(each[:3], each[3:7], each[7:]))
    return np.array(found)


def morphed(attribute, targets, weights):
    return attribute + sum(weight * each for weight, each in zip(weights, targets, strict=True))


def skin_matrices(joints, weights, joint_matrices):
    """Each vertex's weighted sum of its joints' matrices, which include the inverse binds."""
    return (np.asarray(weights)[:, :, None, None] * joint_matrices[joints]).sum(axis=1)


def skinned(positions, joints, weights, joint_matrices):
    each = skin_matrices(joints, weights, joint_matrices)
    return np.einsum("vij,vj->vi", each[:, :3, :3], positions) + each[:, :3, 3]


class Drawn(NamedTuple):
    node: int
    primitive: dict
    positions: np.ndarray
    normals: np.ndarray | None


class Gltf:
    """A .gltf or .glb file. An animation is given by its name or its number."""

    def __init__(self, path):
        content, binary = Path(path).read_bytes(), b""
        if content[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", content, 12)
            content, binary = content[20 : 20 + length], content[28 + length :]
        self.json = json.loads(content)
        self.nodes = self.json["nodes"]
        self._buffers, self._read = [], {}
        for uri in (each.get("uri") for each in self.json["buffers"]):
            if uri and uri.startswith("data:"):
                self._buffers.append(base64.b64decode(uri.partition(",")[2]))
            else:
                self._buffers.append((Path(path).parent / uri).read_bytes() if uri else binary)

    def accessor(self, number):
        if number not in self._read:
            entry = self.json["accessors"][number]
            dtype, size = np.dtype(_TYPES[entry["componentType"]]), _SIZES[entry["type"]]
            found = np.zeros((entry["count"], size), dtype)
            if "bufferView" in entry:
                found[:] = self._rows(entry, dtype, found.shape)
            if sparse := entry.get("sparse"):
                kind, count = np.dtype(_TYPES[sparse["indices"]["componentType"]]), sparse["count"]
                where = self._rows(sparse["indices"], kind, (count, 1)).ravel()
                found[where] = self._rows(sparse["values"], dtype, (count, size))
            if entry.get("normalized"):
                found = np.maximum(found / np.iinfo(dtype).max, -1)
            self._read[number] = found
        return self._read[number]

    def animation(self, which):
        every = self.json["animations"]
        return every[which] if isinstance(which, int) else {a.get("name"): a for a in every}[which]

    def animated(self, animation, time):
        """{(node, path): value}."""
        found, entry = {}, self.animation(animation)
        for channel in entry["channels"]:
            sampler, target = entry["samplers"][channel["sampler"]], channel["target"]
            keys = self.accessor(sampler["input"]).ravel(), self.accessor(sampler["output"])
            kind, path = sampler.get("interpolation", "LINEAR"), target["path"]
            found[target["node"], path] = sample(*keys, kind, time, path == "rotation")
        return found

    def world_matrices(self, animated):
        """Of each node in the scene, by its number."""
        found = {}

        def visit(number, above):
            node = self.nodes[number]
            defaults = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
            parts = (animated.get((number, k), node.get(k, v)) for k, v in defaults.items())
            own = np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else matrix(*parts)
            found[number] = above @ own
            for child in node.get("children", ()):
                visit(child, found[number])

        for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]:
            visit(root, np.eye(4))
        return found

    def vertices(self, animation, time):
        """Each primitive in the scene, in world space. With no animation, at rest."""
        return self.drawn({} if animation is None else self.animated(animation, time))

    def drawn(self, animated):
        world = self.world_matrices(animated)
        return [
            self._drawn(number, primitive, animated, world)
            for number in world
            if "mesh" in self.nodes[number]
            for primitive in self.json["meshes"][self.nodes[number]["mesh"]]["primitives"]
        ]

    def _drawn(self, number, primitive, animated, world):
        node, attributes = self.nodes[number], primitive["attributes"]
        targets = primitive.get("targets", ())
        weights = self.json["meshes"][node["mesh"]].get("weights", [0] * len(targets))
        weights = animated.get((number, "weights"), node.get("weights", weights))

        def read(name):
            own = self.accessor(attributes[name]).astype(float)
            moves = [self.accessor(each[name]) if name in each else 0 for each in targets]
            return morphed(own, moves, weights[: len(targets)])

        def sets(name):
            names = sorted(each for each in attributes if each.startswith(name))
            return np.hstack([self.accessor(attributes[each]) for each in names])

        positions, normals = read("POSITION"), None
        placing = np.broadcast_to(world[number], (len(positions), 4, 4))
        if "skin" in node:  # and then its own transform is ignored
            skin = self.json["skins"][node["skin"]]
            joints = np.array([world[each] for each in skin["joints"]])
            if "inverseBindMatrices" in skin:
                binds = self.accessor(skin["inverseBindMatrices"])[: len(joints)]
                joints = joints @ binds.reshape(-1, 4, 4).transpose(0, 2, 1)
            placing = skin_matrices(sets("JOINTS_"), sets("WEIGHTS_"), joints)
        if "NORMAL" in attributes:
            normals = np.einsum("vji,vj->vi", np.linalg.pinv(placing[:, :3, :3]), read("NORMAL"))
            normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
        positions = np.einsum("vij,vj->vi", placing[:, :3, :3], positions) + placing[:, :3, 3]
        return Drawn(number, primitive, positions, normals)

    def _rows(self, entry, dtype, shape):
        view = self.json["bufferViews"][entry["bufferView"]]
        start = view.get("byteOffset", 0) + entry.get("byteOffset", 0)
        strides = view.get("byteStride", dtype.itemsize * shape[1]), dtype.itemsize
        return np.ndarray(shape, dtype, self._buffers[view["buffer"]], start, strides)
