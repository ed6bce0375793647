"""The GLSL of the colour nodes that aren't inline."""

import itertools

from .. import GlslBody, GradientStop
from ..shaders import glsl_literal

_FROM_HSV = """
vec3 ww_color_from_hsv(float hue, float saturation, float value) {
    vec3 sixths = fract(hue / 360.0 + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0;
    return value * mix(vec3(1.0), clamp(abs(sixths - 3.0) - 1.0, 0.0, 1.0), saturation);
}
"""
_TO_HSV = """
vec3 ww_color_to_hsv(vec3 c) {
    c = max(c, 0.0);
    float most = max(max(c.r, c.g), c.b), range = most - min(min(c.r, c.g), c.b);
    if (range == 0.0) return vec3(0.0, 0.0, most);
    vec3 sixths = vec3(0.0, 2.0, 4.0) + (c.gbr - c.brg) / range;
    float hue = c.r == most ? sixths.r : c.g == most ? sixths.g : sixths.b;
    return vec3(fract(hue / 6.0) * 360.0, range / most, most);
}
"""
_PAINTED = {
    "normal": "layer",
    "add": "base + layer",
    "multiply": "base * layer",
    "screen": "base + layer - base * layer",
    "darken": "min(base, layer)",
    "lighten": "max(base, layer)",
    "difference": "abs(base - layer)",
}


def _blend(mode: str) -> str:
    return f"return vec4(mix(base, {_PAINTED[mode]}, opacity * layer.a).rgb, base.a);"


def _gradient(stops: list[GradientStop]) -> str:
    if not stops:
        raise ValueError("a gradient needs at least one stop.")
    stops = sorted(stops, key=lambda stop: stop.at)
    lines = [f"vec4 color = {glsl_literal(stops[0].color)};"]
    for before, after in itertools.pairwise(stops):
        start, width = glsl_literal(float(before.at)), glsl_literal(float(after.at - before.at))
        share = f"clamp((at - {start}) / {width}, 0.0, 1.0)".replace("- -", "+ ")
        share = f"step({start}, at)" if width == "0.0" else share
        lines.append(f"color = mix(color, {glsl_literal(after.color)}, {share});")
    return "\n".join([*lines, "return color;"])


FROM_HSV = GlslBody("return vec4(ww_color_from_hsv(hue, saturation, value), alpha);", [_FROM_HSV])
TO_HSV = GlslBody(
    """
    vec3 hsv = ww_color_to_hsv(color.rgb);
    hue = hsv.x, saturation = hsv.y, value = hsv.z, alpha = color.a;
    """,
    [_TO_HSV],
)
ADJUST = GlslBody(
    """
    vec3 old = ww_color_to_hsv(color.rgb);
    saturation = min(old.y * saturation, 1.0);
    return vec4(ww_color_from_hsv(old.x + hue, saturation, old.z * value), color.a);
    """,
    [_TO_HSV, _FROM_HSV],
)
FROM_SRGB = """
    vec3 c = vec3(r, g, b), curved = pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curved, c / 12.92, lessThanEqual(c, vec3(0.04045))), a);
"""
TO_SRGB = """
    vec3 c = color.rgb, curved = 1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055;
    c = mix(curved, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
    r = c.r, g = c.g, b = c.b, a = color.a;
"""
BLEND = GlslBody(_blend)
GRADIENT = GlslBody(_gradient)
