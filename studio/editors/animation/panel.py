"""The tool of animation graphs: the model as the graph poses it, and what there is to try."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout

from ....graphs import GraphFile
from ....graphs.model import items_of
from ....nodes.port_types import FLOAT
from ... import theme
from ...diagram.animation_marks import BLENDS
from ...plain_text import Elided
from ...play.live import Weights
from ..material.ball_view import BallView
from ..previewing import PreviewPanel, Transport
from ..scene.painting import draw_note
from .blend_plot import Blend, BlendPlot
from .controls import Controls
from .drivers import Driver, driver_of, wired_to
from .preview import NO_MODEL, Preview

if TYPE_CHECKING:
    from ...window import StudioWindow

_FRESH_S, _SHOWN_S = 0.25, 3.0  # of the graph's time, for a mark


class FigureView(BallView):
    """The latest marks are listed over the picture, the newest first."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[tuple[float, str]] = []  # each one's age, and its name

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line, (age, name) in enumerate(self.marks):
                painter.setOpacity(min(1.0, _SHOWN_S - age))
                color = QColor(theme.WARNING if age < _FRESH_S else theme.TEXT)
                draw_note(painter, self.rect(), name, (0, 10 + 25 * line), color.name())


class AnimationPanel(PreviewPanel):
    """The weights go on showing on the canvas while it is hidden."""

    share = 0.34  # of the window's height

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window = window
        self._blend = ""  # the last that was selected
        self.preview = Preview(window, self)
        self.view, self.plot, self.controls = FigureView(), BlendPlot(), Controls(self.preview)
        self.subject, self.transport = Elided(), Transport(self.preview)
        self._lay_out()
        self._show_preview(window, self.preview)
        self.view.changed.connect(self._stage)
        self.plot.dragged.connect(self._drag)
        self.plot.let_go.connect(self._let_go)
        self.preview.changed.connect(self._refresh)
        window.tabs.shown.connect(self._refresh)
        self.preview.follow()

    def _lay_out(self) -> None:
        bar = self.transport
        self.subject.setMinimumHeight(bar.speed.sizeHint().height())  # which a game hides
        bar.addWidget(self.subject, 1)
        splitter = QSplitter(childrenCollapsible=False)
        for each in (self.view, self.plot, self.controls):
            splitter.addWidget(each)
        splitter.setSizes([4000, 2600, 3400])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addLayout(bar)
        whole.addWidget(splitter, 1)

    def _stage(self) -> None:
        self.preview.staging = self.view.staging if self._is_seen else None
        self.preview.wake()

    def _refresh(self) -> None:
        preview = self.preview
        if not (self.isVisible() and preview.editor and preview.editor is self._window.tabs.editor):
            return
        in_game = preview.in_game
        for each in (*self.transport.widgets, self.view, self.controls):
            each.setVisible(not in_game)
        self.plot.setEnabled(not in_game)
        self.plot.show_blend(self._plotted())
        if in_game and in_game.weights:
            self.subject.show_text(_about(in_game.weights), "dim")
            return
        notes = [f"Inside {preview.host}."] * (preview.host != preview.source)
        notes += ["Nothing in the game uses it now."] * self._window.debugging.is_on
        self.subject.show_text(" ".join(notes), "dim")
        self.controls.refresh()
        now, fault = preview.answer.get("tick", 0) / 60, preview.fault
        self.view.marks = [(now - at, n) for at, n in reversed(preview.sent) if now - at < _SHOWN_S]
        self.view.show_picture(preview.picture, preview.note, is_fault=fault not in ("", NO_MODEL))

    def _plotted(self) -> Blend | None:
        """The selected blend, or the last that was, or else the one with the most axes."""
        editor, live = self.preview.editor, self.preview.live
        if not (editor and live and live.weights):
            return None
        nodes, points = editor.document.graph.nodes, live.weights.points
        names = [name for name in points if name in nodes and nodes[name].type in BLENDS]
        chosen = [name for name in (*editor.canvas.selection(), self._blend) if name in names]
        if not (names := chosen or sorted(names, key=lambda n: -len(BLENDS[nodes[n].type]))):
            return None
        node, self._blend = nodes[names[0]], names[0]
        path, point, poses = points[node.name]
        wired = [_source_of(each) for _, each in items_of(node.keys.get("poses"), ())]
        axes = zip(self._drivers(editor.document.graph), BLENDS[node.type], strict=True)
        titles = wired if len(wired) == len(poses) else [""] * len(poses)
        return Blend(
            node.name,
            [d.name if d else _source_of(node.keys.get(axis)) or axis for d, axis in axes],
            point,
            [(title, x, y, share) for title, (x, y, share) in zip(titles, poses, strict=True)],
            path in self.preview.take.points and not self.preview.in_game,
            live.weights.nodes[node.name],
        )

    def _drivers(self, graph: GraphFile) -> list[Driver | None]:
        preview, take, node = self.preview, self.preview.take, graph.nodes[self._blend]
        ports = take.variables | (take.inputs if preview.host == preview.source else {})
        numbers = [name for name, port in ports.items() if port.type == FLOAT]
        return [driver_of(graph, node.keys.get(axis), numbers) for axis in BLENDS[node.type]]

    def _drag(self, point: list[float]) -> None:
        """It sets what drives the blend, and holds the point if that wouldn't bring it there."""
        preview, take = self.preview, self.preview.take
        weights = preview.live and preview.live.weights
        if not (preview.editor and weights and self._blend in weights.points):
            return
        drivers = self._drivers(preview.editor.document.graph)
        for driver, value in zip(drivers, point, strict=False):
            if driver and driver.axis is None:
                take.values[driver.name] = value
            elif driver:
                kept = [0.0] * 3 if driver.name == "speed" else take.velocity
                take.velocity = [value if n == driver.axis else v for n, v in enumerate(kept)]
        take.points.pop(path := weights.points[self._blend][0], None)
        if not all(each and (preview.speed or not each.lags) for each in drivers):
            take.points[path] = point
        preview.wake()

    def _let_go(self) -> None:
        self.preview.take.points.clear()
        self.preview.wake()


def _source_of(written: object) -> str:
    """The name of the node or the input that a wire comes from."""
    source, port = wired_to(written)
    return port or "" if source == "inputs" else source


def _about(weights: Weights) -> str:
    subject = weights.character or "The chosen agent doesn't use this graph"
    playing = f" plays {', '.join(weights.playing)}" if weights.playing else ""
    return f"{subject}{playing}. To choose a character, Ctrl+click it in the viewport."
