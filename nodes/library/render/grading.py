"""The passes that give a picture its colours' mood."""

from pathlib import Path
from typing import Annotated

from ....runtime.assets import LOOKUP_SUFFIXES, load_lookup_table
from ....runtime.render import Frame, Texture, made_from
from ... import Asset, Color, Range, node

WHITE = Color(1, 1, 1, 1)

GRADE = """
uniform sampler2D color;
uniform vec4 shadows, highlights;
uniform float warmth, contrast, saturation, vignette;

float luminance(vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }
vec3 hue_of(vec3 tint) { return tint / max(luminance(tint), 1e-4); }

void main() {
    pixel = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
    vec3 light = max(pixel.rgb, 0.0) * hue_of(exp2(0.5 * warmth * vec3(1.0, 0.0, -1.0)));
    float level = max(luminance(light), 1e-6);
    light *= mix(hue_of(shadows.rgb), hue_of(highlights.rgb), level / (level + 0.18));
    light *= pow(level / 0.18, contrast - 1.0);
    light = mix(vec3(luminance(light)), light, saturation);
    light *= 1.0 - vignette * smoothstep(0.3, 1.0, 1.4142136 * distance(uv, vec2(0.5)));
    pixel.rgb = clamp(light, 0.0, 65504.0);
}
"""

# The cube's slices lie one above another. Four of a cell's corners are mixed, so greys stay grey.
LOOK_UP = """
uniform sampler2D color, curves, cube;
uniform float strength;

vec3 corner(vec3 at, int side) { return texelFetch(cube, ivec2(at.r, at.g + at.b * side), 0).rgb; }

void main() {
    pixel = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
    vec3 c = clamp(pixel.rgb, 0.0, 1.0);
    c = mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
    float steps = float(textureSize(curves, 0).x);
    vec3 at = (c * (steps - 1.0) + 0.5) / steps;
    for (int i = 0; i < 3; i++) at[i] = textureLod(curves, vec2(at[i], 0.5), 0.0)[i];
    int side = textureSize(cube, 0).x;
    vec3 low = min(floor(at * (side - 1)), side - 2), f = at * (side - 1) - low;
    vec3 beats = vec3(f.r >= f.g, f.g >= f.b, f.b > f.r);
    vec3 first = min(beats, 1.0 - beats.brg), both = max(beats, 1.0 - beats.brg);
    float most = dot(f, first), least = dot(f, 1.0 - both), middle = dot(f, both - first);
    vec3 found = (1.0 - most) * corner(low, side) + (most - middle) * corner(low + first, side)
        + (middle - least) * corner(low + both, side) + least * corner(low + 1.0, side);
    c = clamp(mix(c, found, strength), 0.0, 1.0);
    pixel.rgb = mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}
"""


@node("render.grade")
def grade(
    frame: Frame,
    color: Texture,
    warmth: Annotated[float, Range(-1, 1), "Towards blue, or towards orange."] = 0.0,
    contrast: Annotated[float, Range(0.25, 2), "Multiplies the stops from middle grey."] = 1.0,
    saturation: Annotated[float, Range(0, 2)] = 1.0,
    shadows: Annotated[Color, "The hue of what is darker than middle grey."] = WHITE,
    highlights: Annotated[Color, "The hue of what is brighter."] = WHITE,
    vignette: Annotated[float, Range(0, 1), "How much of the corners' light is lost."] = 0.0,
) -> Texture:
    """Changes the colours by hand. It goes before the tone map."""
    if (warmth, contrast, saturation, vignette) == (0, 1, 1, 0) and shadows == highlights == WHITE:
        return color
    tints = {"warmth": warmth, "shadows": shadows, "highlights": highlights}
    levels = {"contrast": contrast, "saturation": saturation, "vignette": vignette}
    return frame.fullscreen(GRADE, {"color": color, **tints, **levels}, size=color.size)


@node("render.lookup")
def lookup(
    frame: Frame,
    color: Texture,
    file: Annotated[str, Asset(*LOOKUP_SUFFIXES), "With none, it changes nothing."] = "",
    strength: Annotated[float, Range(0, 1)] = 1.0,
) -> Texture:
    """Changes the colours by a lookup table. It goes after the tone map."""
    if not file:
        return color
    path = frame.path(file)
    table = made_from(frame, path, "lookup", lambda: _uploaded(frame, path))
    uniforms = {"color": color, "strength": strength, **table}
    return frame.fullscreen(LOOK_UP, uniforms, size=color.size)


def _uploaded(frame: Frame, path: Path) -> dict[str, Texture]:
    curves, cube = load_lookup_table(path)
    return {
        "curves": frame.upload(curves[None], format="color32"),
        "cube": frame.upload(cube.reshape(-1, len(cube), 3), format="color32"),
    }
