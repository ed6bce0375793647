import os

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from support.graphs import faults, toml, wire
from support.projects import create_watch
from support.random_graphs import ROWS, graphs, written
from wirework.compiler import GraphError, load, load_game, refactoring
from wirework.compiler.workspace import Workspace
from wirework.graphs import EditError, GraphFile


@pytest.fixture
def outpost(tmp_path):
    return create_watch(tmp_path / "outpost")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.toml")}


def walk_of(project):
    game = load_game(project)
    game.advance(3.5)
    (brain,) = game.graphs.values()
    return brain.context.object.position


@pytest.mark.parametrize(
    ("call", "changed", "python"),
    [
        ("input graphs/pace.graph.toml stamina energy", ["pace", "guard"], ""),
        ("input graphs/guard.graph.toml route 路线", ["guard"], ""),
        ("output graphs/pace.graph.toml speed pace", ["pace"], ""),
        ("variable graphs/guard.graph.toml stamina vigour", ["guard"], ""),
        ("node graphs/guard.graph.toml resting asleep", ["guard"], '["resting"]'),
        ("node scenes/yard.scene.toml guard sentry", ["yard"], '"guard/brain"'),
        ("event . alarm bell", ["guard"], 'guard.send("alarm")'),
        ("file graphs/pace.graph.toml gait.graph.toml", ["guard"], ""),
        ("file graphs/guard.graph.toml ai/watch.graph.toml", ["yard"], "guard.graph.toml"),
        ("file scenes/yard.scene.toml court.scene.toml", ["wirework"], ""),
        ("file graphs/pace.graph.toml gait", ["guard"], ""),
        ("file graphs/pace.graph.toml parts/", ["guard"], ""),
    ],
)
def test_the_game_plays_the_same_after_a_rename(cli, outpost, monkeypatch, call, changed, python):
    monkeypatch.chdir(outpost)
    walk, before = walk_of(outpost), contents(outpost)
    assert cli("rename", *call.split(), "--dry-run").code == 0 and contents(outpost) == before
    result = cli("rename", *call.split())
    assert result.code == 0 and python in result.err
    after = contents(outpost)
    names = [
        path.name.partition(".")[0]
        for path in before
        if after.get(path, before[path]) != before[path]
    ]
    assert sorted(names) == sorted(changed)
    assert cli("check", ".").out.endswith("0 errors, 0 warnings.\n") and walk_of(outpost) == walk


def test_a_name_changes_in_expressions_only_where_it_is_that_value(write):
    nodes = {
        "hidden": {"type": "math.expression", "expression": "max + 1", "max": 100},
        "clash": {"type": "math.expression", "expression": "max - top", "top": 1},
        "plain": {"type": "math.expression", "expression": "len('é max') + max(max,\n max)  # max"},
    }
    outputs = {name: wire(name) for name in nodes} | {"direct": {"expr": "max*2"}}
    path = write("a.graph.toml", toml(inputs={"max": 7}, nodes=nodes, outputs=outputs))
    refactoring.carry_out(
        refactoring.rename_declaration(Workspace(path), path, "inputs", "max", "top")
    )
    assert load(path)()(top=3) == (101, 2, 8, 6)
    assert (
        GraphFile.read(path).nodes["plain"].keys["expression"]
        == "len('é max') + max(top,\n top)  # max"
    )
    with pytest.raises(EditError, match="couldn't read 'a b'"):
        refactoring.rename_declaration(Workspace(path), path, "inputs", "top", "a b")


def test_events_and_objects_are_followed_through_the_inputs_that_carry_them(write, tmp_path):
    write("wirework.toml", 'scene = "main.scene.toml"\n[events]\nhail = {} # why')
    nodes = {
        "s": {
            "type": "chart.state",
            "entry": {"to": "say"},
            "transitions": {"on": ["hail"], "to": "s"},
        },
        "say": {
            "type": "event.send",
            "event": wire("inputs.word"),
            "receiver": wire("inputs.whom"),
        },
        "unknown": {"type": "text.length", "text": "hail"},
    }
    chart = write(
        "a.graph.toml",
        toml(
            "statechart", inputs={"word": {"default": "hail"}, "whom": {"type": "str"}}, nodes=nodes
        ),
    )
    nodes = {
        "gate": {"type": "scene.object", "children": ["bell", "brain"]},
        "bell": {"type": "scene.object"},
        "brain": {"type": "a.graph.toml", "word": "hail", "whom": "gate/bell"},
    }
    scene = write("main.scene.toml", toml("scene", nodes=nodes))
    plan = refactoring.rename_event(Workspace(tmp_path), "hail", "greet")
    refactoring.carry_out(plan)
    refactoring.carry_out(refactoring.rename_node(Workspace(tmp_path), scene, "gate", "door"))
    _start, *sent = load_game(tmp_path).snapshot()["events"]
    assert sent == [["greet", "door/bell", "door/brain", {}]]
    assert [each.node for each in plan.leftovers] == ["unknown"]
    assert (
        chart.read_text().count("greet") == 2
        and "greet = {} # why" in (tmp_path / "wirework.toml").read_text()
    )


def test_renaming_an_object_follows_the_relative_paths_through_it(write, tmp_path):
    paths = {"a": "./sword", "b": "../hero/sword/tip", "c": "./swordsman", "d": ".."}
    nodes = {name: {"type": "object.destroy", "object": path} for name, path in paths.items()}
    nodes["s"] = {"type": "chart.state", "exit": [{"to": name} for name in paths]}
    chart = write("mind.graph.toml", toml("statechart", nodes=nodes))
    objects = {
        "hero": {"type": "scene.object", "children": ["mind", "sword"]},
        "sword": {"type": "scene.object"},
        "mind": {"type": "mind.graph.toml"},
    }
    scene, before = write("main.scene.toml", toml("scene", nodes=objects)), chart.read_text()
    refactoring.carry_out(refactoring.rename_node(Workspace(tmp_path), scene, "sword", "axe"))
    assert chart.read_text() == before.replace('/sword"', '/axe"').replace("/sword/", "/axe/")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("node graphs/guard.graph.toml restin x", "Did you mean 'resting'?"),
        ("node graphs/guard.graph.toml resting walk", "already a node"),
        ("variable graphs/guard.graph.toml stamina speed", "already declared"),
        ("event . alarm dismissed", "already an event"),
        ("file graphs/pace.graph.toml guard.graph.toml", "already a file"),
        ("file graphs/pace.graph.toml pace.txt", "ends in"),
        ("file graphs/pace.graph.toml pace.scene.toml", "a scene's file ends in"),
        ("file graphs/pace.graph.toml Guard", "already a file"),
        ("file graphs/pace.graph.toml CON", "not allowed on every system"),
        ("file graphs/pace.graph.toml build/pace.graph.toml", "doesn't look for graphs"),
        ("file wirework.toml other.graph.toml", "no graph"),
        ("node . a b", "no graph"),
        ("output graphs/dusk.graph.toml screen picture", "that name stays"),
    ],
)
def test_a_rename_that_cannot_be_made_changes_nothing(cli, outpost, monkeypatch, call, message):
    monkeypatch.chdir(outpost)
    before, result = contents(outpost), cli("rename", *call.split())
    assert result.code == 1 and message in result.err and contents(outpost) == before


def test_a_write_that_fails_half_way_is_taken_back(outpost, monkeypatch):
    pace, before, access = outpost / "graphs/pace.graph.toml", contents(outpost), os.access
    plan = refactoring.rename_declaration(Workspace(pace), pace, "inputs", "stamina", "energy")
    monkeypatch.setattr(os, "access", lambda at, mode: at != [*plan.texts][1] and access(at, mode))
    with pytest.raises(GraphError, match="nothing was changed: the file is read-only"):
        refactoring.carry_out(plan)
    assert contents(outpost) == before


def test_a_move_that_fails_takes_back_the_writes_and_the_new_folder(outpost, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "in use by another program")

    pace, before = outpost / "graphs/pace.graph.toml", contents(outpost)
    plan = refactoring.rename_file(Workspace(pace), pace, outpost / "new/gait.graph.toml")
    monkeypatch.setattr(type(pace), "rename", refuse)
    with pytest.raises(GraphError, match="nothing was changed: in use"):
        refactoring.carry_out(plan)
    assert contents(outpost) == before and not (outpost / "new").exists()


def results(path, rows):
    instance = load(path)()
    try:
        return repr([tuple(instance(**row)) for row in rows])
    except (ArithmeticError, ValueError):
        return None


@settings(max_examples=60)
@given(graphs(True), graphs(False), ROWS, st.data())
def test_collapsing_and_expanding_change_no_result(tmp_path, outer, inner, rows, data):
    path = written(tmp_path, outer, inner)
    assume(expected := results(path, rows))
    chosen = data.draw(st.sets(st.sampled_from(list(outer["nodes"])), min_size=1))
    try:
        refactoring.carry_out(
            refactoring.collapse(
                Workspace(path), path, chosen, path.parent / "deep/part.graph.toml"
            )
        )
    except EditError as error:
        assert "cycle" in str(error)  # the data leaves the selection and comes back
        return
    assert GraphFile.read(path).nodes.keys() == outer["nodes"].keys() - chosen | {"part"}
    assert results(path, rows) in (expected, None)  # a subgraph computes all its outputs
    refactoring.carry_out(refactoring.expand(Workspace(path), path, "part"))
    assert GraphFile.read(path).nodes.keys() == outer["nodes"].keys()
    assert results(path, rows) == expected


def test_expressions_keep_reading_the_graphs_values_across_the_edge(write, tmp_path):
    nodes = {"a": {"type": "math.expression", "expression": "x * gain + b", "b": {"expr": "x + 1"}}}
    path = write(
        "a.graph.toml",
        toml(inputs={"x": 2.0}, variables={"gain": 10}, nodes=nodes, outputs={"y": wire("a")}),
    )
    refactoring.carry_out(
        refactoring.collapse(Workspace(path), path, ["a"], tmp_path / "part.graph.toml")
    )
    assert load(path)()(x=3.0).y == 34
    path.write_text(path.read_text().replace('{ from = "variables.gain" }', "100"))
    refactoring.carry_out(refactoring.expand(Workspace(path), path, "part"))
    assert load(path)()(x=3.0).y == 304


def test_passes_collapse_into_a_render_graph_whose_ports_can_be_exposed(outpost):
    dusk, part = outpost / "graphs/dusk.graph.toml", outpost / "graphs/lit.graph.toml"
    tree = ["canvas", "main", "opaque", "sky", "transparent"]
    refactoring.carry_out(refactoring.collapse(Workspace(dusk), dusk, tree, part))
    refactoring.carry_out(refactoring.expose(Workspace(part), part, "sky", "color"))
    inputs = GraphFile.read(part).inputs
    assert (inputs["sun"]["type"], inputs["color"]["type"]) == ("SunShadow", "color")
    assert inputs["color"]["default"].startswith("#") and faults(dusk) == []


def test_a_second_output_does_not_break_wires_that_named_none(outpost):
    pace, walk = outpost / "graphs/pace.graph.toml", walk_of(outpost)
    refactoring.carry_out(
        refactoring.expose(Workspace(pace), pace, "share", "value", is_output=True)
    )
    assert list(GraphFile.read(pace).outputs) == ["speed", "share"] and walk_of(outpost) == walk


def test_states_and_actions_cannot_be_collapsed(outpost):
    guard = outpost / "graphs/guard.graph.toml"
    with pytest.raises(EditError, match="not 'walk'"):
        refactoring.collapse(Workspace(guard), guard, ["walk"], outpost / "x.graph.toml")


def test_collapsing_keeps_an_inputs_default_and_does_not_capture_a_constant(write, tmp_path):
    nodes = {
        "pi": {"type": "math.constant", "value": 5.0},
        "sum": {"type": "math.expression", "expression": "pi + x + y", "y": wire("pi")},
    }
    path = write("a.graph.toml", toml(inputs={"x": 1.0}, nodes=nodes, outputs={"z": wire("sum")}))
    part, before = tmp_path / "part.graph.toml", load(path)()()
    refactoring.carry_out(refactoring.collapse(Workspace(path), path, ["sum"], part))
    assert load(path)()() == before and GraphFile.read(part).inputs["x"]["default"] == 1


@pytest.mark.parametrize(("kind", "value"), [("color", "#ff8000"), ("vec3", 2), ("float", 2)])
def test_expanding_keeps_the_type_of_a_typed_value(write, kind, value):
    write("part.graph.toml", toml(inputs={"v": {"type": kind}}, outputs={"y": wire("inputs.v")}))
    nodes = {"part": {"type": "part.graph.toml", "v": value}}
    path = write("a.graph.toml", toml(nodes=nodes, outputs={"y": wire("part")}))
    before = load(path)()().y
    refactoring.carry_out(refactoring.expand(Workspace(path), path, "part"))
    after = load(path)()().y
    assert (type(after), after) == (type(before), before)
