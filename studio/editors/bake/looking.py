"""Asks a child which of a graph's results are fresh, and what a node's value is."""

import base64
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from ....graphs import Diagnostic
from ...open_project import OpenProject
from ...watching.assets import AssetWatch
from .worker import Worker

PATIENCE_S = 2.0  # for steps that aren't cached: a click must not start an hour's work
_GRACE_MS = 6_000  # longer than a process takes to start, so that quick clicks don't restart it


class Question(NamedTuple):
    """It is asked again only when it differs."""

    graph: Path
    node: str  # or none
    code: object
    may_run: bool


class Looking(QObject):
    """A new question cancels the one in hand."""

    changed = Signal()

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(project, self, _GRACE_MS)
        self.worker.told.connect(self._hear)
        self.worker.done.connect(self._end)
        self._files = AssetWatch(self)
        self._files.changed.connect(self.ask_again)
        self.question: Question | None = None
        self._is_sent = True
        self.results: list[tuple[str, str, str]] = []  # each one's node, path and state
        self.facts: list[tuple[str, str]] = []
        self.picture: QImage | None = None
        self.ending = ""  # as the worker has it, or none while the answer is awaited
        self.faults: list[Diagnostic] = []

    def ask(self, question: Question | None) -> None:
        """With none, it rests."""
        former, self.question = self.question, question
        if question == former:
            return
        if not (question and former and question.graph == former.graph):
            self.results = []
            self._files.follow(())
        if not (question and former and question[:2] == former[:2]):
            self.facts, self.picture = [], None
        self.ask_again()

    def ask_again(self) -> None:
        """For when files have changed."""
        self._is_sent, self.ending, self.faults = False, "", []
        self.worker.cancel()
        self._send()
        self.changed.emit()

    def close(self) -> None:
        """Ends the process."""
        self.question, self._is_sent = None, False
        self._files.follow(())
        self.worker.kill()

    def _send(self) -> None:
        if self.question and not self.worker.is_busy:
            graph, node, _, may_run = self.question
            self._is_sent = True
            self.worker.start("look", graph, node=node, patience=PATIENCE_S * may_run)

    def _hear(self, message: dict[str, Any]) -> None:
        if not self._is_sent:
            return
        if message["is"] == "results":
            self.results = [tuple(each) for each in message["results"]]
            self._files.follow(message["files"])
        else:
            self.facts, self.picture = message["facts"], None
            if message["picture"]:
                width, height, text = message["picture"]
                data = base64.b64decode(text)
                self.picture = QImage(data, width, height, QImage.Format.Format_RGBA8888).copy()
        self.changed.emit()

    def _end(self, ending: str, faults: list[Diagnostic]) -> None:
        if not self._is_sent:
            self._send()
            return
        self.ending, self.faults = ending, faults
        if ending != "whole":
            self.facts, self.picture = [], None
        self.changed.emit()
