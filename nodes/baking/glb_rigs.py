"""Writes a skeleton, its skins, morphs and clips into a glTF document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...runtime.assets.clips import Track
from ...runtime.assets.rigs import MovingPart, Rig, Skin
from .glb_document import VERTICES, Document, Entry

_PATHS = {"position": "translation", "rotation": "rotation", "scale": "scale"}
_INTERPOLATIONS = {"step": "STEP", "linear": "LINEAR", "cubic": "CUBICSPLINE"}
_RATE = 60  # keys a second, for morphs whose own keys don't line up

Primitive = Callable[[MovingPart], Entry]


class RigWriter:
    """The joints are the document's first nodes, so they keep their numbers."""

    def __init__(self, document: Document, rig: Rig, has_levels: bool) -> None:
        self._document, self._rig, self._has_levels = document, rig, has_levels
        skeleton = rig.skeleton
        self.joints: list[Entry] = [
            {"name": name, "translation": row[:3], "rotation": row[3:7], "scale": row[7:]}
            for name, row in zip(skeleton.names, skeleton.rest.tolist(), strict=True)
        ]
        self.roots: list[int] = []
        for joint, parent in zip(self.joints, skeleton.parents.tolist(), strict=True):
            beside = self.roots if parent < 0 else self.joints[parent].setdefault("children", [])
            beside.append(document.add("nodes", joint))
        if not np.array_equal(skeleton.base, np.eye(4)):
            base = {"children": self.roots, "matrix": skeleton.base.T.ravel().tolist()}
            self.roots = [document.add("nodes", base)]
        self._morphed: dict[int, list[int]] = {}  # the slots of each node that has morphs
        self._skins: dict[tuple[bytes, bytes], int] = {}

    def nodes_of(self, parts: Sequence[MovingPart], primitive: Primitive) -> list[int]:
        """A rigid part goes on its joint's own node if it can, and otherwise gets a skin."""
        mounted: dict[int, list[MovingPart]] = {}
        skinned: list[MovingPart] = []
        for part in (each for each in parts if len(each.mesh.indices)):
            if part.skin:
                skinned.append(part)
                continue
            for at, joint in enumerate(part.joints.tolist()):
                if np.array_equal(part.inverse_binds[at], np.eye(4)) and not self._has_levels:
                    mounted.setdefault(joint, []).append(part)
                else:
                    skinned.append(_bound_to_one(part, at))
        for joint, own in mounted.items():
            self.joints[joint]["mesh"] = self._mesh(own, primitive, joint)
        nodes = []
        for part in skinned:
            nodes.append(self._document.add("nodes", entry := {"skin": self._skin(part)}))
            entry["mesh"] = self._mesh([part], primitive, nodes[-1])
        return nodes

    def write_clips(self) -> None:
        """Once every mesh has its node."""
        numbers = self._rig.skeleton.numbers
        for name, clip in self._rig.clips.items():
            tracks = clip.tracks()
            channels = [
                (
                    numbers[each.target],
                    _PATHS[each.part],
                    each.times,
                    _rows(each),
                    each.interpolation,
                )
                for each in tracks
                if each.part in _PATHS and each.target in numbers
            ]
            channels += self._weights(
                {each.target: each for each in tracks if each.part == "weight"}
            )
            entry: Entry = {"name": name, "samplers": [], "channels": []}
            for number, (node, path, times, values, interpolation) in enumerate(channels):
                sampler = {
                    "input": self._document.accessor(times[:, None], bounded=True),
                    "output": self._document.accessor(values.astype(np.float32)),
                    "interpolation": _INTERPOLATIONS[interpolation],
                }
                entry["samplers"].append(sampler)
                entry["channels"].append(
                    {"sampler": number, "target": {"node": node, "path": path}}
                )
            if channels:
                self._document.add("animations", entry)

    def _weights(self, tracks: dict[str, Track]) -> Iterator[tuple[Any, ...]]:
        """glTF keys all of a mesh's morphs together."""
        if not tracks:
            return
        morphs, (first, *_) = self._rig.morphs, tracks.values()
        keys: dict[str, Any]
        kinds = {(each.interpolation, each.times.tobytes()) for each in tracks.values()}
        if len(kinds) == 1:
            times, how = first.times, first.interpolation
            keys = {name: each.values for name, each in tracks.items()}
        else:
            times, how = np.concatenate([each.times for each in tracks.values()]), "linear"
            if any(each.interpolation != how for each in tracks.values()):
                times = np.append(times, np.arange(0, times.max(), 1 / _RATE))
            times = np.unique(times.astype(np.float32))
            keys = {name: each.at(times) for name, each in tracks.items()}
        still = np.zeros_like(keys[first.target]) + ([[0], [1], [0]] if how == "cubic" else 1)
        for node, slots in self._morphed.items():
            if any(morphs.names[slot] in keys for slot in slots):
                columns: Any = [keys.get(morphs.names[n], still * morphs.rest[n]) for n in slots]
                yield node, "weights", times, np.concatenate(columns, axis=-1).reshape(-1, 1), how

    def _skin(self, part: MovingPart) -> int:
        if (key := (part.joints.tobytes(), part.inverse_binds.tobytes())) not in self._skins:
            binds = part.inverse_binds.transpose(0, 2, 1).reshape(-1, 16).astype(np.float32)
            skin = {
                "joints": part.joints.tolist(),
                "inverseBindMatrices": self._document.accessor(binds),
            }
            self._skins[key] = self._document.add("skins", skin)
        return self._skins[key]

    def _mesh(self, parts: list[MovingPart], primitive: Primitive, node: int) -> int:
        morphs, primitives = self._rig.morphs, list(map(primitive, parts))
        slots = sorted({target.slot for part in parts for target in part.targets})
        for part, entry in zip(parts, primitives, strict=True):
            entry["attributes"] |= self._influences(part.skin) if part.skin else {}
            entry |= {"targets": [self._target(part, slot) for slot in slots]} if slots else {}
        mesh: Entry = {"primitives": primitives}
        if slots:
            self._morphed[node] = slots
            mesh["weights"] = morphs.rest[slots].tolist()
            mesh["extras"] = {"targetNames": [morphs.names[slot] for slot in slots]}
        return self._document.add("meshes", mesh)

    def _influences(self, skin: Skin) -> dict[str, int]:
        padding = (0, 0), (0, -skin.joints.shape[1] % 4)
        arrays = {"JOINTS": skin.joints.astype("u2"), "WEIGHTS": skin.weights.astype("f4")}
        return {
            f"{name}_{at // 4}": self._document.accessor(
                np.pad(rows, padding)[:, at : at + 4], VERTICES
            )
            for name, rows in arrays.items()
            for at in range(0, rows.shape[1], 4)
        }

    def _target(self, part: MovingPart, slot: int) -> dict[str, int]:
        arrays = {"POSITION": np.zeros(part.mesh.positions.shape, np.float32)}
        for target in (each for each in part.targets if each.slot == slot):
            own = {
                "POSITION": target.positions,
                "NORMAL": target.normals,
                "TANGENT": target.tangents,
            }
            for name, moves in own.items():
                if moves is not None:
                    whole = arrays.setdefault(name, np.zeros_like(arrays["POSITION"]))
                    whole[target.vertices] += moves
        accessor = self._document.accessor
        return {name: accessor(each, VERTICES, name == "POSITION") for name, each in arrays.items()}


def _rows(track: Track) -> np.ndarray:
    return track.values.reshape(-1, track.values.shape[-1])


def _bound_to_one(part: MovingPart, at: int) -> MovingPart:
    shape, one = (len(part.mesh.positions), 1), slice(at, at + 1)
    skin = Skin(np.zeros(shape, np.uint16), np.ones(shape, np.float32))
    return replace(part, joints=part.joints[one], inverse_binds=part.inverse_binds[one], skin=skin)
