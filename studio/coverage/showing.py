"""Keeps the Coverage dock and the canvases' marks in step with the last run of the tests."""

import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from ...compiler.coverage import results, wording
from ...compiler.coverage.collecting import digests_in
from ...compiler.coverage.results import Coverage, Item
from ...compiler.finding import source_name
from ...graphs import GraphError, GraphFile
from .. import theme
from ..docks import make_docks
from ..review.reviewing import go_to_marked
from ..saving import is_unsaved
from .marking import LAYER, MISSED_COLOR, marks_of, things_of
from .panel import CoveragePanel, Row
from .running import TestRun

if TYPE_CHECKING:
    from ..window import StudioWindow

_LOOK_MS = 500
_WIDTH = 320
_NONE_YET = "Run the tests, to see what they never reach."


class Showing(QObject):
    """While it is switched off, it does no work."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._tabs, self._root = window, window.tabs, window.project.root
        self.panel, self.run = CoveragePanel(), TestRun(self._root, self)
        self.dock = make_docks(window, {"Coverage": self.panel}, {})["Coverage"]
        self.is_on = False
        self._coverage: Coverage | None = None
        self._fault = ""
        self._version: object = None  # of the file
        self._saved: dict[str, str] = {}  # the graphs' digests
        self._shown: list[object] = []
        # A watcher would lose the file each time that it is replaced, or build/ is cleared.
        self._looking = QTimer(self, interval=_LOOK_MS)
        self._looking.timeout.connect(self._look)
        self._tabs.shown.connect(self._follow)
        window.project.settled.connect(self._settle)
        self.run.printed.connect(window.log.add)
        self.run.ended.connect(self._end_run)
        self.panel.button.clicked.connect(
            lambda: self.run.stop() if self.run.is_running else self.run_tests()
        )
        window.installEventFilter(self)

    def switch(self, is_on: bool) -> None:
        """Paints the marks and brings the dock up, or takes both away."""
        window, self.is_on = self._window, is_on
        window.menus.actions["Show Coverage"].setChecked(is_on)
        self._version, self._shown = (), []
        if not is_on:
            self._looking.stop()
            self.dock.hide()
            for editor in self._tabs.editors():
                editor.canvas.show_marks(LAYER, {})
            return
        if window.dockWidgetArea(self.dock) == Qt.DockWidgetArea.NoDockWidgetArea:
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.dock)
            window.tabifyDockWidget(window.docks["Palette"], self.dock)
            window.resizeDocks([self.dock], [_WIDTH], Qt.Orientation.Horizontal)
        self.dock.show()
        QTimer.singleShot(0, self, self.dock.raise_)  # a new tab can't be raised yet
        self._looking.start()
        self._look()

    def run_tests(self) -> None:
        """On the files as they are saved."""
        window = self._window
        if any(map(is_unsaved, window.project.open_files())):
            window.log.add("The tests read the saved files, so unsaved edits aren't tested.")
        window.show_dock("Log")
        self.switch(True)
        self.panel.button.setText("Stop Tests")
        self.run.start()
        window.menus.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # closed, not minimised
            self.run.stop()
        return False

    def _end_run(self, told: str) -> None:
        self.panel.button.setText("Run Tests")
        self._window.say(told)
        self._window.menus.refresh()
        if self.is_on:
            self._look()

    def _look(self) -> None:
        path = results.file_of(self._root)
        try:
            state = os.stat(path)
            version = state.st_mtime_ns, state.st_size, state.st_ino
        except OSError:
            version = None
        if version != self._version:
            self._version, self._coverage, self._fault = version, None, ""
            try:
                self._coverage = results.read(path) if version else None
            except GraphError as error:
                self._fault = f"{path.name}: {error.diagnostics[0].message}"
            self._settle()

    def _settle(self) -> None:
        if self.is_on:
            self._saved = digests_in(self._root)
            self._list()
            self._shown = []
            self._follow()

    def _follow(self) -> None:
        """Only the graph in front is painted at each edit. The list waits for a pause."""
        if not (self.is_on and (editor := self._tabs.editor)):
            return
        shown = [editor, editor.document.graph, editor.diagram]
        if not (self._shown and all(a is b for a, b in zip(shown, self._shown, strict=True))):
            self._shown = shown
            graphs = self._coverage.graphs if self._coverage else {}
            graph = graphs.get(source_name(editor.document.path, self._root))
            editor.canvas.show_marks(LAYER, marks_of(editor, graph) if graph else {})

    def _list(self) -> None:
        if (coverage := self._coverage) is None:
            self.panel.show_rows(self._fault or _NONE_YET, "", [], is_fault=bool(self._fault))
            return
        documents = self._window.project.documents
        opened = {source_name(path, self._root): each.graph for path, each in documents.items()}
        edited = [
            source
            for source, graph in coverage.graphs.items()
            if graph.digest != self._digest(source, opened.get(source))
        ]
        rows = [
            Row(
                (f"{source}:{item.line}" if item else source) + " (edited)" * (source in edited),
                text,
                MISSED_COLOR if item or graph.never_ran else theme.DIM,
                functools.partial(self._go_to, self._root / source, item),
            )
            for source, graph in coverage.graphs.items()
            for item, text in wording.misses(graph)
        ]
        reached, measured = results.share(coverage.items)
        summary = f"The tests reached {reached} of {measured} ({wording.percent(coverage.items)})."
        stale = [f"Edited since the tests ran: {', '.join(edited)}."] * bool(edited)
        warning = " ".join([*stale, *wording.caveats(coverage)])
        self.panel.show_rows(summary if measured else "There is nothing to reach.", warning, rows)

    def _digest(self, source: str, opened: GraphFile | None) -> str:
        return results.digest_of(opened) if opened else self._saved.get(source, "")

    def _go_to(self, path: Path, item: Item | None) -> None:
        if not (editor := self._tabs.open(path)) or item is None:
            return
        if things := things_of(editor, item):
            go_to_marked(editor, item.node, things)
        else:
            self._window.say("That has been changed or removed since the tests ran.")
