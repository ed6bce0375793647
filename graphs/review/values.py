"""When two values of a file are the same, and how one is shown."""

import json
import math
import re
from collections.abc import Hashable
from typing import Any

from ..diagnostics import Location
from ..model import split_reference

# A file's values. None stands for a key that isn't there, since TOML has no such value.
Data = dict[str, Any]

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def is_number(value: Any) -> bool:
    """`true` is none."""
    return type(value) in (int, float)


def is_vector(value: Any) -> bool:
    """Whether it is a list of numbers, which is a single value."""
    return isinstance(value, list) and bool(value) and all(map(is_number, value))


def table_at(data: Any, *location: str) -> Data:
    """A table, or an empty one if there is anything else."""
    found = value_at(data, location)
    return found if isinstance(found, dict) else {}


def value_at(data: Any, location: Location) -> Any:
    """What some keys lead to, or None."""
    for key in location:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def with_value(table: Data, at: tuple[str, ...], value: Any) -> Data:
    """A copy with one value set, or with None removed."""
    inner = with_value(table_at(table, at[0]), at[1:], value) if at[1:] else value
    return {key: each for key, each in (table | {at[0]: inner}).items() if each is not None}


def frozen(value: Any, *, exact: bool = False) -> Hashable:
    """A key for a value. Unless it is `exact`, 1 and 1.0 have the same."""
    if isinstance(value, dict):
        return frozenset((key, frozen(inner, exact=exact)) for key, inner in value.items())
    if isinstance(value, list):
        return tuple(frozen(inner, exact=exact) for inner in value)
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    is_nan = isinstance(value, float) and math.isnan(value)
    return value if is_number(value) and not (exact or is_nan) else (None, repr(value))


def same(one: Any, other: Any) -> bool:
    """Whether only the order of keys, quotes and the like can differ."""
    return repr(one) == repr(other) or frozen(one, exact=True) == frozen(other, exact=True)


def alike(one: Any, other: Any, key: str = "") -> bool:
    """Whether one may be just another spelling of the other."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(alike(one[k], other[k], k) for k in one)
    if isinstance(one, list) or isinstance(other, list):
        one, other = as_list(one, key), as_list(other, key)
        if one is None or other is None or len(one) != len(other):
            return False
        return all(map(alike, one, other))
    if key == "from" and isinstance(one, str) and isinstance(other, str):
        (node, port), (other_node, other_port) = split_reference(one), split_reference(other)
        return node == other_node and (port == other_port or None in (port, other_port))
    return frozen(one) == frozen(other)


def as_list(value: Any, key: str) -> list[Any] | None:
    """The items of what may be written as a list or as its only item, or else None."""
    if isinstance(value, list):
        return value
    if value is None:
        return [] if key in ("children", "transitions") else None
    is_name = isinstance(value, str) and key in ("to", "on", "initial")
    is_wire = isinstance(value, dict) and (key == "transitions" or value.keys() & {"from", "to"})
    return [value] if is_name or is_wire else None


def shown(value: Any) -> str:
    """A value on one line, as TOML has it."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{shown_key(key)} = {shown(inner)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    return "nothing" if value is None else str(value)


def shown_key(key: str) -> str:
    """A key, in quotes if TOML needs them."""
    return key if _BARE_KEY.fullmatch(key) else shown(key)


def brief(value: Any, width: int = 60) -> str:
    """As `shown`, but cut short."""
    text = shown(value)
    return text if len(text) <= width else f"{text[: width - 1]}…"
