"""One cell's text to a value, and back."""

import contextlib
import dataclasses
import enum
import functools
import json
import math
import re
from collections.abc import Iterable
from typing import Any

from ...nodes.library.color import from_hex
from ...nodes.port_types import (
    BOOL,
    COLOR,
    FLOAT,
    INT,
    STR,
    VEC2,
    VEC3,
    Choice,
    Generic,
    ListOf,
    Maybe,
    Plain,
    PortType,
    type_of,
)
from ...runtime.maths import shortest_float32
from .columns import COMPONENTS, Column, assemble, parts_of
from .numbers import Notation

_FLOAT32_MAX = 3.4028235e38
# Spreadsheets save a truth value in their own language.
_TRUE = ("true", "yes", "1", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("false", "no", "0", "falsch", "faux", "falso", "onwaar")
# Leading apostrophes count too, so that adding one and taking one off never changes a text.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@])")


def as_text(text: str) -> str:
    """Text that a spreadsheet will show and not run."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def read_cell(cell: str, column: Column, notation: Notation) -> Any:
    """The value in a cell, or a `ValueError` that gives the cause and the fix."""
    if column.type == STR:
        return from_text(cell)
    text = from_text(cell.strip())
    if column.type in (INT, FLOAT):
        return _read_number(text, column, notation)
    if column.type in (VEC2, VEC3) and not text.startswith("["):
        number = _read_number(text, dataclasses.replace(column, is_component=True), notation)
        return assemble(column.type, dict.fromkeys(COMPONENTS[column.type], number))
    if column.type == COLOR and not text.startswith("["):
        with contextlib.suppress(ValueError):
            if text.startswith("#"):  # or 255 would be a code
                return from_hex(text)
        raise ValueError("is not a colour. Write one such as #ff8000")
    if column.type == BOOL:
        if (word := _whole(text).casefold()) not in (*_TRUE, *_FALSE):
            raise ValueError("is neither true nor false. Write one of those")
        return word in _TRUE
    if _names(column.type):
        return _from_json(text, column.type)
    try:
        return _from_json(json.loads(text), column.type)
    except (json.JSONDecodeError, RecursionError):
        if isinstance(column.type, Generic):
            return text
        raise ValueError(
            f'is not JSON for a {column.type}. Write a list as [1, 2] or ["a", "b"], '
            "in a quoted cell"
        ) from None


def write_cell(value: Any, column: Column) -> str:
    """The text of a cell."""
    if value is None:
        return ""
    if column.type == FLOAT:
        return repr(shortest_float32(value) if column.is_component else float(value))
    if type(value) in (bool, int):
        return str(value).lower()
    plain = _to_json(value)
    return as_text(plain) if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _read_number(text: str, column: Column, notation: Notation) -> float:
    exact = notation.read(text)
    if column.type == INT and not (exact.is_finite() and exact == int(exact)):
        raise ValueError("is not a whole number. Round it, or make the input a float")
    number = int(exact) if column.type == INT else float(exact)
    if column.is_component and _FLOAT32_MAX < abs(number) < math.inf:
        raise ValueError(f"is too large for a vector. Keep it within {_FLOAT32_MAX:.1e}")
    if (bounds := column.range) and not bounds.low <= number <= bounds.high:
        raise ValueError(f"is out of range. Write a number from {bounds.low:g} to {bounds.high:g}")
    return number


def _whole(text: str) -> str:
    """pandas and numpy save a label such as 1 as 1.0, or as 1.000e+00."""
    return re.sub(r"^(-?\d+)[.,]0+(?:[eE]\+?0+)?$", r"\1", text)


def _names(port_type: PortType) -> dict[str, Any]:
    """The values of a `Literal` or an enum, by name."""
    if isinstance(port_type, Choice):
        return {value: value for value in port_type.values}
    if isinstance(port_type, Plain) and issubclass(port_type.python, enum.Enum):
        return dict(port_type.python.__members__)
    return {}


@functools.lru_cache(4096)  # a scene's tables are read again at each edit
def loosely(name: str) -> str:
    """A name without what people vary when they type it."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "_", name.strip().casefold())


def match_name(text: str, names: Iterable[str]) -> str | None:
    """The name that the text spells exactly, or else the only one that it spells loosely."""
    found = [name for name in names if loosely(name) == loosely(text)]
    if text.strip() in found:
        return text.strip()
    return found[0] if len(found) == 1 else None


def _from_json(data: Any, port_type: PortType) -> Any:
    if isinstance(port_type, Maybe):
        return None if data is None else _from_json(data, port_type.item)
    if isinstance(port_type, ListOf) and isinstance(data, list):
        return [_from_json(item, port_type.item) for item in data]
    if names := _names(port_type):
        text = str(data)
        if (name := match_name(text if text in names else _whole(text), names)) is None:
            raise ValueError(f"names no choice. Write one of: {', '.join(names)}")
        return names[name]
    if parts := parts_of(port_type):
        if port_type in COMPONENTS and isinstance(data, list) and len(data) <= len(parts):
            data = dict(zip(parts, data, strict=False))
        needed = {name for name, part in parts.items() if part.required}
        if not isinstance(data, dict) or not needed <= data.keys() <= parts.keys():
            raise ValueError(f"holds a bad {port_type}. Give its parts: {', '.join(parts)}")
        values = {
            name: _from_json(data[name], part.type) if name in data else part.default
            for name, part in parts.items()
        }
        return assemble(port_type, values)
    if port_type == FLOAT and type(data) is int:
        return float(str(data))
    if isinstance(port_type, Generic) or type(data) is getattr(port_type, "python", None):
        return data
    raise ValueError(f"holds {json.dumps(data):.40} where a {port_type} belongs. Write one there")


def _to_json(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_to_json(item) for item in value]
    if names := COMPONENTS.get(type_of(type(value))):
        return [shortest_float32(getattr(value, name)) for name in names]
    if dataclasses.is_dataclass(value):
        return {name: _to_json(getattr(value, name)) for name in parts_of(type_of(type(value)))}
    return str(value)
