"""Models and their pieces as plain data, for packs and the cache, which each store the arrays.

The data is a list of entries, each of which may refer to earlier ones, and the last is the whole.
So what is shared stays shared. Records are stored by their fields' names, so a later field with a
default leaves old packs readable.
"""

import dataclasses
import functools
from collections.abc import Callable, Collection, Mapping, Sequence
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


@functools.cache
def _rarer_records() -> dict[str, Any]:
    """Apart, so that a game with no rig and no levels of detail imports none of them."""
    from . import clips, levels, rigs

    return {
        "clip": clips.Clip,
        "collapses": levels.Collapses,
        "detail": levels.Detail,
        "level": levels.Level,
        "morph target": rigs.MorphTarget,
        "morphs": rigs.Morphs,
        "moving part": rigs.MovingPart,
        "rig": rigs.Rig,
        "skeleton": rigs.Skeleton,
        "skin": rigs.Skin,
    }


def _name_of(record: type) -> str:
    return _NAMES.get(record) or next(k for k, each in _rarer_records().items() if each is record)


def _is_record(value: object) -> bool:
    return type(value) in _NAMES or dataclasses.is_dataclass(value)


def entries_of(
    whole: object, store: Callable[[np.ndarray, bool], Entry], known: Sequence[object] = ()
) -> list[Entry]:
    """`store` gives the entry of an array, and is told whether that is a texture's image.

    Records that are `known` are only referred to, and `rebuilt` must be given them.
    """
    entries: list[Entry] = []
    places = {id(each): place for place, each in enumerate(known)}

    def plain(value: Any, is_image: bool = False) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if (is_array := isinstance(value, np.ndarray)) or _is_record(value):
            if id(value) not in places:
                entries.append(store(value, is_image) if is_array else record(value))
                places[id(value)] = len(known) + len(entries) - 1
            return {"entry": places[id(value)]}
        if isinstance(value, Mapping):
            return {"pairs": [[key, plain(each)] for key, each in value.items()]}
        return [plain(each) for each in value] if isinstance(value, tuple | list) else value

    def record(value: Any) -> Entry:
        names = getattr(value, "_fields", None) or [each.name for each in dataclasses.fields(value)]
        fields = {
            name: plain(value.stored, True) if name == "pixels" else plain(getattr(value, name))
            for name in names
        }
        return {"record": _name_of(type(value)), "fields": fields}

    if isinstance(top := plain(whole), list):
        entries.append({"items": top})
    return entries


def rebuilt(
    entries: list[Entry],
    fetch: Callable[[Entry], Any],
    left_out: Collection[str] = (),
    known: Sequence[object] = (),
) -> Any:
    """`fetch` undoes `store`. Some fields may be left at their defaults."""
    made: list[Any] = list(known)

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
            record = _RECORDS.get(entry["record"]) or _rarer_records()[entry["record"]]
            made.append(record(**fields))
        else:
            made.append(value_of(entry["items"]) if "items" in entry else fetch(entry))
    return made[-1]
