import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.studio_hands import LEFT, PLAIN, into, out
from wirework.compiler import load
from wirework.nodes.port_types import Plain
from wirework.studio.editors.statechart.model import ArrowId
from wirework.studio.theme import type_color

MIXED = """
kind = "function"
[inputs]
flat = { type = "vec2" }
place = { type = "vec3" }
word = { type = "str" }
[nodes.first]
type = "math.add"
a = { from = "inputs.place" }
b = 1.0
[nodes.second]
type = "math.add"
a = { from = "first" }
b = 1.0
[nodes.wave]
type = "math.sin"
[nodes.before]
type = "time.previous"
value = { from = "second" }
"""


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        (out("inputs", "word"), into("first", "b"), ["str", "float", "'first.b'"]),
        (out("inputs", "flat"), into("first", "b"), ["vec2", "vec3"]),
        (out("second", "value"), into("first", "b"), ["second -> first -> second"]),
        (into("first", "b"), out("first", "value"), ["first -> first"]),
        (out("first", "value"), out("second", "value"), ["both outputs"]),
        (into("second", "a"), into("first", "b"), ["first -> first"]),
    ],
)
def test_a_refused_wire_says_why_and_is_not_made(studio, write, start, end, words):
    hands = studio(write("mixed.graph.toml", MIXED))
    view, bubble = hands.canvas.viewport(), hands.canvas.bubble
    QTest.mousePress(view, LEFT, PLAIN, hands.at(start))
    hands.hover(end)
    while_held = bubble.isVisible() and bubble.text()
    QTest.mouseRelease(view, LEFT, PLAIN, hands.at(end))
    assert bubble.isVisible() and bubble.text() == while_held
    assert all(word in bubble.text() for word in words), bubble.text()
    assert bubble.geometry().adjusted(-30, -30, 30, 30).contains(hands.at(end))
    assert not hands.document.modified
    assert not hands.window.statusBar().currentMessage()
    assert bubble.text() != hands.window.inspector.message.text()
    hands.assert_mirrored()


def test_a_loop_through_previous_and_a_wider_type_are_allowed(studio, write):
    hands = studio(write("mixed.graph.toml", MIXED))
    hands.drag(out("before", "value"), into("first", "b"))
    hands.drag(out("inputs", "flat"), into("first", "a"))
    assert hands.keys_of("first")["b"] == {"from": "before"}


def test_control_is_refused_by_a_data_port(studio, camp):
    hands = studio(camp)
    hands.drag(out("walking", "entry", role="control"), into("walk", "turn_rate"))
    assert (
        hands.canvas.bubble.text()
        == "'walk.turn_rate' takes float, but 'walking.entry' gives control."
    )
    assert not hands.document.modified


def test_a_wire_into_space_offers_what_fits_and_wires_it(studio, write):
    hands = studio(write("mixed.graph.toml", MIXED))
    hands.drag(out("inputs", "word"), QPoint(400, 20))
    offered = [offer.type for offer in hands.editor.search.found]
    assert "text.trim" in offered
    assert not {"math.add", "vector.length", "logic.select", "list.length"} & set(offered)
    hands.type("t")
    offered = [offer.type for offer in hands.editor.search.found]
    assert offered.index("text.trim") < offered.index("logic.select")
    assert "list.length" in offered and not {"math.add", "vector.length"} & set(offered)
    hands.press("Escape")
    hands.drag(out("inputs", "place"), QPoint(400, 20))
    hands.fill("vector.length")
    assert list(hands.keys_of("length").values()) == [{"from": "inputs.place"}]
    hands.drag(into("second", "b"), QPoint(700, 20))
    assert "text.format" not in [offer.type for offer in hands.editor.search.found]
    hands.fill("math.cos")
    assert hands.keys_of("second")["b"] == {"from": "cos"}
    hands.assert_mirrored()
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert not hands.document.modified


def test_a_node_dropped_on_a_data_wire_goes_into_it(studio, damage):
    hands = studio(damage)
    hands.add("sqrt", at=QPoint(500, 20))
    hands.drag("sqrt", hands.along(hands.wire("hit", "outputs")) - QPoint(0, 20))
    hands.assert_mirrored()
    hands.press("Ctrl+S")
    assert load(damage)()(distance=0.0).damage == pytest.approx(2**0.5)


def test_an_action_dropped_on_a_control_wire_goes_into_it(studio, camp):
    hands = studio(camp)
    hands.add("flow.wait", at=QPoint(900, 10))
    hands.drag("wait", hands.along(hands.wire("resting", "recover")))
    assert hands.keys_of("resting")["exit"] == {"to": "wait"}
    assert hands.keys_of("wait")["then"] == {"to": "recover"}


def test_a_node_that_does_not_fit_a_wire_is_only_moved(studio, damage):
    hands = studio(damage)
    hands.add("text.trim", at=QPoint(500, 20))
    (name,) = hands.canvas.selection()
    hands.drag(name, hands.along(hands.wire("hit", "outputs")))
    assert hands.document.undo_label == "Move"


def test_a_type_is_dropped_from_the_palette(studio, damage):
    hands, mime = studio(damage), QMimeData()
    for name in (b"math.sin", b"scene.object"):
        mime.setData("application/x-wirework-node-type", name)
        for kind, at in ((QDragEnterEvent, QPoint(90, 30)), (QDropEvent, QPointF(90, 30))):
            event = kind(at, Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
            QApplication.sendEvent(hands.canvas.viewport(), event)
    assert hands.document.graph.nodes.keys() == {"falloff", "hit", "sin"}
    corner = hands.canvas.mapFromScene(hands.canvas.mirror.boxes["sin"].pos())
    assert (corner - QPoint(90, 30)).manhattanLength() <= 2
    assert "scene.object can't be used" in hands.canvas.bubble.text()


def test_a_nodes_menu_bypasses_it(studio, damage):
    hands = studio(damage)
    click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, hands.at("hit"), QPoint(9, 9))
    QApplication.sendEvent(hands.canvas.viewport(), click)
    menu = QApplication.activePopupWidget()
    action = next(each for each in menu.actions() if each.text() == "Bypass")
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    hands.press("Ctrl+S")
    assert load(damage)()(distance=1.0).damage == 0.5
    hands.reactivate()
    hands.press("M")
    assert "bypass" not in hands.document.text


def test_a_subgraph_with_errors_keeps_its_ports(studio, damage, write):
    damage.write_text(damage.read_text().replace("math.multiply", "math.gone"))
    hands = studio(
        write("top.graph.toml", 'kind = "function"\nnodes.blow.type = "damage.graph.toml"')
    )
    box = hands.editor.diagram.boxes["blow"]
    assert box.category == "graph" and box.faults
    assert {"strength", "distance", "damage"} == {socket.label for socket in box.sockets}


def test_a_clicked_wire_is_the_selection_and_delete_removes_it(studio, damage):
    hands = studio(damage)
    wire = hands.wire("falloff", "hit")
    beside = hands.along(wire) + QPoint(0, 3)
    plain = hands.canvas.viewport().grab().toImage().pixelColor(beside)
    hands.click(hands.along(wire))
    assert hands.canvas.viewport().grab().toImage().pixelColor(beside) != plain
    hands.click(hands.empty())
    hands.press("Del")
    assert not hands.document.modified
    hands.click("falloff")
    hands.click(hands.along(wire))
    hands.press("Del")
    assert hands.document.graph.nodes.keys() == {"falloff", "hit"}
    assert hands.keys_of("hit") == {"a": 2.0}
    assert hands.canvas.selected_link() is None
    hands.assert_mirrored()


def test_a_slip_leaves_a_wire(studio, damage):
    hands = studio(damage)
    hands.drag("outputs", hands.at("outputs") + QPoint(0, 300))
    text, wire = hands.document.text, hands.wire("hit", "outputs")
    hands.drag(hands.along(wire), hands.along(wire) + QPoint(13, 0))
    hands.drag(hands.along(wire, 0.4), hands.along(wire, 0.6) + QPoint(10, 0))
    assert hands.document.text == text
    hands.assert_mirrored()


def test_the_status_bar_names_a_transition_that_goes(studio, camp):
    hands = studio(camp)
    said = hands.window.statusBar().currentMessage
    hands.click(ArrowId("on_duty"))
    hands.press("Del")
    assert said() == "Removed transition on_duty → resting (dismissed)."
    hands.click("resting")
    hands.press("Del")
    assert said().startswith("Removed transition look_about → resting")


@pytest.mark.parametrize("way", ["wire", "moved wire", "search"])
def test_a_second_output_mends_the_users_of_a_graph_in_one_step(studio, camp, way):
    root = camp
    guard = root / "graphs/guard.graph.toml"
    guard.write_text(short := guard.read_text().replace('"pace.speed"', '"pace"'))
    hands = studio(root)
    hands.window.tabs.open(root / "graphs/pace.graph.toml")
    if way == "search":
        hands.drag(into("outputs"), hands.empty())
        hands.fill("math.cos")
    else:
        hands.drag(out("share", "value") if way == "wire" else into("speed", "b"), into("outputs"))
    assert len(hands.document.graph.outputs) == 2
    assert 'speed = { from = "pace.speed" }' in guard.read_text()
    assert way != "wire" or not hands.window.project.problems()
    hands.assert_mirrored()
    hands.press("Ctrl+Z")
    assert len(hands.document.graph.outputs) == 1
    assert guard.read_text() == short and not hands.document.undo_label


def test_a_wire_from_a_subgraph_names_its_port(studio, camp):
    hands = studio(camp)
    hands.drag(out("pace", "speed"), into("walk", "turn_rate"))
    assert hands.keys_of("walk")["turn_rate"] == {"from": "pace.speed"}


def test_a_new_input_takes_the_value_of_its_port_as_its_default(studio, camp):
    root = camp
    hands = studio(root)
    hands.window.tabs.open(root / "graphs/pace.graph.toml")
    hands.drag(out("inputs"), into("share", "a"))
    assert hands.document.graph.inputs["a"] == {"type": "float", "default": 0.6}
    assert hands.keys_of("share")["a"] == {"from": "inputs.a"}
    assert not hands.window.project.problems()


def test_a_list_is_offered_the_list_nodes_at_once(studio, camp):
    hands = studio(camp)
    hands.drag(out("inputs", "route"), hands.empty())
    offered = [offer.type for offer in hands.editor.search.found]
    assert "list.length" in offered and "logic.select" not in offered


def test_a_state_and_a_previous_node_refuse_to_be_bypassed(studio, camp, write):
    hands = studio(camp)
    for name in ("resting", "before"):
        hands.click(name)
        hands.press("M")
        assert f"{name!r} is a" in hands.canvas.bubble.text() and not hands.document.modified
        hands.window.tabs.open(write("copy/graphs/mixed.graph.toml", MIXED))
        QApplication.processEvents()


def test_an_inserted_node_pushes_what_is_downstream_in_the_same_step(studio, damage):
    hands = studio(damage)
    hands.add("sqrt", at=QPoint(500, 20))
    text, mirror = hands.document.text, hands.canvas.mirror
    before = dict(mirror.positions)
    hands.drag("sqrt", hands.along(hands.wire("falloff", "hit")) - QPoint(0, 20))
    rects = [mirror.rects[name] for name in ("falloff", "sqrt", "hit", "outputs")]
    assert all(rects[i].right() < rects[i + 1].left() for i in range(3))
    assert mirror.positions["falloff"] == before["falloff"]
    hands.press("Ctrl+Z")
    assert hands.document.text == text


def test_the_render_types_have_hues_well_apart():
    hues = sorted(type_color(Plain(n, object)).hue() for n in ("Target", "ShadowMap", "Texture"))
    assert min(hues[1] - hues[0], hues[2] - hues[1], 360 + hues[0] - hues[2]) > 60


def test_a_nodes_menu_copies_and_cuts_it(studio, damage):
    hands = studio(damage)
    for name, command in (("falloff", "Copy"), ("hit", "Cut")):
        click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, hands.at(name), QPoint(9, 9))
        QApplication.sendEvent(hands.canvas.viewport(), click)
        menu = QApplication.activePopupWidget()
        action = next(each for each in menu.actions() if each.text() == command)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        assert f"[nodes.{name}]" in QApplication.clipboard().text()
    assert hands.document.graph.nodes.keys() == {"falloff"}
