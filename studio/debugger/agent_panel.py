"""The Agent dock: who there is to choose, and what the chosen one is doing."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QToolButton,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from .. import theme
from ..icons import icon_button, kind_icon
from ..plain_text import Elided, label
from ..play.moments import Agent, AgentGraph, Moment
from ..play.player import Player
from ..tabs import Tabs
from .cells import KEY, Cells, editable, put
from .marking import show_place
from .notes import Notes, Place
from .places import graph_at, name_of, source_of
from .watch_list import WatchList

_RELIST_MS = 1_000
_IDLE = "Play the game, and its agents are listed here."
_HINT = "Or click one in the viewport: while the game plays, with Ctrl."


class AgentPanel(QWidget):
    """While none is shown, or on a search, it lists agents: first those of the graph in front."""

    def __init__(self, player: Player, tabs: Tabs, notes: Notes) -> None:
        super().__init__()
        self._player, self._tabs = player, tabs
        self._agent: Agent | None = None
        self._shape: object = None  # of the tree's rows
        self._listed: object = None
        self._listed_at: int | None = None
        self._is_browsing = False
        self._unanswered, self._wants_first = 0, False  # Enter may be quicker than the list
        self.rows: dict[tuple[str, str, str], QTreeWidgetItem] = {}  # by graph, sort and name
        self.query = QLineEdit(placeholderText="Find an agent", maxLength=200)
        self.name, self.clear_button = Elided(), icon_button("close")
        self.clear_button.setToolTip("Choose none, and see all agents on the canvas again")
        self.keep_button = QToolButton()
        self.keep_button.setText("Choose")
        self.keep_button.setToolTip("It is shown because it has stopped. Stay with it afterwards")
        self.keep_button.clicked.connect(
            lambda: player.send("choose", agent=self._agent and self._agent.name)
        )
        self.list, self.tree = Cells(["", ""]), Cells(["", ""], typed_in=1)
        self.note = label(look="dim", wrap=True)
        self.watches = WatchList(tabs, notes)
        self._heading = QWidget()
        self._lay_out()
        self._relisting = QTimer(self, interval=_RELIST_MS)
        self._relisting.timeout.connect(self._relist)
        self._relisting.start()
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._choose_first)
        self.clear_button.clicked.connect(lambda: player.send("choose"))
        self.list.itemClicked.connect(self._choose)
        self.tree.itemClicked.connect(self._open)
        self.tree.typed.connect(self._set)
        for key, run in {"Down": self.list.setFocus, "Escape": self._end_search}.items():
            shortcut = QShortcut(QKeySequence(key), self.query, run)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        player.heard.connect(self._hear)

    def browse(self) -> None:
        """Lists the agents, also if one is chosen, and puts the cursor in the line."""
        self._is_browsing = True
        self.query.setFocus()
        self._search()

    def take(self, moment: Moment | None) -> None:
        """Shows the game as it is now."""
        agent = moment.agent if moment else None
        if agent and agent.name != (self._agent and self._agent.name):
            self._end_search()
        self._agent = agent
        if moment is None:
            self._listed = self._listed_at = None
            self._unanswered = 0
            self.list.clear()
            self.note.setText(_IDLE)
        if agent:
            self._describe(agent, is_chosen=bool(moment and moment.chosen == agent.name))
        self.watches.take(moment)
        self._arrange()
        if self._listed_at is None:
            self._relist()

    def showEvent(self, event: QShowEvent) -> None:
        self._relist()

    def _lay_out(self) -> None:
        for cells in (self.list, self.tree):
            cells.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.tree.setIndentation(10)
        self.tree.setExpandsOnDoubleClick(False)
        self.query.setObjectName("filter")
        self.note.setContentsMargins(8, 4, 8, 4)
        heading = QHBoxLayout(self._heading)
        heading.setContentsMargins(8, 0, 4, 2)
        heading.addWidget(self.name, 1)
        heading.addWidget(self.keep_button)
        heading.addWidget(self.clear_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self.query, self._heading, self.list, self.tree, self.note, self.watches):
            column.addWidget(widget, 1 if isinstance(widget, Cells) else 0)

    def _arrange(self) -> None:
        is_listing = self._agent is None or self._is_browsing or bool(self.query.text())
        for widget in (self.list, self.note):
            widget.setVisible(is_listing)
        for widget in (self._heading, self.tree):
            widget.setVisible(not is_listing)

    def _search(self) -> None:
        self._listed_at = None
        self._arrange()
        self._relist()

    def _end_search(self) -> None:
        self._is_browsing = False
        self.query.clear()
        self._arrange()

    def _relist(self) -> None:
        """Agents come and go as time passes."""
        player = self._player
        if self.list.isVisible() and player.moment and player.tick != self._listed_at:
            self._listed_at, self._unanswered = player.tick, self._unanswered + 1
            player.send("agents", match=self.query.text().strip())

    def _hear(self, message: dict[str, Any]) -> None:
        if message["is"] != "agents":
            return
        front = self._tabs.editor and source_of(self._tabs.editor)
        agents = sorted(message["agents"], key=lambda each: front not in each["sources"])
        if agents != self._listed:
            self._listed, scrolled = agents, self.list.verticalScrollBar().value()
            self.list.clear()
            for each in agents:
                row = QTreeWidgetItem(self.list)
                put(row, 0, each["name"])
                put(row, 1, ", ".join(map(name_of, each["sources"])), theme.DIM)
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)
        count, is_cut = len(message["agents"]), message["is_cut"]
        cut = f"The first {count} are listed. Type part of a name, such as #17. " * is_cut
        self.note.setText(cut + _HINT if count else "There is no such agent.")
        self._unanswered = max(0, self._unanswered - 1)
        if self._wants_first:
            self._choose_first()

    def _choose_first(self) -> None:
        self._wants_first = self._unanswered > 0
        if not self._wants_first and self.list.isVisible():
            self._choose(self.list.topLevelItem(0))

    def _choose(self, row: QTreeWidgetItem | None) -> None:
        if row:
            self._player.send("choose", agent=row.text(0))
            self._end_search()

    def _describe(self, agent: Agent, *, is_chosen: bool) -> None:
        self.name.show_text(agent.name + ", not there now" * (not agent.graphs), "heading")
        self.keep_button.setHidden(is_chosen)
        shape = [(each.name, each.source, list(each.variables)) for each in agent.graphs]
        if shape != self._shape:
            self._shape, self.rows = shape, {}
            self.tree.clear()
            for graph in agent.graphs:
                self._add(graph)
            self.tree.expandAll()
        for graph in agent.graphs:
            doing = ", ".join(graph.states or graph.running)
            running = f"Running: {', '.join(graph.running)}" * bool(graph.running)
            tip = "\n".join(filter(None, [", ".join(graph.states), running]))
            put(self.rows[graph.name, "graph", graph.source], 1, doing, theme.ACTIVE, tip)
            for name, text in graph.variables.items():
                put(self.rows[graph.name, "variable", name], 1, text)

    def _add(self, graph: AgentGraph) -> None:
        head = self.rows[graph.name, "graph", graph.source] = QTreeWidgetItem(self.tree)
        put(head, 0, name_of(graph.source), tip=f"{graph.name}\nClick to open {graph.source}")
        head.setFont(0, theme.font(12, bold=True))
        head.setData(0, KEY, graph.name)
        if file := graph_at(self._tabs.project, graph.source):
            head.setIcon(0, kind_icon(file.kind))
        for name in graph.variables:
            row = self.rows[graph.name, "variable", name] = editable(QTreeWidgetItem(head))
            put(row, 0, name, theme.DIM, f"{name}\nDouble click to change it")
            row.setData(0, KEY, graph.name)

    def _open(self, row: QTreeWidgetItem) -> None:
        graphs = self._agent.graphs if self._agent and row.parent() is None else []
        for graph in (each for each in graphs if each.name == row.data(0, KEY)):
            show_place(self._tabs, Place(graph.source, [*graph.states, *graph.running, ""][0]))

    def _set(self, row: QTreeWidgetItem, text: str) -> None:
        if text.strip():
            self._player.send("set", variable=row.text(0), to=text.strip(), graph=row.data(0, KEY))
