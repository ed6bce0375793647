"""Finds text in the project, unsaved work included."""

import itertools
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...compiler.finding import source_name
from .. import theme
from ..finding import Match, matches
from ..going import go_to, path_in_front
from ..icons import file_icon
from ..open_project import OpenProject
from ..plain_text import label, tooltip
from ..project_files import files_of, sort_of
from ..steering import steer
from ..tabs import Tabs

MAX_MATCHES = 500
_TYPING_MS, _LEAD, _LONGEST = 150, 14, 200
_INDEX = Qt.ItemDataRole.UserRole


class Find(QWidget):
    """A click goes to a match. Enter goes to each in turn, and Shift+Enter goes back."""

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__()
        self._project, self._tabs = project, tabs
        self._shown_query = ""
        self._visited: int | None = None
        self.found: list[Match] = []
        self.items: list[QTreeWidgetItem] = []
        self.query = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.query.setObjectName("filter")
        self.in_front = QCheckBox("This file only")
        self.summary = label(look="dim")
        self.results = QTreeWidget()
        self.results.setHeaderHidden(True)
        self.results.setIndentation(10)
        options = QHBoxLayout()
        options.setContentsMargins(8, 0, 8, 6)
        options.addWidget(self.in_front, 1)
        options.addWidget(self.summary)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.query)
        column.addLayout(options)
        column.addWidget(self.results)
        self.setFocusProxy(self.query)

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._search)
        steer(self.query, self.results)
        self.query.textChanged.connect(lambda: self._typing.start())
        self.in_front.toggled.connect(self._search)
        self.results.itemClicked.connect(lambda item: self._visit(item.data(0, _INDEX)))
        project.settled.connect(self._search)
        tabs.currentChanged.connect(lambda: self._typing.start())

    def start(self, *, in_front: bool) -> None:
        """Puts the cursor in the field, with the last search selected."""
        self.in_front.setChecked(in_front)
        self.query.setFocus()
        self.query.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        self._search()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape and (tab := self._tabs.currentWidget()):
            tab.setFocus()
        else:
            super().keyPressEvent(event)

    def _step(self, step: int) -> None:
        self._search()
        if self.found:
            item = self.results.currentItem()
            index = (item.data(0, _INDEX) if item else None) or 0
            self._visit((index + step * (index == self._visited)) % len(self.found))
            self.query.setFocus()

    def _visit(self, index: int | None) -> None:
        if index is not None:
            match, self._visited = self.found[index], index
            self.results.setCurrentItem(self.items[index])
            go_to(self._tabs, match.path, box=match.box, line=match.line)

    def _search(self) -> None:
        if not self.isVisible():
            return
        project, query = self._project, self.query.text().strip()
        if not query:
            paths = []
        elif self.in_front.isChecked():
            paths = list(filter(None, [path_in_front(self._tabs)]))
        else:
            paths = sorted(files_of(project.workspace), key=lambda path: sort_of(path) != "graph")
        texts = {file.path: file.text for file in project.open_files()}
        found = list(itertools.islice(matches(query, paths, texts), MAX_MATCHES))
        count = f"{len(found)}{'+' * (len(found) == MAX_MATCHES)} found"
        self.summary.setText(count if query else "")
        if (query, found) != (self._shown_query, self.found):
            self._shown_query, self.found = query, found
            self._fill()

    def _fill(self) -> None:
        self.items, self._visited = [], None
        self.results.clear()
        files: dict[Path, QTreeWidgetItem] = {}
        for index, match in enumerate(self.found):
            if (path := match.path) not in files:
                files[path] = QTreeWidgetItem(self.results, [source_name(path, self._project.root)])
                kind = self._project.unit(path).kind if sort_of(path) == "graph" else ""
                files[path].setIcon(0, file_icon(sort_of(path), kind))
                files[path].setForeground(0, QColor(theme.DIM))
                files[path].setExpanded(True)
            item = QTreeWidgetItem(files[path], [_row_text(match, self._shown_query)])
            item.setToolTip(0, tooltip(match.box, match.text[: 5 * _LONGEST]))
            item.setData(0, _INDEX, index)
            self.items.append(item)
        if self.items:
            self.results.setCurrentItem(self.items[0])


def _row_text(match: Match, query: str) -> str:
    """Where it is, and the text from just before the match, since the dock is narrow."""
    if match.text == match.box:
        return match.box
    start = match.text.lower().find(query.lower()) - _LEAD
    text = f"…{match.text[start + _LEAD // 2 :]}" if start > 0 else match.text
    place = match.line or match.box.partition("/")[0]  # a note's key is `note/ID`
    return ": ".join(filter(None, (str(place), text[:_LONGEST])))
