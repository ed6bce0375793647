"""The Bake dock. A bake goes on while another tab is in front."""

import importlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTreeWidgetItem, QWidget

from ....compiler.baking.results import KIND
from ....compiler.places import source_name
from ...graph_editor import GraphEditor
from ...menus import enter_typing
from ..network.widgets import say
from ..pages import Pages
from .baker import Baker, fault_line
from .looking import Looking, Question
from .marking import Remarks, marks_of
from .pages import ResultsPage, ValuePage

if TYPE_CHECKING:
    from ...window import StudioWindow

# What stands in for the Value page while a node of some type is selected: a module under
# `editors`, and its class, which is called with the window and closed with it.
NODE_TOOLS: dict[str, tuple[str, str]] = {
    "bake.move_islands": ("islands.panel", "IslandsPanel"),
    "bake.paint_weights": ("weights.panel", "WeightsPanel"),
}

LAYER = "bake"
_SIDE_BY_SIDE = 480
_PAUSE_MS = 60


class BakePanel(Pages):
    """Ties the bake, and the questions about the graph in front, to the window."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(_SIDE_BY_SIDE)
        self._window, self._project = window, window.project
        self.baker, self.looking = Baker(window.project, self), Looking(window.project, self)
        self.results, self.value = ResultsPage(), ValuePage()
        self.add("Results", self.results, 4)
        self.node_tools: dict[str, QWidget] = {}  # by node type
        self._beside = QStackedWidget()
        self._beside.addWidget(self.value)
        self.add("Value", self._beside, 5)
        self._remarks = Remarks()
        self._code: object = None  # that the remarks and the faults are about
        self._selected = ""
        self._is_closed = False
        self._then: Callable[[], object] | None = None
        self._asking = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._showing = QTimer(self, singleShot=True, interval=0)
        self._connect(window)
        self._show()

    @property
    def editor(self) -> GraphEditor | None:
        """The bake graph in front."""
        editor = self._window.tabs.editor
        return editor if editor and editor.document.graph.kind == KIND else None

    def bake(self, *, force: bool = False) -> None:
        """The graph in front."""
        if editor := self.editor:
            self._prepare()
            self.baker.bake(editor.document.path, force=force)

    def bake_all(self) -> None:
        """Every bake graph of the project."""
        self._prepare()
        self.baker.bake(self._project.root)

    def bake_before(self, results: list[Path], then: Callable[[], object]) -> None:
        """Makes some results, and goes on if that ends well. A bake in hand comes first."""
        self._prepare()
        self._then = partial(self.bake_before, results, then) if self.baker.is_running else then
        self.baker.bake(*results)

    def showEvent(self, event: QShowEvent) -> None:
        self._asking.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._is_closed = True
        for each in self.node_tools.values():
            each.close()
        self.looking.close()
        self.baker.worker.close()

    def _connect(self, window: "StudioWindow") -> None:
        self._asking.timeout.connect(self._ask)
        self._showing.timeout.connect(self._show)
        for signal in (window.tabs.shown, self._project.settled):
            signal.connect(self._asking.start)
        for each in (self.baker, self.looking):
            each.changed.connect(self._showing.start)
            each.worker.heard.connect(self._remarks.note)
            each.worker.printed.connect(window.log.add)
        self.baker.ended.connect(self._take_results)
        self.results.bake.clicked.connect(lambda: self.bake())
        self.results.bake_all.clicked.connect(self.bake_all)
        self.results.cancel.clicked.connect(self.baker.cancel)
        self.results.table.itemClicked.connect(self._go_to)
        self.value.run.clicked.connect(self._reach)

    def _prepare(self) -> None:
        enter_typing(self._window)
        self.show_page(self.results)
        self._follow_code()
        self._asking.start()
        QTimer.singleShot(0, self, self._window.menus.refresh)

    def _reach(self) -> None:
        if question := self.looking.question:
            self._prepare()
            self.baker.reach(question.graph, question.node)

    def _go_to(self, row: QTreeWidgetItem) -> None:
        if editor := self.editor:
            editor.go_to(row.data(0, Qt.ItemDataRole.UserRole))

    def _follow_code(self) -> object:
        code = self._window.playing.all_code()
        if code != self._code and not self.baker.is_running:
            self._code = code
            self._remarks.clear()
            self.baker.forget()
        return code

    def _ask(self) -> None:
        editor = self.editor
        if self._is_closed or editor is None:
            self.looking.ask(None)
            return
        selected = editor.selected_nodes()
        node = selected[0] if len(selected) == 1 else ""
        tool = self._tool_of(editor.document.graph.nodes[node].type) if node else None
        if (tool or self.value) is not self._beside.currentWidget():
            self._beside.setCurrentWidget(tool or self.value)
            self._splitter.setSizes([1, 9000] if tool else [4000, 5000])
        if node and node != self._selected and not self.baker.is_running:
            self.show_page(self._beside)
        self._selected, node = node, "" if tool else node
        code, may_run = self._follow_code(), not self.baker.is_running
        self.looking.ask(Question(editor.document.path, node, code, may_run))

    def _tool_of(self, node_type: str) -> QWidget | None:
        if node_type in NODE_TOOLS and node_type not in self.node_tools:
            module, name = NODE_TOOLS[node_type]
            tool = getattr(importlib.import_module(f"..{module}", __package__), name)
            self.node_tools[node_type] = tool(self._window)
            self._beside.addWidget(self.node_tools[node_type])
        return self.node_tools.get(node_type)

    def _take_results(self, is_whole: bool) -> None:
        """A result that is new is not yet among the files that the game and the views watch."""
        if self._is_closed:
            return
        window, project = self._window, self._project
        window.say(self.baker.message)
        window.menus.refresh()
        project.recompile()
        self._code = window.playing.all_code()
        window.playing.player.reload(project.unsaved_texts(), project.workspace)
        self._ask()
        self.looking.ask_again()
        then, self._then = self._then, None
        if then and is_whole:
            then()

    def _show(self) -> None:
        if self._is_closed:
            return
        question = self.looking.question
        self.results.show_bake(self.baker, self.looking.results)
        self._show_value(question)
        for editor in self._window.tabs.editors():
            if editor.document.graph.kind == KIND:
                self._mark(editor, bool(question and question.graph == editor.document.path))

    def _show_value(self, question: Question | None) -> None:
        looking, page, node = self.looking, self.value, question.node if question else ""
        source = source_name(question.graph, self._project.root) if question else ""
        reports = [("Report", e.text) for n, e in self._remarks.of(source, "report") if n == node]
        page.title.show_text(node or "Select a node to see its value.", "" if node else "dim")
        page.show_value(looking.picture, looking.facts + reports)
        is_slow = bool(node) and looking.ending == "cancelled"
        page.run.setVisible(is_slow)
        page.run.setEnabled(not self.baker.is_running)
        if looking.ending == "failed":
            say(page.note, fault_line(looking.faults), "error")
        elif is_slow:
            say(page.note, "Its value hasn't been worked out yet.", "dim")
        else:
            say(page.note, "Working…" * bool(node and not looking.ending), "dim")
        page.note.setVisible(bool(page.note.text()))

    def _mark(self, editor: GraphEditor, is_in_front: bool) -> None:
        path, graph = editor.document.path, editor.document.graph
        source, results = source_name(path, self._project.root), self.looking.results
        marks = marks_of(source, self._remarks, results * is_in_front, self.baker.running)
        editor.canvas.show_marks(LAYER, marks)
        found = dict.fromkeys([*self.baker.faults, *self.looking.faults])
        faults = [each for each in found if each.path == path and each.node in graph.nodes]
        self._project.set_preview_faults(path, faults + self._remarks.warnings(source, graph))
