"""The project's one bake at a time, and what it has said so far."""

import time
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....compiler.baking.events import Event
from ....graphs import Diagnostic
from ...open_project import OpenProject
from .worker import Worker


class Baker(QObject):
    """Each bake has a process of its own, so that its memory goes with it."""

    changed = Signal()
    ended = Signal(bool)  # whether it ended well

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(project, self)
        self.worker.heard.connect(self._hear)
        self.worker.done.connect(self._end)
        self.running: Event | None = None  # the last word of the step in hand
        self.overall = 0.0
        self.faults: list[Diagnostic] = []
        self.message, self.look = "", ""
        self._saved, self._fresh = set[str](), set[str]()
        self._began, self._reached = 0.0, ""

    @property
    def is_running(self) -> bool:
        """Until it has really ended."""
        return self.worker.is_busy

    def bake(self, path: Path, *others: Path, force: bool = False) -> None:
        """Graphs, results, or all of a folder's graphs."""
        self._start("bake", path, others=list(map(str, others)), force=force)

    def reach(self, graph: Path, node: str) -> None:
        """Runs what a node needs, so that its value can be shown."""
        self._start("reach", graph, node=node)

    def cancel(self) -> None:
        """The steps that have finished stay cached."""
        if self.is_running:
            self.worker.cancel()
            self._say("Cancelling…", "dim")

    def forget(self) -> None:
        """Drops what the last bake said, once the graphs are no longer those that it ran."""
        self.faults = []
        self._say("")

    def _start(self, command: str, path: Path, **fields: Any) -> None:
        if not self.is_running:
            self.overall, self.faults, self._saved, self._fresh = 0.0, [], set(), set()
            self._began, self._reached = time.monotonic(), fields.get("node", "")
            self.worker.start(command, path, **fields)
            self._say("Starting…", "dim")

    def _hear(self, event: Event) -> None:
        self.overall = event.overall
        if event.what in ("saved", "fresh"):
            (self._saved if event.what == "saved" else self._fresh).add(event.path)
        elif event.what in ("finished", "failed"):
            self.running = None
        elif event.what in ("started", "progress"):
            self.running = event
            if not self.worker.is_cancelling:
                self.message, self.look = ": ".join(filter(None, (event.node, event.text))), ""
        self.changed.emit()

    def _end(self, ending: str, faults: list[Diagnostic]) -> None:
        self.worker.kill()
        self.running, self.faults = None, faults
        count, seconds = len(self._saved), time.monotonic() - self._began
        saved = f"{count} result{'s' * (count != 1)}"
        if ending == "failed":
            for fault in faults:
                self.worker.printed.emit(str(fault))
            self._say(fault_line(faults), "error")
        elif ending == "cancelled":
            kept = f"It had saved {saved}." if count else "No result has changed."
            self._say(f"Cancelled. {kept}", "dim")
        elif self._reached:
            self._say(f"Ran as far as {self._reached} in {seconds:.1f} s.")
        elif count:
            rest = f"; {len(self._fresh)} needed no baking" * bool(self._fresh)
            self._say(f"Baked {saved} in {seconds:.1f} s{rest}.")
        elif self._fresh:
            self._say("Everything is up to date.")
        else:
            self._say("There is nothing to bake. Add a save node.", "warning")
        self.ended.emit(ending == "whole")

    def _say(self, message: str, look: str = "") -> None:
        self.message, self.look = message, look
        self.changed.emit()


def fault_line(faults: list[Diagnostic]) -> str:
    """The first error of a job that has failed, and how many follow."""
    errors = [each for each in faults if each.severity == "error"]
    if not errors:
        return "It failed. The Log has more."
    first = ": ".join(filter(None, (errors[0].node, errors[0].message)))
    return first + f" (and {len(errors) - 1} more)" * (len(errors) > 1)
