"""Asks a child what uses an asset, and which assets nothing uses."""

import functools
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ...compiler.assets import Use
from ..open_project import OpenProject
from .worker import Answer, Worker


class Using(QObject):
    """It has a process of its own, so that no answer waits for a large model's thumbnail."""

    found = Signal(object, object)  # the paths that were asked about, and their uses
    found_unused = Signal()

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self.worker = Worker(project.root, self)
        self.unused: set[Path] | None = None  # until it is known
        self.fault = ""  # why the last question has no answer
        self._shown: list[Path] = []
        self._asked: list[list[Path]] = []
        self._wants_unused = self._is_due = False
        self._revision = 0
        project.settled.connect(self._doubt)

    def follow(self, paths: list[Path]) -> None:
        """Has `found` tell of some assets, now and after each change."""
        self._shown, self._is_due = paths, True
        self._go_on()

    def ask(self, paths: list[Path]) -> None:
        """Has `found` tell of some assets once, as the disk has them now."""
        self._revision += 1
        self._asked.append(paths)
        self._go_on()

    def want_unused(self, is_wanted: bool) -> None:
        """Keeps `unused` up to date, or stops."""
        self._wants_unused, self.unused, self._is_due = is_wanted, None, True
        self._go_on()

    def close(self) -> None:
        """Ends the process."""
        self._shown, self._asked, self._wants_unused = [], [], False
        self.worker.stop()

    def _doubt(self) -> None:
        self._revision += 1
        self.follow(self._shown)

    def _go_on(self) -> None:
        if self.worker.is_busy:
            return
        if self._asked:
            paths = self._asked.pop(0)
        elif self._is_due and (self._shown or self._wants_unused):
            paths, self._is_due = self._shown, False
        else:
            return
        project = self._project
        self.worker.ask(
            "uses",
            functools.partial(self._take, paths),
            opened=str(project.opened),
            texts={str(path): text for path, text in project.unsaved_texts().items()},
            revision=self._revision,
            paths=list(map(str, paths)),
            unused=self._wants_unused,
        )

    def _take(self, paths: list[Path], answer: Answer) -> None:
        self.fault = answer.get("fault", "")
        if self._wants_unused:
            self.unused = set(map(Path, answer["unused"])) if "unused" in answer else None
            self.found_unused.emit()
        uses = [Use(Path(file), *rest) for file, *rest in answer.get("uses", ())]
        self._go_on()
        self.found.emit(paths, uses)
