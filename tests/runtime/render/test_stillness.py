"""A frame that would come out the same is not drawn, and every other is."""

import functools
from dataclasses import dataclass, replace

import numpy as np
import pytest
from PIL import Image

from support.graphs import toml
from support.model_files import Gltf
from support.pictures import HERE, facing_view, pose
from wirework.compiler import load
from wirework.runtime.materials import MaterialGraph
from wirework.runtime.render import Made, PartShader, Renderer
from wirework.runtime.world import Light, MaterialOverride
from wirework.runtime.world.looks import Look

PAINT = {
    "canvas": {"type": "render.clear", "samples": 1},
    "paint": {
        "type": "render.shade",
        "target": {"from": "canvas"},
        "shader": "uniform float gain; void main() { pixel = vec4(gain * surface().color, 1.0); }",
        "gain": {"from": "inputs.gain"},
    },
}


class Pulsing(MaterialGraph):
    surface_glsl = "void ww_shade(inout Surface s) { s.color = vec3(ww_time); }"


class Steady(MaterialGraph):
    surface_glsl = "void ww_shade(inout Surface s) { s.color = vec3(0.5); }"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stillness")
    Gltf().save(folder / "square.gltf")
    return folder


@pytest.fixture(scope="module")
def shared(folder):
    with Renderer(None, folder, (8, 8)) as renderer:
        yield renderer


@pytest.fixture
def renderer(shared, folder):
    def renderer(name="plain", screen="paint.color", **nodes):
        inputs, outputs = {"gain": {"type": "float", "default": 1.0}}, {"screen": {"from": screen}}
        text = toml("render", nodes=PAINT | nodes, inputs=inputs, outputs=outputs)
        (path := folder / f"{name}.graph.toml").write_text(text)
        shared.pipeline = load(path)()
        return shared

    return renderer


def square(**changes):
    return replace(facing_view({"square.gltf": [HERE]}), **changes)


def drew(renderer, *views):
    return [renderer.draw(each) or renderer.drew for each in views]


def test_an_equal_view_is_not_drawn_whatever_its_time(renderer):
    still = renderer()
    assert drew(still, square(), square(), square(time=5.0)) == [True, False, False]
    assert still.read()[4, 4].tolist() == [255] * 4
    assert still.costs["paint"].draws == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"models": {"square.gltf": pose((0.1, 0, 0))[None]}},
        {"lights": [(Light("ambient", intensity=2), HERE)]},
        {"tints": {"square.gltf": np.float32([[1, 0, 0, 1]])}},
        {"looks": [Look(tags=("hero",))]},
        {"era": object()},
    ],
)
def test_any_change_of_the_view_is_drawn(renderer, changes):
    assert drew(renderer(), square(), *[square(**changes)] * 2) == [True, True, False]


def test_an_array_that_is_changed_in_place_is_noticed(renderer):
    still, view = renderer(), square()
    still.draw(view)
    view.models["square.gltf"][0, 0, 3] = 9
    assert drew(still, view) == [True]
    assert still.read()[..., :3].max() < 255


def test_settings_and_inputs_are_noticed_and_it_can_be_switched_off(renderer, monkeypatch):
    still = renderer()
    still.pipeline = functools.partial(still.pipeline, gain=0.5)
    for change in (
        lambda: None,
        lambda: still.pipeline.keywords.update(gain=0.25),
        lambda: [still.resize(size) for size in ((4, 4), (8, 8))],
        lambda: monkeypatch.setattr(still, "quality", "low"),
        lambda: monkeypatch.setattr(still, "skipped", {"visibility"}),
    ):
        change()
        assert drew(still, square(), square()) == [True, False]
    monkeypatch.setattr(still, "skips_unchanged", False)
    assert drew(still, square(), square()) == [True, True]


@dataclass
class Dial:
    level: float = 0.0


def test_a_users_own_data_that_is_changed_in_place_is_noticed(renderer):
    still, dial = renderer(), Dial()
    view = square()
    still.pipeline.dial = dial
    assert drew(still, view, view) == [True, False]
    dial.level = 1.0
    assert drew(still, view, view) == [True, False]


def test_a_pipeline_that_is_a_function_is_always_drawn(renderer):
    still = renderer()
    still.pipeline = lambda frame, graph=still.pipeline: graph(frame)
    assert drew(still, square(), square()) == [True, True]


SWAY = """void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    position.x += time;
}"""


@pytest.mark.parametrize(
    ("changes", "moves"),
    [
        ({"looks": [Look(overrides=(MaterialOverride(graph=Pulsing),))]}, True),
        ({"looks": [Look(overrides=(MaterialOverride(graph=Steady),))]}, False),
        ({"made": {"square.gltf": Made("square.gltf", PartShader(SWAY))}}, True),
    ],
)
def test_time_counts_for_shaders_that_read_it(renderer, changes, moves):
    views = [square(time=time, **changes) for time in (0.0, 0.0, 0.5)]
    assert drew(renderer(), *views) == [True, False, moves]


def test_time_counts_for_passes_that_read_it(renderer):
    shader = "uniform float time; void main() { pixel = vec4(time); }"
    still = renderer("timed", "post", post={"type": "render.glsl", "shader": shader})
    assert drew(still, square(), square(), square(time=1.0)) == [True, False, True]


def test_memory_is_drawn_until_it_has_settled(renderer):
    wires = {"color": {"from": "paint.color"}, "depth": {"from": "paint.depth"}}
    taa = {"type": "render.taa", **wires, "motion": {"from": "motion"}}
    still = renderer("taa", "taa", taa=taa, motion={"type": "render.motion"})
    views = [square(time=time / 60) for time in (0, 1, 2, 2, 2, 2)]
    assert drew(still, *views) == [True, True, True, True, False, False]
    last = {"type": "render.last_frame", "color": {"from": "paint.color"}}
    assert all(drew(renderer("echo", "last", last=last), *[square()] * 4))


def test_a_file_that_is_saved_again_is_drawn(renderer, folder):
    Image.new("RGB", (1, 1), "red").save(folder / "card.png")
    still = renderer("card", "card", card={"type": "render.image", "file": "card.png"})
    assert drew(still, square(), square()) == [True, False]
    Image.new("RGB", (2, 2), "blue").save(folder / "card.png")
    assert drew(still, square(), square()) == [True, False]
    assert still.read()[0, 0].tolist() == [0, 0, 255, 255]
