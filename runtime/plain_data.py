"""Turns state into the lists, dicts, numbers and text that JSON holds, and back."""

import dataclasses
import functools
import types
import typing
from collections.abc import Callable
from typing import Any

import msgspec

from .errors import SnapshotError
from .graph import ATOMS
from .maths import Color, Quat, Vec2, Vec3

_SIZES: dict[type, int] = {Vec2: 2, Vec3: 3, Color: 4, Quat: 4}


def to_plain(value: object, where: str) -> Any:
    """A copy of a value that shares nothing with it."""
    try:
        return msgspec.to_builtins(value, enc_hook=_encode, str_keys=True)
    except TypeError as error:
        raise SnapshotError(f"{where}: {error}") from None


def to_restorable(value: object, annotation: Any, where: str) -> Any:
    """`to_plain`, for a value that must come back as it is. Better to fail now than at the load."""
    data = to_plain(value, where)
    if _test_for(annotation)(value):
        return data
    try:
        fault = _difference(value, from_plain(data, annotation, ""))
    except SnapshotError as error:
        fault = str(error).rpartition("fits: ")[2]
    if fault:
        raise SnapshotError(f"{where} can't be saved: {fault}. Annotate each field exactly")
    return data


@functools.lru_cache(maxsize=4096)
def _test_for(annotation: Any, depth: int = 6) -> Callable[[Any], bool]:
    """Tells quickly that a value is just as annotated. If it can't, a round trip must show that."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation is float:
        return lambda value: type(value) in (float, int)
    if annotation in ATOMS or annotation in _SIZES:
        return lambda value: type(value) is annotation
    if not depth:
        return lambda _: False
    if origin is list and arguments:
        item = _test_for(arguments[0], depth - 1)
        return lambda value: type(value) is list and all(map(item, value))
    if origin in (typing.Union, types.UnionType) and arguments[1:] == (type(None),):
        present = _test_for(arguments[0], depth - 1)
        return lambda value: value is None or present(value)
    is_tuple = isinstance(annotation, type) and "_fields" in vars(annotation)
    if not (is_tuple or (isinstance(annotation, type) and dataclasses.is_dataclass(annotation))):
        return lambda _: False
    try:
        hints = typing.get_type_hints(annotation)
    except NameError:
        return lambda _: False
    names = (
        vars(annotation)["_fields"]
        if is_tuple
        else [each.name for each in dataclasses.fields(annotation)]
    )
    fields = {name: _test_for(hints.get(name, Any), depth - 1) for name in names}

    def test(value: Any) -> bool:
        if type(value) is not annotation or not fields.keys() >= set(
            getattr(value, "__dict__", ())
        ):
            return False
        return all(is_exact(getattr(value, name, ...)) for name, is_exact in fields.items())

    return test


def _difference(value: Any, restored: Any) -> str | None:
    if type(value) is not type(restored) and {type(value), type(restored)} != {int, float}:
        return f"a {type(value).__name__} would come back as a {type(restored).__name__}"
    if dataclasses.is_dataclass(value):
        names = [each.name for each in dataclasses.fields(value)]
        if extra := [name for name in getattr(value, "__dict__", ()) if name not in names]:
            return f"{extra[0]!r} is not one of its fields"
        pairs = [(getattr(value, name), getattr(restored, name)) for name in names]
    elif isinstance(value, dict):
        pairs = zip([*value, *value.values()], [*restored, *restored.values()], strict=False)
    else:
        pairs = zip(value, restored, strict=False) if isinstance(value, list | tuple) else ()
    return next(filter(None, (_difference(*pair) for pair in pairs)), None)


def from_plain(data: object, annotation: Any, where: str) -> Any:
    """The value of the annotated type that `to_plain` made this from."""
    if type(data) is annotation and annotation in ATOMS:
        return data
    try:
        return msgspec.convert(data, annotation, dec_hook=_decode, str_keys=True)
    except (msgspec.ValidationError, TypeError) as error:  # TypeError: a union that is ambiguous
        raise SnapshotError(f"{where}: the saved value no longer fits: {error}") from None


def _encode(value: Any) -> Any:
    if isinstance(value, Quat):
        return [value.x, value.y, value.z, value.w]
    if type(value) in _SIZES:
        return value.to_list()
    if type(value).__name__ in ("Vector2", "Vector3"):  # a pygame host's
        return list(value)
    if hasattr(value, "_as_plain"):  # a screen's widgets
        return value._as_plain()
    raise TypeError(
        f"{type(value).__name__} is not plain data, so it can't be saved. "
        "Keep numbers, text, vectors, lists, dicts and dataclasses in a node's fields"
    )


def _decode(kind: Any, data: Any) -> Any:
    if hasattr(kind, "_from_plain"):
        return kind._from_plain(data)
    if not isinstance(data, list | tuple) or len(data) != _SIZES.get(kind):
        raise ValueError(f"expected a {kind.__name__}")
    return Quat(data[3], *data[:3]) if kind is Quat else kind(*data)
