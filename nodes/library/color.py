"""Colours, which are linear red, green, blue and alpha, and may be brighter than 1."""

import colorsys
import re
from typing import Annotated, Literal, NamedTuple

from ...runtime.maths import linear_to_srgb, srgb_to_linear
from .. import Color, GradientStop, Range, Unit, lerp, maximum, minimum, node
from . import _color_glsl

# PyGLM's type stubs lack r, g, b and a, so the channels are read as x, y, z and w.
BLACK = Color(0, 0, 0, 1)
WHITE = Color(1, 1, 1, 1)

Share = Annotated[float, Range(0, 1)]
Hue = Annotated[float, Unit("°"), "0 is red, 120 is green and 240 is blue."]
Mode = Literal["normal", "add", "multiply", "screen", "darken", "lighten", "difference"]


class RGBA(NamedTuple):
    r: float
    g: float
    b: float
    a: float


class HSVA(NamedTuple):
    hue: Hue
    saturation: float
    value: float
    alpha: float


BLACK_TO_WHITE = [GradientStop(0.0, BLACK), GradientStop(1.0, WHITE)]


@node("color.make", inline=True)
def make(r: float = 0.0, g: float = 0.0, b: float = 0.0, a: Share = 1.0) -> Color:
    """A colour from linear red, green, blue and alpha."""
    return Color(r, g, b, a)


@node("color.split", inline=True)
def split(color: Color = WHITE) -> RGBA:
    """The linear red, green, blue and alpha of a colour."""
    return RGBA(color.x, color.y, color.z, color.w)


@node("color.from_hsv", glsl=_color_glsl.FROM_HSV)
def from_hsv(
    hue: Hue = 0.0,
    saturation: Share = 1.0,
    value: Annotated[float, Range(0)] = 1.0,
    alpha: Share = 1.0,
) -> Color:
    """A colour from the hue, saturation and value of its linear channels."""
    return Color(*colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value), alpha)


@node("color.to_hsv", glsl=_color_glsl.TO_HSV)
def to_hsv(color: Color = WHITE) -> HSVA:
    """The hue, saturation and value of a colour's linear channels."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(max(each, 0.0) for each in color.to_list()[:3]))
    return HSVA(hue * 360, saturation, value, color.w)


@node("color.adjust", glsl=_color_glsl.ADJUST)
def adjust(
    color: Color = WHITE,
    hue: Annotated[float, Unit("°"), "Added to the hue."] = 0.0,
    saturation: Annotated[float, Range(0), "Multiplies the saturation."] = 1.0,
    value: Annotated[float, Range(0), "Multiplies the value."] = 1.0,
) -> Color:
    """Shifts a colour's hue, and scales its saturation and value."""
    old = to_hsv(color)
    return from_hsv(old.hue + hue, min(old.saturation * saturation, 1), old.value * value, color.w)


@node("color.from_srgb", glsl=_color_glsl.FROM_SRGB)
def from_srgb(r: Share = 0.0, g: Share = 0.0, b: Share = 0.0, a: Share = 1.0) -> Color:
    """A colour from the numbers that a paint program shows, scaled from 0 to 1."""
    return Color(srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a)


@node("color.to_srgb", glsl=_color_glsl.TO_SRGB)
def to_srgb(color: Color = WHITE) -> RGBA:
    """The numbers that a paint program shows for a colour, scaled from 0 to 1."""
    return RGBA(linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z), color.w)


@node("color.from_hex")
def from_hex(code: Annotated[str, "#RGB, #RRGGBB or #RRGGBBAA."] = "#ffffff") -> Color:
    """A colour from its web code, such as #ff8800."""
    digits = code.strip().removeprefix("#")
    if not re.fullmatch(r"[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8}", digits):
        raise ValueError(f"{code!r} is not a colour code. Write one such as '#ff8800'")
    if len(digits) <= 4:
        digits = "".join(digit * 2 for digit in digits)
    return from_srgb(*(byte / 255 for byte in bytes.fromhex(digits)))


@node("color.luminance", inline=True)
def luminance(color: Color = WHITE) -> float:
    """How bright a colour is to the eye, by the Rec. 709 weights."""
    return 0.2126 * color.x + 0.7152 * color.y + 0.0722 * color.z


@node("color.brighten", inline=True)
def brighten(color: Color = WHITE, factor: Annotated[float, Range(0)] = 1.0) -> Color:
    """Scales red, green and blue, and leaves alpha alone."""
    return color * Color(factor, factor, factor, 1.0)


@node("color.invert", inline=True)
def invert(color: Color = WHITE) -> Color:
    """The negative of a colour, with the same alpha."""
    return Color(1.0 - color.x, 1.0 - color.y, 1.0 - color.z, color.w)


@node("color.mix", inline=True)
def mix(a: Color = BLACK, b: Color = WHITE, t: Share = 0.5) -> Color:
    """A when t is 0, b when t is 1, and a mixture between, alpha included."""
    return lerp(a, b, t)


@node("color.blend", glsl=_color_glsl.BLEND)
def blend(
    base: Color = BLACK, layer: Color = WHITE, mode: Mode = "normal", opacity: Share = 1.0
) -> Color:
    """Paints a layer on a base, as strongly as the layer's alpha. The base keeps its alpha."""
    match mode:
        case "normal":
            painted = layer
        case "add":
            painted = base + layer
        case "multiply":
            painted = base * layer
        case "screen":
            painted = base + layer - base * layer
        case "darken":
            painted = minimum(base, layer)
        case "lighten":
            painted = maximum(base, layer)
        case "difference":
            painted = maximum(base - layer, layer - base)
    mixed = lerp(base, painted, opacity * layer.w)
    return Color(mixed.x, mixed.y, mixed.z, base.w)


@node("color.gradient", glsl=_color_glsl.GRADIENT)
def gradient(at: float = 0.5, stops: list[GradientStop] = BLACK_TO_WHITE) -> Color:
    """The colour at a place along a ramp. Two stops in one place make a hard edge."""
    if not stops:
        raise ValueError("a gradient needs at least one stop")
    before, *later = sorted(stops, key=lambda stop: stop.at)
    for after in later:
        if before.at <= at < after.at:
            return lerp(before.color, after.color, (at - before.at) / (after.at - before.at))
        if after.at <= at:
            before = after
    return before.color
