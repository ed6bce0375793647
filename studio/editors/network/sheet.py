"""A table's text as cells. An edit gives a new text, in which the other rows keep their bytes."""

import bisect
import csv
import functools
import io
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ....compiler.kinds.network.examples import MAX_VALUE
from ....compiler.tables.cells import as_text, from_text, read_cell
from ....compiler.tables.columns import Column
from ....compiler.tables.header import ONE_COLUMN, find_header
from ....compiler.tables.numbers import Notation
from ....nodes.port_types import FLOAT, INT, STR

Cell = tuple[int, int]  # a row under the header, and a column
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
_QUOTED = re.compile('["\r\n]')
_SAMPLE = 200  # rows, from which the decimal mark is taken until all have been read


class Sheet:
    """It reads as training does. A column that the file lacks is shown last, and empty."""

    def __init__(self, text: str, columns: Mapping[str, Column]) -> None:
        self.text, self.columns = text, columns
        self._numeric = {name for name, each in columns.items() if each.type in (INT, FLOAT)}
        self._words: dict[tuple[str, str], Any] = {}  # what cells with no number have been read as
        lines = io.StringIO(text, newline="").readlines()
        header = find_header(lines, list(columns))
        first, last = (header.line - 1, header.last_line) if header else (0, len(lines))
        self._titles, self._header = "".join(lines[:first]), "".join(lines[first:last])
        self._first_line = last + 1
        self._separator = header.separator if header else ","
        if self._separator == ONE_COLUMN:
            self._separator = ";" if "," in text else ","
        self._is_padded = bool(header and header.is_padded)
        self._ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
        self.records = list(self._split(lines[last:])) if '"' in text else lines[last:]
        self._cells: dict[str, list[str]] = {}
        headings = _trimmed(header.cells if header else [])
        self._headed = len(headings)
        long = (each for each in self.records if each.count(self._separator) >= self._headed)
        spare = max((len(_trimmed(self._parse(each))) for each in long), default=0) - self._headed
        names = [*(header.names[: self._headed] if header else ()), *[None] * spare]
        self.missing = [name for name in columns if name not in names]
        self.names: list[str | None] = [*names, *self.missing]  # None if the network has no use
        # The header's spaces are what tells a reader to skip those of the rows.
        added = (" " * self._is_padded + as_text(name) for name in self.missing)
        self._headings = [*headings, *[""] * spare, *added]
        self.notation = self.notation_of(self.records[:_SAMPLE])

    def __len__(self) -> int:
        return len(self.records)

    def heading(self, column: int) -> str:
        """What a column is called in the file."""
        return from_text(self._headings[column].strip())

    def shown(self, row: int, column: int) -> str:
        """A cell as it was typed."""
        cells = self._row(row)
        return from_text(cells[column]) if column < len(cells) else ""

    def stored(self, row: int, columns: Iterable[int]) -> list[str]:
        """Some cells of a row as the file has them, in which form no spreadsheet runs them."""
        cells = self._padded(self._parse(self.records[row]))
        return [cells[column] for column in columns]

    def fault(self, row: int, column: int) -> str:
        """Why training would refuse a cell, if it would."""
        return self.read(self.records[row])[1].get(column, "") if row < len(self) else ""

    def row_at(self, line: int) -> int:
        """The row that is on a line of the file."""
        heights = (len(io.StringIO(each, newline="").readlines()) for each in self.records)
        return bisect.bisect_right(list(itertools.accumulate(heights)), line - self._first_line)

    def notation_of(self, records: Iterable[str]) -> Notation:
        """What some rows show about the decimal mark."""
        numeric = [n for n, name in enumerate(self.names) if name in self._numeric]
        notation = Notation(point_by_default=self._separator == ",")
        rows = map(self._parse, records)
        notation.learn(cells[n].strip() for cells in rows for n in numeric if n < len(cells))
        return notation

    def read(self, record: str) -> tuple[dict[str, Any], dict[int, str]]:
        """A row's sound values by name, and its faults by column. A blank row has neither."""
        cells, values, faults = self._parse(record), {}, {}
        if not "".join(cells).strip():
            return values, faults
        for index, (name, cell) in enumerate(zip(self.names, itertools.chain(cells, _BLANKS))):  # noqa: B905
            try:
                if name:
                    values[name] = self._value(cell, self.columns[name])
                elif index >= self._headed and cell.strip():
                    raise ValueError("has no heading. Clear it, or name its column")
            except ValueError as error:
                faults[index] = f"{repr(cell.strip()[:40]) if cell.strip() else 'It'} {error}."
        if '"' in record and self._is_broken(record):
            faults[0] = "The row has a quote that isn't closed. Type one of its cells again."
        return values, faults

    def written(self, value: Any, name: str | None) -> str:
        """A plain value as it is typed in a column, with the file's decimal mark."""
        if value is None or isinstance(value, str):
            return self._guarded(value or "", name)
        if isinstance(value, bool):
            return str(int(value) if name in self._numeric else value).lower()
        text, marks = repr(value), self.notation.decimal_marks
        if re.fullmatch(r"-?\d+\.\d{3}", text) and (marks - {"."} or self._separator != ","):
            text += "0"  # or it might be read as thousands
        return text.replace(".", ",") if marks == {","} else text

    def with_cells(self, changes: Mapping[Cell, str], *, is_pasted: bool = False) -> str:
        """The text with some cells typed anew. Rows are added as far as they reach."""
        rows: dict[int, list[str]] = {}
        for (row, column), typed in changes.items():
            if row not in rows:
                rows[row] = self._padded(self._parse(self.records[row]) if row < len(self) else [])
            rows[row][column] = self._guarded(
                from_text(typed) if is_pasted else typed, self.names[column]
            )
        records = self.records + [self._blank] * (max(rows, default=0) + 1 - len(self))
        for row, cells in rows.items():
            records[row] = self._line(cells)
        return self._text(records) if rows else self.text

    def with_rows(self, rows: Iterable[Mapping[str, Any]]) -> str:
        """The text with rows of plain values, by name, at its end."""
        lines = (
            self._line([self.written(row.get(n or ""), n) for n in self.names]) for row in rows
        )
        return self._text([*self.records, *lines])

    def with_blank_row(self, row: int) -> str:
        """The text with an empty row before one."""
        return self._text([*self.records[:row], self._blank, *self.records[row:]])

    def without_rows(self, rows: Collection[int]) -> str:
        """The text less some rows."""
        return self._text([each for row, each in enumerate(self.records) if row not in rows])

    def with_headings(self, names: Mapping[int, str]) -> str:
        """The text with some of the file's own columns under other names."""
        headings = self._headings[: len(self.names) - len(self.missing)]
        headings = [as_text(names[n]) if n in names else each for n, each in enumerate(headings)]
        return self._titles + self._line(headings) + "".join(self.records)

    def without_column(self, column: int) -> str:
        """The text less one column."""
        rows = [self._headings, *(self._padded(self._parse(each)) for each in self.records)]
        return self._titles + "".join(self._line(c[:column] + c[column + 1 :]) for c in rows)

    @functools.cached_property
    def _blank(self) -> str:
        return self._line(self._padded([]))

    def _value(self, cell: str, column: Column) -> Any:
        if not cell.strip() and column.type != STR:
            if column.optional:
                return None
            if not isinstance(column.default, float):  # a colour's alpha may be left out
                raise ValueError("is empty. Fill it in")
            return column.default
        if column.name not in self._numeric:
            if (key := (column.name, cell)) not in self._words:
                self._words[key] = read_cell(cell, column, self.notation)
            return self._words[key]
        if not abs(value := read_cell(cell, column, self.notation)) <= MAX_VALUE:
            raise ValueError(f"can't be learned from. Keep it within {MAX_VALUE:g}")
        return value

    def _guarded(self, typed: str, name: str | None) -> str:
        may_be_number = name is None or name in self._numeric
        typed = typed.replace("\0", "")
        return typed if may_be_number and _NUMBER.fullmatch(typed.strip()) else as_text(typed)

    def _row(self, row: int) -> list[str]:
        record = self.records[row] if row < len(self) else ""
        if record not in self._cells:
            self._cells[record] = self._parse(record)
        return self._cells[record]

    def _padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (len(self.names) - len(cells))

    def _reader(self, lines: Iterable[str], *, strict: bool) -> Any:
        padded = self._is_padded
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=padded, strict=strict)

    def _parse(self, record: str) -> list[str]:
        if '"' in record and not self._is_broken(record):
            cells = next(self._reader([record], strict=True))
        else:
            cells = record.rstrip("\r\n").split(self._separator)
        return [cell.strip() for cell in cells] if self._is_padded else cells

    def _is_broken(self, record: str) -> bool:
        try:
            next(self._reader([record], strict=True))
        except csv.Error:
            return True
        return False

    def _split(self, lines: Sequence[str]) -> Iterator[str]:
        """A quoted cell may span lines. One that is never closed spoils only its own."""
        start = 0
        while start < len(lines):
            base = start
            reader = self._reader(map(lines.__getitem__, range(base, len(lines))), strict=True)
            try:
                for _ in reader:
                    yield "".join(lines[start : (start := base + reader.line_num)])
            except csv.Error:
                yield lines[start]
                start += 1

    def _line(self, cells: Sequence[str]) -> str:
        plain = self._separator.join(cells)
        if plain and plain.count(self._separator) < len(cells) and not _QUOTED.search(plain):
            return plain + self._ending
        line = io.StringIO()
        csv.writer(line, delimiter=self._separator, lineterminator="\r\n").writerow(cells)
        return line.getvalue().removesuffix("\r\n") + self._ending

    def _text(self, records: list[str]) -> str:
        lines = [self._line(self._headings) if self.missing else self._header, *records]
        # The file's last line may have had no ending, and may be the last no more.
        for index in range(max(0, len(self) - 1), min(len(self) + 2, len(lines) - 1)):
            lines[index] += self._ending * (not lines[index].endswith(("\n", "\r")))
        return self._titles + "".join(lines)


_BLANKS = itertools.repeat("")


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((n + 1 for n, cell in enumerate(cells) if cell.strip()), default=0)]
