import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from support.games import thing
from support.graphs import toml, wire
from support.physics_graphs import field, physics, probe
from support.studio_hands import LEFT, PLAIN
from wirework.studio.editors.scene.painter import Painter
from wirework.studio.play.taps import Tap

LURE = '''
from typing import Annotated
from wirework.nodes import Body, Gizmo, Vec3, node

@node("own.lure")
def lure(
    body: Body,
    spot: Annotated[Vec3, Gizmo("point")] = Vec3(0, -2, 0),
    span: Annotated[float, Gizmo("radius", at="spot")] = 1.0,
) -> Vec3:
    """Pulls."""
    return (spot - body.position) * span
'''
FLAT = {
    "canvas": {"type": "render.clear", "color": "#000000", "samples": 1},
    "paint": {
        "type": "render.shade",
        "target": wire("canvas"),
        "shader": "void main() { pixel = vec4(1.0, 0.0, 0.0, 1.0); }",
    },
}


def project_of(write, scene):
    write("main.scene.toml", toml("scene", nodes=scene))
    write("flat.graph.toml", toml("render", nodes=FLAT, outputs={"screen": wire("paint.color")}))
    write(
        "wirework.toml", 'name = "gizmos"\nscene = "main.scene.toml"\npipeline = "flat.graph.toml"'
    )


def pixel(view, *point):
    return QPointF(*view.eye.project(np.array(point, float))).toPoint()


def pull(view, start, end):
    QTest.mousePress(view, LEFT, PLAIN, start)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(view, point)
    QTest.mouseRelease(view, LEFT, PLAIN, end)


def test_fields_and_probes_are_dragged_in_the_space_of_a_chosen_object(studio, write, monkeypatch):
    monkeypatch.setattr(Painter, "load", lambda *_: "")  # so that no process draws the scene
    write("nodes/lure.py", LURE)
    nodes = {
        "lure": {"type": "own.lure"},
        "shaft": field("box", center=[0, 2, 0]),
        "fan": field("wind", velocity=[0, 5, 0], within=wire("shaft")),
        "ring": field("sphere", radius=wire("inputs.size")),
        "eyes": probe("view_cone", reach=3, angle=60),
    }
    path = physics(write, nodes, inputs={"size": 0.5})
    scene = {
        "a": thing("first"),
        "b": thing("second", position=[10, 0, 0], rotation=[0, 90, 0], scale=[3, 3, 3]),
        "first": {"type": path.name},
        "second": {"type": path.name, "size": 1.5},
    }
    project_of(write, scene)
    hands = studio(path, previews=True)
    panel, before = hands.window.tools.panel, hands.document.text
    QTest.keyClick(panel.objects, "b")
    view = panel.view
    QTest.keyClick(view, "1")
    assert (panel.instance, view.eye.side) == ("b/second", "Front")

    QTest.mouseClick(view, LEFT, PLAIN, pixel(view, 10 - 1.06, -1.06, 0))  # the object's own size
    assert hands.canvas.selection() == ["ring"] and view.overlay.grips == []
    hands.canvas.select(["lure"])
    pull(view, pixel(view, 9, -2, 0), pixel(view, 8, -2, 0))
    assert hands.keys_of("lure") == {"span": pytest.approx(2, abs=0.05)}

    hands.canvas.select(["fan"])  # it has no place, so the gizmo is its volume's
    arrow = pixel(view, 10, 2, 0) + QPoint(75, 0)
    pull(view, arrow, arrow + pixel(view, 11, 2, 0) - pixel(view, 10, 2, 0))
    assert hands.keys_of("shaft")["center"] == pytest.approx([0, 2, 1], abs=0.05)
    QTest.keyClick(view, "e")
    middle = pixel(view, 11, 2, 0)
    pull(view, middle + QPoint(64, -64), middle + QPoint(64, 64))
    assert hands.keys_of("fan")["velocity"] == pytest.approx([0, 0, 5], abs=0.15)
    assert hands.keys_of("shaft")["rotation"] == pytest.approx([90, 0, 0], abs=1.5)

    hands.canvas.select(["eyes"])
    QTest.keyClick(view, "7")
    pull(view, pixel(view, 10 + 2.598, 0, 1.5), pixel(view, 12, 0, 2))
    assert hands.keys_of("eyes")["angle"] == pytest.approx(90, abs=2)
    for _ in range(4):
        hands.editor.undo()
    assert hands.document.text == before

    hands.window.tabs.close_editor(hands.editor)
    hands.window.tabs.open(physics(write, {"ring": field("sphere")}, name="loose"))
    hands.canvas.select(["ring"])
    assert [0, 1, 0] in [grip.place.tolist() for grip in panel.view.overlay.grips]


def test_a_game_is_outlined_over_its_picture_and_its_probes_are_on_the_scope(studio, write, qtbot):
    corners = [f"v {x} {y} {z}" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    write("cube.obj", "\n".join([*corners, *(f"f {face}" for face in faces)]))
    limits = {"limit": wire("inputs.top"), "hysteresis": 0.25, "event": "fast"}
    nodes = {
        "speed": probe("velocity", every=0.05),
        "quick": probe("threshold", reading=wire("speed.length"), **limits),
    }
    path = physics(write, nodes, inputs={"top": 9.0}, events={"fast": {"outside": True}})
    scene = {
        "camera": {"type": "scene.camera", "position": [3, 2, 12], "look_at": [0, 0, 0]},
        "a": thing("first", position=[0, 0, 90]),
        "b": thing("second", "body", "shape", model="cube.obj", rotation=[10, 20, 30]),
        "body": {"type": "scene.body"},
        "shape": {"type": "scene.collider"},
        "first": {"type": path.name},
        "second": {"type": path.name, "top": 1.0},
    }
    project_of(write, {})
    hands = studio(write("other.scene.toml", toml("scene", nodes=scene)))
    window, player = hands.window, hands.window.playing.player
    window.plot.watch(path.resolve(), "speed", "length", "b/second")
    window.show_dock("Plot")
    hands.press("F4", "Ctrl+F5", "F6")
    qtbot.waitUntil(lambda: player.picture is not None)
    for _ in range(14 - player.tick):
        player.step()
    qtbot.waitUntil(lambda: player.tick >= 14)

    image = player.picture
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    red = np.argwhere(pixels & 0xFF0000)[:, ::-1]
    ends = player.outlines.lines["colliders"].reshape(-1, 2) * (image.width(), image.height())
    assert [*ends.min(0), *ends.max(0)] == pytest.approx([*red.min(0), *red.max(0) + 1], abs=2)

    def series(key):
        return window.plot.series[Tap(path.name, key, "b/second")]

    times = np.arange(1, 14, 3) / 60
    speeds = np.array(series("speed.length").points)[:5]
    assert speeds == pytest.approx(np.stack([times, 9.81 * times], axis=1), abs=1e-3)
    assert [value for _, value in series("quick").points][:5] == [0, 0, 1, 1, 1]
    assert list(series("quick/sent").points) == [(7 / 60, "fast")]
    assert (series("quick/limit").points[0][1], series("quick/reset").points[0][1]) == (1, 0.75)

    scope = window.plot.scope
    qtbot.waitUntil(lambda: len(series("speed.length").drawn) >= 5)
    window.plot.show_span(1)
    at = scope.chart.getViewBox().mapViewToScene(QPointF(7.4 / 60, 1)).toPoint()
    QTest.mouseMove(scope.chart.viewport(), at)
    assert all(each in scope.readout.text() for each in ("1.14", "true", "fast"))
    window.plot.ask_for_probe()
    places = [pick.place for pick in window.quick_pick.found if pick.name == "speed.vector"]
    assert places == ["a/first", "b/second"]
    for _ in range(2):
        window.plot.remove_menu.actions()[0].trigger()
    assert window.plot.series == {}
