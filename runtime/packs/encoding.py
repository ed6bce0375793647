"""A converted asset as bytes: a short JSON head, and then its arrays just as they lie in memory.

The head is a list of entries, each of which may refer to earlier ones, and the last is the asset.
So what a model's parts share is still shared. Records are stored by their fields' names, so a
later field with a default leaves old packs readable.
"""

import dataclasses
import itertools
import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..assets.model import Material, Mesh, Model, Part, TextureMap, Viewpoint
from ..world.components import Camera, Light

# By the names that packs know them by.
_RECORDS: dict[str, Any] = {
    "camera": Camera,
    "light": Light,
    "material": Material,
    "mesh": Mesh,
    "model": Model,
    "part": Part,
    "texture": TextureMap,
    "viewpoint": Viewpoint,
}
_NAMES = {record: name for name, record in _RECORDS.items()}
_ALIGNMENT = 16


def encode(asset: Model | np.ndarray, keep: Callable[[bytes], str]) -> bytes:
    """`keep` stores each texture's image as an object of its own, and gives that one's name."""
    entries: list[Any] = []
    places: dict[int, int] = {}
    arrays = bytearray()

    def plain(value: Any, is_image: bool = False) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if type(value) in _NAMES or isinstance(value, np.ndarray):
            if id(value) not in places:
                entries.append({"image": keep(encode(value, keep))} if is_image else entry(value))
                places[id(value)] = len(entries) - 1
            return {"entry": places[id(value)]}
        if isinstance(value, Mapping):
            return {"pairs": [[key, plain(each)] for key, each in value.items()]}
        return [plain(each) for each in value] if isinstance(value, tuple | list) else value

    def entry(value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            # numpy may round a product differently if the axes lie in another order.
            axes = sorted(range(value.ndim), key=lambda axis: -abs(value.strides[axis]))
            laid, at = value.transpose(axes), len(arrays)
            layout = {"array": value.dtype.str, "shape": laid.shape, "axes": axes, "at": at}
            if laid.dtype == np.uint8 and laid.shape[2:] == (4,):
                laid, layout["differences"] = _differences(laid), True
            arrays.extend(laid.tobytes() + bytes(-laid.nbytes % _ALIGNMENT))
            return layout
        names = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
        fields = {name: plain(getattr(value, name), name == "pixels") for name in names}
        return {"record": _NAMES[type(value)], "fields": fields}

    plain(asset)
    head = json.dumps(entries, separators=(",", ":")).encode()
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
    entries: list[Any] = []

    def value_of(plain: Any) -> Any:
        if isinstance(plain, list):
            return tuple(map(value_of, plain))
        if not isinstance(plain, dict):
            return plain
        if "entry" in plain:
            return entries[plain["entry"]]
        return {key: value_of(each) for key, each in plain["pairs"]}

    def made(entry: dict[str, Any]) -> Any:
        if "image" in entry:
            return image(entry["image"]) if image else None
        if "array" in entry:
            flat = np.frombuffer(arrays, entry["array"], math.prod(entry["shape"]), entry["at"])
            laid = flat.reshape(entry["shape"])
            if entry.get("differences"):
                _add_up(laid)
            return laid.transpose(np.argsort(entry["axes"]))
        fields = {name: value_of(each) for name, each in entry["fields"].items()}
        if not image:
            fields.pop("maps", None)
        return _RECORDS[entry["record"]](**fields)

    try:
        end = content.index(b"\n")
        arrays = bytearray(memoryview(content)[end + 1 :])  # writable, as the readers' own are
        for entry in json.loads(content[:end]):
            entries.append(made(entry))
        return entries[-1]
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError) as error:
        raise ValueError(repr(error)) from None
