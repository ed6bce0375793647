import re

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QTextDocumentFragment, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog, QLabel, QLineEdit

from support.studio_files import SLOW, problems_of, types_of
from support.studio_hands import LEFT, into, out
from wirework.nodes.port_types import STR
from wirework.nodes.ports import Port
from wirework.studio.inspector.names import names_for
from wirework.studio.watching import python

NODES = """
    from typing import Literal

    from wirework.nodes import Color, Vec3, node

    WHITE, UP = Color(1), Vec3(0, 1, 0)


    @node("kit.every")
    def every(
        count: int = 1,
        on: bool = False,
        words: str = "",
        mode: Literal["slow", "fast"] = "slow",
        way: Vec3 = UP,
        tint: Color = WHITE,
        steps: list[float] | None = None,
    ) -> float:
        return 1.0


    def halve(keys):
        return {**keys, "size": keys.get("size", 2.0) / 2}


    @node("kit.ball", upgrades=[halve], former_ports={"size": "radius"})
    def ball(radius: float = 1.0, mass: float = 1.0) -> float:
        return radius * mass
    """


@pytest.fixture
def hands(studio, write):
    write("wirework.toml", 'name = "kit"')
    write("nodes/kit.py", NODES)
    text = """
        kind = "function"

        [nodes.all]
        type = "kit.every"

        [nodes.old]
        type = "kit.ball"
        size = 6.0
        """
    return studio(write("graphs/main.graph.toml", text))


def test_each_type_of_port_has_its_field(hands):
    hands.click("all")
    hands.enter(("count",), "-3")
    hands.enter(("words",), 'say "hi"')
    hands.enter(("way",), "-1.5", part=2)
    hands.enter(("tint",), "ff8000")
    hands.enter(("steps",), '[1.5, { expr = "2 * 3" }]')
    QTest.mouseClick(hands.field("on").box, LEFT, pos=QPoint(6, 7))
    QTest.keyClick(hands.field("mode").choices, Qt.Key.Key_Down)
    assert hands.keys_of("all") == {
        "count": -3,
        "words": 'say "hi"',
        "way": [0.0, 1.0, -1.5],
        "tint": "#ff8000",
        "steps": [1.5, {"expr": "2 * 3"}],
        "on": True,
        "mode": "fast",
    }
    assert hands.window.project.problems() == []
    hands.enter(("count",), "")
    assert "count" not in hands.keys_of("all")


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("count", "1,500"),
        ("count", "2.5"),
        ("count", "inf"),
        ("count", "="),
        ("way", "="),
        ("way", "x"),
        ("tint", "red"),
        ("steps", "[1,"),
        ("rename", "old"),
    ],
)
def test_bad_typing_is_refused_with_a_reason(hands, key, text):
    hands.click("all")
    hands.enter((key,), text)
    refusal, field = hands.window.inspector.form.refusal, hands.field(key)
    assert repr(text) in refusal.text()
    assert 0 <= refusal.y() - field.geometry().bottom() < 10
    assert field.findChild(QLineEdit).property("faulty")
    assert not hands.document.modified


def test_tab_enters_a_value_and_goes_on_and_undo_works_from_a_field(hands):
    hands.click("all")
    hands.enter(("way",), "4", finish="Tab")
    hands.type("5")
    hands.press("Return")
    assert hands.keys_of("all")["way"] == [4, 5, 0]
    hands.press("Ctrl+Z")
    assert hands.keys_of("all")["way"] == [4, 1, 0]
    assert hands.field("way").lines[1].text() == "1.0"


def test_a_half_typed_value_goes_to_its_own_node(hands):
    hands.click("all")
    hands.enter(("count",), "7", finish="End")
    hands.click("old")
    assert hands.keys_of("all") == {"count": 7}
    hands.enter(("mass",), "8", finish="Ctrl+S")
    assert "mass = 8" in hands.document.path.read_text()


def test_an_old_node_is_upgraded_when_it_is_edited_and_not_before(hands):
    assert hands.editor.diagram.socket(into("old", "radius")).value == "3"
    assert not hands.document.modified
    hands.drag(out("all", "value"), into("old", "mass"))
    assert hands.document.graph.nodes["old"].version == 2
    assert hands.keys_of("old") == {"radius": 3.0, "mass": {"from": "all"}}


def test_a_new_node_has_its_types_version(hands):
    hands.add("kit.ball")
    assert hands.document.graph.nodes["ball"].version == 2


def test_declarations(studio, damage):
    hands = studio(damage)
    hands.enter(("inputs", "distance"), "range")
    assert hands.keys_of("falloff")["d"] == {"from": "inputs.range"}
    QTest.mouseClick(hands.window.inspector.form.buttons["Add variable"], LEFT)
    hands.enter(("variables", "variable", "type"), "vec2")
    hands.enter(("variables", "variable", "default"), "2", part=1)
    assert hands.document.graph.variables == {"variable": {"type": "vec2", "default": [0, 2]}}
    hands.window.inspector.form.buttons["inputs", "range"].menu().actions()[0].trigger()
    assert list(hands.document.graph.inputs) == ["strength"]
    assert "d" not in hands.keys_of("falloff")
    hands.assert_mirrored()


def test_markup_stays_text(studio, write):
    markup = "<h1>a & b<img src='x'>"
    text = f'kind = "function"\n[nodes.n]\ntype = "{markup}"\ndoc = "{markup}"\n"{markup}" = 1'
    hands = studio(write("a&b.graph.toml", text))
    hands.click("n")
    labels = [each for each in hands.window.findChildren(QLabel) if "<h1>" in each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    mirror = hands.canvas.mirror
    for item in (mirror.boxes["n"], mirror.socket(into("n", markup))):
        assert markup in QTextDocumentFragment.fromHtml(item.toolTip()).toPlainText()
    assert hands.window.tabs.tabText(0) == "a&&b"


def slide(widget, start, *points, wait=None, release=True):
    QTest.mousePress(widget, LEFT, pos=start)
    for point in points:
        QTest.mouseMove(widget, point)
        if wait:
            wait()
    if release:
        QTest.mouseRelease(widget, LEFT, pos=points[-1])


def trigger(menu, text):
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == text).trigger()


@pytest.fixture
def graph(studio, write):
    def open_with(**nodes):
        tables = "".join(f"[nodes.{name}]\n{keys}\n" for name, keys in nodes.items())
        head = 'kind = "function"\n[inputs]\nspeed = 2.0\nway = { type = "vec3" }\n'
        hands = studio(write("g.graph.toml", head + tables))
        hands.canvas.select(list(nodes))
        return hands

    return open_with


def test_a_drag_keeps_to_the_range_and_is_one_step(graph, qtbot):
    hands = graph(ease='type = "curve.ease"\nt = 0.25')
    line, before, seen = hands.field("t").line, hands.document.text, []

    def wait():
        qtbot.waitUntil(lambda: hands.keys_of("ease")["t"] == float(line.text()))
        seen.append(hands.keys_of("ease")["t"])

    slide(line, QPoint(20, 8), QPoint(70, 8), QPoint(400, 8), wait=wait)
    assert seen == [0.5, 1]
    hands.document.undo()
    assert (hands.document.text, hands.document.undo_label) == (before, None)
    hands.window.project.recompile()
    slide(line, QPoint(20, 8), QPoint(70, 8), wait=wait, release=False)
    QTest.keyClick(line, Qt.Key.Key_Escape)
    QTest.mouseRelease(line, LEFT)
    assert (hands.document.text, line.text()) == (before, "0.25")
    assert hands.document.redo() and hands.keys_of("ease")["t"] == 1
    hands.enter(("t",), "0,75")
    hands.enter(("t",), "2")
    assert "from 0 to 1" in hands.window.inspector.form.refusal.text()
    assert hands.keys_of("ease")["t"] == 0.75


def test_the_wheel_changes_nothing(graph):
    hands = graph(ease='type = "curve.ease"')
    for widget in (hands.field("shape").choices, hands.field("t").line):
        at, plain = QPointF(9, 9), Qt.KeyboardModifier.NoModifier
        turn = QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, plain
        QApplication.sendEvent(
            widget, QWheelEvent(at, at, *turn, Qt.ScrollPhase.NoScrollPhase, False)
        )
    assert not hands.document.modified


def test_several_nodes_keep_what_is_not_edited(graph):
    a, b = ('type = "vector.length"\nvector = ' + each for each in ("[1, 2, 3]", "[1, 5, 6]"))
    hands = graph(a=a, b=b)
    before, lines = hands.document.text, hands.field("vector").lines
    assert [line.text() or line.placeholderText() for line in lines] == ["1", "mixed", "mixed"]
    hands.enter(("vector",), "9", part=1)
    assert [hands.keys_of(each)["vector"] for each in "ab"] == [[1, 9, 3], [1, 9, 6]]
    hands.press("Ctrl+Z")
    assert hands.document.text == before


def test_the_picker_leaves_untouched_channels_exact(hands):
    linear = [0.12345, 4.0, 0.001]
    hands.click("all")
    hands.enter(("tint",), str(linear))
    for red in (None, 255):
        QTest.mouseClick(hands.field("tint").swatch, LEFT)
        dialog = next(d for d in hands.window.findChildren(QColorDialog) if d.isVisible())
        color = dialog.currentColor()
        color.setRed(red or color.red())
        dialog.setCurrentColor(color)
        dialog.accept()
        assert hands.keys_of("all")["tint"] == [4.0 if red else linear[0], *linear[1:]]


def test_a_curve_is_drawn_by_hand(graph):
    hands = graph(c='type = "curve.keyed"')
    QApplication.processEvents()
    middle = hands.field("keys").area.center().toPoint()
    QTest.mouseDClick(hands.field("keys"), LEFT, pos=middle)
    QApplication.processEvents()
    curve = hands.field("keys")
    slide(curve, middle, QPoint(middle.x(), round(curve.area.top())))
    trigger(hands.window.inspector.form.buttons["keys", 0].menu(), "Remove")
    hands.enter(("keys", 1), "3", part=1)
    keys = [(key["at"], key["value"]) for key in hands.keys_of("c")["keys"]]
    assert keys == [(0.5, 1.0), (1.0, 3)]
    assert not hands.field("keys").grab().isNull()


def test_a_new_stop_has_the_colour_that_was_there(graph):
    hands = graph(g='type = "color.gradient"')
    QApplication.processEvents()
    bar = hands.field("stops")
    QTest.mouseDClick(bar, LEFT, pos=bar.area.center().toPoint())
    assert hands.keys_of("g")["stops"][1] == {
        "at": 0.5,
        "color": "#bcbcbc",
    }  # half of white, in sRGB


def test_an_expression_completes_and_shows_its_fault_before_it_is_entered(graph):
    hands = graph(e='type = "curve.ease"')
    hands.enter(("t",), "= speed")
    field = hands.field("t")
    field.line.selectAll()
    QTest.keyClicks(field.line, "spede")
    assert "Did you mean 'speed'?" in field.fault.text()
    field.line.selectAll()
    QTest.keyClicks(field.line, "smo")
    QTest.keyClick(field.line.popup, Qt.Key.Key_Tab)
    QTest.keyClicks(field.line, "0, 1, way.")
    assert field.line.words.stringList() == ["x", "y", "z"]
    QTest.keyClicks(field.line, "y)")
    assert (field.fault.text(), hands.keys_of("e")["t"]) == ("", {"expr": "speed"})
    assert hands.document.undo() and hands.document.undo_label is None  # no half word went in
    QTest.keyClick(field.line, Qt.Key.Key_Return)
    assert hands.keys_of("e")["t"] == {"expr": "smoothstep(0, 1, way.y)"}


@pytest.mark.parametrize(
    ("keys", "port"), [('"curve.ease"', "t"), ('"vector.length"\nvector = [1, 2, 3]', "vector")]
)
def test_a_number_becomes_an_expression_as_soon_as_it_starts_with_equals(graph, qtbot, keys, port):
    hands = graph(e=f"type = {keys}")
    field = hands.field(port)
    line = field.findChild(QLineEdit)
    QTest.mouseClick(line, LEFT)
    QTest.keyClicks(line, "=spe")
    qtbot.wait(20)
    assert (line.words.stringList(), line.popup.isVisible()) == (["speed"], True)
    assert "'spe'" in field.fault.text()
    assert line.popup.y() >= field.fault.mapToGlobal(QPoint(0, field.fault.height())).y()
    QTest.keyClick(line.popup, Qt.Key.Key_Tab)
    assert not hands.document.modified
    QTest.keyClick(line, Qt.Key.Key_Return)
    assert hands.keys_of("e")[port] == {"expr": "speed"}


def test_a_wire_is_followed_and_cut(studio, damage):
    hands = studio(damage)
    hands.click("hit")
    QTest.mouseClick(hands.field("b").link, LEFT)
    assert hands.canvas.selection() == ["falloff"]
    QTest.mouseClick(hands.field("d").cut, LEFT)
    assert "d" not in hands.keys_of("falloff")


def test_transitions_and_the_names_of_a_project(studio, example):
    root = example("watch")
    hands = studio(root)
    hands.canvas.select(["look_about"])
    trigger(hands.field("transitions", 0, "on").menu, "alarm")
    hands.enter(("transitions", 0, "if"), "stamina")
    assert "bool" in hands.field("transitions", 0, "if").fault.text()
    QTest.mouseClick(hands.window.inspector.form.buttons["Move Down 1"], LEFT)
    QTest.mouseClick(hands.window.inspector.form.buttons["Add transition"], LEFT)
    trigger(hands.field("transitions", 2, "to").menu, "walking")
    QTest.mouseClick(hands.window.inspector.form.buttons["Remove 1"], LEFT)
    assert hands.keys_of("look_about")["transitions"] == [
        {"on": "alarm", "if": "stamina", "to": "resting"},
        {"after": 1.0, "to": "walking"},
    ]
    assert names_for(hands.editor, Port("", STR, refers="variable"))() == ["stamina"]
    assert "guard" in names_for(hands.editor, Port("", STR, refers="object"))()
    hands.window.tabs.open(root / "scenes/yard.scene.toml")
    hands.canvas.select(["guard"])
    trigger(hands.field("model").menu, "assets/tent.glb")
    assert hands.keys_of("guard")["model"] == "assets/tent.glb"
    assert all(each.text().endswith(".glb") for each in hands.field("model").menu.actions())


def test_every_key_of_a_declaration(graph):
    hands = graph()
    for key, text in (("min", "0"), ("max", "9"), ("unit", "m/s"), ("doc", "Pace.")):
        hands.enter(("inputs", "speed", key), text)
    hands.enter(("inputs", "way", "type"), "str")
    hands.enter(("inputs", "way", "choices"), "up, down")
    assert hands.document.graph.inputs == {
        "speed": {"default": 2.0, "min": 0, "max": 9, "unit": "m/s", "doc": "Pace."},
        "way": {"type": "str", "choices": ["up", "down"]},
    }


DIAL = """
    from PySide6.QtWidgets import QDial

    from wirework.studio import Field


    class Dial(Field):
        @classmethod
        def suits(cls, port, value):
            return port.name == "count"

        def build(self):
            self.dial = QDial()
            self.dial.valueChanged.connect(self.edited.emit)
            self.row.addWidget(self.dial)

        def show_value(self, value):
            self.dial.setValue(value)
    """


@pytest.mark.parametrize("is_pack", [False, True])
def test_a_new_widget_of_a_project_or_a_pack(hands, is_pack, write, monkeypatch, qtbot):
    hands.click("all")
    if is_pack:
        site = write(".site/dials.py", DIAL).parent
        write(".site/dials-1.dist-info/METADATA", "Name: dials\nVersion: 1\n")
        write(".site/dials-1.dist-info/entry_points.txt", "[wirework.widgets]\ndials = dials\n")
        monkeypatch.syspath_prepend(site)
        QApplication.instance().applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    else:
        write("widgets/dials.py", DIAL)
    qtbot.waitUntil(lambda: hasattr(hands.field("count"), "dial"), timeout=SLOW)
    assert (hands.window.inspector.warning.text(), hands.document.modified) == ("", False)
    QTest.keyClick(hands.field("count").dial, Qt.Key.Key_Up)
    assert hands.keys_of("all") == {"count": 2}


@pytest.mark.parametrize("part", ["import Field", "port.name", "= QDial", "dial.setValue"])
def test_a_broken_widget_is_reported_and_left_out(hands, write, qtbot, part):
    write("widgets/dials.py", DIAL.replace(part, part + "s"))
    hands.click("all")
    qtbot.waitUntil(hands.window.inspector.warning.isVisible, timeout=SLOW)
    assert f"{re.findall('[A-Za-z]+', part)[-1]}s'" in hands.window.inspector.warning.text()
    hands.enter(("count",), "4")
    assert hands.keys_of("all") == {"count": 4}


ENDLESS_PORTS = """
    from wirework.nodes import node
    def endless():
        while True: pass
    @node("kit.endless", ports=endless)
    def one() -> float:
        return 1.0
    """


@pytest.mark.parametrize(
    ("name", "code"),
    [("widgets/w.py", "while True: pass"), ("nodes/w.py", ENDLESS_PORTS)],
    ids=["widget", "ports"],
)
def test_endless_python_is_a_problem(write, monkeypatch, request, name, code):
    monkeypatch.setattr(python, "PATIENCE_S", 2.0)
    path = write(name, code)
    hands = request.getfixturevalue("hands")
    (fault,) = (each for each in problems_of(hands) if each.path == path)
    assert "still going" in fault.message
    assert ("kit.every" in types_of(hands)) == name.startswith("widgets")
