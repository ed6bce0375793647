"""A lightmap and its file. It has each object's UVs, so the source models stay as they are."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets import Model
from ..assets.model import Floats
from ..world.components import Light
from .files import baked_bytes, landmarks_of, reading_baked, topology_of

SUFFIX = ".lightmap"
FORMAT = 1
_DROPPED = 3  # of a 16-bit float's 10 bits of mantissa, which leaves an error of 0.4% at most
_BRIGHTEST = 60_000.0
_STEPS = 65_535  # of a UV


@dataclass(frozen=True, eq=False)
class Layout:
    """The lightmap UVs of one model, which its objects may share.

    Attributes:
        uvs: For each of `Model.parts`, (places, triangles, 3, 2) from 0 to 1: a UV for each corner
            of `Mesh.indices`, at each of `Part.matrices`. With no triangles, a part is lit live.
        topology: With `landmarks`, tells whether a model is still the one that was unwrapped.
    """

    uvs: tuple[Floats, ...]
    topology: str
    landmarks: Floats

    @staticmethod
    def of(model: Model, uvs: Sequence[Floats | None]) -> "Layout":
        """For a model as `load_model` gives it. None leaves a part out."""
        shaped = (
            np.zeros((0, 0, 3, 2)) if each is None else each.reshape(len(part.matrices), -1, 3, 2)
            for part, each in zip(model.parts, uvs, strict=True)
        )
        own = tuple(each.astype(np.float32) for each in shaped)
        return Layout(own, topology_of(model), landmarks_of(model))


@dataclass(frozen=True, eq=False)
class Mapped:
    """One object's place in the atlas, where a UV is `uv * scale + offset`."""

    path: str  # in the baked scene
    matrix: Floats  # where it stood there
    layout: int  # its number among the lightmap's
    scale: tuple[float, float] = (1.0, 1.0)
    offset: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Lightmap:
    """The light on a scene's still surfaces.

    Attributes:
        pixels: (height, width, 3) linear, with UV (0, 0) at the top left: how bright a white matt
            surface is there, which is irradiance over pi. All ambient light is in it.
        lights: Those whose direct light is in it too, each with its matrix in the baked scene.
    """

    pixels: Floats
    layouts: tuple[Layout, ...]
    objects: tuple[Mapped, ...]
    lights: tuple[tuple[Light, Floats], ...] = ()


def lightmap_bytes(lightmap: Lightmap) -> bytes:
    """Its file's content."""
    objects, layouts = lightmap.objects, lightmap.layouts
    header = {
        "objects": [[each.path, int(each.layout)] for each in objects],
        "layouts": [[each.topology, [uvs.shape[:2] for uvs in each.uvs]] for each in layouts],
        "lights": [dataclasses.asdict(light) for light, _ in lightmap.lights],
    }
    corners = [uvs.reshape(-1, 2) for each in layouts for uvs in each.uvs]
    uvs = np.concatenate([np.zeros((0, 2)), *corners]).clip(0, 1)
    halves = np.nan_to_num(lightmap.pixels[..., :3]).clip(0, _BRIGHTEST).astype(np.float16)
    codes = (abs(halves).view(np.uint16) + (1 << _DROPPED - 1)) >> _DROPPED
    arrays = {
        "pixels": _squeezed(np.diff(codes, axis=2, prepend=np.uint16(0)).transpose(2, 0, 1)),
        "uvs": _squeezed(np.rint(uvs.T * _STEPS).astype(np.uint16)),
        "landmarks": _stacked([each.landmarks for each in layouts], 2, 3),
        "matrices": _stacked([each.matrix for each in objects], 4, 4),
        "places": _stacked([(each.scale, each.offset) for each in objects], 2, 2),
        "lights": _stacked([matrix for _, matrix in lightmap.lights], 4, 4),
    }
    return baked_bytes("lightmap", FORMAT, header, arrays)


def read_lightmap(path: Path) -> Lightmap:
    """Raises `AssetError`."""
    with reading_baked(path, "lightmap", FORMAT) as (header, arrays):
        codes = _restored(arrays["pixels"]).cumsum(axis=0, dtype=np.uint16).transpose(1, 2, 0)
        pixels = (codes << _DROPPED).view(np.float16).astype(np.float32, order="C")
        left, layouts = _restored(arrays["uvs"]).T / np.float32(_STEPS), list[Layout]()
        landmarks = arrays["landmarks"].reshape(-1, 2, 3)
        for (topology, shapes), marks in zip(header["layouts"], landmarks, strict=True):
            parts = []
            for places, triangles in shapes:
                own, left = np.split(left, [places * triangles * 3])
                parts.append(own.reshape(places, triangles, 3, 2))
            layouts.append(Layout(tuple(parts), topology, marks))
        placed = arrays["matrices"].reshape(-1, 4, 4), arrays["places"].reshape(-1, 2, 2).tolist()
        objects = tuple(
            Mapped(str(name), matrix, range(len(layouts))[layout], tuple(scale), tuple(offset))
            for (name, layout), matrix, (scale, offset) in zip(
                header["objects"], *placed, strict=True
            )
        )
        lamps = map(_light, header["lights"])
        lights = tuple(zip(lamps, arrays["lights"].reshape(-1, 4, 4), strict=True))
        if pixels.shape[2] != 3 or not pixels.size or not np.isfinite(pixels).all():
            raise ValueError
        return Lightmap(pixels, tuple(layouts), objects, lights)


def _light(fields: dict[str, Any]) -> Light:
    triples: dict[str, Any] = {key: tuple(fields[key]) for key in ("color", "ground")}
    return Light(**{**fields, **triples})


def _stacked(values: Sequence[Any], *shape: int) -> Floats:
    return np.array(values, "<f4").reshape(-1, *shape)


def _squeezed(values: NDArray[np.uint16]) -> NDArray[np.uint8]:
    """The low and the high bytes of each one's difference from the last, which deflate well."""
    steps = np.diff(values, prepend=np.uint16(0)) + np.uint16(128)
    return np.stack([steps & 255, steps >> 8]).astype(np.uint8)


def _restored(planes: NDArray[np.uint8]) -> NDArray[np.uint16]:
    low, high = planes.astype(np.uint16)
    return ((low | high << 8) - np.uint16(128)).cumsum(axis=-1, dtype=np.uint16)
