"""Turns keys on joints and morphs into the tracks that animation graphs sample."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..assets.clips import Clip, Mark, Track
from .curves import Curve, Doubles
from .tracks import RigTrack
from .turning import quaternion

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
        values = _posed(np.array(curve.values), is_turn)
        return Track(track.name, track.part, curve.times, values, "step")
    starts, ends = _pieces(curve, is_turn)
    times = np.append(starts[:, 0], curve.times[-1])
    values = _posed(curve.sample(times), is_turn)
    still = np.zeros_like(values[:1])
    coming, going = (_slopes(curve, *each.T, is_turn=is_turn) for each in (ends, starts))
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


def _slopes(curve: Curve, times: Doubles, spans: Doubles, *, is_turn: bool) -> Doubles:
    rates = curve.rates(times, spans.astype(np.intp))
    if not is_turn:
        return rates
    angles, nudge = curve.sample(times), 1e-6
    return (_posed(angles + rates * nudge, True) - _posed(angles - rates * nudge, True)) / 2 / nudge


def _posed(values: Doubles, is_turn: bool) -> Doubles:
    return np.array(quaternion(values.T, np)).T if is_turn else values
