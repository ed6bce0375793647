"""Nodes that give a model its UVs."""

from typing import Annotated

from ... import Range, Setting, Unit
from ...baking import BakeError, Model, Work, bake_node
from ...baking.geometry import islands, projections, unwrapping
from ...baking.geometry.islands import IslandMove
from ...baking.geometry.projections import Axis, Shape

UvSet = Annotated[int, Range(0, 1), "Which of a mesh's two sets."]

NO_MOVES: list[IslandMove] = []


@bake_node("bake.unwrap")
def unwrap(
    work: Work,
    model: Model,
    uv_set: UvSet = 0,
    resolution: Annotated[int, Range(8, 8192), "The side of the texture that it is for."] = 1024,
    padding: Annotated[int, Range(0, 64), "The texels that each island has round it."] = 2,
) -> Model:
    """Cuts a model into islands, and lays them apart in one square, at an even density."""
    _warn_of_losses(work, model, uv_set)
    return unwrapping.unwrap_model(work, model, uv_set, resolution, padding)


@bake_node("bake.project_uvs")
def project_uvs(
    work: Work,
    model: Model,
    shape: Shape = "box",
    axis: Annotated[Axis, "Where a plane is seen from, or a cylinder's or a sphere's top."] = "y",
    size: Annotated[
        float, Range(0), Unit("m"), "What one copy of a texture covers. At 0, it covers the model."
    ] = 0.0,
    uv_set: UvSet = 0,
) -> Model:
    """Gives a model UVs from a plane, a box, a cylinder or a sphere."""
    _warn_of_losses(work, model, None)
    return projections.projected(model, shape, axis, size, uv_set)


@bake_node("bake.move_islands")
def move_islands(
    work: Work,
    model: Model,
    moves: Annotated[list[IslandMove], Setting] = NO_MOVES,
    uv_set: UvSet = 0,
) -> Model:
    """Moves, turns and scales some of a model's UV islands."""
    if not any(uv_set in part.mesh.uvs for part in model.parts):
        raise BakeError(f"the model has no UV set {uv_set}. Put bake.unwrap before this")
    if not moves:
        return model
    _warn_of_losses(work, model, None)
    result, lost = islands.moved(model, moves, uv_set)
    for name in dict.fromkeys(lost):
        work.warn(f"the model no longer has the island {name!r}, so its move is left out")
    return result


def _warn_of_losses(work: Work, model: Model, uv_set: int | None) -> None:
    if model.detail and model.detail.levels:
        work.warn("its levels of detail don't get the new UVs, and are left out. Make them after")
    for name, material in model.materials().items():
        if any(each.uv_set == uv_set for each in material.maps.values()):
            work.warn(f"the textures of {name!r} were made for the UVs that this replaces")
