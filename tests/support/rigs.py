"""Small rigged and animated glTF files for tests."""

import base64
import json
import struct

import numpy as np

from support.model_files import Gltf

_PATHS = {"position": "translation", "rotation": "rotation", "scale": "scale", "morphs": "weights"}
_INTERPOLATIONS = {"step": "STEP", "linear": "LINEAR", "cubic": "CUBICSPLINE"}


def turn(degrees, axis=(0, 0, 1)):
    """A quaternion, as xyzw."""
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis) / np.linalg.norm(axis)).tolist(), float(np.cos(half))]


def column(heights, radius=0.1):
    """The positions and triangles of a closed square tube up Y, with a ring at each height."""
    ring = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1)]) * radius
    positions = [(x, y, z) for y in heights for x, z in ring]
    top = len(positions) - 4
    quads = [(3, 2, 1, 0), (top, top + 1, top + 2, top + 3)]
    for low in range(0, top, 4):
        quads += [
            (low + a, low + (a + 1) % 4, low + 4 + (a + 1) % 4, low + 4 + a) for a in range(4)
        ]
    triangles = [each for a, b, c, d in quads for each in ((a, b, c), (a, c, d))]
    return np.array(positions), np.array(triangles)


class Figure(Gltf):
    """A file that starts empty. Nodes are named by their names, or by their numbers."""

    def __init__(self):
        dict.__init__(self, asset={"version": "2.0"}, scenes=[{"nodes": []}], nodes=[])

    def number(self, node):
        names = [each.get("name") for each in self["nodes"]]
        return node if isinstance(node, int) else names.index(node)

    def joint(self, name, parent=None, position=(0, 0, 0), **more):
        """Adds a node. `more` are glTF's own keys, such as `rotation`, `scale` and `camera`."""
        index = self.add("nodes", name=name, translation=list(position), **more)
        above = None if parent is None else self["nodes"][self.number(parent)]
        (above.setdefault("children", []) if above else self["scenes"][0]["nodes"]).append(index)
        return index

    def rest_matrix(self, node):
        index = self.number(node)
        entry, matrix = self["nodes"][index], np.eye(4)
        *axis, w = entry.get("rotation", (0, 0, 0, 1))
        cross = np.cross(np.eye(3), axis)
        matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * entry.get("scale", 1)
        matrix[:3, 3] = entry["translation"]
        above = [n for n, each in enumerate(self["nodes"]) if index in each.get("children", ())]
        return self.rest_matrix(above[0]) @ matrix if above else matrix

    def mesh(self, name, positions, triangles, parent=None, *, weights=None, morphs=None, **more):
        """Adds a node with a mesh, and gives its primitive.

        `weights` is {joint: a weight for each vertex}, bound at rest. `morphs` is {name: a move for
        each vertex}. `more` may have a `color`, and keys for the node.
        """
        pbr = {"baseColorFactor": list(more.pop("color", (1, 1, 1, 1))), "metallicFactor": 0}
        primitive = {
            "attributes": {"POSITION": self.accessor(positions)},
            "indices": self.accessor(np.ravel(triangles), "u2"),
            "material": self.add("materials", name=name, pbrMetallicRoughness=pbr),
        }
        mesh = {"primitives": [primitive]}
        if morphs:
            primitive["targets"] = [{"POSITION": self.accessor(each)} for each in morphs.values()]
            mesh["extras"] = {"targetNames": list(morphs)}
        if weights:
            more["skin"] = self._skin(primitive["attributes"], weights)
        self.joint(name, parent, mesh=self.add("meshes", **mesh), **more)
        return primitive

    def _skin(self, attributes, weights):
        shares = np.pad(np.transpose(list(weights.values())), ((0, 0), (0, -len(weights) % 4)))
        order = np.argsort(-shares, axis=1, kind="stable")
        shares = np.take_along_axis(shares, order, axis=1)
        for number in range(-(-np.count_nonzero(shares, axis=1).max() // 4)):
            four = np.s_[:, number * 4 : number * 4 + 4]
            attributes[f"JOINTS_{number}"] = self.accessor(order[four] % len(weights), "u2")
            attributes[f"WEIGHTS_{number}"] = self.accessor(shares[four])
        inverses = self.accessor([np.linalg.inv(self.rest_matrix(j)).T.ravel() for j in weights])
        self["accessors"][inverses]["type"] = "MAT4"
        return self.add("skins", joints=[*map(self.number, weights)], inverseBindMatrices=inverses)

    def keys(self, clip, node, channel, times, values, interpolation="linear"):
        """Adds a track to a clip, and gives its sampler.

        `channel` is position, rotation, scale or morphs (a row has all of the node's weights).
        A cubic key is three rows: its tangent in, its value, and its tangent out.
        """
        clips = self.setdefault("animations", [])
        if clip not in [each["name"] for each in clips]:
            clips.append({"name": clip, "channels": [], "samplers": []})
        animation = next(each for each in clips if each["name"] == clip)
        target = {"node": self.number(node), "path": _PATHS[channel]}
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        width = {"morphs": (), "rotation": (4,)}.get(channel, (3,))
        sampler = {
            "input": self.accessor(times, min=[float(min(times))], max=[float(max(times))]),
            "output": self.accessor(np.reshape(values, (-1, *width))),
            "interpolation": _INTERPOLATIONS[interpolation],
        }
        animation["samplers"].append(sampler)
        return sampler

    def save(self, path):
        """As binary glTF if the name ends in .glb."""
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix != ".glb":
            return super().save(path)
        data, views = b"", []
        for view in self.get("bufferViews", ()):
            views.append(view | {"buffer": 0, "byteOffset": len(data)})
            data += base64.b64decode(self["buffers"][view["buffer"]]["uri"].partition(",")[2])
            data += bytes(-len(data) % 4)
        text = json.dumps(self | {"buffers": [{"byteLength": len(data)}], "bufferViews": views})
        text += " " * (-len(text) % 4)
        head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
        path.write_bytes(head + text.encode() + struct.pack("<I4s", len(data), b"BIN\0") + data)
        return path


def arm(*, with_mesh=True, prefix=""):
    """A skinned column 2 m tall. Save it with `arm().save(folder / "arm.glb")`.

    Joints, straight up Y: root (0), shoulder (0), elbow (1 m) and hand (2 m). The morph `bulge`
    doubles the width at the elbow. Each clip lasts a second, and is linear:

        rest   holds the elbow straight
        bend   turns the elbow from 0 to 90 degrees about Z, so the hand ends at (-1, 1, 0)
        swing  turns the shoulder from 0 to 90 degrees about X, so the hand ends at (0, 0, 2)
        walk   moves the root from 0 to 2 m along Z
        flex   takes `bulge` from 0 to 1 (only with the mesh)
    """
    figure = Figure()
    root, shoulder, elbow, hand = (prefix + each for each in ("root", "shoulder", "elbow", "hand"))
    figure.joint(root)
    figure.joint(shoulder, root)
    figure.joint(elbow, shoulder, (0, 1, 0))
    figure.joint(hand, elbow, (0, 1, 0))
    figure.keys("rest", elbow, "rotation", [0, 1], [turn(0), turn(0)])
    figure.keys("bend", elbow, "rotation", [0, 1], [turn(0), turn(90)])
    figure.keys("swing", shoulder, "rotation", [0, 1], [turn(0), turn(90, (1, 0, 0))])
    figure.keys("walk", root, "position", [0, 1], [(0, 0, 0), (0, 0, 2)])
    if with_mesh:
        positions, triangles = column([0, 0.5, 1, 1.5, 2])
        lower = np.repeat([0, 0, 0.5, 1, 1], 4)
        weights = {root: 0 * lower, shoulder: 1 - lower, elbow: lower, hand: 0 * lower}
        bulge = positions * (1, 0, 1) * (positions[:, 1:2] == 1)
        figure.mesh("skin", positions, triangles, weights=weights, morphs={"bulge": bulge})
        figure.keys("flex", "skin", "morphs", [0, 1], [0, 1])
    return figure
