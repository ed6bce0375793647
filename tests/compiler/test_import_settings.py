from support.model_files import Gltf, png
from support.packs import project
from wirework.compiler.import_settings import check_settings_files

SETTINGS = """\
scale = "big"
note = "Ask before changing this."
[materials.Hul]
metallic = 1
[materials.Hull]
use = "Gold"
texture = "rde.png"
"""


def test_check_gives_all_the_faults_of_the_settings_in_use(tmp_path, cli):
    files = {"ship.gltf.import.toml": SETTINGS, "red.png": png([[0]])}
    root = project(tmp_path, {"it": {"type": "scene.object", "model": "ship.gltf"}}, files=files)
    Gltf(name="Hull").save(root / "ship.gltf")
    result = cli("check", root / "main.scene.toml")
    faults = [line.partition("ship.gltf.import.toml:")[2] for line in result.err.splitlines()]
    assert result.code == 1
    assert faults[0] == "1: `scale` is 'big', and must be a number from 0.000001 to 1,000,000."
    assert faults[1] == "2: warning: unknown key 'note'. It is kept, and ignored."
    assert "3: warning: 'ship.gltf' has no material 'Hul'. Did you mean 'Hull'?" in faults[2]
    assert "6: warning: material 'Hull' isn't replaced: 'ship.gltf' has no material" in faults[3]
    assert faults[4].startswith("7: material 'Hull': 'rde.png' does not exist")


def test_settings_that_would_do_nothing_are_warned_of(tmp_path, write):
    write("ship.glb", "")
    write("ship.import.toml", "scale = 2")
    write("red.png", "")
    write("red.png.import.toml", "color_space = 'linear'\nscale = 2")
    image, stray = check_settings_files(tmp_path)
    assert (image.line, image.message) == (
        2,
        "`scale` is only for a model. It is kept, and ignored.",
    )
    assert "Did you mean 'ship.glb'?" in stray.message
