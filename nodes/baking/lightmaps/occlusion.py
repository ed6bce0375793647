"""Ambient occlusion: how much of an environment nearby geometry leaves in view."""

from dataclasses import replace

import numpy as np

from ....runtime.assets.model import Floats, Model, TextureMap
from ..geometry.parts import drawn_parts
from ..stage import Environment
from ..tracing import Tracer
from ..tracing.sampling import Random
from ..values import Image
from ..work import Work
from .atlas import Atlas
from .denoising import denoised
from .patches import Patches
from .sampling import gathered

_CLAMP = 33071  # OpenGL's CLAMP_TO_EDGE


def unoccluded(
    work: Work, tracer: Tracer, atlas: Atlas, around: Environment, distance: float, samples: int
) -> Floats:
    """The atlas's pixels: the environment's light, past all that is within the distance."""

    def seen(starts: Floats, ways: Floats, normals: Floats, random: Random) -> Floats:
        return around.radiance(ways) * ~tracer.blocked(starts, ways, distance)[:, None]

    patches = Patches(work.part(0, 0.1, "texels"), tracer, atlas)
    if (overlaps := patches.texels.overlaps) > len(patches) / 100:
        work.warn(
            f"{overlaps:,} texels lie in more than one triangle, and show only the first's "
            "occlusion. Choose a UV set that the model lacks, and it is unwrapped"
        )
    estimate = gathered(work.part(0.1, 1, "rays"), patches, samples, seen)
    light = patches.mended(denoised(estimate, patches.neighbours))
    return patches.seams.finished(patches.texels, light)


def own_atlas(model: Model, uv_set: int, size: int) -> tuple[Tracer, Atlas]:
    """By the model's own UVs. The copies of a part share the texels of the first."""
    tracer = Tracer(Model(tuple(drawn_parts(model))))
    pieces = [each for each in tracer.pieces if not each.instance]
    uvs = np.concatenate([each.mesh.uvs[uv_set][each.mesh.indices] for each in pieces])
    return tracer, Atlas((size, size), np.r_[tuple(each.rows for each in pieces)], uvs)


def with_occlusion(model: Model, image: Image, uv_set: int) -> Model:
    """With the image in the occlusion slot of each material."""
    texture = TextureMap(image.encoded(), (_CLAMP, _CLAMP), uv_set=uv_set)
    changed = {
        each: replace(each, maps={**each.maps, "occlusion": texture}, occlusion_strength=1.0)
        for each in {part.material for part in drawn_parts(model)}
    }
    return replace(model, detail=None).with_each_part(
        lambda part: replace(part, material=changed.get(part.material, part.material))
    )
