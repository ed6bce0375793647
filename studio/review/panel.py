"""The Review dock. It shows what it is given, and says what was asked for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..icons import icon, icon_button
from ..panels.problems import Rows
from ..plain_text import label, set_look

MAX_ROWS = 500
_CHOICES = {"Take Ours": "ours", "Take Theirs": "theirs", "Keep as Is": None}


class Row(NamedTuple):
    """A change, a conflict or another file."""

    heading: str
    text: str
    color: str
    go: Callable[[], object]
    sides: str = ""  # of a conflict


class ReviewPanel(QWidget):
    """Conflicts come first, so a conflict's row is its number."""

    compared = Signal(str)  # a revision, or nothing to stop
    pick_requested = Signal()
    resolved = Signal(int, object)  # a conflict's number, and a `Side` or None

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.revision = QLineEdit(placeholderText="Compare with a revision")
        self.pick_button, self.stop_button = QToolButton(), icon_button("close")
        self.pick_button.setText("Pick…")
        self.stop_button.setToolTip("Stop Comparing")
        self.summary = label(look="dim", wrap=True)
        self.summary.setContentsMargins(8, 0, 8, 0)
        self.list = QListWidget()
        self.list.setItemDelegate(Rows(self.list))
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sides = QPlainTextEdit(readOnly=True)
        self.sides.setMaximumHeight(150)
        self.buttons = {text: QPushButton(text) for text in _CHOICES}
        self._chooser = QWidget()
        self._lay_out()

        self.revision.returnPressed.connect(
            lambda: self.compared.emit(self.revision.text().strip())
        )
        self.stop_button.clicked.connect(lambda: self.compared.emit(""))
        self.pick_button.clicked.connect(self.pick_requested)
        self.list.currentRowChanged.connect(self._show_sides)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.rows[self.list.row(item)].go())
        for text, side in _CHOICES.items():
            self.buttons[text].clicked.connect(
                lambda _=False, side=side: self.resolved.emit(self.list.currentRow(), side)
            )

    def show_rows(self, summary: str, rows: Sequence[Row], *, is_fault: bool = False) -> None:
        """The selection keeps its place, so that the next conflict follows one that is settled."""
        more = f" The first {MAX_ROWS} are listed." * (len(rows) > MAX_ROWS)
        self.summary.setText(summary + more)
        set_look(self.summary, "error" if is_fault else "dim")
        former, self.rows = self.rows, list(rows[:MAX_ROWS])
        if [row[:3] for row in former] != [row[:3] for row in self.rows]:
            current, scrolled = self.list.currentRow(), self.list.verticalScrollBar().value()
            self.list.clear()
            for row in self.rows:
                text = f"{row.heading}\n{row.text}".rstrip()
                self.list.addItem(QListWidgetItem(icon("dot", row.color), text))
            conflicts = sum(bool(row.sides) for row in self.rows)
            self.list.setCurrentRow(min(max(current, 0), conflicts - 1))
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)
        self._show_sides(self.list.currentRow())

    def _show_sides(self, number: int) -> None:
        sides = self.rows[number].sides if 0 <= number < len(self.rows) else ""
        if sides != self.sides.toPlainText():
            self.sides.setPlainText(sides)
        self._chooser.setVisible(bool(sides))

    def _lay_out(self) -> None:
        top, buttons = QHBoxLayout(), QHBoxLayout()
        top.setContentsMargins(6, 6, 6, 0)
        for widget in (self.revision, self.pick_button, self.stop_button):
            top.addWidget(widget)
        for button in self.buttons.values():
            button.setObjectName("narrow")
            button.setMinimumWidth(40)
            buttons.addWidget(button)
        chooser = QVBoxLayout(self._chooser)
        chooser.setContentsMargins(6, 0, 6, 6)
        chooser.addLayout(buttons)
        chooser.addWidget(self.sides)
        self._chooser.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(top)
        column.addWidget(self.summary)
        column.addWidget(self.list, 1)
        column.addWidget(self._chooser)
