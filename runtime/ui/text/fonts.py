"""Measures and sets texts, and remembers the recent ones."""

import logging
import math
import unicodedata
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from ...assets.files import AssetError
from ...assets.media import open_media
from .chain import Chain
from .cleaning import MOST_CHARACTERS, cleaned
from .faces import Typeface, is_whole, typefaces_in
from .paragraphs import Paragraph, set_in_lines
from .shaping import Shaped, shape
from .styles import FontFile, TextStyle
from .wrapping import widest_word

_log = logging.getLogger("wirework")
_MOST_REPORTS = 20  # of missing characters, since a player can type any number of them
_WIDEST_WORD = 20  # ems. A longer one is broken, and doesn't push a screen apart
_REMEMBERED = 100_000  # characters, in each cache
Value = TypeVar("Value")


def read_font(path: Path) -> list[Typeface]:
    """The faces of a project's file, or an `AssetError` that names it."""
    with open_media(path) as file:
        data = file.read()
    if data.startswith(b"wOF"):
        raise AssetError(f"{path}: it is a web font (WOFF), and must be a TTF or an OTF")
    if not (is_whole(data) and (found := typefaces_in(data))):
        raise AssetError(f"{path}: it is damaged, or is not a TrueType or OpenType font")
    return found


class _Recent(Generic[Value]):
    """A cache whose limit is on the length of its texts."""

    def __init__(self) -> None:
        self._entries: OrderedDict[tuple[str, Hashable], Value] = OrderedDict()
        self._length = 0

    def get(self, text: str, how: Hashable, make: Callable[[], Value]) -> Value:
        if (key := (text, how)) in self._entries:
            self._entries.move_to_end(key)
            return self._entries[key]
        value = self._entries[key] = make()
        self._length += len(text) + 16
        while self._length > _REMEMBERED:
            self._length -= len(self._entries.popitem(last=False)[0][0]) + 16
        return value


class Fonts:
    """Reads fonts as styles name them. Each fault is reported once."""

    def __init__(self, report: Callable[[str], None] = _log.warning) -> None:
        self._report = report
        self._file = lru_cache(maxsize=64)(self._read)
        self._chain_of = lru_cache(maxsize=256)(self._make_chain)
        self._missing: set[str] = set()
        self._shaped = _Recent[Shaped]()
        self._paragraphs = _Recent[Paragraph]()

    def paragraph(
        self, text: str, style: TextStyle, width: float | None = None, height: float | None = None
    ) -> Paragraph:
        """A text, wrapped and aligned in a width, and cut to a height. Any string will do."""
        text = text[: MOST_CHARACTERS + 1]
        room = math.inf if width is None else width, math.inf if height is None else height

        def make() -> Paragraph:
            face, is_cut = self._chain(style).first, len(text) > MOST_CHARACTERS
            return set_in_lines(cleaned(text), self._shaper(style), face, style, room, is_cut)

        return self._paragraphs.get(text, (style, room), make)

    def measure(self, text: str, style: TextStyle, width: float | None = None) -> tuple[int, int]:
        """The room that it needs, rounded up, when it may be this wide."""
        paragraph = self.paragraph(text, style, width)
        return math.ceil(paragraph.width), math.ceil(paragraph.height)

    def narrowest(self, text: str, style: TextStyle) -> int:
        """The least width that breaks no real word, which flex layout calls min-content."""
        if not style.wrap:
            return 0 if style.ellipsis else self.measure(text, style)[0]
        parts = map(self._shaper(style), cleaned(text).split("\n"))
        return math.ceil(
            min(max(widest_word(part.cells) for part in parts), _WIDEST_WORD) * style.size
        )

    def _shaper(self, style: TextStyle) -> Callable[[str], Shaped]:
        how = (
            self._chain(style),
            style.direction,
            style.language,
            style.letter_spacing / max(style.size, 1e-3),
        )
        return lambda text: self._shaped.get(text, how, lambda: shape(text, *how))

    def _chain(self, style: TextStyle) -> Chain:
        return self._chain_of(style.fonts, style.weight, style.italic)

    def _make_chain(self, files: tuple[FontFile, ...], weight: int, italic: bool) -> Chain:
        own = [face for file in files for face in self._file(file)]
        return Chain(own, weight, italic, self._on_missing)

    def _read(self, file: FontFile) -> list[Typeface]:
        try:
            return read_font(file.path)
        except AssetError as error:
            self._report(f"{error}. Its text is shown in another font.")
            return []

    def _on_missing(self, character: str) -> None:
        if character not in self._missing and len(self._missing) < _MOST_REPORTS:
            self._missing.add(character)
            name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
            last = " No more are reported." if len(self._missing) == _MOST_REPORTS else ""
            advice = "Add a font that has it to the style's `font`."
            self._report(f"No font has {name}, so it is shown as a box. {advice}{last}")


FONTS = Fonts()  # which the widgets of a process share
