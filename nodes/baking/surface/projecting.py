"""Finds the point of the detailed mesh that each texel of the coarse one stands for."""

from typing import NamedTuple

import numpy as np

from ....runtime.assets.model import Floats
from ..texels import Texels, rasterized
from ..tracing import Hits, Tracer, dot, unit
from ..tracing.sampling import Array
from ..work import BakeError
from .pairs import MeshPair

_BAND = 1 << 16  # samples in one job
_MOST_BACKS = 4  # that a ray goes through


class Samples(NamedTuple):
    """Some texels, and for those among them that found the detailed mesh, what they found.

    Attributes:
        found: Their rows in `texels`. The arrays that follow have a row for each.
        axes: (n, 3, 3) tangents, bitangents and normals, interpolated and left unnormalised.
        ways: Of the rays.
    """

    texels: Texels
    found: Array
    hits: Hits
    points: Floats
    axes: Floats
    ways: Floats


class Projector:
    """Threads may share one."""

    def __init__(self, pair: MeshPair) -> None:
        self.pair, self.fine, self._rough = pair, Tracer(pair.detailed), Tracer(pair.coarse)
        self._corners = np.arange(3 * len(pair.uvs)).reshape(-1, 3)
        tables = pair.positions, pair.normals, pair.aims, pair.tangents
        self._table = np.concatenate(tables, axis=2).reshape(-1, 13)

    def samples(self, width: int, height: int, rows: range) -> Samples:
        """Those of some rows of an image."""
        texels = rasterized(self.pair.uvs.reshape(-1, 2), self._corners, width, height, rows=rows)
        values = np.split(texels.blend(self._table, self._corners), [3, 6, 9, 12], axis=1)
        points, normals, aims, tangents, signs = values
        ways, reach = -unit(aims), self.pair.reach
        if self.pair.has_cage:
            outside = np.sqrt(dot(aims, aims))
            hits = self._first_front(points + aims, ways, outside + np.maximum(outside, reach))
        else:
            hits = self._within(points, ways, reach)
            again = np.flatnonzero(hits.triangle < 0)
            if len(again) and self.pair.furthest > reach:
                _put(hits, again, self._within(points[again], ways[again], self.pair.furthest))
        found = np.flatnonzero(hits.triangle >= 0)
        axes = np.stack([tangents, np.cross(normals, tangents) * np.sign(signs), normals], axis=1)
        return Samples(texels, found, hits.picked(found), points[found], axes[found], ways[found])

    def _within(self, points: Array, ways: Array, reach: float) -> Hits:
        """Rays keep to their own half of the gap to other coarse parts, such as the next finger."""
        step = 1e-4 * self._rough.size
        starts: Array = points - ways * step
        ahead = self._rough.hits(starts, -ways, 2 * reach)
        faces = self._rough.triangles.faces[ahead.triangle]
        is_facing = (ahead.triangle >= 0) & (dot(faces, ways) > 0.5)
        outside = np.where(is_facing, ahead.distance / 2 + step, np.float32(reach))
        return self._first_front(points - ways * outside[:, None], ways, outside + reach)

    def _first_front(self, origins: Array, ways: Array, reaches: Array) -> Hits:
        triangles, rows = self.fine.triangles, np.arange(len(origins))
        hits = Hits(np.full(len(rows), -1, np.int32), *np.zeros((3, len(rows)), np.float32))
        for _ in range(_MOST_BACKS):
            if not len(rows):
                break
            last = self.fine.hits(origins, ways, reaches)
            faces = triangles.faces[last.triangle]
            is_back = (last.triangle >= 0) & (dot(faces, ways) > 0)
            _put(hits, rows[~is_back], last.picked(~is_back))
            last, rows, ways = last.picked(is_back), rows[is_back], ways[is_back]
            origins = self.fine.lifted(last.blend(triangles.corners), faces[is_back], last.triangle)
            reaches = np.maximum(reaches[is_back] - last.distance, 0)
        return hits


def bands(size: int, samples: int = 1) -> list[range]:
    """The rows of each job, in an image with so many samples along each side of a texel."""
    step = max(_BAND // (size * samples * samples), 1)
    return [range(start, min(start + step, size)) for start in range(0, size, step)]


def require_hits(pair: MeshPair, covered: int, found: int) -> None:
    """Raises `BakeError` if a map would be empty."""
    if not covered:
        raise BakeError("the coarse model's UVs cover none of the square from 0 to 1. Unwrap it")
    if not found:
        raise BakeError(
            f"no front of the detailed model is within {pair.furthest:.3g} m of the coarse one. "
            "Give them the same place and scale, and have both face outwards"
        )


def _put(hits: Hits, rows: Array, others: Hits) -> None:
    for whole, some in zip(hits, others, strict=True):
        whole[rows] = some
