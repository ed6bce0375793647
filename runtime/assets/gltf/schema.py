"""The parts of glTF's JSON that are read, with the specification's types and defaults."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, field

from ..files import Fault
from ..model import LINEAR, REPEAT, TRILINEAR

Item = TypeVar("Item")
Whole = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(ge=1)]
Three = tuple[float, float, float]
Four = tuple[float, float, float, float]
Wrap = Literal[33071, 33648, 10497]


def pick(items: Sequence[Item], index: int, noun: str) -> Item:
    """What an index in the file refers to."""
    if index >= len(items):
        raise Fault(f"it refers to {noun} {index}, but has only {len(items)}")
    return items[index]


class Entry(Struct, rename="camel", frozen=True):
    pass


class Buffer(Entry, frozen=True):
    byte_length: Whole
    uri: str | None = None


class BufferView(Entry, frozen=True):
    buffer: Whole
    byte_length: Whole
    byte_offset: Whole = 0
    byte_stride: Annotated[int, Meta(ge=0, le=252)] = 0


class SparseIndices(Entry, frozen=True):
    buffer_view: Whole
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Whole = 0


class SparseValues(Entry, frozen=True):
    buffer_view: Whole
    byte_offset: Whole = 0


class Sparse(Entry, frozen=True):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(Entry, frozen=True):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Whole
    type: str
    buffer_view: Whole | None = None
    byte_offset: Whole = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(Entry, frozen=True):
    uri: str | None = None
    buffer_view: Whole | None = None


class Sampler(Entry, frozen=True):
    mag_filter: Literal[9728, 9729] = LINEAR
    min_filter: Literal[9728, 9729, 9984, 9985, 9986, 9987] = TRILINEAR
    wrap_s: Wrap = REPEAT
    wrap_t: Wrap = REPEAT


class Texture(Entry, frozen=True):
    sampler: Whole | None = None
    source: Whole | None = None


class TextureTransform(Entry, frozen=True):
    offset: tuple[float, float] = (0, 0)
    rotation: float = 0
    scale: tuple[float, float] = (1, 1)
    tex_coord: Whole | None = None


class TextureExtensions(Entry, frozen=True):
    transform: TextureTransform = field(default=TextureTransform(), name="KHR_texture_transform")


class TextureInfo(Entry, frozen=True):
    index: Whole
    tex_coord: Whole = 0
    scale: float = 1  # of a normal map
    strength: float = 1  # of an occlusion map
    extensions: TextureExtensions = TextureExtensions()


class MetallicRoughness(Entry, frozen=True):
    base_color_factor: Four = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1
    roughness_factor: float = 1
    metallic_roughness_texture: TextureInfo | None = None


class EmissiveStrength(Entry, frozen=True):
    emissive_strength: float = 1


class MaterialExtensions(Entry, frozen=True):
    glow: EmissiveStrength = field(
        default=EmissiveStrength(), name="KHR_materials_emissive_strength"
    )


class Material(Entry, frozen=True):
    name: str = ""
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Three = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Primitive(Entry, frozen=True):
    attributes: dict[str, Whole]
    indices: Whole | None = None
    material: Whole | None = None
    mode: Annotated[int, Meta(ge=0, le=6)] = 4
    targets: tuple[dict[str, Whole], ...] = ()


class Mesh(Entry, frozen=True):
    primitives: tuple[Primitive, ...]
    weights: tuple[float, ...] = ()


class Node(Entry, frozen=True):
    children: tuple[Whole, ...] = ()
    mesh: Whole | None = None
    skin: Whole | None = None
    matrix: Annotated[tuple[float, ...], Meta(min_length=16, max_length=16)] | None = None
    translation: Three = (0, 0, 0)
    rotation: Four = (0, 0, 0, 1)
    scale: Three = (1, 1, 1)
    weights: tuple[float, ...] = ()


class Skin(Entry, frozen=True):
    joints: Annotated[tuple[Whole, ...], Meta(min_length=1)]
    inverse_bind_matrices: Whole | None = None


class Scene(Entry, frozen=True):
    nodes: tuple[Whole, ...] = ()


class Asset(Entry, frozen=True):
    version: str


class Header(Entry, frozen=True):
    """Read first, since another version or an extension may give the rest another form."""

    asset: Asset
    extensions_required: tuple[str, ...] = ()


class Root(Entry, frozen=True):
    accessors: tuple[Accessor, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    images: tuple[Image, ...] = ()
    materials: tuple[Material, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    nodes: tuple[Node, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    scene: Whole = 0
    scenes: tuple[Scene, ...] = ()
    skins: tuple[Skin, ...] = ()
    textures: tuple[Texture, ...] = ()
