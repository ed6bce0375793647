"""Reading, checking and compiling clips, and following renames into them."""

from pathlib import Path

import pytest

from support.clips import clip, track
from support.games import near, thing
from support.graphs import code_of, faults, ruff, toml
from support.packs import TRIANGLE, packed, project
from support.rigs import arm
from wirework.compiler.kinds.clip.reading import read_clip
from wirework.compiler.kinds.clip.showing import show_clip
from wirework.graphs import GraphFile
from wirework.runtime import Vec3
from wirework.runtime.packs import open_pack
from wirework.runtime.world import Camera, World

DOOR = """
    format = 1
    kind = "clip"

    [nodes.swing]
    type = "track.rotation"
    doc = "On its hinge."
    object = "./leaf"
    keys = [
        { at = 1, value = [0, 270, 0], slope_in = 5 },
        { at = 0.0, value = [0, 0, 0], interpolation = "cubic" },
        MORE
    ]
"""


def read(text):
    return read_clip(GraphFile(Path("it.graph.toml"), text))


def test_the_module_has_a_key_a_line_in_order_of_time_and_passes_ruff(write):
    code = code_of(write("door.graph.toml", DOOR.replace("MORE", "")))
    assert (
        '# On its hinge.\nSWING = track.rotation(\n    object="./leaf",\n    keys=[\n'
        '        Key(0.0, (0.0, 0.0, 0.0), interpolation="cubic"),\n'
        "        Key(1.0, (0.0, 270.0, 0.0), slope_in=(5.0, 5.0, 5.0)),\n"
    ) in code
    long = (0, [1e-7 / 3] * 3, {"slope_in": 1 / 3, "slope_out": 1 / 7})
    awkward = {"track": track("scale", long), "1 é": track("marks", (0, 'a"b'))}
    others = clip(**awkward), clip()
    codes = [
        code_of(write(f"key{n}.graph.toml", text), debug=True) for n, text in enumerate(others)
    ]
    modules = [write(f"m{n}.py", each) for n, each in enumerate([code, *codes])]
    assert ruff("check", *modules) + ruff("format", "--diff", *modules) == ""


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("{ at = 1.0, value = [1, 1, 1] }", "key 1 is also at 1 s"),
        ("{ time = 2, value = [1, 1, 1] }", "has no 'time'. Did you mean 'at'?"),
        ("{ at = -1, value = [1, 1, 1] }", "`at` is a number of seconds from 0"),
        ("{ at = 2, value = 90 }", "its value is [x, y, z], and not 90"),
        ("{ at = 2, value = [nan, 0, 0] }", "its numbers must be within"),
        ("{ at = 2, value = [1, 1, 1], slope_out = [1, 2] }", "a number, or a list of 3"),
        ('{ at = 2, value = [1, 1, 1], interpolation = "ease" }', "is one of"),
        ("[2, 90]", "a key is a table"),
    ],
)
def test_a_faulty_key_is_named_with_its_track_and_line_and_the_rest_are_read(write, key, message):
    path = write("door.graph.toml", DOOR.replace("MORE", key))
    (fault,) = faults(path)
    assert fault.startswith("door.graph.toml:11: node 'swing': key 3: ") and message in fault
    assert read_clip(GraphFile.read(path)).tracks["swing"].places == [1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (clip(a=track("camera", (0, 200))), "from 1 to 179"),
        (clip(a=track("light", (0, 1), property="colour")), "'color'"),
        (clip(a=track("model", (0, "lost.glb"))), "key 1: "),
        (clip(a=track("material_input", (0, 1), (1, [1, 2]), input="x")), "Make them alike"),
        (clip(a=track("scale", (0, 1)), b=track("scale", (1, 2), object="./")), "the same thing"),
        (clip(a=track("scale", (0, 1), joint="hand", relative=True)), "can't be `relative`"),
        (clip(a=track("rotation", (0, [0, 0, 0]), rest=[90, 0, 0])), "is for a `joint`"),
        (clip({"length": 1}, a=track("marks", (2, "late"))), "never sent"),
        (clip({"loop": "yes"}), "true or false"),
        (clip(a={"type": "math.add"}), "only tracks"),
        (toml("function", nodes={"a": track("scale")}), "The kinds that take it: clip"),
    ],
)
def test_faults(write, text, message):
    (fault,) = faults(write("it.graph.toml", text))
    assert message in fault


def test_joints_and_morphs_are_checked_against_the_clips_model(write, tmp_path):
    arm().save(tmp_path / "arm.glb")
    tracks = {"a": track("scale", (0, 1), joint="elbo"), "b": track("morph", (0, 1), morph="bulge")}
    (fault,) = faults(write("it.graph.toml", clip({"model": "arm.glb"}, **tracks)))
    assert "node 'a'" in fault and "Did you mean 'elbow'?" in fault


def test_an_editor_shows_a_time_on_a_plain_world():
    world = World()
    door, eye = world.add("door"), world.add("eye", camera=Camera())
    door.position = Vec3(1, 0, 0)
    tracks = {
        "lift": track("position", (0, [0, 0, 0]), (2, [0, 4, 0]), relative=True),
        "cuts": track("cuts", (0, "../eye")),
        "lost": track("visible", (0, False), object="./leaf"),
        "off": track("scale", (0, 5), bypass=True),
        "smile": track("morph", (0, 0), (2, 1), morph="smile"),
    }
    shown = show_clip(read(clip(**tracks)), world, 0.5, "door")
    assert (*door.position, *door.scale) == near(1, 1, 0, 1, 1, 1)
    assert (shown.camera, shown.rigs) == (eye, [(door, "smile", "weight", (0.25,))])
    assert list(shown.faults) == ["lost"]


def test_renames_uses_and_packs_follow_into_clips(tmp_path, cli):
    tracks = {
        "swap": track("model", (0, "assets/a.obj"), (1, "assets/b.obj"), object="./leaf"),
        "cuts": track("cuts", (0, "eye")),
        "ring": track("marks", (0, "ring")),
    }
    draft = clip({"scene": "main.scene.toml", "object": "door"}, a=track("scale", object="eye"))
    files = {"it.graph.toml": clip(**tracks), "draft.graph.toml": draft, "assets/b.obj": TRIANGLE}
    nodes = {"door": thing("leaf", "it"), "leaf": thing(), "it": {"type": "it.graph.toml"}}
    root = project(tmp_path / "game", nodes | {"eye": {"type": "scene.camera"}}, files=files)
    assert "nobody hears 'ring'" in "".join(cli("check", root)[1:])
    assert "it.graph.toml" in cli("uses", root / "assets/b.obj").out
    for old, new in ("leaf", "flap"), ("eye", "lens"), ("door", "gate"):
        assert cli("rename", "node", root / "main.scene.toml", old, new).code == 0
    assert cli("rename", "event", root, "ring", "chime").code == 0
    assert cli("rename", "file", root / "assets/b.obj", "c.obj").code == 0
    assert cli("rename", "file", root / "main.scene.toml", "hall").code == 0
    played, draft = (read_clip(GraphFile.read(root / f"{n}.graph.toml")) for n in ("it", "draft"))
    last = [each.keys[-1].value for each in played.tracks.values()]
    assert last == ["lens", "chime", "assets/c.obj"]
    assert played.tracks["swap"].settings["object"] == "./flap"
    assert (draft.scene, draft.object) == ("hall.scene.toml", "gate")
    assert draft.tracks["a"].settings["object"] == "lens"
    assert "model" in open_pack(packed(root))._files["assets/c.obj"].forms
