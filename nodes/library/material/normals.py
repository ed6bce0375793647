"""Relief that the mesh doesn't have. Every normal here is in the world, at length 1."""

from typing import Annotated, Literal, NamedTuple

from ... import Range, Sampler, Unit, Vec2, Vec3, glsl_node
from .ports import HEIGHT_IMAGE, NORMAL_IMAGE, UV, Normal

_WITH_BLUE = "if (bend.z == -1.0) bend.z = sqrt(max(1.0 - dot(bend.xy, bend.xy), 0.0));"  # for BC5
SLOPE = f"""
vec2 ww_m_slope(vec4 texel) {{
    vec3 bend = 2.0 * texel.xyz - 1.0;
    {_WITH_BLUE}
    return bend.xy / max(bend.z, 0.01);
}}
"""
SEAMLESS = """
// Where a projection closes, u jumps by whole images, which would pick the smallest mipmap.
vec2 ww_m_unwrapped(vec2 change, int around) {
    return vec2(change.x - float(around) * round(change.x / float(around)), change.y);
}

vec4 ww_m_seamless(sampler2D image, vec2 uv, vec2 across, vec2 up, int around) {
    return textureGrad(image, uv, ww_m_unwrapped(across, around), ww_m_unwrapped(up, around));
}
"""
GRADIENT = """
// Along the surface, per metre, of a value that changes by so much to the next pixels.
vec3 ww_m_gradient(vec2 change, vec3 across, vec3 up, vec3 normal) {
    vec3 x = cross(up, normal), y = cross(normal, across);
    float area = dot(across, x);
    return area == 0.0 ? vec3(0.0) : (change.x * x + change.y * y) / area;
}
"""
AXES = {
    "mesh": """
    vec3 right = ww_tangent, up = ww_bitangent;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    """,
    "uv": """
    vec2 dx = ww_m_unwrapped(dFdx(uv), 1), dy = ww_m_unwrapped(dFdy(uv), 1);
    vec3 px = dFdx(ww_position), py = dFdy(ww_position);
    vec3 right = ww_m_gradient(vec2(dx.x, dy.x), px, py, ww_normal);
    vec3 up = -ww_m_gradient(vec2(dx.y, dy.y), px, py, ww_normal);
    right /= max(length(right), 1e-20);
    up /= max(length(up), 1e-20);
    """,
}
_MESH_FRAME = """
// Bakers expect the interpolated axes as they come, and a displaced normal needs them squared.
mat3 ww_m_mesh_frame() {
#if defined(WW_IN_TANGENT) && !defined(WW_DISPLACES)
    vec3 up = cross(ww_vertex_normal, ww_vertex_tangent.xyz) * sign(ww_vertex_tangent.w);
    return mat3(ww_vertex_tangent.xyz, up, ww_vertex_normal) * (ww_front ? 1.0 : -1.0);
#else
    return mat3(ww_tangent, ww_bitangent, ww_normal);
#endif
}
"""
_BENDS = {
    "mesh": f"""
    mat3 frame = ww_m_mesh_frame();
    vec3 bend = 2.0 * texture(image, uv).xyz - 1.0;
    {_WITH_BLUE}
    """,
    "uv": f"""{AXES["uv"]}mat3 frame = mat3(right, up, ww_normal);
    vec3 bend = 2.0 * textureGrad(image, uv, dx, dy).xyz - 1.0;
    {_WITH_BLUE}
    """,
}
# A baked height map holds its level in green, and its depth in the mesh's own units in blue.
_SCALES = {
    "given": "",
    "baked": """
    vec2 stated = round(255.0 * textureLod(image, uv, 0.0).gb);
    level = stated.x / 255.0;
    depth = exp2(stated.y / 12.0 - 12.0) * length(mat3(ww_object_to_world) * ww_local_normal);""",
}


class Parallax(NamedTuple):
    uv: Annotated[Vec2, "For all the surface's other textures."]
    height: Annotated[float, "Of the point that is seen, from 0 to 1."]


def _normal_map(axes: str, green: str) -> str:
    lean = "strength" if green == "up" else "vec2(strength, -strength)"
    return f"{_BENDS[axes]}bend.xy *= {lean};\n    return normalize(frame * bend);"


@glsl_node(
    "material.normal_map", _normal_map, uses=[SEAMLESS, GRADIENT, _MESH_FRAME], pixel_only=True
)
def normal_map(
    image: Sampler = NORMAL_IMAGE,
    *,
    uv: UV,
    strength: float = 1.0,
    green: Annotated[Literal["up", "down"], "`down` is for maps made for DirectX."] = "up",
    axes: Annotated[
        Literal["mesh", "uv"], "`mesh` for baked maps; `uv` follows turned or projected UVs."
    ] = "mesh",
) -> Vec3:
    """The normal as a tangent-space normal map bends it."""
    raise NotImplementedError


@glsl_node(
    "material.bump",
    """
    vec2 rise = scale * vec2(dFdx(height), dFdy(height));
    return normalize(normal - ww_m_gradient(rise, dFdx(ww_position), dFdy(ww_position), normal));
    """,
    uses=[GRADIENT],
)
def bump(
    height: Annotated[float, "Any value: a noise, a pattern, a texture's channel."] = 0.0,
    scale: Annotated[float, Unit("m"), "How far a height of 1 stands out."] = 0.01,
    *,
    normal: Normal,
) -> Vec3:
    """The normal that the surface would have if it were raised by a height. It needs no UVs."""
    raise NotImplementedError


@glsl_node(
    "material.blend_normals",
    """
    vec3 base_slope = base / max(dot(base, ww_normal), 0.01) - ww_normal;
    vec3 detail_slope = detail / max(dot(detail, ww_normal), 0.01) - ww_normal;
    return normalize(ww_normal + base_slope + amount * detail_slope);
    """,
)
def blend_normals(base: Normal, detail: Normal, amount: float = 1.0) -> Vec3:
    """Lays one relief on another by adding their slopes, so that neither is flattened."""
    raise NotImplementedError


@glsl_node(
    "material.facet_normal",
    """
    vec3 facet = normalize(cross(dFdx(ww_position), dFdy(ww_position)));
    return dot(facet, direction_to_eye(ww_position)) < 0.0 ? -facet : facet;
    """,
)
def facet_normal() -> Vec3:
    """The normal of the triangle itself, after any displacement, for a faceted look."""
    raise NotImplementedError


_PARALLAX = """
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    vec3 px = dFdx(ww_position), py = dFdy(ww_position), to_eye = direction_to_eye(ww_position);
    vec3 through = -to_eye * depth / max(dot(to_eye, ww_normal), 0.1);
    vec2 travel = vec2(
        dot(through, ww_m_gradient(vec2(dx.x, dy.x), px, py, ww_normal)),
        dot(through, ww_m_gradient(vec2(dx.y, dy.y), px, py, ww_normal))
    );
    uv -= travel * (1.0 - level);
    int count = clamp(steps, 1, 128);
    float sunk = 0.0, clearance = 1.0 - textureGrad(image, uv, dx, dy).r;
    for (int taken = 1; taken <= count && clearance > 0.0; taken++) {
        float next = float(taken) / float(count);
        float there = 1.0 - next - textureGrad(image, uv + travel * next, dx, dy).r;
        // Once the ray is under the relief, it crossed between the last two steps.
        sunk = there < 0.0 ? mix(sunk, next, clearance / (clearance - there)) : next;
        clearance = there;
    }
    uv_out = uv + travel * sunk;
    height = 1.0 - sunk;
    """


def _parallax(scale: str) -> str:
    return _SCALES[scale] + _PARALLAX


@glsl_node("material.parallax", _parallax, uses=[GRADIENT], pixel_only=True)
def parallax(
    image: Annotated[Sampler, "Its red is the height."] = HEIGHT_IMAGE,
    *,
    uv: UV,
    depth: Annotated[float, Range(0), Unit("m"), "How far black lies below white."] = 0.05,
    steps: Annotated[int, Range(1, 128), "More miss fewer thin ridges, and cost more."] = 16,
    level: Annotated[float, Range(0, 1), "The height at which the mesh itself lies."] = 1.0,
    scale: Annotated[
        Literal["given", "baked"], "`baked` takes `depth` and `level` from a baked height map."
    ] = "given",
) -> Parallax:
    """Follows the line of sight into a height map, so that high parts hide low ones."""
    raise NotImplementedError
