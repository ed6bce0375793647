"""Light shafts: marches the air's rays through shadow maps, on a small image, and blurs that."""

import functools
from typing import Any

from ....runtime.render import Frame, Size, Texture
from .shader_files import shader_files

MAX_STEPS = 64
SUN_SHAFTS = shader_files("shafts_sun")
_PIXELS, _LAMPS = shader_files("air_pixels"), shader_files("shafts_lamps")

# The lamps' light, and in alpha the share of the sun's glow that is left.
_MARCH = """
void main() {
    ivec2 at = followed(ivec2(gl_FragCoord.xy));
    aim((vec2(at) + 0.5) / vec2(textureSize(depth, 0)), texelFetch(depth, at, 0).r);
    float stagger = $stagger(ivec2(gl_FragCoord.xy));
    pixel = vec4(min($lamps(stagger), 65000.0), $sunny_share(stagger));
}
"""
# Four pixels' worth, centred: the two ends have the same stagger, and count half each.
_BLUR = """
uniform ivec2 axis;

void main() {
    ivec2 middle = ivec2(gl_FragCoord.xy);
    float own = metres(texelFetch(depth, followed(middle), 0).r), total = 0.0;
    vec4 sum = vec4(0.0);
    for (int i = -2; i <= 2; i++) {
        ivec2 at = middle + i * axis;
        at += 4 * (ivec2(lessThan(at, ivec2(0))) - ivec2(greaterThanEqual(at, small)));
        at = clamp(at, ivec2(0), small - 1);
        float weight = likeness(at, own) * (abs(i) == 2 ? 0.5 : 1.0);
        sum += weight * texelFetch(shafts, at, 0);
        total += weight;
    }
    pixel = sum / total;
}
"""


def shafts(frame: Frame, air: str, uniforms: dict[str, Any], size: Size) -> Texture:
    """What `shafts_at` of fog.glsl enlarges. `air` is the GLSL of an `Air`."""
    image = frame.fullscreen(air_shader(air, _LAMPS, _MARCH), uniforms, size=size)
    for axis in (1, 0), (0, 1):
        blurring = uniforms | {"shafts": image, "axis": axis}
        image = frame.fullscreen(air_shader(air, _BLUR), blurring, size=size)
    return image


@functools.lru_cache(maxsize=64)
def air_shader(air: str, *parts: str) -> str:
    """A shader over the picture's rays. The `Air`'s uniforms have `air_` before their names."""
    return "".join((air, _PIXELS, *parts)).replace("$", "air_")
