"""Renders a material to an image with the game's own shaders, a tile at a time."""

import contextlib
import itertools
from dataclasses import replace

import numpy as np

from ....runtime.assets.mipmaps import renormalized
from ....runtime.assets.model import Floats, Material, Mesh, Model, Part
from ....runtime.materials import MaterialGraph
from ..texels import padded
from ..values import Image
from ..work import BakeError, Work
from .outputs import SHADER, Reading

TILE = 1024  # samples along a side


def square(span: float, *, is_floor: bool) -> Model:
    """So many metres wide, round the origin. It faces +Z, or else up, with its top towards -Z."""
    right, up, normal = np.eye(3, dtype=np.float32)
    up, normal = (-normal, up) if is_floor else (up, normal)
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    positions = span * (uvs - 0.5) @ np.array([right, -up])
    normals, tangents = (np.tile(e, (4, 1)) for e in (normal, np.append(right, np.float32(1))))
    indices = np.array([(0, 2, 1), (0, 3, 2)], np.uint32)
    mesh = Mesh(indices, positions.astype(np.float32), normals, None, {0: uvs, 1: uvs}, tangents)
    return Model((Part(mesh, Material()),))


def sitting(model: Model, material: str, uv_set: int) -> Model:
    """Its triangles in one material, or in all, held still. Raises `BakeError`."""
    parts = [each for each in model.parts if each.mesh.indices.shape[1] == 3]
    names = sorted({each.material.name for each in parts})
    if not (parts := [each for each in parts if material in ("", each.material.name)]):
        lack = f"no material {material!r}. It has {names}" if names else "no triangles"
        raise BakeError(f"the model has {lack}")
    if any(uv_set not in each.mesh.uvs for each in parts):
        raise BakeError(f"the model lacks UV set {uv_set}. Unwrap it first")
    # Copies of a mesh share its texels, so only the first can have them.
    return Model(tuple(replace(each, matrices=each.matrices[:1]) for each in parts))


def rendered(
    work: Work,
    graph: type[MaterialGraph],
    reading: Reading,
    model: Model,
    *,
    size: tuple[int, int],
    samples: int,
    uv_set: int,
    padding: int,
    time: float,
) -> Image:
    """Each texel is the mean of those of its `samples` by `samples` that lie on the model."""
    from ....runtime.render.laid_flat import FlatCanvas

    (width, height), step = size, max(1, TILE // samples)
    pixels, covered = np.zeros((height, width, 4), np.float32), np.zeros((height, width), bool)
    tile = min(step, width), min(step, height)
    corners = list(itertools.product(range(0, width, step), range(0, height, step)))
    with contextlib.closing(FlatCanvas(work.root, model, graph, uv_set, time)) as canvas:
        for done, (left, top) in enumerate(corners):
            work.progress(done / len(corners))
            window = np.s_[top : top + step, left : left + step]
            rows, columns = covered[window].shape
            place = np.divide((left, top), size), np.divide(tile, size)
            drawn = canvas.draw(SHADER, (tile[0] * samples, tile[1] * samples), *place)
            drawn = drawn[: rows * samples, : columns * samples]
            pixels[window], covered[window] = _means(drawn, samples, by_alpha=reading.channels == 4)
    if not covered.any():
        raise BakeError(f"no triangle lies within 0 to 1 of UV set {uv_set}. Unwrap the model")
    if not np.isfinite(pixels).all():
        work.warn("in places the material gives no finite number, and those are saved as 0")
        pixels[~np.isfinite(pixels)] = 0
    pixels = pixels[..., : reading.channels]
    if not covered.all():
        pixels = padded(pixels, covered, padding)
    return Image(renormalized(pixels) if reading.is_direction else pixels, reading.is_color)


def _means(drawn: Floats, samples: int, *, by_alpha: bool) -> tuple[Floats, np.ndarray]:
    def summed(values: Floats) -> Floats:
        rows = sum(values[n::samples] for n in range(samples))
        return np.sum([np.asarray(rows)[:, n::samples] for n in range(samples)], axis=0)

    on_model = (drawn[..., 3:] != 0).astype(np.float32)
    alphas = drawn[..., 3:] - on_model
    weights = alphas + np.float32(1e-4) * on_model if by_alpha else on_model
    counts = summed(on_model)
    with np.errstate(invalid="ignore"):
        values = summed(drawn[..., :3] * weights) / np.maximum(summed(weights), 1e-9)
    means = np.dstack([values, summed(alphas) / np.maximum(counts, 1)])
    return means.astype(np.float32, copy=False), counts[..., 0] > 0
