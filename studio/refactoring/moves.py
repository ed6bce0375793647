"""Moves and renames assets and folders, and offers to mend what another program has moved."""

import contextlib
import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from ...compiler.assets.in_files import slots_in
from ...compiler.assets.references import project_files
from ...compiler.assets.views import relative, reversed_moves
from ...compiler.refactoring import Plan, move_files
from ...compiler.refactoring.moving import by_folders, files_astray, is_listed, named
from ...graphs import Diagnostic, EditError, GraphError
from ..errands import run_aside
from .open_files import unsaved_contents
from .performer import Performer
from .steps import Reach

if TYPE_CHECKING:
    from ..window import StudioWindow

_HELP = "Every path to it is mended, and those files are saved. A path, or folder/, moves it."


class Moves:
    """Each is one step of undo, which holds no copy of what moves."""

    def __init__(self, window: "StudioWindow", performer: Performer) -> None:
        self._window, self._project, self._performer = window, window.project, performer
        self._outside: dict[Path, Path] = {}  # made by other programs, and not mended yet

    def rename(self, path: Path) -> None:
        """Asks for the new name of a file or a folder, which may lead to another folder."""

        def attempt(_: str, name: str) -> None:
            if str(new := named(path, name)) != str(path):
                self.move_now({path: new})

        self._aside(lambda: None)  # while the user types
        name = path.name if path.is_dir() or "." in path.stem else path.stem
        self._performer.ask(f"Rename {path.name}", _HELP, {"": name}, attempt)

    def move(self, moves: Mapping[Path, Path]) -> None:
        """Gives each its new path, once the models have been read aside, or else says why not."""
        self._aside(functools.partial(self._try, dict(moves), "Can't move that"))

    def move_now(self, moves: Mapping[Path, Path]) -> None:
        """Raises `EditError` or `GraphError`, and then nothing has changed."""
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            self._move(moves)
        finally:
            QGuiApplication.restoreOverrideCursor()

    def _move(self, moves: Mapping[Path, Path]) -> None:
        """No edit may come between a plan and its writing, so both are on the UI's thread."""
        plan, front = self._plan(moves), self._window.tabs.editor
        self._performer.notice.hide()
        if plan.texts or plan.splices or plan.moves:
            searches = plan.moves, reversed_moves(plan.moves)
            reach = Reach(*(functools.partial(files_astray, moves=each) for each in searches))
            self._project.history.move(
                plan, reach if plan.moves else None, front and front.document
            )
            count = len({*plan.texts, *plan.splices})
            self._window.say(f"{plan.label}: saved {count} file{'s' * (count != 1)}.")
        self._performer.list_leftovers(plan)

    def notice_moves(self, moves: Mapping[Path, Path]) -> None:
        """Takes the files that a watcher saw move, and offers to mend whatever still names them."""
        for old, new in moves.items():
            if old.suffix.lower() == new.suffix.lower():  # no editor's backup
                first = next((a for a, b in self._outside.items() if b == old), old)
                self._outside[first] = new
        if self._outside and moves:
            self._aside(self._offer)

    def _offer(self) -> None:
        seen, root = by_folders(self._outside), self._project.root
        moves = {old: new for old, new in seen.items() if is_listed(new) and not is_listed(old)}
        try:
            plan = self._plan(moves) if moves else Plan("")
        except (EditError, GraphError) as error:
            self._outside.clear()
            self._performer.explain("Can't mend the paths to what has moved", error)
            return
        places = [
            Diagnostic(path, 0, "It has a path to mend.") for path in plan.texts | plan.splices
        ]
        places += [Diagnostic(path, 0, "It was left behind.") for path in plan.moves]
        if not places:
            self._outside.clear()
            return
        (old, new), *others = moves.items()
        title = f"{len(moves)} files have moved" if others else f"{old.name} has moved"
        text = f"{relative(old, root)} is now {relative(new, root)}{', and so on' * bool(others)}."
        self._performer.notice.tell(title, text, places)
        self._performer.notice.offer("Mend the Paths", functools.partial(self._mend, moves))

    def _mend(self, moves: dict[Path, Path]) -> None:
        self._outside.clear()
        # What has been put back in the meantime must not be moved again.
        still = {old: new for old, new in moves.items() if not is_listed(old)}
        self._try(still, "Can't mend the paths")

    def _try(self, moves: dict[Path, Path], title: str) -> None:
        try:
            self.move_now(moves)
        except (EditError, GraphError) as error:
            self._performer.explain(title, error)

    def _plan(self, moves: Mapping[Path, Path]) -> Plan:
        self._project.recompile()  # which sees closed files as they are now
        return move_files(self._project.workspace, moves, unsaved_contents(self._project))

    def _aside(self, then: Callable[[], None]) -> None:
        """Reading the models is the slow part of a plan, and what they name is remembered."""
        workspace = self._project.workspace

        def read() -> None:
            for path in project_files(workspace):
                with contextlib.suppress(OSError):  # the plan will say so
                    slots_in(path)

        run_aside(self._window, read, lambda _: then())
