"""An object's values for the inputs of material graphs, as rows of four floats."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyglm import glm

from .graph import InputType, MaterialGraph

Row = tuple[float, float, float, float]

_WIDTHS = {"vec2": 2, "vec3": 3, "vec4": 4, "color": 4}
_LARGEST = 3.4e38
_LARGEST_WHOLE = 1 << 24  # a float holds each whole number up to it
_WANTED = {"float": "a number", "int": "a whole number", "bool": "true or false"}


class Key(NamedTuple):
    """One column of values."""

    name: str
    material: str = ""  # of a model; empty means all
    graph: str = ""  # for which a scene gives the value. What logic sets is for any


def keys_for(graph: type[MaterialGraph], name: str, material: str, given_to: str) -> Iterator[Key]:
    """Where a part looks for an input's value, in order. `given_to` is its override's material."""
    if material:
        yield Key(name, material)
    yield Key(name)
    yield Key(name, given_to, graph.SOURCE or graph.__name__)


def as_row(kind: InputType, value: Any) -> Row:
    """Raises `ValueError`, whose message follows the input's name."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    parts: list[float] | None = None
    if kind in _WIDTHS:
        if isinstance(value, glm.vec2 | glm.vec3 | glm.vec4 | tuple | list):
            parts = [float(each) for each in value]  # pyright: ignore
            if kind == "color" and len(parts) == 3:
                parts.append(1.0)
            is_fit = len(parts) == _WIDTHS[kind] or (kind == "vec3" and len(parts) == 4)
            parts = parts[: _WIDTHS[kind]] if is_fit else None
    elif isinstance(value, bool) if kind == "bool" else is_number:
        parts = None if kind == "int" and value % 1 else [value]
    if parts is None:
        raise ValueError(f"takes {_WANTED.get(kind, f'a {kind}')}, not {str(value)[:80]}")
    most = _LARGEST_WHOLE if kind == "int" else _LARGEST
    if not all(abs(each) <= most for each in parts):
        raise ValueError(f"takes numbers from {-most} to {most}, not {str(value)[:80]}")
    x, y, z, w = [*map(float, parts), 0.0, 0.0, 0.0][:4]
    return x, y, z, w


def from_row(kind: InputType, row: Row) -> Any:
    """The value that `as_row` was given."""
    if kind in _WIDTHS:
        return {2: glm.vec2, 3: glm.vec3, 4: glm.vec4}[_WIDTHS[kind]](*row[: _WIDTHS[kind]])
    return {"float": float, "int": math.floor, "bool": bool}[kind](row[0])
