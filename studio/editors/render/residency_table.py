"""The part of the Passes dock that shows what a budget holds."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ....runtime.render import Residency
from ....runtime.render.residency.readout import Holding
from ... import theme
from ...plain_text import label, tooltip

MAX_ROWS = 200
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FIRST = "failed", "refused", "loading"  # which want looking at, whatever their priority


class ResidencyTable(QWidget):
    """It has a tab while the pipeline has a `residency.budget`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.summary, self.table = label("", "dim", wrap=True), QTreeWidget()
        self.summary.setContentsMargins(6, 4, 6, 0)
        table, header = self.table, self.table.header()
        table.setHeaderLabels(["File", "State", "Priority", "MiB"])
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        table.setStyleSheet("QTreeView::item { padding: 0 4px }")
        table.setTextElideMode(Qt.TextElideMode.ElideLeft)
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        stack = QVBoxLayout(self)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.addWidget(self.summary)
        stack.addWidget(table)
        self.hide()

    def show_residency(self, residency: Residency) -> None:
        """Rows are filled in again, so the scroll position stays."""
        counts = Counter(each.state for each in residency.files)
        self.summary.setText(
            f"{residency.bytes / 2**20:,.1f} of {residency.budget / 2**20:,.1f} MiB: "
            + (", ".join(f"{n} {state}" for state, n in sorted(counts.items())) or "no files")
        )
        files = sorted(residency.files, key=lambda each: each.state not in _FIRST)[:MAX_ROWS]
        while self.table.topLevelItemCount() > len(files):
            self.table.takeTopLevelItem(len(files))
        for place, file in enumerate(files):
            _fill(self.table.topLevelItem(place) or QTreeWidgetItem(self.table), file)


def _fill(row: QTreeWidgetItem, file: Holding) -> None:
    state = f"{file.state} at 1/{1 << file.halvings}" if file.halvings else file.state
    is_short = file.halvings or file.state in ("failed", "refused")
    color = theme.WARNING if is_short else theme.TEXT if file.bytes else theme.FAINT
    texts = file.path, state, f"{file.priority:.2f}", f"{file.bytes / 2**20:,.1f}"
    for column, text in enumerate(texts):
        row.setText(column, text)
        row.setForeground(column, QColor(color))
        row.setToolTip(column, tooltip(file.error or file.path))
        if column > 1:
            row.setTextAlignment(column, _RIGHT)
