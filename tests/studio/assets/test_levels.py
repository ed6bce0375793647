from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from support.detailed import globe, obj_of
from wirework.runtime.assets.settings import read_settings
from wirework.studio.assets.portraits import Photographer


def test_details_set_list_and_show_a_models_levels(root, browsing, asked, qtbot, monkeypatch):
    shown = []

    def picture_from(_, sitter, *__):
        shown.append(len(sitter.model.parts[0].mesh.indices))
        return Image.new("RGB", (4, 4))

    monkeypatch.setattr(Photographer, "picture_from", picture_from)
    (ball := root / "assets" / "ball.obj").write_text(obj_of(ball=globe(5)))
    hands = browsing()
    hands.window.assets.panels.browser.reveal([ball])
    hands.pick("ball.obj")
    details = hands.window.assets.panels.details
    hands.set("1", "levels")
    qtbot.waitUntil(lambda: "Level 1" in details.numbers)
    assert details.numbers["Level 1"].text().startswith("40 triangles, ")
    QTest.keyClick(details.form.fields["shown",].findChild(QComboBox), Qt.Key.Key_Down)
    qtbot.waitUntil(lambda: shown == [40])
    hands.set("assets/crate.obj", "level_files", "0")
    assert read_settings(ball).level_files == ("crate.obj",)
    hands.reactivate()
    hands.set("", "level_files", "0")
    assert read_settings(ball).level_files == ()


def test_typing_goes_on_when_new_facts_add_a_row(root, browsing, asked, qtbot):
    (ball := root / "assets" / "ball.obj").write_text(obj_of(ball=globe(5)))
    hands = browsing()
    hands.browser.reveal([ball])
    hands.pick("ball.obj")
    qtbot.waitUntil(lambda: bool(hands.details.numbers))
    hands.details.form.fields["level_files", "0"].setFocus()
    hands.type("assets/cr.obj")
    hands.press("Left", "Left", "Left", "Left", "Shift+Left")
    before, library = hands.details.form, hands.details._library
    library._take(ball, {**vars(library.facts[ball]), "levels": [["", 40, 0.1]]})
    assert hands.details.form is not before
    assert read_settings(ball).level_files == ()
    hands.type("rate")
    hands.press("Return")
    assert read_settings(ball).level_files == ("crate.obj",)
