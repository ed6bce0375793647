"""What the materials are where rays hit. What has no map costs one look in a table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....runtime.assets.model import Material, Slot, TextureMap
from .maps import sample
from .sampling import Array, Flags, Floats, Rows, dot, unit
from .triangles import Hits, Triangles


class Surface(NamedTuple):
    """The surface at hits. `face` is flat and `normal` smooth, and both are on the ray's side.

    Attributes:
        start: Just off `position` on that side, where the next ray may start.
        albedo: What it scatters in a bake. A metal's colour counts, so that its light is kept.
        emission: Towards the ray.
        is_inside: It is the back of a one-sided material, so the ray began within something.
    """

    position: Floats
    start: Floats
    face: Floats
    normal: Floats
    albedo: Floats
    emission: Floats
    is_back: Flags
    is_inside: Flags


class _Mapped(NamedTuple):
    numbers: Rows  # of each triangle's map, or -1
    maps: list[TextureMap]
    uvs: Floats  # (t, 3, 2)


class Materials:
    """The materials of some triangles. Its methods take misses too, and give 0 for them.

    Attributes:
        colors: Each triangle's RGBA before any map, with a last row for misses. Likewise `glows`,
            `finishes` (metallic and roughness), `two_sided` and `is_cut` (it may have holes).
        glows_behind: It is `two_sided`, and not a panel that is mounted on something.
    """

    def __init__(self, triangles: Triangles) -> None:
        self._triangles = triangles
        own = [piece.material for piece in triangles.pieces]
        own.append(Material(base_color=(0, 0, 0, 0), roughness=0, double_sided=True))
        owners = np.append(triangles.owners, np.int32(len(own) - 1))

        def table(values: list[object], dtype: type = np.float32) -> Array:
            return np.array(values, dtype).take(owners, axis=0)

        self.colors: Floats = table([each.base_color for each in own])
        self.glows: Floats = table([each.emissive for each in own])
        self.finishes: Floats = table([(each.metallic, each.roughness) for each in own])
        self.two_sided: Flags = table([each.double_sided for each in own], bool)
        self.glows_behind: Flags = self.two_sided.copy()
        self.is_cut: Flags = table([each.alpha_mode != "OPAQUE" for each in own], bool)
        self.is_unlit: Flags = table([each.unlit for each in own], bool)
        self._albedos = np.ascontiguousarray(self.colors[:, :3].clip(0, 1))
        self._cutoffs = table([e.alpha_cutoff if e.alpha_mode == "MASK" else np.nan for e in own])
        slots: tuple[Slot, ...] = "base_color", "emissive", "metallic_roughness", "normal"
        self._mapped = {slot: found for slot in slots if (found := self._maps_in(slot)).maps}
        self._painted: Floats | None = None
        for piece in triangles.pieces:
            if piece.mesh.colors is not None:
                if self._painted is None:
                    self._painted = np.ones((triangles.count + 1, 3, 4), np.float32)
                self._painted[piece.rows] = piece.mesh.colors[piece.mesh.indices]

    def albedo(self, hits: Hits) -> Floats:
        """(n, 3): the base colour, with its map and the mesh's colours."""
        if self._painted is None and "base_color" not in self._mapped:
            return self._albedos.take(hits.triangle, axis=0)
        return self._color(hits)[:, :3].clip(0, 1)

    def emission(self, hits: Hits) -> Floats:
        """(n, 3), from the front. Only what `glows_behind` gives it from the back too."""
        glows = self.glows.take(hits.triangle, axis=0)
        for rows, texels in self._texels("emissive", hits):
            glows[rows] *= texels[:, :3]
        return glows

    def finish(self, hits: Hits) -> Floats:
        """(n, 2): metallic and roughness."""
        finishes = self.finishes.take(hits.triangle, axis=0)
        for rows, texels in self._texels("metallic_roughness", hits):
            finishes[rows] *= texels[:, 2:0:-1]
        return finishes

    def is_hole(self, hits: Hits) -> Flags:
        """Of hits on what `is_cut`. A blended surface stops its share of rays, as if at random."""
        bits = hits.u.view(np.uint32) * np.uint32(0x9E3779B1) ^ hits.v.view(np.uint32)
        bits = (bits ^ bits >> 15) * np.uint32(0x85EBCA6B)
        cutoffs = self._cutoffs[hits.triangle]
        chance = ((bits >> 8) + 1) / 2**24
        return self._color(hits)[:, 3] < np.where(np.isnan(cutoffs), chance, cutoffs)

    def surface(self, hits: Hits, directions: Floats, bumps: bool = False) -> Surface:
        """All about hits, of which none is a miss. With `bumps`, normal maps count."""
        triangles, rows = self._triangles, hits.triangle
        position, face = hits.blend(triangles.corners), triangles.faces.take(rows, axis=0)
        normal = unit(hits.blend(triangles.normals))
        if bumps:
            self._bend(hits, normal)
        is_back = dot(face, directions) > 0
        face *= (1 - 2 * is_back.astype(np.float32))[:, None]
        agreement = dot(normal, face)
        normal *= np.sign(agreement)[:, None]
        lacking = np.flatnonzero(agreement == 0)
        normal[lacking] = face[lacking]
        is_inside = is_back & ~self.two_sided[rows]
        emission = self.emission(hits) * (~is_back | self.glows_behind[rows])[:, None]
        start = position + face * triangles.gaps[rows][:, None]
        albedo = self.albedo(hits)
        return Surface(position, start, face, normal, albedo, emission, is_back, is_inside)

    def _bend(self, hits: Hits, normals: Floats) -> None:
        """The tangents are each triangle's own, from how its UVs lie."""
        for rows, texels in self._texels("normal", hits):
            triangles, up = hits.triangle[rows], normals[rows]
            corners, uvs = self._triangles.corners[triangles], self._mapped["normal"].uvs[triangles]
            edges, steps = corners[:, 1:] - corners[:, :1], uvs[:, 1:] - uvs[:, :1]
            (u1, u2), (v1, v2) = steps.transpose(2, 1, 0)[..., None]
            sign = np.sign(u1 * v2 - u2 * v1)
            right = (edges[:, 0] * v2 - edges[:, 1] * v1) * sign
            top = (edges[:, 0] * u2 - edges[:, 1] * u1) * sign  # V runs down the image
            right, top = (unit(each - up * dot(each, up)[:, None]) for each in (right, top))
            scales = np.array([each.material.normal_scale for each in self._triangles.pieces], "f4")
            x, y, z = (2 * texels[:, :3] - 1).T[..., None]
            sideways = (right * x + top * y) * scales[self._triangles.owners[triangles], None]
            normals[rows] = unit(sideways + up * z)

    def _color(self, hits: Hits) -> Floats:
        colors = self.colors.take(hits.triangle, axis=0)
        if self._painted is not None:
            colors *= hits.blend(self._painted)
        for rows, texels in self._texels("base_color", hits):
            colors[rows] *= texels
        return colors

    def _texels(self, slot: Slot, hits: Hits) -> Iterator[tuple[Rows, Floats]]:
        if mapped := self._mapped.get(slot):
            numbers = mapped.numbers[hits.triangle]
            for number in np.flatnonzero(np.bincount(numbers + 1)[1:]):
                rows = np.flatnonzero(numbers == number)
                uvs = hits.picked(rows).blend(mapped.uvs)
                yield rows, sample(mapped.maps[number], uvs, slot in ("base_color", "emissive"))

    def _maps_in(self, slot: Slot) -> _Mapped:
        count, known = self._triangles.count, dict[TextureMap, int]()
        numbers, uvs = np.full(count + 1, -1, np.int32), np.zeros((count, 3, 2), np.float32)
        for piece in self._triangles.pieces:
            if texture := piece.material.maps.get(slot):
                numbers[piece.rows] = known.setdefault(texture, len(known))
                if texture.uv_set in piece.mesh.uvs:
                    uvs[piece.rows] = piece.mesh.uvs[texture.uv_set][piece.mesh.indices]
        return _Mapped(numbers, list(known), uvs)
