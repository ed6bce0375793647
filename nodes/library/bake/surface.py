"""Maps that give a coarse mesh the look of a detailed one."""

from typing import Annotated, Literal

from ....runtime.assets.model import Slot
from ... import Range, Unit
from ...baking import Image, Model, Work, bake_node
from ...baking.surface import horizons, maps
from ...baking.surface.dressing import with_maps
from ...baking.surface.heights import stated_depth
from ...baking.surface.maps import SurfaceMaps
from ...baking.surface.pairs import MeshPair, paired

Length = Annotated[float, Range(0), Unit("m")]
UvSet = Annotated[int, Range(0, 1), "Of the coarse model."]
MaterialName = Annotated[str, "Only the parts in this material. Left empty, all."]
Padding = Annotated[int, Range(0, 64), "How many texels each island grows by."]


@bake_node("bake.pair")
def pair(
    detailed: Model,
    coarse: Model,
    cage: Annotated[Model | None, "The coarse model, swollen to hold the detailed one."] = None,
    reach: Annotated[Length, "How far either way the detail is sought. 0 measures it."] = 0.0,
    aim: Annotated[
        Literal["normals", "smooth"], "`smooth` leaves no gap at hard edges, but skews details."
    ] = "normals",
    uv_set: UvSet = 0,
    material: MaterialName = "",
) -> MeshPair:
    """Says how rays get from a coarse model to the detailed one that lies in the same place."""
    is_smooth = aim == "smooth"
    return paired(
        detailed, coarse, cage, reach=reach, is_smooth=is_smooth, uv_set=uv_set, material=material
    )


@bake_node("bake.surface_maps")
def surface_maps(
    work: Work,
    pair: MeshPair,
    size: Annotated[int, Range(1, 4096), "The maps' width and height."] = 1024,
    samples: Annotated[int, Range(1, 8), "Rays along each side of a texel."] = 2,
    padding: Padding = 8,
) -> SurfaceMaps:
    """The detailed model's normals, heights, colours and finish, laid out by the coarse UVs."""
    return maps.surface_maps(work, pair, size, samples, padding)


@bake_node("bake.horizon_map")
def horizon_map(
    work: Work,
    pair: MeshPair,
    size: Annotated[int, Range(1, 2048), "Of each of the image's 2 by 2 cells."] = 512,
    distance: Annotated[Length, "The longest shadow. 0 is a quarter of the model."] = 0.0,
    padding: Padding = 8,
) -> Image:
    """How high the detailed model stands round each texel, for `material.horizon`."""
    return horizons.traced_horizons(work, pair, size, distance, padding)


@bake_node("bake.horizon_from_height")
def horizon_from_height(
    work: Work,
    height: Annotated[Image, "Its red is the height. Load it as data."],
    width: Annotated[float, Range(1e-6), Unit("m"), "Of the surface that the image covers."] = 1.0,
    depth: Annotated[Length, "How far black lies below white. 0 is as a baked map says."] = 0.0,
    distance: Annotated[Length, "The longest shadow. 0 is a quarter of the width."] = 0.0,
    tiles: Annotated[bool, "Shadows cross the edges, for an image that repeats."] = True,
) -> Image:
    """The horizon map of a height map on a flat surface, for `material.horizon`."""
    texel = width / height.size[0]
    # An image that was loaded as a colour has had its stored numbers decoded.
    stored = Image.of(height.encoded(16), is_color=False) if height.is_color else height
    heights = stored.pixels[..., 0] * ((depth or stated_depth(stored)) / texel)
    reach = min((distance or width / 4) / texel, max(height.size))
    return horizons.scanned_horizons(work, heights, reach, tiles=tiles)


@bake_node("bake.apply_maps")
def apply_maps(
    model: Model,
    normal: Image | None = None,
    color: Annotated[Image | None, "It also takes the place of vertex colours."] = None,
    metallic_roughness: Image | None = None,
    occlusion: Image | None = None,
    emissive: Image | None = None,
    uv_set: UvSet = 0,
    material: MaterialName = "",
) -> Model:
    """The model with these maps in its materials, so that one saved GLB is ready to use."""
    given: dict[Slot, Image | None] = {
        "normal": normal,
        "base_color": color,
        "metallic_roughness": metallic_roughness,
        "occlusion": occlusion,
        "emissive": emissive,
    }
    return with_maps(model, {slot: each for slot, each in given.items() if each}, uv_set, material)
