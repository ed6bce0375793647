"""The names that would finish what is being typed, listed under the line."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from .. import theme

_MOST_ROWS = 7


class Completions(QListWidget):
    """It never takes the keyboard, so Enter keeps what was typed unless a row has been chosen."""

    def __init__(self, line: QLineEdit, over: QWidget) -> None:
        super().__init__(over)
        self._line, self._over = line, over
        self._names: Sequence[str] = ()
        self._part_of: Callable[[str], str | None] = lambda _: None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"QListWidget {{ border: 1px solid {theme.HOVER} }}")
        self.hide()
        line.textEdited.connect(self._filter)
        self.itemPressed.connect(self._accept)

    def offer(self, names: Sequence[str], part_of: Callable[[str], str | None]) -> None:
        """`part_of` gives the start of a name that the text before the cursor ends in, if any."""
        self._names, self._part_of = names, part_of
        if not self._line.text():
            self._filter()

    def withdraw(self) -> None:
        """Offers nothing more."""
        self._names = ()
        self.hide()

    def takes(self, key: int) -> bool:
        """Acts on a key of the line, if it is one for this list."""
        is_enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not self.isVisible() or (is_enter and self.currentRow() < 0):
            return False
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            row = self.currentRow() + 1 if key == Qt.Key.Key_Down else max(0, self.currentRow()) - 1
            self.setCurrentRow(row % self.count())
        elif is_enter or key == Qt.Key.Key_Tab:
            self._accept()
        else:
            return False
        return True

    def _part(self) -> str | None:
        return self._part_of(self._line.text()[: self._line.cursorPosition()])

    def _filter(self) -> None:
        part = self._part()
        self.clear()
        if part is not None:
            found = [n for n in self._names if part.casefold() in n.casefold() and n != part]
            self.addItems(sorted(found, key=lambda name: not name.startswith(part)))
        if self.count():
            line, height = self._line.geometry(), self.sizeHintForRow(0)
            height = height * min(_MOST_ROWS, self.count()) + 2
            is_below = line.bottom() + height <= self._over.height()
            top = line.bottom() + 1 if is_below else line.top() - height
            self.setGeometry(line.left(), top, line.width(), height)
            self.raise_()
        self.setVisible(bool(self.count()))

    def _accept(self) -> None:
        name, end = self.item(max(0, self.currentRow())).text(), self._line.cursorPosition()
        length = len((self._part() or "").encode("utf-16-le")) // 2
        self._line.setSelection(end - length, length)
        self._line.insert(name)
        self.hide()
