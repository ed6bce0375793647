import dataclasses

import numpy as np
import pytest
from PIL import Image

from support.charts import to
from support.games import game_of, thing
from support.graphs import through_json, toml
from support.model_files import SQUARE_UVS, Gltf
from support.pictures import WHITE_SKY, at, facing_view
from support.prefabs import all_faults
from support.scenery import lit_image
from wirework.compiler import load_game
from wirework.runtime.world import MaterialOverride

SPOTS = {"a": (-0.5, 0.5), "b": (0.5, 0.5), "c": (-0.5, -0.5), "d": (0.5, -0.5)}


def square(path, **material):
    file = Gltf(**{"color": (0.5, 0.5, 0.5, 1), "name": "cloth"} | material)
    file.attributes["TEXCOORD_0"] = file.accessor(SQUARE_UVS)
    return file.save(path)


def material(**ports):
    return {"type": "scene.material", **ports}


def picture_of(game, path):
    view = game.view()
    camera = facing_view({}).camera
    return lit_image(dataclasses.replace(view, camera=camera, lights=WHITE_SKY), path=path, side=16)


@pytest.mark.parametrize("path", ["forward", "deferred"])
def test_overrides_look_like_models_that_were_made_so(write, tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    square(tmp_path / "plain.gltf")
    Image.new("RGB", (2, 2), (255, 0, 255)).save(tmp_path / "pink.png")
    spots = {name: {"position": [x, y, 0], "scale": 0.3} for name, (x, y) in SPOTS.items()}
    nodes = {name: thing(f"of {name}", model="plain.gltf", **each) for name, each in spots.items()}
    overridden = game_of(write, nodes | {
        "all": thing("paint", *SPOTS, tint=[1, 1, 0.5]),
        "paint": material(color=[0.8, 0.4, 0.2]),
        "of a": material(material="steel", color=[0, 0, 0]),
        "of b": material(material="cloth", color=[0, 0.5, 0], emissive=[0.3, 0, 0]),
        "of c": material(texture="pink.png", metallic=1, roughness=0.4),
        "of d": material(opacity=0.5),
    })  # fmt: skip
    [warning] = all_faults(tmp_path)
    assert "no model of 'a' has a material 'steel'. They have 'cloth'" in warning
    found = picture_of(overridden, path)

    metal = Gltf(color=(0.8, 0, 0.1, 1))
    metal.pbr |= {"metallicFactor": 1, "roughnessFactor": 0.4}
    metal.save(tmp_path / "c.gltf")
    square(tmp_path / "a.gltf", color=(0.8, 0.4, 0.1, 1))
    square(tmp_path / "b.gltf", color=(0, 0.5, 0, 1), emissiveFactor=[0.3, 0, 0])
    square(tmp_path / "d.gltf", color=(0.8, 0.4, 0.1, 0.5), alphaMode="BLEND")
    made = game_of(write, {name: thing(model=f"{name}.gltf", **spots[name]) for name in spots})
    expected = picture_of(made, path)
    assert np.abs(found - expected).max() < 0.01
    colors = [at(found, *spot) for spot in SPOTS.values()]
    assert len({tuple(each.round(1)) for each in colors}) == 4 and min(map(max, colors)) > 0.2


def test_actions_change_looks_and_a_snapshot_keeps_them(write, tmp_path):
    square(tmp_path / "plain.gltf")
    steps = [
        {"type": "object.set_tint", "tint": [1, 0, 0]},
        {"type": "object.set_material", "emissive": [1, 1, 1], "roughness": 0.1},
        {"type": "object.set_material", "emissive": [2, 0, 0]},
        {"type": "object.set_visible", "visible": False, "object": "./hat"},
        {"type": "tween.tint", "seconds": 0.5, "shape": "linear"},
        {"type": "object.reset_material"},
    ]
    nodes = {"go": {"type": "on.start", "then": to("n0")}, "n5": steps[5]}
    nodes |= {f"n{n}": steps[n] | {"done" if n == 4 else "then": to(f"n{n + 1}")} for n in range(5)}
    write("hit.graph.toml", toml("activity", nodes=nodes))
    game = game_of(write, {
        "man": thing("hit", "body", "hat", "shiny"),
        "hit": {"type": "hit.graph.toml"},
        "body": thing(model="plain.gltf"),
        "hat": thing(model="plain.gltf"),
        "shiny": material(metallic=1),
    })  # fmt: skip
    game.advance(0.25)
    other = load_game(tmp_path)
    other.advance(1)
    other.restore(through_json(game.snapshot()))

    def looks(game):
        view = game.view()
        [number] = view.model_looks["plain.gltf"]
        return view.tints.get("plain.gltf", np.ones((1, 4))).tolist(), view.looks[number].overrides

    metal, laid = MaterialOverride(metallic=1), MaterialOverride(roughness=pytest.approx(0.1))
    red = MaterialOverride(emissive=(2, 0, 0))
    assert looks(other) == looks(game) == ([[1, 0.5, 0.5, 1]], (metal, laid, red))
    other.advance(0.3)
    assert looks(other) == ([[1, 1, 1, 1]], (metal,))
