"""In every kind, a debug build only adds trace calls, and does what the release build does."""

import contextlib
import random

import pytest

from support.charts import state, to, wait
from support.games import thing
from support.graphs import code_of, ruff, toml, wire
from support.random_charts import EVENTS, JUMPS
from support.random_games import game_chart, saved
from support.random_trees import FLAGS, PROBES, random_tree
from support.tracing import CALLED, class_lines, without_tracing
from wirework.compiler import load, load_game
from wirework.runtime import Context, RunawayError, World, trace

CHANCE = {"type": "random.chance"}
LEVEL = {"level": {"type": "float"}}
# Its second part raises unless the first keeps it from being evaluated.
CAREFUL = "level != 0 and 1 / level > 2"


def assert_agree(path, tmp_path, play, *kinds):
    """`play` takes whether to debug, and gives all that can be seen."""
    debug = code_of(path, debug=True)
    assert class_lines(without_tracing(debug)) == class_lines(code_of(path).splitlines())
    assert "trace" not in code_of(path)
    (tmp_path / "debug.py").write_text(debug, encoding="utf-8")
    with trace.listen((records := []).append, trace.ALL):
        released = play(False)
        assert not [each for each in records if each.source]
        assert play(True) == released
    assert play(True) == released
    assert {each.kind for each in records} >= {"starting", *kinds}


def playing(path, events, variables):
    def play(debug):
        dice, world, seen = random.Random(3), World(), []
        world.add("post")
        thing = world.add("self")
        world = [] if "a" in variables else world
        graph = load(path, debug=debug)(Context(seed=5, world=world, object=thing))
        with contextlib.suppress(RunawayError):
            for _ in range(40):
                name = dice.choice(variables)
                setattr(graph, name, type(getattr(graph, name))(dice.choice([0, 0.25, 3])))
                graph.send(dice.choice(events))
                graph.advance(dice.choice([0.02, 0.1]))
                seen.append((graph.snapshot(), [*world] if "a" in variables else thing.position))
        return seen

    return play


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_statecharts(seed, tmp_path):
    path = saved(game_chart(seed, tmp_path), tmp_path, seed)
    assert_agree(path, tmp_path, playing(path, [*EVENTS, *JUMPS], ["level"]), "fired")
    if seed == 1:
        module = tmp_path / "debug.py"
        # A method that holds only trace calls keeps the `return` that its release build needs.
        assert ruff("check", "--ignore", "PLR1711", module) + ruff("format", "--diff", module) == ""


@pytest.mark.parametrize("seed", [1, 2])
def test_trees(seed, write, tmp_path):
    write("wirework.toml", 'name = "trees"'), write("nodes/probes.py", PROBES)
    flags = {flag: {"type": "bool"} for flag in FLAGS}
    nodes = random_tree(random.Random(seed), 30)
    path = write("it.graph.toml", toml("behavior", nodes=nodes, variables=flags))
    assert_agree(path, tmp_path, playing(path, "xy", FLAGS), "tried")


def test_a_recogniser(write, tmp_path):
    nodes = {
        "ready": state(
            {"on": "a", "if": wire("luck"), "to": "half"}, {"if": CAREFUL, "to": "half"}
        ),
        "half": state({"after": 0.05, "if": CAREFUL, "to": "done"}, {"on": "b"}),
        "done": {"type": "chart.final"},
        "luck": CHANCE,
    }
    path = write("it.graph.toml", toml("nfa", initial="ready", nodes=nodes, variables=LEVEL))
    assert_agree(path, tmp_path, playing(path, "ab", ["level"]), "tried", "fired")


def test_an_activity_with_every_called_kind_inside(write, tmp_path):
    nodes = {
        "asked": {"type": "on.event", "event": "a", "condition": wire("luck"), "then": to("which")},
        "luck": CHANCE,
        "which": {"type": "flow.branch", "condition": {"expr": CAREFUL}, "else": to("tell")},
        "tell": {"type": "variable.set", "variable": "said", "then": to("nap")},
        "words": {"type": "math.expression", "expression": "str(a) + str(b) + str(c) + str(d)"},
        "nap": wait(0.1),
    }
    nodes["tell"]["value"] = wire("words")
    for port, (kind, text) in zip("abcd", CALLED.items(), strict=True):
        write(f"{kind}.graph.toml", text)
        nodes[kind] = {"type": f"{kind}.graph.toml", "health": wire("variables.level")}
        nodes["words"][port] = wire(kind)
    variables = LEVEL | {"said": {"type": "str"}}
    path = write("it.graph.toml", toml("activity", nodes=nodes, variables=variables))
    assert_agree(path, tmp_path, playing(path, "ab", ["level"]), "took", "judged", "weighed")


@pytest.mark.parametrize("kind", CALLED)
def test_called_kinds(kind, write, tmp_path):
    path = write("it.graph.toml", CALLED[kind])

    def play(debug):
        graph = load(path, debug=debug)()
        return [graph(health=each * 7.0) for each in range(15)], graph.snapshot()

    assert_agree(path, tmp_path, play, "value")


def test_physics(write, tmp_path):
    nodes = {"dice": {"type": "random.number"}}
    nodes["hot"] = {"type": "probe.threshold", "reading": wire("dice"), "limit": 0.5}
    path = write("rig.graph.toml", toml("physics", nodes=nodes))
    scene = {"rig": thing("physics"), "physics": {"type": "rig.graph.toml"}}
    write("main.scene.toml", toml("scene", nodes=scene))
    write("wirework.toml", 'scene = "main.scene.toml"')

    def play(debug):
        game = load_game(tmp_path, debug=debug)
        return [(game.step(), game.snapshot()) for _ in range(10)]

    assert_agree(path, tmp_path, play, "value")
