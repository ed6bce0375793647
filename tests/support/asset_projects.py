"""A small project that names files in every way that there is."""

import json
import struct

import numpy as np

from support.model_files import SQUARE, Gltf, png
from wirework.compiler.workspace import Workspace

OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1/1 2/1 3/1\nusemtl trim\nf 1/1 3/1 2/1\n"
PLY = """ply
format ascii 1.0
comment TextureFile ../maps/green.png
element vertex 3
property float x
property float y
property float z
property float s
property float t
element face 1
property list uchar int vertex_indices
end_header
0 0 0 0 0
1 0 0 1 0
0 1 0 0 1
3 0 1 2
"""
MAIN = r"""format = 1
kind = "scene"

[nodes.ship]
type = "scene.object"
model = 'Assets\Ship.gltf'  # as typed on Windows
children = ["brain"]

[nodes.brain]
type = "../graphs/door.graph.toml"
next = "scenes/cave.scene.toml"

[nodes.one]
type = "prop.scene.toml"
body.model = "assets/models/boat.obj"

[nodes.many]
type = "scenes/prop.scene.toml"
table = "tables/props.csv"
"""
PROP = """format = 1
kind = "scene"
nodes.body = { type = "scene.object", model = "assets/models/buoy.glb", children = ["skin"] }
nodes.skin = { type = "scene.material", texture = "assets/maps/red one.png" }
"""
DOOR = """format = 1
kind = "activity"
inputs.next = { default = "scenes/main.scene.toml" }
nodes.hear = { type = "on.event", event = "leave", then = { to = "go" } }
nodes.go = { type = "level.load", level = { from = "inputs.next" } }
"""
TABLE = (
    "\ufeffProps\r\nname;body.model;position.x\r\n"
    'a;"assets/models/scan.ply";1,50\r\nb;ASSETS\\models\\boat.obj;"2"\r\nc;;3'
)
SETTINGS = 'format = 1\n[materials.paint]\nemissive_texture = "../maps/blue.png" # ours\n'


def gltf(buffer, image):
    model = Gltf()
    model.pbr["baseColorTexture"] = model.texture([[0]])
    model["images"][0]["uri"] = image
    if buffer:
        model["buffers"][0]["uri"] = buffer
    else:
        del model["buffers"][0]["uri"]
    return model


def glb(image, extra=0):
    text = json.dumps(gltf(None, image)).encode()
    text += b" " * (-len(text) % 4)
    data = np.array(SQUARE, "f4").tobytes() + bytes(extra)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(data)) + chunks + data


def create(root):
    files = {
        "wirework.toml": 'name = "harbour"\nscene = "scenes/main.scene.toml"\n'
        '[events]\nleave = {}\n[pack]\ninclude = ["data/*.json"]\n',
        "scenes/main.scene.toml": MAIN,
        "scenes/prop.scene.toml": PROP,
        "scenes/cave.scene.toml": 'format = 1\nkind = "scene"\n',
        "graphs/door.graph.toml": DOOR,
        "tables/props.csv": TABLE,
        "data/words.json": "{}",
        "assets/ship.gltf": json.dumps(gltf("ship.bin", "maps/red%20one.png"), indent=1),
        "assets/ship.bin": np.array(SQUARE, "f4").tobytes(),
        "assets/models/buoy.glb": glb("../maps/green.png"),
        "assets/models/boat.obj": f"mtllib boat.mtl trim.mtl\r\n{OBJ}",
        "assets/models/boat.obj.import.toml": SETTINGS,
        "assets/models/boat.mtl": "newmtl paint\nmap_Kd -s 2 2 ..\\maps\\RED one.png # old\n",
        "assets/models/trim.mtl": "newmtl trim\nmap_Kd ../maps/green.png -clamp on\n",
        "assets/models/scan.ply": PLY,
        "assets/maps/red one.png": png([[[255, 0, 0]]]),
        "assets/maps/green.png": png([[[0, 255, 0]]]),
        "assets/maps/blue.png": png([[[0, 0, 255]]]),
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def compiled(root):
    """The code of each graph, by its source."""
    workspace = Workspace(root)
    units = [*map(workspace.compile, workspace.graphs)]
    assert not (faults := workspace.diagnostics(units)), str(faults[0])
    return {unit.source: unit.code for unit in units}


def looks(path):
    """A model's vertices and pixels, as it is loaded."""
    from wirework.runtime.assets import load_model

    return [
        (part.mesh.positions.tolist(), each.pixels.tolist(), each.wrap)
        for part in load_model(path).parts
        for each in part.material.maps.values()
    ]
