"""The ray-traced picture. See docs/ray-tracing.md."""

from typing import Annotated

from ... import Range, Unit
from ...baking import Image, Work, bake_node
from ...baking.photons.cameras import viewpoint
from ...baking.photons.pictures import picture
from ...baking.photons.tones import toned
from ...baking.stage import Stage
from ...baking.stage.stages import ASIDE
from ..render.tone import Curve

Side = Annotated[int, Range(1, 4096), Unit("px")]


@bake_node("bake.ray_trace", ignores=ASIDE - {"cameras"})
def ray_trace(
    work: Work,
    stage: Stage,
    camera: Annotated[str, "Its path. By default the first, or else one that frames it all."] = "",
    width: Side = 512,
    height: Side = 512,
    samples: Annotated[int, Range(1, 65536), "For each pixel. 4 times as many halve noise."] = 64,
    photons: Annotated[int, Range(0, 100_000_000), "More give sharper caustics."] = 1_000_000,
    smooth: Annotated[bool, "Blurs the grain out of bounced light, but no edge."] = True,
) -> Image:
    """A picture with bounced light, soft shadows, mirrors, glass and caustics, in linear light."""
    if stage.is_dark:
        work.warn("nothing lights the stage. Give it a light, or put in a `bake.environment`")
    view = viewpoint(stage, camera, width / height)
    return Image(picture(stage, view, (width, height), samples, photons, smooth, work))


@bake_node("bake.tone_map")
def tone_map(
    image: Image,
    exposure: Annotated[float, Range(0), "What the light is multiplied by first."] = 1.0,
    curve: Annotated[Curve, "`soft` leaves colours up to 0.7 alone. The rest are filmic."] = "soft",
) -> Image:
    """Rolls bright colours off towards white for a PNG, just as `render.tone_map` does."""
    pixels = image.rgba().copy()
    pixels[..., :3] = toned(pixels[..., :3] * exposure, curve)
    return Image(pixels if image.pixels.shape[2] in (2, 4) else pixels[..., :3])
