"""Changes to keys, worked out before anything is written, so that a drag can show them."""

import bisect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ....compiler.kinds.clip.keys import MAX_SECONDS
from ....compiler.kinds.clip.reading import ClipReading, TrackReading
from ....runtime.clips.curves import Curve, Key, numbers

# By track, indices into its good keys.
Selection = Mapping[str, frozenset[int]]
# What a track's keys become, by index. None removes one, and an index past the last adds one.
Changed = Mapping[int, Key | None]
Revision = Mapping[str, Changed]

SAME_TIME = 2.5e-4  # seconds: more than writing a time moves it, and less than any frame
_PER_SECOND = 10_000


def tidy_time(time: float, fps: float) -> float:
    """As a file has it. It is rounded down, so that a key is reached on its own frame's tick."""
    time = min(max(time, 0.0), MAX_SECONDS)
    if abs((frame := round(time * fps) / fps) - time) < SAME_TIME:
        time = frame
    return math.floor(time * _PER_SECOND + 1e-4) / _PER_SECOND


def on_frame(time: float, fps: float) -> float:
    """The time of the nearest frame."""
    return tidy_time(round(time * fps) / fps, fps)


def tidy_number(number: float) -> float:
    """Without the digits that only arithmetic gave it."""
    return float(f"{round(number, 6):.7g}") + 0.0


def value_of(parts: Sequence[float]) -> Any:
    """One number stands alone in a key."""
    return tuple(parts) if len(parts) > 1 else parts[0]


def limited(track: TrackReading, number: float) -> float:
    """The nearest that a track's key may hold."""
    assert track.channel
    return min(max(tidy_number(number), track.channel.low), track.channel.high)


def index_at(track: TrackReading, time: float) -> int | None:
    """The key that is at a time, if one is."""
    index = bisect.bisect_left(track.keys, time - SAME_TIME, key=lambda key: key.at)
    return index if index < len(track.keys) and track.keys[index].at < time + SAME_TIME else None


def chosen(clip: ClipReading, selection: Selection) -> Iterator[tuple[TrackReading, int, Key]]:
    """Each selected key, with its track and its index."""
    for name, indices in selection.items():
        track = clip.tracks[name]
        yield from ((track, index, track.keys[index]) for index in sorted(indices))


def span_of(clip: ClipReading, selection: Selection) -> tuple[float, float] | None:
    """The times of the first and the last of some keys."""
    ends = [
        clip.tracks[name].keys[end(indices)].at
        for name, indices in selection.items()
        for end in (min, max)
    ]
    return (min(ends), max(ends)) if ends else None


def outcome(track: TrackReading, changed: Changed) -> list[tuple[Key, int]]:
    """A track's keys after a change, each with its index before. A key that lands on another
    takes its place, but marks may share a time.
    """
    kept = [(key, index) for index, key in enumerate(track.keys) if index not in changed]
    moved = [(key, index) for index, key in changed.items() if key]
    everything = sorted(kept + moved, key=lambda pair: (pair[0].at, pair[1]))
    if track.channel and track.channel.sort == "event":
        return everything

    def has_landed(key: Key, index: int) -> bool:
        return index >= len(track.keys) or key.at != track.keys[index].at

    found: list[tuple[Key, int]] = []
    for pair in everything:
        is_near = found and pair[0].at - found[-1][0].at < SAME_TIME
        if is_near and has_landed(*pair):
            found[-1] = pair
        elif not (is_near and has_landed(*found[-1])):
            found.append(pair)
    return found


def revised(
    clip: ClipReading, selection: Selection, revision: Revision
) -> tuple[ClipReading, Selection]:
    """What a clip would be, and where the selected keys would be. New keys take the selection."""
    tracks, followed, added = dict(clip.tracks), dict(selection), {}
    for name, changed in revision.items():
        track, before = clip.tracks[name], selection.get(name, ())
        pairs = outcome(track, changed)
        tracks[name] = replace(track, keys=[key for key, _ in pairs])
        origins = list(enumerate(index for _, index in pairs))
        followed[name] = frozenset(new for new, old in origins if old in before)
        added[name] = frozenset(new for new, old in origins if old >= len(track.keys))
    after = added if any(added.values()) else followed
    return replace(clip, tracks=tracks), {name: each for name, each in after.items() if each}


def retimed(
    clip: ClipReading,
    selection: Selection,
    shift: float = 0.0,
    factor: float = 1.0,
    pivot: float = 0.0,
    *,
    snaps: bool = False,
) -> Revision:
    """Keys scaled about a time, and then moved. Their curves keep their shapes."""
    place, times = on_frame if snaps else tidy_time, dict[float, float]()
    revision: dict[str, dict[int, Key]] = {name: {} for name in selection}
    for track, index, key in chosen(clip, selection):
        if key.at not in times:
            wanted = pivot + (key.at - pivot) * factor + shift
            times[key.at] = place(wanted, clip.fps) if snaps or wanted != key.at else key.at
        slopes = key.slope_in, key.slope_out
        if factor != 1 and slopes != (None, None):
            slopes = (each and _times(each, 1 / factor) for each in slopes)
        new = Key(times[key.at], key.value, key.interpolation, *slopes, fade=key.fade)
        revision[track.node.name][index] = new
    return revision


def _times(slope: Any, factor: float) -> Any:
    return value_of([tidy_number(each * factor) for each in numbers(slope)])


def with_part(value: Any, part: int, number: float) -> Any:
    """A key's value or slope, with another number in one component."""
    return value_of([number if index == part else n for index, n in enumerate(numbers(value))])


def keyed(track: TrackReading, time: float, value: Any = None) -> Changed:
    """A key at a time. With no value it has the track's own there."""
    index = index_at(track, time)
    is_curved = bool(track.channel and track.channel.components)
    if value is None:
        if index is not None or not track.keys:
            return {}
        value = track.curve.at(time)
    if is_curved:
        value = value_of([limited(track, float(each)) for each in numbers(value)])
    if index is not None and not (track.channel and track.channel.sort == "event"):
        return {index: track.keys[index]._replace(value=value)}
    before = track.curve.index(time) if track.keys else -1
    way = track.keys[before].interpolation if before >= 0 else None
    return {len(track.keys): Key(time, value, way)}


def with_interpolation(clip: ClipReading, selection: Selection, way: Any) -> Revision:
    """A key says nothing of the way that its track has."""
    revision: dict[str, dict[int, Key]] = {}
    for track, index, key in chosen(clip, selection):
        if isinstance(curve := track.curve, Curve) and curve.interpolations[index] != way:
            own = None if way == track.settings["interpolation"] else way
            revision.setdefault(track.node.name, {})[index] = key._replace(interpolation=own)
    return revision


def with_slopes(clip: ClipReading, selection: Selection, *, is_flat: bool) -> Revision:
    """Level tangents, or else automatic ones."""
    revision: dict[str, dict[int, Key]] = {}
    for track, index, key in chosen(clip, selection):
        if isinstance(track.curve, Curve):
            slope = _times(key.value, 0) if is_flat else None
            new = key._replace(slope_in=slope, slope_out=slope)
            revision.setdefault(track.node.name, {})[index] = new
    return revision
