"""The `[clips]` and `[bones]` of a model's import settings. See docs/rigs.md."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from .key_lines import Keys
from .setting_values import SWITCH, Reader, Wrong, number, of_type

MAX_BONES = 1000
MAX_SECONDS = 86_400

Three = tuple[float, float, float]


@dataclass(frozen=True)
class ClipSettings:
    """One of the file's clips, or a part of one under a name of its own."""

    take: str | None = None  # the file's clip, if that has another name
    start: float = 0.0
    end: float | None = None
    marks: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # from `start`


@dataclass(frozen=True)
class Bone:
    """An added joint, at rest in its parent's space. It points along its own +Y."""

    parent: str | None = None
    position: Three = (0.0, 0.0, 0.0)
    rotation: Three = (0.0, 0.0, 0.0)  # in degrees, as an object's
    length: float = 0.1
    socket: bool | None = None  # only a place to anchor things. By default it goes by the parent


def conflicts(
    clips: Mapping[str, ClipSettings], bones: Mapping[str, Bone]
) -> Iterator[tuple[Keys, str]]:
    """The errors that no one value shows, by the keys that lead to them."""
    for table, names in ("clips", clips), ("bones", bones):
        if "" in names:
            yield (table, ""), f"a table in [{table}] has an empty name. Give it one."
    for name, clip in clips.items():
        if clip.end is not None and clip.end <= clip.start:
            message = f"`end` is {clip.end:g}, and must be after `start`, which is {clip.start:g}."
            yield ("clips", name, "end"), f"clip {name!r}: {message}"
    if len(bones) > MAX_BONES:
        yield ("bones",), f"it has {len(bones):,} bones, over the limit of {MAX_BONES:,}."
        return
    seen: set[str] = set()
    for name in bones:
        path: list[str] = []
        while name in bones and name not in seen:
            seen.add(name)
            path.append(name)
            name = bones[name].parent or ""
        if name and name in path:
            loop = " → ".join([*path[path.index(name) :], name])
            yield ("bones", name, "parent"), f"bone {name!r}: it is its own ancestor: {loop}."


def _three(value: Any) -> Three:
    parts: list[Any] = value if isinstance(value, list) and len(value) == 3 else [None]
    if not all(type(each) in (int, float) and abs(each) <= 1e9 for each in parts):
        raise Wrong("three numbers, as in [0, 1.5, 0]")
    return float(parts[0]), float(parts[1]), float(parts[2])


def _marks(value: Any) -> dict[str, tuple[float, ...]]:
    wanted = "names with times in seconds, as in { hit = 0.4, step = [0.1, 0.6] }"
    marks = {}
    for name, times in of_type(dict, wanted)(value).items():
        try:
            marks[name] = tuple(sorted({*map(_SECONDS, times if type(times) is list else [times])}))
        except Wrong:
            raise Wrong(wanted) from None
    if "" in marks:
        raise Wrong(wanted)
    return marks


def _parent(value: Any) -> str | None:
    return of_type(str, "a joint's name in quotes")(value) or None


_SECONDS = number(0, MAX_SECONDS)
CLIP_KEYS: dict[str, Reader] = {
    "take": of_type(str, "a clip's name in quotes"),
    "start": _SECONDS,
    "end": _SECONDS,
    "marks": _marks,
}
BONE_KEYS: dict[str, Reader] = {
    "parent": _parent,
    "position": _three,
    "rotation": _three,
    "length": number(0, 1e9),
    "socket": SWITCH,
}
