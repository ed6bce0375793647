"""Copying, and the editing faults that other node tools have shipped."""

import tomllib

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from support.studio_hands import into, out
from wirework.compiler import load

EMPTY = 'kind = "function"\n'


def test_nodes_go_through_a_chat_window_with_their_frame_and_dots(studio, damage, write):
    other = write("other.graph.toml", EMPTY)
    hands = studio(damage)
    hands.double_click(hands.along(hands.wire("falloff", "hit")))
    hands.select("falloff", "hit")
    hands.press("Ctrl+J")
    hands.fill("Blow")
    hands.press("Ctrl+X")
    assert not hands.document.graph.nodes
    text = QApplication.clipboard().text()
    assert tomllib.loads(text)["nodes"]["hit"]["a"] == 2.0
    QApplication.clipboard().setText(f"Try this:\n```toml\n{text}```")
    hands.window.tabs.open(other)
    hands.click(QPoint(30, 30))
    hands.press("Ctrl+V", "Ctrl+V")
    graph = hands.document.graph
    assert hands.canvas.selection() == ["falloff_2", "hit_2"]
    assert [panel.text for panel in graph.panels.values()] == ["Blow"] * 2
    assert {route.source for route in graph.routes} == {"falloff", "falloff_2"}
    assert "# Weaker from afar." in hands.document.text
    assert not hands.window.project.problems_in(other)
    hands.assert_mirrored()


def test_pasting_other_text_is_refused(studio, damage):
    hands = studio(damage)
    QApplication.clipboard().setText("see you at five")
    hands.press("Ctrl+V")
    assert "not nodes" in hands.canvas.bubble.text()
    assert not hands.document.modified


def test_a_duplicate_keeps_its_parent(studio, camp):
    hands = studio(camp)
    hands.click("walking")
    hands.press("Ctrl+D")
    assert hands.document.graph.parents["walking_2"] == "on_duty"


def test_undo_changes_only_the_document_in_front(studio, damage, write):
    other = write("other.graph.toml", EMPTY)
    hands = studio(damage)
    hands.add("sin", at=QPoint(500, 20))
    first = hands.document
    hands.window.tabs.open(other)
    hands.add("cos", at=QPoint(500, 20))
    second = hands.document
    hands.window.tabs.open(damage)
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert not first.modified
    assert second.graph.nodes.keys() == {"cos"}


def test_wires_to_ports_that_have_gone_are_flagged_and_undo_brings_all_back(studio, damage):
    hands = studio(damage)
    hands.click(hands.value_at(into("falloff", "expression")))
    hands.fill("0.5")
    assert hands.keys_of("falloff")["d"] == {"from": "inputs.distance"}
    assert "no port 'd'" in hands.editor.diagram.boxes["falloff"].faults[0].message
    hands.assert_mirrored()
    hands.press("Ctrl+Z")
    assert not (hands.document.modified or hands.editor.diagram.boxes["falloff"].faults)


def test_a_typed_value_stays_through_duplicating_reloading_and_reopening(studio, damage):
    hands = studio(damage)
    hands.click(hands.value_at(into("hit", "a")))
    hands.fill("-7.5")
    hands.press("Ctrl+D")
    hands.drag(out("hit_2", "value"), into("outputs", "damage"))
    hands.window.project.recompile()
    hands.press("Ctrl+S")
    assert studio(damage).editor.diagram.socket(into("hit_2", "a")).value == "-7.5"
    assert load(damage)()(distance=1.0).damage == -3.75


def test_a_variable_comes_along_or_is_flagged(studio, camp, write):
    root = camp
    hands = studio(root)
    hands.click("tire")
    hands.press("Ctrl+C")
    hands.window.tabs.open(write("copy/graphs/new.graph.toml", 'kind = "statechart"\n'))
    hands.press("Ctrl+V")
    assert "stamina" in hands.document.graph.variables
    QApplication.clipboard().setText('[nodes.x]\ntype = "math.abs"\nvalue = { expr = "luck" }')
    hands.press("Ctrl+V")
    assert any("'luck'" in fault.message for fault in hands.editor.diagram.boxes["x"].faults)


def test_a_missing_packs_nodes_keep_their_values_and_wires_through_a_save(studio, camp, qtbot):
    root = camp
    pack, guard = root / "nodes/walking.py", root / "graphs/guard.graph.toml"
    source, before = pack.read_bytes(), tomllib.loads(guard.read_text())
    pack.unlink()
    hands = studio(root)
    hands.window.tabs.open(guard)
    assert hands.editor.diagram.boxes["walk"].category == "unknown"
    hands.assert_mirrored()
    hands.drag("walk", hands.at("walk") + QPoint(0, 20))
    hands.press("Ctrl+S")
    after = tomllib.loads(guard.read_text())
    assert after["layout"]["walk"] and after["nodes"] == before["nodes"]
    pack.write_bytes(source)
    qtbot.waitUntil(lambda: not hands.window.project.problems(), timeout=30_000)
    assert hands.editor.diagram.boxes["walk"].category == "action"


def test_a_state_keeps_its_transitions_and_control_wires(studio, camp):
    hands = studio(camp)
    hands.click("look_about")
    hands.press("Ctrl+D")
    assert hands.keys_of("look_about_2") == hands.keys_of("look_about")
    before = hands.keys_of("resting")
    hands.click("resting")
    hands.press("Ctrl+X", "Ctrl+V")
    assert hands.keys_of("resting") == before
    assert "= []" not in hands.document.text
    hands.assert_mirrored()


def test_an_object_takes_its_descendants_along(studio, example):
    root = example("outpost")
    hands = studio(root)
    hands.window.tabs.open(root / "scenes/yard.scene.toml")
    count = len(hands.document.graph.nodes)
    hands.editor.go_to("lights")
    hands.press("Ctrl+D")
    graph = hands.document.graph
    assert (graph.parents["fire_2"], graph.parents["brazier_2"]) == ("brazier_2", "lights_2")
    hands.press("Ctrl+Z")
    hands.editor.go_to("walls")
    hands.press("Ctrl+X")
    assert len(hands.document.graph.nodes) == count - 9
    hands.press("Ctrl+V")
    assert len(hands.document.graph.children_of("walls")) == 6
    hands.assert_mirrored()
    hands.window.tabs.open(root / "scenes/arena.scene.toml")
    hands.editor.go_to("referee")
    hands.press("Ctrl+X")
    assert "referee" not in hands.document.graph.nodes
    assert "children = []" not in hands.document.text
    hands.assert_mirrored()
