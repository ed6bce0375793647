"""Reads heights from images, from the raw files of terrain tools, and from elevation models."""

import contextlib
import functools
import io
import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from ..assets.converted import converted
from ..assets.drafts import draft_of
from ..assets.files import Fault, naming, read_bytes
from ..assets.following import Following
from ..assets.images import decode_texture
from .filters import unterraced
from .grids import Floats

Levels = NDArray[Any]  # [row, column] of uint8, uint16 or float32, as the file has them

MAX_SIDE = 8193
_RAW = {".r16": "<u2", ".raw": "<u2", ".r32": "<f4", ".hgt": ">i2"}
_VOID = -9_000  # metres. Elevation models mark their gaps with -9999, -32768 or -3.4e38
_BITS_PER_SAMPLE, _PHOTOMETRIC, _SAMPLE_FORMAT, _GDAL_NODATA = 258, 262, 339, 42113  # TIFF's tags


class Relief:
    """One file's heights."""

    def __init__(self, levels: Levels, name: str = "") -> None:
        self.levels, self.name = levels, name
        self.white = 1 if levels.dtype.kind == "f" else int(np.iinfo(levels.dtype).max)
        total = xxhash.xxh3_128(repr((levels.shape, self.white)).encode())
        total.update(np.ascontiguousarray(levels).data)
        self.checksum = total.hexdigest()

    @functools.cached_property
    def smooth(self) -> Floats:
        """Its levels as floats, without the steps that so few whole numbers would make."""
        values = self.levels.astype(np.float32)
        is_stretched = self.white == 0xFFFF and not (self.levels % 257).any()  # from 8 bits
        step = 257 if is_stretched else 1
        if self.white == 0xFF or is_stretched or (np.ptp(values) < 4096 and not (values % 1).any()):
            return unterraced(values / step) * step if np.ptp(values) > step else values
        return values


def load_levels(path: Path) -> Levels:
    """Raises `AssetError`."""
    if (ready := converted(path, "relief")) is not None:
        return ready
    with naming(path):
        return decode_levels(read_bytes(path, "the file"), path.suffix.lower())


def relief_of(path: Path) -> Relief:
    """It is read again only once the file, or its draft, has changed. Raises `AssetError`."""
    return _drafted(draft, path.name) if (draft := draft_of(path)) else _saved(path)


_saved = Following(lambda path: Relief(load_levels(path), path.name), most=24)


@functools.lru_cache(maxsize=12)
def _drafted(draft: Path, name: str) -> Relief:
    with naming(Path(name)):
        return Relief(np.load(io.BytesIO(read_bytes(draft, "its unsaved strokes"))), name)


def decode_levels(data: bytes, suffix: str) -> Levels:
    """Raises `Fault`."""
    if suffix in _RAW:
        levels = _raw(data, suffix)
    elif suffix == ".asc":
        levels = _ascii_grid(data)
    elif data[:2] in (b"II", b"MM"):
        levels = _tiff(data)
    else:
        levels = _grey_png(data)
        if levels is None:
            levels = _brightness(decode_texture(data, "the image", upright=True, most=MAX_SIDE))
    _check_shape(levels.shape)
    if levels.dtype.kind == "u" and levels.itemsize <= 2:
        return levels.astype(f"u{levels.itemsize}")
    return _without_voids(levels.astype(np.float32))


def _check_shape(shape: tuple[int, ...]) -> None:
    if min(shape) < 2 or max(shape) > MAX_SIDE:
        size = "{1} by {0}".format(*shape)
        raise Fault(f"it is {size} pixels, and heights need from 2 to {MAX_SIDE} a side")


def _raw(data: bytes, suffix: str) -> Levels:
    kind = np.dtype(_RAW[suffix])
    side = math.isqrt(len(data) // kind.itemsize)
    if side * side * kind.itemsize != len(data):
        raise Fault(
            f"its {len(data):,} bytes are no square of {8 * kind.itemsize}-bit heights, and a "
            f"{suffix} file doesn't say its shape. Export a 16-bit PNG or a TIFF"
        )
    levels = np.frombuffer(data, kind).reshape(side, side)
    if kind.kind == "u" and side > 2:  # Unity writes either byte order, and the wrong one is noise
        rows = levels[:: 1 + side // 64]
        own, other = (np.abs(np.diff(e.astype(int), 2)).sum() for e in (rows, rows.byteswap()))
        if other * 4 < own:
            return levels.byteswap()
    return levels


def _ascii_grid(data: bytes) -> Levels:
    """Esri's: some lines that each have a name and a number, and then the rows from the north."""
    try:
        words = data.decode("utf-8-sig").split()
    except UnicodeDecodeError:
        raise Fault("it isn't UTF-8 text, as an Esri ASCII grid is") from None
    start = 0
    while start < len(words) and words[start][0].isalpha() and words[start].lower() != "nan":
        start += 2
    header = dict(zip(map(str.lower, words[:start:2]), words[1:start:2], strict=False))
    try:
        shape = int(header["nrows"]), int(header["ncols"])
    except (KeyError, ValueError):
        raise Fault(
            "an Esri ASCII grid starts with `ncols` and `nrows`, and this doesn't"
        ) from None
    _check_shape(shape)
    try:
        values, void = np.array(words[start:], float), float(header.get("nodata_value", "nan"))
    except ValueError as error:
        raise Fault(f"a height is no number, such as 12.5: {error}") from None
    if len(values) != math.prod(shape):
        raise Fault(f"it has {len(values):,} heights, but its header says {shape[1]} by {shape[0]}")
    return np.where(values == void, np.nan, values).reshape(shape)


def _tiff(data: bytes) -> Levels:
    from PIL import TiffImagePlugin

    try:
        with warnings.catch_warnings(action="ignore"):
            image = TiffImagePlugin.TiffImageFile(io.BytesIO(data))
            _check_shape(image.size[::-1])
            tags = dict(image.tag_v2)
            if image.mode == "F" or image.mode.startswith("I"):
                image.tile = [_in_native_order(each) for each in image.tile]
                levels = _as_tagged(np.asarray(image), tags)
            elif max(tags.get(_BITS_PER_SAMPLE, (1,))) > 8:
                raise Fault("it is a 16-bit colour TIFF. Export one grey channel, or a PNG")
            else:
                levels = _brightness(np.asarray(image.convert("RGBA")))
    except (OSError, ValueError, SyntaxError):
        raise Fault(
            "it is a damaged TIFF, or of a kind that can't be read. Export one channel of 16-bit "
            "whole numbers, or of 32-bit floats"
        ) from None
    with contextlib.suppress(ValueError):
        if (is_void := levels == float(tags.get(_GDAL_NODATA, "nan"))).any():
            filled = _without_voids(np.where(is_void, np.nan, levels).astype(np.float32))
            return filled.astype(levels.dtype)
    return levels


def _in_native_order(tile: Any) -> Any:
    """libtiff gives this machine's byte order, which Pillow knows only of unsigned 16 bits."""
    layout, *others = tile.args
    if tile.codec_name == "libtiff" and layout in ("I;16BS", "I;32BS", "F;32BF"):
        return tile._replace(args=(layout.replace("B", "N"), *others))
    return tile


def _as_tagged(levels: Levels, tags: dict[int, Any]) -> Levels:
    """Pillow takes 32 bits as signed, and inverts a picture whose zero is white only at 8 bits."""
    if levels.dtype.kind == "i" and tags.get(_SAMPLE_FORMAT, (1,))[0] == 1:
        levels = levels.view(np.uint32)
    return ~levels if levels.dtype.kind == "u" and tags.get(_PHOTOMETRIC) == 0 else levels


def _grey_png(data: bytes) -> Levels | None:
    """The usual export, in a quarter of the memory that RGBA would take."""
    from PIL import PngImagePlugin

    with contextlib.suppress(OSError, ValueError, SyntaxError):  # which the full reader explains
        image = PngImagePlugin.PngImageFile(io.BytesIO(data))
        _check_shape(image.size[::-1])
        if image.mode in ("L", "I;16"):
            return np.asarray(image)
    return None


def _brightness(pixels: NDArray[Any]) -> Levels:
    red, green, blue = (pixels[..., each] for each in range(3))
    if np.ptp(pixels[..., 3]) and (pixels[..., :3] == pixels[0, 0, :3]).all():
        return pixels[..., 3]  # one colour, painted on a clear layer
    is_grey = np.array_equal(red, green) and np.array_equal(red, blue)
    if is_grey or not (green.any() or blue.any()):  # an EXR often has only red
        return red
    brightness = pixels[..., :3] @ np.array([0.299, 0.587, 0.114], np.float32)
    return brightness if pixels.dtype.kind == "f" else np.rint(brightness).astype(pixels.dtype)


def _without_voids(levels: Floats) -> Floats:
    """Each gap takes the nearest height that is known."""
    if not (is_void := ~((levels > _VOID) & (levels < 1e30))).any():
        return levels
    if is_void.all():
        raise Fault("all of its heights are marked as missing")
    from scipy import ndimage

    nearest: Any = ndimage.distance_transform_edt(is_void, None, False, True)
    return levels[tuple(nearest)]
