"""The main window: it puts the parts together, and holds no logic of its own."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from . import saving
from .commands import commands_of
from .dock_title import DockTitle
from .inspector.panel import Inspector
from .menus import Menus, enter_typing
from .open_project import OpenProject
from .panels.browser import Browser
from .panels.code import CodeView
from .panels.log import Log
from .panels.problems import Problems
from .plain_text import label
from .play.viewport import Viewport
from .playing import Playing
from .tabs import Tabs

_HINT = "Tab: add a node     Middle drag: pan     Wheel: zoom     Home: frame all"
_MESSAGE_MS = 8_000


class StudioWindow(QMainWindow):
    """One project."""

    new_requested = Signal()
    open_requested = Signal()

    def __init__(self, project: OpenProject) -> None:
        super().__init__()
        self.project = project
        project.setParent(self)
        self.tabs = Tabs(project)
        self.playing = Playing(project, self.tabs, self)
        self.browser = Browser(project, self.tabs)
        self.inspector = Inspector(self.tabs)
        self.viewport = Viewport(self.playing.player, self)
        self.problems = Problems(project, self.tabs)
        self.log = Log()
        self.code = CodeView(project, self.tabs)
        self.menus = Menus(self, self.tabs, commands_of(self))
        self.docks: dict[str, QDockWidget] = {}
        self._state = label(look="dim")

        self.setCentralWidget(self.tabs)
        self.menuBar().setNativeMenuBar(False)  # which would have no place for the toolbar
        self.menuBar().setCornerWidget(self.menus.toolbar)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(label(f"  {_HINT}", "dim"))
        self.statusBar().addPermanentWidget(self._state)
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 950)))
        self._arrange_docks()

        self.tabs.shown.connect(self._refresh)
        self.tabs.tabBarClicked.connect(lambda: enter_typing(self))
        self.tabs.opened.connect(self.start_renaming)
        self.tabs.refused.connect(self.say)
        self.problems.counted.connect(self._count_problems)
        self.playing.player.logged.connect(self.log.add)
        self.playing.player.faulted.connect(self.docks["Problems"].raise_)
        self.playing.player.state_changed.connect(self._refresh)
        project.recompile()

    def open_first_graphs(self) -> None:
        """Fills the tabs. A graph that can't be read is left to the list of problems."""
        for path in self.project.first_graphs():
            if self.project.unit(path).kind or path in self.project.documents:
                self.tabs.open(path)

    def say(self, text: str) -> None:
        """Shows a line in the status bar for a while."""
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def start_renaming(self) -> None:
        """Puts the cursor in the selected node's name."""
        self.docks["Inspector"].show()
        self.docks["Inspector"].raise_()
        self.inspector.start_renaming()

    def closeEvent(self, event: QCloseEvent) -> None:
        enter_typing(self)
        if saving.may_close(self, self.project.documents.values()):
            self.playing.player.stop()
        else:
            self.project.recompile()
            event.ignore()

    def _arrange_docks(self) -> None:
        top, right = Qt.DockWidgetArea.TopDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self.setCorner(Qt.Corner.TopRightCorner, right)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.menus.menus["View"].addSeparator()
        browser = self._dock("Project", self.browser, top)
        viewport = self._dock("Viewport", self.viewport, top)
        code = self._dock("Generated Code", self.code, top)
        inspector = self._dock("Inspector", self.inspector, right)
        problems = self._dock("Problems", self.problems, right)
        self.tabifyDockWidget(problems, self._dock("Log", self.log, right))
        problems.raise_()
        width, height = self.width(), self.height()
        self.resizeDocks([inspector], [max(300, width // 5)], across)
        shares = [round(width * share) for share in (0.105, 0.395, 0.295)]
        self.resizeDocks([browser, viewport, code], shares, across)
        self.resizeDocks([viewport], [round(height * 0.375)], down)
        self.resizeDocks([inspector, problems], [height * 3 // 4, height // 4], down)

    def _dock(self, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = self.docks[title] = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        dock.setTitleBarWidget(DockTitle(dock))
        dock.setWidget(widget)
        self.addDockWidget(area, dock)
        self.menus.menus["View"].addAction(dock.toggleViewAction())
        return dock

    def _count_problems(self, count: int) -> None:
        self.docks["Problems"].setWindowTitle(f"Problems ({count})" if count else "Problems")

    def _refresh(self) -> None:
        self.menus.refresh()
        self._state.setText(f"{self.playing.player.state.capitalize()}  ")
        self.setWindowTitle(f"{self.project.name}[*] - Wirework")
        self.setWindowModified(bool(self.project.unsaved_texts()))
