"""Passes that fit light of any brightness to a screen."""

from typing import Annotated, Literal

from ....runtime.render import Frame, Texture
from ... import Range, Unit, node
from .easing import eased

Curve = Literal["soft", "aces", "hable"]

TONE_MAP = """
uniform sampler2D color;
uniform float exposure;

void main() {
    vec3 light = texelFetch(color, ivec2(gl_FragCoord.xy), 0).rgb * exposure;
    pixel = vec4(curve(clamp(light, 0.0, 65504.0)), 1.0);
}
"""

CURVES: dict[Curve, str] = {
    "soft": """
const float KNEE = 0.7;

vec3 curve(vec3 light) {
    float peak = max(KNEE, max(light.r, max(light.g, light.b)));
    // A hyperbola that leaves the knee with slope 1, and never reaches 1.
    float shown = KNEE + (peak - KNEE) / (1.0 + (peak - KNEE) / (1.0 - KNEE));
    float bleach = (peak - shown) / (peak - shown + 8.0);
    return mix(light / peak, vec3(1.0), bleach) * shown;
}
""",
    "aces": """
// Krzysztof Narkowicz's fit (2016). The 0.6 takes out the exposure that he builds in.
vec3 curve(vec3 light) {
    light *= 0.6;
    return min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1.0);
}
""",
    "hable": """
// John Hable's film curve (2010), with his constants multiplied out.
vec3 film(vec3 x) {
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
}

vec3 curve(vec3 light) {
    return clamp(film(2.0 * light) / film(vec3(11.2)), 0.0, 1.0);
}
""",
}


@node("render.tone_map")
def tone_map(
    frame: Frame,
    color: Texture,
    exposure: Annotated[float, Range(0), "What the light is multiplied by first."] = 1.0,
    curve: Annotated[Curve, "`soft` leaves colours up to 0.7 alone. The rest are filmic."] = "soft",
) -> Texture:
    """Rolls bright colours off towards white, so that a screen can show them."""
    return frame.fullscreen(
        CURVES[curve] + TONE_MAP, {"color": color, "exposure": exposure}, size=color.size
    )


CELLS = 16  # a side

# Each cell gives the sum of log luminance at 8 by 8 points, and how many of them aren't black.
METER = f"""
uniform sampler2D color;

void main() {{
    pixel = vec4(0.0);
    for (int i = 0; i < 64; i++) {{
        vec2 at = uv + (vec2(i & 7, i >> 3) - 3.5) / (8.0 * {CELLS}.0);
        float luminance = dot(textureLod(color, at, 0.0).rgb, vec3(0.2126, 0.7152, 0.0722));
        if (luminance > 1e-5) pixel.rg += vec2(log2(min(luminance, 65504.0)), 1.0);
    }}
}}
"""

# One pixel: the correction in stops, and in alpha that there is one.
ADAPT = """
uniform sampler2D cells, before;
uniform float limit, share;

void main() {
    int side = textureSize(cells, 0).x;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < side * side; i++) sum += texelFetch(cells, ivec2(i % side, i / side), 0).rg;
    vec4 last = texelFetch(before, ivec2(0), 0);
    float wanted = sum.y > 0.0 ? clamp(log2(0.18) - sum.x / sum.y, -limit, limit) : last.r;
    pixel = vec4(last.a > 0.0 ? mix(last.r, wanted, share) : wanted, 0.0, 0.0, 1.0);
}
"""

EXPOSE = """
uniform sampler2D color, correction;
uniform float stops;

void main() {
    vec4 light = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
    float gain = exp2(stops + texelFetch(correction, ivec2(0), 0).r);
    pixel = vec4(min(light.rgb * gain, 65504.0), light.a);
}
"""


@node("render.exposure")
def exposure(
    frame: Frame,
    color: Texture,
    stops: Annotated[float, Range(-24, 24), "Each one doubles the light."] = 0.0,
    automatic: Annotated[bool, "First brings the picture's log-average to middle grey."] = False,
    seconds: Annotated[float, Range(0), Unit("s"), "How long 63% of a change takes."] = 1.0,
    limit: Annotated[float, Range(0), "The most stops that it corrects by itself."] = 8.0,
) -> Texture:
    """Brightens or darkens the picture, by hand or as an eye adapts. It goes before bloom."""
    correction = _adapted(frame, color, seconds, limit) if automatic else None
    return frame.fullscreen(
        EXPOSE, {"color": color, "correction": correction, "stops": stops}, size=color.size
    )


def _adapted(frame: Frame, color: Texture, seconds: float, limit: float) -> Texture:
    cells = frame.fullscreen(METER, {"color": color}, size=(CELLS, CELLS))
    return eased(frame, ADAPT, {"cells": cells, "limit": limit}, seconds)
