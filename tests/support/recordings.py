"""A small game to record: a walker who is told what to do, a job, a prefab and a second level."""

import copy
import json

from support.charts import state, to, wait
from support.games import thing
from support.graphs import toml, wire
from wirework.compiler import load_game

NODES = '''
    import os
    import threading

    from wirework.nodes import action, background

    GATE = threading.Event()
    GATE.set()
    CALLS = []


    @background("game.think")
    def think() -> float:
        """Gives another answer each time."""
        GATE.wait(60)
        CALLS.append(None)
        return float(len(CALLS))


    @action("game.fail")
    def fail(divisor: float = 0.0) -> None:
        """Raises."""
        print(1 / divisor)


    @action("game.die")
    def die() -> None:
        """Ends the process, with no chance to tidy up."""
        if "MAY_DIE" in os.environ:
            os._exit(9)
'''
SETTINGS = 'name = "walk"\nscene = "main.scene.toml"\n[input]\ngo = ["space"]\ndie = ["x"]\n'


def _set(variable, value, **keys):
    return {"type": "variable.set", "variable": variable, "value": value, **keys}


_DEEDS = {
    "hurt": _set("health", {"expr": "health - hurt.damage"}),
    "score": _set("points", {"expr": "points + 1"}),
    "shout": {"type": "event.send", "event": "noise"},
    "drop": {"type": "object.spawn", "prefab": "pebble.scene.toml"},
    "leave": {"type": "level.load", "level": "cave.scene.toml"},
    "fail": {"type": "game.fail"},
    "action.press.die": {"type": "game.die"},
}
WALKER = {
    "initial": "alive",
    "variables": {
        "health": 100.0,
        "idea": 0.0,
        "points": {"type": "int", "default": 0, "scope": "game"},
    },
    "events": {"hurt": {"fields": {"damage": {"type": "float", "default": 1.0}}}},
    "nodes": {
        "alive": state(
            *({"on": name, "do": to(f"do_{name.rpartition('.')[2]}")} for name in _DEEDS),
            children=["idle", "walking", "thinking"],
            entry=to("doze"),
        ),
        "doze": wait(1000.0),
        "idle": state({"on": "action.press.go", "to": "walking"}, {"on": "ask", "to": "thinking"}),
        "walking": state({"after": 0.5, "to": "idle"}, entry=to("walk")),
        "walk": {"type": "move.to", "point": [1000, 0, 0], "speed": 6.0, "use_map": False},
        "thinking": state(entry=to("think")),
        "think": {"type": "game.think", "done": to("keep")},
        "keep": _set("idea", wire("think.value"), then=to("idle")),
        **{f"do_{name.rpartition('.')[2]}": node for name, node in _DEEDS.items()},
    },
}
BRAIN = "walker/brain"


class Walk:
    """The project, which a test may edit."""

    def __init__(self, write):
        self._write, self.chart = write, copy.deepcopy(WALKER)
        write("nodes/odd.py", NODES)
        write("pebble.scene.toml", toml("scene", nodes={"pebble": thing()}))
        self.scene("main"), self.scene("cave", rock=thing()), self.edit()
        self.folder = write("wirework.toml", SETTINGS).parent
        self.trace = self.folder / "walk.trace"

    def scene(self, name, **more):
        nodes = {"walker": thing("brain"), "brain": {"type": "walker.graph.toml"}, "post": thing()}
        self._write(f"{name}.scene.toml", toml("scene", nodes=nodes | more))

    def edit(self, node=None, **keys):
        if node:
            self.chart["nodes"][node] |= keys
        self._write("walker.graph.toml", toml("statechart", **self.chart))

    def game(self, **options):
        return load_game(self.folder, **options)


def run_to(game, tick):
    while game.clock.tick < tick:
        game.step()


def stroll(game):
    """The walker goes from tick 12 to 41, and something happens in each of 51, 61, 71 and 81."""
    run_to(game, 10)
    game.input.tap("space")
    for tick, event in zip((50, 60, 70, 80), ("hurt", "score", "shout", "drop"), strict=True):
        run_to(game, tick)
        game.send(event)
    run_to(game, 130)


def frozen(game):
    return json.dumps(game.snapshot(), sort_keys=True)
