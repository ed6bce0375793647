# ruff: noqa: RUF009 (those calls make fields)
"""A widget's resolved style, and the table of properties that comes from it."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...maths import Color
from . import values
from .values import CLEAR, Length, Reader, Sides, length, number, several, word


class Property(NamedTuple):
    """One key of a style.

    Attributes:
        read: Turns what is written into what a `Style` holds. Raises `Wrong`.
        kind: What a graph may bind to it: float, str, bool or Color.
        moves: Whether a change needs a new layout.
        choices: Its words, if it takes only those.
    """

    doc: str
    read: Reader
    kind: type
    moves: bool = False
    is_inherited: bool = False
    choices: tuple[str, ...] = ()


def _key(default: Any, read: Reader, doc: str, kind: type = float, **flags: Any) -> Any:
    about = Property(doc, read, kind, **flags)
    return dataclasses.field(default=default, metadata={"about": about})


def _place(default: Any, read: Reader, doc: str, kind: type = float, **flags: Any) -> Any:
    return _key(default, read, doc, kind, moves=True, **flags)


def _words(doc: str, *choices: str, is_inherited: bool = False, **aliases: str) -> Any:
    read = word(*choices, centre="center", middle="center", **aliases)
    return _place(choices[0], read, doc, str, choices=choices, is_inherited=is_inherited)


def _color(default: Color, doc: str, *, is_inherited: bool = False) -> Any:
    return _key(default, values.color, doc, Color, is_inherited=is_inherited)


def _weight(value: Any) -> int:
    named = {"light": 300, "normal": 400, "regular": 400, "medium": 500, "semibold": 600}
    named |= {"bold": 700, "black": 900}
    if isinstance(value, str) and not value.strip().isdigit():
        return named[word(*named)(value)]
    return round(number(1, 1000)(value))


def _files(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(values.text, value if isinstance(value, list) else [value])))


_SIZE, _INSET, _POSITIVE = length(), length(signed=True), number(0)
_PAIR = several(number(), 2)
_ENDS: dict[str, Any] = {"flex_start": "start", "flex_end": "end"}
_SPREAD = "space_between", "space_around", "space_evenly"
_WHITE, _SHADE = Color(1), Color(0, 0, 0, 0.5)


@dataclass(frozen=True, eq=False)
class Style:
    """Lengths are in units, of which a picture is 720 high. Colours are linear, as everywhere.

    Widgets that are styled alike share one, so `is` compares them.
    """

    direction: str = _words(
        "The way its children run.", "column", "row", "column_reverse", "row_reverse"
    )
    wrap: bool = _place(False, values.switch, "Whether its children run on into more lines.", bool)
    justify: str = _words(
        "Where its children go along that way.", "start", "center", "end", *_SPREAD, **_ENDS
    )
    align: str = _words("Where they go across it.", "stretch", "start", "center", "end", **_ENDS)
    align_lines: str = _words(
        "Where wrapped lines go.", "start", "center", "end", "stretch", *_SPREAD, **_ENDS
    )
    align_self: str = _words(
        "In place of its parent's `align`.", "auto", "stretch", "start", "center", "end", **_ENDS
    )
    gap: tuple[Length, Length] = _place(
        (0.0, 0.0), several(length(auto=False), 2), "Between children: rows, then columns."
    )
    padding: Sides = _place((0.0,) * 4, several(length(auto=False), 4), "Room inside its border.")
    margin: Sides = _place((0.0,) * 4, several(_INSET, 4), "Room round it. `auto` takes all.")
    width: Length = _place(None, _SIZE, "With its padding and border.")
    height: Length = _place(None, _SIZE, "With its padding and border.")
    min_width: Length = _place(None, _SIZE, "It is never narrower.")
    min_height: Length = _place(None, _SIZE, "It is never lower.")
    max_width: Length = _place(None, _SIZE, "It is never wider.")
    max_height: Length = _place(None, _SIZE, "It is never higher.")
    aspect: float = _place(0.0, number(0, 1000), "Its width over its height, unless this is 0.")
    grow: float = _place(0.0, _POSITIVE, "Its share of the room that is left over.")
    shrink: float = _place(1.0, _POSITIVE, "Its share of the room that is lacking.")
    basis: Length = _place(None, _SIZE, "Its length before it grows or shrinks.")
    position: str = _words(
        "`absolute` takes it out of its parent's flow.", "flow", "absolute", relative="flow"
    )
    left: Length = _place(None, _INSET, "From its parent's left edge, if it is absolute.")
    top: Length = _place(None, _INSET, "From the top edge.")
    right: Length = _place(None, _INSET, "From the right edge.")
    bottom: Length = _place(None, _INSET, "From the bottom edge.")
    overflow: str = _words(
        "What becomes of children that don't fit.", "visible", "clip", "scroll", hidden="clip"
    )

    background: Color = _color(CLEAR, "Its fill.")
    gradient: Color | None = _key(None, values.color, "What the fill fades to.", Color)
    gradient_angle: float = _key(180.0, number(-360, 360), "Its way: 90 is right, and 180 down.")
    radius: tuple[float, float, float, float] = _key(
        (0.0,) * 4, several(values.corner, 4), "Of its corners, clockwise from the top left."
    )
    border: float = _place(0.0, _POSITIVE, "The width of a line inside its edge.")
    border_color: Color = _color(Color(1, 1, 1, 0.2), "That line's colour.")
    outline: float = _key(0.0, _POSITIVE, "The width of a line outside its edge.")
    outline_color: Color = _color(_WHITE, "That line's colour.")
    outline_gap: float = _key(2.0, number(), "From its edge to that line.")
    shadow: float = _key(0.0, number(0, 500), "How far its shadow is blurred.")
    shadow_color: Color = _color(_SHADE, "A bright one makes a glow.")
    shadow_offset: tuple[float, float] = _key((0.0, 0.0), _PAIR, "To the right, and down.")
    opacity: float = _key(1.0, values.share, "Fades it and all inside it.")
    brightness: float = _key(1.0, number(0, 2), "Of its fill and border: 0 is black, 2 white.")
    offset: tuple[float, float] = _key((0.0, 0.0), _PAIR, "Moves it, and nothing round it.")

    color: Color = _color(_WHITE, "Of text.", is_inherited=True)
    muted: Color = _color(Color(1, 1, 1, 0.5), "Of hints and scroll bars.", is_inherited=True)
    accent: Color = _color(_WHITE, "Of what is filled, ticked or chosen.", is_inherited=True)
    on_accent: Color = _color(Color(0, 0, 0, 1), "Of a mark on that.", is_inherited=True)
    track: Color = _color(_SHADE, "Of what is left unfilled.", is_inherited=True)
    font: tuple[str, ...] = _place(
        (), _files, "A font file, or a list to try in turn before ours.", str, is_inherited=True
    )
    font_size: float = _place(20.0, number(1, 720), "The em, in units.", is_inherited=True)
    font_weight: int = _place(400, _weight, "400 is `normal`, 700 `bold`.", is_inherited=True)
    font_style: str = _words("Upright or not.", "normal", "italic", is_inherited=True)
    line_height: float = _place(1.3, number(0.5, 5), "In ems.", is_inherited=True)
    letter_spacing: float = _place(0.0, number(-100, 100), "In units.", is_inherited=True)
    text_align: str = _words(
        "Where lines of text go.", "start", "center", "end", "left", "right", is_inherited=True
    )
    text_wrap: bool = _place(
        True, values.switch, "Whether text runs on into more lines.", bool, is_inherited=True
    )
    max_lines: float = _place(0.0, _POSITIVE, "Text is cut short after so many, unless this is 0.")
    text_direction: str = _words(
        "Which way text reads. `auto` goes by its first letter.",
        *("auto", "ltr", "rtl"),
        is_inherited=True,
    )
    language: str = _place(
        "", values.text, "Such as `ja` or `sr`, for its own letter forms.", str, is_inherited=True
    )
    text_outline: float = _key(0.0, number(0, 50), "A line round each letter.", is_inherited=True)
    text_outline_color: Color = _color(Color(0, 0, 0, 1), "That line's colour.", is_inherited=True)
    text_shadow: Color = _color(CLEAR, "Sets text off from a busy scene.", is_inherited=True)

    @functools.cached_property
    def _inherited(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in INHERITED)

    @functools.cached_property
    def _moving(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in MOVING)

    @functools.cached_property
    def _placing(self) -> tuple[tuple[str, Any], ...]:
        """The keys for boxes that it was given. A theme leaves all others to the class."""
        given = vars(self)
        return tuple((key, given[key]) for key in MOVING if key in given and key not in INHERITED)


PROPERTIES: dict[str, Property] = {
    each.name: each.metadata["about"] for each in dataclasses.fields(Style)
}
INHERITED = tuple(name for name, each in PROPERTIES.items() if each.is_inherited)
MOVING = tuple(name for name, each in PROPERTIES.items() if each.moves)
STATES = "checked", "selected", "hover", "focus", "press", "disabled"  # later ones win
PLAIN = Style()
