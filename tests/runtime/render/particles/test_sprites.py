"""Sprites in pictures, through a camera that spans -1 to 1 and looks down -Z."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from support.games import thing
from support.particle_graphs import FIRE, emitting, part, torch
from support.pictures import HERE, at, linear, pose
from wirework.nodes import Color
from wirework.nodes.library.particles.drawing import sprites
from wirework.nodes.library.portal_culling import portals
from wirework.nodes.library.render.air import air
from wirework.nodes.library.render.drawing import clear, draw
from wirework.runtime.render import Renderer
from wirework.runtime.world import Camera, Light

EYE = Camera(projection="orthographic", height=2), pose((0, 0, 10))
CARD = {"shape": "square", "size": 0.4, "softness": 0}


def pipeline(frame):
    target = clear(frame.at("sky"), Color(0, 0, 0.2, 1), samples=1)
    draw(frame.at("models"), target)
    target.hooks = (air(frame.at("air")),)
    return SimpleNamespace(screen=frame.color(sprites(frame.at("sprites"), target)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("sprites")
    (made / "wall.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n")
    sheet = np.zeros((2, 6, 3), np.uint8)
    sheet[0] = np.eye(3).repeat(2, axis=0) * 255  # three cells, whose lower halves are black
    Image.fromarray(sheet.repeat(4, axis=0)).save(made / "sheet.png")
    return made


@pytest.fixture(scope="module")
def renderer(folder):
    with Renderer(pipeline, folder, size=(40, 40)) as made:
        yield made


def seen(renderer, game, seconds=1 / 60, camera=EYE):
    game.advance(seconds)
    sky = [(Light("ambient", intensity=0.5), HERE)]
    renderer.draw(replace(game.view(), camera=camera, lights=sky))
    return linear(renderer.read())


def cards(**looks):
    """Each has a `center`, and the rest are ports of its sprites."""
    nodes = {}
    for name, look in looks.items():
        own = {key: look.pop(key) for key in ("center", "speed", "direction") if key in look}
        nodes[name] = part("emitter", burst=1, **own)
        nodes[f"{name}_look"] = part("sprites", name, **CARD | look)
    return nodes


def test_sprites_are_sorted_blended_and_stretched_in_one_draw(write, renderer):
    nodes = cards(
        a_near={"center": [0, 0, 1], "color": [1, 0, 0, 0.5]},
        b_far={"center": [0, 0, -1], "color": [0, 1, 0, 1]},
        glow={"center": [-0.6, 0, 0], "color": [0.5, 0, 0, 1], "additive": 1},
        dart={"center": [0.5, 0.6, 0], "speed": 2, "direction": [1, 0, 0], "stretch": 0.5},
    )
    scene = {"other": thing("again", position=[0, -1.1, 0]), "again": {"type": "fire.graph.toml"}}
    picture = seen(renderer, torch(write, nodes, scene))
    assert at(picture, 0.1, 0.1) == pytest.approx([0.5, 0.5, 0], abs=0.01)
    assert at(picture, -0.6, -0.95) == pytest.approx([0.5, 0, 0.2], abs=0.01)
    streak = np.flatnonzero(picture[8, :, 0] > 0.9)
    assert (streak[0], streak[-1]) == (6, 33)  # from 0.5 - 2 * 0.5 - 0.2 to 0.5 + 0.2
    assert (renderer.costs["sprites"].draws, renderer.costs["sprites"].triangles) == (1, 16)


def test_a_sprite_is_soft_near_a_wall_and_may_be_lit(write, renderer, folder, tmp_path):
    shutil.copy(folder / "wall.obj", tmp_path)
    nodes = cards(
        near={"center": [-0.6, 0, 0.5], "softness": 1},
        hidden={"center": [0, 0, -0.5]},
        lit={"center": [0.6, 0, 1], "lit": True},
    )
    game = torch(write, nodes, {"wall": thing(model="wall.obj", tint="#000000")})
    picture = seen(renderer, game)[:, :, 0]
    bare = at(picture, 0, 0.8)
    found = [at(picture, x, 0) for x in (-0.6, 0, 0.6)]
    assert found == pytest.approx([0.5 + bare / 2, bare, 0.5], abs=0.015)


def test_fog_veils_a_sprite_but_only_dims_one_that_adds(write, renderer):
    nodes = cards(
        plain={"center": [-0.5, 0, 0], "color": [1, 0, 0, 1]},
        glow={"center": [0.5, 0, 0], "color": [1, 0, 0, 1], "additive": 1},
    )
    fog = {"type": "scene.fog", "density": 0.07, "color": [0, 1, 0, 1], "glow": 0}
    picture, clear = seen(renderer, torch(write, nodes, {"fog": fog})), np.exp(-0.7)
    assert at(picture, -0.5, 0) == pytest.approx([clear, 1 - clear, 0], abs=0.02)
    assert at(picture, 0.5, 0) == pytest.approx([clear, 0, 0.2], abs=0.02)


def test_a_flipbook_plays_over_life_or_by_its_frame(write, renderer, folder, tmp_path):
    shutil.copy(folder / "sheet.png", tmp_path)
    book = {"texture": "sheet.png", "columns": 3, "size": 0.8}
    nodes = cards(
        once=book | {"center": [-0.5, 0, 0]}, held=book | {"center": [0.5, 0, 0], "frame": 5}
    )
    picture = seen(renderer, torch(write, nodes), 16 / 60)
    assert at(picture, -0.5, 0.2) == pytest.approx([0.5, 0.5, 0], abs=0.01)
    assert at(picture, 0.5, 0.2) == pytest.approx([0, 0, 1], abs=0.01)
    assert not at(picture, 0.5, -0.2).any() and renderer.costs["sprites"].draws == 1


def test_one_out_of_view_is_not_stepped_and_then_looks_the_same(write, renderer):
    nodes = emitting(CARD | {"size": 0.1}, rate=50, speed=2, spread=180, life=0.3)
    game = torch(write, nodes, reach=2.0)
    start = game.snapshot()
    seen(renderer, game, 0.5, (EYE[0], pose((3.1, 0, 10))))
    assert game.graphs[FIRE]._flight.steps == 0
    late = seen(renderer, game, 0.1)
    game.restore(start)
    for _ in range(6):
        watched = seen(renderer, game, 0.1)
    assert (late[:, :, 0] > 0.9).sum() > 20 and np.array_equal(late, watched)


@pytest.mark.parametrize("is_open", [False, True])
def test_one_behind_a_closed_portal_is_not_stepped(
    write, renderer, folder, tmp_path, monkeypatch, is_open
):
    def with_portals(frame):
        frame.narrow(portals(frame.at("portals")))
        return pipeline(frame)

    scene = {
        "hall": {"type": "scene.region", "position": [0, 0, 8], "size": [8, 8, 8]},
        "door": {"type": "scene.portal", "position": [0, 0, 4], "open": is_open},
        "wall": thing(model="wall.obj", position=[0, 0, -3]),
    }
    shutil.copy(folder / "wall.obj", tmp_path)
    monkeypatch.setattr(renderer, "pipeline", with_portals)
    game = torch(write, emitting(CARD | {"size": 2.0}, burst=1), scene, reach=2.0)
    picture = seen(renderer, game, camera=(Camera(), EYE[1]))
    assert game.graphs[FIRE]._flight.steps == is_open == (at(picture, 0, 0)[0] > 0.9)
