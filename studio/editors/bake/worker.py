"""The studio's end of `child.py`."""

import tempfile
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QDeadlineTimer, QObject, QTimer, Signal

from ....compiler.baking.events import Event
from ....graphs import Diagnostic
from ...open_project import OpenProject
from ...play.process import ChildProcess

GRACE_MS = 1_500  # for a job to end by itself, which lets a file that is being saved be finished


class _Process(ChildProcess):
    def wait_for_news(self, deadline: QDeadlineTimer) -> bool:
        return self._process.waitForReadyRead(deadline.remainingTime())


class Worker(QObject):
    """One job at a time, in a process that starts with the first. Each job ends with `done`."""

    heard = Signal(object)  # an `Event`
    told = Signal(object)  # any other message
    done = Signal(str, object)  # `whole`, `cancelled` or `failed`, and a list of faults
    printed = Signal(str)

    def __init__(self, project: OpenProject, parent: QObject, grace_ms: int = GRACE_MS) -> None:
        super().__init__(parent)
        self._project = project
        self._process: _Process | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None  # where drafts are made
        self._path = project.root
        self.is_busy = False
        self._grace = QTimer(self, singleShot=True, interval=grace_ms)
        self._grace.timeout.connect(self.kill)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.close)

    @property
    def is_cancelling(self) -> bool:
        """Whether its job has been asked to end."""
        return self._grace.isActive()

    def start(self, command: str, path: Path, **fields: Any) -> None:
        """Gives it a job, on the graphs as they stand. It must not be busy."""
        if self._process is None:
            scratch = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
            self._process = _Process(self, "The bake", f"{__package__}.child", scratch.name)
            self._scratch = scratch
            self._process.told.connect(self._hear)
            self._process.printed.connect(self.printed)
            self._process.ended.connect(self._ended)
        texts = {str(each): text for each, text in self._project.unsaved_texts().items()}
        self._process.send(command, path=str(path), texts=texts, **fields)
        self.is_busy, self._path = True, path

    def cancel(self) -> None:
        """Asks the job to end. One that doesn't is killed."""
        if self._process and self.is_busy and not self.is_cancelling:
            self._process.send("cancel")
            self._grace.start()

    def close(self) -> None:
        """Cancels, waits for that, and ends the process."""
        self.cancel()
        deadline = QDeadlineTimer(GRACE_MS)
        while self.is_busy and self._process and not deadline.hasExpired():
            if not self._process.wait_for_news(deadline):
                break
        self.kill()

    def kill(self) -> None:
        """Ends the process at once."""
        self._drop()
        self._finish("cancelled", [])

    def _drop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
        if self._scratch:
            self._scratch.cleanup()

    def _ended(self, why: str) -> None:
        self._drop()
        self._finish("failed", [Diagnostic(self._path, 1, f"{why} The Log has more.")])

    def _finish(self, ending: str, faults: list[Diagnostic]) -> None:
        self._grace.stop()
        if self.is_busy:
            self.is_busy = False
            self.done.emit(ending, faults)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] == "event":
            self.heard.emit(Event(**message["event"]))
        elif message["is"] == "done":
            faults = [Diagnostic(Path(path), *rest) for path, *rest in message["faults"]]
            self._finish(message["ending"], faults)
        else:
            self.told.emit(message)
