"""Chooses a face for each character: the project's, the default, and then the system's."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from .faces import Face, Typeface, nearest_of_each_family, typefaces_in

_DEFAULT_WEIGHTS = {
    200: "ExtraLight",
    300: "Light",
    400: "",
    600: "Semibold",
    700: "Bold",
    900: "Black",
}


class Chain:
    """The fonts of one style."""

    def __init__(
        self, own: Sequence[Typeface], weight: int, italic: bool, on_missing: Callable[[str], None]
    ) -> None:
        self._style, self._on_missing = (weight, italic), on_missing
        self._faces = [
            Face(each, weight, italic) for each in nearest_of_each_family(own, weight, italic)
        ]
        self._faces.append(_default_face(weight, italic))
        self.first = self._faces[0]
        self.face_for = lru_cache(maxsize=16_384)(self._choose)

    def _choose(self, grapheme: str) -> Face:
        # Emoji are pictures unless a selector asks for text, and other signs only if one asks.
        is_emoji = "\U0001f000" <= grapheme[0] < "\U0001fb00" and "\ufe0e" not in grapheme
        color = is_emoji or "\ufe0f" in grapheme
        own = [each for each in self._faces if each.has(grapheme)]
        if own and (own[0] is not self._faces[-1] or not color):
            return own[0]
        if found := self._installed(grapheme, color) or next(iter(own), None):
            return found
        face = self.face_for(grapheme[0]) if len(grapheme) > 1 else self._faces[-1]
        for character in grapheme:
            if not face.has(character) and not character.isspace():
                self._on_missing(character)
        return face

    def _installed(self, grapheme: str, color: bool) -> Face | None:
        category = unicodedata.category(grapheme[0])
        if category == "Co" or grapheme.isspace():  # each font's own; HarfBuzz makes up spaces
            return None
        from .system_fonts import system_fonts

        found = system_fonts().find(unicodedata.normalize("NFC", grapheme), *self._style, color)
        return found and _installed_face(found.path, found.traits.number, *self._style)


@lru_cache(maxsize=256)
def _default_face(weight: int, italic: bool) -> Face:
    import font_source_sans_pro

    nearest = min(_DEFAULT_WEIGHTS, key=lambda each: abs(each - weight))
    name = "SourceSansPro" + _DEFAULT_WEIGHTS[nearest] + "It" * italic
    return Face(typefaces_in(font_source_sans_pro.font_files_ttf[name])[0], weight, italic)


@lru_cache(maxsize=256)
def _installed_face(path: str, index: int, weight: int, italic: bool) -> Face | None:
    found = (each for each in typefaces_in(path) if each.traits.number == index)
    return next((Face(each, weight, italic) for each in found), None)
