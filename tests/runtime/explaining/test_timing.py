"""The timer is given a clock that only the nodes, and its own listener, move."""

import itertools

import pytest

from support.charts import state, to
from support.graphs import toml, wire
from wirework.compiler import load
from wirework.runtime import Context, explaining
from wirework.runtime.explaining import timing

NODES = """
    from wirework.nodes import Context, action, node

    @node("slow.think")
    def think(context: Context, cost: int) -> int:
        context.world[0] += cost
        return cost

    @action("slow.toil")
    class Toil:
        def tick(self, context: Context, cost: int) -> None:
            context.world[0] += 1000
    """


def test_each_node_gets_its_own_time_and_not_that_of_the_graph_inside_it(write, monkeypatch):
    write("wirework.toml", 'name = "slow"'), write("nodes/slow.py", NODES)
    inner = {"think": {"type": "slow.think", "cost": 300}}
    write("inner.graph.toml", toml(nodes=inner, outputs={"cost": wire("think")}))
    nodes = {"busy": state(entry=to("toil")), "inner": {"type": "inner.graph.toml"}}
    nodes["toil"] = {"type": "slow.toil", "cost": wire("inner")}
    cls = load(write("it.graph.toml", toml("statechart", initial="busy", nodes=nodes)), debug=True)
    spent, readings = [0], itertools.count(step=7)
    monkeypatch.setattr(timing, "perf_counter_ns", lambda: spent[0] + next(readings))
    one, other = (cls(Context(name=name, world=spent)) for name in ("one", "other"))
    timer = explaining.NodeTimer()
    with timer.timing("one"):
        one.advance(0.1), other.advance(1.0)
    assert timer.times() == {
        "it.graph.toml": {"toil": (6, pytest.approx(6e-6)), "inner": (6, 0.0)},
        "inner.graph.toml": {"think": (6, pytest.approx(1.8e-6))},
    }
