"""Patterns that need no image. Each has one cell to a unit of UV, times `scale`."""

from typing import Annotated, NamedTuple

from ... import Range, Unit, Vec2, Vec3, glsl_node
from .ports import UV, Metres, Normal, Position, Share, Time

Scale = Annotated[float, "How many cells there are in one unit of UV."]

_RANDOM = """
float ww_m_random(vec2 cell) {
    uvec2 whole = uvec2(ivec2(round(cell)));
    uint key = whole.x * 0x9E3779B1u + whole.y * 0x85EBCA77u + 0x68E31DA4u;
    key = (key ^ (key >> 15)) * 0x2C1B3C6Du;
    key = (key ^ (key >> 13)) * 0x297A2D39u;
    return float(key >> 8) / 16777216.0;
}
"""


class Tile(NamedTuple):
    edge: Annotated[float, "How far the nearest joint is, in cell widths."]
    shade: Annotated[float, "From 0 to 1, and the same all over one cell."]
    center: Annotated[Vec2, "The cell's, in UV."]


class Waves(NamedTuple):
    offset: Annotated[Vec3, Unit("m"), "For the displacement."]
    normal: Annotated[Vec3, "As the waves tilt it."]
    crest: Annotated[float, "From -1 in the deepest trough to 1."]


@glsl_node(
    "material.checker",
    """
    // The mean of a square wave over the pixel is the rise of a triangle wave across it.
    vec2 at = uv * scale, width = max(fwidth(at), 1e-3);
    vec2 before = abs(mod(at - 0.5 * width, 2.0) - 1.0);
    vec2 after = abs(mod(at + 0.5 * width, 2.0) - 1.0);
    vec2 wave = clamp((before - after) / width, -1.0, 1.0);
    return 0.5 - 0.5 * wave.x * wave.y;
    """,
)
def checker(uv: UV, scale: Scale = 8.0) -> float:
    """Squares of 0 and 1, with 0 at the top left. Far off, it fades to 0.5 and doesn't shimmer."""
    raise NotImplementedError


@glsl_node(
    "material.bricks",
    """
    vec2 size = vec2(1.0, 1.0 / aspect), at = uv * scale / size;
    float slid = shift * floor(at.y);
    vec2 cell = floor(at + vec2(slid, 0.0)), middle = cell + vec2(0.5 - slid, 0.5);
    vec2 room = (0.5 - abs(at - middle)) * size;
    edge = min(room.x, room.y);
    shade = ww_m_random(cell);
    center = middle * size / scale;
    """,
    uses=[_RANDOM],
)
def bricks(
    uv: UV,
    scale: Scale = 4.0,
    aspect: Annotated[float, Range(0.01), "A brick's width over its height."] = 2.0,
    shift: Annotated[Share, "Of each row against the last. 0 makes a grid."] = 0.5,
) -> Tile:
    """Rows of bricks, planks or tiles."""
    raise NotImplementedError


@glsl_node(
    "material.hexagons",
    """
    // The centres are those of two grids of rectangles, half a rectangle apart.
    vec2 size = vec2(1.0, sqrt(3.0)), at = uv * scale;
    vec2 even = round(at / size) * size, odd = (floor(at / size) + 0.5) * size;
    vec2 middle = distance(at, even) < distance(at, odd) ? even : odd, off = abs(at - middle);
    edge = 0.5 - max(off.x, dot(off, 0.5 * size));
    shade = ww_m_random(2.0 * middle / size);
    center = middle / scale;
    """,
    uses=[_RANDOM],
)
def hexagons(uv: UV, scale: Scale = 8.0) -> Tile:
    """A honeycomb, with points up and down."""
    raise NotImplementedError


@glsl_node(
    "material.dither",
    """
    ivec2 at = ivec2(gl_FragCoord.xy);
    int rank = 0;
    for (int bit = 0; bit < 3; bit++)
        rank = 4 * rank + 2 * (((at.x ^ at.y) >> bit) & 1) + ((at.y >> bit) & 1);
    return float(64.0 * share > float(rank) + 0.5);
    """,
)
def dither(share: Share = 0.5) -> float:
    """1 in an even scatter of this share of the pixels. As a mask, it fades with no blending."""
    raise NotImplementedError


@glsl_node(
    "material.waves",
    """
    int count = clamp(layers, 1, 32);
    float number = radians(360.0) / wavelength, strength = 1.0, total = 0.0;
    vec2 sway = vec2(0.0), slope = vec2(0.0);
    float rise = 0.0;
    for (int layer = 0; layer < count; layer++) {
        // Steps of the golden ratio never give two layers the same heading.
        float turn = radians(heading + spread * (2.0 * fract(0.5 + 0.618034 * float(layer)) - 1.0));
        vec2 along = vec2(sin(turn), cos(turn));
        float phase = number * dot(along, position.xz) - sqrt(9.81 * number) * time;
        phase += 2.4 * float(layer * layer);
        rise += strength * sin(phase);
        sway += strength * cos(phase) * along;
        slope += strength * number * cos(phase) * along;
        total += strength;
        number *= 1.31;
        strength *= 0.72;
    }
    crest = rise / total;
    offset = height / total * vec3(choppiness * sway.x, rise, choppiness * sway.y);
    normal_out = normalize(normal - normal.y * vec3(slope.x, 0.0, slope.y) * height / total);
    """,
)
def waves(
    position: Position,
    normal: Normal,
    time: Time,
    height: Annotated[Metres, "The most that the water rises."] = 0.1,
    wavelength: Annotated[float, Range(0.01), Unit("m"), "Of the longest layer."] = 4.0,
    heading: Annotated[float, Unit("°"), "0 runs towards +Z, and 90 towards +X."] = 0.0,
    spread: Annotated[float, Range(0, 180), Unit("°"), "Of the layers, to each side."] = 70.0,
    choppiness: Annotated[Share, "Draws the water towards the crests."] = 0.5,
    layers: Annotated[int, Range(1, 32)] = 8,
) -> Waves:
    """Layers of ever shorter waves, each at the speed that it has in deep water."""
    raise NotImplementedError
