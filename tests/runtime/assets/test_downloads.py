"""Models as people find them: with files missing, misspelt, or in an old encoding."""

import os
from pathlib import Path

import pytest

from support.games import thing
from support.model_files import png
from support.packs import project
from wirework.cli.building import check
from wirework.compiler.packing import pack_project
from wirework.runtime.assets import AssetError, load_image, load_model
from wirework.runtime.assets.cache import LEAST_SOURCE_BYTES
from wirework.runtime.packs import open_pack

PADDING = "#" * LEAST_SOURCE_BYTES + "\n"
OBJ = PADDING + "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"
PLY = """ply
format ascii 1.0
comment TextureFile gone.png
element vertex 3
property float x
property float y
property float z
property float s
property float t
element face 1
property list uchar int vertex_indices
end_header
0 0 0 0 0
1 0 0 1 0
0 1 0 0 1
3 0 1 2
"""


def material_of(path):
    return load_model(path).parts[0].material


def test_a_model_with_no_library_warns_once_and_can_be_dressed(write, caplog):
    model = write("a.obj", OBJ)
    write("a.obj.import.toml", "[materials.wood]\nroughness = 0.25")
    assert [material_of(model).roughness for _ in range(2)] == [0.25, 0.25]
    assert caplog.text.count("a.obj: warning: it names 'a.mtl', which does not exist") == 1
    write("A.MTL", "newmtl wood\nKd 1 0 0")
    assert material_of(model).base_color == (1, 0, 0, 1)


def test_the_cache_knows_which_of_two_images_is_missing(write, tmp_path, caplog):
    model = write("a.obj", OBJ)
    write("a.mtl", "newmtl wood\nmap_Kd one.png\nmap_Ke two.png")
    (tmp_path / "one.png").write_bytes(png([[9]]))
    assert (list(material_of(model).maps), material_of(model).emissive[0]) == (["base_color"], 0)
    assert "'two.png'" in caplog.text
    (tmp_path / "one.png").rename(tmp_path / "two.png")
    assert list(material_of(model).maps) == ["emissive"]


def test_a_scan_is_drawn_without_its_missing_texture(write, caplog):
    assert not material_of(write("a.ply", PLY)).maps
    assert "'gone.png'" in caplog.text


def test_names_in_an_old_encoding_are_cached(tmp_path, caplog):
    (model := tmp_path / "a.obj").write_bytes(OBJ.replace("wood", "café").encode("cp1252"))
    (tmp_path / "a.mtl").write_bytes("newmtl café\nmap_Kd é.png".encode("cp1252"))
    assert [material_of(model).name for _ in range(2)] == ["caf\\xe9"] * 2
    assert "save the file that has it as UTF-8" in caplog.text


def test_a_path_from_python_is_found_as_a_graphs_is(tmp_path, monkeypatch):
    (tmp_path / "Мой мир").mkdir()
    (tmp_path / "Мой мир/Red.png").write_bytes(png([[9]]))
    monkeypatch.chdir(tmp_path)
    for path in "мой мир\\red.PNG", tmp_path / "МОЙ МИР/red.png":
        assert load_image(path)[0, 0, 0] == 9
    with pytest.raises(AssetError, match=r"The nearest is 'Red\.png'"):
        load_image(Path("Мой мир/Red.jpg"))
    with pytest.raises(AssetError, match="does not exist"):
        load_image(os.fspath(tmp_path / "elsewhere/Мой мир/Red.png"))


def test_check_and_pack_warn_and_the_shipped_game_is_quiet(tmp_path, capsys, caplog):
    files = {"a.obj": OBJ, "b.stl": "", "c.fbx": ""}
    root = project(tmp_path / "game", {"one": thing(model="a.obj")}, files=files)
    for path in root, root / "a.obj":
        assert check(path) == 0
        assert "a.obj:1: warning: it names 'a.mtl'" in capsys.readouterr().err
    for name, cause in ("b.stl", "it is empty"), ("c.fbx", "Export it as glTF"):
        assert check(root / name) == 1
        assert cause in capsys.readouterr().err
    warnings = pack_project(root, file := tmp_path / "game.wwpack").warnings
    assert ["'a.mtl'" in each.message for each in warnings].count(True) == 1
    assert material_of(open_pack(file).game().folder / "a.obj").name == "wood"
    assert not caplog.text
