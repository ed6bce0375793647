"""Small pictures of the models that a clip's keys swap in."""

import contextlib
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QPixmap

from ....compiler.report import Problem
from ...assets.library import Library
from ...open_project import OpenProject

_MOST = 64  # models that are watched at once


class Portraits(QObject):
    """They are the asset browser's. No process starts until a model's key is in sight."""

    arrived = Signal()

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._wanted: dict[Path, None] = {}
        self.library = Library(project.root, self)
        self.library.learned.connect(self.arrived)

    def of(self, written: str, user: Path, side: int) -> QPixmap | None:
        """That of a path in a clip, if it has been drawn yet."""
        with contextlib.suppress(Problem):
            path = self._project.workspace.find(written, user)
            if path not in self._wanted:
                self._wanted = dict.fromkeys([*self._wanted, path][-_MOST:])
                self.library.want("grid", list(self._wanted))
            return self.library.pixmap(path, QSize(side, side))
        return None
