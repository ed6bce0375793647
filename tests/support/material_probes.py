"""Reads the values of a material's nodes at every pixel. One shader serves many readings."""

import dataclasses

import numpy as np

from support.model_files import SQUARE_UVS, Gltf
from support.passes import drawn
from support.pictures import HERE, facing_view
from wirework.compiler.kinds.material.previews import material_class
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphBuilder
from wirework.nodes import Color
from wirework.nodes.library.render.drawing import clear
from wirework.runtime.world import Camera, MaterialOverride
from wirework.runtime.world.looks import Look

SIDE = 16
# At the pixels' centres, top row first, on a square that fills the picture.
V, U = (np.indices((SIDE, SIDE)) + 0.5) / SIDE
X, Y = 2 * U - 1, 1 - 2 * V
FLAT_LENS = Camera(near=90, far=110, projection="orthographic", height=2)
MAPS = ("base_color", "metallic_roughness", "normal", "occlusion", "emissive")
_SHOW = "void main() { pixel = vec4(surface().emissive, 1.0); }"


def compiled(path):
    """The class of a material. Its images have whole paths, for a renderer in any folder."""
    workspace = Workspace(path)
    unit = workspace.compile(path)
    assert not unit.diagnostics, "\n".join(map(str, unit.diagnostics))
    made = material_class(unit)

    def whole(name):
        return name and str(workspace.root / name)

    made.samplers = {k: each._replace(path=whole(each.path)) for k, each in made.samplers.items()}
    made.inputs = {
        name: each._replace(default=whole(each.default)) if each.type == "texture" else each
        for name, each in made.inputs.items()
    }
    return made


def wearing(view, graph, **values):
    """The view with all its models in one material. Text is the path for a texture."""
    textures = tuple((name, each) for name, each in values.items() if isinstance(each, str))
    numbers = {
        name: np.resize(np.float32(each), (1, 4))
        for name, each in values.items()
        if not isinstance(each, str)
    }
    look = Look(overrides=(MaterialOverride(graph=graph, textures=textures),))
    inputs = dict.fromkeys(view.models, numbers)
    return dataclasses.replace(view, looks=[look], material_inputs=inputs)


def square(**material):
    file = Gltf(**material)
    file.attributes["TEXCOORD_0"] = file.accessor(SQUARE_UVS)
    return file


def flat_view(models):
    view = facing_view(models)
    return dataclasses.replace(view, camera=(FLAT_LENS, view.camera[1]))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def vectors(*parts):
    return np.dstack(np.broadcast_arrays(*parts, U)[:-1])


class Probe:
    """A material of some nodes, each `name=(type, ports)`. A port's `"<wire"` is a wire.

    Each reading is an expression that gives a vec3, in which `node__port` is that output.
    """

    def __init__(self, folder, readings, settings=(), **nodes):
        graph = GraphBuilder.new(folder / "probe.graph.toml", "material", **dict(settings))
        graph.input("which", "int", default=0)
        for name, (kind, ports) in nodes.items():
            graph.add(name, kind, **{port: _written(each) for port, each in ports.items()})
        shown = [0, 0, 0]
        for number, text in enumerate(readings):
            words = "".join(each if each.isalnum() or each == "_" else " " for each in text).split()
            wires = {w: {"from": w.replace("__", ".")} for w in words if w.split("__")[0] in nodes}
            choice = f"({text}) if which == {number} else vec3(0) + rest"
            shown = graph.add(
                f"at{number}", "math.expression", expression=choice, rest=shown, **wires
            )
        graph.output("emissive", shown)
        self._readings, self.graph = readings, compiled(graph.save())
        self._square = square().save(folder / "square.gltf")

    def view(self, reading, model=None, at=HERE):
        view = flat_view({model or self._square: [at]})
        return wearing(view, self.graph, which=self._readings.index(reading))

    def __call__(self, reading, model=None, at=HERE, time=0.0):
        """(SIDE, SIDE, 3) values."""
        return shown(self.view(reading, model, at), time=time)


def shown(view, time=0.0, before=None):
    """What each surface emits. With `before`, that draws the opaque parts' stand-in first."""

    def make(frame):
        target = clear(frame, Color(0, 0, 0, 1))
        if before:
            before(frame, target)
        frame.draw_models(target, _SHOW, parts="blended" if before else "opaque")
        return frame.color(target)

    return drawn(make, (SIDE, SIDE), view, time)[::-1, :, :3]


def mapped_square(uv_set=0, **use):
    """A square with all five maps, each of random pixels, and vertex colours."""
    file = square(color=(0.9, 0.8, 0.7, 0.9), emissiveFactor=[0.1, 0.2, 0.3])
    random = np.random.default_rng(2)
    file.pbr |= {"metallicFactor": 0.7, "roughnessFactor": 0.8}
    file.attributes["COLOR_0"] = file.accessor(random.uniform(0.5, 1, (4, 4)))
    file.attributes["TEXCOORD_1"] = file.accessor([(2 * v, u) for u, v in SQUARE_UVS])
    file.images = dict(zip(MAPS, random.integers(60, 256, (5, 4, 4, 4)), strict=True))
    file.images["normal"][..., 2] = 230
    uses = {name: file.texture(each) | use for name, each in file.images.items()}
    file.pbr["baseColorTexture"] = uses["base_color"]
    file.pbr["metallicRoughnessTexture"] = uses["metallic_roughness"]
    file["materials"][0] |= {
        "normalTexture": uses["normal"] | {"scale": 0.6},
        "occlusionTexture": uses["occlusion"] | {"strength": 0.5, "texCoord": uv_set},
        "emissiveTexture": uses["emissive"],
    }
    return file


def _written(value):
    return {"from": value[1:]} if isinstance(value, str) and value.startswith("<") else value
