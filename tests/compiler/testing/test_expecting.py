import re
from pathlib import Path
from unittest import mock

import pytest

from support.graphs import toml, wire
from support.rigs import arm
from wirework.compiler import GraphError
from wirework.compiler.testing import Harness, expect
from wirework.runtime import WireworkError

WALKER = """
    kind = "statechart"
    initial = "walking"
    inputs = { goal = { type = "vec3" } }
    events = { shout = { fields = { loudness = 1.0, word = { default = "hey" } } } }
    [nodes]
    walking = { type = "chart.state", entry = { to = "walk" } }
    walk = { type = "move.to", point = { expr = "goal" }, speed = 2, arrived = { to = "there" } }
    cry = { type = "event.send", event = "shout.loud", loudness = 3, then = { to = "bell" } }
    bell = { type = "event.send", event = "ring", receiver = "." }
    end = { type = "chart.final" }
    [nodes.there]
    type = "chart.state"
    entry = { to = "cry" }
    transitions = [{ after = 1, to = "end" }]
    """


def fails(match):
    return pytest.raises(AssertionError, match=match)


@pytest.fixture
def walker(alone, write):
    write("walker.graph.toml", WALKER)
    return alone.graph("walker.graph.toml", inputs={"goal": (4, 0, 0)}, objects={"post": (1, 0, 5)})


def test_the_manuals_tests_pass(guard_file):
    page = (Path(__file__).parents[3] / "docs/testing.md").read_text("utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], scope := {})  # noqa: S102
    tests = [each for name, each in scope.items() if name.startswith("test_")]
    assert len(tests) == 2
    for test in tests:
        with Harness(guard_file.parents[1] / "test_it.py") as wirework:
            test(wirework)


def test_a_failure_tells_the_tick_the_states_and_what_happened(guard):
    guard.at(30).send("saw_player")
    with pytest.raises(AssertionError) as failure:
        expect(guard, within=2).to_be_in("patrol")
    assert str(failure.value).splitlines()[:4] == [
        "expected self/graph to be in 'patrol' within 2 s, but it is in chase",
        "",
        "At tick 150 (2.50 s), with seed 0:",
        "  self/graph is in chase",
    ]
    assert "tick 30: self/graph heard saw_player\n  tick 30: self/graph entered chase" in str(
        failure.value
    )


def test_within_stops_at_once_and_during_at_the_first_tick_that_fails(guard):
    guard.send("saw_player")
    expect(guard, within=9).to_be_in("patrol", "alive")
    assert guard.tick == 300
    guard.send("saw_player")
    with fails("'chase' for 9 s, but it is in patrol\n\nAt tick 600 "):
        expect(guard, during=9).to_be_in("chase")
    with fails("didn't hold within 10 s\n\nAt tick 1200 "):
        guard.run_until(lambda: guard.is_in("flee"))
    with pytest.raises(ValueError, match="tick 5 has passed"):
        guard.at(5)


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        (lambda g: expect(g).not_to_be_in("chas"), "chase"),
        (lambda g: expect(g).not_to_have_entered("Flee"), "flee"),
        (lambda g: expect(g).not_to_have_sent("alram"), "alarm"),
        (lambda g: expect(g).not_to_have_heard("saw_playr"), "saw_player"),
        (lambda g: expect(g).not_to_have_run("shuot"), "shout"),
        (lambda g: expect(g).to_have(helth=100), "health"),
        (lambda g: expect(g).to_have_finished("don"), "done"),
        (lambda g: g.send("saw_playr"), "saw_player"),
        (lambda g: g.send("input.press.spcae"), "input.press.space"),
        (lambda g: g.__setitem__("helth", 1), "health"),
    ],
)
def test_a_misspelt_name_is_an_error_with_a_suggestion(guard, slip, meant):
    with pytest.raises(LookupError, match=f"Did you mean '{meant}'"):
        slip(guard)


def test_what_could_never_fail_is_refused(guard, alone, write):
    for useless in (
        lambda: expect(guard, within=1).not_to_have_sent("alarm"),
        lambda: expect(guard).to_have(),
        lambda: bool(expect(guard)),
        lambda: guard.run_until(True),
        lambda: expect(guard.states),
        lambda: guard.__setitem__("health", "low"),
    ):
        with pytest.raises(TypeError):
            useless()
    with pytest.raises(AttributeError):
        guard.health = 3
    write("walker.graph.toml", WALKER)
    with pytest.raises(GraphError, match=r"Did you mean 'walker\.graph\.toml'"):
        alone.graph("wlaker.graph.toml")
    with pytest.raises(LookupError, match="Did you mean 'goal'"):
        alone.graph("walker.graph.toml", inputs={"gaol": (1, 0, 0)})


def test_events_by_family_field_receiver_order_and_count(walker):
    expect(walker, during=1.5).not_to_have_sent("shout")
    expect(walker, within=1).to_have_sent("shout", loudness=3, word="hey", times=1)
    expect(walker).to_have_sent("shout.loud", "ring")
    expect(walker).to_have_sent("ring", to="self")
    expect(walker).not_to_have_sent("ring", to="post")
    with fails("no such 'shout.loud' came after 'ring'"):
        expect(walker).to_have_sent("ring", "shout.loud")
    with fails(r"with loudness=2, but no such 'shout' came\n  There was .*\(loudness=3"):
        expect(walker).to_have_sent("shout", loudness=2)
    with fails("not to have sent 'ring', but that happened once"):
        expect(walker).not_to_have_sent("ring")
    with pytest.raises(LookupError, match="Did you mean 'loudness'"):
        expect(walker).not_to_have_sent("shout", loudnes=3)
    walker.forget()
    expect(walker).not_to_have_sent("ring")


def test_places_directions_and_ends(walker):
    walker.advance(1)
    expect(walker.object, tolerance=0.05).to_be_at((2, 0, 0))
    expect(walker.object, tolerance=0.01).to_face((5, 0, 0))
    expect(walker).to_have({"goal.x": 4.00001}, goal=lambda goal: goal.y == 0)
    for wrong, told in (
        (lambda: expect(walker.object, tolerance=0.5).to_be_at((3, 0, 0)), "1 m away"),
        (lambda: expect(walker.object).to_face((0, 0, 1)), r"it faces \(1, "),
        (lambda: expect(walker.object).to_have(visible=False), "visible is True"),
        (lambda: expect(walker.object).to_be_gone(), "still there"),
        (lambda: expect(walker).to_have(goal=(4, 0, 0.001)), r"goal is \(4, 0, 0\)"),
        (lambda: expect(walker).to_have_finished(), "is in walking, running walk"),
        (lambda: expect(walker).to_have_entered("there"), "no 'there' came"),
    ):
        with fails(told):
            wrong()
    expect(walker, within=3).to_have_finished("done")
    expect(walker).to_have_entered("walking", "end")
    expect(walker).to_have_run("walk", "bell")


def test_a_snapshot_in_mid_timer_goes_on_the_same_here_and_in_a_new_process(guard, tmp_path):
    guard.send("saw_player")
    guard.advance(2)
    guard.snapshot(file := tmp_path / "saved.json")
    guard.forget()
    expect(guard).to_resume_exactly(4)
    first = guard.history
    assert [(each.tick, each.name) for each in first] == [(300, "chase"), (300, "patrol")]
    guard.restore(file)
    guard.advance(4)
    assert guard.history == first


def test_state_that_no_snapshot_holds_is_found_by_the_new_process(harness, write):
    write("wirework.toml", 'name = "leaky"')
    node = """
        from wirework.nodes import node
        CALLS = []

        @node("game.count")
        def count(step: int) -> int:
            CALLS.append(step)
            return len(CALLS)
        """
    write("nodes/leak.py", node)
    nodes = {
        "on": {"type": "chart.state", "tick": {"to": "keep"}},
        "keep": {"type": "variable.set", "variable": "n", "value": wire("count")},
        "count": {"type": "game.count", "step": {"expr": "n"}},
    }
    write("a.graph.toml", toml("statechart", variables={"n": 0}, nodes=nodes))
    with fails(r"\['n'\] is 11 here, and 6 there"):
        expect(harness().graph("a.graph.toml").at(5)).to_resume_exactly(0.1)


def test_every_kind_that_is_tested_alone_loads(alone, write):
    kinds = Path(__file__).parents[3] / "compiler/kinds"
    for template in sorted(kinds.glob("*/template.graph.toml")):
        path = write(f"{template.parent.name}.graph.toml", template.read_text("utf-8"))
        if template.parent.name == "render":
            with pytest.raises(TypeError, match=r"wirework\.plan"):
                alone.graph(path)
        elif template.parent.name == "material":
            with pytest.raises(TypeError, match="Put it on an object"):
                alone.graph(path)
        elif template.parent.name == "animation":  # which has no model yet
            with pytest.raises(WireworkError, match="has no `model`"):
                alone.graph(path)
            arm().save(path.with_name("arm.glb"))
            text = path.read_text("utf-8").replace('model = ""', 'model = "arm.glb"')
            path = write("armed.graph.toml", re.sub('clip = ".*"', 'clip = "swing"', text))
            assert path.name == alone.graph(path).instance.SOURCE
        elif template.parent.name != "network":  # which has no weights yet
            assert path.name == alone.graph(path).instance.SOURCE


def test_a_trees_nodes_a_recognisers_states_and_a_probes_readings(alone, write):
    tree = {
        "all": {"type": "behavior.sequence", "children": ["nap", "doze"]},
        **{name: {"type": "flow.wait", "seconds": 1} for name in ("nap", "doze")},
    }
    tree = alone.graph(write("tree.graph.toml", toml("behavior", nodes=tree)))
    expect(tree, within=1.1).to_be_in("all", "doze")
    expect(tree, within=1.1).to_have_finished("success")
    expect(tree).to_have_run("nap", "doze")

    states = {"a": {"type": "chart.state", "transitions": [{"on": "x", "to": "b"}]}}
    states["b"] = {"type": "chart.state"}
    nfa = alone.graph(write("nfa.graph.toml", toml("nfa", initial="a", nodes=states)))
    expect(nfa).not_to_have_entered("b")
    nfa.send("x")
    expect(nfa).to_have_entered("b", times=1)

    probes = toml("physics", nodes={"where": {"type": "probe.position"}})
    probes = alone.graph(write("probes.graph.toml", probes), objects={"self": (3, 4, 0)})
    expect(probes, within=0.1).to_have({"where.length": 5}, where={"vector": (3, 4, 0)})
    with pytest.raises(LookupError, match="Did you mean 'length'"):
        probes["where.lenght"]


@pytest.fixture
def failing_job(harness, write):
    write("wirework.toml", 'name = "jobs"')
    node = """
        from wirework.nodes import background

        @background("game.fetch")
        def fetch() -> int:
            raise OSError("no such file")
        """
    write("nodes/fetch.py", node)
    nodes = {
        "asking": {"type": "chart.state", "entry": {"to": "ask"}},
        "ask": {"type": "game.fetch", "failed": {"to": "sorry"}},
        "sorry": {"type": "chart.state"},
    }
    write("a.graph.toml", toml("statechart", initial="asking", nodes=nodes))
    return harness()


def test_a_job_that_fails_fails_the_test_and_is_named(failing_job):
    with pytest.raises(WireworkError, match=r"no such file\na\.graph\.toml: in node 'ask'"):
        failing_job.graph("a.graph.toml").advance(1)


def test_an_allowed_error_is_lived_with_and_must_come(failing_job):
    failing_job.allow_error("no such")
    failing_job.allow_error("disk full")
    expect(failing_job.graph("a.graph.toml"), within=1).to_be_in("sorry")
    with fails("'disk full' never came"):
        failing_job._finish()


def test_a_level_that_fails_to_load_fails_the_test(harness, write):
    write("wirework.toml", 'scene = "a.scene.toml"\nlevels = ["b.scene.toml"]')
    write("a.scene.toml", toml("scene", nodes={"thing": {"type": "scene.object"}}))
    write("b.scene.toml", toml("scene", nodes={"it": {"type": "scene.object", "model": "b.glb"}}))
    write("b.glb", "not a model")
    (game := harness().game()).load_level("b.scene.toml")
    with pytest.raises(WireworkError, match=r"b\.scene\.toml can't be loaded: .*b\.glb"):
        game.advance(1)


def test_a_game_that_fails_to_start_leaves_nothing_to_trip_the_report(harness, write):
    write("wirework.toml", 'scene = "a.scene.toml"')
    write("a.scene.toml", toml("scene", nodes={"it": {"type": "scene.object"}}))
    broken = mock.patch("wirework.runtime.game.LevelWorld", side_effect=WireworkError("no world"))
    with broken, pytest.raises(WireworkError, match="no world"):
        (failed := harness()).game()
    assert [each.story() for each in failed._sessions] == [""]


def test_the_rule_that_won(alone, write):
    nodes = {
        "tired": {"type": "rules.rule", "when": {"expr": "energy < 1"}},
        "rests": {"type": "rules.fact", "rules": [wire("tired")]},
    }
    graph = toml("rules", inputs={"energy": 1.0}, nodes=nodes, outputs={"rests": wire("rests")})
    rules = alone.graph(write("rules.graph.toml", graph))
    assert not rules(energy=5).rests
    expect(rules).not_to_have_run("tired")
    rules(energy=0)
    expect(rules).to_have_run("tired", times=1)
    expect(rules).to_have(rests=True)
    with pytest.raises(TypeError, match="only called"):
        expect(rules).not_to_have_sent("level.start")
