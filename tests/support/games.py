"""Small games and lone graphs, written from Python data."""

import pytest

from support.charts import to
from support.graphs import toml
from wirework.compiler import load, load_game
from wirework.nodes.catalog import built_in


def thing(*children, **keys):
    return {"type": "scene.object", **({"children": list(children)} if children else {}), **keys}


def doing(kind, **ports):
    """A chart that runs one action, and then rests in the state that is named as its exit.

    `stop` interrupts it, and `go` starts it again.
    """
    exits = built_in().types[kind].exits
    rests = {
        name: {"type": "chart.state", "transitions": [{"on": "go", "to": "busy"}]}
        for name in ("stopped", *exits)
    }
    busy = {"type": "chart.state", "entry": to("it")}
    busy["transitions"] = [{"on": "stop", "to": "stopped"}]
    it = {"type": kind, **ports, **{name: to(name) for name in exits}}
    return toml("statechart", initial="busy", nodes={"busy": busy, "it": it, **rests})


def alone(write, kind, context=None, **ports):
    return load(write("alone.graph.toml", doing(kind, **ports)))(context)


def game_of(write, nodes, seed=0):
    write("main.scene.toml", toml("scene", nodes=nodes))
    return load_game(write("wirework.toml", 'scene = "main.scene.toml"').parent, seed=seed)


def place_of(graph):
    return graph.context.world.position(graph.context.object)


def near(*values, within=1e-3):
    return pytest.approx(values, abs=within)
