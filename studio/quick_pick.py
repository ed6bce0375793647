"""The command palette: a box over the window that picks one thing from a list by typing."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import (
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from . import theme
from .floating_search import FloatingSearch

MAX_ROWS = 200
_VISIBLE_ROWS = 12


class Pick(NamedTuple):
    """One row. `place` is its menu or folder, and `keys` its shortcut."""

    name: str
    place: str
    run: Callable[[], object]
    keys: str = ""
    icon: QIcon | None = None


def ranked(picks: Iterable[Pick], query: str) -> list[Pick]:
    """Those that have the query's words, and after them those that have its letters in order."""
    words = query.casefold().split()

    def rank(pick: Pick) -> int:
        name, whole = pick.name.casefold(), f"{pick.place}/{pick.name}".casefold()
        letters = iter(name)
        tests = (
            name.rstrip("…") == " ".join(words),
            name.startswith(" ".join(words)),
            all(word in name for word in words),
            all(word in whole for word in words),
            all(letter in letters for letter in "".join(words)),
        )
        return tests.index(True) if any(tests) else -1

    return sorted((pick for pick in picks if rank(pick) >= 0), key=rank)


class QuickPick(FloatingSearch):
    """It closes when it loses the focus, and hands the focus back before it runs its pick."""

    def __init__(self, window: QWidget) -> None:
        results = QTreeWidget(columnCount=3)
        super().__init__(window, results)
        self._window = window
        self._picks: Sequence[Pick] = ()
        self._came_from: QWidget | None = None
        self.found: list[Pick] = []
        self.results = results
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        header = self.results.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)

    def open(self, prompt: str, picks: Sequence[Pick]) -> None:
        """Shows it at the top of the window."""
        if not self.isVisible():
            self._came_from = self._window.focusWidget()
        self._picks = picks
        self._open(prompt)

    def _filter(self) -> None:
        self.found = ranked(self._picks, self.query.text())[:MAX_ROWS]
        self.results.clear()
        for pick in self.found:
            item = QTreeWidgetItem(self.results, [pick.name, pick.place, pick.keys])
            item.setIcon(0, pick.icon or QIcon())
            item.setForeground(1, QColor(theme.FAINT))
            item.setForeground(2, QColor(theme.DIM))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if first := self.results.topLevelItem(0):
            self.results.setCurrentItem(first)
        else:
            QTreeWidgetItem(self.results, ["Nothing matches"]).setDisabled(True)
        rows = min(self.results.topLevelItemCount(), _VISIBLE_ROWS)
        self.results.setFixedHeight(rows * self.results.sizeHintForRow(0) + 2)
        self.setFixedWidth(min(560, self._window.width()))
        self.adjustSize()
        self.move((self._window.width() - self.width()) // 2, 36)

    def _choose(self) -> None:
        if self.found:
            pick = self.found[max(0, self.results.currentIndex().row())]
            self._close()
            pick.run()

    def _close(self) -> None:
        if self._came_from and isValid(self._came_from):  # a reload may have rebuilt a form
            self._came_from.setFocus()
        self.hide()
