import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from support.studio_hands import into, out
from wirework.compiler import load
from wirework.studio.canvas.node_item import BoxItem


@pytest.mark.parametrize("name", ["outpost", "starter", "swarm"])
def test_every_example_graph_opens_as_its_file_says(studio, example, name):
    hands = studio(example(name))
    assert hands.document.graph.kind == "statechart"
    assert name != "outpost" or hands.document.path.name == "guard.graph.toml"  # from a prefab
    for path in hands.window.project.workspace.graphs:
        hands.window.tabs.open(path)
        hands.assert_mirrored()
        assert not hands.document.modified
        assert not hands.overlaps()


def test_add_wire_save_and_run(studio, damage):
    hands = studio(damage)
    hands.add("add", at=QPoint(500, 30))
    assert hands.canvas.selection() == ["add"]
    hands.drag(out("hit", "value"), into("add", "a"))
    hands.drag(into("add", "b"), out("inputs", "strength"))
    hands.drag(out("add", "value"), into("outputs", "damage"))
    hands.assert_mirrored()
    hands.press("Ctrl+S")
    assert load(damage)()(strength=10.0, distance=1.0).damage == 2 * 0.5 + 10


def test_all_edits_undo_to_the_original_bytes(studio, damage):
    original = b"\xef\xbb\xbf" + damage.read_bytes().replace(b"\n", b"\r\n")
    damage.write_bytes(original)
    hands = studio(damage)
    hands.add("sin", at=QPoint(500, 30))
    hands.drag("hit", hands.at("hit") + QPoint(0, 90))
    hands.enter(("a",), "3")
    hands.drag(into("hit", "b"), hands.empty())
    hands.click("falloff")
    hands.press("Del")
    edited = hands.document.content
    hands.press(*["Ctrl+Z"] * 4)
    assert hands.document.modified
    hands.press("Ctrl+Z")
    assert hands.document.content == original
    hands.assert_mirrored()
    hands.press(*["Ctrl+Shift+Z"] * 5)
    assert hands.document.content == edited
    hands.assert_mirrored()


def test_a_move_writes_only_the_layout_and_reopens_as_it_looked(studio, damage):
    hands = studio(damage)
    text, before = hands.document.text, dict(hands.canvas.mirror.positions)
    hands.click("hit")
    hands.drag("hit", hands.at("hit") + QPoint(40, 40), button=Qt.MouseButton.MiddleButton)
    assert not hands.document.modified
    hands.drag("hit", hands.at("hit") + QPoint(30, 80))
    x, y = before["hit"]
    assert hands.document.graph.positions == before | {"hit": (x + 30, y + 80)}
    assert hands.document.text.partition("\n[layout]")[0] == text
    hands.press("Ctrl+Z")
    assert hands.canvas.mirror.boxes["hit"].pos().toTuple() == (x, y)


def test_a_band_selects_nodes_and_they_move_as_one_step(studio, damage):
    hands = studio(damage)
    before = dict(hands.canvas.mirror.positions)
    hands.drag(hands.at("falloff") - QPoint(60, 80), hands.at("hit"))
    assert hands.canvas.selection() == ["falloff", "hit"]
    hands.drag("hit", hands.at("hit") + QPoint(0, 50))
    after = hands.document.graph.positions
    assert {name for name in after if after[name] != before[name]} == {"falloff", "hit"}
    hands.click("inputs", Qt.KeyboardModifier.ShiftModifier)
    assert hands.canvas.selection() == ["falloff", "hit", "inputs"]


def test_an_edit_touches_only_what_changed_and_nothing_jumps(studio, damage, monkeypatch):
    hands = studio(damage)
    mirror, redrawn, show_box = hands.canvas.mirror, [], BoxItem.show_box
    wires, places = dict(mirror.wires), dict(mirror.positions)
    monkeypatch.setattr(BoxItem, "show_box", lambda s, b: (redrawn.append(b.name), show_box(s, b)))
    hands.click("hit")
    hands.enter(("a",), "3.5")
    assert (redrawn, mirror.wires) == (["hit"], wires)
    hands.press("F2")
    hands.type("blow")
    hands.press("Return")
    assert mirror.positions["blow"] == places["hit"]
    assert hands.document.graph.outputs["damage"] == {"from": "blow"}
    hands.click("falloff")
    hands.press("Del")
    assert mirror.positions["outputs"] == places["outputs"]
    assert not hands.document.graph.positions


def test_a_wire_is_moved_by_its_end_and_a_click_leaves_it(studio, damage):
    hands = studio(damage)
    hands.click(into("hit", "b"))
    hands.drag(out("falloff", "value"), out("hit", "value"))
    assert not hands.document.modified
    hands.drag(into("hit", "b"), into("hit", "a"))
    assert hands.keys_of("hit") == {"a": {"from": "falloff"}}
    hands.assert_mirrored()


def test_slicing_cuts_wires(studio, damage):
    hands = studio(damage)
    middle = (hands.at(out("hit", "value")) + hands.at(into("outputs", "damage"))) / 2
    held = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ShiftModifier
    hands.drag(middle - QPoint(0, 90), middle + QPoint(0, 90), held)
    assert hands.document.graph.outputs == {"damage": {}}
    hands.assert_mirrored()


def test_the_spare_sockets_declare_inputs_and_outputs(studio, damage):
    hands = studio(damage)
    hands.drag(out("falloff", "value"), into("outputs"))
    hands.drag(out("inputs"), into("hit", "a"))
    hands.press("Ctrl+S")
    assert load(damage)()(a=6.0, distance=1.0)._asdict() == {"damage": 3.0, "falloff": 0.5}


def test_the_search_offers_what_the_kind_admits(studio, camp):
    root = camp
    hands = studio(root)
    chart = {"chart.state", "game.walk_route", "graphs/pace.graph.toml", "math.add"}
    other = {"scene.object", "render.draw"}
    for name, wanted in (("guard", chart), ("pace", {"math.add"})):
        hands.window.tabs.open(root / f"graphs/{name}.graph.toml")
        click = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), QPoint(9, 9))
        QApplication.sendEvent(hands.canvas.viewport(), click)
        assert {offer.type for offer in hands.editor.search.found} & (chart | other) == wanted
        hands.type("(+[")
        hands.press("Return", "Escape")
        assert not hands.editor.search.isVisible()
        assert not hands.document.modified


def test_a_placeholder_keeps_its_values_and_wires(studio, damage):
    damage.write_text(damage.read_text().replace("math.multiply", "pack.gone"))
    hands = studio(damage)
    box = hands.editor.diagram.boxes["hit"]
    assert (box.category, len(box.faults)) == ("unknown", 1)
    assert hands.editor.diagram.socket(into("hit", "a")).value == "2"
    hands.assert_mirrored()
    text = hands.document.text
    hands.drag("hit", hands.at("hit") + QPoint(0, 60))
    hands.press("Ctrl+S")
    assert damage.read_text().startswith(text)


def test_a_graph_with_every_fault_still_shows(studio, write):
    text = """
        kind = "statechart"
        inputs = { a = 1, b = "x", c = [] }
        outputs = { o = [{ from = "x" }, { to = "x" }], p = 3 }
        layout = { x = [nan, 1e300], y = "here" }
        [nodes.x]
        type = "chart.state"
        children = ["x", "y", "y", "nobody"]
        transitions = [3, { to = "x", do = [{ to = "y" }], if = { from = "y.z" } }, { on = [1] }]
        [nodes.y]
        type = "math.add"
        version = 9
        a = { from = "y" }
        b = [[{ from = "inputs" }], { from = "nobody" }]
        when = 1979-05-27
        [nodes.z]
        """
    hands = studio(write("bad.graph.toml", text))
    assert hands.canvas.mirror.boxes.keys() == {"x", "y", "z", "inputs", "outputs"}
    for name in hands.canvas.mirror.boxes:
        hands.click(name)
        assert hands.canvas.selection() == [name]
    assert not hands.document.modified


def test_placeholders_that_get_their_types_back_do_not_overlap(studio, write):
    nodes = "".join(f'[nodes.n{i}]\ntype = "pack.gone"\n' for i in range(30))
    hands = studio(write("a.graph.toml", f'kind = "function"\n{nodes}'))
    hands.document.replace_text(hands.document.text.replace("pack.gone", "math.remap"), "Mend")
    hands.window.project.recompile()
    rects = list(hands.canvas.mirror.rects.values())
    assert not any(a.intersects(b) for i, a in enumerate(rects) for b in rects[:i])
