import os

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from support.studio_files import change, reactivate, retype
from wirework.studio.recovery import recovery_folder


@pytest.fixture
def edited(studio, damage):
    hands = studio(damage)
    hands.click("hit")
    hands.enter(("a",), "9.0")
    return hands


def drafts():
    return b"".join(file.read_bytes() for file in recovery_folder().glob("*.json"))


@pytest.mark.parametrize("key", [Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Escape])
def test_a_clash_loses_nothing_while_it_asks_or_to_a_stray_key(edited, damage, qtbot, key):
    meanwhile, timer = [], QTimer(edited.window, interval=5)

    def look():
        if box := QApplication.activeModalWidget():
            timer.stop()
            edited.window.files.autosave()
            meanwhile.append(drafts())
            QTest.keyClick(box.focusWidget() or box, key)

    timer.timeout.connect(look)
    timer.start()
    change(damage, "2.0", "5.0")
    qtbot.waitUntil(lambda: bool(meanwhile))
    assert b"9.0" in meanwhile[0]
    assert edited.keys_of("hit")["a"] == 9.0
    assert "5.0" in damage.read_text()


def test_a_file_that_cannot_be_read_can_be_overwritten(edited, damage):
    change(damage, "[outputs]", "<<<<<<< HEAD")
    asked = edited.answer("Overwrite the File")
    edited.press("Ctrl+S")
    assert "Overwriting loses" in asked[0]
    assert damage.read_bytes() == edited.document.content


def test_only_one_of_a_graph_and_its_text_has_unsaved_edits(edited, damage, qtbot):
    hands, tabs, document = edited, edited.window.tabs, edited.document
    script = tabs.open_script(damage).script
    hands.type("x")
    assert not script.modified
    hands.press("Ctrl+Shift+S")
    retype(hands, "9.0", "6.0")
    tabs.open(damage)
    hands.enter(("a",), "7.0")
    assert not document.modified
    assert "text tab" in hands.window.statusBar().currentMessage()
    asked = hands.answer("Overwrite the File")
    change(damage, "9.0", "5.0")
    qtbot.waitUntil(lambda: document.graph.nodes["hit"].keys["a"] == 6.0)
    assert "damage.graph.toml, in its text tab" in asked[0]
    reactivate(hands)
    hands.enter(("a",), "7.0")
    assert document.modified


@pytest.mark.parametrize("shortcut", ["Ctrl+W", "Ctrl+Q"])
@pytest.mark.parametrize("is_script", [False, True])
def test_a_deleted_file_is_unsaved_work(studio, damage, write, qtbot, shortcut, is_script):
    hands, path = studio(damage), damage
    if is_script:
        hands.window.tabs.open_script(path := write("a.glsl", "kept\n"))
    content = path.read_bytes()
    path.unlink()
    qtbot.waitUntil(lambda: path.name.encode() in drafts())
    asked = hands.answer("Save")
    hands.press(shortcut)
    assert f"{path.name} (not on disk)" in asked[0]
    assert path.read_bytes() == content


def test_a_file_that_stays_read_only_can_be_saved_as_a_copy(edited, damage, monkeypatch):
    copy = damage.with_name("copy.graph.toml")
    monkeypatch.setattr(os, "access", lambda path, *_: path != damage)  # a mode wouldn't stop root
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(copy), ""))
    asked = edited.answer("Save a Copy…")
    edited.press("Ctrl+S")
    assert asked[0].startswith("damage.graph.toml: not saved")
    assert (copy.read_bytes(), edited.document.modified) == (edited.document.content, True)
