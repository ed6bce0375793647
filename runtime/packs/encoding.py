"""A converted asset as bytes: a short JSON head of `records`, and then its arrays."""

import itertools
import json
import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from ..assets.model import Model
from ..assets.records import Entry, entries_of, rebuilt
from . import grids

_ALIGNMENT = 16


def encode(asset: Model | np.ndarray, keep: Callable[[bytes], str]) -> bytes:
    """`keep` stores each texture's image as an object of its own, and gives that one's name."""
    arrays = bytearray()

    def store(array: np.ndarray, is_image: bool) -> Entry:
        if is_image:
            return {"image": keep(encode(array, keep))}
        # Always in rows, as the cache has it, or a pack's bytes would depend on what was cached.
        laid, axes = array, list(range(array.ndim))
        layout = {"array": array.dtype.str, "shape": array.shape, "axes": axes, "at": len(arrays)}
        if laid.dtype == np.uint8 and laid.shape[2:] == (4,):
            laid, layout["differences"] = _differences(laid), True
        elif found := grids.coded(laid):
            laid, layout["grid"] = found
        arrays.extend(laid.tobytes() + bytes(-laid.nbytes % _ALIGNMENT))
        return layout

    head = json.dumps(entries_of(asset, store), separators=(",", ":")).encode()
    return head + b" " * (-(len(head) + 1) % _ALIGNMENT) + b"\n" + arrays


def _differences(pixels: np.ndarray) -> np.ndarray:
    """Each row less the one above, and red and blue less green, which zlib packs far smaller."""
    result = pixels.copy()
    result[1:] -= pixels[:-1]
    for channel in (0, 2):
        result[..., channel] -= result[..., 1]
    return result


def _add_up(pixels: np.ndarray) -> None:
    for channel in (0, 2):
        pixels[..., channel] += pixels[..., 1]
    for above, row in itertools.pairwise(pixels):  # `cumsum` takes fifty times as long
        row += above


def images_in(content: bytes) -> set[str]:
    """The objects that hold a model's textures."""
    names = re.findall(rb'"image":"([0-9a-f]{64})"', content[: content.find(b"\n")])
    return {name.decode() for name in names}


def decode(content: bytes, image: Callable[[str], np.ndarray] | None) -> Any:
    """With no `image`, a model has no texture maps. Raises `ValueError`."""

    def fetch(entry: Entry) -> Any:
        if "image" in entry:
            return image(entry["image"]) if image else None
        size = math.prod(entry["shape"])
        if grid := entry.get("grid"):
            planes = np.frombuffer(arrays, np.uint8, grid["planes"] * size, entry["at"])
            return grids.restored(planes.reshape(-1, size), entry["shape"], grid["divisor"])
        flat = np.frombuffer(arrays, entry["array"], size, entry["at"])
        laid = flat.reshape(entry["shape"])
        if entry.get("differences"):
            _add_up(laid)
        return laid.transpose(np.argsort(entry["axes"]))

    try:
        end = content.index(b"\n")
        arrays = bytearray(memoryview(content)[end + 1 :])  # writable, as the readers' own are
        return rebuilt(json.loads(content[:end]), fetch, () if image else ("maps",))
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError) as error:
        raise ValueError(repr(error)) from None
