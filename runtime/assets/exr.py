"""Reads the colour of an OpenEXR picture."""

import io
from typing import Any

import numpy as np

from .files import MAX_IMAGE_SIDE, Fault
from .pixels import AnyPixels

SIGNATURE = b"\x76\x2f\x31\x01"
MAX_SAMPLES = 4 * MAX_IMAGE_SIDE**2  # in all channels and parts, since the library reads them all
# What Blender and other renderers call the finished picture, among a file's layers.
_FINISHED = ("composite.combined", "combined", "beauty", "rgba")


def decode_exr(data: bytes) -> AnyPixels:
    """The display window as RGBA floats, as deep as the file's. Raises `Fault`."""
    parts = _parts(data, header_only=True)
    headers = [part.header for part in parts]
    sizes = [_size(each["dataWindow"]) for each in headers]
    for width, height in (*sizes, _size(headers[0]["displayWindow"])):
        if max(width, height) > MAX_IMAGE_SIDE:
            raise Fault(f"it is {width}x{height}, past the limit of {MAX_IMAGE_SIDE} pixels a side")
    if any(part.type().name.startswith("deep") for part in parts):
        raise Fault("it is a deep image. Save it as a flat one")
    counts = (len(each["channels"]) * w * h for each, (w, h) in zip(headers, sizes, strict=True))
    if sum(counts) > MAX_SAMPLES:
        raise Fault("it has too many layers for its size. Save only its colour")
    names = _chosen([channel.name for channel in headers[0]["channels"]])
    if len(read := _parts(data, header_only=False)) < len(parts):  # it drops the damaged ones
        raise Fault("its pixels are damaged. It may not have been copied whole")
    planes = [read[0].channels[name].pixels for name in names]
    if any(plane.shape != sizes[0][::-1] for plane in planes):
        raise Fault("its channels are subsampled. Save it as RGB")
    kind = np.float16 if all(plane.dtype == np.float16 for plane in planes) else np.float32
    opaque = [np.ones_like(planes[0])] * (4 - len(planes))
    return _framed(np.nan_to_num(np.dstack(planes + opaque).astype(kind), copy=False), headers[0])


def _parts(data: bytes, *, header_only: bool) -> list[Any]:
    import OpenEXR

    try:
        return OpenEXR.File(io.BytesIO(data), separate_channels=True, header_only=header_only).parts
    except (RuntimeError, ValueError):
        raise Fault("it is damaged, or is not an OpenEXR picture") from None


def _size(window: Any) -> tuple[int, int]:
    (left, top), (right, bottom) = window
    return int(right) - int(left) + 1, int(bottom) - int(top) + 1


def _chosen(names: list[str]) -> list[str]:
    """The channels that give red, green, blue and perhaps alpha."""
    layers: dict[str, dict[str, str]] = {}
    for name in names:
        layer, _, letter = name.rpartition(".")
        layers.setdefault(layer, {})[letter.upper()] = name
    colored = [layer for layer, letters in layers.items() if letters.keys() >= {"R", "G", "B"}]
    for ending in ("", *_FINISHED):
        found = [each for each in colored if f".{each.lower()}".endswith(f".{ending}")]
        if len(found := found or colored * (len(colored) == 1)) == 1:
            letters = layers[found[0]]
            return [letters[each] for each in "RGBA" if each in letters]
    if len(grey := [name for name in names if name != "A"] or names) == 1:
        return grey * 3 + ["A"] * (len(names) == 2)
    held = ", ".join(colored or names)
    raise Fault(f"its colour could be any of {held}. Save it with just R, G and B")


def _framed(pixels: AnyPixels, header: dict[str, Any]) -> AnyPixels:
    """A file holds only its data window, which may be cropped or overscanned."""
    width, height = _size(header["displayWindow"])
    left, top = (header["dataWindow"][0].astype(np.int64) - header["displayWindow"][0]).tolist()
    if (left, top, height, width) == (0, 0, *pixels.shape[:2]):
        return pixels
    framed = np.zeros((height, width, 4), pixels.dtype)
    inside = framed[max(top, 0) :, max(left, 0) :]
    seen = pixels[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]]
    inside[: seen.shape[0], : seen.shape[1]] = seen
    return framed
