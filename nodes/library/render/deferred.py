"""Passes that first record the surface at each pixel, and then light each pixel once."""

from typing import Annotated

from ....runtime.render import EVERYTHING, Frame, GBuffer, Objects, State, Target
from ... import InPlace, node
from ...lighting import (
    Environment,
    PointShadow,
    SpotShadow,
    SunShadow,
    gbuffer_lighting,
    record_surfaces,
)
from .drawing import Hooks

LIGHT = """
uniform sampler2D depth;

void main() {
    ivec2 at = ivec2(uv * vec2(textureSize(depth, 0)));
    float far = texelFetch(depth, at, 0).r;
    if (far == 1.0) discard;
    pixel = vec4(lit(recorded_surface(at, world_at(uv, far))), 1.0);
    gl_FragDepth = far;  // depths are floats, so this is the very value that the model has
}
"""

NEARBY = """
uniform sampler2D light, depth;
uniform vec2 size;

// One of the G-buffer's 3 by 3 pixels round this one. The middle is 4.
ivec2 nearby(int i) {
    ivec2 count = textureSize(depth, 0), middle = ivec2(gl_FragCoord.xy * vec2(count) / size);
    return clamp(middle + ivec2(i % 3, i / 3) - 1, ivec2(0), count - 1);
}

float far(int i) {
    return texelFetch(depth, nearby(i), 0).r;
}
"""
# A target with other samples or pixels needs depths that the G-buffer lacks. So the models are
# drawn again, and each takes the light of the nearby pixel whose depth is most like its own.
REDRAW = """
void main() {
    // The middle one is preferred as far as its own surface's slope reaches.
    vec4 steps = abs(vec4(far(3), far(5), far(1), far(7)) - far(4));
    float slope = min(steps.x, steps.y) + min(steps.z, steps.w), least = 2.0;
    int best = -1;
    for (int i = 0; i < 9; i++) {
        float gap = abs(far(i) - gl_FragCoord.z) - (i == 4 ? slope : 0.0);
        if (far(i) < 1.0 && gap < least) {
            least = gap;
            best = i;
        }
    }
    surface();  // for the holes of a masked material
    if (best < 0) discard;
    pixel = texelFetch(light, nearby(best), 0);
}
"""
# That would lose what other passes have added to the G-buffer, so all of it is laid there first,
# far enough behind for the models to cover it.
BEHIND = """
void main() {
    float nearest = 1.0, farthest = 0.0;
    for (int i = 0; i < 9; i++) {
        nearest = min(nearest, far(i));
        farthest = max(farthest, far(i));
    }
    gl_FragDepth = 2.0 * farthest - nearest;
    if (gl_FragDepth >= 1.0) discard;
    pixel = texelFetch(light, nearby(4), 0);
}
"""


@node("render.gbuffer")
def gbuffer(
    frame: Frame,
    objects: Objects = EVERYTHING,
    environment: Annotated[Environment | None, "Only radiance transfer needs it here."] = None,
) -> GBuffer:
    """The depth, normal and material of opaque and masked parts, for `render.deferred`."""
    return record_surfaces(frame, objects, environment)


@node("render.deferred")
def deferred(
    frame: Frame,
    target: Annotated[Target, InPlace("lighting")],
    gbuffer: GBuffer,
    shadow: Annotated[SunShadow | None, "The first sun's shadows."] = None,
    spot_shadow: SpotShadow | None = None,
    point_shadow: PointShadow | None = None,
    environment: Environment | None = None,
    hooks: Hooks = None,
) -> Target:
    """Lights a G-buffer, and hands its depth on to the target for the passes that follow."""
    shader, uniforms = gbuffer_lighting(
        frame,
        gbuffer,
        LIGHT,
        shadow=shadow,
        spot_shadow=spot_shadow,
        point_shadow=point_shadow,
        environment=environment,
        hooks=hooks,
    )
    uniforms["depth"] = depth = frame.depth(gbuffer)
    if (target.size, target.samples) == (gbuffer.size, 1):
        frame.fill(target, shader, uniforms, state=State(depth="write"))
        return target
    light = frame.fullscreen(shader, uniforms, size=gbuffer.size)
    uniforms = {"light": light, "depth": depth, "size": target.size}
    frame.fill(target, NEARBY + BEHIND, uniforms, state=State(depth="write"))
    frame.draw_models(target, NEARBY + REDRAW, uniforms, objects=gbuffer.objects)
    return target
