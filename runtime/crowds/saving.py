"""Saves a table of rows as columns, and reads it back.

A column goes by the author's names, never by a generated field's or by its place: `variables.NAME`,
`nodes.PATH:FIELD`, `running.ACTION`, `timers.TIMER` and so on.
"""

import base64
import enum
import functools
import typing
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import SnapshotError
from ..graph import Change
from ..maths import Color, Quat, Vec2, Vec3
from ..plain_data import from_plain, to_plain
from .columns import Column, Texts
from .rows import Rows, Text, optional

VARIABLES = "variables."
# The saved name of each field that has another. An array's numbers have a name each.
Names = Mapping[str, str | Sequence[str]]
# With more agents a column is saved as its bytes, since lists would hold up a game for many frames.
_MOST_LISTED = 1000


def leaves(cells: Column, kind: Any, path: str = "") -> Iterator[tuple[str, Column, Any]]:
    """Each array of numbers in some rows, with its path and its type."""
    inner = optional(kind)
    if cells.dtype.names is None:
        yield path, cells, kind
        return
    for name, each in ({"value": inner, "present": bool} if inner else kind.FIELDS).items():
        yield from leaves(cells[name], each, f"{path}.{name}" if path else name)


def named_leaves(cells: Column, kind: Any, names: Names) -> Iterator[tuple[str, Column, Any]]:
    """`leaves`, by their saved names, less those that a restored crowd works out again."""
    for path, column, each in leaves(cells, kind):
        field, _, rest = path.partition(".")
        if field == "variables":
            variable, _, rest = rest.partition(".")
            field = f"{VARIABLES}{variable}"
        name = names.get(field, field)
        if not isinstance(name, str):
            yield from ((part, column[:, place], float) for place, part in enumerate(name))
        elif name.startswith("draws."):
            yield from [(name, column, each)] * (rest == "draws")
        elif name != "heard_as":
            yield name + "." * bool(rest and not name.endswith(":")) + rest, column, each


def plain_columns(saved: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Each saved column as a list of plain values, in which an absent one is None."""
    plain = {}
    for key, column in saved.items():
        if isinstance(column, Mapping) and "texts" in column:
            texts = [_plain_text(each) for each in column["texts"]]
            plain[key] = [texts[place] for place in unpacked(column["places"]).tolist()]
        else:
            plain[key] = unpacked(column).tolist()
    for key in sorted(plain, key=len, reverse=True):
        stem = key.removesuffix("present")
        if stem != key and stem.endswith((".", ":")) and f"{stem}value" in plain:
            pairs = zip(plain.pop(f"{stem}value"), plain.pop(key), strict=True)
            plain[stem.removesuffix(".")] = [value if is_in else None for value, is_in in pairs]
    return plain


def title_of(kind: Any) -> str:
    """A lasting name for a field's type. Whether it may be absent is part of the column's."""
    while inner := optional(kind):
        kind = inner
    titles = {Text: "text", Vec2: "vec2", Vec3: "vec3", Color: "color", Quat: "quat"}
    return titles.get(kind) or kind.__name__


def _plain_text(spelled: Any) -> Any:
    if isinstance(spelled, str):
        return spelled
    return spelled["list"] if isinstance(spelled, Mapping) else spelled[-1]


def text_cells(rows: Rows[Any]) -> list[Column]:
    """The fields that hold the numbers of texts."""
    return [cells for _, cells, kind in leaves(rows.array, rows.row) if kind is Text]


def save(
    rows: Rows[Any], texts: Texts, names: Names, array: Column | None = None
) -> dict[str, Any]:
    """A table, or some rows that were taken from it. A text is saved as itself."""
    saved = {}
    plain = _packed if array is None and len(rows) > _MOST_LISTED else np.ndarray.tolist
    for path, cells, kind in named_leaves(rows.array if array is None else array, rows.row, names):
        if kind is Text:
            codes, places = np.unique(cells, return_inverse=True)
            spelled = [_spelled(texts.values[code]) for code in codes.tolist()]
            saved[path] = {"texts": spelled, "places": plain(places.astype(np.int32))}
        else:
            saved[path] = plain(cells)
    return saved


def load(
    rows: Rows[Any],
    texts: Texts,
    names: Names,
    data: Any,
    source: str,
    types: Mapping[str, Any] | None = None,
) -> None:
    """Fills a new table. A field that the data lacks keeps its default. Raises `SnapshotError`.

    `types` has the annotations of the fields that hold lists, by their paths.
    """
    found = {path: (cells, kind) for path, cells, kind in named_leaves(rows.array, rows.row, names)}
    members = {
        tuple(_spelled(each)[:2]): each for each in texts.values if isinstance(each, enum.Enum)
    }

    def value_of(spelled: Any, path: str) -> Any:
        if typing.get_origin(annotation := (types or {}).get(path)) is list:
            return from_plain(spelled["list"], annotation, f"{source}: {path!r}")
        return spelled if isinstance(spelled, str) else members[tuple(spelled[:2])]

    for path, saved in from_plain(data, dict[str, Any], source).items():
        if path not in found:
            raise SnapshotError(
                f"{source}: {path!r} is in the snapshot, but no longer in the graph"
            )
        cells, kind = found[path]
        try:
            if kind is Text:
                values = [value_of(each, path) for each in saved["texts"]]
                codes = np.array([texts.code(each) for each in values], int)
                saved = codes[unpacked(saved["places"]).astype(int)]
            array = unpacked(saved)
            if array.size != cells.size:
                raise ValueError
            if array.size:
                np.copyto(cells, array.reshape(cells.shape), "same_kind")
        except (LookupError, TypeError, ValueError):
            raise SnapshotError(f"{source}: {path!r}: the saved value no longer fits") from None


def _packed(cells: Column) -> dict[str, Any]:
    content = base64.b64encode(cells.tobytes()).decode()
    return {"type": cells.dtype.str, "shape": list(cells.shape[1:]), "base64": content}


def unpacked(saved: Any) -> Column:
    """A column of numbers, from a list or from its bytes."""
    if not isinstance(saved, Mapping):
        return np.asarray(saved)
    numbers = np.frombuffer(base64.b64decode(saved["base64"], validate=True), saved["type"])
    return numbers.reshape(-1, *saved["shape"])


def plan_load(rows: Rows[Any], loaded: Rows[Any]) -> Change:
    """What overwrites a table in place, so that the arrays that users hold stay its own."""
    return functools.partial(np.copyto, rows.array, loaded.array)


def _spelled(value: Any) -> Any:
    if isinstance(value, list):
        return {"list": to_plain(value, "a list input")}
    if isinstance(value, enum.Enum):
        return [type(value).__name__, value.name, to_plain(value, "a choice")]
    return value


def section(data: Mapping[str, Any], key: str, source: str) -> Any:
    """A part that every snapshot of its kind has."""
    if key not in data:
        raise SnapshotError(f"{source}: the snapshot has no {key!r}")
    return data[key]
