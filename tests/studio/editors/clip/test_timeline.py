"""The timeline, worked with the mouse and the keyboard."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wirework.studio.editors.clip.addresses import Address
from wirework.studio.editors.clip.board import ROW_HEIGHT
from wirework.studio.refactoring.prompt import NamePrompt

LEFT, KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier


class Animator:
    def __init__(self, hands):
        self.hands, self.window, self.press = hands, hands.window, hands.press
        QApplication.processEvents()

    @property
    def desk(self):
        return self.window.clips.desk

    @property
    def clip(self):
        return self.desk.clip

    def keys(self, track):
        return self.clip.document.graph.nodes[track].keys["keys"]

    def times(self, track):
        return [key["at"] for key in self.keys(track)]

    def at(self, title, time):
        row = [each.title for each in self.desk.board.rows].index(title)
        return QPoint(round(self.desk.board.axis.pixel(time)), row * ROW_HEIGHT + ROW_HEIGHT // 2)

    def on_curve(self, time, value):
        return QPoint(self.at("All keys", time).x(), round(self.desk.curves.values.pixel(value)))

    def click(self, widget, at, modifiers=KEYS.NoModifier):
        QTest.mouseClick(widget, LEFT, modifiers, at)
        QApplication.processEvents()

    def drag(self, widget, start, end, keys=()):
        QTest.mousePress(widget, LEFT, KEYS.NoModifier, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(widget, point)
        self.press(*keys)
        QTest.mouseRelease(widget, LEFT, KEYS.NoModifier, end)
        QApplication.processEvents()

    def enter(self, field, text):
        self.click(field, field.rect().center())
        self.hands.fill(text)

    def pick(self, *queries):
        for query in queries:
            self.hands.type(query)
            self.press("Return")

    def name(self, text):
        prompt = next(each for each in self.window.findChildren(NamePrompt) if each.isVisible())
        prompt.name.setText(text)
        QTest.keyClick(prompt.name, Qt.Key.Key_Return)
        self.hands.reactivate()
        QApplication.processEvents()


@pytest.fixture
def animator(studio, clip_file):
    return Animator(studio(clip_file))


def test_each_gesture_on_the_dope_sheet_is_one_step(animator):
    a, sheet, before = animator, animator.desk.sheet, animator.clip.document.text
    titles = ["All keys", "door", "position", "door/lamp", "light color", "robot", "model"]
    assert [row.title for row in a.desk.board.rows] == titles
    a.drag(sheet, a.at("position", 0.5), a.at("position", 0.81), keys=["Escape"])
    assert a.clip.document.text == before
    assert a.clip.reading.tracks == a.clip.written.tracks
    a.drag(sheet, a.at("position", 0.5), a.at("position", 0.61))
    assert a.clip.document.text == before.replace("0.5, ", "0.6, ")
    a.drag(sheet, a.at("All keys", 1), a.at("All keys", 1.2))
    assert (a.times("lift"), a.times("shine")) == ([0, 0.6, 1.2], [0, 1.2])

    a.drag(sheet, a.at("position", 1.5) - QPoint(0, 9), a.at("position", -0.05) + QPoint(0, 9))
    grip = QPoint(13, 0)
    a.drag(sheet, a.at("position", 1.2) + grip, a.at("position", 0.6) + grip)
    assert (a.times("lift"), a.times("shine")) == ([0, 0.3, 0.6], [0, 1.2])

    a.click(sheet, a.at("position", 0), KEYS.ShiftModifier)
    a.click(sheet, a.at("light color", 1.2), KEYS.ShiftModifier)
    a.press("Ctrl+C")
    a.click(a.desk.ruler, a.at("All keys", 1) + QPoint(2, 14))
    a.press("Ctrl+V", "Ctrl+Left")
    assert (a.times("lift")[3:], a.times("shine")[2:]) == ([0.9666, 1.2666], [1.8666])
    a.press("Del")
    curve = a.clip.written.tracks["lift"].curve
    QTest.mouseDClick(sheet, LEFT, KEYS.NoModifier, a.at("position", 0.1))
    assert a.keys("lift")[1] == {"at": 0.1, "value": pytest.approx(list(curve.at(0.1)), abs=1e-6)}

    a.enter(a.desk.key_bar.parts[1], "1,5")
    a.enter(a.desk.key_bar.frame, "6")
    a.enter(a.desk.key_bar.time, "soon")
    assert "not a number" in a.window.statusBar().currentMessage()
    assert a.desk.key_bar.time.text() == "0.2"
    a.press("Alt+1")
    key = a.keys("lift")[1]
    assert (key["at"], key["value"][1], key["interpolation"]) == (0.2, 1.5, "step")
    a.drag(a.desk.ruler, QPoint(a.at("door", 2).x(), 4), QPoint(a.at("door", 1.5).x(), 4))
    a.press("M")
    assert (a.clip.written.length, list(a.clip.written.playing)) == (1.5, ["shine", "swap"])
    assert a.clip.document.depth == 12
    a.press(*["Ctrl+Z"] * 12)
    assert a.clip.document.text == before


def test_curves_are_drawn_where_the_game_has_them_and_can_be_shaped(animator):
    a, curves = animator, animator.desk.curves
    a.click(a.desk.outline, QPoint(90, a.at("position", 0).y()))
    assert a.hands.field("object")  # the inspector has the track
    a.press("C")
    picture = curves.grab().toImage()
    # With level tangents at both ends, a cubic span is smoothstep.
    point = a.on_curve(0.125, 2 * (3 * 0.25**2 - 2 * 0.25**3))
    near = [picture.pixelColor(point + QPoint(0, dy)) for dy in range(-2, 3)]
    assert any(color.green() > 150 and color.blue() < 100 for color in near)

    a.drag(curves, a.on_curve(0.5, 2), a.on_curve(0.6, 1.5))
    assert a.keys("lift")[1] == {"at": 0.6, "value": [1, pytest.approx(1.5, abs=0.02), -1]}
    leaving = next(each for each in curves.handles() if each.side == 1)
    a.drag(curves, leaving.tip.toPoint(), a.on_curve(0.8, 0.5))
    key = a.keys("lift")[1]
    assert key["slope_in"] == key["slope_out"]
    assert key["slope_out"][1] == pytest.approx(-5, rel=0.05)
    a.window.menus.actions["Automatic Tangents"].trigger()
    assert a.keys("lift")[1].keys() == {"at", "value"}


def test_normalised_curves_each_fill_the_view_and_are_dragged_in_their_own_units(animator):
    a, curves = animator, animator.desk.curves
    a.press("C", "Shift+C")
    curves.grab()
    heights = {s.name: curves.values.value(curves.points(s)[1]).tolist() for s in curves.strands()}
    assert heights["lift", 2] == pytest.approx([1, 0, -1])  # 0, -1, -2
    assert heights["shine", 0] == pytest.approx([1, -1])
    assert heights["shine", 1] == pytest.approx([0, 0])
    a.desk.board.hidden = {("lift", 0), ("lift", 1), ("lift", 2), ("shine", 2)}
    curves.redraw()
    a.drag(curves, a.on_curve(1, -1), a.on_curve(1, 0.5))
    assert a.keys("shine")[1]["value"] == pytest.approx([0.75, 0, 1], abs=0.01)


def test_a_drag_at_the_edge_scrolls_and_so_does_playing(animator, qtbot):
    a, sheet, axis = animator, animator.desk.sheet, animator.desk.board.axis
    a.press("Up", "Up", "]")
    assert a.clip.selection == {"lift": {1, 2}, "shine": {1}}
    start, last_seen = a.at("position", 0.5), axis.value(sheet.width())
    edge = QPoint(sheet.width() + 200, start.y())
    QTest.mousePress(sheet, LEFT, KEYS.NoModifier, start)
    QTest.mouseMove(sheet, edge)
    qtbot.waitUntil(lambda: axis.start > 0)
    QTest.mouseRelease(sheet, LEFT, KEYS.NoModifier, edge)
    assert a.times("lift")[1] == pytest.approx(axis.value(edge.x()), abs=1 / 50)
    assert axis.value(sheet.width()) > last_seen

    edge = QPoint(-200, 25)
    QTest.mousePress(a.desk.ruler, LEFT, KEYS.NoModifier, QPoint(50, 25))
    QTest.mouseMove(a.desk.ruler, edge)
    qtbot.waitUntil(lambda: axis.start < 0)
    QTest.mouseRelease(a.desk.ruler, LEFT, KEYS.NoModifier, edge)
    assert a.clip.time == 0
    axis.zoom(1e3, axis.pixel(0))
    a.press("Space")
    qtbot.waitUntil(lambda: axis.start > 0)


def test_a_timeline_has_the_room_above_and_gives_back_only_that(animator, damage):
    window, docks = animator.window, animator.window.docks
    assert docks["Viewport"].isHidden()
    docks["Palette"].close()
    window.tabs.open(damage)
    QApplication.processEvents()
    assert not docks["Viewport"].visibleRegion().isEmpty()
    assert docks["Palette"].isHidden()


def test_the_playhead_steps_jumps_plays_and_loops(animator, qtbot):
    a, clip = animator, animator.clip
    a.press("Up", "Up", "Right")
    assert clip.time == 0.5333
    a.press("Ctrl+End", "Left", "Space")
    qtbot.waitUntil(lambda: not clip.is_playing)
    assert clip.time == 2
    a.click(a.desk.transport.buttons["Loop"], QPoint(5, 5))
    a.press("Left", "Space")
    qtbot.waitUntil(lambda: clip.time < 1.9)
    assert clip.is_playing
    assert clip.document.graph.settings["loop"] is True


def test_tracks_are_added_from_the_scene_and_clips_are_made_and_renamed(animator, clip_file):
    a, actions = animator, animator.window.menus.actions
    actions["New Clip…"].trigger()
    a.name("wave")
    assert (a.clip.document.path.name, a.clip.written.scene) == (
        "wave.graph.toml",
        "main.scene.toml",
    )
    for picks in ("lamp", "intensity"), ("door", "position"), ("robot", "hand", "position"):
        a.press("T")
        a.pick(*picks)
    found = {name: a.keys(name)[0]["value"] for name in a.clip.written.tracks}
    assert found == {"door_position": [1, 2, 3], "hand_position": [0, 1, 0], "lamp_intensity": 7}
    a.desk.adding._add(Address("track.rotation", "robot", "hand"), (0, 90, 0))  # a turned rest
    turn = a.clip.document.graph.nodes["hand_rotation"].keys
    assert (turn["rest"], turn["keys"][0]["value"]) == ([0, 90, 0], [0, 0, 0])
    assert not [each for each in a.window.project.problems() if each.severity == "error"]
    text = a.clip.document.text
    actions["Duplicate Clip…"].trigger()
    a.name("nod")
    actions["Rename Clip…"].trigger()
    a.name("bow")
    assert (clip_file.parent / "bow.graph.toml").read_text() == text
    chooser = a.window.clips.timeline.chooser
    chooser.fill()
    ticked = [(each.text(), each.isChecked()) for each in chooser.menu().actions()[:3]]
    assert ticked == [("bow", True), ("open", False), ("wave", False)]


def test_under_a_scene_undo_takes_turns_and_the_clip_is_saved_with_it(studio, clip_file):
    a = Animator(studio(clip_file.parent / "main.scene.toml"))
    editor, scene = a.hands.editor, a.hands.document
    timeline = a.window.clips.timeline_for(editor)
    editor.header.addWidget(timeline)
    timeline.show()
    timeline.show_clip(clip_file)
    QApplication.processEvents()
    clip, depths = a.clip.document, []
    a.press("Right", "K")
    editor.apply("Hide", lambda changes: changes.edit.set(("nodes", "door", "visible"), False))
    a.press("Ctrl+A", "Del")
    for key in ["Ctrl+Z"] * 3 + ["Ctrl+Y"] * 3:
        a.press(key)
        depths.append((scene.depth, clip.depth))
    assert depths == [(1, 1), (0, 1), (0, 0), (0, 1), (1, 1), (1, 2)]
    a.press("Ctrl+S")
    assert "{ at =" not in clip_file.read_text()


def test_a_long_clip_compiles_at_a_pause_or_before_a_game(animator):
    a, project = animator, animator.window.project
    path = a.clip.document.path
    a.clip.apply("Lengthen", lambda edit: edit.set(("doc",), "long " * 30_000))
    assert "long" not in project.workspace.texts[path]
    assert a.window.tabs.tabText(0) == "open •"
    seen = []
    a.window.playing.player.play = lambda texts, workspace: seen.append(workspace.texts[path])
    a.window.menus.actions["Play"].trigger()
    assert seen == [a.clip.document.text]
