"""Turns state into the lists, dicts, numbers and text that JSON holds, and back."""

import dataclasses
from typing import Any

import msgspec

from .errors import SnapshotError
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
    try:
        fault = _difference(value, from_plain(data, annotation, ""))
    except SnapshotError as error:
        fault = str(error).rpartition("fits: ")[2]
    if fault:
        raise SnapshotError(f"{where} can't be saved: {fault}. Annotate each field exactly")
    return data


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
    try:
        return msgspec.convert(data, annotation, dec_hook=_decode, str_keys=True)
    except (msgspec.ValidationError, TypeError) as error:  # TypeError: a union that is ambiguous
        raise SnapshotError(f"{where}: the saved value no longer fits: {error}") from None


def _encode(value: Any) -> Any:
    if isinstance(value, Quat):
        return [value.x, value.y, value.z, value.w]
    if type(value) in _SIZES:
        return value.to_list()
    raise TypeError(
        f"{type(value).__name__} is not plain data, so it can't be saved. "
        "Keep numbers, text, vectors, lists, dicts and dataclasses in a node's fields"
    )


def _decode(kind: type, data: Any) -> Any:
    if not isinstance(data, list) or len(data) != _SIZES.get(kind):
        raise ValueError(f"expected a {kind.__name__}")
    return Quat(data[3], *data[:3]) if kind is Quat else kind(*data)
