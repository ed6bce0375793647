"""Gives each texture of an imported material a file, without replacing any."""

import io
import itertools
from pathlib import Path

import numpy as np
from PIL import Image

from ....graphs import GraphError
from ....graphs.files import write_atomically
from ....runtime.assets import AssetError, load_image
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.pixels import AnyPixels, as_linear, as_numbers
from ....runtime.assets.versions import sources_of
from ...places import root_of, source_name


class ImageFiles:
    """The images that a graph can name: its project's own if they fit, or else new ones."""

    def __init__(self, model: Path, graph: Path) -> None:
        self._graph = graph.resolve()
        named = (each.resolve() for each in sources_of(model))
        images = (each for each in named if each.suffix.lower() in IMAGE_SUFFIXES)
        self._known = [each for each in images if each.is_relative_to(root_of(graph))]

    def path_of(self, pixels: AnyPixels, role: str, *, is_color: bool) -> str:
        """The path, from the graph, of a file with these pixels."""
        file = next((each for each in self._known if _holds(each, pixels)), None)
        if file is None:
            if pixels.dtype != np.uint8:  # Pillow writes no deeper colour than that
                pixels = as_linear(pixels) if is_color else as_numbers(pixels)
            file = self._saved(pixels, role)
            self._known.append(file)
        return source_name(file, self._graph.parent)

    def _saved(self, pixels: AnyPixels, role: str) -> Path:
        stem = f"{self._graph.name[: -len('.graph.toml')]}_{role}"
        suffix, encode = (".png", _png) if pixels.dtype == np.uint8 else (".exr", _exr)
        numbers = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        files = (self._graph.with_name(f"{stem}{number}{suffix}") for number in numbers)
        file = next(each for each in files if not each.exists() or _holds(each, pixels))
        if not file.exists():
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(file, encode(pixels))
            except OSError as error:
                raise GraphError.at(file, f"can't write the file: {error.strerror}.") from None
        return file


def _holds(file: Path, pixels: AnyPixels) -> bool:
    try:
        held = load_image(file)
    except AssetError:
        return False
    return held.dtype == pixels.dtype and np.array_equal(held, pixels)


def _png(pixels: AnyPixels) -> bytes:
    file, is_opaque = io.BytesIO(), bool((pixels[..., 3] == 255).all())
    Image.fromarray(pixels[..., :3] if is_opaque else pixels).save(file, "PNG")
    return file.getvalue()


def _exr(pixels: AnyPixels) -> bytes:
    import OpenEXR

    file = io.BytesIO()
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION}, {"RGBA": pixels}).write(file)
    return file.getvalue()
