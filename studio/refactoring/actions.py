"""Ties renaming and subgraphs to the window."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from ...compiler.finding import source_name
from ...compiler.places import PROJECT_FILE
from ...compiler.refactoring.plans import Draft
from ...graphs import Document, EditError, GraphError
from ...graphs.model import SUFFIXES
from .moves import Moves
from .navigation import Navigation, trail_of
from .performer import Performer
from .renames import Renames
from .subgraphs import Subgraphs

if TYPE_CHECKING:
    from ..window import StudioWindow


class Refactoring(QObject):
    """Answers the inspector's requests, and keeps the tabs in line with the history."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._project, self._tabs = window.project, window.tabs
        performer = self._performer = Performer(window)
        self.notice = performer.notice
        self.navigation = Navigation(window.tabs)
        self.renames = Renames(window, performer)
        self.moves = Moves(window, performer)
        self.subgraphs = Subgraphs(window, performer)
        window.inspector.rename_requested.connect(self.renames.rename)
        window.inspector.expose_requested.connect(self.subgraphs.expose)
        history = window.project.history
        history.moved.connect(self.navigation.follow_move)
        history.deleted.connect(self._close)
        history.refused.connect(performer.explain)
        history.travelled.connect(window.say)
        history.travelled.connect(self.notice.hide)
        history.undoing.connect(self.notice.hide)

    def enter(self, name: str) -> bool:
        """Opens the graph that a node stands for, and says whether it stands for one."""
        return self.navigation.enter(name)

    def rename_file(self, path: Path) -> None:
        """Asks for the new name of a graph, an asset or a folder."""
        if path.name.lower().endswith(SUFFIXES):
            self.renames.rename_file(path)
        else:
            self.moves.rename(path)

    def use_as_pipeline(self, path: Path) -> None:
        """Names a render graph in `wirework.toml`, and saves that."""
        self._use_as("pipeline", path)

    def use_as_mixer(self, path: Path) -> None:
        """Likewise, an audio graph."""
        self._use_as("mixer", path)

    def _use_as(self, key: str, path: Path) -> None:
        root = self._project.root
        try:
            draft = Draft(self._performer.workspace())
            draft.edit(root / PROJECT_FILE).set((key,), source_name(path, root))
            self._performer.perform(draft.plan(f"Use as {key.capitalize()}"))
        except (EditError, GraphError) as error:
            self._performer.explain(f"Can't use {path.name} as the {key}", error)

    def edit_input_map(self) -> None:
        """Opens the form for the input map, which saves `wirework.toml`."""
        from ..editors.input_map.dialog import InputMapDialog
        from ..editors.input_map.working import WorkingMap

        def save(working: WorkingMap) -> None:
            draft = Draft(self._performer.workspace())
            working.write(draft.edit(self._project.root / PROJECT_FILE))
            self._performer.perform(draft.plan("Input Map"))

        try:
            if project := self._performer.workspace().project:
                InputMapDialog(
                    self._tabs.window(), WorkingMap(project.file.data.get("input")), save
                )
        except GraphError as error:
            self._performer.explain("Can't read the input map", error)

    def _close(self, document: Document) -> None:
        for editor in self._tabs.editors():
            if editor.document is document:
                if editor is self._tabs.editor and trail_of(editor):
                    self.navigation.leave()
                front = self._tabs.currentWidget()
                self._tabs.discard(editor)
                if front is not editor:
                    front.setFocus()
                return
        self._project.close(document)
