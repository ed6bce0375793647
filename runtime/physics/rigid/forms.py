"""A collider's shape with all its measures known, and rapier's shape for that at any scale."""

import functools
import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import rapier3d as rapier

from ...assets.following import Following
from ...maths import Quat, Vec3
from ...node_packs import asset_path
from ...world import GameObject
from ..frames import Frame
from . import fitting
from .fitting import THINNEST, Floats, Surface
from .parts import CharacterPart, Geometry, Point, Shape

_ZERO, _ONE = Vec3(0), Vec3(1)
_TERRAIN = Vec3(32, 4, 32)
_MESH_FLAGS = (
    rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED  # or bodies would trip on a flat floor's seams
    | rapier.TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
)


@dataclass(frozen=True, eq=False)
class Form:
    """In its collider's space."""

    shape: Shape
    centre: Vec3 = _ZERO
    size: Vec3 = _ONE  # from side to side, also of what is round
    axis: int = 1  # of a capsule
    surface: Surface | None = None  # of a hull or a mesh
    heights: Floats | None = None
    _shapes: dict[object, rapier.SharedShape] = field(default_factory=dict, init=False)

    @functools.cached_property
    def checksum(self) -> int:
        """Changes with the shape, whether that was typed or read from a file."""
        total = zlib.crc32(repr((self.shape, *self.centre, *self.size, self.axis)).encode())
        for array in (*(self.surface or ()), *(() if self.heights is None else (self.heights,))):
            total = zlib.crc32(array.tobytes(), total)
        return total

    def pose_in(self, frame: Frame) -> tuple[Vec3, Quat]:
        """Where `shaped` goes, for a collider that has a frame."""
        return frame.position + frame.rotation * (frame.scale * self.centre), frame.rotation

    def shaped(self, scale: Vec3) -> rapier.SharedShape:
        """What is round and stretched unevenly becomes a hull."""
        if (key := rounded(scale)) not in self._shapes:
            if len(self._shapes) > 64:  # a tween of the scale would fill it
                self._shapes.clear()
            self._shapes[key] = self._shape(Vec3(*key))
        return self._shapes[key]

    def _shape(self, scale: Vec3) -> rapier.SharedShape:
        make, stretch = rapier.SharedShape, np.array(scale.to_list(), np.float32)
        half = [max(abs(each), THINNEST) / 2 for each in self.size * scale]
        if self.heights is not None:
            flipped = self.heights[:: 1 if scale.z > 0 else -1, :: 1 if scale.x > 0 else -1]
            span = 2 * half[0], 2 * half[1], 2 * half[2]
            return make.heightfield(flipped * math.copysign(1, scale.y), span)
        if self.surface:
            points, triangles = self.surface
            if self.shape == "mesh":
                return make.trimesh(points * stretch, triangles, _MESH_FLAGS)
            return make.convex_hull(fitting.hull_of(points * stretch).points)
        if self.shape == "box":
            return make.cuboid(*half)
        radius, other = (half[each] for each in range(3) if each != self.axis)
        if math.isclose(radius, other, rel_tol=1e-3):
            if math.isclose(radius, half[self.axis], rel_tol=1e-3):
                return make.ball(radius)
            if self.shape == "capsule" and half[self.axis] > radius:
                along = make.capsule_x, make.capsule_y, make.capsule_z
                return along[self.axis](half[self.axis] - radius, radius)
        radius = self.size[self.axis - 1] / 2
        points, _ = make.ball(radius).as_ball().to_trimesh(16, 8)  # type: ignore[union-attr]
        ends = np.eye(3, dtype=np.float32)[self.axis] * (self.size[self.axis] / 2 - radius)
        return make.convex_hull(np.concatenate([points - ends, points + ends]) * stretch)


def rounded(scale: Vec3) -> tuple[float, ...]:
    """A scale that comes down through turned parents is never quite the same. None is 0."""
    return tuple(math.copysign(max(abs(float(f"{each:.5g}")), 1e-3), each) for each in scale)


def form_of(
    geometry: Geometry, collider: GameObject, folder: Path, *, is_convex: bool = False
) -> Form:
    """Raises `AssetError`, or `ValueError` if it needs a model and there is none."""
    if geometry.made:
        return _made(geometry.made(collider, folder), is_convex)
    if terrain := geometry.terrain:
        if terrain not in _grounds:
            size = Vec3(terrain.size[0], 1, terrain.size[1])
            _grounds[terrain] = Form("height_field", size=size, heights=terrain.heights)
        return _grounds[terrain]
    if geometry.needs_model and not geometry.model and collider.parent:
        world: Any = collider.parent._world
        geometry = replace(geometry, model=world._first_model(collider.parent))
    if is_convex and geometry.shape == "mesh":
        geometry = replace(geometry, shape="hull")
    name = geometry.image or (geometry.model if geometry.needs_model else "")
    if not name and geometry.needs_model and geometry.shape in ("hull", "mesh"):
        raise ValueError(f"the collider {collider.path!r} has no model to take its shape from")
    if not name:
        return _typed(geometry)
    if geometry.shape == "height_field":
        return _terrain(asset_path(folder, name))(geometry.size)
    return _fits(geometry.shape)(asset_path(folder, name))


def _made(surface: Surface, is_convex: bool) -> Form:
    """The same arrays give the same form, and so the shapes that rapier has made of it."""
    key = id(surface.points), is_convex
    if (known := _made_forms.get(key)) is None:
        if len(_made_forms) > 32:
            _made_forms.clear()
        form = _fitted("hull" if is_convex else "mesh", surface)
        known = _made_forms[key] = surface, form  # which keeps that id taken
    return known[1]


@functools.lru_cache(maxsize=64)
def capsule_of(part: CharacterPart) -> Form:
    """A character's."""
    width = 2 * part.radius
    return Form("capsule", Vec3(0, part.height / 2, 0), Vec3(width, part.height, width))


@functools.lru_cache(maxsize=256)
def _typed(geometry: Geometry) -> Form:
    shape, size = geometry.shape, geometry.size and Vec3(geometry.size)
    if shape == "hull":
        return Form(shape, surface=fitting.hull_of(np.array(geometry.points, np.float32)))
    if shape == "box":
        return Form(shape, size=size or _ONE)
    radius = geometry.radius or min(0.5, (geometry.height or 1) / 2)
    height = max(geometry.height or 4 * radius, 2 * radius) if shape == "capsule" else 2 * radius
    return Form(shape, size=Vec3(2 * radius, height, 2 * radius))


def _terrain_of(image: Path) -> Callable[[Point | None], Form]:
    heights = fitting.load_heights(image)
    return functools.lru_cache(maxsize=64)(
        lambda size: Form("height_field", size=Vec3(size or _TERRAIN), heights=heights)
    )


_terrain = Following(_terrain_of, most=32)
_made_forms: dict[tuple[int, bool], tuple[Surface, Form]] = {}
_grounds: WeakKeyDictionary[object, Form] = WeakKeyDictionary()  # by their `Terrain`


@functools.cache
def _fits(shape: Shape) -> Following[Form]:
    return Following(lambda model: _fitted(shape, fitting.surface_of(model)), most=256)


def _fitted(shape: Shape, surface: Surface) -> Form:
    if shape == "box":
        return Form(shape, *fitting.box_round(surface.points))
    if shape == "sphere":
        centre, radius = fitting.sphere_round(surface.points)
        return Form(shape, centre, Vec3(2 * radius))
    if shape == "capsule":
        centre, axis, radius, height = fitting.capsule_round(surface.points)
        size = Vec3(*(height if each == axis else 2 * radius for each in range(3)))
        return Form(shape, centre, size, axis)
    return Form(shape, surface=surface if shape == "mesh" else fitting.hull_of(surface.points))


@functools.lru_cache(maxsize=256)
def plain_form(shape: Shape, size: tuple[float, ...]) -> Form:
    """A box or a sphere, by its size from side to side."""
    return Form(shape, size=Vec3(*size))
