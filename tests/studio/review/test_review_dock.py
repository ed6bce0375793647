import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from support.repositories import commit, git, isolate_git
from wirework.graphs.review.git import Repository, write_attributes
from wirework.graphs.review.merging import merge
from wirework.studio import theme
from wirework.studio.canvas.marks import GhostBox, GhostLine
from wirework.studio.diagram.model import Link
from wirework.studio.editors.statechart.model import ArrowId
from wirework.studio.review.setting_up import offer_git

CHART = """\
kind = "statechart"
initial = "idle"

[nodes.busy]
type = "chart.state"
transitions = [{ after = 1.0, to = "idle" }]

[nodes.idle]
type = "chart.state"
entry = { to = "wait" }
transitions = [{ on = "go", to = "busy" }]

[nodes.wait]
type = "flow.wait"
seconds = 1.0

[layout]
busy = [400, 0]
idle = [0, 0]
wait = [200, 300]
"""


@pytest.fixture
def chart(write, tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    path = write("work.graph.toml", CHART)
    git(tmp_path, "init", "-q")
    write_attributes(tmp_path)
    commit(tmp_path, "First <b>")
    return path


def click_row(qtbot, panel, words):
    (row,) = [number for number, each in enumerate(panel.rows) if words in each.text]
    panel.list.scrollToItem(item := panel.list.item(row))
    at = panel.list.visualItemRect(item).center()
    qtbot.mouseClick(panel.list.viewport(), Qt.MouseButton.LeftButton, pos=at)


def pixels_of(canvas, rect, color):
    image = canvas.viewport().grab(canvas.mapFromScene(rect).boundingRect()).toImage()
    row = range(image.width())
    return sum(image.pixelColor(x, y).name() == color for x in row for y in range(image.height()))


def test_the_canvas_and_the_list_follow_edits_against_a_picked_revision(studio, chart, qtbot):
    hands = studio(chart)
    window, canvas, panel = hands.window, hands.canvas, hands.window.review.panel
    hands.press("Ctrl+Shift+D")
    hands.type("first")
    assert window.quick_pick.found[0].place == "First <b>"
    hands.press("Return")
    assert "no changes" in panel.summary.text() and not canvas.marks.layers

    def change(changes):
        changes.edit.remove_node("wait")
        changes.edit.add_node("nap", "flow.wait", {"seconds": 9.0}, (600, 300))
        changes.edit.set(("nodes", "busy", "entry"), {"to": "nap"})
        changes.edit.set(("nodes", "busy", "transitions", 0, "after"), 2.0)
        changes.edit.unset(("nodes", "idle", "transitions"))

    hands.editor.apply("Edit", change)
    assert panel.summary.text().endswith("2 added, 3 removed, 1 changed.")
    colors = {thing: mark.color for thing, mark in canvas.marks.layers["changes"].items()}
    ghost = GhostBox("wait", "flow.wait", (200, 300))
    assert colors["nap"] == theme.ACTIVE and colors[ArrowId("busy")] == theme.WARNING
    assert colors[ghost] == colors[GhostLine("idle", "busy")] == theme.ERROR
    assert [thing.target.node for thing in colors if isinstance(thing, Link)] == ["nap"]
    assert all(canvas.marks.rect_of(thing) is not None for thing in colors)

    click_row(qtbot, panel, "transition busy → idle")
    assert canvas.selected_transition == ("busy", 0)
    click_row(qtbot, panel, "node 'wait'")
    assert canvas.seen().contains(ghost.rect)
    round_it = ghost.rect.adjusted(-4, -4, 4, 4)
    assert pixels_of(canvas, round_it, theme.ERROR) > 100
    window.menus.actions["Stop Comparing"].trigger()
    assert pixels_of(canvas, round_it, theme.ERROR) == 0 and not panel.rows

    for typed, said in (("nope", "no revision 'nope'"), ("HEAD", "2 added")):
        panel.revision.setText(typed)
        qtbot.keyClick(panel.revision, Qt.Key.Key_Return)
        assert said in panel.summary.text()
    hands.editor.undo()
    assert "no changes" in panel.summary.text() and not canvas.marks.layers


def test_conflicts_are_taken_one_by_one_and_undone(studio, chart, qtbot):
    ours, theirs = (CHART.replace("1.0", seconds) for seconds in ("2.0", "3.0"))
    conflicted = merge(CHART.encode(), ours.encode(), theirs.encode(), chart).content
    chart.write_bytes(conflicted)
    hands = studio(chart)
    panel = hands.window.review.panel
    qtbot.waitUntil(lambda: not panel.visibleRegion().isEmpty())
    assert set(hands.canvas.marks.layers["conflicts"]) == {"busy", "wait"}
    click_row(qtbot, panel, "`seconds`")
    assert hands.canvas.selection() == ["wait"]
    assert panel.sides.toPlainText().split() == ["Ours:", "2.0", "Theirs:", "3.0", "Before:", "1.0"]
    for text in ("Take Theirs", "Take Ours"):
        qtbot.mouseClick(panel.buttons[text], Qt.MouseButton.LeftButton)
    assert hands.document.text == ours.replace("seconds = 2.0", "seconds = 3.0")
    assert not hands.window.project.problems_in(chart) and not hands.canvas.marks.layers
    hands.editor.undo()
    hands.editor.undo()
    assert hands.document.content == conflicted and len(panel.rows) == 2


def test_a_fresh_clone_is_offered_the_driver_once(studio, chart):
    window = studio(chart).window
    bar = offer_git(window)
    assert Repository(chart.parent).lacks_driver() and offer_git(window) is None
    bar.findChildren(QPushButton)[0].click()
    assert not Repository(chart.parent).lacks_driver()
