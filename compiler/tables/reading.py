"""Reads a CSV file into rows of input values, and reports all its faults together."""

import csv
import dataclasses
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...nodes.port_types import FLOAT, INT, STR, VEC2, VEC3
from ...nodes.ports import REQUIRED, Port
from ...runtime.errors import WireworkError
from .cells import read_cell
from .columns import Column, assemble, column_of
from .header import ONE_COLUMN, Header, find_header, nearest
from .numbers import Notation

MAX_BYTES = 16 * 2**20
MAX_FAULTS = 20
_SHOWN_HEADINGS = 40
_NUMERIC = INT, FLOAT, VEC2, VEC3
_TYPO = 0.75  # how alike a stray heading and an absent input must be


class _Wording(NamedTuple):
    a_port: str
    absent: str
    empty: str


_OF_INPUTS = _Wording("an input", ", and that input has no default", ", and has no default")
_OF_EXAMPLES = _Wording("an input or an output", "", "")


class _Faults:
    def __init__(self, path: Path | str, wording: _Wording) -> None:
        self._path, self.wording = path, wording
        self._found: list[tuple[int, str]] = []

    def add(self, line: int, message: str) -> None:
        if len(self._found) == MAX_FAULTS:
            self.raise_any(f"\nThere are more faults. Mend these {MAX_FAULTS} to see them")
        self._found.append((line, message))

    def raise_any(self, footnote: str = "") -> None:
        if self._found:
            in_order = sorted(self._found, key=lambda fault: fault[0])
            lines = (f"{self._path}:{line}: {message}" for line, message in in_order)
            raise WireworkError("\n".join(lines) + footnote)


def read_rows(path: Path, ports: Sequence[Port]) -> list[dict[str, Any]]:
    """A value for every port, in every row. Raises `WireworkError` with a line for each fault."""
    return list(read_numbered_rows(path, ports).values())


def read_numbered_rows(
    path: Path, ports: Sequence[Port], are_examples: bool = False
) -> dict[int, dict[str, Any]]:
    """The same, by line. Examples have outputs among their ports, and no defaults to speak of."""
    wording = _OF_EXAMPLES if are_examples else _OF_INPUTS
    columns = [column_of(port) for port in ports]
    return _rows(path, _lines_of(path, _read(path)), columns, wording, fills=True)


def read_filled_cells(
    name: str, content: bytes, ports: Sequence[Port]
) -> dict[int, dict[str, Any]]:
    """The values of a file that has been read, by line. A port with no cell filled is left out."""
    lines = _lines_of(name, content)
    header = find_header(lines, [port.name for port in ports])
    # As in a graph file, a vector or a colour can be one value: `scale` for `scale.x` and so on.
    named = set(header.names if header else ())
    named -= {cell.strip().lower().rpartition(".")[0] for cell in (header.cells if header else ())}
    columns = [
        dataclasses.replace(each, parts={}) if each.name in named else each
        for each in map(column_of, ports)
    ]
    return _rows(name, lines, columns, _OF_INPUTS, fills=False)


def _rows(
    path: Path | str, lines: Sequence[str], columns: list[Column], wording: _Wording, fills: bool
) -> dict[int, dict[str, Any]]:
    leaves = {leaf.name: leaf for column in columns for leaf in column.leaves()}
    header = find_header(lines, list(leaves))
    if header is None:
        wanted = _spelled(leaves) or "any heading"
        raise WireworkError(f"{path}:1: the file is empty. Start it with a header: {wanted}")
    faults = _Faults(path, wording)
    given = {
        each.name: [n.name for n in each.leaves() if n.name in header.names] for each in columns
    }
    columns = [each for each in columns if fills or given[each.name]]
    for message in _header_faults(header, columns, leaves, wording):
        faults.add(header.line, message)
    faults.raise_any()

    records = list(_records(lines, header, leaves, faults))
    numeric = [name for name in header.names if name and leaves[name].type in _NUMERIC]
    notation = Notation(point_by_default=header.separator in (",", ONE_COLUMN))
    notation.learn(cells.get(name, "").strip() for _, cells in records for name in numeric)
    rows = {
        line: {
            column.name: _value(column, cells, notation, line, faults)
            for column in columns
            if fills or any(cells.get(name, "").strip() for name in given[column.name])
        }
        for line, cells in records
    }
    faults.raise_any()
    return rows


def _spelled(leaves: Mapping[str, Column]) -> str:
    return ",".join([*list(leaves)[:_SHOWN_HEADINGS], *["…"] * (len(leaves) > _SHOWN_HEADINGS)])


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise WireworkError(f"{path}:1: can't be read: {error.strerror}. Check the path") from None


def _lines_of(path: Path | str, data: bytes) -> list[str]:
    if len(data) > MAX_BYTES:
        raise WireworkError(f"{path}:1: the file is over {MAX_BYTES >> 20} MB. Split it")
    not_utf8 = "the file is not UTF-8 text. Save it as 'CSV UTF-8'"
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WireworkError(f"{path}:{line}: {not_utf8}") from None
    if "\0" in text:
        raise WireworkError(f"{path}:1: {not_utf8}")
    return io.StringIO(text, newline="").readlines()


def _header_faults(
    header: Header, columns: Sequence[Column], leaves: Mapping[str, Column], wording: _Wording
) -> Iterator[str]:
    strays = [cell for cell, name in zip(header.cells, header.names, strict=True) if not name]
    if leaves and not any(header.names):
        likeness, cell, name = nearest(strays, list(leaves))
        hint = f" The nearest is {_quoted(cell)}, for {name!r}." if likeness > 0.4 else ""
        yield f"no row names {wording.a_port}.{hint} Give the file this header: {_spelled(leaves)}"
        return
    needed = {name for column in columns for name in _needed(column, header)}
    meant: dict[str, list[str]] = {}  # by the stray heading
    for name in leaves:
        if header.names.count(name) > 1:
            yield f"column {name!r} comes more than once. Remove or rename all but one"
        elif name not in header.names:
            likeness, cell, _ = nearest(strays, [name])
            if likeness >= _TYPO:
                meant.setdefault(cell, []).append(name)
            elif name in needed:
                yield f"there is no column {name!r}{wording.absent}. Add one"
    for cell, names in meant.items():
        name = min(names, key=lambda name: (-nearest([cell], [name])[0], name.count(".")))
        yield (
            f"column {_quoted(cell)} is not {wording.a_port}, but {name!r} is. "
            "Rename it to that, or to something less alike if it is not meant"
        )


def _needed(column: Column, header: Header) -> Iterator[str]:
    if not any(leaf.name in header.names for leaf in column.leaves()):
        if column.optional or column.default is not REQUIRED:
            return
        if not column.parts:
            yield column.name
    for part in column.parts.values():
        yield from _needed(part, header)


def _records(
    lines: Sequence[str], header: Header, leaves: Mapping[str, Column], faults: _Faults
) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the cells, by input, of each row that isn't blank."""
    width = max(index for index, cell in enumerate(header.cells) if cell.strip()) + 1
    has_text = any(leaves[name].type == STR for name in header.names if name)
    padded = header.is_padded
    body = lines[header.last_line :]
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=padded, strict=True)
    start = header.last_line + 1
    try:
        for cells in reader:
            line, start = start, header.last_line + reader.line_num + 1
            if _is_blank(cells, header.separator == ONE_COLUMN, has_text):
                continue
            if extra := [cell for cell in cells[width:] if cell.strip()]:
                faults.add(
                    line,
                    f"{_quoted(extra[0])} lies beyond the header's {width} columns. Give it a "
                    f"heading, or put quotes round a value that holds {header.separator!r}",
                )
                continue
            named = zip(header.names, cells, strict=False)
            yield line, {name: cell.strip() if padded else cell for name, cell in named if name}
    except csv.Error as error:
        faults.add(start, f"the row can't be read ({error}). Look for a quote that isn't closed")


def _is_blank(cells: list[str], one_column: bool, has_text: bool) -> bool:
    if one_column and cells == [""]:
        return False  # written as "", which is how CSV tells an empty cell from an empty line
    if one_column and not has_text:
        return all(re.fullmatch(r"[,;\s]*", cell) for cell in cells)
    return not any(cell.strip() for cell in cells)


def _value(
    column: Column, cells: Mapping[str, str], notation: Notation, line: int, faults: _Faults
) -> Any:
    """The value of a port or a part, or REQUIRED once a fault has been noted."""
    cell = cells.get(column.name, "")
    texts = [cells.get(leaf.name, "") for leaf in column.leaves()] if column.parts else [cell]
    if not "".join(texts).strip():
        if column.default is not REQUIRED:
            return column.default
        if column.optional:
            return None
        if not column.parts and column.type != STR:
            faults.add(line, f"column {column.name!r} is empty{faults.wording.empty}. Fill it in")
            return REQUIRED
    if column.parts:
        parts = {
            key: _value(part, cells, notation, line, faults) for key, part in column.parts.items()
        }
        failed = any(part is REQUIRED for part in parts.values())
        return REQUIRED if failed else assemble(column.type, parts)
    try:
        return read_cell(cell, column, notation)
    except ValueError as error:
        faults.add(line, f"column {column.name!r}: {_quoted(cell)} {error}")
        return REQUIRED


def _quoted(cell: str) -> str:
    text = cell.strip()
    return repr(text if len(text) <= 40 else f"{text[:40]}...")
