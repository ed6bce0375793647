import pytest
from PySide6.QtCore import Qt

from support.coverage import GUARD, MOOD, ORDERS, measuring, write_project
from wirework.compiler import load
from wirework.compiler.coverage import results
from wirework.studio.coverage.marking import MISSED_COLOR
from wirework.studio.coverage.showing import Showing
from wirework.studio.diagram.model import Link
from wirework.studio.editors.rules.text_page import TextPage
from wirework.studio.editors.statechart.model import ArrowId

TEST = """
    def test_he_flees(wirework):
        guard = wirework.graph("graphs/guard.graph.toml")
        guard["health"] = 5
        guard.advance(2)
    """


@pytest.fixture
def root(write):
    with measuring(root := write_project(write, guard=GUARD, mood=MOOD, orders=ORDERS)) as coverage:
        load(root / "graphs/guard.graph.toml")().send("saw_player")
        load(root / "graphs/mood.graph.toml")()(health=80)
        load(root / "graphs/orders.graph.toml")()(health=95)
    results.write(coverage, results.file_of(root))
    return root


def click_row(qtbot, panel, words):
    (row,) = [number for number, each in enumerate(panel.rows) if words in each.text]
    panel.list.scrollToItem(item := panel.list.item(row))
    at = panel.list.visualItemRect(item).center()
    qtbot.mouseClick(panel.list.viewport(), Qt.MouseButton.LeftButton, pos=at)


def badges(canvas):
    return {thing: mark.badge for thing, mark in canvas.marks.layers.get("coverage", {}).items()}


def test_misses_are_painted_listed_and_followed_through_edits(studio, root, qtbot):
    hands = studio(root / "graphs/guard.graph.toml")
    window, canvas = hands.window, hands.canvas
    assert window.findChild(Showing) is None
    hands.press("Ctrl+Shift+U")
    panel, marked = window.findChild(Showing).panel, badges(canvas)
    qtbot.waitUntil(lambda: not panel.visibleRegion().isEmpty())
    assert panel.summary.text() == "The tests reached 7 of 20 (35%)." and not panel.warning.text()
    assert (marked["flee"], marked["hiding"]) == ("never entered", "") and "chase" not in marked
    assert marked[ArrowId("patrol", number=1)] == "never fired" and ArrowId("patrol") not in marked
    wires = {each.target.node: badge for each, badge in marked.items() if isinstance(each, Link)}
    assert wires == {"shout": "never then", "hiding": ""}
    assert all(canvas.marks.rect_of(thing) is not None for thing in marked)

    def edit(change):
        hands.editor.apply("Edit", change)
        window.project.settled.emit()

    edit(lambda changes: changes.move({"patrol": (900, 900)}))
    assert not panel.warning.text()
    swapped = hands.keys_of("patrol")["transitions"][::-1]
    edit(lambda changes: changes.edit.set(("nodes", "patrol", "transitions"), swapped))
    assert panel.warning.text() == "Edited since the tests ran: graphs/guard.graph.toml."
    assert ArrowId("patrol") in badges(canvas) and ArrowId("patrol", number=1) not in badges(canvas)
    click_row(qtbot, panel, "patrol → flee")
    assert canvas.selected_transition == ("patrol", 0)

    click_row(qtbot, panel, "rule hurt")
    assert hands.canvas.selection() == ["hurt"] and badges(hands.canvas) == {"hurt": "never fired"}
    qtbot.addWidget(page := TextPage(hands.editor))
    page.show()
    (tinted,) = page.area.extraSelections()
    assert tinted.cursor.block().text().startswith("hurt: if health < 25")
    click_row(qtbot, panel, "health is low")
    rules = window.tools.panel.rules
    assert rules.unreached["moods.2"].color == MISSED_COLOR and "moods.1" not in rules.unreached

    window.menus.actions["Show Coverage"].trigger()
    assert not (canvas.marks.layers or rules.unreached or page.area.extraSelections())


def test_running_the_tests_fills_the_log_and_repaints(studio, root, write, qtbot, monkeypatch):
    write("tests/test_it.py", TEST)
    monkeypatch.setenv("PYTEST_ADDOPTS", "-n 0 -p no:pytest-qt -p no:hypothesispytest -p no:anyio")
    hands = studio(root / "graphs/guard.graph.toml")
    hands.press("Ctrl+Shift+T")
    showing = hands.window.findChild(Showing)
    assert showing.run.is_running and "flee" in badges(hands.canvas)
    with qtbot.waitSignal(showing.run.ended, timeout=120_000) as ended:
        pass
    assert ended.args == ["The tests passed."]
    assert "transition patrol → chase, on saw_player" in hands.window.log.toPlainText()
    assert "chase" in badges(hands.canvas) and "flee" not in badges(hands.canvas)

    results.file_of(root).write_text('{"format": 9}', "utf-8")
    qtbot.waitUntil(lambda: "newer Wirework" in showing.panel.summary.text())
    assert not badges(hands.canvas)
