"""Horizon maps: how high the relief stands round each texel, as `material.horizon` reads it.

The image is 2 by 2 cells, in reading order. Their red, green and blue are twelve directions,
anticlockwise from the tangent. Each is the sine of the horizon's angle above the coarse surface.
"""

import numpy as np

from ....runtime.assets.model import Floats
from ..texels import padded
from ..tracing import dot, unit
from ..tracing.sampling import Array
from ..values import Image
from ..work import Work
from .pairs import MeshPair
from .projecting import Projector, bands, require_hits

_TURNS = np.radians(np.arange(12) * 30, dtype=np.float32)
_HALVINGS = 6  # of the range of sines, which leaves an error of 1/128


def traced_horizons(work: Work, pair: MeshPair, size: int, distance: float, padding: int) -> Image:
    """By rays among the detailed mesh itself, so that shadows cross the seams of the UVs."""
    projector = Projector(pair)
    fine = projector.fine
    distance = distance or fine.size / 4
    sines, is_hit = np.zeros((size * size, 12), np.float32), np.zeros(size * size, np.bool_)

    def fill(rows: range) -> int:
        got = projector.samples(size, size, rows)
        if not len(got.found):
            return len(got.texels)
        places, starts = got.texels.places[got.found], fine.surface(got.hits, got.ways).start
        # The axes of graph.glsl, which are square.
        tangents, bitangents, out = got.axes[:, 0], got.axes[:, 1], unit(got.axes[:, 2])
        right, up = unit(tangents - out * dot(tangents, out)[:, None]), unit(bitangents)
        for channel, turn in enumerate(_TURNS):
            work.check()
            along = right * np.cos(turn) + up * np.sin(turn)
            low = np.zeros((len(starts), 1), np.float32)
            for halving in range(1, _HALVINGS + 1):
                tried = low + 0.5**halving
                ways = along * np.sqrt(1 - tried * tried) + out * tried
                low = np.where(fine.blocked(starts, ways, distance)[:, None], tried, low)
            sines[places, channel] = np.where(low, low + 0.5 ** (_HALVINGS + 1), 0)[:, 0]
        is_hit[places] = True
        return len(got.texels)

    covered = sum(work.map(fill, bands(size, 2)))
    require_hits(pair, covered, int(is_hit.sum()))
    return _sheet(padded(sines.reshape(size, size, 12), is_hit.reshape(size, size), padding))


def scanned_horizons(work: Work, heights: Floats, distance: float, *, tiles: bool) -> Image:
    """Of a height field. Its heights and the distance are in texels."""
    rows, columns = heights.shape
    steps = [1.0]
    while steps[-1] < distance:  # far things are stepped over by 3% of their distance
        steps.append(min(max(steps[-1] + 1, steps[-1] * 1.03), distance))
    edge = int(steps[-1]) + 2
    field = np.pad(heights, edge, mode="wrap" if tiles else "edge")

    def scan(turn: float) -> Array:
        slopes = np.zeros_like(heights)
        for step in steps:
            work.check()
            x, across = divmod(edge + step * float(np.cos(turn)), 1)
            y, down = divmod(edge - step * float(np.sin(turn)), 1)
            near = field[int(y) : int(y) + rows + 1, int(x) : int(x) + columns + 1]
            near = near[:-1] + down * (near[1:] - near[:-1])
            near = near[:, :-1] + across * (near[:, 1:] - near[:, :-1])
            np.maximum(slopes, (near - heights) / step, out=slopes)
        return slopes / np.sqrt(1 + slopes * slopes)

    return _sheet(np.dstack(list(work.map(scan, _TURNS.tolist()))))


def _sheet(sines: Floats) -> Image:
    rows, columns = sines.shape[:2]
    cells = sines.reshape(rows, columns, 2, 2, 3).transpose(2, 0, 3, 1, 4)
    return Image(cells.reshape(2 * rows, 2 * columns, 3), is_color=False)
