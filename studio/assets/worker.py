"""The studio's end of `child.py`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, QTimer

from ..play.process import ChildProcess

PATIENCE_S = 120
Answer = dict[str, Any]


class Worker(QObject):
    """It has one job at a time, so a crash is that job's `fault`. The next starts a new process."""

    def __init__(self, root: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._root = root
        self._process: ChildProcess | None = None
        self._take: Callable[[Answer], object] | None = None
        self._patience = QTimer(self, singleShot=True, interval=1000 * PATIENCE_S)
        self._patience.timeout.connect(
            lambda: self._fail(f"Reading took more than {PATIENCE_S} seconds, and was stopped.")
        )
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def is_busy(self) -> bool:
        """Whether an answer is to come."""
        return self._take is not None

    def ask(self, command: str, take: Callable[[Answer], object], **fields: Any) -> None:
        """Starts a job."""
        if self._process is None:
            module = f"{__package__}.child"
            self._process = ChildProcess(self, "The reader", module, str(self._root))
            self._process.told.connect(self._hear)
            self._process.ended.connect(self._fail)
        self._take = take
        self._process.send(command, **fields)
        self._patience.start()

    def stop(self) -> None:
        """Ends the process, and drops its job."""
        process, self._process, self._take = self._process, None, None
        self._patience.stop()
        if process:
            process.kill()

    def _hear(self, message: dict[str, Any]) -> None:
        take, self._take = self._take, None
        self._patience.stop()
        if take:
            take(message["answer"])

    def _fail(self, why: str) -> None:
        take = self._take
        self.stop()
        if take:
            take({"fault": why})
