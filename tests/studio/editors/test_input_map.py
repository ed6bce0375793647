import tomllib

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from wirework.studio.editors.input_map.dialog import InputMapDialog
from wirework.studio.editors.input_map.working import WorkingMap

SETTINGS = """name = "keys"

[input]
jump  = "space"  # the usual
old = ["o"]

[input.look]
# For a pad.
bindings = ["pad_right_stick"]
dead_zone = 0.2
"""


def test_actions_are_added_and_bound_by_pressing_keys(studio, write):
    path = write("wirework.toml", SETTINGS)
    window = studio(path.parent).window
    window.menus.actions["Input Map…"].trigger()
    dialog = window.findChild(InputMapDialog)

    def choose(action, text):
        (menu := dialog.menus[action]).aboutToShow.emit()
        next(each for each in menu.actions() if each.text() == text).trigger()

    def add(name):
        dialog.name.setText(name)
        QTest.keyClick(dialog.name, Qt.Key.Key_Return)

    add("two words")
    assert "one word" in dialog.message.text()
    add("map")
    QTest.keyClick(dialog, Qt.Key.Key_Tab)
    choose("map", "Press a key…")
    QTest.mouseClick(dialog, Qt.MouseButton.RightButton)
    add("zoom")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    choose("zoom", "Press two keys…")
    QTest.keyClicks(dialog, "qe")
    dialog.working.unbind("look", 0)
    del dialog.working.actions["old"]
    assert path.read_text() == SETTINGS
    dialog.save()
    assert tomllib.loads(text := path.read_text())["input"] == {
        "jump": "space",
        "map": ["tab", "mouse_right"],
        "zoom": [{"negative": "q", "positive": "e"}],
        "look": {"bindings": [], "dead_zone": 0.2, "type": "vector"},
    }
    assert 'jump  = "space"  # the usual' in text and "# For a pad." in text


def test_an_action_can_be_heard_in_menus(qtbot):
    working = WorkingMap({"bag": "i", "pause": {"bindings": ["p"], "in_menus": True}})
    dialog = InputMapDialog(None, working, lambda _: None)
    for box in dialog.findChildren(QCheckBox):
        box.click()
    dialog.reject()
    assert working.actions["bag"] == {"bindings": ["i"], "in_menus": True}
    assert not working.is_in_menus("pause")
