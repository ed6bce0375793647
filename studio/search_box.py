"""The box that finds a type of node to add."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from .diagram.offers import Offer, matching
from .floating_search import FloatingSearch
from .plain_text import label


class SearchBox(FloatingSearch):
    """It floats over its parent, and closes when it loses the focus."""

    chosen = Signal(object)  # an Offer

    def __init__(self, parent: QWidget) -> None:
        results, about = QListWidget(), label(look="dim", wrap=True)
        super().__init__(parent, results, about)
        self._over = parent
        self._offers: Sequence[Offer] = ()
        self.found: list[Offer] = []
        self.results, self._help = results, about
        self._help.setFixedHeight(48)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.results.currentRowChanged.connect(self._describe)

    def open(self, offers: Sequence[Offer], at: QPoint, prompt: str) -> None:
        """Shows it at a point of its parent, or as near as fits."""
        self._offers = offers
        self.resize(320, min(340, self._over.height()))
        room = self._over.size() - self.size()
        self.move(max(0, min(at.x(), room.width())), max(0, min(at.y(), room.height())))
        self._open(prompt)

    def _filter(self) -> None:
        self.results.clear()
        self.found = matching(self._offers, self.query.text())
        self.results.addItems([offer.title for offer in self.found])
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
