"""Reads the tables in the body of a PLY file, as arrays."""

import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..files import Fault
from ..geometry import Numbers
from ..text_numbers import first_misfit, parse_numbers
from .header import Element, Header, Property


class Column(NamedTuple):
    """One property in every row."""

    values: NDArray[Any]  # a list's lie end to end
    type: str  # as the header declares it
    counts: Numbers | None = None  # of each row's list


Table = dict[str, Column]


def read_tables(data: bytes, header: Header) -> dict[str, Table]:
    """Each element that has rows, by name."""
    if header.order:
        body = _Body(memoryview(data)[header.size :], header.order, None)
    elif (values := parse_numbers(data[header.size :])) is not None:
        body = _Body(values.view(np.uint8).data, "=", "d")
    else:
        row, word = first_misfit(data[header.size :])
        line = len(data[: header.size].splitlines()) + row + 1
        raise Fault(f"line {line}: expected a number such as 1.5, but found {word!r}")
    elements = (each for each in header.elements if each.rows and each.properties)
    tables = {element.name: body.read(element) for element in elements}
    if body.left > (2 if header.order else 0):  # some end a binary file with a line break
        raise Fault("it holds more than its header says. Check the count of each element")
    return tables


class _Body:
    """Text is parsed first, and then read as a binary body in which every number is a double."""

    def __init__(self, data: memoryview, order: str, only_type: str | None) -> None:
        self._data, self._order, self._only_type = data, order, only_type
        self._at = 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def read(self, element: Element) -> Table:
        try:
            if element.rows > self.left:
                raise IndexError
            return self._even(element) or self._uneven(element)
        except (struct.error, IndexError, ValueError, OverflowError):
            raise Fault(
                f"it is cut short or damaged, within its {element.rows:,} rows of {element.name!r}"
            ) from None

    def _form(self, kind: str) -> str:
        return self._order + (self._only_type or kind)

    def _even(self, element: Element) -> Table | None:
        """The table, if each list is as long in every row as in the first."""
        places, size = self._walk(element.properties, 1)
        if size * element.rows > self.left:
            return None

        def column(kind: str, at: int, width: int) -> NDArray[Any]:
            dtype = np.dtype(self._form(kind))
            return np.ndarray((element.rows, width), dtype, self._data, at, (size, dtype.itemsize))

        table = {}
        for each, (at, width) in zip(element.properties, places[0].tolist(), strict=True):
            counts = None
            if each.count_type:
                before = struct.calcsize(self._form(each.count_type))
                if (column(each.count_type, at - before, 1) != width).any():
                    return None
                counts = np.full(element.rows, width)
            values = column(each.type, at, width)
            table[each.name] = Column(values.reshape(-1), each.type, counts)
        self._at += size * element.rows
        return table

    def _uneven(self, element: Element) -> Table:
        places, size = self._walk(element.properties, element.rows)
        table = {}
        for each, (starts, counts) in zip(
            element.properties, places.transpose(1, 2, 0), strict=True
        ):
            dtype = np.dtype(self._form(each.type))
            # The number that would start at each byte.
            anywhere = np.ndarray(len(self._data) - dtype.itemsize + 1, dtype, self._data, 0, (1,))
            firsts = starts - (counts.cumsum() - counts) * dtype.itemsize
            values = anywhere[firsts.repeat(counts) + np.arange(counts.sum()) * dtype.itemsize]
            table[each.name] = Column(values, each.type, counts if each.count_type else None)
        self._at += size
        return table

    def _walk(self, properties: list[Property], rows: int) -> tuple[Numbers, int]:
        """Where each property's numbers start in each row and how many there are; and the size."""
        steps = [
            (
                struct.Struct(self._form(each.count_type)) if each.count_type else None,
                struct.calcsize(self._form(each.type)),
            )
            for each in properties
        ]
        if rows * sum(counter.size if counter else size for counter, size in steps) > self.left:
            raise IndexError
        data, at, places = self._data, self._at, []
        for _ in range(rows):
            for counter, size in steps:
                count = 1
                if counter:
                    (written,) = counter.unpack_from(data, at)
                    if (count := int(written)) != written or count < 0:
                        raise ValueError
                    at += counter.size
                places += at, count
                at += count * size
        if at > len(data):
            raise IndexError
        return np.array(places).reshape(rows, -1, 2), at - self._at
