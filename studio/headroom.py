"""Lends an editor the room of the docks above it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer

from .docks import SetAside

if TYPE_CHECKING:
    from .window import StudioWindow


class Headroom(QObject):
    """A tab keeps it until another tab or the game comes. Timelines and screens take it."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self._aside: SetAside | None = None
        self._front: object = None
        self._soon = QTimer(self, singleShot=True, interval=0)  # by when a tool has gone
        self._soon.timeout.connect(self._offer)
        window.tabs.shown.connect(self._follow_tabs)
        window.playing.player.state_changed.connect(self._follow)

    def take(self) -> None:
        """Hides the docks."""
        if not self._aside:
            window, top = self._window, Qt.DockWidgetArea.TopDockWidgetArea
            above = [dock for dock in window.docks.values() if window.dockWidgetArea(dock) == top]
            self._aside = SetAside(window, above, above)

    def give_back(self) -> None:
        """Shows them as they were."""
        aside, self._aside = self._aside, None
        if aside:
            aside.bring_back()

    def toggle(self) -> None:
        """One or the other."""
        self.give_back() if self._aside else self.take()

    def _is_wanted(self) -> bool:
        clips = self._window.clips
        is_stopped = self._window.playing.player.state == "stopped"
        lays_out = self._window.screens.editor and self._window.scenes.opens_editor
        return is_stopped and bool(clips.editor or clips.timeline or lays_out)

    def _follow_tabs(self) -> None:
        editor = self._window.tabs.editor
        if (front := editor and (editor, editor.document.graph.kind)) != self._front:
            self._front = front
            self._follow()

    def _follow(self) -> None:
        self._soon.start() if self._is_wanted() else self.give_back()

    def _offer(self) -> None:
        if self._is_wanted():
            self.take()
