"""The project's files, in their folders."""

import os
from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QBrush, QColor, QContextMenuEvent, QDesktopServices
from PySide6.QtWidgets import QApplication, QMenu, QTreeWidgetItem

from ...compiler.finding import source_name, stem_of
from .. import theme
from ..editors.paths.map_file import is_map
from ..going import go_to, path_in_front
from ..icons import file_icon, icon
from ..open_project import OpenProject
from ..plain_text import tooltip
from ..play.flattened import pipeline_of
from ..project_files import files_of, sort_of
from ..tabs import Tabs
from .dragging_tree import DraggingTree

_PATH = Qt.ItemDataRole.UserRole
MOST_ASSETS = 100  # of one folder. Rows for thousands would take too long to make


class Browser(DraggingTree):
    """A click or Enter opens a graph, a script or a map. A file with errors is red."""

    new_graph_requested = Signal(object)  # in a folder, or None for the usual one
    new_type_requested = Signal()
    rename_requested = Signal(object)  # a path
    pipeline_requested = Signal(object)  # a graph's
    asset_requested = Signal(object)  # a file or a folder, to show in the asset browser

    def __init__(self, project: OpenProject, tabs: Tabs) -> None:
        super().__init__()
        self._project, self._tabs = project, tabs
        self._listed: dict[Path, str] = {}
        self._folders: dict[tuple[str, ...], QTreeWidgetItem] = {}
        self.files: dict[Path, QTreeWidgetItem] = {}
        self._faulty: set[Path] = set()
        self.menu = QMenu(self)
        self.currentItemChanged.connect(self._color_selected)
        self.itemClicked.connect(self._open)
        self.itemActivated.connect(self._open)
        self.itemDoubleClicked.connect(self._show_asset)
        project.settled.connect(self._refresh)
        tabs.currentChanged.connect(self._follow)
        self._refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        item, root = self.itemAt(event.pos()), self._project.root
        path = Path(item.data(0, _PATH)) if item else root
        folder = path.parent if path in self.files else path
        menu = self.menu
        menu.clear()
        if path in self.files and sort_of(path) != "asset":
            menu.addAction("Open", lambda: go_to(self._tabs, path))
        elif path in self.files and is_map(path):
            menu.addAction("Open as Path Map", lambda: go_to(self._tabs, path))
        if path in self.files and sort_of(path) == "asset":
            menu.addAction("Show in Asset Browser", lambda: self.asset_requested.emit(path))
        menu.addAction(
            "New Graph…", lambda: self.new_graph_requested.emit(None if folder == root else folder)
        )
        if self._project.workspace.project:
            menu.addAction("New Node Type…", self.new_type_requested.emit)
        if item and sort_of(path) in ("graph", "asset"):
            menu.addAction("Rename…", lambda: self.rename_requested.emit(path))
        if self._is_pipeline(path):
            use = menu.addAction("Use as Pipeline", lambda: self.pipeline_requested.emit(path))
            use.setEnabled(source_name(path, root) != pipeline_of(self._project.workspace))
        menu.addSeparator()
        if item:
            written = source_name(path, root)
            menu.addAction("Copy Path", lambda: QApplication.clipboard().setText(written))
        url = QUrl.fromLocalFile(str(folder))
        menu.addAction("Reveal in File Manager", lambda: QDesktopServices.openUrl(url))
        menu.popup(event.globalPos())

    def _is_pipeline(self, path: Path) -> bool:
        workspace = self._project.workspace
        is_render = (
            workspace.project
            and self._listed.get(path)
            and workspace.compile(path).kind == "render"
        )
        return bool(is_render) and "screen" in workspace.graph(path).outputs

    def _refresh(self) -> None:
        project = self._project
        listed = {
            path: project.unit(path).kind if sort_of(path) == "graph" else ""
            for path in files_of(project.workspace, MOST_ASSETS)
        }
        if listed != self._listed:
            self._listed = listed
            self._fill()
        faulty = self._faulty = {
            fault.path for fault in project.problems() if fault.severity == "error"
        }
        for path, item in self.files.items():
            item.setForeground(0, QBrush(QColor(theme.ERROR)) if path in faulty else QBrush())
        self._color_selected()

    def _color_selected(self) -> None:
        """The theme's colour for a selected row wins over the row's own."""
        item = self.currentItem()
        is_faulty = item is not None and Path(item.data(0, _PATH)) in self._faulty
        look = f"QTreeView::item:selected {{ color: {theme.ERROR} }}" * is_faulty
        if look != self.styleSheet():
            self.setStyleSheet(look)

    def _fill(self) -> None:
        root, scrolled = self._project.root, self.verticalScrollBar().value()
        were_open = {parts: item.isExpanded() for parts, item in self._folders.items()}
        sources = {path: source_name(path, root) for path in self._listed}
        places = {path: tuple(source.split("/")[:-1]) for path, source in sources.items()}
        # Folders of graphs and node types come first, and start open.
        main = {p[:1] for path, p in places.items() if sort_of(path) == "graph"} | {("nodes",)}
        self._folders, self.files = {}, {}
        self.clear()
        for path in sorted(places, key=lambda p: (not places[p], places[p][:1] not in main)):
            parts, parent = places[path], self.invisibleRootItem()
            for depth, name in enumerate(parts, 1):
                if (key := parts[:depth]) not in self._folders:
                    folder = self._folders[key] = self.row(parent, name)
                    folder.setIcon(0, icon("folder", theme.FAINT))
                    folder.setData(0, _PATH, os.path.join(root, *key))
                    folder.setExpanded(were_open.get(key, key[:1] in main))
                parent = self._folders[key]
            kind, source = self._listed[path], sources[path]
            is_graph = sort_of(path) == "graph"
            dragged = source * (sort_of(path) in ("graph", "asset"))
            item = self.row(parent, stem_of(path) if is_graph else path.name, dragged)
            item.setIcon(0, file_icon(sort_of(path), kind))
            item.setToolTip(0, tooltip(source, kind))
            item.setData(0, _PATH, str(path))
            self.files[path] = item
        counts = Counter(parts for path, parts in places.items() if sort_of(path) == "asset")
        for parts in (parts for parts, count in counts.items() if count == MOST_ASSETS):
            more = self.row(self._folders.get(parts, self.invisibleRootItem()), "Show all…")
            more.setData(0, _PATH, os.path.join(root, *parts))
        self._follow()
        self.verticalScrollBar().setValue(scrolled)

    def _follow(self) -> None:
        if (path := path_in_front(self._tabs)) and (item := self.files.get(path)):
            self.setCurrentItem(item)

    def _show_asset(self, item: QTreeWidgetItem) -> None:
        path = Path(item.data(0, _PATH))
        if path in self.files and sort_of(path) == "asset" and not is_map(path):
            self.asset_requested.emit(path)

    def _open(self, item: QTreeWidgetItem) -> None:
        if (path := Path(item.data(0, _PATH))) in self.files:
            go_to(self._tabs, path)
        elif not item.childCount():
            self.asset_requested.emit(path)
