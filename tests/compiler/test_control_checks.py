import pytest

from support.charts import note, state, to, wait
from support.graphs import faults, toml, wire
from wirework.compiler import load
from wirework.nodes.reference import page
from wirework.runtime import RunawayError

VARIABLES = {"log": [""], "hp": 100, "safe": False}
LOW = {"if": "hp < 25"}


def node(type, **keys):
    return {"type": type, **keys}


def trigger(event, *targets, **keys):
    return node("on.event", event=event, then=to(*targets), **keys)


@pytest.fixture
def chart(write):
    def chart(nodes, **sections):
        sections = {"initial": next(iter(nodes)), "variables": VARIABLES, **sections}
        return write("chart.graph.toml", toml("statechart", nodes=nodes, **sections))

    return chart


@pytest.fixture
def activity(write):
    return lambda **nodes: write(
        "act.graph.toml", toml("activity", nodes=nodes, variables=VARIABLES)
    )


def parent(*transitions, **flee):
    children = {"patrol": state(), "flee": state(**flee)}
    return {"alive": state(*transitions, children=list(children)), **children}


HEAL = {"heal": node("variable.set", variable="hp", value={"expr": "hp + 10"})}
SAY = {"say": note("x")}
TELL = {"tell": node("variable.set", variable="safe", value=True)}
FLEE = LOW | to("flee")
LOW_NODE = {"low": node("math.expression", expression="hp < 25")}

ENDLESS = {
    "to a child": parent(FLEE),
    "internal": parent(FLEE | {"internal": True}),
    "polled, but the poll restarts": parent(FLEE | {"poll": 0.5}),
    "after another guard": parent({"if": "hp <= 0", "to": "dead"}, FLEE) | {"dead": state()},
    "with a way back": parent(FLEE, transitions=[{"if": "hp > 50", "to": "patrol"}]),
    "past other actions": parent(FLEE, entry=to("tell")) | TELL,
    "healed too late": parent(FLEE, entry=to("w")) | {"w": wait(1, then=to("heal"))} | HEAL,
    "wired": parent({"if": wire("low"), "to": "flee"}) | LOW_NODE,
    "to itself": {"a": state(LOW | to("a"))},
    "targetless": {"a": state(LOW | {"do": to("tell")}), **TELL},
    "a cycle": {"a": state(LOW | to("b")), "b": state(LOW | to("a"))},
    "straight back": {"a": state(LOW | to("b")), "b": state(to("a"))},
}
WAYS_OUT = [{"if": "safe", "to": "out"}, {"if": "not safe", "to": "out"}]
SOUND = {
    "asks In": parent({"if": "hp < 25 and not In('flee')", "to": "flee"}),
    "asks for a state that is not active": {
        "a": state({"if": "In('b')", "do": to("say")}, {"on": "x", "to": "b"}),
        "b": state(),
        **SAY,
    },
    "heals on entry": parent(FLEE, entry=to("heal")) | HEAL,
    "heals what a node reads": parent({"if": wire("low"), "to": "flee"}, exit=to("heal"))
    | LOW_NODE
    | HEAL,
    "halts": parent(FLEE, entry=to("end")) | {"end": node("flow.halt")},
    "an action leaves": parent(FLEE, entry=to("say"))
    | {"say": note("x", then=to("out")), "out": state()},
    "the child leaves": parent(FLEE, transitions=[{"if": "hp < 50", "to": "out"}])
    | {"out": state()},
    "the child leaves either way": parent(FLEE, transitions=WAYS_OUT) | {"out": state()},
    "polled": {"a": state(LOW | {"do": to("say"), "poll": 0.5}), **SAY},
    "timed": {"a": state(LOW | {"after": 0.1, "to": "a"})},
    "opposite guards": {"a": state(LOW | to("b")), "b": state({"if": "hp >= 25", "to": "a"})},
    "by chance": {"a": state({"if": wire("luck"), "to": "a"}), "luck": node("random.chance")},
    "another region leaves": {
        "both": state(LOW | to("out"), type="chart.parallel", children=["a", "b"]),
        "a": state(LOW | {"do": to("say")}),
        **{name: state() for name in ("b", "out")},
        **SAY,
    },
    "another region heals": {
        "both": state(type="chart.parallel", children=["a", "b"]),
        "a": state(LOW | {"do": to("say")}),
        "b": state(LOW | {"do": to("heal")}),
        **SAY,
        **HEAL,
    },
}


@pytest.mark.parametrize("case", [*ENDLESS, *SOUND])
def test_a_guard_is_warned_of_just_when_it_runs_away(chart, case):
    path = chart((ENDLESS | SOUND)[case])
    found, graph = faults(path), load(path)()
    graph.hp = 3
    if case in ENDLESS:
        assert found and all("once its guard holds it fires for ever" in each for each in found)
        with pytest.raises(RunawayError):
            graph.advance(0.6)
    else:
        assert found == []
        graph.advance(0.6)


def loop(*body, **keys):
    return node("flow.repeat", body=to(*body), **keys)


GLOW = {"glow": wait(0.5, then=to("say")), **SAY}
SHARED = {
    "beside the loop": {"t": trigger("go", "glow", "q"), "q": loop("glow")},
    "in a racer": {
        "t": trigger("go", "glow", "r"),
        "r": node("flow.race", branches=to("q", "e")),
        "q": node("flow.sequence", step_1=to("w"), step_2=to("glow")),
        "w": wait(0.1),
        "e": node("event.wait", event="stop"),
    },
    "later, through an instant step": {
        "t": trigger("go", "q", "w"),
        "w": wait(0.1, then=to("via")),
        "via": note("via", then=to("glow")),
        "q": loop("via"),
    },
    **{
        f"two loops in a {both}": {
            "t": trigger("go", "j"),
            "j": node(f"flow.{both}", branches=to("p", "q")),
            "p": loop("glow"),
            "q": loop("glow"),
        }
        for both in ("join", "race")
    },
}


@pytest.mark.parametrize("case", SHARED)
def test_a_wait_in_a_body_that_can_also_run_beside_it_is_refused(activity, case):
    found = faults(activity(**SHARED[case], **GLOW))
    assert any("node 'glow': 'q' waits for it, and a wire from outside" in each for each in found)


@pytest.mark.parametrize(
    ("nodes", "glows"),
    [
        ({"t": trigger("go", "q"), "q": loop("glow", done=to("glow"))}, 4),
        ({"t": trigger("go", "q", "say"), "q": loop("glow")}, 4),
        ({"t": trigger("go", "q"), "u": trigger("go", "glow"), "q": loop("glow")}, 4),
        ({"t": trigger("go", "p"), "p": loop("glow", done=to("q")), "q": loop("glow")}, 6),
        (
            {
                "t": trigger("go", "q"),
                "q": node("flow.sequence", step_1=to("glow"), step_2=to("glow")),
            },
            2,
        ),
        (
            {
                "t": trigger("go", "r"),
                "r": node("flow.race", branches=to("q", "w")),
                "q": loop("glow"),
                "w": wait(0.7, then=to("glow")),
            },
            2,
        ),
    ],
)
def test_sharing_that_cannot_overlap_is_kept(activity, nodes, glows):
    path = activity(**nodes, **GLOW)
    graph = load(path)()
    graph.send("go")
    graph.advance(5)
    assert (faults(path), graph.log.count("x"), graph.running) == ([], glows, [])


def test_in_a_statechart_a_loop_can_start_again_while_its_tail_runs(chart):
    tail = {"q": loop("glow", done=to("glow")), **GLOW}
    assert faults(chart({"a": state(entry=to("q")), **tail})) == []
    assert "'q' waits for it" in faults(chart({"a": state(tick=to("q")), **tail}))[0]
    assert "'q' waits for it" in faults(chart({"a": state(), "t": trigger("go", "q"), **tail}))[0]
    steps = {"s": node("flow.sequence", step_1=to("glow"), step_2=to("q")), "q": loop("glow")}
    assert faults(chart({"a": state(), "t": trigger("go", "s"), **steps, **GLOW})) == []


def test_a_raised_event_is_heard_only_in_its_own_run(activity):
    nodes = {"r": node("event.raise", event="x.y"), "u": trigger("x", "say"), **SAY}
    (fault,) = faults(activity(t=trigger("go", "r"), **nodes))
    assert "node 'r': warning: 'u' never hears 'x.y'" in fault and "@graph" in fault
    listener = node("event.wait", event="x")
    assert faults(activity(t=trigger("go", "w", "r"), w=listener, **nodes)) == []
    assert faults(activity(t=trigger("go", "r"), v=trigger("v", "w"), w=listener, **nodes))
    states = {"a": state({"on": "x", "to": "z"}, entry=to("r")), "z": state(type="chart.final")}
    assert faults(activity(t=trigger("go", "a"), **states, **nodes)) == []


def test_an_output_of_another_triggers_step_is_warned_of(activity):
    nodes = {
        "count": node("flow.repeat"),
        "twice": node("math.multiply", a=wire("count.index"), b=2),
        "keep": node("variable.set", variable="hp", value=wire("twice")),
    }
    (fault,) = faults(activity(t=trigger("go", "count"), u=trigger("x", "keep"), **nodes))
    assert "node 'keep': warning: it reads 'count', whose outputs only the runs of 't'" in fault
    assert faults(activity(t=trigger("go", "count", "keep"), **nodes)) == []
    assert faults(activity(t=trigger("go", "count", "a"), a=state(tick=to("keep")), **nodes)) == []
    watch = node("on.change", value=wire("twice"), then=to("count", "keep"))
    assert "node 't': warning: it reads 'count'" in faults(activity(t=watch, **nodes))[0]


def test_the_outputs_of_a_trigger_can_be_read_in_any_run(activity):
    watch = node("on.change", value={"expr": "hp"})
    keep = node("variable.set", variable="hp", value=wire("t.before"))
    assert faults(activity(t=watch, u=trigger("x", "keep"), keep=keep)) == []


def test_an_exit_wired_to_two_states_enters_both_or_is_refused(chart):
    start = {"a": state(entry=to("w")), "w": wait(0.1, then=to("b", "c"))}
    (fault,) = faults(chart(start | {"b": state(), "c": state()}))
    assert "node 'w': port 'then': 'b', 'c' can't be entered together" in fault
    regions = {
        "both": state(type="chart.parallel", children=["left", "right"]),
        "left": state(children=["l", "b"]),
        "right": state(children=["r", "c"]),
        "reset": trigger("reset", "r", "l"),
        **{name: state() for name in "lrbc"},
    }
    graph = load(chart(start | regions))()
    graph.advance(0.2)
    assert graph.states == ["b", "c"]
    graph.send("reset")
    assert graph.states == ["l", "r"]


def test_a_switch_takes_whole_numbers_as_cases(activity):
    switch = node("flow.switch", value={"expr": "hp"}, cases=[1, 100]) | {"100": to("say")}
    graph = load(activity(t=node("on.start", then=to("s")), s=switch, **SAY))()
    assert graph.log == ["", "x"]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (node("flow.sequence", step_3=to("say")), "no exit 'step_3'. Set `steps = 3`"),
        (node("flow.sequence", step2=to("say")), "no exit 'step2'. Did you mean 'step_2'?"),
        (node("flow.switch", value=1, cases=["a"], b=to("say")), "Add it to `cases`"),
        (node("flow.wait", done=to("say")), "It goes on by 'then'."),
        (node("flow.branch", condition="hp < 25"), 'Write { expr = "hp < 25" }.'),
        (node("flow.branch", condition="true"), "with no quotes"),
        (state({"cond": "safe", "to": "s"}), "unknown key 'cond'. Did you mean 'if'?"),
        (state({"event": "x", "to": "s"}), "unknown key 'event'. Did you mean 'on'?"),
        (state({"on": "x", "target": "s"}), "unknown key 'target'. Did you mean 'to'?"),
    ],
)
def test_an_error_says_what_to_write(activity, step, message):
    (fault,) = faults(activity(t=trigger("go", "s"), s=step, **SAY))
    assert message in fault and "warning" not in fault


def test_a_field_of_an_undeclared_event_points_to_the_events_table(activity):
    (fault,) = faults(activity(t=trigger("go", "s"), s=node("event.send", event="hurt", damage=5)))
    assert "A field of 'hurt' must be declared in `[events]`." in fault


def test_the_reference_lists_the_exits_that_settings_give():
    rows = {row.split("`")[1]: row for row in page().splitlines() if row.startswith("| `")}
    assert "`step_2`<br>→ `done`<br>→ others, as set by `steps`" in rows["flow.sequence"]
    assert "→ `else`" in rows["flow.switch"] and "`then`" not in rows["flow.switch"]
