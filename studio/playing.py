"""Ties the running game to the documents: edits go to it, and its faults and states come back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from .open_project import OpenProject
from .play.player import Player
from .tabs import Tabs


class Playing(QObject):
    """Owns the player."""

    def __init__(self, project: OpenProject, tabs: Tabs, parent: QObject) -> None:
        super().__init__(parent)
        self._project, self._tabs = project, tabs
        self._sent: dict[Path, str] = {}
        self._code: list[str] = []
        self._live: Mapping[str, Any] = {}
        self.player = Player(project.root, self)
        self.player.faulted.connect(project.add_run_fault)
        self.player.traced.connect(self._trace)
        self.player.state_changed.connect(self._follow_state)
        project.settled.connect(self._reload)
        tabs.shown.connect(self._light_states)

    def play(self) -> None:
        """Starts the game, or goes on with it."""
        self._project.clear_run_faults()
        self._sent, self._code = self._project.unsaved_texts(), self._all_code()
        self.player.play(self._sent)

    def _reload(self) -> None:
        if (code := self._all_code()) != self._code:  # moving a node or saving mends nothing
            self._code = code
            self._project.clear_run_faults()
        if (texts := self._project.unsaved_texts()) != self._sent:
            self._sent = texts
            self.player.reload(texts)

    def _all_code(self) -> list[str]:
        return [self._project.unit(path).code for path in self._project.workspace.graphs]

    def _follow_state(self, state: str) -> None:
        if state == "stopped":
            self._trace({})

    def _trace(self, live: Mapping[str, Any]) -> None:
        self._live = live
        self._light_states()

    def _light_states(self) -> None:
        if editor := self._tabs.editor:
            live = self._live.get(self._project.unit(editor.document.path).source)
            editor.canvas.show_active(live.active if live else ())
