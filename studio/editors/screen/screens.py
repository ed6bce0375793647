"""Gives each screen's tab its Layout page. Until one is in front, nothing of that is loaded."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QTabBar, QWidget

from ...graph_editor import GraphEditor

if TYPE_CHECKING:
    from ...window import StudioWindow
    from .page import ScreenPage
    from .preview import Preview


class Screens(QObject):
    """Two small tabs, where a scene has its own, choose between the page and the canvas."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self._preview: Preview | None = None
        self._pages: dict[GraphEditor, ScreenPage | None] = {}
        self.switch = QTabBar()
        self.switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.switch.addTab("Layout")
        self.switch.addTab("Nodes")
        self.switch.tabBarClicked.connect(lambda index: self.show_page(index == 0))
        row = QHBoxLayout(corner := QWidget())
        row.setContentsMargins(0, 0, 0, 0)
        window.tabs.setCornerWidget(corner)
        row.addWidget(window.scenes.switch)
        row.addWidget(self.switch)
        # A tab that is only passed through starts nothing.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._open)
        window.tabs.shown.connect(self._follow)

    @property
    def editor(self) -> GraphEditor | None:
        """The tab in front, if it is a screen."""
        editor = self._window.tabs.editor
        return editor if editor and editor.document.graph.kind == "screen" else None

    @property
    def page(self) -> "ScreenPage | None":
        """Its page, unless it shows the canvas."""
        editor = self._window.tabs.editor
        page = self._pages.get(editor) if editor else None
        return page if editor and page is editor.page else None

    def show_page(self, is_shown: bool) -> None:
        """Chooses what the screen in front shows."""
        if editor := self.editor:
            if editor not in self._pages:
                self._pages[editor] = None
                editor.destroyed.connect(lambda: self._pages.pop(editor))
            if is_shown and self._pages[editor] is None:
                self._pages[editor] = self._page_for(editor)
            left = None if is_shown else self.page
            editor.show_page(self._pages[editor] if is_shown else None)
            if left and left.screen_file.take_reshaped():
                # The canvas has placed new widgets one by one, unseen.
                editor.canvas.mirror.placement.forget()
                editor.refresh()
                editor.canvas.frame_boxes()

    def close(self) -> None:
        """Ends the process."""
        if self._preview:
            self._preview.close()

    def _follow(self) -> None:
        editor = self.editor
        self.switch.setVisible(editor is not None)
        self.switch.setCurrentIndex(0 if editor and editor.page else 1)
        if editor is None:
            if self.page and (other := self._window.tabs.editor):  # its kind has been changed
                other.show_page(None)
        elif editor not in self._pages and self._window.scenes.opens_editor:
            self._soon.start()
        elif page := self.page:
            page.view.refresh()

    def _open(self) -> None:
        if self.editor not in self._pages:
            self.show_page(True)

    def _page_for(self, editor: GraphEditor) -> "ScreenPage":
        from .page import ScreenPage
        from .preview import Preview

        if self._preview is None:
            self._preview = Preview(self._window, self)
            self._preview.follow()
        return ScreenPage(self._window, editor, self._preview)
