"""Readers for the values in import settings. Each gives a value, or raises `Wrong`."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .pixels import from_srgb


class Wrong(Exception):
    """What a value should have been."""


Reader = Callable[[Any], Any]


def number(low: float, high: float) -> Reader:
    def read(value: Any) -> float:
        if type(value) not in (int, float) or not low <= value <= high:
            ends = (each.rstrip("0").rstrip(".") for each in (f"{low:f}", f"{high:,f}"))
            raise Wrong("a number from {} to {}".format(*ends))
        return float(value)

    return read


def choice(*words: str) -> Reader:
    def read(value: Any) -> str:
        if (word := str(value).strip().lower().removeprefix("+")) not in words:
            raise Wrong(f"one of {', '.join(map(repr, words))}")
        return word

    return read


def of_type(kind: type, wanted: str) -> Reader:
    def read(value: Any) -> Any:
        if not isinstance(value, kind):
            raise Wrong(wanted)
        return value

    return read


def color(value: Any) -> tuple[float, ...]:
    if isinstance(value, str) and re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", value.strip()):
        shares = np.array(list(bytes.fromhex(value.strip()[1:]))) / 255
        return *from_srgb(shares[:3]).tolist(), *shares[3:].tolist()
    parts: list[Any] = value if isinstance(value, list) and len(value) in (3, 4) else [None]
    if not all(type(each) in (int, float) and 0 <= each <= 1e6 for each in parts):
        raise Wrong('"#rrggbb" in sRGB, or linear [r, g, b] with none below 0')
    return tuple(map(float, parts))


SWITCH = of_type(bool, "true or false")
