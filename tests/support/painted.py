"""Trees of widgets that are built by hand, and their pictures."""

import functools
import itertools
from types import SimpleNamespace
from typing import Annotated

from wirework.nodes import Color
from wirework.nodes.library.ui.panel import Panel
from wirework.nodes.widgets import Sizes, State, Widget
from wirework.runtime.render import Renderer
from wirework.runtime.ui.painting.retained import paint
from wirework.runtime.ui.tree import Tree
from wirework.runtime.world import View

SIZE = 64, 48
_NAMES = (f"w{number}" for number in itertools.count())


def box(*children, name="", classes=(), **style):
    return Panel(name or next(_NAMES), children, style, classes=[*classes])


def spot(x, y, width, height, **style):
    return {"position": "absolute", "left": x, "top": y, "width": width, "height": height, **style}


class Words(Widget):
    """Letters 10 wide and 20 high, which wrap anywhere."""

    text: Annotated[str, Sizes] = ""

    def measure(self, width):
        count = len(self.text)
        across = max(count if width is None else min(count, int(width // 10)), 1)
        return across * 10.0, -(-count // across) * 20.0

    def paint(self, painter):
        painter.box(painter.content, Color(sum(map(ord, self.text)) % 97 / 97, 1, 0, 1))


class Scroller(Panel):
    scroll: Annotated[tuple[float, float], State] = (0.0, 0.0)


def on_blue(frame):
    """A pipeline with no pass for screens."""
    return SimpleNamespace(screen=frame.color(frame.target(clear=Color(0, 0, 1, 1))))


@functools.cache
def renderer():
    return Renderer(on_blue, ".", SIZE)


def view_of(*trees):
    return View(None, [], {}, screens=[paint(each, SIZE) for each in trees])


def drawn(*trees, scale=1, pipeline=on_blue):
    """RGB as integers. A unit is `scale` pixels."""
    shared = renderer()
    shared.resize((round(SIZE[0] * scale), round(SIZE[1] * scale)))
    shared.pipeline = pipeline
    shared.draw(view_of(*(each if isinstance(each, Tree) else Tree(box(each)) for each in trees)))
    return shared.read()[..., :3].astype(int)
