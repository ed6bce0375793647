"""Nodes that bake lightmaps and ambient occlusion. See docs/lightmaps.md."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np

from ....runtime.baked.lightmaps import SUFFIX, Lightmap, lightmap_bytes
from ... import Range, Unit
from ...baking import BakeError, Image, Model, Result, Work, bake_node
from ...baking.geometry.parts import drawn_parts
from ...baking.geometry.unwrapping import unwrap_model
from ...baking.lightmaps.atlas import LARGEST, atlas_of
from ...baking.lightmaps.choosing import chosen
from ...baking.lightmaps.occlusion import own_atlas, unoccluded, with_occlusion
from ...baking.lightmaps.radiosity import radiosity
from ...baking.stage import Environment, Stage
from ...baking.stage.stages import ASIDE
from ...baking.tracing import Tracer
from ..scene import NO_TAGS

Objects = Annotated[list[str], "Paths and tags, each with its children. With none, all objects."]
LeftOut = Annotated[list[str], "These get no texels, but still cast shadows and bounce light."]
Density = Annotated[float, Range(0.01, 1000), Unit("texels/m")]
Samples = Annotated[int, Range(2, 100_000), "Rays from each texel. Four times as many halve noise."]
Distance = Annotated[float, Range(0.001), Unit("m"), "What is further off hides nothing."]

_WHITE = Environment((1.0, 1.0, 1.0), (1.0, 1.0, 1.0))


@bake_node("bake.lightmap", ignores=ASIDE - {"tags"})
def lightmap(
    work: Work,
    stage: Stage,
    objects: Objects = NO_TAGS,
    leave_out: LeftOut = NO_TAGS,
    density: Density = 8.0,
    samples: Samples = 256,
    bounces: Annotated[int, Range(0, 64)] = 4,
    lamps: Annotated[
        Literal["bounce", "whole"], "With only their bounce baked, lamps go on shining live."
    ] = "bounce",
    denoise: bool = True,
) -> Lightmap:
    """The light on a stage's objects, from its lamps, glowing surfaces and sky, as it bounces."""
    props, tracer, is_whole = chosen(stage, objects, leave_out), Tracer(stage), lamps == "whole"
    atlas = atlas_of(work.part(0, 0.05, "unwrapping"), tracer, props, density)
    pixels = radiosity(work.part(0.05, 1), tracer, atlas, samples, bounces, is_whole, denoise)
    if stage.is_dark:
        work.warn("the stage has no light. Add a lamp, a sky or a glowing material")
    return Lightmap(pixels, atlas.layouts, atlas.objects, stage.lights if is_whole else ())


@bake_node("bake.stage_occlusion", ignores=ASIDE - {"tags"})
def stage_occlusion(
    work: Work,
    stage: Stage,
    objects: Objects = NO_TAGS,
    leave_out: LeftOut = NO_TAGS,
    density: Density = 8.0,
    samples: Samples = 128,
    distance: Distance = 1.0,
) -> Lightmap:
    """A lightmap of a stage's ambient light, dimmed in corners. Lamps stay live."""
    if stage.environment.is_black:
        raise BakeError("the stage has no ambient light to dim. Add some, or a `bake.environment`")
    props, tracer = chosen(stage, objects, leave_out), Tracer(stage)
    atlas = atlas_of(work.part(0, 0.1, "unwrapping"), tracer, props, density)
    pixels = unoccluded(work.part(0.1, 1), tracer, atlas, stage.environment, distance, samples)
    return Lightmap(pixels, atlas.layouts, atlas.objects)


class Occluded(NamedTuple):
    """What `bake.occlusion` gives."""

    model: Annotated[Model, "With the image in each material's occlusion slot."]
    image: Annotated[Image, "1 in the open, and 0 where all is hidden."]


@bake_node("bake.occlusion")
def occlusion(
    work: Work,
    model: Model,
    size: Annotated[int, Range(4, LARGEST), Unit("texels")] = 512,
    samples: Samples = 128,
    distance: Distance = 1.0,
    uv_set: Annotated[int, Range(0, 1), "If the model lacks it, it is unwrapped."] = 1,
) -> Occluded:
    """How much a model hides the sky from itself, wherever it may be put."""
    if not (parts := drawn_parts(model)):
        raise BakeError("the model has no triangles")
    if any(uv_set not in each.mesh.uvs for each in parts):
        model = unwrap_model(work.part(0, 0, "unwrapping"), model, uv_set, size)
    pixels = unoccluded(work, *own_atlas(model, uv_set, size), _WHITE, distance, samples)
    image = Image(np.minimum(pixels[..., :1], 1), is_color=False)
    return Occluded(with_occlusion(model, image, uv_set), image)


@bake_node("bake.lightmap_image")
def lightmap_image(lightmap: Lightmap) -> Image:
    """A lightmap's atlas, to look at."""
    return Image(lightmap.pixels)


@bake_node("bake.save_lightmap")
def save_lightmap(lightmap: Lightmap, file: Annotated[str, Result(SUFFIX)]) -> None:
    """Writes the file that a scene's `scene.lightmap` names."""
    Path(file).write_bytes(lightmap_bytes(lightmap))
