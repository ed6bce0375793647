"""Says when an asset has been written again: itself, its settings, or a file that it names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ...runtime.assets.versions import version_of
from ..errands import run_aside

PERIOD_MS = 250


class AssetWatch(QObject):
    """A change counts once it has held still for a period, since exporting takes a while.

    It polls, as a folder sends no event for a write in place, and on another thread, as finding
    what a model names means reading it.
    """

    changed = Signal(object)  # the set of files

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._files: set[str] = set()
        self._settled: dict[str, object] = {}  # also of the files that are no longer followed
        self._latest: dict[str, object] = {}
        self._first_states: dict[str, str] = {}
        self._changes = Counter[str]()
        self._is_looking = self._is_hurried = False
        self._timer = QTimer(self, singleShot=True, interval=PERIOD_MS)
        self._timer.timeout.connect(self._look)

    def follow(self, files: Iterable[str]) -> None:
        """Watches these, and no others."""
        self._files = set(files)
        if not (self._timer.isActive() and self._files <= self._settled.keys()):
            self._look()

    def stamped(self, states: Mapping[str, str]) -> dict[str, str]:
        """Follows a build's assets, and gives each a state that changes only with `changed`."""
        self._first_states = {**states, **self._first_states}
        self.follow(states)
        return {file: self._first_states[file] + "+" * self._changes[file] for file in states}

    def hurry(self) -> None:
        """For a change that the studio has made, and so knows to be whole."""
        self._is_hurried = bool(self._files)
        self._look()

    def forget(self) -> None:
        """Starts afresh."""
        self._files, self._settled, self._latest, self._first_states = set(), {}, {}, {}
        self._changes.clear()

    def _look(self) -> None:
        if self._files and not self._is_looking:
            files, is_whole = list(self._files), self._is_hurried
            self._is_looking, self._is_hurried = True, False
            run_aside(self, lambda: _versions(files), lambda done: self._compare(done, is_whole))

    def _compare(self, done: "Future[dict[str, object]]", is_whole: bool) -> None:
        self._is_looking = False
        now = {file: version for file, version in done.result().items() if file in self._files}
        changed = {
            file
            for file, version in now.items()
            if self._settled.setdefault(file, version) != version
            if is_whole or self._latest.get(file) == version
        }
        self._latest = now
        self._settled |= {file: now[file] for file in changed}
        self._changes.update(changed)
        is_due = self._is_hurried or self._files - self._settled.keys()
        self._timer.start(0 if is_due else PERIOD_MS)
        if changed:
            self.changed.emit(changed)


def _versions(files: list[str]) -> dict[str, object]:
    return {file: version_of(Path(file)) for file in files}
