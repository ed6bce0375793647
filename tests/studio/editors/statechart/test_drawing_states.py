"""A state diagram, worked with the mouse and the keyboard."""

from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget

from support.studio_hands import LEFT, PLAIN, into, out
from wirework.compiler import load
from wirework.runtime import trace
from wirework.runtime.debugging.live import Watcher
from wirework.studio import theme
from wirework.studio.editors.statechart.model import ArrowId
from wirework.studio.play.live import Live

SHIFT = Qt.KeyboardModifier.ShiftModifier
GUARD = """
    kind = "statechart"
    initial = "alive"

    [variables]
    health = 100.0

    [events]
    saw_player = { outside = true }
    lost_player = { outside = true }
    died = { outside = true }

    [nodes.alive]
    type = "chart.state"
    children = ["patrol", "chase"]
    transitions = [{ on = "died", to = "dead" }, { on = "lost_player" }]

    [nodes.chase]
    type = "chart.state"
    transitions = [{ on = "lost_player", to = "patrol" }, { after = 9, to = "dead" }]

    [nodes.dead]
    type = "chart.final"

    [nodes.gate]
    type = "flow.gate"

    [nodes.patrol]
    type = "chart.state"
    transitions = [{ on = "saw_player", to = "chase" }]

    [nodes.pause]
    type = "flow.wait"

    [layout]
    chase = [360, 96]
    dead = [700, 96]
    gate = [700, 300]
    inputs = [-200, 0]
    patrol = [60, 96]
    pause = [360, 300]
    variables = [-200, 100]
    """


@pytest.fixture
def draw(studio, write):
    def open_text(text=GUARD):
        hands = studio(write("guard.graph.toml", text))
        for dock in hands.window.findChildren(QDockWidget):
            dock.hide()
        hands.reactivate()
        return hands

    return open_text


def space(hands, x, y):
    return hands.canvas.mapFromScene(x, y)


def drag_with_shift(hands, start, end):
    view, start, end = hands.canvas.viewport(), hands.at(start), hands.at(end)
    QTest.mousePress(view, LEFT, PLAIN, start)
    QTest.mouseEvent(QTest.MouseAction.MouseMove, view, Qt.MouseButton.NoButton, SHIFT, end)
    QTest.mouseRelease(view, LEFT, SHIFT, end)


def undoes_at_once(hands, text):
    hands.assert_mirrored()
    hands.press("Ctrl+Z")
    assert hands.document.text == text
    hands.assert_mirrored()


def test_a_chart_drawn_from_nothing_runs(draw):
    hands = draw('kind = "statechart"\n')
    hands.add("chart.state", at=QPoint(900, 200))
    hands.add("chart.state", at=hands.at("state"))
    hands.drag(hands.border_of("state"), QPoint(1000, 700))
    hands.fill("gone")
    hands.fill("died")
    hands.drag(hands.border_of("state_2"), "state_2")
    hands.fill("after 2 [1 < 2]")
    assert hands.document.graph.parents == {"state_2": "state"}
    assert hands.keys_of("state_2")["transitions"] == [{"to": "state_2", "if": "1 < 2", "after": 2}]
    hands.assert_mirrored()
    hands.press("Ctrl+S")
    chart = load(hands.document.path)()
    assert set(chart.states) == {"state_2"}
    chart.send("died")
    assert set(chart.states) == {"gone"}


def test_a_parent_carries_its_children_and_grows_round_them(draw):
    hands = draw()
    before = dict(hands.canvas.mirror.chart.rects)
    hands.drag("alive", hands.at("alive") - QPoint(0, 100))
    rects = hands.canvas.mirror.chart.rects
    assert all(
        rects[name] == before[name].shifted(0, -100) for name in ("alive", "patrol", "chase")
    )
    text, width = hands.document.text, rects["alive"].size[0]
    drag_with_shift(hands, "chase", hands.at("chase") + QPoint(300, 100))
    assert hands.canvas.mirror.chart.rects["alive"].size[0] == width + 300
    assert hands.document.graph.parents["chase"] == "alive"
    assert not hands.overlaps()  # it has pushed `dead` aside
    undoes_at_once(hands, text)


def test_dragging_a_state_in_or_out_changes_its_parent_in_one_step(draw):
    hands = draw()
    text = hands.document.text
    hands.drag("dead", hands.within("alive", 250, -12))
    assert hands.document.graph.children_of("alive") == ["patrol", "chase", "dead"]
    assert not hands.overlaps()
    undoes_at_once(hands, text)
    hands.drag("chase", space(hands, 100, 500))
    assert hands.document.graph.parents == {"patrol": "alive"}
    undoes_at_once(hands, text)
    hands.drag("chase", "patrol")
    assert hands.document.graph.parents == {"patrol": "alive", "chase": "patrol"}
    undoes_at_once(hands, text)
    hands.drag("chase", "dead")  # a final state holds nothing
    assert "chase" not in hands.document.graph.parents and not hands.overlaps()


def test_a_state_that_leaves_is_no_longer_its_parents_initial_one(draw):
    hands = draw(GUARD.replace("children =", 'initial = { to = "chase" }\n    children ='))
    assert hands.arrow(ArrowId("alive", "initial")).arrow.targets == ("chase",)
    hands.drag("chase", space(hands, 100, 500))
    assert "initial" not in hands.keys_of("alive")


def test_the_initial_state_is_set_by_a_key_or_by_its_arrow(draw):
    hands = draw()
    hands.click("chase")
    hands.press("I")
    assert hands.document.graph.children_of("alive") == ["chase", "patrol"]
    hands.drag(hands.head_of(ArrowId("", "initial")), "patrol")
    assert hands.document.graph.settings["initial"] == "patrol"
    text = hands.document.text
    hands.drag(hands.head_of(ArrowId("alive", "initial")), "dead")
    assert "inside 'alive'" in hands.canvas.bubble.text() and hands.document.text == text


def test_an_arrow_is_selected_with_its_state_and_deleted_alone(draw, qtbot):
    hands, key = draw(), ArrowId("chase", number=1)
    with qtbot.waitSignal(hands.canvas.transition_selected) as signal:
        hands.click(key)
    assert signal.args == ["chase", 1] and hands.canvas.selected_transition == ("chase", 1)
    assert hands.canvas.selection() == ["chase"]
    hands.press("Ctrl+X", "Del")
    assert hands.keys_of("chase")["transitions"] == [{"on": "lost_player", "to": "patrol"}]
    hands.click(hands.within("alive", 60, 42))  # the row of a transition with no target
    assert hands.canvas.selected_transition == ("alive", 1)
    hands.click("alive")
    assert hands.canvas.selected_transition is None


def test_an_arrows_head_is_dragged_to_another_state_or_with_shift_to_one_more(draw):
    hands, key = draw(), ArrowId("patrol")
    hands.drag(hands.head_of(key), "dead")
    assert hands.keys_of("patrol")["transitions"] == [{"on": "saw_player", "to": "dead"}]
    drag_with_shift(hands, hands.head_of(key), "chase")
    assert hands.keys_of("patrol")["transitions"][0]["to"] == ["dead", "chase"]
    hands.assert_mirrored()


def test_an_arrow_dropped_in_a_parents_space_makes_a_state_there(draw):
    hands = draw()
    text = hands.document.text
    hands.drag(hands.border_of("patrol"), hands.within("alive", 240, -14))
    hands.press("Return", "Return")
    assert hands.keys_of("patrol")["transitions"][1] == {"to": "state"}
    assert hands.document.graph.parents["state"] == "alive" and not hands.overlaps()
    undoes_at_once(hands, text)
    hands.drag(hands.border_of("dead"), "chase")
    assert "final state" in hands.canvas.bubble.text() and hands.document.text == text


def test_a_label_is_typed_in_place_with_completion_and_a_refusal_loses_nothing(draw):
    hands = draw()
    hands.double_click(ArrowId("chase", number=1))
    assert hands.editor.typing.line.text() == "after 9 s"
    hands.type("saw")
    hands.press("Tab")
    hands.type(" [health < 25")
    hands.press("Return")
    assert "closing" in hands.canvas.bubble.text() and not hands.document.modified
    hands.type("]")
    hands.press("Return")
    assert hands.keys_of("chase")["transitions"][1] == {
        "on": "saw_player",
        "if": "health < 25",
        "to": "dead",
    }


def test_priority_is_numbered_and_moved_by_a_key(draw):
    hands = draw()
    assert hands.arrow(ArrowId("patrol")).arrow.priority == 0
    hands.click(ArrowId("chase", number=1))
    hands.press("Ctrl+Up")
    assert hands.keys_of("chase")["transitions"][0] == {"after": 9, "to": "dead"}
    assert hands.canvas.selected_arrow().priority == 1


def test_states_transitions_and_actions_are_wired_together(draw):
    hands = draw()
    hands.click("chase")
    hands.drag(out("chase", "entry", role="control"), "pause")
    hands.drag(out("pause", "then", role="control"), "patrol")
    hands.click(ArrowId("patrol"))
    do = out("patrol", "transitions", 0, "do", role="control")
    hands.drag(do, into("gate", "open", role="control"))
    assert hands.keys_of("chase")["entry"] == {"to": "pause"}
    assert hands.keys_of("pause")["then"] == {"to": "patrol"}
    assert hands.keys_of("patrol")["transitions"][0]["do"] == {"to": "gate.open"}
    hands.assert_mirrored()
    hands.drag(do, "dead")
    assert "drag from the border" in hands.canvas.bubble.text()


def test_a_trigger_has_no_control_input_and_leads_to_a_state(draw):
    hands = draw('kind = "activity"\n[nodes]\ngo.type = "on.start"\nswing.type = "chart.state"\n')
    assert into("go", role="control") not in hands.canvas.mirror.boxes["go"].sockets
    assert not hands.canvas.mirror.chart.arrows
    hands.drag(out("go", "then", role="control"), "swing")
    assert hands.keys_of("go")["then"] == {"to": "swing"} and not hands.window.project.problems()


def test_two_opposite_arrows_with_no_trigger_are_marked_and_no_other(draw):
    hands = draw()
    for state in ("chase", "patrol"):
        hands.double_click(ArrowId(state))
        hands.fill("")
    arrows = hands.canvas.mirror.chart.arrows
    marked = {key for key, item in arrows.items() if item.ink() == QColor(theme.WARNING)}
    assert marked >= {ArrowId("chase"), ArrowId("patrol")} and ArrowId("alive") not in marked
    assert not hands.canvas.mirror.boxes["patrol"].mark()


def test_a_fault_marks_the_arrow_that_it_is_in_and_otherwise_the_state(draw):
    hands = draw(GUARD.replace("after = 9,", 'after = 9, do = { to = "nobody" },'))
    arrows = hands.canvas.mirror.chart.arrows
    assert [key for key, item in arrows.items() if item.arrow.faults] == [
        ArrowId("chase", number=1)
    ]
    assert not hands.canvas.mirror.boxes["chase"].mark()
    hands.document.replace_text(GUARD.replace('"chart.final"', '"chart.final"\nid = 3'), "Break")
    hands.window.project.recompile()
    assert hands.canvas.mirror.boxes["dead"].mark() == theme.ERROR


def test_the_game_lights_states_and_actions_and_a_fired_arrow_fades(draw, qtbot):
    hands = draw()
    live = Live(1, frozenset({"chase"}), {}, {}, frozenset({"pause"}), frozenset({("patrol", 0)}))
    hands.canvas.show_live(live)
    assert {n for n, item in hands.canvas.mirror.boxes.items() if item.is_active} == {
        "chase",
        "pause",
    }
    arrow = hands.arrow(ArrowId("patrol"))
    assert arrow.ink().name() == theme.ACTIVE and not hands.arrow(ArrowId("chase")).glow
    qtbot.wait(100)
    assert arrow.glow == 1  # while the run stands still
    hands.canvas.show_live(Live(2, frozenset({"chase"}), {}, {}))
    qtbot.waitUntil(lambda: not arrow.glow)


def test_a_run_lights_its_steps_their_wires_a_race_and_an_exit_to_a_state(draw):
    hands = draw("""
        kind = "statechart"
        initial = "a"
        [nodes]
        a = { type = "chart.state", entry = { to = "note" } }
        b = { type = "chart.state", exit = { to = "note" } }
        note = { type = "flow.log", message = "hello" }
        c = { type = "chart.state", entry = { to = "race" } }
        go = { type = "on.after", seconds = 1, then = { to = "c" } }
        race = { type = "flow.race", branches = [{ to = "short" }, { to = "long" }] }
        short = { type = "flow.wait", seconds = 1, then = { to = "b" } }
        long = { type = "flow.wait", seconds = 9 }
        """)
    watcher, mirror = Watcher(), hands.canvas.mirror

    def shown(tick):
        hands.canvas.show_live(*Live.of_each(tick, watcher.report([chart])).values())
        return {(k.source.node, k.target.node) for k, wire in mirror.wires.items() if wire.glow}

    with trace.listen(watcher.note):
        chart = load(hands.document.path, debug=True)()
        assert shown(0) == {("a", "note")} and mirror.boxes["note"].glow
        chart.advance(1.5)
        assert shown(1) >= {("go", "c"), ("c", "race"), ("race", "short")}
        assert mirror.boxes["race"].is_active and not hands.wire("short", "b").glow
        chart.advance(1)
        assert ("short", "b") in shown(2) and not mirror.boxes["race"].is_active


def test_a_value_dropped_on_a_transition_is_its_guard_or_its_time(draw):
    hands = draw(
        GUARD.replace(
            "health = 100.0",
            'health = 100.0\n    calm = true\n    word = { type = "str", default = "" }',
        )
    )
    hands.drag(out("variables", "calm"), ArrowId("patrol"))
    hands.drag(out("variables", "health"), hands.head_of(ArrowId("patrol")) - QPoint(10, 0))
    assert list(hands.keys_of("patrol")["transitions"][0].items()) == [
        ("on", "saw_player"),
        ("if", {"from": "variables.calm"}),
        ("after", {"from": "variables.health"}),
        ("to", "chase"),
    ]
    hands.assert_mirrored()
    hands.drag(out("variables", "word"), ArrowId("chase"))
    assert "takes bool" in hands.canvas.bubble.text()


def test_escape_takes_back_a_new_arrow_and_a_new_state_asks_for_its_name(draw):
    hands = draw()
    hands.drag(hands.border_of("patrol"), "dead")
    hands.fill("[")
    hands.press("Escape")
    assert not hands.document.modified and not hands.document.redo_label
    hands.drag(hands.border_of("patrol"), space(hands, 100, 500))
    hands.fill("chase")
    assert "already" in hands.canvas.bubble.text()
    hands.fill("flee")
    hands.press("Escape")
    assert "flee" in hands.document.graph.nodes and len(hands.keys_of("patrol")["transitions"]) == 1
    hands.add("chart.state", at=space(hands, 300, 560))
    hands.fill("hide")
    assert hands.canvas.selection() == ["hide"]
    hands.drag(hands.border_of("flee"), "hide")
    hands.fill("died [health < 1]")
    assert list(hands.keys_of("flee")["transitions"][0]) == ["on", "if", "to"]


def test_an_arrow_is_held_by_its_very_tip(draw):
    hands = draw()
    tip = hands.arrow(ArrowId("alive", "initial")).course.lines[0][-1]
    hands.drag(space(hands, *tip), "chase")
    assert hands.document.graph.children_of("alive") == ["chase", "patrol"]


def test_a_state_that_is_cut_and_pasted_keeps_what_led_to_it(draw):
    hands = draw(
        GUARD.replace('"chase"]', '"chase", "past"]').replace(
            "[nodes.gate]",
            '[nodes.past]\ntype = "chart.history"\ndefault = { to = "patrol" }\n[nodes.gate]',
        )
        + "past = [220, 200]"
    )
    nodes, status = hands.document.graph.nodes, hands.window.statusBar()
    hands.click("patrol")
    hands.press("Ctrl+X")
    assert "chase → patrol" in status.currentMessage() and "of past" in status.currentMessage()
    hands.hover(hands.within("alive", -40, -14))
    hands.press("Ctrl+V")
    assert hands.document.graph.nodes == nodes
    hands.press("Ctrl+Z")
    hands.hover(space(hands, 100, 500))
    hands.press("Ctrl+V")
    assert hands.keys_of("chase") == nodes["chase"].keys and not hands.keys_of("past")
    assert "past.default" in status.currentMessage()


def test_a_copy_has_no_id_and_a_deleted_parent_leaves_its_child_first(draw):
    hands = draw(GUARD.replace('"chart.final"', '"chart.final"\nid = "b1.1"'))
    hands.click("dead")
    hands.press("Ctrl+D")
    assert (hands.keys_of("dead"), hands.keys_of("dead_2")) == ({"id": "b1.1"}, {})
    hands.click("alive")
    hands.press("Del")
    assert hands.document.graph.settings["initial"] == "patrol"


def test_a_new_action_and_the_spare_sockets_cover_nothing(draw):
    hands = draw(GUARD.replace("chase = [360, 96]", "chase = [60, 200]"))
    hands.click("chase")
    entry = out("chase", "entry", role="control")
    assert hands.at(entry).y() > hands.at("chase").y()  # its arrows are above it
    hands.drag(entry, space(hands, -150, 60))
    hands.type("move.to")
    hands.press("Return")
    assert hands.keys_of("chase")["entry"] == {"to": "move_to"} and not hands.overlaps()
    hands.press("W")
    assert not hands.wire("chase", "move_to").is_out_of_sight
    hands.click(hands.empty())
    assert hands.wire("chase", "move_to").is_out_of_sight


def test_a_recogniser_has_no_priorities_and_acts_only_on_a_match(draw):
    hands = draw("""
        kind = "nfa"
        [nodes]
        a = { type = "chart.state", transitions = [{ on = "x", to = "a" }, { on = "x", to = "b" }] }
        b.type = "chart.final"
        """)
    diagram = hands.editor.diagram
    assert not any(arrow.priority for arrow in diagram.chart.arrows.values())
    ends = [socket.end for name in "ab" for socket in diagram.boxes[name].sockets]
    assert [end for end in ends if end.is_output] == [out("b", "entry", role="control")]


def test_copies_of_states_go_inside_the_state_at_the_mouse_and_overlap_nothing(draw):
    hands = draw()
    hands.click("alive")
    hands.press("Ctrl+D")
    assert hands.document.graph.children_of("alive_2") == ["patrol_2", "chase_2"]
    assert hands.keys_of("patrol_2")["transitions"][0]["to"] == "chase_2"
    assert not hands.overlaps()
    hands.press("Ctrl+Z")
    hands.click("dead")
    hands.press("Ctrl+C")
    hands.hover(hands.within("alive", 250, -14))
    hands.press("Ctrl+V")
    assert hands.document.graph.parents["dead_2"] == "alive" and not hands.overlaps()
    hands.assert_mirrored()


def test_a_node_that_becomes_a_state_and_back_is_redrawn(draw):
    hands = draw()
    text = hands.document.text
    hands.document.replace_text(text.replace("flow.wait", "chart.state"), "Retype")
    hands.window.project.recompile()
    assert hands.canvas.mirror.boxes["pause"].box.state
    undoes_at_once(hands, text)


def test_with_no_layout_nodes_stay_out_of_the_states_and_wires_go_round_the_boxes(studio, camp):
    hands = studio(camp)
    mirror = hands.canvas.mirror
    assert not hands.overlaps() and not hands.document.modified
    assert hands.wire("pause", "look_about").target.isVisible()
    for wire in mirror.wires.values():
        points = [wire.path().pointAtPercent(step / 100) for step in range(1, 100)]
        for name in mirror.boxes.keys() - {"on_duty"}:
            inner = mirror.rects[name].adjusted(9, 9, -9, -9)
            assert not any(map(inner.contains, points)), (wire.link, name)


def test_a_drawing_has_the_labels_as_text(cli, write, tmp_path):
    text = GUARD.replace("after = 9", "if = \"'<b>&' != 'x'\"").partition("[layout]")[0]
    cli("draw", write("guard.graph.toml", text), "-o", tmp_path / "guard.svg")
    words = {
        each.strip() for each in ElementTree.parse(tmp_path / "guard.svg").getroot().itertext()
    }
    assert words >= {"alive", "patrol", "saw_player", "['<b>&' != 'x']"}
