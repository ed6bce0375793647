"""How light leaves a surface: scattered by a matt one, or sent on by a mirror or by glass."""

from typing import NamedTuple

import numpy as np

from ..tracing import Hits, Surface, Tracer
from ..tracing.sampling import Array, Flags, Floats, Random, Rows, around, dot, squares, unit

SMOOTH = 0.4  # the roughness below which a reflection is followed


class Met(NamedTuple):
    """What rays have met. `ior` is the index of refraction, or 0 where it isn't glass."""

    surface: Surface
    incoming: Floats
    gap: Floats
    metallic: Floats
    roughness: Floats
    ior: Floats
    tint: Floats

    def picked(self, rows: Rows) -> "Met":
        """Some of them."""
        surface = Surface._make(each.take(rows, axis=0) for each in self.surface)
        return Met(surface, *(each.take(rows, axis=0) for each in self[1:]))


class Fates(NamedTuple):
    """The rows that go `on`, with their rays, and those that `stay`. Weights multiply light."""

    on: Rows
    origin: Floats
    direction: Floats
    on_weight: Floats
    stay: Rows
    stay_weight: Floats


class Optics:
    """The materials of a tracer whose glass is solid."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer, owners = tracer, tracer.triangles.owners
        glass = [tracer.stage.glass.get(piece.material.name) for piece in tracer.pieces]
        self._indices = np.array([e.index if e else 0 for e in glass], np.float32)[owners]
        tints = np.array([e.tint if e else (1, 1, 1) for e in glass], np.float32).reshape(-1, 3)
        self._tints = np.sqrt(tints)[owners]  # half on the way in, and half on the way out
        self.shiny = [
            piece
            for piece, is_glass in zip(tracer.pieces, glass, strict=True)
            if is_glass
            or piece.material.roughness < SMOOTH
            or "metallic_roughness" in piece.material.maps
        ]
        self.may_shine: Flags = np.zeros(len(owners), bool)
        for piece in self.shiny:
            self.may_shine[piece.rows] = True

    def meet(self, hits: Hits, directions: Floats, bumps: bool = False) -> Met:
        """Of hits, of which none is a miss."""
        surface, rows = self.tracer.surface(hits, directions, bumps=bumps), hits.triangle
        metallic, roughness = self.tracer.materials.finish(hits).T
        ior, tint = self._indices[rows], self._tints.take(rows, axis=0)
        if len(glass := np.flatnonzero(ior)):
            surface.albedo[glass] = metallic[glass] = roughness[glass] = 0
        gaps = self.tracer.triangles.gaps[rows]
        return Met(surface, directions, gaps, metallic, roughness, ior, tint)


def fates(met: Met, random: Random, least: float = 0.0, dice: Floats | None = None) -> Fates:
    """Picks one fate for each. A faint reflection gets a chance of `least`, to be less noisy."""
    rows, stay_weight = np.flatnonzero(met.roughness < SMOOTH), np.ones_like(met.roughness)
    dice = random.random(len(rows), np.float32) if dice is None else dice[rows]
    surface, incoming, gap, metallic, roughness, ior, tint = met.picked(rows)
    # A smooth normal that faces away from the ray would turn it into the surface.
    faces_ray = dot(surface.normal, incoming)[:, None] < 0
    normal = np.where(faces_ray, surface.normal, surface.face)
    facet = _facets(normal, incoming, roughness**2, random)
    cosine = np.clip(-dot(facet, incoming), 0, 1)
    is_glass, edge = ior > 0, (1 - cosine) ** 5
    ratio = np.where(surface.is_back, ior, 1 / np.maximum(ior, 1e-6))
    bent, glassy = refracted(incoming, facet, np.where(is_glass, ratio, 1))
    coat = (1 - metallic) * (0.04 + 0.96 * edge)
    share = np.where(is_glass, glassy, metallic + coat)
    chance = np.maximum(share, least * (share > 0))
    reflects = dice < chance
    metal = metallic[:, None] * (surface.albedo + (1 - surface.albedo) * edge[:, None])
    mirrored = np.where(is_glass[:, None], glassy[:, None], metal + coat[:, None])
    rest = (1 - share) / np.maximum(1 - chance, 1e-6)
    direction = np.where(reflects[:, None], incoming + 2 * cosine[:, None] * facet, bent)
    mirrored *= (_unmasked(dot(direction, normal), roughness**2) / chance.clip(1e-6))[:, None]
    weight = np.where(reflects[:, None], mirrored, tint * rest[:, None])
    # What a smooth normal sends to the wrong side of the flat face is folded back.
    side = np.where(reflects, np.float32(1), np.float32(-1))
    wrong = np.minimum(dot(direction, surface.face) * side, 0) * side
    direction = unit(direction - 2 * wrong[:, None] * surface.face)
    origin = surface.position + surface.face * (gap * side)[:, None]
    on = np.flatnonzero(reflects | is_glass)
    stay_weight[rows] = rest
    stays = np.ones(len(stay_weight), bool)
    stays[rows[on]] = False
    stay = np.flatnonzero(stays)
    return Fates(rows[on], origin[on], direction[on], weight[on], stay, stay_weight[stay, None])


def refracted(incoming: Floats, normals: Floats, ratio: Array) -> tuple[Floats, Floats]:
    """The directions by Snell's law, and the shares that are reflected instead, by Fresnel's.

    Normals face the rays, and `ratio` is the index on their side over that on the other.
    """
    before = np.clip(-dot(incoming, normals), 1e-6, 1)
    after = np.sqrt(np.maximum(1 - ratio * ratio * (1 - before * before), 0))
    across = (ratio * before - after) / (ratio * before + after)
    along = (before - ratio * after) / (before + ratio * after)
    directions = incoming * ratio[:, None] + normals * (ratio * before - after)[:, None]
    return directions, (across * across + along * along) / 2


def lamp_response(met: Met, to_light: Floats) -> Floats:
    """What the eye gets of a lamp's light, highlight and all, as in the renderer's brdf.glsl."""
    specular, edge, cosine = _highlight(met, to_light)
    color, coat = met.surface.albedo, 0.04 + 0.96 * edge
    dielectric, metal = color + (specular - color) * coat, (color + (1 - color) * edge) * specular
    return (dielectric + (metal - dielectric) * met.metallic[:, None]) * cosine


def wide_response(met: Met, rows: Rows, to_light: Floats) -> Floats:
    """What takes the place of the albedo, for light from some way on rows that have stayed."""
    colors = met.surface.albedo.take(rows, axis=0)
    metal = np.flatnonzero(((met.metallic > 0) & (met.roughness >= SMOOTH))[rows])
    if len(metal):
        some, color = met.picked(rows[metal]), colors[metal]
        specular, edge, _ = _highlight(some, to_light[metal])
        colors[metal] += ((color + (1 - color) * edge) * specular - color) * some.metallic[:, None]
    return colors


def _highlight(met: Met, to_light: Floats) -> tuple[Floats, Floats, Floats]:
    normal, halfway = met.surface.normal, unit(to_light - met.incoming)
    nl, nv = np.maximum(dot(normal, to_light), 0), np.maximum(-dot(normal, met.incoming), 1e-4)
    nh, a2 = np.clip(dot(normal, halfway), 0, 1), np.maximum(met.roughness**2, 0.0036) ** 2
    spread = nh * nh * (a2 - 1) + 1
    masking = (nl + np.sqrt(a2 + nl * nl * (1 - a2))) * (nv + np.sqrt(a2 + nv * nv * (1 - a2)))
    edge = (1 - np.clip(-dot(met.incoming, halfway), 0, 1)) ** 5
    return (a2 / (spread * spread * masking))[:, None], edge[:, None], nl[:, None]


def _facets(normals: Floats, incoming: Floats, widths: Floats, random: Random) -> Floats:
    """GGX normals as the rays see them, by spherical caps (Dupuy and Benyoub, 2023)."""
    if not widths.any():
        return normals

    def stretched(vectors: Floats) -> Floats:
        upright = normals * dot(vectors, normals)[:, None]
        return unit(upright + (vectors - upright) * widths[:, None])

    back, (a, b) = stretched(-incoming), squares(random, len(normals)).T
    height = dot(back, normals)
    return stretched(around(normals, (1 - a) * (1 + height) - height, b) + back)


def _unmasked(cosines: Floats, widths: Floats) -> Floats:
    cosines, square = np.maximum(abs(cosines), 1e-6), widths * widths
    return 2 * cosines / (cosines + np.sqrt(square + (1 - square) * cosines * cosines))
