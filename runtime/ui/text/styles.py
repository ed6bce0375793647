"""How a text is set, which moves its glyphs, and how it is inked, which doesn't."""

from pathlib import Path
from typing import Literal, NamedTuple

Color = tuple[float, float, float, float]  # with straight alpha
Align = Literal["start", "center", "end", "left", "right"]
Direction = Literal["auto", "ltr", "rtl"]


class FontFile(NamedTuple):
    """One of a project's fonts. It is read again when its version is another."""

    path: Path
    version: str = ""


class TextStyle(NamedTuple):
    """Lengths are in layout units."""

    fonts: tuple[FontFile, ...] = ()  # which come before the default font
    size: float = 20.0  # of an em
    weight: int = 400  # 700 is bold
    italic: bool = False
    align: Align = "start"  # `start` and `end` swap sides in a right-to-left paragraph
    line_height: float = 1.25  # in ems
    letter_spacing: float = 0.0
    wrap: bool = True
    max_lines: int = 0  # or any number
    ellipsis: bool = True  # whether what doesn't fit is cut off, with a mark
    direction: Direction = "auto"
    language: str = ""  # a BCP 47 tag, for the letters that languages draw differently


class Ink(NamedTuple):
    """Lengths are in layout units, and y is down."""

    color: Color = (1.0, 1.0, 1.0, 1.0)
    outline: float = 0.0
    outline_color: Color = (0.0, 0.0, 0.0, 1.0)
    shadow_color: Color = (0.0, 0.0, 0.0, 0.0)
    shadow_offset: tuple[float, float] = (0.0, 1.5)
    shadow_blur: float = 2.0
