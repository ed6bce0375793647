"""The halo round bright things."""

from typing import Annotated

from ....runtime.render import Frame, Texture
from ... import Range, node
from .filters import ABOVE, Knee

SMALLEST = 12  # the picture is halved until its shorter side has no more pixels than this

# The reads are evenly spaced over the whole image, so at odd sizes too all pixels count alike.
HALVE = """
uniform sampler2D color;
uniform vec2 size;

void main() {
    pixel = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 away = vec2(i % 3, i / 3) - 1.0, weight = 0.5 - 0.25 * abs(away);
        pixel += weight.x * weight.y * texture(color, uv + 0.5 * away / size);
    }
}
"""

# The first halving. A lone, very bright pixel counts for little, or its halo would flicker.
PICK = """
uniform sampler2D color;

void main() {
    ivec2 first = 2 * ivec2(gl_FragCoord.xy), last = textureSize(color, 0) - 1;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 light = texelFetch(color, min(first + ivec2(i & 1, i >> 1), last), 0).rgb;
        light = above(clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 65504.0));
        sum += vec4(light, 1.0) / (8.0 + max(light.r, max(light.g, light.b)));
    }
    pixel = vec4(sum.rgb / sum.a, 1.0);
}
"""

GROW = """
uniform sampler2D color, wider;
uniform float share;

void main() {
    vec2 reach = 0.5 / vec2(textureSize(wider, 0));
    vec4 smoothed = 0.25 * (
        texture(wider, uv - reach) + texture(wider, uv + vec2(reach.x, -reach.y))
        + texture(wider, uv + reach) + texture(wider, uv - vec2(reach.x, -reach.y))
    );
    pixel = mix(texelFetch(color, ivec2(gl_FragCoord.xy), 0), smoothed, share);
}
"""

ADD = """
uniform sampler2D color, halo;
uniform float strength;

void main() {
    pixel = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
    pixel.rgb += strength * texture(halo, uv).rgb;
}
"""


@node("render.bloom")
def bloom(
    frame: Frame,
    color: Texture,
    threshold: Annotated[float, Range(0), "Only light above this spreads."] = 1.0,
    strength: Annotated[float, Range(0), "How much of that light is added as a halo."] = 0.5,
    spread: Annotated[float, Range(0, 1), "0 is a tight halo, and 1 a wide haze."] = 0.7,
    knee: Knee = 0.5,
) -> Texture:
    """Adds a halo round what is bright. It goes before the tone map."""
    if strength <= 0:
        return color
    half = frame.scaled(0.5, color.size)
    chain = [
        frame.fullscreen(
            ABOVE + PICK, {"color": color, "threshold": threshold, "knee": knee}, size=half
        )
    ]
    while min(half) > SMALLEST:
        half = frame.scaled(0.5, half)
        chain.append(frame.fullscreen(HALVE, {"color": chain[-1], "size": half}, size=half))
    halo = chain.pop()
    while chain:
        near = chain.pop()
        halo = frame.fullscreen(
            GROW, {"color": near, "wider": halo, "share": spread}, size=near.size
        )
    return frame.fullscreen(
        ADD, {"color": color, "halo": halo, "strength": strength}, size=color.size
    )
