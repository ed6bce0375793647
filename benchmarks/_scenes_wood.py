"""A wood of 10,000 trees in the wind, by the meter. In software this takes minutes."""

import shutil
from pathlib import Path

from _measure import Scorecard
from pyglm import glm

from wirework.compiler import load_game
from wirework.runtime import Game
from wirework.runtime.render import Renderer
from wirework.runtime.render.meter import Reading, measure

SIZE = 1280, 720
TREES = Path(__file__).parents[1] / "examples" / "gallery" / "assets"
FRUSTUM, FORMS = "visibility/frustum", "visibility/forms"

SCENE = """kind = "scene"
[nodes]
camera = { type = "scene.camera", near = 0.3, far = 800 }
sun = { type = "scene.sun", direction = [0.7, -0.6, -0.3], intensity = 2.5 }
ambient = { type = "scene.ambient", sky = "#a8c4e8", intensity = 0.7 }
wind = { type = "scene.wind" }
ground = { type = "scene.object", model = "ground.glb", scale = [800, 1, 800], tint = "#667a3c" }
[nodes.wood]
type = "scene.vegetation"
models = ["spruce.glb", "oak.glb", "birch.glb"]
weights = [3, 1, 1]
density = 0.0148
spacing = 4
area = [800, 800]
clearings = [{ at = [0, 0], radius = 20 }]
"""
# One cascade, since each further one has a plain frame draw all the wood again.
PIPELINE = """kind = "render"
[nodes]
visibility = { type = "wirework:tiers/visibility.graph.toml" }
sun = { type = "render.shadow_map", cascades = 1, distance = 100 }
canvas = { type = "render.clear", color = "#a8c4e8", samples = 1 }
lit = { type = "render.draw", target = { from = "canvas" }, shadow = { from = "sun" } }
tone = { type = "render.tone_map", color = { from = "lit.color" } }
[outputs]
objects = { from = "visibility" }
screen = { from = "tone" }
"""
GLADE, ABOVE = ((0, 1.7, 0), (30, 6, -60)), ((0, 35, 0), (60, 0, -130))


def _game(folder: Path) -> Game:
    for name in ("spruce", "oak", "birch", "ground"):
        shutil.copy(TREES / f"{name}.glb", folder)
    (folder / "wood.scene.toml").write_text(SCENE, "utf-8")
    (folder / "lit.graph.toml").write_text(PIPELINE, "utf-8")
    settings = 'scene = "wood.scene.toml"\npipeline = "lit.graph.toml"'
    (folder / "wirework.toml").write_text(settings, "utf-8")
    return load_game(folder)


def _detail(reading: Reading) -> str:
    return (
        f"{reading.plain_seconds:.2f} s to {reading.simplified_seconds:.2f} s + "
        f"{reading.own_seconds * 1000:.1f} ms; {reading.plain_triangles / 1e6:.1f} to "
        f"{reading.triangles / 1e6:.2f} million triangles"
    )


def wood(card: Scorecard, folder: Path) -> None:
    """The goal is against every tree in full, from a glade. The notes leave the frustum on."""
    game = _game(folder)
    count = sum(map(len, game.view().models.values())) - 1
    assert count >= 10_000
    with Renderer(game.settings.pipeline(), game.folder, SIZE) as renderer:

        def read(place: tuple[tuple[float, ...], ...], *nodes: str) -> Reading:
            camera, eye, target = (
                game.world.find("camera"),
                glm.vec3(*place[0]),
                glm.vec3(*place[1]),
            )
            assert camera
            camera.position = eye
            camera.rotation = glm.quatLookAt(glm.normalize(target - eye), glm.vec3(0, 1, 0))
            return measure(renderer, [game.view()], [*nodes], moving=True)[0]

        both = read(GLADE, FRUSTUM, FORMS)
        card.add(f"{count:,} trees: efficiency", both.efficiency, ">=", 5, _detail(both))
        card.add("  loss, %", 100 * both.loss, "<=", 3, "")
        for where, place in (("in the glade", GLADE), ("from 35 m up", ABOVE)):
            forms = read(place, FORMS)
            card.note(f"  over the frustum alone, {where}", forms.efficiency, _detail(forms))
            card.note("    loss, %", 100 * forms.loss, "")


PARTS = (wood,)
