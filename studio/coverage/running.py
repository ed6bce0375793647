"""`wirework test`, in a process of its own."""

import codecs
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

_LAST_WORDS_MS = 2_000


class TestRun(QObject):
    """It can be started again once it has ended."""

    __test__ = False  # for pytest, which goes by the name

    printed = Signal(str)  # whole lines
    ended = Signal(str)  # how, in a sentence

    def __init__(self, root: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._unfinished, self._is_stopped = "", False
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._process = process = QProcess(self)
        process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        process.setStandardInputFile(QProcess.nullDevice())
        process.setWorkingDirectory(str(root))
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONUTF8", "1")  # which reaches the workers, as a flag wouldn't
        process.setProcessEnvironment(environment)
        process.readyRead.connect(self._read)
        process.finished.connect(self._finish)
        process.errorOccurred.connect(self._check_start)

    @property
    def is_running(self) -> bool:
        """From `start` until `ended`."""
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self) -> None:
        """Each test has a line, so that the log shows progress."""
        self._is_stopped = False
        command = ["-m", "wirework.cli", "test", ".", "-v", "--no-header", "--color=no"]
        self._process.start(sys.executable, ["-P", "-u", *command])

    def stop(self) -> None:
        """Its workers end when they lose it."""
        if self.is_running:
            self._is_stopped = True
            self._process.kill()
            self._process.waitForFinished(_LAST_WORDS_MS)

    def _read(self) -> None:
        text = self._unfinished + self._decoder.decode(bytes(self._process.readAll().data()))
        lines, end, self._unfinished = text.replace("\r\n", "\n").rpartition("\n")
        if end:
            self.printed.emit(lines + end)

    def _finish(self, code: int, status: QProcess.ExitStatus) -> None:
        self._read()
        if rest := self._unfinished:
            self._unfinished = ""
            self.printed.emit(rest)
        has_passed = code == 0 and status == QProcess.ExitStatus.NormalExit
        told = "The tests passed." if has_passed else "The tests failed. The log says why."
        self.ended.emit("The tests were stopped." if self._is_stopped else told)

    def _check_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(f"The tests can't start: {self._process.errorString()}.")
