"""Gets an editor what it needs of a bake node's value, from a child process."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from ....compiler.baking.events import Event
from ....compiler.baking.storing import restored
from ....graphs import Diagnostic, Node
from ...graph_editor import GraphEditor
from ...open_project import OpenProject
from ...watching.assets import AssetWatch
from .baker import fault_line
from .worker import Worker


def inputs_key(editor: GraphEditor, node: Node, edited: str) -> object:
    """It differs when what a node is given may, source files and the `edited` setting aside."""
    graph, workspace = editor.document.graph, editor.project.workspace
    unit = editor.project.unit(graph.path)
    ports = {key: value for key, value in node.keys.items() if key != edited}
    others = [each for each in graph.nodes.values() if each is not node]
    used = [each.code for each in workspace.with_used([unit]) if each is not unit]
    return graph.path, ports, others, graph.inputs, used, dict(workspace.common), bool(unit.code)


class NodeValues(QObject):
    """A new question cancels the one in hand. It is asked again when a source file changes."""

    answered = Signal(object)
    failed = Signal(str)
    progressed = Signal(str)

    def __init__(self, parent: QObject, project: OpenProject) -> None:
        super().__init__(parent)
        self.worker = Worker(project, self)
        self.worker.heard.connect(self._note)
        self.worker.told.connect(self._hear)
        self.worker.done.connect(self._end)
        self._files = AssetWatch(self)
        self._files.changed.connect(self._ask_again)
        self._question: dict[str, Any] | None = None
        self._is_sent = False

    def ask(self, graph: Path, node: str, digest: Callable[..., Any], *arguments: Any) -> None:
        """The answer is `digest(value, *arguments)`, which the child runs, and so needs no Qt.

        `node` is as for `value_of`, and `arguments` go as JSON.
        """
        function = digest.__module__, digest.__name__
        self._question = {"path": graph, "node": node, "function": function, "arguments": arguments}
        self._ask_again()

    def rest(self) -> None:
        """Drops the question. The steps that have finished stay cached."""
        self._question, self._is_sent = None, False
        self._files.follow(())
        self.worker.cancel()

    def stop(self) -> None:
        """Ends the process."""
        self.rest()
        self.worker.kill()

    def _ask_again(self) -> None:
        self._is_sent = False
        self.worker.cancel()
        self._send()

    def _send(self) -> None:
        if self._question and not self.worker.is_busy:
            self._is_sent = True
            self.worker.start("digest", **self._question)

    def _note(self, event: Event) -> None:
        if self._is_sent and event.what in ("started", "progress"):
            self.progressed.emit(f"{event.node} {event.share:.0%} {event.text}".rstrip())

    def _hear(self, message: dict[str, Any]) -> None:
        if self._is_sent and message["is"] == "sources":
            self._files.follow(message["files"])
        elif self._is_sent:
            self.answered.emit(restored(np.frombuffer(base64.b64decode(message["data"]), np.uint8)))

    def _end(self, ending: str, faults: list[Diagnostic]) -> None:
        if not self._is_sent:
            self._send()
        elif ending == "failed":
            self.failed.emit(fault_line(faults))
