"""The Coverage dock. It shows what it is given, and says what was asked for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QVBoxLayout, QWidget

from ..icons import icon
from ..panels.problems import Rows
from ..plain_text import label, set_look

MAX_ROWS = 500


class Row(NamedTuple):
    """A miss."""

    place: str
    text: str
    color: str
    go: Callable[[], object]


class CoveragePanel(QWidget):
    """A click on a row goes to its miss."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.button = QPushButton("Run Tests")
        self.summary, self.warning = label(look="dim", wrap=True), label(look="warning", wrap=True)
        self.list = QListWidget()
        self.list.setItemDelegate(Rows(self.list))
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # One that came by itself would narrow the rows after they were measured.
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.rows[self.list.row(item)].go())
        top, column = QVBoxLayout(), QVBoxLayout(self)
        top.setContentsMargins(8, 6, 8, 0)
        for widget in (self.button, self.summary, self.warning):
            top.addWidget(widget)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(self.list, 1)

    def show_rows(
        self, summary: str, warning: str, rows: Sequence[Row], *, is_fault: bool = False
    ) -> None:
        """The list keeps its place while it says the same."""
        self.summary.setText(
            summary + f" The first {MAX_ROWS} are listed." * (len(rows) > MAX_ROWS)
        )
        set_look(self.summary, "error" if is_fault else "dim")
        self.warning.setText(warning)
        self.warning.setVisible(bool(warning))
        former, self.rows = self.rows, list(rows[:MAX_ROWS])
        if [row[:3] for row in former] != [row[:3] for row in self.rows]:
            self.list.clear()
            for row in self.rows:
                self.list.addItem(
                    QListWidgetItem(icon("dot", row.color), f"{row.place}\n{row.text}")
                )
