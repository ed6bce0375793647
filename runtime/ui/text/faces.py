# pyright: reportAttributeAccessIssue=false
"""The typefaces in a font file, and each in a weight and a slant."""

import struct
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

import uharfbuzz as hb

EM = 2048  # HarfBuzz counts in whole numbers, so every face is scaled to this
_BOLD = 600  # the least weight that is
_OUTLINES = {"glyf", "CFF ", "CFF2"}
_PICTURES = {"CBDT", "sbix", "COLR"}
_MOST_FACES = 256  # in a collection


class Traits(NamedTuple):
    """What a face is chosen by."""

    number: int  # in its file
    family: str
    weight: int
    is_italic: bool
    width: int  # in percent
    has_color: bool

    def distance(self, weight: int, italic: bool) -> tuple[int, bool, int]:
        """How far it is from a style."""
        return abs(self.width - 100), self.is_italic != italic, abs(self.weight - weight)


class Typeface(NamedTuple):
    """One face of a file."""

    face: Any
    traits: Traits


def typefaces_in(source: bytes | str) -> list[Typeface]:
    """Those that can be drawn, from a file's bytes or its path. Other files have none."""
    blob = hb.Blob(source) if isinstance(source, bytes) else hb.Blob.from_file_path(source)
    faces = (hb.Face(blob, index) for index in range(min(hb.Face(blob).count, _MOST_FACES)))
    try:
        return [Typeface(face, _traits(face)) for face in faces if _can_be_drawn(face)]
    except UnicodeDecodeError:  # in the name of a table
        return []


def is_whole(data: bytes) -> bool:
    """Whether a font file has all its tables. HarfBuzz draws nothing for what is cut off."""
    try:
        count = struct.unpack_from(">I", data, 8)[0] if data.startswith(b"ttcf") else 0
        for start in struct.unpack_from(f">{min(count, _MOST_FACES)}I", data, 12) or (0,):
            [tables] = struct.unpack_from(">H", data, start + 4)
            extents = struct.iter_unpack(">8xII", data[start + 12 : start + 12 + 16 * tables])
            if any(offset + length > len(data) for offset, length in extents):
                return False
    except struct.error:
        return False
    return True


def _can_be_drawn(face: Any) -> bool:
    tables = set(face.table_tags)
    return bool(tables & (_OUTLINES | _PICTURES) and face.glyph_count and len(face.unicodes))


def _traits(face: Any) -> Traits:
    style, names, tags = hb.Font(face).get_style_value, hb.OTNameIdPredefined, hb.StyleTag
    family = face.get_name(names.TYPOGRAPHIC_FAMILY) or face.get_name(names.FONT_FAMILY) or ""
    is_italic = bool(style(tags.ITALIC) or style(tags.SLANT_ANGLE))
    has_color = not _PICTURES.isdisjoint(face.table_tags)
    weight, width = round(style(tags.WEIGHT)), round(style(tags.WIDTH))
    return Traits(face.index, family, weight, is_italic, width, has_color)


def nearest_of_each_family(faces: Iterable[Typeface], weight: int, italic: bool) -> list[Typeface]:
    """The best face for a style, with the families in the order in which they came."""
    families: dict[str, list[Typeface]] = {}
    for each in faces:
        families.setdefault(each.traits.family, []).append(each)
    return [
        min(f, key=lambda each: each.traits.distance(weight, italic)) for f in families.values()
    ]


def is_invisible(character: str) -> bool:
    """Whether it only steers shaping, as joiners and variation selectors do."""
    selects = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
    return selects or unicodedata.category(character) == "Cf"


class Face:
    """A typeface in one style: by its axes if it has them, or else thickened and slanted."""

    def __init__(self, typeface: Typeface, weight: int, italic: bool) -> None:
        self.traits = traits = typeface.traits
        self.font = font = hb.Font(typeface.face)
        font.scale = EM, EM
        axes = {axis.tag for axis in typeface.face.axis_infos}
        wanted = {"wght": weight, "ital": int(italic), "slnt": -12 * italic}
        font.set_variations({tag: value for tag, value in wanted.items() if tag in axes})
        if weight >= _BOLD > traits.weight and "wght" not in axes and not traits.has_color:
            font.synthetic_bold = 0.03
        if italic and not (traits.is_italic or traits.has_color or axes & {"ital", "slnt"}):
            font.synthetic_slant = 0.2
        extents = font.get_font_extents("ltr")
        self.ascent: float = extents.ascender / EM
        self.descent: float = -extents.descender / EM

    def has(self, grapheme: str) -> bool:
        """Whether it can draw this, whole or in parts."""
        forms = (unicodedata.normalize(form, grapheme) for form in ("NFC", "NFD"))
        return self._has_each(grapheme) or any(map(self._has_each, forms))

    def _has_each(self, text: str) -> bool:
        return all(self.font.get_nominal_glyph(ord(each)) or is_invisible(each) for each in text)
