"""Hands strokes to the studio's other processes, which can't wait for them to be saved."""

import contextlib
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...image_file import Levels
from .stroke_file import StrokeFile

_KEPT = 6  # of an image's drafts, since a busy process may have yet to read an older one


class Drafts:
    """Temporary files. See `runtime/assets/drafts.py`."""

    def __init__(self) -> None:
        self._top: tempfile.TemporaryDirectory[str] | None = None
        self._count = 0
        self._written: dict[Path, tuple[Levels, list[Path]]] = {}

    @property
    def folder(self) -> Path:
        """Raises `OSError`."""
        if self._top is None:
            self._top = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
        return Path(self._top.name)

    def of(self, files: Iterable[StrokeFile]) -> dict[str, str]:
        """Each one's draft, by its path. It has a new name after each change. Raises `OSError`."""
        return {str(file.path): str(self._draft(file)) for file in files}

    def close(self) -> None:
        """Removes them all."""
        if self._top:
            self._top.cleanup()
        self._top, self._written = None, {}

    def _draft(self, file: StrokeFile) -> Path:
        pixels, drafts = self._written.get(file.path, (None, []))
        if pixels is not file.pixels:
            self._count += 1
            np.save(new := self.folder / f"{self._count}.npy", file.pixels)
            for old in drafts[:-_KEPT]:
                with contextlib.suppress(OSError):  # on Windows, while it is being read
                    old.unlink()
            self._written[file.path] = file.pixels, (drafts := [*drafts[-_KEPT:], new])
        return drafts[-1]
