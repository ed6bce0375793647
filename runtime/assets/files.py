"""Reads the files and images that a model is made of, within limits."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import WireworkError
from .converted import converted
from .model import Pixels

MAX_FILE_BYTES = 1 << 30
MAX_IMAGE_SIDE = 8192


class AssetError(WireworkError):
    """An asset is missing or damaged. The message names the file and the cause."""


class Fault(Exception):
    """The cause alone. `naming` adds the file."""


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes a `Fault` the `AssetError` of a file."""
    try:
        yield
    except Fault as fault:
        raise AssetError(f"{path}: {fault}") from None


def read_bytes(path: Path, what: str) -> bytes:
    """A regular file's content. A pipe or a device could be read for ever."""
    try:
        if not path.is_file():
            raise Fault(f"{what} {'is not a file' if path.exists() else 'does not exist'}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Fault(f"{what} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        data = path.read_bytes()
    except OSError as error:
        raise Fault(f"{what} can't be read: {error.strerror}") from None
    if data.startswith(b"version https://git-lfs"):
        raise Fault(f"{what} is only a Git LFS pointer. Run `git lfs pull`")
    return data


def read_beside(owner: Path, name: str) -> bytes:
    """The content of a file that another one names."""
    name = name.replace("\\", "/")
    if name.startswith("//"):  # Windows would fetch it over the network
        raise Fault(f"it needs {name!r}, which is not a local file. Copy it beside the model")
    return read_bytes(owner.parent / name, f"it needs {name!r}, which")


def load_image(path: Path) -> Pixels:
    """An image file as RGBA, top row first, turned as a camera marked it. Raises `AssetError`."""
    if (ready := converted(path, "image")) is not None:
        return ready
    with naming(path):
        return decode_image(read_bytes(path, "the file"), "the image", upright=True)


def decode_image(
    data: bytes | memoryview, what: str, *, upright: bool = False, most: int = MAX_IMAGE_SIDE
) -> Pixels:
    """An image of at `most` so many pixels a side, as RGBA, top row first."""
    from PIL import Image, ImageOps

    too_large = f"{what} is larger than the limit of {most} pixels a side"
    formats = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=formats)
        if max(image.size) > most:
            raise Fault(too_large)
        if upright:
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "I;16":  # `convert` would clip it to white
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.asarray(image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise Fault(too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise Fault(f"{what} is damaged, or is none of {', '.join(formats)}") from None
