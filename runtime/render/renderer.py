"""Runs a compiled render graph on views, and keeps the last picture."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import WireworkError
from ..maths import Color
from ..world import View
from .device import Device, Size, Surface
from .frame import Frame
from .shaders import fill, glsl
from .stage import Stage
from .targets import Target, Texture

Pipeline = Callable[[Frame], Any]


class Renderer:
    """Draws pictures with no window.

    Args:
        pipeline: An instance of a compiled render graph. It may be replaced between frames.
        folder: What the paths of a view's models are relative to.
        size: The picture's width and height.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        folder: str | os.PathLike[str],
        size: Size,
        *,
        _surface: Surface | None = None,
    ) -> None:
        self.pipeline = pipeline
        self._folder = Path(folder)
        self._device = Device(_surface)
        try:
            self._picture = self._blank(size)
        except WireworkError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def size(self) -> Size:
        """The picture's width and height."""
        return self._picture.size

    def resize(self, size: Size) -> None:
        """Changes the picture's size. It is black until the next `draw`."""
        if tuple(size) != self.size:
            old, self._picture = self._picture, self._blank(size)
            with self._device.current():
                old.release()

    def draw(self, view: View) -> None:
        """Draws a picture. If the pipeline fails, the last one stays."""
        width, height = self.size
        with self._device.current():
            try:
                stage = Stage(self._device, self._folder, view, width / height)
                frame = Frame(self._device, stage, self.size, view.time)
                screen = getattr(self.pipeline(frame), "screen", None)
                if not isinstance(screen, Texture):
                    raise WireworkError("a pipeline needs an output `screen` that is a Texture")
                self._picture._framebuffer.use()
                fill(self._device, "screen", glsl("present"), {"source": screen})
            finally:
                self._device.end_frame()

    def read(self) -> NDArray[np.uint8]:
        """The last picture: (height, width, 4) opaque sRGB, top row first."""
        width, height = self.size
        pixels = np.empty((height, width, 4), np.uint8)
        with self._device.current():
            self._picture._framebuffer.read_into(pixels, components=4)
        return pixels[::-1].copy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the last picture as a PNG."""
        from PIL import Image

        try:
            Image.fromarray(self.read()).convert("RGB").save(path, "PNG")
        except OSError as error:
            raise WireworkError(f"{path}: can't be written: {error.strerror or error}") from None

    def close(self) -> None:
        """Frees the context and everything in it. Closing twice does no harm."""
        self._device.close()

    def _blank(self, size: Size) -> Target:
        self._device.check_size(size, "the picture")
        with self._device.current():
            picture = Target(self._device, (size[0], size[1]), "f1", depth=False)
            picture.clear(Color(0, 0, 0, 1))
        return picture

    def _copy_to_window(self) -> None:
        with self._device.current():
            screen = self._device.gl.screen
            screen.viewport = screen.scissor = (0, 0, *self.size)
            screen.use()
            assert self._picture._color
            shader = "uniform sampler2D source; void main() { pixel = texture(source, uv); }"
            fill(self._device, "", shader, {"source": Texture(self._picture._color)})
