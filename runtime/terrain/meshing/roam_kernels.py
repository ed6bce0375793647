"""ROAM's splits and merges, which run as machine code on all but tiny terrains.

Coordinates count half cells, so that the centre of a cell is a diamond too. To split that one is to
give the cell the diagonal of the full grid. The tree needs no pointers: a diamond's parents are its
two apexes, and its children are the middles of its four short sides.
"""

import heapq
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...crowds.kernels import kernel
from ..grids import Floats
from .mesher import SETTLED, Triple

SPLIT, QUEUED = 1, 2
ROW = 1 << 20  # a diamond's key is `y * ROW + x`

Flags = NDArray[np.uint8]
Keys = NDArray[np.int64]


class Ground(NamedTuple):
    """What priorities go by. `eye` and `scale` are for half cells along X and Z."""

    heights: Floats
    errors: Floats
    eye: Triple
    scale: Triple
    least: float
    growth: float


@kernel
def refine(
    flags: Flags, stale: NDArray[np.bool_], ground: Ground, due: Keys, resting: Keys, room: int
) -> tuple[Keys, NDArray[np.float64], int, bool]:
    """Merges and splits until all errors are allowed, or there is no `room` for more triangles.

    It marks the root squares that change as `stale`. It gives the diamonds that are queued besides
    the `resting`, how far the eye may go before each is due, the room left, and if that ran out.
    """
    root = (len(flags) - 1) // len(stale) // 2
    work = [int(key) for key in due]
    keys, slacks = work[:0], [0.0][:0]
    splits, merges = [(0.0, 0)][:0], [(0.0, 0)][:0]
    is_full = False
    while work or splits:
        if work:
            key = work.pop()
            priority, slack = _priority(ground, key, _is_split(flags, key))
            if not _is_on_front(flags, key, root):
                flags[key // ROW, key % ROW] &= SPLIT
                continue
            if _is_split(flags, key):
                if priority < SETTLED:
                    room += _toggle(flags, stale, key, root, work)
                    work.append(key)
                    continue
                if is_full:
                    heapq.heappush(merges, (priority, key))
            elif priority > 1:
                heapq.heappush(splits, (-priority, key))
                slack = 0.0
            keys.append(key)
            slacks.append(slack)
            continue
        urgency, key = splits[0]
        if _is_split(flags, key) or not _is_on_front(flags, key, root):
            heapq.heappop(splits)
            continue
        first, count = _first_forced(flags, key, root)
        if room >= 2 * count:
            room -= _toggle(flags, stale, first, root, work)
            continue
        if not is_full:
            is_full = True
            for place in range(len(keys) + len(resting)):
                each = keys[place] if place < len(keys) else int(resting[place - len(keys)])
                if _is_split(flags, each):
                    heapq.heappush(merges, (_priority(ground, each, True)[0], each))
        if not merges or merges[0][0] >= -urgency * SETTLED:
            break
        _, key = heapq.heappop(merges)
        if _is_split(flags, key) and _is_on_front(flags, key, root):
            room += _toggle(flags, stale, key, root, work)
    return np.array(keys), np.array(slacks), room, is_full


def _reach(key: int) -> tuple[int, int]:
    """From a diamond's middle to an end of its long side."""
    y, x = key // ROW, key % ROW
    half = (y | x) & -(y | x)
    if y & x & half:
        return half, -half if (y ^ x) & 2 * half else half
    return y & half, x & half


def _flags_at(flags: Flags, y: int, x: int) -> int:
    """-1 off the terrain."""
    return int(flags[y, x]) if 0 <= y < flags.shape[0] and 0 <= x < flags.shape[1] else -1


def _is_split(flags: Flags, key: int) -> bool:
    return flags[key // ROW, key % ROW] & SPLIT != 0


def _is_on_front(flags: Flags, key: int, root: int) -> bool:
    """Whether it could be merged now or, if it isn't split, has a triangle in the mesh."""
    y, x = key // ROW, key % ROW
    down, across = _reach(key)
    if _is_split(flags, key):
        if key & 1:
            return True
        down, across = (down + across) // 2, (across - down) // 2
        for _ in range(4):
            if max(_flags_at(flags, y + down, x + across), 0) & SPLIT:
                return False
            down, across = across, -down
        return True
    if abs(down * across) == root * root:
        return True
    one, other = _flags_at(flags, y + across, x - down), _flags_at(flags, y - across, x + down)
    return (max(one, 0) | max(other, 0)) & SPLIT != 0


def _first_forced(flags: Flags, key: int, root: int) -> tuple[int, int]:
    """The coarsest diamond that must split before another can, and how many must in all."""
    count = 1
    while True:
        y, x = key // ROW, key % ROW
        down, across = _reach(key)
        if abs(down * across) == root * root:
            return key, count
        if not _flags_at(flags, y + across, x - down) & SPLIT:
            key += across * ROW - down
        elif not _flags_at(flags, y - across, x + down) & SPLIT:
            key -= across * ROW - down
        else:
            return key, count
        count += 1


def _toggle(flags: Flags, stale: NDArray[np.bool_], key: int, root: int, work: list[int]) -> int:
    """Splits or merges a diamond, and queues its children or parents. Gives its triangles."""
    y, x = key // ROW, key % ROW
    down, across = _reach(key)
    flags[y, x] ^= SPLIT
    triangles = 0
    for sign in (1, -1):
        if _flags_at(flags, y + sign * across, x - sign * down) >= 0:
            triangles += 1
            stale[(2 * y + sign * across) // (4 * root), (2 * x - sign * down) // (4 * root)] = True
    if _is_split(flags, key):
        count, down, across = 0 if key & 1 else 4, (down + across) // 2, (across - down) // 2
    else:
        count, down, across = 0 if abs(down * across) == root * root else 2, across, -down
    for _ in range(count):
        if not _flags_at(flags, y + down, x + across) & QUEUED:
            flags[y + down, x + across] |= QUEUED
            work.append(key + down * ROW + across)
        down, across = (across, -down) if count == 4 else (-down, -across)
    return 0 if key & 1 else triangles


def _priority(ground: Ground, key: int, is_split: bool) -> tuple[float, float]:
    """Its error over what is allowed, and how far the eye may go before that calls for a change."""
    y, x = key // ROW, key % ROW
    down, across = _reach(key)
    heights, half = ground.heights, max(abs(down), abs(across))
    low, high, twist = math.inf, -math.inf, 0.0
    for _ in range(4):
        row = min(max((y + down) // 2, 0), heights.shape[0] - 1)
        height = float(heights[row, min(max((x + across) // 2, 0), heights.shape[1] - 1)])
        low, high, twist = min(low, height), max(high, height), height - twist
        down, across = across, -down
    if key & 1:
        error = abs(twist) / 2 if down == across else 0.0
    else:
        error = float(ground.errors[y // 2, x // 2])
    eye, scale = ground.eye, ground.scale
    along_x = max(abs(eye[0] - x) - half, 0.0) * scale[0]
    along_y = max(low - error - eye[1], eye[1] - high - error, 0.0) * scale[1]
    along_z = max(abs(eye[2] - y) - half, 0.0) * scale[2]
    distance = math.sqrt(along_x * along_x + along_y * along_y + along_z * along_z)
    allowed = ground.least + ground.growth * distance
    margin = abs(allowed - (error / SETTLED if is_split else error))
    return error / max(allowed, 1e-30), margin / max(ground.growth, 1e-30)


@kernel
def leaves(
    flags: Flags, top: int, left: int, numbers: NDArray[Any], samples: Keys, corners: NDArray[Any]
) -> tuple[int, int]:
    """Writes out a root square's vertices and triangles, and gives how many of each.

    `numbers` has a -1 for each of its samples, and is left so. `samples` is for rows and columns.
    """
    side = 2 * (len(numbers) - 1)
    a = top * ROW + left
    b, c, d = a + side * ROW, a + side * ROW + side, a + side
    is_falling = (top + left) // side % 2 == 0
    stack = [(b, c, a), (d, a, c)] if is_falling else [(a, b, d), (c, d, b)]
    vertices = written = 0
    while stack:
        apex, start, end = stack.pop()
        middle = (start + end) // 2
        if _is_split(flags, middle):
            if not middle & 1:
                stack.append((middle, apex, start))
                stack.append((middle, end, apex))
                continue
            if abs(end - start) > 2 * ROW:
                end += start - apex
        for key in (apex, start, end):
            row, column = (key // ROW - top) // 2, (key % ROW - left) // 2
            if numbers[row, column] < 0:
                numbers[row, column] = vertices
                samples[0, vertices], samples[1, vertices] = key // ROW // 2, key % ROW // 2
                vertices += 1
            corners[written] = numbers[row, column]
            written += 1
    for vertex in range(vertices):
        numbers[samples[0, vertex] - top // 2, samples[1, vertex] - left // 2] = -1
    return vertices, written // 3
