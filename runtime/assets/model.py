"""What a model is once it has been read, whatever its file format."""

import functools
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..world.components import Camera, Light

if TYPE_CHECKING:
    from .levels import Detail
    from .rigs import Rig

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]
Pixels = NDArray[np.uint8]

Slot = Literal["base_color", "emissive", "metallic_roughness", "normal", "occlusion"]

# Samplers are given by OpenGL's numbers, as in glTF.
REPEAT, LINEAR, TRILINEAR = 10497, 9729, 9987

_CORNERS = np.array(list(itertools.product((False, True), repeat=3)))


def placed_corners(box: Floats, matrices: Floats) -> Floats:
    """The eight corners of a box, given by its lowest and highest, under each of some matrices."""
    turned = np.where(_CORNERS, box[1], box[0]) @ matrices[:, :3, :3].transpose(0, 2, 1)
    return (turned + matrices[:, None, :3, 3]).reshape(-1, 3)


class _Decoded:
    """A field that may be given the flat bytes of a DDS file, which it decodes only when read."""

    def __set__(self, image: "TextureMap", stored: NDArray[Any]) -> None:
        vars(image)["pixels"] = stored

    def __get__(self, image: "TextureMap | None", _: type) -> NDArray[Any]:
        if image is None:
            raise AttributeError  # which tells `dataclass` that it has no default
        if image.stored.ndim > 1:
            return image.stored
        if "decoded" not in vars(image):
            from .dds import read_dds

            vars(image)["decoded"] = read_dds(image.stored).decoded()
        return vars(image)["decoded"]


@dataclass(frozen=True, eq=False)
class TextureMap:
    """An image, and how a material lays it on a mesh. UV (0, 0) is the top left."""

    pixels: _Decoded = _Decoded()  # (height, width, 4) of uint8, uint16 or linear floats
    wrap: tuple[int, int] = (REPEAT, REPEAT)
    filter: tuple[int, int] = (TRILINEAR, LINEAR)  # when shrunk, and when enlarged
    uv_set: int = 0
    transform: Floats = field(default_factory=lambda: np.eye(3, dtype=np.float32))

    @property
    def stored(self) -> NDArray[Any]:
        """Its `pixels`, or the flat bytes of the DDS file that they come from."""
        return vars(self)["pixels"]


@dataclass(frozen=True, eq=False)
class Material:
    """glTF's metallic-roughness material. Colours are linear, and maps multiply the factors."""

    name: str = ""
    base_color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    emissive: tuple[float, ...] = (0.0, 0.0, 0.0)
    metallic: float = 0.0
    roughness: float = 1.0
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False  # shows its base colour, whatever the light
    maps: Mapping[Slot, TextureMap] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Points, lines or triangles. Each array but `indices` has a row for each vertex."""

    indices: Indices  # (n, 1), (n, 2) or (n, 3); a triangle's front is anticlockwise
    positions: Floats
    normals: Floats  # zero where a point or line has none, and so is not lit
    colors: Floats | None = None  # linear RGBA
    uvs: Mapping[int, Floats] = field(default_factory=dict)
    tangents: Floats | None = None  # for a normal map; the bitangent is cross(normal, xyz) * w

    def picked(self, vertices: NDArray[Any], indices: NDArray[Any]) -> "Mesh":
        """A mesh of some of its vertices, which may repeat. `indices` count among those."""
        return Mesh(
            indices.astype(np.uint32),
            self.positions[vertices],
            self.normals[vertices],
            None if self.colors is None else self.colors[vertices],
            {number: each[vertices] for number, each in self.uvs.items()},
            None if self.tangents is None else self.tangents[vertices],
        )

    @functools.cached_property
    def box(self) -> Floats:
        """The lowest and highest corner of its bounds."""
        axes = self.positions.T.copy()  # numpy is many times slower down a narrow array's columns
        return np.array([axes.min(axis=1), axes.max(axis=1)])

    @functools.cached_property
    def moments(self) -> tuple[NDArray[np.float64], float]:
        """The sum of its triangles' normals by area, and their signed volume about the origin."""
        if self.indices.shape[1] < 3:
            return np.zeros(3), 0.0
        a, b, c = self.positions.astype(np.float64)[self.indices.T]
        areas = np.cross(b - a, c - a) / 2
        return areas.sum(axis=0), float((areas * a).sum()) / 3


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh in one material, at each of the places where the model has it."""

    mesh: Mesh
    material: Material
    matrices: Floats = field(default_factory=lambda: np.eye(4, dtype=np.float32)[None])

    def corners(self) -> Floats:
        """The corners of the mesh's bounds at every place, in the model's space."""
        return placed_corners(self.mesh.box, self.matrices)


class Viewpoint(NamedTuple):
    """A camera, where it stands."""

    name: str
    lens: Camera
    matrix: Floats


@dataclass(frozen=True, eq=False)
class Model:
    """A model, with Y up. Its parts, cameras and lights are held still, in its rest pose."""

    parts: tuple[Part, ...]
    cameras: tuple[Viewpoint, ...] = ()
    lights: tuple[tuple[Light, Floats], ...] = ()  # each with its matrix
    rig: "Rig | None" = None  # if anything in it can move
    detail: "Detail | None" = None  # if it has simpler forms

    def with_each_part(self, change: Callable[[Any], Any]) -> "Model":
        """With its parts changed, and its rig's and levels'. All have a `mesh` and a `material`."""
        if self.rig or self.detail:
            change = functools.cache(change)  # most fixed parts are the model's own
        if detail := self.detail:
            detail = replace(detail, levels=(*(e.with_each_part(change) for e in detail.levels),))
        if rig := self.rig:
            rig = replace(rig, parts=(*map(change, rig.parts),), fixed=(*map(change, rig.fixed),))
        return replace(self, parts=tuple(map(change, self.parts)), rig=rig, detail=detail)

    def materials(self) -> dict[str, Material]:
        """The first of each name, with those that only its levels of detail have."""
        found: dict[str, Material] = {}
        for each in (self, *(self.detail.levels if self.detail else ())):
            for part in each.parts:
                found.setdefault(part.material.name, part.material)
        return found

    def corners(self) -> Floats:
        """Those of all its parts, found at once, since there may be thousands."""
        if not self.parts:
            return np.zeros((0, 3), np.float32)
        counts = [len(part.matrices) for part in self.parts]
        boxes = np.repeat([part.mesh.box for part in self.parts], counts, axis=0)
        matrices = np.concatenate([part.matrices for part in self.parts])
        return placed_corners(boxes.transpose(1, 0, 2)[:, :, None], matrices)
