"""The project's faults."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ...compiler.finding import source_name
from ...graphs import Diagnostic
from .. import theme
from ..diagram.reading import box_at_fault
from ..going import go_to
from ..icons import icon
from ..open_project import OpenProject
from ..project_files import sort_of
from ..tabs import Tabs

_Index = QModelIndex | QPersistentModelIndex
_INDENT, _MARGIN = 32, 4


class Rows(QStyledItemDelegate):
    """A place on one line, over all of a message. Qt's own wraps more text than it measures."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        metrics, width = self._view.fontMetrics(), self._view.viewport().width()
        message, height = index.data().partition("\n")[2], metrics.height() + 2 * _MARGIN
        if message:
            room = QRect(0, 0, width - _INDENT - _MARGIN, 0)
            height += metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, message).height()
        return QSize(width, height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        view, metrics = self._view, self._view.fontMetrics()
        self.initStyleOption(blank := QStyleOptionViewItem(option), index)
        blank.text = ""
        view.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, blank, painter, view)
        place, _, message = index.data().partition("\n")
        room = option.rect.adjusted(_INDENT, _MARGIN, -_MARGIN, 0)
        painter.setPen(QColor(theme.DIM))
        painter.drawText(
            room, metrics.elidedText(place, Qt.TextElideMode.ElideMiddle, room.width())
        )
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(
            room.adjusted(0, metrics.height(), 0, 0), Qt.TextFlag.TextWordWrap, message
        )


class Problems(QListWidget):
    """A click or Enter goes to the node, or to the line of a shader or a script."""

    counted = Signal(int)

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__()
        self._project, self._tabs = project, tabs
        self.faults: list[Diagnostic] = []
        self.setItemDelegate(Rows(self))
        self.setWordWrap(True)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._go_to)
        self.itemActivated.connect(self._go_to)
        project.settled.connect(self._refresh)

    def _refresh(self) -> None:
        faults = self._project.problems()
        if faults == self.faults and self.count():
            return
        self.faults = faults
        self.clear()
        for fault in faults:
            place = f"{source_name(fault.path, self._project.root)}:{fault.line}"
            text = " · ".join(filter(None, (fault.node, place))) + f"\n{fault.message}"
            color = theme.ERROR if fault.severity == "error" else theme.WARNING
            self.addItem(QListWidgetItem(icon("dot", color), text))
        if not faults:
            item = QListWidgetItem(icon("dot", theme.ACTIVE), "No problems", self)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self.counted.emit(len(faults))

    def _go_to(self, item: QListWidgetItem) -> None:
        if not self.faults:
            return
        fault = self.faults[self.row(item)]
        if sort_of(fault.path) != "graph":
            go_to(self._tabs, fault.path, line=fault.line)
        elif editor := self._tabs.open(fault.path):
            editor.go_to(name := box_at_fault(fault, editor.document.graph) or "")
            box = editor.diagram.boxes.get(name) if fault.in_shader else None
            if box and (shaders := [each.label for each in box.sockets if each.editor == "code"]):
                editor.code_requested.emit(name, shaders[0])
