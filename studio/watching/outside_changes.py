"""Brings what other programs have written into the open files."""

from collections import ChainMap
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from ...graphs import Diagnostic, Document, GraphError
from ...graphs.model import SUFFIXES
from ...nodes.library.scene_tables import TABLE_SUFFIXES
from ..open_project import OpenFile, OpenProject
from ..saving import settle_clash, text_on_disk
from ..scripts.languages import is_script
from .watcher import Differences, Watcher

_RETRY_MS = 100
_COMPILED_IN = (".safetensors", *TABLE_SUFFIXES)


class OutsideChanges(QObject):
    """The studio's own saves are no change, since an open file knows what it has written."""

    reloaded = Signal(str)  # a line for the status bar

    def __init__(self, project: OpenProject, window: QWidget) -> None:
        super().__init__(window)
        self._project, self._window = project, window
        self._touched: set[Path] = set()
        self._is_reshaped = False
        self._pending = QTimer(self, singleShot=True)
        self._pending.timeout.connect(self._catch_up)
        assets = ChainMap[Path, Any](project.maps, project.tables, project.strokes)
        self.watcher = Watcher(project.root, self, assets)
        self.watcher.noticed.connect(self._note)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._come_back)

    def look(self) -> None:
        """Looks at the disk with no event from it."""
        self.watcher.look()
        self._pending.start(0)

    def _come_back(self, state: Qt.ApplicationState) -> None:
        """For packs, files outside the project, and network drives, which send no events."""
        if state == Qt.ApplicationState.ApplicationActive and self._window.isVisible():
            self._project.python.check()
            self.look()

    def _note(self, differences: Differences) -> None:
        for file in self._project.open_files():
            if (new := differences.moved.get(file.path)) and self._can_follow(file, new):
                self._project.move(file, new)
        self._touched |= set(filter(is_script, differences.touched))
        unopened = differences.touched - self._project.tables.keys()
        is_read = any(path.suffix.lower() in _COMPILED_IN for path in unopened)
        self._is_reshaped |= differences.reshaped or is_read
        self._pending.start(0)

    def _can_follow(self, file: OpenFile, new: Path) -> bool:
        """Not to a backup's name, where some editors put the old file while they save."""
        if not isinstance(file, Document):
            return new.suffix == file.path.suffix and new not in self._project.peers_of(file)
        return new.name.lower().endswith(SUFFIXES) and new not in self._project.documents

    def _catch_up(self) -> None:
        if QApplication.activeModalWidget():  # whose answer must find things as it was told
            self._pending.start(_RETRY_MS)
            return
        if not self._window.isVisible():
            return
        project = self._project
        touched, is_reshaped = self._touched, self._is_reshaped
        self._touched, self._is_reshaped = set(), False
        faults, names = [], []
        for file in project.open_files():
            try:
                if file.changed_on_disk():
                    self._take(file)
                    names.append(file.path.name)
            except GraphError as error:
                faults += [_while_shown(fault) for fault in error.diagnostics]
        unopened = touched - project.documents.keys()
        if names or unopened or is_reshaped or faults != project.disk_faults:
            project.disk_faults = faults
            project.recompile()
        if unopened:
            project.python.check()
        if names:
            self.reloaded.emit(f"Changed on disk: {', '.join(names)}")

    def _take(self, file: OpenFile) -> None:
        """Raises `GraphError` for a file that can't be read, and then asks nothing."""
        if file.modified and text_on_disk(file) != file.text:
            settle_clash(self._window, self._project, file)
        else:
            file.reload()


def _while_shown(fault: Diagnostic) -> Diagnostic:
    message = f"{fault.message} The studio shows the file as it was before."
    return Diagnostic(fault.path, fault.line, message)
