"""Where the caret and the selection are in a paragraph of one line, which may run both ways."""

from .paragraphs import Paragraph


def caret_places(paragraph: Paragraph) -> list[float]:
    """The x of the start, and then of the far side of each grapheme, in the order of reading."""
    line = paragraph.lines[0]
    spans = sorted(paragraph.spans(line), key=lambda span: span[0].start)
    start = line.left + line.width * line.is_right_to_left
    if spans:
        cell, left, right = spans[0]
        start = right if cell.level % 2 else left
    return [start, *(left if cell.level % 2 else right for cell, left, right in spans)]


def selection_spans(paragraph: Paragraph, first: int, last: int) -> list[tuple[float, float]]:
    """The left and the right of each stretch that a range of its graphemes covers."""
    line = paragraph.lines[0]
    chosen = set(sorted(cell.start for cell in line.cells)[first:last])
    found: list[tuple[float, float]] = []
    for cell, left, right in paragraph.spans(line):
        if cell.start in chosen:
            found.append((found.pop()[0] if found and found[-1][1] == left else left, right))
    return found
