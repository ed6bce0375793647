"""A tree whose cells change many times a second, and of which some can be typed in."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QStyledItemDelegate,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from .. import theme
from ..plain_text import tooltip

KEY = Qt.ItemDataRole.UserRole
MAX_TYPED = 1_000  # characters, as an expression may have


class Cells(QTreeWidget):
    """Typing changes no cell: its owner hears of it, and shows whatever comes of it."""

    typed = Signal(object, str)  # a row, and what was typed there
    removed = Signal()  # Delete was pressed

    def __init__(self, titles: Sequence[str], typed_in: int = -1) -> None:
        super().__init__(columnCount=len(titles))
        self.typed_in = typed_in
        self.setHeaderLabels(list(titles))
        self.setHeaderHidden(not any(titles))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Typing(self))
        self.itemDoubleClicked.connect(self.type_in)

    def type_in(self, row: QTreeWidgetItem) -> None:
        """Puts the cursor in a row, if it can be typed in."""
        if row.flags() & Qt.ItemFlag.ItemIsEditable:
            self.setCurrentItem(row, self.typed_in)
            self.editItem(row, self.typed_in)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_idle = self.state() != QTreeWidget.State.EditingState
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and is_idle:
            if (row := self.currentItem()) and row.flags() & Qt.ItemFlag.ItemIsEditable:
                self.type_in(row)
            elif row:
                self.itemClicked.emit(row, 0)
        else:
            super().keyPressEvent(event)


def put(
    row: QTreeWidgetItem, column: int, text: str, color: str = theme.TEXT, tip: str = ""
) -> None:
    """Fills a cell. Its tooltip has what a narrow column cuts off."""
    row.setText(column, text)
    row.setForeground(column, QColor(color))
    row.setToolTip(column, tooltip(tip or text))


def editable(row: QTreeWidgetItem) -> QTreeWidgetItem:
    """The same row, which can now be typed in."""
    row.setFlags(row.flags() | Qt.ItemFlag.ItemIsEditable)
    return row


class _Typing(QStyledItemDelegate):
    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget:
        line = QLineEdit(parent, maxLength=MAX_TYPED)
        line.setStyleSheet("QLineEdit { padding: 0 2px; border-radius: 0 }")
        line.setText(index.data() or "")
        return line

    def updateEditorGeometry(self, editor: QWidget, option: Any, index: Any) -> None:
        """It reaches to the row's end, since a cell may be a few letters wide."""
        rect = option.rect
        editor.setGeometry(
            rect.x(), rect.y(), self._cells.viewport().width() - rect.x(), rect.height()
        )

    def setEditorData(self, editor: QWidget, index: Any) -> None:
        """Qt calls it whenever the cell changes, which would overwrite the typing."""

    def setModelData(self, editor: Any, model: Any, index: Any) -> None:
        if editor.isModified():
            editor.setModified(False)
            self._cells.typed.emit(self._cells.itemFromIndex(QModelIndex(index)), editor.text())
