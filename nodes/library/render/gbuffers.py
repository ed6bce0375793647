"""Writes and reads a G-buffer, with all that rides in it: toon, horizons and baked light."""

from collections.abc import Sequence
from typing import Any

from ....runtime.render import EVERYTHING, Frame, GBuffer, Objects
from ....runtime.render.baked.channel import BAKED
from .baked_light import has_baked_light
from .distant_light import check_distant_light, offer_distant_light
from .environment import Environment
from .hooks import LightingHook
from .horizons import RECORD_HORIZON, horizon_hook
from .lighting import lighting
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
_READ = """
uniform sampler2D color_metallic, normal_roughness, emissive_occlusion, mesh_normal_lit;
uniform sampler2D baked_light;

Surface recorded_surface(ivec2 at, vec3 position) {
    vec4 color = texelFetch(color_metallic, at, 0), normal = texelFetch(normal_roughness, at, 0);
    vec4 glow = texelFetch(emissive_occlusion, at, 0), mesh = texelFetch(mesh_normal_lit, at, 0);
    Surface s = plain_surface(position, normalize(normal.xyz));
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
    return s;
}
#line 1
"""
_CHANNELS = "color_metallic", "normal_roughness", "emissive_occlusion", "mesh_normal_lit"


def record_surfaces(
    frame: Frame, objects: Objects = EVERYTHING, environment: Environment | None = None
) -> GBuffer:
    """Draws some objects on a new G-buffer. Only radiance transfer needs the environment."""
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


def gbuffer_lighting(
    frame: Frame,
    gbuffer: GBuffer,
    shader: str,
    *,
    environment: Environment | None = None,
    hooks: Sequence[LightingHook | None] | None = None,
    **shadows: Any,
) -> tuple[str, dict[str, Any]]:
    """`lighting`, with `Surface recorded_surface(ivec2 at, vec3 position)` before the shader."""
    check_distant_light(frame, environment)
    hooks = [horizon_hook(frame, gbuffer), *(hooks or ())]
    shader, uniforms = lighting(
        frame, _READ + shader, environment=environment, hooks=hooks, **shadows
    )
    uniforms |= {name: frame.color(gbuffer, index) for index, name in enumerate(_CHANNELS)}
    uniforms["baked_light"] = frame.color(gbuffer, 4) if len(gbuffer._colors) > 4 else None
    return shader, uniforms
