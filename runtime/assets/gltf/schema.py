"""The parts of glTF's JSON that are read, with the specification's types and defaults."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, field

from ..files import Fault
from ..model import LINEAR, REPEAT, TRILINEAR

Item = TypeVar("Item")
Whole = Annotated[int, Meta(ge=0)]
Count = Annotated[int, Meta(ge=1)]
# Within what a 32-bit float holds.
Real = Annotated[float, Meta(ge=-3e38, le=3e38)]
Amount = Annotated[float, Meta(ge=0, le=3e38)]
Positive = Annotated[float, Meta(gt=0, le=3e38)]
Three = tuple[float, float, float]
Rgb = tuple[Amount, Amount, Amount]
Wrap = Literal[33071, 33648, 10497]

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)


def pick(items: Sequence[Item], index: int, noun: str) -> Item:
    """What an index in the file refers to."""
    if index >= len(items):
        raise Fault(f"it refers to {noun} {index}, but has only {len(items)}")
    return items[index]


class Entry(Struct, rename="camel", frozen=True, gc=False):
    pass


class Fallback(Entry, frozen=True):
    fallback: bool = False


class BufferExtensions(Entry, frozen=True):
    ext: Fallback = field(default=Fallback(), name="EXT_meshopt_compression")
    khr: Fallback = field(default=Fallback(), name="KHR_meshopt_compression")


class Buffer(Entry, frozen=True):
    byte_length: Whole
    uri: str | None = None
    extensions: BufferExtensions = BufferExtensions()

    @property
    def is_fallback(self) -> bool:
        """Whether it is only for readers that can't decompress."""
        return self.extensions.ext.fallback or self.extensions.khr.fallback


class Meshopt(Entry, frozen=True):
    buffer: Whole
    byte_length: Whole
    byte_stride: Annotated[int, Meta(ge=2, le=256)]
    count: Whole
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"
    byte_offset: Whole = 0


class ViewExtensions(Entry, frozen=True):
    ext: Meshopt | None = field(default=None, name="EXT_meshopt_compression")
    khr: Meshopt | None = field(default=None, name="KHR_meshopt_compression")


class BufferView(Entry, frozen=True):
    buffer: Whole
    byte_length: Whole
    byte_offset: Whole = 0
    byte_stride: Annotated[int, Meta(ge=0, le=252)] = 0
    extensions: ViewExtensions | None = None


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


class Source(Entry, frozen=True):
    source: Whole | None = None


class SourceExtensions(Entry, frozen=True):
    webp: Source = field(default=Source(), name="EXT_texture_webp")
    basis: Source = field(default=Source(), name="KHR_texture_basisu")


class Texture(Entry, frozen=True):
    sampler: Whole | None = None
    source: Whole | None = None
    extensions: SourceExtensions = SourceExtensions()


class TextureTransform(Entry, frozen=True):
    offset: tuple[Real, Real] = (0, 0)
    rotation: Real = 0
    scale: tuple[Real, Real] = (1, 1)
    tex_coord: Whole | None = None


class TextureExtensions(Entry, frozen=True):
    transform: TextureTransform = field(default=TextureTransform(), name="KHR_texture_transform")


class TextureInfo(Entry, frozen=True):
    index: Whole
    tex_coord: Whole = 0
    scale: Real = 1  # of a normal map
    strength: Real = 1  # of an occlusion map
    extensions: TextureExtensions = TextureExtensions()


class MetallicRoughness(Entry, frozen=True):
    base_color_factor: tuple[Amount, Amount, Amount, Amount] = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_factor: Real = 1
    roughness_factor: Real = 1
    metallic_roughness_texture: TextureInfo | None = None


class EmissiveStrength(Entry, frozen=True):
    emissive_strength: Amount = 1


class MaterialExtensions(Entry, frozen=True):
    glow: EmissiveStrength = field(
        default=EmissiveStrength(), name="KHR_materials_emissive_strength"
    )
    unlit: Entry | None = field(default=None, name="KHR_materials_unlit")


class Material(Entry, frozen=True):
    name: str = ""
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Rgb = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Real = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Draco(Entry, frozen=True):
    buffer_view: Whole
    attributes: dict[str, Whole]


class PrimitiveExtensions(Entry, frozen=True):
    draco: Draco | None = field(default=None, name="KHR_draco_mesh_compression")


class Primitive(Entry, frozen=True):
    attributes: dict[str, Whole]
    extensions: PrimitiveExtensions = PrimitiveExtensions()
    indices: Whole | None = None
    material: Whole | None = None
    mode: Annotated[int, Meta(ge=0, le=6)] = TRIANGLES
    targets: tuple[dict[str, Whole], ...] = ()


class Mesh(Entry, frozen=True):
    primitives: tuple[Primitive, ...]
    name: str = ""
    extras: Any = None
    weights: tuple[float, ...] = ()


class Perspective(Entry, frozen=True):
    yfov: Annotated[float, Meta(gt=0, lt=math.pi)]
    znear: Positive
    zfar: Positive = math.inf
    aspect_ratio: Amount | None = None  # some exporters write 0 for none


class Orthographic(Entry, frozen=True):
    xmag: Real
    ymag: Real
    znear: Amount
    zfar: Positive


class Camera(Entry, frozen=True):
    type: Literal["perspective", "orthographic"]
    name: str = ""
    perspective: Perspective | None = None
    orthographic: Orthographic | None = None


class Spot(Entry, frozen=True):
    inner_cone_angle: Amount = 0
    outer_cone_angle: Positive = math.pi / 4


class Light(Entry, frozen=True):
    type: Literal["directional", "point", "spot"]
    color: Rgb = (1, 1, 1)
    intensity: Amount = 1
    range: Amount | None = None  # some exporters write 0 for none
    spot: Spot = Spot()


class Lights(Entry, frozen=True):
    lights: tuple[Light, ...] = ()


class RootExtensions(Entry, frozen=True):
    punctual: Lights = field(default=Lights(), name="KHR_lights_punctual")


class LightUse(Entry, frozen=True):
    light: Whole


class Instancing(Entry, frozen=True):
    attributes: dict[str, Whole]


class Lod(Entry, frozen=True):
    ids: tuple[Whole, ...] = ()


class NodeExtensions(Entry, frozen=True):
    lod: Lod = field(default=Lod(), name="MSFT_lod")
    instancing: Instancing | None = field(default=None, name="EXT_mesh_gpu_instancing")
    punctual: LightUse | None = field(default=None, name="KHR_lights_punctual")


class Node(Entry, frozen=True):
    name: str = ""
    camera: Whole | None = None
    extensions: NodeExtensions = NodeExtensions()
    children: tuple[Whole, ...] = ()
    mesh: Whole | None = None
    skin: Whole | None = None
    matrix: Annotated[tuple[float, ...], Meta(min_length=16, max_length=16)] | None = None
    translation: Three = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: Three = (1, 1, 1)
    weights: tuple[float, ...] = ()


class Skin(Entry, frozen=True):
    joints: Annotated[tuple[Whole, ...], Meta(min_length=1)]
    inverse_bind_matrices: Whole | None = None


class Pointer(Entry, frozen=True):
    pointer: str = ""


class TargetExtensions(Entry, frozen=True):
    to: Pointer = field(default=Pointer(), name="KHR_animation_pointer")


class AnimationTarget(Entry, frozen=True):
    path: str
    node: Whole | None = None
    extensions: TargetExtensions = TargetExtensions()


class AnimationChannel(Entry, frozen=True):
    sampler: Whole
    target: AnimationTarget


class AnimationSampler(Entry, frozen=True):
    input: Whole
    output: Whole
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Entry, frozen=True):
    name: str = ""
    channels: tuple[AnimationChannel, ...] = ()
    samplers: tuple[AnimationSampler, ...] = ()


class Scene(Entry, frozen=True):
    nodes: tuple[Whole, ...] = ()


class Asset(Entry, frozen=True):
    version: str
    min_version: str = "2.0"


class Header(Entry, frozen=True):
    """Read first, since another version or an extension may give the rest another form."""

    asset: Asset
    extensions_required: tuple[str, ...] = ()


class Links(Entry, frozen=True):
    """All that can name another file."""

    buffers: tuple[Buffer, ...] = ()
    images: tuple[Image, ...] = ()


class Root(Entry, frozen=True):
    accessors: tuple[Accessor, ...] = ()
    animations: tuple[Animation, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    cameras: tuple[Camera, ...] = ()
    extensions: RootExtensions = RootExtensions()
    images: tuple[Image, ...] = ()
    materials: tuple[Material, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    nodes: tuple[Node, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    scene: Whole = 0
    scenes: tuple[Scene, ...] = ()
    skins: tuple[Skin, ...] = ()
    textures: tuple[Texture, ...] = ()
