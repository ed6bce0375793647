"""Gives each scene's tab its editor. Until one comes to the front, nothing of that is loaded."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QMenu, QTabBar

from ...graph_editor import GraphEditor

if TYPE_CHECKING:
    from ...window import StudioWindow
    from ..rig.booth import Booth
    from ..rig.keying import Keying
    from .page import ScenePage
    from .painter import Painter

_MENU = (
    *("Add Node…", "Add Child…", "Attach Graph…", "", "Cut", "Copy", "Paste", "Duplicate"),
    *("Rename", "Delete", "", "Group", "Ungroup", "Hide or Show", "", "Frame Selection"),
    *("Enter Subgraph", "Override…", "", "Fit Box", "Fit Sphere", "Fit Capsule", "Fit Hull"),
    *("", "Anchor to Joint…", "Edit Bones"),
)


class Scenes(QObject):
    """Two small tabs, in the corner of the window's, choose between the editor and the canvas."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self.opens_editor = True  # or else the canvas, which needs no process
        self._painter: Painter | None = None
        self._pages: dict[GraphEditor, ScenePage | None] = {}
        self.switch = QTabBar()
        self.switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.switch.addTab("3D")
        self.switch.addTab("Nodes")
        self.switch.tabBarClicked.connect(lambda index: self.show_editor(index == 0))
        window.tabs.setCornerWidget(self.switch)
        self.menu = QMenu(window)
        # A tab that is only passed through starts nothing.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._open)
        window.tabs.shown.connect(self._follow)

    @property
    def painter(self) -> "Painter":
        """What draws all of the window's scenes."""
        if self._painter is None:
            from .painter import Painter

            self._painter = Painter(self)
            self._painter.logged.connect(self._window.log.add)
        return self._painter

    @property
    def editor(self) -> GraphEditor | None:
        """The tab in front, if it is a scene."""
        editor = self._window.tabs.editor
        return editor if editor and editor.document.graph.kind == "scene" else None

    @property
    def page(self) -> "ScenePage | None":
        """Its editor, unless it shows the canvas."""
        editor = self._window.tabs.editor
        page = self._pages.get(editor) if editor else None
        return page if editor and page is editor.page else None

    @property
    def front(self) -> "Booth | None":
        """The 3D view of the tab in front, which may be a clip's."""
        clip_page = self._window.clips.page
        return self.page.booth if self.page else cast("Booth | None", clip_page and clip_page.stage)

    @property
    def history(self) -> "Keying | None":
        """What takes Undo, while the newest edit is one that isn't keyed yet."""
        keying = booth.posing.keying if (booth := self.front) else None
        return keying if keying and (keying.can_undo or keying.can_redo) else None

    def show_editor(self, is_shown: bool) -> None:
        """Chooses what the scene in front shows."""
        if editor := self.editor:
            if editor not in self._pages:
                self._pages[editor] = None
                editor.destroyed.connect(lambda: self._forget(editor))
            if is_shown and self._pages[editor] is None:
                self._pages[editor] = self._page_for(editor)
            editor.show_page(self._pages[editor] if is_shown else None)

    def go_to(self, path: Path, node: str) -> None:
        """Opens any graph at a node. A scene's editor frames it."""
        if editor := self._window.tabs.open(path):
            editor.go_to(node)
            if self.opens_editor and self.editor:
                self._open()
            if (page := self.page) and node in page.scene.arrangement.names:
                page.view.frame([node])

    def hurry_assets(self) -> None:
        """See `AssetWatch.hurry`."""
        if self._painter:
            self._painter.assets.hurry()

    def close(self) -> None:
        """Ends the process."""
        if self._painter:
            self._painter.stop()

    def _follow(self) -> None:
        editor = self.editor
        self.switch.setVisible(editor is not None)
        self.switch.setCurrentIndex(0 if editor and editor.page else 1)
        if editor is None:
            if self.page and (other := self._window.tabs.editor):  # its kind has been changed
                other.show_page(None)
        elif editor not in self._pages and self.opens_editor:
            self._soon.start()

    def _open(self) -> None:
        if self.editor not in self._pages:
            self.show_editor(True)

    def _forget(self, editor: GraphEditor) -> None:
        del self._pages[editor]

    def _page_for(self, editor: GraphEditor) -> "ScenePage":
        from .page import ScenePage

        page, renames = ScenePage(self._window, editor), self._window.refactoring.renames
        page.renamed.connect(lambda old, new: renames.rename("nodes", old, new))
        page.opened.connect(self._enter)
        page.menu_requested.connect(self._offer_menu)
        return page

    def _enter(self, name: str) -> None:
        """A double click opens a node's graph, prefab or map, and otherwise frames it."""
        from ...commands.paths import paint_map_of

        page = self.page
        if page and not (self._window.refactoring.enter(name) or paint_map_of(self._window, name)):
            page.view.frame([name])

    def _offer_menu(self, at: QPoint) -> None:
        self._window.menus.refresh()
        self.menu.clear()
        for name in _MENU:
            if name:
                self.menu.addAction(self._window.menus.actions[name])
            else:
                self.menu.addSeparator()
        self.menu.popup(at)
