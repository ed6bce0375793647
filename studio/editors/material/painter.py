"""The studio's end of `child.py`."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QCoreApplication, QElapsedTimer, QObject, QTimer, Signal
from PySide6.QtGui import QImage

from ...play.process import PictureProcess
from ...watching.assets import AssetWatch

PATIENCE_S = 60
_FRAME_MS = 33
Order = dict[str, Any]


class _Process(PictureProcess):
    def images(self, sizes: list[tuple[int, int]]) -> list[QImage]:
        found, start = [], 0
        for width, height in sizes:
            data = self._memory[start : (start := start + 4 * width * height)]
            image = QImage(data, width, height, 4 * width, QImage.Format.Format_RGBX8888)
            found.append(image.convertToFormat(QImage.Format.Format_RGB32))
        return found


class Painter(QObject):
    """It has one order out at a time, and asks `wanted` for the next: None while nothing is seen.

    It goes on by itself while pictures are due, or move.
    """

    MODULE = f"{__package__}.child"

    painted = Signal(object, object, object)  # an order, new images by name, and the answer
    failed = Signal(str)
    logged = Signal(str)

    def __init__(self, parent: QObject, wanted: Callable[[], Order | None]) -> None:
        super().__init__(parent)
        self._wanted = wanted
        self._process: _Process | None = None
        self._out: Order | None = None
        self._settled: Order | None = None  # the last order, if nothing more would come of it
        self._fatal: object = None  # what the process ended on
        self._has_retried = False  # since all was last drawn
        self._last_printed = ""  # since the last order
        self._known: dict[str, dict[str, str]] = {}  # the tags of the pictures, by graph and name
        self._asset_changes = 0
        self.is_done = False  # every picture has been drawn once, as it is now
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self._send)
        self._since_sent = QElapsedTimer()
        self._patience = QTimer(self, singleShot=True, interval=1000 * PATIENCE_S)
        self._patience.timeout.connect(
            lambda: self._give_up(f"Drawing took more than {PATIENCE_S} seconds, and was stopped.")
        )
        self._assets = AssetWatch(self)
        self._assets.changed.connect(self._reread_assets)
        self._moves = False
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    def wake(self) -> None:
        """Says that `wanted` may have changed."""
        self.is_done = False
        self._next.start(0)

    def forget(self, path: str) -> None:
        """The pictures of a graph have been thrown away."""
        self._known.pop(path, None)
        self._settled = None

    def stop(self) -> None:
        """Ends the process."""
        process, self._process, self._out = self._process, None, None
        if process:
            process.kill()
        self._next.stop()
        self._patience.stop()
        self._assets.follow(())

    def substance(self, order: Order) -> object:
        """What an order asks for. Another size, time or angle would only end the process again."""
        staging = order["staging"]
        return order["texts"], order["assets"], staging and (staging.shape, staging.lights)

    def _reread_assets(self) -> None:
        self._asset_changes += 1
        self.wake()

    def _send(self) -> None:
        if self._out:
            return
        if (order := self._wanted()) is None:
            self._assets.follow(())
            self._settled = None
            return
        order["assets"] = self._asset_changes
        last = self._settled or {}
        self.is_done = (
            order | {"time": last.get("time")} == last or self.substance(order) == self._fatal
        )
        if self.is_done and not (self._moves and order["time"] != last.get("time")):
            return
        if self._process is None:
            self._process = _Process(self, "The preview", self.MODULE)
            self._process.told.connect(self._hear)
            self._process.printed.connect(self._log)
            self._process.ended.connect(self._end)
        self._out, self._last_printed = order, ""
        self._process.send("draw", known=self._known.setdefault(order["path"], {}), **order)
        self._since_sent.start()
        self._patience.start()

    def _hear(self, message: dict[str, Any]) -> None:
        order, self._out, pictures = self._out, None, message["pictures"]
        assert order
        assert self._process
        self._patience.stop()
        images = self._process.images([size for *_, size in pictures])
        self._known.setdefault(order["path"], {}).update((name, tag) for name, tag, _ in pictures)
        self._assets.follow(message["files"])
        self._moves, self._fatal = message["moves"], None
        self._has_retried &= not message["is_done"]
        self._settled = order if message["is_done"] else None
        self.painted.emit(
            order,
            dict(zip((name for name, *_ in pictures), images, strict=True)),
            message,
        )
        self._next.start(max(0, _FRAME_MS - self._since_sent.elapsed()) * message["is_done"])

    def _log(self, line: str) -> None:
        if line[:1].strip():  # a traceback ends with its reason, and indents the rest
            self._last_printed = line
        self.logged.emit(line)

    def _end(self, why: str) -> None:
        if self._has_retried:
            self._give_up(f"{why} See the Log.\n{self._last_printed[:200]}".strip())
            return
        self.logged.emit(f"{why} It is starting again.")
        self.stop()
        self._has_retried, self._settled = True, None
        self.wake()

    def _give_up(self, why: str) -> None:
        """The next edit starts another process."""
        self._fatal = self._out and self.substance(self._out)
        self.stop()
        self.is_done, self._moves, self._settled = True, False, None
        self.logged.emit(why)
        self.failed.emit(why)
