"""The main window: it puts the parts together, and holds no logic of its own."""

from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMenu

from . import remembered
from .assets.door import Assets
from .bench.panel import WIDTH, Bench
from .commands import commands_of
from .commands.fuzzy import type_rules_of
from .commands.paths import paint_map_of
from .debugger.debugging import Debugging
from .docks import arrange, make_docks, widen
from .editors.audio.muting import Muting
from .editors.clip.clips import Clips
from .editors.render.looking import Looking
from .editors.render.renderers_panel import RenderersPanel
from .editors.render.shader_panel import ShaderPanel
from .editors.scene.scenes import Scenes
from .editors.screen.screens import Screens
from .editors.tools import Tools
from .files_keeper import Files
from .going import go_to, open_paths, path_in_front
from .headroom import Headroom
from .inspector.panel import Inspector
from .menus import Menus, enter_typing
from .new_graph import NewGraphDialog
from .open_project import OpenProject
from .panels.browser import Browser
from .panels.code import CodeView
from .panels.find import Find
from .panels.log import Log
from .panels.palette import Palette
from .panels.plot import Plot
from .panels.problems import Problems
from .plain_text import label
from .play.overlay import LayerButton
from .play.size_field import SizeField
from .play.viewport import Viewport
from .playing import Playing
from .project_files import sort_of
from .quick_pick import QuickPick
from .refactoring.actions import Refactoring
from .review.reviewing import Reviewing
from .saving import is_unsaved
from .tabs import Tabs

_HINT = "Tab: add a node     Middle drag: pan     Home: frame all     Ctrl+Shift+P: all commands"
_SCENE_HINT = "Tab: add     Right drag: orbit     Middle drag: pan     W E R: move, rotate, scale"
_CLIP_HINT = "Space: play     K: insert a key     T: add a track     C: curves     Home: frame all"
_SCREEN_HINT = "Tab: add     Esc: select the parent     Middle drag: pan     Ctrl+Enter: try it"
_MESSAGE_MS = 8_000


class StudioWindow(QMainWindow):
    """One project."""

    new_requested = Signal()
    open_requested = Signal()
    path_requested = Signal(object)
    trace_requested = Signal(object)
    start_page_requested = Signal()

    def __init__(self, project: OpenProject) -> None:
        super().__init__()
        self.project = project
        project.setParent(self)
        self._asked_for = list(project.documents)
        self.tabs = Tabs(project)
        self.playing = Playing(project, self.tabs, self)
        self.muting = Muting(self.playing.player)
        self.browser = Browser(project, self.tabs)
        self.node_palette = Palette(project, self.tabs)
        self.finder = Find(project, self.tabs)
        self.inspector = Inspector(self.tabs)
        self.viewport = Viewport(self.playing.player, self)
        project.changed.connect(lambda: self.viewport.invite_to(project.workspace.project))
        self.debugging = Debugging(self)
        self.picture_size = SizeField()
        self.layers = LayerButton(self.playing.player)
        self.bench = Bench(project, self.tabs, self.playing)
        self.problems = Problems(project, self.tabs)
        self.log = Log()
        self.code = CodeView(project, self.tabs)
        self.plot = Plot(project, self.playing, self.tabs)
        self.looking = Looking(self)
        self.renderers = RenderersPanel(self.tabs)
        self.shader = ShaderPanel(self.tabs)
        self.review = Reviewing(self)
        self.quick_pick = QuickPick(self)
        panels = {
            "Project": self.browser,
            "Palette": self.node_palette,
            "Find": self.finder,
            "Review": self.review.panel,
            "Viewport": self.debugging.stage,
            "Try": self.bench,
            "Generated Code": self.code,
            "Plot": self.plot,
            "Image": self.looking.image,
            "Passes": self.looking.passes,
            "Renderers": self.renderers,
            "Shader": self.shader,
            "Inspector": self.inspector,
            "Problems": self.problems,
            "Log": self.log,
        }
        self.docks = make_docks(self, panels, {"Viewport": [self.layers, self.picture_size]})
        self.looking.follow_docks()
        self.clips = Clips(self)
        self.headroom = Headroom(self)  # before the tools, so the docks are back when one comes
        self.tools = Tools(self)
        self.refactoring = Refactoring(self)
        self.scenes = Scenes(self)
        self.screens = Screens(self)
        self.files = Files(self)
        self.assets = Assets(self)
        self.menus = Menus(self, self.tabs, commands_of(self))
        self._hint, self._state = label(look="dim"), label(look="dim")
        self._lay_out()
        self._connect()
        project.recompile()

    def open_first_graphs(self) -> None:
        """Fills the tabs as they were left. A graph that can't be read is left to Problems."""
        project = self.project
        former = remembered.saved_tabs(project.root) if project.workspace.project else []
        with self.tabs.opening_several():
            for path in [*former, *self._asked_for] if former else project.first_graphs():
                if sort_of(path) != "graph" or path in project.documents or project.unit(path).kind:
                    go_to(self.tabs, path)
        # Noted as they change, and not only at the end, so that they outlast a crash.
        self.tabs.currentChanged.connect(self._remember_tabs)
        self.assets.restore()

    def say(self, text: str) -> None:
        """Shows a line in the status bar for a while."""
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def show_dock(self, title: str) -> None:
        """Brings a dock into view, also if it is closed or behind another."""
        self.docks[title].show()
        self.docks[title].raise_()

    def reset_docks(self) -> None:
        """Puts every dock back in its first place."""
        self.headroom.give_back()
        self.tools.put_away()
        self.assets.put_away()
        self.looking.meter.put_away()
        arrange(self, self.docks)
        self.tools.follow()

    def start_renaming(self) -> None:
        """Puts the cursor in the selected node's name."""
        self.show_dock("Inspector")
        self.inspector.start_renaming()

    def try_graph(self) -> None:
        """Runs the graph in front alone."""
        self.show_dock("Try")
        self.bench.start()

    def new_graph(self, folder: Path | None = None) -> None:
        """Asks for a kind and a name, and opens the new graph."""
        dialog = NewGraphDialog(self, self.project, folder)
        if dialog.exec() and dialog.path:
            self.tabs.open(dialog.path)
        dialog.deleteLater()

    def closeEvent(self, event: QCloseEvent) -> None:
        enter_typing(self)
        self._remember_tabs()
        if self.files.may_close():
            self.headroom.give_back()
            self.clips.close()
            self.tools.close()
            self.scenes.close()
            self.screens.close()
            self.assets.close()
            self.project.materials.worker.stop()
            remembered.save_arrangement(self)
            self.playing.player.stop()
            self.bench.trial.stop()
            self.inspector.relief.stop()
            self.project.drafts.close()
        else:
            self.project.recompile()
            event.ignore()

    def _lay_out(self) -> None:
        self.setCentralWidget(self.tabs)
        self.menuBar().setNativeMenuBar(False)  # which would have no place for the toolbar
        self.menuBar().setCornerWidget(self.menus.toolbar)
        self.menus.add_recent("Open…", self.path_requested.emit)
        docks = QMenu("Docks", self)
        docks.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        docks.addAction(self.tools.action)
        self.menus.menus["View"].insertMenu(self.menus.actions["Reset Docks"], docks)
        actions = self.menus.actions  # the Node menu is also a node's context menu
        self.menus.menus["Node"].insertActions(
            actions["Duplicate"], [actions["Cut"], actions["Copy"]]
        )
        self.menus.fold("Node", "Align", "Align ", "Distribute ")
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self._hint)
        self.statusBar().addPermanentWidget(self.assets.button)
        self.statusBar().addPermanentWidget(self.muting)
        self.statusBar().addPermanentWidget(self._state)
        self.resize(self.screen().availableSize().boundedTo(QSize(1600, 950)))
        remembered.restore_geometry(self)
        self.reset_docks()
        remembered.restore_docks(self)

    def _connect(self) -> None:
        self.tabs.shown.connect(self._refresh)
        self.tabs.tabBarClicked.connect(lambda: enter_typing(self))
        self.tabs.opened.connect(self._enter)
        self.tabs.code_requested.connect(self._edit_code)
        self.tabs.refused.connect(self.say)
        self.tabs.menu_requested.connect(lambda at: self.menus.menus["Node"].popup(at))
        self.browser.new_graph_requested.connect(self.new_graph)
        self.browser.new_type_requested.connect(self.menus.actions["New Node Type…"].trigger)
        self.browser.rename_requested.connect(self.refactoring.rename_file)
        self.browser.asset_requested.connect(self.assets.reveal)
        self.browser.pipeline_requested.connect(self.refactoring.use_as_pipeline)
        self.plot.picks_offered.connect(self.quick_pick.open)
        self.picture_size.chosen.connect(self.viewport.fix_size)
        self.picture_size.refused.connect(self.say)
        self.bench.trial.restarted.connect(lambda: widen(self, self.docks, "Try", WIDTH))
        self.problems.counted.connect(self._count_problems)
        self.playing.player.logged.connect(self.log.add)
        self.playing.player.faulted.connect(self.docks["Problems"].raise_)
        self.playing.player.state_changed.connect(self._refresh)
        self.playing.player.state_changed.connect(self._reveal_game)

    def _reveal_game(self, state: str) -> None:
        dock = self.docks["Viewport"]
        is_away = dock.isHidden() or self.docks["Try"] in self.tabifiedDockWidgets(dock)
        is_previewing = state == "paused" and self.playing.player.picture is None
        if is_away and (state == "playing" or is_previewing):
            self.show_dock("Viewport")

    def _enter(self, name: str) -> None:
        if not (
            self.refactoring.enter(name) or paint_map_of(self, name) or type_rules_of(self, name)
        ):
            self.start_renaming()

    def _edit_code(self, node: str, port: str) -> None:
        if not type_rules_of(self, node):
            self.show_dock("Shader")
            self.shader.edit(node, port)

    def _remember_tabs(self) -> None:
        if self.project.workspace.project and self.isVisible():
            tabs = self.tabs
            remembered.save_tabs(self.project.root, open_paths(tabs), path_in_front(tabs))

    def _count_problems(self, count: int) -> None:
        self.docks["Problems"].setWindowTitle(f"Problems ({count})" if count else "Problems")

    def _refresh(self) -> None:
        self.menus.refresh()
        hint = _CLIP_HINT if self.clips.page else _SCENE_HINT if self.scenes.page else _HINT
        self._hint.setText(f"  {_SCREEN_HINT if self.screens.page else hint}")
        self._state.setText(f"{self.playing.player.state.capitalize()}  ")
        self.setWindowTitle(f"{self.project.name}[*] - Wirework")
        self.setWindowModified(any(map(is_unsaved, self.project.open_files())))
