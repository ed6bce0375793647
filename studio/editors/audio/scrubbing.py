"""Makes a number heard while it is dragged on the canvas, which writes it only at the end."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from ....graphs import Document, EditError, GraphError
from ...diagram.changes import Changes
from ...diagram.model import End
from ...inspector.dragging import PERIOD_MS
from ...reusing_workspace import ReusingWorkspace
from .audition import Audition

if TYPE_CHECKING:
    from ...window import StudioWindow


class Scrubbing(QObject):
    """It compiles a copy of the document, for the audition and for the game."""

    def __init__(self, window: "StudioWindow", audition: Audition) -> None:
        super().__init__(audition)
        self._project, self._player = window.project, window.playing.player
        self._audition = audition
        self._dragged: tuple[End, Any] | None = None
        self._is_applied = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._apply)

    def follow(self, end: End, value: Any) -> None:
        """None ends the drag. Its value, if it is kept, is written before the timer runs."""
        self._dragged = None if value is None else (end, value)
        if value is None or not self._timer.isActive():
            self._timer.start(0 if value is None else PERIOD_MS)

    def _apply(self) -> None:
        project, editor = self._project, self._audition.editor
        workspace, texts = project.workspace, project.unsaved_texts()
        is_heard = self._audition.is_playing or self._player.state == "playing"
        if is_dragged := bool(self._dragged and editor and is_heard):
            assert self._dragged
            assert editor
            copy = Document(editor.document.path, editor.document.content)
            try:
                with copy.edit("Drag") as edit:
                    changes = Changes(edit, editor.document.graph, editor.diagram, {})
                    changes.set_value(*self._dragged)
                documents = project.documents | {copy.path: copy}
                workspace = ReusingWorkspace(project.opened, documents, workspace, debug=True)
            except (EditError, GraphError):  # the drop will say why
                return
            texts = texts | {copy.path: copy.text}
        if is_dragged or self._is_applied:
            self._audition.follow(workspace)
            self._player.reload(texts, workspace)
        self._is_applied = is_dragged
