import math
import re
from pathlib import Path

import pytest

from support.graphs import ruff, toml, wire
from wirework.compiler import GraphError, load
from wirework.compiler.replaying import folder_for, game_maker
from wirework.compiler.testing import expect
from wirework.runtime import Vec3
from wirework.runtime.replay import Replay, Timeline, Trace

HALF = toml(
    inputs={"x": {"type": "float"}},
    outputs={"half": {"expr": "x / 2"}, "back": {"expr": "-x"}},
)
SUMS = toml(
    inputs={"x": {"type": "float"}},
    nodes={
        "folded": {"type": "math.add", "a": 1.0, "b": 2.0},
        "inline": {"type": "math.multiply", "a": wire("inputs.x"), "b": wire("folded")},
        "formula": {"type": "math.expression", "expression": "x + k", "k": wire("inline")},
        "dice": {"type": "random.number"},
        "last": {"type": "time.previous", "value": wire("inputs.x")},
        "parts": {"type": "half.graph.toml", "x": wire("inputs.x")},
    },
    outputs={
        **{name: wire(name) for name in ("inline", "formula", "dice", "last")},
        **{name: wire(f"parts.{name}") for name in ("half", "back")},
    },
)
ERRAND = """
    kind = "statechart"
    initial = "going"
    variables = { left = 0.0, lucky = false }
    [nodes]
    inner = { type = "inner.graph.toml", done = { to = "note" } }
    home = { type = "chart.state" }
    stuck = { type = "chart.state" }
    [nodes.going]
    type = "chart.state"
    entry = { to = "walk" }
    transitions = [{ on = "halt", to = "stuck" }]
    [nodes.walk]
    type = "move.to"
    point = [90, 0, 0]
    arrived = { to = "toss" }
    blocked = { to = "stuck" }
    [nodes.toss]
    type = "flow.branch"
    condition = { expr = "lucky" }
    then = { to = "home" }
    else = { to = "inner" }
    [nodes.note]
    type = "variable.set"
    variable = "left"
    value = { from = "inner.count" }
    then = { to = "home" }
    """
INNER = toml("statechart", variables={"count": 0.0}, nodes={"s": {"type": "chart.state"}})


@pytest.fixture
def sums(write):
    write("half.graph.toml", HALF)
    return write("sums.graph.toml", SUMS)


@pytest.fixture
def errand(write):
    write("inner.graph.toml", INNER)
    return write("errand.graph.toml", ERRAND)


def test_folded_inline_remembering_and_called_nodes_and_expressions(alone, sums, tmp_path):
    folded = alone.stub("folded", 10)
    formula = alone.stub("formula", lambda x, k: 100 * x + k)
    alone.stub("random.number", 0.25)
    alone.stub("last", 7)
    parts = alone.stub("half.graph.toml", {"half": 9})
    graph = alone.graph(sums)
    assert tuple(graph(x=2)) == (20, 220, 0.25, 7, 9, 0)
    folded.answer = 1
    assert graph(x=3).inline == 3
    expect(graph).to_have(formula=303)
    expect(folded).to_have_been_called(times=2, a=1, b=2)
    expect(formula).to_have_been_called(times=1, x=3)
    expect(parts).not_to_have_been_called(x=4)
    with pytest.raises(AssertionError, match=r"happened 0 times\n.*called parts\(x=2\)"):
        expect(parts).to_have_been_called(x=4)
    assert load(sums)()(x=2.0).formula == load(sums, debug=True)()(x=2.0).formula == 8
    (stubbed,) = (tmp_path / "build/tests/builds").iterdir()
    assert ruff("check", stubbed) + ruff("format", "--check", stubbed) == ""


def test_a_stubbed_build_is_kept_whatever_the_answer(harness, sums, monkeypatch):
    for answer in (1, 2):
        (wirework := harness("test_it.py")).stub("inline", answer)
        assert wirework.graph(sums)(x=0).inline == answer
        monkeypatch.delattr("wirework.compiler.testing.builds._compile", raising=False)


def test_mistakes_in_stubs_are_named(harness, sums, errand):
    def attempt(node, answer=None, path=sums, **options):
        (wirework := harness("test_it.py")).stub(node, answer, **options)
        graph = wirework.graph(path)
        return graph(x=1) if path == sums else graph.advance(1)

    for error, told, arguments, options in (
        (LookupError, "Did you mean 'inline'", ["inlin"], {}),
        (LookupError, "Did you mean 'math.add'", ["math.ad"], {}),
        (TypeError, "takes a float, and was given 'many'", ["inline", "many"], {}),
        (LookupError, "no port 'c'", ["inline", lambda c: c], {}),
        (TypeError, "is no action", ["inline"], {"after": 1}),
        (TypeError, "with a dict", ["parts", 3], {}),
        (LookupError, "Did you mean 'half'", ["parts", {"hlaf": 3}], {}),
        (LookupError, "Did you mean 'arrived'", ["walk", "arived", errand], {}),
        (GraphError, "node 'home': .* can't be stubbed", ["home", None, errand], {}),
    ):
        with pytest.raises(error, match=told):
            attempt(*arguments, **options)
    (late := harness("test_it.py")).graph(sums)
    late.stub("inline")
    with pytest.raises(AssertionError, match="Stub first"):
        late._finish()


def test_actions_take_their_time_their_exits_and_give_their_outputs(alone, errand):
    walk, toss = alone.stub("walk", after=2), alone.stub("toss", False)
    alone.stub("inner", outputs={"count": 4}, after=1)
    graph = alone.graph(errand)
    graph.advance(1)
    saved = graph.snapshot()
    expect(graph, within=5).to_be_in("home")
    assert (graph.tick, graph["left"], graph.object.position) == (180, 4, Vec3())
    expect(walk).to_have_been_called(times=1, point=(90, 0, 0))
    expect(toss).to_have_been_called(condition=False)
    graph.restore(saved)
    toss.answer = True
    expect(graph, within=5).to_be_in("home")
    assert (graph.tick, graph["left"]) == (120, 0)

    walk.answer, walk.after = "blocked", 0
    expect(alone.graph(errand).at(1)).to_be_in("stuck")
    walk.after = math.inf
    expect(graph := alone.graph(errand), during=3).to_be_in("going")
    with pytest.raises(AssertionError, match="it wasn't"):
        expect(walk).to_have_been_cancelled()
    graph.send("halt")
    expect(walk).to_have_been_cancelled()


def test_a_trace_replays_with_none_of_the_tests_answers(harness, errand):
    wirework = harness("test_it.py")
    wirework.stub("walk", lambda: "arrived", after=0.5)
    wirework.stub("inner", outputs={"count": 4}, after=1)
    graph = wirework.graph(errand)
    graph.at(20)["left"] = 1.5
    graph.advance(3)
    (path,), last = wirework._write_traces(), graph.snapshot()
    wirework.__exit__(None)
    make = game_maker(file := Trace(path), folder_for(file), debug=True)
    assert Replay(file, make).run() is None
    timeline = Timeline.open(file, make)
    timeline.seek(50)
    assert timeline.game.graph.left == 1.5
    timeline.seek(timeline.last)
    assert timeline.game.snapshot() == last and timeline.game.graph.left == 4


def test_a_trees_condition_and_leaf(alone, write):
    nodes = {
        "any": {"type": "behavior.selector", "children": ["both", "idle"]},
        "both": {"type": "behavior.sequence", "children": ["sees", "walk"]},
        "sees": {"type": "behavior.condition", "condition": False},
        "walk": {"type": "move.to", "point": [9, 0, 0]},
        "idle": {"type": "flow.wait", "seconds": 0.1},
    }
    sees, _ = alone.stub("sees", False), alone.stub("walk", "blocked", after=1)
    tree = alone.graph(write("tree.graph.toml", toml("behavior", nodes=nodes)))
    expect(tree, during=0.5).not_to_have_run("walk")
    sees.answer = True
    expect(tree, within=0.2).to_be_in("walk")
    expect(tree, within=1.05).to_be_in("idle")


def test_triggers_loops_and_entries(alone, write):
    nodes = {
        "knock": {"type": "on.event", "event": "knock", "then": {"to": "often"}},
        "often": {"type": "flow.repeat", "times": 5, "body": {"to": "a"}, "done": {"to": "b"}},
        "go": {"type": "on.start", "then": {"to": "gate.open"}},
        "gate": {"type": "flow.gate"},
        **{name: {"type": "event.send", "event": name} for name in "ab"},
    }
    gate, *_ = alone.stub("gate"), alone.stub("knock", after=1), alone.stub("often")
    graph = alone.graph(write("door.graph.toml", toml("activity", nodes=nodes)))
    graph.advance(3)
    assert [(e.tick, e.name) for e in graph.history if e.verb == "sent"] == [(60, "b")]
    assert [each.node for each in gate.calls] == ["gate.open"]


def test_probes_and_fields(alone, write):
    nodes = {
        "speed": {"type": "probe.velocity"},
        "weight": {"type": "probe.mass"},
        "touch": {"type": "probe.contact"},
        "wind": {"type": "field.expression", "expression": "vec3(1, 0, 0)"},
    }
    path = write("p.graph.toml", toml("physics", nodes=nodes, outputs={"v": wire("speed.length")}))
    alone.stub("speed", {"length": 3}), alone.stub("weight", 80)
    touch, wind = alone.stub("touch"), alone.stub("wind")
    graph = alone.graph(path)
    assert graph().v == 3
    touch.answer = [{"object": "wall"}]
    expect(graph, within=0.1).to_have({"touch.object": "wall"}, weight=80)
    assert graph.instance._fields is None
    with pytest.raises(TypeError, match="has no calls"):
        expect(wind)


@pytest.mark.filterwarnings("ignore:.*agent by agent")
def test_in_a_scene_a_name_must_be_of_one_graph_and_a_crowd_is_stubbed_too(harness, write):
    nodes = {
        "s": {"type": "chart.state", "tick": {"to": "keep"}},
        "keep": {"type": "variable.set", "variable": "n", "value": wire("dice")},
        "dice": {"type": "random.number"},
    }
    for name in "ab":
        write(f"{name}.graph.toml", toml("statechart", variables={"n": 0.0}, nodes=nodes))
    objects = {
        "thing": {"type": "scene.object", "children": ["a", "b"]},
        "herd": {"type": "scene.crowd", "count": 3, "children": ["many"]},
        **{name: {"type": f"{name}.graph.toml"} for name in "ab"},
        "many": {"type": "b.graph.toml"},
    }
    write("main.scene.toml", toml("scene", nodes=objects))
    (vague := harness("test_it.py")).stub("dice", 5)
    with pytest.raises(LookupError, match="Say which, with `graph=`"):
        vague.game("main.scene.toml")
    dice = (wirework := harness("test_it.py")).stub("dice", 5, graph="b.graph.toml")
    game = wirework.game("main.scene.toml").at(1)
    assert game.graph("thing/a")["n"] < 1 and game.graph("thing/b")["n"] == 5
    expect(herd := game.crowd("herd")).to_have(n=5)
    expect(herd).to_be_in("s")
    herd.n[1] = 9
    expect(herd).to_have(n=lambda n: n > 6, at_least=1, at_most=1)
    with pytest.raises(AssertionError, match=r"all of herd/many .* 2 of 3\n  Agent 1 has n=9\n"):
        expect(herd).to_have(n=5)
    with pytest.raises(AssertionError, match=r"none of .*\n  Agent 0 is in s\n  It has 3 in s"):
        expect(herd).not_to_be_in("s")
    with pytest.raises(LookupError, match="no state 't'"):
        expect(herd).not_to_be_in("t")
    herd.n[1] = 5
    expect(game.object("thing")).to_have(scale=herd.n / 5 + 1e-6)
    assert sorted(each.graph for each in dice.calls)[::3] == ["herd/many#0", "thing/b"]
    with pytest.raises(LookupError, match="has several graphs"):
        game.graph("thing")
    with pytest.raises(LookupError, match="Did you mean 'thing'"):
        game.object("thnig")
    (path,) = wirework._write_traces()
    file = Trace(path)
    assert Replay(file, game_maker(file, folder_for(file))).run() is None


def example(page):
    text = (Path(__file__).parents[3] / "docs" / page).read_text("utf-8")
    return re.findall(r"```toml\n(.*?)```", text, re.DOTALL)[0]


def test_a_trees_branch_is_a_leaf_that_ends_at_once_or_takes_its_time(harness, write):
    nodes = {
        "any": {"type": "behavior.selector", "children": ["armed", "idle"]},
        "armed": {"type": "behavior.guard", "condition": True, "children": ["fight"]},
        "fight": {"type": "behavior.sequence", "children": ["shout"]},
        "shout": {"type": "event.send", "event": "charge"},
        "idle": {"type": "flow.wait", "seconds": 0.1},
    }
    path = write("tree.graph.toml", toml("behavior", nodes=nodes))
    fight = (wirework := harness("test_it.py")).stub("fight", False)
    tree = wirework.graph(path).at(1)
    expect(tree).to_be_in("idle")
    fight.answer, fight.after = "success", 1
    expect(tree, within=0.2).to_be_in("fight")
    expect(tree, during=0.9).to_be_in("fight")
    expect(tree, within=0.2).to_have_finished("success")
    expect(tree).not_to_have_run("shout")
    expect(tree).to_have_run("fight", "idle", "fight")
    (wirework := harness("test_it.py")).stub("any", "failure")
    expect(wirework.graph(path).at(1)).to_have_finished("failure")


def test_rules_and_facts(harness, write, tmp_path):
    nodes = {
        "hurt": {"type": "rules.rule", "when": [{"expr": "health < 25"}]},
        "weak": {"type": "rules.fact", "rules": [wire("hurt")]},
        "run": {"type": "rules.rule", "when": [wire("weak")], "gives": "flee"},
        "plan": {"type": "rules.fact", "rules": [wire("run")], "default": "stay"},
    }
    text = toml("rules", inputs={"health": 100.0}, nodes=nodes, outputs={"plan": wire("plan")})
    path = write("mind.graph.toml", text)
    hurt = (wirework := harness("test_it.py")).stub("hurt")
    mind = wirework.graph(path)
    assert mind(health=90).plan == "flee" and mind.instance.why("plan").chain == ["hurt", "run"]
    expect(hurt).to_have_been_called(times=1, health=90)
    hurt.answer = False
    assert mind(health=1).plan == "stay"
    mind.forget()
    expect(hurt).not_to_have_been_called()

    (wirework := harness("test_it.py")).stub("weak", lambda health: health > 50)
    mind = wirework.graph(path)
    assert [mind(health=each).plan for each in (1, 90)] == ["stay", "flee"]
    expect(mind).not_to_have_run("hurt")
    plan = (wirework := harness("test_it.py")).stub("plan", "flee")
    mind = wirework.graph(path)
    assert mind().plan == "flee"
    plan.answer = "flea"
    with pytest.raises(TypeError, match="was given 'flea'"):
        mind()
    assert ruff("check", tmp_path / "build/tests/builds") == ""


def test_fuzzy_variables_terms_rules_and_outputs(harness, write):
    path = write("tipper.graph.toml", example("fuzzy.md"))

    def tip(node, answer=None, service=5.0):
        (wirework := harness("test_it.py")).stub(node, answer)
        return wirework.graph(path)(service=service, food=9.0).tip

    assert tip("service", 10) == pytest.approx(25)
    assert tip("great", 1) == tip("tipping.3") == tip("tipping.3", 7) > 19
    assert tip("tip", lambda food: 2 * food) == 18
    for node in ("tipping", "cheap"):
        with pytest.raises(GraphError, match=f"node '{node}': .* can't be stubbed. Stub a rule"):
            tip(node)


def test_a_networks_end_and_what_prepares_its_input(harness, write):
    nodes = {
        "twice": {"type": "math.multiply", "a": wire("inputs.x"), "b": 2.0},
        "hidden": {"type": "network.layer", "size": 2, "inputs": [wire("twice")]},
        "plan": {"type": "network.classes", "classes": ["hide", "run"], "inputs": [wire("hidden")]},
        "pace": {"type": "network.neuron", "inputs": [wire("hidden")]},
    }
    outputs = {"plan": wire("plan.value"), "sure": wire("plan.confidence"), "pace": wire("pace")}
    path = write("n.graph.toml", toml("network", inputs={"x": 1.0}, nodes=nodes, outputs=outputs))
    real = load(path)()
    plan = (wirework := harness("test_it.py")).stub("plan", "run")
    wirework.stub("twice", 6)
    network = wirework.graph(path)
    assert tuple(network(x=0)) == ("run", 0, real(x=3.0).pace) != ("run", 0, real(x=0.0).pace)
    plan.answer = {"value": "hide", "confidence": 0.5}
    assert tuple(network())[:2] == ("hide", 0.5)
    expect(plan).to_have_been_called(times=2)
    (wirework := harness("test_it.py")).stub("pace", 4)
    assert wirework.graph(path)().pace == 4
    (wirework := harness("test_it.py")).stub("hidden")
    with pytest.raises(GraphError, match="only other layers read it"):
        wirework.graph(path)


def test_states_and_actions_inside_a_subgraph(harness, errand, write):
    (wirework := harness("test_it.py")).stub("walk", after=1)
    graph = wirework.graph(errand)
    expect(graph, during=0.5).not_to_be_in("inner/s")
    expect(graph, within=1).to_be_in("inner/s")
    expect(graph).to_have_entered("going", "inner/s")
    with pytest.raises(AssertionError, match="running inner, where inner is in s"):
        expect(graph).to_be_in("home")
    with pytest.raises(LookupError, match="Did you mean 'inner/s'"):
        expect(graph).not_to_have_entered("s")
    nodes = {"go": {"type": "on.start", "then": {"to": "job"}}, "job": {"type": errand.name}}
    outer = wirework.graph(write("outer.graph.toml", toml("activity", nodes=nodes)))
    expect(outer, within=1.1).to_be_in("job/inner/s")
    expect(outer).to_have_run("job/walk", "job/toss")
