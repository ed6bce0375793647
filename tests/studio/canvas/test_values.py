import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog

from support.studio_hands import into, out
from wirework.compiler import load

PACK = """
from typing import Annotated, Literal
from wirework.nodes import Color, Range, Vec3, node

@node("lab.lamp")
def lamp(
    power: Annotated[float, Range(0, 2)] = 1.0,
    count: int = 3,
    lit: bool = False,
    mode: Literal["soft", "hard"] = "soft",
    tint: Color = Color(1, 1, 1, 1),
    at: Vec3 = Vec3(0, 0, 0),
    label: str = "",
) -> float:
    return power * count
"""
GRAPH = """
kind = "function"
[nodes.lamp]
type = "lab.lamp"
[outputs]
light = { from = "lamp" }
"""


@pytest.fixture
def hands(studio, write):
    write("wirework.toml", 'name = "lab"')
    write("nodes/lamps.py", PACK)
    return studio(write("graphs/lamp.graph.toml", GRAPH))


@pytest.mark.parametrize(
    ("port", "typed", "value"),
    [
        ("power", "0.25", 0.25),
        ("power", "= 1 / 4", {"expr": "1 / 4"}),
        ("at", "1, -1.5, 3", [1, -1.5, 3]),
        ("label", 'M, "f" <b>', 'M, "f" <b>'),
    ],
)
def test_a_value_is_typed_on_its_node(hands, port, typed, value):
    hands.click(hands.value_at(into("lamp", port)))
    hands.fill(typed)
    assert hands.keys_of("lamp") == {port: value}
    assert not hands.window.project.problems()
    hands.click(hands.value_at(into("lamp", port)))
    assert hands.editor.typing.line.text() == typed
    hands.fill("")
    assert hands.keys_of("lamp") == {}


@pytest.mark.parametrize(
    ("port", "typed"),
    [("power", "7"), ("power", "1,5"), ("count", "2.5"), ("count", "two"), ("power", " = ")],
)
def test_a_wrong_value_is_refused(hands, port, typed):
    hands.click(hands.value_at(into("lamp", port)))
    hands.fill(typed)
    assert hands.canvas.bubble.isVisible()
    assert not hands.document.modified


def test_escape_drops_what_was_typed_and_saving_takes_it(hands):
    for key, count in (("Escape", 3), ("Ctrl+S", 8)):
        hands.click(hands.value_at(into("lamp", "count")))
        hands.type("8")
        hands.press(key)
        assert load(hands.document.path)()().light == count


def test_numbers_are_dragged_within_their_range_in_one_step(hands):
    for port, share, pixels in (("power", 0.5, 300), ("count", 0.5, -16), ("at", 0.5, 50)):
        start = hands.value_at(into("lamp", port), share)
        hands.drag(start, start + QPoint(pixels, 0))
    assert hands.keys_of("lamp") == {"power": 2.0, "count": 1, "at": [0, 0.5, 0]}
    hands.press(*["Ctrl+Z"] * 3)
    assert not hands.document.modified


def test_a_bool_toggles_and_choices_and_colours_are_picked(hands):
    hands.click(hands.value_at(into("lamp", "lit")))
    hands.click(hands.value_at(into("lamp", "mode")))
    menu = QApplication.activePopupWidget()
    assert [action.text() for action in menu.actions()] == ["soft", "hard"]
    QTest.mouseClick(
        menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[1]).center()
    )
    hands.click(hands.value_at(into("lamp", "tint")))
    dialog = hands.editor.findChild(QColorDialog)
    dialog.setCurrentColor(QColor(255, 128, 0, 64))
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    assert hands.keys_of("lamp") == {"lit": True, "mode": "hard", "tint": "#ff800040"}
    assert not hands.window.project.problems()


def test_an_inputs_default_is_edited_on_the_inputs_node(studio, damage):
    hands = studio(damage)
    hands.click(hands.value_at(out("inputs", "strength")))
    hands.fill("4.0")
    assert hands.document.graph.inputs["strength"] == {"type": "float", "default": 4.0}


def test_live_values_show_on_the_wires_that_leave_a_node(studio, damage):
    hands = studio(damage)
    hands.canvas.show_values({"falloff": "0.5", "inputs.distance": "1", "inputs.strength": "9"})
    shown = {link.source.node: wire.value for link, wire in hands.canvas.mirror.wires.items()}
    assert shown == {"falloff": "0.5", "inputs": "1", "hit": ""}
    hands.canvas.show_values({})
    assert not any(wire.value for wire in hands.canvas.mirror.wires.values())
