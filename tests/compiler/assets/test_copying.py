import pytest

from support.asset_projects import create, glb, looks
from support.model_files import png
from wirework.compiler.refactoring import copy_into
from wirework.graphs import GraphError


@pytest.fixture
def desktop(tmp_path):
    return create(tmp_path / "desktop") / "assets"


@pytest.mark.parametrize("name", ["ship.gltf", "models/boat.obj", "models/buoy.glb"])
def test_a_model_comes_with_what_it_names_and_only_once(root, desktop, name):
    copied = copy_into(root, desktop / name, root / "new")
    assert looks(copied.path) == looks(desktop / name) and not copied.missing
    assert {each for each in (root / "new").rglob("*") if each.is_file()} == set(copied.created)
    again = copy_into(root, desktop / name, root / "new")
    assert (again.path, again.created) == (copied.path, [])
    (desktop / "maps").rename(desktop / "gone")
    assert len(looks(copied.path)) in (1, 3)


def test_another_file_of_the_same_name_is_kept(root, desktop):
    ours = looks(root / "assets/ship.gltf")
    (desktop / "maps/red one.png").write_bytes(png([[[9, 9, 9]]]))
    copied = copy_into(root, desktop / "ship.gltf", root / "assets")
    assert [each.name for each in copied.created] == ["red one_2.png", "ship_2.gltf"]
    assert looks(copied.path) == looks(desktop / "ship.gltf") != ours
    assert looks(root / "assets/ship.gltf") == ours


def test_what_is_missing_or_no_part_of_a_model_is_named(root, desktop):
    for uri in ("lost.png", "../wirework.toml"):
        (desktop / "odd.glb").write_bytes(glb(uri))
        copied = copy_into(root, desktop / "odd.glb", root / "assets")
        assert (copied.missing, copied.created) == ([uri], [copied.path])
    with pytest.raises(GraphError, match="outside the project"):
        copy_into(root, desktop / "odd.glb", root.parent)
