import math
import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from support.games import doing, thing
from support.graphs import toml
from support.maps import save
from support.studio_files import reactivate
from wirework.runtime import PathMap
from wirework.studio.editors.paths import drawing, solver
from wirework.studio.editors.paths.map_file import MapFile
from wirework.studio.editors.paths.strokes import Stroke
from wirework.studio.editors.paths.view import MapView

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier
BLACK = np.zeros((20, 30), np.uint8)


@pytest.fixture
def image(write, tmp_path):
    write("wirework.toml", 'scene = "main.scene.toml"')
    write("go.graph.toml", doing("move.to", point=[5, 0, 0], speed=0.01))
    nodes = {
        "map": {"type": "scene.path_map", "image": "map.png", "width": 15},
        "dog": thing("go", position=[-5.25, 0, 0.25]),
        "go": {"type": "go.graph.toml"},
    }
    write("main.scene.toml", toml("scene", nodes=nodes))
    return save(tmp_path / "map.png", BLACK).resolve()


class Painter:
    def __init__(self, hands, qtbot):
        self.hands, self.qtbot, self.window = hands, qtbot, hands.window
        self.editor = hands.window.tabs.map_editor
        self.view, self.file = self.editor.view, self.editor.file

    def at(self, pixel):
        return self.view.lens.point(pixel).toPoint()

    def drag(self, first, *others, button=LEFT, release=True):
        QTest.mousePress(self.view, button, PLAIN, self.at(first))
        for pixel in others:
            QTest.mouseMove(self.view, self.at(pixel))
        if release:
            QTest.mouseRelease(self.view, button, PLAIN, self.at((first, *others)[-1]))

    def result(self):
        self.qtbot.waitUntil(lambda: not self.editor.solver.is_busy)
        return self.editor.result.text()

    def color(self, pixel):
        return self.view.grab().toImage().pixelColor(self.at(pixel))

    def title(self):
        return self.window.tabs.tabText(self.window.tabs.currentIndex())


def opened(studio, image, qtbot):
    hands = studio(image.parent)
    browser = hands.window.browser
    row = browser.visualItemRect(browser.files[image]).center()
    QTest.mouseClick(browser.viewport(), LEFT, PLAIN, row)
    QApplication.processEvents()
    hands.window.tabs.map_editor.setFocus()
    return Painter(hands, qtbot)


@pytest.fixture
def p(studio, image, qtbot):
    return opened(studio, image, qtbot)


def on_disk(image):
    return PathMap.load(image).pixels


def test_painting_moves_the_path_at_once_and_is_undone_and_saved(p, image):
    p.drag(p.view.ends[0], (2, 10))
    p.drag(p.view.ends[1], (99, 10))
    assert p.result() == "Cost 27.0 in 27 steps, smoothed 27.0 (13.5 in metres)"
    assert p.color((20, 10)) == QColor(drawing.SMOOTH) and not p.file.modified
    p.hands.type("r2")
    p.drag((16, 30), (20, 3), (15, -4), release=False)
    assert p.result().startswith("Cost 31.0") and not p.file.modified
    p.hands.press("Escape")
    QTest.mouseRelease(p.view, LEFT)
    assert p.result().startswith("Cost 27.0") and not p.file.modified
    p.hands.type("l1[[[[")
    p.drag((15, 0), (15, 19))
    assert (p.result(), p.title()) == ("No way: walls part the start and the goal", "map.png •")
    p.hands.type("f")
    assert p.result() and p.color((5, 3)).red() > 2 * p.color((5, 3)).green()
    p.hands.type("b")
    p.drag((15, 0), button=RIGHT)
    assert p.result().startswith(f"Cost {20 * math.sqrt(2) + 7:.1f} in 27 steps")
    p.hands.press("Ctrl+Z", "Ctrl+Z")
    assert p.title() == "map.png" and not p.window.menus.actions["Undo"].isEnabled()
    p.hands.press("Ctrl+Y", "Ctrl+S")
    assert np.argwhere(on_disk(image)).tolist() == [[y, 15] for y in range(20)]
    assert p.title() == "map.png" and Image.open(image).mode == "L"


def test_zoom_keeps_the_pixel_under_the_pointer_and_home_fits(p):
    zoom, at = p.view.lens.zoom, QPointF(p.at((4, 10)))
    turn = QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(p.view, QWheelEvent(at, at, *turn, False))
    assert p.view.lens.zoom > 1.5 * zoom and p.view.objects == {"dog": (4, 10)}
    assert p.editor.under_pointer.text().split() == (
        ["Pixel", "4,", "10:", "grey", "0,", "cost", "×1.00", "x", "-5.25", "m,", "z", "0.25", "m"]
    )
    target = p.at((7, 8))
    p.drag((4, 10), (7, 8), button=Qt.MouseButton.MiddleButton)
    assert (p.at((4, 10)) - target).manhattanLength() <= 2 and not p.file.modified
    p.hands.press("Home")
    assert p.view.lens.zoom == zoom


def test_thin_walls_show_from_afar(qapp):
    pixels = np.zeros((1000, 1000), np.uint8)
    pixels[:, 50::101] = 255
    view = MapView(pixels)
    view.resize(200, 200)
    view.fit()
    picture = view.grab().toImage()
    for x in range(50, 1000, 101):
        at = view.lens.point((x, 900)).toPoint()
        assert QColor("white") in [picture.pixelColor(at + QPoint(by, 0)) for by in (-1, 0, 1)]


def test_a_slow_first_search_holds_nothing_up(studio, image, qtbot, monkeypatch):
    compiled, solve, asked = threading.Event(), solver._solve, []
    monkeypatch.setattr(
        solver, "_solve", lambda *a: asked.append(a) or (compiled.wait(60) and solve(*a))
    )
    try:
        p = opened(studio, image, qtbot)
        p.drag((15, 0), (15, 9), (15, 19))
        assert p.file.modified and p.editor.result.text().startswith("Preparing")
    finally:
        compiled.set()
    assert p.result().startswith("No way") and len(asked) == 2


def test_an_outside_change_is_taken_and_one_that_clashes_loses_nothing(p, image):
    save(image, theirs := np.full((8, 9), 64, np.uint8))
    p.qtbot.waitUntil(lambda: p.view.pixels.shape == (8, 9))
    assert not p.file.modified and "Cost" in p.result()
    p.drag((0, 7))
    mine, asked = p.file.pixels, p.hands.answer("Keep Mine")
    save(image, theirs + 1)
    p.qtbot.waitUntil(lambda: bool(asked))
    reactivate(p.hands)
    assert (p.view.pixels == mine).all() and (on_disk(image) == 65).all()
    p.editor.undo()
    assert (p.view.pixels == 65).all()


def test_closing_asks_and_a_crash_is_recovered_even_if_the_file_has_gone(p, image, studio):
    p.drag((15, 0), (15, 19))
    asked = p.hands.answer("Cancel")
    p.hands.press("Ctrl+W")
    assert asked == ["Save map.png?"] and p.window.tabs.map_editor
    assert p.window.files.autosave()
    p.window.hide()
    image.unlink()
    heir = studio(image.parent)
    p.window.files._autosave.release()  # as the end of its process does
    p.window.files._is_closed = True
    heir.answer("Recover")
    heir.window.files._offer_recovery()
    assert not heir.window.tabs.map_editor.file.can_undo
    heir.window.tabs.save()
    assert (on_disk(image) == p.file.pixels).all() and p.file.pixels.any()


def test_a_node_opens_its_image_and_one_without_gets_a_new_one(studio, image, qtbot):
    hands = studio(image.parent)
    scene = hands.window.tabs.open(image.with_name("main.scene.toml"))
    hands.click("map")
    QTest.mouseDClick(hands.canvas.viewport(), LEFT, PLAIN, hands.at("map"))
    QTest.mouseRelease(scene.canvas.viewport(), LEFT)
    assert hands.window.tabs.map_editor.file.path == image
    hands.window.tabs.setCurrentWidget(scene)
    with scene.document.edit("Clear") as edit:
        edit.set(("nodes", "map", "image"), "")
    hands.window.project.recompile()
    notes = []

    def fill():
        dialog = QApplication.activeModalWidget()
        for name in ("map", "../out", "maps/cave"):
            dialog.file.setText(name)
            notes.append(dialog.note.text())
        notes.extend(each.text() for each in dialog.findChildren(QLabel))
        dialog.rows.setValue(40)
        QTest.keyClick(dialog.file, Qt.Key.Key_Return)

    hands.select("map")
    QTimer.singleShot(0, fill)
    hands.window.menus.actions["Paint Path Map"].trigger()
    assert "already" in notes[0] and "can't be used" in notes[1]
    assert any("makes it from the scene's colliders" in each for each in notes)
    assert scene.document.graph.nodes["map"].keys["image"] == notes[2] == "maps/cave.png"
    assert on_disk(hands.window.tabs.map_editor.file.path).shape == (40, 128)
    assert hands.window.project.problems_in(scene.document.path) == []


def test_a_saved_map_reaches_the_running_game_whose_routes_are_shown(p):
    p.window.playing.play()
    p.qtbot.waitUntil(lambda: bool(p.view.routes))
    assert [len(route) for route in p.view.routes] == [2]
    p.drag((15, 5), (15, 19))
    p.hands.press("Ctrl+S")
    p.qtbot.waitUntil(lambda: any(y < 3 for route in p.view.routes for _, y in route))
    p.window.playing.player.stop()
    assert p.view.routes == []


def test_the_games_own_paint_is_shown_on_its_map_only(p):
    ground = PathMap(BLACK)
    ground.paint(np.s_[2, 20], 255)
    p.editor.show_game({"image": "map.png", "routes": [], "paint": ground.snapshot()})
    assert p.color((20, 2)).blue() > p.color((20, 2)).green() > 100
    p.editor.show_game({"image": "other.png", "routes": [], "paint": ground.snapshot()})
    assert p.color((20, 2)) == QColor("black")


def test_saving_keeps_the_16_bits_that_were_not_painted_over(tmp_path):
    Image.fromarray(np.array([[32768, 32809]], np.uint16)).save(path := tmp_path / "heights.png")
    (file := MapFile(path)).replace(np.array([[255, file.pixels[0, 1]]], np.uint8))
    file.save()
    assert np.asarray(Image.open(path)).tolist() == [[65535, 32809]]


@pytest.mark.parametrize("suffix", ["png", "tga"])
def test_saving_keeps_the_colours_that_were_not_painted_over(tmp_path, suffix):
    Image.new("RGBA", (2, 1), (200, 30, 10, 99)).save(image := tmp_path / f"map.{suffix}")
    file = MapFile(image)
    file.replace(Stroke("brush", 1, 255, (0, 0), file.pixels).to((0, 0)))
    file.save()
    assert np.asarray(Image.open(image)).tolist() == [[[255] * 4, [200, 30, 10, 99]]]
    assert (on_disk(image) == file.pixels).all()


@pytest.mark.parametrize("size", [1, 2, 5, 8])
def test_a_line_is_as_wide_as_its_brush_and_the_thinnest_seals(size):
    wide = np.zeros((200, 300), np.uint8)
    level = Stroke("line", size, 255, (-9, 20.2), wide).to((400, 20.2))
    assert (np.count_nonzero(level, axis=0) == size).all()
    slanting = Stroke("line", size, 255, (-9, 3), wide).to((333, 171))
    assert PathMap(slanting).find((299, 0), (0, 199)) is None and not wide.any()
