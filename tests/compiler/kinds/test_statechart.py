import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.charts import note, to
from support.graphs import code_of, faults, in_new_process, ruff, through_json, toml, wire
from support.tracing import without_tracing
from wirework.compiler import load
from wirework.runtime import Context, RunawayError, SnapshotError, WireworkError, trace

ACTIONS = """
    from typing import Literal
    from wirework.nodes import Context, Ports, Setting, action
    from typing import Annotated

    @action("test.work", outputs=["ticks"])
    class Work:
        ticks: int = 0
        cancelled: int = 0

        def start(self, needed: int = 3) -> Literal["skipped"] | None:
            return "skipped" if needed == 0 else None

        def tick(self, needed: int = 3) -> Literal["done"] | None:
            self.ticks += 1
            return "done" if self.ticks >= needed else None

        def cancel(self) -> None:
            self.cancelled += 1

    @action("test.listen")
    class Listen:
        ticks: int = 0

        def start(self, context: Context) -> None:
            context.sleep(event="bell")

        def tick(self) -> Literal["then"]:
            self.ticks += 1
            return "then"

    @action("test.switch", ports=lambda cases: Ports(exits=cases))
    def switch(cases: Annotated[list[str], Setting], value: str) -> str:
        return value
"""


def state(*transitions, **keys):
    return {"type": "chart.state", "transitions": list(transitions), **keys}


@pytest.fixture
def chart(write):
    write("wirework.toml", 'name = "charts"')
    write("nodes/actions.py", ACTIONS)

    def chart(nodes, **sections):
        sections = {"initial": next(iter(nodes)), **sections}
        sections["variables"] = {"log": {"type": "list[str]"}, **sections.get("variables", {})}
        return write("chart.graph.toml", toml("statechart", nodes=nodes, **sections))

    return chart


GUARD = {
    "alive": state({"if": "health < 25", "to": "flee"}, children=["patrol", "chase"]),
    "patrol": state({"on": "saw_player", "to": "chase"}),
    "chase": state({"after": 5.0, "to": "patrol"}, entry=to("shout")),
    "flee": state(),
    "shout": {"type": "event.send", "event": "alarm"},
}


@pytest.fixture
def guard(chart):
    return load(chart(GUARD, variables={"health": {"type": "float", "default": 100}}))


def test_the_designs_guard(guard):
    sent = []
    agent = guard(Context(on_send=sent.append))
    assert agent.states == ["patrol"]
    agent.send("saw_player")
    assert agent.states == ["chase"] and agent.is_in("alive")
    assert [event.name for event in sent] == ["alarm"]
    agent.advance(4.99)
    assert agent.states == ["chase"]
    agent.advance(0.01)
    assert agent.states == ["patrol"]
    agent.health = 24
    agent.advance(1 / 60)
    assert agent.states == ["flee"]


def test_a_snapshot_two_seconds_into_a_wait_fires_three_later_in_a_new_process(guard, tmp_path):
    agent = guard()
    agent.advance(1.0)
    agent.send("saw_player")
    agent.advance(2.0)
    program = f"""
from wirework.compiler import load
agent = load("chart.graph.toml")()
agent.restore({agent.snapshot()!r})
for seconds in (2.98, 0.02):
    agent.advance(seconds)
    print(*agent.states)
"""
    assert in_new_process(program, cwd=tmp_path).split() == ["chase", "patrol"]


def test_a_snapshot_whose_state_is_gone_is_refused(guard):
    agent = guard()
    for active in (["alive", "gone"], ["alive"], ["flee", "patrol"], []):
        with pytest.raises(SnapshotError, match="no longer fit"):
            agent.restore(agent.snapshot() | {"active": active})


TREE = {"a": ["b", "e"], "b": ["c", "d"], "f": ["g"], "c": [], "d": [], "e": [], "g": []}
PARENT = {child: parent for parent, children in TREE.items() for child in children}


def ancestors(name):
    return [PARENT[name], *ancestors(PARENT[name])] if name in PARENT else []


def by_the_standard(leaf, rules, event):
    """One step of SCXML's algorithm, for external transitions: the next leaf, and the log."""
    for source in (leaf, *ancestors(leaf)):
        for index, (start, trigger, target) in enumerate(rules):
            if (start, trigger) == (source, event):
                domain = next((s for s in ancestors(source) if s in ancestors(target)), None)
                left = [s for s in (leaf, *ancestors(leaf)) if domain in (*ancestors(s), None)]
                entered = [
                    s for s in (target, *ancestors(target)) if domain in (*ancestors(s), None)
                ]
                while TREE[entered[0]]:
                    entered.insert(0, TREE[entered[0]][0])
                log = [f"-{s}" for s in left] + [str(index)] + [f"+{s}" for s in entered[::-1]]
                return entered[0], log
    return leaf, []


states, events = st.sampled_from(list(TREE)), st.sampled_from("xy")


@settings(max_examples=40)
@given(
    st.lists(st.tuples(states, events, states), min_size=6, max_size=14),
    st.lists(events, min_size=8),
)
def test_exits_actions_and_entries_come_in_the_standards_order(chart, rules, sent):
    nodes = {n: state(children=c, entry=to(f"+{n}"), exit=to(f"-{n}")) for n, c in TREE.items()}
    nodes |= {f"{sign}{name}": note(f"{sign}{name}") for name in TREE for sign in "+-"}
    for index, (source, event, target) in enumerate(rules):
        nodes[source]["transitions"].append({"on": event, "to": target, "do": to(str(index))})
        nodes[str(index)] = note(str(index))
    agent, leaf = load(chart(nodes))(), "c"
    assert agent.log == ["+a", "+b", "+c"]
    for event in sent:
        agent.log = []
        agent.send(event)
        leaf, log = by_the_standard(leaf, rules, event)
        assert (agent.states, agent.log) == ([leaf], log)


def test_a_send_from_inside_waits_until_the_step_is_complete(chart):
    nodes = {
        "idle": state({"on": "go", "to": "busy", "do": to("ping")}, {"on": "ping", "to": "wrong"}),
        "busy": state({"to": "ready"}, {"on": "ping", "to": "wrong"}),
        "ready": state({"on": ["pong", "ping"], "to": "done"}),
        "done": state(),
        "wrong": state(),
        "ping": {"type": "event.send", "event": "ping", "receiver": "@graph"},
    }
    sent = []
    agent = load(chart(nodes))(Context(on_send=sent.append))
    agent.send("go")
    assert agent.states == ["done"] and sent == []


def test_a_variable_set_from_outside_is_noticed_before_the_next_event(chart):
    nodes = {
        "idle": state({"on": "go", "to": "busy"}, {"if": "health < 25", "to": "flee"}),
        "busy": state(),
        "flee": state(),
    }
    graph = load(chart(nodes, variables={"health": 100.0}))
    for agent in (graph(), graph()):  # the second meets an event that its class knows
        agent.health = 10.0
        agent.send("go")
        assert agent.states == ["flee"]


def test_a_guard_can_be_wired_from_data_nodes_and_inputs_are_given_at_the_start(chart):
    nodes = {
        "calm": state({"on": "noise", "if": wire("loud"), "to": "alert"}),
        "alert": state(),
        "heard": {"type": "math.accumulate", "value": 1},
        "loud": {"type": "logic.compare", "a": wire("heard"), "b": wire("inputs"), "test": ">="},
    }
    agent = load(chart(nodes, inputs={"patience": {"type": "int"}}))(patience=3)
    seen = [(agent.send("noise"), *agent.states)[1] for _ in range(3)]
    assert seen == ["calm", "calm", "alert"]


def test_an_action_that_takes_time_ticks_then_leaves_by_its_exit(chart):
    nodes = {
        "working": state({"on": "stop", "to": "rest"}, entry=to("work")),
        "rest": state({"on": "again", "to": "working"}),
        "work": {"type": "test.work", "done": [to("say"), to("rest")]},
        "say": {"type": "variable.set", "variable": "log", "value": [wire("text")]},
        "text": {"type": "text.format", "template": "{n} ticks", "n": wire("work.ticks")},
    }
    agent = load(chart(nodes))()
    agent.advance(1 / 60)
    agent.send("stop")
    agent.advance(1.0)
    assert agent.snapshot()["nodes"]["work"] == {"ticks": 1, "cancelled": 1}
    agent.send("again")
    agent.advance(1.0)
    assert (agent.states, agent.log) == (["rest"], ["3 ticks"])
    assert agent.snapshot()["nodes"]["work"]["cancelled"] == 1


def test_an_action_can_finish_as_it_starts(chart):
    nodes = {
        "s": state(entry=to("work")),
        "work": {"type": "test.work", "needed": 0, "skipped": to("say")},
    }
    agent = load(chart(nodes | {"say": note("skipped")}))()
    assert agent.log == ["skipped"] and agent.snapshot()["running"] == {}


def test_waits_can_loop_and_survive_a_snapshot(chart):
    nodes = {
        "s": state(entry=to("wait")),
        "wait": {"type": "flow.wait", "seconds": 2, "then": to("beat")},
        "beat": note("beat", then=to("wait")),
    }
    cls = load(chart(nodes))
    first, second = cls(), cls()
    first.advance(3.0)
    second.restore(through_json(first.snapshot()))
    second.advance(2.99)
    assert len(second.log) == 2
    second.advance(0.01)
    assert len(second.log) == 3


def test_a_sleeping_action_is_not_ticked_until_its_event(chart):
    nodes = {"s": state(entry=to("ear")), "ear": {"type": "test.listen", "then": to("say")}}
    agent = load(chart(nodes | {"say": note("heard")}))()
    agent.advance(1e9)  # sixty thousand million ticks, which only skipping can get through
    agent.send("knock")
    agent.advance(1.0)
    assert agent.log == []
    agent.send("bell")
    agent.advance(1.0)
    assert agent.log == ["heard"] and agent.snapshot()["nodes"]["ear"] == {"ticks": 1}


def test_branches_computed_exits_and_bypass(chart, tmp_path):
    nodes = {
        "s": state({"on": "go", "do": to("skip")}),
        "skip": note("skipped", bypass=True, then=to("check")),
        "check": {
            "type": "flow.branch",
            "condition": {"expr": "len(log) == 0"},
            "then": to("first"),
            "else": to("pick"),
        },
        "pick": {
            "type": "test.switch",
            "cases": ["first", "other"],
            "value": {"expr": "log[-1]"},
            "first": to("other"),
            "other": to("first"),
        },
        "first": note("first"),
        "other": note("other"),
    }
    agent = load(chart(nodes))()
    for _ in range(3):
        agent.send("go")
    assert agent.log == ["first", "other", "first"]
    assert ruff("check", tmp_path / "build/chart.py") == ""


def test_per_tick_actions_run_once_a_tick_while_their_state_is_active(chart):
    nodes = {
        "on": state({"after": 0.1, "to": "off"}, tick=to("count")),
        "off": state(),
        "count": note(""),
    }
    agent = load(chart(nodes))()
    agent.advance(5.0)
    assert len(agent.log) == 6


def test_two_transitions_with_no_trigger_end_in_an_error_that_names_the_states(chart):
    nodes = {
        "start": state({"on": "go", "to": "ping"}),
        "ping": state(to("pong")),
        "pong": state(to("ping")),
    }
    agent = load(chart(nodes))()
    with pytest.raises(RunawayError, match="round 'ping', 'pong' after"):
        agent.send("go")


def test_an_error_in_a_guard_names_its_state(chart):
    agent = load(
        chart({"s": state({"on": "go", "if": "1 / n > 0", "to": "s"})}, variables={"n": 0})
    )()
    with pytest.raises(ZeroDivisionError, match=r"chart\.graph\.toml: in node 's'"):
        agent.send("go")


def test_awkward_names_keep_their_spelling_in_states_and_snapshots(chart):
    names = ["class", "敌人 1", "a-b", "a_b", "work", "begin", 'say "hi"']
    nodes = {
        n: state({"on": n, "to": m}) for n, m in zip(names, [*names[1:], names[0]], strict=True)
    }
    variables = {name: 1 for name in ("send", "states", "context", "class", "a-b", "a_b", "self")}
    agent = load(chart(nodes, variables=variables, inputs={"event": 1, "super": 2}))(event=5)
    for name in names:
        assert agent.states == [name]
        agent.send(name)
    assert agent.snapshot()["variables"] == variables | {"log": [], "event": 5, "super": 2}
    assert (agent.send_, agent.a_b_2) == (1, 1)


def test_a_debug_build_adds_trace_calls_and_nothing_else(guard, tmp_path):
    path, records = tmp_path / "chart.graph.toml", []
    debug = code_of(path, debug=True).replace(", trace\n", "\n")
    assert without_tracing(debug) == code_of(path).splitlines()
    agent = load(path, debug=True)()
    with trace.listen(records.append):
        agent.send("saw_player")
    assert [(each.kind, each.node) for each in records] == [
        ("heard", ""), ("fired", "patrol"), ("exited", "patrol"), ("entered", "chase"),
        ("ran", "shout"), ("sent", "shout"), ("heard", ""), ("ignored", ""),
    ]  # fmt: skip


WAIT = {"type": "flow.wait"}


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"idle": state(to("idel"))}, "'idel', which is no state. Did you mean 'idle'?"),
        ({"s": state({"iff": "true", "to": "s"})}, "unknown key 'iff'. Did you mean 'if'?"),
        (
            {"s": state({"if": "lgo == []", "to": "s"})},
            "no input or variable 'lgo'. Did you mean 'log'?",
        ),
        ({"s": state({"if": "len(log)", "to": "s"})}, "expected bool, but this is int"),
        ({"s": state({"after": -1, "to": "s"})}, "0 or more"),
        ({"s": state({"after": 1})}, "it needs `to`"),
        ({"s": state({"on": 3, "to": "s"})}, "`on` must be"),
        ({"s": state("s")}, "must be a table"),
        ({"s": state(entry="w"), "w": WAIT}, 'is written { to = "node" }'),
        ({"s": state(entry=to("s"))}, "is a state. Use a transition"),
        ({"s": state(exit=to("w")), "w": WAIT}, "'w' takes time"),
        ({"s": state(entry=to("n")), "n": {"type": "math.add"}}, "'n' is not an action"),
        ({"s": state(children=["w"]), "w": WAIT}, "its child 'w' is not a state"),
        (
            {"s": state(entry=to("a")), "a": note("", then=to("b")), "b": note("", then=to("a"))},
            "a -> b -> a",
        ),
        ({"s": state(entry=to("a")), "a": note("") | {"variable": "lag"}}, "no variable 'lag'"),
        ({"s": state(entry=to("a")), "a": note("") | {"value": 3}}, "expected list[str]"),
        ({"s": state(), "w": WAIT}, "warning: no control wire leads to it"),
        ({"w": WAIT, "s": state()}, "`initial` is 'w', which is no state"),
    ],
)
def test_a_faulty_chart_gets_one_diagnostic(chart, nodes, message):
    (fault,) = faults(chart(nodes))
    assert message in fault


def test_all_who_read_a_node_with_memory_in_one_step_see_the_same_pulse(chart):
    nodes = {
        "off": state(
            {"if": wire("edge.fell"), "to": "wrong"}, {"if": wire("edge.rose"), "to": "on"}
        ),
        "on": state(
            {"if": wire("edge.rose"), "to": "wrong"}, {"if": wire("edge.fell"), "to": "off"}
        ),
        "wrong": state(),
        "edge": {"type": "logic.edge", "condition": wire("variables.button")},
    }
    agent = load(chart(nodes, variables={"button": False}))()
    for button, expected in ((True, "on"), (True, "on"), (False, "off")):
        agent.button = button
        agent.advance(0.1)
        assert agent.states == [expected]


def test_time_away_from_a_state_does_not_count_for_its_nodes(chart):
    nodes = {
        "walk": state(
            {"on": "stop", "to": "rest"}, {"if": wire("long"), "to": "rest"}, tick=to("step")
        ),
        "rest": state({"after": 100, "to": "walk"}),
        "long": {"type": "time.held", "condition": True, "seconds": 3},
        "step": {"type": "variable.set", "variable": "gone", "value": wire("sum")},
        "sum": {"type": "math.integrate"},
    }
    agent = load(chart(nodes, variables={"gone": 0.0}))()
    agent.advance(1.0)
    agent.send("stop")
    agent.advance(101.0)
    assert agent.states == ["walk"] and agent.gone == pytest.approx(119 / 60)  # it starts at 0


def test_an_exit_to_a_state_belongs_to_one_visit_and_cannot_be_sent(chart):
    nodes = {
        "outer": state(children=["inner"], entry=to("slow")),
        "inner": state(entry=to("quick")),
        "done": state(),
        "slow": {"type": "flow.wait", "then": to("done")},
        "quick": {"type": "flow.wait", "then": to("outer")},
    }
    agent = load(chart(nodes))()
    agent.send("slow/done")
    agent.advance(1.5)  # both end in one tick, and the inner one starts the visit again
    assert agent.states == ["inner"]


def test_a_saved_timer_stays_with_its_transition_when_they_are_reordered(chart):
    soon, late = {"after": 5, "to": "b"}, {"after": 60, "to": "c"}
    first = load(chart({"a": state(soon, late), "b": state(), "c": state()}))()
    second = load(chart({"a": state(late, soon), "b": state(), "c": state()}))()
    second.restore(first.snapshot())
    second.advance(5.0)
    assert second.states == ["b"]


def test_charts_made_from_one_context_and_one_default_share_nothing(chart):
    nodes = {"a": state({"on": "go", "do": to("tell")}, {"on": "told", "to": "b"}), "b": state()}
    nodes["tell"] = {"type": "event.send", "event": "told", "receiver": "@graph"}
    cls, context = load(chart(nodes, inputs={"home": {"type": "vec3", "default": 1}})), Context()
    first, second = cls(context), cls(context)
    first.send("go")
    first.advance(1.0)
    first.home += 5
    assert (first.states, second.states, second.context.tick) == (["b"], ["a"], 0)
    assert second.home.x == cls().home.x == 1


def test_a_chart_that_an_error_left_between_states_says_so_until_it_is_restored(chart):
    nodes = {"a": state({"on": "go", "to": "a", "do": to("fail")})}
    nodes["fail"] = {"type": "variable.set", "variable": "n", "value": {"expr": "1 // n"}}
    agent = load(chart(nodes, variables={"n": 0}))()
    saved = agent.snapshot()
    with pytest.raises(ZeroDivisionError):
        agent.send("go")
    with pytest.raises(WireworkError, match="between two states"):
        agent.advance(1.0)
    agent.restore(saved)
    agent.advance(1.0)
    assert agent.states == ["a"]


def test_a_state_and_one_inside_it_cannot_share_an_action_that_takes_time(chart):
    nodes = {"a": state(children=["b"], entry=to("w")), "b": state(entry=to("w")), "w": WAIT}
    assert "both 'a' and 'b' inside it start it" in faults(chart(nodes))[0]
