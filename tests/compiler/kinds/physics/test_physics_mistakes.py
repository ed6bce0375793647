"""Diagnostics, and renaming."""

import re
from pathlib import Path

import pytest

from support.games import thing
from support.graphs import faults, toml, wire
from support.physics_graphs import field, physics, probe, rigged
from wirework.compiler import refactoring
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphFile

EVENTS = {
    "hit": {"fields": {"force": {"type": "float"}}},
    "miss": {"fields": {"force": {"type": "vec3"}}},
    "odd": {"fields": {"limit": {"type": "float"}}},
}
BUMP, PRESS = probe("contact"), probe("contact", phase="stay")


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"a": {"type": "event.send", "event": "hit"}}, "Use probe.send"),
        ({"a": {"type": "flow.wait"}}, "It has no actions"),
        ({"a": field("drag"), "b": probe("change", reading=wire("a"))}, "'a' has no outputs"),
        ({"a": field("drag", within=[1, 2, 3])}, "port 'within'"),
        ({"a": field("expression", expression="mass * 2")}, "must give a vec3, but gives float"),
        ({"a": field("expression", expression="velocty")}, "Did you mean 'velocity'"),
        ({"a": field("expression", expression="position * radius")}, "the body's or the graph's"),
        ({"a": field("expression", expression="position * len(s)", s="x")}, "not str"),
        ({"a": field("expression", expression="position * hit.force")}, "Give that to a port"),
        ({"a": probe("send", event="hit", when=True, force="much")}, "port 'force'"),
        ({"a": probe("when", condition=True, end_event="miss", force=True)}, "port 'force'"),
        ({"a": probe("send", event="hit", when=True, forse=1)}, "Did you mean 'force'"),
        ({"a": probe("send", event="hit.*", when=True)}, "no event's name"),
        ({"a": probe("send", event="hit")}, "it sends in every tick"),
        ({"a": probe("when", condition=True, event="hit", end_event="miss")}, "different types"),
        ({"a": probe("threshold", reading=1, event="odd")}, "has a field 'limit'"),
        ({"a": probe("velocity", every=wire("inputs.radius"))}, "can't be wired"),
        ({"a": probe("velocity", every=-1)}, "port 'every'"),
        ({"a": probe("view_cone")}, "it looks for nothing"),
        ({"a": probe("mass", object="x", tag="y")}, "its `object` is ignored"),
        ({"a": probe("overlap")}, "port 'within' has no value"),
        ({"a": field("gravity"), "b": field("gravity")}, "only 'b' counts"),
        ({"a": BUMP, "b": probe("threshold", reading=wire("a.impulse"))}, "stays on in between"),
        (
            {
                "a": BUMP | {"phase": "any"},
                "b": PRESS,
                "c": probe("threshold", reading=wire("a.impulse")),
            }
            | {"d": probe("send", event="hit", when=wire("c"), force=wire("b.impulse"))},
            "each reading of both",
        ),
    ],
)
def test_a_mistake_gets_one_message(write, nodes, message):
    (fault,) = faults(physics(write, nodes, events=EVENTS, inputs={"radius": 1.0}))
    assert message in fault and "node '" in fault


@pytest.mark.parametrize("kind", ["field.drag", "field.box", "probe.velocity"])
def test_other_kinds_refuse_its_nodes(write, kind):
    (fault,) = faults(write("a.graph.toml", toml(nodes={"a": {"type": kind}})))
    kinds = "particles, physics" if "field." in fault else "physics"
    assert fault.endswith(f"The kinds that take it: {kinds}.")


@pytest.mark.parametrize(
    ("signature", "message"),
    [
        ("(body: Body) -> float", "a field returns a Vec3"),
        ("(k: float, body: Body) -> Vec3", "first parameter"),
        ("(body: Body, context: Context) -> Vec3", "no memory or context"),
        ("(body: Body, tag: str) -> Vec3", "gives it a port 'tag'"),
        ("(probe: Probe, every: float) -> float", "gives it a port 'every'"),
    ],
)
def test_a_faulty_type_is_explained(write, signature, message):
    write("wirework.toml", 'name = "own"')
    write("nodes/own.py", f'from wirework.nodes import *\n@node("a.b")\ndef b{signature}: ...')
    assert message in faults(physics(write, {}))[0]


def guarded(write, **changes):
    states = {"calm": {"type": "chart.state", "transitions": [{"on": "seen", "to": "calm"}]}}
    states["calm"]["entry"] = {"to": "call"}
    states["call"] = {"type": "event.send", "event": "look"}
    write("mind.graph.toml", toml("statechart", nodes=states))
    nodes = {
        "eyes": probe("view_cone", target="hero", on=changes.get("on", "look")),
        "tell": probe("when", condition=wire("eyes.seen"), end_event=changes.get("end", "seen")),
        "pull": field("expression", expression="-position * k", tag=changes.get("tag", "good")),
    }
    scene = {"hero": thing(tags=["good"]), "mind": {"type": "mind.graph.toml"}}
    rig = {"children": changes.get("children", ["mind"])}
    scene |= {} if rig["children"] else {"elsewhere": thing("mind")}
    return rigged(write, nodes, scene, rig, inputs={"k": 1.0}).folder


def warnings_of(folder):
    workspace = Workspace(folder)
    found = project_warnings(workspace, map(workspace.compile, workspace.graphs))
    return [each.message for each in found if each.path.name == "rig.graph.toml"]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"on": "lok"}, "nobody sends 'lok'. Did you mean 'look'?"),
        ({"end": "seem"}, "nobody hears 'seem'. Did you mean 'seen'?"),
        ({"tag": "god"}, "no object in any scene has the tag 'god'. Did you mean 'good'?"),
        ({"children": []}, "no graph of 'rig' in main.scene.toml hears 'seen'"),
    ],
)
def test_the_projects_checks_see_its_events_and_tags(write, slip, message):
    (warning,) = warnings_of(guarded(write, **slip))
    assert message in warning


def test_renaming_follows_events_objects_nodes_and_inputs(write):
    folder = guarded(write)
    path = folder / "rig.graph.toml"
    for rename, *arguments in [
        (refactoring.rename_event, "look", "glance"),
        (refactoring.rename_event, "seen", "gone"),
        (refactoring.rename_node, folder / "main.scene.toml", "hero", "player"),
        (refactoring.rename_node, path, "eyes", "sight"),
        (refactoring.rename_declaration, path, "inputs", "k", "stiffness"),
        (refactoring.rename_declaration, path, "inputs", "stiffness", "mass"),
    ]:
        for file, text in rename(Workspace(folder), *arguments).texts.items():
            file.write_text(text, "utf-8")
    nodes = GraphFile.read(path).nodes
    assert nodes["sight"].keys == {"target": "player", "on": "glance"}
    assert nodes["tell"].keys == {"condition": wire("sight.seen"), "end_event": "gone"}
    assert nodes["pull"].keys["expression"] == "-position * stiffness"
    assert nodes["pull"].keys["stiffness"] == wire("inputs.mass")
    assert faults(path) == warnings_of(folder) == []


def test_the_manuals_examples_work(write, tmp_path, monkeypatch):
    page = (Path(__file__).parents[4] / "docs/physics.md").read_text("utf-8")
    *graphs, gauge = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    program, types = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    write("wirework.toml", 'name = "manual"')
    write("nodes/own.py", types)
    graphs.append(
        toml("physics", nodes={"a": {"type": "game.magnet"}, "b": {"type": "game.altitude"}})
    )
    assert [faults(write("a.graph.toml", each)) for each in graphs] == [[], [], []]
    write("gauge.graph.toml", gauge)
    monkeypatch.chdir(tmp_path)
    exec(program, {})  # noqa: S102
