"""The row of controls over the timeline."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from ....compiler.kinds.clip.keys import MAX_SECONDS
from ....nodes.ports import Range
from ... import theme
from ...icons import icon
from ...plain_text import label
from ..scene.bar import button
from .board import Board
from .fields import Number


class Transport(QWidget):
    """Its buttons are the menu's commands."""

    def __init__(self, board: Board, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._board, self._clip, self._actions = board, board.clip, actions
        clip, self.buttons = board.clip, dict[str, QToolButton]()
        self._switches: dict[str, Callable[[], bool]] = {}
        row = self._row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        self.frame = Number("The playhead's frame", self._seek_frame, Range(0, 1e9), width=48)
        self.time = Number("The playhead's time", clip.seek, Range(0, MAX_SECONDS), width=54)
        self.frame.dragged.connect(lambda frame: self._seek_frame(round(frame)))
        self.time.dragged.connect(clip.seek)
        self._add("Go to Start", "back")
        self._add("Previous Key", "key_before")
        self._add("Play Clip", "play")
        self._add("Next Key", "key_after")
        self._add("Go to End", "step")
        self._add("Loop", "loop", lambda: clip.written.loop)
        row.addSpacing(6)
        for each in (self.frame, self.time, label("s", "dim")):
            row.addWidget(each)
        row.addSpacing(6)
        self._add("Auto Key", "dot", lambda: clip.auto_key)
        self._add("Insert Key", "key")
        self._add("Add Track…", "add", text="Track")
        row.addStretch()
        self._add("Normalise Curves", "", lambda: board.normalises, text="Normalise")
        self._add("Snap to Frames", "", lambda: board.snaps, text="Snap")
        self._add("Curves", "clip", lambda: board.shows_curves, text="Curves")
        self.buttons["Auto Key"].setIcon(icon("dot", theme.ERROR))
        board.changed.connect(self.refresh)
        clip.switched.connect(self.refresh)
        clip.seeked.connect(self._show_time)
        self.refresh()

    def refresh(self) -> None:
        """Shows what is on, and where the playhead is."""
        for name, each in self.buttons.items():
            each.setChecked(name in self._switches and self._switches[name]())
        self.buttons["Normalise Curves"].setVisible(self._board.shows_curves)
        shape = ("pause", theme.TEXT) if self._clip.is_playing else ("play", theme.ACTIVE)
        self.buttons["Play Clip"].setIcon(icon(*shape))
        self._show_time()

    def _show_time(self) -> None:
        clip = self._clip
        self.frame.show_rounded(clip.time * clip.reading.fps, 0 if clip.is_playing else 1)
        self.time.show_rounded(clip.time, 3)

    def _seek_frame(self, frame: float) -> None:
        self._clip.seek(frame / self._clip.written.fps)

    def _add(
        self, name: str, shape: str, is_on: Callable[[], bool] | None = None, text: str = ""
    ) -> None:
        action = self._actions[name]
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made = button(text, f"{name.rstrip('…')} ({keys})" if keys else name, action.trigger)
        made.setCheckable(is_on is not None)
        if is_on:
            self._switches[name] = is_on
        if shape:
            made.setIcon(icon(shape))
        if text:
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.buttons[name] = made
        self._row.addWidget(made)
