"""The project's faults."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ...compiler.finding import source_name
from ...graphs import Diagnostic
from .. import theme
from ..diagram.reading import box_at_fault
from ..going import go_to
from ..icons import icon
from ..open_project import OpenProject
from ..project_files import sort_of
from ..tabs import Tabs


class Problems(QListWidget):
    """A click or Enter goes to the node, or to the line of a script."""

    counted = Signal(int)

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__()
        self._project, self._tabs = project, tabs
        self.faults: list[Diagnostic] = []
        self.setWordWrap(True)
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
            item.setForeground(QColor(theme.DIM))
        self.counted.emit(len(faults))

    def _go_to(self, item: QListWidgetItem) -> None:
        if not self.faults:
            return
        fault = self.faults[self.row(item)]
        if sort_of(fault.path) != "graph":
            go_to(self._tabs, fault.path, line=fault.line)
        elif editor := self._tabs.open(fault.path):
            editor.go_to(box_at_fault(fault, editor.document.graph) or "")
