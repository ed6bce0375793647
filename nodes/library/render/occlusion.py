"""The pass that finds how much of the light from all round is hidden from each pixel."""

from typing import Annotated

from pyglm import glm

from ....runtime.render import Frame, Size, Target, Texture
from ... import Range, Unit, node
from ...lighting import LightingHook
from .depth import depth as draw_depth
from .shader_files import shader_files

FADE = 1.4  # a thing fades out round the radius, and at this multiple of it is gone
_HORIZONS = shader_files("occlusion")
_CELLS = """
uniform sampler2D $cells;
uniform mat4 $to_world;
uniform ivec2 $full;
uniform float $spacing;  // of the cells, in metres, where clip space's w is 1

// The point that a cell was measured at, with the w of clip space.
vec4 $point(ivec2 cell, float far) {
    vec2 at = vec2(cell * $full / textureSize($cells, 0)) + 0.5;
    vec4 point = $to_world * vec4(2.0 * vec3(at / vec2($full), far) - 1.0, 1.0);
    return vec4(point.xyz, 1.0) / point.w;
}
"""
# Here "the world" is the camera's space, which the normals are in.
_BLUR = f"""{_CELLS.replace("$", "")}
uniform float width;  // between taps, in metres; with 0 they are neighbours

vec3 normal_of(vec2 code) {{
    return vec3(2.0 * code, 1.0 - dot(code, code)) / (1.0 + dot(code, code));
}}

void main() {{
    ivec2 cell = ivec2(gl_FragCoord.xy), last = textureSize(cells, 0) - 1;
    pixel = texelFetch(cells, cell, 0);
    if (pixel.g == 1.0) return;
    vec4 here = point(cell, pixel.g);
    int stride = width == 0.0 ? 1 : int(min(width / (spacing * here.w), 6.0));
    if (stride == 0) return;
    vec3 normal = normal_of(pixel.ba);
    vec2 sum = 1e-3 * vec2(pixel.r, 1.0);
    // The outer cells count by half, so that each of a block's 16 ways to look counts once.
    for (int i = 0; i < 25; i++) {{
        ivec2 offset = ivec2(i % 5, i / 5) - 2;
        ivec2 other = clamp(cell + stride * offset, ivec2(0), last);
        vec4 found = texelFetch(cells, other, 0);
        float off = abs(dot(point(other, found.g).xyz - here.xyz, normal)) / (spacing * here.w);
        float weight = (abs(offset.x) == 2 ? 0.5 : 1.0) * (abs(offset.y) == 2 ? 0.5 : 1.0);
        weight *= clamp(2.0 - off, 0.0, 1.0) * float(found.g < 1.0);
        weight *= clamp(2.0 * dot(normal, normal_of(found.ba)) - 0.5, 0.05, 1.0);
        sum += weight * vec2(found.r, 1.0);
    }}
    pixel.r = sum.x / sum.y;
}}
"""
_HOOK = f"""{_CELLS}
uniform mat4 $to_clip;
uniform float $radius, $strength;

// Of the four nearest cells, those count that lie on this surface.
vec3 $ambient(Surface s, vec3 light) {{
    if (is_lightmapped()) return light;  // a lightmap has its corners already
    vec4 clip = $to_clip * vec4(s.position, 1.0);
    ivec2 count = textureSize($cells, 0);
    vec2 place = (0.5 + 0.5 * clip.xy / clip.w - 0.5 / vec2($full)) * vec2(count);
    vec2 sum = 1e-12 * vec2(1.0);
    float nearest = 1e30, tolerance = $spacing * clip.w;
    for (int i = 0; i < 4; i++) {{
        ivec2 corner = ivec2(i & 1, i >> 1);
        ivec2 cell = clamp(ivec2(floor(place)) + corner, ivec2(0), count - 1);
        vec2 found = texelFetch($cells, cell, 0).rg;
        vec2 share = abs(1.0 - vec2(corner) - fract(place)) + 0.01;
        float off = abs(dot($point(cell, found.g).xyz - s.position, s.mesh_normal));
        float miss = 1.0 + 16.0 * off * off / (tolerance * tolerance);
        sum += share.x * share.y / (miss * miss) * float(found.g < 1.0) * vec2(found.r, 1.0);
        nearest = min(nearest, off);
    }}
    float trust = clamp(2.0 - 2.0 * nearest / max($radius, 2.0 * tolerance), 0.0, 1.0);
    return light * pow(max(mix(1.0, sum.x / sum.y, trust), 1e-4), $strength);
}}
"""


@node("render.ambient_occlusion")
def ambient_occlusion(
    frame: Frame,
    surfaces: Annotated[
        Target | None, "A G-buffer or a depth pre-pass. With none, it draws its own depth."
    ] = None,
    radius: Annotated[float, Range(0), Unit("m"), "How near a thing must be to hide light."] = 1.0,
    strength: Annotated[float, Range(0, 8), "1 is true to life, and more is darker."] = 1.0,
    directions: Annotated[int, Range(1, 8), "Lines searched through each pixel."] = 2,
    steps: Annotated[int, Range(1, 32), "Samples along each half of a line."] = 6,
    scale: Annotated[float, Range(0.1, 1), "Its size, as a share of the target's."] = 0.5,
) -> LightingHook:
    """Dims ambient light in corners and under things. Wire it to a lighting pass's `hooks`."""
    if radius <= 0 or strength <= 0:
        return LightingHook()
    if surfaces is None:
        surfaces = draw_depth(frame, frame.target(colors=(), depth=True))
    stage, depth = frame.stage, frame.depth(surfaces)
    size = frame.scaled(min(scale, 1), depth.size)
    unprojection = glm.inverse(stage.projection)
    search = {"radius": FADE * radius, "slices": max(directions, 1), "steps": steps, "size": size}
    search |= {"depth": depth, "projection": stage.projection, "unprojection": unprojection}
    layout = {"full": depth.size, "spacing": 2 / (abs(stage.projection[1].y) * size[1])}
    cells = _floats(frame, size, _HORIZONS, search)
    # The second blur is for things so near that the steps lie far apart, and would show as streaks.
    for width in 0.0, radius / (4 * max(steps, 1)):
        blur = {"cells": cells, "to_world": unprojection, "width": width}
        cells = _floats(frame, size, _BLUR, layout | blur)
    camera = {"to_clip": stage.view_projection, "to_world": glm.inverse(stage.view_projection)}
    return LightingHook(
        _HOOK, layout | camera | {"cells": cells, "radius": radius, "strength": strength}
    )


def _floats(frame: Frame, size: Size, shader: str, uniforms: dict[str, object]) -> Texture:
    """Like `fullscreen`, but fine enough to hold a depth."""
    target = frame.target(size, colors=["color32"], clear=None)
    frame.fill(target, shader, uniforms)
    return frame.color(target)
