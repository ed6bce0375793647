"""Which instances are in each region. It follows those that move, come and go."""

from dataclasses import dataclass

import numpy as np

from ..world.editions import merged
from ..world.searching import Rows
from .frustum import Boxes, Frustum
from .index import Index, Structure
from .index_boxes import InstanceBoxes
from .region_layout import Layout

_SLACK = 0.2  # metres that a moving thing may go before its regions are found again
_LEEWAY = np.array([-_SLACK, 0, -_SLACK, _SLACK, _SLACK, _SLACK], np.float32)[:, None]
_FORGOTTEN = 120  # frames
_NONE: Rows = np.empty(0, np.intp)


@dataclass
class _Run:
    """The slots of one model's instances. It has spare ones, so that a spawn shifts no others."""

    start: int
    room: int
    count: int = 0
    source: InstanceBoxes | None = None
    number: int = -1  # in the source's history
    frame: int = 0  # when it was last asked for


class Contents:
    """Each instance of each model has a *slot*, and each region an index of its own slots."""

    def __init__(self, layout: Layout, structures: list[Structure]) -> None:
        self._layout, self._structures = layout, structures
        self._clear()

    @property
    def edition(self) -> object:
        """It is another once anything has moved, come or gone."""
        return self._all.history, self._all.history.number

    def follow(self, models: dict[str, InstanceBoxes], frame: int) -> None:
        """Takes in the present boxes of some models."""
        if frame != self._frame:
            self._frame, self._all.updates = frame, self._all.updates + 1
            recent = sum(run.room for run in self._runs.values() if run.frame > frame - _FORGOTTEN)
            if len(self._all) > 4 * recent + 4096:
                self._clear()
        moved, vacated = [_NONE], [_NONE]
        for path, source in models.items():
            run = self._runs.get(path)
            if run is None or run.room < len(source):
                vacated.append(np.arange(run.start, run.start + run.count) if run else _NONE)
                run = self._runs[path] = self._new_run(len(source))
            run.frame = frame
            if run.source is not source or run.number != source.history.number:
                vacated.append(np.arange(run.start + len(source), run.start + run.count))
                moved.append(run.start + self._copy(source, run))
        slots, gone = merged(*moved), merged(*vacated)
        if len(slots) or len(gone):
            self._all.history.add(merged(slots, gone))
            self._all.boxes[:, gone] = self._judged[:, gone] = np.nan
            self._settle(slots, gone)

    def move_to(self, layout: Layout) -> None:
        """Takes a layout of the same regions, and judges afresh only what is near a change."""
        lows, highs = layout.changes_since(self._layout)
        self._layout, is_near = layout, np.zeros(len(self._all), np.bool_)
        if len(lows):
            # As in `BoxSet.touched`, a box counts as larger in the axes of one that is turned.
            reach = np.linalg.norm(self._judged[3:] - self._judged[:3] + 2 * layout.margin, axis=0)
            low, high = lows.min(axis=0)[:, None], highs.max(axis=0)[:, None]
            is_far = (self._judged[:3] - reach > high) | (self._judged[3:] + reach < low)
            is_near = ~is_far.any(axis=0)
        used = [np.arange(run.start, run.start + run.count) for run in self._runs.values()]
        slots = merged(_NONE, *used)
        slots = slots[is_near[slots]]
        self._judged[:, slots] = np.nan
        self._settle(slots, _NONE)

    def touching(self, region: int, frustum: Frustum) -> Rows:
        """The slots of a region's instances that may reach into a frustum."""
        index = self._indexes[region]
        return index.touching(frustum) if len(index) else _NONE

    def rows_of(self, slots: Rows) -> dict[str, Rows]:
        """Some slots, in order, as the rows of each model that has any."""
        runs = self._runs
        ends = slots.searchsorted([(run.start, run.start + run.count) for run in runs.values()])
        return {
            path: slots[first:last] - run.start
            for (path, run), (first, last) in zip(runs.items(), ends.tolist(), strict=True)
            if last > first
        }

    def _clear(self) -> None:
        self._runs: dict[str, _Run] = {}
        self._all, self._frame = InstanceBoxes(), -1
        self._judged: Boxes = self._all.boxes.copy()  # the boxes that regions were found for
        self._keys = _NONE  # in order, of each pair of a slot and a region that it is in
        self._members = [_NONE] * self._layout.count
        self._indexes = [Index(self._all, each, _NONE) for each in self._structures]

    def _new_run(self, count: int) -> _Run:
        run = _Run(len(self._all), count + count // 4 + 16)
        blank = np.full((6, run.room), np.nan, np.float32)
        self._all.boxes = np.concatenate([self._all.boxes, blank], axis=1)
        self._judged = np.concatenate([self._judged, blank], axis=1)
        self._all.history.add(None)
        return run

    def _copy(self, source: InstanceBoxes, run: _Run) -> Rows:
        """Gives the rows whose boxes are new."""
        own, history = self._all.boxes[:, run.start : run.start + len(source)], source.history
        rows = history.between(run.number, history.number) if run.source is source else None
        if rows is None:
            rows = np.flatnonzero((own != source.boxes).any(axis=0))
        if len(rows):
            own[:, rows] = source.boxes[:, rows]
        run.source, run.number, run.count = source, history.number, len(source)
        return rows

    def _settle(self, slots: Rows, gone: Rows) -> None:
        """Finds the regions of those that have left the boxes that they were judged by."""
        boxes, judged = self._all.boxes[:, slots], self._judged[:, slots]
        stays = ((boxes[:3] >= judged[:3]) & (boxes[3:] <= judged[3:])).all(axis=0)
        slots, boxes, is_new = slots[~stays], boxes[:, ~stays], np.isnan(judged[0, ~stays])
        if not (len(slots) or len(gone)):
            return
        wider = self._judged[:, slots] = boxes + _LEEWAY * ~is_new
        places, regions = self._layout.members(wider[:3].T, wider[3:].T, (boxes[3:] - boxes[:3]).T)
        count, keys, changed = self._layout.count, self._keys, merged(slots, gone)
        old = keys[_ranges(*keys.searchsorted([changed * count, (changed + 1) * count]))]
        new = slots[places] * count + regions
        if np.array_equal(old, new):
            return
        self._keys = merged(np.delete(keys, keys.searchsorted(old)), new)
        flipped = np.setxor1d(old, new, assume_unique=True)
        flipped = flipped[(flipped % count).argsort(kind="stable")]
        regions, starts = np.unique(flipped % count, return_index=True)
        for region, own in zip(regions, np.split(flipped // count, starts[1:]), strict=True):
            members = self._members[region] = np.setxor1d(self._members[region], own, True)
            self._indexes[region].hold(members)


def _ranges(starts: Rows, ends: Rows) -> Rows:
    """All the numbers from each start up to its end."""
    lengths = ends - starts
    return np.arange(lengths.sum()) + (starts - lengths.cumsum() + lengths).repeat(lengths)
