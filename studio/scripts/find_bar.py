"""Finds text in a script."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from ..icons import icon_button
from ..plain_text import label
from .text_area import TextArea

MAX_TINTED = 1_000


class FindBar(QWidget):
    """Case matters only once a capital is typed."""

    def __init__(self, area: TextArea) -> None:
        super().__init__(autoFillBackground=True)
        self._area = area
        self.line = QLineEdit(placeholderText="Find")
        self.line.setFixedWidth(280)
        self.count = label(look="dim")
        close = icon_button("close")
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 4, 8, 4)
        row.addWidget(self.line)
        row.addWidget(self.count, 1)
        row.addWidget(close)
        self.hide()
        close.clicked.connect(self.dismiss)
        self.line.textEdited.connect(self._search_here)

    def open(self) -> None:
        """Starts from the selected word, if there is one."""
        selected = self._area.textCursor().selectedText()
        if selected and "\u2029" not in selected:
            self.line.setText(selected)
        self.show()
        self.line.setFocus()
        self.line.selectAll()
        self._count()

    def dismiss(self) -> None:
        """Goes back to the text."""
        self._area.setFocus()
        self._area.show_matches(())
        self.hide()

    def go_on(self, *, backwards: bool = False) -> None:
        """Selects the next match, round the end of the file if need be."""
        found = self._find(self._area.textCursor(), backwards=backwards)
        if found.isNull():
            end = self._area.document().characterCount() - 1
            found = self._find(end if backwards else 0, backwards=backwards)
        if not found.isNull():
            self._area.setTextCursor(found)
        if self.isVisible():
            self._count()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go_on(backwards=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)

    def _search_here(self) -> None:
        cursor = self._area.textCursor()
        cursor.setPosition(cursor.selectionStart())
        self._area.setTextCursor(cursor)
        self.go_on()

    def _find(self, start: QTextCursor | int, *, backwards: bool = False) -> QTextCursor:
        wanted, flags = self.line.text(), QTextDocument.FindFlag(0)
        if backwards:
            flags |= QTextDocument.FindFlag.FindBackward
        if wanted != wanted.lower():
            flags |= QTextDocument.FindFlag.FindCaseSensitively
        return self._area.document().find(wanted, start, flags)

    def _count(self) -> None:
        matches, found = [], self._find(0)
        while not found.isNull() and len(matches) < MAX_TINTED:
            matches.append(found)
            found = self._find(found)
        self._area.show_matches(matches)
        here = sum(match.position() <= self._area.textCursor().position() for match in matches)
        total = f"{len(matches):,}" + "+" * (not found.isNull())
        self.count.setText(f"{here} of {total}" if matches else self.line.text() and "No matches")
