from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.studio_hands import LEFT, into, out

RULES = """
    kind = "rules"
    inputs = { hungry = false, armed = false }
    nodes.rule = { type = "rules.rule" }
    nodes.flee = { type = "rules.fact", rules = [{ from = "rule" }] }
    outputs.flee = { from = "flee" }
    """
TREE = """
    kind = "behavior"
    variables.health = 100.0
    nodes.weak = { type = "behavior.guard", condition = true, children = ["hide"] }
    nodes.hide = { type = "flow.wait" }
    """


def test_a_rules_lone_condition_is_no_fault_and_a_wire_joins_it(studio, write):
    hands = studio(write("law.graph.toml", RULES))
    hands.click("rule")
    hands.enter(("when",), "= hungry or armed")
    assert hands.field("when").fault.text() == ""
    hands.drag(out("inputs", "armed"), into("rule", "when"))
    assert hands.keys_of("rule")["when"] == [{"expr": "hungry or armed"}, {"from": "inputs.armed"}]


def test_a_condition_is_a_line_and_an_expression_is_focused_when_asked_for(studio, write):
    hands = studio(write("tree.graph.toml", TREE))
    hands.click("weak")
    for text, written in (("= health < 25", {"expr": "health < 25"}), ("= false", False)):
        hands.enter(("condition",), text)
        assert hands.keys_of("weak")["condition"] == written
    hands.click("hide")
    menu = hands.window.inspector.form.buttons["seconds",].menu()
    next(each for each in menu.actions() if each.text() == "Use an Expression").trigger()
    hands.type("1+2")
    hands.press("Return")
    assert hands.keys_of("hide")["seconds"] == {"expr": "1+2"}


def test_repeat_has_three_values_and_a_new_name_is_open_for_typing(studio, write):
    hands = studio(write("tree.graph.toml", TREE))
    hands.click(hands.empty())
    assert hands.field("repeat").choices.currentText() == "unless nested"
    for key, written in (("Down", True), ("Down", False), ("Up", True), ("Up", None)):
        QTest.keyClick(hands.field("repeat").choices, getattr(Qt.Key, f"Key_{key}"))
        assert hands.document.graph.settings.get("repeat") is written
    for one in ("variable", "event"):
        QTest.mouseClick(hands.window.inspector.form.buttons[f"Add {one}"], LEFT)
        assert hands.window.focusWidget().selectedText() == one


def test_a_warning_is_not_red_and_its_row_has_room_for_the_message(studio, write):
    name = "a_long_name_" * 5
    text = f'kind = "activity"\nnodes.go.type = "on.start"\nnodes.{name}.type = "flow.wait"'
    hands = studio(write("idle.graph.toml", text))
    hands.window.project.settled.emit()
    hands.editor.go_to(name)
    inspector, problems = hands.window.inspector, hands.window.problems
    assert "never runs" in inspector.warning.text() and not inspector.message.isVisible()
    QApplication.processEvents()
    row = next(row for row, fault in enumerate(problems.faults) if fault.node == name)
    picture = problems.viewport().grab(problems.visualItemRect(problems.item(row))).toImage()
    assert picture.height() >= 2 * problems.fontMetrics().height()
    colors = {picture.pixelColor(x, y).lightness() for x in range(32, 99) for y in range(24, 32)}
    assert max(colors) > 180  # the message is brighter than the place above it
