"""A query over a list of results, which floats above a window until it loses the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QTreeWidget, QVBoxLayout, QWidget

from .steering import steer


class FloatingSearch(QFrame):
    """A subclass fills the list, acts on the choice, and says where the focus goes back to."""

    def __init__(
        self, parent: QWidget, results: QListWidget | QTreeWidget, *below: QWidget
    ) -> None:
        super().__init__(parent)
        self.setObjectName("search")
        self.query = QLineEdit()
        results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column = QVBoxLayout(self)
        for widget in (self.query, results, *below):
            column.addWidget(widget)
        self.setFocusProxy(self.query)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        steer(self.query, results)
        self.query.installEventFilter(self)
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._choose)
        results.itemClicked.connect(self._choose)
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self._close()
            return True
        return False

    def _open(self, prompt: str) -> None:
        self.query.setPlaceholderText(prompt)
        self.query.clear()
        self._filter()
        self.show()
        self.raise_()
        self.query.setFocus()

    def _filter(self) -> None:
        """Lists what matches the query."""

    def _choose(self) -> None:
        """Acts on the current result."""

    def _close(self) -> None:
        """Hands the focus back, and hides."""
