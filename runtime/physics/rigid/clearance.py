"""How much room there is round an upright capsule, among the boxes that hold the colliders.

These run inside a kernel, or as plain Python on lists, with the same results to the bit.
"""

import math

import numpy as np

Cells = np.ndarray[tuple[int, int], np.dtype[np.float64]]

# The columns of a box. Its edges are rounded off by growing it, so it may be a ball or a capsule.
CENTRE, TURN, HALF = 0, 3, 7
ROUNDING, BOUND, LAYER, ADMITS = 10, 11, 12, 13  # `BOUND` is the radius of a ball that holds it
BOX = 14

FLUSH = 2e-4  # metres, within which two heights are one
_UPRIGHT = 1e-7


def collide(layer: float, admits: float, other_layer: float, other_admits: float) -> bool:
    """Whether each of two admits the other. The numbers are sets of bits."""
    return (int(layer) & int(other_admits)) != 0 and (int(other_layer) & int(admits)) != 0


def room_on(boxes: Cells, index: int, x: float, y: float, z: float) -> float:
    """How far a point is inside the edges of a box's top, if that is level and at its height."""
    box = boxes[index]
    j, w = box[TURN + 1], box[TURN + 3]
    if abs(box[TURN]) + abs(box[TURN + 2]) > _UPRIGHT:
        return -1.0
    if abs(box[CENTRE + 1] + box[HALF + 1] - y) > FLUSH:
        return -1.0
    east, south = x - box[CENTRE], z - box[CENTRE + 2]
    cos, sin = 1 - 2 * j * j, 2 * j * w
    across, along = abs(cos * east - sin * south), abs(sin * east + cos * south)
    return min(box[HALF] - across, box[HALF + 2] - along)


def gap_to(
    boxes: Cells, index: int, x: float, y: float, z: float, radius: float, height: float
) -> float:
    """No more than the distance from a capsule's axis to a box, and exact for an upright one.

    A level move changes it by no more than the move's length. It is never less than the distance
    to the box's bounds, so a search by bounds misses none. What is underfoot is infinitely far.
    """
    box = boxes[index]
    i, j, k, w = box[TURN], box[TURN + 1], box[TURN + 2], box[TURN + 3]
    a, b, c, rounding = box[HALF], box[HALF + 1], box[HALF + 2], box[ROUNDING]
    ax, ay, az = 1 - 2 * (j * j + k * k), 2 * (i * j + k * w), 2 * (i * k - j * w)
    bx, by, bz = 2 * (i * j - k * w), 1 - 2 * (i * i + k * k), 2 * (j * k + i * w)
    cx, cy, cz = 2 * (i * k + j * w), 2 * (j * k - i * w), 1 - 2 * (i * i + j * j)
    top = a * abs(ay) + b * abs(by) + c * abs(cy)
    if box[CENTRE + 1] + top + rounding <= y + FLUSH:
        return math.inf
    east, up, south = x - box[CENTRE], y + height / 2 - box[CENTRE + 1], z - box[CENTRE + 2]
    half = height / 2 - radius
    p = max(abs(east * ax + up * ay + south * az) - half * abs(ay) - a, 0.0)
    q = max(abs(east * bx + up * by + south * bz) - half * abs(by) - b, 0.0)
    r = max(abs(east * cx + up * cy + south * cz) - half * abs(cy) - c, 0.0)
    beyond_bounds = max(
        abs(east) - a * abs(ax) - b * abs(bx) - c * abs(cx),
        abs(up) - half - top,
        abs(south) - a * abs(az) - b * abs(bz) - c * abs(cz),
    )
    return max(math.sqrt(p * p + q * q + r * r), beyond_bounds) - rounding
