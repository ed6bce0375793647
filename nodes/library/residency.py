"""Keeps a scene's models and images within a budget of the GPU's memory."""

from typing import Annotated, Literal

from ...runtime.render import EVERYTHING, Frame, Objects
from ...runtime.render.residency.marks import streaming
from .. import Range, node


@node("residency.budget")
@streaming
def budget(
    frame: Frame,
    objects: Objects = EVERYTHING,
    megabytes: Annotated[
        float, Range(0.01, 1_000_000), "The most that models and their images take, in MiB."
    ] = 512.0,
    upload: Annotated[
        float, Range(0.01, 4096), "About the most that goes to the GPU in one frame, in MiB."
    ] = 8.0,
    prefetch: Annotated[
        float, Range(0, 100_000), "Models within so many metres load before they are seen."
    ] = 30.0,
    placeholder: Annotated[
        Literal["box", "nothing"], "What is drawn for a model that hasn't loaded."
    ] = "box",
) -> Objects:
    """Loads only the models and images that survive the culls, and evicts the least used."""
    frame.stage._limit(megabytes, upload, prefetch, has_boxes=placeholder == "box")
    return objects
