"""The picture of the selected `heights` node, at the top of the inspector."""

import base64
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from ....compiler.workspace import Workspace
from ....graphs import Document, EditError, GraphError
from ...graph_editor import GraphEditor
from ...plain_text import label
from ...play.building import Build, Shelf, build_of
from ...play.process import ChildProcess

_SIDE = 200  # pixels
_USUAL_WIDTH = 256.0


def relief_port(editor: GraphEditor, name: str) -> str | None:
    """A node's first output that is a map of heights."""
    node_type = editor.diagram.boxes[name].node_type
    outputs = node_type.outputs.items() if node_type else ()
    return next((port for port, each in outputs if str(each.type) == "Heights"), None)


def relief_build(editor: GraphEditor, name: str, port: str) -> Build:
    """A function of that node and all that feeds it. Raises `EditError` or `GraphError`."""
    graph = editor.document.graph
    path = graph.path.with_name("heights_picture.graph.toml")  # which is never written
    wanted, wires = {name}, list(graph.wires())
    while more := {wire.node for wire in wires if wire.location[1] in wanted} - wanted:
        wanted |= more
    function = Document.new(path, "function")
    with function.edit("") as edit:
        for section, names in ("inputs", graph.inputs), ("nodes", wanted & graph.nodes.keys()):
            for each in names:
                edit.set((section, each), graph.toml.data[section][each])
        edit.set(("outputs", "picture"), {"from": f"{name}.{port}"})
    texts = {**editor.project.unsaved_texts(), path: function.text}
    workspace = Workspace(editor.project.opened, texts=texts)
    return build_of(workspace, workspace.compile(path))


class ReliefView(QWidget):
    """Erosion takes seconds, so a process works it out. Only the newest request waits for that."""

    def __init__(self) -> None:
        super().__init__()
        self.picture, self.caption = QLabel(), label(look="dim", wrap=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 0)
        for each in self.picture, self.caption:
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addWidget(each)
        self.picture.setFixedHeight(_SIDE)
        self._process: ChildProcess | None = None
        self._shelf: Shelf | None = None
        self._subject: object = None
        self._wanted: tuple[GraphEditor, str, str] | None = None
        self._drawing: tuple[Build, tuple[float, float]] | None = None
        self._shown: object = None

    def show_node(self, editor: GraphEditor, name: str, port: str) -> None:
        """As it is now."""
        if (subject := (editor.project.workspace, editor, name)) != self._subject:
            self._subject, self._wanted = subject, (editor, name, port)
            self._go_on()

    def stop(self) -> None:
        """Ends the process. The next request starts another."""
        if self._process:
            self._process.kill()
        if self._shelf:
            self._shelf.close()
        self._process = self._shelf = self._drawing = None

    def _go_on(self) -> None:
        if self._drawing or not self._wanted:
            return
        (editor, name, port), self._wanted = self._wanted, None
        if name not in editor.document.graph.nodes:
            return
        try:
            asked = build, size = relief_build(editor, name, port), _size_in(editor)
            if asked == self._shown:
                return
            self._shelf = self._shelf or Shelf()
            self._shelf.drop_before(folder := self._shelf.put(build))
        except (EditError, GraphError, OSError):
            self._fail("No picture: it, or a node before it, has a fault or lacks a value.")
            return
        if self._process is None:
            self._process = ChildProcess(self, "The picture", f"{__package__}.relief_child")
            self._process.told.connect(self._hear)
            self._process.ended.connect(self._end)
        self._drawing = asked
        self.caption.setText("Working it out…")
        where = {"folder": folder, "stamp": build.stamp, "root": str(build.root)}
        self._process.send("draw", size=size, **where)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] != "drawn" or not self._drawing:
            return
        (width, depth), self._shown, self._drawing = self._drawing[1], self._drawing, None
        if message["failure"]:
            self._fail(f"No picture. {message['failure']}")
        else:
            (pixmap := QPixmap()).loadFromData(base64.b64decode(message["png"]))
            wide, high = (round(_SIDE * each / max(width, depth)) or 1 for each in (width, depth))
            smoothly = Qt.TransformationMode.SmoothTransformation
            self.picture.setPixmap(pixmap.scaled(wide, high, mode=smoothly))
            span = f"{message['low']:.3g} to {message['high']:.3g}"
            self.caption.setText(f"From {span}, over {width:g} by {depth:g} m")
        self._go_on()

    def _end(self, why: str) -> None:
        self.stop()
        self._fail(why)

    def _fail(self, why: str) -> None:
        self._shown = None
        self.picture.clear()
        self.caption.setText(why)


def _size_in(editor: GraphEditor) -> tuple[float, float]:
    """That of the graph's first terrain, as far as it is typed."""
    nodes = editor.document.graph.nodes.values()
    keys = next((each.keys for each in nodes if each.type == "scene.terrain"), {})
    width, depth = (keys.get(port) for port in ("width", "depth"))
    width = width if isinstance(width, int | float) and 0 < width < 1e7 else _USUAL_WIDTH
    return width, depth if isinstance(depth, int | float) and 0 < depth < 1e7 else width
