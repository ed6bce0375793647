"""One history for a scene and the clip that is edited under it."""

import itertools

from PySide6.QtCore import QObject

from ....graphs import Document
from .open_clip import OpenClip


class Turns(QObject):
    """Undo takes back the newest step of either. Older steps of the scene come last."""

    def __init__(self, parent: QObject, clip: OpenClip, host: Document) -> None:
        super().__init__(parent)
        self._clip, self._count = clip, itertools.count()
        self._depths = dict.fromkeys([host, clip.document], 0)  # one, in a clip's own tab
        self._ranks: dict[tuple[Document, int], int] = {}  # of each step, by its depth
        self._is_redoing = False
        self.note()
        clip.project.changed.connect(self.note)
        clip.edited.connect(self.note)

    @property
    def can_undo(self) -> bool:
        """Whether either has a step."""
        return any(each.depth for each in self._depths)

    @property
    def can_redo(self) -> bool:
        """Whether either has an undone step."""
        return any(each.redo_label for each in self._depths)

    def note(self) -> None:
        """Takes account of new steps."""
        for document, depth in self._depths.items():
            for new in () if self._is_redoing else range(depth, document.depth):
                self._ranks[document, new + 1] = next(self._count)
            self._depths[document] = document.depth

    def undo(self) -> None:
        """Takes back the newest step."""
        self.note()
        newest = max(self._depths, key=lambda each: self._ranks.get((each, each.depth), -1))
        self._travel(newest, is_undo=True)

    def redo(self) -> None:
        """Brings back the oldest of the undone steps."""
        self.note()
        if waiting := [each for each in self._depths if each.redo_label]:
            oldest = min(waiting, key=lambda each: self._ranks.get((each, each.depth + 1), -1))
            self._is_redoing = True
            try:
                self._travel(oldest, is_undo=False)
            finally:
                self._is_redoing = False

    def _travel(self, document: Document, *, is_undo: bool) -> None:
        history = self._clip.project.history
        if document is self._clip.document:
            self._clip.travel(is_undo=is_undo)
        else:
            (history.undo if is_undo else history.redo)(document)
