"""A compiled screen of 500 widgets, over a scene that moves. Work is counted where it is done."""

import contextlib
import itertools
import json
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import moderngl
import numpy as np
from _measure import Scorecard, Times
from PIL import Image

from wirework.compiler import load_game
from wirework.runtime import Game
from wirework.runtime.render import Renderer
from wirework.runtime.ui.layout import forget_layout, lay_out, solver
from wirework.runtime.ui.painting import Painter
from wirework.runtime.ui.painting.retained import paint

SIZE = 1280, 720
CELLS, ICONS, FRAMES = 100, 20, 20  # each cell is five widgets
ASSETS = Path(__file__).resolve().parents[1] / "examples" / "starter" / "assets"
SCENE = """
kind = "scene"
[nodes]
eye = { type = "scene.camera", position = [0, 1, 4], look_at = [0, 0, 0] }
block = { type = "scene.object", model = "block.obj", children = ["stock"] }
stock = { type = "stock.graph.toml" }
"""
STYLES = """
kind = "screen"
[styles]
cell = { width = 120, height = 64, padding = 6, gap = 5, background = "surface 90%", radius = 8 }
icon = { width = 28, height = 28 }
[nodes]
"""


def _game(folder: Path) -> Game:
    cells = [f"cell{n}" for n in range(CELLS)]
    grid = 'direction = "row", wrap = true, gap = 6, padding = 10, font_size = 16'
    lines = [
        f'root = {{ type = "ui.panel", children = {json.dumps(cells)}, style = {{ {grid} }} }}'
    ]
    for n in range(CELLS):
        lines += [
            f'cell{n} = {{ type = "ui.panel", classes = "cell", children = ["top{n}", "bar{n}"] }}',
            f'top{n} = {{ type = "ui.panel", classes = "row", children = ["icon{n}", "name{n}"] }}',
            f'icon{n} = {{ type = "ui.image", classes = "icon", file = "{n % ICONS}.png" }}',
            f'name{n} = {{ type = "ui.label", text = "Item {n}" }}',
            f'bar{n} = {{ type = "ui.bar", value = {(n + 1) / CELLS} }}',
        ]
    for n in range(ICONS):
        spots = np.random.default_rng(n).integers(0, 255, (4, 4, 3), np.uint8)
        Image.fromarray(spots).resize((64, 64)).save(folder / f"{n}.png")
    files = {"wirework.toml": 'scene = "main.scene.toml"', "main.scene.toml": SCENE}
    for name, text in (files | {"stock.graph.toml": STYLES + "\n".join(lines)}).items():
        (folder / name).write_text(text, encoding="utf-8")
    for name in "block.obj", "paints.mtl":
        shutil.copy(ASSETS / name, folder)
    return load_game(folder)


@contextlib.contextmanager
def _counting(renderer: Renderer) -> Iterator[Counter[str]]:
    """Layouts and painted widgets, and the pass's calls that reach moderngl."""
    counts = Counter[str]()

    def counted(name: str, real: Callable[..., Any], *, in_pass: bool) -> Callable[..., Any]:
        def call(*given: Any, **named: Any) -> Any:
            ledger = renderer._device.ledger
            counts[name] += not in_pass or ledger.current is ledger.costs.get("screens")
            return real(*given, **named)

        return call

    with contextlib.ExitStack() as stack:
        for name, owner, method in (
            ("layouts", solver.Solver, "solve"),
            ("painted", Painter, "__init__"),
            ("draws", moderngl.VertexArray, "render"),
            ("uploads", moderngl.Texture, "write"),
        ):
            call = counted(name, getattr(owner, method), in_pass=name in ("draws", "uploads"))
            stack.enter_context(mock.patch.object(owner, method, call))
        yield counts


def screen(card: Scorecard, folder: Path) -> None:
    """The goals of an unchanged screen, and the costs of a new one and of one change."""
    game = _game(folder)
    game.step()
    (tree,) = game.world._systems["screens"].shown
    turns, widgets = itertools.count(), f"{len(tree.widgets)} widgets"
    block: Any = game.world.find("block")
    bar, label = tree["bar55"], tree["name55"]
    changes: dict[str, Callable[[], None]] = {
        "nothing": lambda: None,
        "a bar": lambda: setattr(bar, "value", next(turns) % 97 / 97),
        "a label's width": lambda: setattr(label, "text", "i" * (1 + next(turns) % 7)),
    }
    with Renderer(game.settings.pipeline(), folder, SIZE) as renderer:

        def frame(change: Callable[[], None]) -> float:
            change()
            block.position = 0, next(turns) % 9 / 9, 0
            game.step()
            renderer.draw(game.view())
            return renderer.costs["screens"].seconds

        with _counting(renderer) as first:
            frame(changes["nothing"])
        card.add("draw calls of the first frame", first["draws"], "<=", 5, widgets)
        renderer.timed = True
        for name, change in changes.items():
            with _counting(renderer) as counts:
                seconds = np.median([frame(change) for _ in range(FRAMES)])
            each = {key: counts[key] / FRAMES for key in ("layouts", "painted", "draws", "uploads")}
            detail = "{painted:g} painted, {uploads:g} uploads".format(**each)
            most = int(name == "a label's width")
            card.add(f"layouts a frame, as {name} changes", each["layouts"], "<=", most, detail)
            card.add("  draw calls", each["draws"], "<=", 5, "")
            card.note("  the pass, ms", 1e3 * float(seconds), renderer.device.name)

    def afresh(work: Callable[[Any, Any], object]) -> float:
        forget_layout(tree)
        began = time.process_time()
        work(tree, SIZE)
        return time.process_time() - began

    for name, work in ("first layout", lay_out), ("first layout and painting", paint):
        card.note(f"{name}, ms", 1e3 * min(afresh(work) for _ in range(7)), "texts already shaped")
    painting = {k: (lambda c=c: (c(), paint(tree, SIZE)), 50) for k, c in changes.items()}
    times = Times(painting, 7)
    for name in changes:
        card.note(f"layout and painting as {name} changes, ms", 1e3 * times.of(name), "")


PARTS = (screen,)
