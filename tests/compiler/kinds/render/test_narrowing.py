"""A pipeline's `objects` come before every pass, and an effect out of view runs none of its own."""

import re

import pytest

from support.graphs import faults, toml
from support.model_files import Gltf
from wirework.compiler import load, plan
from wirework.compiler.loading import scene_game
from wirework.runtime.render import Renderer

STEPS = '''
from wirework.nodes import node
from wirework.runtime.render import EVERYTHING, Frame, Objects, Texture


@node("test.left")
def left(frame: Frame, objects: Objects = EVERYTHING, image: Texture | None = None) -> Objects:
    """Keeps what is on the left."""
    return frame.with_step(objects, lambda _, all: [e.only(e.spans()[0][:, 0] < 0) for e in all])
'''
PLAIN = {
    "canvas": {"type": "render.clear", "samples": 1},
    "main": {"type": "render.tree", "target": {"from": "canvas"}, "children": ["paint"]},
    "paint": {
        "type": "render.shade",
        "layer": "opaque",
        "shader": "void main() { pixel = vec4(1.0); }",
    },
}
OUTLINE, GLOW = (f"wirework:effects/{each}.graph.toml" for each in ("outline", "glow"))


@pytest.fixture
def narrowed(write):
    write("wirework.toml", 'name = "steps"')
    write("nodes/steps.py", STEPS)

    def narrowed(objects="zone", name="main", **zone):
        nodes = PLAIN | {"zone": {"type": "test.left", **zone}}
        outputs = {"screen": {"from": "main.color"}, "objects": {"from": objects}}
        return write(f"{name}.graph.toml", toml("render", nodes=nodes, outputs=outputs))

    return narrowed


def test_it_comes_first_in_the_plan_also_from_a_pipeline_inside_another(narrowed, write):
    own = plan(narrowed())
    assert own.order == ["zone", "canvas", "paint"]
    assert re.search(r"zone +test.left +rule 1: it leads to the output `objects`", str(own))
    nodes = {
        "inner": {"type": "main.graph.toml"},
        "after": {"type": "test.left", "objects": {"tag": "a"}},
    }
    outputs = {"screen": {"from": "inner"}, "objects": {"from": "after"}}
    outer = plan(write("outer.graph.toml", toml("render", nodes=nodes, outputs=outputs)))
    assert sorted(outer.order[:2]) == ["after", "inner/zone"]


def test_it_cannot_need_a_pass_that_it_narrows_or_be_of_another_type(narrowed):
    (fault,) = faults(narrowed(image={"from": "main.color"}))
    assert "node 'paint': it draws on a target, but the output `objects` needs it" in fault
    (fault,) = faults(narrowed("main.color"))
    assert "output 'objects': it narrows every pass, so it can't be Texture" in fault


@pytest.mark.parametrize("debug", [False, True])
def test_an_effect_runs_only_while_the_steps_leave_one_of_its_objects_in_view(
    narrowed, write, tmp_path, debug
):
    Gltf().save(tmp_path / "square.gltf")
    path = narrowed()
    thing = {"type": "scene.object", "model": "square.gltf"}
    nodes = {
        "eye": {"type": "scene.camera", "position": [0, 0, 5]},
        "left": {**thing, "position": [-1.5, 0, 0], "effects": [OUTLINE]},
        "right": {**thing, "position": [1.5, 0, 0], "effects": [GLOW]},
    }
    scene = write("level.scene.toml", toml("scene", nodes=nodes))
    game = scene_game(scene, graph := load(path, scene=scene, debug=debug))
    with Renderer(graph(), tmp_path, (8, 8)) as renderer:

        def effects():
            renderer.draw(game.view())
            return {name.partition("/")[0] for name in renderer.costs if name.endswith("mask")}

        assert effects() == {"outline"}
        assert renderer.read()[4, [2, 6], 2].tolist() == [255, 69]  # the square, and the sky
        renderer.skipped = ["zone"]
        assert effects() == {"outline", "glow"}
        game.world.find("left").position = (-99, 0, 0)
        assert effects() == {"glow"}
        game.world.find("right").position = (0, 0, 99)
        assert effects() == set()
        assert not [name for name in renderer.costs if "depth" in name]  # which both would share


@pytest.mark.parametrize("always", [False, True])
def test_an_effect_of_ones_own_may_ask_to_run_always(narrowed, write, tmp_path, always):
    inputs = {"objects": {"type": "Objects"}, "scene": {"type": "Target"}}
    inputs["always"] = {"type": "bool", "default": always}
    wires = {"target": {"from": "inputs.scene"}, "objects": {"from": "inputs.objects"}}
    nodes, outputs = {"paint": PLAIN["paint"] | wires}, {"scene": {"from": "paint.target"}}
    write("own.graph.toml", toml("render", nodes=nodes, inputs=inputs, outputs=outputs))
    Gltf().save(tmp_path / "square.gltf")
    thing = {"type": "scene.object", "model": "square.gltf", "effects": ["own.graph.toml"]}
    scene = write("level.scene.toml", toml("scene", nodes={"thing": thing}))
    assert ("in view" in str(plan(narrowed(), scene=scene))) != always
