"""Measures and draws the words of a label or a row."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ... import theme
from ...editors.statechart.model import Word
from ..lettering import draw_text, text_width

LINE, SPACE = 15, 5
_WRAP, _WIDEST = 150, 240
_COLORS = {
    "event": theme.TEXT,
    "guard": "#a9c7f5",
    "time": "#9fdcc0",
    "action": "#e8b088",
    "aside": theme.DIM,
}


def width_of(words: Sequence[Word]) -> float:
    """The room that they take in one line, which has a limit."""
    return min(_WIDEST, sum(_width(word) + SPACE for word in words) - SPACE) if words else 0


def wrapped(words: Sequence[Word]) -> list[list[Word]]:
    """The lines of a label."""
    lines: list[list[Word]] = []
    for word in words:
        if lines and width_of([*lines[-1], word]) <= _WRAP:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def draw_words(painter: QPainter, rect: QRectF, words: Sequence[Word]) -> None:
    """Draws as much as fits."""
    rect = QRectF(rect)
    for word in words:
        if rect.width() > 0:
            draw_text(painter, rect, word.text, _COLORS[word.role], bold=word.role == "event")
            rect.setLeft(rect.left() + _width(word) + SPACE)


def _width(word: Word) -> float:
    return text_width(word.text, bold=word.role == "event")
