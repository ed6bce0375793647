"""The bar under the viewport."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QMenu, QToolButton, QWidget

from ..icons import icon, icon_button
from ..plain_text import Elided, tooltip
from ..play.moments import Moment
from ..play.player import Player
from .notes import MAX_BUDGET, MIB, Notes
from .track import Track, clock

_BUDGETS = (16, 64, 256, 1024)  # MiB


class Timeline(QWidget):
    """`actions` get a button each, by their icon."""

    def __init__(self, player: Player, notes: Notes, actions: dict[str, QAction]) -> None:
        super().__init__(autoFillBackground=True)
        self._player, self._notes = player, notes
        self.track, self.problem = Track(), Elided()
        self.problem.hide()
        self.memory = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.memory.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.memory.setFixedWidth(self.fontMetrics().horizontalAdvance("999 MiB ▾") + 14)
        self.memory.setMenu(QMenu(self.memory))
        self.memory.menu().aboutToShow.connect(self._list_budgets)
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 0, 2, 0)
        row.setSpacing(1)
        for shape, action in actions.items():
            row.addWidget(_button_for(shape, action))
        row.addWidget(self.track, 1)
        row.addWidget(self.problem, 1)
        row.addWidget(self.memory)
        self.track.sought.connect(player.seek)
        player.ordered.connect(self.track.let_go)
        player.heard.connect(self._hear)

    def take(self, moment: Moment) -> None:
        """Follows the game."""
        span, player = moment.timeline, self._player
        if player.seconds:
            self.track.rate = round(player.tick / player.seconds)
        self.track.take(span, moment.marks)
        if bool(span.problem) == self.problem.isHidden():
            self.problem.show_text(f"This game can't be rewound: {span.problem}", "warning")
            self.problem.setHidden(not span.problem)
            self.track.setHidden(bool(span.problem))
        used, held = span.bytes / MIB, (span.last - span.first) / self.track.rate
        self.memory.setText(f"{used:.{int(used < 9.95)}f} MiB ▾")
        self.memory.setToolTip(
            tooltip(
                f"The last {clock(round(held))} take {used:.1f} of {span.budget / MIB:,.0f} MiB.",
                "Past that, the oldest ticks go.",
            )
        )

    def set_budget(self, mebibytes: int) -> None:
        """For this game, and for the project's later ones."""
        self._notes.set_budget(mebibytes * MIB)
        self._player.send("budget", bytes=self._notes.budget)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] == "refused" and message["do"] == "seek":
            self.track.let_go()

    def _list_budgets(self) -> None:
        menu, now = self.memory.menu(), self.track.span.budget // MIB
        menu.clear()
        for size in sorted({*_BUDGETS, max(now, 1)}):
            action = menu.addAction(f"Keep {size:,} MiB", lambda size=size: self.set_budget(size))
            action.setCheckable(True)
            action.setChecked(size == now)
        menu.addAction("Other…", self._ask_for_budget)

    def _ask_for_budget(self) -> None:
        now, prompt = self.track.span.budget // MIB, "Memory for the timeline, in MiB"
        size, is_given = QInputDialog.getInt(self, "Wirework", prompt, now, 1, MAX_BUDGET // MIB)
        if is_given:
            self.set_budget(size)


def _button_for(shape: str, action: QAction) -> QToolButton:
    button = icon_button(shape)
    button.setIcon(icon(shape))
    keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
    button.setToolTip(f"{action.text()} ({keys})")
    button.setAccessibleName(action.text())
    button.setEnabled(action.isEnabled())
    action.enabledChanged.connect(button.setEnabled)
    button.clicked.connect(action.trigger)
    return button
