"""Small games round the test arm. See `rigs.arm` for its joints and clips."""

import math

from support.charts import to
from support.games import game_of, thing
from support.graphs import toml, wire
from support.rigs import arm


def clip(name, **keys):
    return {"type": "animation.clip", "clip": name, **keys}


def moves(**changes):
    """`idle` blends from rest to bend by `pace`. `strike` swings once, and `walk` travels."""
    nodes = {
        "still": clip("rest"),
        "bent": clip("bend"),
        "ease": {
            "type": "animation.blend",
            "poses": [wire("still"), wire("bent")],
            "at": [0.0, 1.0],
            "value": {"expr": "pace + effort"},
        },
        "swing": clip("swing", loop=False, marks=[{"event": "hit", "at": 0.5}]),
        "stride": clip("walk"),
        "motions": {
            "type": "animation.cross_fade",
            "motions": ["idle", "strike", "walk"],
            "seconds": 0.25,
            "idle": wire("ease"),
            "strike": wire("swing"),
            "walk": wire("stride"),
        },
    }
    return toml(
        "animation",
        model="arm.glb",
        inputs={"pace": {"type": "float", "default": 0.0}},
        variables={"effort": {"type": "float", "default": 0.0, "scope": "agent"}},
        nodes=nodes | changes,
        outputs={"pose": wire("motions")},
    )


def orders(variables=None, **actions):
    """A chart that runs each action on the event of its name."""
    transitions = [{"on": name, "do": [to(f"do_{name}")]} for name in actions]
    nodes = {f"do_{name}": each for name, each in actions.items()}
    nodes["s"] = {"type": "chart.state", "transitions": transitions}
    return toml("statechart", variables=variables or {}, nodes=nodes)


def figure(name="hero", *children, animator=None, **keys):
    """The nodes of one arm, with a sword in its hand."""
    return {
        name: thing(f"{name}_moves", *children, model="arm.glb", **keys),
        f"{name}_moves": animator or {"type": "moves.graph.toml"},
        f"{name}_sword": thing(f"{name}_grip"),
        f"{name}_grip": {"type": "scene.anchor", "target": name, "joint": "hand"},
    }


def animated_game(write, nodes, graph=None, **charts):
    arm().save(write("moves.graph.toml", graph or moves()).with_name("arm.glb"))
    for name, text in charts.items():
        write(f"{name}.graph.toml", text)
    return game_of(write, nodes)


def at(game, path):
    return tuple(game.world.position(game.world.find(path)))


def bent(share):
    """Where the hand is, some way through `bend`."""
    return -math.sin(share * math.pi / 2), 1 + math.cos(share * math.pi / 2), 0


def swung(share):
    """The same for `swing`."""
    return 0, 2 * math.cos(share * math.pi / 2), 2 * math.sin(share * math.pi / 2)
