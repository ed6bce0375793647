"""A menu is laid out with the mouse. One window and one process serve all that needs a picture."""

import tomllib

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.refactoring_hands import choose, give_name
from support.studio_hands import LEFT, PLAIN
from wirework.studio.editors.screen.places import Slot

MENU = """\
format = 1
kind = "screen"
theme = "look.theme.toml"

[variables]
asking = { type = "bool", default = false }

[nodes.ask]
type = "variable.set"
variable = "asking"
value = true

[nodes.badge]
type = "ui.panel"
style = { position = "absolute", right = 40, top = 40, width = 100, height = 100 }

[nodes.card]
type = "ui.panel"
children = ["play", "quit"]   # in this order
style = { width = 400, padding = 40, gap = 20 }

[nodes.play]
type = "ui.button"
text = "Play"
classes = ["primary"]

[nodes.quit]
type = "ui.button"
text = "Quit"
clicked = { to = "ask" }

[nodes.root]
type = "ui.panel"
classes = ["center"]
children = ["card", "badge", "sure"]

[nodes.sure]
type = "ui.dialog"
visible = { from = "variables.asking" }
style = { height = 300, background = "#0000ff" }
"""
ROW = """\
format = 1
kind = "screen"
inputs.item = { type = "str" }
nodes.text = { type = "ui.label", text = { from = "inputs.item" } }
"""
THEME = 'format = 1\n[colors]\naccent = "{}"\n'


@pytest.fixture
def menu(tmp_path):
    (tmp_path / "look.theme.toml").write_text(THEME.format("#ff0000"))
    (tmp_path / "row.graph.toml").write_text(ROW)
    (path := tmp_path / "menu.graph.toml").write_bytes(MENU.encode())
    return path


def children(hands, name):
    return hands.document.graph.children_of(name)


def undo_one(hands):
    assert hands.document.text != MENU
    hands.editor.undo()
    assert hands.document.text == MENU


def test_gestures_on_the_real_picture(studio, menu, qtbot):
    hands = studio(menu)
    hands.window.screens.show_page(True)
    page = hands.window.screens.page
    view, screen = page.view, page.screen_file

    def settle():
        qtbot.waitUntil(lambda: screen.preview.painter.is_done and bool(screen.places.of))

    def at(name, x=0.5, y=0.5):
        box = view.rect_of(screen.places.of[name].edges)
        return QPointF(box.left() + x * box.width(), box.top() + y * box.height()).toPoint()

    def drag(start, end, keys=PLAIN, meanwhile=lambda: None):
        QTest.mousePress(view, LEFT, keys, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(view, point)
        meanwhile()
        QTest.mouseRelease(view, LEFT, keys, end)

    def undo():
        undo_one(hands)
        settle()

    def colour_at(pixel):
        x, y = view.point_at(QPointF(pixel))
        share = screen.picture.height() / 720
        return screen.picture.pixelColor(round(x * share), round(y * share)).name()

    settle()
    assert screen.places.of["badge"].edges == [1140, 40, 1240, 140]
    assert colour_at(at("play", 0.1)) == "#ff0000"

    drag(at("play"), at("quit", y=0.9))
    assert children(hands, "card") == ["quit", "play"]
    assert hands.editor.selected_nodes() == ["play"]
    undo()
    drag(at("play"), at("badge"), meanwhile=lambda: QTest.keyClick(view, Qt.Key.Key_Escape))
    assert hands.document.text == MENU

    data, spot = page.tiles.mimeData([page.tiles.tiles["Slider"]]), at("quit", y=0.2)
    copy = Qt.DropAction.CopyAction
    QApplication.sendEvent(view, QDragEnterEvent(spot, copy, data, LEFT, PLAIN))
    above, below = (screen.places.of[name].edges for name in ("play", "quit"))
    assert view.gesture.slot.line[1] == (above[3] + below[1]) / 2
    QApplication.sendEvent(view, QDropEvent(spot, copy, data, LEFT, PLAIN))
    assert children(hands, "card") == ["play", "slider", "quit"]
    undo()

    # It snaps to the card's right edge, which is at 840, and stays anchored to the right.
    drag(at("badge"), view.rect_of((788, 90, 0, 0)).topLeft().toPoint())
    assert hands.keys_of("badge")["style"]["right"] == 1280 - 840
    assert "left" not in hands.keys_of("badge")["style"]
    undo()
    hands.field("anchor x").edited.emit("left")
    assert hands.keys_of("badge")["style"]["left"] == 1140
    assert "right" not in hands.keys_of("badge")["style"]
    undo()
    hands.field("anchor x").edited.emit("center")
    settle()
    assert screen.places.of["badge"].edges == [1140, 40, 1240, 140]
    keys = {"left": 550, "right": -550, "margin": [0, "auto"]}
    assert keys.items() <= hands.keys_of("badge")["style"].items()
    drag(at("badge"), view.rect_of((642, 90, 0, 0)).topLeft().toPoint())
    settle()
    assert screen.places.of["badge"].edges[::2] == [590, 690]
    hands.field("anchor x").edited.emit("right")
    settle()
    assert screen.places.of["badge"].edges[::2] == [590, 690]
    assert hands.keys_of("badge")["style"].keys().isdisjoint({"left", "margin"})
    hands.editor.undo(), hands.editor.undo()
    undo()
    for _ in range(3):  # faster than the picture
        QTest.keyClick(view, Qt.Key.Key_Left)
    assert hands.keys_of("badge")["style"]["right"] == 43
    hands.editor.undo(), hands.editor.undo()
    undo()

    def is_live():
        settle()
        assert (screen.places.of["card"].size(0), hands.document.text) == (600, MENU)

    screen.select(["card"])
    end = view.rect_of((940, 360, 0, 0)).topLeft().toPoint()
    drag(view.handles()[1, 0].toPoint(), end, meanwhile=is_live)
    assert hands.keys_of("card")["style"]["width"] == pytest.approx(600, abs=4)
    undo()

    QTest.mouseDClick(view, LEFT, PLAIN, at("play"))
    QTest.keyClicks(view.typing, '<b>"Go"')
    QTest.keyClick(view.typing, Qt.Key.Key_Return)
    assert hands.keys_of("play")["text"] == '<b>"Go"'
    undo()

    middle = at("card")
    screen.select(["sure"])
    settle()
    assert (colour_at(middle), hands.document.text) == ("#0000ff", MENU)
    screen.select([])
    settle()
    assert "sure" not in screen.places.of

    screen.apply("Break", lambda changes: changes.write("play", "classes", ["primry"]))
    settle()
    assert "primry" in screen.preview.fault
    assert colour_at(at("play", 0.1)) == "#ff0000"
    undo()

    screen.add(["row.graph.toml"], Slot("card"))
    screen.apply("Repeat", lambda changes: changes.write("row", "item", None))
    screen.apply("Repeat", lambda changes: changes.write("row", "each", []))
    settle()
    assert screen.places.of["row"].size(0) == 320 and not screen.places.of["row"].is_padded
    hands.editor.undo(), hands.editor.undo()
    undo()

    page.bar.trying.click()
    QTest.mouseClick(view, LEFT, PLAIN, at("quit"))
    qtbot.waitUntil(lambda: colour_at(middle) == "#0000ff")
    assert (hands.document.text, screen.selection) == (MENU, [])
    page.bar.trying.click()

    menu.with_name("look.theme.toml").write_text(THEME.format("#00ff00"))
    qtbot.waitUntil(lambda: colour_at(at("play", 0.1)) == "#00ff00")


def test_each_command_is_one_step(studio, menu, monkeypatch):
    monkeypatch.setattr("wirework.studio.editors.screen.preview.Preview._order", lambda _: None)
    hands = studio(menu)
    hands.window.screens.show_page(True)
    page = hands.window.screens.page
    screen = page.screen_file

    def run(names, *keys):
        screen.select(names)
        page.view.setFocus()
        hands.press(*keys)

    run(["quit", "play"], "Ctrl+Shift+R")
    assert (children(hands, "card"), children(hands, "row")) == (["row"], ["play", "quit"])
    assert [page.outline.rows["row"].child(i).text(0) for i in (0, 1)] == ["play", "quit"]
    undo_one(hands)
    run(["quit"], "Ctrl+D")
    assert children(hands, "card") == ["play", "quit", "quit_2"]
    assert hands.keys_of("quit_2")["clicked"] == {"to": "ask"}
    assert "[layout]" not in hands.document.text
    undo_one(hands)
    run(["badge", "card"], "Ctrl+C")
    run(["sure"], "Ctrl+V")
    assert children(hands, "sure") == ["card_2", "badge_2"]
    undo_one(hands)
    run(["card"], "Del")
    assert hands.document.graph.nodes.keys() == {"ask", "badge", "root", "sure"}
    undo_one(hands)
    run(["card"], "Shift+U")
    assert children(hands, "root") == ["play", "quit", "badge", "sure"]
    undo_one(hands)
    run(["quit"], "Ctrl+Up")
    assert '["quit", "play"]   # in this order' in hands.document.text
    undo_one(hands)
    run(["root"], "Ctrl+D", "Shift+U", "Ctrl+Down")
    screen.apply("Move", lambda changes: changes.move(["root"], Slot("card")))
    screen.apply("Move", lambda changes: changes.move(["play"], Slot("card", "quit")))
    screen.add(["math.add"])
    assert not hands.document.undo_label

    run([], "Ctrl+E")
    assert hands.editor.page is None
    hands.assert_mirrored()
    hands.press("Ctrl+E")

    run(["root"], "Del")
    screen.add(["ui.button"])
    assert children(hands, "root") == ["button"]
    assert hands.window.project.unit(hands.document.path).code


def test_the_inspector_edits_styles(studio, menu):
    hands = studio(menu)
    hands.canvas.select(["play"])
    assert hands.field("style", "padding").line.text() == "10 22"
    assert hands.field("style", "background").line.text() == "accent"
    hands.enter(("style", "margin"), "4 auto")
    hands.enter(("style", "width"), "50 %")
    hands.enter(("style", "color"), "ff8800")
    hands.field("style", "+").edited.emit(["hover", "brightness"])
    own = {"margin": [4, "auto"], "width": "50%", "color": "#ff8800", "hover": {"brightness": 1.22}}
    assert hands.keys_of("play")["style"] == own
    hands.enter(("style", "background"), "ornge")
    assert "orange" in hands.window.inspector.form.refusal.text()
    assert hands.keys_of("play")["style"] == own

    hands.enter(("make class",), "big one")
    assert hands.keys_of("play") == {"text": "Play", "classes": ["primary", "big_one"]}
    hands.canvas.select(["quit"])
    (offered := hands.field("classes").menu).aboutToShow.emit()
    next(each for each in offered.actions() if each.text() == "big_one").trigger()
    assert hands.keys_of("quit")["classes"] == ["big_one"]

    hands.canvas.select([])
    assert hands.field("colors", "accent").line.text() == "#ff0000"
    hands.enter(("new colour",), "blood")
    hands.enter(("colors", "blood"), "crimson")
    hands.enter(("styles", "big_one", "color"), "blood 50%")
    hands.enter(("layer",), "3")
    hands.field("keeps_focus").edited.emit(True)
    data = tomllib.loads(hands.document.text)
    assert data["styles"] == {"big_one": own | {"color": "blood 50%"}}
    assert (data["colors"], data["layer"], data["keeps_focus"]) == ({"blood": "crimson"}, 3, True)
    assert not hands.window.project.problems_in(hands.document.path)
    hands.assert_mirrored()
    while hands.document.undo_label:
        hands.editor.undo()
    assert hands.document.text == MENU


def test_a_themes_class_and_an_exit_are_renamed_and_undone(studio, menu):
    theme, before = menu.with_name("look.theme.toml"), THEME.format("red") + "[styles.loud]\n"
    theme.write_text(before)
    text = MENU.replace("primary", "loud") + '[nodes.leave]\ntype = "screen.exit"\n'
    menu.write_text(text := text.replace('to = "ask"', 'to = "leave"'))
    hands = studio(menu)
    choose(hands, "Rename Style Class…")
    assert give_name(hands, "shrill", "loud") == ""
    assert hands.keys_of("play")["classes"] == ["shrill"] and "shrill" in theme.read_text()
    choose(hands, "Rename Exit…")
    assert give_name(hands, "done", "closed") == ""
    assert hands.keys_of("leave")["exit"] == "done"
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert (hands.document.text, theme.read_text()) == (text, before)
