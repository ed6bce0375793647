"""Where a material is: on which mesh, of which object, and seen from where."""

from typing import Annotated, Literal, NamedTuple

from ... import Color, Unit, Vec2, Vec3, glsl_node
from .ports import Metres

Space = Annotated[Literal["world", "object"], "What is in `object` space moves with the mesh."]
_ORIGIN = Vec3(0, 0, 0)
_PREFIXES = {"world": "ww_", "object": "ww_local_"}
_MATRICES = {"world": "ww_object_to_world", "object": "inverse(ww_object_to_world)"}
_TRANSFORMS = {
    "point": "return ({0} * vec4(vector, 1.0)).xyz;",
    "direction": "return mat3({0}) * vector;",
    "normal": "return normalize(vector * inverse(mat3({0})));",
}


class Tangents(NamedTuple):
    tangent: Annotated[Vec3, "To the right in a texture."]
    bitangent: Annotated[Vec3, "Up in a texture."]


class Placement(NamedTuple):
    position: Annotated[Vec3, Unit("m")]
    scale: Vec3
    random: Annotated[float, "From 0 to 1. It comes from the position, so it suits still objects."]


class Viewer(NamedTuple):
    direction: Annotated[Vec3, "From the point towards the camera, at length 1."]
    position: Annotated[Vec3, Unit("m")]
    metres: Annotated[Metres, "From the point to the camera."]


class ModelSurface(NamedTuple):
    color: Annotated[Color, "With its alpha."]
    emissive: Vec3
    normal: Vec3
    metallic: float
    roughness: float
    occlusion: float


@glsl_node("material.position", lambda space: f"return {_PREFIXES[space]}position;")
def position(space: Space = "world") -> Annotated[Vec3, Unit("m")]:
    """The point on the surface."""
    raise NotImplementedError


@glsl_node("material.normal", lambda space: f"return {_PREFIXES[space]}normal;")
def normal(space: Space = "world") -> Vec3:
    """The way that the mesh faces at the point, with no normal map."""
    raise NotImplementedError


@glsl_node("material.tangents", "tangent = ww_tangent;\nbitangent = ww_bitangent;")
def tangents() -> Tangents:
    """The directions in the world along which a texture lies on the mesh."""
    raise NotImplementedError


@glsl_node("material.uv", lambda uv_set: f"return ww_uv{int(uv_set == 'second')};")
def uv(uv_set: Literal["first", "second"] = "first") -> Vec2:
    """The mesh's texture coordinates. (0, 0) is an image's top left."""
    raise NotImplementedError


@glsl_node("material.vertex_color", "return ww_color;")
def vertex_color() -> Color:
    """The colour painted on the mesh's vertices, or white."""
    raise NotImplementedError


@glsl_node("material.is_front", "return ww_front;", pixel_only=True)
def is_front() -> bool:
    """False on the back of a double-sided surface."""
    raise NotImplementedError


@glsl_node("material.time", "return ww_time;")
def time() -> Annotated[float, Unit("s")]:
    """Seconds since the game began."""
    raise NotImplementedError


@glsl_node(
    "material.object",
    """
    mat4 m = ww_object_to_world;
    position = ww_object_position;
    scale = vec3(length(m[0].xyz), length(m[1].xyz), length(m[2].xyz));
    // An odd grid, so that rounding can't flicker for objects at round positions.
    uvec3 cell = uvec3(ivec3(floor(position * 61.7 + 0.413)));
    uint key = cell.x * 0x9E3779B1u ^ cell.y * 0x85EBCA77u ^ cell.z * 0xC2B2AE3Du;
    key = (key ^ (key >> 15) ^ 0x68E31DA4u) * 0x2C1B3C6Du;
    random = float(key >> 8) / 16777216.0;
    """,
)
def placement() -> Placement:
    """Where the object is and how large, and a number that tells it from its neighbours."""
    raise NotImplementedError


@glsl_node(
    "material.view",
    """
    direction = direction_to_eye(ww_position);
    position = eye;
    metres = distance(eye, ww_position);
    """,
)
def view() -> Viewer:
    """The way to the camera, and where it is."""
    raise NotImplementedError


@glsl_node("material.transform", lambda into, kind: _TRANSFORMS[kind].format(_MATRICES[into]))
def transform(
    vector: Vec3 = _ORIGIN,
    into: Literal["world", "object"] = "world",
    kind: Literal["point", "direction", "normal"] = "point",
) -> Vec3:
    """Takes a vector from the object's space into the world's, or back."""
    raise NotImplementedError


@glsl_node(
    "material.model",
    """
    Surface own = ww_model_surface();
    color = vec4(own.color, own.alpha);
    emissive = own.emissive;
    normal = own.normal;
    metallic = own.metallic;
    roughness = own.roughness;
    occlusion = own.occlusion;
    """,
    pixel_only=True,
)
def model() -> ModelSurface:
    """The model's own material with all its maps, so that one graph can build on any model."""
    raise NotImplementedError
