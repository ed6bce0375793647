import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QProcess, Qt
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from support.graphs import toml
from support.studio_hands import LEFT, PLAIN
from support.workbench_hands import centre_of, click_item
from wirework.studio.editors.scene import marks
from wirework.studio.editors.scene.open_scene import OpenScene
from wirework.studio.editors.scene.view import SceneView
from wirework.studio.panels.dragging_tree import NODE_TYPE_MIME

RED, BLACK = "#ff0000", "#000000"
FLAT = {
    "canvas": {"type": "render.clear", "color": BLACK, "samples": 1},
    "paint": {
        "type": "render.shade",
        "target": {"from": "canvas"},
        "shader": "void main() { pixel = vec4(1.0, 0.0, 0.0, 1.0); }",
    },
}
CHART = {
    "go": {"type": "chart.state", "entry": {"to": "call"}},
    "call": {"type": "event.send", "event": "hello", "receiver": "crate"},
    "spot": {"type": "vector.length", "vector": [0, 1, 0]},
}


@pytest.fixture
def project(write, cube):
    write(
        "flat.graph.toml", toml("render", nodes=FLAT, outputs={"screen": {"from": "paint.color"}})
    )
    write("caller.graph.toml", toml("statechart", initial="go", nodes=CHART))
    write("post.scene.toml", toml("scene", nodes={"post": {"type": "scene.object"}}))
    objects = {
        "crate": {"type": "scene.object", "model": cube.name},
        "shed": {"type": "scene.object", "position": [-2, 0, 0], "children": ["a_post", "brain"]},
        "a_post": {"type": "post.scene.toml"},
        "brain": {"type": "caller.graph.toml"},
    }
    write("main.scene.toml", toml("scene", nodes=objects))
    settings = (
        'scene = "main.scene.toml"\npipeline = "flat.graph.toml"\nevents.hello.outside = true'
    )
    return write("wirework.toml", settings).parent.resolve()


def pixel(view, *point):
    return QPointF(*view.eye.project(np.array(point, float))).toPoint()


def pull(view, start, end):
    QTest.mousePress(view, LEFT, PLAIN, start)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(view, point)


def sharers(window):
    """The enabled ones of the commands whose keys mean one thing here and another on the canvas."""
    actions = window.menus.actions.items()
    return [n for n, a in actions if a.isEnabled() and a.shortcut().toString() in ("W", "Ctrl+G")]


def drop(widget, at, kind, text=""):
    data = QMimeData()
    data.setData(kind, text.encode())
    widget.dropEvent(QDropEvent(QPointF(at), Qt.DropAction.CopyAction, data, LEFT, PLAIN))


def test_a_scene_is_drawn_picked_and_dragged_and_outlasts_a_fault(studio, project, qtbot):
    hands = studio(project / "main.scene.toml")
    window, document = hands.window, hands.document
    window.resize(1100, 700)
    QTest.mouseClick(window.scenes.switch, LEFT, pos=window.scenes.switch.tabRect(0).center())
    page, content = window.scenes.page, document.content
    view = page.view

    def color_at(*point):
        qtbot.wait(1)
        qtbot.waitUntil(lambda: view.picture.is_current)
        return QColor(view.picture.image.pixel(pixel(view, *point))).name()

    qtbot.waitUntil(lambda: bool(view.picture.image or page.scene.failure))
    assert page.scene.failure == ""
    view.setFocus()
    hands.press("1", "G")
    view.look(view.eye.framing(np.array([[-3, -1, 0], [4, 2, 0]])))
    assert (color_at(0, 0.5, 0), color_at(2, 0.5, 0)) == (RED, BLACK)

    QTest.mouseClick(view, LEFT, PLAIN, pixel(view, 0.3, 0.8, 0))
    assert hands.field("rename").findChild(QLineEdit).text() == "crate"
    assert page.tree.rows["crate"].isSelected()
    edge = 0.5 + float(view.eye.pixel_size(np.zeros(3)))
    assert {color_at(x, 0.5, 0) for x in (-edge, edge)} - {RED, BLACK}  # its outline

    grip, workspace = pixel(view, 0, 0, 0) + QPoint(60, 0), window.project.workspace
    far = grip + pixel(view, 2, 0, 0) - pixel(view, 0, 0, 0)
    hands.press("S")
    pull(view, grip, far)
    assert (color_at(0, 0.5, 0), color_at(2, 0.5, 0)) == (BLACK, RED)
    assert window.project.workspace is workspace  # nothing was compiled
    hands.press("Escape")
    QTest.mouseRelease(view, LEFT, PLAIN, far)
    assert (color_at(0, 0.5, 0), document.undo_label) == (RED, None)
    pull(view, grip, far)
    QTest.mouseRelease(view, LEFT, PLAIN, far)
    assert (hands.keys_of("crate")["position"], color_at(2, 0.5, 0)) == ([2, 0, 0], RED)

    pictures = []
    view.picture.arrived.connect(lambda: pictures.append(view.picture.image))
    QTest.mouseMove(view, QPoint(30, 30))
    window.project.recompile()
    hands.editor.apply("Break", lambda changes: changes.set("crate", ("scale",), "big"))
    assert (color_at(2, 0.5, 0), pictures) == (RED, [])
    assert "scale" in page.scene.failure
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert (color_at(0, 0.5, 0), page.scene.failure, document.content) == (RED, "", content)

    drop(view, pixel(view, 3, 1, 0), NODE_TYPE_MIME, "cube.obj")
    assert hands.keys_of("cube") == {"model": "cube.obj", "position": [3, 1, 0]}
    assert color_at(3, 1.5, 0) == RED
    drop(view, pixel(view, 3, 1.5, 0), NODE_TYPE_MIME, "caller.graph.toml")
    drop(view, pixel(view, 1, -1, 0), NODE_TYPE_MIME, "post.scene.toml")
    assert document.graph.nodes["cube"].children == ("caller",)
    assert hands.keys_of("post") == {"position": [1, -1, 0]}
    drop(view, pixel(view, 1, 2, 0), NODE_TYPE_MIME, "caller.graph.toml")
    assert "Select one, or drop it on one" in view.bubble.text()
    assert window.project.problems() == []
    (project / "cube.obj").write_text("v -1 0 0\nv 0 -1 0\nv 1 0 0\nf 1 2 3")
    qtbot.waitUntil(lambda: view.under(pixel(view, 0, -0.5, 0).toTuple()) == ["crate"])
    assert color_at(0.1, -0.5, 0) == RED


def test_the_tree_edits_the_file_and_other_graphs_get_handles(studio, project, monkeypatch):
    hands = studio(project)
    window = hands.window
    window.scenes.opens_editor = True
    window.tabs.open(project / "main.scene.toml")
    window.tabs.open(project / "caller.graph.toml")  # before the scene has been seen
    hands.press("Home")
    assert window.findChildren(QProcess) == window.findChildren(SceneView) == []

    monkeypatch.setattr(window.scenes.painter, "load", lambda *_: "")  # no picture is needed
    editor = window.tabs.open(project / "main.scene.toml")
    hands.reactivate()
    page = window.scenes.page
    tree, content = page.tree, editor.document.content
    assert (editor.canvas.isVisible(), list(tree.rows)) == (
        False,
        ["crate", "shed", "a_post", "brain"],
    )
    click_item(tree, tree.rows["crate"])
    drop(tree, centre_of(tree, tree.rows["shed"]), tree.ROWS_MIME)
    assert hands.keys_of("crate")["position"] == [2, 0, 0]
    assert '"shed/crate"' in (project / "caller.graph.toml").read_text()
    hands.press("Ctrl+Z")
    assert (editor.document.content, window.project.problems()) == (content, [])

    hands.press("F2")
    hands.fill("big box")
    hands.reactivate()
    hands.press("H", "Ctrl+D", "Ctrl+G")
    assert editor.document.graph.nodes["group"].children == ("big box_2",)
    assert hands.keys_of("big box_2")["visible"] is False
    tree.filter.setText("CUBE 2")
    assert [name for name, row in tree.rows.items() if not row.isHidden()] == ["group", "big box_2"]
    assert sharers(window) == ["Group", "Move Tool"]
    hands.press("Del", "Ctrl+E", "Ctrl+A")
    assert sharers(window) == ["Collapse into Subgraph…"]
    assert (editor.canvas.isVisible(), "group" in editor.canvas.mirror.boxes) == (True, False)
    hands.press("Ctrl+E")
    page.scene.select(["a_post"])
    window.menus.actions["Override…"].trigger()
    hands.type("post.squad")
    hands.press("Return")
    hands.fill("north")
    assert hands.keys_of("a_post") == {"post.squad": "north"}
    page.view.look_from("Front")
    icon = pixel(page.view, -2, 0, 0)  # the shed's is there too, and a click passes on to that
    for name in ("shed", "a_post", "shed"):
        QTest.mouseClick(page.view, LEFT, PLAIN, icon)
        assert page.scene.selection == [name]
    QTest.mouseDClick(page.view, LEFT, PLAIN, icon)
    assert hands.document.path.name == "post.scene.toml"

    monkeypatch.setitem(marks._MARKERS, "vector.*", lambda node: [marks.PointHandle("vector")])
    chart = window.tabs.open(project / "caller.graph.toml")
    chart.header.addWidget(view := SceneView(OpenScene(chart, page.scene.painter, page.scene.path)))
    chart.canvas.select(["spot"])
    hands.reactivate()
    view.look_from("Front")
    pull(view, pixel(view, -2, 1, 0), pixel(view, 1, 3, 0))
    QTest.mouseRelease(view, LEFT, PLAIN, pixel(view, 1, 3, 0))
    assert hands.keys_of("spot")["vector"] == pytest.approx([3, 3, 0], abs=0.1)
