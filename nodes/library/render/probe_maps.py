"""Captures what is round a point, blurs it by roughness, and lays such maps out in one image."""

import math
from collections.abc import Sequence

from pyglm import glm

from ....runtime.render import Frame, Quality, Texture
from ....runtime.world import Camera
from .shader_files import shader_files
from .sights import as_pose, redrawn

LEVELS = 6  # of roughness, evenly spaced from 0 to 1; as in probes.glsl and baked files
MAPS = shader_files("probe_maps").replace("$", "map_") + "#line 1\n"
_X, _Y, _Z = glm.vec3(1, 0, 0), glm.vec3(0, 1, 0), glm.vec3(0, 0, 1)
_FACES = [(side * axis, up) for axis, up in ((_X, _Y), (_Y, _Z), (_Z, _Y)) for side in (1, -1)]

UNFOLD = """
uniform sampler2D face0, face1, face2, face3, face4, face5;
uniform mat4 views[6];
uniform float side;

vec3 seen(sampler2D face, int i, vec3 way) {
    vec4 clip = views[i] * vec4(way, 0.0);
    return textureLod(face, 0.5 + 0.5 * clip.xy / clip.w, 0.0).rgb;
}

void main() {
    vec3 way = map_direction(gl_FragCoord.xy, side), size = abs(way), light;
    float most = max(size.x, max(size.y, size.z));
    if (size.x == most) light = way.x > 0.0 ? seen(face0, 0, way) : seen(face1, 1, way);
    else if (size.y == most) light = way.y > 0.0 ? seen(face2, 2, way) : seen(face3, 3, way);
    else light = way.z > 0.0 ? seen(face4, 4, way) : seen(face5, 5, way);
    pixel = vec4(light, 1.0);
}
"""
# GGX, sampled by importance with the eye on the normal (Karis, 2013).
BLUR = """
uniform sampler2D source;
uniform float side, alpha, samples, core;  // that is the share of the lobe that is used

void main() {
    vec3 n = map_direction(gl_FragCoord.xy, side);
    vec3 x = normalize(cross(n, abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0))), y = cross(n, x);
    vec4 sum = vec4(0.0);
    for (float i = 0.5; i < samples; i++) {
        // Only half vectors within 45 degrees reflect above the horizon.
        float share = core * i / samples / (1.0 + alpha * alpha);
        float up = 2.0 * (1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share) - 1.0;
        vec3 out_ = (x * cos(2.39996 * i) + y * sin(2.39996 * i)) * sqrt(max(1.0 - up * up, 0.0));
        sum += vec4(map_along(source, n * up + out_), 1.0) * max(up, 0.0);
    }
    pixel = vec4(sum.rgb / sum.a, 1.0);
}
"""
PLACE = """
uniform sampler2D level0, level1, level2, level3, level4, level5;
uniform float side, row;

void lay(sampler2D map, int level) {
    vec3 tile = (map_tile(level) + vec3(0.0, row, 0.0)) * side;
    vec2 at = gl_FragCoord.xy - tile.xy;
    if (min(at.x, at.y) > 0.0 && max(at.x, at.y) < tile.z) {
        pixel = vec4(map_along(map, map_direction(at, tile.z)), 1.0);
    }
}

void main() {
    if (floor(gl_FragCoord.y / side) != row) discard;
    lay(level0, 0), lay(level1, 1), lay(level2, 2), lay(level3, 3), lay(level4, 4), lay(level5, 5);
}
"""


def captured(
    frame: Frame, position: glm.vec3, resolution: int, near: float, without: str, quality: Quality
) -> list[Texture]:
    """What is round a point, as ever rougher metal mirrors it."""
    # A face reaches a pixel past its edges, so that filtering finds no seam.
    fov = 2 * math.degrees(math.atan(resolution / (resolution - 2)))
    lens, faces, views = Camera(fov, near, math.inf), {}, []
    for number, (way, up) in enumerate(_FACES):
        pose = as_pose(glm.translate(position) * glm.inverse(glm.lookAt(glm.vec3(), way, up)))
        with frame.through(lens, pose, (resolution, resolution), without=without) as other:
            faces[f"face{number}"] = other.color(redrawn(other, quality))
            views.append(other.stage.view_projection)
    side = 2 * resolution
    uniforms = {**faces, "views": views, "side": float(side)}
    return _by_roughness(frame, frame.fullscreen(MAPS + UNFOLD, uniforms, size=(side, side)))


def _by_roughness(frame: Frame, sharp: Texture) -> list[Texture]:
    def blurred(source: Texture, side: int, alpha: float, samples: int, core: float = 1) -> Texture:
        uniforms = {"side": side, "alpha": alpha, "samples": samples, "core": core}
        return frame.fullscreen(MAPS + BLUR, {"source": source, **uniforms}, size=(side, side))

    side = sharp.size[0] // 2
    first, second, *others = ((level / (LEVELS - 1)) ** 2 for level in range(1, LEVELS))
    glossy = blurred(sharp, side, first, 32)
    # A source that is as soft as the gaps between samples leaves no speckles.
    soft = blurred(glossy, min(side // 2, 32), 0.1, 64, core=0.6)
    rough = [blurred(soft, soft.size[0], alpha, 192) for alpha in others]
    return [sharp, glossy, blurred(glossy, min(side // 2, 64), second, 192), *rough]


def atlas_of(frame: Frame, probes: Sequence[Sequence[Texture]]) -> Texture:
    """A row for each probe's levels, so that a shader needs one sampler for all."""
    side = -(-max(levels[0].size[0] for levels in probes) // 4) * 4
    side = min(side, frame.device.max_side // max(len(probes), 2) // 4 * 4)
    atlas = frame.target((side * 3 // 2, side * len(probes)))
    for row, levels in enumerate(probes):
        uniforms = {f"level{number}": each for number, each in enumerate(levels)}
        frame.fill(atlas, MAPS + PLACE, {**uniforms, "side": float(side), "row": float(row)})
    return frame.color(atlas)
