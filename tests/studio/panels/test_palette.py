import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.workbench_hands import LEFT, click_item, double_click_item
from wirework.studio.diagram.offers import matching, offers_for

NEW_TYPE = '''
from typing import Annotated
from wirework.nodes import Range, node

@node("mine.wobble")
def wobble(depth: Annotated[float, Range(0, 2), "How <i>far</i>."] = 0.25) -> float:
    """Shakes <b>it</b>."""
    return depth
'''


@pytest.fixture
def hands(studio, example):
    return studio(example("watch"))


def types_in(hands):
    return [node.type for node in hands.document.graph.nodes.values()]


def test_it_offers_what_the_graph_in_front_admits_by_topic(hands):
    palette, root = hands.window.node_palette, hands.window.project.root
    assert {"flow.wait", "outpost.walk_route", "graphs/pace.graph.toml"} <= palette.items.keys()
    assert "render.draw" not in palette.items
    assert palette.items["math.add"].parent().text(0) == "math"
    hands.window.tabs.open(root / "graphs/dusk.graph.toml")
    assert "render.draw" in palette.items
    assert "flow.wait" not in palette.items


def test_a_search_and_enter_adds_one_node(hands):
    QTest.mouseClick(hands.window.node_palette.query, LEFT)
    hands.type("wait")
    hands.press("Return")
    assert types_in(hands).count("flow.wait") == 1
    offers = offers_for(hands.window.project.workspace, hands.document.path)
    assert {matching(offers, query)[0].type for query in ("<", "less")} == {"logic.compare"}


def test_a_double_click_adds_one_node(hands):
    palette = hands.window.node_palette
    click_item(palette.tree, palette.items["flow.wait"].parent())
    double_click_item(palette.tree, palette.items["flow.wait"])
    assert types_in(hands).count("flow.wait") == 1


@pytest.mark.parametrize("name", ["flow.wait", "graphs/pace.graph.toml"])
def test_a_dragged_type_or_graph_lands_on_the_canvas(hands, name):
    window, before = hands.window, types_in(hands).count(name)
    if name == "flow.wait":
        data = window.node_palette.tree.mimeData([window.node_palette.items[name]])
    else:
        data = window.browser.mimeData([window.browser.files[window.project.root / name]])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(hands.canvas.viewport(), QDragEnterEvent(QPoint(9, 9), *how))
    QApplication.sendEvent(hands.canvas.viewport(), QDropEvent(QPointF(9, 9), *how))
    assert types_in(hands).count(name) == before + 1


def test_a_new_python_type_appears_with_its_help_as_plain_text(hands, qtbot):
    palette = hands.window.node_palette
    (hands.window.project.root / "nodes/wobble.py").write_text(NEW_TYPE)
    qtbot.waitUntil(lambda: "mine.wobble" in palette.items)
    click_item(palette.tree, palette.items["mine.wobble"])
    for part in ("Shakes <b>it</b>.", "depth float = 0.25 (0 to 2)", "How <i>far</i>.", "Outputs"):
        assert part in palette.help.toPlainText()


def test_f1_shows_the_help_of_the_selected_node(hands):
    hands.window.docks["Palette"].close()
    hands.click("pace")
    hands.press("F1")
    assert hands.window.node_palette.isVisible()
    assert "fresh_speed float" in hands.window.node_palette.help.toPlainText()
