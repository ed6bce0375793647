import pytest
from PySide6.QtWidgets import QApplication

from support.animated_games import clip, figure, orders
from support.animation_graphs import animation, cross_fade
from support.graphs import toml, wire
from support.refactoring_hands import choose, files_of, give_name
from support.rigs import arm
from support.studio_hands import into, out
from support.workbench_hands import click_action
from wirework.studio.diagram.other_names import OTHER_NAMES
from wirework.studio.editing.values import set_value
from wirework.studio.editors.animation.preview import Preview


@pytest.fixture(autouse=True)
def _no_preview(monkeypatch):
    monkeypatch.setattr(Preview, "_order", lambda _: None)


def pick(hands, end, name):
    hands.click(hands.value_at(end))
    menu = QApplication.activePopupWidget()
    listed = [action.text() for action in menu.actions() if action.text()]
    click_action(menu, name)
    return listed[:-1]


def test_a_cross_fade_gains_renames_and_loses_motions_whole(opened):
    hands = opened(animation({"still": clip("rest"), "fade": cross_fade({"idle": "still"})}))
    hands.drag(into("fade"), hands.empty())
    assert "animation.clip  swing" in [offer.title for offer in hands.editor.search.found]
    offered = {offer.type for offer in hands.editor.search.found}
    assert {name for name in OTHER_NAMES if name.startswith("animation.")} <= offered
    hands.type("swing")
    hands.press("Return")
    assert hands.keys_of("swing") == {"clip": "swing"}
    hands.click(hands.value_at(into("swing", "loop")))
    assert pick(hands, into("fade", "returning"), "swing") == ["idle", "swing"]
    hands.select("fade")
    hands.enter(("swing_seconds",), "0.1")
    hands.enter(("motions", 1), "strike")
    assert hands.keys_of("fade") == {
        "motions": ["idle", "strike"],
        "idle": wire("still"),
        "strike": wire("swing"),
        "returning": ["strike"],
        "strike_seconds": 0.1,
    }
    assert not hands.window.project.problems()
    hands.enter(("motions", 1), "idle")  # a slip, which must lose no wire
    assert hands.keys_of("fade")["strike"] == wire("swing")
    hands.editor.undo()
    hands.enter(("motions",), '["idle"]')
    assert hands.keys_of("fade") == {"motions": ["idle"], "idle": wire("still")}
    hands.window.inspector.form.buttons["motions", "Add Item"].click()
    assert hands.keys_of("fade")["motions"] == ["idle", "motion"]


@pytest.mark.parametrize(
    ("sort", "places"), [("blend", [0, 1, 2]), ("blend_2d", [[0, 0], [0, 1], [0, -1]])]
)
def test_a_blends_places_follow_its_wires(opened, sort, places):
    nodes = {name: clip(name) for name in ("rest", "bend", "swing")}
    hands = opened(animation(nodes | {"mix": {"type": f"animation.{sort}"}}))
    for name in nodes:
        hands.drag(out(name, "value"), into("mix", "poses"))
    assert hands.keys_of("mix")["at"] == places
    hands.select("bend")
    hands.press("Delete")
    assert hands.keys_of("mix") == {"poses": [wire("rest"), wire("swing")], "at": places[::2]}
    assert not hands.window.project.problems()


def test_ports_list_the_models_names_in_every_kind_of_graph(opened, write):
    chart = write("brain.graph.toml", orders(go={"type": "animation.play", "motion": ""}))
    scene = write("main.scene.toml", toml("scene", nodes=figure()))
    nodes = {"still": clip("rest"), "fade": cross_fade({"idle": "still", "doze": "still"})}
    nodes |= {"grin": {"type": "animation.morph", "pose": wire("fade")}}
    hands = opened(animation(nodes | {"look": {"type": "animation.look_at", "pose": wire("grin")}}))
    assert pick(hands, into("still", "clip"), "walk") == ["rest", "bend", "swing", "walk", "flex"]
    assert pick(hands, into("grin", "morph"), "bulge") == ["bulge"]
    joints = pick(hands, into("look", "joint"), "elbow")
    assert {"root", "shoulder", "elbow", "hand"} <= {*joints}
    assert not hands.window.project.problems_in(hands.document.path)
    arm(with_mesh=False).save(chart.with_name("moves.glb"))
    set_value(hands.editor, into("still", "file"), "moves.glb")
    assert pick(hands, into("still", "clip"), "bend") == ["rest", "bend", "swing", "walk"]
    hands.add("swing moves")
    assert hands.keys_of("swing") == {"clip": "swing", "file": "moves.glb"}
    hands.window.tabs.open(chart)
    hands.select("do_go")
    assert hands.field("motion")._names() == ["idle", "doze"]
    hands.window.tabs.open(scene)
    hands.editor.canvas.select(["hero_grip"])
    QApplication.processEvents()
    assert hands.field("joint")._names() == joints


def test_the_search_puts_the_kinds_own_nodes_first_and_offers_keyed_clips(opened, write):
    for name, keys in (("nod", {"joint": "elbow"}), ("spin", {})):
        track = {"type": "track.rotation", "keys": [{"at": 1.0, "value": [0, 0, 9]}], **keys}
        write(f"{name}.graph.toml", toml("clip", nodes={"turn": track}))
    hands = opened()
    for name in ("blend", "smooth"):
        hands.add(name)
        assert hands.document.graph.nodes[name].type == f"animation.{name}"
    hands.add("nod.graph")
    assert hands.keys_of("nod") == {"file": "nod.graph.toml"}
    hands.editor.open_search()
    assert not any("spin" in offer.title for offer in hands.editor.search.found)


def test_rename_motion_reaches_closed_logic_and_is_one_step_of_undo(opened, write):
    root = write("wirework.toml", 'name = "renamed_motion"').parent
    chart = write("brain.graph.toml", orders(go={"type": "animation.play", "motion": "strike"}))
    hands = opened()
    before = files_of(root)
    choose(hands, "Rename Motion…")
    assert "in use already" in give_name(hands, "walk", "strike")
    assert give_name(hands, "jab") == ""
    assert hands.keys_of("motions")["jab"] == wire("swing")
    assert chart.read_bytes() == before[chart.name].replace(b"strike", b"jab")
    hands.press("Ctrl+Z")
    assert files_of(root) == before
