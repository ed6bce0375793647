"""Reads the values of style properties, as people type them and as graphs give them."""

import colorsys
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pyglm import glm

from ...maths import Color, Vec3, srgb_to_linear
from ...spelling import nearest

Palette = Mapping[str, Any]
Reader = Callable[[Any], Any]

LARGEST = 100_000.0  # units: far past any picture, and still exact in the layout's floats
CLEAR = Color(0, 0, 0, 0)
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_CALL = re.compile(r"(rgb|hsl)a?\((.*)\)")
_FADED = re.compile(r"(.*\S)\s+([\d.]+)\s*%")
_COLORS = 'a colour, such as "#ff8800", "rgb(255, 136, 0)", "orange" or "black 50%"'


class Wrong(ValueError):
    """A value doesn't fit. The message says what is wanted."""


class Percent(NamedTuple):
    """A length that is a share of the parent's."""

    share: float


Length = float | Percent | None  # None is "auto"
Sides = tuple[Length, Length, Length, Length]  # top, right, bottom, left


def suggestion(word: str, known: Any) -> str:
    """A question to end a message with, if a known word is close."""
    meant = nearest(word, known)
    return f". Did you mean {meant!r}?" if meant else ""


def number(least: float = -LARGEST, most: float = LARGEST) -> Reader:
    """A reader of numbers in a range. As in CSS, one may be text that ends in `px`."""

    def read(value: Any) -> float:
        found = _float(value.strip().removesuffix("px") if isinstance(value, str) else value)
        if not least <= found <= most:
            raise Wrong(f"a number from {least:g} to {most:g}")
        return found

    return read


def corner(value: Any) -> float:
    """A radius. CSS's way to ask for a circle does too."""
    return LARGEST if str(value).strip() in ("50%", "100%") else number(0)(value)


def share(value: Any) -> float:
    """From 0 to 1, or a percentage."""
    if not 0 <= (found := _share(value, 1)) <= 1:
        raise Wrong('a number from 0 to 1, or a percentage such as "50%"')
    return found


def length(*, signed: bool = False, auto: bool = True) -> Reader:
    """A reader of units, percentages and perhaps `auto`."""
    wanted = (
        f'a number{"" if signed else " from 0"} up to {LARGEST:g}, or a percentage such as "50%"'
    )

    def read(value: Any) -> Length:
        text = value.strip().lower() if isinstance(value, str) else ""
        if auto and text == "auto":
            return None
        found = _float(text.removesuffix("px").removesuffix("%") if text else value)
        if not (-LARGEST if signed else 0) <= found <= LARGEST:
            raise Wrong(wanted + ', or "auto"' * auto)
        return Percent(found / 100) if text.endswith("%") else found

    return read


def several(each: Reader, count: int) -> Reader:
    """A reader of one value for all of 2 or 4 places, or of a list that repeats as in CSS."""

    def read(value: Any) -> tuple[Any, ...]:
        if isinstance(value, str):
            value = re.sub(r"\s+%", "%", value).replace(",", " ").split()
        is_list = isinstance(value, list | tuple | glm.vec2 | glm.vec4)
        found = [each(part) for part in (value if is_list else [value])]
        if not 1 <= len(found) <= count:
            raise Wrong(f"one value, or a list of up to {count}")
        return tuple((found + found[1:2] if len(found) == 3 else found * count)[:count])

    return read


def word(*choices: str, **aliases: str) -> Reader:
    """A reader of one of some words. CSS's hyphens do as well as underscores."""

    def read(value: Any) -> str:
        text = re.sub(r"[-\s]+", "_", str(value).strip().lower())
        if (found := aliases.get(text, text)) not in choices:
            raise Wrong(f"one of {', '.join(choices)}{suggestion(text, choices)}")
        return found

    return read


def switch(value: Any) -> bool:
    """True or false."""
    if not isinstance(value, bool):
        raise Wrong("true or false")
    return value


def text(value: Any) -> str:
    """Any text."""
    if not isinstance(value, str):
        raise Wrong("text")
    return value


def color(value: Any, palette: Palette | None = None, _within: tuple[str, ...] = ()) -> Color:
    """Text is sRGB, as in CSS, or names one of a palette. Numbers are linear, as a port's are."""
    if isinstance(value, list | tuple | glm.vec3 | glm.vec4):
        parts = [_float(each) for each in value]
        if len(parts) not in (3, 4) or not all(map(math.isfinite, parts)):
            raise Wrong(_COLORS)
        if isinstance(value, list) and not 0 <= min(parts) <= max(parts) <= 1:
            raise Wrong('a list of linear numbers from 0 to 1. Up to 255, write "rgb(255, 136, 0)"')
        return Color(*(*parts, 1.0)[:4])
    if not isinstance(value, str) or len(value) > 100:
        raise Wrong(_COLORS)
    name, palette = value.strip(), palette or {}
    if len(_within) > 20:
        raise Wrong("a colour that leads through no more than 20 others")
    if name in palette and name not in _within:
        return color(palette[name], palette, (*_within, name))
    if faded := _FADED.fullmatch(name):
        whole = color(faded[1], palette, _within)
        return Color(Vec3(whole), whole.w * share(f"{faded[2]}%"))
    if name.lower() in ("none", "transparent"):
        return CLEAR
    *rgb, alpha = _srgb(name.lower(), [each for each in palette if each not in _within])
    red, green, blue = map(srgb_to_linear, rgb)
    return Color(red, green, blue, alpha)


def _srgb(name: str, others: list[str]) -> tuple[float, ...]:
    if _HEX.fullmatch(name):
        digits = name[1:] if len(name) > 5 else "".join(each * 2 for each in name[1:])
        return tuple(byte / 255 for byte in (bytes.fromhex(digits) + b"\xff")[:4])
    if call := _CALL.fullmatch(name):
        return _called(call[1], re.split(r"[\s,/]+", call[2].strip()))
    from PIL.ImageColor import colormap, getrgb

    if (joined := name.replace(" ", "")) in colormap:
        return *(byte / 255 for byte in getrgb(joined)[:3]), 1.0
    hint = f". Did you mean '#{name}'?" if _HEX.fullmatch(f"#{name}") else ""
    raise Wrong(_COLORS + (hint or suggestion(name, [*others, *colormap, "transparent"])))


def _called(space: str, parts: list[str]) -> tuple[float, ...]:
    if len(parts) not in (3, 4):
        raise Wrong(_COLORS)
    alpha = _share(parts[3], 1) if len(parts) == 4 else 1.0
    if space == "rgb":
        shares = [_share(each, 255) for each in parts[:3]]
    else:
        hue = _float(parts[0].removesuffix("deg")) / 360 % 1
        shares = [hue, _share(parts[2], 100), _share(parts[1], 100)]
    if not all(0 <= each <= 1 for each in (*shares, alpha)):
        raise Wrong(f"{_COLORS}. A part of this one is out of its range")
    return *(shares if space == "rgb" else colorsys.hls_to_rgb(*shares)), alpha


def _share(value: Any, whole: float) -> float:
    if isinstance(value, str) and value.strip().endswith("%"):
        return _float(value.strip()[:-1]) / 100
    return _float(value) / whole


def _float(value: Any) -> float:
    """NaN, which is in no range, for what is no number."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
