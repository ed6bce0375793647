"""Finds what is wrong in styles and themes, for the compiler to report."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import values
from .style import PROPERTIES, STATES
from .values import Palette, Wrong, suggestion

FORMAT = 1
SUFFIX = ".theme.toml"

# What people who know CSS will type.
_OURS = {
    "background_color": "background",
    "border_radius": "radius",
    "corner_radius": "radius",
    "border_width": "border",
    "box_shadow": "shadow",
    "flex": "grow",
    "flex_direction": "direction",
    "flex_grow": "grow",
    "flex_shrink": "shrink",
    "flex_basis": "basis",
    "flex_wrap": "wrap",
    "justify_content": "justify",
    "align_items": "align",
    "align_content": "align_lines",
    "aspect_ratio": "aspect",
    "font_family": "font",
    "text_color": "color",
    "bold": "font_weight",
    "spacing": "gap",
    "alpha": "opacity",
    "active": "press",
}


class Fault(NamedTuple):
    """Something wrong, and the keys that lead to it from the table that was checked."""

    keys: tuple[str, ...]
    message: str


def read(key: str, value: Any, palette: Palette) -> Any:
    """What a `Style` holds for a written or bound value. Raises `Wrong`, with a whole message."""
    reader = PROPERTIES[key].read
    try:
        return values.color(value, palette) if reader is values.color else reader(value)
    except Wrong as wanted:
        raise Wrong(_sentence(f"{key} is {_quoted(value)}, but must be {wanted}")) from None


def meant_key(key: str) -> str | None:
    """The property that a key from CSS stands for."""
    spelt = key.lower().replace("-", "_").replace("colour", "color")
    return _OURS.get(spelt) or (spelt if spelt in PROPERTIES else None)


def check_style(table: Any, palette: Palette, *, _is_variant: bool = False) -> Iterator[Fault]:
    """The faults of one class, or of a widget's own style keys."""
    if not isinstance(table, Mapping):
        yield Fault((), f"it is {_quoted(table)}, but must be a table of style keys.")
        return
    for key, value in table.items():
        if key in STATES and _is_variant:
            yield Fault((key,), f"{key} can't be inside another state. Put it beside that.")
        elif key in STATES:
            for keys, message in check_style(value, palette, _is_variant=True):
                yield Fault((key, *keys), f"in {key}, {message}")
        elif key not in PROPERTIES:
            meant = meant_key(key)
            hint = suggestion(meant or key, [meant] if meant else [*PROPERTIES, *STATES])
            yield Fault((key,), _sentence(f"{key!r} is no style key{hint}"))
        else:
            try:
                read(key, value, palette)
            except Wrong as wrong:
                yield Fault((key,), str(wrong))


def check_tables(document: Mapping[str, Any], under: Palette) -> Iterator[Fault]:
    """The faults of the `[colors]` and `[styles]` of a screen or a theme, over other colours."""
    tables = {}
    for name in ("colors", "styles"):
        tables[name] = document.get(name, {})
        if not isinstance(tables[name], Mapping):
            tables[name] = {}
            yield Fault((name,), f"{name} must be a table, as [{name}].")
    palette = {**under, **tables["colors"]}
    for name, value in tables["colors"].items():
        try:
            values.color(name, palette)
        except Wrong as wanted:
            message = f"colour {name!r} is {_quoted(value)}, but must be {wanted}"
            yield Fault(("colors", name), _sentence(message))
            palette[name] = "black"  # so that it is reported once
    for name, table in tables["styles"].items():
        if len(name.split()) != 1:
            yield Fault(("styles", name), f"style {name!r}: its name must be one word.")
        for keys, message in check_style(table, palette):
            yield Fault(("styles", name, *keys), f"style {name!r}: {message}")


def check_theme(document: Mapping[str, Any], under: Palette) -> Iterator[Fault]:
    """The faults of a parsed theme file."""
    if (found := document.get("format", FORMAT)) != FORMAT:
        yield Fault(("format",), f"its format is {found!r}, and this Wirework reads {FORMAT}.")
        return
    known = "format", "doc", "colors", "styles"
    for key, value in document.items():
        if key not in known:
            hint = f". For a style, write [styles.{key}]" if isinstance(value, Mapping) else ""
            hint = suggestion(key, known) or hint
            yield Fault((key,), _sentence(f"{key!r} is no key of a theme{hint}"))
    yield from check_tables(document, under)


def _quoted(value: Any) -> str:
    shown = str(value).lower() if isinstance(value, bool) else repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def _sentence(message: str) -> str:
    return message if message.endswith("?") else f"{message}."
