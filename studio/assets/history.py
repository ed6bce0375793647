"""Undo and redo in the asset browser. Each step is on disk as soon as it is made."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from ...compiler.refactoring.writing import write_together
from ...graphs import EditError, GraphError
from ...graphs.files import read_bytes

Contents = Mapping[Path, bytes | None]  # None where there is no such file


class Step(NamedTuple):
    """Each way may refuse: with `EditError` or `GraphError`, or with False once it has said why."""

    label: str
    undo: Callable[[], object]
    redo: Callable[[], object]


class AssetHistory(QObject):
    """It takes Edit ▸ Undo and Redo while one of the browser's docks has the keyboard."""

    changed = Signal(str)  # the disk, and a line that says how
    refused = Signal(str, object)  # what couldn't be done, and the error

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._done: list[Step] = []
        self._undone: list[Step] = []

    @property
    def can_undo(self) -> bool:
        """Whether there is a step."""
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        """Likewise."""
        return bool(self._undone)

    def add(self, step: Step) -> None:
        """Takes a step that has just been made."""
        self._done.append(step)
        self._undone.clear()

    def note(self, step: Step) -> None:
        """Likewise, and tells of it."""
        self.add(step)
        self.changed.emit(f"{step.label}.")

    def rewrite(self, label: str, before: Contents, after: Contents) -> None:
        """Changes some small files, as one step. Raises `EditError` or `GraphError`."""
        if before != after:
            replace(before, after)
            self.note(Step(label, lambda: replace(after, before), lambda: replace(before, after)))

    def undo(self) -> None:
        """Takes back the last step."""
        self._travel(self._done, self._undone, is_undo=True)

    def redo(self) -> None:
        """Brings back the step that was last undone."""
        self._travel(self._undone, self._done, is_undo=False)

    def _travel(self, source: list[Step], target: list[Step], *, is_undo: bool) -> None:
        if not source:
            return
        step = source[-1]
        try:
            if (step.undo if is_undo else step.redo)() is False:
                return
        except (EditError, GraphError) as error:
            self.refused.emit(f"Can't {'undo' if is_undo else 'redo'} “{step.label}”", error)
        else:
            target.append(source.pop())
            self.changed.emit(f"{'Undid' if is_undo else 'Redid'} “{step.label}”.")


def content_of(path: Path) -> bytes | None:
    """Raises `GraphError`."""
    return read_bytes(path) if path.exists() else None


def replace(now: Contents, then: Contents) -> None:
    """Raises `EditError` unless the files are as `now` says, or `GraphError`."""
    for path, content in now.items():
        if content_of(path) != content:
            raise EditError(f"{path.name} has changed since, and that would be lost.")
    write_together(dict(then), {})
