"""What a scene's mirrors, probes, glass and monitors bring into a pipeline."""

import re
from pathlib import Path

import numpy as np
import pytest

from support.games import doing, game_of, thing
from support.graphs import toml, wire
from support.model_files import SQUARE_UVS, Gltf
from support.pipelines import render_graph
from wirework.compiler import load, load_game, plan
from wirework.runtime.errors import WireworkError
from wirework.runtime.render import Renderer

MANUAL = (Path(__file__).resolve().parents[4] / "docs/reflections.md").read_text("utf-8")
SCENES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
(OVERHEAD,) = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
CANVAS = {
    "canvas": {"type": "render.clear", "samples": 1, "color": "#000000"},
    "lit": {"type": "render.draw", "target": wire("canvas")},
}


@pytest.fixture
def square(write):
    file = Gltf(color=(1, 0, 0, 1), extensions={"KHR_materials_unlit": {}})
    file.attributes["TEXCOORD_0"] = file.accessor(SQUARE_UVS)
    file.save(write("assets/square.gltf", ""))
    return "assets/square.gltf"


def test_the_manuals_scene_brings_its_passes_into_a_stock_pipeline(write, square):
    nodes = re.sub(r"assets/\w+\.glb", square, "\n".join(SCENES))
    nodes = nodes.replace("rate = 15", "")  # a plan is of a frame in which no time has passed
    scene = write("main.scene.toml", f'kind = "scene"\n{nodes}')
    write("wirework.toml", 'scene = "main.scene.toml"')
    frame = plan(Path(__file__).parents[4] / "nodes/stock/deferred.graph.toml", scene=scene)
    order = frame.order
    steps = sum(name.startswith("visibility/") for name in order)  # which lead all else
    assert order[steps : steps + 2] == ["probes/capture", "video_feeds/film"]
    assert order.index("mirrors/reflect") < order.index("sky") < order.index("refraction/refract")
    assert order.index("refraction/refract") < order.index("transparent")
    again = {name.removeprefix("video_feeds/film/") for name in frame.costs if "/film/" in name}
    assert {"sky", "refraction/refract"} <= again
    assert any(name.endswith("sun/cast") for name in again)
    assert not {"tone", "probes/capture", *order[:steps]} & again


def test_a_pipeline_reads_a_hidden_camera_and_a_pass_of_ones_own(write, square, tmp_path):
    write("nodes/overhead.py", OVERHEAD)
    nodes = {
        "a_side": {"type": "scene.camera", "position": [0, 0, 1], "visible": False},
        "eye": {"type": "scene.camera", "position": [0, 0, -1]},
        "wall": thing(model=square, rotation=[-45, 0, 0], scale=[3, 3, 3]),
    }
    game = game_of(write, nodes)
    seen = []
    with Renderer(lambda frame: None, tmp_path, (1, 1)) as renderer:
        for other in {"type": "render.camera", "camera": "a_side"}, {"type": "mine.overhead"}, None:
            show = {"type": "render.mix", "color": wire("lit.color"), "other": wire("other")}
            extra = {"other": other, "show": show} if other else {}
            graph = render_graph(CANVAS | extra, "show" if other else "lit.color")
            renderer.pipeline = load(write(f"p{len(seen)}.graph.toml", graph))()
            renderer.draw(game.view())
            seen.append(bool(np.array_equal(renderer.read()[0, 0], (255, 0, 0, 255))))
    assert seen == [True, True, False]


def test_an_action_has_a_probe_captured_again(write):
    write("ask.graph.toml", doing("probe.capture"))
    nodes = {"room": thing("probe", "ask"), "probe": {"type": "scene.probe"}}
    game = game_of(write, nodes | {"ask": {"type": "ask.graph.toml"}})
    (before,) = game.view().fixtures
    assert game.view().fixtures[0].data is before.data
    game.send("stop")
    game.send("go")
    game.advance(0.1)
    (after,) = game.view().fixtures
    assert after.data is not before.data
    assert vars(after.data) == vars(before.data)


def test_a_restored_game_is_in_another_era(write):
    game = game_of(write, {"probe": {"type": "scene.probe"}})
    era, saved = game.view().era, game.snapshot()
    game.advance(0.1)
    assert game.view().era is era
    game.restore(saved)
    assert game.view().era is not era


def test_a_fixture_tags_its_parent_for_passes_alone(write, square):
    nodes = {"car": thing("probe", "wheel", model=square), "probe": {"type": "scene.probe"}}
    game = game_of(write, nodes | {"road": thing(model=square), "wheel": thing(model=square)})
    view = game.view()
    (probe,) = view.fixtures
    tags = [set(view.looks[each].tags) for each in view.model_looks[square]]
    assert tags == [{probe.parent_tag, probe.family_tag}, {probe.family_tag}, set()]
    assert not game.world.find("car").tags
    game.world.find("car").visible = False
    assert not game.view().fixtures


@pytest.mark.parametrize("kind", ["scene.mirror", "scene.glass"])
def test_a_mirror_or_glass_needs_a_model(write, kind):
    write("main.scene.toml", toml("scene", nodes={"group": thing("it"), "it": {"type": kind}}))
    with pytest.raises((ValueError, WireworkError), match="object with a model"):
        load_game(write("wirework.toml", 'scene = "main.scene.toml"').parent)
