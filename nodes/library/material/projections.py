"""Laying an image on a mesh that has no UVs. Seen from outside it is upright and not mirrored."""

from typing import Annotated, Literal, NamedTuple

from ... import Color, Range, Sampler, Unit, Vec2, Vec3, glsl_node
from .normals import SEAMLESS, SLOPE
from .ports import (
    CHANNELS,
    NORMAL_IMAGE,
    WHITE_IMAGE,
    LocalPosition,
    Normal,
    Position,
    Texel,
)

Size = Annotated[float, Range(0.001), Unit("m"), "How much of the surface one image covers."]
Sharpness = Annotated[float, Range(1, 64), "The higher, the narrower the blend between sides."]
Around = Annotated[int, Range(1), "How many times the image goes round."]

_PLANES = {"x": "-position.zy", "y": "position.xz", "z": "vec2(position.x, -position.y)"}
_ROUND = "float(around) * (atan(position.x, position.z) / radians(360.0) + 0.5)"
_SEAMLESS_TEXEL = f"color = ww_m_seamless(image, uv, dFdx(uv), dFdy(uv), around);\n{CHANNELS}"
_BOX = """
// For the sides that face along x, y and z: the image's right and up, and the side's share.
struct ww_m_Box { mat3 right; mat3 up; vec3 shares; };

ww_m_Box ww_m_box(vec3 normal, float sharpness) {
    vec3 side = 2.0 * step(0.0, normal) - 1.0, lean = abs(normal);
    vec3 shares = pow(lean / max(max(lean.x, lean.y), max(lean.z, 1e-9)) + 1e-6, vec3(sharpness));
    return ww_m_Box(
        mat3(0.0, 0.0, -side.x, 1.0, 0.0, 0.0, side.z, 0.0, 0.0),
        mat3(0.0, 1.0, 0.0, 0.0, 0.0, -side.y, 0.0, 1.0, 0.0),
        shares / (shares.x + shares.y + shares.z)
    );
}

vec4 ww_m_box_side(sampler2D image, ww_m_Box box, int side, vec3 point) {
    return texture(image, vec2(dot(point, box.right[side]), -dot(point, box.up[side])));
}
"""


class Projected(NamedTuple):
    color: Color
    r: float
    g: float
    b: float
    a: float
    uv: Annotated[Vec2, "For a pattern, or for a normal map whose `axes` is `uv`."]


@glsl_node(
    "material.project_planar",
    lambda axis: f"uv = {_PLANES[axis]} / size;\ncolor = texture(image, uv);\n{CHANNELS}",
)
def project_planar(
    image: Sampler = WHITE_IMAGE,
    *,
    position: Position,
    axis: Annotated[Literal["x", "y", "z"], "The side that it is thrown from."] = "y",
    size: Size = 1.0,
) -> Projected:
    """Throws an image on the surface from one side, as on a floor or a wall."""
    raise NotImplementedError


@glsl_node(
    "material.project_box",
    f"""
    ww_m_Box box = ww_m_box(normal, sharpness);
    color = vec4(0.0);
    for (int side = 0; side < 3; side++)
        color += box.shares[side] * ww_m_box_side(image, box, side, position / size);
    {CHANNELS}
    """,
    uses=[_BOX],
)
def project_box(
    image: Sampler = WHITE_IMAGE,
    *,
    position: Position,
    normal: Normal,
    size: Size = 1.0,
    sharpness: Sharpness = 4.0,
) -> Texel:
    """Throws an image from all six sides, and blends the three that the surface faces."""
    raise NotImplementedError


@glsl_node(
    "material.project_box_normal",
    """
    ww_m_Box box = ww_m_box(normal, sharpness);
    vec3 lean = vec3(0.0), outward = normalize(normal);
    for (int side = 0; side < 3; side++) {
        vec2 slope = ww_m_slope(ww_m_box_side(image, box, side, position / size));
        lean += box.shares[side] * (slope.x * box.right[side] + slope.y * box.up[side]);
    }
    return normalize(outward + strength * (lean - outward * dot(lean, outward)));
    """,
    uses=[_BOX, SLOPE],
)
def project_box_normal(
    image: Sampler = NORMAL_IMAGE,
    *,
    position: Position,
    normal: Normal,
    size: Size = 1.0,
    sharpness: Sharpness = 4.0,
    strength: float = 1.0,
) -> Vec3:
    """A normal map that lies as `material.project_box` lays a colour, in the space of `normal`."""
    raise NotImplementedError


@glsl_node(
    "material.project_sphere",
    f"uv = vec2({_ROUND}, atan(length(position.xz), position.y) / radians(180.0));\n"
    + _SEAMLESS_TEXEL,
    uses=[SEAMLESS],
)
def project_sphere(
    image: Sampler = WHITE_IMAGE, *, position: LocalPosition, around: Around = 1
) -> Projected:
    """Wraps an image round the origin as a map round a globe, with its middle towards +Z."""
    raise NotImplementedError


@glsl_node(
    "material.project_cylinder",
    f"uv = vec2({_ROUND}, 0.5 - position.y / height);\n{_SEAMLESS_TEXEL}",
    uses=[SEAMLESS],
)
def project_cylinder(
    image: Sampler = WHITE_IMAGE, *, position: LocalPosition, around: Around = 1, height: Size = 1.0
) -> Projected:
    """Wraps an image round the Y axis as a label round a tin, with its middle towards +Z."""
    raise NotImplementedError
