"""Turns what the host gives a node into data to record, and that into what a replay gets."""

import enum
import numbers
import sys
from collections.abc import Callable
from typing import Any

from ...errors import WireworkError
from ...graph import ATOMS
from ...maths import Color, Quat, Vec2, Vec3
from ..game import HostedGame
from .likenesses import LACKING, Likeness, teach
from .reading import Names, names_asked, parts_of

VECTORS = frozenset({Vec2, Vec3, Color, Quat})
MAX_DEPTH = 3  # of attributes, as in `context.object.game.player.rect`
MAX_ITEMS = 64  # of an attribute, which is copied whenever a node might read it

_CONTAINERS: dict[str, Any] = {each.__name__: each for each in (list, tuple, set, frozenset, dict)}
_PYGAMES_VALUES = frozenset({"Rect", "FRect", "Vector2", "Vector3", "Color"})


class Packer:
    """A value is packed as an atom, a vector, or a list that starts with what it holds.

    `path_of` knows the objects that have graphs, by id, and `meet` any of the world's.
    """

    def __init__(
        self, game: HostedGame, path_of: Callable[[int], str | None], meet: Callable[[Any], str]
    ) -> None:
        self._game, self._path_of, self._meet = game, path_of, meet
        self._kept: list[Any] = []  # classes, members of enums, and maps
        self._places: dict[int, int] = {}  # of those, by id
        self.copies: dict[int, Any] = {}  # of the maps, for a replay to paint on

    def answer(self, value: Any, question: str) -> Any:
        """What the world has just told a node."""
        if (kind := type(value)) in ATOMS:
            return value
        if kind in VECTORS:
            return kind(value)
        if question == "path_map":
            return ["map", self._keep(value)]
        return self._packed(value, names_asked(), 0)

    def unpacked(self, answer: Any, label: str = "") -> Any:
        """Each of the host's objects comes back as a ghost."""
        match answer:
            case list(["object", path]):
                return self._game.ghost(path) if path else Likeness("", label)
            case list(["object", path, index, *pairs]):
                ghost = self.unpacked(["object", path], label)
                parts = {name: self.unpacked(each, f"{ghost!r}.{name}") for name, each in pairs}
                teach(ghost, self._kept[index], parts, self._game.clock.tick)
                return ghost
            case list(["map", index]):
                if index not in self.copies:
                    self.copies[index] = copy = self._kept[index]._unpainted()
                    copy.restore(self._kept[index].snapshot())
                return self.copies[index]
            case list(["same", index]):
                return self._kept[index]
            case list(["record", index, *items]):
                return self._kept[index](*map(self.unpacked, items))
            case list(["array", dtype, items]):
                return sys.modules["numpy"].array(items, dtype)
            case list(["error", text]):
                raise WireworkError(f"the host's world raised {text}")
            case list([kind, *items]):
                return _CONTAINERS[kind](self.unpacked(each, label) for each in items)
            case _:
                return answer

    def _packed(self, value: Any, names: Names, depth: int) -> Any:
        if (kind := type(value)) in ATOMS:
            return value
        if kind in VECTORS:
            return kind(value)
        if (path := self._path_of(id(value))) is not None:
            return self._object(value, path, names, depth)
        if value is LACKING or isinstance(value, enum.Enum):
            return ["same", self._keep(value)]
        if isinstance(value, numbers.Real):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        home = kind.__module__.partition(".")[0]
        if home == "pygame" and kind.__name__ in _PYGAMES_VALUES:
            return ["record", self._keep(kind), *value]
        if home == "numpy" and hasattr(value, "tolist"):
            if value.dtype.kind in "biuf" and _is_small(value.size, depth):
                return ["array", value.dtype.str, value.tolist()]
        elif isinstance(value, tuple) and hasattr(kind, "_fields"):
            return ["record", self._keep(kind), *self._each(value, names, depth)]
        elif _CONTAINERS.get(kind.__name__) is kind and _is_small(len(value), depth):
            items = value.items() if isinstance(value, dict) else value
            return [kind.__name__, *self._each(items, names, depth)]
        path = self._meet(value)
        if depth and path and self._game.host.find(path) is not value:
            path = ""  # a part of an object, which only happens to have a name
        return self._object(value, path, names, depth)

    def _each(self, items: Any, names: Names, depth: int) -> list[Any]:
        return [self._packed(each, names, depth and depth + 1) for each in items]

    def _object(self, thing: Any, path: str, names: Names, depth: int) -> list[Any]:
        if not names:
            return ["object", path]
        parts = parts_of(thing, names) if depth < MAX_DEPTH else ()
        pairs = ([name, self._packed(each, names, depth + 1)] for name, each in parts)
        return ["object", path, self._keep(type(thing)), *pairs]

    def _keep(self, value: Any) -> int:
        if id(value) not in self._places:
            self._places[id(value)] = len(self._kept)
            self._kept.append(value)
        return self._places[id(value)]


def _is_small(count: int, depth: int) -> bool:
    """A method's answer is kept whole. Each list within an attribute counts as a level."""
    return not depth or (count <= MAX_ITEMS and depth <= MAX_DEPTH + 1)
