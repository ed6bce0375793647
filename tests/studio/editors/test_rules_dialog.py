"""A designer types rules into the open graph, and tries them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from support.studio_hands import into, out
from wirework.compiler.places import WIREWORK
from wirework.studio.editors.rules.dialog import RulesDialog

TEMPLATE = (WIREWORK / "compiler/kinds/rules/template.graph.toml").read_text("utf-8")
COMMAND = "Type and Try Rules…"
PATIENCE_MS = 30_000


@pytest.fixture
def opened(studio, write):
    hands = studio(write("mind.graph.toml", f"{TEMPLATE}\n[layout]\nflee = [500, 40]\n"))
    hands.window.menus.actions[COMMAND].trigger()
    return hands, hands.editor.findChild(RulesDialog)


def type_line(dialog, line):
    QTest.keyClick(dialog.text.area, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(dialog.text.area, line)


def test_typed_rules_are_one_step_of_undo_and_the_text_follows_the_graph(opened):
    hands, dialog = opened
    before, printed = hands.document.text, dialog.text.area.toPlainText()
    type_line(dialog, "if flee and health < 25 then beg")
    dialog.text.apply.click()
    assert {"beg", "beg_rule", "health_below_25"} < hands.editor.diagram.boxes.keys()
    assert hands.document.graph.positions["flee"] == (500, 40)
    assert dialog.text.area.toPlainText().endswith("then beg")
    hands.editor.undo()
    assert (hands.document.text, dialog.text.area.toPlainText()) == (before, printed)


def test_a_mistake_is_marked_and_neither_the_graph_nor_the_typing_is_lost(opened):
    hands, dialog = opened
    type_line(dialog, "if hungyr then eat")
    dialog.text.apply.click()
    assert dialog.text.note.text().startswith("Line 7: 'hungyr' looks misspelt")
    assert [each.cursor.blockNumber() for each in dialog.text.area.extraSelections()] == [6]
    assert not hands.document.modified
    dialog.close()
    hands.editor.apply("Set", lambda changes: changes.set("flee_rule", ("priority",), 3))
    hands.window.menus.actions[COMMAND].trigger()
    assert dialog.text.area.toPlainText().endswith("then eat")
    dialog.text.revert.click()
    assert dialog.text.area.toPlainText().endswith("priority 3\n")


def test_trying_an_input_explains_the_fact_and_edits_nothing(opened, qtbot):
    hands, dialog = opened
    why = dialog.trying.why.toPlainText
    qtbot.waitUntil(lambda: "not hungry, as given" in why(), timeout=PATIENCE_MS)
    dialog.trying.form.fields["hungry",].findChild(QCheckBox).click()
    qtbot.waitUntil(lambda: why().startswith("flee, by flee_rule"), timeout=PATIENCE_MS)
    assert dialog.trying.facts.topLevelItem(0).text(1) == "true"
    assert not hands.document.modified
    type_line(dialog, "if 1 / n > 2 then flee priority 1")
    dialog.text.apply.click()
    qtbot.waitUntil(lambda: "'flee_rule_2': ZeroDivisionError" in why(), timeout=PATIENCE_MS)
    dialog.close()


def test_the_canvas_lets_a_wire_close_a_cycle_of_facts(opened):
    hands, dialog = opened
    hands.editor.canvas.connected.emit(out("flee", "value"), into("flee_rule", "when"))
    assert "if hungry and flee and not armed then flee" in dialog.text.area.toPlainText()


def test_the_tab_can_be_closed_while_a_trial_runs(opened, qtbot):
    hands, dialog = opened
    qtbot.wait(100)
    with qtbot.waitSignal(dialog.destroyed):
        hands.window.tabs.close_editor(hands.editor)
    assert hands.editor is None


def test_the_command_is_only_for_rules(studio, damage):
    menus = studio(damage).window.menus
    menus.refresh()
    assert not menus.actions[COMMAND].isEnabled()
