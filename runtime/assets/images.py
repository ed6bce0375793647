"""Reads image files into arrays."""

import contextlib
import io
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from . import dds, exr, radiance
from .cache import cached
from .files import MAX_IMAGE_SIDE, Fault, located, naming, read_bytes
from .model import Pixels
from .pixels import AnyPixels, as_numbers, from_srgb, to_srgb
from .settings import ColorSpace, read_settings

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".hdr", ".exr", ".dds")
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA")
_UNREAD = {b"II*\0": "TIFF", b"MM\0*": "TIFF", b"8BPS": "PSD", b"GIF8": "GIF"}
_FLOAT_FORMATS = {exr.SIGNATURE: exr.decode_exr, radiance.SIGNATURE: radiance.decode_radiance}


def load_image(path: str | os.PathLike[str]) -> AnyPixels:
    """An image file as RGBA, top row first, turned as a camera marked it. Raises `AssetError`.

    It is uint8 or uint16 as the file has it, or floats if it is known to be linear.
    """
    stored = load_texture(path)
    return dds.read_dds(stored).decoded() if stored.ndim == 1 else stored


def load_texture(path: str | os.PathLike[str]) -> AnyPixels:
    """The same, but a compressed image stays the flat bytes of a DDS file, for a `TextureMap`."""
    return cached(located(path), "image", _imported)


def size_of(stored: AnyPixels) -> tuple[int, int]:
    """The width and height of what `load_texture` gives."""
    return dds.read_dds(stored).size if stored.ndim == 1 else (stored.shape[1], stored.shape[0])


def _imported(path: Path) -> AnyPixels:
    settings = read_settings(path)
    with naming(path):
        data = read_bytes(path, "the file")
        if data.startswith(dds.SIGNATURE) and settings.color_space != "linear":
            dds.read_dds(file := np.frombuffer(bytearray(data), np.uint8))
            return file
        pixels = _decoded(path, data, settings.color_space)
        if settings.compress == "none":
            return pixels
        if pixels.dtype.kind == "f":
            raise Fault(
                "it is read as linear floats, which can't be compressed. Take `compress` out of "
                'its settings, or give data `content = "data"` in place of a `color_space`'
            )
        from .block_encoding import compressed_file

        return compressed_file(pixels, settings.compress, settings.content)


def _decoded(path: Path, data: bytes, space: ColorSpace) -> AnyPixels:
    if path.suffix.lower() == ".hdr":
        pixels = radiance.decode_radiance(data)
    else:
        pixels = decode_texture(data, "the image", upright=True)
    if space == "linear" and pixels.dtype.kind == "u":
        return as_numbers(pixels).astype(np.float16 if pixels.dtype == np.uint8 else np.float32)
    if space == "srgb" and pixels.dtype.kind == "f":
        with np.errstate(over="ignore"):
            pixels[..., :3] = np.nan_to_num(from_srgb(pixels[..., :3]))
    return pixels


def preview(path: Path, side: int) -> Pixels:
    """Any image file in 8-bit sRGB, shrunk to fit a square. Raises `AssetError`."""
    from PIL import Image

    pixels = load_image(path)
    step = max(1, max(pixels.shape[:2]) // (4 * side))
    values = np.maximum(as_numbers(pixels[::step, ::step]), 0)
    if pixels.dtype.kind == "f":
        light = values[..., :3]
        if light.max() > 1:  # Reinhard's curve, with the usual pixel at middle grey
            light = light / (light + 4 * np.median(light).clip(0.01))
        values[..., :3] = to_srgb(light)
    image = Image.fromarray(np.rint(values.clip(0, 1) * 255).astype(np.uint8))
    image.thumbnail((side, side))
    return np.asarray(image)


def decode_texture(
    data: bytes | memoryview, what: str, *, upright: bool = False, most: int = MAX_IMAGE_SIDE
) -> AnyPixels:
    """An image of any format as RGBA, top row first, with all the depth that it has."""
    if data[: len(dds.SIGNATURE)] == dds.SIGNATURE:
        return dds.read_dds(np.frombuffer(data, np.uint8), what, most).decoded()
    for signature, decode in _FLOAT_FORMATS.items():
        if data[: len(signature)] == signature:
            try:
                pixels = decode(bytes(data))
            except Fault as fault:
                raise Fault(f"{what} can't be read: {fault}") from None
            _check_size(pixels.shape[:2], what, most)
            return pixels
    with _opened(data, what, most) as image:
        if image.format == "PNG" and str(image.tile[0].args).endswith(";16B"):
            return _sixteen_bits(image, data)
        return _eight_bits(image, upright)


def decode_image(
    data: bytes | memoryview, what: str, *, upright: bool = False, most: int = MAX_IMAGE_SIDE
) -> Pixels:
    """An image of at `most` so many pixels a side, as 8-bit RGBA, top row first."""
    with _opened(data, what, most) as image:
        return _eight_bits(image, upright)


def _check_size(sides: tuple[int, ...], what: str, most: int) -> None:
    if max(sides) > most:
        raise _too_large(what, most)


def _too_large(what: str, most: int) -> Fault:
    return Fault(f"{what} is larger than the limit of {most} pixels a side")


@contextlib.contextmanager
def _opened(data: bytes | memoryview, what: str, most: int) -> Iterator["ImageFile"]:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        _check_size(image.size, what, most)
        yield image
    except Image.DecompressionBombError:
        raise _too_large(what, most) from None
    except (IndexError, OSError, ValueError, SyntaxError):
        kinds = (kind for start, kind in _UNREAD.items() if data[: len(start)] == start)
        if data[: len(dds.SIGNATURE)] == dds.SIGNATURE:
            raise Fault(f"{what} is DDS, which is only for textures. Save it as PNG") from None
        if kind := next(kinds, None):
            raise Fault(f"{what} is {kind}, which Wirework doesn't read. Save it as PNG") from None
        raise Fault(f"{what} is damaged, or is none of {', '.join(_FORMATS)}") from None


def _eight_bits(image: "ImageFile", upright: bool) -> Pixels:
    from PIL import Image, ImageOps

    if upright:
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "I;16":  # `convert` would clip it to white
        return np.asarray(Image.fromarray((np.asarray(image) >> 8).astype("u1")).convert("RGBA"))
    return np.asarray(image.convert("RGBA"))


def _sixteen_bits(image: "ImageFile", data: bytes | memoryview) -> AnyPixels:
    """Pillow keeps only the high bytes of colours, unless it is told of another layout."""
    from PIL import Image

    def read_as(layout: str) -> AnyPixels:
        again = Image.open(io.BytesIO(data), formats=["PNG"])
        again.tile = [tile._replace(args=layout) for tile in again.tile]
        return np.asarray(again).astype(np.uint16)

    layout = str(image.tile[0].args)
    if layout == "LA;16B":
        four = read_as("RGBA")
        return (four[..., 0::2] << 8 | four[..., 1::2])[..., [0, 0, 0, 1]]
    if layout == "I;16B":
        colors = read_as(layout)[..., None].repeat(3, axis=2)
    else:
        colors = read_as(layout) << 8 | read_as(layout.replace("16B", "16L"))
    if colors.shape[2] == 4:
        return colors
    is_clear = (colors == image.info.get("transparency", -1)).all(axis=2)
    return np.dstack([colors, np.where(is_clear, 0, 0xFFFF).astype(np.uint16)])
