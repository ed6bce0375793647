"""Breaks a shaped paragraph into lines, and cuts a line short. Widths are in ems."""

from collections.abc import Iterator, Sequence

from .shaping import Cell

_SLACK = 1e-3  # so that a text fits the width that was measured for it
_SPACES = " \u3000"  # which hang past the end of a line


def width_of(cells: Sequence[Cell]) -> float:
    """How far they reach, side by side."""
    return sum(cell.advance for cell in cells)


def fits(cells: Sequence[Cell], width: float) -> bool:
    """Whether they need no more room than this."""
    return width_of(cells) <= width + _SLACK


def trimmed(cells: Sequence[Cell]) -> Sequence[Cell]:
    """Without the spaces at the end."""
    end = len(cells)
    while end and cells[end - 1].text in _SPACES:
        end -= 1
    return cells[:end]


def breaks(cells: Sequence[Cell], width: float, hyphen: float) -> Iterator[tuple[int, int]]:
    """The range of each line. A word that is wider than a line breaks between graphemes."""
    start = word = letter = index = 0
    used = 0.0
    while index < len(cells):
        cell = cells[index]
        letter = letter if cell.is_joined else index
        if cell.starts_word and not cell.is_joined and index > start:
            has_room = cells[index - 1].text != "\xad" or used + hyphen <= width + _SLACK
            word = index if has_room else word
        used += cell.advance
        if used > width + _SLACK and letter > start and cell.text not in _SPACES:
            index = word if word > start else letter
            yield start, index
            start, used = index, 0.0
        else:
            index += 1
    yield start, len(cells)


def widest_word(cells: Sequence[Cell]) -> float:
    """The least width at which no word is broken."""
    starts = [index for index, cell in enumerate(cells) if cell.starts_word and not cell.is_joined]
    words = zip([0, *starts], [*starts, len(cells)], strict=True)
    return max(width_of(trimmed(cells[start:end])) for start, end in words)


def shortened(cells: Sequence[Cell], width: float) -> Sequence[Cell]:
    """As many as fit, from the start."""
    end, used = 0, 0.0
    while end < len(cells) and (used := used + cells[end].advance) <= width + _SLACK:
        end += 1
    while 0 < end < len(cells) and cells[end].is_joined:
        end -= 1
    return trimmed(cells[:end])
