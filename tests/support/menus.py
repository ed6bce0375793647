"""One small game with a HUD and a menu of every widget. It is compiled once."""

import functools
import tempfile
from pathlib import Path

from support.charts import to
from support.graphs import toml, wire
from support.inputs import project
from wirework.compiler import load_game
from wirework.runtime import Game

SETTINGS = """
[input]
jump = ["space", "pad_a"]
fire = "mouse_left"
move = ["wasd", "arrows", "pad_left_stick"]
look = "mouse_motion"
zoom = "mouse_wheel"
menu = { bindings = ["m", "pad_start"], in_menus = true }
"""
ROWS = [f"row_{number}" for number in range(12)]


def panel(*children, classes=(), **style):
    return {"type": "ui.panel", "children": [*children], "classes": [*classes], "style": style}


def button(text, **ports):
    return {"type": "ui.button", "text": text, **ports}


def setting(variable, value):
    return {"type": "variable.set", "variable": variable, "value": value}


HUD = toml(
    "screen",
    nodes={
        "root": panel("corner", "tools", padding=20, justify="space_between", align="start"),
        "corner": panel("score", classes=["hud"]),
        "score": {"type": "ui.label", "text": "Score 0"},
        "tools": panel("map", "chat", classes=["hud", "row"]),
        "map": button("Map"),
        "chat": {"type": "ui.text_field", "placeholder": "Say"},
    },
)
MENU = toml(
    "screen",
    layer=1,
    modal=True,
    variables={
        "volume": {"type": "float", "default": 0.5},
        "asking": {"type": "bool", "default": False},
    },
    nodes={
        "root": panel("card", classes=["backdrop"]),
        "card": panel("columns", "foot", classes=["card"]),
        "columns": panel("ask", "left", "middle", "area", direction="row", gap=24),
        "left": panel("music", "loudness", "quality", "name", "key", "locked", gap=12, width=320),
        "music": {"type": "ui.checkbox", "text": "Music", "checked": True},
        "loudness": {"type": "ui.slider", "value": wire("variables.volume")},
        "quality": {
            "type": "ui.choice",
            "options": ["low", "medium", "high"],
            "labels": ["Low", "Medium", "High"],
            "value": "high",
        },
        "name": {"type": "ui.text_field", "text": "Ada"},
        "key": {"type": "ui.binding", "action": "jump", "timeout": 1.0},
        "locked": button("Continue", enabled=False),
        "middle": panel("slots"),
        "slots": {"type": "ui.list", "items": ["Keep", "Valley"], "rows": 8},
        "area": {"type": "ui.scroll", "children": ROWS, "style": {"height": 300, "width": 200}},
        **{name: button(name.replace("_", " ").title()) for name in ROWS},
        "foot": panel("resume", "quit", classes=["row"], justify="end"),
        "resume": button("Resume", classes=["primary"], clicked=to("leave")),
        "quit": button("Quit", clicked=to("open")),
        "ask": {
            "type": "ui.dialog",
            "visible": wire("variables.asking"),
            "children": ["question", "answers"],
        },
        "question": {"type": "ui.label", "text": "Leave the game?", "classes": ["heading"]},
        "answers": panel("yes", "no", classes=["row"], justify="end"),
        "yes": button("Yes", classes=["danger"], clicked=to("leave")),
        "no": button("No", autofocus=True, clicked=to("shut")),
        "open": setting("asking", True),
        "shut": setting("asking", False),
        "escape": {"type": "screen.on_back", "then": to("leave")},
        "leave": {"type": "screen.exit"},
    },
)
FLOW = toml(
    "statechart",
    initial="playing",
    nodes={
        "playing": {
            "type": "chart.state",
            "transitions": [{"on": "action.press.menu", "to": "away"}],
        },
        "away": {
            "type": "chart.state",
            "entry": to("menu"),
            "transitions": [
                {"on": "action.press.menu", "to": "playing"},
                {"on": "over", "to": "playing"},
            ],
        },
        "menu": {"type": "menu.graph.toml", "closed": to("done")},
        "done": {"type": "event.send", "event": "over"},
    },
)
SCENE = {
    "eye": {"type": "scene.camera", "position": [0, 0, 1.2], "look_at": [0, 0, 0]},
    "wall": {"type": "scene.object", "model": "assets/block.obj", "scale": [9, 9, 0.1]},
    "it": {"type": "scene.object", "children": ["hud", "flow", "picker"]},
    "hud": {"type": "hud.graph.toml"},
    "flow": {"type": "flow.graph.toml"},
    "picker": {"type": "picker.graph.toml"},
}
PICKER = toml(
    "activity",
    nodes={
        "picked": {"type": "on.event", "event": "pointer", "then": to("nothing")},
        "nothing": {"type": "flow.wait", "seconds": 0},
    },
)


def write_project(folder):
    def write(name, text):
        (path := Path(folder, name)).write_text(text, "utf-8")
        return path

    graphs = {"hud": HUD, "menu": MENU, "flow": FLOW, "picker": PICKER}
    return project(write, SCENE, graphs, SETTINGS)


@functools.cache
def _built():
    folder = tempfile.TemporaryDirectory()
    return folder, load_game(write_project(folder.name))


def playing():
    """With only the HUD up."""
    game = Game(_built()[1].settings, _built()[1].folder)
    game.step()
    return game


def in_menu():
    game = playing()
    tap(game, "m")
    game.step()
    return game


def tap(game, *controls):
    """One a tick."""
    for control in controls:
        game.input.tap(f"control:{control}")
        game.step()


def point(game, x, y):
    """In units."""
    game.input.point((x / 1280, y / 720))


def spot(game, name, across=0.5, down=0.5):
    game.view()
    x, y, width, height = game.ui.find(name).rect
    return x + across * width, y + down * height
