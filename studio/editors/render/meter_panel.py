"""The Meter dock: each node's loss and efficiency, and where its picture differs."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QProgressBar,
    QPushButton,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....runtime.assets.pixels import from_srgb
from ....runtime.render.meter import Reading
from ...plain_text import Elided, tooltip
from ...play.metering import PICTURES
from ...play.sights import Shot
from .image_view import ImageView
from .levels import Levels
from .meter_wording import COLUMNS, cells_of, color_of, explained

_NAME = Qt.ItemDataRole.UserRole
_LINEAR = from_srgb(np.arange(256) / 255).astype(np.float32)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class MeterPanel(QWidget):
    """A subgraph's row is all of its nodes together."""

    chosen = Signal(str)  # a node
    opened = Signal(str)
    picture_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.button, self.alone = QPushButton("Measure"), QCheckBox("Each alone")
        self.progress, self.note, self.which = QProgressBar(), Elided(), QComboBox()
        self.table, self.view = QTreeWidget(), ImageView()
        self.rows: dict[str, QTreeWidgetItem] = {}
        self._lay_out()
        self.table.itemSelectionChanged.connect(self._report)
        self.table.itemClicked.connect(lambda item: self.chosen.emit(item.data(0, _NAME)))
        self.table.itemActivated.connect(lambda item: self.opened.emit(item.data(0, _NAME)))
        self.which.currentIndexChanged.connect(self.picture_wanted)

    @property
    def picture(self) -> tuple[str, str]:
        """The selected node, if any, and which of its pictures is wanted."""
        name = next((name for name, row in self.rows.items() if row.isSelected()), "")
        return name, PICTURES[self.which.currentIndex()]

    def show_progress(self, share: float | None) -> None:
        """None when it isn't measuring."""
        self.button.setText("Measure" if share is None else "Cancel")
        self.progress.setVisible(share is not None)
        self.progress.setValue(round(100 * (share or 0)))

    def show_readings(self, readings: Sequence[Reading], before: Mapping[str, Reading]) -> None:
        """The selected node stays so. At first it is the one that loses most."""
        selected = self.picture[0]
        # A node keeps its past when its subgraph is expanded, or it is put into one.
        gone = before.keys() - {each.node for each in readings}
        moved = {name.rpartition("/")[2]: before[name] for name in sorted(gone)}
        with QSignalBlocker(self.table):
            self.table.clear()
            self.rows = {}
            for each in readings:
                outer, _, name = each.node.rpartition("/")
                cells = [name, *cells_of(each, before.get(each.node) or moved.get(name))]
                row = self.rows[each.node] = QTreeWidgetItem(
                    self.rows.get(outer, self.table), cells
                )
                row.setData(0, _NAME, each.node)
                for index in range(len(cells)):
                    row.setToolTip(index, tooltip(*explained(each)))
                    if each.is_flagged or each.is_idle:
                        row.setForeground(index, QColor(color_of(each)))
                    if 0 < index < len(cells) - 1:
                        row.setTextAlignment(index, _RIGHT)
            self.table.expandAll()
        if readings:
            worst = max(reversed(readings), key=lambda each: (each.loss, each.efficiency))
            self.select(selected if selected in self.rows else worst.node)
        else:
            self.show_picture(None)

    def select(self, name: str) -> None:
        """Selects a node's row, and asks for its picture."""
        with QSignalBlocker(self.table):
            self.table.setCurrentItem(self.rows[name])
        self.picture_wanted.emit()

    def show_picture(self, pixels: NDArray[np.uint8] | None, hint: str = "") -> None:
        """They are sRGB, top row first. The zoom and the place are kept."""
        self.view.hint, shot = hint, None
        if pixels is not None:
            shot = Shot(_LINEAR[pixels[::-1]], "", "", [], 1, [0] * 3, [1] * 3, 0, 0, [])
        self.view.show_shot(shot, Levels())

    def _lay_out(self) -> None:
        table, header = self.table, self.table.header()
        table.setHeaderLabels(["Node", *COLUMNS])
        table.setUniformRowHeights(True)
        table.setExpandsOnDoubleClick(False)
        table.setIndentation(14)
        table.setStyleSheet("QTreeView::item { padding: 0 4px }")
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for index, tip in enumerate(COLUMNS.values(), 1):
            table.headerItem().setToolTip(index, tip)
            if index < len(COLUMNS):
                table.headerItem().setTextAlignment(index, _RIGHT)
        self.alone.setToolTip("Switch the other nodes off while one is measured")
        self.which.addItems([each.capitalize() for each in PICTURES])
        self.which.setAccessibleName("Picture")
        self.progress.setFixedSize(110, 8)
        self.progress.setTextVisible(False)
        self.show_progress(None)
        row, split = QHBoxLayout(), QSplitter()
        row.setContentsMargins(8, 3, 8, 3)
        row.setSpacing(10)
        for widget in (self.button, self.alone, self.progress, self.note, self.which):
            row.addWidget(widget, int(widget is self.note))
        split.addWidget(table)
        split.addWidget(self.view)
        split.setSizes([6_800, 3_200])
        stack = QVBoxLayout(self)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.setSpacing(0)
        stack.addLayout(row)
        stack.addWidget(split, 1)

    def _report(self) -> None:
        self.picture_wanted.emit()
        if name := self.picture[0]:
            self.chosen.emit(name)
