"""Shadows that a relief casts on itself."""

from typing import Annotated, Literal

from ... import Range, Sampler, glsl_node
from ...shaders import TextureFile
from .normals import AXES, GRADIENT, SEAMLESS
from .ports import UV, Share

# Four cells of three channels: twelve directions for one texture unit.
HORIZON_IMAGE = TextureFile(content="data", blank="black", columns=2, rows=2)
# The renderer calls `ww_horizon_share` for each light, in any material that defines it.
_SKYLINE = """
vec3 ww_m_skyline[4];  // sines, anticlockwise from the image's right
mat3 ww_m_skyline_axes;
float ww_m_skyline_softness;

float ww_horizon_share(vec3 to_light) {
    vec3 way = to_light * ww_m_skyline_axes;
    float place = atan(way.y, abs(way.x) < 1e-9 ? 1e-9 : way.x) / radians(30.0), sine = 0.0;
    for (int cell = 0; cell < 4; cell++) {
        vec3 off = abs(mod(place - 3.0 * float(cell) - vec3(0.0, 1.0, 2.0) + 6.0, 12.0) - 6.0);
        sine += dot(ww_m_skyline[cell], max(1.0 - off, 0.0));
    }
    // Open ground is never dimmed, nor is light from straight above.
    float width = min(ww_m_skyline_softness, min(sine, 1.0 - sine)) + 1e-4;
    return smoothstep(-width, width, way.z - sine);
}
"""


def _body(axes: str) -> str:
    return f"""{AXES[axes]}float hidden = 0.0;
    for (int cell = 0; cell < 4; cell++) {{
        vec3 sines = strength * textureGrad(image, vec3(uv, float(cell)), dx, dy).rgb;
        ww_m_skyline[cell] = sines;
        hidden += dot(sines, sines) / 12.0;
    }}
    ww_m_skyline_axes = mat3(right, up, ww_normal);
    ww_m_skyline_softness = softness;
    return 1.0 - hidden;
    """


@glsl_node("material.horizon", _body, uses=[SEAMLESS, GRADIENT, _SKYLINE], pixel_only=True)
def horizon(
    image: Annotated[Sampler, "A baked horizon map."] = HORIZON_IMAGE,
    *,
    uv: UV,
    strength: Annotated[Share, "Less makes the relief lower, and its shadows shorter."] = 1.0,
    softness: Annotated[float, Range(0, 1), "How wide the shadows' edges are."] = 0.08,
    axes: Annotated[
        Literal["mesh", "uv"], "`mesh` for baked maps; `uv` follows turned or projected UVs."
    ] = "mesh",
) -> float:
    """Shadows the sun and lamps by a horizon map. Wire it to `occlusion`: it gives the open sky."""
    raise NotImplementedError
