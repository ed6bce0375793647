import itertools

import numpy as np
import pytest

from support.debugging import Builder, Client
from support.games import doing, thing
from support.graphs import toml
from support.model_files import Gltf
from support.packs import packed, project
from support.solids import body, character, collider, group, playing
from wirework.compiler import load_game
from wirework.runtime import Quat, Vec3
from wirework.runtime.assets.versions import version_of
from wirework.runtime.packs import open_pack

SETTINGS = 'scale = 0.01\nup = "z"\ncollider = "box"\n'


def export(root, height):
    """A block 2 m square, in centimetres and with Z up. Only its .bin has the height."""
    corners = np.array(list(itertools.product((-100, 100), (-100, 100), (0, 100 * height))), "f4")
    (root / "block.bin").write_bytes(corners.tobytes())
    if not (root / "block.gltf").exists():
        model = Gltf(corners, mode=4, name="Stone")
        model.primitive["indices"] = model.accessor([1, 5, 7, 1, 7, 3, 0, 2, 6, 0, 6, 4], "u2")
        model["buffers"][0]["uri"] = "block.bin"
        model.save(root / "block.gltf")
        (root / "block.gltf.import.toml").write_text(SETTINGS)


def top(game, x):
    hit = game.world.cast_ray(Vec3(x, 10, 0.3), Vec3(0, -1, 0), 20)
    return hit and round(hit.point.y, 3)


def height_of(game, path):
    return round(game.world.bounds(game.world.find(path))[1].y, 3)


@pytest.fixture
def root(tmp_path):
    nodes = {
        "one": thing("paint", model="block.gltf"),
        "paint": {"type": "scene.material", "material": "Stone", "roughness": 0.5},
        "rows": {"type": "block.scene.toml", "table": "rows.csv"},
        "maker": thing("spawning"),
        "spawning": {"type": "spawn.graph.toml"},
        "ground": {"type": "scene.path_map", "width": 8.0, "pixel": 0.5, "step": 0.3},
        "floor": {"type": "scene.collider", "size": [8, 1, 8], "position": [0, -0.5, 0]},
    }
    block = {"block": thing(model="block.gltf", scale={"from": "inputs.size"})}
    inputs = {"size": {"type": "vec3", "default": [1, 1, 1]}}
    files = {
        "block.scene.toml": toml("scene", inputs=inputs, nodes=block),
        "rows.csv": "name,position.x,position.y,position.z\na,10,0,0\n",
        "spawn.graph.toml": doing(
            "object.spawn", prefab="block.scene.toml", position=[20, 0, 0], size=[1, 2, 1]
        ),
    }
    export(root := project(tmp_path / "game", nodes, files=files), 1)
    return root


def test_placed_listed_and_spawned_objects_get_it_also_in_a_pack(root):
    for game in load_game(root), open_pack(packed(root)).game():
        game.step()
        game.restore(game.snapshot())
        assert [top(game, x) for x in (0, 10, 20, 30)] == [1, 1, 2, None]
        assert height_of(game, "one") == 1
        assert not game.world.path_map().is_clear(Vec3(-3, 0, 0), Vec3(3, 0, 0))


def test_what_has_a_shape_of_its_own_or_declines_gets_none(tmp_path):
    export(tmp_path, 1)

    def block(x, **children):
        return group(model="block.gltf", position=(x, 0, 0), **children)

    game = playing(
        tmp_path,
        own=block(0, shape=collider(size=(1, 1, 1))),
        grouped=block(5, shapes=group(shape=collider(size=(1, 1, 1)))),
        walker=group(legs=character(), look=block(10)),
        cart=block(15, load=block(0, shape=collider()), body=body()),
        ghost=block(20, model_collider=False, rider=block(1)),
    )
    made = [each.path for each in game.world.objects if each.name == "model.collider"]
    assert made == ["cart/model.collider"]


def test_a_running_game_takes_a_new_export_but_not_half_of_one(root):
    model, builder = root / "block.gltf", Builder(root)

    def order():
        return builder.load("main.scene.toml") | {"assets": {str(model): version_of(model)}}

    client = Client(order())
    try:
        game = client.play(3).debugger.game
        game.world.teleport(game.world.find("one"), Vec3(0, 1, 0))
        assert (top(game, 20), height_of(game, "one")) == (2, 2)
        assert not game.world.path_map().is_clear(Vec3(-3, 0, 0), Vec3(3, 0, 0))

        (root / "block.bin").write_bytes(bytes(20))
        assert "block.bin" in client.send(order()).told("loaded")["failure"]
        assert client.debugger.game is game
        game.world.spawn("block.scene.toml", Vec3(30, 0, 0), Quat(), None)
        assert top(game, 30) == 1

        export(root, 0.25)
        assert not client.send(order()).told("loaded")["failure"]
        game = client.debugger.game
        assert game.clock.tick == 3
        assert [top(game, x) for x in (0, 10, 20, 30)] == [1.25, 0.25, 0.5, 0.25]
        assert height_of(game, "one") == 1.25
        assert game.world.find("one").materials[0].roughness == 0.5
        assert game.world.path_map().is_clear(Vec3(-3, 0, 0), Vec3(3, 0, 0))

        (root / "block.gltf.import.toml").write_text(SETTINGS.replace("box", "none"))
        assert not client.send(order()).told("loaded")["failure"]
        assert [top(client.debugger.game, x) for x in (0, 10, 20)] == [0, None, None]
    finally:
        client.close()
