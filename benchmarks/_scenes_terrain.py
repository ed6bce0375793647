"""The three terrain algorithms, by the meter, in a low flight over mountains."""

from pathlib import Path

import numpy as np
from _measure import Scorecard
from pyglm import glm

from wirework.compiler import load, load_game
from wirework.runtime.crowds import uncompiled
from wirework.runtime.render import Renderer
from wirework.runtime.render.meter import measure
from wirework.runtime.terrain import Terrain, lands_of
from wirework.runtime.terrain.meshing import Roam, Tolerance
from wirework.runtime.world import View

SIZE = 640, 360
SPEED = 2.0  # metres a frame
FRAMES = 3  # one of the full grid takes seconds
ALGORITHMS = "geomipmap", "chunked", "roam"

SCENE = """kind = "scene"
[nodes.camera]
type = "scene.camera"
fov = 50
near = 0.3
far = 4000
[nodes.sun]
type = "scene.sun"
[nodes.ambient]
type = "scene.ambient"
[nodes.mountains]
type = "heights.ridges"
size = 900
height = 220
octaves = 9
[nodes.hills]
type = "heights.noise"
size = 300
height = 40
octaves = 8
[nodes.both]
type = "heights.mix"
a = { from = "mountains" }
b = { from = "hills" }
[nodes.ground]
type = "scene.terrain"
heights = { from = "both" }
width = 2048
resolution = 2049
solid = false
"""
PIPELINE = """kind = "render"
[nodes.geomipmap]
type = "terrain.geomipmap"
[nodes.chunked]
type = "terrain.chunked"
objects = { from = "geomipmap" }
[nodes.roam]
type = "terrain.roam"
objects = { from = "chunked" }
[nodes.stock]
type = "wirework:forward.graph.toml"
[outputs]
objects = { from = "roam" }
screen = { from = "stock.screen" }
"""


class Flight:
    """Round the middle of a terrain of 2049 by 2049 samples, and looking across it."""

    def __init__(self, folder: Path) -> None:
        (folder / "land.scene.toml").write_text(SCENE, "utf-8")
        (folder / "wirework.toml").write_text('scene = "land.scene.toml"', "utf-8")
        self.game = load_game(folder)
        (self.land,) = lands_of(self.game.world)
        assert self.land.terrain.heights.shape == (2049, 2049)

    def view(self, frame: int) -> View:
        """It is 25 m above the ground."""
        angle, camera = frame * SPEED / 600, self.game.world.find("camera")
        assert camera
        x, z = 600 * np.cos(angle), 600 * np.sin(angle)
        camera.position = glm.vec3(x, float(self.land.heights((x, z))) + 25, z)
        way = glm.normalize(glm.vec3(-x - z, -0.25 * 850, x - z))
        camera.rotation = glm.quatLookAt(way, glm.vec3(0, 1, 0))
        return self.game.view()


def algorithms(card: Scorecard, folder: Path) -> None:
    """Each alone and at its defaults, in the stock forward pipeline, against the full grid."""
    flight = Flight(folder)
    (graph := folder / "all.graph.toml").write_text(PIPELINE, "utf-8")
    views = [flight.view(frame) for frame in range(FRAMES)]
    with Renderer(load(graph)(), folder, SIZE) as renderer:
        readings = measure(renderer, views, *ALGORITHMS, moving=True, alone=True, seconds=0)
    for each in readings:
        times = (
            f"{each.plain_seconds * 1e3:.0f} ms against {each.own_seconds * 1e3:.1f} its own "
            f"+ {each.simplified_seconds * 1e3:.0f}"
        )
        card.add(f"terrain of 2049x2049, {each.node}: efficiency", each.efficiency, ">=", 5, times)
        counts = f"{each.triangles:,} of {each.plain_triangles:,} triangles, in all passes"
        card.add("the same: the worst frame's loss, in %", 100 * each.worst_loss, "<=", 1, counts)


def roams_machine_code(card: Scorecard, folder: Path) -> None:
    """The tests run ROAM as plain Python, since it takes seconds to compile."""
    heights = np.random.default_rng(0).normal(size=(129, 129)).cumsum(0).cumsum(1) / 20
    terrain, differing = Terrain(heights.astype(np.float32), (128.0, 128.0)), 0
    for budget in 500, 100_000:
        fast, plain = Roam(budget), Roam(budget)
        for x in range(-60, 61, 30):
            tolerance = Tolerance((x, 20.0, x / 2), (1.0, 1.0, 1.0), 0.0, 0.02)
            with uncompiled():
                wanted = plain.pieces(terrain, tolerance)
            for a, b in zip(fast.pieces(terrain, tolerance), wanted, strict=True):
                differing += not np.array_equal(a.positions[a.triangles], b.positions[b.triangles])
    card.add("ROAM's machine code: pieces that differ from its Python's", differing, "<=", 0, "")


PARTS = algorithms, roams_machine_code
