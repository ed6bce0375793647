"""A cast's state, as arrays with a place for each character.

Nodes keep numbers in one table, so that a single copy holds the tick before, for pictures between
ticks. Inputs, which may be of any type, are `Column`s beside it.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..crowds import columns
from ..graph import Change
from ..maths import copied
from ..plain_data import from_plain, to_plain

Numbers = NDArray[np.float64]
Name = tuple[str, str]  # a node, and one of its fields


class Field(NamedTuple):
    """Some lines of the table, which their owner has as an attribute."""

    owner: object
    attribute: str
    lines: slice
    shape: tuple[int, ...]
    is_vector: bool  # its characters come first: (n, 3), where others are (..., n)

    def within(self, table: Numbers) -> Numbers:
        """Its part of the table, or of some characters' part of it."""
        view = table[self.lines].reshape(*self.shape, table.shape[1])
        return view.T if self.is_vector else view


class Table:
    """`now` and `before` have a line for each number, and a column for each character."""

    def __init__(self) -> None:
        self.now: Numbers = np.zeros((0, 0))
        self.before: Numbers = np.zeros((0, 0))
        self._first: list[float] = []
        self._fields: list[Field] = []
        self._by_view: dict[int, Field] = {}
        self._lines: dict[Name, int] = {}

    def keep(
        self,
        owner: object,
        attribute: str,
        first: Any,
        names: Sequence[Name | None] = (),
        is_vector: bool = False,
    ) -> Field:
        """Adds a field before any character comes. Only the numbers with names are saved."""
        values, start = np.asarray(first, float), len(self._first)
        self._first += values.ravel().tolist()
        self._lines |= {name: start + place for place, name in enumerate(names) if name}
        field = Field(owner, attribute, slice(start, len(self._first)), values.shape, is_vector)
        self._fields.append(field)
        vars(owner)[attribute] = field.within(np.zeros((len(self._first), 0)))
        return field

    def field_of(self, view: Numbers) -> Field:
        """The field that an owner's attribute is."""
        if id(view) not in self._by_view:
            raise TypeError("only what a node keeps, as a field or by `keep`, can be read so")
        return self._by_view[id(view)]

    def add(self, count: int) -> None:
        """Makes room for more characters, as they start."""
        lines, size = len(self._first), self.now.shape[1]
        new = np.repeat(np.array(self._first)[:, None], count, axis=1)
        self._lay(*(np.hstack([old.reshape(lines, size), new]) for old in (self.now, self.before)))

    def remove(self, row: int) -> None:
        """Drops a character, and gives its place to the last."""
        for table in (self.now, self.before):
            table[:, row] = table[:, -1]
        self._lay(self.now[:, :-1].copy(), self.before[:, :-1].copy())

    def moment(self, rows: NDArray[np.intp] | None, share: float) -> Numbers:
        """Some characters' numbers, a share of the way through the last tick."""
        now = self.now if rows is None else self.now[:, rows]
        if share >= 1:
            return now
        before = self.before if rows is None else self.before[:, rows]
        return before + (now - before) * share

    def save(self, row: int) -> dict[str, dict[str, Any]]:
        """One character's numbers, by node and field."""
        values, saved = self.now[:, row].tolist(), dict[str, dict[str, Any]]()
        for (node, field), line in self._lines.items():
            saved.setdefault(node, {})[field] = values[line]
        return saved

    def plan_load(self, row: int, nodes: Mapping[str, Mapping[str, Any]], where: str) -> Change:
        """Checks what `save` gave. What it lacks is left alone, and what is unknown is ignored."""
        values = {
            line: from_plain(nodes[node][field], float, f"{where}: {node!r}")
            for (node, field), line in self._lines.items()
            if field in nodes.get(node, ())
        }

        def load() -> None:
            self.now[list(values), row] = list(values.values())

        return load

    def _lay(self, now: Numbers, before: Numbers) -> None:
        self.now, self.before = np.ascontiguousarray(now), np.ascontiguousarray(before)
        self._by_view = {}
        for field in self._fields:
            vars(field.owner)[field.attribute] = view = field.within(self.now)
            self._by_view[id(view)] = field


class Column:
    """A value of any port type for each character."""

    def __init__(self, annotation: Any, first: Any) -> None:
        self.annotation, self._first = annotation, first
        self.values: NDArray[Any] = column([], annotation)

    def add(self, count: int) -> None:
        """Makes room for more characters."""
        new = column([copied(self._first) for _ in range(count)], self.annotation)
        self.values = np.concatenate([self.values, new])

    def remove(self, row: int) -> None:
        """Drops a character, and gives its place to the last."""
        self.values[row] = self.values[-1]
        self.values = self.values[:-1]

    def hold(self, values: NDArray[Any]) -> None:
        """Keeps a copy of some values. The former array stays as it was, for whoever has it."""
        self.values = values.astype(self.values.dtype)

    def get(self, row: int) -> Any:
        """One character's value."""
        return each(self.values[row : row + 1], self.annotation)[0]

    def save(self, row: int, where: str) -> Any:
        """The same, as plain data."""
        return to_plain(self.get(row), where)

    def plan_load(self, row: int, saved: Any, where: str) -> Change:
        """Checks what `save` gave."""
        value = column([from_plain(saved, self.annotation, where)], self.annotation)
        return functools.partial(self._put, row, value)

    def _put(self, row: int, value: NDArray[Any]) -> None:
        self.values[row : row + 1] = value


def column(values: Sequence[Any], annotation: Any) -> NDArray[Any]:
    """Each character's value, as an array."""
    return columns.gathered(values, annotation)


def each(values: NDArray[Any], annotation: Any) -> list[Any]:
    """An array, as each character's value."""
    return columns.scattered(values, annotation)
