import mmap

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QCoreApplication, QPointF, Qt
from PySide6.QtTest import QTest

from support.graphs import toml
from support.studio_hands import LEFT, PLAIN
from wirework.compiler import load
from wirework.runtime.assets.drafts import use_drafts
from wirework.runtime.blueprints import Blueprint
from wirework.runtime.physics.rigid.imported import ImportedColliders
from wirework.runtime.terrain import lands_of
from wirework.studio.editors.scene import painter
from wirework.studio.editors.scene.session import Session
from wirework.studio.editors.terrain import relief_child, relief_view, sculptor
from wirework.studio.going import go_to
from wirework.studio.play.building import Shelf
from wirework.studio.recovery import Autosave
from wirework.studio.tabs import files_of

NODES = {
    "slope": {"type": "heights.formula", "formula": "10 + x / 4"},
    "land": {
        "type": "scene.terrain",
        "heights": {"from": "slope"},
        "width": 32,
        "resolution": 33,
        "position": [100, 0, 0],
        "yaw": 90,
    },
    "props": {"type": "scene.on_ground", "children": ["post"]},
    "post": {"type": "scene.object", "position": [104, 1, 0]},
}
SPOT = 104, 10, 0  # on the ground, under the post
SCULPT = "assets/terrain/main_land_sculpt.png"


class Viewer:
    """In the view's process's place: the same session, but nothing is drawn."""

    def __init__(self, *_):
        self.told = self.printed = self.ended = self
        self.session, self.view, self._slots = Session(self._tell, mmap.mmap(-1, 1)), None, []

    def connect(self, slot):
        self._slots.append(slot)

    def _tell(self, what, **fields):
        self._slots[0]({"is": what, **fields})

    def send(self, command, **order):
        if command == "load":
            self.session.load(order)
        else:
            self.view = self.session._view(order)
            self._tell("blank")

    def kill(self):
        use_drafts({})


@pytest.fixture
def open_land(studio, write, monkeypatch, qtbot):
    monkeypatch.setattr(painter, "PictureProcess", Viewer)
    monkeypatch.setattr(sculptor, "DWELL_MS", 10**6)
    path = write("main.scene.toml", toml("scene", nodes=NODES)).resolve()

    def start():
        hands = studio(path)
        hands.window.scenes.show_editor(True)
        page = hands.window.scenes.page
        qtbot.waitUntil(lambda: bool(page.scene.arrangement.survey.pieces))
        page.view.frame(["land"])
        page.view.look_from("Top")
        page.view.setFocus()
        hands.press("Shift+T")
        qtbot.wait(1)
        page.sculptor.bar.fit(8)
        return hands, page

    return start


def pixel(page, point=SPOT):
    return QPointF(*page.view.eye.project(np.array(point, float))).toPoint()


def shown(page):
    """The ground's height at the spot, its layers there, and the post's height, in the picture."""
    page.scene.load_now()
    while page.scene.painter.is_busy:  # a thread reads new ground
        QCoreApplication.processEvents()
    process = page.scene.painter._process
    (land,), post = lands_of(process.view), process.session._objects["post"]
    height = round(float(land.heights(SPOT)), 2)
    assert post.position.y == pytest.approx(height + 1, abs=0.01)
    return height, land.shares(SPOT).round(1).tolist()


def saved_height(path):
    use_drafts({})
    (made := Blueprint(load(path))).add_colliders(ImportedColliders(path.parent))
    return round(float(made.world.lands()[0].heights(SPOT)), 2)


def test_strokes_show_at_once_and_are_undone_among_other_edits(open_land, tmp_path):
    hands, page = open_land()
    window, view, document, text = hands.window, page.view, hands.document, hands.document.text
    hands.press("=", "=", "=", "=")
    QTest.keyClicks(page.tree, "=")
    assert page.sculptor.bar.brush == ("raise", 4, 1, 0.8)
    QTest.mouseMove(view, pixel(page))
    rim = view._extra["terrain"][-1].segments[:, 0]
    assert np.hypot(rim[:, 0] - 104, rim[:, 2]) == pytest.approx(4, abs=0.2)
    assert rim[:, 1] == pytest.approx(10 - rim[:, 2] / 4, abs=1e-3)

    QTest.mousePress(view, LEFT, PLAIN, pixel(page))
    assert shown(page)[0] == 10.32
    hands.press("Escape")
    QTest.mouseRelease(view, LEFT, PLAIN, pixel(page))
    assert (shown(page)[0], document.depth, (tmp_path / "assets").exists()) == (10, 0, False)

    QTest.mouseClick(view, LEFT, PLAIN, pixel(page))
    assert (shown(page)[0], hands.keys_of("land")["sculpt"]) == (10.32, SCULPT)
    hands.press("Ctrl+S")
    game = window.playing.all_code()
    QTest.mouseClick(view, LEFT, PLAIN, pixel(page))
    assert (document.modified, window.isWindowModified()) == (False, True)
    assert (shown(page)[0], window.tabs.tabText(0)) == (10.64, "main •")
    assert window.playing.all_code() != game
    assert np.load(window.playing.player.drafts()[str(tmp_path / SCULPT)]).max() > 32768 + 160

    page.sculptor.bar.add.click()
    QTest.mouseClick(view, LEFT, PLAIN, pixel(page))
    assert shown(page) == (10.64, [0, 0, 1])
    QTest.mouseClick(view, LEFT, Qt.KeyboardModifier.ControlModifier, pixel(page))
    seen = [shown(page)]
    for _ in range(5):
        hands.press("Ctrl+Z")
        seen.append(shown(page))
    assert [height for height, _ in seen] == [10.64, 10.64, 10.64, 10.64, 10.32, 10]
    assert [shares[2] for _, shares in seen[:3]] == [0, 1, 0]
    assert (document.text, document.depth) == (text, 0)
    hands.press("Ctrl+Y", "Ctrl+Y")
    assert (shown(page)[0], saved_height(document.path)) == (10.64, 10.32)
    hands.press("Ctrl+S")
    assert (saved_height(document.path), window.isWindowModified()) == (10.64, False)


def test_strokes_keep_a_finer_image_and_outlast_a_crash(open_land, tmp_path, monkeypatch):
    hands, page = open_land()
    fine = np.random.default_rng(1).integers(32760, 32776, (65, 65), np.uint16)
    Image.fromarray(fine).save(tmp_path / "fine.png")
    page.scene.write("Set", {"land": {"sculpt": "fine.png"}})
    hands.press("Ctrl+S")
    QTest.mouseClick(page.view, LEFT, PLAIN, pixel(page))
    (file,) = hands.window.project.strokes.values()
    assert (file.pixels[:20] == fine[:20]).all()
    assert file.pixels.max() > 32800
    hands.window.files.autosave()
    hands.window.files._autosave.release()
    hands.window.hide()
    monkeypatch.setattr("wirework.studio.files_keeper.ask", lambda *_: "Recover")

    again, _ = open_land()
    (recovered,) = again.window.project.strokes.values()
    assert (recovered.pixels == file.pixels).all()
    assert (files_of(again.editor)[1:], Autosave.orphans(tmp_path)) == ([recovered], [])
    again.press("Ctrl+Z")
    assert (recovered.pixels == fine).all()


def test_a_duplicate_keeps_its_own_strokes_and_no_unused_image_stays(open_land, tmp_path):
    hands, page = open_land()

    def images():
        return {e.stem: int(np.max(Image.open(e))) - 32768 for e in tmp_path.rglob("*.png")}

    QTest.mouseClick(page.view, LEFT, PLAIN, pixel(page))
    hands.press("Ctrl+Z")
    assert (images(), hands.window.isWindowModified()) == ({}, False)
    hands.press("Ctrl+Y", "Ctrl+S")
    page.scene.apply("Duplicate", lambda changes: changes.duplicate(["land"]))
    page.scene.write("Move", {"land_2": {"position": [200, 0, 0]}})
    QTest.mouseClick(page.view, LEFT, PLAIN, pixel(page))
    hands.press("Ctrl+S")
    assert images() == {"main_land_sculpt": 82, "main_land_2_sculpt": 41}  # 0.16 m a dab
    go_to(hands.window.tabs, tmp_path / hands.keys_of("land_2")["sculpt"])
    assert hands.editor.selected_nodes() == ["land_2"]
    hands.press("Ctrl+Z", "Ctrl+S")
    assert images() == {"main_land_sculpt": 41}

    (tmp_path / "copy.scene.toml").write_text(hands.document.text, "utf-8")
    hands.window.project.recompile()
    QTest.mouseClick(page.view, LEFT, PLAIN, pixel(page))
    assert hands.keys_of("land")["sculpt"] == SCULPT.replace(".png", "_2.png")
    asked = hands.answer("Discard")
    hands.window.tabs.close_editor(hands.editor)
    assert asked == ["Save main.scene.toml, main_land_sculpt_2.png?"]
    assert images() == {"main_land_sculpt": 41}


def test_what_is_put_under_a_ground_group_gets_its_height_over_the_ground(open_land):
    hands, page = open_land()
    scene, there = page.scene, (100, 12, -8)
    page.view.pointer = pixel(page, there).toTuple()
    page.add_node("scene.object")
    assert hands.keys_of("object")["position"] == pytest.approx(there, abs=0.1)
    scene.apply("Reparent", lambda changes: changes.reparent(["object"], "props"))
    page.add_node("scene.point_light")
    assert hands.document.graph.nodes["props"].children == ("post", "object", "point_light")
    heights = [hands.keys_of(name)["position"][1] for name in ("object", "point_light")]
    assert heights == pytest.approx([0, 2], abs=0.01)
    dragged = scene.arrangement.moved({"post": {"position": [100, 1, 8]}})
    assert dragged.origin("post") == pytest.approx([100, 9, 8], abs=1e-3)
    scene.select(["post"])
    page.group()
    assert hands.keys_of("group")["position"] == [104, 1, 0]
    assert scene.arrangement.origin("post") == pytest.approx([104, 11, 0], abs=1e-3)
    page.add_node("scene.vegetation")
    assert hands.document.graph.parents["vegetation"] == "land"

    assert relief_view.relief_port(hands.editor, "land") is None
    port = relief_view.relief_port(hands.editor, "slope")
    build, shelf = relief_view.relief_build(hands.editor, "slope", port), Shelf()
    order = {"folder": shelf.put(build), "stamp": build.stamp, "root": build.root, "size": (32, 32)}
    drawn = relief_child.drawn(order)
    shelf.close()
    assert (drawn["low"], drawn["high"]) == (6, 14)
