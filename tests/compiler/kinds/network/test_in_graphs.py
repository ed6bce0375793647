"""A network as a node of each other kind, and taught there by `network.learn`."""

import pytest

from support.charts import state, to
from support.games import game_of, thing
from support.graphs import faults, ruff, through_json, toml, wire
from support.networks import A, B, chooser, give_random_weights, network, unit, weighted
from wirework.compiler import load
from wirework.runtime.reloading import carry_over

SUM = {"type": "sum.graph.toml", "a": 1.0, "b": 1.0}
BRAIN = {"type": "brain.graph.toml", "a": wire("variables.health"), "b": 0.5}


@pytest.fixture(autouse=True)
def _networks(write):
    """One that gives 2a + 3b, and one that fights until it learns better."""
    nodes = {"out": unit("neuron", weighted(A, 2), weighted(B, 3), activation="linear")}
    write("sum.graph.toml", network(nodes, {"y": "out"}))
    choice = unit("classes", weighted(A, [1, -1]), B, classes=["fight", "flee"])
    write("brain.graph.toml", chooser(choice=choice))


def teach(**keys):
    return {"type": "network.learn", "answer": wire("brain.move"), "wanted": "flee", **keys}


def test_eval_runs_it(write, cli, tmp_path):
    rows = write("rows.csv", "a;b\n1,5;1\n0;2\n")
    assert cli("eval", tmp_path / "sum.graph.toml", "--input", rows).out == "y\n6.0\n6.0\n"


def test_in_a_function_in_rules_and_in_another_network(write):
    function = toml(nodes={"sum": SUM}, outputs={"y": wire("sum")})
    assert load(write("function.graph.toml", function))()().y == 5
    nodes = {
        "sum": SUM,
        "big": {"type": "math.expression", "expression": "x > 4", "x": wire("sum")},
        "rule": {"type": "rules.rule", "when": [wire("big")]},
        "fact": {"type": "rules.fact", "rules": [wire("rule")]},
    }
    assert load(
        write("r.graph.toml", toml("rules", nodes=nodes, outputs={"y": wire("fact")}))
    )()().y
    nodes = {"sum": SUM, "out": unit("neuron", weighted("sum", 2), activation="linear")}
    assert load(write("outer.graph.toml", network(nodes, {"y": "out"})))()(a=0.0, b=0.0).y == 10


def test_in_a_scene(write):
    place = {"type": "math.expression", "expression": "vec3(x, 0, 0)", "x": wire("sum")}
    game = game_of(write, {"sum": SUM, "place": place, "post": thing(position=wire("place"))})
    assert game.world.find("post").position.x == 5


def coward():
    fleeing = {"type": "math.expression", "expression": "m == 'flee'", "m": wire("brain.move")}
    nodes = {
        "brain": BRAIN,
        "fleeing": fleeing,
        "brave": state({"on": "hurt", "do": to("teach")}, {"if": wire("fleeing"), "to": "gone"}),
        "gone": state(),
        "teach": teach(rate=0.3),
    }
    return toml("statechart", initial="brave", variables={"health": 1.0}, nodes=nodes)


def test_a_chart_teaches_the_instance_that_it_asks(write, tmp_path):
    graph = load(write("coward.graph.toml", coward()))
    guard, other, hurts = graph(), graph(), 0
    while guard.states == ["brave"] and hurts < 50:
        guard.send("hurt")
        hurts += 1
    other.advance(1.0)
    assert 1 < hurts < 50 and other.states == ["brave"]
    assert ruff("check", tmp_path / "build") + ruff("format", "--diff", tmp_path / "build") == ""


def test_a_tree_and_an_activity_teach(write):
    variables = {"health": 1.0, "move": {"type": "str"}}
    note = {"type": "variable.set", "variable": "move", "value": wire("brain.move")}
    root = {"type": "behavior.sequence", "children": ["teach", "note"]}
    nodes = {"brain": BRAIN, "teach": teach(rate=5.0), "note": note}
    tree = toml("behavior", variables=variables, nodes=nodes | {"root": root})
    tree = load(write("tree.graph.toml", tree))()
    tree.advance(0.1)
    assert tree.move == "flee"

    nodes["teach"] = teach(rate=0.3, then=to("note"))
    nodes["hurt"] = {"type": "on.event", "event": "hurt", "then": to("teach")}
    activity = load(write("act.graph.toml", toml("activity", variables=variables, nodes=nodes)))()
    moves = []
    for _ in range(10):
        activity.send("hurt")
        moves.append(activity.move)
    assert (moves[0], moves[-1]) == ("fight", "flee")


def cowards(write):
    write("coward.graph.toml", coward())
    return game_of(write, {"guard": thing("mind"), "mind": {"type": "coward.graph.toml"}})


def learned(game):
    return game.graphs["guard/mind"].snapshot()["nodes"]["brain"].get("learned")


def hurt(game):
    game.graphs["guard/mind"].send("hurt")


def test_a_games_snapshot_holds_what_was_learned(write):
    game = cowards(write)
    start = through_json(game.snapshot())
    hurt(game)
    saved, first = through_json(game.snapshot()), learned(game)
    hurt(game)
    second = learned(game)
    game.restore(start)
    assert learned(game) is None
    game.restore(saved)
    assert learned(game) == first != second
    hurt(game)
    assert learned(game) == second


def test_a_hot_reload_keeps_what_was_learned_until_the_network_changes(write, tmp_path):
    hurt(game := cowards(write))
    write("coward.graph.toml", 'doc = "Edited."\n' + coward())
    edited, notes = carry_over(game, load(tmp_path / "wirework.toml"))
    assert learned(edited) == learned(game) and notes == []
    give_random_weights(tmp_path / "brain.graph.toml")
    retrained, notes = carry_over(edited, load(tmp_path / "wirework.toml"))
    assert learned(retrained) is None
    assert notes == [
        "guard/mind/brain (brain.graph.toml) forgot what it had learned: its network has changed."
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"answer": wire("variables.health")}, "port 'answer' must come straight from a network"),
        ({"answer": "flee"}, "port 'answer' must come straight from a network"),
        ({"answer": wire("brain.sure")}, "The outputs of 'brain' that learn: 'move'"),
        ({"answer": wire("brain.mvoe")}, "Did you mean 'move'?"),
        ({"wanted": "hide"}, "port 'wanted'"),
        ({"rate": -1.0}, "port 'rate'"),
    ],
)
def test_a_faulty_lesson_is_named(write, keys, message):
    nodes = {"brain": BRAIN, "only": state(entry=to("teach")), "teach": teach(**keys)}
    chart = toml("statechart", variables={"health": 1.0}, nodes=nodes)
    (fault,) = faults(write("chart.graph.toml", chart))
    assert "node 'teach'" in fault and message in fault
