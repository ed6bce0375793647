"""Any value of a bake as bytes, and back. Nothing is pickled: a class is only named."""

import dataclasses
import enum
import functools
import importlib
import struct
import sys
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

import msgspec
import numpy as np
import xxhash
from numpy.typing import NDArray

_LENGTH = struct.Struct("<Q")
_ALIGNMENT = 64
_OWN = __name__.partition(".")[0]
_COLLECTIONS = {each.__name__: each for each in (tuple, list, set, frozenset)}


class Unstorable(Exception):
    """A value holds something other than plain data."""


def stored(value: Any) -> NDArray[np.uint8]:
    """What is shared in it will still be. Raises `Unstorable`."""
    writer = _Writer(shares=True)
    head = msgspec.msgpack.encode(writer.plain(value))
    start = _aligned(_LENGTH.size + len(head))
    content = np.zeros(start + writer.size, np.uint8)
    content[: _LENGTH.size + len(head)] = np.frombuffer(_LENGTH.pack(len(head)) + head, np.uint8)
    for at, array in writer.arrays:
        np.ndarray(array.shape, array.dtype, content, start + at)[...] = array
    return content


def content_key(value: Any) -> str:
    """The same for equal values, whatever their project is named. Raises `Unstorable`."""
    writer = _Writer(shares=False)
    total = xxhash.xxh3_128(msgspec.msgpack.encode(writer.plain(value)))
    for _, array in writer.arrays:
        total.update(array.tobytes())
    return total.hexdigest()


def restored(content: NDArray[np.uint8]) -> Any:
    """Undoes `stored`. Its arrays are views. Raises `Unstorable` if a class has gone."""
    end = _LENGTH.size + _LENGTH.unpack_from(content.data)[0]
    made: list[Any] = []

    def value_of(plain: Any) -> Any:
        if not isinstance(plain, list):
            return plain
        if plain[0] == "again":
            return made[plain[1]]
        made.append(value := build(*plain))
        return value

    def build(tag: str, *parts: Any) -> Any:
        if tag in _COLLECTIONS:
            return _COLLECTIONS[tag](map(value_of, parts))
        if tag == "dict":
            return {value_of(key): value_of(each) for key, each in parts}
        if tag in ("array", "scalar"):
            kind = np.lib.format.descr_to_dtype(value_of(parts[0]))
            array = np.ndarray(parts[1], kind, content, _aligned(end) + parts[2])
            return array if tag == "array" else array[()]
        if tag in ("path", "int"):
            return (Path if tag == "path" else int)(parts[0])
        return _instance(tag, _class_named(*parts[:2]), value_of(parts[2]))

    return value_of(msgspec.msgpack.decode(content.data[_LENGTH.size : end]))


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT


class _Writer:
    def __init__(self, shares: bool) -> None:
        self.arrays: list[tuple[int, NDArray[Any]]] = []
        self.size = 0
        self._shares = shares
        self._seen: dict[int, tuple[int, Any]] = {}  # it holds each, so that no id is used again

    def plain(self, value: Any) -> Any:
        kind = type(value)
        if kind in (bool, float, str, bytes, type(None)) or (kind is int and abs(value) < 2**63):
            return value
        if id(value) in self._seen:
            return ["again", self._seen[id(value)][0]]
        plain = self._compound(value, kind)
        if self._shares:
            self._seen[id(value)] = len(self._seen), value
        return plain

    def _compound(self, value: Any, kind: type) -> list[Any]:
        if issubclass(kind, np.ndarray | np.generic) and not value.dtype.hasobject:
            self.arrays.append((at := self.size, np.asarray(value)))
            self.size += _aligned(value.nbytes)
            tag = "array" if issubclass(kind, np.ndarray) else "scalar"
            return [tag, self.plain(np.lib.format.dtype_to_descr(value.dtype)), value.shape, at]
        if kind in _COLLECTIONS.values():
            items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
            return [kind.__name__, *map(self.plain, items)]
        if kind is int or isinstance(value, PurePath):
            return ["int" if kind is int else "path", str(value)]
        name = kind.__module__ if self._shares else "", kind.__qualname__
        if isinstance(value, enum.Enum):
            return ["enum", *name, value.name]
        if dataclasses.is_dataclass(kind) and "<" not in kind.__qualname__:
            held = getattr(value, "__dict__", {})  # a compressed texture decodes as it is read
            names = (each.name for each in dataclasses.fields(kind))
            fields = {n: held[n] if n in held else getattr(value, n) for n in names}
            return ["record", *name, self.plain(fields)]
        if isinstance(value, Mapping):
            return ["dict", *([self.plain(key), self.plain(each)] for key, each in value.items())]
        if _is_row(kind):
            is_quat = kind.__name__ == "quat"
            items = [getattr(value, axis) for axis in "wxyz"] if is_quat else list(value)
            return ["row", *name, self.plain(items)]
        raise Unstorable(f"it holds a {kind.__name__}, which is not plain data")


def _is_row(kind: type) -> bool:
    is_named = issubclass(kind, tuple) and hasattr(kind, "_fields")
    return is_named or kind.__module__.rpartition(".")[2] == "glm"


def _class_named(module: str, name: str) -> type:
    try:
        module = "pyglm.glm" if module == "glm" else module  # its classes give their old home
        is_own = module.partition(".")[0] == _OWN
        home = importlib.import_module(module) if is_own else sys.modules[module]
        found: Any = functools.reduce(getattr, name.split("."), home)
    except (AttributeError, ImportError, KeyError):
        raise Unstorable(name) from None
    return found


def _instance(tag: str, kind: type, content: Any) -> Any:
    if tag == "enum" and issubclass(kind, enum.Enum):
        return kind[content]
    if tag == "row" and _is_row(kind):
        return kind(*content)
    if not dataclasses.is_dataclass(kind):
        raise Unstorable(kind.__name__)
    record = object.__new__(kind)
    for name, value in content.items():
        object.__setattr__(record, name, value)
    return record
