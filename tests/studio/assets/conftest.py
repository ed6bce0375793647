import json

import pytest
from PIL import Image
from PySide6.QtCore import QTimer

from support.asset_hands import AssetHands, box_obj
from support.graphs import toml
from wirework.studio.assets.child import Reader
from wirework.studio.assets.portraits import Photographer
from wirework.studio.assets.worker import Worker

FLAT = {
    "canvas": {"type": "render.clear", "color": "#000000", "samples": 1},
    "paint": {
        "type": "render.shade",
        "target": {"from": "canvas"},
        "shader": "void main() { pixel = vec4(1.0, 0.0, 0.0, 1.0); }",
    },
}


@pytest.fixture
def root(write):
    """A project that draws a crate in plain red."""
    screen = {"screen": {"from": "paint.color"}}
    write("game/flat.graph.toml", toml("render", nodes=FLAT, outputs=screen))
    write("game/assets/crate.obj", box_obj(1))
    write("game/assets/wood.mtl", "newmtl wood\nKd 1 0 0\n")
    nodes = {
        "camera": {"type": "scene.camera", "position": [0, 0.5, 9], "look_at": [0, 0.5, 0]},
        "crate": {"type": "scene.object", "model": "assets/crate.obj"},
    }
    write("game/main.scene.toml", toml("scene", nodes=nodes))
    settings = 'scene = "main.scene.toml"\npipeline = "flat.graph.toml"'
    root = write("game/wirework.toml", settings).parent.resolve()
    Image.new("RGB", (6, 4), "blue").save(root / "assets" / "sky.png")
    return root


@pytest.fixture
def asked(monkeypatch):
    """Has this process do the children's work, with no pictures of models. Lists the commands."""
    commands = []

    def ask(worker, command, take, **fields):
        commands.append(order := json.loads(json.dumps({"do": command, **fields})))
        worker._take, answer = take, json.loads(json.dumps(Reader(worker._root).answer(order)))
        QTimer.singleShot(0, worker, lambda: worker._hear({"answer": answer}))

    monkeypatch.setattr(Worker, "ask", ask)
    monkeypatch.setattr(Photographer, "picture_of", lambda *_: Image.new("RGB", (4, 4)))
    return commands


@pytest.fixture
def browsing(studio, qtbot, root):
    """Opens the project at its scene, and the asset browser."""

    def start():
        window = studio(root).window
        window.tabs.open(root / "main.scene.toml")
        window.menus.actions["Asset Browser"].trigger()
        return AssetHands(window, qtbot)

    return start
