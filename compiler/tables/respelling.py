"""Changes some headings and names of a CSV file, and leaves its other rows as they were saved."""

import contextlib
import csv
import io
from collections.abc import Callable, Mapping

from .cells import as_text, from_text
from .header import find_header


def respelled_table(
    content: bytes, heading: Callable[[str], str], column: str, names: Mapping[str, str]
) -> bytes:
    """`heading` gives each heading's new text, and `names` those of the cells in one column."""
    text = content.decode("utf-8", "surrogateescape")
    mark = "\ufeff" * text.startswith("\ufeff")
    lines = io.StringIO(text.removeprefix(mark), newline="").readlines()
    # The header is found by what it must hold: the column, or a heading that changes.
    words = (each.strip(' "\r\n') for line in lines[:50] for each in _cells_of(line))
    header = find_header(lines, [column, *{each for each in words if heading(each) != each}])
    if header is None:
        return content
    at = header.names.index(column) if column in header.names else None
    result, done = lines[: header.line - 1], header.line - 1
    reader = csv.reader(lines[done:], delimiter=header.separator, skipinitialspace=header.is_padded)
    with contextlib.suppress(csv.Error):
        for cells in reader:
            record, changed = lines[done : header.line - 1 + reader.line_num], list(cells)
            if done < header.line:
                changed = [heading(cell) for cell in cells]
            elif (
                at is not None and (name := from_text("".join(cells[at : at + 1]).strip())) in names
            ):
                changed[at] = as_text(names[name])
            done += len(record)
            if changed != cells:
                row, ending = io.StringIO(), record[-1][len(record[-1].rstrip("\r\n")) :]
                csv.writer(row, delimiter=header.separator, lineterminator=ending).writerow(changed)
                record = [row.getvalue()]
            result += record
    return "".join([mark, *result, *lines[done:]]).encode("utf-8", "surrogateescape")


def _cells_of(line: str) -> list[str]:
    return line.translate(dict.fromkeys(map(ord, ";\t|"), ",")).split(",")
