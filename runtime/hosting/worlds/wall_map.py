"""Draws a 2D host's walls on a map, for walkers of some width to find ways on."""

import math

import numpy as np
from numpy.typing import NDArray

from ...maths import Vec3
from ...paths import PathMap
from ...paths.running import RUNNER
from ...paths.search import WALL
from ...paths.warming import warm_up

Edges = tuple[float, float, float, float]  # left, top, right, bottom
Boxes = NDArray[np.float64]  # a row of edges for each

_CELLS = 4_000  # which Python searches within a frame
_MOST_ACROSS = 2_048
# Shares of the clearance, and the grey of the ground that is within each of a wall. It is open, so
# that a goal beside a wall is reached, and graded, so that a way keeps to a corridor's middle.
_MARGINS = (1.0, 128), (2 / 3, 192), (1 / 3, 254)
_HAIR = 1e-6


def map_of(walls: list[Edges], area: Edges, clearance: float, tile: float) -> PathMap:
    """A cell whose centre is in a wall is shut, and one that is too near a wall is dear."""
    left, top, right, bottom = area
    cell = _cell(right - left, bottom - top, clearance, tile)
    columns, rows = (
        max(1, math.ceil(side / cell - _HAIR)) for side in (right - left, bottom - top)
    )
    boxes = np.array(walls, np.float64).reshape(-1, 4)
    boxes = (np.vstack([boxes, *_narrow_gaps(boxes, 2 * clearance)]) - (left, top) * 2) / cell
    pixels = np.zeros((rows, columns), np.uint8)
    for share, grey in _MARGINS:
        _paint(pixels, boxes, max(0.0, share * clearance / cell - 0.5), grey)
    _paint(pixels, boxes, -0.5, WALL)
    # Loading numba holds up a host's frames, even from a thread. So it is now or never.
    RUNNER.keeps_to_python = True
    if rows * columns > 2 * _CELLS:
        warm_up()
    centre = Vec3(left + columns * cell / 2, 0, top + rows * cell / 2)
    return PathMap(pixels, center=centre, width=columns * cell)


def _cell(width: float, height: float, clearance: float, tile: float) -> float:
    """The side of a cell: fine enough for a walker's width, and a whole part of a tile."""
    widest = clearance * 0.75 or math.inf
    least = max(width, height) / _MOST_ACROSS
    cell = max(min(math.sqrt(width * height / _CELLS), widest), least)
    if not tile:
        return cell
    return tile / max(1, math.ceil(tile / cell) if cell == widest else int(tile / cell))


def _narrow_gaps(boxes: Boxes, width: float) -> list[Boxes]:
    """What lies between each two walls that a square of some width can't pass between."""
    boxes, gaps = boxes[np.argsort(boxes[:, 0])], []
    ends = np.searchsorted(boxes[:, 0], boxes[:, 2] + width)
    for index, (box, end) in enumerate(zip(boxes, ends, strict=True)):
        others = boxes[index + 1 : end]
        high, low = np.maximum(box[:2], others[:, :2]), np.minimum(box[2:], others[:, 2:])
        apart = (high - low).max(axis=1)
        if (is_narrow := (apart > 0) & (apart < width * (1 - _HAIR))).any():
            gaps.append(np.hstack([np.minimum(low, high), np.maximum(low, high)])[is_narrow])
    return gaps


def _paint(pixels: NDArray[np.uint8], boxes: Boxes, margin: float, grey: int) -> None:
    """The cells that each reaches into with a margin, and at least one, so none is too thin."""
    first, last = boxes[:, :2] - margin + _HAIR, boxes[:, 2:] + margin + _HAIR
    middle = (first + last) / 2
    starts, stops = np.floor(np.minimum(first, middle)), np.ceil(last - 2 * _HAIR)
    spans = np.hstack([starts, np.maximum(starts + 1, stops)]).clip(0, max(pixels.shape))
    for left, top, right, bottom in spans.astype(np.int64).tolist():
        pixels[top:bottom, left:right] = grey
