import subprocess

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from support.studio_hands import LEFT, into
from wirework.graphs import Document
from wirework.graphs.layout import Panel, Route
from wirework.studio.canvas.node_item import BoxItem
from wirework.studio.diagram.model import Dot

ROUTE = Route("falloff", "hit", "b")
SCATTERED = """
[layout]
falloff = [210, 130]
hit = [520, 10]
inputs = [0, 0]
outputs = [700, 200]
"""


@pytest.fixture
def hands(studio, damage):
    damage.write_text(damage.read_text() + SCATTERED)
    return studio(damage)


def logic(hands):
    return hands.document.text.partition("[layout]")[0]


def test_dots_lead_a_wire_and_follow_renaming_and_deleting(hands):
    before = logic(hands)
    hands.double_click(hands.along(hands.wire("falloff", "hit"), 0.7))
    hands.drag(Dot(ROUTE, 0), hands.at(Dot(ROUTE, 0)) + QPoint(0, -40))
    hands.double_click(hands.along(hands.wire("falloff", "hit"), 0.3))
    first, second = hands.document.graph.routes[ROUTE]
    assert first[0] < second[0] and logic(hands) == before
    hands.assert_mirrored()
    hands.window.refactoring.renames.rename("nodes", "hit", "blow")
    assert hands.document.graph.routes == {ROUTE._replace(target="blow"): (first, second)}
    hands.press("Ctrl+Z")
    hands.click(Dot(ROUTE, 0))
    hands.press("Del")
    assert hands.document.graph.routes == {ROUTE: (second,)}
    hands.drag(into("hit", "b"), hands.empty())
    assert not hands.document.graph.routes
    hands.press("Ctrl+Z")
    hands.assert_mirrored()
    hands.click("falloff")
    hands.press("Del")
    assert "wire/" not in hands.document.text


def test_a_frame_has_a_title_carries_its_nodes_and_resizes(hands):
    before = logic(hands)
    hands.click("falloff")
    hands.press("Ctrl+J")
    hands.fill("Far & <near>")
    ((key, panel),) = hands.document.graph.panels.items()
    assert panel.text == "Far & <near>"
    hands.drag(key, hands.at(key) + QPoint(20, 30))
    positions = hands.document.graph.positions
    assert (positions["falloff"], positions["hit"]) == ((230, 160), (520, 10))
    item = hands.canvas.mirror.panels[key]
    grip = hands.canvas.mapFromScene(item.mapToScene(item.grip().center()))
    hands.drag(grip, grip + QPoint(15, 25))
    assert hands.document.graph.panels[key].size == (panel.size[0] + 15, panel.size[1] + 25)
    hands.assert_mirrored()
    hands.press("Del")
    assert not hands.document.graph.panels and logic(hands) == before


def test_a_note_takes_several_lines(hands):
    hands.click(QPoint(60, 20))
    hands.press("Shift+N")
    hands.type("Mind")
    hands.press("Shift+Return")
    hands.type("the fall")
    hands.press("Return")
    ((key, note),) = hands.document.graph.panels.items()
    assert note.text == "Mind\nthe fall"
    hands.double_click(key)
    hands.fill("Done")
    assert hands.document.graph.panels[key].text == "Done"
    assert not hands.window.project.problems()


def test_two_peoples_frames_and_dots_merge(damage, tmp_path):
    damage.write_text(damage.read_text() + SCATTERED)
    ours, theirs = (Document(tmp_path / name, damage.read_bytes()) for name in "ab")
    with ours.edit("") as edit:
        edit.add_panel("frame", Panel("Ours", (0, 0), (90, 90)))
    with theirs.edit("") as edit:
        edit.add_panel("note", Panel("Theirs", (9, 9), (90, 90)))
        edit.reroute(ROUTE, [(1, 2)])
    ours.save()
    theirs.save()
    subprocess.run(["git", "merge-file", ours.path, damage, theirs.path], check=True)
    merged = Document.open(ours.path).graph
    assert [each.text for each in merged.panels.values()] == ["Ours", "Theirs"]
    assert merged.routes == {ROUTE: ((1, 2),)}


def test_faulty_frames_and_dots_are_kept_and_not_drawn(studio, damage):
    faulty = '"frame/a" = { at = [nan, 0], size = [1, 1] }\n"note/b" = 3\n'
    faulty += '"wire/falloff/hit/b" = [1, 2]\n'
    damage.write_text(damage.read_text() + SCATTERED + faulty)
    hands = studio(damage)
    hands.drag("hit", hands.at("hit") + QPoint(0, 30))
    assert faulty in hands.document.text
    assert not (hands.canvas.mirror.panels or hands.canvas.mirror.dots)


def test_a_move_neither_compiles_nor_reads_the_nodes_again(hands):
    unit, boxes = hands.window.project.unit(hands.document.path), hands.editor.diagram.boxes
    hands.drag("hit", hands.at("hit") + QPoint(0, 30))
    assert hands.document.graph.positions["hit"] == (520, 40)
    assert hands.window.project.unit(hands.document.path) is unit
    assert hands.editor.diagram.boxes is boxes


def test_align_distribute_and_straighten(hands):
    boxes = hands.canvas.mirror.boxes
    hands.select("inputs", "falloff", "hit")
    hands.press("Shift+Down")
    assert len({boxes[name].y() + boxes[name].height for name in hands.canvas.selection()}) == 1
    hands.press("Shift+H")
    a, b, c = boxes["inputs"], boxes["falloff"], boxes["hit"]
    assert b.x() - a.x() - a.width == pytest.approx(c.x() - b.x() - b.width, abs=1)
    hands.press("Q")
    for wire in (hands.wire("inputs", "falloff"), hands.wire("falloff", "hit")):
        assert wire.source.scenePos().y() == wire.target.scenePos().y()
    hands.press("Shift+Left")
    assert a.x() == b.x() == c.x() == 0
    assert hands.document.graph.positions["outputs"] == (700, 200)


@pytest.mark.parametrize("name", ["graphs/guard.graph.toml", "scenes/yard.scene.toml"])
def test_laying_out_untangles_a_heap(studio, example, name):
    root = example("outpost")
    hands = studio(root)
    hands.window.tabs.open(root / name)
    hands.press("Ctrl+A", "Shift+Left", "Shift+Up")
    assert len(hands.overlaps()) > 10
    hands.press("Ctrl+L")
    mirror = hands.canvas.mirror
    assert not hands.overlaps()
    assert 0.8 < mirror.bounds.width() / mirror.bounds.height() < 6
    for wire in mirror.wires.values() if "yard" in name else ():
        assert not any(
            isinstance(item, BoxItem) and not set(item.wires()) & {wire}
            for item in wire.collidingItems()
        )
    hands.assert_mirrored()


def test_laying_out_keeps_a_frames_nodes_in_it(hands):
    hands.select("falloff", "hit")
    hands.press("Ctrl+J", "Escape")
    hands.click(hands.empty())
    hands.press("Ctrl+L")
    (key,) = hands.document.graph.panels
    assert hands.document.undo_label == "Lay Out"
    assert set(hands.canvas.mirror.with_contents([key])) == {key, "falloff", "hit"}


def test_the_minimap_appears_when_needed_and_moves_the_view(hands):
    canvas, minimap = hands.canvas, hands.canvas.minimap
    assert not minimap.isVisible()
    canvas.look_at(QPointF(0, 0), 3)
    assert minimap.isVisible()
    goal = canvas.mirror.rects["outputs"]
    QTest.mouseClick(minimap, LEFT, pos=minimap.from_scene().map(goal.center()).toPoint())
    assert goal.contains(canvas.mapToScene(canvas.rect().center()))
    hands.click(hands.empty())
    hands.press("Ctrl+M")
    assert not minimap.isVisible()
