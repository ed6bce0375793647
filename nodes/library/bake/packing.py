"""Nodes that make a model quick to draw and small to ship."""

from pathlib import Path
from typing import Annotated, NamedTuple

from ... import Range, Unit
from ...baking import Model, Result, Work, bake_node
from ...baking.geometry.ordering import in_cache_order, miss_ratio
from ...baking.geometry.packing import Packing, packed_glb
from ...baking.geometry.quantizing import NORMAL_ERRORS, quantized
from ...baking.glb import glb_of
from ...baking.model_settings import ColliderPort, JpegPort, write_settings


class Ordered(NamedTuple):
    """A model, and how many vertices are shaded for each triangle, before and after."""

    model: Model
    misses_before: float
    misses_after: float


@bake_node("bake.cache_order")
def cache_order(work: Work, model: Model) -> Ordered:
    """Joins equal vertices, and orders triangles so that the GPU shades each vertex seldom."""
    result = in_cache_order(model)
    before, after = miss_ratio(model), miss_ratio(result)
    work.report(f"cache misses for each triangle went from {before:.2f} to {after:.2f}")
    return Ordered(result, before, after)


@bake_node("bake.save_packed")
def save_packed(
    work: Work,
    model: Model,
    file: Annotated[str, Result(".glb")],
    position_error: Annotated[
        float, Range(1e-9), Unit("m"), "The most that a vertex moves."
    ] = 5e-4,
    normal_error: Annotated[
        float, Range(0.002), Unit("°"), "The most that a normal or a tangent turns."
    ] = 0.4,
    uv_error: Annotated[float, Range(1e-7), "The most that a UV moves."] = 1e-4,
    strips: Annotated[bool, "Stores triangles as strips."] = False,
    compress: Annotated[bool, "Compresses vertices and indices, with no further loss."] = True,
    collider: ColliderPort = "none",
    jpeg: JpegPort = False,
) -> None:
    """Saves a model as a small GLB, quantised and in cache order, which any level can load."""
    bits = 8 if normal_error >= NORMAL_ERRORS[8] else 16
    write_settings(model, Path(file), collider)
    model = in_cache_order(quantized(model, position_error, uv_error), for_strips=strips)
    errors = {"position": position_error, "normal": round(NORMAL_ERRORS[bits], 5), "uv": uv_error}
    packing = Packing(bits, strips, compress)
    work.progress(0.4)
    plain = glb_of(model, jpeg)
    Path(file).write_bytes(packed_glb(work.part(0.6, 1), plain, packing, {"errors": errors}))
