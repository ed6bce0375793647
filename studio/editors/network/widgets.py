"""The small parts that the dock's pages share."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from ... import theme
from ...plain_text import caption, set_look


def button(text: str, tip: str, run: Callable[[], object]) -> QToolButton:
    """A quiet button, which leaves the keyboard where it is."""
    made = QToolButton()
    made.setText(caption(text))
    made.setToolTip(tip)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setStyleSheet(theme.CHECKED_LOOK)
    made.clicked.connect(lambda: run())
    return made


def chooser(tip: str) -> QComboBox:
    """A list that asks for little room."""
    made = QComboBox()
    made.setToolTip(tip)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(4)
    return made


def offer(box: QComboBox, items: Sequence[str], first: int = 0) -> None:
    """Gives a list new items. Its choice stays if it can, and is otherwise the one at `first`."""
    if list(items) != [box.itemText(index) for index in range(box.count())]:
        chosen = box.currentText()
        box.clear()
        box.addItems(list(items))
        box.setCurrentIndex(items.index(chosen) if chosen in items else min(first, len(items) - 1))


def bar(*widgets: QWidget | None) -> QHBoxLayout:
    """Widgets in a row. None is a gap that stretches."""
    row = QHBoxLayout()
    row.setSpacing(4)
    for widget in widgets:
        if widget is None:
            row.addStretch(1)
        else:
            row.addWidget(widget, 100 * isinstance(widget, QComboBox))
    return row


def column_in(page: QWidget) -> QVBoxLayout:
    """A page's layout."""
    column = QVBoxLayout(page)
    column.setContentsMargins(6, 6, 6, 6)
    column.setSpacing(5)
    return column


def column_over(status: QWidget, page: QWidget) -> QVBoxLayout:
    """A tool's layout, from edge to edge, with a line of status under it."""
    whole, column, foot = QVBoxLayout(page), QVBoxLayout(), QHBoxLayout()
    whole.setContentsMargins(0, 0, 0, 0)
    whole.setSpacing(0)
    whole.addLayout(column, 1)
    whole.addLayout(foot)
    foot.setContentsMargins(10, 3, 10, 3)
    foot.addWidget(status)
    return column


def say(line: QLabel, text: str, look: str = "") -> None:
    """Gives a `label` another text and look."""
    line.setText(text[:400])
    set_look(line, look)
