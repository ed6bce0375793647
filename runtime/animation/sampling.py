"""A clip's poses, at a time for each of n characters."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..assets.clip_words import head_of
from ..assets.clips import PARTS, Clip, Track, TrackPart
from ..crowds.kernels import kernel
from . import kernels
from .poses import Body, Pose, column

Channel = tuple[str, TrackPart]  # a target's name, and a part of it
_Plan = NDArray[np.int32]  # each track's first word, and its column in the pose

_sample = kernel(kernels.sample)


class Bound:
    """A clip in the terms of one rig, which `binding.bind` makes.

    `kept` gives the rig's name for each of the clip's tracks that is read as it stands, so that
    every rig shares one copy of those. `own` are tracks that had to be made for this rig.
    """

    def __init__(
        self,
        clip: Clip,
        body: Body,
        kept: Mapping[Channel, str],
        own: Sequence[Track] = (),
        unmatched: tuple[str, ...] = (),
    ) -> None:
        self.clip, self.body = clip, body.whole
        self.name, self.seconds, self.marks = clip.name, clip.seconds, clip.marks
        self.unmatched = unmatched  # what the clip moves and the rig lacks
        made = {(each.target, each.part): each.target for each in own}
        self._kept = {key: name for key, name in kept.items() if (name, key[1]) not in made}
        self._own = Clip.of(clip.name, own)
        self._layers = [(clip, self._kept), *([(self._own, made)] if own else [])]
        self._plans: dict[Body, list[tuple[Clip, _Plan]]] = {}

    def sample(
        self, times: ArrayLike, body: Body | None = None, weights: ArrayLike | None = None
    ) -> Pose:
        """The pose at each time, of the whole body or a chain of it. It holds beyond its ends.

        What it doesn't key is at rest, as is a character whose weight is zero, who costs little.
        """
        body = body or self.body
        if (plans := self._plans.get(body)) is None:
            plans = self._plans[body] = [(a, _plan(a, b, body)) for a, b in self._layers]
        when = np.array(times, np.float64, ndmin=1)
        count, rest, rest_morphs = len(when), body.rest, body.rest_morphs
        joints = np.empty((count, len(rest), 10), np.float32)
        morphs = np.empty((count, len(rest_morphs)), np.float32)
        rows = when, column(1.0 if weights is None else weights, count), np.empty(count, np.int64)
        for clip, plan in plans:
            _sample(clip.words, clip.times, plan, rest, rest_morphs, *rows, joints, morphs)
            rest, rest_morphs = rest[:0], rest_morphs[:0]
        return Pose(body, joints, morphs)

    def tracks(self) -> list[Track]:
        """Unpacks those that it samples, by the rig's names."""
        return [
            clip.track_at(start).changed(name)
            for clip, names in self._layers
            for start, name, _ in _named(clip, names)
        ]

    def with_tracks(self, tracks: Sequence[Track]) -> "Bound":
        """The same, but for some tracks, which go by the rig's names."""
        own = [*self._own.tracks(), *tracks]
        return Bound(self.clip, self.body, self._kept, own, self.unmatched)


def _named(clip: Clip, names: Mapping[Channel, str]) -> Iterator[tuple[int, str, TrackPart]]:
    targets = clip.targets
    for start in clip.starts.tolist():
        head = head_of(clip.words[start:])
        if (channel := (targets[head.target], PARTS[head.part])) in names:
            yield start, names[channel], channel[1]


def _plan(clip: Clip, names: Mapping[Channel, str], body: Body) -> _Plan:
    morphs = dict(zip(body.rig.morphs.names, range(len(body.rest_morphs)), strict=False))
    joints = {body.skeleton.names[joint]: place for place, joint in enumerate(body.joints)}
    plan = [
        (start, places[name])
        for start, name, part in _named(clip, names)
        if name in (places := morphs if part == "weight" else joints)
    ]
    return np.array(plan, np.int32).reshape(-1, 2)
