"""Nodes that bake a model's radiance transfer. See docs/baked-probes.md."""

from pathlib import Path
from typing import Annotated, Literal

from ....runtime.baked.transfer import SUFFIX, Transfer, transfer_bytes
from ... import Range, Unit
from ...baking import Model, Result, Work, bake_node
from ...baking.harmonics.transfer import transfer_of


@bake_node("bake.transfer")
def transfer(
    work: Work,
    model: Annotated[Model, "As its file has it, since the scene fits the result to that."],
    light: Annotated[
        Literal["unshadowed", "shadowed", "interreflected"], "What the model does to its own light."
    ] = "interreflected",
    spacing: Annotated[
        float | None, Range(1e-6), Unit("m"), "The longest edge. By default, 1/32 of its size."
    ] = None,
    samples: Annotated[int, Range(16, 1 << 20), "Rays from each vertex."] = 512,
    bounces: Annotated[int, Range(1, 32), "Of interreflected light."] = 4,
) -> Transfer:
    """How a model takes light from each direction, so that it can be relit as either turns."""
    bounces = bounces if light == "interreflected" else 0
    return transfer_of(work, model, spacing, 0 if light == "unshadowed" else samples, bounces)


@bake_node("bake.save_transfer")
def save_transfer(transfer: Transfer, file: Annotated[str, Result(SUFFIX)]) -> None:
    """Writes a file for `scene.transfer`."""
    Path(file).write_bytes(transfer_bytes(transfer))
