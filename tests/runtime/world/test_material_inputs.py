import dataclasses

import numpy as np
import pytest
from PIL import Image

from support.charts import to
from support.games import alone, game_of, thing
from support.graphs import through_json, toml
from support.model_files import Gltf
from support.packs import packed
from support.passes import drawn, renderer
from support.pictures import at, facing_view
from support.prefabs import all_faults
from wirework.compiler import load_game
from wirework.nodes import Color, Vec3
from wirework.runtime.packs import open_pack
from wirework.runtime.reloading import carry_over

PAINT = "paint.graph.toml"
INPUTS = {
    "amount": 0.25,
    "color": {"type": "color", "default": [1, 1, 1]},
    "steps": 1,
    "skin": {"type": "texture"},
}


def paint(scale=1):
    return toml(
        "material",
        shading="unlit",
        inputs=INPUTS,
        nodes={
            "read": {"type": "material.texture", "image": {"from": "inputs.skin"}},
            "all": {
                "type": "math.expression",
                "expression": f"a * color * amount * steps * {scale}",
                "a": {"from": "read.color"},
            },
        },
        outputs={"color": {"from": "all"}},
    )


def worn(**ports):
    return {"type": "scene.material", "graph": PAINT, **ports}


def spot(x, *children):
    return thing(*children, model="square.gltf", position=[x, 0, 0], scale=0.2)


def colors(game, *places):
    def make(frame):
        target = frame.target(depth=True)
        frame.draw_models(target, "void main() { pixel = vec4(surface().color, 1.0); }")
        return frame.color(target)

    view = dataclasses.replace(game.view(), camera=facing_view({}).camera)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(renderer(), "_folder", game.folder)
        image = drawn(make, (16, 16), view)
    return [pytest.approx(at(image, x, 0)[:3].tolist(), abs=0.01) for x in places]


@pytest.fixture
def folder(write, tmp_path):
    Gltf(name="cloth", color=(0, 0, 1, 1)).save(tmp_path / "square.gltf")
    Image.new("RGB", (1, 1), (255, 0, 0)).save(tmp_path / "red.png")
    write(PAINT, paint())
    return tmp_path


def test_scenes_prefabs_and_tables_give_values_and_only_textures_part_a_batch(write, folder, cli):
    write("one.scene.toml", toml("scene", nodes={"it": spot(0, "look"), "look": worn(steps=2)}))
    write(
        "rows.csv",
        "name,position.x,look.amount,look.skin\na,-0.75,0.5,\nb,-0.25,,\nc,0.25,,red.png\n",
    )
    game = game_of(write, {
        "many": {"type": "one.scene.toml", "table": "rows.csv"},
        "group": thing("inner", "coat", "absent"),
        "inner": spot(0.75),
        "coat": worn(material="cloth", color=[0, 1, 0], amount=1),
        "absent": worn(material="steel", amount=0),
    })  # fmt: skip
    wanted = [[1, 1, 1], [0.5] * 3, [0.5, 0, 0], [0, 1, 0]]
    assert colors(game, -0.75, -0.25, 0.25, 0.75) == wanted
    assert renderer().costs["node"].shader_binds == 1
    assert renderer().costs["node"].draws == 3
    assert game.world.material_input(game.world.find("many/a"), "amount") == 0.5
    assert cli("rename", "input", folder / PAINT, "amount", "share").code == 0
    assert colors(load_game(folder), -0.75, -0.25, 0.25, 0.75) == wanted


def test_logic_sets_reads_and_eases_and_that_is_game_state(write, folder):
    steps = [
        {"type": "object.set_material", "graph": PAINT, "skin": "red.png", "amount": 0.5},
        {"type": "object.set_material", "graph": PAINT, "color": [1, 1, 0]},
        {"type": "object.set_material_input", "input": "steps", "value": {"from": "more"}},
        {"type": "tween.material_input", "input": "amount", "end": 0.0, "shape": "linear"},
        {"type": "object.reset_material"},
    ]
    nodes = {"go": {"type": "on.start", "then": to("n0")}, "n4": steps[4]}
    nodes |= {f"n{n}": steps[n] | {"done" if n == 3 else "then": to(f"n{n + 1}")} for n in range(4)}
    nodes["now"] = {"type": "object.material_input", "input": "steps", "like": 0}
    nodes["more"] = {"type": "math.add", "a": {"from": "now"}, "b": 2}
    write("burn.graph.toml", toml("activity", nodes=nodes))
    scene = {"man": thing("burn", "body"), "burn": {"type": "burn.graph.toml"}, "body": spot(0)}
    game = game_of(write, scene)
    game.advance(0.5)
    other = load_game(folder)
    other.restore(through_json(game.snapshot()))
    assert colors(other, 0) + colors(game, 0) == [[0.75, 0, 0]] * 2

    write(PAINT, paint(scale=0.5))
    edited = game_of(write, scene | {"man": scene["man"] | {"position": [0, 0, 1]}})
    reloaded, notes = carry_over(game, edited.settings)
    assert (colors(reloaded, 0), notes) == ([[0.375, 0, 0]], [])
    other.advance(0.6)
    assert colors(other, 0) == [[0, 0, 1]]
    assert "inputs" not in other.world.snapshot()["man"]


def test_values_stay_with_their_objects_and_bad_ones_are_refused(write, folder):
    nodes = {name: spot(n / 2 - 0.5) for n, name in enumerate("abc")}
    game = game_of(write, nodes | {"all": thing(*"abc", "look"), "look": worn(), "bare": thing()})
    world, start = game.world, game.snapshot()
    a, b, c = (world.find(f"all/{name}") for name in "abc")
    world.set_material_inputs([a.index, b.index, c.index], "amount", [0.1, 0.2, 0.3])
    world.set_material_input(b, "color", Vec3(0, 1, 0), "cloth")
    game.destroy("all/a")
    game.step()
    assert colors(game, -0.5, 0, 0.5) == [[0, 0, 0], [0, 0.2, 0], [0.3] * 3]
    for name, value, fault in [
        ("amuont", 1, "'all/b' has no material input 'amuont'. Did you mean 'amount'"),
        ("amount", Color(1), "'amount' of 'all/b' takes a number"),
        ("amount", np.nan, "takes numbers from"),
        ("steps", 1.5, "takes a whole number"),
        ("color", 1.0, "takes a color"),
        ("skin", 1.0, "takes an image's path"),
    ]:
        with pytest.raises((LookupError, ValueError), match=fault):
            world.set_material_input(b, name, value)
    with pytest.raises(ValueError, match=r"shape \(3,\)"):
        world.set_material_inputs([b.index, c.index], "amount", [1, 2, 3])
    with pytest.raises(LookupError, match="'bare' has no material graph"):
        world.material_input(world.find("bare"), "amount")
    game.restore(start)
    assert colors(game, -0.5, 0, 0.5) == [[0.25] * 3] * 3


def test_a_graph_that_runs_alone_may_still_use_the_nodes(write):
    graph = alone(write, "tween.material_input", input="amount")
    graph.advance(1.1)
    assert list(graph.states) == ["done"]


def test_ports_and_settings_are_checked(write, folder):
    write("sum.graph.toml", toml("function"))
    write("square.gltf.import.toml", '[materials.cloth]\ngraph = "gone.graph.toml"')
    nodes = {"it": spot(0, "a", "b", "c"), "a": worn(amuont=1), "b": worn(amount="much")}
    write("main.scene.toml", toml("scene", nodes=nodes | {"c": worn(graph="sum.graph.toml")}))
    write("wirework.toml", 'scene = "main.scene.toml"')
    faults = "\n".join(all_faults(folder))
    assert "Did you mean 'amount'?" in faults
    assert "node 'b': port 'amount'" in faults
    assert "is a function graph, and only a material can be worn" in faults
    assert "square.gltf.import.toml:2: material 'cloth': there is no file" in faults


def test_import_settings_give_a_graph_which_is_shipped_and_follows_a_move(write, folder, cli):
    write(PAINT, paint().replace('type = "texture"', 'type = "texture"\ndefault = "red.png"'))
    write("square.gltf.import.toml", f'[materials.cloth]\ngraph = "{PAINT}"')
    game_of(write, {"it": spot(0)})
    assert PAINT in cli("uses", folder / "red.png").out
    for old, new in (PAINT, "looks/coat.graph.toml"), ("red.png", "looks/skin.png"):
        moved = cli("rename", "file", folder / old, folder / new)
        assert moved.code == 0, moved.err
    assert not (folder / PAINT).exists()
    game = open_pack(packed(folder)).game()
    game.world.set_material_input(game.world.find("it"), "steps", 2)
    assert colors(game, 0) == [[0.5, 0, 0]]
