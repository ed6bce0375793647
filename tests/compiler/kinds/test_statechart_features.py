"""What charts have beyond the standard. The standard itself is tested in `scxml/`."""

from collections import Counter

import pytest

from support.charts import note, say, state, to, wait
from support.graphs import code_of, faults, through_json, wire
from wirework.compiler import load
from wirework.runtime import Blackboard, Context, Vec3, WireworkError

NOISE = {"noise": {"doc": "Heard.", "fields": {"at": {"type": "vec3"}, "loud": 0.5}}}


@pytest.fixture
def chart(graph):
    return lambda nodes, **sections: load(graph("statechart", nodes, **sections))


def test_payloads_are_typed_and_last_until_the_next_such_event(chart):
    nodes = {
        "calm": state({"on": "noise", "if": "noise.loud > 0.6", "to": "alert"}),
        "alert": state({"after": 1, "to": "calm", "do": to("tell")}),
        "tell": say("noise.at.x"),
    }
    cls = chart(nodes, events=NOISE)
    agent, at = cls(), Vec3(3, 0, 0)
    agent.send("noise.step", at=at, loud=1)
    at += 1
    other = cls()
    other.restore(through_json(agent.snapshot()))
    for each in (agent, other):
        each.advance(1.0)
        each.send("noise")  # its `loud` is the default again
        assert (each.log, each.states) == (["3.0"], ["calm"])
    with pytest.raises(TypeError, match="no field 'lod'"):
        agent.send("noise", lod=1)
    with pytest.raises(TypeError, match=r"event 'noise': its field 'loud' takes float, and"):
        agent.send("noise", loud="very")


def test_a_project_declares_events_for_all_its_graphs(chart, write):
    write("wirework.toml", 'name = "charts"\n[events]\nscore = { type = "int" }')
    nodes = {
        "s": state({"on": "score", "do": to("tell")}, entry=to("later")),
        "later": {"type": "event.send", "event": "score", "value": 3, "delay": 1},
        "tell": say("score.value + 1"),
    }
    cls = chart(nodes)
    agent = cls()
    agent.restore(through_json(cls().snapshot()))
    agent.advance(1.0)
    assert agent.log == ["4"]


def test_a_delayed_event_can_be_taken_back(chart):
    nodes = {
        "s": state({"on": "boom", "to": "t"}, {"on": "cut", "do": to("cut")}, entry=to("fuse")),
        "t": state(),
        "fuse": {"type": "event.send", "event": "boom", "delay": 2, "id": "fuse"},
        "cut": {"type": "event.cancel", "id": "fuse"},
    }
    lucky, unlucky = chart(nodes)(), chart(nodes)()
    lucky.send("cut")
    assert [(each.advance(5.0), *each.states)[1] for each in (lucky, unlucky)] == ["s", "t"]


def test_a_weighted_choice_is_seeded_and_only_among_the_enabled(chart):
    ways = [
        {"on": "go", "weight": 3, "to": "a"},
        {"on": "go", "weight": "odds", "to": "b"},
        {"on": "go", "weight": 100, "if": "odds < 0", "to": "c"},
        {"on": "other", "weight": 100, "to": "c"},
        {"on": "go", "to": "c"},
    ]
    nodes = {"idle": state(*ways)} | {n: state({"on": "back", "to": "idle"}) for n in "abc"}
    cls = chart(nodes, variables={"odds": 1.0})

    def choices(seed):
        agent = cls(Context(seed=seed))
        return [(agent.send("go"), *agent.states, agent.send("back"))[1] for _ in range(2000)]

    counts = Counter(choices(1))
    assert counts["a"] == pytest.approx(1500, abs=4 * 19.4) and counts.keys() == {"a", "b"}
    assert choices(1) == choices(1) != choices(2)


def test_a_weight_that_waits_for_nothing_is_read_on_every_tick(chart):
    nodes = {"a": state({"weight": "odds", "to": "b"}), "b": state()}
    agent = chart(nodes, variables={"odds": 0.0})()
    agent.advance(1.0)
    assert agent.states == ["a"]
    agent.odds = 1.0
    agent.advance(1 / 60)
    assert agent.states == ["b"]


@pytest.mark.parametrize(("poll", "ticks"), [(0.5, 60), ({"frames": 7}, 35)])
def test_a_polled_guard_is_tested_at_its_interval(chart, poll, ticks):
    nodes = {"a": state({"if": "ready", "poll": poll, "to": "b"}), "b": state()}
    agent = chart(nodes, variables={"ready": False})()
    agent.advance(31 / 60)
    agent.ready = True
    agent.advance((ticks - 32) / 60)
    assert agent.states == ["a"]
    agent.advance(1 / 60)
    assert agent.states == ["b"]


def test_a_timed_transition_that_stays_fires_once_a_visit(chart):
    nodes = {"a": state({"after": 1, "do": to("n")}, {"on": "again", "to": "a"}), "n": note("n")}
    agent = chart(nodes)()
    agent.advance(5.0)
    agent.send("again")
    agent.advance(5.0)
    assert agent.log == ["n", "n"]


def test_a_squad_shares_its_variables_and_each_agent_has_its_own(chart):
    nodes = {
        "calm": state({"on": "saw", "do": to("tell")}, {"if": "alerted", "to": "hunt"}),
        "hunt": state(),
        "tell": {"type": "variable.set", "variable": "alerted", "value": True},
    }
    variables = {
        "alerted": {"default": False, "scope": "squad"},
        "health": {"default": 9, "scope": "agent"},
    }
    cls, squad = chart(nodes, variables=variables), Context(squad=Blackboard())
    first, second, stranger = cls(squad), cls(squad), cls()
    first.send("saw")
    first.health = 1
    for each in (second, stranger):
        each.advance(0.1)
    assert (second.states, stranger.states, second.health) == (["hunt"], ["calm"], 9)
    assert cls(squad).states == ["hunt"]
    stranger.restore(through_json(first.snapshot()))
    assert (stranger.alerted, stranger.health) == (True, 1)
    variables["alerted"]["default"] = 0
    with pytest.raises(WireworkError, match="'alerted', but give it different types"):
        chart({"s": state()}, name="other", variables=variables)(squad)


@pytest.fixture
def host(graph, chart):
    inner = {
        "aim": state({"on": "fire", "to": "shot"}, tick=to("count"), exit=to("left")),
        "shot": state({"after": wire("inputs.pause"), "to": "end"}),
        "end": state(type="chart.final"),
        "count": {"type": "variable.set", "variable": "ticks", "value": {"expr": "ticks + 1"}},
        "left": {"type": "event.send", "event": "left_aim", "receiver": "@host"},
    }
    graph("statechart", inner, "inner", inputs={"pause": {"type": "float"}}, variables={"ticks": 0})
    nodes = {
        "outer": state({"on": "left_aim", "do": to("heard")}, children=["fight", "rest"]),
        "fight": state({"on": "peace", "to": "rest"}, entry=to("gun")),
        "rest": state({"on": "war", "to": "fight"}),
        "gun": {"type": "inner.graph.toml", "pause": 1.0, "done": to("tell", "rest")},
        "tell": {"type": "variable.set", "variable": "aimed", "value": wire("gun.ticks")},
        "heard": note("left"),
    }
    return chart(nodes, variables={"aimed": 0})


def test_a_state_runs_another_chart_to_its_end_also_across_a_snapshot(host):
    agent, other = host(), host()
    agent.advance(0.5)
    agent.send("fire")
    agent.advance(0.5)
    other.restore(through_json(agent.snapshot()))
    for each in (agent, other):
        each.advance(0.49)
        assert each.states == ["fight"] and each.running == ["gun"]
        each.advance(0.01)
        assert (each.states, each.aimed, each.log) == (["rest"], 30, ["left"])


def test_a_nested_chart_stops_when_its_state_is_left_and_starts_afresh(host):
    agent = host()
    agent.advance(0.5)
    agent.send("peace")
    assert agent.log == ["left"] and agent.running == []
    agent.advance(1e9)
    agent.send("war")
    agent.advance(0.1)
    agent.send("fire")
    agent.advance(1.0)
    assert (agent.states, agent.aimed) == (["rest"], 6)


def test_a_state_runs_an_activity_only_while_it_is_active(graph, chart):
    nodes = {
        "beat": {"type": "on.every", "then": to("count")},
        "count": {"type": "variable.set", "variable": "n", "value": {"expr": "n + 1"}},
    }
    variables = {"n": {"default": 0, "scope": "agent"}}
    graph("activity", nodes, "pulse", variables=variables)
    nodes = {
        "on": state({"after": 3.5, "to": "off"}, entry=to("pulse")),
        "off": state(),
        "pulse": {"type": "pulse.graph.toml"},
    }
    agent = chart(nodes, variables=variables)()
    agent.advance(100.0)
    assert agent.n == 3


def test_a_trigger_works_in_a_statechart_too(chart):
    nodes = {
        "a": state({"on": "beat", "to": "b"}),
        "b": state(),
        "c": state(),
        "clock": {"type": "on.every", "then": to("beat")},
        "beat": {"type": "event.raise", "event": "beat"},
        "reset": {"type": "on.event", "event": "reset", "then": to("pause")},
        "pause": wait(0.5, then=to("c")),
    }
    agent = chart(nodes)()
    agent.advance(1.0)
    agent.send("reset")
    assert agent.states == ["b"]
    agent.advance(0.5)
    assert agent.states == ["c"]


def test_stopping_runs_the_exits_and_then_nothing_more(chart):
    nodes = {
        "a": state({"on": "go", "to": "a"}, entry=to("pause"), exit=to("bye")),
        "pause": wait(1, then=to("bye")),
        "bye": note("bye"),
    }
    agent = chart(nodes)()
    agent.send("go")
    agent.stop()
    agent.send("go")
    agent.advance(5.0)
    assert (agent.log, agent.states, agent.finished) == (["bye", "bye"], [], True)


def regions(count):
    nodes = {"all": state(type="chart.parallel", children=[f"r{i}" for i in range(count)])}
    for i in range(count):
        nodes[f"r{i}"] = state(children=[f"a{i}", f"b{i}"])
        nodes[f"a{i}"] = state({"on": "flip", "to": f"b{i}"}, {"on": "reset", "to": "all"})
        nodes[f"b{i}"] = state({"on": f"back{i}", "to": f"a{i}"})
    return nodes


def test_code_grows_in_step_with_the_regions(graph):
    small, large = (len(code_of(graph("statechart", regions(n))).splitlines()) for n in (10, 40))
    assert large < 4.2 * small
    agent = load(graph("statechart", regions(20)))()
    agent.send("flip")
    agent.send("back3")
    assert agent.states == [f"{'a' if i == 3 else 'b'}{i}" for i in range(20)]


PAIR = {"p": state(children=["a", "b"]), "a": state(), "b": state()}


@pytest.mark.parametrize(
    ("nodes", "sections", "message"),
    [
        (PAIR | {"a": state({"on": "x", "to": ["a", "b"]})}, {}, "can't be entered together"),
        (PAIR | {"a": state(initial=to("b"))}, {}, "'b' is not inside 'a'"),
        (PAIR | {"a": state({"if": "In('bb')", "to": "b"})}, {}, "Did you mean 'b'?"),
        (PAIR | {"a": state({"if": "b", "to": "b"})}, {}, 'write In("b")'),
        (PAIR | {"a": state(id="b")}, {}, "already stands for 'b'"),
        (PAIR | {"h": state(type="chart.history")}, {}, "a history belongs among"),
        (PAIR | {"a": state({"on": "a*", "to": "b"})}, {}, "Write a name, `name.*` or `*`"),
        (PAIR | {"a": state({"on": "x", "poll": 1, "to": "b"})}, {}, "Remove `poll` or `on`"),
        (PAIR | {"a": state({"weight": -1, "to": "b"})}, {}, "0 or more"),
        (
            {"p": state(type="chart.parallel", children=["a", "b"]), "w": wait(1)}
            | dict.fromkeys("ab", state(entry=to("w"))),
            {},
            "'a' and 'b' beside it",
        ),
        (PAIR, {"events": {"door": {"opened": {}}}}, 'in quotes: "door.opened"'),
        (PAIR, {"events": {"hit": "float"}}, "it must be a table"),
        (PAIR, {"events": {"hit": {"fields": {"delay": 1.0}}}}, "must be one word"),
        (PAIR, {"variables": {"n": {"default": 1, "scope": "sqad"}}}, "Did you mean 'squad'?"),
    ],
)
def test_a_faulty_chart_gets_one_diagnostic(graph, nodes, sections, message):
    (fault,) = faults(graph("statechart", nodes, **sections))
    assert message in fault


@pytest.mark.parametrize(
    ("receiver", "hearers"),
    [
        ("@graph", {"first"}),
        ("@host", {"host"}),
        (".", {"host", "first", "second"}),
        ("../me", {"host", "first", "second"}),
        ("*", {"host", "first", "second"}),
        ("other", set()),
        ("", set()),
    ],
)
def test_an_event_from_a_nested_graph_reaches_only_its_receiver(graph, chart, receiver, hearers):
    shared = {"log": {"type": "list[str]", "scope": "agent"}}
    inner = {
        "s": state(
            {"on": "ping", "do": to("tell")}, {"on": "go", "if": "who == 'first'", "do": to("ping")}
        ),
        "ping": {"type": "event.send", "event": "ping", "receiver": receiver},
        "tell": say("who"),
    }
    graph("statechart", inner, "inner", inputs={"who": {"type": "str"}}, variables=shared)
    nodes = {"s": state({"on": "ping", "do": to("tell")}, entry=to("first", "second"))}
    nodes |= {name: {"type": "inner.graph.toml", "who": name} for name in ("first", "second")}
    agent = chart(nodes | {"tell": note("host")}, variables=shared)(Context(name="me/brain"))
    agent.send("go")
    assert sorted(agent.log) == sorted(hearers)


@pytest.mark.parametrize("outer", ["chart.state", "chart.parallel"])
def test_the_exit_of_an_action_that_an_event_ends_comes_before_other_transitions(chart, outer):
    nodes = {
        "outer": state({"on": "x", "to": "wrong"}, children=["region"], type=outer),
        "region": state(children=["a", "b"]),
        "a": state(entry=to("ear")),
        "b": state({"on": "x", "to": "wrong"}),
        "ear": {"type": "event.wait", "event": "x", "then": to("b")},
        "wrong": state(),
    }
    agent = chart(nodes)()
    agent.send("x")
    assert agent.states == ["b"]
