"""Fog as scenes, logic and pipelines have it."""

import pytest

from support.games import game_of
from support.graphs import toml
from wirework.compiler import plan
from wirework.nodes.library.render.fog_layers import Fog
from wirework.nodes.library.render.fog_volumes import FogVolume


def test_a_scene_holds_fog_and_logic_fades_it(write):
    fade = {"type": "tween.tint", "end": [1, 1, 1, 0], "seconds": 1, "shape": "linear"}
    steps = {"go": {"type": "on.start", "then": {"to": "fade"}}, "fade": fade}
    write("lift.graph.toml", toml("activity", nodes=steps))
    game = game_of(write, {
        "mist": {"type": "scene.fog", "height": 3, "falloff": 2, "children": ["lift"]},
        "lift": {"type": "lift.graph.toml"},
        "smoke": {"type": "scene.fog_volume", "shape": "sphere", "position": [1, 2, 3]},
    })  # fmt: skip
    game.advance(0.5)
    found = {type(each.data): each for each in game.view().fixtures}
    assert (found[Fog].data.falloff, found[Fog].pose[3].y) == (2, 3)
    assert found[Fog].tint[3] == pytest.approx(0.5, abs=0.05)
    assert found[FogVolume].data.shape == "sphere"
    assert tuple(found[FogVolume].pose[3]) == (1, 2, 3, 1)


def test_fog_that_ends_before_it_starts_is_refused(write):
    with pytest.raises(ValueError, match=r"`end` .* must be beyond `start`"):
        game_of(write, {"mist": {"type": "scene.fog", "start": 30, "end": 20}})


def test_fog_is_sorted_after_the_sky_and_before_blended_parts(write):
    air, children = {"from": "air"}, ["glass", "fog", "sky", "opaque"]
    nodes = {
        "air": {"type": "render.air"},
        "canvas": {"type": "render.clear"},
        "main": {"type": "render.tree", "target": {"from": "canvas"}, "children": children},
        "glass": {"type": "render.transparent", "hooks": [air]},
        "fog": {"type": "render.fog", "air": air},
        "sky": {"type": "render.sky"},
        "opaque": {"type": "render.draw"},
    }
    graph = toml("render", nodes=nodes, outputs={"screen": {"from": "main.color"}})
    order = plan(write("misty.graph.toml", graph)).order
    assert [each for each in order if each in children] == children[::-1]
