"""The studio's end of the socket to a game that was started with `--debug`."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtNetwork import QNetworkProxy, QTcpSocket

from ...runtime.debugging.listening import GREETING_SECONDS, HOST, Address, remove_note

# A game that draws in a window of its own has no use for these.
_ABOUT_THE_PICTURE = frozenset(["resize", "tap", "outline", "record", "wish", "input"])
MAX_LINE_BYTES = 64 * 2**20


class GameLink(QObject):
    """Stands where a `GameProcess` would. It never waits, and `kill` only lets go of the game."""

    told = Signal(object)  # a message
    printed = Signal(str)  # never: the game has a terminal of its own
    ended = Signal(str)  # by itself, and why

    def __init__(self, parent: QObject, address: Address, root: Path) -> None:
        super().__init__(parent)
        self._address, self._root = address, root
        self.place = f"{HOST}:{address.port}"
        self._is_over = self._is_admitted = False
        self._socket = socket = QTcpSocket(self)
        socket.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        socket.readyRead.connect(self._read)
        socket.connected.connect(self._hurry)
        # Queued, since it can come from inside `connectToHost`, before anyone is listening to this.
        socket.errorOccurred.connect(self._fail, Qt.ConnectionType.QueuedConnection)
        socket.connectToHost(HOST, address.port)
        socket.write(address.greeting())
        QTimer.singleShot(round(GREETING_SECONDS * 1000), self, self._give_up)

    def send(self, command: str, **fields: Any) -> None:
        """Queues a command."""
        if not self._is_over and command not in _ABOUT_THE_PICTURE:
            self._socket.write(json.dumps({"do": command, **fields}).encode() + b"\n")

    def kill(self) -> None:
        """Detaches. Nothing is signalled after this."""
        if not self._is_over:
            self._is_over = True
            self._socket.abort()
            self.deleteLater()

    def _hurry(self) -> None:
        self._socket.setSocketOption(QTcpSocket.SocketOption.LowDelayOption, 1)

    def _read(self) -> None:
        while not self._is_over and self._socket.canReadLine():
            try:
                message = json.loads(bytes(self._socket.readLine().data()))
                kind = message["is"]
            except (ValueError, TypeError, KeyError, RecursionError):
                kind = message = None
            if kind is None or not (self._is_admitted or kind == "attached"):
                self._end_as_stranger()
                return
            self._is_admitted = True
            self.told.emit(message)
        if not self._is_over and self._socket.bytesAvailable() > MAX_LINE_BYTES:
            self._end_as_stranger()

    def _end_as_stranger(self) -> None:
        self._end(f"What answers at {self.place} is no Wirework game.")

    def _fail(self) -> None:
        if self._is_admitted:
            self._end("The attached game has ended, or another studio has taken it over.")
        elif self._socket.error() == QTcpSocket.SocketError.ConnectionRefusedError:
            remove_note(self._root, self._address)  # which a killed game leaves behind
            how = "`run --debug`, or `runner.debug()` in your own program"
            self._end(f"No game is listening at {self.place}. Start one with {how}.")
        else:
            self._end(f"The game at {self.place} didn't take that token.")

    def _give_up(self) -> None:
        if not self._is_admitted:
            self._end(f"Nothing answers at {self.place}. Check the port and the token.")

    def _end(self, why: str) -> None:
        if not self._is_over:
            self.kill()
            self.ended.emit(why)
