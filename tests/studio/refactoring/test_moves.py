"""Moving assets is one step of undo, with whatever is open and unsaved."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.asset_projects import compiled, create, looks
from support.refactoring_hands import files_of, give_name


@pytest.fixture
def hands(studio, tmp_path):
    hands = studio(create(tmp_path.resolve() / "harbour"))
    hands.window.tabs.open(hands.window.project.root / "scenes/main.scene.toml")
    return hands


def test_a_folder_is_renamed_undone_and_redone_with_unsaved_work(hands):
    window, project = hands.window, hands.window.project
    root, scene = project.root, window.tabs.editor.document
    table = project.open_script(root / "tables/props.csv")
    library = project.open_script(root / "assets/models/trim.mtl")
    with scene.edit("Add") as edit:
        edit.add_node("extra", "scene.object", {"model": "assets/models/scan.ply"})
    table.replace_text(table.text + "\nd;assets/ship.gltf;4")
    before, texts = files_of(root), (scene.text, table.text)

    window.refactoring.rename_file(root / "assets")
    assert "there is already 'data'" in give_name(hands, "data")
    assert give_name(hands, "art/all") == ""
    after = files_of(root)
    assert "assets" not in (scene.text + table.text + "".join(compiled(root).values())).lower()
    assert b"d;art/all/ship.gltf;4" in after["tables/props.csv"] and not table.modified
    assert library.path == root / "art/all/models/trim.mtl"

    hands.press("Ctrl+Z")
    assert files_of(root) == before and not (root / "art").exists()
    assert (scene.text, table.text) == texts and scene.modified and table.modified
    hands.press("Ctrl+Y")
    assert files_of(root) == after

    # Open graphs go with their folder, and what has begun to use the new path blocks undo.
    window.refactoring.moves.move_now({root / "scenes": root / "levels"})
    assert scene.path == root / "levels/main.scene.toml" and compiled(root)
    late = root / "late.scene.toml"
    late.write_text('kind = "scene"\nnodes.a.type = "levels/prop.scene.toml"')
    project.history.undo_move()
    assert [place.path for place in window.refactoring.notice.places] == [late]
    late.unlink()
    project.history.undo_move()
    assert files_of(root) == after and scene.path == root / "scenes/main.scene.toml"


def test_a_move_that_changes_no_graph_is_undone_in_the_one_in_front(hands):
    project, moves = hands.window.project, hands.window.refactoring.moves
    root, history = project.root, project.history
    before, boat = files_of(root), looks(root / "assets/models/boat.obj")
    moves.move_now({root / "assets/maps/green.png": root / "vert.png"})
    assert looks(root / "assets/models/boat.obj") == boat and files_of(root) != before
    (root / "vert.png.import.toml").write_text("format = 1")
    hands.press("Ctrl+Z")
    assert files_of(root) == before | {"assets/maps/green.png.import.toml": b"format = 1"}
    history.redo_move()
    assert (root / "vert.png.import.toml").exists() and history.move_to_redo is None

    (library := root / "assets/models/trim.mtl").write_text("newmtl trim\n")
    edited = files_of(root)
    history.undo_move()
    assert files_of(root) == edited
    assert f"{library.name}:1: nothing was changed" in hands.window.refactoring.notice.text.text()


def test_a_move_in_a_file_manager_brings_an_offer_to_mend_it(hands, qtbot):
    root, notice = hands.window.project.root, hands.window.refactoring.notice
    before, ship = compiled(root), looks(root / "assets/ship.gltf")
    (root / "assets/ship.gltf").rename(root / "data/ship.gltf")
    qtbot.waitUntil(notice.button.isVisible)
    assert notice.title.text() == "ship.gltf has moved"
    QTest.mouseClick(notice.button, Qt.MouseButton.LeftButton)
    assert looks(root / "data/ship.gltf") == ship and not notice.isVisible()
    assert compiled(root) == {
        source: code.replace("assets/ship.gltf", "data/ship.gltf")
        for source, code in before.items()
    }
