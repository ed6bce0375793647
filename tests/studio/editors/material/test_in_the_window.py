import sys

import pytest
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTabBar

from support.asset_hands import drop
from support.graphs import toml, wire
from support.studio_hands import LEFT, PLAIN, into, out
from wirework.compiler.places import STOCK
from wirework.compiler.workspace import Workspace
from wirework.studio.assets.drops import carrying
from wirework.studio.canvas.node_item import BoxItem
from wirework.studio.diagram.offers import matching, offers_for
from wirework.studio.diagram.other_names import OTHER_NAMES
from wirework.studio.diagram.reading import diagram_of
from wirework.studio.editors.material.painter import Painter
from wirework.studio.new_graph import templates

FAULTY = "float own() {\n    return oops;\n}"


@pytest.fixture
def paint(write):
    write("bark.png", "never read")
    nodes = {
        "grey": {"type": "math.multiply", "a": wire("inputs.level"), "b": 0.2},
        "bark": {"type": "material.texture"},
    }
    inputs = {"level": {"type": "float", "default": 1.0}}
    text = toml("material", inputs=inputs, nodes=nodes, outputs={"roughness": {"value": 0.3}})
    return write("paint.graph.toml", text)


def test_thumbnails_follow_a_drag_and_a_tried_input_and_rest_while_hidden(
    studio, qtbot, paint, monkeypatch
):
    hands = studio(paint)
    window, panel, text = hands.window, hands.window.tools.panel, hands.document.text
    live = panel.live
    window.show_dock("Generated Code")
    assert live.staging is None

    def await_grey(linear):
        images = hands.canvas.mirror.thumbnails
        wanted = 255 * (1.055 * linear ** (1 / 2.4) - 0.055)
        qtbot.waitUntil(lambda: abs(images.images["grey"].pixelColor(0, 0).red() - wanted) < 1.5)

    await_grey(0.2)
    view, start = hands.canvas.viewport(), hands.value_at(into("grey", "b"))
    QTest.mousePress(view, LEFT, PLAIN, start)
    QTest.mouseMove(view, start + QPoint(40, 0))
    await_grey(0.6)
    hands.press("Escape")
    QTest.mouseRelease(view, LEFT, PLAIN, start)
    await_grey(0.2)
    panel.controls.refresh()
    panel.controls.form.fields["level",].edited.emit(2.0)
    await_grey(0.4)
    assert hands.document.text == text
    panel.controls.form.buttons["Make Default"].click()
    assert hands.document.graph.inputs["level"]["default"] == 2.0
    assert live.tried == {}

    painter = live.painter
    qtbot.waitUntil(lambda: painter.is_done)
    monkeypatch.setattr(sys, "executable", str(paint))  # so that the next process can't start
    with qtbot.waitSignal(painter.logged, check_params_cb=lambda line: "crashed" in line):
        painter._process._process.kill()
    qtbot.waitUntil(lambda: "didn't start" in live.fault)
    painter._log("Traceback (most recent call last):")
    painter._log("ImportError: no GL")
    painter._end("The preview ended.")
    assert live.fault.endswith("\nImportError: no GL")
    await_grey(0.4)
    window.hide()
    assert live._order() is None


def test_a_material_is_wired_typed_and_read_as_one(studio, qtbot, paint, monkeypatch):
    monkeypatch.setattr(Painter, "_send", lambda _: None)
    hands = studio(paint)
    window, editor = hands.window, hands.editor
    offers = offers_for(window.project.workspace, paint)
    offered = {each.type for each in offers}
    assert {name for name in OTHER_NAMES if not name.startswith("animation.")} <= offered
    for query, first in {"Sample Texture": "material.texture", "sine": "math.sin"}.items():
        assert matching(offers, query)[0].type == first
    assert "material" in templates()
    assert {"material.fresnel", "math.add"} <= offered
    assert offered.isdisjoint({"render.draw", "event.send", "time.previous"})

    hands.drag(out("grey", "value"), into("outputs", "color"))
    hands.drag(out("bark", "color"), into("outputs", "emissive"))
    editor.canvas.value_dragged.emit(into("outputs", "roughness"), 0.7)
    editor.canvas.value_dragged.emit(into("outputs", "metallic"), 1.0)
    hands.drag(out("bark", "r"), into("outputs", "metallic"))
    hands.drag(out("bark", "color"), into("outputs", "occlusion"))  # which takes a number
    hands.drag(into("outputs", "emissive"), hands.empty())
    editor.search.hide()
    assert hands.document.graph.outputs == {
        "color": wire("grey"),
        "roughness": {"value": 0.7},
        "metallic": wire("bark.r"),
    }
    assert window.project.problems() == []

    window.show_dock("Generated Code")
    hands.select("grey")
    qtbot.waitUntil(lambda: bool(window.code.extraSelections()))
    (mark,) = window.code.extraSelections()
    assert mark.cursor.block().text().strip() == "float grey = ww_input_level * 0.2;"

    hands.select("bark")
    hands.field("image").findChild(QLineEdit).setFocus()
    hands.fill("bark.png")
    assert hands.keys_of("bark")["image"] == "bark.png"
    hands.field("image").parts["wrap"].edited.emit("clamp")
    assert hands.keys_of("bark")["image"] == {"path": "bark.png", "wrap": "clamp"}

    view, on_bark = hands.canvas.viewport(), hands.value_at(into("bark", "uv"))
    assert drop(view, carrying(["moss.PNG"]), on_bark)
    assert hands.keys_of("bark")["image"] == {"path": "moss.PNG", "wrap": "clamp"}
    editor.undo()
    assert drop(view, carrying(["bark.png"]), hands.empty())
    assert hands.keys_of("texture") == {"image": "bark.png"}

    live, refusal = window.tools.panel.live, ["own", "refused: no good\n    return oops;"]
    editor.apply("Add", lambda c: c.edit.add_node("own", "material.glsl", {"code": FAULTY}))
    live._mark(editor, {"own": refusal, "bark": refusal})
    (fault,) = window.project.problems()
    assert (fault.node, fault.in_shader) == ("own", (2, "no good"))
    assert editor.diagram.boxes["own"].faults
    live._mark(editor, {})
    assert not editor.diagram.boxes["own"].faults


def test_no_node_of_a_stock_material_covers_another_or_leaves_its_frame(qapp):
    workspace = Workspace(STOCK / "materials")
    for path in (STOCK / "materials").glob("*.graph.toml"):
        graph = workspace.graph(path)
        boxes = diagram_of(graph, workspace.compile(path)).boxes
        rects = {n: QRectF(*graph.positions[n], *BoxItem(box).size) for n, box in boxes.items()}
        frames = [QRectF(*each.at, *each.size) for each in graph.panels.values()]
        for name, rect in rects.items():
            assert [n for n in rects if rects[n].intersects(rect)] == [name], path.name
            assert all(f.contains(rect) for f in frames if f.intersects(rect)), (path.name, name)


def test_the_dock_has_one_tab_after_the_studio_is_opened_again(studio, paint, monkeypatch):
    monkeypatch.setattr(Painter, "_send", lambda _: None)
    studio(paint).window.close()
    window = studio(paint).window
    QApplication.processEvents()
    bars = (bar for bar in window.findChildren(QTabBar) if bar.isVisible())
    assert [bar.tabText(n) for bar in bars for n in range(bar.count())].count("Material") == 1
