"""The node in a compiled pipeline: levels, packs and unchanged frames."""

import time
from types import SimpleNamespace

import pytest

from support.graphs import toml
from support.packs import packed, project
from support.residency import sign
from wirework.compiler import load, load_game, plan
from wirework.runtime.debugging.attaching import _Link
from wirework.runtime.packs import open_pack
from wirework.runtime.render import Renderer

PIPELINE = """
format = 1
kind = "render"

[nodes.frustum]
type = "visible.frustum"

[nodes.budget]
type = "residency.budget"
objects = { from = "frustum" }
megabytes = 0.03
prefetch = 0.0

[nodes.clear]
type = "render.clear"

[nodes.draw]
type = "render.draw"
target = { from = "clear" }

[outputs]
screen = { from = "draw.color" }
objects = { from = "budget" }
"""


def scene(seen, behind):
    return {
        "camera": {"type": "scene.camera", "position": [0, 0, 3]},
        "sky": {"type": "scene.ambient"},
        "seen": {"type": "scene.object", "model": seen},
        "behind": {"type": "scene.object", "model": behind, "position": [0, 0, 9]},
    }


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    settings = 'pipeline = "frame.graph.toml"\nlevels = ["cave.scene.toml"]'
    files = {
        "frame.graph.toml": PIPELINE,
        "cave.scene.toml": toml("scene", nodes=scene("2.gltf", "1.gltf")),
    }
    root = project(
        tmp_path_factory.mktemp("p") / "game", scene("0.gltf", "1.gltf"), settings, files
    )
    for number in range(3):
        sign(root / f"{number}.gltf", number)
    return root


def test_a_project_and_its_pack_read_only_what_is_seen_in_each_level(root):
    pictures, pack = [], open_pack(packed(root))
    for game in (load_game(root), pack.game()):
        with Renderer(game.settings.pipeline(), game.folder, (16, 16)) as renderer:
            renderer.draw(game.view())
            assert renderer.residency.paths("resident") == ["0.gltf"]
            game.load_level("cave.scene.toml")
            game.step()
            game.step()
            renderer.draw(view := game.view())
            states = {each.path: each.state for each in renderer.residency.files}
            assert states == {"0.gltf": "evicted", "1.gltf": "unloaded", "2.gltf": "resident"}
            assert not view.scenery.models
            assert not [each for each in game.world._loaded if hasattr(each, "parts")]
            pictures.append(renderer.read())
    assert (pictures[0] == pictures[1]).all() and pictures[0][..., :3].std() > 10


def test_a_held_view_is_drawn_until_it_has_loaded_and_again_after_a_hot_reload(root):
    game, deadline = load_game(root), time.monotonic() + 30
    with Renderer(game.settings.pipeline(), game.folder, (16, 16)) as renderer:
        renderer.loads_in_background = True
        host = SimpleNamespace(_debugged=SimpleNamespace(renderer=renderer))

        def settled():
            while renderer.drew:
                assert time.monotonic() < deadline
                time.sleep(0.001)
                renderer.draw(game.view())
            assert renderer.residency.paths("resident") == ["0.gltf"]
            return renderer.read()

        renderer.draw(game.view())
        assert renderer.is_loading
        first = settled()
        _Link.try_out(host, game, game.settings.pipeline, "", has_new_assets=False)
        assert (renderer.read() == first).all() and renderer.residency.loads == 1
        try:
            sign(root / "0.gltf", 7)
            _Link.try_out(host, game, game.settings.pipeline, "", has_new_assets=True)
            assert renderer.is_loading and (settled() != first).any()
        finally:
            sign(root / "0.gltf", 0)


def test_only_a_pipeline_that_runs_the_node_has_a_budget(root, write):
    bypassed = write("a.graph.toml", PIPELINE.replace("prefetch = 0.0", "bypass = true"))
    assert load_game(root).settings.pipeline.STREAMS
    assert not hasattr(load(bypassed), "STREAMS")
    assert "budget" in str(plan(root / "frame.graph.toml"))
