"""Loads a model file as its import settings have it, and names the file in whatever is wrong."""

import contextlib
import functools
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..file_names import PathFault, find_file
from . import formats, importing
from .cache import cached
from .converted import is_in_pack
from .files import AssetError, Fault, located, naming
from .images import IMAGE_SUFFIXES, load_texture
from .model import Material, Mesh, Model, Part
from .settings import ImportSettings, SettingsFile, read_settings, settings_path
from .versions import Lack, lacks_of

if TYPE_CHECKING:
    from .rigs import Rig

_Borrowers = tuple[Path, ...]  # the models that wait for this one's materials
_LARGEST_IN_RIG = 1e12  # since a pose multiplies several, in 32 bits


def load_model(path: str | os.PathLike[str]) -> Model:
    """Reads a model file, with its import settings. Raises `AssetError`.

    It logs a warning for each material library or texture that the model has to do without.
    """
    model = quietly_load_model(file := located(path))
    for lack in () if is_in_pack(file) else lacks_of(file):
        _warn_once(lack)
    return model


def quietly_load_model(path: Path) -> Model:
    """The same, for a caller that reports `lacks_of` it in its own way."""
    return cached(path, "model", _with_materials)


@functools.lru_cache(1024)
def _warn_once(lack: Lack) -> None:
    logging.getLogger("wirework").warning("%s: warning: %s", lack.model, lack.message)


def load_geometry(path: Path) -> Model:
    """The same, but its materials are only good for their names. Images take most of the time."""
    return cached(path, "geometry", lambda _: _read(path, read_settings(path), with_images=False))


def load_rig(path: str | os.PathLike[str]) -> "Rig | None":
    """A model's rig and clips with no images, or None if it is still. Raises `AssetError`."""
    return load_geometry(located(path)).rig


def require_readable(files: Iterable[str]) -> None:
    """Raises `AssetError` if a model or an image among them is broken, or half written."""
    for path in map(Path, files):
        if path.suffix.lower() in formats.MODEL_SUFFIXES:
            load_model(path)
        elif path.suffix.lower() in IMAGE_SUFFIXES:
            load_texture(path)


def _read(path: Path, settings: ImportSettings, *, with_images: bool) -> Model:
    with naming(path), np.errstate(all="ignore"):  # overflow is reported below, once
        model = formats.read_model(path, with_images, settings.named_levels)
        model = _with_level_files(path, model, settings, with_images)
        plain = _placed(model, settings)
        if plain.rig:
            from .takes import with_clips

            plain = with_clips(plain, settings.clips, settings.compression_error)
        if not settings.bones:
            return plain
        from .bones import with_bones, with_clips_of

        # Clips are compressed without the added bones, so that moving one of those is quick.
        return with_clips_of(plain, _placed(with_bones(model, settings.bones), settings))


def _with_level_files(
    path: Path, model: Model, settings: ImportSettings, with_images: bool
) -> Model:
    """They are read as their files have them, since the model's own settings hold for all."""
    if not settings.level_files:
        return model
    from .detail.authored import as_level
    from .levels import Detail

    levels = list(model.detail.levels if model.detail else ())
    for written in settings.level_files:
        with _blaming(path, ("level_files",), f"the level {written!r}"):
            lower = formats.read_model(file := find_file(written, path.parent), with_images)
            _require_finite(lower)
            levels.append(as_level(file.name, lower, model))
    return replace(model, detail=Detail(tuple(levels)))


@contextlib.contextmanager
def _blaming(asset: Path, keys: tuple[str, ...], subject: str) -> Iterator[None]:
    """Makes a fault that of a line in an asset's settings."""
    try:
        yield
    except (AssetError, Fault, PathFault) as fault:
        file, line = settings_path(asset), 1
        with contextlib.suppress(OSError):
            line = SettingsFile(file.read_bytes()).line_of(keys)
        joint = " " if isinstance(fault, PathFault) else ": "
        raise AssetError(f"{file}:{line}: {subject}{joint}{fault}") from None


def _placed(model: Model, settings: ImportSettings) -> Model:
    model = _packed_tight(importing.placed(model, settings.scale, settings.up))
    _require_finite(model)
    return model


def _require_finite(model: Model) -> None:
    places = [model.corners(), *(matrix for *_, matrix in (*model.cameras, *model.lights))]
    places += [Model(each.parts).corners() for each in model.detail.levels] if model.detail else []
    if not all(np.isfinite(each).all() for each in places):
        raise Fault("some of its positions or transforms are not finite numbers")
    if rig := model.rig:
        numbers = [rig.skeleton.rest_matrices, rig.morphs.rest]
        for part in rig.parts:
            numbers += part.mesh.box, part.inverse_binds, *(t.positions for t in part.targets)
        if not all(np.abs(each).max(initial=0) < _LARGEST_IN_RIG for each in numbers):
            raise Fault("some of its joints, skins or morphs have numbers too large to pose")


def _packed_tight(model: Model) -> Model:
    """As the cache gives it. numpy may round differently if an array lies in another order."""

    @functools.cache
    def mesh_of(old: Mesh) -> Mesh:
        positions, indices = np.ascontiguousarray(old.positions), np.ascontiguousarray(old.indices)
        is_tight = positions is old.positions and indices is old.indices
        return old if is_tight else replace(old, positions=positions, indices=indices)

    def part_of(old: Any) -> Any:
        if not isinstance(old, Part):
            return replace(old, mesh=mesh_of(old.mesh))
        mesh, matrices = mesh_of(old.mesh), np.ascontiguousarray(old.matrices)
        is_tight = mesh is old.mesh and matrices is old.matrices
        return old if is_tight else Part(mesh, old.material, matrices)

    cameras = (each._replace(matrix=each.matrix.copy()) for each in model.cameras)
    lights = ((light, matrix.copy()) for light, matrix in model.lights)
    return replace(model.with_each_part(part_of), cameras=(*cameras,), lights=(*lights,))


def _with_materials(path: Path, borrowers: _Borrowers = ()) -> Model:
    settings = read_settings(path)
    model = _read(path, settings, with_images=True)
    taken_for_srgb = formats.SRGB_COLORS.get(path.suffix.lower(), ())
    model = importing.recolored(model, settings.color_space, taken_for_srgb)
    if settings.materials:
        model = importing.dressed(model, _Wardrobe(path, model, settings, borrowers).material_for)
    if settings.compress != "none":
        from .block_encoding import with_compressed_maps

        with _blaming(path, ("compress",), "its textures"):
            model = with_compressed_maps(model, settings.compress)
    if not (model.detail or settings.levels or settings.continuous_detail):
        return model
    from .detail.making import with_detail

    with naming(path), np.errstate(all="ignore"):
        return with_detail(model, settings)


class _Wardrobe:
    """Finds the materials and the images that a model's settings name, each once."""

    def __init__(
        self, path: Path, model: Model, settings: ImportSettings, borrowers: _Borrowers
    ) -> None:
        self._path, self._remaps = path, settings.materials
        self._borrowers = *borrowers, path.resolve()
        self._materials = {path.resolve(): model.materials()}
        self._image = functools.cache(load_texture)

    def material_for(self, material: Material) -> Material:
        """It keeps its name, which is what a scene's overrides go by."""
        name = material.name
        if (remap := self._remaps.get(name)) is None:
            return material
        if remap.model or remap.use is not None:
            with self._blaming(name, "model"):
                known = self._materials_of(self._find(remap.model) if remap.model else self._path)
            # `check` warns of one that an export has lost.
            material = replace(known.get(remap.use or name, material), name=name)

        def image_of(key: str) -> np.ndarray:
            with self._blaming(name, key):
                return self._image(self._find(getattr(remap, key)))

        return importing.changed(material, remap, image_of)

    def _materials_of(self, lender: Path) -> dict[str, Material]:
        if (whole := lender.resolve()) not in self._materials:
            if whole in self._borrowers:
                raise Fault(f"{lender.name!r} takes materials from this model too. Break the loop")
            convert = functools.partial(_with_materials, borrowers=self._borrowers)
            self._materials[whole] = cached(lender, "model", convert).materials()
        return self._materials[whole]

    def _find(self, written: str) -> Path:
        try:
            return find_file(written, self._path.parent)
        except PathFault as fault:
            raise Fault(f"{written!r} {fault}") from None

    def _blaming(self, name: str, key: str) -> contextlib.AbstractContextManager[None]:
        return _blaming(self._path, ("materials", name, key), f"material {name!r}")
