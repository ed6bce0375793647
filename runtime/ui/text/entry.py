"""A line that is being typed in: what each key does to it, and where its parts are in its box."""

from ..routing.responder import Key
from .carets import caret_places, selection_spans
from .cleaning import boundaries, graphemes
from .editing import Editing
from .fonts import FONTS
from .styles import TextStyle

CARET_WIDTH = 1.5


class Entry:
    """It is made afresh from a field's state. Each x is from the left of the box, as scrolled."""

    def __init__(
        self, editing: Editing, style: TextStyle, width: float, shift: float, *, is_secret: bool
    ) -> None:
        self.editing, self._is_secret = editing, is_secret
        pieces, width = graphemes(editing.text), max(width - CARET_WIDTH, 0.0)
        shown = "\u2022" * len(pieces) if is_secret else editing.text
        self.paragraph = FONTS.paragraph(shown, style._replace(wrap=False, ellipsis=False), width)
        self._stops = boundaries(pieces)
        places, line = caret_places(self.paragraph), self.paragraph.lines[0]
        caret = places[self._stops.index(editing.caret)]
        # As little scrolling as shows the caret, and never past an end of the text.
        shift = min(max(shift, min(line.left, 0)), max(line.left + line.width - width, 0))
        self.shift = min(max(shift, caret - width), caret)
        self.caret = caret - self.shift
        self._places = [each - self.shift for each in places]

    def selection(self) -> list[tuple[float, float]]:
        """The left and the right of each stretch of it."""
        spans = selection_spans(self.paragraph, *map(self._stops.index, self.editing.span))
        return [(left - self.shift, right - self.shift) for left, right in spans]

    def pressed(self, x: float, clicks: int, *, selects: bool) -> Editing:
        """A click puts the caret, a double click takes a word, and a third takes all."""
        if clicks == 1:
            return self.editing.moved(self._nearest(x), selects=selects)
        start, end = self._unit_at(x, clicks)
        return Editing(self.editing.text, end, start)

    def dragged(self, x: float, clicks: int) -> Editing:
        """The selection grows by what the press took."""
        text, caret, anchor = self.editing
        if clicks == 1:
            return self.editing.moved(self._nearest(x), selects=True)
        first = self._unit(anchor - (caret < anchor), clicks)
        start, end = self._unit_at(x, clicks)
        return Editing(text, start, first[1]) if start < first[0] else Editing(text, end, first[0])

    def keyed(self, key: Key) -> Editing | None:
        """None if the key means nothing to it."""
        editing, (start, end) = self.editing, self.editing.span
        by_word = key.control or key.alt  # the second is a Mac's way
        if key.name in ("left", "right"):
            way = 1 if (key.name == "right") != self.paragraph.lines[0].is_right_to_left else -1
            if start != end and not (key.shift or by_word):
                return editing.moved(end if way > 0 else start)
            return editing.moved(self._beside(way, by_word), selects=key.shift)
        if key.name in ("home", "end"):
            return editing.moved(len(editing.text) * (key.name == "end"), selects=key.shift)
        if key.name in ("backspace", "delete"):
            if start == end:
                way = 1 if key.name == "delete" else -1
                editing = editing.moved(self._beside(way, by_word), selects=True)
            return editing.replaced("")
        if key.name == "a" and is_command(key):
            return Editing(editing.text, len(editing.text), 0)
        return None

    def _beside(self, way: int, by_word: bool) -> int:
        if by_word and self._is_secret:  # or the caret would tell where its spaces are
            return len(self.editing.text) * (way > 0)
        return self.editing.beside(way, by_word=by_word)

    def _nearest(self, x: float) -> int:
        return min(zip((abs(each - x) for each in self._places), self._stops, strict=True))[1]

    def _unit_at(self, x: float, clicks: int) -> tuple[int, int]:
        spans = list(self.paragraph.spans(self.paragraph.lines[0]))
        under = (cell for cell, _, right in spans if x + self.shift < right)
        return self._unit(next(under, spans[-1][0]).start if spans else 0, clicks)

    def _unit(self, place: int, clicks: int) -> tuple[int, int]:
        is_all = clicks > 2 or self._is_secret
        return (0, len(self.editing.text)) if is_all else self.editing.word_at(place)


def is_command(key: Key) -> bool:
    """Windows gives AltGr, which types letters, as Control and Alt."""
    return key.control and not key.alt
