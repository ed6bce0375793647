"""Turns state into the lists, dicts, numbers and text that JSON holds, and back."""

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


def from_plain(data: object, annotation: Any, where: str) -> Any:
    """The value of the annotated type that `to_plain` made this from."""
    try:
        return msgspec.convert(data, annotation, dec_hook=_decode, str_keys=True)
    except msgspec.ValidationError as error:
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
