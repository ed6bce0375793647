"""Expressions, with their values at the moment that is shown."""

from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidgetItem, QVBoxLayout, QWidget

from .. import theme
from ..play.moments import Moment
from ..tabs import Tabs
from .cells import MAX_TYPED, Cells, editable, put
from .notes import Notes, Watch
from .places import source_of

_ROWS_SHOWN = 5


class WatchList(QWidget):
    """It is no taller than its watches need."""

    def __init__(self, tabs: Tabs, notes: Notes) -> None:
        super().__init__()
        self._tabs, self._notes = tabs, notes
        self._listed: list[Watch] | None = None
        self.cells = Cells(["Watch", "Value"], typed_in=0)
        self.cells.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.line = QLineEdit(placeholderText="Add a watch: health < 25", maxLength=MAX_TYPED)
        self.line.setObjectName("filter")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.cells)
        column.addWidget(self.line)
        self.line.returnPressed.connect(self._add)
        self.cells.typed.connect(self._retype)
        self.cells.removed.connect(lambda: self._retype(self.cells.currentItem(), ""))
        notes.changed.connect(self._list)
        self._list()

    def take(self, moment: Moment | None) -> None:
        """Shows the values."""
        told = moment.watches if moment else []
        for index, watch in enumerate(self._listed or ()):
            found = next(
                (each for each in told[index : index + 1] if each.text == watch.text), None
            )
            value, error = (found.value, found.error) if found else ("", "")
            if row := self.cells.topLevelItem(index):
                put(row, 1, error or value, theme.ERROR if error else theme.TEXT)

    def _list(self) -> None:
        if self._notes.watches == self._listed:
            return
        self._listed, cells = list(self._notes.watches), self.cells
        while cells.topLevelItemCount() > len(self._listed):
            cells.takeTopLevelItem(cells.topLevelItemCount() - 1)
        for index, watch in enumerate(self._listed):
            row = cells.topLevelItem(index) or editable(QTreeWidgetItem(cells))
            put(row, 0, watch.text, tip=f"{watch.text}\nDouble click to change it. Delete removes")
            put(row, 1, "")
        rows = min(len(self._listed), _ROWS_SHOWN)
        cells.setFixedHeight(
            cells.header().sizeHint().height() + rows * cells.sizeHintForRow(0) + 2
        )
        cells.setVisible(bool(rows))

    def _add(self) -> None:
        if text := self.line.text().strip():
            source = source_of(editor) if (editor := self._tabs.editor) else ""
            self._notes.replace(watches=[*self._notes.watches, Watch(text, source)])
            self.cells.scrollToBottom()
        self.line.clear()

    def _retype(self, row: QTreeWidgetItem | None, text: str) -> None:
        if row:
            watches, index = list(self._notes.watches), self.cells.indexOfTopLevelItem(row)
            watches[index : index + 1] = [Watch(text.strip(), watches[index].source)]
            self._notes.replace(watches=[each for each in watches if each.text])
