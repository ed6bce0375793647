"""Tells the user of an exception that nothing has caught. Qt would go on without a word."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget


class _Hook(QObject):
    raised = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._former, self._is_telling = sys.excepthook, False

    def __call__(
        self, kind: type[BaseException], error: BaseException, stack: TracebackType | None
    ) -> None:
        self._former(kind, error, stack)
        if not self._is_telling:
            self._is_telling = True
            try:
                self.raised.emit(error)
            finally:
                self._is_telling = False


def hook() -> _Hook:
    """The process's one hook, which passes each exception on to the hook before it."""
    if not isinstance(installed := sys.excepthook, _Hook):
        installed = sys.excepthook = _Hook()
    return installed


class MishapBox(QMessageBox):
    """It holds nothing up, and there is one however often the exception comes."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Wirework")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWindowModality(Qt.WindowModality.NonModal)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.addButton(QMessageBox.StandardButton.Ok)

    def tell(self, error: BaseException, *, is_autosaved: bool) -> None:
        """Shows an exception, with its traceback a click away."""
        cause = traceback.format_exception_only(error)[0].strip()[:500]
        safety = "and has been autosaved." if is_autosaved else "but autosave failed. Save it now."
        self.setText(f"The studio met an error:\n\n{cause}\n\nYour work is still open, {safety}")
        self.setDetailedText("".join(traceback.format_exception(error)))
        self.show()
