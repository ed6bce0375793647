"""Where the cells of a scene's table may name files."""

import codecs
import functools
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence

from ..tables.cells import as_text, from_text
from ..tables.header import ONE_COLUMN, find_header
from .slots import Slot, bytes_of, text_of


def slots_in_table(content: bytes, columns: Mapping[str, bool]) -> Iterator[tuple[Slot, bool]]:
    """Each cell with a dot, and whether it may be a path. `columns` says that of known headings."""
    at = len(codecs.BOM_UTF8) * content.startswith(codecs.BOM_UTF8)
    lines = io.StringIO(text_of(content[at:]), newline="").readlines()
    if (header := find_header(lines, list(columns))) is None:
        return
    at += len(bytes_of("".join(lines[: header.last_line])))
    separator, padding = re.escape(bytes_of(header.separator)), b" *" * header.is_padded
    pattern = re.compile(
        rb'%s("(?:[^"]|"")*+"|[^%s\r\n]*)[^%s\r\n]*(?:(%s)|\r\n|\r|\n|\Z)'
        % (padding, separator, separator, separator)
    )
    line, column = header.last_line + 1, 0
    for found in pattern.finditer(content, at):
        if b"." in found[1] and column < len(header.cells):
            heading = header.names[column]
            label = heading or header.cells[column].strip()
            yield _slot(found, line, label, header.separator), columns.get(heading or "", True)
        line += len(re.findall(rb"\r\n|\r|\n", found[0]))
        column = column + 1 if found[2] else 0


def _slot(found: re.Match[bytes], line: int, label: str, separator: str) -> Slot:
    raw = text_of(found[1])
    is_quoted = len(raw) > 1 and raw[0] == raw[-1] == '"'
    cell = raw[1:-1].replace('""', '"') if is_quoted else raw
    text = cell.strip()
    listed = _list_in(text)
    before, _, after = cell.partition(text)
    special = '"\r\n' + (",;\t|" if separator == ONE_COLUMN else separator)
    spell = functools.partial(_spelled, before, after, special, is_quoted, bool(listed))
    return Slot(line, label, listed or (from_text(text),), found.start(1), found[1], spell)


def _list_in(text: str) -> tuple[str, ...]:
    try:
        items = json.loads(text) if text.startswith("[") else ()
    except (ValueError, RecursionError):
        return ()
    return tuple(items) if all(isinstance(each, str) for each in items) else ()


def _spelled(
    before: str, after: str, special: str, is_quoted: bool, is_list: bool, names: Sequence[str]
) -> bytes:
    text = json.dumps(list(names), ensure_ascii=False) if is_list else as_text(names[0])
    cell = before + text + after
    if is_quoted or any(each in cell for each in special):
        cell = '"' + cell.replace('"', '""') + '"'
    return bytes_of(cell)
