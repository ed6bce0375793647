"""An open grey image that is painted on, and saved, reloaded and recovered as a `Document` is."""

import abc
import base64
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..graphs import GraphError
from ..runtime.assets.files import Fault, read_bytes
from .disk_file import UndoableFile

Levels = NDArray[Any]  # of uint8 or uint16
Window = tuple[slice, slice]


class _Step(NamedTuple):
    window: Window | None  # None if the size or the depth changes
    pixels: Levels


def window_round(marked: NDArray[np.bool_]) -> Window | None:
    """The least rectangle that has all that are true, if any is."""
    rows, columns = (np.flatnonzero(marked.any(axis)).tolist() for axis in (1, 0))
    return (slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)) if rows else None


class ImageFile(UndoableFile[_Step]):
    """`pixels` is replaced, and never changed in place. Raises `GraphError` if it can't be read."""

    def __init__(self, path: Path, *, on_disk: bool = True) -> None:
        super().__init__(path, on_disk=on_disk)
        self._saved_pixels = self._decode(self._saved) if on_disk else np.zeros((0, 0), np.uint8)
        self.pixels: Levels = self._saved_pixels
        self._text: tuple[Levels, str] | None = None

    @property
    def modified(self) -> bool:
        """Whether saving would change the image."""
        return self.pixels is not self._saved_pixels and not np.array_equal(
            self.pixels, self._saved_pixels
        )

    @property
    def text(self) -> str:
        """The pixels, as the drafts that outlast a crash hold them."""
        if self._text is None or self._text[0] is not self.pixels:
            packed = base64.b64encode(zlib.compress(self.pixels.tobytes(), 1)).decode()
            depth = " u2" * (self.pixels.itemsize == 2)
            self._text = self.pixels, f"{self.pixels.shape[1]} {packed}{depth}"
        return self._text[1]

    def replace(self, pixels: Levels) -> bool:
        """Takes new pixels as one step, and says whether they differ."""
        if (pixels.shape, pixels.dtype) != (self.pixels.shape, self.pixels.dtype):
            step = _Step(None, pixels)
        elif window := window_round(pixels != self.pixels):
            step = _Step(window, pixels[window])
        else:
            return False
        self._redo = [step]
        self.redo()
        return True

    def replace_text(self, text: str, label: str = "") -> None:
        """Takes what `text` gave as one step. Raises `ValueError` if it is damaged."""
        width, packed, *depth = text.split(" ")
        try:
            content = zlib.decompress(base64.b64decode(packed))
        except zlib.error as error:
            raise ValueError(f"{self.path.name}: {error}") from None
        pixels = np.frombuffer(content, np.uint16 if depth else np.uint8).reshape(-1, int(width))
        if self.pixels.size:
            self._adopt(pixels, label)
        else:
            self.pixels = pixels

    def reload(self) -> None:
        """Takes the file as it is on disk, as a step that can be undone."""
        content = self._read()
        self._saved, self._saved_pixels = content, self._decode(content)
        self._adopt(self._saved_pixels, "Reload")

    def _adopt(self, pixels: Levels, label: str) -> None:
        """Takes pixels that weren't painted here."""
        self.replace(pixels)

    @abc.abstractmethod
    def _pixels_in(self, content: bytes) -> Levels:
        """Raises `Fault`."""

    def _note_saved(self) -> None:
        self._saved_pixels = self.pixels

    def _take(self, step: _Step) -> _Step:
        window, pixels = step
        back = _Step(window, self.pixels[window].copy() if window else self.pixels)
        if window:
            patch, pixels = pixels, self.pixels.copy()
            pixels[window] = patch
        self.pixels = pixels
        return back

    def _read(self) -> bytes:
        try:
            return read_bytes(self.path, "the file")
        except Fault as fault:
            raise GraphError.at(self.path, f"{fault}.") from None

    def _decode(self, content: bytes) -> Levels:
        try:
            return self._pixels_in(content)
        except Fault as fault:
            raise GraphError.at(self.path, f"{fault}.") from None
