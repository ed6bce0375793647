import pytest
from PySide6.QtCore import Qt

from support.debugging import GUARD, LEGS
from support.refactoring_hands import choose, give_name
from wirework.studio import remembered
from wirework.studio.debugger.breakpoint_list import CHOSEN, CONDITION, HITS, WHERE
from wirework.studio.debugger.notes import Breakpoint, Notes, Place, Watch
from wirework.studio.editors.statechart.model import ArrowId

FLEEING = ArrowId("patrol")


def test_a_hit_opens_the_graph_and_steps_go_by_node_by_tick_and_back(session, root):
    hands, text = session.hands, (root / GUARD).read_bytes()
    assert not {"Agent", "Debugger"} & session.window.docks.keys()
    hands.click(FLEEING)
    session.press("Ctrl+B")
    assert session.badges("breakpoints") == {FLEEING: "●"}
    session.window.tabs.open(root / LEGS)
    session.play(30)
    assert (session.player.state, hands.document.path.name) == ("paused", GUARD)
    assert session.badges("stop") == {FLEEING: "▶ about to fire"}
    assert session.window.viewport.status() == "tick 16 · bob has stopped at patrol"
    assert session.debugging.agents.name.text() == "bob"
    session.press("F11")
    assert session.badges("stop") == {"flee": "▶ entering"}
    session.press("F11")
    assert session.badges("stop") == {"cry": "▶ about to run"}
    session.press("F10")
    assert (session.badges("stop"), session.span) == ({}, (0, 16, 16))
    session.press("Ctrl+F10")
    assert session.span == (0, 15, 16)
    assert (root / GUARD).read_bytes() == text == hands.document.content


def test_the_list_has_conditions_hits_and_switches(session):
    hands, place = session.hands, Place(GUARD, "bleed")
    hands.canvas.select(["bleed"])
    session.press("Ctrl+Shift+B")
    hands.fill("helth < 38")
    session.play(2)
    panel = session.debugging.breakpoints
    row = panel.rows[place]
    assert "health" in panel.note.text()  # as the advice of an error
    panel.cells.type_in(row)
    hands.fill("health < 37")
    assert session.badges("breakpoints") == {"bleed": "● if health < 37"}
    session.choose("bob")
    row.setCheckState(CHOSEN, Qt.CheckState.Checked)
    session.play(10)
    assert (session.player.tick, session.player.moment.stop.agent) == (5, "bob")
    assert [row.text(each) for each in (WHERE, CONDITION, HITS)] == [
        "bleed (guard)",
        "health < 37",
        "1",
    ]
    row.setCheckState(WHERE, Qt.CheckState.Unchecked)
    session.play(3)
    assert (session.player.tick, session.player.moment.stop) == (8, None)
    assert session.badges("breakpoints") == {"bleed": "○ if health < 37 chosen"}
    panel.cells.setCurrentItem(row)
    panel.cells.setFocus()
    session.press("Delete")
    assert (panel.rows, session.badges("breakpoints")) == ({}, {})
    assert "bleed" in hands.document.graph.nodes


def test_they_follow_renames_and_reordering_and_are_remembered(session, root):
    hands, window, notes = session.hands, session.window, session.debugging.notes
    points = [
        Breakpoint(Place(GUARD, "patrol", 1), 'health < 3 and In("patrol")'),
        Breakpoint(Place(GUARD, "patrol", 0)),
    ]
    notes.replace(points, [Watch("2 * health", GUARD)])
    window.refactoring.renames.rename("nodes", "patrol", "rounds")
    assert [each.node for each in notes.breakpoints] == ["rounds"] * 2
    assert notes.enabled[0].condition == 'health < 3 and In("rounds")'
    hands.editor.undo()
    assert notes.enabled == points
    window.refactoring.renames.rename("variables", "health", "life")
    hands.canvas.select_arrow(FLEEING)
    hands.editor.delete_selection()
    window.tabs.save()
    window.refactoring.renames.rename_file(root / GUARD)
    prompt = next(each for each in window.children() if hasattr(each, "subject"))
    prompt.name.setText("sentry")
    prompt._try()
    again, source = Notes(window.project.root), "sentry.graph.toml"
    assert again.enabled == [Breakpoint(Place(source, "patrol", 0), 'life < 3 and In("patrol")')]
    assert again.watches == [Watch("2 * life", source)]


def test_they_follow_the_renaming_of_a_graphs_own_event_and_its_undo(session):
    notes, points = session.debugging.notes, [Breakpoint(Place(GUARD, "wound"), "hurt.damage > 3")]
    notes.replace(points)
    choose(session.hands, "Rename Event…")
    assert give_name(session.hands, "struck") == ""
    assert notes.enabled[0].condition == "struck.damage > 3"
    session.hands.editor.undo()
    assert notes.enabled == points


@pytest.mark.parametrize("text", ["[", '{"format": 2}', '{"format": 1, "breakpoints": [3]}'])
def test_settings_that_cannot_be_read_count_as_none(qapp, tmp_path, text):
    remembered.save_debugging(tmp_path, text)
    Notes(tmp_path).toggle([place := Place("é, b.graph.toml", '"@x', "y")])
    assert list(Notes(tmp_path).breakpoints) == [place]
