"""Edits one line of clean text, with a caret and a selection that never split a grapheme."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from unicode_segmentation_rs import split_word_bounds

from .cleaning import MOST_CHARACTERS, boundaries, cleaned, graphemes


class Editing(NamedTuple):
    """The selection is from the anchor to the caret, which are indices in the text."""

    text: str
    caret: int
    anchor: int

    @classmethod
    def of(cls, text: str, caret: int, anchor: int) -> "Editing":
        """From any text and any places, such as a graph may have left."""
        stops = boundaries(graphemes(text := cleaned(text, one_line=True)))
        snapped = (stops[min(bisect_left(stops, each), len(stops) - 1)] for each in (caret, anchor))
        return cls(text, *snapped)

    @property
    def span(self) -> tuple[int, int]:
        """The start and the end of the selection."""
        return min(self.caret, self.anchor), max(self.caret, self.anchor)

    @property
    def selected(self) -> str:
        """The text between them."""
        return self.text[slice(*self.span)]

    def beside(self, way: int, *, by_word: bool = False) -> int:
        """The next place for the caret: on for a `way` of 1, and back for -1."""
        stops = boundaries(graphemes(self.text))
        if by_word:
            ends = (word[way > 0] for word in self._words() if self.text[slice(*word)].strip())
            stops = sorted({0, *ends, len(self.text)})
        index = bisect_right(stops, self.caret) if way > 0 else bisect_left(stops, self.caret) - 1
        return stops[min(max(index, 0), len(stops) - 1)]

    def word_at(self, place: int) -> tuple[int, int]:
        """The word, or the gap between two, that has the character at a place."""
        words = self._words() or [(0, 0)]
        return next((word for word in words if place < word[1]), words[-1])

    def _words(self) -> list[tuple[int, int]]:
        stops = boundaries(split_word_bounds(self.text))
        return list(pairwise(stops))

    def moved(self, place: int, *, selects: bool = False) -> "Editing":
        """With the caret elsewhere."""
        return Editing(self.text, place, self.anchor if selects else place)

    def replaced(self, new: str, most: int = MOST_CHARACTERS) -> "Editing":
        """With as much of a text in place of the selection as keeps it to so many graphemes."""
        before, after = self.text[: self.span[0]], self.text[self.span[1] :]
        pieces = graphemes(cleaned(new.strip("\r\n"), one_line=True))
        most = max(most, len(graphemes(before + after)))  # a graph may have given it a longer one

        def is_too_much(count: int) -> bool:
            whole = before + "".join(pieces[:count]) + after
            return len(whole) > MOST_CHARACTERS or len(graphemes(whole)) > most

        fitting = bisect_left(range(len(pieces) + 1), True, key=is_too_much) - 1
        head = cleaned(before + "".join(pieces[:fitting]))
        return Editing.of(head + after, len(head), len(head))
