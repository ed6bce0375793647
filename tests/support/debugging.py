"""A small game, and a client that speaks the debugger's protocol to it with no transport."""

import contextvars
import json
import queue
import threading

from support.graphs import toml, wire
from wirework.compiler.workspace import Workspace
from wirework.runtime.debugging.debugger import Debugger
from wirework.runtime.debugging.host import Host
from wirework.studio.play.building import Shelf, build, build_of

GUARD, LEGS = "guard.graph.toml", "legs.graph.toml"
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4"
# A guard loses 1 health a tick down to his `floor`, and flees below 25.
BRAIN = {
    "initial": "patrol",
    "inputs": {"floor": {"type": "float", "default": 25.0}},
    "variables": {"health": {"default": 40.0, "scope": "agent"}, "cries": 0},
    "events": {"hurt": {"fields": {"damage": {"type": "float"}}}},
    "nodes": {
        "patrol": {
            "type": "chart.state",
            "tick": {"to": "bleed"},
            "transitions": [
                {"if": "health < 25", "to": "flee"},
                {"on": "hurt", "do": {"to": "wound"}},
            ],
        },
        "less": {"type": "watch.less", "value": wire("variables.health")},
        "left": {"type": "math.expression", "expression": "max(a, floor)", "a": wire("less")},
        "bleed": {"type": "variable.set", "variable": "health", "value": wire("left")},
        "wound": {
            "type": "variable.set",
            "variable": "health",
            "value": {"expr": "health - hurt.damage"},
        },
        "flee": {"type": "chart.state", "entry": {"to": "cry"}},
        "cry": {"type": "variable.set", "variable": "cries", "value": {"expr": "cries + 1"}},
    },
}
WALK = {
    "initial": "walking",
    "nodes": {
        "walking": {"type": "chart.state", "entry": {"to": "walk"}},
        "walk": {"type": "move.to", "point": [0, 0, -1000], "speed": 0.6, "use_map": False},
    },
}
NODES = '''
from wirework.nodes import node

@node("watch.less")
def less(value: float) -> float:
    """One less. It fails at 13."""
    assert value != 13, "unlucky"
    return value - 1
'''


def write_game(write):
    """Ann, on the left with a spear above her, stops at 25 health. Bob flees at tick 16."""
    write("square.obj", SQUARE)
    write("nodes/less.py", NODES)
    write(GUARD, toml("statechart", **BRAIN))
    write(LEGS, toml("statechart", **WALK))
    thing = {"type": "scene.object", "model": "square.obj"}
    nodes = {
        "eye": {"type": "scene.camera", "position": [0, 0, 10], "fov": 90},
        "ann": thing | {"position": [-5, 0, 0], "children": ["brain", "legs", "spear"]},
        "brain": {"type": GUARD},
        "legs": {"type": LEGS},
        "spear": thing | {"position": [0, 5, 0]},
        "bob": thing | {"position": [5, 0, 0], "children": ["mind"]},
        "mind": {"type": GUARD, "floor": 20.0},
    }
    write("main.scene.toml", toml("scene", nodes=nodes))
    project = 'name = "watch"\nscene = "main.scene.toml"\n[window]\nsize = [400, 400]'
    return write("wirework.toml", project).parent.resolve()


class Builder:
    """Makes `load` commands as the studio does."""

    def __init__(self, root):
        self.root, self.shelf = root, Shelf()

    def load(self, file=GUARD, old="", new="", alone=False):
        text = (self.root / file).read_text("utf-8")
        assert old in text
        texts = {self.root / file: text.replace(old, new)}
        workspace = Workspace(self.root, debug=True, texts=texts)
        made = (
            build_of(workspace, workspace.compile(self.root / file)) if alone else build(workspace)
        )
        where = {"root": str(self.root), "folder": self.shelf.put(made), "stamp": list(made.stamp)}
        return {"do": "load", "rules": made.rules(), **where}


class Client(Host):
    """The game has a thread of its own, since a stopped tick doesn't return."""

    def __init__(self, load):
        super().__init__(lambda kind, **fields: self.heard.append({"is": kind, **fields}))
        self.heard, self.marks = [], []
        self._asked, self._answers = queue.SimpleQueue(), queue.SimpleQueue()
        self.debugger, self._ticks = Debugger(self), 0
        self.debugger.begin_with(load)
        self._thread = threading.Thread(
            target=contextvars.copy_context().run, args=[self._run], daemon=True
        )
        self._thread.start()
        self._settle()

    def do(self, name, /, **fields):
        return self.send({"do": name, **fields})

    def send(self, *commands):
        self.heard.clear()
        self._asked.put(json.loads(json.dumps(commands)))
        return self._settle()

    def play(self, ticks, **fields):
        """Plays until it stops, or for so many ticks."""
        self._ticks = ticks
        heard = list(self.do("play", **fields).heard)
        self.do("pause").heard[:0] = heard
        return self

    def told(self, kind):
        [message] = [each for each in self.heard if each["is"] == kind]
        return message

    def type(self, text):
        return self.do("console", text=text).told("console")

    def value(self, text, source=""):
        [watch] = self.do("watches", watches=[{"text": text, "source": source}]).debug["watches"]
        return watch["value"] or watch["error"]

    def break_at(self, node, source=GUARD, **fields):
        return self.do("breakpoints", breakpoints=[{"source": source, "node": node, **fields}])

    @property
    def place(self):
        stop = self.debug["stop"]
        return stop and (self.tick, stop["agent"], stop["node"])

    @property
    def span(self):
        return tuple(self.debug["timeline"][key] for key in ("first", "at", "last"))

    def snapshot(self):
        return self.debugger.game.snapshot()

    def close(self):
        thread = self._thread
        self._asked.put(None)
        thread.join()

    def wait(self):
        self._ticks = 0
        self._answers.put(json.loads(json.dumps(self.debugger.report())))
        if (commands := self._asked.get()) is None:
            self._thread = None
            self.debugger.release()
        for command in commands or ():
            self.debugger.take(command)

    def _run(self):
        try:
            while self._thread:
                self.wait()
                self.debugger.serve()
                while self._ticks and self.debugger.is_playing:
                    self._ticks -= 1
                    self.debugger.advance()
        except BaseException as error:  # noqa: BLE001
            self._answers.put(error)

    def _settle(self):
        if isinstance(moment := self._answers.get(timeout=120), BaseException):
            raise moment
        self.tick, self.graphs, self.debug = moment["tick"], moment["graphs"], moment["debug"]
        if marks := self.debug["marks"]:
            self.marks = [each for each in self.marks if each[0] < marks["from"]] + marks["items"]
        return self
