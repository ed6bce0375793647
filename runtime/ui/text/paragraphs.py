"""A text that has been set in lines. Lengths are in layout units from its top left, with y down."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .bidi import visual_order
from .faces import Face
from .shaping import Cell, Shaped
from .styles import TextStyle
from .wrapping import breaks, fits, shortened, trimmed, width_of

_ADDED_AT = 1 << 30  # the place in the text of a hyphen or an ellipsis


class Line(NamedTuple):
    """One row of a paragraph."""

    cells: Sequence[Cell]  # from left to right
    left: float
    width: float
    baseline: float
    is_right_to_left: bool

    @property
    def text(self) -> str:
        """What it shows, in the order of reading."""
        return "".join(cell.text for cell in sorted(self.cells, key=lambda cell: cell.start))


@dataclass(frozen=True, eq=False)
class Paragraph:
    """Never changes, so a view may carry it."""

    text: str  # cleaned
    size: float
    lines: Sequence[Line]
    width: float  # of the widest line
    height: float

    def spans(self, line: Line) -> Iterator[tuple[Cell, float, float]]:
        """Each cell of a line, with its left and its right."""
        right = line.left
        for cell in line.cells:
            left, right = right, right + cell.advance * self.size
            yield cell, left, right

    def glyphs(self) -> Iterator[tuple[Face, int, float, float]]:
        """Each glyph, and where its origin is."""
        for line in self.lines:
            for cell, left, _ in self.spans(line):
                for glyph, x, y in cell.glyphs:
                    yield cell.face, glyph, left + x * self.size, line.baseline - y * self.size


class _Row(NamedTuple):
    cells: Sequence[Cell]  # in the order of the text
    level: int


def set_in_lines(
    text: str,
    shape: Callable[[str], Shaped],
    face: Face,
    style: TextStyle,
    room: tuple[float, float],
    is_cut: bool,
) -> Paragraph:
    """Wraps, cuts and aligns a clean text in some room, which may be endless.

    `is_cut` says that the text is only the start of one.
    """
    size = max(style.size, 1e-3)
    width, pitch = room[0] / size, size * style.line_height
    most = style.max_lines or math.inf
    if style.ellipsis and room[1] < math.inf and pitch > 0:
        most = min(most, max(1, (room[1] + 0.5) // pitch))
    rows: list[_Row] = []
    for row in _rows(text, shape, width if style.wrap else math.inf):
        if len(rows) >= most:
            is_cut = True
            break
        rows.append(row)
    for index, row in enumerate(rows if style.ellipsis else ()):
        is_too_wide = not style.wrap and not fits(row.cells, width)
        if is_too_wide or (is_cut and index == len(rows) - 1):
            mark = shape("\u2026").cells
            rows[index] = _ended(
                _Row(shortened(row.cells, width - width_of(mark)), row.level), mark
            )

    widths = [width_of(row.cells) * size for row in rows]
    box = room[0] if room[0] < math.inf else max(widths)
    baseline = (pitch + (face.ascent - face.descent) * size) / 2
    lines = []
    for index, ((cells, level), used) in enumerate(zip(rows, widths, strict=True)):
        share = {"left": 0, "center": 0.5, "right": 1, "start": level, "end": 1 - level}
        ordered = [cells[each] for each in visual_order([cell.level for cell in cells])]
        left = (box - used) * share[style.align]
        lines.append(Line(ordered, left, used, baseline + index * pitch, bool(level)))
    return Paragraph(text, size, lines, max(widths), len(lines) * pitch)


def _ended(row: _Row, mark: Sequence[Cell]) -> _Row:
    added = (replace(cell, start=_ADDED_AT, level=row.level) for cell in mark)
    return _Row([*row.cells, *added], row.level)


def _rows(text: str, shape: Callable[[str], Shaped], width: float) -> Iterator[_Row]:
    for part in text.split("\n"):
        cells, level = shape(part)
        hyphen = shape("-").cells if "\xad" in part else []
        for start, end in breaks(cells, width, width_of(hyphen)):
            row = _Row(cells[start:end], level)
            if end < len(cells) or not fits(row.cells, width):
                row = _Row(trimmed(row.cells), level)
            yield _ended(row, hyphen) if end < len(cells) and cells[end - 1].text == "\xad" else row
