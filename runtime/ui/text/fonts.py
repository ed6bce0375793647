"""A game's fonts, which measure and set its texts, and remember the recent ones."""

import logging
import math
import unicodedata
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

from ...assets.files import AssetError
from ...assets.media import open_media
from .chain import Chain
from .cleaning import MOST_CHARACTERS, cleaned
from .faces import Typeface, typefaces_in
from .paragraphs import Paragraph, set_in_lines
from .shaping import Shaped, shape
from .styles import TextStyle
from .wrapping import widest_word

_log = logging.getLogger("wirework")
_MOST_REPORTS = 20  # of missing characters, since a player can type any number of them
_REMEMBERED = 100_000  # characters, in each cache
Value = TypeVar("Value")


def read_font(path: Path) -> list[Typeface]:
    """The faces of a project's file, or an `AssetError` that names it."""
    with open_media(path) as file:
        found = typefaces_in(file.read())
    if not found:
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
    """Reads fonts from a project's folder as styles name them. Each fault is reported once."""

    def __init__(self, folder: Path = Path(), report: Callable[[str], None] = _log.warning) -> None:
        self._folder, self._report = folder, report
        self._files: dict[str, list[Typeface]] = {}
        self._chains: dict[tuple[tuple[str, ...], bool, bool], Chain] = {}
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
        """The least width that breaks no word, which flex layout calls min-content."""
        if not style.wrap:
            return 0 if style.ellipsis else self.measure(text, style)[0]
        parts = map(self._shaper(style), cleaned(text).split("\n"))
        return math.ceil(max(widest_word(part.cells) for part in parts) * style.size)

    def _shaper(self, style: TextStyle) -> Callable[[str], Shaped]:
        how = self._chain(style), style.direction, style.language
        return lambda text: self._shaped.get(text, how, lambda: shape(text, *how))

    def _chain(self, style: TextStyle) -> Chain:
        if (key := (style.fonts, style.bold, style.italic)) not in self._chains:
            own = [face for name in style.fonts for face in self._file(name)]
            self._chains[key] = Chain(own, style.bold, style.italic, self._on_missing)
        return self._chains[key]

    def _file(self, name: str) -> list[Typeface]:
        if name not in self._files:
            try:
                self._files[name] = read_font(self._folder / name)
            except AssetError as error:
                self._files[name] = []
                self._report(f"{error}. Its text is shown in another font.")
        return self._files[name]

    def _on_missing(self, character: str) -> None:
        if character not in self._missing and len(self._missing) < _MOST_REPORTS:
            self._missing.add(character)
            name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
            last = " No more are reported." if len(self._missing) == _MOST_REPORTS else ""
            advice = "Add a font that has it to the style's `font`."
            self._report(f"No font has {name}, so it is shown as a box. {advice}{last}")
