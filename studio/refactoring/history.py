"""Undo and redo, for a step that may span documents."""

from typing import TYPE_CHECKING

from ...graphs import Document

if TYPE_CHECKING:
    from ..open_project import OpenProject


class History:
    """Every undo and redo goes through here."""

    def __init__(self, project: "OpenProject") -> None:
        self._project = project

    def undo(self, document: Document) -> None:
        """Takes back a document's last step."""
        if document.undo():
            self._project.recompile()

    def redo(self, document: Document) -> None:
        """Brings back the step that was last undone."""
        if document.redo():
            self._project.recompile()
