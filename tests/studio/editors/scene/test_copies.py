"""A table's copies, and what is inside a prefab, in the editor."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from support.graphs import toml, wire
from support.physics_graphs import field, physics
from support.studio_hands import LEFT, PLAIN
from wirework.compiler import load
from wirework.runtime.blueprints import Blueprint
from wirework.studio.editors.scene.copies import TableEdit
from wirework.studio.editors.scene.surveying import Surveyor, read_survey
from wirework.studio.watching.outside_changes import OutsideChanges


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            b'name,position.x,note\r\n"a",1.50,"x, y"\r\n\r\nb,2,-3\r\nc,3,',
            (
                b'name,position.x,note,position.z,scale.y\r\n"a",1.50,"x, y"\r\n\r\n'
                b"b,-1.234,-3,5,2\r\nb_2,2,-3,,\r\n"
            ),
        ),
        (
            b"\xef\xbb\xbfMy crates\nName;Position.X;Scale\na;1,5;2\nb;2;\nc;;\n",
            (
                b"\xef\xbb\xbfMy crates\nName;Position.X;Scale;position.z\na;1,5;2\n"
                b"b;-1,2340;[1, 2, 1];5\nb_2;2;;\n"
            ),
        ),
        (
            b'name, scale, note\na, 2, "x, y"\nb, 1,\nc, 1,\n',
            (
                b'name, scale, note, position.x, position.z\na, 2, "x, y"\n'
                b'b,"[1, 2, 1]",,-1.234,5\nb_2,1,,,\n'
            ),
        ),
    ],
)
def test_a_table_keeps_its_style_and_the_bytes_of_its_other_rows(before, after):
    table = TableEdit(before, {"a": {}, "b": {}, "c": {}})
    table.set_vector("b", "position", [2, 0, 0], [-1.234, 0, 5])
    table.set_vector("b", "scale", [1, 1, 1], [1, 2, 1])
    table.remove("c")
    assert table.duplicate("b") == "b_2"
    assert table.content() == after


def test_a_copy_is_picked_dragged_duplicated_and_deleted_in_its_table(
    studio, write, cube, monkeypatch, qtbot
):
    graph = physics(write, {"ring": field("sphere", radius=wire("inputs.r"))}, inputs={"r": 0.5})
    crate = {"type": "scene.object", "model": cube.name, "children": ["zone"]}
    write("crate.scene.toml", toml("scene", nodes={"crate": crate, "zone": {"type": graph.name}}))
    table = write("rows.csv", rows := "name,position.x,r\na,0,\nb,3,2\n")
    crates = {"type": "crate.scene.toml", "table": table.name, "position": [1, 0, 0]}
    hands = studio(write("main.scene.toml", toml("scene", nodes={"crates": crates})))
    scenes, path = hands.window.scenes, hands.document.path
    monkeypatch.setattr(scenes.painter, "load", lambda *_: "")  # so that no process draws it
    scenes.show_editor(True)
    hands.reactivate()
    scene, view = scenes.page.scene, scenes.page.view
    made, written = Blueprint(load(path)), scene.arrangement
    objects = {name: made.world.find(written.path(name)) for name in written.names}
    (build := path.parent / "shelf" / "1").mkdir(parents=True)
    message = Surveyor().survey(made.world, objects, made.attachments, path.parent, build)
    scenes.painter.surveyed.emit(path, read_survey(message, written, {}))
    view.setFocus()
    view.look_from("Top")
    view.frame()

    def pixel(*point):
        return QPointF(*view.eye.project(np.array(point, float))).toPoint()

    QTest.mouseClick(view, LEFT, PLAIN, pixel(4.3, 1, 0.3))
    assert (scene.objects, hands.canvas.selection()) == (["crates/b"], ["crates"])
    ((ring, _),) = scene.subjects(scene.arrangement, {})
    assert (ring.ports.number("radius"), ring.space[:3, 3].tolist()) == (2, [4, 0, 0])

    view.snaps = True
    QTest.mousePress(view, LEFT, PLAIN, pixel(4, 0, 0))
    QTest.mouseMove(view, pixel(1, 0, 0))
    QTest.mouseRelease(view, LEFT, PLAIN, pixel(1, 0, 0))
    assert table.read_text() == rows.replace("b,3", "b,0")
    hands.press("Ctrl+Z")
    QTest.mousePress(view, LEFT, PLAIN, pixel(4, 0, 0))
    view._gesture.has_moved = True
    view._gesture.follow(pixel(1, 0, 0).toTuple(), Qt.KeyboardModifier.ShiftModifier)
    QTest.mouseRelease(view, LEFT, PLAIN, pixel(1, 0, 0))
    assert scene.arrangement.origin("crates/b").tolist() == [1, 1, 0]  # on top of the other

    for key in ("Ctrl+G", "M", "H", "F2", "Ctrl+X"):
        view.bubble.setText("")
        hands.press(key)
        assert "is a row of rows.csv" in view.bubble.text(), key
    hands.press("Ctrl+D")
    assert scene.objects == ["crates/b_2"]
    scene.select(["crates/a"])
    hands.press("Del")
    assert table.read_text() == "name,position.x,r,position.y\nb,0,2,1\nb_2,0,2,1\n"
    assert (hands.canvas.selection(), hands.window.project.problems()) == ([], [])
    hands.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (table.read_text(), hands.document.undo_label) == (rows, None)

    hands.window.findChild(OutsideChanges).look()
    qtbot.wait(1)
    table.write_text(f"{rows}c,9,\n")  # in place, as a spreadsheet may
    qtbot.waitUntil(lambda: "crates/c" in scenes.page.tree.rows, timeout=5_000)
