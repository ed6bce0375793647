import pytest

from support.charts import note, say, state, to, wait
from support.graphs import faults, through_json, wire
from wirework.compiler import load
from wirework.runtime import Clock, Context, RunawayError, SnapshotError

HURT = {"hurt": {"fields": {"damage": {"type": "int", "default": 1}, "at": {"type": "vec3"}}}}


def on(event, then, **keys):
    return {"type": "on.event", "event": event, "then": to(then), **keys}


@pytest.fixture
def activity(graph):
    return lambda nodes, **sections: load(graph("activity", nodes, **sections))


def reloaded(cls, agent):
    other = cls()
    other.restore(through_json(agent.snapshot()))
    return other


@pytest.mark.parametrize(
    ("again", "expected"),
    [
        ("ignore", ["start 1", "end 1 at 2.0"]),
        ("restart", ["start 1", "start 2", "end 2 at 3.0"]),
        ("queue", ["start 1", "end 1 at 2.0", "start 2", "end 2 at 4.0"]),
        ("beside", ["start 1", "start 2", "end 1 at 2.0", "end 2 at 3.0"]),
    ],
)
def test_a_second_trigger_does_what_the_policy_says_also_across_a_snapshot(
    activity, again, expected
):
    ending = {"type": "text.format", "template": "end {n} at {t}", "t": wire("now")}
    nodes = {
        "hit": on("hurt", "begin", again=again),
        "begin": say("'start ' + str(hurt.damage)", then=to("pause")),
        "pause": wait(2, then=to("end")),
        "end": {"type": "variable.set", "variable": "log", "value": wire("longer")},
        "longer": {"type": "math.expression", "expression": "log + [line]", "line": wire("line")},
        "line": ending | {"n": {"expr": "hurt.damage"}},
        "now": {"type": "time.now"},
    }
    cls = activity(nodes, events=HURT)
    agent = cls()
    agent.send("hurt")
    agent.advance(1.0)
    agent.send("hurt", damage=2)
    agent.advance(0.5)
    for each in (reloaded(cls, agent), agent):
        assert each.running == ["hit", "pause"]
        each.advance(10.0)
        assert [line.removesuffix(".0") for line in each.log] == [
            line.removesuffix(".0") for line in expected
        ]
        assert each.running == [] and not each.finished


SWORD = {
    "click": on("input.press.mouse_left", "swing_or_hit"),
    "swing_or_hit": {"type": "flow.race", "branches": to("swing", "contact")},
    "swing": wait(0.5, then=to("rest")),
    "contact": {"type": "event.wait", "event": "touch", "then": to("hurt", "rest")},
    "hurt": {"type": "event.send", "event": "hurt", "damage": 7, "at": [1, 2, 3]},
    "rest": note("rest"),
}


@pytest.mark.parametrize(("contact_after", "hits"), [(0.2, 1), (0.6, 0)])
def test_a_sword_hurts_only_if_it_meets_someone_before_the_swing_ends(
    activity, contact_after, hits
):
    sent = []
    sword = activity(SWORD, events=HURT)(Context(on_send=sent.append))
    sword.send("input.press.mouse_left")
    sword.advance(contact_after)
    sword.send("touch")
    sword.send("touch")
    sword.advance(2.0)
    assert [(each.name, each.payload["damage"]) for each in sent] == [("hurt", 7)] * hits
    assert sword.log == ["rest"]


def test_an_activity_can_be_drawn_as_states_with_a_halt(activity):
    nodes = {
        "click": on("click", "swinging", again="beside"),
        "swinging": state(
            {"on": "touch", "to": "over", "do": to("hit")}, {"after": 0.5, "to": "over"}
        ),
        "over": state(type="chart.final", entry=to("rest")),
        "hit": note("hit"),
        "rest": note("rest"),
    }
    cls = activity(nodes)
    sword = cls()
    assert sword.states == []
    sword.send("click")
    sword.advance(0.4)
    sword.send("click")
    sword = reloaded(cls, sword)
    assert sword.states == ["swinging"] and sword.is_in("swinging")
    sword.advance(0.2)
    sword.send("touch")
    assert (sword.log, sword.states, sword.running) == (["rest", "hit", "rest"], [], [])


def test_a_run_ends_on_its_halt_condition_or_a_halt_node(activity):
    nodes = {
        "go": on("go", "both", halt={"expr": "tired"}, halted=to("gave_up")),
        "both": {"type": "flow.join", "branches": to("work", "quit"), "done": to("never")},
        "work": wait(5, then=to("never")),
        "quit": {"type": "event.wait", "event": "quit", "then": to("end")},
        "end": {"type": "flow.halt"},
        "never": note("never"),
        "gave_up": note("gave up"),
    }
    agent = activity(nodes, variables={"tired": False})()
    agent.send("go")
    agent.send("quit")
    assert agent.running == []
    agent.send("go")
    agent.advance(1.0)
    agent.tired = True
    agent.advance(10.0)
    assert (agent.log, agent.running) == (["gave up"] * 2, [])
    agent.send("go")  # it is still tired
    assert (agent.log, agent.running) == (["gave up"] * 2, [])


def started(activity, nodes, **sections):
    return activity(
        {"begin": {"type": "on.start", "then": to(next(iter(nodes)))}} | nodes, **sections
    )


def test_loops_wait_for_their_bodies_and_nest(activity):
    nodes = {
        "twice": {"type": "flow.repeat", "times": 2, "body": to("each"), "done": to("end")},
        "each": {"type": "flow.for_each", "items": [1.0, 2.0], "body": to("pause")},
        "pause": wait(wire("each.item"), then=to("beat")),
        "beat": say("len(log)"),
        "end": note("end"),
    }
    cls = started(activity, nodes)
    agent, seen = cls(), []
    for _ in range(6):
        agent.advance(1.0)
        agent = reloaded(cls, agent)
        seen.append(len(agent.log))
    assert seen == [1, 1, 2, 3, 3, 5] and agent.log[-1] == "end" and agent.finished


def test_a_loop_with_no_wait_runs_at_once_and_can_be_stopped(activity):
    nodes = {
        "first": note("first", then=to("each", "last")),
        "each": {"type": "flow.for_each", "items": ["a", "b", "c"], "body": to("tell", "test")},
        "tell": {"type": "variable.set", "variable": "log", "value": wire("longer")},
        "longer": {"type": "math.expression", "expression": "log + [x]", "x": wire("each.item")},
        "test": {"type": "flow.switch", "value": wire("each.item"), "cases": ["b"]},
        "last": note("last"),
    }
    nodes["test"]["b"] = to("each.stop")
    assert started(activity, nodes)().log == ["first", "a", "b", "last"]


def test_a_sequence_takes_turns_and_a_join_waits_for_the_slowest(activity):
    nodes = {
        "steps": {"type": "flow.sequence", "step_1": to("all"), "step_2": to("last")},
        "all": {"type": "flow.join", "branches": to("slow", "quick"), "done": to("joined")},
        "slow": wait(2, then=to("a")),
        "quick": wait(1, then=to("b")),
        **{name: note(name) for name in ("a", "b", "joined", "last")},
    }
    agent = started(activity, nodes)()
    agent.advance(1.99)
    assert agent.log == ["b"]
    agent.advance(0.01)
    assert agent.log == ["b", "a", "joined", "last"]


def test_a_race_cancels_a_loop_and_what_is_in_it(activity):
    nodes = {
        "race": {"type": "flow.race", "branches": to("forever", "limit")},
        "forever": {"type": "flow.while", "body": to("pause")},
        "pause": wait(1, then=to("beat")),
        "beat": note("beat"),
        "limit": wait(2.5),
    }
    agent = started(activity, nodes)()
    agent.advance(60.0)
    assert agent.log == ["beat", "beat"] and agent.finished


def test_a_loop_that_never_waits_or_ends_is_a_bounded_error(activity):
    nodes = {"go": on("go", "forever"), "forever": {"type": "flow.while"}}
    agent = activity(nodes)()
    with pytest.raises(RunawayError, match="'forever' is still going round"):
        agent.send("go")


def test_triggers_that_feed_each_other_are_a_bounded_error(activity):
    nodes = {"go": on("go", "more"), "more": {"type": "event.send", "event": "go"}}
    with pytest.raises(RunawayError, match="the events 'go'"):
        activity(nodes)().send("go")


def test_waiting_for_an_event_can_filter_and_time_out(activity):
    nodes = {
        "go": on("go", "listen"),
        "listen": {
            "type": "event.wait",
            "event": "hurt",
            "timeout": 2,
            "condition": {"expr": "hurt.damage > 5"},
            "then": to("heard"),
            "timed_out": to("late"),
        },
        "heard": say("hurt.at.y"),
        "late": note("late"),
    }
    agent = activity(nodes, events=HURT)()
    agent.send("go")
    agent.advance(1.0)
    agent.send("hurt.fire", damage=1)
    agent.advance(1.0)
    agent.send("go")
    agent.send("hurt.fire", damage=9, at=[0, 4, 0])
    assert agent.log == ["late", "4.0"]


def test_gates_once_and_cooldowns_remember_from_run_to_run(activity):
    nodes = {
        "knock": {"type": "on.event", "event": "knock", "then": to("gate", "once", "cool")},
        "lever": {"type": "on.event", "event": "lever", "then": to("gate.toggle", "once.reset")},
        "gate": {"type": "flow.gate", "starts_open": False, "then": to("g")},
        "once": {"type": "flow.once", "then": to("o")},
        "cool": {"type": "flow.cooldown", "seconds": 1.5, "then": to("c")},
        **{name: note(name) for name in "goc"},
    }
    agent, seen = activity(nodes)(), []
    for event in ("knock", "knock", "knock", "lever", "knock", "knock"):
        agent.log = []
        agent.send(event)
        agent.advance(1.0)
        seen.append("".join(agent.log))
    assert seen == ["oc", "", "c", "", "goc", "g"]


@pytest.mark.parametrize(
    ("trigger", "ticks"),
    [
        ({"type": "on.start"}, [30]),
        ({"type": "on.at", "time": 1.0}, [60]),
        ({"type": "on.at", "time": 0.1}, []),
        ({"type": "on.after", "seconds": 1.0}, [90]),
        ({"type": "on.every", "seconds": 0.51}, [61, 92, 122]),
        ({"type": "on.frame", "frame": 45}, [45]),
        ({"type": "on.frame", "frame": 10, "every": 40}, [50, 90, 130]),
        ({"type": "on.condition", "condition": {"expr": "n % 50 > 40"}}, [41, 91, 141]),
        ({"type": "on.condition", "condition": {"expr": "n > 40"}, "frames": 25}, [55]),
        ({"type": "on.change", "value": {"expr": "n // 50"}, "seconds": 0.5}, [60, 120, 150]),
    ],
)
def test_triggers_fire_at_their_ticks_in_a_graph_that_starts_at_tick_30(activity, trigger, ticks):
    clock = Clock(tick=30)
    nodes = {"trigger": trigger | {"then": to("mark")}, "mark": say("n")}
    agent = activity(nodes, variables={"n": 30})(Context(clock=clock))
    for agent.n in range(31, 151):
        clock.tick = agent.n
        agent.update()
    assert agent.log == list(map(str, ticks))


def test_a_waiting_activity_is_not_woken(activity):
    agent = activity(SWORD, events=HURT)()
    agent.advance(1e9)  # sixty thousand million ticks, which only skipping can get through
    assert agent._listening() == {"input.press.mouse_left"}


def test_a_snapshot_whose_trigger_is_gone_changes_nothing(activity):
    agent = activity(SWORD, events=HURT)()
    agent.send("input.press.mouse_left")
    before = agent.snapshot()
    broken = through_json(before)
    broken["runs"].append(broken["runs"][0] | {"trigger": "gone"})
    with pytest.raises(SnapshotError, match="'gone'"):
        agent.restore(broken)
    assert agent.snapshot() == before


START = {"type": "on.start", "then": to("a")}


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"a": wait(1)}, "needs a trigger"),
        ({"s": START, "a": note("", then=to("s"))}, "'s' is a trigger"),
        ({"s": START | {"again": "restrat"}, "a": wait(1)}, "Did you mean 'restart'?"),
        ({"s": START | {"halted": to("a")}, "a": wait(1)}, "'a' takes time"),
        (
            {"s": START, "a": {"type": "flow.race", "branches": to("b")}, "b": note("")},
            "can't race",
        ),
        (
            {"s": START, "a": {"type": "flow.while", "body": to("b")}, "b": wait(1, then=to("a"))},
            "its body leads back to it",
        ),
        ({"s": START, "a": {"type": "flow.gate", "then": to("a.opn")}}, "Did you mean 'open'?"),
        ({"s": START, "a": {"type": "flow.switch", "value": 1, "cases": ["value"]}}, "an exit"),
        ({"s": START, "a": say("hurt.damge")}, "has no field 'damge'. Did you mean 'damage'?"),
        ({"s": START, "a": {"type": "event.send", "event": "hurt", "damage": "x"}}, "expected int"),
        ({"s": START, "a": {"type": "event.send", "event": "a.*"}}, "is no event's name"),
    ],
)
def test_a_faulty_activity_gets_one_diagnostic(graph, nodes, message):
    (fault,) = faults(graph("activity", nodes, events=HURT))
    assert message in fault


def test_a_halt_condition_is_tested_between_the_passes_of_a_loop(activity):
    nodes = {
        "go": on("go", "loop", halt={"expr": "len(log) >= 3"}, halted=to("tidy")),
        "loop": {"type": "flow.repeat", "times": 10, "body": to("beat")},
        "tidy": {"type": "flow.repeat", "times": 2, "body": to("tidied")},
        "beat": note("beat"),
        "tidied": note("tidied"),
    }
    agent = activity(nodes)()
    agent.send("go")
    assert agent.log == ["beat"] * 3 + ["tidied"] * 2


def test_a_run_tidies_up_when_it_is_cut_short_but_not_when_it_arrives(activity):
    nodes = {
        "go": on("go", "busy", again="restart", halted=to("tidy")),
        "busy": state({"after": 1, "to": "over"}),
        "over": state(type="chart.final"),
        "tidy": note("tidy"),
    }
    agent, counts = activity(nodes)(), []
    go, rest = lambda: agent.send("go"), lambda: agent.advance(2.0)
    for step in (go, go, rest, go, agent.stop):
        step()
        counts.append(len(agent.log))
    assert counts == [0, 1, 1, 1, 2] and agent.outcome == "stopped"


def test_the_event_that_ends_a_run_does_not_start_the_next(activity):
    nodes = {
        "use": on("use", "open"),
        "open": note("open", then=to("again")),
        "again": {"type": "event.wait", "event": "use", "then": to("close")},
        "close": note("close"),
    }
    agent = activity(nodes)()
    for _ in range(3):
        agent.send("use")
    assert agent.log == ["open", "close", "open"]


@pytest.mark.parametrize("branches", ["az", "za"])
def test_a_tied_race_goes_to_the_earlier_branch(activity, branches):
    nodes = {"race": {"type": "flow.race", "branches": to(*branches)}}
    for name in branches:
        nodes |= {name: wait(1, then=to(f"{name}_won")), f"{name}_won": note(name)}
    agent = started(activity, nodes)()
    agent.advance(2.0)
    assert agent.log == [branches[0]]


def test_a_race_with_no_branches_yet_ends_its_run(activity):
    grow = {"type": "tween.scale", "done": to("race")}
    agent = activity({"s": START, "a": grow, "race": {"type": "flow.race"}})()
    agent.advance(2)
    assert agent.finished
