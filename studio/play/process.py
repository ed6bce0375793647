"""The studio's end of the child process. `child.py` lists what the two say to each other."""

import json
import sys
from typing import Any

from PySide6.QtCore import QObject, QProcess, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from . import pixels
from .printed import Printed
from .sights import Drawn

LOG_PERIOD_MS = 100
_KILL_WAIT_MS = 2_000


class ChildProcess(QObject):
    """Starts at once. Nothing here waits for the child, except `kill`, and that only briefly."""

    told = Signal(object)  # a message
    printed = Signal(str)
    ended = Signal(str)  # by itself, and why

    def __init__(self, parent: QObject, subject: str, module: str, *arguments: str) -> None:
        super().__init__(parent)
        self._subject = subject  # what messages call it
        self._is_over = False
        self._output = Printed()
        self._timer = QTimer(self, interval=LOG_PERIOD_MS)
        self._timer.timeout.connect(self._pass_on_output)
        self._timer.start()
        self._process = process = QProcess(self)
        process.readyReadStandardOutput.connect(self._read_messages)
        process.readyReadStandardError.connect(self._read_output)
        process.finished.connect(self._finished)
        # Queued, since it can come from inside `start`, before anyone is listening to this.
        process.errorOccurred.connect(self._check_start, Qt.ConnectionType.QueuedConnection)
        # -P keeps the working directory off the module path.
        flags = ["-P", "-u", "-X", "utf8", "-m", module]
        process.start(sys.executable, [*flags, *arguments])

    def send(self, command: str, **fields: Any) -> None:
        """Queues a command."""
        if not self._is_over:
            self._process.write(json.dumps({"do": command, **fields}).encode() + b"\n")

    def kill(self) -> None:
        """Ends the child, whatever it is doing. Only its last output is signalled after this."""
        if self._is_over:
            return
        self._is_over = True
        self._timer.stop()
        self._process.kill()
        self._process.waitForFinished(_KILL_WAIT_MS)
        self._pass_on_output()
        self.deleteLater()

    def _read_messages(self) -> None:
        while not self._is_over and self._process.canReadLine():
            line = bytes(self._process.readLine().data())
            if not line.startswith(b'{"is": '):  # printed while Python was starting
                self._output.add(line)
            elif (message := json.loads(line))["is"] == "frame":
                self.told.emit(self._completed(message))
            else:
                self._read_output()
                self._pass_on_output()
                self.told.emit(message)

    def _completed(self, message: dict[str, Any]) -> dict[str, Any]:
        return message

    def _read_output(self) -> None:
        self._output.add(bytes(self._process.readAllStandardError().data()))

    def _pass_on_output(self) -> None:
        for line in self._output.take(self._is_over):
            self.printed.emit(line)

    def _check_start(self) -> None:
        if self._process.error() == QProcess.ProcessError.FailedToStart:
            self._end(f"{self._subject}'s process didn't start: {self._process.errorString()}")

    def _finished(self, code: int, status: QProcess.ExitStatus) -> None:
        crashed = status == QProcess.ExitStatus.CrashExit
        how = "crashed" if crashed else f"ended, with exit status {code}"
        self._end(f"{self._subject} {how}.")

    def _end(self, why: str) -> None:
        if not self._is_over:
            self.kill()
            self.ended.emit(why)


class PictureProcess(ChildProcess):
    """One that draws into shared memory. The message of each of its frames gains the `image`."""

    def __init__(self, parent: QObject, subject: str, module: str) -> None:
        with pixels.offered() as (memory, handle):
            super().__init__(parent, subject, module, handle)
        self._memory = memory

    def kill(self) -> None:
        super().kill()
        self._memory.close()

    def _completed(self, message: dict[str, Any]) -> dict[str, Any]:
        return message | {"image": self._take_frame(*message["size"])}

    def _take_frame(self, width: int, height: int) -> QImage:
        data = self._memory[: 4 * width * height]
        self.send("taken")
        shown = QImage(data, width, height, 4 * width, QImage.Format.Format_RGBX8888)
        return shown.convertToFormat(QImage.Format.Format_RGB32)  # a copy, which paints fastest


class GameProcess(PictureProcess):
    """The `drawn` of each of its frames is a `Drawn`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, "The game", f"{__package__}.child")

    def _completed(self, message: dict[str, Any]) -> dict[str, Any]:
        return super()._completed(message | {"drawn": Drawn.read(message["drawn"], self._memory)})
