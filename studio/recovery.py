"""Copies of unsaved work, outside the project, for the studio that comes after a crash."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QStandardPaths

from ..compiler.stamps import digest
from ..graphs.files import write_atomically


class Draft(msgspec.Struct, frozen=True):
    """One file's unsaved text, or an image's pixels as text."""

    path: str
    text: str
    base: str | None  # the digest of the file that the edits began from
    is_script: bool
    scene: str = ""  # that which the image holds the strokes of, if it does


def recovery_folder() -> Path:
    """Where every project's drafts are."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(data, "recovery")


class Autosave:
    """One studio's file of drafts. Its lock tells other studios that this one is alive."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(f"{path}.lock")
        self._lock.setStaleLockTime(0)  # only the end of its process frees it
        self._written: list[Draft] = []

    @classmethod
    def new(cls, root: Path) -> "Autosave":
        """It takes no room until there is a draft."""
        return cls(recovery_folder() / f"{_key(root)}-{secrets.token_hex(6)}.json")

    @classmethod
    def orphans(cls, root: Path) -> list["Autosave"]:
        """Those of a project's studios that have died, now locked for the caller."""
        found = map(cls, sorted(recovery_folder().glob(f"{_key(root)}-*.json")))
        return [each for each in found if each._lock.tryLock(0)]

    def read(self) -> list[Draft]:
        """Raises `OSError`, or `ValueError` if the file is damaged."""
        return msgspec.json.decode(self.path.read_bytes(), type=list[Draft])

    def write(self, drafts: Iterable[Draft]) -> None:
        """Raises `OSError`, and then the earlier drafts stay."""
        if (drafts := list(drafts)) == self._written:
            return
        if not drafts:
            self.delete()
            return
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        write_atomically(self.path, msgspec.json.encode(drafts))
        self._written = drafts

    def delete(self) -> None:
        """Leaves nothing behind."""
        self.path.unlink(missing_ok=True)
        self._written = []
        self.release()

    def release(self) -> None:
        """Leaves the drafts for a later studio."""
        self._lock.unlock()


def _key(root: Path) -> str:
    return digest(os.fsencode(root))
