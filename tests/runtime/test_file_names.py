import os
import unicodedata

import pytest

from wirework.runtime.file_names import NoSuchFile, PathFault, find_file
from wirework.runtime.node_packs import asset_path

DECOMPOSED = unicodedata.normalize("NFD", "Café/한글.png")


@pytest.mark.parametrize(
    "written",
    [
        "assets/tree house.glb",
        r".\Assets\Tree House.GLB",
        r"assets\\tree house.glb",
        "assets\tree house.glb",
        "gone/../assets/./tree house.glb",
        ' "assets\\tree house.glb" ',
        "“assets/tree house.glb”",
        "assets/tree%20house.glb",
        "\u202aC:\\Users\\ann\\game\\assets\\tree house.glb",
        r"\\?\C:\game\assets\tree house.glb",
        "/Users/ann/game/Assets/tree house.glb",
        "file:///C:/game/assets/tree%20house.glb",
        "//assets/tree house.glb",  # Blender's way to say "beside this file"
    ],
)
def test_a_path_as_people_write_it_finds_the_file_as_the_disk_spells_it(write, tmp_path, written):
    file = write("assets/tree house.glb", "")
    write("tree house.glb", "")  # a shorter ending of an absolute path must not win
    assert str(find_file(written, tmp_path)) == str(file)


def test_a_path_of_this_machine_is_taken_before_any_ending_of_it(write, tmp_path):
    far, _ = write("downloads/a b.png", ""), write("game/a b.png", "")
    assert find_file(str(far), tmp_path / "game") == far
    assert find_file(far.as_uri(), tmp_path / "game") == far


def test_a_percent_sign_may_be_part_of_a_name(write, tmp_path):
    literal, _ = write("a%20b.png", ""), write("a b.png", "")
    assert find_file("a%20b.png", tmp_path) == literal


def test_accents_match_in_either_normal_form(write, tmp_path):
    file = write(DECOMPOSED, "")
    assert find_file("CAFÉ/한글.png", tmp_path).samefile(file)
    assert asset_path(tmp_path, "Café/한글.png").samefile(file)


@pytest.mark.parametrize("written", ["a/ship.png", "A/SHIP.png"])
def test_files_that_differ_only_in_case_are_both_named(write, tmp_path, written):
    if write("a/ship.png", "").samefile(write("a/Ship.png", "")):
        pytest.skip("this disk ignores case")
    with pytest.raises(PathFault, match=r"'a/Ship\.png' or 'a/ship\.png'.* letter case"):
        find_file(written, tmp_path)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("textures/brik.png", "does not exist. The nearest is 'textures/brick.png'"),
        ("brick.mtl", "does not exist"),
        ("brick.png", "does not exist. The nearest is 'textures/brick.png'"),
        (r"D:\old\brick.tga", "does not exist. The nearest is 'textures/brick.png'"),
        ("textures/water.png", "does not exist"),
        ("textures", "is not a file"),
        ("C:/", "does not exist"),
        ("a\0.png", "is not a path"),
        ("a%00.png", "is not a path"),
        ("a/" * 600, "is not a path"),
    ],
)
def test_a_path_that_leads_nowhere_names_the_nearest_file(write, tmp_path, written, said):
    write("textures/brick.png", "")
    with pytest.raises(PathFault) as caught:
        find_file(written, tmp_path)
    assert str(caught.value) == said


def test_a_share_is_never_looked_at(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(os, "listdir", lambda folder: asked.append(folder) or [])
    with pytest.raises(NoSuchFile, match="not a local file"):
        find_file(r"\\server\share\a.png", tmp_path)
    assert asked
    assert all(folder.is_relative_to(tmp_path) for folder in asked)
