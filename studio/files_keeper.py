"""Keeps the open work and the disk in step, and safe from a crash."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from . import saving

if TYPE_CHECKING:
    from .window import StudioWindow


class Files(QObject):
    """One window's files."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._project = window, window.project

    def may_close(self) -> bool:
        """Asks about unsaved work, and says whether it has been saved or given up."""
        return saving.may_close(self._window, self._project.open_files())
