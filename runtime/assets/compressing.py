"""Makes a clip as small as a stated error allows. See docs/clip-compression.md.

Each track is given a tolerance by how far it can move the skin. The result is then measured through
the whole skeleton, and the tolerances are corrected until it fits.
"""

from collections.abc import Sequence

import numpy as np

from .clip_curves import unit
from .clip_error import Gauge, Placed
from .clip_thinning import Curves, Thinned, Thinner
from .clip_words import finest_grain
from .clips import COLUMNS, Clip, Track, assembled
from .rigs import Rig
from .transforms import Doubles

_MARGIN = 0.96  # of the error, for what lies between the times that are measured, and for rounding
_FREE_ROUNDS, _MOST_ROUNDS = 3, 16  # after the free ones, a tolerance can only shrink
_MOST_TURN = 0.1  # radians, of any joint in the model's space, between two times that are measured
_BLOCK, _MOST_KEPT = 1 << 14, 64  # joints times moments in one go, and blocks that are remembered


def compress(clip: Clip, rig: Rig, error: float = 0.001) -> Clip:
    """A clip that moves no vertex of the rig further than `error` from where this one has it.

    With an error of zero, or one too small to meet, it loses only tracks that stay at rest.
    """
    known, lossless, resting = list[Track](), list[Track](), list[Track]()
    for track in clip.tracks():
        rest = _rest_of(track, rig)
        (lossless if rest is None else resting if track.holds(rest) else known).append(track)
    search = _Search(known, rig) if error > 0 and known else None
    fitted: list[tuple[Track, int]] = []
    if search and (found := search.within(error * _MARGIN)):
        for thinner, thinned in zip(search.thinners, found, strict=True):
            curves, grains, is_resting, _ = thinned
            for number, span in enumerate(curves.spans()):
                track = thinner.tracks[number]
                keys = curves.times[span], curves.values[span], track.interpolation
                if is_resting[number]:
                    resting.append(track)
                else:
                    fitted.append((Track(track.target, track.part, *keys), int(grains[number])))
    else:
        lossless += known
    fitted += [(track, finest_grain(track.values)) for track in lossless]
    return assembled(clip.name, clip.seconds, clip.marks, rig.skeleton, fitted, resting)


class _Search:
    """Tries tolerances for some tracks, which it groups by their part and interpolation."""

    def __init__(self, tracks: list[Track], rig: Rig) -> None:
        self._rig = rig
        keyed = [each for track in tracks for each in (track.times, track.jumps())]
        moving = [each.times for each in tracks if len(each.times) > 1]
        frames = len(np.unique(np.concatenate(moving))) if moving else 1
        kinds: dict[tuple[str, str], list[Track]] = {}
        for track in tracks:
            kinds.setdefault((track.part, track.interpolation), []).append(track)
        self.thinners = [
            Thinner(each, np.array([_rest_of(track, rig) for track in each]), frames)
            for each in kinds.values()
        ]
        self._places = [np.array([_place_of(t, rig) for t in each]) for each in kinds.values()]
        self._exact = [each.exact for each in self.thinners]
        weights = [np.abs(each.points).max() for each in tracks if each.part == "weight"]
        self._gauge = Gauge(rig, 1.25 * max([1, *weights, *np.abs(rig.morphs.rest)]))
        self._times = self._with_between(np.unique(np.concatenate(keyed)).astype(np.float64))
        self._true: dict[int, Placed] = {}

    def within(self, limit: float) -> list[Thinned] | None:
        """The smallest result that it finds to be within a limit, for each group."""
        few = self._times[:: max(len(self._times) // 12, 1)]
        levers = self._gauge.levers(self._placed(self._exact, few))
        tolerances = [
            0.4 * limit / np.maximum(levers[each.like.part][places], limit)
            for each, places in zip(self._exact, self._places, strict=True)
        ]
        best, fewest = None, np.inf
        for attempt in range(_MOST_ROUNDS):
            found = [a.thinned(b) for a, b in zip(self.thinners, tolerances, strict=True)]
            errors = self._errors([each.curves for each in found]) / limit
            if errors.max() <= 1 and (bits := sum(each.bits for each in found)) < fewest:
                best, fewest = found, bits
            if best and attempt >= _FREE_ROUNDS - 1:
                break
            joints, morphs = self._gauge.worst_beneath(errors)
            for tolerance, each, places in zip(tolerances, self._exact, self._places, strict=True):
                worst = (morphs if each.like.part == "weight" else joints)[places]
                if attempt < _FREE_ROUNDS - 1:
                    tolerance *= np.minimum(0.92 / np.maximum(worst, 1e-9), 1.5)
                else:
                    tolerance[worst > 1] *= 0.93 ** (attempt - 1) / worst[worst > 1]
        return best

    def _errors(self, curves: Sequence[Curves]) -> Doubles:
        errors = np.zeros(len(self._rig.skeleton.names))
        step = max(_BLOCK // len(errors), 16)
        for start in range(0, len(self._times), step):
            times = self._times[start : start + step]
            true = self._true.get(start) or self._placed(self._exact, times)
            if len(self._true) < _MOST_KEPT:
                self._true[start] = true
            errors = np.maximum(errors, self._gauge.errors(true, self._placed(curves, times)))
        return errors

    def _placed(self, curves: Sequence[Curves], times: Doubles) -> Placed:
        joints = self._rig.skeleton.rest.astype(np.float64)[:, :, None].repeat(len(times), axis=2)
        weights = self._rig.morphs.rest.astype(np.float64)[:, None].repeat(len(times), axis=1)
        for each, places in zip(curves, self._places, strict=True):
            if each.like.part == "weight":
                weights[places] = each.at(times)[:, 0]
            else:
                joints[places, COLUMNS[each.like.part]] = each.at(times)
        return self._gauge.placed(joints, weights)

    def _with_between(self, keys: Doubles) -> Doubles:
        """Adds times between keys: one at least, and more on curves and in fast turns."""
        parents = self._rig.skeleton.parents
        turns, least = np.zeros((len(parents) + 1, len(keys) - 1), np.float32), 2
        for thinner, places in zip(self.thinners, self._places, strict=True):
            for track, place in zip(thinner.tracks, places, strict=True):
                is_scaling = track.part == "scale" and not track.holds(track.points[0])
                if track.interpolation == "cubic" or is_scaling:
                    least = max(least, 16 if len(keys) < 200 else 4)
                if track.part == "rotation" and track.interpolation != "step":
                    values = track.at(keys)
                    cosines = np.abs((values[1:] * values[:-1]).sum(axis=1))
                    turns[place] = 2 * np.arccos(np.minimum(cosines, 1))
        for joint, parent in enumerate(parents.tolist()):
            turns[joint] += turns[parent]
        counts = np.ceil(turns.max(axis=0) / _MOST_TURN).clip(least, 128).astype(int)
        steps = np.append(0, np.cumsum(counts))
        return np.interp(np.arange(steps[-1] + 1), steps, keys)


def _place_of(track: Track, rig: Rig) -> int | None:
    if track.part != "weight":
        return rig.skeleton.numbers.get(track.target)
    return rig.morphs.names.index(track.target) if track.target in rig.morphs.names else None


def _rest_of(track: Track, rig: Rig) -> Doubles | None:
    """What stands in for a track that is dropped, or None if the rig doesn't have its target."""
    if (place := _place_of(track, rig)) is None:
        return None
    if track.part == "weight":
        return np.zeros(1)
    rest = rig.skeleton.rest[place, COLUMNS[track.part]].astype(np.float64)
    return unit(rest[None])[0] if track.part == "rotation" else rest
