"""Puts the browser's parts together, and keeps them in step with the disk."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from ...compiler.assets.views import moved
from ..docks import make_docks
from ..project_files import is_material
from .actions import Actions
from .browser import AssetBrowser
from .details import Details
from .entries import Listing
from .library import Library
from .material_graphs import open_as_graph
from .using import Using

if TYPE_CHECKING:
    from ..window import StudioWindow
    from .door import Assets

_HEIGHT = 0.27  # of the window's
_ABOVE = 0.24  # what the docks over the tabs shrink to


class Panels(QObject):
    """Assets goes under the tabs, and Asset is a tab beside the Inspector."""

    def __init__(self, window: "StudioWindow", assets: "Assets") -> None:
        super().__init__(assets)
        self._window, project = window, window.project
        self.filing, self._watcher = assets.filing, window.files.outside.watcher
        self.library, self.using = Library(project.root, self), Using(project, self)
        self.browser = AssetBrowser(project.root, self.library, self.using)
        self.details = Details(project.root, self.library, self.using, assets.history)
        self.details.sound.mute(window.muting.isChecked())
        window.muting.toggled.connect(self.details.sound.mute)
        self.actions = Actions(window, self)
        docks = make_docks(window, {"Assets": self.browser, "Asset": self.details}, {})
        self.dock, self.details_dock = docks.values()
        self.put_away()
        self._listed: object = None
        self._watcher.looked.connect(self._list)
        self.filing.arrived.connect(self._show_new)
        self.browser.selection_changed.connect(self._follow_selection)
        # Not on a press, which may begin a drag to the Inspector.
        self.browser.grid.clicked.connect(self._follow_click)
        self.details.text_requested.connect(window.tabs.open_script)
        self.details.graph_requested.connect(partial(open_as_graph, window))
        assets.history.changed.connect(self._follow_step)
        project.history.files_moved.connect(self._follow_moves)
        project.settled.connect(self._follow_selection)  # the settings' file may have changed
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)
        self._list()

    @property
    def has_keyboard(self) -> bool:
        """Whether either dock has."""
        focus = self._window.focusWidget()
        return bool(focus and any(d.isAncestorOf(focus) for d in (self.dock, self.details_dock)))

    def show(self) -> None:
        """The first time, it takes some room from the docks over the tabs."""
        window, down = self._window, Qt.Orientation.Vertical
        if window.dockWidgetArea(self.dock) == Qt.DockWidgetArea.NoDockWidgetArea:
            window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.dock)
            self.dock.show()
            sizes = {self.dock: _HEIGHT, window.docks["Viewport"]: _ABOVE}
            sizes = {dock: round(share * window.height()) for dock, share in sizes.items()}
            window.resizeDocks(list(sizes), list(sizes.values()), down)
        self.dock.show()
        self.dock.raise_()

    def show_details(self) -> None:
        """Brings the Asset dock to the front."""
        window, dock = self._window, self.details_dock
        if window.dockWidgetArea(dock) == Qt.DockWidgetArea.NoDockWidgetArea:
            dock.resize(window.docks["Inspector"].size())
            window.tabifyDockWidget(window.docks["Inspector"], dock)
            QTimer.singleShot(0, dock, dock.raise_)  # a new tab can't be raised yet
        dock.show()
        dock.raise_()

    def put_away(self) -> None:
        """Takes both docks out of the window's arrangement."""
        for dock in (self.dock, self.details_dock):
            dock.hide()
            self._window.removeDockWidget(dock)

    def close(self) -> None:
        """Ends the processes."""
        self.put_away()
        self.details.sound.player.close()
        self.library.close()
        self.using.close()

    def _list(self) -> None:
        files, folders = set(self._watcher.files), self._watcher.folders
        materials = {each for each in files if is_material(self._window.project.workspace, each)}
        if (files, folders, materials) != self._listed:
            self._listed = files, folders, materials
            self.library.forget(self.library.facts.keys() - files)
            self.details.listing = Listing(self._window.project.root, files, folders, materials)
            self.browser.show_listing(self.details.listing)

    def _show_new(self, paths: list[Path]) -> None:
        """A folder that was dropped is selected, and not what is in it."""
        here = self.browser.folder
        inside = [path.relative_to(here) for path in paths if here in path.parents]
        self.browser.reveal([here / each.parts[0] for each in inside] or paths)

    def _follow_selection(self) -> None:
        self.details.show_entries(self.browser.grid.selected())

    def _follow_click(self) -> None:
        if any(each.is_file for each in self.details.entries):
            self.show_details()

    def _follow_step(self) -> None:
        self.library.watch.hurry()
        self._follow_selection()

    def _follow_moves(self, moves: Mapping[Path, Path]) -> None:
        chosen = {moved(each.path, moves) for each in self.browser.grid.selected()}
        self.browser.folder = moved(self.browser.folder, moves)

        def select() -> None:
            self._watcher.look()
            self.browser.grid.select(chosen)

        QTimer.singleShot(0, self, select)  # once the open files have been followed too

    def _follow_focus(self, _: QWidget | None, focus: QWidget | None) -> None:
        """Work in a tab brings the Inspector back."""
        window, inspector = self._window, self._window.docks["Inspector"]
        if not (focus and window.isVisible()):
            return
        window.menus.refresh()  # Undo may now be another's
        is_hiding = inspector in window.tabifiedDockWidgets(self.details_dock)
        if is_hiding and window.tabs.isAncestorOf(focus):
            inspector.raise_()
