"""Particle graphs, alone and on an object called `torch`."""

from support.games import game_of, thing
from support.graphs import toml, wire
from wirework.compiler import load

FIRE = "torch/fire"


def part(kind, of=None, **ports):
    return {"type": f"particles.{kind}", **({"particles": wire(of)} if of else {}), **ports}


def emitting(look=None, **ports):
    """An emitter `a`, with sprites `look`."""
    return {"a": part("emitter", **ports), "look": part("sprites", "a", **(look or {}))}


def particles(write, nodes, name="fire", **sections):
    return write(f"{name}.graph.toml", toml("particles", nodes=nodes, **sections))


def alone(write, nodes, seconds=0.0, **sections):
    graph = load(particles(write, nodes, **sections))()
    graph.advance(seconds)
    return graph


def torch(write, nodes, scene=None, place=None, ports=None, **sections):
    """`place` holds the object's own keys, `ports` the graph's, and `scene` the other nodes."""
    particles(write, nodes, **sections)
    keys = dict(place or {})
    own = {"torch": thing("fire", *keys.pop("children", ()), **keys)}
    own["fire"] = {"type": "fire.graph.toml", **(ports or {})}
    return game_of(write, own | (scene or {}))
