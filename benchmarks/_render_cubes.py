"""The scene that every side of the `render` benchmark draws, and Wirework's way to draw it."""

import base64
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

from wirework.compiler import load
from wirework.runtime.render import Renderer
from wirework.runtime.world import Camera, Light, World, view_of

SIDE, SIZE = 100, (640, 360)
COUNT = SIDE * SIDE
EYE, LENS = glm.vec3(0, 120, 150), Camera(fov=50, near=10, far=500)
TO_SUN = glm.normalize(glm.vec3(0.4, 0.8, 0.3))
COLOR, ROUGHNESS, AMBIENT = (0.8, 0.45, 0.2), 0.6, 0.15
BACKDROP = (0.03, 0.04, 0.06)

_random = np.random.default_rng(0)
_turns = _random.normal(size=(COUNT, 4))
ROTATIONS = (_turns / np.linalg.norm(_turns, axis=1, keepdims=True)).astype("f4")  # x, y, z, w
_PHASES = _random.uniform(0, math.tau, COUNT).astype("f4")
_HOMES = np.zeros((COUNT, 3), "f4")
_HOMES[:, ::2] = 1.5 * (np.indices((SIDE, SIDE)).reshape(2, -1).T - (SIDE - 1) / 2)

PIPELINE = f"""
kind = "render"

[nodes.hdr]
type = "render.clear"
color = {[*BACKDROP, 1.0]}
samples = 1

[nodes.lit]
type = "render.draw"
target = {{ from = "hdr" }}

[outputs]
screen = {{ from = "lit.color" }}
"""

ENCODED_BACKDROP = tuple(1.055 * each ** (1 / 2.4) - 0.055 for each in BACKDROP)


def positions(frame: int) -> Any:
    """Where each cube is. They all bob, each in its own time."""
    points = _HOMES.copy()
    points[:, 1] = 2 * np.sin(_PHASES + np.float32(frame / 10))
    return points


def cube() -> tuple[Any, Any]:
    """The 24 vertices of a unit cube, each a position and a normal, and its 36 indices."""
    vertices = []
    for normal in (*np.eye(3), *-np.eye(3)):
        across = np.roll(normal, 1)
        up = np.cross(normal, across)
        corners = (-across - up, across - up, across + up, up - across)
        vertices += [[*(normal + corner) / 2, *normal] for corner in corners]
    indices = 4 * np.arange(6)[:, None] + (0, 1, 2, 0, 2, 3)
    return np.array(vertices, "f4"), indices.astype("u4").ravel()


def save_cube(path: Path) -> None:
    """Writes it as glTF."""
    vertices, indices = cube()
    data = vertices.tobytes() + indices.tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    vectors = {"bufferView": 0, "componentType": 5126, "count": 24, "type": "VEC3"}
    finish = {"baseColorFactor": [*COLOR, 1], "metallicFactor": 0, "roughnessFactor": ROUGHNESS}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2, "material": 0}
    file = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"pbrMetallicRoughness": finish}],
        "buffers": [{"uri": uri, "byteLength": len(data)}],
        "bufferViews": [
            {"buffer": 0, "byteLength": vertices.nbytes, "byteStride": 24},
            {"buffer": 0, "byteOffset": vertices.nbytes, "byteLength": indices.nbytes},
        ],
        "accessors": [
            vectors | {"min": [-0.5] * 3, "max": [0.5] * 3},
            vectors | {"byteOffset": 12},
            {"bufferView": 1, "componentType": 5125, "count": 36, "type": "SCALAR"},
        ],
    }
    path.write_text(json.dumps(file), "utf-8")


class Wirework:
    """A world with an object for each cube, drawn by a compiled render graph."""

    def __init__(self, folder: Path) -> None:
        save_cube(folder / "cube.gltf")
        (graph := folder / "lit.graph.toml").write_text(PIPELINE, "utf-8")
        self.renderer = Renderer(load(graph)(), folder, SIZE)
        self.renderer.skips_unchanged = False
        self.world = world = World()
        camera, up = world.add("camera", camera=LENS), glm.vec3(0, 1, 0)
        camera.position, camera.rotation = EYE, glm.quatLookAt(-glm.normalize(EYE), up)
        world.add("sun", light=Light("sun")).rotation = glm.quatLookAt(-TO_SUN, up)
        world.add("sky", light=Light("ambient", intensity=AMBIENT))
        self.rows = np.array([world.add(f"c{n}", model="cube.gltf").index for n in range(COUNT)])
        world.set_poses(self.rows, rotation=ROTATIONS)

    def draw(self, frame: int) -> None:
        """Moves the cubes, draws them, and waits for the device."""
        self.world.begin_tick()
        self.world.set_poses(self.rows, position=positions(frame))
        self.renderer.draw(view_of(self.world))
        with self.renderer._device.current():
            self.renderer._device.gl.finish()

    def read(self) -> Any:
        """The picture as RGB, top row first."""
        return self.renderer.read()[..., :3]
