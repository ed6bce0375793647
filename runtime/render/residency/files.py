"""A model or an image that may be on the GPU, and what is known of it while it is not."""

import functools
import math
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ...assets import Model, Part, load_model
from ...assets.images import load_texture
from ...assets.loading import load_geometry
from ...assets.rigs import Rig
from ...materials import Sampler
from ..deformers import Deformers
from ..device import LINGER
from ..gl_device import GlDevice
from ..models import GpuModel, GpuPart, mesh_bytes, sources_of
from ..textures import GpuTexture, TextureSource, source_for, texture_for
from .placeholders import box_part, placeholder
from .readout import State

_UNKNOWN_BOX = np.array([[-0.5] * 3, [0.5] * 3], np.float32)
_CUTS = 2  # continuous detail's index buffers, as a multiple of the model's own


class Decoded(NamedTuple):
    """A file in main memory."""

    model: Model | None
    textures: list[TextureSource]
    mesh_bytes: int


class File:
    """Its sizes are 0 until it has first been read.

    Attributes:
        used: The last frame that wanted to draw it.
        known: The last frame whose view had it.
        full: Its bytes with whole textures.
        least: Its bytes with the smallest.
        textures: Those that it is counted among the users of.
    """

    def __init__(self, device: GlDevice, name: str, path: Path) -> None:
        self._device, self.name, self.path = device, name, path
        self.state: State = "unloaded"
        self.priority, self.distance = 0.0, math.inf
        self.used = self.known = -2 * LINGER
        self.full = self.least = self.mesh_bytes = 0
        self.textures: list[GpuTexture] = []
        self.reading: Future[Decoded] | None = None
        self.error = self.version = ""  # of a load that failed

    def decode(self) -> Decoded:
        """The slow part, which any thread may do."""
        raise NotImplementedError

    def upload(self, decoded: Decoded) -> Iterator[int]:
        """What it has besides textures. It gives the bytes of each piece."""
        return iter(())

    def release(self) -> None:
        """Frees all that it has, on the GPU and in main memory."""
        self.mesh_bytes = 0
        while self.textures:
            self.textures.pop().release()


class ImageFile(File):
    """One that a scene's material or a material graph names."""

    def __init__(self, device: GlDevice, folder: Path, path: Path, sampler: Sampler) -> None:
        super().__init__(device, sampler.path, path)
        self._folder, self._sampler = folder, sampler

    def decode(self) -> Decoded:
        return Decoded(None, [source_for(self._device, load_texture(self.path), self._sampler)], 0)

    def drawn(self) -> Any:
        """Itself, or else what its sampler reads of no image."""
        if self.state == "resident":
            return self.textures[0]
        return texture_for(self._device, self._folder, self._sampler._replace(path=""))


class Outline(GpuModel):
    """A model's bounds, cameras and lights, with no parts."""

    def __init__(self, device: GlDevice, path: Path, model: Model | None) -> None:
        bare = Model((), model.cameras, model.lights) if model else Model(())
        super().__init__(device, path, bare)
        self._path, self.is_readable = path, model is not None
        self.is_empty = bool(model and not model.parts)
        if model is None:
            self.box = _UNKNOWN_BOX
        elif model.parts:
            corners = np.concatenate([part.corners() for part in model.parts])
            self.box = np.stack([corners.min(axis=0), corners.max(axis=0)])

    @functools.cached_property
    def shapes(self) -> tuple[Part, ...]:
        """Its meshes, which only a scene with no camera or no light asks for."""
        return load_geometry(self._path).parts if self.is_readable else (box_part(self.box),)


class ModelFile(File):
    """`ready` is the model, if whoever made the view has read it already."""

    def __init__(self, device: GlDevice, name: str, path: Path, ready: Model | None) -> None:
        super().__init__(device, name, path)
        self._ready = ready
        self.outline: Outline | None = None
        self.outlining: Future[Model] | None = None
        self.model: GpuModel | None = None
        self._parts: list[GpuPart] = []

    def geometry(self) -> Model:
        """With no image decoded."""
        return self._ready or load_geometry(self.path)

    def take_outline(self, model: Model | None) -> None:
        """From the model, or None if that can't be read."""
        self.outline, self.outlining = Outline(self._device, self.path, model), None

    def decode(self) -> Decoded:
        model = self._ready or load_model(self.path)
        levels = model.detail.levels if model.detail else ()
        forms = [model, *(each.model(model) for each in levels if each.cut is None)]
        rigs = [each.rig for each in forms if each.rig]
        parts: list[Any] = [part for each in forms for part in each.parts]
        parts += [part for rig in rigs for part in (*rig.parts, *rig.fixed)]
        meshes = sum(mesh_bytes(part.mesh) for part in parts) + sum(map(_bending_bytes, rigs))
        return Decoded(model, sources_of(self._device, parts), meshes + _cut_bytes(model))

    def upload(self, decoded: Decoded) -> Iterator[int]:
        model = cast(Model, decoded.model)
        for part in model.parts:
            self._parts.append(GpuPart(self._device, part))
            yield mesh_bytes(part.mesh)
        parts, self._parts = self._parts, []
        self.model = GpuModel(self._device, self.path, model, parts=parts, known=decoded.textures)
        self.take_outline(model)  # an export may have come since the first

    def drawn(self, has_box: bool) -> GpuModel:
        """Itself, or else its placeholder."""
        if self.model:
            return self.model
        outline = self.outline or Outline(self._device, self.path, Model(()))
        if outline.is_empty or not has_box:
            return outline
        return placeholder(self._device, self.path, outline)

    def release(self) -> None:
        for each in [*self._parts, *([self.model] if self.model else [])]:
            each.release()
        self.model, self._parts = None, []
        super().release()


def _bending_bytes(rig: Rig) -> int:
    """Its skins' weights and its morphs."""
    deformers = Deformers(rig)
    columns = (column for part in deformers.parts for column in part.columns.values())
    return 4 * (sum(each.size for each in columns) + deformers.constant.size)


def _cut_bytes(model: Model) -> int:
    """Room for the index buffers of generated detail, which are made as they are drawn."""
    if not model.detail:
        return 0
    own = sum(part.mesh.indices.nbytes for part in model.parts)
    levels = sum(min(12 * e.triangles, own) for e in model.detail.levels if e.cut is not None)
    return levels + _CUTS * own * (model.detail.stops is not None)
