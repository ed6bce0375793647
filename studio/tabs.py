"""The tabs of open graphs, scripts and path maps."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, QSignalBlocker, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTabBar, QTabWidget

from ..compiler.finding import stem_of
from ..compiler.places import why_read_only
from ..graphs import Document, GraphError
from . import saving
from .editors.paths.editor import MapEditor
from .editors.terrain.first_strokes import clear_away, note_saved
from .graph_editor import GraphEditor
from .icons import file_icon, icon_button, kind_icon
from .open_project import OpenFile, OpenProject
from .plain_text import ask, caption, tell, tooltip
from .scripts.editor import ScriptEditor
from .scripts.languages import GLSL, TOML
from .scripts.script import Script

Editor = GraphEditor | ScriptEditor | MapEditor
_SORTS = {GLSL: "shader", TOML: "settings"}


def file_of(editor: Editor) -> OpenFile:
    """What a tab shows."""
    if isinstance(editor, MapEditor):
        return editor.file
    return editor.document if isinstance(editor, GraphEditor) else editor.script


def files_of(editor: Editor) -> list[OpenFile]:
    """All that is saved with a tab."""
    if not isinstance(editor, GraphEditor):
        return [file_of(editor)]
    strokes = (each for each in editor.project.strokes.values() if each.scene is editor.document)
    return [editor.document, *editor.companions, *strokes]


class Tabs(QTabWidget):
    """Only the tab in front is kept up to date. Most signals are those of its editor."""

    shown = Signal()
    refused = Signal(str)
    opened = Signal(str)
    code_requested = Signal(str, str)
    menu_requested = Signal(QPoint)
    typed = Signal()  # in a script, or painted on a map
    written = Signal()  # files have been saved or closed, or a map opened

    def __init__(self, project: OpenProject) -> None:
        super().__init__(movable=True)
        self.project = project
        project.changed.connect(self._refresh)
        self.currentChanged.connect(self._refresh)

    @property
    def front(self) -> Editor | None:
        """The tab in front."""
        widget = self.currentWidget()
        return widget if isinstance(widget, Editor) else None

    @property
    def editor(self) -> GraphEditor | None:
        """The tab in front, if it is a graph."""
        return front if isinstance(front := self.front, GraphEditor) else None

    @property
    def script_editor(self) -> ScriptEditor | None:
        """The tab in front, if it is a script."""
        return front if isinstance(front := self.front, ScriptEditor) else None

    @property
    def map_editor(self) -> MapEditor | None:
        """The tab in front, if it is a path map."""
        return front if isinstance(front := self.front, MapEditor) else None

    def pages(self) -> list[Editor]:
        """Every tab, from left to right."""
        return [each for each in map(self.widget, range(self.count())) if isinstance(each, Editor)]

    def editors(self) -> list[GraphEditor]:
        """The graphs' tabs, from left to right."""
        return [page for page in self.pages() if isinstance(page, GraphEditor)]

    @contextlib.contextmanager
    def opening_several(self) -> Iterator[None]:
        """Only the tab that ends in front is drawn, and followed by the docks."""
        with QSignalBlocker(self):
            yield
        self.currentChanged.emit(self.currentIndex())
        if self.project.maps:
            self.written.emit()

    def open(self, path: Path) -> GraphEditor | None:
        """Brings a graph to the front, or says why it can't be read."""
        try:
            document = self.project.open(path)
        except GraphError as error:
            if not path.is_file():
                tell(self, str(error))
            elif ask(self, str(error), "Open as Text", "OK") == "Open as Text":
                self.open_script(path, error.diagnostics[0].line)
            return None
        editor = next((each for each in self.editors() if each.document is document), None)
        if editor is None:
            self._lock_graphs()
            editor = GraphEditor(self.project, document)
            editor.shown.connect(self.shown)
            editor.refused.connect(self.refused)
            editor.opened.connect(self.opened)
            editor.code_requested.connect(self.code_requested)
            editor.menu_requested.connect(self.menu_requested)
            editor.companion_edited.connect(self._follow_typing)
            editor.companion_opened.connect(self.written)  # so that its file is watched
            self._add(editor, kind_icon(document.graph.kind))
        self.setCurrentWidget(editor)
        editor.setFocus()
        return editor

    def open_script(self, path: Path, line: int | None = None) -> ScriptEditor | None:
        """Brings a text file to the front, or says why it can't be read."""
        try:
            script = self.project.open_script(path)
        except GraphError as error:
            tell(self, str(error))
            return None
        scripts = (page for page in self.pages() if isinstance(page, ScriptEditor))
        editor = next((each for each in scripts if each.script is script), None)
        if editor is None:
            editor = ScriptEditor(self.project, script)
            editor.edited.connect(self._follow_typing)
            self._add(editor, file_icon(_SORTS.get(editor.area.language, "python")))
        self.setCurrentWidget(editor)
        editor.setFocus()
        if line:
            editor.area.go_to(line)
        return editor

    def open_map(self, path: Path) -> MapEditor | None:
        """Brings an image to the front as a path map, or says why it can't be read."""
        try:
            file = self.project.open_map(path)
        except GraphError as error:
            tell(self, str(error))
            return None
        maps = (page for page in self.pages() if isinstance(page, MapEditor))
        editor = next((each for each in maps if each.file is file), None)
        if editor is None:
            editor = MapEditor(self.project, file)
            editor.edited.connect(self._follow_typing)
            editor.edited.connect(self.shown)  # for Undo and Redo
            self._add(editor, file_icon("map"))
            self.written.emit()  # so that its file is watched
        self.setCurrentWidget(editor)
        editor.setFocus()
        return editor

    def save(self, editors: Iterable[Editor] | None = None) -> None:
        """Saves some tabs, or else every open file, also those with no tab."""
        chosen = [file for editor in editors or () for file in files_of(editor)]
        for file in (files := self.project.open_files() if editors is None else chosen):
            if not (isinstance(file, Script) and file.read_only):
                saving.save(self, self.project, file)
        note_saved(self.project, files)
        self.project.recompile()
        self.written.emit()

    def close_editor(self, editor: Editor) -> None:
        """Closes a tab, unless the user keeps it for its unsaved work."""
        editor.setFocus()  # which enters whatever is being typed
        if saving.may_close(self, self.project, self._own_files(editor)):
            self.discard(editor)
        else:
            self.project.recompile()
            self.written.emit()

    def discard(self, editor: Editor) -> None:
        """Closes a tab with no question."""
        files = self._own_files(editor)
        self.removeTab(self.indexOf(editor))
        for file in files:
            self.project.close(file)
        clear_away(self.project, files)
        editor.deleteLater()
        self.written.emit()

    def turn(self, by: int) -> None:
        """Brings a neighbouring tab to the front."""
        self.setCurrentIndex((self.currentIndex() + by) % max(1, self.count()))
        if self.front:
            self.front.setFocus()

    def _own_files(self, editor: Editor) -> list[OpenFile]:
        """Those that no other tab has: two networks may share their examples."""
        others = [file for page in self.pages() if page is not editor for file in files_of(page)]
        return [file for file in files_of(editor) if file not in others]

    def _add(self, editor: Editor, picture: QIcon) -> None:
        index = self.addTab(editor, picture, "")
        button = icon_button("close")
        button.clicked.connect(lambda: self.close_editor(editor))
        self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, button)
        self._retitle()

    def _retitle(self) -> bool:
        """Says whether any title was out of date."""
        before = [self.tabText(index) for index in range(self.count())]
        for index, files in enumerate(map(files_of, self.pages())):
            file, is_modified = files[0], any(each.modified for each in files)
            name = stem_of(file.path) if isinstance(file, Document) else file.path.name
            title = caption(name) + " (not on disk)" * (not file.path.exists())
            if (title := title + " •" * is_modified) != before[index]:
                self.setTabText(index, title)
            self.setTabToolTip(index, tooltip(str(file.path)))
        return before != [self.tabText(index) for index in range(self.count())]

    def _lock_graphs(self) -> None:
        """Of a graph and its text, only one has unsaved edits. `ScriptEditor` locks the text."""
        for path, document in self.project.documents.items():
            script = self.project.scripts.get(path)
            is_locked = script is not None and script.modified and not document.modified
            reason = f"{path.name} has unsaved edits in its text tab. Save or undo those first."
            document.lock = why_read_only(path, self.project.root) or reason * is_locked

    def _follow_typing(self) -> None:
        self._lock_graphs()
        self.typed.emit()
        if self._retitle():
            self.shown.emit()

    def _refresh(self) -> None:
        if self.signalsBlocked():
            return
        self._lock_graphs()
        self._retitle()
        if self.front:
            self.front.refresh()
        if not self.editor:
            self.shown.emit()
