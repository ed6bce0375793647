"""Brings files into the project, makes folders, and puts assets in the trash."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QFile, QObject, QTimer, Signal

from ...compiler.finding import source_name
from ...compiler.projects import walk
from ...compiler.refactoring import copy_into
from ...compiler.refactoring.file_names import check_name, portable_name
from ...graphs import EditError, GraphError
from ...runtime.assets.formats import MODEL_SUFFIXES, advice_for
from ...runtime.assets.settings import SUFFIX, settings_path
from ...runtime.assets.versions import sources_of
from ...runtime.file_names import folded
from ..errands import run_aside
from .entries import HOME, kind_of
from .history import AssetHistory, Step

if TYPE_CHECKING:
    from ..window import StudioWindow

MOST_FILES = 10_000  # in one drop
_BREATH_MS = 20  # for the user's input, between listing the new files and using them


@dataclass
class Brought:
    """What came of a drop."""

    files: list[Path] = field(default_factory=list)  # in the project, less what they name
    created: int = 0
    notes: list[str] = field(default_factory=list)


def bring_in(root: Path, dropped: Sequence[Path], folder: Path) -> Brought:
    """Copies files and folders. One that can't be copied doesn't hold up the rest."""
    brought, wanted = Brought(), dict[Path, Path]()
    for path in (each.resolve() for each in dropped):
        if not path.is_dir():
            wanted[path] = folder
        for here, _, names in walk(path):
            inner = folder.joinpath(*map(portable_name, here.relative_to(path.parent).parts))
            files = (here / name for name in names)
            wanted |= {file: inner for file in files if kind_of(file)}
            if len(wanted) > MOST_FILES:
                return Brought(notes=[f"That is over the limit of {MOST_FILES:,} files at once."])
    # Models come first, and bring what they name to where they need it.
    done: set[Path] = set()
    for path in sorted(wanted, key=lambda path: path.suffix.lower() not in MODEL_SUFFIXES):
        if advice := advice_for(path.suffix):
            brought.notes.append(f"{path.name}: {advice}.")
        elif path not in done and not path.name.endswith(SUFFIX):
            try:
                copied = copy_into(root, path, wanted[path])
            except GraphError as error:
                brought.notes.append(f"{path.name}: {error.diagnostics[0].message}")
                continue
            done |= {each.resolve() for each in sources_of(path)[1:]}
            brought.files.append(copied.path)
            brought.created += len(copied.created)
            if copied.missing:
                names = ", ".join(map(repr, copied.missing[:5]))
                brought.notes.append(f"{path.name} needs {names}, which could not be found.")
    return brought


class Filing(QObject):
    """One drop is copied at a time, so that two can't choose the same name."""

    arrived = Signal(object)  # files and folders that are new on disk

    def __init__(self, window: "StudioWindow", history: AssetHistory) -> None:
        super().__init__(window)
        self._window, self._root, self._history = window, window.project.root, history
        self._queue: list[Callable[[], None]] = []  # the first is under way

    @property
    def is_busy(self) -> bool:
        """Whether files are being copied."""
        return bool(self._queue)

    def bring(
        self,
        files: Sequence[Path],
        folder: Path | None,
        use: Callable[[list[str]], object] | None = None,
    ) -> None:
        """Copies on another thread. `use` is then given the copies' paths from the project."""

        def start() -> None:
            self._window.statusBar().showMessage(f"Copying {files[0].name}…")
            work = functools.partial(bring_in, self._root, files, folder or self._root / HOME)
            run_aside(self, work, lambda done: self._finish(done, use))

        self._queue.append(start)
        if len(self._queue) == 1:
            start()

    def make_folder(self, parent: Path, name: str) -> None:
        """Raises `EditError`."""
        if "/" in name:
            raise EditError("a folder's name has no /.")
        check_name(name, "files")
        try:
            if parent.is_dir() and folded(name) in (folded(each.name) for each in parent.iterdir()):
                raise EditError(f"there is already {source_name(parent / name, self._root)!r}.")
            (parent / name).mkdir(parents=True)
        except OSError as error:
            raise EditError(f"it can't be made: {error.strerror}.") from None
        self.arrived.emit([parent / name])

    def trash(self, paths: Sequence[Path]) -> None:
        """With their import settings, as one step. Raises `EditError`."""
        sidecars = (settings_path(path) for path in paths)
        every, kept = [*paths, *filter(Path.is_file, sidecars)], dict[Path, Path | None]()

        def delete() -> None:
            kept.clear()
            for path in every:
                if not (file := QFile(str(path))).moveToTrash():
                    restore()
                    raise EditError(f"{path.name} can't go to the trash: {file.errorString()}.")
                kept[path] = Path(file.fileName()) if file.fileName() else None

        def restore() -> None:
            for path, place in kept.items():
                if path.exists():
                    raise EditError(f"there is another {path.name} in the way.")
                if not (place and place.exists()):
                    raise EditError(f"{path.name} can't be found in the trash.")
            for path, place in kept.items():
                if not QFile(str(place)).rename(str(path)):
                    raise EditError(f"{path.name} can't be put back. It is at {place}.")

        delete()
        subject = paths[0].name if len(paths) == 1 else f"{len(paths)} assets"
        self._history.note(Step(f"Move {subject} to the trash", restore, delete))

    def _finish(self, done: "Future[Brought]", use: Callable[[list[str]], object] | None) -> None:
        del self._queue[0]
        if self._queue:
            self._queue[0]()
        brought, window = done.result(), self._window
        count = brought.created
        unchanged = "The project has that already." if brought.files else "Nothing was copied."
        window.say(f"Copied {count:,} file{'s' * (count > 1)} in." if count else unchanged)
        if notes := brought.notes:
            more = [f"And {len(notes) - 5:,} more."] * (len(notes) > 5)
            title = "Not all of it came in" if brought.files else "Nothing was copied"
            window.refactoring.notice.tell(title, "\n\n".join([*notes[:5], *more]))
        if brought.files:
            self.arrived.emit(brought.files)
            if use:
                sources = [source_name(path, self._root) for path in brought.files]
                QTimer.singleShot(_BREATH_MS, self, lambda: use(sources))
