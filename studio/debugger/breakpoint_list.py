"""The list of breakpoints."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem, QVBoxLayout, QWidget

from .. import theme
from ..icons import icon
from ..plain_text import label, set_look
from ..play.moments import Moment
from ..tabs import Tabs
from .cells import Cells, editable, put
from .marking import STOP_COLOR, show_place
from .notes import Notes, Place
from .places import graph_at, name_of, title_of

WHERE, CONDITION, CHOSEN, HITS = range(4)
_EMPTY = "Select a node, a state or a transition, and press Ctrl+B."
_HINT = "Under the eye, it stops only the chosen agent. Double click for a condition. Del removes."
_CHECKS = Qt.CheckState.Unchecked, Qt.CheckState.Checked


class BreakpointList(QWidget):
    """A click goes to a breakpoint's place."""

    def __init__(self, tabs: Tabs, notes: Notes) -> None:
        super().__init__()
        self._tabs, self._notes = tabs, notes
        self._moment: Moment | None = None
        self.rows: dict[Place, QTreeWidgetItem] = {}
        self.cells = cells = Cells(["Stops at", "If", "", "Hits"], CONDITION)
        cells.setSelectionMode(Cells.SelectionMode.ExtendedSelection)
        cells.headerItem().setIcon(CHOSEN, icon("eye", theme.DIM))
        cells.headerItem().setToolTip(CHOSEN, "Stop only for the chosen agent")
        cells.header().setStretchLastSection(False)
        cells.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        cells.header().setSectionResizeMode(WHERE, QHeaderView.ResizeMode.Stretch)
        cells.header().setSectionResizeMode(CONDITION, QHeaderView.ResizeMode.Interactive)
        cells.header().resizeSection(CONDITION, 76)
        self.note = label(wrap=True)
        self.note.setContentsMargins(8, 2, 8, 2)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(cells, 1)
        column.addWidget(self.note)
        cells.itemChanged.connect(self._take_checks)
        cells.itemClicked.connect(self._go)
        cells.typed.connect(lambda row, text: notes.amend(self._place(row), condition=text.strip()))
        cells.removed.connect(lambda: notes.remove(map(self._place, cells.selectedItems())))
        notes.changed.connect(self._list)
        tabs.project.settled.connect(self._list)
        self._list()

    def take(self, moment: Moment | None) -> None:
        """Shows the hits, and the conditions' errors."""
        self._moment, enabled = moment, self._notes.enabled
        is_current = moment is not None and len(moment.breakpoints) == len(enabled)
        told = dict(zip(enabled, moment.breakpoints, strict=True)) if moment and is_current else {}
        stop, errors = moment and moment.stop, list[str]()
        stopped_at = stop and Place(stop.source, stop.node, stop.transition)
        with QSignalBlocker(self.cells):
            for place, row in self.rows.items():
                point = self._notes.breakpoints[place]
                hits, error = (told[point].hits, told[point].error) if point in told else ("", "")
                put(row, HITS, str(hits), STOP_COLOR if place == stopped_at else theme.TEXT)
                put(row, CONDITION, point.condition, theme.ERROR if error else theme.TEXT, error)
                errors += filter(None, [error])
        hint = _HINT if self.rows else _EMPTY
        self.note.setText(errors[0][:200] if errors else hint)
        set_look(self.note, "error" if errors else "dim")

    def _place(self, row: QTreeWidgetItem) -> Place:
        return list(self.rows)[self.cells.indexOfTopLevelItem(row)]

    def _list(self) -> None:
        points = self._notes.breakpoints
        graphs = {each: graph_at(self._tabs.project, each) for each in {p.source for p in points}}
        with QSignalBlocker(self.cells):
            if list(points) != list(self.rows):
                self.cells.clear()
                self.rows = {place: editable(QTreeWidgetItem(self.cells)) for place in points}
            for place, row in self.rows.items():
                graph = graphs[place.source]
                is_there = graph is not None and place.node in graph.nodes
                title = f"{title_of(graph, place)} ({name_of(place.source)})"
                tip = title + "\nIt is no longer in the graph." * (not is_there)
                put(row, WHERE, title, theme.TEXT if is_there else theme.FAINT, tip)
                row.setCheckState(WHERE, _CHECKS[points[place].is_enabled])
                row.setCheckState(CHOSEN, _CHECKS[points[place].only_chosen])
        self.take(self._moment)

    def _take_checks(self, row: QTreeWidgetItem) -> None:
        is_enabled, only_chosen = (row.checkState(each) == _CHECKS[1] for each in (WHERE, CHOSEN))
        self._notes.amend(self._place(row), is_enabled=is_enabled, only_chosen=only_chosen)

    def _go(self, row: QTreeWidgetItem, column: int) -> None:
        if column == WHERE:
            show_place(self._tabs, self._place(row))
            self.cells.setFocus()
