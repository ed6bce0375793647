"""How a material's horizon map gets through a G-buffer, which has no room for one.

It holds two shares of light lost, the suns' and the lamps', in the length of the normal. Each
has 64 steps, which is as many as a half float's range and precision keep apart.
"""

from ....runtime.render import Frame, GBuffer
from .hooks import LightingHook
from .shader_files import shader_files

_STEPS = "const float WW_SHADES = 63.0, WW_CODES_IN_OCTAVE = 273.0;\n"
RECORD_HORIZON = f"""
#ifdef WW_HORIZON
{_STEPS}{shader_files("falloff")}
// Each light counts by what it would give a matt surface.
float ww_horizon_length(Surface s) {{
    vec2 whole = vec2(1e-12), lost = vec2(0.0);
    for (int i = 0; i < int(light_count); i++) {{
        bool is_sun = lights[i].kind == SUN;
        vec3 offset = lights[i].position - s.position;
        vec3 to_light = is_sun ? -lights[i].direction : ww_towards(offset);
        float amount = dot(lights[i].color, vec3(1.0)) * max(dot(s.normal, to_light), 0.0);
        if (!is_sun) amount *= ww_falloff(offset, lights[i].range) * ww_cone(i, to_light);
        vec2 given = is_sun ? vec2(amount, 0.0) : vec2(0.0, amount);
        whole += given;
        if (amount > 0.0) lost += given * (1.0 - ww_horizon_share(to_light));
    }}
    vec2 steps = round(WW_SHADES * lost / whole);
    return exp2((steps.x * (WW_SHADES + 1.0) + steps.y) / WW_CODES_IN_OCTAVE);
}}
#endif
"""
_READ = f"""{_STEPS}
uniform sampler2D $normals;
vec2 $kept;

Surface $surface(Surface value) {{
    vec3 normal = texelFetch($normals, ivec2(gl_FragCoord.xy), 0).xyz;
    float code = round(log2(max(length(normal), 1.0)) * WW_CODES_IN_OCTAVE);
    float suns = floor((code + 0.5) / (WW_SHADES + 1.0));
    $kept = 1.0 - vec2(suns, code - suns * (WW_SHADES + 1.0)) / WW_SHADES;
    return value;
}}

vec3 $direct(Surface s, int index, vec3 value) {{
    return value * (index < WW_SUNS ? $kept.x : $kept.y);
}}
"""


def horizon_hook(frame: Frame, gbuffer: GBuffer) -> LightingHook | None:
    """For a pass of the G-buffer's own size, if any material has a horizon map."""
    if not frame.stage.has_horizons:
        return None
    return LightingHook(_READ, {"normals": frame.color(gbuffer, 1)})
