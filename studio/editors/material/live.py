"""Keeps the pictures of the material in front up to date."""

import contextlib
import dataclasses
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QColor, QImage

from ....graphs import Diagnostic, Document, EditError, GraphError
from ....graphs.diagnostics import InShader
from ... import theme
from ...canvas.node_item import SWATCH
from ...diagram.changes import Changes
from ...diagram.model import MATERIAL, End
from ...graph_editor import GraphEditor
from .painter import Order, Painter
from .staging import BALL, Staging

if TYPE_CHECKING:
    from ...window import StudioWindow

_WAKING = QEvent.Type.WindowStateChange, QEvent.Type.Show
_NEAR = 1.3  # the zoom from which thumbnails are drawn at twice the size


class Live(QObject):
    """Values that are being dragged or tried reach the pictures, and not the document."""

    ball_drawn = Signal()  # `ball` or `fault` is new

    def __init__(self, window: "StudioWindow", parent: QObject) -> None:
        super().__init__(parent)
        self._window, self._project = window, window.project
        self.editor: GraphEditor | None = None
        self.staging: Staging | None = None  # while the ball is in sight
        self.has_thumbnails = True
        self.fault = ""  # why the ball is out of date
        self._images: dict[Path, dict[str, QImage]] = {}
        self._tried: dict[Path, dict[str, Any]] = {}
        self._scrubbed: dict[End, Any] = {}
        self._revision = 0
        self._draft: tuple[object, str] = None, ""  # the text with those values, and its makings
        self._began, self._paused_at = time.monotonic(), None
        self._blank = QImage(1, 1, QImage.Format.Format_RGB32)
        self._blank.fill(QColor(theme.CANVAS))
        self.painter = Painter(self, self._order)
        self.painter.painted.connect(self._take)
        self.painter.failed.connect(self._fail)
        self.painter.logged.connect(window.log.add)
        self._project.changed.connect(self._doubt)
        window.tabs.shown.connect(self.follow)
        window.installEventFilter(self)

    @property
    def ball(self) -> QImage | None:
        """The last picture of the whole material."""
        return self._images.get(self.editor.document.path, {}).get(BALL) if self.editor else None

    @property
    def tried(self) -> dict[str, Any]:
        """The values that stand in for its inputs' defaults. After a change, wake the painter."""
        return self._tried.setdefault(self.editor.document.path, {}) if self.editor else {}

    def follow(self) -> None:
        """Turns to the graph in front."""
        editor = self._window.tabs.editor
        editor = editor if editor and editor.document.graph.kind == MATERIAL else None
        if editor is not self.editor:
            if self.editor:
                with contextlib.suppress(RuntimeError):  # its tab has been closed
                    self.editor.canvas.looked.disconnect(self.painter.wake)
                    self.editor.canvas.value_scrubbed.disconnect(self._scrub)
            self.editor, self.fault, self._scrubbed = editor, "", {}
            if editor:
                editor.canvas.looked.connect(self.painter.wake)
                editor.canvas.value_scrubbed.connect(self._scrub)
            for path in self._images.keys() - self._project.documents.keys():
                del self._images[path]
                self.painter.forget(str(path))
            self.ball_drawn.emit()
        self._show_thumbnails()
        self.painter.wake()

    def pause(self, is_paused: bool) -> None:
        """Stops the clock, or lets it go on from there."""
        now = self._time()
        self._began, self._paused_at = time.monotonic() - now, now if is_paused else None
        self.painter.wake()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _WAKING:
            self.painter.wake()
        return False

    def _time(self) -> float:
        return time.monotonic() - self._began if self._paused_at is None else self._paused_at

    def _doubt(self) -> None:
        self._revision += 1
        self.painter.wake()

    def _scrub(self, end: End, value: Any) -> None:
        self._scrubbed = {} if value is None else {end: value}
        self.painter.wake()

    def _order(self) -> Order | None:
        editor = self.editor
        if not (editor and editor is self._window.tabs.editor and editor.isVisible()):
            return None
        canvas, path = editor.canvas, editor.document.path
        names = self._names() if self.has_thumbnails else []
        if self._window.isMinimized() or not (names or self.staging):
            return None
        seen = [n for n in names if canvas.mirror.rects[n].intersects(canvas.seen())]
        texts = self._project.unsaved_texts() | {path: self._text(editor)}
        return {
            "opened": str(self._project.opened),
            "path": str(path),
            "texts": {str(each): text for each, text in texts.items()},
            "revision": self._revision,
            "time": self._time(),
            "side": round(SWATCH * canvas.devicePixelRatioF()) * (1 + (canvas.zoom > _NEAR)),
            "staging": self.staging,
            "seen": seen,
            "unseen": [name for name in names if name not in seen],
        }

    def _names(self) -> list[str]:
        """From left to right, as values flow."""
        assert self.editor
        mirror, nodes = self.editor.canvas.mirror, self.editor.document.graph.nodes
        names = [n for n, box in mirror.diagram.boxes.items() if box.has_swatch and n in nodes]
        return sorted(names, key=lambda name: mirror.positions[name])

    def _text(self, editor: GraphEditor) -> str:
        document = editor.document
        tried = (item for item in self.tried.items() if item[0] in document.graph.inputs)
        values = {End("inputs", True, "data", (n,)): v for n, v in tried} | self._scrubbed
        if not values:
            return document.text
        if (makings := (document.text, values)) != self._draft[0]:
            draft = Document(document.path, document.text.encode())
            with contextlib.suppress(EditError, GraphError), draft.edit("Try") as edit:
                changes = Changes(edit, draft.graph, editor.diagram, editor.canvas.mirror.positions)
                for end, value in values.items():
                    changes.set_value(end, value)
            self._draft = makings, draft.text
        return self._draft[1]

    def _take(self, order: Order, images: dict[str, QImage], answer: dict[str, Any]) -> None:
        path, faults = Path(order["path"]), answer["faults"]
        self._images.setdefault(path, {}).update(images)
        if (
            self.editor
            and self.editor is self._window.tabs.editor
            and path == self.editor.document.path
        ):
            self._show_thumbnails()
            fault = faults[BALL][1] if BALL in faults else ""
            if BALL in images or fault != self.fault:
                self.fault = fault
                self.ball_drawn.emit()
            self._mark(self.editor, faults)

    def _mark(self, editor: GraphEditor, faults: dict[str, list[str]]) -> None:
        """A fault that names no node is that of the leftmost whose picture it spoils."""
        graph, blamed = editor.document.graph, dict[str, str]()
        for name in (each for each in (*self._names(), BALL) if each in faults):
            node, message = faults[name][0].partition("/")[0], faults[name][1]
            blamed.setdefault(message, node if node in graph.nodes else name)
        found = [_located(editor, node, text) for text, node in blamed.items() if node != BALL]
        self._project.set_preview_faults(graph.path, found)

    def _fail(self, why: str) -> None:
        self.fault = why
        self.ball_drawn.emit()

    def _show_thumbnails(self) -> None:
        if editor := self.editor:
            images, names = self._images.get(editor.document.path, {}), self._names()
            shown = {name: images.get(name, self._blank) for name in names if self.has_thumbnails}
            editor.canvas.mirror.thumbnails.show(shown)


def _located(editor: GraphEditor, node: str, message: str) -> Diagnostic:
    """With its line in the node's own GLSL, if the driver has quoted one of those."""
    fault = editor.document.graph.toml.diagnostic(("nodes", node), message)
    problem, _, quoted = message.partition("\n")
    for socket in (each for each in editor.diagram.boxes[node].sockets if each.editor == "code"):
        lines = [line.strip() for line in socket.held.split("\n")]
        if quoted and quoted.strip() in lines:
            where = InShader(lines.index(quoted.strip()) + 1, problem.partition(": ")[2])
            return dataclasses.replace(
                fault, location=("nodes", node, socket.label), in_shader=where
            )
    return fault
