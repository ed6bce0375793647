"""The button that names the clip: it lists the project's clips, and makes new ones."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QToolButton

from ....compiler.finding import source_name, stem_of
from ....compiler.refactoring.file_names import check_new_file
from ....graphs import Document, EditError, GraphError
from ....graphs.files import write_atomically
from ...icons import kind_icon
from ...plain_text import caption
from ...refactoring.performer import file_named
from ...refactoring.prompt import NamePrompt

if TYPE_CHECKING:
    from ...window import StudioWindow

_SUFFIX = ".graph.toml"


class Chooser(QToolButton):
    """`host` is the scene whose tab it is in, if it is in one."""

    chosen = Signal(object)  # a path

    def __init__(self, window: "StudioWindow", host: Document | None) -> None:
        super().__init__()
        self._window, self._project, self._host = window, window.project, host
        self._document: Document | None = None
        self.setIcon(kind_icon("clip"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMaximumWidth(200)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self.fill)

    def show_clip(self, document: Document | None) -> None:
        """Names it."""
        self._document = document
        self.setText(f"{caption(stem_of(document.path)) if document else 'Choose a clip'} ▾")

    def clips(self) -> list[Path]:
        """The project's."""
        workspace, found = self._project.workspace, []
        for path in workspace.graphs:
            with contextlib.suppress(GraphError):
                found += [path] * (workspace.graph(path).kind == "clip")
        return found

    def fill(self) -> None:
        """Lists the clips. Those that share a name are told apart by their paths."""
        menu, paths = self.menu(), self.clips()
        stems = list(map(stem_of, paths))
        menu.clear()
        for path, stem in zip(paths, stems, strict=True):
            name = stem if stems.count(stem) == 1 else source_name(path, self._project.root)
            action = menu.addAction(caption(name), lambda path=path: self.chosen.emit(path))
            action.setCheckable(True)
            action.setChecked(bool(self._document and path == self._document.path))
        menu.addSeparator()
        self._window.menus.refresh()
        for name in ("New Clip…", "Duplicate Clip…", "Rename Clip…"):
            menu.addAction(self._window.menus.actions[name])

    def ask_for_new(self) -> None:
        """An empty clip, for the scene in front, or for what the present clip is shown on."""
        root, former = self._project.root, self._document
        usual = root / "graphs" if self._project.workspace.project else root
        settings = former.graph.settings if former and not self._host else {}
        kept = {k: settings[k] for k in ("fps", "scene", "object", "model") if k in settings}
        kept |= {"scene": source_name(self._host.path, root)} if self._host else {}
        document = Document.new(usual / f"new{_SUFFIX}", "clip")
        with document.edit("New") as edit:
            for key, value in kept.items():
                edit.set((key,), value)
        folder = former.path.parent if former else usual
        self._ask("Create a Clip", folder, "", document.content)

    def ask_for_copy(self) -> None:
        """Beside the original, so that its paths hold."""
        if document := self._document:
            name = f"{stem_of(document.path)}_copy"
            self._ask("Duplicate the Clip", document.path.parent, name, document.content)

    def ask_for_name(self) -> None:
        """Every use follows."""
        if self._document:
            self._window.refactoring.rename_file(self._document.path)

    def _ask(self, action: str, folder: Path, name: str, content: bytes) -> None:
        def attempt(_: str, name: str) -> None:
            check_new_file(self._project.workspace, path := file_named(folder, name, _SUFFIX))
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
            except OSError as error:
                raise EditError(f"can't write the file: {error.strerror}.") from None
            self.chosen.emit(path)

        place = source_name(folder, self._project.root)
        NamePrompt(self._window, action, f"It is saved in {place}/.", {"": name}, attempt)
