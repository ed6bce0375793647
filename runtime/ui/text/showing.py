"""How a widget's style sets a text, and how large that is. The fonts load on first use."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .styles import FontFile, TextStyle

if TYPE_CHECKING:
    from ..widget import Widget
    from .fonts import Fonts


def fonts() -> "Fonts":
    """Those that all widgets share."""
    from .fonts import FONTS

    return FONTS


def text_style(widget: "Widget") -> TextStyle:
    """What a widget's style says of text."""
    known: dict[Any, TextStyle] = widget.tree.cache.setdefault("text", {}) if widget.tree else {}
    look = widget.look
    if (key := (look, look.font and widget.screen)) not in known:
        if len(known) > 1000:  # a style that is bound to a value is a new one each time
            known.clear()
        known[key] = TextStyle(
            fonts=tuple(_font_file(widget, name) for name in look.font),
            size=look.font_size,
            weight=look.font_weight,
            italic=look.font_style == "italic",
            align=look.text_align,
            line_height=look.line_height,
            letter_spacing=look.letter_spacing,
            wrap=look.text_wrap,
            max_lines=int(look.max_lines),
            direction=look.text_direction,
            language=look.language,
        )
    return known[key]


def _font_file(widget: "Widget", name: str) -> FontFile:
    from ...assets.versions import version_of

    path = widget.context.path(name) if widget.screen else Path(name)
    return FontFile(path, version_of(path))


def measure_text(widget: "Widget", text: str, width: float | None) -> tuple[float, float]:
    """What a widget's `measure` gives for a text. A width of 0 asks for the narrowest."""
    style = text_style(widget)
    if width is not None and width <= 0:
        width = fonts().narrowest(text, style)
    return fonts().measure(text, style, width if style.wrap or not width else None)
