"""Time for each node, in a list and on the canvas."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QToolButton,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from .. import theme
from ..canvas.marks import Mark, Marked
from ..plain_text import Elided
from ..play.moments import Moment, Times
from ..play.player import Player
from ..tabs import Tabs
from .cells import KEY, Cells, put
from .marking import show_place
from .notes import Place
from .places import name_of, source_of

NODE, PER_TICK, PER_CALL, CALLS = range(4)
_PERIOD = 0.5  # seconds. Figures that changed faster couldn't be read
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_HEAT = (0.25, "#ff8a65"), (0.05, theme.WARNING), (0.0, theme.DIM)  # by share of all nodes' time


def duration(seconds: float) -> str:
    """In microseconds or milliseconds."""
    micro = seconds * 1e6
    return f"{micro / 1e3:.2f} ms" if micro >= 999.5 else f"{micro:.{int(micro < 9.95)}f} µs"


class _Row(QTreeWidgetItem):
    def __init__(self, cells: Cells, place: Place) -> None:
        super().__init__(cells)
        self.place = place

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        column = self.treeWidget().sortColumn()
        return self.data(column, KEY) < other.data(column, KEY)


class TimeList(QWidget):
    """The figures are means since timing began, and stay until it begins again or is turned off."""

    def __init__(self, player: Player, tabs: Tabs) -> None:
        super().__init__()
        self._player, self._tabs = player, tabs
        self._times, self._due = Times(0, {}), 0.0
        self.rows: dict[Place, _Row] = {}
        self.switch, self.note, again = QCheckBox("Time the nodes"), Elided(), QToolButton()
        again.setText("Start Over")
        self.cells = cells = Cells(["Node", "A tick", "A call", "Calls"])
        for number in (PER_TICK, PER_CALL, CALLS):
            cells.headerItem().setTextAlignment(number, _RIGHT)
        cells.header().setStretchLastSection(False)
        cells.header().setDefaultSectionSize(58)
        cells.header().setSectionResizeMode(NODE, QHeaderView.ResizeMode.Stretch)
        cells.sortByColumn(PER_TICK, Qt.SortOrder.DescendingOrder)
        cells.setSortingEnabled(True)
        bar, column = QHBoxLayout(), QVBoxLayout(self)
        bar.setContentsMargins(8, 2, 4, 2)
        bar.addWidget(self.switch, 1)
        bar.addWidget(again)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(cells, 1)
        column.addWidget(self.note)
        self.note.setContentsMargins(8, 2, 8, 2)
        self.switch.toggled.connect(self._start)
        again.clicked.connect(self._start)
        cells.itemClicked.connect(lambda row: show_place(tabs, row.place))
        player.started.connect(self._start)
        player.debugged.connect(self._take)
        tabs.shown.connect(self._mark)

    def _start(self) -> None:
        self._player.send("time", on=self.switch.isChecked())
        self._show(Times(0, {}), "")

    def _take(self, moment: Moment | None) -> None:
        is_due = moment and (not moment.playing or time.monotonic() >= self._due)
        if moment and moment.times and is_due and self.switch.isChecked():
            self._due = time.monotonic() + _PERIOD
            self._show(moment.times, moment.chosen or "all agents")

    def _show(self, times: Times, whose: str) -> None:
        self._times, cells = times, self.cells
        found = {
            Place(source, node): each
            for source, nodes in times.graphs.items()
            for node, each in nodes.items()
        }
        if self.rows.keys() - found.keys():
            cells.clear()
            self.rows = {}
        cells.setSortingEnabled(False)
        for place, (calls, seconds) in found.items():
            if (row := self.rows.get(place)) is None:
                row = self.rows[place] = _Row(cells, place)
                put(row, NODE, f"{place.node} ({name_of(place.source)})")
                row.setData(NODE, KEY, row.text(NODE))
            means = {PER_TICK: seconds / max(times.ticks, 1), PER_CALL: seconds / max(calls, 1)}
            for column, number in (means | {CALLS: calls}).items():
                row.setText(column, f"{calls:,}" if column == CALLS else duration(number))
                row.setData(column, KEY, number)
                row.setTextAlignment(column, _RIGHT)
        cells.setSortingEnabled(True)
        self.note.show_text(f"{times.ticks:,} ticks of {whose}" * bool(times.ticks), "dim")
        self._mark()

    def _mark(self) -> None:
        if (editor := self._tabs.editor) is None:
            return
        graphs, by_box = self._times.graphs, dict[str, float]()
        total = sum(seconds for nodes in graphs.values() for _, seconds in nodes.values())
        for node, (_, seconds) in graphs.get(source_of(editor), {}).items() if graphs else ():
            box = node.partition(".")[0]
            by_box[box] = by_box.get(box, 0.0) + seconds
        marks: dict[Marked, Mark] = {}
        for box, seconds in by_box.items():
            color = next((each for share, each in _HEAT if seconds >= share * total), theme.DIM)
            badge = f"{duration(seconds / max(self._times.ticks, 1))} a tick"
            marks[box] = Mark(color, badge, is_outlined=color == _HEAT[0][1])
        editor.canvas.show_marks("times", marks)
