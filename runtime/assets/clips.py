"""Keyed motion: a `Track` to make or read it, and a `Clip` to keep and sample it."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import clip_words
from .clip_curves import interpolated, keys_round, unit
from .clip_words import SIZES, Head, Words

if TYPE_CHECKING:
    from .rigs import Skeleton

TrackPart = Literal["position", "rotation", "scale", "weight"]
Interpolation = Literal["step", "linear", "cubic"]
Mark = tuple[float, str]  # seconds from the start, and a name

PARTS: tuple[TrackPart, ...] = get_args(TrackPart)
INTERPOLATIONS: tuple[Interpolation, ...] = get_args(Interpolation)
COLUMNS = {"position": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}  # of a joint

FORMAT = 1  # of the words, which packs hold

_MOST_TARGETS = 1 << 16
_LARGEST = 1e15


class Track:
    """Keys of one part of a joint, or of a morph's weight. Raises ValueError if they are unsound.

    `values` has a row for each time: xyz, a quaternion's xyzw, or one weight. A cubic track has
    three for each, as in glTF: the in-tangent, the value and the out-tangent, per second.
    """

    __slots__ = ("interpolation", "part", "target", "times", "values")

    def __init__(
        self,
        target: str,
        part: TrackPart,
        times: ArrayLike,
        values: ArrayLike,
        interpolation: Interpolation = "linear",
    ) -> None:
        self.target = target
        self.part: TrackPart = part
        self.interpolation: Interpolation = interpolation
        self.times = np.asarray(times, np.float32).ravel()
        numbers, size = np.asarray(values, np.float64), SIZES[PARTS.index(part)]
        shape = (len(self.times), *((3, size) if interpolation == "cubic" else (size,)))
        if not len(self.times):
            raise self._fault("has no keys")
        if numbers.size != np.prod(shape):
            raise self._fault(f"needs {np.prod(shape)} numbers for its keys, not {numbers.size}")
        if not (np.isfinite(self.times).all() and (np.abs(numbers) < _LARGEST).all()):
            raise self._fault("has a number that is infinite, too large or not a number")
        if (np.diff(self.times) < 0).any():
            raise self._fault("has times that go backwards")
        self.values = numbers.reshape(shape)
        if part == "rotation" and not (np.abs(self.points).max(axis=1) > 1e-4).all():
            raise self._fault("has a quaternion of zero length")

    def __repr__(self) -> str:
        return f"<{self.part} of {self.target!r}: {len(self.times)} {self.interpolation} keys>"

    @property
    def points(self) -> NDArray[np.float64]:
        """The value at each key, with no tangents."""
        return self.values[:, 1] if self.interpolation == "cubic" else self.values

    def changed(self, target: str | None = None, values: ArrayLike | None = None) -> "Track":
        """The same, but for its target or its values."""
        numbers = self.values if values is None else values
        return Track(target or self.target, self.part, self.times, numbers, self.interpolation)

    def holds(self, value: ArrayLike) -> bool:
        """Whether it never leaves a value, but for rounding."""
        points, value = self.points, np.asarray(value, np.float64)
        if self.part == "rotation":
            points = unit(points) * np.where(points @ value < 0, -1, 1)[:, None]
        slopes = self.values[:, ::2] if self.interpolation == "cubic" else 0
        rounding = 1e-6 * max(np.abs(value).max(), 1e-3)
        return bool(max(np.abs(points - value).max(), np.abs(slopes).max()) <= rounding)

    def jumps(self) -> NDArray[np.float32]:
        """The last time before each key at which its value may jump."""
        later = self.times[1:]
        sudden = later if self.interpolation == "step" else later[later == self.times[:-1]]
        return np.nextafter(sudden, np.float32(-np.inf))

    def at(self, times: ArrayLike) -> NDArray[np.float64]:
        """A row for each of some times. Before its first key and after its last, it holds."""
        wanted = np.asarray(times, np.float64).ravel()
        keys = keys_round(self.times, wanted)
        return interpolated(self.part, self.interpolation, self.times, self.values, *keys, wanted)

    def _fault(self, what: str) -> ValueError:
        return ValueError(f"the {self.part} of {self.target!r} {what}")


@dataclass(frozen=True, eq=False)
class Clip:
    """A named motion, in the packed form that is sampled. Make one with `Clip.of`.

    A compressed clip knows the skeleton that it was made for. Its tracks' targets are numbered
    through that skeleton's joints, if any, and on through `names`.
    """

    name: str
    seconds: float
    times: NDArray[np.float32]  # of any track's keys, rising
    words: Words  # the tracks, end to end, and two spare words for the reader to run into
    names: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()  # in order of time
    skeleton: "Skeleton | None" = None
    # A bit for each part of each target: it was keyed, but only to its rest, or a weight of zero.
    resting: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))
    format: int = FORMAT

    def __post_init__(self) -> None:
        if self.format != FORMAT:
            raise ValueError(f"clip {self.name!r} was packed by a later version of Wirework")

    @classmethod
    def of(
        cls,
        name: str,
        tracks: Iterable[Track],
        seconds: float | None = None,
        marks: Iterable[Mark] = (),
        skeleton: "Skeleton | None" = None,
    ) -> "Clip":
        """Keeps every key, to 30 bits. It lasts until the last, unless told how long.

        Of two tracks for one part of one target, the later is kept.
        """
        kept = list({(each.target, each.part): each for each in tracks}.values())
        grains = [clip_words.finest_grain(each.values) for each in kept]
        if seconds is None:
            seconds = max([0.0, *(float(each.times[-1]) for each in kept)])
        return assembled(name, seconds, marks, skeleton, list(zip(kept, grains, strict=True)))

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.skeleton.names if self.skeleton else ()) + self.names

    @functools.cached_property
    def starts(self) -> NDArray[np.int32]:
        """Where each track is among the words."""
        starts = [0]
        while starts[-1] < len(self.words) - 2:
            starts.append(starts[-1] + clip_words.length_of(self.words[starts[-1] :]))
        return np.array(starts[:-1], np.int32)

    @property
    def size(self) -> int:
        """The bytes of all that it doesn't share with its skeleton."""
        text = "".join([self.name, *self.names, *(name for _, name in self.marks)])
        numbers = 8 + 8 * len(self.marks) + len(self.names)
        return (
            self.times.nbytes
            + self.words.nbytes
            + self.resting.nbytes
            + len(text.encode())
            + numbers
        )

    def tracks(self) -> list[Track]:
        """Unpacks it. A track that was dropped for being at rest comes back as one key."""
        targets = self.targets
        found = [self.track_at(start) for start in self.starts.tolist()]
        for target, number in np.argwhere(np.unpackbits(self.resting).reshape(-1, 4)).tolist():
            part = PARTS[number]
            value = (
                self.skeleton.rest[target, COLUMNS[part]]
                if self.skeleton and part in COLUMNS
                else 0
            )
            found.append(Track(targets[target], part, [0], value))
        return found

    def on(self, skeleton: "Skeleton") -> "Clip":
        """The same, for a skeleton that is its own with more joints at the end."""
        assert self.skeleton
        old, new = len(self.skeleton.names), len(skeleton.names)
        words, resting = self.words.copy(), self.resting
        clip_words.renumber(words, self.starts, old, new - old)
        if len(resting):
            bits = np.unpackbits(resting, count=4 * len(self.targets))
            resting = np.packbits(np.insert(bits, [4 * old] * 4 * (new - old), 0))
        return replace(self, words=words, skeleton=skeleton, resting=resting)

    def track_at(self, start: int) -> Track:
        """Unpacks the track at one of `starts`."""
        head = clip_words.head_of(self.words[start:])
        frames, values = clip_words.unpacked(self.words[start:])
        part, interpolation = PARTS[head.part], INTERPOLATIONS[head.interpolation]
        if part == "rotation" and interpolation != "cubic":
            values = unit(values)
        return Track(self.targets[head.target], part, self.times[frames], values, interpolation)


def assembled(
    name: str,
    seconds: float,
    marks: Iterable[Mark],
    skeleton: "Skeleton | None",
    tracks: Sequence[tuple[Track, int]],
    resting: Sequence[Track] = (),
) -> Clip:
    """A clip of tracks, each rounded to its grain, which notes those that were dropped."""
    numbers = dict(skeleton.numbers) if skeleton else {}
    joints = len(numbers)
    for track in [*(track for track, _ in tracks), *resting]:
        numbers.setdefault(track.target, len(numbers))
    if len(numbers) > _MOST_TARGETS:
        raise ValueError(f"clip {name!r} has more than {_MOST_TARGETS} joints and morphs")
    moving = [track.times for track, _ in tracks if len(track.times) > 1]
    times = np.unique(np.concatenate(moving or [np.zeros(1, np.float32)]))
    pieces: list[Words] = []
    for track, grain in tracks:
        kind = PARTS.index(track.part), INTERPOLATIONS.index(track.interpolation)
        frames = np.searchsorted(times, track.times) * (len(track.times) > 1)
        pieces.append(
            clip_words.packed(Head(numbers[track.target], *kind), frames, track.values, grain)
        )
    dropped = np.zeros((len(numbers) if resting else 0, 4), np.uint8)
    for track in resting:
        dropped[numbers[track.target], PARTS.index(track.part)] = 1
    words = np.concatenate([*pieces, np.zeros(2, np.uint32)])
    ordered = tuple(sorted((float(time), mark) for time, mark in marks))
    names = tuple(numbers)[joints:]
    return Clip(name, float(seconds), times, words, names, ordered, skeleton, np.packbits(dropped))
