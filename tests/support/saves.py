"""A small game whose graphs tests edit between saving and loading."""

import copy

from support.graphs import toml
from wirework.compiler import load_game


def state(*children, **keys):
    return {"type": "chart.state", **({"children": list(children)} if children else {}), **keys}


def adding(variable, amount=1, **keys):
    value = {"expr": f"{variable} + {amount}"}
    return {"type": "variable.set", "variable": variable, "value": value, **keys}


def whole(default=0, **keys):
    return {"type": "int", "default": default, **keys}


GRAPHS = {
    "mind.graph.toml": {
        "kind": "statechart",
        "initial": "alive",
        "variables": {"gold": whole(), "lives": whole(3), "score": whole(scope="game")},
        "nodes": {
            "alive": state("idle", "busy", transitions=[{"on": "coin", "do": {"to": "earn"}}]),
            "idle": state(transitions=[{"on": "work", "to": "busy"}]),
            "busy": state(
                entry=[{"to": "walk"}, {"to": "chore"}], transitions=[{"after": 2.0, "to": "idle"}]
            ),
            "walk": {"type": "move.to", "point": [9, 0, 0], "speed": 1, "use_map": False},
            "chore": {"type": "chore.graph.toml"},
            "earn": adding("gold", 5, then={"to": "tally"}),
            "tally": adding("score"),
        },
    },
    "chore.graph.toml": {
        "kind": "statechart",
        "initial": "sweep",
        "variables": {"rounds": whole()},
        "nodes": {
            "sweep": state(entry={"to": "count"}, transitions=[{"after": 0.3, "to": "rest"}]),
            "rest": state(transitions=[{"after": 0.3, "to": "sweep"}]),
            "count": adding("rounds"),
        },
    },
    "ears.graph.toml": {
        "kind": "activity",
        "variables": {"heard": whole()},
        "nodes": {
            "bell": {"type": "on.event", "event": "ring", "then": {"to": "pause"}},
            "pause": {"type": "flow.wait", "seconds": 1.0, "then": {"to": "note"}},
            "note": adding("heard"),
        },
    },
    "main.scene.toml": {
        "kind": "scene",
        "nodes": {
            "hero": {"type": "scene.object", "children": ["mind", "ears"]},
            "mind": {"type": "mind.graph.toml"},
            "ears": {"type": "ears.graph.toml"},
            "rock": {"type": "scene.object", "position": [1, 0, 1]},
        },
    },
}


class Project:
    """Change `graphs` and `settings`, and ask for a `game`."""

    def __init__(self, write):
        self.write, self.graphs, self.settings = write, copy.deepcopy(GRAPHS), ""
        self.mind, self.chore, self.ears, self.scene = (g["nodes"] for g in self.graphs.values())
        self.variables = self.graphs["mind.graph.toml"]["variables"]

    def game(self, **options):
        for name, graph in self.graphs.items():
            self.write(name, toml(**graph))
        text = f'name = "tale"\nscene = "main.scene.toml"\n{self.settings}'
        self.root = self.write("wirework.toml", text).parent
        return load_game(self.root, **options)

    def played(self):
        """Half a second into work and into a ring, with two coins. It is saved as `one`."""
        game = self.game()
        for event in ("coin", "coin", "work", "ring"):
            game.send(event)
        game.advance(0.5)
        game.save("one")
        return game
