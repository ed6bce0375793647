"""What is found in a file is what its reader loads, however the file is spelled."""

import os

import pytest

from support.asset_projects import OBJ, looks
from wirework.compiler.assets import unused_assets
from wirework.compiler.refactoring import carry_out, move_files
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError

BOAT, MTL = "assets/models/boat.obj", "assets/models/boat.mtl"


def move(root, old, new):
    carry_out(move_files(Workspace(root), {root / old: root / new}))


@pytest.mark.parametrize(
    ("file", "text", "named"),
    [
        (MTL, "newmtl paint\n\tmap_Kd {} # Map #7.png\n", "Map #7.png"),
        (MTL, "newmtl paint\r\nmap_Kd -s 1 1 \\\r\n -o 0 0 {}\r\n", "a.png"),
        (MTL, 'newmtl paint\rMAP_KD -clamp on "{}" -bm 1\r', "on"),
        (BOAT, "mtllib {}\nmtllib trim.mtl\n" + OBJ, "sign #1.mtl"),
        (f"{BOAT}.import.toml", "[materials.paint]\ntexture = '''{}'''", "it's.png"),
        (f"{BOAT}.import.toml", '[materials.paint]\ntexture = """\n{}"""', "a.png"),
    ],
)
def test_a_file_that_is_loaded_is_used_and_followed(root, file, text, named):
    like = MTL if named.endswith(".mtl") else "assets/maps/blue.png"
    (path := root / "assets/models" / named).write_bytes((root / like).read_bytes())
    (root / file).write_bytes(text.format(named).encode())
    before = looks(root / BOAT)
    assert path not in unused_assets(Workspace(root))
    move(root, path, f"far/{named}")
    if not file.endswith(".toml"):  # whose quotes change
        assert (root / file).read_bytes() == text.format(f"../../far/{named}").encode()
    assert looks(root / BOAT) == before


def test_only_what_is_surely_an_asset_and_unnamed_is_unused(root, cli):
    files = dict.fromkeys(["LICENSE.txt", "one.save", "assets/ship.blend", "fx.glsl"], "")
    files |= dict.fromkeys(["tiles.png", "said.png", "spare.png"], "")
    files["level.tmx"] = '<image source="tiles.png"/>'
    files["fx.py"] = 'SHADER = Path(__file__).with_suffix(".glsl")'
    files["say.graph.toml"] = """kind = "function"\noutputs.a = { expr = "'said.png'" }"""
    for name, text in files.items():
        (root / name).write_text(text)
    assert unused_assets(Workspace(root)) == [root / "spare.png"]
    assert cli("uses", "said.png").out.startswith("say.graph.toml:2: perhaps")
    told = cli("rename", "file", "tiles.png", "fx.glsl", "level.tmx", "art/").err
    assert f"art{os.sep}level.tmx:1" in told and "fx.py:1" in told


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")
def test_links_are_followed_and_never_broken(root):
    boat = looks(root / BOAT)
    os.rename("assets/maps", "shared")
    os.symlink("../shared", "assets/maps")
    os.rename("assets/ship.bin", "real.bin")
    os.symlink("../real.bin", "assets/ship.bin")
    assert unused_assets(Workspace(root)) == []
    for old, new in ("real.bin", "other.bin"), ("shared", "other"), ("assets", "art/all"):
        with pytest.raises(EditError, match="is a link to"):
            move(root, old, new)
    move(root, "shared/red one.png", "red.png")
    assert looks(root / BOAT) == boat


def test_checking_a_project_finds_a_damaged_model_or_image_that_it_uses(root, cli):
    (root / "assets/models/buoy.glb").write_text("version https://git-lfs.github.com/spec/v1")
    (root / "assets/maps/red one.png").write_bytes(b"\x89PNG")
    result = cli("check", ".")
    assert result.code == 1
    assert "buoy.glb:1: " in result.err and "red one.png:1: " in result.err
