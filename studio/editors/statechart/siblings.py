"""Places the children of one state, so that most arrows among them are short and straight.

Each in turn takes the cheapest spot that is in line with, or just clear of, those near it. In a
small family each then chooses again, and the best of several orders wins.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np

from .geometry import STEP, Array, Point, Rect, around, as_array, meeting, within

SHAPE = 1.7  # the width that is wanted, for a height of 1
_GAPS = 60, 50  # across and down, between siblings with no arrow
_BEND, _BLOCKED, _CROSSING, _CROWDED, _BACKWARD, _BULK = 170, 450, 160, 260, 0.35, 0.55
_LANE = np.array([-30, -30, 30, 30])  # what a box leaves beside an arrow, for its label
_NEAREST = 8
_MOST_TO_POLISH = 12


class Block(NamedTuple):
    """A child, about its own centre."""

    box: Rect
    room: Rect  # with its loops, and lanes for its arrows
    has_loop: bool


class Tie(NamedTuple):
    """The arrows between two children, or between states inside them."""

    other: str
    arrows: int
    own_end: Rect  # about the centre of its child
    other_end: Rect
    gaps: Point  # what the labels need, if the two stand side by side or one above the other
    labels: Point  # their size, if they stand beside an upright arrow


Ties = Mapping[str, Sequence[Tie]]


def place_siblings(blocks: Mapping[str, Block], ties: Ties, first: str) -> dict[str, Point]:
    """The centre of each. `first` tends to the top left."""
    flow = nx.Graph()
    flow.add_nodes_from([first, *blocks])
    flow.add_edges_from(
        (name, tie.other) for name in blocks for tie in sorted(ties[name], key=lambda t: -t.arrows)
    )
    is_small = 2 < len(blocks) <= _MOST_TO_POLISH
    hubs = sorted(flow, key=lambda name: -flow.degree[name])[:3] if is_small else []
    tries = []
    for start in dict.fromkeys([first, *hubs]):
        order: dict[str, None] = {}
        for root in (start, *flow):
            if root not in order:
                order |= dict.fromkeys([root, *(name for _, name in nx.bfs_edges(flow, root))])
        family, costs = _Family(blocks, ties, first), {}
        tied = [name for name in order if ties[name] or name == first]
        for name in tied * (2 if is_small else 1):
            costs[name] = family.place(name)
        for name in [name for name in order if name not in costs]:  # in whatever room is left
            costs[name] = family.place(name)
        tries.append((sum(costs.values()), family.centres))
    return min(tries, key=lambda each: each[0])[1]


class _Family:
    def __init__(self, blocks: Mapping[str, Block], ties: Ties, first: str) -> None:
        self._blocks, self._ties, self._first = blocks, ties, first
        self.centres: dict[str, Point] = {}
        self._rooms: dict[str, Rect] = {}

    def place(self, name: str) -> float:
        """Puts a child where it costs least, and returns that cost."""
        self.centres.pop(name, None)
        self._rooms.pop(name, None)
        block, spot, cost = self._blocks[name], (0.0, 0.0), 0.0
        if self.centres:
            ties = [tie for tie in self._ties[name] if tie.other in self.centres]
            near = self._near(ties)
            spots = self._spots(block, ties, near)
            costs = self._bulk(name, spots) + self._arrows(block, spots, ties, near)
            best = int(np.argmin(costs))
            spot, cost = (float(spots[best, 0]), float(spots[best, 1])), float(costs[best])
        self.centres[name], self._rooms[name] = spot, block.room.shifted(*spot)
        return cost

    def _near(self, ties: Sequence[Tie]) -> list[str]:
        tied = list(dict.fromkeys(tie.other for tie in ties))[:_NEAREST]
        focus = self.centres[tied[0] if tied else next(reversed(self.centres))]
        others = sorted(self.centres, key=lambda name: math.dist(self.centres[name], focus))
        return list(dict.fromkeys([*tied, *others[:_NEAREST]]))

    def _spots(self, block: Block, ties: Sequence[Tie], near: list[str]) -> Array:
        """The centres worth trying, at which the block is clear of every other."""
        gaps = dict.fromkeys(self.centres, _GAPS) | {tie.other: tie.gaps for tie in ties}
        kept_out = {
            name: Rect(
                *(
                    room[i] - block.room[i ^ 2] + gaps[name][i % 2] * (i // 2 * 2 - 1)
                    for i in range(4)
                )
            )
            for name, room in self._rooms.items()
        }
        whole, lines = around(kept_out.values()), []
        for axis in (0, 1):
            before = [kept_out[name][axis] for name in near]
            after = [whole[axis + 2], *(kept_out[name][axis + 2] for name in near)]
            level = [self.centres[name][axis] for name in near]
            level += [self._end(t).centre[axis] - t.own_end.centre[axis] for t in ties[:_NEAREST]]
            steps = np.floor(np.divide(before, STEP)), np.ceil(np.divide(after, STEP))
            lines.append(np.unique(np.concatenate([*steps, np.round(np.divide(level, STEP))])))
        spots = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2) * STEP
        return spots[~meeting(np.tile(spots, 2), as_array(kept_out.values())).any(1)]

    def _bulk(self, name: str, spots: Array) -> Array:
        """What the family's shape costs, and standing above or to the left of the first."""
        whole, rooms = around(self._rooms.values()), np.tile(spots, 2) + self._blocks[name].room
        corner = np.minimum(rooms[:, :2], whole[:2])
        width, height = (np.maximum(rooms[:, 2:], whole[2:]) - corner).T
        costs = _BULK * (np.maximum(width / SHAPE, height) + 0.3 * np.sqrt(width * height))
        first = rooms[:, :2] if name == self._first else self._rooms.get(self._first, whole).corner
        return costs + _BACKWARD * ((first - corner) * (1, 1.5)).sum(1)

    def _arrows(self, block: Block, spots: Array, ties: Sequence[Tie], near: list[str]) -> Array:
        """What the block's own arrows cost, and standing in the way of the others'."""
        laid = [
            (tie.own_end.shifted(*self.centres[name]), self._end(tie), tie.labels)
            for name in near
            for tie in self._ties[name][:_NEAREST]
            if tie.other in self.centres and (tie.other not in near or name < tie.other)
        ]
        ways, labels = _ways(
            *(as_array((each[i] for each in laid), 4 - i // 2 * 2) for i in range(3))
        )
        is_straight = (ways[:, 0] == ways[:, 2]) | (ways[:, 1] == ways[:, 3])
        rooms = np.tile(spots, 2) + block.room
        costs = meeting(rooms + _LANE, ways) @ np.where(is_straight, _BLOCKED, _CROSSING / 2)
        costs += _CROWDED * meeting(rooms, labels).sum(1)
        for tie in ties:
            ends = np.tile(spots, 2) + tie.own_end
            own, own_labels = _ways(ends, np.array([self._end(tie)]), np.array([tie.labels]))
            sizes = own[:, 2:] - own[:, :2]
            is_bent = sizes.all(1)
            costs += sizes @ (0.6, 1) + _BEND * is_bent * min(tie.arrows, 3)
            aside = abs(spots + tie.own_end.centre - self._end(tie).centre).min(1)
            costs += 0.05 * aside + np.minimum(aside, 3 * STEP)
            others = as_array(room for name, room in self._rooms.items() if name != tie.other)
            others = within(others, Rect(*own[:, :2].min(0), *own[:, 2:].max(0)).grown(200))
            costs += meeting(own, others + _LANE).sum(1) * np.where(is_bent, _CROSSING, _BLOCKED)
            costs += _CROSSING * meeting(own, ways).sum(1) / (1 + is_bent)
            costs += _CROWDED * meeting(own_labels, np.concatenate([others, labels])).sum(1)
            for each, at in ((block, spots), (self._blocks[tie.other], self.centres[tie.other])):
                if each.has_loop:  # which stands above it
                    loop = np.tile(at, 2) + each.room._replace(bottom=each.box.top)
                    is_met = (own[:, :2] < loop[..., 2:]) & (loop[..., :2] < own[:, 2:])
                    costs += _BEND * (is_met.all(1) & ~is_bent)
        return costs

    def _end(self, tie: Tie) -> Rect:
        return tie.other_end.shifted(*self.centres[tie.other])


def _ways(ones: Array, others: Array, labels: Array) -> tuple[Array, Array]:
    """The line between each two boxes, or the area in which it bends; and where its labels go."""
    low, high = np.maximum(ones[:, :2], others[:, :2]), np.minimum(ones[:, 2:], others[:, 2:])
    middle, is_facing = (low + high) / 2, high - low >= 4 * STEP - 1
    reach = np.where(is_facing, 0, np.maximum(abs(high - low) / 2, 1))
    half = np.where(is_facing[:, :1], labels / 2, 0)  # a gap across is made to fit them
    return np.hstack([middle - reach, middle + reach]), np.hstack([middle - half, middle + half])
