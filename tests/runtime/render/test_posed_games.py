"""Poses on their way from a game to the renderer."""

from types import SimpleNamespace

from support.games import game_of, thing
from support.rigs import arm
from wirework.runtime.render import Renderer


def outline(frame):
    target = frame.target(depth=True)
    frame.draw_models(target, "void main() { pixel = vec4(1.0); }")
    return SimpleNamespace(screen=frame.color(target))


def test_a_model_exported_with_another_skeleton_in_mid_game_stands_still(write, tmp_path, caplog):
    path = arm().save(tmp_path / "arm.glb")
    nodes = {"it": thing("moves", model="arm.glb"), "moves": {"type": "scene.animation"}}
    game = game_of(write, nodes)
    game.step()
    longer = arm()
    longer["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    longer.joint("finger", "hand", extensions={"KHR_lights_punctual": {"light": 0}})
    longer.save(path)
    with Renderer(outline, game.folder, (16, 16)) as renderer:
        for _ in range(2):
            renderer.draw(game.view())
        assert renderer.read()[..., 0].any() and not renderer.fault
    [warning] = caplog.messages
    assert "arm.glb" in warning and "stands still" in warning
