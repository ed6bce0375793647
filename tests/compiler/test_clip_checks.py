"""A clip's tracks, against the objects that scenes play it on."""

import pytest

from support.charts import to
from support.clips import clip, track
from support.games import thing
from support.graphs import toml
from support.packs import TRIANGLE
from support.rigs import arm
from wirework.cli import main
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.workspace import Workspace

ONE, UP = (0, 1), (0, [0, 1, 0])
# Each track, and a part of what is said of it.
CASES = {
    "on_box": (track("light", ONE), "'gate' in main.scene.toml is a scene.object, and no light. "),
    "cone": (track("light", ONE, object="./lamp", property="angle"), "has no `angle`"),
    "lens": (track("camera", ONE, object="./lamp"), "is a scene.point_light, and no camera"),
    "cut": (track("cuts", (0, "eye"), (1, "spy")), "'spy' in main.scene.toml is hidden"),
    "elsewhere": (track("tint", UP, object="./eye"), "no object 'gate/eye'. There is 'eye'."),
    "nowhere": (track("tint", UP, object="./lmap"), "no scene or prefab has an object './lmap'"),
    "joint": (track("rotation", UP, object="arm", joint="elbo"), "Did you mean 'elbow'?"),
    "morph": (track("morph", ONE, morph="bulge"), "'gate' in main.scene.toml has no morph"),
    "paint": (track("material", UP, material="Oak"), "has a material 'Oak'"),
    "input": (track("material_input", ONE, input="haet"), "Did you mean 'heat'?"),
    "width": (track("material_input", UP, input="heat"), "float, but each key has 3 numbers"),
    "falls": (track("position", UP, object="crate"), "is a dynamic body"),
    "good_lamp": (track("light", ONE, object="./lamp", property="range"), ""),
    "good_lens": (track("camera", ONE, object="../eye"), ""),
    "good_joint": (track("rotation", UP, object="arm", joint="elbow"), ""),
    "good_swap": (track("model", (0, "arm.glb"), object="crate"), ""),
    "good_swapped": (track("morph", ONE, object="crate", morph="bulge"), ""),
    "good_spawn": (track("tint", UP, object="gate.3/lamp"), ""),
}


@pytest.mark.parametrize("player", ["attached", "macro"])
def test_each_track_that_cannot_act_is_warned_of_once(write, player):
    folder = write("wirework.toml", 'scene = "main.scene.toml"').parent
    arm().save(folder / "arm.glb"), write("gate.obj", TRIANGLE)
    glow = toml("material", inputs={"heat": 0.0}, outputs={"roughness": {"from": "inputs.heat"}})
    write("glow.graph.toml", glow)
    write("show.graph.toml", clip(**{name: each for name, (each, _) in CASES.items()}))
    play = {"type": "show.graph.toml", "object": "gate"}
    steps = {"go": {"type": "on.start", "then": to("play")}, "play": play}
    write("director.graph.toml", toml("activity", nodes=steps))
    gate = {"gate": thing("lamp", "skin", model="gate.obj"), "lamp": {"type": "scene.point_light"}}
    gate["skin"] = {"type": "scene.material", "graph": "glow.graph.toml"}
    write("gate.scene.toml", toml("scene", nodes=gate))
    nodes = {
        "gate": {"type": "gate.scene.toml"},
        "eye": {"type": "scene.camera"},
        "spy": {"type": "scene.camera", "visible": False},
        "arm": thing("player", model="arm.glb"),
        "player": play if player == "attached" else {"type": "director.graph.toml"},
        "crate": thing("body"),
        "body": {"type": "scene.body"},
    }
    workspace = Workspace(folder)
    unit = workspace.compile(write("main.scene.toml", toml("scene", nodes=nodes)))
    said = sorted((each.node, each.message) for each in project_warnings(workspace, [unit]))
    assert [name for name, _ in said] == sorted(name for name in CASES if CASES[name][1])
    assert [each for each in said if CASES[each[0]][1] not in each[1]] == []


def test_a_clip_is_simulated_and_a_scene_is_not(write, capsys):
    path = write("bell.graph.toml", clip(bell=track("marks", (0.5, "dong"), receiver="*")))
    assert main(["simulate", str(path), "+1", "--details"]) == 0
    assert '"dong"' in capsys.readouterr().out.splitlines()[1]
    assert main(["simulate", str(write("a.scene.toml", toml("scene")))]) == 1
    assert "needs an activity, animation, " in capsys.readouterr().err


def test_a_lone_model_key_is_warned_of(write, tmp_path):
    write("ruin.obj", TRIANGLE)
    path = write("fall.graph.toml", clip(swap=track("model", (2, "ruin.obj"), fade=1)))
    (warning,) = Workspace(tmp_path).compile(path).diagnostics
    assert "shows from the start" in warning.message


def test_a_clip_that_is_played_on_another_object_than_it_was_made_on_says_which(write):
    folder = write("wirework.toml", 'scene = "main.scene.toml"').parent
    write("glow.graph.toml", clip({"object": "lamp"}, glow=track("light", ONE)))
    nodes = {"lamp": {"type": "scene.point_light"}, "play": {"type": "glow.graph.toml"}}
    path = write("main.scene.toml", toml("scene", nodes=nodes | {"director": thing("play")}))
    workspace = Workspace(folder)
    (warning,) = project_warnings(workspace, [workspace.compile(path)])
    assert warning.message.endswith('give the node that plays it `object = "lamp"`.')
