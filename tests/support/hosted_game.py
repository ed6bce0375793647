"""A tiny host program, its graphs, and a studio that talks to it with no transport."""

import importlib
import itertools
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import msgspec

from support.graphs import toml, wire
from wirework.cli.building import compile_graphs
from wirework.compiler import watching
from wirework.runtime.hosting import Runner, World2D
from wirework.runtime.hosting.debugging.compiling import Build

BAT = "graphs/bat.graph.toml"
GRAPHS = {
    # It flies at the player at `speed`, bites, rests for half a second, and flees below 25 health.
    "bat": toml(
        "statechart",
        initial="alive",
        inputs={"speed": {"type": "float", "default": 60.0}},
        variables={
            "health": {"default": 100.0, "scope": "agent"},
            "flock": {"default": 0, "scope": "squad"},
            "bites": {"default": 0, "scope": "game"},
            "luck": 0.0,
        },
        events={
            "hurt": {"fields": {"damage": {"type": "float"}}},
            "bite": {"fields": {"damage": {"type": "float"}, "at": {"type": "vec3"}}},
        },
        nodes={
            "alive": {
                "type": "chart.state",
                "children": ["hang", "chase", "rest"],
                "entry": {"to": "enlist"},
                "exit": {"to": "desert"},
                "transitions": [
                    {"if": "health < 25", "to": "flee"},
                    {"on": "hurt", "do": {"to": "wound"}},
                ],
            },
            "hang": {"type": "chart.state", "transitions": [{"on": "wake", "to": "chase"}]},
            "chase": {"type": "chart.state", "entry": {"to": "fly"}},
            "fly": {
                "type": "move.to",
                "target": "player",
                "speed": wire("inputs.speed"),
                "arrived": {"to": "rest"},
            },
            "rest": {
                "type": "chart.state",
                "entry": [{"to": "bite"}, {"to": "count"}, {"to": "flash"}, {"to": "roll"}],
                "transitions": [{"after": 0.5, "to": "chase"}],
            },
            "here": {"type": "object.position"},
            "bite": {"type": "event.send", "event": "bite", "damage": 5.0, "at": wire("here")},
            "flash": {"type": "cave.flash"},
            "dice": {"type": "cave.dice"},
            "roll": {"type": "variable.set", "variable": "luck", "value": wire("dice")},
            "flee": {"type": "chart.state", "entry": {"to": "scream"}},
            "scream": {"type": "event.send", "event": "wake"},
            **{
                name: {"type": "variable.set", "variable": variable, "value": {"expr": expr}}
                for name, variable, expr in [
                    ("wound", "health", "health - hurt.damage"),
                    ("enlist", "flock", "flock + 1"),
                    ("desert", "flock", "flock - 1"),
                    ("count", "bites", "bites + 1"),
                ]
            },
        },
    ),
    "eyes": toml(
        "physics",
        variables={"health": {"default": 100.0, "scope": "agent"}},
        nodes={
            "look": {"type": "probe.line_of_sight", "target": "player", "every": 0.1},
            "tell": {"type": "probe.send", "event": "wake", "when": wire("look.seen")},
        },
    ),
    "fear": toml(
        inputs={"health": {"type": "float"}},
        nodes={
            "sum": {"type": "math.expression", "expression": "100 - h", "h": wire("inputs.health")}
        },
        outputs={"fear": wire("sum")},
    ),
    "nosy": toml(
        "statechart",
        initial="prying",
        nodes={
            "prying": {"type": "chart.state", "tick": {"to": "pry"}},
            "pry": {"type": "cave.pry"},
        },
    ),
}
NODES = '''
from wirework.nodes import Context, action, node

@action("cave.flash")
def flash(context: Context) -> None:
    """Does things to the host, through its object and through its world."""
    context.object.flashes += 1
    context.world.squeak()

@node("cave.dice")
def dice(context: Context) -> float:
    """A random number."""
    return context.random()

@action("cave.pry")
def pry(context: Context) -> None:
    """Asks a method of the host's object, which can't be recorded."""
    if context.object.glare() > 5:
        raise ValueError("dazzled")
'''
_counter = itertools.count()


def write_project(root):
    """With no scene. Gives the classes of its release modules."""
    name = f"cave{next(_counter)}"
    files = {f"graphs/{stem}.graph.toml": text for stem, text in GRAPHS.items()}
    for path, text in (
        files | {"nodes/cave.py": NODES, "wirework.toml": f'name = "{name}"'}
    ).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
    compile_graphs(root, output=root / f"{name}_built")
    sys.path.insert(0, str(root))
    try:
        modules = {each: importlib.import_module(f"{name}_built.{each}") for each in GRAPHS}
    finally:
        sys.path.remove(str(root))
    classes = {each.title(): getattr(module, each.title()) for each, module in modules.items()}
    return SimpleNamespace(root=root, package=f"{name}_built", **classes)


class Sprite:
    def __init__(self, x, y=0.0):
        self.at, self.flashes, self.lives = (x, y), 0, True

    def glare(self):
        return self.flashes


class Cave(World2D):
    squeaks = 0

    def position_of(self, thing):
        return thing.at

    def set_position(self, thing, position):
        thing.at = position

    def is_alive(self, thing):
        return thing.lives

    def squeak(self):
        self.squeaks += 1


class Host:
    """The player is at the origin, and a bat 30 away: half a second's flight."""

    def __init__(self, project, world=None, **options):
        self.world, self.player, self.sprite = world or Cave(), Sprite(0.0), Sprite(30.0)
        self.world.add(self.player, "player")
        self.world.add(self.sprite, "bat")
        self.runner, self.bites = Runner(self.world, **options), []
        self.runner.on("bite", lambda message: self.bites.append(self.runner.tick))
        self.bat = self.runner.add(project.Bat, self.sprite)


class Compiling:
    """Takes the place of the compiler's process. Each build is made once."""

    made = {}  # noqa: RUF012

    def __init__(self, root):
        self._root, self._texts = root, {}

    def use(self, texts):
        self._texts = texts

    def newest(self):
        texts, self._texts = self._texts, None
        if texts is None:
            return None
        if (key := (self._root, json.dumps(texts))) not in self.made:
            folder = self._root / "build" / f"debug{len(self.made)}"
            told, _ = watching.build(self._root, {Path(p): t for p, t in texts.items()}, folder)
            self.made[key] = msgspec.convert(told, Build)
        return self.made[key]

    def close(self):
        pass


class Studio:
    """Plays a script: a generator that yields commands, or a number of frames for the host to run.

    It goes on from the host's `draw` while the game is held, and else from between its frames.
    """

    def __init__(self, host, root):
        self.host, self.heard, self._root = host, [], root
        self.frames = self._owed = 0
        self.is_held = False
        host.runner.debug(self._draw, project=root)
        self._session = host.runner._driver.session
        self._session._listener.tell = lambda kind, **fields: self.heard.append(
            {"is": kind, **fields}
        )
        self._commands = self._session._listener.commands
        self._commands.put({"do": "attach"})
        host.runner.advance(0)

    def play(self, script, each_frame=lambda: None):
        self._script = script
        with self.host.runner:
            while self._script:
                self._go_on(is_held=False)
                each_frame()
                self.host.runner.step(self._owed > 0)
                self._owed, self.frames = max(self._owed - 1, 0), self.frames + 1

    def edit(self, old, new, source=BAT):
        text = (self._root / source).read_text("utf-8")
        assert old in text
        return {"do": "edit", "texts": {str(self._root / source): text.replace(old, new)}}

    def last(self, kind):
        return next(each for each in reversed(self.heard) if each["is"] == kind)

    def said(self):
        return "\n".join(each["text"] for each in self.heard if each["is"] in ("log", "refused"))

    @property
    def moment(self):
        return json.loads(json.dumps(self._session._debugger.report()))

    def _draw(self):
        self._owed = 0
        self._go_on(is_held=True)
        return self._script is not None

    def _go_on(self, is_held):
        self.is_held = is_held
        if self._script and not self._owed:
            try:
                wish = next(self._script)
            except BaseException as ended:
                self._script = None
                if not isinstance(ended, StopIteration):
                    raise
            else:
                if isinstance(wish, int):
                    self._owed = wish
                else:
                    self._commands.put(wish)
