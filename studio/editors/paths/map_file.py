"""An open path map. It is saved, reloaded and recovered as a graph's `Document` is."""

import base64
import io
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ....graphs import GraphError
from ....runtime.assets.files import Fault, read_bytes
from ....runtime.assets.images import decode_image
from ....runtime.paths.images import MAP_SUFFIXES, decode_pixels
from ....runtime.paths.painting import Window
from ....runtime.paths.search import Greys
from ...disk_file import UndoableFile


def is_map(path: Path) -> bool:
    """Whether a file could be one, by its name."""
    return path.suffix.lower() in MAP_SUFFIXES


class _Step(NamedTuple):
    window: Window | None  # None if the size changes
    pixels: Greys


class MapFile(UndoableFile[_Step]):
    """`pixels` is replaced, and never changed in place. Raises `GraphError` if it can't be read."""

    def __init__(self, path: Path, *, on_disk: bool = True) -> None:
        super().__init__(path, on_disk=on_disk)
        self._saved_pixels = self._decode(self._saved) if on_disk else np.zeros((0, 0), np.uint8)
        self.pixels = self._saved_pixels
        self._text: tuple[Greys, str] | None = None

    @property
    def modified(self) -> bool:
        """Whether saving would change the map."""
        return self.pixels is not self._saved_pixels and not np.array_equal(
            self.pixels, self._saved_pixels
        )

    @property
    def text(self) -> str:
        """The pixels, as the drafts that outlast a crash hold them."""
        if self._text is None or self._text[0] is not self.pixels:
            packed = base64.b64encode(zlib.compress(self.pixels.tobytes(), 1)).decode()
            self._text = self.pixels, f"{self.pixels.shape[1]} {packed}"
        return self._text[1]

    @property
    def content(self) -> bytes:
        """What saving would write. A file's colours stay wherever it isn't painted."""
        image = Image.fromarray(self.pixels)
        if self.pixels.shape == self._saved_pixels.shape:
            colors = decode_image(self._saved, "the map", upright=True)
            if (colors != np.asarray(Image.fromarray(self._saved_pixels).convert("RGBA"))).any():
                painted = Image.fromarray(self.pixels != self._saved_pixels)
                image = Image.composite(image.convert("RGBA"), Image.fromarray(colors), painted)
        image.save(written := io.BytesIO(), self.path.suffix[1:])
        return written.getvalue()

    def replace(self, pixels: Greys) -> None:
        """Takes new pixels as one step."""
        if pixels.shape != self.pixels.shape:
            step = _Step(None, pixels)
        elif (differs := pixels != self.pixels).any():
            rows, columns = (np.flatnonzero(differs.any(axis)) for axis in (1, 0))
            window = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
            step = _Step(window, pixels[window])
        else:
            return
        self._redo = [step]
        self.redo()

    def replace_text(self, text: str, label: str = "") -> None:
        """Takes what `text` gave as one step. Raises `ValueError` if it is damaged."""
        width, _, packed = text.partition(" ")
        try:
            pixels = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)
        except zlib.error as error:
            raise ValueError(f"{self.path.name}: {error}") from None
        was_empty = not self.pixels.size
        self.replace(pixels.reshape(-1, int(width)))
        if was_empty:
            self._undo.clear()

    def reload(self) -> None:
        """Takes the file as it is on disk, as a step that can be undone."""
        content = self._read()
        self._saved, self._saved_pixels = content, self._decode(content)
        self.replace(self._saved_pixels)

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

    def _decode(self, content: bytes) -> Greys:
        try:
            return decode_pixels(content)
        except Fault as fault:
            raise GraphError.at(self.path, f"{fault}.") from None
