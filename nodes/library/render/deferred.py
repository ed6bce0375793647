"""Passes that first record the surface at each pixel, and then light each pixel once."""

from typing import Annotated

from ....runtime.render import EVERYTHING, Frame, GBuffer, Objects, State, Target
from ....runtime.render.baked.channel import BAKED
from ... import InPlace, node
from ...lighting import Environment, PointShadow, SpotShadow, SunShadow, lighting
from .baked_light import has_baked_light
from .distant_light import check_distant_light, offer_distant_light
from .drawing import Hooks
from .horizons import RECORD_HORIZON, horizon_hook
from .shader_files import shader_files

_RECORD = """
layout(location = 1) out vec4 normal_roughness;
layout(location = 2) out vec4 emissive_occlusion;
layout(location = 3) out vec4 mesh_normal_lit;
#ifdef WW_RECORDS_BAKED
layout(location = 4) out vec4 baked_light;
#endif

void main() {
    Surface s = surface();
    pixel = vec4(s.color, s.metallic);
    normal_roughness = vec4(s.normal, s.roughness);
#ifdef WW_HORIZON
    normal_roughness.xyz *= ww_horizon_length(s);
#endif
#ifdef WW_RECORDS_BAKED
    baked_light = min(ww_baked, 65000.0);
#endif
    emissive_occlusion = vec4(min(s.emissive, 65000.0), s.occlusion);
    mesh_normal_lit = s.unlit ? vec4(0.0) : vec4((127.0 + 127.0 * s.mesh_normal) / 255.0, 1.0);
    if (s.toon_bands > 0.0 && !s.unlit) {
        pixel.a = s.toon_rim;
        normal_roughness.a = s.toon_highlight;
        mesh_normal_lit.a = ww_toon_code(s) / 255.0;
    }
}
"""
RECORD = shader_files("toon") + RECORD_HORIZON + _RECORD
LIGHT = """
uniform sampler2D color_metallic, normal_roughness, emissive_occlusion, mesh_normal_lit, depth;
uniform sampler2D baked_light;

void main() {
    ivec2 at = ivec2(uv * vec2(textureSize(depth, 0)));
    float far = texelFetch(depth, at, 0).r;
    if (far == 1.0) discard;
    vec4 color = texelFetch(color_metallic, at, 0), normal = texelFetch(normal_roughness, at, 0);
    vec4 glow = texelFetch(emissive_occlusion, at, 0), mesh = texelFetch(mesh_normal_lit, at, 0);
    Surface s = plain_surface(world_at(uv, far), normalize(normal.xyz));
    s.mesh_normal = mesh.xyz * 255.0 / 127.0 - 1.0;
    s.color = color.rgb;
    s.emissive = glow.rgb;
    s.metallic = color.a;
    s.roughness = normal.a;
    s.occlusion = glow.a;
    s.unlit = mesh.a == 0.0;
    if (!s.unlit && mesh.a < 1.0) {
        ww_set_toon(s, floor(mesh.a * 255.0 + 0.5));
        s.toon_highlight = normal.a;
        s.toon_rim = color.a;
    }
#ifdef WW_BAKED_LIGHT
    ww_baked = texelFetch(baked_light, min(at, textureSize(baked_light, 0) - 1), 0);
#endif
    pixel = vec4(lit(s), 1.0);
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
_CHANNELS = "color_metallic", "normal_roughness", "emissive_occlusion", "mesh_normal_lit"


@node("render.gbuffer")
def gbuffer(
    frame: Frame,
    objects: Objects = EVERYTHING,
    environment: Annotated[Environment | None, "Only radiance transfer needs it here."] = None,
) -> GBuffer:
    """The depth, normal and material of opaque and masked parts, for `render.deferred`."""
    offer_distant_light(frame, environment)
    is_baked = has_baked_light(frame)
    colors = ("color16", "color16", "color16", "color8", "color16")[: 4 + is_baked]
    surfaces = frame.target(colors=colors, depth=True, kind=GBuffer)
    surfaces.objects = objects
    surfaces.names = (
        "color, metallic",
        "normal, roughness",
        "emission, occlusion",
        "bare normal, lit",
        "baked light",
    )[: len(colors)]
    shader = f"#define WW_RECORDS_BAKED{BAKED}{RECORD}" if is_baked else RECORD
    frame.draw_models(surfaces, shader, objects=objects)
    return surfaces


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
    check_distant_light(frame, environment)
    shader, uniforms = lighting(
        frame,
        LIGHT,
        shadow=shadow,
        spot_shadow=spot_shadow,
        point_shadow=point_shadow,
        environment=environment,
        hooks=[horizon_hook(frame, gbuffer), *(hooks or ())],
    )
    uniforms |= {name: frame.color(gbuffer, index) for index, name in enumerate(_CHANNELS)}
    uniforms["baked_light"] = frame.color(gbuffer, 4) if len(gbuffer._colors) > 4 else None
    uniforms["depth"] = depth = frame.depth(gbuffer)
    if (target.size, target.samples) == (gbuffer.size, 1):
        frame.fill(target, shader, uniforms, state=State(depth="write"))
        return target
    light = frame.fullscreen(shader, uniforms, size=gbuffer.size)
    uniforms = {"light": light, "depth": depth, "size": target.size}
    frame.fill(target, NEARBY + BEHIND, uniforms, state=State(depth="write"))
    frame.draw_models(target, NEARBY + REDRAW, uniforms, objects=gbuffer.objects)
    return target
