"""Says which of a project's files have changed, appeared, gone or moved."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from ...compiler.places import PROJECT_FILE
from ...compiler.projects import walk
from ...nodes.library.scene_tables import TABLE_SUFFIXES
from ..scripts.languages import is_script

QUIET_MS = 60  # for an editor or git to finish what it has begun


class Differences(NamedTuple):
    """What happened since the last look."""

    touched: set[Path]  # changed, new or gone
    moved: dict[Path, Path]
    reshaped: bool  # some file is new or gone


class Watcher(QObject):
    """The system's events only prompt a look, so a lost or a doubled one does no harm."""

    noticed = Signal(object)  # Differences
    looked = Signal()  # `files` and `folders` are up to date

    def __init__(self, root: Path, parent: QObject, also: Iterable[Path] = ()) -> None:
        """`also` holds the files, other than scripts, to watch one by one."""
        super().__init__(parent)
        self._root, self._also = root, also
        self._is_project = (root / PROJECT_FILE).is_file()
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self.look)
        self._system = QFileSystemWatcher(self)
        self._system.directoryChanged.connect(self._prompt)
        self._system.fileChanged.connect(self._prompt)
        self.folders: set[Path] = set()
        self._paths: dict[tuple[Path, str], tuple[Path, bool]] = {}
        self.files = self._scan()

    def look(self) -> None:
        """Compares the disk with what it was, now."""
        before, now = self.files, self._scan()
        self.files = now
        touched = {path for path, _ in before.items() ^ now.items()}
        # Moving a file keeps its size, its time and its number.
        arrivals = {now[path]: path for path in now.keys() - before.keys()}
        gone = before.keys() - now.keys()
        moved = {path: arrivals[before[path]] for path in gone if before[path] in arrivals}
        self.looked.emit()
        if touched:
            self.noticed.emit(Differences(touched, moved, bool(arrivals or gone)))

    def _prompt(self) -> None:
        if not self._quiet.isActive():  # or a file that is written all the time would hide the rest
            self._quiet.start()

    def _scan(self) -> dict[Path, tuple[int, int, int]]:
        states, watched, paths, self.folders = {}, set(), {}, set()
        also = set(self._also)
        for folder, inner, names in walk(self._root):
            if not self._is_project:  # a lone graph may lie in a home folder
                inner.clear()
            self.folders.add(folder)
            for name in names:
                # Making paths would take most of the time, with thousands of assets.
                key = folder, name
                path, is_text = paths[key] = self._paths.get(key) or _named(folder / name)
                try:
                    if stat.S_ISLNK((status := os.lstat(path)).st_mode):
                        status, (path, is_text) = path.stat(), _named(path.resolve())
                except OSError:
                    continue
                states[path] = status.st_size, status.st_mtime_ns, status.st_ino
                if is_text or path in also:
                    watched.add(path)  # a folder misses a write in place
        self._paths, watched = paths, watched | self.folders
        # Qt stops watching a file that an atomic save has replaced.
        known = {Path(each) for each in self._system.files() + self._system.directories()}
        if stale := known - watched:
            self._system.removePaths([str(path) for path in stale])
        if new := watched - known:
            self._system.addPaths([str(path) for path in new])
        return states


def _named(path: Path) -> tuple[Path, bool]:
    return path, is_script(path) or path.suffix.lower() in TABLE_SUFFIXES
