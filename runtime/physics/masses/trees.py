"""Trees of bounding boxes, by which a point mass finds the few pieces of colliders near it.

A tree is complete and binary. Node 1 is the root, and node `k` has the children `2k` and `2k + 1`.
Each is a row of six numbers: its lowest corner and its highest.
"""

import numpy as np
from numpy.typing import NDArray

from ..fields import Doubles
from .vectors import Cells, V

_Trees = np.ndarray[tuple[int, int], np.dtype[np.int32]]
_Numbers = np.ndarray[tuple[int], np.dtype[np.int32]]


def leaves_for(count: int) -> int:
    """How many leaves a tree of so many boxes has."""
    return 1 << max(count - 1, 0).bit_length()


def plant(boxes: Doubles) -> tuple[Doubles, NDArray[np.intp]]:
    """The nodes, and which box each of the first leaves is. The others hold nothing."""
    count = len(boxes)
    leaves = leaves_for(count)
    centres = np.full((3, leaves), np.nan)  # which sorts last
    centres[:, :count] = (boxes[:, :3] + boxes[:, 3:]).T
    order, size = np.arange(leaves), leaves
    while size > 2:  # halves each group, across its longest side
        groups = centres.take(order, axis=1).reshape(3, -1, size)
        spans = np.fmax.reduce(groups, axis=2) - np.fmin.reduce(groups, axis=2)
        ranks = groups[spans.argmax(axis=0), np.arange(spans.shape[1])].argsort(kind="stable")
        order, size = np.take_along_axis(order.reshape(-1, size), ranks, 1).ravel(), size // 2
    nodes = np.empty((2 * leaves, 6))
    nodes[:, :3], nodes[:, 3:] = np.inf, -np.inf
    nodes[leaves : leaves + count] = boxes[order[:count]]
    while leaves > 1:
        left, right = nodes[leaves : 2 * leaves : 2], nodes[leaves + 1 : 2 * leaves : 2]
        np.minimum(left[:, :3], right[:, :3], out=nodes[leaves // 2 : leaves, :3])
        np.maximum(left[:, 3:], right[:, 3:], out=nodes[leaves // 2 : leaves, 3:])
        leaves //= 2
    return nodes, order[:count]


def gather(nodes: Cells, trees: _Trees, centre: V, reach: float, near: _Numbers) -> int:
    """Lists the pieces whose boxes come within reach of a point, and says how many there are.

    Each row of `trees` has one's first piece and its number of leaves. Its nodes start at twice
    that piece.
    """
    x, y, z = centre
    count = 0
    for tree in range(len(trees)):
        first, leaves, node = trees[tree, 0], trees[tree, 1], 1
        while True:
            row = 2 * first + node
            if (
                nodes[row, 1] - reach <= y <= nodes[row, 4] + reach
                and nodes[row, 0] - reach <= x <= nodes[row, 3] + reach
                and nodes[row, 2] - reach <= z <= nodes[row, 5] + reach
            ):
                if node < leaves:
                    node *= 2
                    continue
                gap = 0.0
                for axis in range(3):
                    at = centre[axis]
                    gap += max(nodes[row, axis] - at, at - nodes[row, axis + 3], 0.0) ** 2
                if gap <= reach * reach:
                    near[count] = first + node - leaves
                    count += 1
            while node & 1:
                node >>= 1
            if not node:
                break
            node += 1
    return count
