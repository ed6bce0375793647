"""Finds a clear place for an arrow's label."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .geometry import Array, Point, Rect, as_array, meeting, within
from .obstacles import legs_of

CLEARANCE = 3
_MOST_STOPS = 24  # on one leg
_HEAD, _TAIL = 16, 8  # how much of each end of the arrow stays in sight
_ASIDE = 7  # between a line and a label beside it, which leaves room for a head
_BESIDE, _HIDES_A_BEND, _HIDES_AN_END, _HIDES_A_LINE = 45, 35, 300, 220
_WAYS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])


def place_label(line: Sequence[Point], size: Point, taken: Array, others: Array) -> Rect:
    """On a line or beside it, near its middle, and over neither its head nor what is `taken`.

    It covers as few as it can of the `others`, which are other lines' legs. In a crowd it stands
    as near as there is room.
    """
    half = np.array(size) / 2
    stops, sideways, costs = _stops(line, half)
    centres = np.concatenate([stops, stops + sideways, stops - sideways])
    costs = np.concatenate([costs, costs + _BESIDE, costs + _BESIDE + 1])
    ends = as_array([_end(line[0], line[1], _TAIL)])
    taken = np.concatenate([taken, as_array([_end(line[-1], line[-2], _HEAD)])])
    bends = as_array(Rect.at(point).grown(1.5) for point in line[1:-1])
    reach = 0.0
    while True:
        centres = np.round(centres - half) + half
        rects = np.hstack([centres - half - CLEARANCE, centres + half + CLEARANCE])
        window = Rect(*rects[:, :2].min(0), *rects[:, 2:].max(0))
        is_clear = ~meeting(rects, within(taken, window)).any(1)
        if is_clear.any():
            rects, costs = rects[is_clear] + np.array([2, 2, -2, -2]), costs[is_clear]
            costs = costs + _HIDES_A_LINE * meeting(rects, within(others, window)).sum(1)
            costs += _HIDES_AN_END * meeting(rects, ends).sum(1)
            costs += _HIDES_A_BEND * meeting(rects, bends).sum(1)
            x, y = centres[is_clear][np.argmin(costs)].tolist()
            return Rect.about((x, y), size)
        reach = reach * 1.3 + 12
        some = stops[:: len(stops) // 8 + 1]
        centres = (some[:, None] + _WAYS * (half + reach)).reshape(-1, 2)
        costs = abs(centres - stops[len(stops) // 2]).sum(1) / 4


def tether(line: Sequence[Point], label: Rect) -> tuple[Point, Point] | None:
    """What joins a label to its line, if it stands too far off to be read as that line's."""
    x, y = label.centre
    nearest = [leg.nearest((x, y)) for leg in legs_of(line)]
    if any(label.grown(_ASIDE + 2).meets(leg) for leg in legs_of(line)):
        return None
    return (x, y), min(nearest, key=lambda point: abs(point[0] - x) + abs(point[1] - y))


def _end(tip: Point, toward: Point, length: float) -> Rect:
    x, y = (tip[i] + length * float(np.sign(toward[i] - tip[i])) for i in (0, 1))
    return Rect.between(tip, (x, y)).grown(2)


def _stops(line: Sequence[Point], half: Array) -> tuple[Array, Array, Array]:
    """Points along a line, the step from each to a place beside it, and what each costs."""
    lengths = [abs(b[0] - a[0]) + abs(b[1] - a[1]) for a, b in pairwise(line)]
    stops, sideways, costs, gone = [], [], [], 0.0
    for (a, b), length in zip(pairwise(line), lengths, strict=True):
        count = min(_MOST_STOPS, int(length / 16) * 2 + 2)
        shares = np.arange(1, count) / count
        stops.append(np.array(a) + np.outer(shares, np.subtract(b, a)))
        step = (0, half[1] + _ASIDE) if a[1] == b[1] else (half[0] + _ASIDE, 0)
        sideways.append(np.tile(step, (len(shares), 1)))
        # The middle of a long arrow is far from the state whose transition it is.
        wanted = min(sum(lengths) / 2, 220)
        costs.append(0.2 * abs(gone + shares * length - wanted) + 30 * abs(shares - 0.5))
        gone += length
    return np.concatenate(stops), np.concatenate(sideways), np.concatenate(costs)
