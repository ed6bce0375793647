"""Thins and rounds many tracks of one kind at once, each to a tolerance in its own units."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .clip_curves import Keys, interpolated, keys_round, lengths, unit
from .clip_words import GRAINS
from .clips import Track
from .transforms import Doubles

# Shares of a tolerance. Their errors seldom line up, so they may add up to more than one.
_THINNING, _GRAIN, _GRAIN_ALONE, _GRAIN_OF_CONSTANT = 0.8, 0.55, 1.3, 0.1


class Curves(NamedTuple):
    """Tracks of one part and interpolation, with their keys end to end."""

    like: Track
    times: NDArray[np.float32]
    values: Doubles
    starts: Keys  # of each track, and then the end of the last

    def at(self, wanted: Doubles) -> Doubles:
        """(tracks, numbers, times)."""
        found = [np.add(keys_round(self.times[each], wanted), each.start) for each in self.spans()]
        left, right = np.concatenate(found, axis=1)
        values = self.between(left, right, np.tile(wanted, len(found)))
        return values.reshape(len(found), len(wanted), -1).swapaxes(1, 2)

    def between(self, left: Keys, right: Keys, wanted: Doubles) -> Doubles:
        kind = self.like.part, self.like.interpolation
        return interpolated(*kind, self.times, self.values, left, right, wanted)

    def spans(self) -> Iterator[slice]:
        return map(slice, self.starts[:-1].tolist(), self.starts[1:].tolist())


class Thinned(NamedTuple):
    curves: Curves
    grains: Keys
    is_resting: NDArray[np.bool_]
    bits: float  # roughly


class Thinner:
    """Ranks the keys once, so that trying another tolerance is quick.

    `rests` has each track's value at rest, and `frames` is the number of times in the clip.
    """

    def __init__(self, tracks: list[Track], rests: Doubles, frames: int) -> None:
        self.tracks, self._rests, self._frames = tracks, rests, frames
        like, self._counts = tracks[0], np.array([len(each.times) for each in tracks])
        starts = np.append(0, np.cumsum(self._counts))
        times = np.concatenate([each.times for each in tracks])
        self.exact = Curves(like, times, np.concatenate([each.values for each in tracks]), starts)
        self._firsts, self._owners = starts[:-1], np.repeat(np.arange(len(tracks)), self._counts)
        self._is_cubic = like.interpolation == "cubic"
        self._probes = self._probed()
        self._from_rest = self._furthest(rests[self._owners])
        self._from_first = self._furthest(self._probes[0][1][self._firsts][self._owners])
        self._stored = self.exact.values
        if like.part == "rotation" and not self._is_cubic:
            self._stored = np.concatenate([_narrowed(each.values) for each in tracks])
        rows = self._stored.reshape(-1, rests.shape[1]), self._firsts * (3 if self._is_cubic else 1)
        self._ranges = np.maximum.reduceat(*rows) - np.minimum.reduceat(*rows)
        self._ranks, self._ranked_to = np.zeros(0), np.full(len(tracks), np.inf)

    def thinned(self, tolerances: Doubles) -> Thinned:
        is_resting = self._from_rest <= tolerances / 2
        is_still = is_resting | (self._from_first <= tolerances / 2)
        if (tolerances * _THINNING < self._ranked_to).any():
            self._ranked_to = tolerances / 8
            self._ranks = self._ranked(self._ranked_to)
        kept = self._ranks > (tolerances * _THINNING)[self._owners]
        # A track that has every frame needn't say which it has.
        counts = np.add.reduceat(kept, self._firsts, dtype=int)
        thin = counts * (self._key_bits(tolerances * _GRAIN) + self._frames.bit_length())
        whole = self._counts * self._key_bits(tolerances * _GRAIN_ALONE)
        is_whole = (self._counts == self._frames) & (whole <= thin)
        shares = np.select([is_still, is_whole], [_GRAIN_OF_CONSTANT, _GRAIN_ALONE], _GRAIN)
        largest = np.maximum.reduceat(
            np.abs(self._stored).reshape(len(kept), -1).max(axis=1), self._firsts
        )
        coarsest = 0.05 if self.exact.like.part == "rotation" else GRAINS[-1]
        wanted = np.minimum(np.maximum(tolerances * shares, largest / 2**29), coarsest)
        grains = np.maximum(np.searchsorted(GRAINS, wanted, side="right") - 1, 0)
        grains[is_still] &= ~3  # a power of two, which keeps round numbers exact
        grain = GRAINS[grains][self._owners].reshape(-1, *[1] * (self._stored.ndim - 1))
        values = np.rint(self._stored / grain) * grain
        if self.exact.like.interpolation == "step":
            kept[1:] &= np.diff(values, axis=0).any(axis=1)
        kept = (kept | is_whole[self._owners]) & ~is_still[self._owners]
        kept[self._firsts] = True
        points = values[:, 1] if self._is_cubic else values
        points[self._firsts[is_resting]] = self._rests[is_resting]
        if self._is_cubic:
            values[self._firsts[is_still], ::2] = 0
        starts = np.append(0, np.cumsum(np.add.reduceat(kept, self._firsts, dtype=int)))
        curves = Curves(self.exact.like, self.exact.times[kept], values[kept], starts)
        bits = (np.where(is_whole, whole, thin) * ~is_still + 160 * ~is_resting).sum()
        return Thinned(curves, grains, is_resting, float(bits))

    def _probed(self) -> list[tuple[Doubles, Doubles]]:
        """Times at each key, and to either side of it if it is cubic, with the true values."""
        keys, times = np.arange(len(self._owners)), self.exact.times.astype(np.float64)
        probes = [(times, self.exact.between(keys, keys, times))]
        if self._is_cubic:
            before = np.maximum(keys - 1, self._firsts[self._owners])
            after = np.minimum(keys + 1, self.exact.starts[1:][self._owners] - 1)
            for left, right, share in ((before, keys, 0.65), (keys, after, 0.35)):
                wanted = times[left] + (times[right] - times[left]) * share
                probes.append((wanted, self.exact.between(left, right, wanted)))
        return probes

    def _ranked(self, least: Doubles) -> Doubles:
        """The error that there would be without each key, by Douglas and Peucker's splits."""
        times, ranks = self.exact.times, np.zeros(len(self._owners))
        jumps = np.flatnonzero(times[1:] == times[:-1])
        ranks[np.concatenate([self._firsts, self.exact.starts[1:] - 1, jumps, jumps + 1])] = np.inf
        if self.exact.like.interpolation == "step":
            ranks[1:][np.diff(self._stored, axis=0).any(axis=1)] = np.inf
            return ranks
        fixed = np.flatnonzero(ranks)
        left, right, ceiling = fixed[:-1], fixed[1:], np.full(len(fixed) - 1, np.inf)
        while (is_open := right - left > 1).any():
            left, right, ceiling = left[is_open], right[is_open], ceiling[is_open]
            counts = right - left - 1
            firsts, gaps = np.cumsum(counts) - counts, np.repeat(np.arange(len(left)), counts)
            offsets = np.arange(len(gaps)) - firsts[gaps]
            keys, ends = left[gaps] + 1 + offsets, (left[gaps], right[gaps])
            each = [
                self._apart(self.exact.between(*ends, t[keys]), v[keys]) for t, v in self._probes
            ]
            errors = np.max(each, axis=0)
            worst = np.maximum.reduceat(errors, firsts)
            splits = np.minimum.reduceat(
                np.where(errors < worst[gaps], len(times), offsets), firsts
            )
            # Never near an end of a long gap, or noise would take as many rounds as it has keys.
            margins = counts // 8
            splits = left + 1 + splits.clip(margins, counts - 1 - margins)
            goes_on = worst > least[self._owners[left]]
            splits, ceiling = splits[goes_on], np.minimum(worst, ceiling)[goes_on]
            ranks[splits] = ceiling
            left, right = np.append(left[goes_on], splits), np.append(splits, right[goes_on])
            ceiling = np.tile(ceiling, 2)
        return ranks

    def _key_bits(self, grains: Doubles) -> Doubles:
        widths = np.ceil(np.log2(np.rint(self._ranges / grains[:, None]) + 1)).sum(axis=1)
        return widths * (3 if self._is_cubic else 1)

    def _furthest(self, values: Doubles) -> Doubles:
        """How far each track gets from a value, which is given at each of its keys."""
        apart = np.max([self._apart(true, values) for _, true in self._probes], axis=0)
        return np.maximum.reduceat(apart, self._firsts)

    def _apart(self, one: Doubles, other: Doubles) -> Doubles:
        if self.exact.like.part == "rotation":
            return np.minimum(lengths(one - other), lengths(one + other))
        return lengths(one - other)


def _narrowed(quaternions: Doubles) -> Doubles:
    """The same rotations, in numbers of small range. Sampling ignores their length and sign.

    Dividing by a number that stays large makes that one constant, so that it takes no bits.
    """
    quaternions = unit(quaternions)
    least = np.abs(quaternions).min(axis=0)
    if least.max() > 0.4:
        return quaternions / quaternions[:, [least.argmax()]]
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1, 1)
    return quaternions * np.cumprod(np.append(1, flips))[:, None]
