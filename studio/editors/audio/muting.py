"""The status bar's button that silences the studio, and the game in it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from ... import remembered, theme
from ...icons import icon
from ...play.player import Player


class Muting(QToolButton):
    """Meters go on moving. An attached game keeps its own sound."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setChecked(remembered.is_muted())
        self.toggled.connect(remembered.save_is_muted)
        self.toggled.connect(self._follow)
        player.started.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        is_muted = self.isChecked()
        self.setIcon(icon("muted", theme.WARNING) if is_muted else icon("speaker", theme.DIM))
        self.setToolTip(f"{'Unmute' if is_muted else 'Mute'} the studio (Ctrl+Shift+M)")
        if not self._player.attached:
            self._player.send("mute", is_muted=is_muted)
