"""Makes a model's clips from those of its file: cut, named, marked and compressed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from .clip_cache import compressed
from .clips import Clip, Track
from .model import Model
from .rig_settings import ClipSettings
from .rigs import Rig

DEFAULT_ERROR = 0.001 / 1.8  # of the model's size: a millimetre on a person


def with_clips(model: Model, tables: Mapping[str, ClipSettings], error: float | None) -> Model:
    """A model that has its final size. `error` is in metres."""
    if not (rig := model.rig) or not rig.clips:
        return model
    error = DEFAULT_ERROR * _size_of(model, rig) if error is None else error
    clips = {
        name: compressed(_cut(rig.clips[table.take or name], name, table), rig, error)
        for name, table in planned(rig.clips, tables).items()
    }
    return replace(model, rig=replace(rig, clips=clips))


def planned(
    takes: Mapping[str, Clip], tables: Mapping[str, ClipSettings]
) -> dict[str, ClipSettings]:
    """How each clip is made. Those that are cut from a take stand in its place."""
    cuts: dict[str, dict[str, ClipSettings]] = {name: {} for name in takes}
    for name, table in tables.items():
        take = takes.get(table.take or name)
        if take and (table.start < take.seconds or not table.start):
            cuts[take.name][name] = table
    made = {name for each in cuts.values() for name in each}
    plan: dict[str, ClipSettings] = {}
    for take, own in cuts.items():
        plan |= own if own or take in made else {take: ClipSettings()}
    return plan


def span_of(take: Clip, table: ClipSettings) -> tuple[float, float]:
    """The start and the end of a cut."""
    return table.start, take.seconds if table.end is None else min(table.end, take.seconds)


def _size_of(model: Model, rig: Rig) -> float:
    """The longest side of its bounds, or of its skeleton's if it holds only animation."""
    points = model.corners() if model.parts else rig.skeleton.rest_matrices[:, :3, 3]
    return float(np.ptp(points, axis=0).max()) or 1.8


def _cut(take: Clip, name: str, table: ClipSettings) -> Clip:
    start, end = span_of(take, table)
    if (start, end) != (0, take.seconds):
        take = Clip.of(name, [_between(each, start, end) for each in take.tracks()], end - start)
    marks = {(min(at, take.seconds), mark) for mark, times in table.marks.items() for at in times}
    return replace(take, name=name, marks=tuple(sorted(marks)))


def _between(track: Track, start: float, end: float) -> Track:
    """The same curve from one time to another, with a key at each cut that passes through it."""
    times = track.times
    first, last = np.array([start, end], np.float32).clip(times[0], times[-1])
    if first == last:
        return Track(track.target, track.part, [0], track.at(first), "step")
    inside = (times > first) & (times < last)
    if track.interpolation == "cubic":
        ends = _cubic_key(track, first, "right"), _cubic_key(track, last, "left")
    else:
        ends = track.at([first, last])
        # Two keys at one time are a jump, which belongs to what comes after the cut.
        if track.interpolation == "linear" and (found := np.flatnonzero(times == last)).size:
            ends[1] = track.values[found[0]]
    values = np.concatenate([[ends[0]], track.values[inside], [ends[1]]])
    kept = np.concatenate([[first], times[inside], [last]]) - np.float32(start)
    return Track(track.target, track.part, kept, values, track.interpolation)


def _cubic_key(track: Track, time: float, side: Literal["left", "right"]) -> np.ndarray:
    """Its slope, value and slope there, coming from one side. A quaternion keeps its length."""
    after = int(np.searchsorted(track.times, time, side))
    (_, a, leaving), (arriving, b, _) = track.values[after - 1 : after + 1]
    since, until = track.times[after - 1 : after + 1].astype(np.float64)
    span, t = until - since, (time - since) / (until - since)
    square = 3 * (b - a) - span * (2 * leaving + arriving)
    cube = 2 * (a - b) + span * (leaving + arriving)
    slope = leaving + t * (2 * square + 3 * t * cube) / span
    return np.array([slope, a + t * (span * leaving + t * (square + t * cube)), slope])
