"""Turns the Python values that are given to a builder into those of a graph file."""

import enum
import keyword
import numbers
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import PurePath
from typing import Any

from .diagnostics import EditError

MAX_DEPTH = 32
_SURROGATE = re.compile("[\ud800-\udfff]")


class Source:
    """Where a wire starts: an input, a variable, or one of a node's outputs."""

    # With no other attributes, `node.speed = 2` fails, and isn't silently lost.
    __slots__ = ("_node", "_owner", "_port")

    def __init__(self, graph: object, node: "str | Source", port: str = "") -> None:
        self._owner, self._port = graph, port
        self._node: Any = node

    def __repr__(self) -> str:
        return f"<{self._port!r} of {self._node!r}>"

    def _reference(self, graph: object) -> str:
        if graph is not self._owner:
            raise EditError("a wire can't lead to another graph. Add that graph as a node")
        node = reference_to(self._node, graph)
        return f"{node}.{self._port}" if self._port else node


@dataclass(frozen=True)
class _Control:
    target: Any
    settings: Mapping[str, Any]


def to(target: Source | str | Sequence[Source | str], /, **settings: Any) -> object:
    """A control wire, with settings such as `on`, `if_`, `after` and `weight`."""
    return _Control(target, settings)


def expr(text: str) -> object:
    """An expression, in a value's place."""
    return {"expr": text}


def reference_to(node: Any, graph: object) -> str:
    """How a file names a node or a port, which may be given by name."""
    if not isinstance(node, Source | str):
        raise EditError(f"{node!r} is neither a node nor the name of one")
    return node if isinstance(node, str) else node._reference(graph)


def keys_of(
    given: Mapping[str, Any], graph: object, by_name: Collection[str] = (), keeps_none: bool = False
) -> dict[str, Any]:
    """Keyword arguments as a table. `if_` is `if`, and None leaves a key out."""
    return {
        key[:-1] if key[-1:] == "_" and keyword.iskeyword(key[:-1]) else key: (
            None if value is None else writable(value, graph, key in by_name)
        )
        for key, value in given.items()
        if keeps_none or value is not None
    }


def writable(value: Any, graph: object, by_name: bool = False, depth: int = 0) -> Any:
    """With `by_name`, a node is just its name, and not a wire."""

    def inner(each: Any) -> Any:
        return writable(each, graph, by_name, depth + 1)

    if depth > MAX_DEPTH:
        raise EditError(f"a value nests deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, Source):
        return value._reference(graph) if by_name else {"from": value._reference(graph)}
    if isinstance(value, _Control):
        return keys_of(value.settings, graph) | {"to": writable(value.target, graph, True)}
    if isinstance(value, type):
        raise EditError(f'a type is written as text, such as "float" or "vec3", not {value!r}')
    if getattr(value, "dtype", None) == "float32":  # by way of its shortest digits
        value = value.astype(str).astype(float) if value.ndim else float(str(value))
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        value = value.tolist()
    if isinstance(value, enum.Enum) and not isinstance(value, str | int):
        return value.name
    if isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral):
        if int(value).bit_length() > 63:
            raise EditError("a whole number in a graph has 64 bits at most")
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, PathLike):
        value = PurePath(value).as_posix()
    if isinstance(value, str):
        if _SURROGATE.search(value):  # as in a file's name that isn't UTF-8
            raise EditError(f"{value[:80]!r} has a character that UTF-8 can't hold")
        return str.__str__(value)  # an enum's member gives its value
    return _collection(value, inner)


def _collection(value: Any, inner: Callable[[Any], Any]) -> Any:
    if hasattr(type(value), "__dataclass_fields__"):
        return {field.name: inner(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "items") and all(isinstance(key, str) for key in value):
        return {key: inner(each) for key, each in value.items()}
    if type(value).__name__ in ("vec2", "vec3", "vec4", "quat"):
        parts = (getattr(value, axis) for axis in "xyzw"[: len(value)])
        return [float(f"{each:.7g}") for each in parts]  # or 0.1 would be 0.10000000149011612
    if hasattr(type(value), "__getitem__") and not isinstance(value, bytes | Mapping):
        return [inner(each) for each in value]
    raise EditError(
        f"{value!r} can't be written in a graph. Give a number, text, a list, a table or a wire"
    )
