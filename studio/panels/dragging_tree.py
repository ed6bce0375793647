"""A tree whose rows can be dragged onto the canvas, where they become nodes."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

NODE_TYPE_MIME = "application/x-wirework-node-type"
_TYPE = Qt.ItemDataRole.UserRole + 1


def dragged_type(data: QMimeData) -> str:
    """What a row was given as its `node_type`."""
    return bytes(data.data(NODE_TYPE_MIME).data()).decode(errors="replace")


class DraggingTree(QTreeWidget):
    """A row made by `row` with a type can be dragged."""

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setDragDropMode(QTreeWidget.DragDropMode.DragOnly)
        self.ensurePolished()  # or the first rows are measured without the theme's padding

    def row(self, parent: QTreeWidgetItem, text: str, node_type: str = "") -> QTreeWidgetItem:
        """Adds a row. `node_type` is a type's name, or the path of a graph or a model."""
        item = QTreeWidgetItem(parent, [text])
        item.setData(0, _TYPE, node_type)
        if not node_type:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)
        return item

    def type_of(self, item: QTreeWidgetItem | None) -> str:
        """The type that a row stands for, if any."""
        return item.data(0, _TYPE) if item else ""

    def mimeTypes(self) -> list[str]:
        return [NODE_TYPE_MIME]

    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        data = QMimeData()
        data.setData(NODE_TYPE_MIME, self.type_of(items[0]).encode())
        return data
