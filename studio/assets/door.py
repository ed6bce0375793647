"""The window's way to the asset browser. Until that is used, none of it is loaded."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QToolButton

from .. import remembered, theme
from ..icons import icon
from ..refactoring.steps import Step as Move
from .history import AssetHistory, Step

if TYPE_CHECKING:
    from ..window import StudioWindow
    from .filing import Filing
    from .panels import Panels

KEYS = "Ctrl+Shift+E"


class Assets(QObject):
    """`button` is for the status bar."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self._panels: Panels | None = None
        self._moves: list[Move] = []  # those that the history has
        self.history = AssetHistory(self)
        self.button = QToolButton()
        self.button.setText("Assets")
        self.button.setIcon(icon("asset", theme.DIM))
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setToolTip(f"The asset browser ({KEYS})")
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.clicked.connect(self.toggle)
        self.history.changed.connect(self._spread)
        self.history.refused.connect(window.project.history.refused)
        queued = Qt.ConnectionType.QueuedConnection  # the move is noted after its signal
        window.project.history.files_moved.connect(self._note_move, queued)

    @property
    def panels(self) -> "Panels":
        """The docks, and all behind them."""
        if self._panels is None:
            from .panels import Panels

            self._panels = Panels(self._window, self)
        return self._panels

    @functools.cached_property
    def filing(self) -> "Filing":
        """What copies files in."""
        from .filing import Filing

        filing = Filing(self._window, self.history)
        filing.arrived.connect(self._window.files.outside.look)  # before the browser hears
        return filing

    @property
    def is_shown(self) -> bool:
        """Whether the browser is."""
        return self._panels is not None and not self._panels.dock.isHidden()

    @property
    def history_in_use(self) -> AssetHistory | None:
        """For Undo and Redo, while one of the docks has the keyboard."""
        return self.history if self._panels and self._panels.has_keyboard else None

    def toggle(self) -> None:
        """Opens the browser, or closes both of its docks."""
        if self.is_shown:
            self.panels.dock.hide()
            self.panels.details_dock.hide()
        else:
            self.panels.show()
            self.panels.browser.setFocus()
        self._window.menus.refresh()

    def reveal(self, path: Path) -> None:
        """Opens the browser in a folder, or at an asset with its details."""
        self.panels.show()
        if path in self.panels.browser.tree.rows:
            self.panels.browser.open_folder(path)
        else:
            self.panels.browser.reveal([path])
            self.panels.show_details()

    def restore(self) -> None:
        """Opens the browser if it was open when the studio last closed."""
        if remembered.shows_assets():
            self.panels.show()

    def put_away(self) -> None:
        """Takes its docks out of the window."""
        if self._panels:
            self._panels.put_away()

    def close(self) -> None:
        """Ends the processes. Call it before the window's arrangement is noted."""
        remembered.save_shows_assets(self.is_shown)
        if self._panels:
            self._panels.close()

    def _spread(self, line: str) -> None:
        """The studio's own change is whole, so nothing need wait for it to hold still."""
        window = self._window
        window.say(line)
        window.playing.player.assets.hurry()
        window.scenes.hurry_assets()
        window.files.outside.look()
        window.menus.refresh()

    def _note_move(self) -> None:
        """A move is a step of the project's history, and of the graph in front too."""
        moves = self._window.project.history
        if (move := moves.move_to_undo) is None or move in self._moves:
            return

        def travel(*, is_undo: bool) -> bool:
            if move is (moves.move_to_undo if is_undo else moves.move_to_redo):
                moves.undo_move() if is_undo else moves.redo_move()
                return move.is_done != is_undo
            return True  # a graph's Undo or Redo came first

        self._moves.append(move)
        undo, redo = (functools.partial(travel, is_undo=each) for each in (True, False))
        self.history.add(Step(move.label, undo, redo))
        self._window.menus.refresh()
