"""Fixed height fields, which have too many triangles for a tree. Their grid says which are near."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...triples import along, dot
from ...world import World
from ..fields import Doubles
from .bumping import NEVER
from .columns import (
    COLLIDER,
    COLUMNS,
    CORNERS,
    FIELD,
    FIRST_HEIGHT,
    FROM_GRID,
    ROUNDING,
    ROWS,
    TO_GRID,
    TRIANGLE,
)
from .pieces import sweep
from .vectors import ZERO, Cells, V, get, length, put

if TYPE_CHECKING:
    from ..rigid.records import Solid

Samples = np.ndarray[tuple[int], np.dtype[np.float32]]


class HeightFields:
    """Some of them, as `sweep_over` reads them."""

    def __init__(self, solids: Sequence["Solid"], numbers: Sequence[int]) -> None:
        """`numbers` picks them out."""
        self._solids, self._numbers = [solids[each] for each in numbers], numbers
        self.heights = _joined(tuple(each.form for each in self._solids))
        self._placed: tuple[bytes, Doubles] = b"", np.empty((0, FIELD))

    def rows(self, world: World) -> Doubles:
        """Where each is now."""
        if not self._solids:
            return self._placed[1]
        matrices = world.matrices()[[each.thing.index for each in self._solids]].astype(float)
        if matrices.tobytes() != self._placed[0]:
            fields, first = np.empty((len(matrices), FIELD)), 0
            for row, solid, number, matrix in zip(
                fields, self._solids, self._numbers, matrices, strict=True
            ):
                assert solid.form.heights is not None
                (rows, columns), (wide, high, deep) = solid.form.heights.shape, solid.form.size
                own = np.diag([wide / (columns - 1), high, deep / (rows - 1), 1])
                own[:3, 3] = np.subtract(solid.form.centre.to_list(), (wide / 2, 0, deep / 2))
                row[[FIRST_HEIGHT, ROWS, COLUMNS, COLLIDER]] = first, rows, columns, number
                row[FROM_GRID:][:12] = (matrix @ own)[:3].ravel()
                row[TO_GRID:][:12] = np.linalg.pinv(matrix @ own)[:3].ravel()
                first += rows * columns
            self._placed = matrices.tobytes(), fields
        return self._placed[1]


@functools.lru_cache(maxsize=2)  # each spawn of a collider asks again
def _joined(forms: tuple) -> Samples:
    return np.concatenate([np.empty(0, np.float32), *(each.heights.ravel() for each in forms)])


def sweep_over(
    fields: Cells, field: int, heights: Samples, pieces: Cells, start: V, move: V, radius: float
) -> tuple[float, V, float]:
    """As `sweep`, over each triangle that is near the move. It uses the last row of `pieces`."""
    rows, columns = int(fields[field, ROWS]), int(fields[field, COLUMNS])
    left, right = _span(fields, field, 0, start, move, radius)
    low, high = _span(fields, field, 1, start, move, radius)
    top, bottom = _span(fields, field, 2, start, move, radius)
    found, spare = (NEVER, ZERO, 0.0), len(pieces) - 1
    if not (right >= 0 and bottom >= 0 and left <= columns - 1 and top <= rows - 1):
        return found
    pieces[spare, ROUNDING] = TRIANGLE
    for row in range(int(max(top, 0.0)), int(min(bottom, rows - 2.0)) + 1):
        for column in range(int(max(left, 0.0)), int(min(right, columns - 2.0)) + 1):
            at = int(fields[field, FIRST_HEIGHT]) + row * columns + column
            below, beside = float(heights[at + columns]), float(heights[at + 1])
            for far in range(2):  # each cell is split as rapier splits it
                own = float(heights[at + far * (columns + 1)])
                if min(own, below, beside) > high or max(own, below, beside) < low:
                    continue
                x, z = float(column), float(row)
                put(pieces, spare, CORNERS, _placed(fields, field, (x + far, own, z + far)))
                put(pieces, spare, CORNERS + 3, _placed(fields, field, (x, below, z + 1)))
                put(pieces, spare, CORNERS + 6, _placed(fields, field, (x + 1, beside, z)))
                hit = sweep(pieces, spare, start, move, radius)
                if hit[0] < found[0] or (hit[0] == found[0] and hit[2] > found[2]):
                    found = hit
    return found


def _span(
    fields: Cells, field: int, axis: int, start: V, move: V, radius: float
) -> tuple[float, float]:
    """The least and the most that a moving sphere reaches along one axis of the grid."""
    way, shift = get(fields, field, TO_GRID + 4 * axis), fields[field, TO_GRID + 4 * axis + 3]
    first, last = dot(way, start) + shift, dot(way, along(start, move, 1.0)) + shift
    reach = length(way) * radius * 1.1
    return min(first, last) - reach, max(first, last) + reach


def _placed(fields: Cells, field: int, spot: V) -> V:
    return (
        dot(get(fields, field, FROM_GRID), spot) + fields[field, FROM_GRID + 3],
        dot(get(fields, field, FROM_GRID + 4), spot) + fields[field, FROM_GRID + 7],
        dot(get(fields, field, FROM_GRID + 8), spot) + fields[field, FROM_GRID + 11],
    )
