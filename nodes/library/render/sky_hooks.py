"""How a `scene.sky` changes the light on surfaces: with no wire, in every lit pass."""

import functools
from typing import Any

from pyglm import glm

from ....runtime.render import Frame
from ....runtime.sky import Weather
from . import sky_clouds as clouds
from .rain_shelter import WET, shelter_uniforms
from .sky_dome import HORIZON, MAP_SIDE, cloud_place, horizon_uniforms, rgb, sky_maps

_SURROUNDINGS = f"""
uniform sampler2D $maps;
uniform vec3 $leaning;
uniform float $intensity;

vec3 $matt(vec3 way) {{
    vec3 light = mix(ambient_ground, ambient_sky, 0.5 + 0.5 * way.y);
    return max(light + $leaning * dot(way.xz, $bearing), 0.0);
}}

vec3 $scattered(Surface s, vec3 light) {{
    return $matt(s.normal) * $intensity;
}}

vec3 $mirrored(Surface s, vec3 direction, vec3 light) {{
    direction = normalize(direction);
    light = $matt(direction);
    if (s.roughness < 0.8) {{
        vec2 at = 0.5 + 0.49 * direction.xz / (1.0 + abs(direction.y));
        at.x = 0.5 * clamp(at.x, {1 / MAP_SIDE}, {1 - 1 / MAP_SIDE});
        vec3 soft = textureLod($maps, at + vec2(0.5, 0.0), 0.0).rgb;
        vec3 seen = mix(textureLod($maps, at, 0.0).rgb, soft, smoothstep(0.08, 0.35, s.roughness));
        float blur = 0.03 + s.roughness * s.roughness;
        seen = mix(ambient_ground, seen, smoothstep(-0.05 - blur, blur - 0.05, direction.y));
        light = mix(seen, light, smoothstep(0.35, 0.8, s.roughness));
    }}
    return light * $intensity;
}}
"""
_DISTANCE = """
uniform float $thickness;

vec3 $result(Surface s, vec3 light) {
    vec3 way = -direction_to_eye(s.position);
    float left = exp(-$thickness * max(dot(s.position - eye, way), 0.0));
    // A little air is lit by the whole sky. Only a long way through it has the horizon's colour.
    vec3 air = mix($horizon_at(way), ambient_sky, 0.85 * smoothstep(0.0, 0.7, left));
    return mix(air, light, left);
}
"""
_CLOUD_SHADOWS = f"""
uniform vec2 $place;
uniform float $cover;

vec3 $direct(Surface s, int index, vec3 light) {{
    if (index > 0) return light;
    vec3 way = -lights[0].direction;
    float twice = 2.0 * max({clouds.HEIGHT} - s.position.y, 1.0);
    float reach = twice / (sqrt(way.y * way.y + twice / {clouds.EARTH}) + way.y);
    vec2 at = $place + (s.position.xz + way.xz * reach) / {clouds.PERIOD};
    float depth = textureLod($shapes, at, 0.0).r - 1.0 + 1.12 * $cover * (0.7 + 0.3 * $cover);
    return light * (1.0 - 0.85 * min(4.0 * $cover, 1.0) * smoothstep(0.0, 0.14, depth));
}}
"""


def sky_hook(
    frame: Frame, weather: Weather, intensity: float, is_seen: bool
) -> tuple[str, dict[str, Any]]:
    """A hook's GLSL and uniforms. Behind a panorama, a sky only casts shadows and wets things."""
    light = weather.light
    uniforms = horizon_uniforms(light)
    if is_seen:
        uniforms |= {"maps": sky_maps(frame, weather), "leaning": rgb(light.leaning)}
        uniforms |= {"intensity": intensity, "thickness": weather.thickness}
    if weather.cover or weather.wet:
        uniforms |= {"shapes": frame.sampler(clouds.shapes()), "cover": weather.cover}
        uniforms["place"] = cloud_place(weather, glm.vec3())
    if weather.wet:
        uniforms |= shelter_uniforms(frame, weather) | {"wet": weather.wet, "rain": weather.rain}
        uniforms["time"] = frame.time % 1000 if weather.rain else 0.0
    parts = is_seen, is_seen and weather.thickness > 0, weather.cover > 0, weather.wet > 0
    return _glsl(*parts), uniforms


@functools.cache
def _glsl(*wanted: bool) -> str:
    parts = zip((_SURROUNDINGS, _DISTANCE, _CLOUD_SHADOWS, WET), wanted, strict=True)
    text = "".join(part for part, is_wanted in parts if is_wanted)
    return text and f"uniform sampler2D $shapes;\n{HORIZON}{text}"
