"""Python that is typed here runs in the game's process."""

import os
import re
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from ...runtime.debugging.console import is_unfinished
from .. import theme
from ..plain_text import Elided
from ..play.player import Player
from ..scripts.script import qt_length
from .notes import Notes

MAX_LINES = 2_000
MAX_TYPED = 100_000  # characters, as the protocol has it
_TALLEST = 6  # lines of the input
_HINT = "Python, with game, world, agent, graphs, and the agent's variables.\nTab completes."
_KEY, _MOVE = Qt.Key, QTextCursor.MoveOperation
_KEEP = QTextCursor.MoveMode.KeepAnchor


class Input(QPlainTextEdit):
    """Enter runs it, unless a block or a bracket is open. Shift+Enter always starts a line."""

    entered = Signal(str)
    recalled = Signal(int)  # -1 for an older input, 1 for a newer
    completing = Signal()

    def __init__(self) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(theme.font(12, fixed=True))
        self.setPlaceholderText(">>>")
        self.setAccessibleName("Console")
        self.setStyleSheet(f"QPlainTextEdit {{ background: {theme.FIELD} }}")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.blockCountChanged.connect(self._fit)
        self._fit()

    def before_cursor(self) -> str:
        """All the text up to the cursor."""
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(_MOVE.Start, _KEEP)
        return cursor.selection().toPlainText()

    def retype(self, old: str, new: str) -> None:
        """Replaces the text that ends at the cursor."""
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - qt_length(old), _KEEP)
        cursor.insertText(new)

    def show_text(self, text: str) -> None:
        """With the cursor at its end."""
        self.setPlainText(text)
        self.moveCursor(_MOVE.End)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, block = event.key(), self.textCursor().block()
        line = self.before_cursor().rpartition("\n")[2]
        if key in (_KEY.Key_Return, _KEY.Key_Enter):
            text = self.toPlainText()
            is_long = len(text) > MAX_TYPED
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or (
                not is_long and is_unfinished(text)
            ):
                indent = re.match(" *", line)[0] + "    " * line.rstrip().endswith(":")  # pyright: ignore[reportOptionalSubscript]
                self.insertPlainText(f"\n{indent}")
            elif text.strip():
                self.entered.emit(text)
        elif key == _KEY.Key_Tab and not line.strip():
            self.insertPlainText("    ")
        elif key == _KEY.Key_Tab:
            self.completing.emit()
        elif key == _KEY.Key_Backspace and line.isspace() and not self.textCursor().hasSelection():
            self.retype(line[-((len(line) - 1) % 4 + 1) :], "")
        elif key == _KEY.Key_Up and not block.previous().isValid():
            self.recalled.emit(-1)
        elif key == _KEY.Key_Down and not block.next().isValid():
            self.recalled.emit(1)
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        lines = min(self.blockCount(), _TALLEST)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)


class Console(QWidget):
    """A first Tab types what all completions share, and further ones go through them."""

    def __init__(self, player: Player, notes: Notes) -> None:
        super().__init__()
        self._player, self._notes = player, notes
        self._age, self._draft = 0, ""  # how far back in the history, and what was typed before
        self._options: list[str] = []
        self._completed = self._word = ""  # the text up to the cursor after a Tab, and its end
        self.output = QPlainTextEdit(readOnly=True, maximumBlockCount=MAX_LINES)
        self.output.setFont(theme.font(12, fixed=True))
        self.output.setPlaceholderText(_HINT)
        self.output.setMinimumHeight(30)
        self.options, self.input = Elided(), Input()
        self.options.setContentsMargins(6, 0, 6, 2)
        self.options.hide()
        self.setFocusProxy(self.input)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.output, 1)
        column.addWidget(self.options)
        column.addWidget(self.input)
        self.input.entered.connect(self._run)
        self.input.recalled.connect(self._recall)
        self.input.completing.connect(self._complete)
        self.input.textChanged.connect(self.options.hide)
        player.heard.connect(self._hear)

    def _run(self, text: str) -> None:
        if self._player.state == "stopped":
            self._write("No game is running. Press Play (F5) first.", theme.WARNING)
        elif len(text) > MAX_TYPED:
            self._write(f"That is over {MAX_TYPED:,} characters. Put it in a file.", theme.ERROR)
        else:
            self._write(">>> " + text.rstrip().replace("\n", "\n... "), theme.DIM)
            self._notes.note_typed(text.rstrip())
            self._age = 0
            self.input.clear()
            self._player.send("console", text=text)

    def _recall(self, step: int) -> None:
        history = self._notes.history
        if (age := min(max(self._age - step, 0), len(history))) != self._age:
            self._draft = self._draft if self._age else self.input.toPlainText()
            self._age = age
            self.input.show_text(history[-age] if age else self._draft)

    def _complete(self) -> None:
        before, options = self.input.before_cursor(), self._options
        if before != self._completed or len(options) < 2:
            self._player.send("complete", text=before[-MAX_TYPED:])
        else:
            following = options.index(self._word) + 1 if self._word in options else 0
            self._offer(self._word, options[following % len(options)])

    def _offer(self, old: str, new: str) -> None:
        self.input.retype(old, new)
        self._completed, self._word = self.input.before_cursor(), new
        names = [each.rpartition(".")[2] for each in self._options]
        self.options.show_text("  ".join(names) or "Nothing starts like that.", "dim")
        self.options.setVisible(len(names) != 1)

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] == "console":
            colors = {"output": theme.TEXT, "value": theme.ACTIVE, "error": theme.ERROR}
            for part, color in colors.items():
                self._write(message[part].removesuffix("\n"), color)
        elif message["is"] == "completions" and message["text"] == self.input.before_cursor():
            word, self._options = message["text"][message["start"] :], message["options"]
            self._offer(word, os.path.commonprefix(self._options) or word)  # noqa: RUF071
        elif message["is"] == "refused" and message["do"] == "console":
            self._write(message["text"], theme.ERROR)

    def _write(self, text: str, color: str) -> None:
        if text:
            look, cursor = QTextCharFormat(), QTextCursor(self.output.document())
            look.setForeground(QColor(color))
            cursor.movePosition(_MOVE.End)
            cursor.insertText("\n" * (not self.output.document().isEmpty()) + text, look)
            self.output.verticalScrollBar().setValue(self.output.verticalScrollBar().maximum())
