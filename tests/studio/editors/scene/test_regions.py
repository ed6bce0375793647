import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from support.graphs import toml
from support.studio_hands import LEFT, PLAIN

FLAT = {
    "cull": {"type": "visible.portals"},
    "canvas": {"type": "render.clear", "color": "#000000", "samples": 1},
    "paint": {
        "type": "render.shade",
        "target": {"from": "canvas"},
        "shader": "void main() { pixel = vec4(1.0, 0.0, 0.0, 1.0); }",
    },
}


@pytest.fixture
def project(write, cube):
    outputs = {"screen": {"from": "paint.color"}, "objects": {"from": "cull"}}
    write("flat.graph.toml", toml("render", nodes=FLAT, outputs=outputs))
    cell = {"type": "scene.region", "position": [0, 1.5, 0], "size": [4, 3, 4]}
    write("cell.scene.toml", toml("scene", nodes={"cell": cell}))
    objects = {
        "crate": {"type": "scene.object", "model": cube.name, "position": [-2, 0, 0]},
        "cell": {"type": "cell.scene.toml", "position": [-2, 0, 0]},
    }
    write("main.scene.toml", toml("scene", nodes=objects))
    settings = 'scene = "main.scene.toml"\npipeline = "flat.graph.toml"'
    return write("wirework.toml", settings).parent.resolve()


def test_regions_and_portals_are_drawn_sized_and_flagged(studio, project, qtbot):
    hands = studio(project / "main.scene.toml")
    window = hands.window
    window.resize(1100, 700)
    window.scenes.show_editor(True)
    view = window.scenes.page.view

    def pixel(*point):
        return QPointF(*view.eye.project(np.array(point, float))).toPoint()

    def drag(start, end, keys=PLAIN):
        QTest.mousePress(view, LEFT, keys, pixel(*start))
        for point in (np.add(start, end) / 2, end):
            QTest.mouseMove(view, pixel(*point))
        QTest.mouseRelease(view, LEFT, keys, pixel(*end))

    qtbot.waitUntil(lambda: bool(view.picture.image and view.overlay.plan.zones))
    view.setFocus()
    hands.press("7", "G", "S", "Shift+G")
    view.look(view.eye.framing(np.array([[-6, 0, -4], [7, 3, 7]])))
    qtbot.wait(1)
    qtbot.waitUntil(lambda: view.picture.is_current)
    assert QColor(view.picture.image.pixel(pixel(-2, 1, 0))).name() == "#ff0000"  # though sealed

    drag((0.1, 0, -2.1), (3.9, 0, 1.9))
    assert hands.keys_of("region") == {"position": [2, 1.5, 0], "size": [4, 3, 4]}
    assert view.overlay.plan.faults.keys() == {"cell", "region"}
    drag((1, 0, 2), (4, 0, 5), Qt.KeyboardModifier.ShiftModifier)
    assert hands.keys_of("region_part") == {"position": [0.5, 0, 3.5], "size": [3, 3, 3]}

    hands.press("Shift+O")
    drag((0.2, 0, 0.5), (-0.1, 0, 1.5))
    door = {"position": [0, 1, 1], "rotation": [0, 90, 0], "size": [1, 2, 1]}
    assert hands.keys_of("portal") == door
    assert view.overlay.plan.faults == {}
    assert view.overlay.plan.caption("portal") == "portal joins region and cell."

    hands.press("1")
    drag((1.5, 1, 5), (3.5, 2, 5))
    assert hands.keys_of("portal_2") == {"position": [2.5, 1.5, 5], "size": [2, 1, 1]}

    hands.press("Escape", "7")
    view.scene.select(["region"])
    drag((4, 1.5, 0), (6, 1.5, 0))
    assert hands.keys_of("region") == {"position": [3, 1.5, 0], "size": [6, 3, 4]}
    assert hands.keys_of("region_part")["position"] == [-0.5, 0, 3.5]
    hands.document.undo()
    assert hands.keys_of("region_part")["position"] == [0.5, 0, 3.5]
