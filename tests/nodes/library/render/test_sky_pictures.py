"""A scene's sky and rain, as a deferred pipeline draws them."""

import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest
from pyglm import glm

import wirework.examples
from support.graphs import toml
from support.pictures import linear
from wirework.compiler import load_game
from wirework.runtime.render import Renderer

GROUND = Path(next(iter(wirework.examples.__path__))) / "gallery/assets/ground.glb"
SKY, FLOOR = np.s_[:20], np.s_[40:]
UNDER_ROOF, IN_THE_OPEN = np.s_[42:, :24], np.s_[42:, 72:]


def slab(position, width):
    scale = [width, 1, width]
    return {"type": "scene.object", "model": "ground.glb", "position": position, "scale": scale}


@pytest.fixture(scope="module")
def shoot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sky")
    shutil.copy(GROUND, folder)
    nodes = {
        "sky": {"type": "scene.sky", "hour": 12, "cover": 0.01, "visibility": 300},
        "camera": {
            "type": "scene.camera",
            "position": [0, 1, 0],
            "look_at": [0, 1, -1],
            "far": 2000,
        },
        "floor": slab([0, 0, 0], 2000) | {"tint": "#b0b0b0"},
        "roof": slab([-30, 30, 0], 60) | {"effects": []},
    }
    passes = {
        "canvas": {"type": "render.clear", "samples": 1},
        "main": {"type": "render.tree", "target": {"from": "canvas"}, "children": ["lit", "sky"]},
        "surfaces": {"type": "render.gbuffer"},
        "lit": {"type": "render.deferred", "gbuffer": {"from": "surfaces"}},
        "sky": {"type": "render.sky"},
    }
    pipeline = toml("render", nodes=passes, outputs={"screen": {"from": "main.color"}})
    (folder / "main.graph.toml").write_text(pipeline)
    (folder / "main.scene.toml").write_text(toml("scene", nodes=nodes))
    (folder / "wirework.toml").write_text('scene = "main.scene.toml"\npipeline = "main.graph.toml"')
    game = load_game(folder)
    sky = game.world.find("sky")
    first = sky.fixture
    with Renderer(game.settings.pipeline(), folder, (96, 54), quality="low") as renderer:

        def shoot(**values):
            sky.fixture = dataclasses.replace(first, **values)
            game.step()
            renderer.draw(game.view())
            return linear(renderer.read())[..., :3]

        shoot.renderer, shoot.roof = renderer, game.world.find("roof")
        yield shoot


def test_the_sky_lights_the_land_which_fades_into_its_horizon(shoot):
    noon, night = shoot(), shoot(hour=0)
    red, _, blue = noon[SKY].mean(axis=(0, 1))
    assert blue > 1.5 * red
    assert 0 < night[FLOOR].mean() < noon[FLOOR].mean() / 4
    for hour in 0, 12, 18.5:
        picture = shoot(hour=hour, visibility=80)
        assert picture[27, 48] == pytest.approx(picture[26, 48], rel=0.1, abs=0.002)


def test_clouds_grey_the_sky_and_dim_the_land(shoot):
    clear, grey = shoot(), shoot(cover=1)
    red, _, blue = grey[SKY].mean(axis=(0, 1))
    assert blue < 1.3 * red and grey[FLOOR].mean() < 0.7 * clear[FLOOR].mean()


def test_a_still_sky_is_not_drawn_again_and_its_maps_wait_for_the_hour(shoot):
    def draws(**values):
        shoot(**values)
        return sum(each.draws for each in shoot.renderer.costs.values())

    made = draws(hour=9)
    shoot(hour=9)
    assert not shoot.renderer.drew
    assert draws(hour=9.001) == made - 2 == draws(hour=9.1) - 2


def test_rain_moves_and_wets_but_not_under_a_roof(shoot):
    damp = shoot(cover=1, wet=0.001, change_since=1e6)
    soaked = shoot(cover=1, wet=0.4, change_since=1e6)
    assert soaked[UNDER_ROOF] == pytest.approx(damp[UNDER_ROOF], abs=0.005)
    assert soaked[IN_THE_OPEN].mean() < 0.92 * damp[IN_THE_OPEN].mean()
    assert (shoot(rain=1) != shoot(rain=1))[SKY].mean() > 0.05
    shoot.roof.position = glm.vec3(0, 30, 0)
    try:
        assert np.array_equal(shoot(rain=1), shoot(rain=1))
    finally:
        shoot.roof.position = glm.vec3(-30, 30, 0)
