"""Turns keys on joints and morphs into the tracks that animation graphs sample."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..assets.clips import Clip, Mark, Track
from .curves import Curve, Doubles
from .tracks import RigTrack

# A rotation is cut into pieces of this many degrees at most, since a quaternion's curve only
# follows one of angles over a short way.
_PIECE = 15.0
_MOST_PIECES = 1000  # between two keys
_INSTANT = 1e-4  # seconds, in which a step among smooth keys is made


def baked(name: str, tracks: Iterable[RigTrack], seconds: float, marks: Sequence[Mark]) -> Clip:
    """It is within a hundredth of a degree of the keys' own curves."""
    return Clip.of(name, map(_track_of, tracks), seconds, sorted(marks))


def _track_of(track: RigTrack) -> Track:
    curve, is_turn = track.curve, track.part == "rotation"
    if set(curve.interpolations[:-1]) <= {"step"}:
        values = _posed(track, np.array(curve.values))
        return Track(track.name, track.part, curve.times, values, "step")
    starts, ends = _pieces(curve, is_turn)
    times = np.append(starts[:, 0], curve.times[-1])
    values = _posed(track, curve.sample(times))
    still = np.zeros_like(values[:1])
    coming, going = (_slopes(track, *each.T) for each in (ends, starts))
    keys = np.stack([np.vstack([still, coming]), values, np.vstack([going, still])], axis=1)
    return Track(track.name, track.part, times, keys, "cubic")


def _pieces(curve: Curve, is_turn: bool) -> tuple[Doubles, Doubles]:
    """For each piece's start, and for its end: the time, and the key whose span it is in."""
    starts, ends = [], []
    for index, (first, last) in enumerate(zip(curve.times, curve.times[1:], strict=False)):
        if curve.interpolations[index] == "step":
            cuts = [first, last - min(_INSTANT, (last - first) / 2), last]
        else:
            rates = curve.rates(np.linspace(first, last, 5), np.full(5, index))
            count = np.abs(rates).sum(axis=1).max() * (last - first) / _PIECE if is_turn else 0
            cuts = np.linspace(first, last, min(int(count), _MOST_PIECES) + 2).tolist()
        starts += [(time, index) for time in cuts[:-1]]
        ends += [(time, index) for time in cuts[1:]]
    return np.array(starts), np.array(ends)


def _slopes(track: RigTrack, times: Doubles, spans: Doubles) -> Doubles:
    rates = track.curve.rates(times, spans.astype(np.intp))
    if track.part != "rotation":
        return rates
    angles, nudge = track.curve.sample(times), 1e-6
    after, before = (_posed(track, angles + rates * each) for each in (nudge, -nudge))
    return (after - before) / 2 / nudge


def _posed(track: RigTrack, values: Doubles) -> Doubles:
    return np.array(track.posed(values.T, np)).T
