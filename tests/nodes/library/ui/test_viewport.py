import numpy as np
import pytest

from support.graphs import toml, wire
from support.inputs import ASSETS, project
from support.painted import SIZE, box, spot, view_of
from wirework.compiler import load, load_game
from wirework.nodes.library.ui.viewport import Viewport
from wirework.runtime.render import Renderer
from wirework.runtime.ui.tree import Tree

BLOCK = "assets/block.obj"
SCREEN = toml(
    "screen",
    nodes={
        "root": {
            "type": "ui.panel",
            "children": ["item", "watch"],
            "style": {"background": "blue"},
        },
        "item": {
            "type": "ui.viewport",
            "choices": [BLOCK],
            "choice": {"expr": "'block' if 1 < 2 else ''"},
            "draggable": True,
            "style": spot(0, 0, 640, 720),
        },
        "watch": {"type": "ui.viewport", "camera": "above", "style": spot(640, 0, 640, 720)},
    },
)
SCENE = {
    "eye": {"type": "scene.camera", "position": [0, 0, 5]},
    "above": {"type": "scene.camera", "position": [0, 6, 0], "rotation": [-90, 0, 0]},
    "block": {"type": "scene.object", "model": BLOCK, "children": ["hud"]},
    "hud": {"type": "hud.graph.toml"},
}


def test_a_model_and_a_camera_are_drawn_again_only_when_they_change(write, caplog):
    game = load_game(project(write, SCENE, {"hud": SCREEN}, ""))
    game.step()
    (tree,) = game.world._systems["screens"].shown
    with Renderer(game.settings.pipeline(), game.folder, (64, 36), quality="low") as renderer:

        def halves():
            game.step()
            renderer.draw(game.view())
            return np.split(renderer.read()[..., :3].astype(int), 2, axis=1)

        def triangles():
            return sum(cost.triangles for k, cost in renderer.costs.items() if "screens" in k)

        item, watch = halves()
        is_clear = (item == [0, 0, 255]).all(axis=2)
        assert is_clear[[0, -1]].all() and is_clear[:, [0, -1]].all()  # all of it fits
        assert 0.25 < (~is_clear).mean() < 0.6 and len(np.unique(item[~is_clear], axis=0)) > 3
        assert watch[0, 0] == pytest.approx([0x30, 0x38, 0x45], abs=1)  # the pipeline's sky
        assert (watch[18, 16] != watch[0, 0]).any()
        halves()
        assert not renderer.drew

        tree.root.set_style("background", "lime")
        assert (halves()[1] == watch).all() and triangles() < 12

        game.world.find("block").position = 1.5, 0, 0
        moved = halves()[1]
        assert (moved[18, 16] == moved[0, 0]).all() and (moved[18, 26] != moved[0, 0]).any()

        item = halves()[0]
        game.input.point((0.25, 0.5))
        game.input.press("control:mouse_left")
        game.step()
        game.input.point((0.25 + 50 / 1280, 0.5))
        turned = halves()[0]
        assert tree["item"].yaw == pytest.approx(0) and (turned != item).any()

        tree["item"].spin = 600.0
        assert (halves()[0] != halves()[0]).any()

        tree["item"].choices, tree["watch"].camera = ["gone/block.obj"], "abov"
        halves()
        assert (np.array(halves()) == [0, 255, 0]).all()
    gone, unknown = (each.getMessage() for each in caplog.records)
    assert "block.obj" in gone and "Did you mean 'above'?" in unknown


def test_a_model_shows_at_once_under_a_budget_in_a_pipeline_that_embeds_ours(write):
    nodes = {
        "budget": {"type": "residency.budget"},
        "stock": {"type": "wirework:forward.graph.toml"},
        "dim": {"type": "render.tone_map", "color": wire("stock"), "exposure": 0.0},
    }
    outputs = {"screen": wire("dim"), "objects": wire("budget")}
    pipeline = load(write("own.graph.toml", toml("render", nodes=nodes, outputs=outputs)))()
    item = Viewport("item", style={"grow": 1}, model=str(ASSETS / "block.obj"))
    with Renderer(pipeline, ".", SIZE, quality="low") as renderer:
        renderer.loads_in_background = True
        renderer.draw(view_of(Tree(box(item, background="#808080"))))
        picture = renderer.read()[..., :3]
    assert (picture[0] == 128).all() and (picture[24, 32] != 128).any()
