"""The pictures of a texture sequence: numbered files, or the cells of a sheet."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..frame_runs import MAX_FRAMES, frames_of
from .files import AssetError
from .images import load_image
from .pixels import AnyPixels, as_halves, as_linear, as_numbers, from_srgb, to_srgb

MAX_PIXELS = 1 << 28  # in all the frames: a GiB at 8 bits, and a third more with mipmaps

Size = tuple[int, int]


class Frames(NamedTuple):
    """Where the pictures are. A sheet's are read row by row, from the top left."""

    path: str  # of a run or a sheet, in the project
    columns: int = 1
    rows: int = 1
    cells: int = 0  # that a sheet has in use. 0 is all

    @property
    def length(self) -> int:
        """How many there are."""
        return len(frames_of(self.path)) * (self.cells or self.columns * self.rows)

    def fault(self, sizes: Sequence[Size]) -> str:
        """What is wrong with it, if its first few files have these sizes."""
        names = [each.rpartition("/")[2] for each in frames_of(self.path)]
        (width, height), room = sizes[0], self.columns * self.rows
        if self.cells > room:
            return f"a sheet of {self.columns} by {self.rows} has no room for {self.cells} frames"
        if self.length > MAX_FRAMES:
            return f"it has {self.length:,} frames, and the limit is {MAX_FRAMES:,}"
        if width % self.columns or height % self.rows:
            return (
                f"{names[0]!r} is {width}x{height}, which can't be cut into {self.columns} "
                f"columns and {self.rows} rows of whole pixels"
            )
        if len(names) * width * height > MAX_PIXELS:
            return (
                f"{len(names):,} frames of {width}x{height} are over the limit of "
                f"{MAX_PIXELS:,} pixels. Make them smaller, or fewer"
            )
        for name, size in zip(names, sizes, strict=False):
            if size != sizes[0]:
                return (
                    f"{name!r} is {size[0]}x{size[1]}, but {names[0]!r} is {width}x{height}. "
                    "All frames must have one size"
                )
        return ""

    def pictures(self, file_of: Callable[[str], Path]) -> Iterator[AnyPixels]:
        """Each in turn, so that no more than one file is in memory. Raises `AssetError`."""
        sizes: list[Size] = []
        for path in frames_of(self.path):
            pixels = load_image(file_of(path))
            sizes.append((pixels.shape[1], pixels.shape[0]))
            if (len(sizes) == 1 or sizes[-1] != sizes[0]) and (fault := self.fault(sizes)):
                raise AssetError(f"{self.path}: {fault}")
            rows = np.split(pixels, self.rows)
            cells = [cell for row in rows for cell in np.split(row, self.columns, axis=1)]
            yield from cells[: self.cells or None]


def premultiplied(pixels: AnyPixels, *, is_color: bool, as_bytes: bool) -> AnyPixels:
    """Weighted by alpha in linear light, so that no filter lets a clear pixel's colour show.

    It gives linear half floats, or bytes in which a colour is encoded as sRGB.
    """
    if as_bytes and pixels.dtype == np.uint8:
        if pixels[..., 3].min() == 255:
            return np.ascontiguousarray(pixels)
        weighted = _products(is_color).take(pixels[..., 3:].astype(np.uint16) << 8 | pixels)
        weighted[..., 3] = pixels[..., 3]
        return weighted
    values = as_linear(pixels) if is_color else as_numbers(pixels)
    values[..., :3] *= values[..., 3:]
    if not as_bytes:
        return as_halves(values)
    values = values.clip(0, 1)
    if is_color:
        values[..., :3] = to_srgb(values[..., :3])
    return np.rint(values * 255).astype(np.uint8)


@functools.cache
def _products(is_color: bool) -> AnyPixels:
    """By alpha and then by value."""
    steps = np.linspace(0, 1, 256)
    table = to_srgb(np.outer(steps, from_srgb(steps))) if is_color else np.outer(steps, steps)
    return np.rint(table * 255).astype(np.uint8).ravel()
