"""Finds a file's header and separator, by looking for the names of the inputs."""

import contextlib
import csv
import difflib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .cells import from_text, loosely, match_name

SEARCHED_ROWS = 50
ONE_COLUMN = "\x1f"  # a separator that no file has, so that 1,5 stays one cell


@dataclass(frozen=True)
class Header:
    """A row that may be the header, read with one separator."""

    cells: list[str]
    separator: str
    line: int
    last_line: int
    names: list[str | None]  # the input that each cell names

    @property
    def is_padded(self) -> bool:
        """Whether it was typed with a space after each separator, as the rows then are too."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:] if cell)


def find_header(lines: Sequence[str], names: Sequence[str]) -> Header | None:
    """The first of the rows that name the most inputs, or None if the file is blank."""
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE) if lines else None
    separators = declared[1].replace('"', ",") if declared else ",;\t|"
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(loosely(name), []).append(name)
    rows = [row for each in separators for row in _rows(lines, int(bool(declared)), each, alike)]

    def rank(row: Header) -> tuple[int, int, int]:
        return len(set(row.names) - {None}), -row.line, len(row.cells)

    best = max(rows, key=rank, default=None)
    if best and names and not any(best.names):  # choose the row that makes the most useful message
        best = max(rows, key=lambda row: (nearest(row.cells, names)[0], rank(row)))
    if best and len(best.cells) == 1:
        return Header(best.cells, ONE_COLUMN, best.line, best.last_line, best.names)
    return best


def nearest(cells: Sequence[str], names: Sequence[str]) -> tuple[float, str, str]:
    """The likeness, from 0 to 1, of the cell and the name that are most alike, and those two."""
    pairs = ((_likeness(cell, name), cell.strip(), name) for cell in cells[:200] for name in names)
    return max(pairs, key=lambda pair: pair[0], default=(0.0, "", ""))


def _likeness(cell: str, name: str) -> float:
    typed, wanted = loosely(re.sub(r"[(\[].*", "", cell[:100])), loosely(name)
    if f".{typed}." in f".{wanted}." or sorted(typed) == sorted(wanted):
        return 0.99
    return difflib.SequenceMatcher(None, typed, wanted).ratio()


def _rows(
    lines: Sequence[str], skip: int, separator: str, alike: dict[str, list[str]]
) -> Iterator[Header]:
    reader = csv.reader(itertools.islice(lines, skip, None), delimiter=separator)
    line, count = skip + 1, 0
    with contextlib.suppress(csv.Error):  # a wrong separator can make one endless cell
        for cells in reader:
            if any(cell.strip(",;| \t\u00a0") for cell in cells):
                texts = [from_text(cell.strip().strip('"')) for cell in cells]
                found = [match_name(text, alike.get(loosely(text), ())) for text in texts]
                yield Header(cells, separator, line, skip + reader.line_num, found)
                if (count := count + 1) == SEARCHED_ROWS:
                    return
            line = skip + reader.line_num + 1
