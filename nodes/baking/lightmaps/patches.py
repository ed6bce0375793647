"""Where in the world each texel is sampled, and which of its neighbours share its light.

Leaks are stopped here. A texel just inside a wall is moved out of it, one under a rug takes the
light beside the rug, and two with a thin wall between them are kept apart.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ....runtime.assets.model import Floats
from ..texels import rasterized
from ..tracing import Hits, Tracer
from ..tracing.sampling import Array, Flags, Rows, around, brightness, dot, unit
from ..work import BakeError, Chunk, Work
from .atlas import Atlas
from .seams import Seams

# Lengths are in texels.
_INSET = 0.02  # from a triangle's edge, where a point would be in the plane of the next wall
_REACH = 1.55  # of the feelers: all that filtering reads, in the worst direction between two
_FEELERS = 8
_ENCLOSED = 0.6  # of the rays from a texel. One flat sheet shows its back to half at most
_STEPS = (0, 1), (1, 0), (1, 1), (1, -1)  # down and right; the first two are the axes
_LEAK = 3.0  # how many times brighter than the far side of a wall a texel may be


class Patches:
    """The texels of an atlas. Each array has a row for each.

    Attributes:
        points: Where rays start. `normals` are smooth and `faces` flat.
        spreads: How far from its point, along its face, a ray may also start.
        neighbours: For each axis, those before and after. It is its own where there is none.
    """

    def __init__(self, work: Work, tracer: Tracer, atlas: Atlas) -> None:
        self._tracer, triangles = tracer, tracer.triangles
        corners = np.arange(3 * len(atlas.rows)).reshape(-1, 3)
        jobs: list[Callable[[], Any]] = [  # neither can use more than one core
            lambda: rasterized(atlas.uvs.reshape(-1, 2), corners, *atlas.size, reach=0.99),
            lambda: Seams(tracer, atlas),
        ]
        texels, self.seams = work.part(0, 0.3).map(operator.call, jobs)
        if not (count := len(texels)):
            raise BakeError("the UVs cover no texel. Unwrap the model first")
        self.texels, self._rows = texels, atlas.rows[texels.triangles]
        (a, b), (c, d) = ((atlas.uvs[:, 1:] - atlas.uvs[:, :1]) * atlas.size).transpose(1, 2, 0)
        areas = 2 * triangles.areas[self._rows] / abs(a * d - b * c)[texels.triangles]
        self._sizes = np.sqrt(areas).astype(np.float32)
        self.faces = triangles.faces[self._rows]
        self.points, self.normals, self.albedos = np.empty((3, count, 3), np.float32)
        self._is_near, self._is_hidden, self._is_covered = np.zeros((3, count), bool)
        numbers = np.pad(texels.image(np.arange(1, count + 1)), 1) - 1
        y, x = np.divmod(texels.places, texels.width)
        sides = np.array(
            [[numbers[y + 1 + s * v, x + 1 + s * u] for s in (-1, 1)] for v, u in _STEPS], np.int32
        )
        self._is_rim = sides[:2].min(axis=(0, 1)) < 0
        for _ in work.part(0.3, 0.8).spread(self._place, count, 4096):
            pass
        self.spreads = np.where(self._is_near | self._is_rim, 0, self._sizes / 2)
        self._link(work.part(0.8, 1), sides)

    def __len__(self) -> int:
        return len(self.texels)

    def mended(self, light: Floats) -> Floats:
        """With the texels that would show through from under or behind something put right."""
        light, is_known = light.copy(), ~self._is_covered
        rows = np.flatnonzero(self._is_covered)
        for _ in range(2):
            beside = self._beside[:, rows]
            counts = is_known[beside].sum(axis=0)
            sums = (light[beside] * is_known[beside, None]).sum(axis=0)
            done, rows = rows[counts > 0], rows[counts == 0]
            light[done], is_known[done] = sums[counts > 0] / counts[counts > 0, None], True
        # Filtering blends the sides of a thin wall. A dark line at its foot is the lesser evil.
        seen, watcher = self._across
        leaks = brightness(light[seen]) > _LEAK * brightness(light[watcher])
        np.minimum.at(light, seen[leaks], light[watcher[leaks]])
        return light

    def _place(self, chunk: Chunk) -> None:
        tracer, own = self._tracer, chunk.rows
        rows, sizes, faces = self._rows[own], self._sizes[own, None], self.faces[own]
        corners, normals = tracer.triangles.corners[rows], tracer.triangles.normals[rows]
        opposite = corners[:, [1, 2, 0]] - corners[:, [2, 0, 1]]
        doubled = np.maximum(2 * tracer.triangles.areas[rows, None], 1e-30)
        least = np.minimum(_INSET * sizes * np.sqrt(dot(opposite, opposite)) / doubled, 0.25)
        weights = np.maximum(self.texels.weights[own], least)
        weights /= weights.sum(axis=1, keepdims=True)
        hits = Hits(rows, weights[:, 1], weights[:, 2], sizes[:, 0])
        normal = unit(hits.blend(tracer.triangles.normals))
        self.normals[own] = np.where((dot(normal, faces) > 0)[:, None], normal, faces)
        self.albedos[own] = tracer.materials.albedo(hits)
        points = tracer.lifted(hits.blend(tracer.triangles.corners), faces, rows)
        # Out to the curve that its normals describe (Hanika, 2021), or facets shade each other.
        sunk = np.maximum(dot(corners - points[:, None], normals), 0) * weights
        rises = np.minimum(dot(np.einsum("nk,nkj->nj", sunk, normals), faces), sizes[:, 0])
        above = tracer.hits(points, faces)
        rises = np.minimum(rises.clip(0) + sizes[:, 0] / 500, above.distance / 2)
        has_lid = self._is_back(above, faces)
        self.points[own] = points + faces * rises[:, None]
        self._is_hidden[own] = has_lid | (above.distance < sizes[:, 0])  # or in a crevice
        self._is_covered[own] = has_lid & (above.distance < sizes[:, 0])
        moved = self._move_out(np.arange(own.start, own.stop), has_lid | self._is_rim[own])
        self._is_hidden[moved], self._is_covered[moved] = True, False
        if len(moved):  # where two solids meet, out of one may be into the other
            self._move_out(moved, np.zeros(len(moved), bool))

    def _move_out(self, rows: Rows, is_unseen: Flags) -> Rows:
        """Feels along the surface for the back of a wall, and steps through the nearest."""
        tracer, count = self._tracer, len(rows)
        hits, ways = self._felt(rows, 0, np.tile(self._sizes[rows] * _REACH, _FEELERS))
        is_near = hits.triangle.reshape(-1, count).max(axis=0) >= 0
        backs = self._is_back(*self._felt(rows[is_near], 0.6, None)).reshape(_FEELERS, -1)
        is_enclosed = np.zeros(count, bool)
        is_enclosed[is_near] = backs.mean(axis=0) > _ENCLOSED
        self._is_near[rows] |= is_near
        self._is_hidden[rows] |= is_enclosed
        # The back of a two-sided sheet may be meant to be seen, unless it closes round the texel.
        is_shut = ~tracer.materials.two_sided[hits.triangle].reshape(-1, count)
        is_shut = (is_shut | is_unseen | is_enclosed) & self._is_back(hits, ways).reshape(-1, count)
        distances = np.where(is_shut, hits.distance.reshape(-1, count), np.inf)
        some = np.flatnonzero(is_shut.sum(axis=0))
        rays, moved = distances[:, some].argmin(axis=0) * count + some, rows[some]
        outwards, faces = tracer.triangles.faces[hits.triangle[rays]], self.faces[moved]
        outwards = unit(outwards - faces * dot(outwards, faces)[:, None])
        self.points[moved] += ways[rays] * hits.distance[rays, None]
        self.points[moved] += outwards * _INSET * self._sizes[moved, None]
        return moved

    def _felt(self, rows: Rows, rise: float, reach: Floats | None) -> tuple[Hits, Floats]:
        """A ring of rays from each texel, at a cosine from its face, and what they meet."""
        turns = np.repeat((np.arange(_FEELERS, dtype=np.float32) + 0.1) / _FEELERS, len(rows))
        starts, faces = (np.tile(each[rows], (_FEELERS, 1)) for each in (self.points, self.faces))
        ways = around(faces, np.full_like(turns, rise), turns)
        return self._tracer.hits(starts, ways, reach), ways

    def _is_back(self, hits: Hits, directions: Floats) -> Flags:
        faces = self._tracer.triangles.faces.take(hits.triangle, axis=0)
        return (hits.triangle >= 0) & (dot(faces, directions) > 0)

    def _link(self, work: Work, sides: Array) -> None:
        """Sorts neighbours in the image into those that adjoin, and those behind a wall."""
        own = np.arange(len(self), dtype=np.int32)
        links = np.broadcast_to(own, sides.shape).copy()

        def link(step: int) -> list[tuple[Rows, Rows]]:
            (before, after), others = links[step], sides[step, 1]
            a, b = own[others >= 0], others[others >= 0]
            offsets = self.points[b] - self.points[a]
            adjoin = dot(offsets, offsets) < (4 * self._sizes[a]) ** 2
            adjoin &= dot(self.normals[a], self.normals[b]) > 0.7
            a, b = a[adjoin], b[adjoin]
            is_walled = self._is_near[a] | self._is_near[b]
            is_walled[is_walled] = self._is_walled(a[is_walled], b[is_walled])
            after[a[~is_walled]], before[b[~is_walled]] = b[~is_walled], a[~is_walled]
            return [(a[is_walled], b[is_walled]), (b[is_walled], a[is_walled])]

        across = [pair for pairs in work.map(link, range(len(sides))) for pair in pairs]
        self._beside = links.reshape(-1, len(self))
        axes = links[:2]
        self.neighbours: Rows = np.where(self._is_covered[axes] == self._is_covered, axes, own)
        pairs = np.concatenate(across, axis=1)
        pairs = pairs[:, self._is_near[pairs[1]] & ~self._is_hidden[pairs[1]]]
        self._across = pairs[:, ~self._is_round_a_corner(*pairs)]

    def _is_round_a_corner(self, a: Rows, b: Rows) -> Flags:
        """Whether three steps or fewer lead from one to the other, so that no wall parts them."""
        ends = self._beside[:, b]
        meetings = (self._beside[:, step][:, None] == ends for step in self._beside[:, a])
        return np.any([each.any(axis=(0, 1)) for each in meetings], axis=0)

    def _is_walled(self, a: Rows, b: Rows) -> Flags:
        start, end = (self.points[e] + self.faces[e] * self._sizes[e, None] / 8 for e in (a, b))
        lengths = np.sqrt(dot(end - start, end - start))
        ways = np.where(lengths[:, None] > 0, unit(end - start), self.faces[a])
        return self._tracer.blocked(start, ways, lengths)
