"""Tells what a user's node may read of a host's object, so that a replay can have that much.

Nodes get the real objects, since a stand-in would change the game: it would end up in the host's
lists, and fail in its C libraries. So what they read is learned from the names in their code.
"""

import inspect
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FrameType
from typing import Any

from .likenesses import LACKING

Names = tuple[str, ...]

_BUILT_IN = "wirework.nodes.", "wirework.runtime."  # which use only the world's protocols
_DOORS = frozenset({"answer", "ask", "__getattr__", "object"})  # between a node and `names_asked`
_known: dict[int, tuple[CodeType, Names]] = {}  # by id, since equal code may have other helpers


def names_asked() -> Names:
    """The attributes and keys that the node which is asking the world may go on to read."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name in _DOORS and not names_in(frame):
        frame = frame.f_back
    return names_in(frame)


def parts_of(thing: Any, names: Names) -> Iterator[tuple[str, Any]]:
    """Those of some names that an object has, less its methods. A key is given as `[key]`."""
    if isinstance(thing, Mapping):
        yield from ((f"[{name!r}]", thing[name]) for name in names if name in thing)
    looks_for = "hasattr" in names or "getattr" in names
    for name in names:
        try:
            value = getattr(thing, name, LACKING)
        except Exception:  # noqa: BLE001, S112 (if the node does read it, that will raise too)
            continue
        if looks_for if value is LACKING else not inspect.isroutine(value):
            yield name, value


def names_in(frame: FrameType) -> Names:
    """Those of the code that a frame runs. Wirework's own has none."""
    code = frame.f_code
    if (known := _known.get(id(code))) is None:
        is_ours = frame.f_globals.get("__name__", "").startswith(_BUILT_IN)
        known = _known[id(code)] = code, () if is_ours else _names_from(code, frame.f_globals)
    return known[1]


def _names_from(first: CodeType, module: Mapping[str, Any]) -> Names:
    """Those in a function, in its class, and in the user's functions that these name."""
    owner = module.get(first.co_qualname.partition(".")[0])
    methods = vars(owner).values() if isinstance(owner, type) else ()
    pending = [(first, module), *filter(None, map(_code_of, methods))]
    names, seen = set[str](), set[CodeType]()
    while pending:
        code, space = pending.pop()
        if code not in seen:
            seen.add(code)
            names.update(code.co_names)
            names.update(each for each in code.co_consts if _is_name(each))
            pending += ((each, space) for each in code.co_consts if isinstance(each, CodeType))
            pending += filter(None, (_code_of(space.get(name)) for name in code.co_names))
    return tuple(sorted(name for name in names if not name.startswith("__")))


def _is_name(constant: Any) -> bool:
    return isinstance(constant, str) and constant.isidentifier()


def _code_of(value: Any) -> tuple[CodeType, Mapping[str, Any]] | None:
    if inspect.isfunction(value) and not (value.__module__ or "").startswith(_BUILT_IN):
        return value.__code__, value.__globals__
    return None
