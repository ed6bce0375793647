"""What depends on the camera: glancing angles, the place in the picture, and what lies behind."""

from typing import Annotated, NamedTuple

from ... import Range, Unit, Vec2, Vec3, glsl_node
from .ports import ZERO_2D, Metres, Normal, Share

Offset = Annotated[Vec2, "From this pixel, in widths and heights of the picture."]

_BEHIND = """
// What stands in front of the surface can't be seen through it, so the offset is dropped there.
vec2 ww_m_behind(vec2 offset) {
    vec2 there = clamp(ww_screen_uv + offset, 0.0, 1.0);
    return ww_scene_depth(there) < ww_pixel_depth ? ww_screen_uv : there;
}
"""


class ScreenPlace(NamedTuple):
    uv: Annotated[Vec2, "(0, 0) is the picture's bottom left, and (1, 1) its top right."]
    depth: Annotated[Metres, "How far in front of the camera the point is."]


class Behind(NamedTuple):
    depth: Annotated[Metres, "How far in front of the camera it is."]
    gap: Annotated[Metres, "How much of that is beyond this surface."]
    position: Annotated[Vec3, Unit("m"), "Where it is in the world."]


@glsl_node(
    "material.fresnel",
    """
    float glancing = 1.0 - dot(normalize(normal), direction_to_eye(ww_position));
    return mix(pow(clamp(glancing, 1e-6, 1.0), power), 1.0, facing);
    """,
)
def fresnel(
    normal: Normal,
    power: Annotated[
        float, Range(0), "The higher, the thinner the rim. Real surfaces have 5."
    ] = 5.0,
    facing: Annotated[Share, "The value head on. Glass has 0.04, and water 0.02."] = 0.0,
) -> float:
    """Rises to 1 where the surface turns away from the camera, by Schlick's formula."""
    raise NotImplementedError


@glsl_node("material.screen", "uv = ww_screen_uv;\ndepth = ww_pixel_depth;", pixel_only=True)
def screen() -> ScreenPlace:
    """Where the point is in the picture."""
    raise NotImplementedError


@glsl_node(
    "material.scene_color",
    "return ww_scene_color(ww_m_behind(offset));",
    uses=[_BEHIND],
    pixel_only=True,
)
def scene_color(offset: Offset = ZERO_2D) -> Vec3:
    """The light from what is behind a blended surface. Wire it to `emissive`: it is lit already."""
    raise NotImplementedError


@glsl_node(
    "material.scene_depth",
    """
    vec2 there = ww_m_behind(offset);
    depth = ww_scene_depth(there);
    gap = max(depth - ww_pixel_depth, 0.0);
    float near = metres_at(there, 0.0), far = metres_at(there, 0.9);
    position = mix(world_at(there, 0.0), world_at(there, 0.9), (depth - near) / (far - near));
    """,
    uses=[_BEHIND],
    pixel_only=True,
)
def scene_depth(offset: Offset = ZERO_2D) -> Behind:
    """How far off the solid thing behind a blended surface is."""
    raise NotImplementedError


@glsl_node(
    "material.depth_fade",
    "return clamp((ww_scene_depth(ww_screen_uv) - ww_pixel_depth) / max(over, 1e-6), 0.0, 1.0);",
    pixel_only=True,
)
def depth_fade(over: Annotated[Metres, "The gap at which it reaches 1."] = 0.5) -> float:
    """0 where a blended surface touches something solid: for soft edges, foam and contact glow."""
    raise NotImplementedError


@glsl_node(
    "material.refraction",
    """
    vec3 bent = refract(-direction_to_eye(ww_position), normalize(normal), 1.0 / max(ior, 1.0));
    mat4 to_clip = inverse(ww_clip_to_world);
    vec4 here = to_clip * vec4(ww_position, 1.0);
    vec4 there = here + to_clip * vec4(bent * thickness, 0.0);
    return 0.5 * (there.xy / there.w - here.xy / here.w);
    """,
    pixel_only=True,
)
def refraction(
    normal: Normal,
    ior: Annotated[float, Range(1, 3), "The index of refraction: water 1.33, glass 1.5."] = 1.5,
    thickness: Annotated[Metres, "How far the bent ray goes."] = 0.2,
) -> Vec2:
    """The offset for `material.scene_color` at which a ray comes out, bent by Snell's law."""
    raise NotImplementedError
