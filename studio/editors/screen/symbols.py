"""An icon for each sort of widget."""

from typing import Any

from PySide6.QtGui import QIcon

from ... import theme
from ...icons import OUTLINE, drawn_icon, kind_icon


def _box(x: float, y: float, width: float, height: float, radius: float = 1, line: str = "") -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {line}/>'


def _path(course: str) -> str:
    return f'<path d="{course}" {OUTLINE}/>'


_FRAME = _box(1.5, 2.5, 13, 11, 1.5, OUTLINE)
_WIDE = _box(1, 4, 14, 8, 2, OUTLINE)
_SHAPES = {
    "row": "".join(_box(x, 3, 3.6, 10) for x in (1, 6.2, 11.4)),
    "column": "".join(_box(3, y, 10, 3.6) for y in (1, 6.2, 11.4)),
    "card": _FRAME + _path("M4.5 6h7M4.5 9.5h4"),
    "panel": _FRAME,
    "heading": _path("M4 3v10M12 3v10M4 8h8"),
    "label": _path("M3.5 3.5h9M8 3.5V13"),
    "button": _box(1, 4.5, 14, 7, 3.5),
    "checkbox": _box(2, 2, 12, 12, 2, OUTLINE) + _path("M5 8l2.2 2.5L11 5.5"),
    "slider": _path("M1.5 8h13") + '<circle cx="9.5" cy="8" r="3"/>',
    "choice": _WIDE + _box(1, 4, 6.5, 8, 2),
    "text_field": _WIDE + _path("M4.5 6.5v3"),
    "list": _path("M2 4h.1M5.5 4H14M2 8h.1M5.5 8H14M2 12h.1M5.5 12H14"),
    "bar": _box(1, 5.5, 14, 5, 2.5, OUTLINE) + _box(1, 5.5, 9, 5, 2.5),
    "image": _FRAME + '<path d="M3 12l3-4.5 2.2 2.5 2-2 2.8 4z"/>',
    "scroll": _FRAME + _path("M11.5 5v3.5"),
    "dialog": _FRAME + _box(1.5, 2.5, 13, 3.5),
    "spacer": _path("M1.5 4v8M14.5 4v8M4.5 8h7M6 6 4 8l2 2M10 6l2 2-2 2"),
    "divider": _path("M1.5 8h13"),
    "video": _FRAME + '<path d="M6.5 5.5 11 8l-4.5 2.5z"/>',
    "viewport": _path("M8 1.5 14 4.5v7L8 14.5 2 11.5v-7zM2 4.5 8 7.5l6-3M8 7.5v7"),
    "binding": _box(2, 2, 12, 12, 2, OUTLINE) + _path("M6 5v6M10 5 6.5 8 10 11"),
    "pin": '<path d="M8 15 3.8 8a4.8 4.8 0 1 1 8.4 0z"/>',
}
_OWN = '<path d="M8 1l2 5 5 2-5 2-2 5-2-5-5-2 5-2z"/>'


def symbol_of(type_name: str, classes: Any = ()) -> QIcon:
    """A panel or a label goes by its class, if that has a symbol."""
    if type_name.endswith(".toml"):
        return kind_icon("screen")
    if not type_name.startswith("ui."):
        return drawn_icon(_OWN, theme.WARNING)
    is_plain = type_name in ("ui.panel", "ui.label") and isinstance(classes, list)
    names = [*map(str, classes if is_plain else ()), type_name.removeprefix("ui.")]
    return drawn_icon(next((_SHAPES[name] for name in names if name in _SHAPES), _OWN), theme.DIM)
