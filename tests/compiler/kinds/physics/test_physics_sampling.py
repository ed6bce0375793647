"""When probes sample, and what they send."""

import pytest

from support.games import thing
from support.graphs import code_of, through_json, toml, wire
from support.physics_graphs import RIG, field, physics, probe, rigged, sent_in
from wirework.compiler import load, load_game
from wirework.compiler.workspace import Workspace
from wirework.runtime import Context, Vec3
from wirework.runtime.reloading import carry_over

OWN = """
from typing import NamedTuple
from wirework.nodes import Context, Probe, node

@node("game.count")
class Count:
    calls: int = 0

    def __call__(self) -> int:
        self.calls += 1
        return self.calls

@node("game.echo")
def echo(probe: Probe, heard: float = 0.0) -> float:
    return heard

class Beat(NamedTuple):
    at: int
    part: int

@node("game.beats")
class Beats:
    EVERY_TICK = True

    def __call__(self, probe: Probe) -> list[Beat]:
        return [Beat(probe.tick, part) for part in range(2) if probe.tick % 4 == 0]
"""
TOLD = {"told": {"fields": {"n": {"type": "float"}}}}


@pytest.fixture
def own(write):
    write("nodes/own.py", OWN)


def echo(**ports):
    return {"type": "game.echo", **ports}


def tell(source, **ports):
    return probe("send", event="told", n=wire(source), **({"when": True} | ports))


def told(game, ticks):
    return [(tick, payload["n"]) for tick, _, payload in sent_in(game, ticks)]


COUNT = {"count": {"type": "game.count"}}


@pytest.mark.parametrize("paced", ["first", "second", "tell"])
def test_one_interval_paces_a_whole_chain_and_what_feeds_it(write, own, paced):
    nodes = {"first": echo(heard=wire("count")), "second": echo(heard=wire("first"))}
    nodes["tell"] = tell("second")
    nodes[paced]["every"] = 0.1
    assert told(rigged(write, COUNT | nodes, events=TOLD), 15) == [(1, 1), (7, 2), (13, 3)]


def test_a_node_with_memory_runs_once_in_a_tick_for_fields_and_probes_together(write, own):
    nodes = {"fast": echo(heard=wire("count"), every=0.05), "slow": tell("count", every=0.1)}
    nodes["air"] = field("drag", linear=wire("count"))
    assert told(rigged(write, COUNT | nodes, events=TOLD), 8) == [(1, 1), (7, 7)]


def test_a_follower_of_two_probes_runs_once_when_either_does(write, own):
    nodes = {"now": {"type": "time.tick"}}
    nodes |= {"a": echo(heard=wire("now"), every=2 / 60), "b": echo(heard=wire("now"), every=0.05)}
    nodes["both"] = {"type": "math.expression", "expression": "a * 10 + b"}
    nodes["both"] |= {"a": wire("a"), "b": wire("b")}
    game = rigged(write, nodes | {"tell": tell("both")}, events=TOLD)
    assert told(game, 7) == [(1, 11), (3, 31), (4, 34), (5, 54), (7, 77)]


def test_an_event_has_a_probe_sample_in_that_tick_with_its_payload(write, own):
    events = TOLD | {"ping": {"type": "float"}}
    nodes = {"ask": echo(heard={"expr": "ping.value"}, on="ping"), "tell": tell("ask")}
    game = rigged(write, nodes, events=events)
    assert told(game, 3) == []
    game.send("ping.far", value=4.0)
    assert told(game, 3) == [(4, 4)]


def test_readings_wait_for_an_interval_and_a_restore_loses_none(write, own, tmp_path):
    nodes = {"beats": {"type": "game.beats", "every": 0.15}, "tell": tell("beats.at")}
    game = rigged(write, nodes, events=TOLD)
    assert told(game, 9) == []
    other = load_game(tmp_path)
    other.restore(through_json(game.snapshot()))
    expected = [(10, 4), (10, 4), (10, 8), (10, 8), (19, 12), (19, 12), (19, 16), (19, 16)]
    assert told(game, 10) == told(other, 10) == expected
    assert other.snapshot() == game.snapshot()


def test_a_node_with_memory_thins_out_readings(write, own):
    nodes = {"beats": {"type": "game.beats"}, "tell": tell("beats.at", when=wire("cool.fired"))}
    nodes["late"] = {"type": "math.expression", "expression": "at > 4", "at": wire("beats.at")}
    nodes["cool"] = {"type": "time.cooldown", "trigger": wire("late"), "seconds": 0.1}
    assert told(rigged(write, nodes, events=TOLD), 17) == [(8, 8), (16, 16)]
    nodes["also"] = probe("change", reading=wire("cool.fired"), every=9)  # so it runs once a tick
    assert told(rigged(write, nodes, events=TOLD), 9) == [(8, 8), (8, 8)]


def test_a_bypassed_probe_silences_what_follows_it(write, own):
    nodes = {"beats": {"type": "game.beats", "bypass": True}, "tell": tell("beats.at")}
    assert told(rigged(write, nodes, events=TOLD), 9) == []


def run_alone(write, node, readings, **more):
    """The events that a probe sends at each of some readings."""
    inputs = {"x": {"default": readings[0]} | more}
    sent, found = [], []
    graph = load(physics(write, {"it": node}, inputs=inputs))(Context(on_send=sent.append))
    for reading in readings:
        graph(x=Vec3(*reading) if isinstance(reading, list) else reading)
        found.append("".join(each.name for each in sent) or "-")
        sent.clear()
    return "".join(found)


def test_a_threshold_has_hysteresis(write):
    node = probe("threshold", reading=wire("inputs.x"), limit=5, event="A", end_event="Z")
    readings = [0.0, 5.0, 5.1, 4.9, 5.1, 3.9, 4.9, 6.0]
    assert run_alone(write, node, readings) == "--AZAZ-A"
    assert run_alone(write, node | {"hysteresis": 1}, readings) == "--A--Z-A"
    assert run_alone(write, node | {"hysteresis": 0.5, "side": "below"}, readings) == "A------Z"


def test_a_condition_may_linger(write):
    node = probe("when", condition=wire("inputs.x"), event="A", end_event="Z", linger=2 / 60)
    assert run_alone(write, node, [each == "1" for each in "010010000"]) == "-A-----Z-"


def test_a_change_is_measured_from_the_last_one_told(write):
    node = probe("change", reading=wire("inputs.x"), tolerance=1, event="C")
    assert run_alone(write, node, [7.0, 7.6, 8.2, 8.8, 6.0]) == "--C-C"
    assert run_alone(write, node, [[0, 0, 0], [0, 1, 0], [0, 1, 1]], type="vec3") == "--C"
    assert run_alone(write, node, ["a", "a", "b"]) == "--C"


def test_the_objects_own_chart_hears_at_the_start_of_the_next_tick(write):
    states = {"calm": {"type": "chart.state"}, "wary": {"type": "chart.state"}}
    states["calm"]["transitions"] = [{"on": "told", "if": "told.n > 1", "to": "wary"}]
    write("mind.graph.toml", toml("statechart", initial="calm", nodes=states, events=TOLD))
    nodes = {"at": probe("position")}
    nodes["far"] = probe("threshold", reading=wire("at.length"), event="told", n=wire("at.length"))
    mind = {"type": "mind.graph.toml"}
    scene = {"mind": mind, "other": thing("its"), "its": mind}
    game = rigged(write, nodes, scene, {"children": ["mind"], "position": [2, 0, 0]}, events=TOLD)
    game.step()
    assert game.graphs["rig/mind"].states == ["calm"]
    game.step()
    assert (game.graphs["rig/mind"].states, game.graphs["other/its"].states) == (["wary"], ["calm"])


def test_a_hot_reload_keeps_memory_and_takes_a_new_interval_at_once(write, own):
    nodes = COUNT | {"first": echo(heard=wire("count"), every=60), "tell": tell("first")}
    nodes["high"] = probe("threshold", reading=wire("first"), limit=0, event="told", n=0)
    game = rigged(write, nodes, events=TOLD)
    assert len(told(game, 3)) == 2
    nodes["first"]["every"] = 0.1
    nodes |= {"added": probe("mass"), "up": field("gravity", acceleration=[0, 1, 0])}
    new, notes = carry_over(game, rigged(write, nodes, events=TOLD).settings)
    assert notes == [] and new.graphs[RIG].readings.first == 1
    assert told(new, 5) == [(7, 2)]
    assert new.world._systems["fields"].uniform_gravity() == Vec3(0, 1, 0)


def test_a_debug_build_only_adds_a_trace_of_each_probe(write, own):
    nodes = {"beats": {"type": "game.beats"}, "tell": tell("beats.at"), "lone": probe("velocity")}
    rigged(write, nodes, events=TOLD)
    path = physics(write, nodes, events=TOLD)
    release, debug = code_of(path).splitlines(), code_of(path, debug=True).splitlines()
    assert [each for each in debug if "trace" not in each] == [
        each for each in release if "wirework.runtime import" not in each
    ]
    assert all(any(f'trace.value(self, "{name}", ' in each for each in debug) for name in nodes)


def test_eval_runs_a_tick_for_each_row(write, cli):
    nodes = {"hot": probe("threshold", reading=wire("inputs.heat"), limit=100, hysteresis=10)}
    path = physics(write, nodes, inputs={"heat": {"type": "float"}}, outputs={"hot": wire("hot")})
    result = cli("eval", path, "--input", write("rows.csv", "heat\n95\n101\n95\n80\n"))
    assert result.out.split() == ["hot", "false", "true", "true", "false"]
    with pytest.raises(TypeError, match="no input 'hat'"):
        load(path)(heat=1.0)(hat=2.0)


def test_awkward_names_stay_apart(write):
    names = ["readings", "due", "fields", "body", "field", "class", "速度", "velocity", "Measure"]
    nodes = {name: probe("velocity", every=0.1) for name in names}
    nodes |= {"row": field("drag"), "is": field("expression", expression="position * limited")}
    game = rigged(write, nodes, inputs={"limited": 1.0, "outputs": 2.0, "force": 3.0})
    game.step()
    assert game.graphs[RIG].readings.速度.length == 0
    assert not Workspace(game.folder).compile(game.folder / "rig.graph.toml").diagnostics
