"""Depth of field: what a lens makes of all that lies off its focal plane."""

import math
from typing import Annotated

from ....runtime import WireworkError
from ....runtime.render import Depth, Frame, Target, Texture
from ... import Range, Unit, node
from .easing import eased

MOST_BLUR = 4.0  # per cent of the picture's height

# A thin lens's circle of confusion, in pixels of the picture. It is negative before the plane.
LENS = """
uniform sampler2D color, depth, found;
uniform float focus, sharp, far_radius, most;

float circle_at(vec2 at) {
    ivec2 size = textureSize(depth, 0);
    float plane = focus > 0.0 ? focus : 1.0 / texelFetch(found, ivec2(0), 0).r;
    float metres = max(metres_at(texelFetch(depth, min(ivec2(at * size), size - 1), 0).r), 1e-3);
    float beyond = metres - clamp(metres, plane - 0.5 * sharp, plane + 0.5 * sharp);
    return clamp(far_radius * beyond / metres, -most, most);
}
"""

# One pixel: the inverse of the middle's distance, with which the blur changes evenly.
FIND = """
uniform sampler2D depth, before;
uniform float share;

void main() {
    float metres = metres_at(texelFetch(depth, textureSize(depth, 0) / 2, 0).r);
    float wanted = 1.0 / clamp(metres, 1e-3, 1e9), last = texelFetch(before, ivec2(0), 0).r;
    pixel = vec4(last > 0.0 && share < 1.0 ? mix(last, wanted, share) : wanted);
}
"""

# Of four pixels it keeps the nearest and its like, so that a sharp edge lends the blur no colour.
HALVE = """
void main() {
    ivec2 size = textureSize(color, 0);
    vec4 seen[4];
    float nearest = most;
    for (int i = 0; i < 4; i++) {
        ivec2 at = min(2 * ivec2(gl_FragCoord.xy) + ivec2(i & 1, i >> 1), size - 1);
        seen[i] = vec4(texelFetch(color, at, 0).rgb, circle_at((at + 0.5) / size));
        nearest = min(nearest, seen[i].a);
    }
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        if (seen[i].a < nearest + 1.0) sum += vec4(clamp(seen[i].rgb, 0.0, 65504.0), 1.0);
    }
    pixel = vec4(sum.rgb / sum.a, 0.5 * nearest);
}
"""

NEAREST_IN_TILE = """
uniform sampler2D small;
uniform int tile;

void main() {
    ivec2 first = tile * ivec2(gl_FragCoord.xy), end = min(first + tile, textureSize(small, 0));
    pixel = vec4(0.0);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            pixel.r = min(pixel.r, texelFetch(small, ivec2(x, y), 0).a);
        }
    }
}
"""

# Two layers: what lies behind the plane, and what lies before it, which spreads over the rest.
GATHER = """
uniform sampler2D small, tiles;
uniform int tile, samples;
layout(location = 1) out vec4 front;

vec4 read(sampler2D image, vec2 at) {
    return texelFetch(image, clamp(ivec2(floor(at)), ivec2(0), textureSize(image, 0) - 1), 0);
}

// The points of a sunflower fill a disc evenly.
vec4 tap(int i, float radius, out float away) {
    float angle = 2.3999632 * i;
    away = radius * sqrt((i + 0.5) / samples);
    vec2 at = gl_FragCoord.xy + away * vec2(cos(angle), sin(angle));
    // A linear read makes a highlight's disc round, but mustn't mix in another depth.
    vec4 seen = read(small, at), mixed = textureLod(small, at / textureSize(small, 0), 0.0);
    return abs(mixed.a - seen.a) < 0.05 * abs(seen.a) ? vec4(mixed.rgb, seen.a) : seen;
}

void main() {
    vec4 here = read(small, gl_FragCoord.xy), back = vec4(0.0), self = vec4(1e-6 * here.rgb, 1e-6);
    float own = abs(here.a), gap = 1.0 + 0.25 * own, border = min(here.a - gap, -0.5), away;
    for (int i = 0; i < (own > 0.25 ? samples : 0); i++) {
        vec4 seen = tap(i, own, away);
        float circle = here.a < 0.0 ? own : min(abs(seen.a), own);
        float share = clamp(2.0 * (circle - away) + 1.0, 0.0, 1.0) * min(circle * circle, 1.0);
        vec4 light = vec4(seen.rgb, 1.0) * share / max(circle * circle, 1.0);
        if (here.a > 0.0 ? seen.a >= border : seen.a > here.a + gap) back += light;
        else if (seen.a >= border) self += light;
    }
    // A near thing is see-through at its edge, and what lies beside it stands in for what it hides.
    vec4 behind = back + 1e-3 * self;
    pixel = vec4(behind.rgb / behind.a, 1.0) * smoothstep(0.25, 0.5, own);
    self *= smoothstep(0.25, 1.0, -here.a) / (self.a + back.a);
    float reach = 0.0;
    for (int i = 0; i < 9; i++) {
        reach = min(reach, read(tiles, gl_FragCoord.xy / tile + vec2(i % 3, i / 3) - 1.0).r);
    }
    front = vec4(0.0);
    for (int i = 0; i < (reach < border ? samples : 0); i++) {
        vec4 seen = tap(i, -reach, away);
        float share = clamp(2.0 * (-seen.a - away) + 1.0, 0.0, 1.0) / (seen.a * seen.a + 1e-6);
        if (seen.a < border) front += vec4(seen.rgb, 1.0) * share * reach * reach / samples;
    }
    front /= max(front.a, 1.0);
    front += (1.0 - front.a) * self;
}
"""

JOIN = """
uniform sampler2D own, front, tiles, small;
uniform int samples;

// Four reads hide the gaps between a disc's samples.
vec4 filled(sampler2D layer, float radius) {
    vec2 at = 0.5 * gl_FragCoord.xy, size = vec2(textureSize(layer, 0));
    float gap = max(0.6 * radius * inversesqrt(float(samples)) - 0.15, 0.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        sum += textureLod(layer, (at + gap * (2.0 * vec2(i & 1, i >> 1) - 1.0)) / size, 0.0);
    }
    return 0.25 * sum;
}

// At an outline, only what is about as far counts, or the half-size pixels would show as steps.
vec4 behind(float circle) {
    vec2 place = 0.5 * gl_FragCoord.xy - 0.5;
    vec4 sum = vec4(0.0);
    float worst = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 at = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
        vec2 shares = 1.0 - abs(vec2(at) - place);
        at = clamp(at, ivec2(0), textureSize(own, 0) - 1);
        float gap = abs(2.0 * texelFetch(small, at, 0).a - circle) / (1.0 + 0.25 * abs(circle));
        sum += texelFetch(own, at, 0) * shares.x * shares.y * (1.0 - smoothstep(1.0, 2.0, gap));
        worst = max(worst, gap);
    }
    return worst > 1.0 && circle > 0.0 ? sum : filled(own, 0.5 * abs(circle));
}

void main() {
    pixel = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
    // A pixel beside a sharp thing may hold some of its smoothed edge, which depth can't show.
    float circle = circle_at(uv);
    vec4 blurred = behind(circle), over = filled(front, -textureLod(tiles, uv, 0.0).r);
    for (int i = 0; i < 4; i++) {
        vec2 aside = (i < 2 ? vec2(1, 0) : vec2(0, 1)) * (2 * (i & 1) - 1);
        circle = min(circle, abs(circle_at(max(uv + aside / textureSize(color, 0), 0.0))));
    }
    float share = smoothstep(0.5, 2.0, abs(circle)) * min(blurred.a * 100.0, 1.0);
    pixel.rgb = mix(pixel.rgb, blurred.rgb / max(blurred.a, 1e-4), share);
    pixel.rgb = pixel.rgb * (1.0 - over.a) + over.rgb;
}
"""


@node("render.depth_of_field")
def depth_of_field(
    frame: Frame,
    color: Texture,
    depth: Depth | None = None,
    focus: Annotated[float, Range(0), Unit("m"), "At 0, whatever is in the middle."] = 0.0,
    blur: Annotated[
        float, Range(0, MOST_BLUR), Unit("%"), "The horizon's radius, of the picture's height."
    ] = 1.0,
    sharp: Annotated[float, Range(0), Unit("m"), "How deep a slice has no blur at all."] = 0.0,
    samples: Annotated[int, Range(8, 256), "More make wide blurs smoother."] = 48,
    surfaces: Annotated[
        Target | None, "In place of `depth`: its samples are merged only while there is blur."
    ] = None,
    seconds: Annotated[
        float, Range(0), Unit("s"), "With no `focus`, how long 63% of a change takes."
    ] = 0.25,
) -> Texture:
    """Blurs what lies before and behind the focal plane. It goes before bloom and the tone map."""
    width, height = color.size
    radius = min(blur, MOST_BLUR) * height / 100
    if radius <= 0:
        return color
    if depth is None:
        if surfaces is None:
            raise WireworkError(f"node {frame.name!r}: wire its `depth`, or its `surfaces`")
        depth = frame.depth(surfaces)
    most = min(2 * radius, MOST_BLUR * height / 100)
    lens = {"color": color, "depth": depth, "focus": focus, "sharp": sharp}
    lens |= {"far_radius": radius, "most": most}
    # Unless it were eased, an edge in the middle would have the whole picture flicker.
    lens["found"] = None if focus > 0 else eased(frame, FIND, {"depth": depth}, seconds)
    half, tile = (-(-width // 2), -(-height // 2)), max(4, math.ceil(most / 2))
    small = {"small": frame.fullscreen(LENS + HALVE, lens, size=half), "tile": tile}
    count = -(-half[0] // tile), -(-half[1] // tile)
    tiles = frame.fullscreen(NEAREST_IN_TILE, small, size=count)
    layers = frame.target(half, colors=["color16", "color16"], clear=None)
    discs = {"tiles": tiles, "samples": samples}
    frame.fill(layers, GATHER, small | discs)
    blurred = {"own": frame.color(layers), "front": frame.color(layers, 1)}
    return frame.fullscreen(LENS + JOIN, lens | small | discs | blurred, size=color.size)
