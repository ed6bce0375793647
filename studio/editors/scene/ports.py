"""A node's ports as numbers, and new numbers as a person would have typed them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ....graphs import EditError
from ...diagram.model import Box
from ...diagram.values import default_of, is_number
from .space import Array, vector

Values = Mapping[str, Any]  # by port, as a file writes them
_LARGEST = 1e30


class Ports:
    """What a node's ports hold. `pending` stands in for the file while a drag goes on."""

    def __init__(self, box: Box, pending: Values | None = None) -> None:
        self.name, self.type, self.category = box.name, box.subtitle, box.category
        self.inputs = box.node_type.inputs if box.node_type else {}
        self._keys = {**box.keys, **pending} if pending else box.keys

    def __contains__(self, port: str) -> bool:
        return port in self.inputs

    def is_wired(self, port: str) -> bool:
        """Whether a wire or an expression gives its value, or some of it."""
        written = self._keys.get(port)
        parts = written if isinstance(written, list) else [written]
        return any(isinstance(part, dict) and part.keys() & {"from", "expr"} for part in parts)

    def check_unwired(self, port: str) -> None:
        """Raises `EditError` if writing the port would replace a wire."""
        if self.is_wired(port):
            raise EditError(
                f"`{port}` of {self.name!r} is wired. Disconnect it in the inspector first."
            )

    def value(self, port: str) -> Any:
        """As it is written, or else the default. None if it is wired, or there is no such port."""
        if port not in self or self.is_wired(port):
            return None
        return self._keys[port] if port in self._keys else default_of(self.inputs[port])

    def number(self, port: str) -> float | None:
        """`value`, if that is a finite number."""
        return float(value) if _is_finite(value := self.value(port)) else None

    def vector(self, port: str, length: int = 3) -> Array | None:
        """`value`, if that is so many finite numbers, or one for all."""
        value = self.value(port)
        parts = value if isinstance(value, list) else [value] * length
        return vector(parts) if len(parts) == length and all(map(_is_finite, parts)) else None

    def points(self, port: str) -> Array | None:
        """`value`, if that is a list of places, each of three finite numbers."""
        if not isinstance(value := self.value(port), list):
            return None
        is_sound = (isinstance(e, list) and len(e) == 3 and all(map(_is_finite, e)) for e in value)
        return vector(value).reshape(-1, 3) if all(is_sound) else None

    def changed(self, port: str, numbers: Any, digits: int = 3) -> dict[str, Any]:
        """The port with some numbers, rounded and kept in its range, unless it has them already.

        A component that stays keeps its digits. Raises `EditError` if the port is wired.
        """
        self.check_unwired(port)
        if limits := self.inputs[port].range:
            numbers = np.clip(numbers, limits.low, limits.high)
        old, new = self.value(port), np.asarray(numbers).tolist()
        if port not in self._keys and isinstance(old, list):  # a default's 0.0 is written 0
            old = _tidy(old, 9, None)
        value = _tidy(new, digits, old)
        return {} if value in (old, [old] * np.size(numbers)) else {port: value}


def _is_finite(value: Any) -> bool:
    return is_number(value) and abs(value) < _LARGEST


def _tidy(number: Any, digits: int, was: Any) -> Any:
    if isinstance(number, list):
        olds = was if isinstance(was, list) and len(was) == len(number) else [was] * len(number)
        return [_tidy(each, digits, old) for each, old in zip(number, olds, strict=True)]
    if _is_finite(was) and abs(number - was) < 0.5 * 10**-digits:
        return was
    rounded = round(number, digits)
    return int(rounded) if rounded == int(rounded) else rounded
