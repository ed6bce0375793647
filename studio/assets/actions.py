"""What the browser's keys, menus and drops do."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu

from ...compiler.assets import Use
from ...compiler.finding import source_name
from ...graphs import EditError
from ..editors.paths.map_file import is_map
from ..going import go_to
from ..plain_text import ask
from ..project_files import sort_of
from ..refactoring.prompt import NamePrompt
from .drops import accept_copy, files_in, sources_in
from .uses_list import place_of

if TYPE_CHECKING:
    from ..window import StudioWindow
    from .panels import Panels

_GRID_MENU = (
    *("Play or Stop", "Add to Scene", "Open as Path Map", "What Uses This?", "Import Settings", ""),
    *("Rename…", "Delete", "", "New Folder…", "Import…", "", "Copy Path", "Reveal in File Manager"),
)
_MOST_LISTED = 6


class Actions(QObject):
    """They act on the selected assets, or on the tree's folder while that has the keyboard."""

    def __init__(self, window: "StudioWindow", panels: "Panels") -> None:
        super().__init__(panels)
        self._window, self._panels, self._root = window, panels, window.project.root
        browser = self._browser = panels.browser
        self._doomed: list[Path] = []  # while their uses are looked for
        self.menu = QMenu(browser)
        self.by_name: dict[str, QAction] = {}
        self._add("Add to Scene", self._add_to_scene, "Ctrl+Return")
        self._add("Play or Stop", self._play, "Space")
        self._add("Open as Path Map", lambda: go_to(window.tabs, self._subjects()[0]))
        self._add("What Uses This?", self._show_uses, "Ctrl+U")
        self._add("Import Settings", self._show_settings)
        self._add("Rename…", self._rename, "F2")
        self._add("Delete", self._delete, "Del", "Ctrl+Backspace")
        self._add("New Folder…", self._new_folder, "Ctrl+Shift+N")
        self._add("Import…", self._choose_files, "Ctrl+I")
        self._add("Copy Path", self._copy_paths, "Ctrl+C")
        self._add("Reveal in File Manager", self._reveal)
        self._add("Up", browser.go_up, "Backspace", "Alt+Up")
        self._add("Search", self._search, "Ctrl+F")
        self._add("Open", self._open, "Return", "Enter")
        browser.bring.clicked.connect(self._choose_files)
        browser.grid.doubleClicked.connect(self._open)
        for view in (browser.grid, browser.tree):
            view.installEventFilter(self)
            view.dropped.connect(self._drop)
            view.customContextMenuRequested.connect(
                lambda at, view=view: self._offer_menu(view.viewport().mapToGlobal(at))
            )
        panels.using.found.connect(self._confirm)
        panels.details.uses.chosen.connect(self._go_to)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Its keys come before the window's own shortcuts, some of which are the same."""
        kinds = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress
        if not (isinstance(event, QKeyEvent) and event.type() in kinds):
            return False
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        keys = QKeySequence(held.value | event.key())
        if not (action := next((a for a in self.by_name.values() if keys in a.shortcuts()), None)):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._enable()
            action.trigger()
        return True

    def _add(self, name: str, run: Callable[[], object], *keys: str) -> None:
        action = self.by_name[name] = QAction(name, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: run())

    @property
    def _is_in_tree(self) -> bool:
        return self._browser.focusWidget() is self._browser.tree

    @property
    def _folder(self) -> Path:
        return self._browser.tree.folder if self._is_in_tree else self._browser.folder

    def _subjects(self) -> list[Path]:
        if self._is_in_tree:
            return [self._folder] * (self._folder != self._root)
        return [each.path for each in self._browser.grid.selected()]

    def _enable(self) -> None:
        paths = self._subjects()
        kinds = set() if self._is_in_tree else {each.kind for each in self._browser.grid.selected()}
        possible = dict.fromkeys(("What Uses This?", "Delete", "Copy Path"), bool(paths)) | {
            "Add to Scene": kinds in ({"model"}, {"sound"})
            and self._window.scenes.page is not None,
            "Open as Path Map": len(paths) == 1 and is_map(paths[0]),
            "Import Settings": kinds in ({"model"}, {"image"}, {"sound"}, {"video"}),
            "Play or Stop": len(paths) == 1 and kinds in ({"sound"}, {"video"}),
            "Rename…": len(paths) == 1,
        }
        for name, is_possible in possible.items():
            self.by_name[name].setEnabled(is_possible)

    def _offer_menu(self, at: QPoint) -> None:
        self._enable()
        self.menu.clear()
        for name in _GRID_MENU:
            if not name:
                self.menu.addSeparator()
            elif self.by_name[name].isEnabled():
                self.menu.addAction(self.by_name[name])
        self.menu.popup(at)

    def _open(self) -> None:
        if self._is_in_tree:
            self._browser.open_folder(self._folder)
        elif len(chosen := self._browser.grid.selected()) == 1 and not chosen[0].is_file:
            self._browser.open_folder(chosen[0].path)
        elif len(chosen) == 1 and chosen[0].kind == "material":
            go_to(self._window.tabs, chosen[0].path)
        elif len(chosen) == 1 and chosen[0].kind == "sound":
            self._play()
        elif chosen:
            self._panels.show_details()

    def _play(self) -> None:
        self._panels.show_details()
        self._panels.details.sound.toggle()

    def _search(self) -> None:
        self._browser.search.setFocus()
        self._browser.search.selectAll()

    def _add_to_scene(self) -> None:
        if page := self._window.scenes.page:
            page.put_assets([source_name(path, self._root) for path in self._subjects()])

    def _show_uses(self) -> None:
        self._browser.reveal(self._subjects())
        self._panels.show_details()
        self._panels.details.uses.setFocus()

    def _show_settings(self) -> None:
        self._panels.show_details()
        if field := next(iter(self._panels.details.form.fields.values()), None):
            field.setFocus()

    def _go_to(self, use: Use) -> None:
        if sort_of(use.file) == "graph" and use.node:
            self._window.scenes.go_to(use.file, use.node)
        elif use.file.name.endswith(".toml") or sort_of(use.file) != "asset":
            self._window.tabs.open_script(use.file, use.line or None)
        else:
            self._browser.reveal([use.file])

    def _rename(self) -> None:
        self._window.refactoring.moves.rename(self._subjects()[0])

    def _delete(self) -> None:
        self._doomed = self._subjects()
        self._window.say("Looking for what uses it…")
        self._panels.using.ask(self._doomed)

    def _confirm(self, paths: list[Path], uses: list[Use]) -> None:
        if paths is not self._doomed:
            return
        subject = paths[0].name if len(paths) == 1 else f"these {len(paths)} assets"
        places = [place_of(use) for use in uses[:_MOST_LISTED]] + ["…"] * (len(uses) > _MOST_LISTED)
        warnings = [
            f"Its uses can't be found: {fault}" for fault in [self._panels.using.fault] if fault
        ]
        if uses:
            count = f"{len(uses):,} place{'s' * (len(uses) > 1)}"
            warnings += [f"That would break {count}:", "\n".join(places)]
        if code := self._code_in(paths):
            warnings.append(f"That includes graphs or scripts, such as {code.name}.")
        self._window.say("")
        question = "\n\n".join([f"Move {subject} to the trash?", *warnings])
        if (
            warnings
            and ask(self._window, question, "Cancel", "Delete", escape="Cancel") != "Delete"
        ):
            return
        try:
            self._panels.filing.trash(paths)
        except EditError as error:
            self._window.refactoring.notice.tell(f"Can't delete {subject}", str(error))

    def _code_in(self, paths: list[Path]) -> Path | None:
        """The browser doesn't show those, so the user may not know of them."""
        folders, files = set(filter(Path.is_dir, paths)), self._window.files.outside.watcher.files
        code = (file for file in (files if folders else ()) if sort_of(file) != "asset")
        return next((file for file in code if not folders.isdisjoint(file.parents)), None)

    def _new_folder(self) -> None:
        folder, make = self._folder, self._panels.filing.make_folder
        where = f"In {folder.name}."
        NamePrompt(self._window, "Create Folder", where, {"": ""}, lambda _, n: make(folder, n))

    def _choose_files(self) -> None:
        if files := QFileDialog.getOpenFileNames(self._window, "Import")[0]:
            self._panels.filing.bring(list(map(Path, files)), self._home_for(self._folder))

    def _copy_paths(self) -> None:
        sources = (source_name(path, self._root) for path in self._subjects())
        QApplication.clipboard().setText("\n".join(sources))

    def _reveal(self) -> None:
        folder = next((path.parent for path in self._subjects()), self._folder)
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))

    def _home_for(self, folder: Path) -> Path | None:
        """The project's own folder is no place for assets."""
        return None if folder == self._root else folder

    def _drop(self, event: QDropEvent, folder: Path | None) -> None:
        accept_copy(event)
        if files := files_in(event.mimeData()):
            self._panels.filing.bring(files, self._home_for(folder or self._browser.folder))
        elif folder:
            paths = (self._root / source for source in sources_in(event.mimeData()))
            if moves := {p: folder / p.name for p in paths if folder not in (p, p.parent)}:
                self._window.refactoring.moves.move(moves)
