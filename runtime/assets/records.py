"""Models and their pieces as plain data, for packs and the cache, which each store the arrays.

The data is a list of entries, each of which may refer to earlier ones, and the last is the whole.
So what is shared stays shared. Records are stored by their fields' names, so a later field with a
default leaves old packs readable.
"""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from ..world.components import Camera, Light
from .model import Material, Mesh, Model, Part, TextureMap, Viewpoint

Entry = dict[str, Any]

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


def entries_of(whole: object, store: Callable[[np.ndarray, bool], Entry]) -> list[Entry]:
    """`store` gives the entry of an array, and is told whether that is a texture's image."""
    entries: list[Entry] = []
    places: dict[int, int] = {}

    def plain(value: Any, is_image: bool = False) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if (is_array := isinstance(value, np.ndarray)) or type(value) in _NAMES:
            if id(value) not in places:
                entries.append(store(value, is_image) if is_array else record(value))
                places[id(value)] = len(entries) - 1
            return {"entry": places[id(value)]}
        if isinstance(value, Mapping):
            return {"pairs": [[key, plain(each)] for key, each in value.items()]}
        return [plain(each) for each in value] if isinstance(value, tuple | list) else value

    def record(value: Any) -> Entry:
        names = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
        fields = {name: plain(getattr(value, name), name == "pixels") for name in names}
        return {"record": _NAMES[type(value)], "fields": fields}

    if isinstance(top := plain(whole), list):
        entries.append({"items": top})
    return entries


def rebuilt(
    entries: list[Entry], fetch: Callable[[Entry], Any], left_out: Collection[str] = ()
) -> Any:
    """`fetch` undoes `store`. Some fields may be left at their defaults."""
    made: list[Any] = []

    def value_of(plain: Any) -> Any:
        if isinstance(plain, list):
            return tuple(map(value_of, plain))
        if not isinstance(plain, dict):
            return plain
        if "entry" in plain:
            return made[plain["entry"]]
        return {key: value_of(each) for key, each in plain["pairs"]}

    for entry in entries:
        if "record" in entry:
            fields = {k: value_of(each) for k, each in entry["fields"].items() if k not in left_out}
            made.append(_RECORDS[entry["record"]](**fields))
        else:
            made.append(value_of(entry["items"]) if "items" in entry else fetch(entry))
    return made[-1]
