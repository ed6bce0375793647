"""A clip's tab: the 3D view of what it moves, over its timeline."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QWidget

from ...graph_editor import GraphEditor, Page

if TYPE_CHECKING:
    from ...window import StudioWindow


class ClipPage(Page):
    """The chosen tracks are the editor's selected nodes, so the inspector shows their ports."""

    def __init__(self, window: "StudioWindow", editor: GraphEditor) -> None:
        super().__init__()
        self._editor = editor
        self.clip = window.clips.open(editor.document.path)
        self.timeline = window.clips.timeline_for(editor)
        self.stage: QWidget | None = None
        self.splitter = splitter = QSplitter(Qt.Orientation.Vertical)
        if window.clips.opens_stage:
            from ..rig.stage import stage_for

            self.stage = stage_for(window, editor, self.clip)
        if self.stage:
            splitter.addWidget(self.stage)
            self.commands = dict(getattr(self.stage, "commands", {}))
        splitter.addWidget(self.timeline)
        splitter.setCollapsible(splitter.count() - 1, False)
        splitter.setSizes([1100, 900])
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(splitter)
        self.setFocusProxy(self.timeline)
        self.add_node = lambda _: window.clips.act(lambda desk: desk.adding.ask())
        self._is_telling = False
        self._told: list[str] = []
        self.clip.selected.connect(self._tell_editor)
        editor.shown.connect(self._follow_editor)

    def _tell_editor(self) -> None:
        if self.clip.tracks != self._told:
            self._told, self._is_telling = self.clip.tracks, True
            self._editor.canvas.select(self._told if len(self._told) == 1 else [])
            self._is_telling = False

    def _follow_editor(self) -> None:
        """Problems and Find select nodes too."""
        names = [name for name in self._editor.selected_nodes() if name in self.clip.written.tracks]
        if names and not self._is_telling and names != self.clip.tracks:
            self._told = names
            self.clip.select({}, names)
        elif len(self._told) == 1 and not (names or self._is_telling) and self._editor.page is self:
            self._told = []  # a new track, which the canvas didn't have yet
            self._tell_editor()
