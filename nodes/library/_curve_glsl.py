"""The GLSL of the curve nodes that aren't inline."""

import itertools

from .. import CurveKey, GlslBody
from ..shaders import glsl_literal

_EASE_IN = {
    "linear": "x",
    "sine": "1.0 - cos(x * 1.5707964)",
    "quadratic": "x * x",
    "cubic": "x * x * x",
    "quartic": "x * x * x * x",
    "quintic": "x * x * x * x * x",
    "exponential": "(exp2(10.0 * x) - 1.0) / 1023.0",
    "circular": "1.0 - sqrt(1.0 - x * x)",
    "back": "x * x * (x + 1.70158 * (x - 1.0))",
    "elastic": "(exp2(10.0 * x) - 1.0) / 1023.0 * cos((1.0 - x) * 6.2831855 / 0.3)",
    "bounce": "max(max(hops.x, hops.y), max(hops.z, hops.w))",
}
_HOPS = [
    "vec4 away = (1.0 - x) * 2.75 - vec4(0.0, 1.5, 2.25, 2.625);",
    "vec4 hops = 1.0 / vec4(1.0, 4.0, 16.0, 64.0) - away * away;",
]
_ENDS = {
    "in": ("t", "eased"),
    "out": ("1.0 - t", "1.0 - eased"),
    "in_out": ("2.0 * min(t, 1.0 - t)", "t < 0.5 ? eased / 2.0 : 1.0 - eased / 2.0"),
}


def _ease(shape: str, ends: str) -> str:
    progress, result = _ENDS[ends]
    lines = [
        "if (t <= 0.0 || t >= 1.0) return float(t >= 1.0);",
        f"float x = {progress};",
        *(_HOPS if shape == "bounce" else ()),
        f"float eased = {_EASE_IN[shape]};",
        f"return {result};",
    ]
    return "\n".join(lines)


def _keyed(keys: list[CurveKey]) -> str:
    if not keys:
        raise ValueError("a keyed curve needs at least one key.")
    keys = sorted(keys, key=lambda key: key.at)
    lines = [f"float value = {glsl_literal(float(keys[0].value))};"]
    for before, after in itertools.pairwise(keys):
        numbers = before.at, after.at, after.at - before.at, after.value
        start, end, width, value = (glsl_literal(float(each)) for each in numbers)
        share = {
            "step": f"step({end}, at)",
            "smooth": f"smoothstep({start}, {end}, at)",
            "linear": f"clamp((at - {start}) / {width}, 0.0, 1.0)".replace("- -", "+ "),
        }["step" if start == end else before.interpolation]
        lines.append(f"value = mix(value, {value}, {share});")
    return "\n".join([*lines, "return value;"])


EASE = GlslBody(_ease)
KEYED = GlslBody(_keyed)
CATMULL_ROM = """
    int count = points.length();
    float along = closed ? fract(t) * count : clamp(t, 0.0, 1.0) * (count - 1);
    ivec4 at = int(along) + ivec4(-1, 0, 1, 2);
    at = closed ? (at + count) % count : clamp(at, 0, count - 1);
    Blendable a = points[at.x], b = points[at.y], c = points[at.z], d = points[at.w];
    float x = fract(along), y = 1.0 - x;
    return y * y * (b * y + (3.0 * b + (c - a) / 2.0) * x)
        + x * x * (c * x + (3.0 * c - (d - b) / 2.0) * y);
"""
