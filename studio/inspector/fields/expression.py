"""Expressions, with completion and with errors as they are typed."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QCompleter

from ....nodes.ports import Port
from ... import theme
from ...plain_text import label
from ..expressions import Scope
from ..line import Line
from .text import TomlField

_ACCEPTING = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class ExpressionLine(Line):
    """Tab takes the first completion, and Enter only one that the arrows have chosen."""

    def __init__(self, scope: Callable[[], Scope]) -> None:
        super().__init__()
        self._scope, self._word = scope, ""
        self.setFont(theme.font(12, fixed=True))
        self.words = QStringListModel(self)
        self._completer = QCompleter(self.words, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._complete)
        popup = self._completer.popup()
        assert popup
        self.popup = popup
        popup.setFont(self.font())
        popup.setStyleSheet(f"QListView {{ background: {theme.SEAM}; border: 1px solid gray }}")
        self.textEdited.connect(lambda: self._offer(is_asked=False))

    def focusNextPrevChild(self, next: bool) -> bool:
        """While there are completions, Tab is for those."""
        return not self.popup.isVisible() and super().focusNextPrevChild(next)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Losing the focus to the completions must not enter half a word."""
        is_brief = event.reason() == Qt.FocusReason.PopupFocusReason
        was_blocked = self.blockSignals(True)
        super().focusOutEvent(event)
        self.blockSignals(was_blocked)
        if self.isModified() and not is_brief:
            self.editingFinished.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if event.key() == Qt.Key.Key_Space and is_control:
            self._offer(is_asked=True)
        elif not self.popup.isVisible() or event.key() not in (*_ACCEPTING, Qt.Key.Key_Escape):
            super().keyPressEvent(event)
        else:
            chosen = [index.row() for index in self.popup.selectionModel().selectedIndexes()]
            self.popup.hide()
            if event.key() == Qt.Key.Key_Tab or (chosen and event.key() in _ACCEPTING):
                self._complete(self.words.stringList()[chosen[0] if chosen else 0])
            elif event.key() in _ACCEPTING:
                super().keyPressEvent(event)
            event.accept()

    def _offer(self, *, is_asked: bool) -> None:
        before = self.text()[: self.cursorPosition()]
        self._word, words = self._scope().completions(before)
        self.words.setStringList(words if self._word or is_asked or before[-1:] == "." else [])
        if self.words.rowCount():
            self._completer.complete()
            self.popup.selectionModel().clear()
        else:
            self.popup.hide()

    def _complete(self, word: str) -> None:
        self.cursorBackward(True, len(self._word))
        self.insert(word)


class ExpressionField(TomlField):
    """`{ expr = … }`. A faulty one is written too: the node shows its fault, and it isn't lost."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, dict) and len(value) == 1 and isinstance(value.get("expr"), str)

    def build(self) -> None:
        self.row.setDirection(QBoxLayout.Direction.TopToBottom)
        self._add_line(ExpressionLine(self._scope))
        self.fault = label(look="error", wrap=True)
        self.row.addWidget(self.fault)
        self.fault.hide()
        self.line.textChanged.connect(self._check)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._check()

    def text_of(self, value: Any) -> str:
        return value["expr"] if value else ""

    def parse(self, text: str) -> Any:
        return {"expr": _formula(text)} if _formula(text) else None

    def _scope(self) -> Scope:
        return self._entry.scope or Scope({})

    def _check(self) -> None:
        text = _formula(self.line.text())
        fault = self._scope().fault(text) if text else ""
        if fault != self.fault.text():
            self.fault.setText(fault)
            self.fault.setVisible(bool(fault))
            self.line.setStyleSheet(f"QLineEdit {{ border-color: {theme.ERROR} }}" * bool(fault))


class BareExpressionField(ExpressionField):
    """An expression that is written as plain text, as a guard is."""

    @classmethod
    def suits(cls, port: Port, value: Any) -> bool:
        return isinstance(value, str | None)

    def text_of(self, value: Any) -> str:
        return value or ""

    def parse(self, text: str) -> Any:
        return _formula(text) or None


def _formula(text: str) -> str:
    return text.strip().removeprefix("=").lstrip()
