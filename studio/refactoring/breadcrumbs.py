"""The way back out of a subgraph."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton

from ...compiler.finding import stem_of
from .. import theme
from ..plain_text import caption, label, tooltip


class Crumb(NamedTuple):
    """A graph, and the node of it that was entered."""

    path: Path
    node: str


class Breadcrumbs(QFrame):
    """A bar above a canvas. `trail` begins with the outermost graph."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.trail: list[Crumb] = []
        self.buttons: list[QToolButton] = []
        self.setObjectName("breadcrumbs")
        self.setStyleSheet(
            f"#breadcrumbs {{ background: {theme.PANEL}; }}"
            f" QToolButton {{ color: {theme.ACCENT}; }}"
        )
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(8, 2, 8, 2)
        self._row.setSpacing(3)

    def show_trail(self, trail: list[Crumb], here: Path) -> None:
        """With no trail, the bar is hidden."""
        self.trail, self.buttons = trail, []
        while item := self._row.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        for index, crumb in enumerate(trail):
            button = QToolButton()
            button.setText(caption(stem_of(crumb.path)))
            button.setToolTip(tooltip(f"Back to {crumb.node}, in {crumb.path.name}"))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.clicked.connect(lambda _=False, index=index: self.chosen.emit(index))
            self.buttons.append(button)
            self._row.addWidget(button)
            self._row.addWidget(label("\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}", "dim"))
        self._row.addWidget(label(f" {stem_of(here)}", "heading"))
        self._row.addStretch()
        self.setVisible(bool(trail))
