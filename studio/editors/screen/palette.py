"""The tiles from which widgets are dragged."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ... import theme
from ...assets.drops import carrying
from ...plain_text import tooltip
from .stock import Piece
from .symbols import symbol_of

_KEY = Qt.ItemDataRole.UserRole
_TILE = QSize(62, 44)


class WidgetPalette(QListWidget):
    """A double click adds one at the selection."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._pieces: Mapping[str, Piece] = {}
        self.tiles: dict[str, QListWidgetItem] = {}  # by title
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setDragDropMode(QListWidget.DragDropMode.DragOnly)
        self.setDragEnabled(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setGridSize(_TILE)
        self.setIconSize(QSize(20, 20))
        self.setFont(theme.font(11))
        self.setStyleSheet("QListView::item { padding: 3px 0; border-radius: 4px }")
        self.itemDoubleClicked.connect(self._choose)

    def offer(self, pieces: Mapping[str, Piece]) -> None:
        """Shows these."""
        if pieces == self._pieces:
            return
        self._pieces, self.tiles = pieces, {}
        self.clear()
        for key, piece in pieces.items():
            symbol = symbol_of(piece.type, piece.keys.get("classes"))
            tile = self.tiles[piece.title] = QListWidgetItem(symbol, piece.title, self)
            tile.setData(_KEY, key)
            tile.setSizeHint(_TILE)
            tile.setToolTip(tooltip(piece.type, " ".join(piece.doc.partition("\n\n")[0].split())))

    def mimeData(self, items: Sequence[QListWidgetItem]) -> QMimeData:
        return carrying([items[0].data(_KEY)])

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        drag, tile = QDrag(self), self.currentItem()
        drag.setMimeData(self.mimeData([tile]))
        drag.setPixmap(tile.icon().pixmap(24))
        drag.exec(Qt.DropAction.CopyAction)
        self.clearSelection()

    def _choose(self, tile: QListWidgetItem) -> None:
        self.clearSelection()
        self.chosen.emit(tile.data(_KEY))
