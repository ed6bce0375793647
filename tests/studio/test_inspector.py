import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from support.studio_hands import LEFT, into, out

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
    [("count", "1,5"), ("way", "x"), ("tint", "red"), ("steps", "[1,"), ("rename", "old")],
)
def test_bad_typing_is_refused_with_a_reason(hands, key, text):
    hands.click("all")
    hands.enter((key,), text)
    assert repr(text) in hands.window.inspector.message.text()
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
    hands.enter(("variables", "variable", "default"), "[1, 2]")
    assert hands.document.graph.variables == {"variable": {"type": "vec2", "default": [1, 2]}}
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
