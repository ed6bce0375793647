import numpy as np
import pytest
from pyglm import glm

from support.charts import to
from support.graphs import through_json, toml
from support.inputs import names, overhear, project
from wirework.compiler import load_game
from wirework.runtime import Game, Vec3
from wirework.runtime.render.lenses import projection_matrix, view_matrix

BLOCK = {"type": "scene.object", "model": "assets/block.obj"}
DRAGGABLE = toml(
    "activity",
    nodes={
        "grabbed": {"type": "on.event", "event": "picked.drag_start", "then": to("follow")},
        "follow": {"type": "input.drag"},
        "touched": {"type": "on.event", "event": "picked.enter", "then": to("nothing")},
        "nothing": {"type": "flow.wait", "seconds": 0},
        "key": {"type": "on.event", "event": "input.press.c", "then": to("cut")},
        "cut": {"type": "camera.switch", "camera": "top"},
    },
)
SCENE = {
    "eye": {"type": "scene.camera", "position": [0, 5, 9], "look_at": [0, 0, 0]},
    "top": {"type": "scene.camera", "position": [0, 9, 1], "projection": "orthographic"},
    "cart": {"type": "scene.object", "position": [-2, 0, 0], "children": ["box", "load", "mind"]},
    "box": BLOCK,
    "load": BLOCK | {"position": [0, 1, 0]},
    "mind": {"type": "mind.graph.toml"},
    "bin": BLOCK | {"position": [3, -1, 0]},
    "coin": BLOCK | {"position": [3, -1, 0], "scale": [0.1, 0.1, 0.1]},
}


@pytest.fixture(scope="module")
def built():
    return []


@pytest.fixture
def game(write, built):
    built += [] if built else [load_game(project(write, SCENE, {"mind": DRAGGABLE}))]
    return Game(built[0].settings, built[0].folder)


def place_in_picture(game, point, aspect):
    """By the renderer's own matrices."""
    lens, pose = game.view().camera
    clip = projection_matrix(lens, aspect) * view_matrix(pose) * glm.vec4(*point, 1)
    return 0.5 + clip.x / clip.w / 2, 0.5 - clip.y / clip.w / 2


@pytest.mark.parametrize(("aspect", "camera"), [(16 / 9, "eye"), (0.8, "eye"), (2.0, "top")])
def test_a_click_lands_where_the_renderer_draws_the_point(game, aspect, camera):
    game.world.use_camera(game.world.find(camera))
    heard, point = overhear(game), (-1.8, 1.5, 0.3)
    game.input.feed([["aspect", aspect]])
    game.input.click(place_in_picture(game, point, aspect), "mouse_right")
    game.step()
    clicks = [event for event in heard if event.name.endswith("click")]
    assert [(event.name, event.to) for event in clicks] == [
        *(("pointer.click", "*"), ("picked.click", "cart/load"), ("picked.click", "cart"))
    ]
    fields = clicks[0].payload
    assert (fields["object"], fields["button"]) == ("cart/load", "mouse_right")
    assert np.allclose([fields["point"], fields["normal"]], [point, (0, 1, 0)], atol=1e-4)


def test_hovering_follows_the_pointer_and_the_objects(game):
    heard = overhear(game)

    def told():
        game.step()
        found = [(e.name, e.to) for e in heard if e.name.startswith("picked")]
        heard.clear()
        return [f"{name.removeprefix('picked.')} {to}" for name, to in found]

    game.input.point("cart/box")
    assert told() == ["enter cart/box", "enter cart"] and told() == []
    game.input.point("cart/load")
    assert told() == ["leave cart/box", "enter cart/load"]
    game.world.find("cart").visible = False
    assert told() == ["leave cart/load", "leave cart"]
    game.input.point("bin")
    assert told() == ["enter bin"]
    game.destroy("bin")
    assert told() == ["enter coin"]
    game.input.point(None)
    assert told() == ["leave coin"]


def test_a_drag_carries_an_object_along_the_ground_and_is_no_click(game):
    heard = overhear(game)
    game.input.drag(Vec3(-2, 0.25, 0.5), to=Vec3(2.6, 0.25, 1.5))
    assert tuple(game.world.find("cart").position) == pytest.approx((2.6, 0, 1), abs=1e-3)
    [drop] = [event.payload for event in heard if event.name == "pointer.drop"]
    assert (drop["object"], drop["onto"]) == ("cart/box", "bin")
    said = [name.removeprefix("pointer.") for name in names(heard, "pointer")]
    assert said == ["enter", "drag_start", *["drag"] * 15, "drop"]
    assert "follow" not in game.graphs["cart/mind"].running


def test_a_drag_stands_still_in_a_pause_and_a_release_meanwhile_drops_it(game):
    game.input.point("cart")
    game.input.press("mouse_left")
    game.input.point((0.5, 0.6))
    game.advance(0.1)
    before = game.world.find("cart").position
    game.pause()
    game.input.release("mouse_left")
    game.advance(0.1)
    assert "follow" in game.graphs["cart/mind"].running
    game.resume()
    game.step()
    assert "follow" not in game.graphs["cart/mind"].running
    assert game.world.find("cart").position == before


def test_a_drag_goes_on_after_a_restore(game):
    game.input.point("cart")
    game.input.press("mouse_left")
    game.input.point((0.5, 0.6))
    game.advance(0.1)
    other = Game(game.settings, game.folder)
    other.restore(through_json(game.snapshot()))
    for each in (game, other):
        each.input.point((0.7, 0.7))
        each.input.release("mouse_left")
        each.step()
    assert game.world.find("cart").position.x > 1
    assert through_json(other.snapshot()) == through_json(game.snapshot())


def test_no_ray_is_cast_while_nobody_listens(game, monkeypatch):
    game.destroy("cart")
    monkeypatch.setattr(game.world, "on_ray", lambda *_, **__: pytest.fail("a ray was cast"))
    game.input.drag((0.7, 0.5), (0.1, 0.1))
    game.input.click((0.7, 0.5))
    game.step()
    assert game.input["fire"].pressed


def test_what_is_out_of_sight_cant_be_clicked(game):
    with pytest.raises(LookupError, match="'coin' can't be pointed at: it is behind 'bin'"):
        game.input.click("coin")
    game.world.find("bin").position = Vec3(0, 0, 99)
    with pytest.raises(LookupError, match="no model that is in the picture"):
        game.input.click("bin")


def test_a_switch_of_camera_is_seen_heard_and_saved_and_ends_with_the_camera(game):
    heard = overhear(game)
    game.input.tap("c")
    game.advance(0.1)
    other = Game(game.settings, game.folder)
    other.restore(through_json(game.snapshot()))
    assert other.view().camera[0].projection == "orthographic"
    game.destroy("top")
    game.advance(0.1)
    assert game.view().camera[0].projection == "perspective"
    assert [event.payload for event in heard if event.name == "camera.changed"] == [
        {"camera": "top", "before": "eye"},
        {"camera": "eye", "before": "top"},
    ]
