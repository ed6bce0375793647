import pytest

SCENE = """
format = 1
kind = "scene"

[nodes.door]
type = "scene.object"
position = [1, 2, 3]
children = ["lamp"]

[nodes.lamp]
type = "scene.point_light"
intensity = 7

[nodes.robot]
type = "scene.object"
model = "arm.glb"
"""

CLIP = """
format = 1
kind = "clip"
length = 2
scene = "main.scene.toml"

# Up and down.
[nodes.lift]
type = "track.position"
object = "door"
interpolation = "cubic"
keys = [
    { at = 0, value = [0, 0, 0] },
    { at = 0.5,   value = [1,2,-1] },  # the top
    { at = 1, value = [2, 0, -2] },
]

[nodes.shine]
type = "track.light"
object = "door/lamp"
property = "color"
keys = [
    { at = 0, value = "#ff0000" },
    { at = 1, value = "#0000ff" },
]

[nodes.swap]
type = "track.model"
object = "robot"
keys = [{ at = 0.2, value = "arm.glb" }]
"""


@pytest.fixture
def clip_file(write):
    from support.rigs import arm

    root = write("wirework.toml", 'format = 1\nname = "stage"\nscene = "main.scene.toml"\n').parent
    write("main.scene.toml", SCENE)
    arm().save(root / "arm.glb")
    return write("open.graph.toml", CLIP)
