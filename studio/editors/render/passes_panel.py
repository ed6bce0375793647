"""The Passes dock: what each pass costs, now and over the last frames."""

import statistics
from collections import deque
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QHeaderView,
    QSplitter,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....runtime.render import Cost, Residency
from ... import theme
from ...icons import icon
from ...panels.plot import make_chart
from ...plain_text import label, tooltip
from ...play.sights import Drawn
from .residency_table import ResidencyTable

MAX_FRAMES = 300  # in the plot
MEDIAN_OF = 7  # frames, for the table's times
_REDRAW_MS = 200
_NAME = Qt.ItemDataRole.UserRole
_NO_FRAMES = "Open a pipeline, or press Play, to time its passes."
_OWN_TIP = "Placing models and lights, and putting the picture on the screen."
_COPY_TIP = "No pass: the target is merged or copied here, so that it can be read."
_TOTAL_TIP = "The memory is what all images take together. Passes share it, so it isn't their sum."


class _Column(NamedTuple):
    title: str
    unit: str
    of: Callable[[Cost], float]
    spec: str


_COLUMNS = (
    _Column("ms", "milliseconds", lambda cost: 1_000 * cost.seconds, ",.2f"),
    _Column("Draws", "draw calls", lambda cost: cost.draws, ",.0f"),
    _Column("Triangles", "triangles", lambda cost: cost.triangles, ",.0f"),
    _Column("MiB", "MiB", lambda cost: cost.bytes / 2**20, ",.1f"),
)


class PassesPanel(QWidget):
    """A click on a column's heading plots it. pyqtgraph is imported with the first timed frame."""

    chosen = Signal(str)  # a pass
    opened = Signal(str)

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.table = QTreeWidget()
        self.rows: dict[str, QTreeWidgetItem] = {}  # by pass. `""` is the renderer's own work
        self.curves: dict[str, Any] = {}
        self._total = QTreeWidgetItem()
        self._frames: deque[dict[str, Cost]] = deque(maxlen=MAX_FRAMES)
        self._pipeline = ""  # that drew them
        self._colors = {"": theme.FAINT}  # a name keeps its own, whatever comes and goes
        self._memory = 0
        self.tabs = QTabWidget(tabBarAutoHide=True, documentMode=True)
        self.files = ResidencyTable(self)
        self._residency: Residency | None = None
        self._plotted = _COLUMNS[0]
        self._chart: Any = None
        self.hint = label(_NO_FRAMES, "dim", wrap=True)
        self._split = QSplitter(Qt.Orientation.Vertical)
        self._redrawing = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._lay_out()
        self._redrawing.timeout.connect(self._redraw)
        self.table.header().sectionClicked.connect(self._plot_column)
        self.table.itemSelectionChanged.connect(self._report)
        self.table.itemActivated.connect(lambda item: self.opened.emit(item.data(0, _NAME) or ""))

    def take(self, drawn: Drawn) -> None:
        """Adds a frame, if it was timed. Another pipeline's starts afresh."""
        if drawn.pipeline != self._pipeline:
            self.clear()
            self._pipeline = drawn.pipeline
        if drawn.is_timed:
            self._frames.append(drawn.costs)
            self._memory, self._residency = drawn.memory, drawn.residency
            if not self._redrawing.isActive():
                self._redrawing.start()

    def clear(self, why: str = "") -> None:
        """Forgets all frames."""
        self._frames.clear()
        self.rows, self.curves = {}, {}
        self.hint.setText(why or _NO_FRAMES)
        self._redrawing.stop()
        self.hint.show()
        self.tabs.hide()

    def select(self, names: Collection[str]) -> None:
        """Selects the rows of some passes, with no signal."""
        with QSignalBlocker(self.table):
            for name, row in self.rows.items():
                row.setSelected(name in names)
        self._stress_curves()

    def selection(self) -> list[str]:
        """The passes whose rows are selected."""
        return [name for name, row in self.rows.items() if row.isSelected()]

    def _lay_out(self) -> None:
        table, header = self.table, self.table.header()
        table.setHeaderLabels(["Pass", *(column.title for column in _COLUMNS)])
        table.setRootIsDecorated(False)
        table.setUniformRowHeights(True)
        table.setStyleSheet("QTreeView::item { padding: 0 4px }")
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setStretchLastSection(False)
        header.setSectionsClickable(True)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, column in enumerate(_COLUMNS, 1):
            _align(table.headerItem(), index)
            table.headerItem().setToolTip(index, f"Click to plot {column.unit}")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._split.addWidget(table)
        stack = QVBoxLayout(self)
        stack.setContentsMargins(0, 0, 0, 0)
        stack.addWidget(self.hint)
        self.tabs.addTab(self._split, "Costs")
        stack.addWidget(self.tabs)
        self.tabs.hide()

    def _redraw(self) -> None:
        if not self._frames:
            return
        last = self._frames[-1]
        names = sorted(last, key=lambda name: not name)
        if names != list(self.rows):
            self._make_rows(names)
        recent, total = list(self._frames)[-MEDIAN_OF:], Cost()
        for name, cost in last.items():
            seconds = statistics.median(each[name].seconds for each in recent if name in each)
            shown = Cost(seconds, cost.draws, cost.triangles, cost.bytes)
            _fill(self.rows[name], shown)
            total += shown
        total.bytes = self._memory
        _fill(self._total, total)
        if not self._residency:
            self.tabs.removeTab(1)
        else:
            self.files.show_residency(self._residency)
            if self.tabs.count() < 2:
                self.tabs.addTab(self.files, "Residency")
        of, ages = self._plotted.of, range(1 - len(self._frames), 1)
        for name, curve in self.curves.items():
            values = [of(each[name]) if name in each else float("nan") for each in self._frames]
            curve.setData(list(ages), values)
        self.hint.hide()
        self.tabs.show()

    def _make_rows(self, names: list[str]) -> None:
        if self._chart is None:
            self._chart = make_chart()
            self._chart.setMinimumHeight(50)
            self._split.addWidget(self._chart)
            self._split.setSizes([6_500, 3_500])
            self._label_chart()
        selected = self.selection()
        with QSignalBlocker(self.table):
            self.table.clear()
        self._chart.clear()
        self._total = _row(self.table, "Frame", _TOTAL_TIP)
        for index in range(self.table.columnCount()):
            self._total.setFont(index, theme.font(12, bold=True))
        self.rows, self.curves = {}, {}
        for name in names:
            color = self._colors.setdefault(name, _color(len(self._colors) - 1))
            title, tip = (f"({name})", _COPY_TIP) if "." in name else (name, name)
            row = self.rows[name] = _row(self.table, title or "(renderer)", tip or _OWN_TIP)
            row.setData(0, _NAME, name)
            row.setIcon(0, icon("dot", color))
            self.curves[name] = self._chart.plot(pen=color, connect="finite")
        self.select(selected)

    def _plot_column(self, index: int) -> None:
        if index and self._chart:
            self._plotted = _COLUMNS[index - 1]
            self._label_chart()
            self._chart.enableAutoRange()
            self._redraw()

    def _label_chart(self) -> None:
        self._chart.setLabel("left", self._plotted.title)
        self._chart.getAxis("left").enableAutoSIPrefix(False)

    def _report(self) -> None:
        self._stress_curves()
        for name in filter(None, self.selection()):
            self.chosen.emit(name)

    def _stress_curves(self) -> None:
        selected = self.selection()
        for name, curve in self.curves.items():
            curve.setOpacity(1 if name in selected or not selected else 0.25)


def _color(number: int) -> str:
    """Hues a golden angle apart, so that any number of them differ."""
    return QColor.fromHsl(round(215 + 137.5 * number) % 360, 200, 165).name()


def _row(table: QTreeWidget, title: str, tip: str) -> QTreeWidgetItem:
    row = QTreeWidgetItem(table, [title])
    row.setToolTip(0, tooltip(tip))
    for index in range(1, table.columnCount()):
        _align(row, index)
    return row


def _align(row: QTreeWidgetItem, index: int) -> None:
    row.setTextAlignment(index, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)


def _fill(row: QTreeWidgetItem, cost: Cost) -> None:
    for index, column in enumerate(_COLUMNS, 1):
        row.setText(index, format(column.of(cost), column.spec))
