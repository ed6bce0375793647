"""Where posing meets the timeline's own commands, and the inspector's drags."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from support.clips import clip, track
from support.studio_hands import LEFT, PLAIN


def test_escape_gives_up_a_drag_and_the_timeline_keys_what_shows(poser, write, qtbot, monkeypatch):
    monkeypatch.setattr("wirework.studio.inspector.dragging.PERIOD_MS", 0)
    slide = track("position", (0, [0, 0, 0]), (2, [0, 2, 0]), object="arm")
    path = write("slide.graph.toml", clip({}, slide=slide))
    p = poser()
    p.window.scenes.page.show_clip(path)
    desk, keying = p.window.clips.desk, p.posing.keying
    document = desk.clip.document
    desk.clip.seek(1)
    p.scene.select(["arm"])
    assert desk.clip.tracks == ["slide"]
    line = p.hands.field("position").findChild(QLineEdit)
    for auto_key in True, False:
        desk.clip.set_auto_key(auto_key)
        QTest.mousePress(line, LEFT, PLAIN, QPoint(5, 5))
        for x in 30, 60:
            QTest.mouseMove(line, QPoint(x, 5))
            qtbot.wait(1)
        assert document.depth + keying.depth == 1
        QTest.keyClick(line, Qt.Key.Key_Escape)
        QTest.mouseRelease(line, LEFT, PLAIN, QPoint(60, 5))
        assert (document.depth, keying.depth, keying.held, float(line.text())) == (0, 0, {}, 0)

    for x, key in (3, desk.insert_keys), (4, lambda: desk.outline.key_requested.emit(["slide"])):
        p.hands.enter(("position",), str(x))
        key()
        assert document.graph.nodes["slide"].keys["keys"][1] == {"at": 1, "value": [x, 1, 0]}
        assert keying.held == {}
