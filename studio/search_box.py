"""The box that finds a type of node to add."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QVBoxLayout, QWidget

from .diagram.offers import Offer, matching
from .plain_text import label
from .steering import steer


class SearchBox(QFrame):
    """It floats over its parent, and closes when it loses the focus."""

    chosen = Signal(object)  # an Offer

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("search")
        self._over = parent
        self._offers: Sequence[Offer] = ()
        self.found: list[Offer] = []
        self.query = QLineEdit()
        self.results = QListWidget()
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._help = label(look="dim", wrap=True)
        self._help.setFixedHeight(48)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        for widget in (self.query, self.results, self._help):
            column.addWidget(widget)
        self.setFocusProxy(self.query)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        steer(self.query, self.results)
        self.query.installEventFilter(self)
        self.query.textChanged.connect(self._filter)
        self.query.returnPressed.connect(self._choose)
        self.results.itemClicked.connect(self._choose)
        self.results.currentRowChanged.connect(self._describe)
        self.hide()

    def open(self, offers: Sequence[Offer], at: QPoint, prompt: str) -> None:
        """Shows it at a point of its parent, or as near as fits."""
        self._offers = offers
        self.query.clear()
        self.query.setPlaceholderText(prompt)
        self._filter()
        self.resize(320, min(340, self._over.height()))
        room = self._over.size() - self.size()
        self.move(max(0, min(at.x(), room.width())), max(0, min(at.y(), room.height())))
        self.show()
        self.raise_()
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self._close()
            return True
        return False

    def _filter(self) -> None:
        self.results.clear()
        self.found = matching(self._offers, self.query.text())
        self.results.addItems([offer.type for offer in self.found])
        self._help.setText("Nothing that this kind of graph can use matches.")
        self.results.setCurrentRow(0)

    def _describe(self, row: int) -> None:
        if 0 <= row < len(self.found):
            self._help.setText(" ".join(self.found[row].doc.partition("\n\n")[0].split()))

    def _choose(self) -> None:
        if self.found:
            self._close()
            self.chosen.emit(self.found[self.results.currentRow()])

    def _close(self) -> None:
        self._over.setFocus()
        self.hide()
