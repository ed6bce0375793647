"""The timeline of a clip's tab, or of a scene's."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QVBoxLayout, QWidget

from ....graphs import GraphError
from ...graph_editor import GraphEditor
from ...plain_text import label
from .chooser import Chooser
from .desk import Desk
from .open_clip import OpenClip
from .turns import Turns

if TYPE_CHECKING:
    from ...window import StudioWindow


class Timeline(QWidget):
    """In a scene's tab it edits any clip, which is then saved and closed with that tab."""

    clip_changed = Signal()

    def __init__(self, window: "StudioWindow", editor: GraphEditor) -> None:
        super().__init__(autoFillBackground=True)
        self._window, self._editor = window, editor
        self._is_guest = editor.document.graph.kind != "clip"
        self.clip: OpenClip | None = None
        self.desk: Desk | None = None
        self.turns: Turns | None = None
        self._had_focus = False
        self.chooser = Chooser(window, editor.document if self._is_guest else None)
        self._empty = label("Choose a clip above, or make a new one.", "dim")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._top, self._column = QHBoxLayout(), QVBoxLayout(self)
        self._top.setContentsMargins(4, 3, 4, 3)
        self._top.addWidget(self.chooser, 0, Qt.AlignmentFlag.AlignLeft)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addLayout(self._top)
        self._column.addWidget(self._empty, 1)
        self.setMinimumHeight(150)
        self.addActions(window.menus.of_timelines)
        self.chooser.chosen.connect(self.show_clip)
        window.project.changed.connect(self._follow_project)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)
        self._take(None if self._is_guest else window.clips.open(editor.document.path))

    def show_clip(self, path: Path) -> None:
        """In a clip's own tab, another clip gets another tab."""
        if not self._is_guest:
            self._window.tabs.open(path)
            return
        try:
            clip = self._window.clips.open(path)
        except GraphError as error:
            self._window.say(str(error))
            return
        if clip.document not in self._editor.companions:
            self._editor.companions.append(clip.document)
            self._editor.companion_opened.emit()
        if clip is not self.clip:
            self._take(clip)
        self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._window.menus.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.clip and self.clip.is_playing:
            self.clip.play(False)

    def _take(self, clip: OpenClip | None) -> None:
        if self.clip and self.desk:
            self.clip.play(False)
            self.clip.edited.disconnect(self._note_edit)
            for each in (self.desk, self.desk.transport):
                each.hide()
                each.deleteLater()
        if self.turns:
            self.turns.deleteLater()
        self.clip, self.desk, self.turns = clip, None, None
        self._empty.setVisible(clip is None)
        self.chooser.show_clip(clip and clip.document)
        if clip:
            host = self._editor.document
            self.desk = Desk(self._window, clip, host.path if self._is_guest else None)
            self._top.addWidget(self.desk.transport, 1)
            self._column.addWidget(self.desk, 1)
            self.setFocusProxy(self.desk)
            clip.edited.connect(self._note_edit)
            self.turns = Turns(self, clip, host)
        self._window.menus.refresh()
        self.clip_changed.emit()

    def _note_edit(self) -> None:
        self._editor.companion_edited.emit()  # for the tab's title, before anything is compiled
        self._window.menus.refresh()

    def _follow_project(self) -> None:
        """A clip's file may have been renamed, or deleted."""
        files, companions = self._window.project.open_files(), self._editor.companions
        companions[:] = [each for each in companions if each in files]
        if self.clip and self.clip.document not in files:
            self._take(None)
        self.chooser.show_clip(self.clip and self.clip.document)

    def _follow_focus(self, _: QWidget | None, widget: QWidget | None) -> None:
        if widget and self.isAncestorOf(widget) != self._had_focus:
            self._had_focus = not self._had_focus
            self._window.menus.refresh()
