"""Puts a style into Taffy's terms. Where CSS is known to surprise, it departs from that here."""

import functools
import math
from typing import Any, NamedTuple

from ..styles.style import MOVING, Style
from ..styles.values import Length, Percent

# The numbers of stretchable's enums.
_DIRECTIONS = {"row": 0, "column": 1, "row_reverse": 2, "column_reverse": 3}
_ALIGNS = {"auto": None, "start": 2, "end": 3, "center": 4, "stretch": 6}
_SPREADS = _ALIGNS | {"stretch": 5, "space_between": 6, "space_evenly": 7, "space_around": 8}
_NO_GRID_LINE = {"start": {"kind": 0, "value": 0}, "end": {"kind": 0, "value": 0}}
_UNUSED: dict[str, Any] = {
    **{f"grid_{how}_{way}": [] for how in ("template", "auto") for way in ("rows", "columns")},
    "grid_auto_flow": 0,
    "grid_row": _NO_GRID_LINE,
    "grid_column": _NO_GRID_LINE,
    "box_sizing": 0,
    "scrollbar_width": 0.0,
    "justify_items": None,
    "justify_self": None,
}

Keys = tuple[tuple[str, Any], ...]


class Flex(NamedTuple):
    """All that decides a box's style in Taffy."""

    keys: Keys = ()  # of its style, which differ from the default or say the same outright
    is_shown: bool = True
    is_root: bool = False
    is_in_row: bool = False
    is_scrolled: bool = False  # by its parent
    holds_scroller: bool = False


@functools.lru_cache(1024)
def taffy_style(flex: Flex) -> dict[str, Any]:
    """What the binding takes."""
    given = dict(flex.keys)
    style = Style(**{name: given[name] for name in MOVING if name in given})
    width, height, shrink = style.width, style.height, style.shrink
    if flex.is_root and style.position == "flow" and width is None and height is None:
        given = {"grow": 1.0, "align_self": "stretch"} | given
    is_fixed = isinstance(width if flex.is_in_row else height, float)
    if "shrink" not in given and (is_fixed or flex.is_scrolled):
        shrink = 0.0
    least = 0.0 if flex.holds_scroller or flex.is_root else None
    overflow = int(style.overflow != "visible")
    return _UNUSED | {
        "display": int(flex.is_shown),
        "overflow_x": overflow,
        "overflow_y": overflow,
        "position": int(style.position == "absolute"),
        "inset": _sides(style.top, style.right, style.bottom, style.left),
        "gap": _size(style.gap[1], style.gap[0]),
        "margin": _sides(*style.margin),
        "border": _sides(*[style.border] * 4),
        "padding": _sides(*style.padding),
        "size": _size(width, height),
        "min_size": _size(given.get("min_width", least), given.get("min_height", least)),
        "max_size": _size(style.max_width, style.max_height),
        "flex_wrap": int(style.wrap),
        "flex_direction": _DIRECTIONS[style.direction],
        "flex_grow": given.get("grow", 0.0),
        "flex_shrink": shrink,
        "flex_basis": _length(style.basis),
        "aspect_ratio": style.aspect or None,
        "align_items": _ALIGNS[style.align],
        "align_self": _ALIGNS[given.get("align_self", "auto")],
        "align_content": _SPREADS[style.align_lines if style.wrap else "stretch"],
        "justify_content": _SPREADS[style.justify],
    }


@functools.lru_cache(1024)
def has_percentages(keys: Keys) -> bool:
    """Whether a box depends on its parent's size."""
    values = (value if type(value) is tuple else (value,) for _, value in keys)
    return any(isinstance(each, Percent) for several in values for each in several)


def _length(length: Length) -> dict[str, Any]:
    if isinstance(length, Percent):
        return {"dim": 2, "value": length.share}
    return {"dim": 0, "value": math.nan} if length is None else {"dim": 1, "value": length}


def _size(width: Length, height: Length) -> dict[str, Any]:
    return {"width": _length(width), "height": _length(height)}


def _sides(*sides: Length) -> dict[str, Any]:
    return dict(zip(("top", "right", "bottom", "left"), map(_length, sides), strict=True))
