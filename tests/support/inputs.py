"""Small games that have an input map, and a log of the events that they hear."""

import shutil
from pathlib import Path

from support.graphs import toml
from wirework.compiler import load_game

ASSETS = Path(__file__).resolve().parents[2] / "examples" / "starter" / "assets"
MAP = """
[input]
jump = ["space", "pad_a"]
fire = ["mouse_left", "pad_right_trigger"]
left = "j"
move = ["wasd", "pad_left_stick"]
zoom = ["mouse_wheel", { negative = "q", positive = "e" }]

[input.look]
doc = "Turns the head."
bindings = ["mouse_motion", { control = "pad_right_stick", scale = [2, -1] }]
dead_zone = 0.5
"""


def project(write, nodes, graphs=None, settings=MAP):
    for name, text in (graphs or {}).items():
        write(f"{name}.graph.toml", text)
    write("main.scene.toml", toml("scene", nodes=nodes))
    root = write("wirework.toml", f'scene = "main.scene.toml"\n{settings}').parent
    shutil.copytree(ASSETS, root / "assets", dirs_exist_ok=True)
    return root


def game_with(write, graph=None, settings=MAP):
    """One object, `it`, with a graph, `it/mind`."""
    nodes = {"it": {"type": "scene.object", "children": ["mind"] * bool(graph)}}
    nodes |= {"mind": {"type": "mind.graph.toml"}} if graph else {}
    return load_game(project(write, nodes, graph and {"mind": graph}, settings))


def overhear(game):
    """The list to which each event is added as it is posted."""
    heard, post = [], game._post

    def note(event):
        heard.append(event)
        post(event)

    game._post = note
    return heard


def names(heard, family=""):
    """Those of one family that have come since the last call."""
    found = [event.name for event in heard if event.name.startswith(family)]
    heard.clear()
    return found
