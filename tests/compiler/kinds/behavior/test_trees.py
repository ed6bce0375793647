from collections import Counter

import pytest

from support.charts import note, say, state, to, wait
from support.games import game_of
from support.graphs import faults, through_json, wire
from wirework.compiler import load
from wirework.runtime import Blackboard, Clock, Context, RunawayError, SnapshotError
from wirework.runtime.actor import NEVER

HEALTH = {"health": {"type": "int", "default": 100}}


def branch(kind, *children, **keys):
    return {
        "type": f"behavior.{kind}",
        **({"children": list(children)} if children else {}),
        **keys,
    }


def holds(expression, *child):
    return branch("guard" if child else "condition", *child, condition={"expr": expression})


def hear(event, **keys):
    return {"type": "event.wait", "event": event, **keys}


GUARD = {
    "root": branch("selector", "when_hurt", "patrol", reactive=True),
    "when_hurt": holds("health < 25", "flee"),
    "flee": wait(9),
    "patrol": branch("sequence", "walk", "report"),
    "walk": wait(1),
    "report": note("lap"),
}


@pytest.fixture
def tree(graph):
    return lambda nodes, **sections: load(graph("behavior", nodes, **sections))


def test_it_starts_at_once_and_names_what_is_running(tree):
    guard = tree(GUARD, variables=HEALTH)()
    assert (guard.states, guard.running) == (["walk"], ["patrol", "root", "walk"])
    guard.advance(0.5)
    guard.health = 10
    guard.advance(1 / 60)
    assert (guard.states, guard.running) == (["flee"], ["flee", "root", "when_hurt"])
    guard.stop()
    assert (guard.running, guard.finished, guard.outcome, guard.log) == ([], True, None, [])


def test_it_starts_over_in_the_tick_after_its_root_ends(tree):
    guard = tree(GUARD, variables=HEALTH)()
    guard.advance(1)
    assert (guard.states, guard.outcome, guard.finished) == ([], "success", False)
    guard.advance(1 / 60)
    assert guard.states == ["walk"]
    guard.advance(1)
    assert guard.log == ["lap", "lap"]


def test_it_ends_with_its_root_if_the_file_says_so_or_at_a_halt(tree):
    guard = tree(GUARD, variables=HEALTH, repeat=False)()
    guard.advance(5)
    assert (guard.log, guard.finished, guard.outcome) == (["lap"], True, "success")
    halting = tree({**GUARD, "flee": {"type": "flow.halt"}}, variables=HEALTH, name="halting")()
    halting.health = 0
    halting.advance(5)
    assert (halting.log, halting.finished, halting.running) == ([], True, [])


def test_a_tree_whose_leaves_sleep_asks_for_no_ticks(tree):
    nodes = {
        "root": branch("parallel", "limit", "steps"),
        "limit": branch("timeout", "listen", seconds=50),
        "listen": hear("go"),
        "steps": branch("sequence", "pause", "for_ever", "unused"),
        "pause": wait(10),
        "for_ever": hear("never"),
        "unused": note("unused"),
    }
    agent = tree(nodes)()
    agent.advance(1)
    assert (agent._wake, agent.states) == (600, ["listen", "pause"])
    agent.advance(10)
    assert agent._wake == 3000
    agent.send("go")
    agent.advance(1)
    assert (agent._wake, agent.states) == (NEVER, ["for_ever"])


def test_a_repeated_wait_misses_no_event_and_reads_its_payload(tree):
    nodes = {
        "root": branch("repeat", "answer"),
        "answer": branch("sequence", "hit", "cry"),
        "hit": hear("hurt", condition={"expr": "hurt.value > 1"}),
        "cry": say("hurt.value"),
    }
    agent = tree(nodes, events={"hurt": {"type": "int"}})()
    for damage in (5, 1, 7):
        agent.send("hurt", value=damage)
    assert agent.log == ["5", "7"]


def test_a_delayed_event_comes_on_time_in_the_middle_of_a_long_action(tree):
    nodes = {
        "root": branch("sequence", "alarm", "race", "after"),
        "alarm": {"type": "event.send", "event": "ring", "receiver": "@graph", "delay": 0.5},
        "race": branch("parallel", "roam", "listen", needs="any"),
        "roam": {"type": "move.to", "point": [99, 0, 0]},
        "listen": hear("ring"),
        "after": wait(9),
    }
    agent = tree(nodes)()
    agent.advance(29 / 60)
    assert agent.states == ["roam", "listen"]
    agent.advance(1 / 60)
    assert agent.states == ["after"]


@pytest.mark.parametrize(
    ("leaf", "outcomes"),
    [
        ({"type": "flow.once"}, ["success", "failure"]),
        ({"type": "flow.cooldown"}, ["success", "failure"]),
        ({"type": "flow.branch", "condition": {"expr": "len(log) > 0"}}, ["failure"] * 2),
        ({"type": "flow.switch", "value": "a", "cases": ["a"]}, ["success"] * 2),
        ({"type": "flow.switch", "value": "b", "cases": ["a"]}, ["failure"] * 2),
        ({"type": "flow.wait_until", "condition": True}, ["success"] * 2),
        ({"type": "object.find_nearest"}, ["failure"] * 2),
        ({"type": "move.to"}, [None, "failure"]),
        ({"type": "move.to", "point": [0, 0, 0]}, [None, "success"]),
        (hear("x", timeout=0), [None, "failure"]),
        (branch("fail"), ["failure"] * 2),
    ],
)
def test_an_exit_is_success_or_failure_by_its_name(tree, leaf, outcomes):
    agent = tree({"leaf": leaf})()
    first = agent.outcome
    agent.advance(1 / 60)
    assert [first, agent.outcome] == outcomes


def test_weights_give_the_odds_and_a_seed_gives_the_order(tree):
    nodes = {
        "root": branch("random", *"abcd", weights=[1, 3, 0, 50]),
        **{n: note(n) for n in "abc"},
    }
    cls = tree(nodes | {"d": note("d", bypass=True)})
    agents = [cls(Context(seed=seed)) for seed in (1, 1, 2)]
    for agent in agents:
        agent.advance(5)
    assert agents[0].log == agents[1].log != agents[2].log
    counts = Counter(agents[0].log)
    assert counts.keys() == {"a", "b"} and counts["b"] / 301 == pytest.approx(0.75, abs=0.06)


def test_a_bypassed_decorator_leaves_its_child_and_any_other_node_leaves_nothing(tree):
    nodes = {
        "root": branch("sequence", "not_a", "skipped", "twice", "d"),
        "not_a": branch("invert", "a", bypass=True),
        "skipped": branch("sequence", "b", bypass=True),
        "twice": branch("repeat", "c", times=2),
        **{name: note(name, bypass=name == "c") for name in "abcd"},
    }
    assert tree(nodes)().log == ["a", "d"]


def test_a_node_with_memory_runs_once_in_a_walk(tree):
    nodes = {
        "root": branch("sequence", "first", "second"),
        "first": branch("condition", condition=wire("was")),
        "second": branch("guard", "seen", condition=wire("was")),
        "seen": note("seen"),
        "was": {"type": "time.previous", "value": wire("flip"), "initial": True},
        "flip": {"type": "logic.not", "value": wire("was")},
    }
    agent = tree(nodes)()
    agent.advance(3 / 60)
    assert agent.log == ["seen", "seen"]


def test_a_subtree_that_ends_at_once_counts_at_once_and_keeps_its_cooldown(graph, tree):
    shout = {
        "root": branch("cooldown", "loud", seconds=1),
        "loud": holds("volume > 5"),
    }
    graph("behavior", shout, "shout", inputs={"volume": {"type": "int"}})
    nodes = {
        "root": branch("sequence", "shout", "heard"),
        "shout": {"type": "shout.graph.toml", "volume": wire("variables.health")},
        "heard": note("heard"),
    }
    cls = tree(nodes, variables=HEALTH)
    agent, other = cls(), cls()
    assert agent.log == ["heard"]
    agent.advance(0.5)
    other.restore(through_json(agent.snapshot()))
    for each in (agent, other):
        each.advance(1)
        each.health = 0
        each.advance(2)
        assert each.log == ["heard"] * 2


def test_a_chart_as_a_leaf_hears_events_and_is_stopped_by_an_abort(graph, tree):
    mood = {"mood": {"type": "str", "scope": "agent"}}
    inner = {
        "waiting": state({"on": "go", "to": "over"}, exit=to("sulk")),
        "over": state(type="chart.final"),
        "sulk": {"type": "variable.set", "variable": "mood", "value": "left"},
    }
    graph("statechart", inner, "inner", variables=mood)
    cls = tree({**GUARD, "walk": {"type": "inner.graph.toml"}}, variables=HEALTH | mood)
    heard, aborted = cls(), cls()
    heard.send("go")
    assert heard.log == ["lap"]
    aborted.health = 1
    aborted.advance(1)
    assert (aborted.mood, aborted.log, aborted.states) == ("left", [], ["flee"])


def test_a_state_runs_a_tree_until_it_succeeds_or_fails(graph):
    graph("behavior", {"listen": hear("go", timeout=1)}, "errand")
    nodes = {
        "busy": state(entry=to("errand")),
        "errand": {"type": "errand.graph.toml", "success": to("won"), "failure": to("lost")},
        "won": state({"on": "again", "to": "busy"}),
        "lost": state(),
    }
    agent = load(graph("statechart", nodes))()
    agent.send("go")
    assert agent.states == ["won"]
    agent.send("again")
    agent.advance(59 / 60)
    assert agent.states == ["busy"]
    agent.advance(1 / 60)
    assert agent.states == ["lost"]


def test_a_guard_sees_a_squads_variable_change(tree):
    cls, squad = (
        tree(GUARD, variables={"health": HEALTH["health"] | {"scope": "squad"}}),
        Blackboard(),
    )
    first, second = cls(Context(squad=squad)), cls(Context(squad=squad))
    second.advance(0.2)
    first.health = 3
    second.advance(1 / 60)
    assert second.states == ["flee"]


def test_an_attached_tree_runs_and_repeats_in_a_game(graph, write):
    nodes = {
        "root": branch("sequence", "listen", "step"),
        "listen": hear("go"),
        "step": {"type": "move.to", "point": [1, 0, 0]},
    }
    graph("behavior", nodes, "brain")
    scene = {"guard": {"type": "scene.object", "children": ["brain"]}}
    game = game_of(write, scene | {"brain": {"type": "brain.graph.toml"}})
    game.send("go", "guard")
    game.advance(0.1)
    assert game.graphs["guard/brain"].states == ["step"]
    game.advance(1)
    assert game.graphs["guard/brain"].states == ["listen"]


def test_an_error_in_a_condition_names_the_node_and_the_tree_can_go_on(tree):
    agent = tree({**GUARD, "when_hurt": holds("100 // health > 4", "flee")}, variables=HEALTH)()
    agent.advance(0.5)
    agent.health = 0
    with pytest.raises(ZeroDivisionError) as caught:
        agent.advance(0.1)
    assert "in node 'when_hurt'" in caught.value.__notes__[0]
    agent.health = 100
    agent.advance(0.5)
    assert agent.log == ["lap"]


def test_a_tree_that_keeps_answering_its_own_event_is_a_runaway(tree):
    nodes = {
        "root": branch("repeat", "echo"),
        "echo": branch("sequence", "shout", "listen"),
        "shout": {"type": "event.send", "event": "ping"},
        "listen": hear("ping"),
    }
    with pytest.raises(RunawayError, match="'listen' with the events 'ping'"):
        tree(nodes)()


def test_a_snapshot_outlives_an_edit_unless_its_running_nodes_have_moved(tree):
    clock = Clock()
    snapshot = tree(GUARD, variables=HEALTH)(Context(clock=clock)).snapshot()
    longer = {**GUARD, "patrol": branch("sequence", "new", "walk", "report"), "new": wait(5)}
    agent = tree(longer, variables=HEALTH, name="longer")()
    agent.restore(snapshot)
    agent.advance(1)
    assert agent.log == ["lap"]
    moved = {**GUARD, "patrol": branch("parallel", "walk", "report")}
    with pytest.raises(SnapshotError, match=r"\['patrol'\] no longer fit"):
        tree(moved, variables=HEALTH, name="moved")().restore(snapshot)


def test_simulate_prints_the_running_leaves(graph, cli):
    nodes = {"root": branch("sequence", "listen", "pause"), "listen": hear("go"), "pause": wait(1)}
    lines = cli("simulate", graph("behavior", nodes), "go", "+2").out.splitlines()
    assert lines == [f'{{"states": ["{leaf}"]}}' for leaf in ("listen", "pause", "listen")]


def test_names_that_python_or_the_generated_code_uses_are_safe(tree):
    nodes = {
        "class": branch("selector", "if", "walk tree", reactive=True, doc='""" ends no docstring'),
        "if": branch("guard", "größe", condition=wire("status")),
        "status": {"type": "math.expression", "expression": "child"},
        "größe": wait(1),
        "walk tree": branch("parallel", "poll", 'it\'s "x"'),
        "poll": wait(1),
        'it\'s "x"': wait(1),
    }
    agent = tree(nodes, variables={"child": {"type": "bool"}})()
    assert agent.states == ["poll", 'it\'s "x"']
    agent.child = True
    agent.advance(0.1)
    assert agent.states == ["größe"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"walk": state()}, "A tree has no states"),
        ({"walk": {"type": "on.start"}}, "A tree has no triggers"),
        ({"walk": {"type": "flow.repeat"}}, "Use behavior.sequence, parallel or repeat"),
        ({"walk": {"type": "flow.race"}}, "Use behavior.parallel"),
        ({"walk": {"type": "flow.gate"}}, "Use behavior.condition"),
        ({"walk": wait(1, then=to("nowhere"))}, "`then`: a tree has no control wires"),
        ({"walk": {"type": "time.now"}}, "its child 'walk' is not an action"),
        ({"walk": wait(1, children=["x"]), "x": wait(1)}, "flow.wait has no children"),
        ({"walk": holds("true") | {"children": ["x"]}, "x": wait(1)}, "Use a behavior.guard"),
        ({"walk": branch("invert")}, "it has nothing to run"),
        ({"walk": branch("sequence")}, "warning: it has nothing to run"),
        ({"patrol": branch("once", "walk", "report")}, "takes one child"),
        (
            {"patrol": branch("parallel", "walk", "report", needs="count", count=3)},
            "more than its 2",
        ),
        ({"patrol": branch("parallel", "walk", "report", count=2)}, 'needs `needs = "count"`'),
        ({"patrol": branch("random", "walk", "report", weights=[1])}, "must be 2 numbers"),
        ({"patrol": branch("random", "walk", "report", weights=[1, -1])}, "of 0 or more"),
        ({"patrol": branch("selector", "report", "walk")}, "'report' before it always succeeds"),
        ({"patrol": branch("sequence", "walk", "report", reactive=True)}, "'walk' takes time"),
        ({"root": branch("selector", "patrol")}, "a tree has one root"),
        ({"stray": wait(1)}, "it is no node's child"),
        ({"when_hurt": branch("guard", "flee")}, "port 'condition' has no value"),
        ({"when_hurt": holds("In(walk)", "flee")}, "there is no state 'walk'"),
    ],
)
def test_a_fault_gets_one_message(graph, changes, expected):
    (found,) = faults(graph("behavior", GUARD | changes, variables=HEALTH))
    assert expected in found


def test_faults_of_the_whole_file(graph):
    assert "a tree needs a root" in faults(graph("behavior", {}))[0]
    assert "true or false" in faults(graph("behavior", {"leaf": wait(1)}, repeat="yes"))[0]
    (found,) = faults(graph("statechart", {"idle": state(), "both": branch("parallel")}))
    assert "The kinds that take it: behavior." in found


@pytest.mark.parametrize(("exit", "outcome"), [("blocked", "failure"), ("lost", "success")])
def test_a_leaf_fails_by_the_exits_that_its_type_declares(tree, write, exit, outcome):
    write("wirework.toml", f'name = "doors_{exit}"')
    source = """
        from typing import Literal
        from wirework.nodes import action

        @action("door.push", failures=["blocked"])
        def push(result: str) -> Literal["lost", "blocked"]:
            return result
        """
    write("nodes/door.py", source)
    assert tree({"push": {"type": "door.push", "result": exit}})().outcome == outcome
