"""Light that bounces. Each pass gathers what the pass before left on the surfaces."""

import functools

import numpy as np

from ....runtime.assets.model import Floats
from ..texels import padded
from ..tracing import Hits, Lighting, Tracer, cosine_directions
from ..tracing.sampling import Random, dot, squares
from ..work import Work
from .atlas import Atlas
from .denoising import denoised
from .patches import Patches
from .sampling import Estimate, covered, gathered

_LAMP_SAMPLES = 8  # over a texel, for each lamp
_RIVALS = 2  # gathering rays in the last pass, for each ray that is aimed at a source
_EARLY = 8  # and for each in an earlier pass, whose noise the next one averages away
_FEWEST = 16


def radiosity(
    work: Work,
    tracer: Tracer,
    atlas: Atlas,
    samples: int,
    bounces: int,
    with_lamps: bool,
    denoise: bool,
) -> Floats:
    """The atlas's pixels. Without `with_lamps`, only their bounces are in them."""
    patches = Patches(work.part(0, 0.03, "texels"), tracer, atlas)

    def cleaned(estimate: Estimate) -> Floats:
        return denoised(estimate, patches.neighbours) if denoise else estimate.light

    view, lamps = _View(tracer, atlas), np.zeros((len(patches), 3), np.float32)
    lighting, aimed = view.lighting, lamps
    if lighting.all_lamps and (with_lamps or bounces):
        part = work.part(0.03, 0.05, "lamps")
        lamps = covered(part, patches, _LAMP_SAMPLES, lambda p, n, _: lighting.lamps(p, n)).light
    if lighting.emitters or lighting.panorama:
        part, lit = work.part(0.05, 0.3, "sources"), functools.partial(view.aimed, rivals=_RIVALS)
        aimed = cleaned(covered(part, patches, -(-samples // _RIVALS), lit))
    counts = [min(samples, max(samples // _EARLY, _FEWEST))] * bounces + [samples]
    marks, found = 0.3 + 0.7 * np.cumsum([0, *counts]) / sum(counts), np.zeros_like(lamps)
    for bounce, count in enumerate(counts):
        if bounce:
            view.show(patches, patches.mended(lamps + aimed + found))
        part = work.part(marks[bounce], marks[bounce + 1], f"bounce {bounce} of {bounces}")
        seen = functools.partial(view.seen, bounces=bounce, rivals=_RIVALS)
        estimate = gathered(part, patches, count, seen, bounce + 1)
        found = cleaned(estimate) if bounce == bounces else estimate.light
    light = patches.mended(lamps * with_lamps + aimed + found)
    return patches.seams.finished(patches.texels, light)


class _View:
    """What rays see. A hit on the atlas costs one look in a table; one elsewhere is followed."""

    def __init__(self, tracer: Tracer, atlas: Atlas) -> None:
        self._tracer, self.lighting = tracer, Lighting(tracer)
        (self._width, height), count = atlas.size, tracer.triangles.count
        # Rows of 4 and 8 are much quicker to pick than rows of 3 and 6. The last is for misses.
        self._faces, self._maps = np.zeros((count + 1, 4), "f4"), np.zeros((count + 1, 8), "f4")
        self._faces[atlas.rows, :3] = tracer.triangles.faces[atlas.rows]
        texels = atlas.uvs * atlas.size
        texels[:, 1:] -= texels[:, :1]
        self._maps[atlas.rows, :6] = texels.reshape(-1, 6)
        self._is_stray = np.arange(count + 1) < count
        self._is_stray[atlas.rows] = False
        self._has_strays = bool(self._is_stray.any())
        # After the atlas come the ground, the sky, and the dark.
        self._shown = np.zeros((self._width * height + 3, 4), np.float32)
        environment = tracer.stage.environment
        self._has_sky = not (environment.is_black or self.lighting.panorama)
        if self._has_sky:
            self._shown[-3:-1, :3] = environment.ground, environment.sky

    def show(self, patches: Patches, light: Floats) -> None:
        """Lights the atlas for the next pass."""
        texels = patches.texels
        image = padded(texels.image(light * patches.albedos), texels.covered(), 1, fill=False)
        self._shown[:-3, :3] = image.reshape(-1, 3)

    def aimed(self, starts: Floats, normals: Floats, random: Random, rivals: float) -> Floats:
        """The light of what is too small or too bright to be found by chance, lamps apart."""
        light = self.lighting.glow(starts, normals, random, rivals)
        if self.lighting.panorama:
            light += self.lighting.sky(starts, normals, random)
        return light

    def seen(
        self,
        starts: Floats,
        ways: Floats,
        normals: Floats,
        random: Random,
        bounces: int,
        rivals: float,
    ) -> Floats:
        """(n, 4): all that `aimed` and the lamps leave out. `normals` repeat along the rays."""
        hits = self._tracer.hits(starts, ways)
        triangles, dark = hits.triangle.astype(np.intp), np.int32(len(self._shown) - 1)
        places = self._places(hits, triangles, ways) if bounces else np.full(len(ways), dark)
        if self._has_sky:
            places = np.where(triangles < 0, dark - 2 + (ways[:, 1] > 0), places)
        light = self._shown.take(places, axis=0, mode="clip")
        if self.lighting.emitters:
            rows = np.flatnonzero(self.lighting.emitters.densities.take(triangles) > 0)
            glowing, facing = hits.picked(rows), normals[rows % len(normals)]
            shares = self.lighting.glow_share(glowing, ways[rows], facing, rivals)
            light[rows, :3] += self._tracer.materials.emission(glowing) * shares[:, None]
        if bounces and self._has_strays:
            rows = np.flatnonzero(self._is_stray.take(triangles))
            light[rows, :3] += self._followed(hits.picked(rows), ways[rows], random, bounces)
        return light

    def _places(self, hits: Hits, triangles: np.ndarray, ways: Floats) -> np.ndarray:
        """The texel of each hit on the front of a mapped triangle, and else the dark."""
        x, y, xu, yu, xv, yv, *_ = self._maps.take(triangles, axis=0).T
        with np.errstate(invalid="ignore"):  # a miss's u and v are whatever was in memory
            columns = (xu * hits.u + xv * hits.v + x).astype(np.int32)
            rows = (yu * hits.u + yv * hits.v + y).astype(np.int32)
        is_front = dot(self._faces.take(triangles, axis=0), ways) < 0
        dark = np.int32(len(self._shown) - 1)
        return (rows * np.int32(self._width) + columns - dark) * is_front + dark

    def _followed(self, hits: Hits, ways: Floats, random: Random, bounces: int) -> Floats:
        """What surfaces with no texels reflect. The darker one is, the fewer paths go on."""
        light, albedos = np.zeros_like(ways), self._tracer.materials.albedo(hits)
        chances = np.maximum(np.maximum(albedos[:, 0], albedos[:, 1]), albedos[:, 2])
        rows = np.flatnonzero(random.random(len(ways), np.float32) < chances)
        if len(rows):
            surface = self._tracer.surface(hits.picked(rows), ways[rows])
            starts, normals = surface.start, surface.normal
            onward = cosine_directions(normals, squares(random, len(rows)))
            found = self.lighting.lamps(starts, normals) + self.aimed(starts, normals, random, 1)
            found += self.seen(starts, onward, normals, random, bounces - 1, 1)[:, :3]
            light[rows] = found * surface.albedo * (~surface.is_inside / chances[rows])[:, None]
        return light
