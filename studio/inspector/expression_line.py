"""A line that completes and checks an expression while it is typed."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QStringListModel, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QLabel

from .. import theme
from .expressions import Scope
from .line import Line, mark_faulty

_ACCEPTING = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)


def formula_in(text: str) -> str:
    """Some typing, without the `=` that may start it."""
    return text.strip().removeprefix("=").lstrip()


class ExpressionLine(Line):
    """Tab takes the first completion, and Enter only one that the arrows have chosen.

    It is a plain line until `check_with`, and whenever it has no scope.
    """

    def __init__(self) -> None:
        super().__init__()
        self._scope: Callable[[], Scope | None] = lambda: None
        self._fault: QLabel | None = None
        self._word = ""
        self.words = QStringListModel(self)

    def check_with(self, scope: Callable[[], Scope | None], fault: QLabel) -> None:
        """`fault` is a label below the line, which the completions keep clear of."""
        self._scope, self._fault = scope, fault
        fault.hide()
        fault.installEventFilter(self)
        self.textChanged.connect(self.check)
        self.textEdited.connect(lambda: self._offer(is_asked=False))

    def check(self) -> None:
        """Shows what is wrong with the text, if anything."""
        scope, text = self._scope(), formula_in(self.text())
        fault = scope.fault(text) if scope and text else ""
        if self._fault and fault != self._fault.text():
            self._fault.setText(fault)
            self._fault.setVisible(bool(fault))
            mark_faulty(self, bool(fault))

    @property
    def popup(self) -> QAbstractItemView:
        """The list of completions."""
        popup = self._completer.popup()
        assert popup
        return popup

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide
        if event.type() in moves and self._is_offering():
            self._place_popup()
        return False

    def focusNextPrevChild(self, next: bool) -> bool:
        """While there are completions, Tab is for those."""
        return not self._is_offering() and super().focusNextPrevChild(next)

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
        elif not self._is_offering() or event.key() not in (*_ACCEPTING, Qt.Key.Key_Escape):
            super().keyPressEvent(event)
        else:
            chosen = [index.row() for index in self.popup.selectionModel().selectedIndexes()]
            self.popup.hide()
            if event.key() == Qt.Key.Key_Tab or (chosen and event.key() in _ACCEPTING):
                self._complete(self.words.stringList()[chosen[0] if chosen else 0])
            elif event.key() in _ACCEPTING:
                super().keyPressEvent(event)
            event.accept()

    @functools.cached_property
    def _completer(self) -> QCompleter:
        """Made on first use, since a form has many lines for numbers."""
        completer = QCompleter(self.words, self)
        completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        completer.setWidget(self)
        completer.activated.connect(self._complete)
        popup = completer.popup()
        assert popup
        popup.setFont(theme.font(12, fixed=True))
        popup.setStyleSheet(f"QListView {{ background: {theme.SEAM}; border: 1px solid gray }}")
        return completer

    def _is_offering(self) -> bool:
        return "_completer" in vars(self) and self.popup.isVisible()

    def _offer(self, *, is_asked: bool) -> None:
        before, scope = self.text()[: self.cursorPosition()], self._scope()
        self._word, words = scope.completions(before) if scope else ("", [])
        is_due = self._word or is_asked or before.endswith((".", "In("))
        self.words.setStringList(words if is_due else [])
        if self.words.rowCount():
            self._place_popup()
            self.popup.selectionModel().clear()
        elif self._is_offering():
            self.popup.hide()

    def _place_popup(self) -> None:
        covered = self.rect()
        if (fault := self._fault) and fault.isVisible():
            foot = self.mapFromGlobal(fault.mapToGlobal(QPoint(0, fault.height())))
            covered.setBottom(max(covered.bottom(), foot.y() + 2))
        self._completer.complete(covered)

    def _complete(self, word: str) -> None:
        self.cursorBackward(True, len(self._word))
        self.insert(word)  # which counts as typing, so `hurt.` goes on to offer its fields
