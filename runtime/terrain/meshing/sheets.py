"""Gathers pieces into the few models that are uploaded and drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...assets.model import Model
from ...visibility.frustum import Frustum
from ..model import model_of
from ..terrain import Terrain
from .mesher import Piece, Tolerance

_MOST_NEWER = 0.2  # of the older sheet's triangles. With more, all are gathered again


class Sheet:
    """Some pieces as one model.

    Attributes:
        boxes: (6, n), as `Frustum` takes them.
        ranges: (n, 2): the first triangle of each, and how many it has.
        is_used: Which of them are still part of the terrain.
    """

    def __init__(self, terrain: Terrain, pieces: Sequence[Piece]) -> None:
        self.places = {piece: place for place, piece in enumerate(pieces)}
        self.is_used = np.ones(len(pieces), np.bool_)
        self.boxes = np.concatenate([each.box for each in pieces]).reshape(-1, 6).T.copy()
        counts = np.array([(len(each.triangles), len(each.positions)) for each in pieces])
        firsts = counts.cumsum(axis=0) - counts
        self.ranges: NDArray[Any] = np.stack([firsts[:, 0], counts[:, 0]], axis=1)
        corners = np.concatenate([each.triangles for each in pieces]).ravel()
        corners += firsts[:, 1].astype(np.uint32).repeat(3 * counts[:, 0])
        positions = np.concatenate([each.positions for each in pieces])
        self.model: Model = model_of(terrain.mesh(positions, corners.reshape(-1, 3)))

    def runs(self, frustum: Frustum, tolerance: Tolerance) -> NDArray[Any]:
        """The ranges that may show, with neighbours joined. The nearest, which hide most, lead."""
        places = np.flatnonzero(self.is_used & frustum.touches(self.boxes))
        starts = np.flatnonzero(np.diff(places, prepend=-2) > 1)
        runs = self.ranges[places[starts]]
        if len(runs):
            runs[:, 1] = np.add.reduceat(self.ranges[places, 1], starts)
            nearness = np.minimum.reduceat(tolerance.within(self.boxes[:, places]), starts)
            runs = runs[nearness.argsort(kind="stable")]
        return runs


def sheets_for(terrain: Terrain, pieces: Sequence[Piece], former: Sequence[Sheet]) -> list[Sheet]:
    """One that lasts, and one of the pieces that have come since. So a frame uploads little."""
    newer = _reuse(former[0], pieces) if former else pieces
    if not former or sum(len(e.triangles) for e in newer) > _MOST_NEWER * _triangles(former[0]):
        return [Sheet(terrain, pieces)] if pieces else []
    if not newer:
        return [former[0]]
    if len(former) > 1 and not _reuse(former[1], newer):
        return list(former)
    return [former[0], Sheet(terrain, newer)]


def _triangles(sheet: Sheet) -> int:
    return int(sheet.ranges[:, 1] @ sheet.is_used)


def _reuse(sheet: Sheet, pieces: Sequence[Piece]) -> list[Piece]:
    """Has it use those that it holds, and no others. Gives the rest."""
    places = np.array([sheet.places.get(each, -1) for each in pieces], np.intp)
    sheet.is_used[:] = False
    sheet.is_used[places[places >= 0]] = True
    return [pieces[each] for each in np.flatnonzero(places < 0).tolist()]
