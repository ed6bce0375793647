"""Keeps the thumbnails and details of the assets in sight up to date."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap, QPixmapCache

from ..watching.assets import AssetWatch
from .facts import Facts, Turn
from .worker import Answer, Worker

_PIXMAP_KB = 64 * 1024


class Library(QObject):
    """Only what is wanted is read, so a folder of thousands costs what a screenful does."""

    learned = Signal(object)  # the path of an asset that has new facts

    def __init__(self, root: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.facts: dict[Path, Facts] = {}
        self.worker, self.watch = Worker(root, self), AssetWatch(self)
        self._wanted: dict[str, list[Path]] = {"details": [], "grid": []}  # the first goes first
        self._fresh: set[Path] = set()
        self._turning: Callable[[], None] | None = None  # the job that comes before all those
        self.watch.changed.connect(lambda files: self.doubt(map(Path, files)))
        QPixmapCache.setCacheLimit(max(QPixmapCache.cacheLimit(), _PIXMAP_KB))

    def want(self, who: str, paths: list[Path]) -> None:
        """What the grid or the details have in sight, in place of what they had."""
        if paths != self._wanted[who]:
            self._wanted[who] = paths
            self.watch.follow(str(path) for each in self._wanted.values() for path in each)
            self._go_on()

    def draw_turned(
        self, path: Path, turn: Turn, size: QSize, take: Callable[[Answer], object]
    ) -> None:
        """Asks for a model's picture from another side, in place of any that hasn't begun."""

        def hear(answer: Answer) -> None:
            take(answer)
            self._go_on()

        order = {"path": str(path), "turn": turn, "size": size.toTuple()}
        self._turning = lambda: self.worker.ask("turn", hear, **order)
        self._go_on()

    def doubt(self, paths: Iterable[Path]) -> None:
        """Has some assets read again, once they are wanted."""
        self._fresh.difference_update(paths)
        self._go_on()

    def forget(self, paths: Iterable[Path]) -> None:
        """Those files are gone, and others may take their names."""
        for path in paths:
            self.facts.pop(path, None)
            self._fresh.discard(path)

    def pixmap(self, path: Path, room: QSize) -> QPixmap | None:
        """An asset's picture, to fit so many of the screen's own pixels."""
        if not (file := path in self.facts and self.facts[path].picture):
            return None
        key, found = f"{file} {room.width()} {room.height()}", QPixmap()
        if not QPixmapCache.find(key, found):
            if (image := QImage(file)).isNull():  # the cache has been emptied
                del self.facts[path]
                self.doubt([path])
                return None
            is_tiny = 3 * max(image.width(), image.height()) < room.height()  # such as pixel art
            modes = Qt.TransformationMode
            mode = modes.FastTransformation if is_tiny else modes.SmoothTransformation
            found = QPixmap.fromImage(image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, mode))
            QPixmapCache.insert(key, found)
        return found

    def close(self) -> None:
        """Ends the process."""
        self._wanted, self._turning = {who: [] for who in self._wanted}, None
        self.watch.forget()
        self.worker.stop()

    def _go_on(self) -> None:
        due = (path for each in self._wanted.values() for path in each if path not in self._fresh)
        if self.worker.is_busy:
            return
        if ask := self._turning:
            self._turning = None
            ask()
        elif path := next(due, None):
            self._fresh.add(path)
            self.worker.ask("describe", functools.partial(self._take, path), path=str(path))

    def _take(self, path: Path, answer: Answer) -> None:
        is_failure = answer.get("fault") and "materials" not in answer
        former = self.facts.get(path, Facts()) if is_failure else Facts()
        self.facts[path] = dataclasses.replace(former, **answer)
        self.learned.emit(path)
        self._go_on()
