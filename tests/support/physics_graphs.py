"""Games with a physics graph on an object called `rig`."""

from support.games import game_of, thing
from support.graphs import toml

RIG = "rig/physics"


def physics(write, nodes, name="rig", **sections):
    return write(f"{name}.graph.toml", toml("physics", nodes=nodes, **sections))


def rigged(write, nodes, scene=None, rig=None, **sections):
    """`rig` holds the object's own keys, and `scene` the other nodes."""
    physics(write, nodes, **sections)
    keys = dict(rig or {})
    own = {"rig": thing("physics", *keys.pop("children", ()), **keys)}
    return game_of(write, own | {"physics": {"type": "rig.graph.toml"}} | (scene or {}))


def sent_in(game, ticks):
    """The tick, name and payload of each event that physics graphs send."""
    found = []
    for _ in range(ticks):
        game.step()
        own = (each for each in game._pending if each.sender.endswith("physics"))
        found += [(game.clock.tick, each.name, dict(each.payload)) for each in own]
    return found


def field(kind, **ports):
    return {"type": f"field.{kind}", **ports}


def probe(kind, **ports):
    return {"type": f"probe.{kind}", **ports}
