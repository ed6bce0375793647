"""Writes a model as GLB, which `load_model` and other programs read back."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...runtime.assets.model import Floats, Mesh, Model, Part
from ...runtime.world.components import Camera, Light
from .glb_document import INDICES, VERTICES, Document, Entry
from .glb_materials import Materials
from .glb_rigs import RigWriter
from .work import BakeError

_MODES = {1: 0, 2: 1, 3: 4}  # glTF's, by the corners of a shape


def glb_of(model: Model, jpeg: bool = False) -> bytes:
    """Its levels of detail are `MSFT_lod`'s. What they, or its parts, share is written once."""
    writer = _Writer(model, jpeg)
    levels = [each.model(model) for each in model.detail.levels] if model.detail else []
    full, *lower = (writer.nodes_of(each) for each in (model, *levels))
    document = writer.document
    if lower:
        named = enumerate(lower, 1)
        ids = [document.add("nodes", {"name": f"LOD{n}", "children": own}) for n, own in named]
        group = {"name": "LOD0", "children": full, **document.extension("MSFT_lod", {"ids": ids})}
        full = [document.add("nodes", group)]
    document.add("scenes", {"nodes": [*writer.roots, *full, *writer.fittings(model)]})
    if writer.rig:
        writer.rig.write_clips()
    return document.encoded()


class _Writer:
    def __init__(self, model: Model, jpeg: bool) -> None:
        self.document = Document()
        self._materials = Materials(self.document, jpeg)
        self._attributes = functools.cache(self._attributes_of)
        self.rig = model.rig and RigWriter(self.document, model.rig, bool(model.detail))
        self.roots = self.rig.roots if self.rig else []

    def nodes_of(self, level: Model) -> list[int]:
        """Parts that stand in the same places are the primitives of one mesh."""
        groups: dict[bytes, list[Part]] = {}
        for part in level.rig.fixed if level.rig else level.parts:
            if len(part.mesh.indices):
                groups.setdefault(part.matrices.tobytes(), []).append(part)
        nodes = []
        for parts in groups.values():
            mesh = self.document.add("meshes", {"primitives": [*map(self.primitive, parts)]})
            nodes += [self._node({"mesh": mesh}, each) for each in parts[0].matrices]
        if self.rig and level.rig:
            nodes += self.rig.nodes_of(level.rig.parts, self.primitive)
        return nodes

    def primitive(self, part: Any) -> Entry:
        indices = part.mesh.indices
        kind = np.uint16 if len(part.mesh.positions) < 0xFFFF else np.uint32
        return {
            "attributes": dict(self._attributes(part.mesh)),
            "indices": self.document.accessor(indices.reshape(-1, 1).astype(kind), INDICES),
            "material": self._materials.number(part.material),
            "mode": _MODES[indices.shape[1]],
        }

    def fittings(self, model: Model) -> Sequence[int]:
        """The nodes of its cameras and lights, but for those that ride on joints."""
        document, rig, nodes = self.document, model.rig, []
        entries = [
            (
                {"name": each.name, "camera": document.add("cameras", _camera(each.lens))},
                each.matrix,
                rig.cameras.get(number) if rig else None,
            )
            for number, each in enumerate(model.cameras)
        ]
        for number, (light, matrix) in enumerate(model.lights):
            use = document.extension("KHR_lights_punctual", {"light": number})
            document.lights.append(_light(light))
            entries.append((use, matrix, rig.lights.get(number) if rig else None))
        for entry, matrix, joint in entries:
            if self.rig and joint is not None:
                self.rig.joints[joint].update(entry | self.rig.joints[joint])
            else:
                nodes.append(self._node(entry, matrix))
        return nodes

    def _node(self, entry: Entry, matrix: Floats) -> int:
        placed = {} if (matrix == np.eye(4)).all() else {"matrix": matrix.T.ravel().tolist()}
        return self.document.add("nodes", entry | placed)

    def _attributes_of(self, mesh: Mesh) -> dict[str, int]:
        if not np.isfinite(mesh.positions).all():
            raise BakeError("some of the model's positions are not finite numbers")
        arrays = {"POSITION": mesh.positions, "TANGENT": mesh.tangents, "COLOR_0": mesh.colors}
        arrays["NORMAL"] = mesh.normals if mesh.normals.any() else None
        for number in range(max(mesh.uvs, default=-1) + 1):  # glTF allows no gap
            arrays[f"TEXCOORD_{number}"] = mesh.uvs.get(number, mesh.uvs[max(mesh.uvs)])
        return {
            name: self.document.accessor(each.astype("f4"), VERTICES, bounded=name == "POSITION")
            for name, each in arrays.items()
            if each is not None
        }


def _camera(lens: Camera) -> Entry:
    depth = {"znear": lens.near, **({"zfar": lens.far} if math.isfinite(lens.far) else {})}
    if lens.projection == "orthographic":
        box = {"xmag": lens.height / 2 * (lens.aspect or 1), "ymag": lens.height / 2}
        return {"type": "orthographic", "orthographic": box | depth}
    cone = {"yfov": math.radians(lens.fov), **({"aspectRatio": lens.aspect} if lens.aspect else {})}
    return {"type": "perspective", "perspective": cone | depth}


def _light(light: Light) -> Entry:
    entry: Entry = {"color": list(light.color)[:3], "intensity": light.intensity * math.pi}
    if light.kind == "ambient":
        raise BakeError("glTF has no ambient light. Put it in the scene")
    if light.kind == "sun":
        return entry | {"type": "directional"}
    if light.kind == "spot":
        inner = 0.8 * light.angle if light.inner_angle is None else light.inner_angle
        angles = {"innerConeAngle": inner, "outerConeAngle": light.angle}
        entry["spot"] = {name: math.radians(each) for name, each in angles.items()}
    return entry | {"type": light.kind, "range": light.range}
