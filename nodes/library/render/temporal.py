"""Smooths edges by spreading each pixel's samples over many frames."""

from dataclasses import dataclass
from typing import Annotated

from pyglm import glm

from ....runtime.render import EVERYTHING, Depth, Frame, Objects, Texture
from ... import Range, node
from .fxaa import fxaa

LONGEST_GAP = 0.5  # seconds between frames, past which the last one is of no use
_PLASTIC = 1.324717957244746  # its powers give points that fill a square evenly, however many

MOTION = """
void main() {
    Surface s = surface();
    pixel = vec4(previous_position() - s.position, 1.0);
}
"""

BLEND = """
uniform sampler2D color, depth, motion, history;
uniform mat4 now, before;
uniform vec2 jitter;
uniform float share;

// Brightness and two hues, of light that is squeezed so that one bright sample can't outweigh all.
vec3 squeezed(vec3 light) {
    light = clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 65504.0);
    light /= 1.0 + max(light.r, max(light.g, light.b));
    return light * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25);
}

vec3 restored(vec3 c) {
    vec3 light = max(vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z), 0.0);
    return light / max(1.0 - max(light.r, max(light.g, light.b)), 1e-4);
}

// Catmull-Rom in five reads. A linear read would blur the history more at each frame.
vec3 recalled(vec2 at, vec2 size) {
    vec2 middle = floor(at * size - 0.5) + 0.5, f = at * size - middle;
    vec2 low = -0.5 * f * (1.0 - f) * (1.0 - f), high = -0.5 * f * f * (1.0 - f);
    vec2 inner = 1.0 - low - high, a = (middle - 1.0) / size, c = (middle + 2.0) / size;
    vec2 b = (middle + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size;
    vec4 sum = vec4(textureLod(history, b, 0.0).rgb, 1.0) * inner.x * inner.y;
    sum += vec4(textureLod(history, vec2(a.x, b.y), 0.0).rgb, 1.0) * low.x * inner.y;
    sum += vec4(textureLod(history, vec2(c.x, b.y), 0.0).rgb, 1.0) * high.x * inner.y;
    sum += vec4(textureLod(history, vec2(b.x, a.y), 0.0).rgb, 1.0) * inner.x * low.y;
    sum += vec4(textureLod(history, vec2(b.x, c.y), 0.0).rgb, 1.0) * inner.x * high.y;
    return sum.rgb / sum.a;
}

void main() {
    ivec2 size = textureSize(color, 0), here = ivec2(gl_FragCoord.xy);
    vec3 least = vec3(1.0), most = vec3(-1.0), nearest = vec3(uv, 2.0);
    for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(here + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1);
        vec3 seen = squeezed(texelFetch(color, at, 0).rgb), place = vec3((at + 0.5) / size, 0.0);
        least = min(least, seen);
        most = max(most, seen);
        place.z = texelFetch(depth, ivec2(place.xy * textureSize(depth, 0)), 0).r;
        if (place.z < nearest.z) nearest = place;  // an edge moves with what is in front
    }
    vec3 point = world_at(nearest.xy - jitter, min(nearest.z, 0.999999));
    vec4 is = now * vec4(point, 1.0);
    vec4 was = before * vec4(point + textureLod(motion, nearest.xy, 0.0).xyz, 1.0);
    vec2 moved = 0.5 * (was.xy / was.w - is.xy / is.w), at = uv + moved;
    pixel = texelFetch(color, here, 0);
    if (was.w <= 0.0 || at != clamp(at, 0.0, 1.0)) return;
    // A history that is unlike all nine pixels shows something that has gone.
    vec3 old = clamp(squeezed(recalled(at, vec2(size))), least, most);
    float hurry = min(0.5 * length(moved * size), 0.15);  // each move blurs the history
    pixel.rgb = restored(mix(old, squeezed(pixel.rgb), max(share, hurry)));
}
"""


@dataclass
class _Past:
    time: float = float("-inf")
    camera: glm.mat4 | None = None
    frames: int = 0  # in the history


@node("render.motion")
def motion(frame: Frame, objects: Objects = EVERYTHING) -> Texture:
    """At each pixel, the way to where that point of an opaque part was a frame ago, in metres."""
    target = frame.target(depth=True)
    frame.draw_models(target, MOTION, objects=objects)
    return frame.color(target)


@node("render.taa")
def taa(
    frame: Frame,
    color: Texture,
    depth: Depth,
    motion: Annotated[
        Texture | None, "From `render.motion`. Else only the camera's counts."
    ] = None,
    frames: Annotated[int, Range(2, 64), "About how many it averages."] = 10,
) -> Texture:
    """Smooths edges and glitter over time. It goes straight after the scene is drawn."""
    past, (width, height) = frame.keep(("taa", frame.name), _Past), color.size
    history, jitter = frame.recall(color.size, settles=True), frame.stage.shifted
    frame.stage.shift(*-jitter)
    # When time stands still or jumps, the picture must not depend on those before it.
    past.frames = past.frames + 1 if 0 < frame.time - past.time <= LONGEST_GAP else 1
    before, past.camera, past.time = past.camera, frame.stage.view_projection, frame.time
    if past.frames == 1:
        result = fxaa(frame, color)
    else:
        images = {"color": color, "depth": depth, "motion": motion, "history": history}
        cameras = {"now": past.camera, "before": before, "jitter": jitter}
        share = {"share": 1 / min(past.frames, frames)}
        result = frame.fullscreen(BLEND, images | cameras | share, size=color.size)
    x, y = ((0.5 + past.frames / _PLASTIC**power) % 1 - 0.5 for power in (1, 2))
    frame.shift_next(x / width, y / height, within=LONGEST_GAP)
    frame.remember(result)
    return result
