import contextlib
import json
import random

import numpy as np
import pytest

from support.charts import state, to, wait
from support.coverage import GUARD, MOOD, ORDERS, measuring, write_project
from support.graphs import toml, wire
from support.random_charts import EVENTS, JUMPS
from support.random_games import game_chart, saved
from support.random_trees import FLAGS, PROBES, random_tree
from wirework.compiler import GraphError, load
from wirework.compiler.coverage import results, wording
from wirework.compiler.testing import Harness
from wirework.runtime import Context, RunawayError, World, trace
from wirework.runtime.crowds import uncompiled


def missed(coverage, name):
    graph = coverage.graphs[f"graphs/{name}.graph.toml"]
    return [text for _, text in wording.misses(graph)]


def put(value, **keys):
    return {"type": "variable.set", "variable": "x", "value": value, **keys}


def test_each_miss_has_its_line_and_its_authors_words(write):
    root = write_project(write, guard=GUARD, mood=MOOD, orders=ORDERS, unused=GUARD)
    write("tests/helper.graph.toml", GUARD)
    with measuring(root) as coverage:
        guard = load(root / "graphs/guard.graph.toml")()
        guard.send("saw_player")
        guard.advance(6)
        load(root / "graphs/mood.graph.toml")()(health=80)
        load(root / "graphs/orders.graph.toml")()(health=95)
    assert [" ".join(line.split()) for line in wording.report(coverage, lambda s: s[7:-11])] == [
        "states transitions rules branches actions reached",
        "graphs/guard.graph.toml 2/5 2/5 - 1/3 1/3 37%",
        "graphs/mood.graph.toml - - 1/2 - - 50%",
        "graphs/orders.graph.toml - - 1/2 - - 50%",
        "graphs/unused.graph.toml 0/5 0/5 - 0/3 0/3 0%",
        "all 2/10 2/10 2/4 1/6 1/6 22%",
        "",
        "Never reached:",
        "guard:12: transition patrol → flee, if health < 25",
        "guard:23: exit then of loud (noise > 3) → shout (and so 1 action)",
        "guard:30: state flee (and so 2 states, 2 transitions, 1 branch, 1 action)",
        "mood:18: rule moods.2: if health is low then mood is grim",
        "orders:6: rule hurt: if health < 25 then rest",
        "unused:1: nothing in it was reached (5 states, 5 transitions, 3 branches, 3 actions)",
    ]


def test_all_of_it_can_be_reached_alone_or_in_a_crowd(write):
    root = write_project(write, guard=GUARD)
    with measuring(root) as alone:
        for health, noise in ((100, 0), (10, 5)):
            guard = load(root / "graphs/guard.graph.toml")()
            guard.noise = noise
            guard.send("saw_player")
            for guard.health in (health, 100):
                guard.advance(7)
    with measuring(root) as together, uncompiled():
        guards = load(root / "graphs/guard.graph.toml").crowd(2)
        assert guards._singles is None
        guards.noise = np.array([0, 5])
        guards.send("saw_player")
        for health in ([100.0, 10.0], [100.0, 100.0]):
            guards.health = np.array(health)
            guards.advance(7)
    assert results.share(alone.items) == (16, 16) and together == alone


def test_rules_count_in_a_kernel_and_fuzzy_rules_there_are_not_measured(write):
    glad = {"type": "math.expression", "expression": "m > 5", "m": wire("feel")}
    feel = {"type": "graphs/mood.graph.toml", "health": 10.0}
    nodes = {"feel": feel, "glad": glad, "sad": state({"if": wire("glad"), "to": "sad"})}
    root = write_project(write, mood=MOOD, orders=ORDERS, chart=toml("statechart", nodes=nodes))
    for run in (
        lambda: load(root / "graphs/mood.graph.toml").crowd(1)(health=10.0),
        lambda: load(root / "graphs/chart.graph.toml").crowd(1).advance(0.1),
    ):
        with measuring(root) as coverage, uncompiled():
            run()
            load(root / "graphs/orders.graph.toml").crowd(2)(health=np.array([50.0, 10.0]))
        assert missed(coverage, "mood") == ["not measured inside a crowd's kernel (2 rules)"]
        assert results.share(coverage.graphs["graphs/mood.graph.toml"].items) == (0, 0)
        assert missed(coverage, "orders") == ["rule whole: if health > 90 then rest"]


def test_triggers_switches_and_the_uses_of_a_subgraph(write):
    nodes = {
        "begin": {"type": "on.start", "then": to("pick")},
        "knock": {"type": "on.event", "event": "knock", "then": to("open")},
        "open": put(1),
        "pick": {"type": "flow.switch", "value": wire("inputs.way"), "cases": ["a", "b", "c"]}
        | {"a": to("first"), "b": to("second")},
        "first": put(2),
        "second": put(3),
    }
    inner = toml("activity", inputs={"way": {"default": "a"}}, variables={"x": 0}, nodes=nodes)
    uses = {way: {"type": "graphs/inner.graph.toml", "way": way} for way in "ab"}
    outer = toml("statechart", nodes=uses | {"both": state(entry=to("a", "b"))})
    root = write_project(write, inner=inner, outer=outer)
    with measuring(root) as coverage:
        load(root / "graphs/outer.graph.toml")().advance(0.1)
    assert sorted(missed(coverage, "inner")) == [
        "exit c of pick",
        "exit else of pick",
        "trigger knock (on.event knock) (and so 1 action)",
    ]
    with measuring(root) as coverage, Harness(root / "tests/test_it.py") as wirework:
        wirework.stub("graphs/inner.graph.toml")
        wirework.graph("graphs/outer.graph.toml").advance(0.1)
    assert coverage.graphs["graphs/inner.graph.toml"].never_ran and not missed(coverage, "outer")


def test_a_trees_nodes_and_both_outcomes_of_its_conditions(write):
    def node(kind, *children, **keys):
        return {"type": f"behavior.{kind}", "children": list(children), **keys}

    nodes = {
        "top": node("selector", "off", "when_hurt", "usual"),
        "off": node("sequence", "unseen", bypass=True),
        "unseen": put(0),
        "when_hurt": node("guard", "escape", condition={"expr": "x > 5"}),
        "escape": node("sequence", "hide"),
        "hide": wait(1.0),
        "usual": node("sequence", "is_calm", "rest", "is_debug", "dump"),
        "is_calm": node("condition", condition={"expr": "x < 3"}),
        "rest": put(1),
        "is_debug": node("condition", condition=False),
        "dump": put(2),
    }
    root = write_project(write, tree=toml("behavior", variables={"x": 0}, nodes=nodes))
    with measuring(root) as coverage:
        load(root / "graphs/tree.graph.toml")().advance(0.1)
    assert missed(coverage, "tree") == [
        "condition when_hurt (x > 5) being true (and so 2 actions)",
        "condition is_calm (x < 3) being false",
        "the other way of condition is_debug (false) [left out: the condition is constant]",
        "node dump (variable.set) [left out: nothing can lead to it]",
    ]


def test_a_recognisers_states_count_though_a_restart_drops_them_at_once(write):
    nodes = {
        "ready": state({"on": "a", "to": "passing"}, {"on": "b", "to": "other"}),
        "passing": state({"to": "matched"}),
        "other": state({"on": "a", "to": "matched"}),
        "matched": state(type="chart.final"),
    }
    root = write_project(write, combo=toml("nfa", initial="ready", on_match="restart", nodes=nodes))
    with measuring(root) as coverage:
        load(root / "graphs/combo.graph.toml")().send("a")
    assert missed(coverage, "combo") == [
        "transition ready → other, on b",
        "state other (and so 1 transition)",
    ]


def test_what_the_compiler_left_out_is_listed_and_what_is_bypassed_is_not(write):
    nodes = {
        "a": state({"if": "1 > 2", "to": "b"}, {"on": "go", "to": "b"}, entry=to("skipped")),
        "b": state(),
        "skipped": put(1, bypass=True),
        "loose": put(2),
    }
    never = ORDERS.replace("health < 25", "1 > 2")
    chart = toml("statechart", initial="a", variables={"x": 0}, nodes=nodes)
    root = write_project(
        write, chart=chart, orders=never, broken=GUARD.replace("noise >", "nose >")
    )
    with measuring(root) as coverage:
        load(root / "graphs/chart.graph.toml")().send("go")
    assert missed(coverage, "chart") == [
        "transition a → b, if 1 > 2 [left out: its guard is always false]",
        "action loose (variable.set) [left out: no control wire leads to it, so it never runs]",
    ]
    assert missed(coverage, "orders")[1].startswith("rule hurt: if 1 > 2 then rest [left out: ")
    assert "doesn't compile: graphs/broken.graph.toml:22: " in missed(coverage, "broken")[0]


def test_only_debug_builds_of_this_project_count(write):
    root, other = write_project(write, guard=GUARD), write("other/wirework.toml", 'name = "other"')
    namesake = write("other/graphs/guard.graph.toml", GUARD)
    with measuring(root) as coverage:
        load(namesake)().advance(0.1)
        load(root / "graphs/guard.graph.toml", debug=False)().advance(0.1)
    assert other.exists() and [each.never_ran for each in coverage.graphs.values()] == [True]
    with trace.listen((records := []).append):
        load(namesake)().advance(0.1)
    assert not records  # a release build again


def test_the_file_is_read_back_and_a_bad_one_is_refused(write):
    with measuring(root := write_project(write, guard=GUARD)) as coverage:
        load(root / "graphs/guard.graph.toml")().advance(0.1)
    results.write(coverage, path := results.file_of(root))
    assert results.read(path) == coverage
    good = path.read_bytes()
    for content, said in (
        (json.dumps({"format": 2}).encode(), "needs a newer Wirework"),
        (good[: random.Random(0).randrange(len(good))], "no coverage file"),
        (good.replace(b'"missed"', b'"lost"'), "no coverage file"),
    ):
        path.write_bytes(content)
        with pytest.raises(GraphError, match=said):
            results.read(path)


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_random_graphs_agree_with_their_records(seed, write, tmp_path):
    root, dice, world = write_project(write), random.Random(seed), World()
    if seed % 2:
        write("nodes/probes.py", PROBES)
        flags, events = {flag: {"type": "bool"} for flag in FLAGS}, "xy"
        nodes, world, thing = random_tree(dice, 25), [], None
        path = write("it.graph.toml", toml("behavior", nodes=nodes, variables=flags))
    else:
        path, flags = saved(game_chart(seed, tmp_path), tmp_path, seed), ["level"]
        events, _, thing = [*EVENTS, *JUMPS], world.add("post"), world.add("self")

    records, kinds = [], ["entered", "fired", "ran", "tried"]
    with measuring(root) as coverage, trace.listen(records.append, kinds):
        graph = load(path)(Context(world=world, object=thing))
        with contextlib.suppress(RunawayError):
            for name in dice.choices([*flags], k=20):
                setattr(graph, name, type(getattr(graph, name))(dice.choice([0, 0.25, 3])))
                graph.send(dice.choice(events))
                graph.advance(0.05)
    sorts = {"entered": "state", "fired": "transition", "ran": "action"}
    own = [each for each in records if each.source == path.name]
    told = {(sorts[each.kind], each.node, each.value) for each in own if each.kind in sorts}
    items = [each for each in coverage.graphs[path.name].items if each.status == "reached"]
    reached = {(each.sort, each.node, each.part) for each in items}
    if seed % 2:
        tried = (each for each in own if each.kind == "tried")
        told |= {("branch", each.node, str(each.value.held).lower()) for each in tried}
        for _ in nodes:  # a node has run if anything in it has
            busy = {node for _, node, _ in told}
            above = (n for n, e in nodes.items() if busy & {n, *e.get("children", ())})
            told |= {("action", name, None) for name in above}
    else:
        reached = {each for each in reached if each[0] != "branch"}
    assert told and reached == told and not any(each.never for each in items)
