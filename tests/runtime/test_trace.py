import pytest

from wirework.compiler import load
from wirework.runtime import Context, trace

CHART = """
    kind = "statechart"
    initial = "idle"
    [nodes]
    idle = { type = "chart.state", transitions = [{ on = "go", do = { to = "shout" } }] }
    shout = { type = "event.send", event = "alarm" }
    """
ACTIVITY = """
    kind = "activity"
    [nodes]
    asked = { type = "on.event", event = "go", again = "beside", then = { to = "shout" } }
    shout = { type = "event.send", event = "alarm", then = { to = "listen" } }
    listen = { type = "event.wait", event = "go", condition = false }
    """


def records_of(graph, *events):
    with trace.listen((records := []).append):
        for event in events:
            graph.send(event)
    return records


@pytest.mark.parametrize("text", [CHART, ACTIVITY])
def test_only_a_debug_build_records_each_event_and_does_so_once(write, text):
    path = write("it.graph.toml", text)
    records = records_of(load(path, debug=True)(), "go", "go", "go")
    of_events = [each for each in records if each.kind in ("heard", "ignored", "sent")]
    assert [(each.kind, each.node, each.value.name) for each in of_events] == 3 * [
        ("heard", "", "go"), ("sent", "shout", "alarm"),
        ("heard", "", "alarm"), ("ignored", "", "alarm"),
    ]  # fmt: skip
    assert records_of(load(path)(), "go", "go") == []


def test_a_recogniser_records_its_possible_states(write):
    text = """
        kind = "nfa"
        initial = "ready"
        nodes.ready = { type = "chart.state", transitions = [{ on = "a", to = "done" }] }
        nodes.done = { type = "chart.final" }
        """
    records = records_of(load(write("it.graph.toml", text), debug=True)(), "a")
    assert [each.value for each in records if each.kind == "possible"] == [["done", "ready"]]


def test_each_listener_gets_its_own_kinds_and_agent(write):
    cls = load(write("it.graph.toml", CHART), debug=True)
    graphs, work, one = [cls(Context(name=name)) for name in "ab"], [], []
    with trace.listen(work.append, ["starting"]):
        with trace.listen(one.append, ["starting", "fired"], agent="b"):
            for graph in graphs:
                graph.send("go")
        graphs[1].send("go")
    graphs[1].send("go")
    assert [(each.kind, each.agent) for each in work] == [("starting", each) for each in "abb"]
    assert [(each.kind, each.agent) for each in one] == [("fired", "b"), ("starting", "b")]
    with pytest.raises(ValueError, match="'began' is no kind"), trace.listen(print, ["began"]):
        pass
